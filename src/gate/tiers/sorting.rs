//! A call's tier is the strictest of its parts' tiers.

use std::path::Path;

use super::guard;
use super::matching::{self, allows_command, may_restrict, permits, restricts};
use super::part::{CallPart, family_of};
use super::paths::{PathTarget, Places};
use super::rule_files::is_agents_rule;
use crate::base::text;
use crate::gate::policy::{CallTier, Envelope, Family, Rule, RulingVerdict, StandingRuling};
use crate::gate::shell::{Access, Fit, Invocation, ShellWord};

pub enum Sorted<'p> {
    Allowed,
    Asking(Vec<AskingPart>),
    /// Denied by `rule`, or by the envelope's default if `rule` is `None`.
    Denied {
        what: String,
        rule: Option<&'p Rule>,
    },
    RuledOut {
        what: String,
        ruling: &'p StandingRuling,
    },
}

/// A part in the ask tier.
pub struct AskingPart {
    pub part: CallPart,
    pub why: String,
    /// Whether only a person may rule on the part, and not the oracle.
    pub needs_person: bool,
    /// Whether an `ask` rule matches the part.
    pub is_by_rule: bool,
}

impl AskingPart {
    /// The rule for a standing ruling on this part.
    pub fn rule(&self, places: &Places) -> Option<Rule> {
        matching::rule_for(&self.part, places)
    }
}

pub fn sort<'p>(
    tool: &str,
    parts: &[CallPart],
    envelope: &'p Envelope,
    rulings: &'p [StandingRuling],
    places: &Places,
) -> Sorted<'p> {
    let mut asking = Vec::new();
    for (at, part) in parts.iter().enumerate() {
        let what = || part.describe(places);
        let denies =
            |rule: &Rule| denies_outright(rule, tool, part) || restricts(rule, part, places);
        let denials = || rulings.iter().filter(|ruling| ruling.verdict == RulingVerdict::Deny);
        if let Some(rule) = envelope.deny.iter().find(|rule| denies(rule)) {
            return Sorted::Denied { what: what(), rule: Some(rule) };
        }
        if let Some(ruling) = denials().find(|ruling| denies(&ruling.rule)) {
            return Sorted::RuledOut { what: what(), ruling };
        }
        let ask_rule = envelope.ask.iter().find(|rule| restricts(rule, part, places));
        let tier = match ask_rule {
            Some(_) => CallTier::Ask,
            None if is_allowed(part, &parts[at..], envelope, places) => CallTier::Allow,
            None => envelope.default,
        };
        let mut restrictions = envelope.deny.iter().chain(denials().map(|ruling| &ruling.rule));
        let doubt = || {
            restrictions
                .find(|rule| may_restrict(rule, part, places))
                .map(|rule| format!("it may come to {rule}, which is denied"))
        };
        let (why, needs_person) = match (
            tier,
            guard::objection(part, places)
                .or_else(doubt)
                .or_else(|| rewrites_rules(part, envelope, places)),
        ) {
            (CallTier::Deny, _) => return Sorted::Denied { what: what(), rule: None },
            (_, Some(objection)) => (format!("{} needs a person: {objection}", what()), true),
            (_, None) => {
                match ask_rule
                    .or_else(|| envelope.ask.iter().find(|rule| may_restrict(rule, part, places)))
                {
                    Some(rule) => (format!("{} asks, by the rule {rule}", what()), false),
                    None if tier == CallTier::Ask => {
                        (why_not_allowed(part, envelope, places), false)
                    }
                    None => continue,
                }
            }
        };
        asking.push(AskingPart {
            part: part.clone(),
            why,
            needs_person,
            is_by_rule: ask_rule.is_some(),
        });
    }
    if asking.is_empty() { Sorted::Allowed } else { Sorted::Asking(asking) }
}

/// Objects to writing an agent's instructions or CI configuration, unless an `allow` rule names such a file.
fn rewrites_rules(part: &CallPart, envelope: &Envelope, places: &Places) -> Option<String> {
    let CallPart::File { access: Access::Write | Access::Change, target: Some(target), .. } = part
    else {
        return None;
    };
    let is_rule = |path: &&std::path::PathBuf| is_agents_rule(places.within_worktree(path));
    let names_it = |rule: &Rule| {
        rule.specifier.as_ref().is_some_and(|glob| is_agents_rule(Path::new(glob)))
            && permits(rule, part, places)
    };
    [&target.named, &target.real]
        .into_iter()
        .find(is_rule)
        .filter(|_| !envelope.allow.iter().any(names_it))
        .map(|_| "it holds rules for agents, or for CI".to_owned())
}

/// A rule with no specifier denies its tool for any input. Denying `Write` or `Edit` denies every way to
/// write files.
fn denies_outright(rule: &Rule, tool: &str, part: &CallPart) -> bool {
    let writes =
        matches!(part, CallPart::File { access, .. } if family_of(*access) == Some(Family::Write));
    let is_same_kind = match rule.family() {
        Family::Shell => Family::of(tool) == Family::Shell,
        Family::Write => writes && matches!(&*rule.tool.to_lowercase(), "write" | "edit"),
        _ => false,
    };
    rule.specifier.is_none() && (rule.names(tool) || is_same_kind)
}

fn why_not_allowed(part: &CallPart, envelope: &Envelope, places: &Places) -> String {
    let what = part.describe(places);
    match part {
        CallPart::Command(Invocation { fit: Fit::Except(unknown), .. })
            if !envelope.presets.is_empty() =>
        {
            format!(
                "no rule allows {what}, and no preset knows {}",
                text::abridge(&text::secrets::mask(unknown), 80)
            )
        }
        _ => format!("no rule allows {what}"),
    }
}

/// `later` is the list of parts from this part on. A command's part comes after the parts for its files.
fn is_allowed(part: &CallPart, later: &[CallPart], envelope: &Envelope, places: &Places) -> bool {
    let is_permitted =
        |part: &CallPart| envelope.allow.iter().any(|rule| permits(rule, part, places));
    match part {
        CallPart::Command(command) if command.is_neutral => true,
        CallPart::File { access: Access::Load, target, .. } => {
            target.as_ref().is_some_and(|target| places.relative(&target.real).is_some())
        }
        // Leaving the work tree needs a rule, since an allowed command could run another project's code.
        CallPart::File { access: Access::Enter, target, .. } => {
            let folder = target.as_ref().map_or(ShellWord::unknown("…"), |target| {
                ShellWord::fixed(&target.real.to_string_lossy())
            });
            target.as_ref().is_some_and(|target| places.relative(&target.real).is_some())
                || is_permitted(&CallPart::Command(Invocation {
                    words: vec![ShellWord::fixed("cd"), folder],
                    ..Invocation::default()
                }))
        }
        CallPart::Command(command) => {
            matches!(&command.fit, Fit::Understood { preset, .. } if envelope.presets.contains(preset))
                || allows_command(envelope, command, places)
        }
        // Inside the work tree, allowing a program also allows the files that it reads or is given.
        CallPart::File { tool, access, target }
            if !matches!(Family::of(tool), Family::Read | Family::Write) =>
        {
            let Some(PathTarget { named, real }) = target.as_ref().filter(|target| {
                Family::of(tool) == Family::Shell && places.relative(&target.real).is_none()
            }) else {
                return true;
            };
            let as_file = |tool: &str, access| {
                is_permitted(&CallPart::File {
                    tool: tool.to_owned(),
                    access,
                    target: target.clone(),
                })
            };
            let command = later
                .iter()
                .find(|part| matches!(part, CallPart::Command(command) if !command.is_neutral));
            let is_this_path = |word: &str| {
                [named, real].iter().any(|path| *path == Path::new(word.trim_matches(['"', '\''])))
            };
            let is_spelled_out = |rule: &Rule| match &rule.specifier {
                Some(words) => {
                    words.split([' ', '=']).any(is_this_path)
                        && command.is_some_and(|command| permits(rule, command, places))
                }
                None => rule.family() == Family::Shell,
            };
            // An argument such as `/health` only looks like a path.
            let is_path = *access == Access::Read
                || real.exists()
                || real.ancestors().any(|folder| folder.parent().is_some() && folder.exists());
            !is_path
                || places.is_scratch(real)
                || as_file("Write", Access::Write)
                || (*access == Access::Read && as_file("Read", Access::Read))
                || envelope.allow.iter().any(is_spelled_out)
        }
        _ => is_permitted(part),
    }
}
