//! Lines with their offsets and indentation, for the formats that are parsed a line at a time.

use std::ops::Range;

const TAB_STOP: usize = 8;

#[derive(Debug, Clone, Copy)]
pub struct Line<'t> {
    /// Without its indentation or trailing blanks.
    pub text: &'t str,
    pub start: usize,
    pub indent: usize,
}

impl<'t> Line<'t> {
    pub fn all(text: &'t str, from: usize) -> Vec<Self> {
        let mut start = from;
        let line = |raw: &'t str| {
            let line = Self { text: raw.trim_end(), start, indent: 0 }.after(0);
            start += raw.len();
            line
        };
        text[from..].split_inclusive('\n').map(line).collect()
    }

    /// The text after a marker that is `bytes` long, as a line of its own.
    pub fn after(self, bytes: usize) -> Self {
        let text = self.text[bytes..].trim_start();
        let skipped = &self.text[..self.text.len() - text.len()];
        let indent = skipped.chars().fold(self.indent, |column, c| match c {
            '\t' => (column / TAB_STOP + 1) * TAB_STOP,
            _ => column + 1,
        });
        Self { text, start: self.start + skipped.len(), indent }
    }

    pub fn is_blank(&self) -> bool {
        self.text.is_empty()
    }

    pub fn range(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    /// The punctuation character that makes up the whole line, as in a heading's underline.
    pub fn rule(&self) -> Option<char> {
        let mark = self.text.chars().next().filter(char::is_ascii_punctuation)?;
        self.text.chars().all(|c| c == mark).then_some(mark)
    }
}

pub fn span(lines: &[Line]) -> Range<usize> {
    let ends = lines.first().zip(lines.last());
    ends.map_or(0..0, |(first, last)| first.start..last.range().end)
}

pub fn joined(lines: &[Line]) -> String {
    lines.iter().map(|line| line.text).collect::<Vec<_>>().join("\n").trim().to_owned()
}

/// Counts the leading lines for which `so` is true.
pub fn leading(lines: &[Line], so: impl Fn(&Line) -> bool) -> usize {
    lines.iter().take_while(|line| so(line)).count()
}
