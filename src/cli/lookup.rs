//! The `lookup` command, and the text form of its shortlist.

use clap::Args;

use super::ask::QuestionFlags;
use super::console::{Console, Exit, indented};
use crate::agents::clients::calling_client;
use crate::asking;
use crate::base::{Result, text};
use crate::knowledge::{NearSection, Quoted, READ_FIRST, Shortlist, trail};
use crate::store::records::Authority;

/// The output's size budget. The "Read on" and "Also close" pointers get whatever the passages leave.
const BYTES: usize = 4_990;

#[derive(Args)]
pub struct LookupArgs {
    /// The question: one thing to decide, in a sentence
    question: String,
    #[command(flatten)]
    frame: QuestionFlags,
}

impl LookupArgs {
    pub fn run(&self, console: &Console) -> Result<Exit> {
        // JSON is read by a program, which has not loaded an agent's instruction files even if an agent ran
        // it.
        let client = calling_client().filter(|_| !console.is_json);
        let has_loaded = client.map_or((|_| false) as fn(&str) -> bool, |client| client.loads);
        let query = self.frame.query(Some(&self.question));
        let shortlist = asking::lookup(&console.knowledge()?, &query, has_loaded)?;
        console.emit(&shortlist, render)?;
        if shortlist.passages.is_empty() && shortlist.read_on.is_empty() && !console.is_json {
            console.note(&format!("no recorded passage comes close; {READ_FIRST}"));
        } else {
            console.suggest("if one settles it, repeat the question with `ask … --cite <citation> --quote <text>`");
        }
        Ok(Exit::Yes)
    }
}

fn render(shortlist: &Shortlist) -> Vec<String> {
    let with_places = |count| lines(shortlist, &shortlist.read_on[..count]);
    let fits =
        |lines: &Vec<String>| lines.iter().map(|line| line.len() + 1).sum::<usize>() <= BYTES;
    (1..=shortlist.read_on.len())
        .rev()
        .map(with_places)
        .find(fits)
        .unwrap_or_else(|| with_places(0))
}

fn lines(
    Shortlist { passages, not_in_force, .. }: &Shortlist,
    places: &[NearSection],
) -> Vec<String> {
    let mut groups: Vec<Vec<String>> = Vec::new();
    let mut rest: Vec<&NearSection> = places.iter().collect();
    for mut own in grouped(passages, |one| (&one.blob, &one.citation, &one.status)) {
        own.sort_by_key(|one| one.lines);
        let read_on: Vec<&NearSection> =
            rest.extract_if(.., |place| place.path == own[0].path).collect();
        let mut lines = document_lines(&own);
        lines.extend((!read_on.is_empty()).then(|| format!("  Read on: {}", ranges(&read_on))));
        groups.push(lines);
    }
    let further = grouped(rest, |place| &place.path);
    let mut closing: Vec<String> = further
        .iter()
        .map(|own| text::one_line(&format!("Also close: {} {}", own[0].path, ranges(own))))
        .collect();
    closing.extend(not_in_force.iter().map(|record| text::one_line(&record.to_string())));
    groups.extend((!closing.is_empty()).then_some(closing));
    groups.join(&String::new())
}

/// Groups the items by `key`. The groups are in the order of their first members.
fn grouped<'a, T, K: PartialEq>(
    all: impl IntoIterator<Item = &'a T>,
    key: impl Fn(&'a T) -> K,
) -> Vec<Vec<&'a T>> {
    let mut groups: Vec<Vec<&T>> = Vec::new();
    for one in all {
        match groups.iter_mut().find(|group| key(group[0]) == key(one)) {
            Some(group) => group.push(one),
            None => groups.push(vec![one]),
        }
    }
    groups
}

fn document_lines(passages: &[&Quoted]) -> Vec<String> {
    let mut lines = Vec::new();
    for (index, passage) in passages.iter().enumerate() {
        let Quoted { citation, path, lines: [first, last], .. } = passage;
        let trail = trail(&passage.headings, passage.lead_in.as_deref(), index == 0);
        let standing = match passage.authority {
            Some(Authority::Binding) => None,
            Some(Authority::Advisory) => Some("advisory"),
            None => Some("in conflict"),
        };
        if index == 0 {
            let status = passage.status.as_deref().map(text::one_line);
            let about = bracketed([status.as_deref(), passage.date.as_deref(), standing]);
            let place = text::one_line(&format!("{path}:{first}-{last}"));
            lines.push(format!("{}  {place}{about}", text::one_line(citation)));
            lines.extend(indented("  ", &trail));
        } else {
            let is_same = passage.authority == passages[0].authority;
            let own = (!is_same).then(|| standing.unwrap_or("binding"));
            lines.extend(indented("  ", &format!(":{first}-{last} {trail}{}", bracketed([own]))));
        }
        let quote = passage.legible();
        // Collapse the padding in a table row: it has no meaning, and a quote need not include it.
        let is_row = passage.lead_in.as_ref().is_some_and(|header| header.starts_with('|'));
        lines.extend(indented("    ", &if is_row { text::one_line(&quote) } else { quote }));
        lines.extend(
            passage.decided_because.iter().map(|why| format!("  Why: {}", text::one_line(why))),
        );
        lines.extend(
            passage.source.iter().map(|source| format!("  Source: {}", text::one_line(source))),
        );
    }
    lines
}

fn bracketed<const N: usize>(remarks: [Option<&str>; N]) -> String {
    let remarks: Vec<&str> = remarks.into_iter().flatten().collect();
    if remarks.is_empty() { String::new() } else { format!("  ({})", remarks.join(", ")) }
}

/// Formats line ranges with their headings, as in `:12-40 Retries; :77-80 Limits`.
fn ranges(places: &[&NearSection]) -> String {
    let range = |NearSection { lines: [first, last], heading, .. }: &&NearSection| {
        text::one_line(&format!(":{first}-{last} {}", heading.as_deref().unwrap_or_default()))
    };
    places.iter().map(range).collect::<Vec<_>>().join("; ")
}
