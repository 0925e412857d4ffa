//! Finds the YAML or JSON in a model's reply, which may be in a code fence and surrounded by prose.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex_lite::Regex;

use super::slips;
use crate::base::yaml::{self, Flaw, Node, Value};

/// A key that only a review has.
static REVIEW_KEY: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(r#"(?im)(^|[{,])[\s-]*["']?(reviewer|verdict|findings|plan_dir|[\w-]+[_-]envelope)["']?\s*:"#).ok()
});
static REVIEWER_NAME: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(r#"(?i)\breviewer["']?\s*:\s*["']?(\w[\w -]*)|([\w-]+)[_-]envelope["']?\s*:"#).ok()
});

/// A parse error, and the reviewer whose review seems to contain it.
pub struct Misreading {
    pub flaw: Flaw,
    pub reviewer: Option<String>,
}

/// The documents in `text`. Empty if the text holds nothing like a review.
pub fn find(text: &str, first_line: usize) -> Result<Vec<Node>, Misreading> {
    let parse =
        |text: &str, line| documents(text, line).map_err(|flaw| misreading(flaw, text, line));
    if !is_like_review(text) {
        return Ok(Vec::new());
    }
    let whole = parse(text, first_line);
    let (blocks, chatter) = fenced(text);
    // A review may itself quote a fence.
    let is_bare = yaml::parse(text, first_line).is_ok()
        && whole.as_ref().is_ok_and(|nodes| nodes.iter().any(is_review));
    if is_bare || !blocks.iter().any(|block| is_like_review(&block.text)) {
        return whole;
    }
    let keys = || {
        REVIEW_KEY
            .iter()
            .flat_map(|key| key.captures_iter(&chatter))
            .filter_map(|found| found.get(2))
    };
    let has = |wanted: &str| keys().find(|key| key.as_str().eq_ignore_ascii_case(wanted));
    if let Some((_, verdict)) =
        has("reviewer").zip(has("verdict")).filter(|_| has("findings").is_some())
    {
        let line = first_line + chatter[..verdict.start()].matches('\n').count();
        let problem = "one review is in a code fence, and another is not".to_owned();
        return Err(misreading(Flaw { line, problem }, &chatter, first_line));
    }
    let mut documents = Vec::new();
    for block in blocks.iter().filter(|block| is_like_review(&block.text)) {
        let line = first_line + block.offset;
        if !block.is_closed {
            let problem = "its code fence is never closed, so it may be cut short".to_owned();
            return Err(misreading(Flaw { line: line - 1, problem }, &block.text, line));
        }
        documents.extend(parse(&block.text, line)?);
    }
    Ok(documents)
}

/// Parses YAML, or several JSON values in a row (as `cat` produces), which YAML does not allow.
fn documents(text: &str, first_line: usize) -> Result<Vec<Node>, Flaw> {
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<serde_json::Value>();
    let mut documents = Vec::new();
    let mut start = 0;
    let mut line = first_line;
    while let Some(value) = values.next() {
        if !value.is_ok_and(|value| value.is_object() || value.is_array()) {
            documents = yaml::parse(text, first_line)
                .or_else(|flaw| yaml::parse(&slips::mended(text), first_line).map_err(|_| flaw))?;
            break;
        }
        let json = &text[start..values.byte_offset()];
        documents.extend(yaml::parse(&json.replace('\t', " "), line)?);
        (start, line) = (values.byte_offset(), line + json.matches('\n').count());
    }
    documents.iter_mut().try_for_each(normalise_keys).map(|()| documents)
}

/// Converts keys to lower case with `_` between words. Rejects duplicates, so that a second `verdict` or
/// `findings` cannot replace the first.
fn normalise_keys(node: &mut Node) -> Result<(), Flaw> {
    let mut seen = HashMap::new();
    match &mut node.value {
        Value::List(items) => items.iter_mut().try_for_each(normalise_keys),
        Value::Map(entries) => entries.iter_mut().try_for_each(|(key, node)| {
            *key = key.trim().to_lowercase().replace(['-', ' '], "_");
            match seen.insert(key.clone(), node.line) {
                Some(first) => {
                    Err(node.flaw(format!("`{key}` is given twice, first on line {first}")))
                }
                None => normalise_keys(node),
            }
        }),
        Value::Null | Value::Text(_) => Ok(()),
    }
}

fn is_like_review(text: &str) -> bool {
    REVIEW_KEY.as_ref().is_some_and(|key| key.is_match(text))
}

fn is_review(document: &Node) -> bool {
    let mut keys = document.items().iter().flat_map(Node::entries);
    keys.any(|(key, _)| is_like_review(&format!("{key}:")))
}

/// Attributes the flaw to the last reviewer named up to the flaw's line, or else to the first reviewer named.
fn misreading(flaw: Flaw, text: &str, first_line: usize) -> Misreading {
    let lines = text.split_inclusive('\n').take((flaw.line + 1).saturating_sub(first_line));
    let end: usize = lines.map(str::len).sum();
    let names: Vec<_> = (REVIEWER_NAME.iter().flat_map(|name| name.captures_iter(text)))
        .filter_map(|found| found.get(1).or(found.get(2)))
        .collect();
    let nearest = names.iter().rfind(|name| name.start() < end).or(names.first());
    Misreading { flaw, reviewer: nearest.map(|name| name.as_str().to_owned()) }
}

struct PlanBlock {
    /// The number of lines before the block's first line.
    offset: usize,
    text: String,
    is_closed: bool,
}

/// The fenced code blocks, and the text with those blocks' lines blanked out.
///
/// Unlike in CommonMark, a fence that is indented further than the opening fence does not close the block.
/// Such a fence is part of a YAML block scalar, and stopping there would drop the later findings.
fn fenced(text: &str) -> (Vec<PlanBlock>, String) {
    let indent = |line: &str| line.len() - line.trim_start_matches(' ').len();
    let mut blocks = Vec::new();
    let mut lines = text.lines().zip(1..);
    while let Some((opening, offset)) = lines.next() {
        let Some(mark) = opening.trim_start().chars().next().filter(|c| "`~".contains(*c)) else {
            continue;
        };
        let info = opening.trim().trim_start_matches(mark);
        let width = opening.trim().len() - info.len();
        if width < 3 || info.contains('`') {
            continue;
        }
        let mut block = PlanBlock { offset, text: String::new(), is_closed: false };
        for (line, _) in lines.by_ref() {
            block.is_closed = indent(line) <= indent(opening)
                && line.trim().len() >= width
                && line.trim().chars().all(|c| c == mark);
            if block.is_closed {
                break;
            }
            block.text.extend([&line[indent(line).min(indent(opening))..], "\n"]);
        }
        blocks.push(block);
    }
    let mut chatter: Vec<&str> = text.lines().collect();
    blocks.iter().for_each(|block| chatter[block.offset..][..block.text.lines().count()].fill(""));
    (blocks, chatter.join("\n"))
}
