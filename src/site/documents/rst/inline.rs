//! Emphasis, literals, roles, links and footnotes' marks.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::writer::Writer;
use crate::site::documents::html::{escape, letters};
use crate::site::documents::links::TO_LABEL;

static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r"(?xs) \\(?<escaped>.)
        | ``(?<literal>\S.*?)``
        | \*\*(?<strong>[^\s*](?:.*?\S)??)\*\*
        | \*(?<emphasis>[^\s*](?:[^*]*?\S)??)\*
        | (?<target>_)?(?::(?<role>[\w:.+-]+):)?`(?<text>[^`]+)`(?<link>_{0,2})
        | \[(?<note>\#?[\w.-]*|\*)\]_
        | \|(?<substitution>[^\s|][^|]*)\|(?<linked>_{0,2})
        | (?<url>https?://[^\s<>`]+)
        | (?<word>[\p{L}\d]+(?:[._+-][\p{L}\d]+)*)(?<reference>__?)",
    )
    .expect("the pattern is valid")
});

impl Writer {
    pub fn inline(&mut self, text: &str) -> String {
        let mut html = String::new();
        let mut done = 0;
        let mut from = 0;
        while let Some(found) = MARKUP.captures_at(text, from) {
            let range = found.get_match().range();
            // Markup starts and ends at the edge of a word.
            let is_in_word = text[..range.start]
                .ends_with(|c: char| c.is_alphanumeric() || c == '_')
                || text[range.end..].starts_with(char::is_alphanumeric);
            let shown = if is_in_word && found.name("escaped").is_none() {
                None
            } else {
                self.marked_up(&found)
            };
            from = match shown {
                Some(shown) => {
                    html += &(escape(&text[done..range.start]) + &shown);
                    done = range.end;
                    range.end
                }
                None if found.name("word").is_some() => range.end,
                None => text.ceil_char_boundary(range.start + 1),
            };
        }
        html + &escape(&text[done..])
    }

    /// Returns `None` if the match turns out to be plain text.
    fn marked_up(&mut self, found: &Captures) -> Option<String> {
        let part = |name| found.name(name).map(|part| part.as_str());
        let within = |tag: &str, text: &str| format!("<{tag}>{}</{tag}>", escape(text));
        Some(if let Some(escaped) = part("escaped") {
            escape(escaped.trim())
        } else if let Some(url) = part("url") {
            escape(url)
        } else if let Some(text) = part("emphasis").filter(|text| text.contains(">`_")) {
            // reStructuredText does not nest markup, but the author meant a link.
            format!("<em>{}</em>", self.inline(text))
        } else if let Some((tag, text)) =
            [("code", "literal"), ("strong", "strong"), ("em", "emphasis")]
                .into_iter()
                .find_map(|(tag, name)| Some((tag, part(name)?)))
        {
            within(tag, text)
        } else if let Some(label) = part("note") {
            let name = self.footnote_name(label, self.unnamed_uses);
            self.unnamed_uses += usize::from(label == "#");
            format!(
                "<sup class=\"footnote-reference\"><a href=\"#note-{}\">{}</a></sup>",
                letters(&name),
                escape(&name)
            )
        } else if let Some(name) = part("substitution") {
            let (directive, argument) = self.substitutions.get(name)?.clone();
            let shown = match &*directive {
                "image" => format!("<img src=\"{}\" alt=\"{}\">", escape(&argument), escape(name)),
                // Remove the bars, so that a substitution cannot refer to itself.
                "replace" => self.inline(&argument.replace('|', "")),
                _ => String::new(),
            };
            match part("linked") {
                Some("") | None => shown,
                Some(ending) => link(&self.target(name, ending), &shown),
            }
        } else if let Some(word) = part("word") {
            link(&self.target(word, part("reference")?), &escape(word))
        } else {
            let text = part("text")?;
            let (title, given) = match text.strip_suffix('>').and_then(|text| text.rsplit_once('<'))
            {
                Some((title, target)) => (title.trim(), Some(target.trim())),
                None => (text, None),
            };
            match (part("role"), part("link").filter(|ending| !ending.is_empty()), given) {
                (Some(role), ..) => role_of(role, title, given),
                (None, Some(_), Some(target)) => {
                    let url = target
                        .strip_suffix('_')
                        .filter(|name| !name.contains('/'))
                        .map_or(target.split_whitespace().collect(), |name| self.target(name, "_"));
                    self.targets.entry(letters(title)).or_insert(url.clone());
                    link(&url, &escape(if title.is_empty() { target } else { title }))
                }
                (None, Some(ending), None) => link(&self.target(text, ending), &escape(text)),
                _ if part("target").is_some() => {
                    format!("<span id=\"{}\">{}</span>", letters(text), escape(text))
                }
                _ => within("cite", text),
            }
        })
    }

    /// Resolves a link's name. A name that is not defined is assumed to be a section's.
    fn target(&mut self, name: &str, ending: &str) -> String {
        let url = if ending == "__" {
            self.anonymous.pop_front()
        } else {
            self.targets.get(&letters(name)).cloned()
        };
        match url {
            Some(ref url)
                if let Some(alias) = url.strip_suffix('_').filter(|alias| !alias.contains('/')) =>
            {
                self.targets.get(&letters(alias)).cloned().unwrap_or(format!("#{}", letters(alias)))
            }
            url => url.unwrap_or(format!("#{}", letters(name))),
        }
    }
}

fn link(url: &str, html: &str) -> String {
    format!("<a href=\"{}\">{html}</a>", escape(url))
}

/// Renders a role. A link to a document that has no link text gets the document's title later.
fn role_of(role: &str, title: &str, given: Option<&str>) -> String {
    let (target, own_words) =
        given.map_or((title, String::new()), |target| (target, escape(title)));
    let numbered = |series: &str, url: String| {
        link(
            &url,
            &if given.is_some() {
                own_words.clone()
            } else {
                format!("{series} {}", escape(target))
            },
        )
    };
    let (number, anchor) = target.split_at(target.find('#').unwrap_or(target.len()));
    match role.rsplit(':').next().unwrap_or(role) {
        // `other-project:page` is in another Sphinx site, whose address is not known.
        "doc" if target.contains(':') => format!("<em>{}</em>", escape(title)),
        "doc" | "download" => link(target, &own_words),
        "ref" | "numref" | "any" => link(&format!("{TO_LABEL}{target}"), &own_words),
        "pep" => numbered("PEP", format!("https://peps.python.org/pep-{number:0>4}/{anchor}")),
        "rfc" => numbered("RFC", format!("https://www.rfc-editor.org/rfc/rfc{number}{anchor}")),
        tag @ ("sub" | "sup" | "kbd" | "strong") => format!("<{tag}>{}</{tag}>", escape(title)),
        "strike" | "del" => format!("<s>{}</s>", escape(title)),
        "term" | "emphasis" | "dfn" | "abbr" | "guilabel" | "menuselection" => {
            format!("<em>{}</em>", escape(title))
        }
        _ => format!("<code>{}</code>", escape(title.trim_start_matches(['~', '!']))),
    }
}
