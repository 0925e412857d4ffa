//! Whether a record is in force, however its authors chose to say so.

use serde::{Deserialize, Serialize};

use super::blocks::{Block, Shape};
use super::roles::{self, normalised};
use super::supersession::{PARTLY, REPLACING, Reference, superseded_records};
use super::{Genre, plain};
use crate::text;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Status {
    pub standing: Standing,
    /// In the record's own words. Most records have none.
    pub label: Option<String>,
    pub date: Option<String>,
    pub supersedes: Vec<Reference>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Standing {
    #[default]
    InForce,
    /// Partly superseded, or a status that is not known. It takes a reader with judgement.
    Doubtful,
    /// Superseded, rejected, proposed or a draft.
    Void,
}

/// The first four are those of a record that was once in force.
const ENDED: &[&str] = &[
    "superseded",
    "superceded",
    "replaced",
    "deprecated",
    "rejected",
    "withdrawn",
    "obsolete",
    "obsoleted",
    "abandoned",
    "declined",
    "retired",
    "reverted",
    "cancelled",
    "canceled",
    "archived",
    "revoked",
    "outdated",
    "dropped",
    "denied",
];
const UNSETTLED: &[&str] = &[
    "proposed",
    "proposal",
    "draft",
    "pending",
    "wip",
    "rfc",
    "review",
    "discussion",
    "deferred",
    "postponed",
    "undecided",
    "open",
    "tbd",
    "hold",
    "idea",
    "exploring",
    "consideration",
    "template",
    "proposing",
    "suggested",
];
const SETTLED: &[&str] = &[
    "accepted",
    "approved",
    "adopted",
    "active",
    "decided",
    "agreed",
    "final",
    "implemented",
    "done",
    "complete",
    "completed",
    "verified",
    "current",
    "ratified",
    "shipped",
    "ready",
    "stable",
];
impl Status {
    /// Whether it is void for having been replaced, which means that it was once in force.
    pub fn has_been_superseded(&self) -> bool {
        let words = normalised(self.label.as_deref().unwrap_or_default());
        words.split(' ').any(|word| ENDED[..4].contains(&word))
    }

    pub(super) fn read(text: &str, blocks: &[Block], genre: Genre) -> Self {
        let mut status = Self::default();
        let mut labels: Vec<String> = Vec::new();
        let title = roles::title_index(blocks);
        let mut is_preamble = true;
        for (index, block) in blocks.iter().enumerate().filter(|(_, b)| b.shape != Shape::Code) {
            let raw = &text[block.range.clone()];
            let is_heading = matches!(block.shape, Shape::Heading(_));
            let section =
                block.headings.last().map(|heading| normalised(heading)).unwrap_or_default();
            let is_metadata_section =
                matches!(&*section, "status" | "metadata" | "date" | "links" | "related");
            if Some(index) == title {
                labels.extend(marker_in_title(raw));
                continue;
            }
            is_preamble &= !is_heading || is_metadata_section || field(raw, "status").is_some();
            let is_header = is_preamble || (is_metadata_section && genre == Genre::Adr);
            if is_header && block.shape == Shape::Row {
                labels.extend(column(block.lead_in.as_deref(), raw, "status"));
            }
            let header_row = block.lead_in.as_deref().filter(|_| block.shape == Shape::Row);
            for line in raw.lines().chain(header_row) {
                let stated = field(line, "status")
                    .filter(|_| is_header || genre == Genre::Adr && block.depth == 0 && is_heading);
                if let Some(label) = stated {
                    labels.push(label);
                } else if is_header && let Some(stated) = status_in_pair(line, genre) {
                    labels.push(stated);
                } else if (is_header && section == "status" && !is_heading && !is_metadata(line))
                    || (is_header && is_banner(line))
                    || says_it_ended(line)
                {
                    labels.push(plain(line));
                }
                if is_header && status.date.is_none() {
                    status.date = date_in(line);
                }
            }
            if genre == Genre::Adr {
                status.supersedes.extend(superseded_records(raw, is_header));
            }
        }
        labels.retain(|label| label.chars().any(char::is_alphanumeric));
        if !labels.is_empty() {
            status.standing = standing(&labels, genre);
            status.label = Some(text::abridge(&labels.join("; "), 120));
        }
        status
    }
}

/// A line such as `Date: 2024-01-05`, which says nothing about the subject.
pub(super) fn is_metadata(line: &str) -> bool {
    ["status", "date", "deciders", "author", "authors", "tags", "supersedes", "id"]
        .iter()
        .any(|key| !line.contains("\n") && field(line, key).is_some())
}

/// The value of `key: value`, in front matter, a bullet, a bold label, a table row or a bare line.
fn field(line: &str, key: &str) -> Option<String> {
    let line = line.trim_start_matches(|c: char| !c.is_alphanumeric());
    let (name, rest) = line.split_at_checked(key.len())?;
    let value =
        rest.trim_start_matches(['*', '_', ' ', '\t']).strip_prefix([':', '=', '|', '：'])?;
    let value = value.trim_matches(|c: char| c.is_whitespace() || "*_\"'|".contains(c));
    name.eq_ignore_ascii_case(key).then(|| plain(value))
}

fn column(header: Option<&str>, row: &str, name: &str) -> Option<String> {
    let cells = |line: &str| line.trim_matches('|').split('|').map(plain).collect::<Vec<_>>();
    let header = cells(header?);
    // In a two-column table whose first row is "Status | Accepted", that is no column's name.
    let index = header.iter().position(|cell| normalised(cell) == name)?;
    let is_pair = header.get(index + 1).is_some_and(|next| keyword(&normalised(next)).is_some());
    cells(row).into_iter().nth(index).filter(|_| !is_pair)
}

/// A row of a two-column table, or a field that is filled in with nothing: `draft: false`.
fn pair(line: &str) -> Option<(String, String)> {
    if let Some(row) = line.trim().strip_prefix('|') {
        let (key, value) = row.strip_suffix('|')?.split_once('|')?;
        let value = value.split("<!--").next().unwrap_or_default();
        return (!value.contains('|')).then(|| (plain(key), plain(value)));
    }
    let (key, value) = line.split_once([':', '='])?;
    // With no value at all, the next line may hold it.
    let is_filled = !value.trim_matches(['*', '_', ' ']).is_empty();
    (is_filled && is_nothing(value)).then(|| (plain(key), String::new()))
}

/// What "Superseded | 7" or "Changed | Accepted (2024-01-05)" says. It is empty for "Superseded | ".
fn status_in_pair(line: &str, genre: Genre) -> Option<String> {
    let (key, value) = pair(line)?;
    let key = normalised(&key);
    let word = key.trim_end_matches(" by");
    let would_void = ENDED.contains(&word) || word == "draft";
    if is_nothing(&value) {
        return would_void.then(String::new);
    }
    let undated = value.trim_end_matches(|c: char| !c.is_alphabetic());
    match genre {
        Genre::Adr if would_void => Some(format!("{key} {value}")),
        Genre::Adr if is_banner(undated) => Some(value),
        // In other documents, a table under the title is as likely to hold their rules.
        _ => None,
    }
}

fn is_nothing(value: &str) -> bool {
    !value.contains(|c: char| c.is_numeric() || "✅✓✔".contains(c))
        && matches!(&*normalised(value), "" | "no" | "false" | "none" | "null" | "n a" | "na")
}

fn keyword(word: &str) -> Option<Standing> {
    let is_void = ENDED.contains(&word) || UNSETTLED.contains(&word);
    if is_void {
        Some(Standing::Void)
    } else {
        SETTLED.contains(&word).then_some(Standing::InForce)
    }
}

/// "Accepted", "DRAFT" or "Superseded by 7" on a line of its own.
fn is_banner(line: &str) -> bool {
    let words = normalised(&plain(line));
    let words: Vec<&str> = words
        .split(' ')
        .skip_while(|w| matches!(*w, "note" | "warning" | "partly" | "partially"))
        .collect();
    match words[..] {
        [word] => keyword(word).is_some(),
        [word, "by" | "in" | "on" | "as", next, ..] => {
            ENDED.contains(&word) && !matches!(next, "null" | "none" | "n")
        }
        [word, ..] => {
            (ENDED.contains(&word) || word == "draft")
                && plain(line).to_lowercase().contains(&format!("{word}:"))
        }
        [] => false,
    }
}

/// "This decision has been superseded by …", anywhere in the text.
fn says_it_ended(line: &str) -> bool {
    let Some(start) = line.find("This ").or_else(|| line.find("this ")) else { return false };
    let words = normalised(&line[start..]);
    let mut words = words.split(' ').skip(1);
    let is_self = words.next().is_some_and(|noun| {
        matches!(noun, "adr" | "decision" | "record" | "document" | "proposal" | "guide" | "spec")
    });
    let is_filler = |word: &&str| {
        matches!(
            *word,
            "is" | "was"
                | "has"
                | "been"
                | "now"
                | "since"
                | "a"
                | "still"
                | "partly"
                | "partially"
        )
    };
    let is_conditional = line[..start]
        .to_lowercase()
        .split(' ')
        .any(|w| matches!(w, "if" | "when" | "once" | "until" | "unless"));
    is_self
        && !is_conditional
        && words
            .find(|word| !is_filler(word))
            .is_some_and(|word| ENDED.contains(&word) || word == "draft")
}

fn marker_in_title(title: &str) -> Option<String> {
    let marked = title.split(['[', '(']).skip(1).filter_map(|rest| rest.split([']', ')']).next());
    let is_marker = |text: &&str| {
        let words = normalised(text);
        let first = words.split(' ').next().unwrap_or_default();
        (ENDED.contains(&first) || matches!(first, "draft" | "wip" | "proposed")) && is_banner(text)
    };
    let edges =
        title.split_once(':').map(|(head, _)| head).into_iter().chain(title.rsplit(" - ").take(1));
    let is_struck = title.starts_with("~~") && title.ends_with("~~");
    marked.chain(edges).find(is_marker).or(is_struck.then_some("withdrawn")).map(str::to_owned)
}

/// A record that has ended stays ended. Otherwise the last status in a list of them holds.
fn standing(labels: &[String], genre: Genre) -> Standing {
    let (mut standing, mut is_amended) = (None, false);
    for label in labels {
        let words = normalised(label);
        // What follows these is about another record, whose title may hold any word.
        let own: Vec<&str> =
            words.split(' ').take_while(|w| !REPLACING.contains(w) && *w != "by").collect();
        let is_partial = own.iter().any(|word| PARTLY.contains(word));
        let keywords: Vec<Standing> = own.iter().filter_map(|word| keyword(word)).collect();
        let is_menu =
            keywords.len() > 1 && label.contains(['|', '/', '{']) && date_in(label).is_none();
        let is_negated =
            own.iter().any(|word| matches!(*word, "not" | "awaiting")) || words.contains("to be ");
        if is_menu || (own.iter().any(|word| ENDED.contains(word)) && !is_partial) {
            return Standing::Void;
        }
        is_amended |= is_partial;
        standing = match keywords.first() {
            Some(_) if is_partial => standing,
            Some(Standing::InForce) if is_negated && own.len() <= 4 => Some(Standing::Void),
            // Prose after a status does not undo it.
            Some(_) if own.len() > 6 && standing.is_some() => standing,
            Some(_) if label.contains(['→', '>']) => keywords.last().copied(),
            Some(&first) => Some(first),
            None if own.is_empty() => standing.or(Some(Standing::InForce)),
            None if words == "in progress" && genre == Genre::Epic => Some(Standing::InForce),
            None => standing,
        };
    }
    match standing {
        Some(Standing::Void) => Standing::Void,
        Some(standing) if !is_amended => standing,
        _ => Standing::Doubtful,
    }
}

pub(super) fn date_in(text: &str) -> Option<String> {
    let is_date = |window: &&[u8]| {
        window
            .iter()
            .enumerate()
            .all(|(i, b)| if i == 4 || i == 7 { *b == b'-' } else { b.is_ascii_digit() })
    };
    text.as_bytes().windows(10).find(is_date).map(|date| String::from_utf8_lossy(date).into_owned())
}
