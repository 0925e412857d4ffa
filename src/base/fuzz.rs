//! Fuzzes our own parsers with random mutations of real files. No parser may panic.
//!
//! To run more cases: `FUZZ_CASES=200000 cargo test --release --bins fuzz`.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};

const SPLINTERS: &[&str] = &[
    "\n",
    "\n\n",
    " ",
    "    ",
    "\t",
    "é",
    "İ",
    "ß",
    "漢",
    "😀",
    "\u{301}",
    "\u{a0}",
    "\\",
    "`",
    "```",
    "*",
    "**",
    "_",
    "|",
    ":",
    "::",
    "- ",
    "#",
    "## ",
    "====",
    "----",
    "+--+",
    "|===",
    ".. ",
    "[",
    "]",
    "[[",
    "]]",
    "(",
    ")",
    "{",
    "}",
    "<",
    ">",
    "<!--",
    "\"",
    "'",
    "$",
    "$(",
    "<<",
    "&",
    ";",
    "=",
    "?",
    ".",
    ",",
    "99999999999999999999",
    "pending",
    "not ",
    "Status: ",
    "Superseded by ",
];

/// Gives `parse` mutations of `samples`, and of the files under these `folders` of `testrepos/`.
pub fn run(folders: &[&str], samples: &[&str], parse: impl Fn(&str)) {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("testrepos");
    let mut files: Vec<_> = folders
        .iter()
        .flat_map(|folder| super::files::under(&root.join(folder)).unwrap())
        .collect();
    files.sort();
    let texts = files
        .iter()
        .map(|file| std::fs::read_to_string(file).unwrap())
        .chain(samples.iter().map(|&sample| sample.to_owned()));
    let corpus: Vec<Vec<char>> = texts.map(|text| text.chars().take(2000).collect()).collect();
    let mut random = TestRng::from_seed(RngAlgorithm::ChaCha, &[1; 32]);
    let mut below = |limit: usize| random.random_range(0..limit);
    for _ in 0..std::env::var("FUZZ_CASES").map_or(200, |cases| cases.parse().unwrap()) {
        let mut text = corpus[below(corpus.len())].clone();
        for _ in 0..=below(8) {
            let start = below(text.len() + 1);
            let other = &corpus[below(corpus.len())];
            let end = (start + below(3) * below(20)).min(text.len());
            let from = below(other.len() + 1);
            let inserted: Vec<char> = match below(4) {
                0 => Vec::new(),
                1 => other[from..].iter().take(below(80)).copied().collect(),
                _ => SPLINTERS[below(SPLINTERS.len())].chars().collect(),
            };
            text.splice(start..end, inserted);
        }
        let text = String::from_iter(text);
        assert!(catch_unwind(AssertUnwindSafe(|| parse(&text))).is_ok(), "it failed on {text:?}");
    }
}
