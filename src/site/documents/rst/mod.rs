//! Converts reStructuredText to HTML, with Sphinx's usual directives and roles. Any text is accepted.
//!
//! The existing crates are not used, because they fail on a directive or table that they do not know.

mod blocks;
mod directives;
mod inline;
mod lines;
mod tables;
mod writer;

use writer::Writer;

pub fn to_html(markup: &str) -> String {
    let lines = lines::of(markup);
    let mut writer = Writer::default();
    writer.collect_definitions(&lines);
    writer.blocks(&lines);
    writer.html
}

#[test]
fn any_text_is_converted() {
    let samples = [
        "Title\n=====\n\n1. *a* `b <c>`_ |d|_ [#]_ é::\n\n     x\n\n.. |d| replace:: |d|\n.. note:: e\n   :class: f\n",
        "+---+-é-+\n| a | b |\n+===+===+\n| c     |\n+---+---+\n\n== ==\na  é\n-----\n== ==\n\n.. list-table::\n\n   * - a\n",
    ];
    crate::base::fuzz::run(&[], &samples, |text| {
        assert!(!to_html(text).contains("<script") || text.contains("raw::"))
    });
}
