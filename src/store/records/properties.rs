//! Seeded property tests: records read back as they were written, and the join is a semilattice.

use proptest::collection::{btree_set, vec};
use proptest::option;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

use super::*;
use crate::base::text;
use crate::store::citation::Citation;

/// Pieces of the grammar itself, which are what could break out of a field.
const PIECES: &[&str] = &[
    "\n",
    "\n",
    "\n\n",
    " ",
    "  ",
    "|",
    "\\",
    "pending",
    "none",
    "advisory:",
    "## q-x",
    "# ",
    "- Answer: yes",
    "- Id: abcd",
    "* Version: abcd",
    "## Record",
    "## Earlier version",
    "é日本",
    "Authority: advisory",
    "Applies to: *",
    "<<<<<<< HEAD",
    "<!--",
    "\u{1b}[0m",
    "\r",
    "\t",
    "word",
    "_This decision is retired._",
];

fn prose() -> impl Strategy<Value = String> {
    vec(select(PIECES), 1..7)
        .prop_map(|pieces| text::clean(&pieces.concat()))
        .prop_filter("not blank", |text| !text.is_empty())
}

fn line() -> impl Strategy<Value = String> {
    prose().prop_map(|text| text::one_line(&text))
}

fn stamp() -> impl Strategy<Value = Stamp> {
    (0..3_i64, line()).prop_map(|(day, who)| Stamp::new(day * 86_400, &who))
}

prop_compose! {
    fn question()(
        asked in stamp(), text in line(), options in vec(line(), 0..3),
        recommendation in option::of(line()),
    ) -> StoredQuestion {
        StoredQuestion { asked, text, options, recommendation }
    }
}

prop_compose! {
    fn closure()(closed in stamp(), reason in line(), reply in option::of(prose())) -> Closure {
        Closure { closed, reason, reply, folded_into: None }
    }
}

prop_compose! {
    /// Short positions are common, so that two copies often hold the same version.
    fn version()(
        position in option::weighted(0.9, prop_oneof![prose(), Just("a b".into()), Just("a\nb".into())]),
        advisory in any::<bool>(), applies_to in btree_set(line(), 0..2),
        decided in btree_set(stamp(), 0..2), reason in option::of(line()),
    ) -> Version {
        let authority =
            if advisory && position.is_some() { Authority::Advisory } else { Authority::Binding };
        let statement = Statement { position, authority, applies_to, ..Statement::default() };
        Version { statement, decided, reason, ..Version::default() }
    }
}

prop_compose! {
    fn decision()(
        name in "[a-c]", question in option::weighted(0.8, question()), is_page in any::<bool>(),
        notes in vec((select(&Note::ALL[..]), line()), 0..3), closure in option::of(closure()),
        versions in vec((version(), any::<bool>()), 0..4),
    ) -> Decision {
        let mut decision = Decision::new(Id::derive(["x"]), Slug::from_text(&name).unwrap(), question);
        decision.is_page |= is_page && !versions.is_empty();
        decision.closure = closure.filter(|_| !decision.is_page);
        for (note, value) in notes {
            decision.note(note, &value);
        }
        for (mut version, corrects) in versions {
            if corrects {
                version.supersedes = decision.head_ids();
            }
            decision.add(version);
        }
        decision
    }
}

fn read_back(decision: &Decision) -> Decision {
    let text = render(decision);
    let mut file = parse(&decision.path(false), &text, super::Format::NEWEST).unwrap();
    for written in file.versions {
        assert!(written.is_intact(), "{text}");
        assert!(text.contains(&written.quote), "{text}");
        file.decision.add(written.version);
    }
    file.decision
}

proptest! {
    #![proptest_config(Config {
        cases: 1500,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn a_record_parses_back_to_what_was_rendered(decision in decision()) {
        prop_assert_eq!(read_back(&decision), decision);
    }

    #[test]
fn a_ledger_entry_parses_back_to_what_was_rendered(
        question in question(), answer in option::of(prose()), cited in vec(line().prop_map(Citation::verbatim), 0..3),
    ) {
        let entry = Consultation::new(Slug::from_text("change").unwrap(), 3, question, "ANSWER");
        let entry = Consultation { answer, cited, ..entry };
        prop_assert_eq!(Consultation::parse(&entry.path(), &entry.render()), Ok(entry));
    }

    #[test]
    fn the_join_is_commutative(a in decision(), b in decision()) {
        prop_assert_eq!(a.clone().join(&b), b.join(&a));
    }

    #[test]
    fn the_join_is_associative(a in decision(), b in decision(), c in decision()) {
        prop_assert_eq!(a.clone().join(&b).join(&c), a.join(&b.join(&c)));
    }

    #[test]
    fn the_join_is_idempotent(a in decision()) {
        prop_assert_eq!(a.clone().join(&a), a);
    }

    #[test]
    fn the_join_loses_no_version_and_an_answer_beats_a_discard(a in decision(), b in decision()) {
        let joined = a.clone().join(&b);
        for id in a.versions.keys().chain(b.versions.keys()) {
            prop_assert!(joined.versions.contains_key(id));
            prop_assert!(joined.closure.is_none());
        }
    }

    #[test]
    fn a_suggestion_survives_its_field(text in line(), option in option::of(line())) {
        let suggestion = Mention { text, citation: Some("adr/1".into()), option };
        let mut decision = Decision::new(Id::derive(["x"]), Slug::from_text("x").unwrap(), None);
        decision.note(Note::Suggested, &suggestion.render());
        prop_assert_eq!(decision.mentions(Note::Suggested), [suggestion]);
    }

    #[test]
    fn no_text_makes_the_parser_panic(pieces in vec(select(PIECES), 0..30)) {
        for path in ["queue/x.md", "wiki/x.md"] {
            if let Ok(file) = parse(path, &pieces.concat(), super::Format::NEWEST) {
                prop_assert!(!file.decision.names.is_empty());
            }
        }
    }
}

#[test]
fn fuzzed_records_are_refused_or_can_be_written_again() {
    let typed =
        "## q-a\n- Question: Which?\n- Options: 3 | b c\n- Answer: pending\n  > 2, not sure\n";
    crate::base::fuzz::run(&["format-1/store", "shipd-wiki"], &[typed], |text| {
        let _ = (
            Consultation::parse("ledger/a/q1-b.md", text),
            super::Settings::parse(text),
            super::shipd::blocks(text, text),
        );
        for path in ["queue/a.md", "wiki/a.md"] {
            let Ok(file) = super::parse(path, text, super::Format::NEWEST) else { continue };
            let lines = text.lines().count();
            assert!(
                file.versions
                    .iter()
                    .all(|written| written.lines[0] >= 1 && written.lines[1] <= lines)
            );
            let again = super::parse(
                &file.decision.path(false),
                &super::render(&file.decision),
                super::Format::NEWEST,
            );
            assert_eq!(again.map(|file| file.decision.id), Ok(file.decision.id));
        }
    });
}
