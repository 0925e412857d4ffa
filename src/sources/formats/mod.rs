//! Markdown and MDX, reStructuredText and AsciiDoc, each parsed to the same [`Tree`].
//!
//! A format is one file here and one arm in [`Format`]. Nothing outside this folder knows a syntax.

mod asciidoc;
mod attributes;
mod conversion;
mod frames;
mod html;
mod inline;
mod lines;
mod markdown;
mod rst;
mod rst_tables;
mod tight_headings;
mod tree;
mod wrappers;
mod y_statements;

#[cfg(test)]
pub mod tests;

pub use attributes::sidecar;
pub use frames::Frame;
pub use inline::{Piece, pieces, plain};
pub use tree::{Block, Clause, Shape, Tree};
pub use y_statements::decided_clause;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Markdown,
    Mdx,
    Rst,
    AsciiDoc,
}

pub fn is_document(path: &str) -> bool {
    Format::of(path).is_some()
}

impl Format {
    /// The format that a file's extension names, if it names one.
    pub fn of(path: &str) -> Option<Self> {
        // Middleman's pages are Markdown with a few tags in it.
        let path = path.strip_suffix(".erb").unwrap_or(path);
        match &*path.rsplit_once('.')?.1.to_ascii_lowercase() {
            "md" | "markdown" | "mdown" | "mkd" | "mdc" | "qmd" => Some(Self::Markdown),
            "mdx" => Some(Self::Mdx),
            "rst" | "rest" => Some(Self::Rst),
            "adoc" | "asciidoc" => Some(Self::AsciiDoc),
            _ => None,
        }
    }
}

/// Fails with why the text cannot be read.
pub fn parse(path: &str, text: &str) -> Result<Tree, String> {
    // Plain text underlines its headings with any mark, as reStructuredText does.
    let is_underlined = || path.ends_with(".txt") && !text.lines().any(|l| l.starts_with("# "));
    let format = Format::of(path).or_else(|| is_underlined().then_some(Format::Rst));
    let mut builder = tree::Builder::new(text);
    let body = attributes::front_matter(&mut builder);
    match format.unwrap_or(Format::Markdown) {
        Format::Markdown => markdown::parse(&mut builder, body, false),
        Format::Mdx => markdown::parse(&mut builder, body, true),
        Format::Rst => rst::parse(&mut builder, body),
        Format::AsciiDoc => asciidoc::parse(&mut builder, body),
    }?;
    builder.check_size()?;
    y_statements::mark(&mut builder);
    builder.check_size()?;
    Ok(builder.finish())
}

/// `None` if it is Markdown already, or cannot be read.
pub fn as_markdown(path: &str, text: &str) -> Option<String> {
    Format::of(path).filter(|format| matches!(format, Format::Rst | Format::AsciiDoc))?;
    Some(conversion::markdown_of(&parse(path, text).ok()?, text))
}
