//! Lists the decisions and documents in force.

use schemars::JsonSchema;
use serde::Serialize;

use crate::base::{Result, text};
use crate::knowledge::{
    Force, Knowledge, Ladder, Source, artifact_sources, decision_sources, english, force_at,
    force_in_its_scope, seen_at,
};
use crate::sources::{Passage, Role, plain};
use crate::store::Citation;
use crate::store::records::{Authority, CheckRule};

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Listed {
    pub citation: Citation,
    /// The question that was decided. Null for a page of free prose, and for a document.
    pub question: Option<String>,
    pub position: String,
    /// The reason that was given with the chosen option.
    pub decided_because: Option<String>,
    pub authority: Authority,
    pub applies_to: Vec<String>,
    /// The rules that `check` enforces for this decision.
    pub rules: Vec<CheckRule>,
    /// When the decision was made, and by whom.
    pub decided: Option<String>,
    /// Where it was decided: a URL, a commit, or an agent's session.
    pub source: Option<String>,
    /// The document's path. Null for a stored decision.
    pub path: Option<String>,
    /// The title of the document, or of the entry in a decision log.
    pub title: Option<String>,
    #[serde(skip)]
    pub is_only_on_branch: bool,
}

/// Lists the sources that are in force at `paths` and contain all of `words`, in ladder order. General
/// documentation is left out unless it carries a rule.
pub fn list(knowledge: &Knowledge, words: &[String], paths: &[String]) -> Result<Vec<Listed>> {
    let paths = knowledge.stores.repo().paths_from_root(paths)?;
    let wanted = SearchWords::new(words);
    knowledge.read(|ladder| {
        let mut sources = Vec::new();
        for rung in 0..ladder.rungs.len() {
            let mut decisions = decision_sources(ladder, rung, &paths)?;
            decisions.sort_by(|a, b| a.citation.cmp(&b.citation));
            sources.extend(decisions);
        }
        sources.extend(artifact_sources(ladder, &paths)?.into_iter().filter(is_listable));
        sources
            .iter()
            .filter_map(|source| listed(ladder, source, &wanted, &paths).transpose())
            .collect()
    })
}

/// The authority that `list --path` shows for a source. `None` if the source is not listed at `path`.
pub fn authority_at(ladder: &Ladder, source: &Source, path: &str) -> Result<Option<Authority>> {
    let paths = [path.to_owned()];
    let Some(source) = seen_at(ladder, source, &paths)?.filter(is_listable) else {
        return Ok(None);
    };
    Ok(listed(ladder, &source, &SearchWords::new(&[]), &paths)?.map(|listed| listed.authority))
}

/// The force that `list` shows for a source. A record is only advisory if none of its text is known to decide.
pub fn force_as_listed(ladder: &Ladder, source: &Source) -> Result<Force> {
    let force = force_in_its_scope(ladder, source)?;
    if source.decision.is_some() || force != Force::Binding || ladder.lead(source)?.is_some() {
        return Ok(force);
    }
    let best = best_passage(ladder, source, &SearchWords::new(&[]), "")?;
    Ok(best.map_or(Force::Binding, |passage| force.at(&passage)))
}

/// The passage that has the most of the wanted words, counting those in `title`.
fn best_passage(
    ladder: &Ladder,
    source: &Source,
    wanted: &SearchWords,
    title: &str,
) -> Result<Option<Passage>> {
    let passages =
        ladder.passages(source)?.into_iter().filter(|passage| passage.role.states_a_position());
    Ok(passages.rev().max_by_key(|passage| {
        (
            wanted.count_in(&with_context(title, passage)),
            wanted.count_in(&passage.quote),
            passage.role == Role::Decision,
        )
    }))
}

fn with_context(title: &str, passage: &Passage) -> String {
    format!("{title} . {} . {}", passage.headings.join(" . "), passage.quote)
}

fn is_listable(source: &Source) -> bool {
    !source.is_prose() || !source.rules().is_empty()
}

/// Search words, each in lower case and with its stems.
pub(super) struct SearchWords(Vec<(String, Vec<String>)>);

impl SearchWords {
    pub(super) fn new(words: &[String]) -> Self {
        let words = words.iter().flat_map(|phrase| phrase.split_whitespace());
        Self(words.map(|word| (word.to_lowercase(), english::search_terms(word))).collect())
    }

    pub(super) fn are_all_in(&self, text: &str) -> bool {
        self.count_in(text) == self.0.len()
    }

    fn count_in(&self, text: &str) -> usize {
        if self.0.is_empty() {
            return 0;
        }
        let lower = text.to_lowercase();
        let terms = english::search_terms(text);
        let is_there = |(word, stems): &&(String, Vec<String>)| {
            lower.contains(word)
                || (!stems.is_empty() && stems.iter().all(|stem| terms.contains(stem)))
        };
        self.0.iter().filter(is_there).count()
    }
}

fn listed(
    ladder: &Ladder,
    source: &Source,
    wanted: &SearchWords,
    paths: &[String],
) -> Result<Option<Listed>> {
    // With no path given, a scoped decision is listed with the authority that it has in its scope.
    let force = if paths.is_empty() {
        force_in_its_scope(ladder, source)?
    } else {
        force_at(ladder, source, paths)?
    };
    let Some(authority) = force.authority().filter(|_| source.promoted_to().is_none()) else {
        return Ok(None);
    };
    let mut listed = Listed {
        citation: source.citation.clone(),
        question: None,
        position: String::new(),
        decided_because: source.decision.as_ref().and_then(|one| one.reason_of_pick()),
        authority,
        applies_to: source.scope(),
        rules: source.rules().into_iter().map(|one| one.rule).collect(),
        decided: source.date.clone(),
        source: source.origin(),
        path: source.artifact().map(|_| source.shown_path()),
        title: source.artifact().and_then(|artifact| artifact.title.clone()),
        is_only_on_branch: source.is_only_on_branch(),
    };
    let mut searched =
        format!("{} . {}", listed.citation, listed.title.as_deref().unwrap_or_default());
    if let Some(stored) = &source.decision {
        listed.question =
            stored.entry.decision.question.as_ref().map(|question| question.text.clone());
        listed.position = stored.version.statement.position.clone().unwrap_or_default();
        listed.decided = stored.version.decided.first().map(ToString::to_string);
        searched = format!(
            "{searched} . {} . {}",
            listed.question.as_deref().unwrap_or_default(),
            listed.position
        );
    } else if wanted.0.is_empty()
        && let Some(lead) = ladder.lead(source)?
    {
        listed.position = text::one_line(&plain(&lead.quote));
    } else {
        let Some(best) = best_passage(ladder, source, wanted, &searched)? else { return Ok(None) };
        listed.position = text::one_line(&plain(&best.quote));
        listed.authority = force.at(&best).authority().unwrap_or(authority);
        searched = with_context(&searched, &best);
    }
    Ok(wanted.are_all_in(&searched).then_some(listed))
}
