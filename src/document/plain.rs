//! Inline Markdown as the words that a reader sees.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

/// Drops markup, link targets and struck-out text. Code keeps its backticks.
pub fn plain(markdown: &str) -> String {
    let lines = markdown.lines().map(|line| line.trim_start_matches([' ', '\t', '>']));
    let line = lines.collect::<Vec<_>>().join(" ");
    if !line.contains(['*', '_', '[', '<', '\\', '~', '&']) {
        return line.trim().to_owned();
    }
    // The leading word keeps "1. " or "# " from opening a block.
    let guarded = format!("x {line}");
    let (mut out, mut struck) = (String::new(), 0_usize);
    for event in Parser::new_ext(&guarded, Options::ENABLE_STRIKETHROUGH) {
        match event {
            Event::Start(Tag::Strikethrough) => struck += 1,
            Event::End(TagEnd::Strikethrough) => struck = struck.saturating_sub(1),
            Event::InlineHtml(tag) if matches!(&*tag, "<del>" | "<s>" | "<strike>") => struck += 1,
            Event::InlineHtml(tag) if matches!(&*tag, "</del>" | "</s>" | "</strike>") => {
                struck = struck.saturating_sub(1);
            }
            Event::Text(text) if struck == 0 => out.push_str(&text),
            Event::Code(code) if struck == 0 => out.push_str(&format!("`{code}`")),
            _ => {}
        }
    }
    out.get(1..).unwrap_or_default().trim().to_owned()
}
