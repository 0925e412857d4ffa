//! The frames that Markdown's dialects put around blocks: tags, `:::` fences and callouts.

use std::collections::HashSet;

use super::frames::{Frame, Frames};
use crate::base::limits;
use crate::sources::words::is_among;

/// The HTML elements that hold text. Any JSX component does too.
const CONTAINERS: &str = "details aside fieldset div section blockquote p span del s strike";

#[derive(Default)]
pub struct Wrappers {
    /// The tags that are closed somewhere in the document. Other tags are placeholders, such as `<Name>`.
    closed: HashSet<String>,
}

impl Wrappers {
    pub fn of(text: &str) -> Self {
        Self { closed: closing_tags(text).map(str::to_owned).collect() }
    }

    /// Opens the frames that `raw` starts with. Call this before adding `raw` as a block.
    pub fn open(&self, frames: &mut Frames, raw: &str) {
        let mut rest = raw.trim_start();
        for _ in 0..2 * limits::NESTING {
            let Some((tag, after)) = rest.strip_prefix('<').and_then(|r| r.split_once('>')) else {
                break;
            };
            rest = after.trim_start();
            let name = tag_name(tag);
            let is_container = is_among(name, CONTAINERS) || name.starts_with(char::is_uppercase);
            if is_container && !tag.ends_with('/') && self.closed.contains(name) {
                let closer = format!("</{name}");
                // A few struck words leave the rest of their block as it is.
                let frame = of_tag(name, tag)
                    .filter(|_| !(is_among(name, "del s strike") && rest.contains(&closer)));
                frames.open(&closer, frame);
            }
        }
        for header in fences(raw).filter(|header| !header.is_empty()) {
            frames.open(":::", of_header(header));
        }
    }

    /// Closes the frames that end in `raw`. Call this after adding `raw` as a block.
    pub fn close(&self, frames: &mut Frames, raw: &str) {
        for name in closing_tags(raw) {
            frames.close(&format!("</{name}"));
        }
        for _ in fences(raw).filter(|header| header.is_empty()) {
            frames.close(":::");
        }
    }
}

/// The frame for the text after `!!!` or `:::`, such as `note "A title"`, `tip[A title]` or
/// `{.callout-note}`.
pub fn of_header(header: &str) -> Option<Frame> {
    let header = header.lines().next()?.trim_start_matches([' ', '{', '.']);
    let (kind, title) = header.split_once([' ', '[', '}']).unwrap_or((header, ""));
    Frame::of(kind.trim_start_matches("callout-"), title.trim_end_matches([']', '}']))
}

/// The frame for a quotation that opens with a heading, or is a callout: `> [!failure] A title`.
pub fn of_quotation(raw: &str) -> Option<Frame> {
    let first = raw.lines().next()?.trim_start_matches(['>', ' ']);
    match first.strip_prefix("[!").and_then(|callout| callout.split_once(']')) {
        Some((kind, title)) if !kind.starts_with('[') => {
            Frame::of(kind, title.trim_start_matches(['-', '+']))
        }
        _ => Frame::named(first.strip_prefix('#')?.trim_start_matches('#')),
    }
}

fn of_tag(name: &str, tag: &str) -> Option<Frame> {
    if is_among(name, "del s strike") || tag.contains("line-through") {
        return Some(Frame::Struck);
    }
    let attribute = |key: &str| {
        let value = tag.split_once(&format!(" {key}="))?.1;
        value.split(['"', '\'']).nth(1)
    };
    let title = ["title", "label", "summary"].into_iter().find_map(attribute);
    let kind = ["type", "class", "className"].into_iter().find_map(attribute);
    let is_layout = is_among(name, "div section blockquote p span");
    Frame::of(kind.unwrap_or(if is_layout { "" } else { name }), title.unwrap_or_default())
}

fn tag_name(tag: &str) -> &str {
    tag.split(|c: char| !c.is_ascii_alphanumeric()).next().unwrap_or_default()
}

fn closing_tags(text: &str) -> impl Iterator<Item = &str> {
    text.split("</").skip(1).map(tag_name)
}

/// What follows the colons on each line that opens or closes a fence.
fn fences(raw: &str) -> impl Iterator<Item = &str> {
    let lines = raw.lines().filter_map(|line| line.trim_start().strip_prefix(":::"));
    lines.map(|header| header.trim_matches([':', ' ']))
}
