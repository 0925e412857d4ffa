//! `inbox` and `ask -i`, through a real pseudo-terminal.

use crate::harness::*;
use crate::knowledge::evidence::{PARAPHRASE, QUOTE, repo_with_record};

const PROMPT: &str = "Answer";
const CONFIRMATION: &str = "Choice:";

#[test]
fn the_inbox_shows_a_call_in_full_and_enter_approves_nothing() {
    let gated = GatedRun::granted();
    let long = format!("make {}  last", "x".repeat(300));
    let other = "cargo add left-pad";
    gated.park(&long);
    gated.park(other);
    let mut terminal = Terminal::run(&gated.repo, "inbox");
    terminal.sees(&long).on("Ruling", "\r").on("Ruling", "y\r").sees("Approved");
    terminal.sees(other).on("Ruling", "never\r").on("instead?", "Use std.\r");
    assert_has(&terminal.rest(), "Standing: Bash(cargo add left-pad)");
    assert_eq!([gated.bash(&long), gated.bash(other)], ["APPROVE", "DENY"]);
}

#[test]
fn one_key_confirms_what_was_picked_in_an_agents_dialog() {
    let repo = Repo::with_question();
    crate::agents::claude_hooks::reply(&repo, "90 days", serde_json::json!({}));
    let mut terminal = Terminal::run(&repo, "inbox");
    terminal.sees("Confirm \"90 days\" for the whole team").on(PROMPT, "\r");
    assert_has(&terminal.rest(), "Nothing is pending.");
    assert_eq!(repo.position(RETENTION).as_deref(), Some("90 days"));
}

#[test]
fn an_enter_never_reaches_the_next_question() {
    let repo = Repo::new();
    repo.ok("ask 'Which cache?' -o Redis -o Valkey");
    repo.ok("ask 'Which font?' -o Inter -o Lato");
    repo.ok("capture font Lato");
    let mut terminal = Terminal::run(&repo, "inbox");
    terminal.on(PROMPT, "2\r").on(CONFIRMATION, "o\r\r").sees("Confirm \"Lato\"");
    terminal.on(PROMPT, "q\r").rest();
    assert_eq!(
        (repo.json("list"), repo.pending()),
        (serde_json::json!([]), vec!["q-font".to_owned()])
    );
}

#[test]
fn a_binding_answer_is_relayed_with_no_dialog() {
    assert!(
        Terminal::run(&Repo::with_answer(), &format!("ask -i {RETENTION}"))
            .rest()
            .starts_with("ANSWER\n30 days\n")
    );
}

#[test]
fn insufficient_is_one_dialog_with_the_recommendation_first() {
    let repo = Repo::new();
    let mut terminal = Terminal::run(&repo, &format!("ask -i {RETENTION} -r '90 days'"));
    terminal
        .sees("1  90 days (recommended)")
        .on(PROMPT, "\r")
        .sees("Reply: 90 days")
        .on(CONFIRMATION, "\r");
    assert_has(&terminal.rest(), "ANSWER\n90 days\n");
    assert_eq!(repo.position(RETENTION).as_deref(), Some("90 days"));
}

#[test]
fn advice_is_put_first_cited_and_taken_by_one_key() {
    let repo = Repo::with_question();
    repo.ok("answer retention '30 days' --advisory");
    let mut terminal = Terminal::run(&repo, &format!("ask -i {RETENTION} -r '7 days'"));
    assert_has(
        &terminal.sees("1  Follow queue q-retention").on(PROMPT, "\r").rest(),
        "Reply: 30 days",
    );
    assert_eq!(repo.commits(), 3);
}

#[test]
fn a_typed_answer_wins_over_advice_whether_or_not_it_is_kept() {
    let repo = Repo::with_question();
    repo.ok("answer retention '30 days' --advisory");
    let typed = |key| {
        Terminal::run(&repo, &format!("ask -i {RETENTION}"))
            .on(PROMPT, "a year\r")
            .on(CONFIRMATION, key)
            .rest()
    };
    let once = typed("o\r");
    assert!(once.contains("INSUFFICIENT") && once.contains("Reply: a year"), "{once}");
    assert_eq!(repo.position(RETENTION).as_deref(), Some("30 days"));
    assert_has(&typed("b\r"), "ANSWER\na year\n");
    assert_eq!(repo.position(RETENTION).as_deref(), Some("a year"));
}

#[test]
fn with_no_store_a_reply_holds_for_the_caller_alone() {
    let repo = Repo::without_store();
    let mut terminal = Terminal::run(&repo, &format!("ask -i {RETENTION}"));
    assert_has(
        &terminal.sees("not recorded").on(PROMPT, "b\r").rest(),
        "Queued: none\nReply: 90 days",
    );
}

#[test]
fn an_answer_is_kept_unless_one_key_drops_it() {
    for (key, authority) in [("\r", Some("binding")), ("a\r", Some("advisory")), ("o\r", None)] {
        let repo = Repo::new();
        repo.ok("ask 'How should I merge branches?'");
        Terminal::run(&repo, "inbox")
            .on(PROMPT, "always squash-merge\r")
            .on(CONFIRMATION, key)
            .rest();
        assert_eq!(repo.verdict("'How should I merge branches?'")["authority"].as_str(), authority);
        assert!(repo.pending().is_empty());
    }
}

#[test]
fn the_inbox_takes_conflicts_first_and_then_the_oldest() {
    let repo = Repo::with_question();
    Run::of(repo.oracle("ask 'Which font?'").env("GIT_AUTHOR_DATE", "2020-01-01T00:00:00Z"))
        .exits(0);
    repo.commit(&[
        ("AGENTS.md", "Use MySQL as the database.\n"),
        ("CLAUDE.md", "Use PostgreSQL as the database.\n"),
    ]);
    repo.ok("ask 'Which database do we use?' -o MySQL -o PostgreSQL");
    let mut terminal = Terminal::run(&repo, "inbox");
    terminal
        .sees("[1/3] q-database")
        .on(PROMPT, "2\r")
        .on("Why?", "\r")
        .sees("Overrules: doc/AGENTS.md");
    terminal.sees("[2/3] q-font").on(PROMPT, "d\r").on("Why?", "obsolete\r");
    assert_has(
        &terminal.sees("[3/3] q-retention").on(PROMPT, "s\r").rest(),
        "1 question still pending",
    );
    assert_eq!(
        repo.verdict("'Which database do we use?' -o MySQL -o PostgreSQL")["option"],
        "PostgreSQL"
    );
    repo.run("wait font").exits(1).prints("obsolete");
}

#[test]
fn a_passage_that_a_person_picks_is_stored_as_another_wording() {
    let repo = Repo::with_answer();
    let reworded = "'When are audit logs purged?'";
    repo.ok(&format!("ask {reworded} --slug purge"));
    Terminal::run(&repo, "inbox")
        .sees("1  It is settled by queue q-retention")
        .on(PROMPT, "1\r")
        .on("Choice:", "u\r")
        .on(PROMPT, "1\r")
        .on("Choice:", "\r")
        .rest();
    assert_has(&repo.stored("queue/retention.md"), "- Also asked: When are audit logs purged?");
    assert_eq!(repo.position(reworded).as_deref(), Some("30 days"));
    repo.run("wait purge").exits(0).prints("Reply: 30 days");
}

#[test]
fn a_suggestion_is_confirmed_by_one_key_and_falls_with_its_source() {
    let repo = repo_with_record();
    repo.ok(&format!("ask {PARAPHRASE}"));
    repo.ok(&format!("ask {PARAPHRASE} --cite adr/0001-db --quote '{QUOTE}'"));
    Terminal::run(&repo, "inbox").sees("1  Confirm").on(PROMPT, "\r").rest();
    let verdict = repo.verdict(PARAPHRASE);
    assert_eq!(
        [&verdict["option"], &verdict["read_by"], &verdict["cited"][1]],
        ["PostgreSQL", "builtin", "adr/0001-db"]
    );
    repo.replace("adr/0001-db.md", "Accepted", "Superseded");
    repo.commit(&[]);
    assert_eq!(repo.position(PARAPHRASE), None);
}

#[test]
fn old_questions_are_discarded_in_bulk() {
    let repo = Repo::with_question();
    for question in ["font", "size"] {
        Run::of(
            repo.oracle(&format!("ask 'Which {question}?'"))
                .env("GIT_AUTHOR_DATE", "2020-01-01T00:00:00Z"),
        )
        .exits(0);
    }
    let before = repo.commits();
    let mut terminal = Terminal::run(&repo, "inbox");
    terminal
        .on(PROMPT, "o\r")
        .on("days old?", "30\r")
        .on("q-font, q-size?", "y\r")
        .sees("q-retention")
        .on(PROMPT, "q\r")
        .rest();
    assert_eq!((repo.pending(), repo.commits()), (vec!["q-retention".to_owned()], before + 1));
}

#[test]
fn ctrl_c_loses_nothing_and_a_refusal_does_not_end_the_dialog() {
    let repo = Repo::with_question();
    for question in ["size", "weight"] {
        repo.ok(&format!("ask 'Which {question}?'"));
    }
    let mut terminal = Terminal::run(&repo, "inbox");
    terminal.sees("[1/3]").sees(PROMPT);
    repo.ok("answer retention '7 days'");
    terminal
        .on("", "2\r")
        .on(CONFIRMATION, "\r")
        .sees("already answered")
        .sees("q-size")
        .on(PROMPT, "large\r")
        .on(CONFIRMATION, "b\r");
    terminal.sees("q-weight").on(PROMPT, "half typed\u{3}").rest();
    assert_eq!(
        (repo.pending(), repo.position("'Which size?'")),
        (vec!["q-weight".to_owned()], Some("large".to_owned()))
    );
}

#[test]
fn with_no_terminal_it_exits_with_a_hint() {
    let repo = Repo::with_question();
    repo.run("inbox").exits(1).complains("git oracle answer");
    repo.run(&format!("ask -i {RETENTION}"))
        .exits(1)
        .prints("Queued: q-retention")
        .complains("git oracle inbox");
}

#[test]
fn among_numbers_a_typed_number_is_shown_as_what_it_will_record() {
    for (typed, meant) in [("#1", "3"), ("5", "5"), ("#2", "5"), ("=1", "1"), ("4", "4")] {
        let (repo, _, _) = Repo::new().team();
        let question = "'How many replicas do we run?' -o 3 -o 5";
        repo.ok(&format!("ask {question}"));
        let mut terminal = Terminal::run(&repo, "inbox");
        terminal
            .on(PROMPT, &format!("{typed}\r"))
            .sees(&format!("Reply: {meant}"))
            .on(CONFIRMATION, "b\r");
        assert_has(&terminal.rest(), "Not shared yet: 2 changes.");
        assert_eq!(repo.position(question).as_deref(), Some(meant));
    }
}

#[test]
fn every_deliberate_answer_is_citable_from_a_second_clone() {
    let (first, second, _) = Repo::new().team();
    let mut expected = Vec::new();
    for case in include_str!("../../eval/inbox.jsonl").lines() {
        let case: serde_json::Value = serde_json::from_str(case).unwrap();
        let [question, typed] = ["question", "typed"].map(|key| case[key].as_str().unwrap());
        let options: Vec<&str> =
            case["options"].as_array().unwrap().iter().map(|one| one.as_str().unwrap()).collect();
        let asked = options
            .iter()
            .fold(quoted(question), |line, option| format!("{line} --option={}", quoted(option)));
        first.ok(&format!("ask {asked}"));
        Terminal::run(&first, "inbox")
            .on("Answer:", &format!("{typed}\r"))
            .on(CONFIRMATION, "\r")
            .rest();
        let place = if typed == "the second one" {
            Some(2)
        } else {
            typed.replace('y', "1").parse::<usize>().ok()
        };
        let picked = place.and_then(|number| options.get(number - 1));
        expected.push((asked, picked.unwrap_or(&typed).to_lowercase()));
    }
    converge(&[&first, &second]);
    for (asked, answer) in expected {
        assert_eq!(
            second.position(&asked).map(|position| position.to_lowercase()),
            Some(answer),
            "{asked}"
        );
    }
}
