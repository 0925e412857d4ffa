//! The `teach`, `record`, `retire`, `remember` and `forget` commands.

use std::path::PathBuf;

use clap::Args;

use super::console::{Console, Exit, field};
use super::dialog::try_before_keeping;
use super::flags::{DecisionFlags, WriteFlags};
use super::{ledger, written};
use crate::asking;
use crate::base::{Error, Result, text};
use crate::deciding::{self, Correction, Overheard, Personal, Promoted, Terms, Written};
use crate::knowledge::Knowledge;
use crate::store::Citation;
use crate::store::records::{Authority, Note};

#[derive(Args)]
pub struct TeachArgs {
    /// A decision's name, a document's citation, or a change's name if a ledger entry follows
    #[arg(value_name = "SLUG")]
    name: Option<String>,
    /// An entry in that change's ledger, such as Q2
    #[arg(value_name = "Q<n>")]
    entry: Option<String>,
    /// The corrected text of the decision
    #[arg(long, value_name = "TEXT", requires = "name", allow_hyphen_values = true)]
    position: Option<String>,
    /// Edit the decision in git's editor
    #[arg(long, requires = "name", conflicts_with = "position")]
    edit: bool,
    /// Record that this source does not settle this question
    #[arg(long, value_name = "QUESTION", requires = "name", conflicts_with_all = ["position", "edit", "binding", "everywhere", "advisory", "applies_to", "overrules", "rule", "drop_rule"])]
    not_for: Option<String>,
    /// Confirm that the decision still holds despite newer sources, or make a document binding
    #[arg(long, requires = "name")]
    confirm: bool,
    /// Make an advisory decision binding
    #[arg(long, requires = "name", conflicts_with = "advisory")]
    binding: bool,
    /// Remove the decision's path limits, so that it applies everywhere
    #[arg(long, requires = "name", conflicts_with = "applies_to")]
    everywhere: bool,
    /// The document's words that these rules enforce; the rules stop applying if the words are removed
    #[arg(long, value_name = "TEXT", requires = "rule", allow_hyphen_values = true)]
    rule_quote: Option<String>,
    /// Remove the rule that has this pattern (repeatable)
    #[arg(long, value_name = "PATTERN", requires = "name", allow_hyphen_values = true)]
    drop_rule: Vec<String>,
    /// Write the decision to the work tree as a decision record; with no name, write every decision
    #[arg(long, conflicts_with = "entry")]
    promote: bool,
    /// The folder for --promote [default: the folder with the most records, or docs/decisions]
    #[arg(long, value_name = "DIR", requires = "promote")]
    folder: Option<String>,
    #[command(flatten)]
    flags: DecisionFlags,
}

impl TeachArgs {
    pub fn run(&self, console: &Console) -> Result<Exit> {
        let knowledge = console.knowledge()?;
        match (&self.name, &self.entry) {
            _ if self.promote => self.promote(console, &knowledge),
            (Some(change), Some(entry)) => self.teach_entry(console, &knowledge, change, entry),
            (Some(name), None) if self.changes_something() => {
                self.correct(console, &knowledge, name)
            }
            _ if self.changes_something() => {
                Err(Error::usage("these flags change a decision, but no decision is named")
                    .hint("name the decision to correct: `git oracle teach <slug> … -m <reason>`"))
            }
            (only, _) => {
                let pages = deciding::drain(
                    &knowledge,
                    only.as_deref(),
                    self.flags.write.reason.as_deref(),
                )?;
                emit_pages(
                    console,
                    "Drained",
                    &pages,
                    "Nothing to drain: no answer is waiting in the queue",
                )
            }
        }
    }

    fn promote(&self, console: &Console, knowledge: &Knowledge) -> Result<Exit> {
        if self.changes_something() {
            return Err(Error::usage("--promote cannot also change the decision")
                .hint("correct the decision first, in a separate command"));
        }
        let all = deciding::promote(knowledge, self.name.as_deref(), self.folder.as_deref())?;
        let line = |Promoted { citation, path, is_new, remark }: &Promoted| {
            let remark = remark.as_ref().map(|remark| format!(": {remark}")).unwrap_or_default();
            text::one_line(&match path {
                Some(path) if *is_new => format!("Wrote {path} from {citation}{remark}"),
                Some(path) => format!("{path} has {citation} already"),
                None => format!("Skipped {citation}{remark}"),
            })
        };
        console.emit(&all[..], |all| match all {
            [] => vec!["Nothing to write: the store has no decision in force".to_owned()],
            _ => all.iter().map(line).collect(),
        })?;
        if all.iter().any(|one| one.is_new) {
            console.suggest(
                "commit the new files; once they are merged, each decision leads to its record",
            );
        }
        Ok(if all.iter().any(|one| one.path.is_none()) { Exit::No } else { Exit::Yes })
    }

    fn terms(&self) -> Terms {
        let terms = self.flags.terms();
        Terms {
            authority: self.binding.then_some(Authority::Binding).or(terms.authority),
            applies_to: self.everywhere.then(Vec::new).or(terms.applies_to),
            rules: self.flags.rules.rules(self.rule_quote.as_deref()),
            dropped_rules: self.drop_rule.clone(),
            ..terms
        }
    }

    fn changes_something(&self) -> bool {
        let Terms { authority, applies_to, overrules, until, topic, source, rules, .. } =
            self.terms();
        let changes_terms = self.confirm
            || !rules.is_empty()
            || !self.drop_rule.is_empty()
            || topic.is_some()
            || source.is_some()
            || until.is_some()
            || authority.is_some()
            || applies_to.is_some()
            || !overrules.is_empty();
        changes_terms || self.position.is_some() || self.edit || self.not_for.is_some()
    }

    fn correct(&self, console: &Console, knowledge: &Knowledge, name: &str) -> Result<Exit> {
        let terms = self.terms();
        if let Some(question) = &self.not_for {
            let written =
                deciding::rule_out(knowledge, &name.into(), question, terms.reason.as_deref())?;
            let line =
                format!("{} does not settle: {}", written.citation, text::one_line(question));
            return console.emit(&written, |_| vec![line]);
        }
        try_before_keeping(console, knowledge, &terms, Some(name))?;
        if deciding::is_document(knowledge, &name.into())? {
            return self.teach_document(console, knowledge, &name.into());
        }
        if self.rule_quote.is_some() {
            return Err(Error::usage("--rule-quote is for a document")
                .hint("leave it out; a finding quotes a stored decision whole"));
        }
        let written = if self.edit {
            deciding::edit(knowledge, name, &terms)?
        } else {
            deciding::correct(
                knowledge,
                name,
                &Correction { position: self.position.clone(), terms },
            )?
        };
        written::emit(console, "Corrected", &written)
    }

    fn teach_document(
        &self,
        console: &Console,
        knowledge: &Knowledge,
        citation: &Citation,
    ) -> Result<Exit> {
        if self.edit || self.position.is_some() {
            return Err(deciding::only_terms(citation));
        }
        let mut terms = self.terms();
        terms.authority = terms.authority.or(self.confirm.then_some(Authority::Binding));
        let written = deciding::teach_document(knowledge, citation, &terms)?;
        let exit = console.emit(&written, |written| {
            let verb = if written.commit.is_some() { "Taught" } else { "Unchanged:" };
            let standing = match written.authority {
                _ if written.awaits_review => " (this counts once it is merged)".to_owned(),
                Some(authority) => format!(" ({authority})"),
                None => String::new(),
            };
            let scope =
                written.applies_to.iter().filter_map(|glob| field("Applies to", Some(glob)));
            [format!("{verb} {}{standing}", written.citation)]
                .into_iter()
                .chain(scope)
                .chain(written.rules.iter().map(ToString::to_string))
                .collect()
        })?;
        console
            .suggest(&format!("to undo it, run `git oracle retire {} -m <reason>`", written.name));
        Ok(exit)
    }

    fn teach_entry(
        &self,
        console: &Console,
        knowledge: &Knowledge,
        change: &str,
        name: &str,
    ) -> Result<Exit> {
        let entry = asking::ledger_entry(&knowledge.stores, change, name)?;
        if !self.changes_something() {
            console.emit(&entry, ledger::entry_lines)?;
            console
                .suggest("to correct the decision behind it, add `--position <text> -m <reason>`");
            return Ok(Exit::Yes);
        }
        if !console.is_json {
            console.print(&[ledger::entry_lines(&entry), vec![String::new()]].concat())?;
        }
        match (&self.position, &entry.decision, entry.cited.first()) {
            (Some(position), ..) => written::emit(
                console,
                "Corrected",
                &deciding::correct_entry(knowledge, &entry, position, &self.terms())?,
            ),
            (None, Some(name), _) => self.correct(console, knowledge, name),
            (None, None, Some(citation)) if self.not_for.is_some() => {
                self.correct(console, knowledge, citation)
            }
            (None, ..) => {
                Err(Error::refused(format!("no decision of this store is behind {}", entry.name))
                    .hint("give the right answer with `--position <text> -m <reason>`"))
            }
        }
    }
}

fn emit_pages(console: &Console, verb: &str, pages: &[Written], if_none: &str) -> Result<Exit> {
    console.emit(pages, |pages| match pages {
        [] => vec![if_none.to_owned()],
        _ => pages.iter().flat_map(|page| written::lines(verb, page)).collect(),
    })
}

#[derive(Args)]
pub struct RecordArgs {
    /// The question that the decision settles
    #[arg(required_unless_present = "from", requires = "position")]
    question: Option<String>,
    /// The decision, in your own words
    #[arg(allow_hyphen_values = true)]
    position: Option<String>,
    /// The name to give the decision
    #[arg(long)]
    slug: Option<String>,
    /// Record a Markdown page, or every page in a folder
    #[arg(long, value_name = "PATH", conflicts_with_all = ["question", "slug"])]
    from: Option<PathBuf>,
    #[command(flatten)]
    flags: DecisionFlags,
}

impl RecordArgs {
    pub fn run(&self, console: &Console) -> Result<Exit> {
        let knowledge = console.knowledge()?;
        let terms = self.flags.terms();
        try_before_keeping(console, &knowledge, &terms, None)?;
        if let Some(path) = &self.from {
            return emit_pages(
                console,
                "Recorded",
                &deciding::record_pages(&knowledge, path, &terms)?,
                "Nothing to record",
            );
        }
        let [question, position] =
            [&self.question, &self.position].map(|text| text.as_deref().unwrap_or_default());
        let slug = self.slug.as_deref();
        let written = match Overheard::saying(knowledge.stores.repo(), question, position) {
            Some(offer) => offer.keep_with(&knowledge, slug, &terms)?,
            None => deciding::record(&knowledge, question, position, slug, &terms)?,
        };
        written::emit(console, "Recorded", &written)
    }
}

#[derive(Args)]
#[command(mut_arg("reason", |arg| arg.required(true)))]
pub struct RetireArgs {
    /// The names of the decisions to withdraw
    #[arg(required = true, value_name = "SLUG")]
    slugs: Vec<String>,
    #[command(flatten)]
    write: WriteFlags,
}

impl RetireArgs {
    pub fn run(&self, console: &Console) -> Result<Exit> {
        let knowledge = console.knowledge()?;
        for name in &self.slugs {
            let entry = knowledge.stores.read(|snapshot| snapshot.resolve(name))?;
            if entry.decision.notes(Note::PromotedTo).next().is_some() {
                deciding::refuse_if_promoted(&knowledge, &entry.decision)?;
            }
        }
        let retired = deciding::retire(
            &knowledge.stores,
            &self.slugs,
            self.write.reason.as_deref().unwrap_or_default(),
        )?;
        match &retired[..] {
            [one] => written::emit(console, "Retired", one),
            all => console.emit(all, |all| {
                all.iter().flat_map(|one| written::lines("Retired", one)).collect()
            }),
        }
    }
}

#[derive(Args)]
#[command(mut_args(|arg| {
    let is_for_the_team = ["advisory", "overrules", "forbid", "require", "protect", "rule_paths"].contains(&arg.get_id().as_str());
    arg.hide(is_for_the_team)
}))]
pub struct RememberArgs {
    /// The preference, which is always advisory
    #[arg(allow_hyphen_values = true)]
    text: String,
    /// The question that the preference answers
    #[arg(long)]
    question: Option<String>,
    /// The name to give the preference
    #[arg(long)]
    slug: Option<String>,
    #[command(flatten)]
    flags: DecisionFlags,
}

impl RememberArgs {
    pub fn run(&self, console: &Console) -> Result<Exit> {
        if !self.flags.overrules.is_empty() || !self.flags.terms().rules.is_empty() {
            return Err(Error::usage("a personal note cannot overrule a source, or have a rule")
                .hint("decide it for the team with `git oracle record`"));
        }
        let personal = Personal::open(console.attendance())?;
        let written = personal.remember(
            &self.text,
            self.question.as_deref(),
            self.slug.as_deref(),
            &self.flags.terms(),
        )?;
        written::emit(console, "Remembered", &written)
    }
}

#[derive(Args)]
pub struct ForgetArgs {
    /// The name of the preference to withdraw
    slug: String,
    #[command(flatten)]
    write: WriteFlags,
}

impl ForgetArgs {
    pub fn run(&self, console: &Console) -> Result<Exit> {
        let written = Personal::open(console.attendance())?
            .forget(&self.slug, self.write.reason.as_deref())?;
        written::emit(console, "Forgot", &written)
    }
}
