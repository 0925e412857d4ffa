//! How the site renders Markdown, reStructuredText and AsciiDoc.

use crate::harness::*;
use crate::site::files::{page, site};

const PICTURE: (&str, &str) =
    ("docs/static/a.svg", "<svg xmlns='http://www.w3.org/2000/svg' width='9' height='9'/>");
const OTHER: (&str, &str) = (
    "docs/adr/0032-other.rst",
    ".. _other-label:\n\nOther\n=====\n\nSome Part\n---------\n\nWe agree.\n",
);

#[track_caller]
fn assert_shows(name: &str, text: &str, parts: &[&str]) {
    let repo = Repo::new();
    repo.commit(&[(&format!("docs/adr/0001-{name}"), text), PICTURE, OTHER]);
    let site = site(&repo);
    let address = regex_lite::Regex::new(r"([di])-\w+\.(html|svg)").unwrap();
    let shown = address.replace_all(page(&site, "Money"), "$1");
    parts.iter().for_each(|part| assert_has(&shown, part));
    assert_lacks(&shown, "alert(1)");
}

#[test]
fn markdown() {
    let text = "# Money\n\n<!-- a --> Before.\n\nAfter. [a](/adr/32) [b](0032-other#some-part) [c](gone.md) https://example.org/a.\n\n\
        > [!WARNING]\n> Care[^n].\n\n[^n]: A note.\n\n<details><summary>More</summary><img src=\"/a.svg?raw=true\" onerror=\"alert(1)\"></details>\n\n\
        <script>alert(1)</script>\n\n## ~~MySQL~~ Postgres\n\n- Put [Rejected] in a title.\n- We use floats. [Rejected]\n\n```plantuml\na -> b\n```\n\n```mermaid\ngraph TD\n  a --> b\n```\n";
    let diagram = if cfg!(feature = "diagrams") { "alt=\"A diagram" } else { "a --&gt; b" };
    assert_shows(
        "a.md",
        text,
        &[
            "After. <a href=\"d\">a</a> <a href=\"d#some-part\">b</a> <span title=",
            "<a href=\"https://example.org/a\">",
            "<p class=\"title\">Warning</p>",
            "Before.",
            "<li>Put [Rejected] in a title.</li>",
            "<li><s>We use floats. [Rejected]</s></li>",
            "<a href=\"d#n\">1</a>",
            "<details><summary>More</summary><img src=\"i\"",
            "<del>MySQL</del> Postgres</h2>",
            "This diagram is not drawn here. See docs/adr/0001-a.md",
            diagram,
        ],
    );
}

#[test]
fn restructured_text() {
    let text = "Money\n=====\n\nSee :doc:`0032-other`, :ref:`this <other-label>`, Web_ and [#]_ in __init__.\n\n.. _Web: https://example.org/\n\n\
        .. [#] A note.\n\n3. **One**\n4. ``two``::\n\n     <code>\n\n.. warning:: Care.\n\n.. image:: ../static/a.svg\n\n.. unheard-of:: x\n\n\
        +---+---+\n| a | b |\n+===+===+\n| wide  |\n+---+---+\n\nOld way\n-------\n\nStatus: Superseded\n\nWe use floats.\n\nNew way\n-------\n\nWe use cents.\n";
    assert_shows(
        "a.rst",
        text,
        &[
            "See <a href=\"d\">Other</a>, <a href=\"d#other-label\">this</a>, <a href=\"https://example.org/\">Web</a>",
            "<a href=\"d#note-1\">1</a></sup> in __init__.",
            "<ol start=\"3\"><li><p><strong>One</strong>",
            "<code>&lt;code&gt;</code></pre>",
            "<p class=\"title\">Warning</p><p>Care.</p>",
            "<img src=\"i\"",
            "“unheard-of x” is not shown here.",
            "<td colspan=\"2\" rowspan=\"1\"><p>wide</p>",
            "<s>We use floats.</s>",
            "<p>We use cents.</p>",
        ],
    );
}

#[test]
fn asciidoc() {
    let text = "= Money\n\nSee xref:ROOT:0032-other.adoc[that] and https://example.org[the web].footnote:[A note.]\n\n. One\n. Two\n\n\
        WARNING: Care.\n\nimage::a.svg[A chart]\n\n[source,rust]\n----\nlet a = *b*;\n----\n\n++++\n<script>alert(1)</script>\n++++\n\ninclude::gone.adoc[]\n";
    assert_shows(
        "a.adoc",
        text,
        &[
            "<a href=\"d\">that</a> and <a href=\"https://example.org\">the web</a>",
            "A note.",
            "<ol>",
            ">Warning<",
            "<img src=\"i\" alt=\"A chart\">",
            "<code>let a = *b*;</code>",
            "The included file gone.adoc is not shown here.",
        ],
    );
}

#[test]
fn text_survives_a_tight_table_and_a_link_to_another_site() {
    let tables = "= Money\n\nBefore.\n|===\n|a |b\n\n|c |d\n\n|===\n\n== Decision\n\nWe use cents.\n\n|===\n|e\n|===\n";
    let after_target =
        "Money\n=====\n\n.. _x: https://example.org/\n\n   - Never on keys.\n\nLast.\n";
    assert_shows("a.rst", after_target, &["Never on keys."]);
    assert_shows("a.adoc", tables, &["Decision</h2>", "<p>We use cents.</p>"]);
    assert_shows(
        "a.rst",
        "Money\n=====\n\nSee :doc:`other.org:how/to`.\n",
        &["See <em>other.org:how/to</em>."],
    );
}

#[test]
fn an_entry_of_a_log_is_reached_by_its_anchor() {
    let repo = Repo::new();
    let entry = |number, title| {
        format!("## ADR-{number}: {title}\n\nStatus: Accepted\n\nWe use {title}.\n\n")
    };
    let log = format!("# Decisions\n\n{}{}", entry(1, "Lato"), entry(2, "Redis"));
    repo.commit(&[
        ("DECISIONS.md", &log),
        (
            "docs/adr/0001-a.md",
            &adr("Money", "Accepted", "As in [that](../../DECISIONS.md#adr-2-redis)."),
        ),
    ]);
    assert_has(page(&site(&repo), "Money"), "ADR-2: Redis</a>");
}

#[test]
fn a_record_has_the_standing_that_list_gives_it() {
    let repo = Repo::new();
    repo.commit(&[
        ("docs/adr/0001-a.md", &adr("Money", "Accepted", "**Option 3: Cents**")),
        (
            "docs/adr/0002-b.md",
            &format!(
                "{}\n## Musings\n\nLato is nice.\n",
                adr("Fonts", "Accepted", "**Rejected:** Inter")
            ),
        ),
    ]);
    assert_eq!(column(&repo.json("list"), "authority"), ["binding", "advisory"]);
    let site = site(&repo);
    assert_has(page(&site, "Money"), "class=\"standing binding");
    assert_has(page(&site, "Fonts"), "class=\"standing advisory");
}

#[test]
fn a_renamed_successor_is_found_by_its_number() {
    let repo = Repo::new();
    repo.commit(&[
        (
            "docs/adr/0001-a.md",
            &adr("Money", "Superseded by [that](0002-old-name.md)", "We use floats."),
        ),
        ("docs/adr/0002-new-name.md", &adr("Cents", "Accepted", "We use cents.")),
    ]);
    assert_has(page(&site(&repo), "Money"), ">Cents</a>");
}

#[test]
fn a_diagrams_comment_is_in_no_file() {
    let repo = Repo::new();
    let diagram =
        "We use Kafka.\n\n```mermaid\ngraph TD\n%% drop Zorblax\n%%Zorblax again\nA-->Billing\n```";
    repo.commit(&[("docs/adr/0001-a.md", &adr("Money", "Accepted", diagram))]);
    repo.ok("site --out ../site");
    let files = std::fs::read_dir(repo.path.join("../site")).unwrap().flatten();
    let all: String = files.map(|file| std::fs::read_to_string(file.path()).unwrap()).collect();
    assert_has(&all, "Billing");
    assert_lacks(&all, "Zorblax");
}
