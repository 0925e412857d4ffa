//! Markdown and MDX, reStructuredText and AsciiDoc, each parsed to the same [`Tree`].
//!
//! To add a format, add a file here and an arm in [`DocumentFormat`]. No code outside this folder knows a
//! format's syntax.

mod asciidoc;
mod attributes;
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

pub use attributes::{body_start, sidecar};
pub use frames::Frame;
pub use inline::{Piece, pieces, plain};
pub use tree::{Block, Shape, Tree, YClause};
pub use y_statements::decided_clause;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DocumentFormat {
    Markdown,
    Mdx,
    Rst,
    AsciiDoc,
}

pub fn is_document(path: &str) -> bool {
    DocumentFormat::of(path).is_some()
}

impl DocumentFormat {
    /// The format by extension, or else a guess. A `.txt` file with no `# ` heading is read as
    /// reStructuredText, which also underlines its headings.
    pub fn of_text(path: &str, text: &str) -> Self {
        let is_underlined =
            || path.ends_with(".txt") && !text.lines().any(|line| line.starts_with("# "));
        Self::of(path).unwrap_or_else(|| if is_underlined() { Self::Rst } else { Self::Markdown })
    }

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

/// Parses a document. The error says why the text cannot be read.
pub fn parse(path: &str, text: &str) -> Result<Tree, String> {
    let mut builder = tree::Builder::new(text);
    let body = attributes::front_matter(&mut builder);
    match DocumentFormat::of_text(path, text) {
        DocumentFormat::Markdown => markdown::parse(&mut builder, body, false),
        DocumentFormat::Mdx => markdown::parse(&mut builder, body, true),
        DocumentFormat::Rst => rst::parse(&mut builder, body),
        DocumentFormat::AsciiDoc => asciidoc::parse(&mut builder, body),
    }?;
    builder.check_size()?;
    y_statements::mark(&mut builder);
    builder.check_size()?;
    Ok(builder.finish())
}
