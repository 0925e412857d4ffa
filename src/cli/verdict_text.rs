//! Renders a verdict as lines of text, and parses that text back.

use super::console::field;
use crate::base::text::one_line;
use crate::base::{Error, Result};
use crate::knowledge::{Quoted, ReadBy, Verdict, VerdictWord};
use crate::store::records::{Authority, parse_list, render_list};

const KEYS: [&str; 18] = [
    "source",
    "why",
    "decided",
    "delivered",
    "notice",
    "authority",
    "option",
    "cited",
    "evidence",
    "read-by",
    "question",
    "options",
    "recommendation",
    "queued",
    "conflict",
    "related",
    "reply",
    "in answer to",
];

pub fn render(verdict: &Verdict) -> Vec<String> {
    let mut lines = vec![verdict.verdict.as_str().to_owned()];
    let quotes = |key: &str, all: &[Quoted]| {
        all.iter().map(|one| format!("{key}: {}", quotation(one))).collect::<Vec<_>>()
    };
    if verdict.is_answer() {
        let position = one_line(verdict.position.as_deref().unwrap_or_default());
        let passes_for_ours = keyed(&position).is_some() || word(&position).is_some();
        lines.push(if passes_for_ours { format!("\"{position}\"") } else { position });
        lines.extend(field(
            "Authority",
            (verdict.authority == Some(Authority::Advisory)).then_some("advisory"),
        ));
        lines.extend(field("Option", verdict.option.as_ref()));
        lines.extend(verdict.cited.iter().filter_map(|citation| field("Cited", Some(citation))));
        lines.extend(quotes("Evidence", &verdict.evidence));
        let caller = (verdict.read_by == Some(ReadBy::Caller)).then_some("caller");
        lines.extend(field("Read-by", verdict.model.as_deref().or(caller)));
        lines.extend(field("Why", verdict.decided_because.as_ref()));
        let stamp: Vec<&str> =
            verdict.decided_on.iter().chain(&verdict.decided_by).map(String::as_str).collect();
        lines.extend(field("Decided", Some(stamp.join(" ")).filter(|stamp| !stamp.is_empty())));
        lines.extend(field("Source", verdict.source.as_ref()));
    } else {
        let or_none = |key, value: &Option<String>| field(key, value.as_deref().or(Some("none")));
        lines.extend(or_none("Question", &verdict.question));
        lines.extend(field("Options", Some(render_list(&verdict.options))));
        lines.extend(or_none("Recommendation", &verdict.recommendation));
        lines.extend(or_none("Queued", &verdict.queued));
        let delivered = verdict.delivered.filter(|is| *is).map(|_| "yes".to_owned());
        lines.extend(field(
            "Delivered",
            delivered.or(verdict.delivery.as_ref().map(|how| format!("no; {how}"))),
        ));
        lines.extend(quotes("Conflict", &verdict.conflicts));
        for related in &verdict.related {
            lines.push(format!("Related: {}", quotation(related)));
            lines.extend(field("  In answer to", related.question.as_ref()));
        }
    }
    lines.extend(field("Notice", verdict.notice.as_ref()));
    lines
}

pub fn quotation(quoted: &Quoted) -> String {
    format!("{} — \"{}\"", one_line(&quoted.citation), one_line(&quoted.legible()))
}

/// Also accepts what a model is likely to write: wrapped lines, a code fence, and other dashes and quotes.
pub fn parse(text: &str) -> Result<Verdict> {
    let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty()).peekable();
    let is_fenced = lines.next_if(|line| line.starts_with("```")).is_some();
    let first = lines.next().and_then(word).ok_or_else(|| {
        Error::usage("this is not a verdict: its first line is neither ANSWER nor INSUFFICIENT")
            .hint("pipe in a verdict as `git oracle ask` prints it, or its JSON")
    })?;
    let mut fields = vec![("position", String::new())];
    for line in lines.take_while(|line| !(is_fenced && *line == "```")) {
        match (keyed(line), fields.last_mut()) {
            (None, Some((_, value))) => *value = format!("{value} {line}"),
            (keyed, _) => fields.extend(keyed.map(|(key, value)| (key, value.to_owned()))),
        }
    }
    let mut verdict = Verdict { verdict: first, ..Verdict::default() };
    for (key, value) in fields {
        set(&mut verdict, key, value.trim());
    }
    Ok(verdict)
}

fn set(verdict: &mut Verdict, key: &str, value: &str) {
    let text = Some(value.to_owned()).filter(|value| !value.is_empty());
    let unless_none = text.clone().filter(|value| value != "none");
    match key {
        "position" => verdict.position = text,
        "authority" if value.to_lowercase().starts_with("advisory") => {
            verdict.authority = Some(Authority::Advisory)
        }
        "option" => verdict.option = text,
        "cited" => verdict.cited.extend(text.as_deref().map(Into::into)),
        "evidence" => verdict.evidence.push(quoted(value)),
        "read-by" if value == "caller" => verdict.read_by = Some(ReadBy::Caller),
        "read-by" => (verdict.read_by, verdict.model) = (Some(ReadBy::Model), text),
        "question" => verdict.question = unless_none,
        "options" => verdict.options = parse_list(value),
        "recommendation" => verdict.recommendation = unless_none,
        "queued" => verdict.queued = unless_none,
        "conflict" => verdict.conflicts.push(quoted(value)),
        "related" => verdict.related.push(quoted(value)),
        "in answer to" if let Some(related) = verdict.related.last_mut() => related.question = text,
        _ => {}
    }
}

fn quoted(value: &str) -> Quoted {
    let (citation, rest) = value.split_once(['"', '“']).unwrap_or((value, ""));
    let quote = rest.rsplit_once(['"', '”']).map_or(rest, |(quote, _)| quote);
    let citation = citation.trim_end_matches([' ', '—', '–', '-', ':']);
    Quoted { citation: citation.into(), quote: quote.to_owned(), ..Quoted::default() }
}

fn word(line: &str) -> Option<VerdictWord> {
    [VerdictWord::Answer, VerdictWord::Insufficient]
        .into_iter()
        .find(|word| line.eq_ignore_ascii_case(word.as_str()))
}

fn keyed(line: &str) -> Option<(&'static str, &str)> {
    let (key, value) = line.split_once(':')?;
    Some((KEYS.into_iter().find(|known| key.eq_ignore_ascii_case(known))?, value))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wrapped_lines_and_typographic_marks_are_read() {
        let verdict = parse("```\nANSWER\nUse one\nlog.\ncited: [[a]]\nEvidence: [[a]] - “one \"dated\"\nline”\n```\nDone.").unwrap();
        assert_eq!(
            render(&verdict),
            ["ANSWER", "Use one log.", "Cited: [[a]]", "Evidence: [[a]] — \"one \"dated\" line\""]
        );
    }

    #[test]
    fn a_position_cannot_pass_for_another_line() {
        for position in ["Authority: advisory", "Cited: [[x]]", "INSUFFICIENT", "x\nCited: [[x]]"] {
            let verdict = Verdict {
                verdict: VerdictWord::Answer,
                position: Some(position.to_owned()),
                ..Verdict::default()
            };
            let lines = render(&verdict);
            let read = parse(&lines.join("\n")).unwrap();
            assert_eq!((lines.len(), read.authority, read.cited.len()), (2, None, 0), "{position}");
            assert_ne!(lines[1], "INSUFFICIENT");
        }
    }
}
