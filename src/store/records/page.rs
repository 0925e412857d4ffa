//! A page of `wiki/`: the position in force first, then its record, then the other versions.

use super::block::{self, FieldReader};
use super::check_rule::RuleKind;
use super::decision::{Decision, DecisionStanding};
use super::fields::{self, FieldLines};
use super::name::Slug;
use super::version::{Authority, Statement, Version, VersionInFile};
use crate::base::clock;
use crate::base::text;

const RECORD: &str = "## Record";
const CONFLICTING: &str = "## Conflicting version";
const CURRENT: &str = "## Current version";
const EARLIER: &str = "## Earlier version";

/// The notices shown in place of the position when no version is in force.
const NOTICES: [&str; 3] = [
    "_The versions below conflict. None is in force until `git oracle teach` settles it._",
    "_This decision is retired._",
    "_This page states no position._",
];

pub fn render(decision: &Decision) -> String {
    let mut out = FieldLines::default();
    if let Some(question) = &decision.question {
        out.line(format_args!("# {}\n", question.text));
    }
    let standing = decision.standing();
    let shown = match standing {
        DecisionStanding::InForce(id, version) => Some((id, version)),
        _ => None,
    };
    match (shown, &standing) {
        (Some((_, version)), _) => render_body(&version.statement, &mut out),
        (None, DecisionStanding::Conflict(_)) => out.line(NOTICES[0]),
        (None, DecisionStanding::Retired(_)) => out.line(NOTICES[1]),
        (None, _) => out.line(NOTICES[2]),
    }
    out.line(format_args!("\n{RECORD}\n"));
    block::render_header(decision, &mut out);
    if let Some((_, version)) = shown {
        version.render_details(&mut out);
    }
    let heads = decision.head_ids();
    for (id, version) in decision.newest_first() {
        let heading = match standing {
            _ if shown.is_some_and(|(shown, _)| shown == id) => continue,
            _ if !heads.contains(id) => EARLIER,
            DecisionStanding::Conflict(_) => CONFLICTING,
            _ => CURRENT,
        };
        out.line(format_args!("\n{heading}\n"));
        block::render_version(version, &mut out);
    }
    out.0
}

pub fn render_body(statement: &Statement, out: &mut FieldLines) {
    for line in statement.position.iter().flat_map(|position| position.lines()) {
        out.line(fields::escape_if(is_reserved(line), line));
    }
    if statement.authority == Authority::Advisory {
        out.line("\nAuthority: advisory");
    }
}

/// Whether the parser would take this line of a position for something else.
fn is_reserved(line: &str) -> bool {
    is_section(line)
        || NOTICES.contains(&line.trim())
        || line.starts_with("<<<<<<< ")
        || loose_field(line).is_some()
}

fn is_section(line: &str) -> bool {
    [RECORD, CONFLICTING, CURRENT, EARLIER].iter().any(|s| s.eq_ignore_ascii_case(line.trim_end()))
}

/// A line such as `Authority: advisory` or `- **Applies to:** web/**` among a page's prose.
fn loose_field(line: &str) -> Option<(&'static str, String)> {
    let (key, value) = line.split_once(':')?;
    let key = key.trim_matches(|c: char| "-*_>".contains(c) || c.is_whitespace());
    if let Some(kind) = RuleKind::of_key(key) {
        return Some((kind.key(), value.trim().to_owned()));
    }
    let known =
        ["Authority", "Applies to", "Overrules", "Rests on", "Also asked", "Not for", "Until"];
    let key = known.into_iter().find(|known| known.eq_ignore_ascii_case(key))?;
    let value = value.strip_prefix("** ").unwrap_or(value).trim().trim_matches('`');
    // Format 1 read an `Until` line as prose, so the line is a field only if its value is a plain date.
    let is_value =
        if key == "Until" { clock::parse_day(value).is_some() } else { !value.is_empty() };
    is_value.then(|| (key, value.to_owned()))
}

pub fn parse(path: &str, text: &str) -> Result<(Decision, Vec<VersionInFile>), String> {
    let file_name = path.rsplit('/').next().unwrap_or(path);
    let name = file_name
        .split('.')
        .next()
        .and_then(Slug::from_text)
        .ok_or("its file name has no letter or digit")?;
    let lines = fields::numbered(text);
    let (mut prose, record) = lines.split_at(record_start(&lines).unwrap_or(lines.len()));
    let record: Vec<_> = record.iter().copied().filter(|(_, line)| !is_section(line)).collect();
    let record = fields::read(&record)?;

    let mut reader = FieldReader::default();
    let has_question = record.iter().any(|field| field.key.eq_ignore_ascii_case("Asked"));
    if has_question {
        let ((_, title), rest) = trim_blank(prose).split_first().ok_or("it has no title")?;
        let question = title.strip_prefix("# ").ok_or("its first line is not `# <question>`")?;
        reader.question.text = text::one_line(question);
        prose = rest;
    }
    let (loose, body): (Vec<_>, Vec<_>) =
        prose.iter().copied().partition(|(_, line)| loose_field(line).is_some());
    reader.versions.extend(read_body(&lines, trim_blank(&body)));
    for (number, line) in loose {
        if let Some((key, raw)) = loose_field(line) {
            reader.read(&fields::StoredField {
                key: key.to_owned(),
                raw,
                lines: [number, number],
            })?;
        }
    }
    record.iter().try_for_each(|field| reader.read(field))?;

    let (mut decision, versions) = reader.finish(name, has_question);
    decision.is_page = true;
    Ok((decision, versions))
}

pub fn has_record(text: &str) -> bool {
    record_start(&fields::numbered(text)).is_some()
}

/// Finds the record section. Prose may have its own "Record" heading, so the heading must be followed by
/// `Id`.
fn record_start(lines: &[(usize, &str)]) -> Option<usize> {
    (0..lines.len()).find(|&index| {
        lines[index].1.trim_end().eq_ignore_ascii_case(RECORD)
            && trim_blank(&lines[index + 1..])
                .first()
                .and_then(|(_, line)| fields::opening(line))
                .is_some_and(|(key, _)| key.eq_ignore_ascii_case("Id"))
    })
}

fn read_body(file: &[(usize, &str)], body: &[(usize, &str)]) -> Option<VersionInFile> {
    let &(first, opening) = body.first()?;
    let &(last, _) = body.last()?;
    if body.len() == 1 && NOTICES.contains(&opening.trim()) {
        return None;
    }
    let position: Vec<String> = body.iter().map(|(_, line)| fields::unescape(line)).collect();
    let quote: Vec<&str> = file[first - 1..last].iter().map(|(_, line)| *line).collect();
    let mut version = Version::default();
    version.statement.position = Some(text::clean(&position.join("\n")));
    Some(VersionInFile {
        version,
        seal: None,
        is_body: true,
        is_undecided: false,
        quote: quote.join("\n"),
        lines: [first, last],
    })
}

fn trim_blank<'a, 't>(lines: &'a [(usize, &'t str)]) -> &'a [(usize, &'t str)] {
    let has_text = |(_, line): &(usize, &str)| !line.trim().is_empty();
    match (lines.iter().position(has_text), lines.iter().rposition(has_text)) {
        (Some(first), Some(last)) => &lines[first..=last],
        _ => &[],
    }
}
