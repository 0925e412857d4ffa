//! The HTML and JSX that people put into Markdown: tables, headings, folded sections and wrappers.

use std::ops::Range;
use std::sync::LazyLock;

use regex_lite::Regex;

use super::frames::Frame;
use super::inline::plain;
use super::tree::{Builder, LABEL_LEVEL, Shape};
use super::wrappers::Wrappers;

static ELEMENT: LazyLock<Regex> = LazyLock::new(|| {
    let elements = [
        r"<!--.*?(?:-->|\z)|<(?:script|style)\b.*?(?:</(?:script|style)>|\z)",
        r"(?P<code><pre\b.*?(?:</pre>|\z)|```.*?(?:```|\z))",
        r"(?P<row><tr\b.*?</tr>|<dt\b.*?</dd>)",
        r#"<\w+\s[^<>]*?\bstatus=\{?["'](?P<status>[^"'<>]*)[^<>]*>"#,
        r"<h(?P<level>[1-6])\b[^<>]*>(?P<heading>.*?)</h[1-6]>",
        r"<summary\b[^<>]*>(?P<summary>.*?)</summary>",
        r"(?P<unfold></details>)",
    ];
    Regex::new(&format!("(?is){}", elements.join("|"))).expect("the pattern is valid")
});
static CELL: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?is)<(?:t[dh]|d[td])\b[^>]*>(.*?)</(?:t[dh]|d[td])>")
        .expect("the pattern is valid")
});

/// A folded section lies below every real heading, and above the labels in it.
const FOLD_LEVEL: usize = LABEL_LEVEL - 1;

pub fn parse(out: &mut Builder, wrappers: &Wrappers, range: Range<usize>) {
    let html = &out.text[range.clone()];
    // Templates leave long comments behind, and most blocks are nothing else.
    if html.starts_with("<!--") && html.find("-->") == html.trim_end().len().checked_sub(3) {
        return;
    }
    let at = |part: regex_lite::Match| range.start + part.start()..range.start + part.end();
    let mut done = range.start;
    let mut rows = Vec::new();
    let mut has_header = false;
    let searched = without_unclosed(html);
    for element in ELEMENT.captures_iter(&searched) {
        let Some(whole) = element.get(0).map(at) else { continue };
        let between = done..whole.start;
        done = whole.end;
        if element.name("row").is_none() || is_shown(&out.text[between.clone()]) {
            out.table(std::mem::take(&mut rows), has_header);
        }
        prose(out, wrappers, between);
        if let Some(row) = element.name("row").map(|row| row.as_str()) {
            has_header = if rows.is_empty() {
                !row.contains("<td") && !row.contains("<dd")
            } else {
                has_header
            };
            let cells = CELL.captures_iter(row).map(|cell| cell[1].trim().to_owned());
            rows.push((whole, cells.collect()));
        } else if let Some(heading) = element.name("heading") {
            out.heading(element["level"].parse().unwrap_or(1), at(heading));
        } else if let Some(status) = element.name("status") {
            out.push_cells(
                Shape::Attribute,
                whole,
                vec!["status".to_owned(), status.as_str().to_owned()],
            );
        } else if let Some(summary) = element.name("summary") {
            out.heading(FOLD_LEVEL, at(summary));
            // The summary names the fold better than its tag did.
            out.frames.close("</details");
            out.frames.open("</details", Frame::named(summary.as_str()));
        } else if element.name("unfold").is_some() {
            out.close_sections(FOLD_LEVEL);
            out.frames.close("</details");
        } else if element.name("code").is_some() {
            out.push(Shape::Code, whole);
        }
    }
    out.table(rows, has_header);
    prose(out, wrappers, done..range.end);
}

/// Returns a copy without unclosed tags, with all offsets preserved. Otherwise the search would scan to the
/// end of the text for each unclosed tag.
fn without_unclosed(html: &str) -> String {
    let headings = (1..=6).map(|level| (format!("<h{level}"), "</h"));
    let others = [("<tr", "</tr>"), ("<dt", "</dd>"), ("<summary", "</summary>")];
    let lower = html.to_ascii_lowercase();
    let mut copy = html.to_owned();
    for (opener, closer) in headings.chain(others.map(|(tag, closer)| (tag.to_owned(), closer))) {
        let closes = |(at, _): &(usize, &str)| {
            closer.ends_with('>') || matches!(lower.as_bytes()[at + 3..], [b'1'..=b'6', b'>', ..])
        };
        let last = lower.rmatch_indices(closer).find(closes).map_or(0, |(at, _)| at);
        for (at, _) in lower[last..].match_indices(&opener) {
            copy.replace_range(last + at..=last + at, " ");
        }
    }
    copy
}

fn prose(out: &mut Builder, wrappers: &Wrappers, range: Range<usize>) {
    let html = &out.text[range.clone()];
    wrappers.open(&mut out.frames, html);
    if is_shown(html) {
        out.push(Shape::Prose, range);
    }
    wrappers.close(&mut out.frames, html);
}

fn is_shown(html: &str) -> bool {
    html.contains("<img") || plain(html).contains(char::is_alphanumeric)
}
