//! The first pass over a document's nodes: hides text that may not be published, strikes out parts that no
//! longer hold, and gives the headings their levels and ids.

use std::collections::{HashMap, HashSet};

use super::excerpt::{STRIKE, UNSTRIKE};
use super::html::{HtmlNode, Tag, close, element, inside, letters, text_of};
use crate::site::public::Public;

pub fn screen(nodes: Vec<HtmlNode>, title: &str) -> Vec<HtmlNode> {
    with_headings(struck(nodes), title)
}

fn struck(nodes: Vec<HtmlNode>) -> Vec<HtmlNode> {
    let count = |mark| -> usize {
        let in_node = |node: &HtmlNode| match node {
            HtmlNode::Text(text) => text.matches(mark).count(),
            HtmlNode::Open(tag) => usize::from(
                tag.attributes.iter().any(|(key, value)| key != "id" && value.contains(mark)),
            ),
            HtmlNode::Close(_) => 0,
        };
        nodes.iter().map(in_node).sum()
    };
    // If a comment has swallowed a mark, strike nothing, or text that still holds could be struck.
    let may_strike = count(STRIKE) == count(UNSTRIKE);
    let mut screened = Vec::new();
    let mut is_struck = false;
    let mut is_code = false;
    for node in nodes {
        match node {
            HtmlNode::Text(text) => {
                for piece in text.split_inclusive([STRIKE, UNSTRIKE]) {
                    let words = Public::new(piece.trim_end_matches([STRIKE, UNSTRIKE])).to_string();
                    match is_struck && may_strike && !is_code && !words.trim().is_empty() {
                        true => screened.extend(element("s", &[], &words)),
                        false => screened.push(HtmlNode::Text(words)),
                    }
                    is_struck = piece.ends_with(STRIKE) || is_struck && !piece.ends_with(UNSTRIKE);
                }
            }
            HtmlNode::Open(mut tag) => {
                is_code |= tag.name == "pre";
                tag.attributes.retain_mut(|(key, value)| {
                    is_struck = (is_struck || value.contains(STRIKE)) && !value.contains(UNSTRIKE);
                    *value = value.replace([STRIKE, UNSTRIKE], "");
                    let shown = Public::new(value);
                    let is_kept = *shown == *value || key == "alt";
                    *value = shown.to_string();
                    is_kept
                });
                screened.push(HtmlNode::Open(tag));
            }
            HtmlNode::Close(name) => {
                is_code &= name != "pre";
                screened.push(HtmlNode::Close(name));
            }
        }
    }
    screened
}

/// Nests headings under the page's title without skipping a level, and gives them ids as a forge does.
fn with_headings(nodes: Vec<HtmlNode>, title: &str) -> Vec<HtmlNode> {
    let mut levels = Vec::new();
    let mut names = HashMap::<String, usize>::new();
    let mut shown = Vec::new();
    let mut ids = HashSet::new();
    let mut nodes = nodes.into_iter();
    while let Some(node) = nodes.next() {
        let HtmlNode::Open(mut tag) = node else {
            shown.push(node);
            continue;
        };
        let given = tag.get("id").or(tag.get("name")).map(str::to_owned);
        tag.set("name", None);
        let Some(level) = tag.heading_level() else {
            tag.set("id", given.filter(|id| ids.insert(id.clone())).as_deref());
            shown.push(HtmlNode::Open(tag));
            continue;
        };
        let content = inside(&tag.name, &mut nodes);
        let words = text_of(&content);
        let slug: String = words
            .trim()
            .to_lowercase()
            .replace(' ', "-")
            .chars()
            .filter(|c| c.is_alphanumeric() || "-_".contains(*c))
            .collect();
        let count = names.entry(slug.clone()).and_modify(|count| *count += 1).or_default();
        let slug = if *count == 0 { slug } else { format!("{slug}-{count}") };
        // An id that a converter made from the heading could reveal text that screening has hidden.
        let id = given.filter(|_| !words.contains('[')).unwrap_or(slug);
        ids.insert(id.clone());
        let is_title = levels.is_empty()
            && (letters(&words) == letters(title)
                || words.starts_with("<%")
                || words.starts_with("{{"));
        if is_title || words.trim().is_empty() {
            shown.extend(element("span", &[("id", &id)], ""));
            shown.extend(
                content
                    .into_iter()
                    .filter(|node| matches!(node, HtmlNode::Open(tag) if tag.name == "img")),
            );
            continue;
        }
        levels.retain(|above| *above < level);
        levels.push(level);
        let name = format!("h{}", (levels.len() + 1).min(6));
        shown.push(HtmlNode::Open(Tag {
            name: name.clone(),
            attributes: vec![("id".to_owned(), id)],
        }));
        shown.extend(content.into_iter().chain([close(&name)]));
    }
    shown
}
