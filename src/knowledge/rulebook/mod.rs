//! What a change is checked against: the rules of the decisions in force, and the decisions' text for a
//! reader.
//!
//! Documents are read from the default branch, so a branch cannot weaken the rules that it is checked
//! against.

mod literals;

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::contents::{Contents, ItemKind};
use super::index::{BINDING, links};
use super::ladder::Ladder;
use super::source::{Force, Source};
use super::standing::{
    all_sources, artifact_sources, decision_sources, exceptions_to, force_in_its_scope, is_within,
    merged_sources, sources_in_force,
};
use super::taught;
use crate::base::{Error, Result, text};
use crate::sources::{self, DocumentRule, Passage, Role, plain};
use crate::store::records::{Authority, CheckRule, Exception, RuleKind};
use crate::store::{Citation, Marker, State};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Rulebook {
    pub rules: Vec<RuleInForce>,
    /// The rules that are not checked, and why.
    pub lapsed: Vec<String>,
    /// How many decisions and records have no rule.
    pub without_rule: usize,
    /// The folders whose documents rules skip: a record, or its replacement, must name what it forbids.
    pub record_folders: BTreeSet<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct RuleInForce {
    pub rule: CheckRule,
    /// Lower-case texts, one of which is in every matching line. Empty if no such texts are known.
    pub literals: Vec<String>,
    pub grounds: Grounds,
}

/// A decision's text, who made the decision, and where it applies.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Grounds {
    pub citation: Citation,
    /// A stored decision's question, or the headings above a document's passage.
    pub subject: Option<String>,
    pub quote: String,
    /// The reason that was given with the decision, or given when the rule was added to a document.
    pub because: Option<String>,
    pub why_advisory: Option<String>,
    pub decided_by: Option<String>,
    pub decided_on: Option<String>,
    pub source: Option<String>,
    /// The path of a committed document.
    pub document: Option<String>,
    pub scope: Vec<String>,
    /// The scope of each decision that overrules this one.
    pub exceptions: Vec<Vec<String>>,
}

impl Rulebook {
    /// The rulebook is cached until a source changes, since each commit and each edit needs it.
    pub fn of(ladder: &Ladder) -> Result<Self> {
        let contents = Contents::of(ladder)?;
        let mut book: Self = contents.kept("rulebook", || Self::gather(ladder, &contents))?;
        let unfetched = "the rules in the team's store, which `git oracle sync` fetches";
        book.lapsed.extend(ladder.lacks_store.then(|| unfetched.to_owned()));
        Ok(book)
    }

    /// Replaces the rules with `rules`, limited to `scope`, in order to try them out.
    pub fn with_only(self, rules: &[CheckRule], scope: &[String]) -> Self {
        let grounds = Grounds { scope: scope.to_vec(), ..Grounds::default() };
        let rules = rules.iter().map(|rule| RuleInForce::new(rule.clone(), grounds.clone()));
        Self { rules: rules.collect(), ..self }
    }

    fn gather(ladder: &Ladder, contents: &Contents) -> Result<Self> {
        let mut book = Self::default();
        let mut sources = all_sources(ladder, ladder.index.linking_to(links::HAS_RULES)?, &[])?;
        sources.extend(before_unmerged_changes(ladder)?);
        sources.sort_by(|a, b| a.citation.cmp(&b.citation));
        for source in sources.iter().filter(|source| is_the_teams(source)) {
            book.add(ladder, source)?;
        }
        for own in ladder.rungs.iter().filter(|rung| rung.marker == Marker::Own) {
            for (path, taught) in taught::in_store(ladder.index, &own.snapshot)? {
                if !taught.rules.is_empty() && ladder.index.by_key(BINDING, &path)?.is_empty() {
                    book.lapsed.push(format!(
                        "the rules of {path}, which the default branch does not have"
                    ));
                }
            }
        }
        let ruled: BTreeSet<&Citation> =
            book.rules.iter().map(|one| &one.grounds.citation).collect();
        for item in contents.all()? {
            let is_one = matches!(item.kind, ItemKind::Decision | ItemKind::Record);
            book.without_rule += usize::from(is_one && !ruled.contains(&item.citation));
            if matches!(item.kind, ItemKind::Record | ItemKind::Dead)
                && !item.is_entry()
                && item.citation.in_base().is_none()
            {
                book.record_folders
                    .extend(item.path.rsplit_once('/').map(|(folder, _)| folder.into()));
            }
        }
        Ok(book)
    }

    fn add(&mut self, ladder: &Ladder, source: &Source) -> Result<()> {
        // Ignore challengers: word matching only suggests that a decision is overtaken. Only a person ends a
        // rule.
        let source = &source.as_decided();
        let force = force_in_its_scope(ladder, source)?;
        let mut lapse = |why: &str| {
            let remark = format!("a rule of {}, since {why}", source.citation);
            self.lapsed.extend((!self.lapsed.contains(&remark)).then_some(remark));
        };
        if matches!(force, Force::Void(_)) {
            return Ok(());
        }
        let rules = source.rules();
        let overrulers = exceptions_to(ladder, source)?;
        for DocumentRule { rule, added_by, reason } in &rules {
            if let Err(error) = sources::checked_rule(rule) {
                lapse(&error.message);
                continue;
            }
            let force = match &force {
                Force::Unsettled(_) if is_on_every_side(source, rule) => Force::Binding,
                Force::Unsettled(why) => Force::Advisory(why.clone()),
                settled => settled.clone(),
            };
            let Some(mut grounds) = grounds_of_rule(ladder, source, &force, rule)? else {
                // Every entry of a log gets the log's rules, but only one entry has the quoted words.
                if source.artifact().is_some_and(|artifact| artifact.entry.is_none()) {
                    let quote = text::abridge(rule.quote.as_deref().unwrap_or_default(), 60);
                    lapse(&format!("the document no longer says \"{quote}\""));
                }
                continue;
            };
            grounds.decided_by = grounds.decided_by.or(added_by.clone());
            grounds.because = grounds.because.or(reason.clone());
            let lifts = |other: &&Source| match is_requested_exception(other) {
                true => names(other, rule),
                false => sets_aside(other, source, &grounds.quote),
            };
            grounds.exceptions = overrulers.iter().filter(lifts).map(Source::scope).collect();
            self.rules.push(RuleInForce::new(rule.clone(), grounds));
        }
        Ok(())
    }
}

/// In a store under review, a merged version holds until its correction or retirement is merged too.
fn before_unmerged_changes(ladder: &Ladder) -> Result<Vec<Source>> {
    let mut sources = Vec::new();
    for (rung, own) in
        ladder.rungs.iter().enumerate().filter(|(_, own)| own.snapshot.is_under_review)
    {
        for entry in own.snapshot.in_states(&[
            State::Answered,
            State::Page,
            State::Conflict,
            State::Retired,
        ])? {
            let mut versions = entry.decision.versions.values();
            if !entry.unpublished.is_empty()
                && entry.decision.taught_document().is_none()
                && versions.any(|one| !one.statement.rules.is_empty())
            {
                sources.extend(merged_sources(ladder, rung, entry)?);
            }
        }
    }
    Ok(sources)
}

/// Whether the rule would bind in the source's paths, whichever side of its conflict were kept.
fn is_on_every_side(source: &Source, rule: &CheckRule) -> bool {
    let Some(stored) = source.decision.as_ref().filter(|one| one.entry.breach.is_none()) else {
        return false;
    };
    stored.entry.decision.heads().iter().all(|(_, side)| {
        let scope = Vec::from_iter(side.statement.applies_to.iter().cloned());
        side.statement.rules.contains(rule)
            && side.statement.authority == Authority::Binding
            && side.ended().is_none()
            && is_within(
                &Vec::from_iter(stored.version.statement.applies_to.iter().cloned()),
                &scope,
            )
    })
}

impl RuleInForce {
    fn new(rule: CheckRule, grounds: Grounds) -> Self {
        Self { literals: literals::required_in(&rule.pattern), rule, grounds }
    }
}

/// Every passage that states a position of the team, for a reader to check a change against.
pub fn decided_passages(ladder: &Ladder) -> Result<Vec<Grounds>> {
    let mut sources = artifact_sources(ladder, &[])?;
    for rung in 0..ladder.rungs.len() {
        sources.extend(decision_sources(ladder, rung, &[])?);
    }
    let mut all = Vec::new();
    for source in sources.iter().filter(|source| is_the_teams(source) && !source.is_prose()) {
        let force = force_in_its_scope(ladder, source)?;
        if !force.is_citable() {
            continue;
        }
        let overrulers = exceptions_to(ladder, source)?;
        let mut own = vec![Grounds::of(source, &force, None)];
        if source.artifact().is_some() {
            let mut end = 0;
            let mut passages = ladder.passages(source)?;
            // Skip list items that an earlier passage already includes.
            passages.retain(|one| {
                let is_new = one.role.states_a_position() && one.offset >= end;
                end = if is_new { one.offset + one.quote.len() } else { end };
                is_new
            });
            own = passages.iter().map(|one| Grounds::of(source, &force, Some(one))).collect();
        }
        all.extend(own.into_iter().map(|grounds| {
            let lifting =
                overrulers.iter().filter(|other| sets_aside(other, source, &grounds.quote));
            Grounds { exceptions: lifting.map(Source::scope).collect(), ..grounds }
        }));
    }
    Ok(all)
}

/// The passage of a document that has these words, with or without their markup.
pub fn passage_saying(ladder: &Ladder, source: &Source, words: &str) -> Result<Option<Passage>> {
    let has = |text: &str| text::locate(text, words).next().is_some();
    let mut saying = ladder.passages(source)?;
    saying.retain(|passage| has(&passage.quote) || has(&plain(&passage.quote)));
    Ok(saying.into_iter().min_by_key(|one| (!one.role.states_a_position(), one.quote.len())))
}

/// The text that a breach of `rule` would quote, if the cited decision had that rule.
pub fn deciding_text(ladder: &Ladder, citation: &Citation, rule: &CheckRule) -> Result<String> {
    for source in sources_in_force(ladder, citation, &[])? {
        if let Some(Grounds { subject, quote, .. }) =
            grounds_of_rule(ladder, &source, &source.force, rule)?
        {
            return Ok(format!("{} \"{quote}\"", subject.unwrap_or_default()));
        }
    }
    Err(Error::refused(format!("{citation} no longer has the words that the rule quotes")))
}

fn is_the_teams(source: &Source) -> bool {
    !source.is_personal() && !source.is_only_on_branch() && source.promoted_to().is_none()
}

/// `None` if the rule quotes words that the document no longer has.
fn grounds_of_rule(
    ladder: &Ladder,
    source: &Source,
    force: &Force,
    rule: &CheckRule,
) -> Result<Option<Grounds>> {
    if source.artifact().is_none() {
        return Ok(Some(Grounds::of(source, force, None)));
    }
    // A person added the rule to the document, so a caveat on one passage does not weaken the rule.
    let of = |passage: Option<Passage>| {
        let passage = passage.map(|passage| Passage { caveat: None, ..passage });
        Grounds::of(source, force, passage.as_ref())
    };
    if let Some(quote) = &rule.quote {
        let passage = passage_saying(ladder, source, quote)?;
        return Ok(passage.map(|passage| of(Some(Passage { quote: quote.clone(), ..passage }))));
    }
    // The rest of this function only chooses which passage is shown.
    let literals = match rule.kind {
        RuleKind::Protect => vec![sources::fixed_folder(&rule.pattern).to_lowercase()],
        RuleKind::Forbid | RuleKind::Require => literals::required_in(&rule.pattern),
    };
    let words = literals.iter().map(|one| one.trim_matches(|c: char| !c.is_alphanumeric()));
    let words: Vec<&str> = words.filter(|word| word.len() > 2).collect();
    let mut passages = ladder.passages(source)?;
    passages.retain(|passage| passage.role == Role::Decision && !passage.is_code);
    let naming = passages.iter().position(|passage| {
        let lower = passage.quote.to_lowercase();
        words.iter().any(|word| text::locate(&lower, word).next().is_some())
    });
    let shown = naming.or(source.is_one_decision().then_some(0));
    Ok(Some(of(shown.and_then(|index| passages.into_iter().nth(index)))))
}

/// Whether a decision came from `check --ask-exception`, and so lifts only the rules that its question names.
fn is_requested_exception(overruler: &Source) -> bool {
    overruler
        .decision
        .as_ref()
        .is_some_and(|one| Exception::asked_in(&one.entry.decision).is_some())
}

fn names(overruler: &Source, rule: &CheckRule) -> bool {
    let pattern = text::markdown::code(&rule.pattern);
    overruler.question().is_some_and(|question| question.text.contains(&pattern))
}

/// A record is overruled as a whole, but a guide only in the passages related to the overruling question.
fn sets_aside(overruler: &Source, source: &Source, words: &str) -> bool {
    source.is_one_decision() || overruler.question().is_none_or(|asked| asked.is_touched_by(words))
}

impl Grounds {
    /// Without a passage, a document's title serves as the quote.
    fn of(source: &Source, force: &Force, passage: Option<&Passage>) -> Self {
        let force = passage.map_or(force.clone(), |passage| force.at(passage));
        let mut grounds = Self {
            citation: source.citation.clone(),
            why_advisory: force.reason().map(str::to_owned),
            decided_on: source.date.clone().filter(|date| !date.is_empty()),
            document: source.artifact().map(|_| source.shown_path()),
            scope: source.scope(),
            source: source.origin(),
            ..Self::default()
        };
        if let Some(stored) = &source.decision {
            grounds.subject = source.question().map(|question| question.text);
            grounds.quote = stored.version.statement.position.clone().unwrap_or_default();
            grounds.because = stored.reason_of_pick();
            grounds.decided_by = stored.version.decided.first().map(|stamp| stamp.who.clone());
        } else if let Some(Passage { headings, lead_in, quote, .. }) = passage {
            let trail = super::trail(headings, lead_in.as_deref(), true);
            grounds.subject = Some(trail).filter(|trail| !trail.is_empty());
            grounds.quote.clone_from(quote);
        } else {
            grounds.quote = source.artifact().and_then(|one| one.title.clone()).unwrap_or_default();
        }
        grounds
    }
}
