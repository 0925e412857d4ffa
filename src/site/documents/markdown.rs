//! Markdown to HTML, as GitHub reads it.

use std::sync::LazyLock;

use pulldown_cmark::{Event, LinkType, Options, Parser, Tag, TagEnd, html};
use regex::Regex;

use super::links::TO_DECISION;

const OPTIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_GFM)
    .union(Options::ENABLE_HEADING_ATTRIBUTES)
    .union(Options::ENABLE_WIKILINKS);

pub fn to_html(markup: &str, is_mdx: bool) -> String {
    /// The comments of MDX, Liquid, ERB and Hugo, which a project's own site hides.
    static COMMENTS: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?s)\{/\*.*?\*/\}|\{%-? *comment *-?%\}.*?\{%-? *endcomment *-?%\}|<%#.*?%>")
            .expect("the pattern is valid")
    });
    let code: Vec<_> = Parser::new(markup)
        .into_offset_iter()
        .filter(|(event, _)| matches!(event, Event::Code(_) | Event::Start(Tag::CodeBlock(_))))
        .map(|(_, range)| range)
        .collect();
    let markup = COMMENTS.replace_all(markup, |found: &regex::Captures| {
        let is_code = code.iter().any(|range| range.contains(&found.get_match().start()));
        if is_code { found[0].to_owned() } else { String::new() }
    });
    let mut is_import = false;
    let events =
        Parser::new_ext(&markup, OPTIONS).into_offset_iter().filter_map(|(event, range)| {
            is_import |= is_mdx
                && event == Event::Start(Tag::Paragraph)
                && markup[range].starts_with("import ");
            if is_import {
                is_import = event != Event::End(TagEnd::Paragraph);
                return None;
            }
            Some(match event {
                Event::Start(Tag::BlockQuote(Some(kind))) => Event::Html(
                    format!("<blockquote class=\"alert\"><p class=\"title\">{kind:?}</p>").into(),
                ),
                Event::Start(Tag::Link {
                    link_type: link_type @ LinkType::WikiLink { .. },
                    dest_url,
                    title,
                    id,
                }) => Event::Start(Tag::Link {
                    link_type,
                    dest_url: format!("{TO_DECISION}{dest_url}").into(),
                    title,
                    id,
                }),
                Event::TaskListMarker(is_done) => {
                    Event::Text(if is_done { "☑ " } else { "☐ " }.into())
                }
                other => other,
            })
        });
    let mut page = String::new();
    html::push_html(&mut page, events);
    page
}
