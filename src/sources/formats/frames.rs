//! Frames: markup that sets text apart from its section, such as a directive, titled block, fold or role.

use super::inline::plain;
use crate::base::{limits, text};
use crate::sources::sections::{self, Section};
use crate::sources::words::is_among;

const TITLE_WIDTH: usize = 80;
/// The standard admonitions, which highlight their text without changing its meaning.
const ADMONITIONS: &str = "note info tip hint important attention caution warning danger";

/// A frame that may change what its text means. Frames that are known to be harmless are left out.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Frame {
    /// Named by its title, or else by its directive, style or role.
    Named(String),
    Struck,
}

impl Frame {
    pub fn named(markup: &str) -> Option<Self> {
        let name = plain(markup);
        let name = name.trim_matches([' ', '"', '\'', ':', '：']);
        let is_harmless = name.is_empty()
            || is_admonition(name)
            || matches!(sections::wholly(name), Some(Section::Decision | Section::Detail));
        (!is_harmless).then(|| Self::Named(text::abridge(name, TITLE_WIDTH)))
    }

    /// Names a frame by its title, or by its kind if the title is missing or harmless.
    pub fn of(kind: &str, title: &str) -> Option<Self> {
        match kind {
            _ if kind.contains("line-through") => Some(Self::Struck),
            _ => Self::named(title).or_else(|| Self::named(kind)),
        }
    }
}

pub fn is_admonition(name: &str) -> bool {
    is_among(&name.to_lowercase(), ADMONITIONS)
}

/// The frames that are open, the innermost last.
#[derive(Default)]
pub struct Frames(Vec<Open>);

struct Open {
    /// The mark that closes the frame. A pseudo-heading has none.
    closer: Option<String>,
    frame: Option<Frame>,
}

impl Frames {
    /// A harmless frame is opened too, so that its closer does not close another.
    pub fn open(&mut self, closer: &str, frame: Option<Frame>) {
        if self.0.len() < 2 * limits::NESTING {
            self.0.push(Open { closer: Some(closer.to_owned()), frame });
        }
    }

    /// Closes the frame, and any frames left open inside it.
    pub fn close(&mut self, closer: &str) {
        let at = self.0.iter().rposition(|open| open.closer.as_deref() == Some(closer));
        self.0.truncate(at.unwrap_or(self.0.len()));
    }

    pub fn is_open(&self, closer: &str) -> bool {
        self.0.iter().any(|open| open.closer.as_deref() == Some(closer))
    }

    /// Opens a frame for a line that only looks like a heading. The frame lasts until the next such line, a
    /// real heading, or the end of the enclosing frame.
    pub fn open_pseudo_heading(&mut self, frame: Option<Frame>) {
        if frame.is_some() {
            self.close_pseudo_heading();
            self.0.push(Open { closer: None, frame });
        }
    }

    pub fn close_pseudo_heading(&mut self) {
        self.0.pop_if(|open| open.closer.is_none());
    }

    pub fn innermost(&self) -> Option<Frame> {
        let mut frames = self.0.iter().filter_map(|open| open.frame.as_ref());
        frames.clone().find(|frame| **frame == Frame::Struck).or(frames.next_back()).cloned()
    }
}

/// The emphasised text that a line opens with, and the rest of the line.
pub fn emphasised_opening(line: &str) -> Option<(&str, &str)> {
    const MARKS: [(&str, &str); 8] = [
        ("***", "***"),
        ("**", "**"),
        ("__", "__"),
        ("*", "*"),
        ("_", "_"),
        ("<b>", "</b>"),
        ("<strong>", "</strong>"),
        ("<u>", "</u>"),
    ];
    // Skip a leading emoji.
    let line = line.trim_start_matches(|c: char| !c.is_alphanumeric() && !c.is_ascii_punctuation());
    MARKS.iter().find_map(|(opening, closing)| line.strip_prefix(opening)?.split_once(closing))
}
