//! The caller as reader, and `check-verdict`: one check, whoever proposes the reading.

use serde_json::json;

use crate::harness::*;

pub const PARAPHRASE: &str = "'Where does the ledger data end up?' -o PostgreSQL -o MySQL";
pub const QUOTE: &str = "We will use PostgreSQL as our database.";

#[test]
fn a_number_with_another_sign_is_not_the_answer() {
    let repo = Repo::new();
    let question = "'Which version bound do we use?'";
    repo.ok(&format!("record {question} '>=2.0' --slug bound"));
    assert_eq!(repo.verdict(&format!("{question} -o '>=2.0' -o any"))["option"], ">=2.0");
    for reading in ["", "--cite bound --quote '>=2.0' --choice '<2.0'"] {
        assert!(
            repo.verdict(&format!("{question} -o '<2.0' -o any {reading}"))["option"].is_null()
        );
    }
}

pub fn repo_with_record() -> Repo {
    let repo = Repo::new();
    let record = adr(
        "Ledger data",
        "Accepted",
        "We will use PostgreSQL\nas our database. Never shard it by hand.",
    );
    repo.commit(&[
        ("adr/0001-db.md", &record),
        ("adr/0002-old.md", &adr("Queue", "Superseded", "We will use Kafka.")),
    ]);
    repo
}

fn claimed(citation: &str, quote: &str) -> String {
    format!("ANSWER\nSome position.\nCited: {citation}\nEvidence: {citation} — \"{quote}\"\n")
}

#[test]
fn a_true_quote_gives_an_answer_that_is_not_stored() {
    let repo = repo_with_record();
    assert_eq!(repo.position(PARAPHRASE), None);
    let printed = repo
        .ok(&format!("ask {PARAPHRASE} --cite adr/0001-db --quote '{QUOTE}' --choice postgresql"));
    assert_eq!(
        printed,
        format!(
            "ANSWER\n{QUOTE}\nOption: PostgreSQL\nCited: adr/0001-db\nEvidence: adr/0001-db — \"{QUOTE}\"\nRead-by: caller\n"
        )
    );
    assert_eq!((repo.position(PARAPHRASE), repo.commits()), (None, 1));
}

#[test]
fn a_reading_that_fails_the_check_is_insufficient_and_says_why() {
    let repo = repo_with_record();
    for (reading, reason) in [
        ("adr/0001-db --quote 'We will use MySQL'", "the quote is not in"),
        ("adr/0001-db --quote 'Something had to be chosen.'", "states no position"),
        ("adr/0002-old --quote 'We will use Kafka.'", "Superseded"),
        ("adr/0009-none --quote x", "no committed document"),
        ("adr/0001-db --quote 'use PostgreSQL' --choice MySQL", "backs \"PostgreSQL\""),
        ("adr/0001-db --quote 'use PostgreSQL' --choice Oracle", "not one of the options"),
    ] {
        repo.run(&format!("ask {PARAPHRASE} --no-queue --cite {reading}"))
            .exits(0)
            .prints("INSUFFICIENT")
            .complains(reason);
    }
}

#[test]
fn a_quote_cannot_leave_its_negation_behind() {
    let reading = "'Can ledger data be split up?' --cite adr/0001-db --quote 'shard it by hand'";
    assert_eq!(repo_with_record().position(reading).as_deref(), Some("Never shard it by hand."));
}

#[test]
fn a_quote_keeps_the_heading_and_the_sentence_that_qualify_it() {
    let repo = Repo::without_store();
    let guide = "## Don't\n\n- Use floats for money.\n\n## Tools\n\n- ~~Use Yarn for packages.~~\n- Use Jest for tests. (No longer true.)\n\nBad:\n\n- Use lodash for cloning.\n";
    repo.commit(&[("AGENTS.md", guide)]);
    for (subject, option, position) in [
        ("money", "floats", Some("Don't: Use floats for money.")),
        ("packages", "Yarn", None),
        ("tests", "Jest", Some("Use Jest for tests. (No longer true.)")),
        ("cloning", "lodash", Some("Bad: Use lodash for cloning.")),
    ] {
        let question = format!("'What do we use for {subject}?' -o {option} -o other");
        assert_eq!(repo.position(&question), None, "{subject}");
        assert_eq!(
            repo.position(&format!("{question} --cite AGENTS.md --quote 'Use {option}'"))
                .as_deref(),
            position
        );
    }
    let reversed = "ask 'Which type?' -o floats -o cents --cite AGENTS.md --quote 'Use floats' --choice floats";
    repo.run(reversed).prints("INSUFFICIENT").complains("turns \"floats\" down");
}

#[test]
fn a_conflict_is_seen_with_no_options_too() {
    let repo = Repo::new();
    repo.commit(&[("AGENTS.md", "Indent shell scripts with tabs.\n")]);
    repo.ok("record 'Which whitespace do shell scripts get?' 'Indent shell scripts with spaces.'");
    assert_eq!(
        column(&repo.verdict("'Which whitespace do shell scripts get?'")["conflicts"], "citation")
            .len(),
        2
    );
    repo.pipe("check-verdict", claimed("doc/AGENTS.md", "Indent shell scripts with tabs."))
        .exits(1);

    for line in [
        "ask 'Do we sign tags?' --slug a",
        "discard a -m later",
        "ask 'Do we sign tags?' --slug b",
        "answer a 'Yes always'",
    ] {
        repo.ok(line);
    }
    repo.run("answer b 'No never'").exits(1).complains("goes against queue q-a");
    repo.edit_store(|store| store.replace("queue/b.md", "Answer: pending", "Answer: No never"));
    assert_eq!(repo.position("'Do we sign tags?'"), None);
}

#[test]
fn check_verdict_demotes_a_position_with_another_amount_than_its_evidence() {
    let verdict = claimed("queue q-retention", "30 days");
    let repo = Repo::with_answer();
    repo.pipe("check-verdict", verdict.replace("Some position", "Keep them for 30d")).exits(0);
    repo.pipe("check-verdict", verdict.replace("Some position", "Keep them for 7 days"))
        .exits(1)
        .complains("another amount");
}

#[test]
fn a_reading_of_a_pending_question_becomes_a_suggestion_and_no_more() {
    let repo = repo_with_record();
    repo.ok(&format!("ask {PARAPHRASE}"));
    for _ in 0..2 {
        repo.run(&format!(
            "ask {PARAPHRASE} --cite adr/0001-db --quote '{QUOTE}' --choice PostgreSQL"
        ))
        .prints("ANSWER");
    }
    assert_eq!(
        repo.json("pending")[0]["suggestions"],
        json!([{"text": QUOTE, "citation": "adr/0001-db", "option": "PostgreSQL"}])
    );
    assert_eq!((repo.position(PARAPHRASE), repo.commits()), (None, 3));
}

#[test]
fn check_verdict_passes_what_ask_prints_in_either_form() {
    let repo = Repo::with_answer();
    for line in [
        format!("ask {RETENTION}"),
        format!("ask {RETENTION} --json"),
        "ask 'Which font?' -o a -o 'b | c'".to_owned(),
    ] {
        let verdict = repo.ok(&line);
        assert_eq!(repo.pipe("check-verdict", &verdict).exits(0).stdout, verdict);
    }
    repo.pipe("check-verdict", "Sure, here it is").exits(2).complains("not a verdict");
}

#[test]
fn check_verdict_demotes_what_is_missing_or_false() {
    let repo = repo_with_record();
    repo.pipe(
        "check-verdict",
        claimed("adr/0001-db", "We will use\r\nPostgreSQL as our database."),
    )
    .exits(0)
    .prints("ANSWER");
    for (verdict, reason) in [
        (format!("ANSWER\nx\nEvidence: adr/0001-db — \"{QUOTE}\""), "no Cited line"),
        ("ANSWER\nx\nCited: adr/0001-db".to_owned(), "no Evidence line"),
        (claimed("[[nothing]]", QUOTE), "no question or page"),
        (claimed("adr/0002-old", "We will use Kafka."), "Superseded"),
        (claimed("adr/0001-db", "We will use MySQL"), "the quote is not in"),
        (claimed("adr/0001-db", ""), "the quote is not in"),
        (claimed("adr/0001-db", QUOTE) + "Cited: adr/0009-none", "no committed document"),
    ] {
        let run = repo.pipe("check-verdict", verdict).exits(1).complains(reason);
        assert!(run.stdout.starts_with("INSUFFICIENT\n"));
    }
}

#[test]
fn check_verdict_restores_a_dropped_authority() {
    let repo = Repo::with_question();
    repo.ok("answer retention '30 days' --advisory");
    repo.pipe("check-verdict", claimed("queue q-retention", "30 days"))
        .exits(0)
        .prints("30 days\nAuthority: advisory\n");
}

#[test]
fn a_true_quote_is_demoted_if_it_is_in_conflict_overruled_or_for_other_paths() {
    let repo = Repo::new();
    repo.set_clock(1);
    repo.ok("record 'Which database do we use?' MySQL --slug mysql");
    // The record is the older of the two, or it would prevail.
    repo.set_clock(0);
    repo.commit(&[("adr/0001-db.md", &adr("Database", "Accepted", QUOTE))]);
    repo.pipe("check-verdict", claimed("adr/0001-db", QUOTE))
        .exits(1)
        .prints("Conflict: [[mysql]]");
    repo.pipe("check-verdict", claimed("[[mysql]]", "MySQL"))
        .exits(1)
        .prints("Conflict: adr/0001-db");
    assert_eq!(repo.position(&format!("{PARAPHRASE} --cite adr/0001-db --quote '{QUOTE}'")), None);

    repo.ok("teach mysql --overrules adr/0001-db -m moved");
    repo.pipe("check-verdict", claimed("adr/0001-db", QUOTE))
        .exits(1)
        .complains("[[mysql]] overrules it");

    repo.ok("record 'Which font?' Inter --applies-to 'web/**'");
    repo.pipe("check-verdict --path api/main.rs", claimed("[[font]]", "Inter"))
        .exits(1)
        .complains("applies only to web/**");
    repo.pipe("check-verdict", claimed("[[font]]", "Inter")).exits(0).prints("Authority: advisory");
}

fn repo_with_rules() -> Repo {
    let repo = Repo::new();
    let rules = "- We will keep audit logs for seven years.\n- We never log access tokens.\n- Format code with Prettier.\n- Staging may be wiped at any time.\n- The database is PostgreSQL.\n";
    repo.commit(&[("AGENTS.md", rules)]);
    repo
}

#[test]
fn a_true_quote_binds_only_where_it_is_close_and_does_not_go_against_the_choice() {
    let repo = repo_with_rules();
    let drop = "'May we drop the production database?' -o yes -o no";
    let log = "'Is it fine to log access tokens in tests?' -o yes -o no";
    let kept = "We will keep audit logs for seven years.";
    let never = "We never log access tokens.";
    for (question, quote, choice, reason) in [
        (drop, kept, "yes", "not close"),
        (drop, kept, "no", "not close"),
        (drop, "The database is PostgreSQL.", "yes", "not close"),
        (log, never, "yes", "turns \"yes\" down"),
        (log, never, "no", ""),
        (
            "'May I reset staging and wipe its data?' -o yes -o no",
            "Staging may be wiped",
            "yes",
            "",
        ),
        (
            "'When do audit records go?' -o '1 year' -o '7 years'",
            kept,
            "1 year",
            "backs \"7 years\"",
        ),
        ("'When do audit records go?' -o '1 year' -o '2 years'", kept, "1 year", "may not fit"),
        ("'When do audit records go?' -o '1 year' -o '7 years'", kept, "7 years", ""),
        (
            "'What formats our code?' -o Biome -o dprint",
            "Format code with Prettier.",
            "Biome",
            "never mentions",
        ),
    ] {
        let verdict = repo
            .verdict(&format!("{question} --cite AGENTS.md --quote '{quote}' --choice '{choice}'"));
        let is_denied = reason.starts_with("turns") || reason.starts_with("backs");
        let authority = if reason.is_empty() { "binding" } else { "advisory" };
        assert_eq!(verdict["authority"].as_str(), (!is_denied).then_some(authority), "{verdict}");
        assert_has(verdict["reason"].as_str().unwrap_or_default(), reason);
    }
}

#[test]
fn a_no_to_the_recorded_question_is_no_yes_to_it_in_other_words() {
    let repo = Repo::new();
    repo.ok("record 'May we deploy on Fridays?' 'No.' --slug friday");
    let claim = |choice| {
        repo.position(&format!(
            "'Is a Friday deploy okay?' -o yes -o no --cite friday --quote No --choice {choice}"
        ))
    };
    assert_eq!([claim("yes"), claim("no")], [None, Some("No.".to_owned())]);
}

#[test]
fn check_verdict_prints_only_a_position_that_its_evidence_states() {
    let repo = repo_with_rules();
    let never = "We never log access tokens.";
    let verdict = |position| claimed("doc/AGENTS.md", never).replace("Some position.", position);
    for (flags, position, reason) in [
        ("--question 'May we log access tokens?'", "Yes.", "opposite"),
        ("", "Yes, log the access tokens.", "opposite"),
        ("", "Drop the production database.", "about something else"),
    ] {
        repo.pipe(&format!("check-verdict {flags}"), verdict(position)).exits(1).complains(reason);
    }
    repo.pipe("check-verdict --question 'May we drop the database?'", verdict("Go ahead."))
        .prints(&format!("ANSWER\n{never}\nAuthority: advisory\n"));
    for position in ["No, keep tokens out of the logs.", "Tokens are welcome in logs."] {
        repo.pipe("check-verdict", verdict(position))
            .exits(0)
            .prints(&format!("ANSWER\n{never}\n"));
    }
}

/// [`RABBIT`] is under a heading that is not understood.
fn repo_with_unknown_section(decision: &str) -> Repo {
    let repo = Repo::new();
    let record = format!("# Billing\n\n## Elenenler\n\n{RABBIT}\n\n## Decision\n\n{decision}\n");
    repo.commit(&[("adr/1-a.md", &record)]);
    repo
}

#[test]
fn a_passage_that_is_not_known_to_decide_is_advisory_to_every_command() {
    let repo = repo_with_unknown_section("Each invoice is sent once.");
    let reason = "it is under \"Elenenler\", which is not known to decide";
    assert_eq!(repo.position(BROKER), None);
    assert_eq!(repo.citing("adr/1-a", ""), format!("advisory: {reason}"));

    let found = repo.json(&format!("lookup {BROKER}"));
    let passages = found["passages"].as_array().unwrap().iter();
    let authority_of = |quote: &str| {
        passages.clone().find(|passage| passage["quote"] == quote).unwrap()["authority"].clone()
    };
    assert_eq!(authority_of(RABBIT), "advisory");
    assert_eq!(authority_of("Each invoice is sent once."), "binding");

    assert_eq!(column(&repo.json("list RabbitMQ"), "authority"), ["advisory"]);
    assert_eq!(column(&repo.json("list"), "authority"), ["binding"]);
    repo.pipe("check-verdict", claimed("adr/1-a", RABBIT).replace("Some position.", RABBIT))
        .prints("Authority: advisory");
}

#[test]
fn words_that_the_decision_repeats_bind() {
    assert_eq!(repo_with_unknown_section(RABBIT).citing("adr/1-a", ""), "binding");
}

#[test]
fn a_quote_that_runs_on_into_an_advisory_block_is_advisory() {
    let repo = Repo::new();
    let quote = format!("{RABBIT}\n\n**Elenenler**\n\nWe use Kafka for billing events.");
    repo.commit(&[("adr/1-a.md", &adr("Billing", "Accepted", &quote))]);
    assert_eq!(repo.citing("adr/1-a", ""), "binding");
    let verdict = repo.verdict(&format!("{BROKER} --cite adr/1-a --quote {}", quoted(&quote)));
    assert_ne!(verdict["authority"], "binding");
}

#[test]
fn a_span_that_asciidoc_strikes_out_cannot_be_quoted() {
    for (struck, kept, standing) in [(RABBIT, "No.", "refused"), ("No.", RABBIT, "binding")] {
        let repo = Repo::new();
        let record = format!("= Billing\n\n== Decision\n\n[.line-through]#{struck}# {kept}\n");
        repo.commit(&[("adr/1-a.adoc", &record)]);
        assert!(repo.citing("adr/1-a", "").starts_with(standing), "{record}");
    }
}
