//! The `answer`, `capture` and `discard` commands.

use clap::{Args, ValueEnum};

use super::console::{Console, Exit, field};
use super::dialog::try_before_keeping;
use super::flags::{DecisionFlags, WriteFlags};
use super::written;
use crate::base::{Result, text};
use crate::deciding::{self, CaptureOutcome, Captured, ReplyTier, Sorter};

#[derive(Args)]
pub struct AnswerArgs {
    /// The pending question's name, with or without `q-`
    slug: String,
    /// The decision, in your own words; "b" or "2" picks the second option
    #[arg(allow_hyphen_values = true)]
    text: String,
    #[command(flatten)]
    flags: DecisionFlags,
}

impl AnswerArgs {
    pub fn run(&self, console: &Console) -> Result<Exit> {
        let knowledge = console.knowledge()?;
        let terms = self.flags.terms();
        try_before_keeping(console, &knowledge, &terms, None)?;
        let written = deciding::answer(&knowledge, &self.slug, &self.text, &terms)?;
        written::emit(console, "Answered", &written)
    }
}

#[derive(Args)]
#[command(mut_arg("reason", |arg| arg.required(true)))]
pub struct DiscardArgs {
    /// The pending question's name, with or without `q-`
    slug: String,
    #[command(flatten)]
    write: WriteFlags,
}

impl DiscardArgs {
    pub fn run(&self, console: &Console) -> Result<Exit> {
        let written = deciding::discard(
            &console.stores()?,
            &self.slug,
            self.write.reason.as_deref().unwrap_or_default(),
        )?;
        written::emit(console, "Discarded", &written)
    }
}

#[derive(Args)]
pub struct CaptureArgs {
    /// The pending question's name, with or without `q-`
    slug: String,
    /// What the person said; "b" or "2" picks the second option
    #[arg(allow_hyphen_values = true)]
    reply: String,
    /// How to treat the reply [default: the configured model decides; with no model, the reply waits in `inbox`]
    #[arg(long, ignore_case = true)]
    tier: Option<TierName>,
    /// The person expressly agreed to have a habit or a preference recorded
    #[arg(long)]
    consent: bool,
    /// Show what would happen, without writing anything
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    flags: DecisionFlags,
}

#[derive(Clone, Copy, ValueEnum)]
enum TierName {
    /// A lasting decision: record it as a binding answer
    Include,
    /// A reply for this occasion only: discard it
    Exclude,
    /// A habit or a preference: record it as advisory with --consent, and otherwise discard it
    Consent,
}

impl CaptureArgs {
    pub fn run(&self, console: &Console) -> Result<Exit> {
        let tier = self.tier.map(|tier| match tier {
            TierName::Include => ReplyTier::Include,
            TierName::Exclude => ReplyTier::Exclude,
            TierName::Consent => ReplyTier::Consent,
        });
        let capture = deciding::Capture {
            reply: self.reply.clone(),
            sorter: tier.map_or(Sorter::Reader, Sorter::Caller),
            has_consent: self.consent,
            is_dry_run: self.dry_run,
            terms: self.flags.terms(),
        };
        let knowledge = console.knowledge()?;
        try_before_keeping(console, &knowledge, &capture.terms, None)?;
        console.emit(&deciding::capture(&knowledge, &self.slug, &capture)?, captured_lines)
    }
}

/// Reports what was done with the reply and why, and the command that gives a different outcome.
fn captured_lines(captured: &Captured) -> Vec<String> {
    let Captured { name, tier, outcome, .. } = captured;
    let reply = text::one_line(&captured.reply);
    let reply = shlex::try_quote(&reply).unwrap_or_default();
    let mut lines = match (&captured.written, outcome) {
        _ if captured.suggested && captured.dry_run => {
            vec![format!("Would leave {name} pending, with the reply as a suggestion")]
        }
        _ if captured.suggested => {
            vec![format!(
                "Left {name} pending, with the reply as a suggestion for `git oracle inbox`"
            )]
        }
        (_, CaptureOutcome::Pending) => vec![format!("Left {name} pending")],
        (Some(written), CaptureOutcome::Discarded) => written::lines("Discarded", written),
        (Some(written), _) => written::lines("Answered", written),
        (None, CaptureOutcome::Discarded) => vec![format!("Would discard {name}")],
        (None, CaptureOutcome::Advisory) => vec![format!("Would answer {name} (advisory)")],
        (None, CaptureOutcome::Answered) => vec![format!("Would answer {name} (binding)")],
    };
    lines.extend(field(
        "Tier",
        Some(tier.to_string()).filter(|_| *outcome != CaptureOutcome::Pending),
    ));
    lines.extend(field("Reason", Some(&captured.reason)));
    lines.extend(field(
        "Answer",
        Some(&captured.reply)
            .filter(|_| matches!(outcome, CaptureOutcome::Answered | CaptureOutcome::Advisory)),
    ));
    let (purpose, command) = match (outcome, tier) {
        (CaptureOutcome::Answered | CaptureOutcome::Advisory, _) if captured.dry_run => {
            ("To discard it", format!("capture {name} {reply} --tier exclude"))
        }
        (CaptureOutcome::Answered | CaptureOutcome::Advisory, _) => {
            ("To withdraw it", format!("retire {name} -m <reason>"))
        }
        (CaptureOutcome::Discarded, ReplyTier::Consent) => {
            ("To record it as advisory", format!("capture {name} {reply} --tier consent --consent"))
        }
        (CaptureOutcome::Pending, _) if !captured.suggested => {
            ("To record these very words", format!("answer {name} {reply} --literal"))
        }
        (CaptureOutcome::Discarded | CaptureOutcome::Pending, _) => {
            ("To record it as binding", format!("capture {name} {reply} --tier include"))
        }
    };
    lines.push(format!("{purpose}: git oracle {command}"));
    lines
}
