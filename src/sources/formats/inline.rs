//! Inline markup as the words and links that a reader sees.
//!
//! The formats' link syntaxes do not clash, so one parser serves them all: reStructuredText and AsciiDoc
//! links are first rewritten as Markdown.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::LazyLock;

use pulldown_cmark::{BrokenLink, Event, Options, Parser, Tag, TagEnd};
use regex_lite::Regex;

use crate::sources::words::is_among;

/// Each entry has a substring for a quick check, a pattern, and the Markdown that replaces the pattern.
const RESPELLINGS: &[(&str, &str, &str)] = &[
    (":`", r":(pep|rfc):`(\d+)[^`]*`", "$1 $2"),
    (":`", r":[\w:]+:`([^`<]*?)\s*<([^`>]+)>`", "[$1](<$2>)"),
    (":`", r":(?:doc|ref):`([^`]+)`", "[$1](<$1>)"),
    (":`", r"(^|\W):[\w:]+:(`[^`]+`)", "$1$2"),
    (">`_", r"`([^`<]*?)\s*<([^`>]+)>`__?", "[$1](<$2>)"),
    ("`_", r"`([^`\s][^`]*)`__?($|[\s.,;:)])", "[$1]$2"),
    ("image:", r"\bimage::?([^\s\[]+)\[([^\]]*)\]", "![$2]($1)"),
    ("xref:", r"\bxref:([^\s\[]+)\[([^\]]*)\]", "[$2]($1)"),
    ("link:", r"\blink:([^\s\[]+)\[([^\]]*)\]", "[$2]($1)"),
    (" http", r" (https?://[^\s\[)]+)\[([^\]]*)\]", " [$2]($1)"),
    ("<<", r"<<([\w./#-]+),\s*([^>]+)>>", "[$2]($1)"),
    ("line-through]#", r"\[\.?line-through\]#+([^#]*)#+", "~~$1~~"),
];
static PATTERNS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
    RESPELLINGS
        .iter()
        .map(|(_, regex, _)| Regex::new(regex).expect("the pattern is valid"))
        .collect()
});

/// The roles of reStructuredText and Sphinx that only link or format their text.
const PLAIN_ROLES: &str = "ref doc term abbr any download numref pep rfc code literal math samp \
    command file kbd option guilabel menuselection emphasis strong dfn underline";
/// A role around several words, in reStructuredText or AsciiDoc. One word is a name in code.
static ROLE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?:^|\s):([\w-]+):`[^`<]*\s[^`<]*`|(?:^|\s)\[\.?([\w.-]+)\]#+[^#]*\s[^#]*#")
        .expect("the pattern is valid")
});

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Piece {
    Text(String),
    Link { text: String, target: String },
    Image { text: String, target: String },
}

/// Drops markup, link targets and struck-out text. Code keeps its backticks.
pub fn plain(markup: &str) -> String {
    let text = |piece| {
        let (Piece::Text(text) | Piece::Link { text, .. } | Piece::Image { text, .. }) = piece;
        text
    };
    let whole: String = pieces(markup, &HashMap::new()).into_iter().map(text).collect();
    whole.trim().to_owned()
}

/// The first non-standard role in the markup. Such a role could mean anything.
pub fn custom_role(markup: &str) -> Option<&str> {
    if !markup.contains(":`") && !markup.contains("]#") {
        return None;
    }
    let mut names = ROLE.captures_iter(markup).filter_map(|role| role.get(1).or(role.get(2)));
    // Struck-out text is dropped separately, and does not affect the text around it.
    let is_known = |name: &str| is_among(name, PLAIN_ROLES) || name == "line-through";
    names.find(|name| !is_known(name.as_str())).map(|name| name.as_str())
}

/// Splits markup, joined into one line, into text, links and images. `link_targets` holds the document's link
/// definitions.
pub fn pieces(markup: &str, link_targets: &HashMap<String, String>) -> Vec<Piece> {
    let lines = markup.lines().map(|line| line.trim_start_matches([' ', '\t', '>']));
    let line = lines.collect::<Vec<_>>().join(" ");
    if !line.contains(['*', '_', '[', '<', '\\', '~', '&']) && !line.contains(":`") {
        return vec![Piece::Text(line)];
    }
    // The leading word keeps "1. " or "# " from opening a block.
    let guarded = respelled(format!("x {line}"));
    let define = |link: BrokenLink| {
        let target = link_targets.get(&link.reference.to_lowercase())?;
        Some((target.clone().into(), "".into()))
    };
    let options = Options::ENABLE_STRIKETHROUGH;
    let mut pieces = vec![Piece::Text(String::new())];
    let mut struck = 0_usize;
    for event in Parser::new_with_broken_link_callback(&guarded, options, Some(define)) {
        let shown = match event {
            Event::Text(text) if struck == 0 => text.to_string(),
            Event::Code(code) if struck == 0 => format!("`{code}`"),
            Event::InlineHtml(tag) if tag.starts_with("<br") => " ".to_owned(),
            event => {
                let tag = if let Event::InlineHtml(tag) = &event { &**tag } else { "" };
                match (&event, tag) {
                    (Event::Start(Tag::Strikethrough), _) | (_, "<del>" | "<s>" | "<strike>") => {
                        struck += 1;
                    }
                    (Event::End(TagEnd::Strikethrough), _)
                    | (_, "</del>" | "</s>" | "</strike>") => {
                        struck = struck.saturating_sub(1);
                    }
                    _ if struck == 0 => pieces.extend(boundary(&event, tag)),
                    _ => {}
                }
                continue;
            }
        };
        if let Some(Piece::Text(text) | Piece::Link { text, .. } | Piece::Image { text, .. }) =
            pieces.last_mut()
        {
            text.push_str(&shown);
        }
    }
    if let Some(Piece::Text(text)) = pieces.first_mut() {
        *text = text.get(1..).unwrap_or_default().trim_start().to_owned();
    }
    pieces
}

/// The pieces that start where a link or an image starts or ends.
fn boundary(event: &Event, tag: &str) -> Vec<Piece> {
    let text = String::new();
    let rest = Piece::Text(String::new());
    let quoted = |name| Some(tag.split_once(name)?.1.split('"').next()?.to_owned());
    match event {
        Event::Start(Tag::Link { dest_url, .. }) => {
            vec![Piece::Link { text, target: dest_url.to_string() }]
        }
        Event::Start(Tag::Image { dest_url, .. }) => {
            vec![Piece::Image { text, target: dest_url.to_string() }]
        }
        Event::End(TagEnd::Link | TagEnd::Image) => vec![rest],
        _ if tag == "</a>" => vec![rest],
        _ => match (quoted(" href=\""), quoted(" src=\"")) {
            (Some(target), _) => vec![Piece::Link { text, target }],
            (_, Some(target)) => vec![Piece::Image { text, target }, rest],
            _ => Vec::new(),
        },
    }
}

fn respelled(mut line: String) -> String {
    for (index, (sign, _, markdown)) in RESPELLINGS.iter().enumerate() {
        if line.contains(sign)
            && let Cow::Owned(changed) = PATTERNS[index].replace_all(&line, *markdown)
        {
            line = changed;
        }
    }
    line
}
