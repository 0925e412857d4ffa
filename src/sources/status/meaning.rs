//! What the value of a status field means.
//!
//! A value is a list of clauses, and a clause's opening words give its meaning. Only an unqualified
//! acceptance is in force: anything that is not understood makes the status unknown.

use serde::{Deserialize, Serialize};

use crate::sources::status_words::{StatusWord, VOCABULARY};
use crate::sources::words::{Term, date_in, is_among, is_number, words};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Meaning {
    #[default]
    Unstated,
    InForce,
    /// In force, with changes that another record makes.
    Amended,
    PartlySuperseded,
    Unknown,
    Contradictory,
    /// Proposed, a draft or deferred.
    Open,
    /// Formerly in force.
    Superseded,
    Rejected,
}

impl Meaning {
    pub fn is_dead(self) -> bool {
        matches!(self, Self::Open | Self::Superseded | Self::Rejected)
    }

    pub fn is_accepted(self) -> bool {
        matches!(self, Self::InForce | Self::Amended)
    }

    /// The combined meaning, for a document that declares both statuses.
    pub(super) fn and(self, other: Self) -> Self {
        use Meaning::*;
        match (self, other) {
            (Unstated, either) | (either, Unstated) => either,
            (one, two) if one == two || (one.is_dead() && two.is_dead()) => one,
            (dead, Amended) | (Amended, dead) if dead.is_dead() => dead,
            (InForce, later @ (Amended | PartlySuperseded))
            | (later @ (Amended | PartlySuperseded), InForce) => later,
            (Amended, PartlySuperseded) | (PartlySuperseded, Amended) => PartlySuperseded,
            _ => Contradictory,
        }
    }
}

/// A team's own words for a status. They take precedence over the built-in words.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TeamWords {
    pub accepted: Vec<String>,
    pub dead: Vec<String>,
}

impl TeamWords {
    fn meaning(&self, clause: &str) -> Option<Meaning> {
        let is_it = |entry: &String| {
            let bare = |text| words(text).into_iter().filter(|w| !is_number(w));
            bare(entry).next().is_some() && bare(entry).eq(bare(clause)) || entry == clause.trim()
        };
        let dead = self.dead.iter().any(is_it).then_some(Meaning::Rejected);
        dead.or_else(|| self.accepted.iter().any(is_it).then_some(Meaning::InForce))
    }
}

/// Interprets status values, with the settings that affect their meaning.
#[derive(Clone, Copy)]
pub struct Interpreter<'a> {
    pub team: &'a TeamWords,
    /// Whether "in progress" is about the work that the document plans, and not the document.
    pub plans_work: bool,
}

struct StatusClause<'v> {
    text: &'v str,
    terms: Vec<Term<StatusWord>>,
    /// Whether the clause follows an arrow.
    is_next: bool,
    opens_sentence: bool,
    is_in_first_sentence: bool,
}

impl Interpreter<'_> {
    /// An interpreter that knows only the built-in words.
    pub const USUAL: Interpreter<'static> = {
        static NONE: TeamWords = TeamWords { accepted: Vec::new(), dead: Vec::new() };
        Interpreter { team: &NONE, plans_work: false }
    };

    /// The meaning of a status value. Each line of `value` is a separate statement.
    pub fn meaning(self, value: &str) -> Meaning {
        let clauses = clauses(value);
        let Some((first, rest)) = clauses.split_first() else {
            return self.team.meaning(value).unwrap_or_default();
        };
        let mut meaning = self.opening(first);
        let others = || {
            let choices =
                rest.iter().filter(|clause| clause.is_in_first_sentence && clause.is_bare());
            choices.filter_map(|clause| self.clause(clause))
        };
        let is_menu = value.lines().next().is_some_and(|line| line.contains(['|', '/', '{']))
            && others().filter(|other| *other != meaning).count() > 1
            && date_in(value).is_none();
        if is_menu {
            return Meaning::Open;
        }
        let mut latest = first;
        for clause in rest {
            let after = self.followed(meaning, latest, clause);
            if after != meaning || (self.clause(clause) == Some(meaning) && clause.is_dated()) {
                (meaning, latest) = (after, clause);
            }
        }
        meaning
    }

    /// What a short text means if it is a status and nothing else, as a banner or a folder's name is.
    pub fn banner(self, text: &str) -> Option<Meaning> {
        let clauses = clauses(text);
        let first = clauses.first()?;
        if self.team.meaning(first.text).is_some() {
            return Some(self.meaning(text));
        }
        if first.terms.iter().any(|term| term.text == "no longer") && first.is_bare() {
            return self.clause(first);
        }
        let mut terms = first.significant().skip_while(|t| t.meaning == Some(StatusWord::Partly));
        let is_status = matches!(
            terms.next()?.meaning,
            Some(
                StatusWord::Accepted
                    | StatusWord::Open
                    | StatusWord::Rejected
                    | StatusWord::Superseded
                    | StatusWord::Replace
            )
        );
        let is_whole = terms.next().is_none_or(|next| {
            matches!(next.meaning, Some(StatusWord::Agent | StatusWord::Partly))
                || matches!(&*next.text, "on" | "as" | "in" | "since")
        });
        (is_status && is_whole).then(|| self.meaning(text))
    }

    fn opening(self, first: &StatusClause) -> Meaning {
        let has = |word| first.terms.iter().any(|term| term.meaning == Some(word));
        let is_short = first.significant().count() <= 3 && !has(StatusWord::Not);
        match self.clause(first) {
            Some(meaning) => meaning,
            None if is_short && (has(StatusWord::Rejected) || has(StatusWord::Open)) => {
                Meaning::Open
            }
            None => Meaning::Unknown,
        }
    }

    /// Updates the meaning `so_far`, which came from `latest`, with one more clause. Prose may follow a
    /// status, so only a clause that is purely a status can end a record or revive it.
    fn followed(self, so_far: Meaning, latest: &StatusClause, clause: &StatusClause) -> Meaning {
        use Meaning::*;
        let head = clause.significant().next().and_then(|term| term.meaning);
        let is_about_work = matches!(head, Some(StatusWord::Built | StatusWord::Underway))
            || clause.has(StatusWord::Work)
            || clause.has(StatusWord::Built);
        let counts = clause.is_bare() && (clause.is_in_first_sentence || clause.opens_sentence);
        let Some(said) = self.clause(clause).filter(|_| counts) else {
            let opens_with = |words| clause.terms.first().is_some_and(|t| is_among(&t.text, words));
            let is_reservation = head == Some(StatusWord::Condition)
                || opens_with("pending awaiting but however although");
            return match so_far {
                Superseded
                    if clause.significant().all(|t| t.meaning == Some(StatusWord::Partly)) =>
                {
                    PartlySuperseded
                }
                InForce | Amended
                    if clause.tells_of_a_successor()
                        && (clause.is_in_first_sentence || clause.has(StatusWord::Partly)) =>
                {
                    PartlySuperseded
                }
                InForce if clause.tells_of_a_successor() => Amended,
                InForce if is_reservation && clause.is_in_first_sentence && !is_about_work => {
                    Unknown
                }
                _ => so_far,
            };
        };
        let is_history = clause.is_next || (latest.is_dated() && clause.is_dated());
        let is_older = date_in(clause.text).zip(date_in(latest.text)).is_some_and(|(a, b)| a < b);
        match (so_far, said) {
            (_, _) if is_older && said != Superseded => so_far,
            (InForce | Amended | PartlySuperseded, Superseded) if clause.is_limited() => {
                PartlySuperseded
            }
            (Rejected, Superseded) => Rejected,
            (Open, Superseded) if !is_history => Open,
            (_, Superseded) => Superseded,
            (InForce, Amended) | (InForce | Amended, PartlySuperseded) => said,
            (_, InForce | Open) if is_about_work && !clause.is_next => so_far,
            (Open | Unknown, InForce) | (InForce | Open, Rejected) if is_history => said,
            (InForce, Open) if clause.is_next => Open,
            // "Proposed by the platform team" and "Proposed in May" only give the record's history.
            (InForce | Amended, Open)
                if !clause.has(StatusWord::Not)
                    && (clause.is_dated() || clause.has(StatusWord::Agent)) =>
            {
                so_far
            }
            (InForce | Amended, Open | Rejected) => Contradictory,
            (Open, InForce) if head == Some(StatusWord::Accepted) => Contradictory,
            _ => so_far,
        }
    }

    /// One clause's meaning, or `None` if the clause does not start with a status.
    fn clause(self, clause: &StatusClause) -> Option<Meaning> {
        if let Some(meaning) = self.team.meaning(clause.text) {
            return Some(meaning);
        }
        let terms: Vec<Option<StatusWord>> =
            clause.significant().map(|term| term.meaning).collect();
        let has = |word| terms.contains(&Some(word));
        let start = terms.iter().take_while(|word| {
            matches!(
                word,
                Some(
                    StatusWord::Not
                        | StatusWord::Partly
                        | StatusWord::Agent
                        | StatusWord::Condition
                )
            )
        });
        let (before, rest) = terms.split_at(start.count());
        let (head, after) = rest.split_first()?;
        // What stands between the word and its first preposition qualifies it.
        let qualifiers = after
            .split(|w| matches!(w, Some(StatusWord::Agent | StatusWord::Preposition)))
            .next()?;
        let is_negated = before.contains(&Some(StatusWord::Not));
        let ended =
            if has(StatusWord::Partly) { Meaning::PartlySuperseded } else { Meaning::Superseded };
        Some(match (*head)? {
            StatusWord::Accepted | StatusWord::Current if is_negated => Meaning::Open,
            _ if is_negated => return None,
            StatusWord::Open | StatusWord::Stage => Meaning::Open,
            StatusWord::Underway if self.plans_work && after.is_empty() => Meaning::InForce,
            StatusWord::Underway => Meaning::Open,
            StatusWord::Rejected if has(StatusWord::Partly) => Meaning::Unknown,
            StatusWord::Rejected => Meaning::Rejected,
            StatusWord::Replace if clause.is_active() => return None,
            StatusWord::Superseded | StatusWord::Replace => ended,
            StatusWord::Amended => Meaning::Amended,
            StatusWord::Accepted | StatusWord::Current | StatusWord::Built => {
                let is_hedged = has(StatusWord::Condition) || clause.text.trim_end().ends_with('?');
                let is_qualified =
                    |words: &[StatusWord]| qualifiers.iter().flatten().any(|w| words.contains(w));
                let is_adjective = *head == Some(StatusWord::Current) && qualifiers.contains(&None);
                if is_qualified(&[StatusWord::Superseded]) {
                    ended
                } else if clause.tells_of_a_successor() {
                    Meaning::PartlySuperseded
                } else if is_qualified(&[StatusWord::Open, StatusWord::Stage, StatusWord::Rejected])
                    && !has(StatusWord::Work)
                {
                    if *head == Some(StatusWord::Current) {
                        Meaning::Open
                    } else {
                        Meaning::Unknown
                    }
                } else if has(StatusWord::Amended) {
                    Meaning::Amended
                } else if is_hedged
                    || is_adjective
                    || (!before.is_empty()
                        && *head != Some(StatusWord::Built)
                        && has(StatusWord::Partly))
                {
                    Meaning::Unknown
                } else {
                    Meaning::InForce
                }
            }
            _ => return None,
        })
    }
}

impl StatusClause<'_> {
    fn significant(&self) -> impl Iterator<Item = &Term<StatusWord>> {
        self.terms
            .iter()
            .filter(|term| term.meaning != Some(StatusWord::Filler) && !is_number(&term.text))
    }

    fn has(&self, word: StatusWord) -> bool {
        self.terms.iter().any(|term| term.meaning == Some(word))
    }

    /// Whether the clause is only its first word, plus perhaps when and by whom.
    fn is_bare(&self) -> bool {
        let mut after = self
            .significant()
            .skip_while(|t| {
                matches!(t.meaning, Some(StatusWord::Partly | StatusWord::Agent | StatusWord::Not))
            })
            .skip(1);
        match after.next() {
            Some(next) if matches!(next.meaning, Some(StatusWord::Agent | StatusWord::Partly)) => {
                true
            }
            Some(next) => next.meaning == Some(StatusWord::Preposition) && after.next().is_none(),
            None => true,
        }
    }

    fn is_dated(&self) -> bool {
        self.terms.iter().any(|term| term.text.len() == 4 && term.text.starts_with("20"))
    }

    /// Whether the clause is in the active voice: "Ersetzt ADR-1" ends another record, whereas "Ersetzt durch
    /// ADR-2" ends this record.
    fn is_active(&self) -> bool {
        !self.has(StatusWord::Agent) && self.terms.iter().any(|term| is_number(&term.text))
    }

    /// Whether the clause contains "… is superseded by …" at any position.
    fn tells_of_a_successor(&self) -> bool {
        let is_passive = |pair: &[Term<StatusWord>]| {
            matches!(pair[0].meaning, Some(StatusWord::Superseded | StatusWord::Replace))
                && matches!(pair[1].meaning, Some(StatusWord::Agent | StatusWord::Partly))
        };
        self.terms.windows(2).any(is_passive)
            && !self.has(StatusWord::Not)
            && !self.has(StatusWord::Replaces)
    }

    /// Whether the clause has a restriction, as in "Superseded by 7 for mobile clients".
    fn is_limited(&self) -> bool {
        self.terms.iter().any(|term| matches!(&*term.text, "for" | "regarding" | "except"))
    }
}

/// Splits a value into clauses. A lone date joins the clause before it, or the next clause if the date starts
/// a line.
fn clauses(value: &str) -> Vec<StatusClause<'_>> {
    const BREAKS: &str = ";,.:()[]{}|/—–·、。，；（）：→>⇒➜";
    const MOST: usize = 64;
    let mut clauses: Vec<StatusClause> = Vec::new();
    for line in value.lines() {
        let mut start = 0;
        let mut is_next = false;
        let first = clauses.len();
        let mut opens_sentence = true;
        let mut is_in_first_sentence = first == 0;
        let ends = line.char_indices().filter(|&(at, c)| {
            BREAKS.contains(c)
                || (c == '-' && line[..at].ends_with(' ') && line[at..].starts_with("- "))
        });
        let mut own_start = 0;
        for (end, mark) in ends.take(MOST).chain([(line.len(), ' ')]) {
            let text = &line[start..end];
            let terms = VOCABULARY.terms(&words(text));
            let clause =
                StatusClause { text, terms, is_next, opens_sentence, is_in_first_sentence };
            let is_empty = clause.significant().next().is_none();
            match clauses[first..].last_mut() {
                Some(last) if is_empty => {
                    last.text = &line[own_start..end];
                    last.terms.extend(clause.terms);
                }
                None if is_empty => continue,
                _ => {
                    clauses.push(clause);
                    (own_start, is_next, opens_sentence) = (start, false, false);
                }
            }
            is_next |= "→>⇒➜".contains(mark);
            if mark == '。' || (mark == '.' && line[end..].starts_with(". ")) {
                (opens_sentence, is_in_first_sentence) = (true, false);
            }
            start = (end + mark.len_utf8()).min(line.len());
            if clauses.len() >= MOST {
                return clauses;
            }
        }
    }
    clauses
}
