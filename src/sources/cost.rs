//! Tests that the cost of reading a file is linear in its length, or else that the file is refused.
//!
//! The tests count allocated bytes, which, unlike time, are the same on every run.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::formats::tests::marks;
use super::{FileContext, SourceFile, TeamWords};

const PATHS: [&str; 5] =
    ["adr/1-x.md", "rfcs/1-x.mdx", "adr/1-x.rst", "adr/1-x.adoc", "DECISIONS.md"];

/// What is between `«` and `»` is repeated, and `¤` counts the repeats.
const SHAPES: &[(&str, &str)] = &[
    ("adr/1-x.rst", "«== == == »\n«a\n»"),
    ("adr/1-x.rst", "+«-+»\n|«a|»\n«|a\n»"),
    ("adr/1-x.rst", ".. csv-table::\n   :header: «a,»\n\n«   a\n»"),
    ("adr/1-x.rst", "«word »\n\n«*\n\n..\n\n»"),
    ("adr/1-x.rst", "«Decision ¤\n========\n\nText.\n\n»"),
    ("adr/1-x.adoc", "|===\n«word »«|a»\n«|a\n»"),
    ("adr/1-x.adoc", "«====\n****\n.Title\n»"),
    ("adr/1-x.md", "«|a|a»|\n«|-|-»|\n«a\n»"),
    ("adr/1-x.md", "# «word »\n\n«a\n\n»"),
    ("adr/1-x.md", "«word »:\n\n«- a\n»"),
    ("adr/1-x.md", "«word »\n\n«-\n\n+\n\n»"),
    ("adr/1-x.md", "«## Decision ¤\n\nText.\n\n## Other ¤\n\n### One\n\nText.\n\n»"),
    ("adr/1-x.md", "«## Part ¤ (rejected)\n\nText.\n\n»"),
    ("adr/1-x.md", "«: Key:\n\n»"),
    ("adr/1-x.md", "Status: «,»«\n[a»"),
    ("adr/1-x.md", "«replaces »"),
    ("adr/1-x.md", "«Supersedes [a]\n\n»[a]: «b».md"),
    ("adr/1-x.md", "<div>«<tr><h1><dt><summary></details>»"),
    ("adr/1-x.md", "<div>«<a ``` ``` »>"),
    ("adr/1-x.md", "</del>\n\n«<del>»"),
    ("adr/1-x.md", "«a.»"),
    ("adr/1-x.md", "«*a [b `c <d ![e ~~f »"),
    ("adr/1-x.md", "«facing a, we decided b and neglected c, »"),
    ("rfcs/1-x.mdx", "«<A>\n\n:::a\n\n{/* »"),
    ("adr/1-x.md", "---\n«k¤: v\n»---\n«## a\n»"),
    ("adr/1-x.md", "---\nmeta:\n«  k¤: v\n»---\n"),
    ("adr/1-x.md", "---\na: [&a [«b,»], «*a,»]\n---\n"),
    ("adr/1-x.md", "---\na: [&a «word», «&b¤ *a,»]\n---\n"),
    ("adr/1-x.md", "---\nfiles: [«a/¤/**,»]\n---\n"),
    ("adr/1-x.md", "+++\n«k¤ = 1\n»+++\n"),
    ("DECISIONS.md", "# «word »\n\n«## D-¤: a\n\nStatus: Accepted\n\n»"),
    ("DECISIONS.md", "|«a|a|»Status|\n|«-|-|»-|\n«|a|\n»"),
    (".claude/rules/a.md", "---\npaths: «[a,{»\n---\nText."),
];

struct Counting;

thread_local!(static ALLOCATED: Cell<usize> = const { Cell::new(0) });

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: each call is passed on to the system's allocator as it is.
#[expect(unsafe_code)]
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATED.set(ALLOCATED.get() + layout.size());
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}

fn expanded(shape: &str, times: usize) -> String {
    let part = |(index, part): (usize, &str)| match index % 2 {
        0 => part.to_owned(),
        _ => (0..times).map(|count| part.replace('¤', &count.to_string())).collect(),
    };
    shape.split(['«', '»']).enumerate().map(part).collect()
}

/// The bytes allocated to read a file, and the reason if the file is refused.
fn cost(path: &str, text: &str) -> (usize, Option<String>) {
    let file = SourceFile { path, context: &FileContext::default(), words: &TeamWords::default() };
    let before = ALLOCATED.get();
    let refusal = file.read(text, None).err();
    (ALLOCATED.get() - before, refusal)
}

/// Whether four times the text costs about four times as much. Quadratic growth would give sixteen.
fn is_in_proportion(path: &str, shape: &str, times: usize) -> bool {
    // The first reading also builds the vocabularies and the patterns.
    cost(path, &expanded(shape, 2));
    let (short, _) = cost(path, &expanded(shape, times));
    let (long, refusal) = cost(path, &expanded(shape, 4 * times));
    long <= 7 * short || (refusal.is_some() && long < 64 << 20)
}

#[test]
fn shapes_that_invite_a_square_cost_in_proportion() {
    let costly = SHAPES.iter().filter(|(path, shape)| !is_in_proportion(path, shape, 120));
    assert_eq!(Vec::from_iter(costly), [&("", ""); 0]);
}

#[test]
fn a_file_that_would_grow_past_a_limit_is_refused_before_it_does() {
    let heading = |mark| format!("{}\n{}\n\n", "h".repeat(200), String::from(mark).repeat(4));
    let deep: String = "=-~^+*#!$%&'(),/;<>?@".chars().map(heading).collect();
    for (path, text, why) in [
        ("a.rst", deep.clone() + &"a\n\n".repeat(40_000), "MiB"),
        ("a.rst", deep + &"a\n".repeat(100_000), "MiB"),
        ("a.md", expanded("«|a»|\n«|-»|\n«a\n»\n", 400).repeat(30), "cells"),
    ] {
        let (bytes, refusal) = cost(path, &text);
        assert!(refusal.is_some_and(|refusal| refusal.contains(why)), "{why}");
        assert!(bytes < 64 << 20, "{why}: {bytes}");
    }
}

#[test]
fn a_log_with_too_many_entries_is_refused() {
    let log = expanded("|ID|Status|\n|-|-|\n«|¤|Final|\n»", crate::base::limits::LOG_ENTRIES + 1);
    assert!(cost("DECISIONS.md", &log).1.is_some_and(|why| why.contains("entries")));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(13), failure_persistence: None, max_shrink_iters: 16, ..ProptestConfig::default() })]

    #[test]
    fn any_repeated_markup_costs_in_proportion(
        path in prop::sample::select(&PATHS[..]),
        parts in [marks(3), marks(3), marks(2), marks(3)],
    ) {
        let [start, one, middle, other] = parts;
        let shape = format!("{start}«{one}»{middle}«{other}»");
        prop_assert!(is_in_proportion(path, &shape, 100), "{:?}", shape);
    }
}
