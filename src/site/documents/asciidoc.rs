//! AsciiDoc to HTML, as Asciidoctor does it. In its secure mode it opens no file.

use std::sync::LazyLock;

use asciidoc_html5::{Options, SafeMode, convert_with};
use regex::Regex;

pub fn to_html(markup: &str) -> String {
    /// A diagram's block, and a link to another module of an Antora site, which would read as a URL's scheme.
    static PATTERNS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
        [
            r"(?m)^\[(mermaid|plantuml|graphviz|ditaa)\b.*\]$",
            r"\b(xref:|image::?)(?:[\w-]*:+)+([\w./#-]+\[)",
        ]
        .map(|pattern| Regex::new(pattern).expect("the pattern is valid"))
    });
    let [diagram, module] = &*PATTERNS;
    let markup = markup.replace(":image$", ":").replace(":page$", ":");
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
