//! What a page refers to: `[[links]]`, and citations of artifacts.

use pulldown_cmark::{Event, Parser, Tag, TagEnd};

use crate::store::Citation;

const KINDS: &[&str] = &["adr/", "verified/", "epic/", "research/"];

#[derive(Debug, Default, PartialEq, Eq)]
pub struct References {
    /// The names between the brackets.
    pub links: Vec<String>,
    pub citations: Vec<Citation>,
}

/// Finds a page's references. Code blocks are skipped. Inline code may hold a citation, but not a link:
/// `[[bin]]` there is only code.
pub fn references(markdown: &str) -> References {
    let mut prose = String::new();
    let mut with_code = String::new();
    let mut is_block = false;
    for event in Parser::new(markdown) {
        match event {
            Event::Start(Tag::CodeBlock(_)) => is_block = true,
            Event::End(TagEnd::CodeBlock) => is_block = false,
            Event::Text(text) if !is_block => {
                prose.push_str(&text);
                with_code.push_str(&text);
            }
            Event::Code(code) => with_code.push_str(&format!(" {code} ")),
            _ => [&mut prose, &mut with_code].into_iter().for_each(|text| text.push('\n')),
        }
    }
    let links = prose.split("[[").skip(1).filter_map(|rest| rest.split_once("]]"));
    let names = links.filter_map(|(link, _)| link.split(['|', '#']).next()).map(str::trim);
    let words = with_code.split(|c: char| c.is_whitespace() || "()[],;\"".contains(c));
    let words = words.map(|word| word.trim_end_matches(['.', ':', '!', '?']));
    let is_citation = |word: &&str| {
        let names_one = |kind: &&str| {
            word.strip_prefix(kind).is_some_and(|name| name.starts_with(char::is_alphanumeric))
        };
        KINDS.iter().any(names_one) || (word.starts_with("doc/") && word.ends_with(".md"))
    };
    let queued = with_code
        .split("queue q-")
        .skip(1)
        .filter_map(|rest| rest.split(|c: char| !c.is_alphanumeric() && c != '-').next());
    References {
        links: names
            .chain(queued)
            .filter(|name| !name.is_empty() && !name.contains('\n'))
            .map(str::to_owned)
            .collect(),
        citations: words.filter(is_citation).map(Citation::from).collect(),
    }
}
