//! Each format gives the same tree, and none fails on any text.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::base::limits;

/// A line for each block: its shape, its depth, the heading above it, and its text.
fn outline(path: &str, text: &str) -> Vec<String> {
    let line = |block: &Block| {
        let shown = match block.shape {
            Shape::Code => "…".to_owned(),
            Shape::Header | Shape::Row | Shape::Attribute | Shape::Field => block.cells.join("/"),
            _ => plain(&text[block.range.clone()]),
        };
        format!("{:?} {} {}: {shown}", block.shape, block.depth, block.heading())
    };
    parse(path, text).unwrap().blocks.iter().map(line).collect()
}

#[test]
fn the_same_document_gives_the_same_tree_in_every_format() {
    let expected = [
        "Heading(1) 0 Queues: Queues",
        "Heading(2) 0 Choice: Choice",
        "Prose 0 Choice: We use NATS, as the guide says.",
        "Prose 1 Choice: one",
        "Prose 2 Choice: inner",
        "Prose 1 Choice: two",
        "Heading(3) 0 Setup: Setup",
        "Code 0 Setup: …",
        "Header 0 Setup: Job/Tool",
        "Row 0 Setup: Lint/Biome",
    ];
    let markdown = "# Queues\n\n<!-- Use Kafka. -->\n\n## Choice\n\nWe use NATS,\nas [the guide](g.md) says.\n\n\
        - one\n  - inner\n- two\n\n### Setup\n\n```\n# not a heading\n```\n\n";
    let rst = ".. _queues:\n\n######\nQueues\n######\n\n.. Use Kafka.\n\nChoice\n******\n\n\
        We use NATS,\nas `the guide <g.rst>`_ says.\n\n* one\n\n  * inner\n\n* two\n\nSetup\n~~~~~\n\n\
        .. code-block:: sh\n\n   Not a heading\n   =============\n\n";
    let asciidoc = "= Queues\n\n// Use Kafka.\n\n== Choice\n\nWe use NATS,\nas xref:g.adoc[the guide] says.\n\n\
        * one\n** inner\n* two\n\n=== Setup\n\n[source,sh]\n----\n== not a heading\n----\n\n";
    for (path, text, table) in [
        ("a.md", markdown, "| Job | Tool |\n|---|---|\n| Lint | Biome |\n"),
        (
            "a.md",
            markdown,
            "<table>\n<tr><th>Job</th><th>Tool</th></tr>\n<tr><td>Lint</td><td>Biome</td></tr>\n</table>\n",
        ),
        (
            "a.mdx",
            markdown,
            "import X from './x'\n\n{/* Use Kafka. */}\n\n| Job | Tool |\n|---|---|\n| Lint | Biome |\n",
        ),
        (
            "a.rst",
            rst,
            "+------+-------+\n| Job  | Tool  |\n+======+=======+\n| Lint | Biome |\n+------+-------+\n",
        ),
        ("a.rst", rst, "====  =====\nJob   Tool\n====  =====\nLint  Biome\n====  =====\n"),
        (
            "a.rst",
            rst,
            ".. list-table::\n   :header-rows: 1\n\n   * - Job\n     - Tool\n   * - Lint\n     - Biome\n",
        ),
        ("a.rst", rst, ".. csv-table::\n   :header: \"Job\", \"Tool\"\n\n   Lint, Biome\n"),
        ("a.adoc", asciidoc, "|===\n| Job | Tool\n\n| Lint | Biome\n|===\n"),
        (
            "a.adoc",
            asciidoc,
            "[%header,cols=\"1,2\"]\n|===\n| Job\n| Tool\n\n| Lint\na| Biome\n|===\n",
        ),
    ] {
        assert_eq!(outline(path, &format!("{text}{table}")), expected, "{path}: {table}");
    }
}

#[test]
fn front_matter_is_read_as_it_is_written_and_a_mistake_costs_one_key() {
    for text in [
        "---\nid: 0010\nstatus: accepted # or rejected\nsee:\n  - a\n  - 'b'\n---\n",
        "---\nid: 0010\nglobs: *.ts\nname: a: b: c\nmetadata:\n  status: \"accepted\"\nowner:\n  status: away\nsee: [a, b]\n---\n",
        "+++\nid = '0010'\nsee = ['a', 'b']\n[extra]\nstatus = 'accepted' # or rejected\n+++\n",
    ] {
        let tree = parse("a.md", text).unwrap();
        let values = ["id", "status", "see"].map(|key| tree.attribute(key));
        assert_eq!(values, [Some("0010"), Some("accepted"), Some("a\nb")], "{text}");
    }
}

#[test]
fn a_title_may_be_in_front_matter() {
    let tree = parse("a.md", "---\ntitle: Queues\n---\n## Context\n\nText.\n").unwrap();
    assert_eq!(tree.title(), Some("Queues"));
    assert_eq!(tree.blocks.last().unwrap().headings, ["Queues", "Context"]);
}

#[test]
fn a_folded_section_ends_where_it_is_closed() {
    let text = "## Decision\n\n<details>\n<summary>Alternatives</summary>\n\nKafka.\n\n</details>\n\nNATS.\n";
    assert_eq!(
        outline("a.md", text)[2..],
        ["Prose 0 Alternatives: Kafka.", "Prose 0 Decision: NATS."]
    );
}

#[test]
fn endless_nesting_and_endless_blocks_are_refused() {
    assert!(
        parse("a.rst", &"a\n\n".repeat(limits::BLOCKS + 1)).is_err_and(|why| why.contains("over"))
    );
    let stairs: String = (1..200).map(|depth| format!("{} x\n", "*".repeat(depth))).collect();
    for (path, text) in
        [("a.md", "> ".repeat(200) + "x"), ("a.rst", "* ".repeat(200) + "x"), ("a.adoc", stairs)]
    {
        assert!(parse(path, &text).is_err_and(|why| why.contains("nests")), "{path}");
    }
}

pub fn markup() -> impl Strategy<Value = String> {
    marks(59)
}

/// Generates lines from every format's markup, which random characters would seldom produce.
pub fn marks(most: usize) -> impl Strategy<Value = String> {
    const PARTS: &str = "#|##|=|==|====|----|---|+++|~~~|```|****|____|////|//|..|::|:|*|**|-|+|1.|.|>|[x]|[|](a.md)|\
        +--+|+==+|== ==|note::|list-table::|csv-table::|:header:|[cols=2]|[source]|<tr>|</tr>|<td>|</td>|<h2>|</h2>|\
        <!--|-->|<summary>|</summary>|<details>|</details>|<del>|</del>|:::|!!!|[!x]|[.x]|rubric::|`|`_|<a>|(|)|,|;|→|Status|Status:|title:|Accepted|Superseded by|Supersedes|\
        ADR-1|D-2|2024-01-05|Decision|This ADR is|facing|we decided|and neglected|é|状态|：|已拒绝|![](badge/rejected)|word";
    let parts: Vec<&str> = PARTS.split('|').chain(["|", "|===", "|---|---|"]).collect();
    let gaps = prop::sample::select(&["", " ", " ", "\n", "\n", "\n\n", "\n   ", "\t"][..]);
    prop::collection::vec((prop::sample::select(parts), gaps), 0..=most)
        .prop_map(|parts| parts.into_iter().flat_map(|(part, gap)| [part, gap]).collect())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(13), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_text_gives_blocks_that_are_in_order_and_in_it(text in markup()) {
        for path in ["a.md", "a.mdx", "a.rst", "a.adoc"] {
            let Ok(tree) = parse(path, &text) else { continue };
            prop_assert!(tree.blocks.is_sorted_by_key(|block| block.range.start), "{}", path);
            for block in &tree.blocks {
                prop_assert!(text.get(block.range.clone()).is_some_and(|raw| !raw.is_empty()));
            }
        }
    }
}
