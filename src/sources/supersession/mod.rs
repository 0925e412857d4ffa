//! Finds the records that a record says it replaces, amends or is amended by.
//!
//! This module only reads the references as written. Which file a reference means depends on the other
//! records, so [`ReferenceTarget::choose`] resolves that later.

mod target;
mod tokens;

use serde::{Deserialize, Serialize};

use super::formats::Shape;
use super::name::{Name, is_series};
use super::part::{Part, is_aside};
use super::sections::{self, Section};
use super::status_words::{StatusWord, VOCABULARY, is_status_key};
use super::words::{is_among, is_number, name_words};
use tokens::{Referrer, Token};

pub use target::{RecordName, ReferenceTarget};

/// A record names few others, and each costs look-ups.
const MOST_REFERENCES: usize = 64;
/// A word further than this from its verb is not part of the statement.
const CLAUSE_TOKENS: usize = 40;

/// A body paragraph is skipped unless it contains one of these verb fragments.
const VERB_PARTS: &[&str] = &[
    "upersed", "uperced", "eplace", "bsolete", "mends", "everse", "eprecate", "verri", "verrul",
    "etire",
];

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reference {
    pub relation: Relation,
    pub target: ReferenceTarget,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Relation {
    Supersedes,
    SupersedesPart,
    Amends,
    /// The target is the later record, which amends this one or replaces a part of it.
    ChangedBy,
    /// The target is the later record, which replaces this one.
    SupersededBy,
}

impl Relation {
    /// Whether the record that states the relation is the earlier of the two records.
    pub fn looks_ahead(self) -> bool {
        matches!(self, Self::ChangedBy | Self::SupersededBy)
    }
}

pub fn references(part: &Part, path: &str) -> Vec<Reference> {
    let reader = Referrer { part, path };
    let mut references = Vec::new();
    let header: Vec<usize> = part.header(true).map(|(index, _)| index).collect();
    for (index, block) in part.blocks.iter().enumerate() {
        let is_header = header.binary_search(&index).is_ok();
        if is_header {
            for field in part.fields_at(index) {
                match relation_named(&field.key) {
                    Some(relation) => add(&mut references, reader.listed(relation, &field.value)),
                    None => add(&mut references, reader.stated(&field.value, true)),
                }
            }
        }
        let raw = part.raw(block);
        let lead_in = block.lead_in.as_deref().filter(|_| is_header && block.depth > 0);
        if let Some(relation) = lead_in.and_then(relation_named) {
            for reference in reader.listed(relation, raw) {
                // Front matter gives only numbers. This list may narrow one to a part of that record.
                let is_narrowed = |known: &Reference| {
                    (known.relation, reference.relation)
                        == (Relation::Supersedes, Relation::SupersedesPart)
                        && known
                            .target
                            .number()
                            .is_some_and(|own| Some(own) == reference.target.number())
                };
                references.retain(|known| !is_narrowed(known));
                add(&mut references, vec![reference]);
            }
        }
        let may_state = is_header || VERB_PARTS.iter().any(|s| raw.contains(s));
        if !matches!(block.shape, Shape::Prose | Shape::Row)
            || !may_state && !is_listed(block.heading())
        {
            continue;
        }
        let is_about_record = is_header
            || (block.headings.len() <= part.depth() + 1
                && sections::named(block.heading(), true) == Some(Section::Context));
        // Under a status heading, such a line is read as part of the status instead.
        if is_about_record && block.depth <= 1 && !is_status_key(block.heading()) {
            add(&mut references, reader.successors(raw));
        }
        if let Some(relation) = relation_named(block.heading()) {
            add(&mut references, reader.listed(relation, raw));
        } else if !is_aside(block) {
            add(&mut references, reader.stated(raw, is_header));
        }
    }
    references
}

/// Adds the new references, up to [`MOST_REFERENCES`].
fn add(known: &mut Vec<Reference>, found: Vec<Reference>) {
    for reference in found {
        if known.len() < MOST_REFERENCES && !known.contains(&reference) {
            known.push(reference);
        }
    }
}

pub fn in_sidecar(part: &Part, path: &str, pairs: &[(String, String)]) -> Vec<Reference> {
    let listed = |(key, value): &(String, String)| {
        Some(Referrer { part, path }.listed(relation_named(key)?, value))
    };
    pairs.iter().filter_map(listed).flatten().take(MOST_REFERENCES).collect()
}

fn is_listed(heading: &str) -> bool {
    heading.len() < 24 && relation_named(heading).is_some()
}

/// The relation that a key or heading names, such as "Supersedes" or `amended_by`.
fn relation_named(key: &str) -> Option<Relation> {
    let terms = VOCABULARY.terms(&name_words(key));
    let words =
        terms.iter().map(|term| term.meaning).filter(|word| *word != Some(StatusWord::Filler));
    let mut words: Vec<StatusWord> = words.collect::<Option<_>>()?;
    let is_partial = words.contains(&StatusWord::Partly);
    words.retain(|word| *word != StatusWord::Partly);
    match words[..] {
        [StatusWord::Replaces | StatusWord::Replace] if is_partial => {
            Some(Relation::SupersedesPart)
        }
        [StatusWord::Replaces | StatusWord::Replace] => Some(Relation::Supersedes),
        [StatusWord::Amends] => Some(Relation::Amends),
        [StatusWord::Superseded | StatusWord::Replace, StatusWord::Agent] if !is_partial => {
            Some(Relation::SupersededBy)
        }
        [StatusWord::Amended | StatusWord::Superseded | StatusWord::Replace, StatusWord::Agent] => {
            Some(Relation::ChangedBy)
        }
        _ => None,
    }
}

impl Referrer<'_> {
    /// The references in a field's value, where a bare number or title is enough.
    fn listed(&self, relation: Relation, value: &str) -> Vec<Reference> {
        value.lines().flat_map(|item| objects(relation, &self.tokens(item), true)).collect()
    }

    /// The references in lines that start with "Superseded by", as among a record's links.
    fn successors(&self, text: &str) -> Vec<Reference> {
        let of_line = |line| {
            let tokens = self.tokens(line);
            let start = tokens
                .iter()
                .take_while(|token| token.meaning() == Some(StatusWord::Filler))
                .count();
            match &tokens[start..] {
                [verb, by, rest @ ..]
                    if (verb.meaning(), by.meaning())
                        == (Some(StatusWord::Superseded), Some(StatusWord::Agent)) =>
                {
                    objects(Relation::SupersededBy, rest, false)
                }
                _ => Vec::new(),
            }
        };
        text.lines().filter(|line| line.contains("ed by")).flat_map(of_line).collect()
    }

    /// The references in sentences. In the body, the sentence must say that this record replaces the other.
    fn stated(&self, text: &str, is_header: bool) -> Vec<Reference> {
        if !text.trim().contains([' ', '\n', '[']) {
            return Vec::new();
        }
        let lines: Vec<&str> = if is_header { text.lines().collect() } else { vec![text] };
        let mut references = Vec::new();
        for tokens in lines
            .into_iter()
            .map(|line| self.tokens(line))
            .chain(is_header.then(|| self.tokens(text)))
        {
            for (at, token) in tokens.iter().enumerate() {
                let next = tokens[at + 1..]
                    .iter()
                    .take(3)
                    .position(|t| t.meaning() == Some(StatusWord::Agent));
                references.extend(ended_by_this(&tokens, at));
                let (relation, object) = match (token.meaning(), next) {
                    (Some(StatusWord::Replaces), _) | (Some(StatusWord::Replace), None) => {
                        (Relation::Supersedes, at + 1)
                    }
                    (Some(StatusWord::Amends), _) => (Relation::Amends, at + 1),
                    (
                        Some(StatusWord::Amended | StatusWord::Superseded | StatusWord::Replace),
                        Some(by),
                    ) if is_header => (Relation::ChangedBy, at + by + 2),
                    // "Superseded [19](0019-a.md)" has lost its "by".
                    (Some(StatusWord::Superseded), None)
                        if is_header
                            && at == 0
                            && matches!(tokens.get(1), Some(Token::Target(_))) =>
                    {
                        (Relation::ChangedBy, 1)
                    }
                    _ => continue,
                };
                let before = &tokens[at.saturating_sub(CLAUSE_TOKENS)..at];
                let subject = before.rsplit(|t| matches!(t, Token::Stop | Token::Open)).next();
                let subject = subject.unwrap_or_default();
                let is_partial = subject.iter().any(|t| t.meaning() == Some(StatusWord::Partly));
                if relation == Relation::ChangedBy || is_this_record(subject, is_header) {
                    let is_whole = relation != Relation::Supersedes || !is_partial;
                    let relation = if is_whole { relation } else { Relation::SupersedesPart };
                    references.extend(objects(relation, &tokens[object..], is_header));
                }
            }
        }
        references
    }
}

/// Reads a statement such as "ADR-1 — deprecated by this ADR". `at` is the index of the verb.
fn ended_by_this(tokens: &[Token], at: usize) -> Option<Reference> {
    let [verb, by, Token::Word(this), ..] = &tokens[at..] else { return None };
    if (verb.meaning(), by.meaning(), &**this)
        != (Some(StatusWord::Superseded), Some(StatusWord::Agent), "this")
    {
        return None;
    }
    let is_between = |token: &&Token| {
        matches!(token, Token::Stop | Token::Open)
            || matches!(token.meaning(), Some(StatusWord::Filler | StatusWord::Partly))
    };
    let start = at.checked_sub(tokens[..at].iter().rev().take_while(is_between).count() + 1)?;
    let Token::Target(target) = &tokens[start] else { return None };
    // In "Section 2 of ADR-1 is superseded by this", only a part of ADR-1 is meant.
    let is_whole = tokens[..start].last().is_none_or(|token| *token == Token::Stop)
        && !tokens[start..].iter().take(8).any(|token| token.meaning() == Some(StatusWord::Partly));
    let relation = if is_whole { Relation::Supersedes } else { Relation::SupersedesPart };
    Some(Reference { relation, target: target.clone() })
}

/// Whether the verb's subject is this record: "This decision", no words at all, or (in a header) a status.
fn is_this_record(subject: &[Token], is_header: bool) -> bool {
    let is_own = |token: &Token| match (token, token.meaning()) {
        (Token::Word(word), _) if is_among(word, "this it") => true,
        (Token::Word(word), _) if is_among(word, "the a an") => false,
        (_, Some(StatusWord::Filler | StatusWord::Partly)) => true,
        (
            _,
            Some(
                StatusWord::Accepted
                | StatusWord::Current
                | StatusWord::Built
                | StatusWord::Preposition,
            ),
        ) => is_header,
        (Token::Word(word), meaning) => {
            is_series(word)
                || is_among(word, "proposal therefore thus hereby explicitly standard")
                || !word.contains(char::is_alphabetic)
                || (is_header && meaning.is_none() && is_status_key(word))
        }
        (token, _) => *token == Token::Close,
    };
    subject.iter().all(is_own)
}

/// The records named after a verb. If other words follow too, only a part of each record is meant.
fn objects(relation: Relation, tokens: &[Token], allows_bare_numbers: bool) -> Vec<Reference> {
    let tokens = tokens.strip_prefix(&[Token::Stop]).unwrap_or(tokens);
    let tokens = &tokens[..tokens.len().min(CLAUSE_TOKENS)];
    let clause = tokens.split(|token| *token == Token::Stop).next().unwrap_or_default();
    let mut found = Vec::<(ReferenceTarget, bool)>::new();
    let mut is_in_list = true;
    let mut depth = 0_usize;
    for token in clause {
        let word = match token {
            Token::Open => {
                depth += 1;
                continue;
            }
            Token::Close if depth == 0 => break,
            Token::Close => {
                depth -= 1;
                continue;
            }
            // "ADR-1 (../x/0001.md)" is one record, and the link identifies it best.
            Token::Target(target) if depth > 0 => {
                let last = found
                    .last_mut()
                    .filter(|(last, _)| matches!(last, ReferenceTarget::Number { .. }));
                if let (Some((last, _)), ReferenceTarget::Path(_)) = (last, target) {
                    *last = target.clone();
                }
                continue;
            }
            Token::Target(target) if is_in_list || found.is_empty() => {
                let is_whole = is_in_list && found.first().is_none_or(|(_, is_whole)| *is_whole);
                found.push((target.clone(), is_whole));
                is_in_list = true;
                continue;
            }
            Token::Word(word) => word,
            _ => break,
        };
        let is_bare = word.bytes().all(|b| b.is_ascii_digit()) && is_in_list && depth == 0;
        let series = found.last().and_then(|(last, _)| match last {
            ReferenceTarget::Number { series, .. } => Some(series.clone()),
            _ => None,
        });
        if let Some(number) =
            word.parse().ok().filter(|_| is_bare && (allows_bare_numbers || series.is_some()))
        {
            found.push((ReferenceTarget::Number { series: series.flatten(), number }, true));
            continue;
        }
        let meaning = token.meaning();
        let narrows = meaning == Some(StatusWord::Partly)
            || word.starts_with('§')
            || is_among(word, "for regarding except only where insofar s für pour para")
            || (depth == 0
                && is_in_list
                && is_among(word, "on in of with as")
                && !is_followed_by_whole(clause, token));
        if let Some((_, is_whole)) = found.last_mut().filter(|_| narrows) {
            *is_whole = false;
        }
        let joins = is_among(word, "and & + und et y e the both earlier previous")
            || is_series(word)
            || !word.contains(char::is_alphanumeric) && !narrows;
        is_in_list &= joins || depth > 0;
        if matches!(meaning, Some(StatusWord::Not | StatusWord::Replaces | StatusWord::Amends))
            && depth == 0
        {
            break;
        }
    }
    // With no id and no link, the whole clause may be a title.
    let title =
        clause.iter().map(|token| if let Token::Word(word) = token { Some(&**word) } else { None });
    if let Some(title) =
        title.collect::<Option<Vec<_>>>().filter(|_| found.is_empty() && !relation.looks_ahead())
    {
        let title = Name::parse(&title.join(" ")).words;
        let is_title = title.iter().filter(|word| !is_number(word)).count() > 1;
        found.extend(is_title.then(|| (ReferenceTarget::Name(title.join("-")), true)));
    }
    let reference = |(target, is_whole): (ReferenceTarget, bool)| match relation {
        Relation::Supersedes if !is_whole => {
            Reference { relation: Relation::SupersedesPart, target }
        }
        Relation::SupersededBy if !is_whole => Reference { relation: Relation::ChangedBy, target },
        _ => Reference { relation, target },
    };
    found.into_iter().map(reference).collect()
}

/// Whether a preposition starts a phrase that does not limit the reference to a part: "in full", "in its
/// entirety" or "as of 2024-01-05".
fn is_followed_by_whole(clause: &[Token], preposition: &Token) -> bool {
    let rest = clause.iter().skip_while(|token| !std::ptr::eq(*token, preposition)).skip(1).take(2);
    rest.into_iter().any(|token| {
        matches!(token, Token::Word(w) if is_among(w, "full entirety whole") || is_number(w))
    })
}
