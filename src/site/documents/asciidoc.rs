//! Converts AsciiDoc to HTML as Asciidoctor does. The converter runs in secure mode, so it opens no file.

use std::sync::LazyLock;

use asciidoc_html5::{Options, SafeMode, convert_with};
use regex::Regex;

pub fn to_html(markup: &str) -> String {
    /// Match a diagram block, and a link to another Antora module, whose prefix looks like a URL scheme.
    static PATTERNS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
        [
            r"(?m)^\[(mermaid|plantuml|graphviz|ditaa)\b.*\]$",
            r"\b(xref:|image::?)(?:[\w-]*:+)+([\w./#-]+\[)",
        ]
        .map(|pattern| Regex::new(pattern).expect("the pattern is valid"))
    });
    let [diagram, module] = &*PATTERNS;
    let markup = with_tables_set_apart(markup).replace(":image$", ":").replace(":page$", ":");
    let markup = diagram.replace_all(&markup, "[source,$1]");
    let markup = module.replace_all(&markup, |found: &regex::Captures| {
        match found[0].starts_with("xref:") {
            true => format!(
                "xref:{}",
                found[0]["xref:".len()..].replace(':', "/").trim_start_matches('/')
            ),
            false => format!("{}{}", &found[1], &found[2]),
        }
    });
    let options = Options::new()
        .safe_mode(SafeMode::Secure)
        .unset("toc")
        .unset("icons")
        .set("showtitle")
        .set("experimental");
    convert_with(&markup, &options)
}

/// Adds a blank line between a paragraph and a table right below it. Without that line, the library mistakes
/// the table's end for the start of another table.
fn with_tables_set_apart(markup: &str) -> String {
    let mut spaced = String::new();
    let mut open_block = None;
    let mut previous = "";
    for line in markup.lines().map(str::trim_end) {
        let is_table = line.starts_with("|===");
        let is_verbatim =
            ["----", "....", "////", "++++"].iter().any(|start| line.starts_with(start));
        if open_block == Some(line) {
            open_block = None;
        } else if open_block.is_none() && (is_table || is_verbatim) {
            open_block = Some(line);
            let is_below_text = !previous.is_empty() && !previous.starts_with(['[', '.', '+']);
            spaced.extend((is_table && is_below_text).then_some('\n'));
        }
        spaced.extend([line, "\n"]);
        previous = line;
    }
    spaced
}
