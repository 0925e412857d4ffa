//! Usage statistics: the team's, from the store, and this clone's, from a local log that is never shared.

use std::collections::{BTreeMap, HashMap, HashSet};

use schemars::JsonSchema;
use serde::Serialize;

use crate::base::{Result, clock, text};
use crate::knowledge::{Knowledge, decision_sources, force_in_its_scope};
use crate::store::records::{Id, Slug};
use crate::store::{Citation, Entry, Marker, Snapshot, State};

const TOP: usize = 5;
const WEEKS: usize = 12;

#[derive(Debug, Default, Serialize, JsonSchema)]
pub struct Stats {
    pub team: Team,
    /// How many asks were made in this clone. The counts and lists below are also for this clone only.
    pub asks: usize,
    /// How many asks were answered without a person.
    pub answered: usize,
    /// How many answers rest on an agent's own citation or a model's reading. The
    /// built-in reader proved the rest.
    pub cited_by_agent: usize,
    /// The median time from queueing a question to answering it, over the whole team's questions.
    pub median_hours_to_answer: Option<f64>,
    pub most_cited: Vec<Counted>,
    pub never_cited: Vec<Citation>,
    pub most_repeated: Vec<Counted>,
    /// The last twelve weeks that had any asks, oldest first.
    pub weeks: Vec<Week>,
}

/// The team's statistics. They come from the store, so they are the same in every synced clone.
#[derive(Debug, Default, Serialize, JsonSchema)]
pub struct Team {
    pub decisions: usize,
    pub pending: usize,
    /// How often a question was asked again while it waited for a person.
    pub asked_again: u64,
    /// How many consultations are in the changes' ledgers. `answered` is how many of them got an ANSWER.
    pub consultations: usize,
    pub answered: usize,
    pub most_cited: Vec<Counted>,
    /// The people who have made the most decisions.
    pub deciders: Vec<Counted>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Counted {
    pub name: String,
    pub count: usize,
}

#[derive(Debug, Default, Serialize, JsonSchema)]
pub struct Week {
    pub monday: String,
    pub asks: usize,
    pub answered: usize,
}

pub fn stats(knowledge: &Knowledge) -> Result<Stats> {
    let stores = &knowledge.stores;
    let ended = knowledge.read(|ladder| {
        let mut ended = HashSet::new();
        for rung in (0..ladder.rungs.len()).filter(|rung| ladder.rungs[*rung].marker == Marker::Own)
        {
            for source in decision_sources(ladder, rung, &[])? {
                if !force_in_its_scope(ladder, source.promoted_to().unwrap_or(&source))?
                    .is_citable()
                {
                    ended.extend(source.decision.map(|stored| stored.entry.decision.id));
                }
            }
        }
        Ok(ended)
    })?;
    stores.read(|snapshot| {
        let mut stats = Stats::default();
        let mut weeks = BTreeMap::<String, Week>::new();
        let mut entries = snapshot.in_states(&[State::Answered, State::Page])?;
        entries.retain(|entry| {
            entry.decision.taught_document().is_none() && !ended.contains(&entry.decision.id)
        });
        let names: HashMap<_, _> = entries
            .iter()
            .map(|entry| Ok((&entry.decision.id, snapshot.citation(&entry.decision)?)))
            .collect::<Result<_>>()?;
        let mut cited = HashMap::new();
        let mut repeated = HashMap::new();
        let mut used = HashSet::new();
        for asked in stores.own.logged_asks() {
            let is_answered = usize::from(!asked.cited.is_empty());
            (stats.asks, stats.answered) = (stats.asks + 1, stats.answered + is_answered);
            stats.cited_by_agent += is_answered * usize::from(asked.is_claimed);
            if let Some(day) = clock::parse_day(&asked.day) {
                let monday = (day
                    - time::Duration::days(day.weekday().number_days_from_monday().into()))
                .to_string();
                let week =
                    weeks.entry(monday.clone()).or_insert(Week { monday, ..Week::default() });
                (week.asks, week.answered) = (week.asks + 1, week.answered + is_answered);
            }
            // Look the decision up by id, since its citation changes when it becomes a page.
            let now = asked
                .decisions
                .first()
                .and_then(|id| names.get(id))
                .filter(|_| asked.cited.first().is_some_and(|first| first.marker().is_some()));
            if let Some(citation) = now.or(asked.cited.first()) {
                cited.entry(citation.to_string()).or_insert((citation.to_string(), 0)).1 += 1;
            }
            repeated.entry(text::fold(&asked.question)).or_insert((asked.question, 0)).1 += 1;
            used.extend(asked.decisions);
        }
        stats.team = team(snapshot, &entries, &names)?;
        let waited = entries.iter().filter_map(|entry| {
            Some(
                entry
                    .answered
                    .as_ref()
                    .filter(|act| entry.commits.first() != Some(&act.commit))?
                    .time
                    - entry.created,
            )
        });
        let mut waits: Vec<i64> = waited.collect();
        waits.sort_unstable();
        stats.median_hours_to_answer =
            waits.get(waits.len() / 2).map(|seconds| (*seconds as f64 / 360.0).round() / 10.0);
        stats.never_cited = entries
            .iter()
            .map(|entry| &entry.decision.id)
            .filter(|id| !used.contains(*id))
            .map(|id| names[id].clone())
            .collect();
        (stats.most_cited, stats.most_repeated) = (top(cited, 1), top(repeated, 2));
        stats.weeks = weeks.into_values().rev().take(WEEKS).collect();
        stats.weeks.reverse();
        Ok(stats)
    })
}

fn team(snapshot: &Snapshot, decided: &[Entry], names: &HashMap<&Id, Citation>) -> Result<Team> {
    let pending = snapshot.in_states(&[State::Pending])?;
    let mut cited = HashMap::new();
    let mut deciders = HashMap::new();
    let count = |counts: &mut HashMap<String, (String, usize)>, name: &str| {
        counts.entry(name.to_owned()).or_insert((name.to_owned(), 0)).1 += 1;
    };
    for entry in decided {
        let stamp = entry.decision.heads().first().and_then(|(_, head)| head.decided.first());
        stamp
            .and_then(|stamp| stamp.who.split(" <").next())
            .into_iter()
            .for_each(|who| count(&mut deciders, who));
    }
    for change in snapshot.changes()? {
        for one in snapshot.ledger(&Slug::typed("change", &change)?)? {
            let is_own = one.cited.first().and_then(Citation::marker) == Some(Marker::Own);
            let now = one.relied_on.first().and_then(|(id, _)| names.get(id)).filter(|_| is_own);
            now.or(one.cited.first()).into_iter().for_each(|citation| count(&mut cited, citation));
        }
    }
    let answered = snapshot.count_consultations("ANSWER")?;
    Ok(Team {
        decisions: decided.len(),
        pending: pending.len(),
        asked_again: decided
            .iter()
            .chain(&pending)
            .map(|entry| entry.decision.times_asked() - 1)
            .sum(),
        consultations: answered + snapshot.count_consultations("INSUFFICIENT")?,
        answered,
        most_cited: top(cited, 1),
        deciders: top(deciders, 1),
    })
}

fn top(counts: HashMap<String, (String, usize)>, least: usize) -> Vec<Counted> {
    let mut all: Vec<_> = counts.into_values().filter(|(_, count)| *count >= least).collect();
    all.sort_by(|a, b| b.1.cmp(&a.1).then(a.0.cmp(&b.0)));
    all.into_iter().take(TOP).map(|(name, count)| Counted { name, count }).collect()
}
