//! A decision's terms: everything besides its position, such as authority, scope, rules and end date.

use std::collections::BTreeSet;

use super::suggestion::once_in;
use super::written::Written;
use crate::base::{Error, Result, Warning, Warnings, input, text};
use crate::knowledge::{Knowledge, cited_sources};
use crate::sources;
use crate::store::records::expiry;
use crate::store::records::reply::{self, Refusal, Reply};
use crate::store::records::{Authority, CheckRule, Id, Note, Slug, Statement};
use crate::store::{Citation, Transaction};

#[derive(Debug, Clone, Default)]
pub struct Terms {
    /// `None` keeps the earlier version's authority. A new decision is binding by default.
    pub authority: Option<Authority>,
    /// `None` keeps the earlier version's scope.
    pub applies_to: Option<Vec<String>>,
    pub overrules: Vec<Citation>,
    /// Rules to add to the earlier version's rules.
    pub rules: Vec<CheckRule>,
    /// The patterns of the earlier version's rules that should be removed.
    pub dropped_rules: Vec<String>,
    /// A date, or `never`. `None` keeps the earlier version's end date, unless that date has passed.
    pub until: Option<String>,
    /// `None` keeps the decision's current topic, or the topic that its asker proposed.
    pub topic: Option<String>,
    /// A URL or a commit. `None` keeps the decision's current source.
    pub source: Option<String>,
    pub reason: Option<String>,
    /// The reason given with the chosen option. `None` keeps the earlier version's reason for that option.
    pub why: Option<String>,
    /// Whether to take the position literally, even if it looks like an option number, a
    /// hedge or an end date.
    pub is_literal: bool,
}

impl Terms {
    /// Parses `typed` as a reply to a question that has these `options`.
    pub fn read(&self, typed: &str, options: &[String]) -> Result<Reply> {
        if self.is_literal {
            Ok(Reply::as_typed(typed))
        } else {
            reply::read(typed, options).map_err(refused_reply)
        }
    }

    /// These terms, with the reason and the end date that a reply gives.
    pub fn with_reply(&self, reply: &Reply) -> Result<Self> {
        let mut terms = self.clone();
        if terms.until.is_none() && !terms.is_literal {
            terms.until = expiry::stated_in(&reply.position).map_err(|why| {
                Error::refused(format!("nothing was recorded, since {why}"))
                    .hint("write the date like 2027-03-31")
            })?;
        }
        terms.why = reply.reason.as_deref().map(text::clean).or(terms.why);
        Ok(terms)
    }

    pub(super) fn apply(&self, statement: &mut Statement) {
        statement.authority = self.authority.unwrap_or(statement.authority);
        if let Some(globs) = &self.applies_to {
            statement.applies_to = globs.iter().cloned().collect();
        }
        statement.set_end(self.until.clone().or(statement.until.clone()));
        statement.why = self.why.clone().or(statement.why.take());
        statement.overrules.extend(self.overrules.iter().cloned());
        statement.rules.retain(|old| !self.dropped_rules.contains(&old.pattern));
        statement.rules.extend(self.rules.iter().cloned());
    }

    /// Warns if a pattern is given again with other paths, since the user may have meant
    /// to replace the old rule.
    pub(super) fn warn_of_twin_rules(&self, knowledge: &Knowledge, written: &Written) {
        let mut old = written.rules.iter().filter(|rule| !self.rules.contains(rule));
        if let Some(twin) = old.find(|old| self.rules.iter().any(|new| new.pattern == old.pattern))
        {
            let pattern = text::shell_word(&twin.pattern);
            knowledge.stores.warnings.add(
                Warning::new(format!("an earlier rule with this pattern still holds: {twin}"))
                    .hint(format!("to replace it, teach the new one with --drop-rule {pattern}")),
            );
        }
    }

    /// Fails if `statement` has no rule with one of the patterns to drop.
    pub(super) fn check_dropped(&self, statement: &Statement) -> Result<()> {
        let is_there =
            |pattern: &&String| statement.rules.iter().any(|rule| rule.pattern == **pattern);
        let Some(absent) = self.dropped_rules.iter().find(|pattern| !is_there(pattern)) else {
            return Ok(());
        };
        Err(Error::refused(format!("no rule with the pattern {absent} was given to it")).hint(
            "`git oracle list` shows the rules; one in a document's front matter is removed there",
        ))
    }

    /// Sets the topic and the source on a decision that the transaction has staged.
    pub(super) fn add_notes(&self, transaction: &mut Transaction, id: &Id) -> Result<()> {
        for (note, value) in [(Note::Topic, &self.topic), (Note::Source, &self.source)] {
            if let Some(value) = value
                && let Some(mut decision) = transaction.current(id)?
            {
                decision.set_note(note, &input::line(note.key(), value)?);
                transaction.put(decision);
            }
        }
        Ok(())
    }

    pub(super) fn statement(&self, position: &str) -> Statement {
        let mut statement =
            Statement { position: Some(position.to_owned()), ..Statement::default() };
        self.apply(&mut statement);
        statement
    }
}

/// Validates `terms`, and returns a copy with each citation in its canonical form.
pub fn checked_terms(knowledge: &Knowledge, terms: &Terms) -> Result<Terms> {
    let globs = terms
        .applies_to
        .as_ref()
        .map(|globs| globs.iter().map(|g| sources::checked_glob(g)).collect());
    terms.applies_to.iter().flatten().for_each(|glob| warn_if_typed_from_here(knowledge, glob));
    Ok(Terms {
        authority: terms.authority,
        until: terms.until.as_deref().map(last_day).transpose()?,
        topic: checked_topic(terms)?,
        source: terms
            .source
            .as_deref()
            .map(|typed| checked_source(knowledge, typed))
            .transpose()?,
        is_literal: terms.is_literal,
        rules: terms.rules.iter().map(sources::checked_rule).collect::<Result<_>>()?,
        dropped_rules: terms.dropped_rules.clone(),
        why: terms.why.clone(),
        applies_to: globs.transpose()?,
        overrules: overrulable(knowledge, &terms.overrules)?.into_iter().collect(),
        reason: input::reason(terms.reason.as_deref())?,
    })
}

/// Validates a source. A commit is stored by id, since a name such as `HEAD` moves.
fn checked_source(knowledge: &Knowledge, typed: &str) -> Result<String> {
    let typed = input::line("source", typed)?;
    if ["https://", "http://"].iter().any(|scheme| typed.starts_with(scheme)) {
        return Ok(typed);
    }
    knowledge.stores.repo().resolve(&typed).map(|commit| commit.to_string()).ok_or_else(|| {
        Error::usage(format!("the source {typed} is neither a URL nor a commit"))
            .hint("give an address that starts with https://, or a commit that this clone has")
    })
}

/// Warns if a glob seems relative to the current folder. Globs start at the root, as in CODEOWNERS.
fn warn_if_typed_from_here(knowledge: &Knowledge, glob: &str) {
    let repo = knowledge.stores.repo();
    let (Some(root), Ok(meant)) = (repo.work_tree(), repo.path_from_root(glob)) else { return };
    let exists = |glob: &str| root.join(sources::fixed_folder(glob)).exists();
    if !exists(glob) && exists(&meant) {
        let warning =
            Warning::new(format!("{glob} matches nothing, since a glob starts at the root"));
        knowledge.stores.warnings.add(warning.hint(format!("you may have meant {meant}")));
    }
}

pub fn overrulable<'c>(
    knowledge: &Knowledge,
    citations: impl IntoIterator<Item = &'c Citation>,
) -> Result<BTreeSet<Citation>> {
    let usual_form = |citation: &Citation| {
        knowledge.read(|ladder| match cited_sources(ladder, citation, &[])?.first() {
            Some(source) if source.is_personal() => {
                Err(Error::refused(format!("{citation} is personal, and the team cannot see it"))
                    .hint("withdraw it with `git oracle forget`"))
            }
            Some(source) => Ok(knowledge.stores.lasting(&source.citation)),
            None => Err(Error::refused(format!("{citation} states no position to overrule"))),
        })
    };
    citations.into_iter().map(usual_form).collect()
}

pub(super) fn checked_topic(terms: &Terms) -> Result<Option<String>> {
    terms.topic.as_deref().map(|raw| Ok(Slug::typed("topic", raw)?.to_string())).transpose()
}

pub(super) fn last_day(typed: &str) -> Result<String> {
    expiry::typed_day(typed).map_err(|why| Error::usage(why).hint("write it like 2027-03-31"))
}

pub fn refused_reply(why: Refusal) -> Error {
    Error::refused(format!("nothing was recorded, since {why}"))
        .hint("say it in full, or add --literal to record these very words")
}

pub(super) fn warn_of_mail(warnings: &Warnings, reply: &Reply) {
    if reply.left_out > 0 {
        let lines = text::count(reply.left_out, "line");
        warnings.add(Warning::new(format!("left out {lines} of a quoted mail or a signature")));
    }
}

/// Warns if the reply just recorded as `name` looks like a one-off, or mentions a date but has no end date.
pub(super) fn warn_of_reading(warnings: &Warnings, name: &str, reply: &Reply, terms: &Terms) {
    warn_of_mail(warnings, reply);
    if terms.is_literal || terms.until.is_some() {
        return;
    }
    if let Some(cue) = once_in(&reply.in_full()) {
        let warning = Warning::new(format!("it says \"{cue}\", and is recorded for the team"));
        warnings.add(
            warning.hint(format!("to withdraw it, run `git oracle retire {name} -m <reason>`")),
        );
    } else if terms.statement(&reply.position).until.is_some() {
        let warning = Warning::new("it mentions a date, and is recorded with no end");
        warnings.add(warning.hint(format!(
            "to give it one, run `git oracle teach {name} --until <date> -m <reason>`"
        )));
    }
}
