//! The text that a line must have to match a pattern.
//!
//! Compiling a pattern takes longer than checking a whole commit. With these literals, one pass over a file
//! shows which few patterns are worth compiling.

use regex_syntax::hir::{Class, Hir, HirKind};

/// A shorter text is on too many lines to rule any out.
const SHORTEST: usize = 2;

/// Lower-case texts, one of which is in every match of `pattern`. Empty if no such texts are known.
pub fn required_in(pattern: &str) -> Vec<String> {
    let found = regex_syntax::parse(pattern).ok().and_then(|parsed| alternatives(&parsed));
    found.filter(|all| shortest(all) >= SHORTEST).unwrap_or_default()
}

fn alternatives(hir: &Hir) -> Option<Vec<String>> {
    match hir.kind() {
        HirKind::Capture(group) => alternatives(&group.sub),
        HirKind::Repetition(repeated) if repeated.min > 0 => alternatives(&repeated.sub),
        HirKind::Alternation(branches) => {
            branches.iter().map(alternatives).collect::<Option<Vec<_>>>().map(|all| all.concat())
        }
        HirKind::Concat(parts) => {
            let runs = parts.chunk_by(|a, b| exactly(a).is_some() && exactly(b).is_some());
            let of_run = |run: &[Hir]| match run {
                [part] => alternatives(part),
                _ => run.iter().map(exactly).collect::<Option<String>>().map(|text| vec![text]),
            };
            runs.filter_map(of_run).max_by_key(|all| shortest(all))
        }
        _ => exactly(hir).map(|text| vec![text]),
    }
}

/// The only text that `hir` matches, ignoring ASCII case.
fn exactly(hir: &Hir) -> Option<String> {
    match hir.kind() {
        HirKind::Literal(literal) => str::from_utf8(&literal.0).ok().map(str::to_ascii_lowercase),
        HirKind::Class(Class::Unicode(class)) => match class.ranges() {
            // Ignoring case, "k" and "s" also match a non-ASCII letter, so they end a literal run.
            [upper, lower] if upper.len() + lower.len() == 2 => {
                upper.start().eq_ignore_ascii_case(&lower.start()).then(|| lower.start().into())
            }
            _ => None,
        },
        _ => None,
    }
}

fn shortest(texts: &[String]) -> usize {
    texts.iter().map(String::len).min().unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::required_in;

    #[test]
    fn the_longest_certain_text_is_chosen() {
        assert_eq!(required_in(r"^\s*import\s+(Moment|dayjs)x?"), ["import"]);
        assert_eq!(required_in(r"\b(?:eval|Function)\("), ["eval", "function"]);
        assert_eq!(required_in("(?i)ToDo"), ["todo"]);
        assert!(required_in(r"print|\d+").is_empty() && required_in("(abc)*").is_empty());
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]
        #[test]
        fn no_matching_line_is_ruled_out(
            pattern in r"(\(\?i\))?([abK]{1,2}|\([abK]{2}\|[abK]{0,2}\)|\[aA\]|\[ab\]|[?*+|.]){1,5}",
            line in "[abkABK\u{212a}]{0,6}",
        ) {
            if regex::Regex::new(&pattern).is_ok_and(|regex| regex.is_match(&line)) {
                let texts = required_in(&pattern);
                let line = line.to_ascii_lowercase();
                prop_assert!(texts.is_empty() || texts.iter().any(|text| line.contains(text)));
            }
        }
    }
}
