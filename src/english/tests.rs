//! One small case for each kind of reading, and for each kind of mistake.

use super::*;

/// A question followed by its options, all between bars.
fn question(line: &str) -> (Question, Vec<String>) {
    let mut parts = line.split(" | ").map(str::to_owned);
    let (text, options) = (parts.next().unwrap(), parts.collect::<Vec<_>>());
    (Question::new(&text, &options), options)
}

/// The option that is found, "own words" for an answer that is none, or "-" for an abstention.
fn outcome(options: &[String], result: Result<Finding, Objection>) -> String {
    result.map_or("-".to_owned(), |finding| {
        finding.option.map_or("own words".to_owned(), |index| options[index].clone())
    })
}

#[track_caller]
fn assert_reads(setting: &Setting, cases: &[(&str, &str, &str)]) {
    for (asked, sentence, expected) in cases {
        let (question, options) = question(asked);
        let result = prove(&question, sentence, setting);
        assert_eq!(outcome(&options, result.clone()), *expected, "{asked}\n{sentence}\n{result:?}");
    }
}

const CACHE: &str = "What do we use for caching? | Redis | Memcached";
const LOGS: &str = "How long do we keep audit logs? | 30d | 90d";

#[test]
fn the_winner_is_told_from_the_loser() {
    assert_reads(
        &Setting::default(),
        &[
            (CACHE, "Use Redis for caching, never Memcached.", "Redis"),
            (CACHE, "Instead of Redis, use Memcached for caching.", "Memcached"),
            (CACHE, "Prefer Memcached over Redis for caching.", "Memcached"),
            (CACHE, "Caching moves from Redis to Memcached.", "Memcached"),
            (
                CACHE,
                "In the context of caching, facing a bill we could not pay, we decided for Redis and neglected Memcached, accepting more upkeep.",
                "Redis",
            ),
            (CACHE, "Avoid Redis for caching.", "-"),
            (CACHE, "❌ Use Redis for caching.", "-"),
            (CACHE, "Redis is overkill for caching.", "-"),
            (CACHE, "Redis is used for caching.", "Redis"),
            (CACHE, "Use Redis or Memcached for caching.", "-"),
            (LOGS, "Audit log retention is cut from 90 days to 30 days.", "30d"),
        ],
    );
}

#[test]
fn what_does_not_commit_is_no_answer() {
    assert_reads(
        &Setting::default(),
        &[
            (CACHE, "We might use Redis for caching.", "-"),
            (CACHE, "We previously used Redis for caching.", "-"),
            (CACHE, "A vendor said we should use Redis for caching.", "-"),
            (CACHE, "Use Redis for caching in some cases.", "-"),
            (CACHE, "If the budget grows, use Redis for caching.", "-"),
            (CACHE, "Use Redis for caching, except on the edge.", "-"),
            (CACHE, "GIVEN Redis is used for caching\n- WHEN it stops\n- THEN reads go on", "-"),
            (CACHE, "Use Redis for queues, because caching is elsewhere.", "-"),
        ],
    );
}

#[test]
fn a_neighbouring_subject_is_another_decision() {
    assert_reads(
        &Setting::default(),
        &[
            (LOGS, "Keep access logs for 90 days.", "-"),
            (LOGS, "Keep logs for 90 days.", "-"),
            ("How long do we keep logs? | 30d | 90d", "Keep audit logs for 90 days.", "-"),
            (
                "How long are invoices kept? | 30d | 90d",
                "Invoice drafts are kept for 90 days.",
                "-",
            ),
            ("Which log format do we use?", "Keep logs for 90 days.", "-"),
            ("Which log format do we use?", "Send logs to Datadog.", "-"),
            ("Which logging library do we use? | Winston | Pino", "Use JSON for logging.", "-"),
            (
                "Which port should the app use? | 80 | 8080",
                "The dashboard SHALL use port 8080.",
                "-",
            ),
            (
                "Which release do breaking changes go in? | minor | major",
                "Non-breaking changes go in a minor release.",
                "-",
            ),
            (LOGS, "Keep all logs for 90 days.", "90d"),
        ],
    );
}

#[test]
fn a_number_must_measure_what_was_asked() {
    assert_reads(
        &Setting::default(),
        &[
            (LOGS, "Audit logs are kept for ninety days.", "90d"),
            (
                "When are audit logs deleted? | after 30d | after 90d",
                "Audit logs are deleted after 90 days.",
                "after 90d",
            ),
            (
                "What is the size limit for uploads? | 5 MB | 10 MB",
                "Uploads are limited to 10MB.",
                "10 MB",
            ),
            (
                "How big can a patch be? | 200 lines | 400 lines",
                "A patch needs two approvals.",
                "-",
            ),
            (
                "Who approves refunds under 50 euros? | support | finance",
                "Finance approves refunds over 50 euros.",
                "-",
            ),
            ("How many uploads are allowed? | 5 | 10", "Uploads of 10 MB are allowed.", "-"),
            (
                "How many jobs does the queue hold? | 5 | 10",
                "The queue holds 10 jobs per second.",
                "-",
            ),
            (
                "What timeout should webhooks use? | 5s | 30s",
                "Retry webhooks after 5 seconds.",
                "-",
            ),
            ("How often should we run backups? | daily | monthly", "Verify backups monthly.", "-"),
            (
                "When is a parcel marked lost? | after 2 days | after 9 days",
                "Mark a parcel lost when it is silent after 9 days.",
                "after 9 days",
            ),
        ],
    );
}

#[test]
fn spellings_and_chatter_do_not_matter() {
    assert_reads(
        &Setting::default(),
        &[
            (
                "Which DB do we use? | Postgres | MySQL",
                "We will use PostgreSQL as our database.",
                "Postgres",
            ),
            (
                "Which casing do columns use? | snake case | camel case",
                "Columns use snake_case.",
                "snake case",
            ),
            (
                "Where do we store PDFs? | Amazon S3 | disk",
                "Each PDF is stored in S3.",
                "Amazon S3",
            ),
            (
                "Which language should I write the backend in for this project? | Go | Rust",
                "The backend is written in Go.",
                "Go",
            ),
            (
                "Which format do dates use? | dd-mm-yyyy | yyyy-mm-dd",
                "Dates use the format `yyyy-mm-dd`.",
                "yyyy-mm-dd",
            ),
            ("Which label do chores get? | misc | feature", "`misc` (for chores)", "misc"),
            ("Which label do chores get? | misc | feature", "`misc` (not for chores)", "-"),
            ("Which linter should I run? | Ruff | Pylint", "Lint with Ruff.", "Ruff"),
            (
                "Which formatter should I run on scripts? | Ruff | Black",
                "Lint scripts with Ruff.",
                "-",
            ),
            (
                "Which tool should build the docs? | Netlify | Sphinx",
                "Host the docs on Netlify.",
                "-",
            ),
        ],
    );
}

#[test]
fn yes_and_no() {
    const DEPLOY: &str = "Can I deploy on Fridays? | yes | no";
    assert_reads(
        &Setting::default(),
        &[
            (DEPLOY, "Never deploy on Fridays.", "no"),
            (DEPLOY, "You may deploy on Fridays.", "yes"),
            (DEPLOY, "Never deploy migrations on Fridays.", "-"),
            ("Must I sign commits? | yes | no", "You may sign commits.", "-"),
            (
                "Does a release need a review? | yes | no",
                "No release may go without a review.",
                "-",
            ),
            ("Can the API call the worker? | yes | no", "The worker calls the API.", "-"),
        ],
    );
}

#[test]
fn an_answer_need_not_be_among_the_options() {
    assert_reads(
        &Setting::default(),
        &[
            (LOGS, "Keep audit logs for 2 years.", "own words"),
            (
                "Which tool do we use to deploy? | Puppet | Chef",
                "We deploy with Ansible.",
                "own words",
            ),
            (
                "Which image do builds use? | python-3-slim-bookworm | node-lts",
                "Builds use the `python-3-slim-trixie` image.",
                "-",
            ),
            ("How do we name branches?", "Name branches after their ticket.", "own words"),
            ("How do we store passwords?", "Store passwords for 30 days.", "-"),
            (
                "What happens when a payment fails?",
                "When a payment fails, the shop SHALL notify the buyer.",
                "own words",
            ),
        ],
    );
}

#[test]
fn a_records_context_explains_a_word_only_if_its_subject_is_asked() {
    let nearby =
        search_terms("The billing team needs reports exported, and invoices too.").join(" ");
    let record = |title| Setting {
        headings: title,
        title,
        nearby: &nearby,
        opens_section: true,
        ..Setting::default()
    };
    assert_reads(
        &record("Export reports as Parquet"),
        &[
            (
                "Which format do we export billing reports in? | Parquet | CSV",
                "Chosen option: \"Parquet\".",
                "Parquet",
            ),
            (
                "Which format do we export payroll reports in? | Parquet | CSV",
                "Chosen option: \"Parquet\".",
                "-",
            ),
        ],
    );
    assert_reads(
        &record("Export sales reports as Parquet"),
        &[(
            "Which format do we export billing reports in? | Parquet | CSV",
            "Chosen option: \"Parquet\".",
            "-",
        )],
    );
}

#[test]
fn a_heading_supplies_the_subject_only_where_the_sentence_has_no_other() {
    const BUGS: &str = "Where do I report a bug? | email | Jira";
    let setting = Setting { headings: "Bugs", ..Setting::default() };
    assert_reads(
        &setting,
        &[(BUGS, "Report them in Jira.", "Jira"), (BUGS, "Report leaked keys by email.", "-")],
    );
}

#[test]
fn a_heading_can_reverse_what_is_under_it() {
    for heading in ["Non-goals", "Don'ts", "Out of scope", "Habits to lose"] {
        assert!(is_negative_heading(heading), "{heading}");
    }
    assert!(!is_negative_heading("Testing"));
}

#[test]
fn a_question_asked_again() {
    let (old, _) = question(
        "Where should the web app keep the session token? | a cookie | localStorage | memory",
    );
    for (asked, expected) in [
        (
            "Where does the web application store session tokens? | local storage | cookies",
            "cookies",
        ),
        (
            "I'm fixing the login page; where should the web app keep the session token? | a cookie | memory",
            "a cookie",
        ),
        ("Is it OK for the web app to put the session token in localStorage? | yes | no", "no"),
        ("Where should the mobile app keep the session token? | a cookie | localStorage", "-"),
        ("Where should the web app keep the admin session token? | a cookie | localStorage", "-"),
        ("Where should the web app keep the token? | a cookie | localStorage", "-"),
        (
            "On iPads, where should the web app keep the session token? | a cookie | localStorage",
            "-",
        ),
        ("How long should the web app keep the session token?", "-"),
        ("Where should the web app not keep the session token? | a cookie | localStorage", "-"),
    ] {
        let (new, options) = question(asked);
        assert_eq!(
            outcome(&options, read_answer(&new, &old, "In a cookie, never localStorage.")),
            expected,
            "{asked}"
        );
    }
}

#[test]
fn an_answer_backs_an_option_only_if_it_plainly_chooses_it() {
    let (queue, options) = question("Which queue do we use? | Kafka | SQS");
    let backed = |answer| outcome(&options, read_answer(&queue, &queue, answer));
    for answer in [
        "Kafka",
        "Use Kafka.",
        "Kafka is fine.",
        "Let's go with Kafka, it scales.",
        "We moved from SQS to Kafka.",
    ] {
        assert_eq!(backed(answer), "Kafka", "{answer}");
    }
    for answer in [
        "Anything but Kafka.",
        "We moved off Kafka.",
        "Kafka is overkill.",
        "Kafka is out.",
        "Nicht Kafka.",
    ] {
        assert_eq!(backed(answer), "own words", "{answer}");
    }
}

#[test]
fn what_is_not_required_may_still_be_advised() {
    let [(must, _), (should, options)] =
        ["Must we sign commits?", "Should we sign commits? | yes | no"].map(question);
    assert_eq!(
        ["No", "Yes"].map(|answer| outcome(&options, read_answer(&should, &must, answer))),
        ["-", "yes"]
    );
}

#[test]
fn like_words_can_make_another_question() {
    for (one, other) in [
        ("Should file names be plural? | yes | no", "Should type names be plural? | yes | no"),
        (
            "Do we say \"Sign in\" or \"Log in\"? | Sign in | Log in",
            "Do we say \"Sign up\" or \"Join\"? | Sign up | Join",
        ),
        (
            "Can we copy data from staging to production?",
            "Can we copy data from production to staging?",
        ),
        ("Who approves refunds over 50 euros?", "Who approves refunds under 50 euros?"),
        ("May we copy data to staging?", "May we copy data from staging?"),
        ("Which database do we use for service A?", "Which database do we use for a service?"),
        ("Where do Python unit tests live?", "Where do Python unit tests run?"),
        ("What do we use for logs?", "Which format do we use for logs?"),
        ("Which one should I use? | tabs | spaces", "Which one should I use? | red | blue"),
    ] {
        assert!(is_same_question(&question(other).0, &question(one).0).is_err(), "{other}");
    }
}

#[test]
fn replies_are_sorted_towards_the_tier_that_captures_less() {
    let (include, exclude, consent) =
        (Some(Tier::Include), Some(Tier::Exclude), Some(Tier::Consent));
    for (asked, reply, tier) in [
        ("Should I use a float here?", "no, prices are integers", include),
        ("Should I retry this call?", "never retry a write", include),
        ("Which format do dates use? | ISO | epoch", "ISO", include),
        ("Which format do dates use? | ISO | epoch", "epoch for now", exclude),
        ("Should I fix the warnings in this file?", "all of them", exclude),
        ("Should I restart the worker?", "it always hangs, go on", exclude),
        ("Which Python should CI use?", "3.13, put it in pyproject.toml", exclude),
        ("Should I add diagrams?", "yes always, I think in pictures", consent),
        ("Should commits be squashed?", "always", consent),
        ("Which format do dates use? | ISO | epoch", "ISO, but don't record this", exclude),
        ("Can I borrow the staging cluster?", "any node is free till 3pm", exclude),
        ("Do we retry uploads?", "always, until 3 attempts have failed", include),
        ("Should I list the changed files?", "a short list each time would be handy", consent),
        ("Do we support Safari?", "leaning no", None),
        ("Do we support Safari?", "sales says we must, I'm on the fence", None),
        ("Why was the deploy slow?", "caches are cold after a restart", exclude),
        ("Should I replay the events?", "every event in yesterday's file", exclude),
        ("Which format do dates use? | ISO | epoch", "never mind", None),
        ("Which format do dates use? | ISO | epoch", "ok", None),
        ("Which format do dates use? | ISO | epoch", "7", None),
        ("Which format do dates use? | ISO | epoch", "je ne sais pas", None),
        ("Which format do dates use?", "hmm", None),
        ("Which format do dates use?", "ISO 8601", include),
        ("Which format do dates use? | ISO | epoch", "ask the data team", None),
    ] {
        assert_eq!(sort_reply(&question(asked).0, reply).tier, tier, "{asked} {reply}");
    }
}

#[test]
fn no_run_of_words_makes_a_reader_panic() {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed, TestRunner};

    let pieces = "which what is or not if , ; : ( ) ` non- 5 days per for use Redis logs after é 日本 ' . ? how many the at";
    let text = || {
        prop::collection::vec(prop::sample::select(pieces.split(' ').collect::<Vec<_>>()), 0..12)
            .prop_map(|words| words.join(" "))
    };
    let config = Config {
        cases: 1000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    };
    let result = TestRunner::new(config).run(
        &(text(), text(), prop::collection::vec(text(), 0..3)),
        |(asked, said, options)| {
            let (new, old) = (Question::new(&asked, &options), Question::new(&said, &options));
            sort_reply(&new, &said);
            let findings =
                [prove(&new, &said, &Setting::default()), read_answer(&new, &old, &said)];
            prop_assert!(
                findings
                    .into_iter()
                    .flatten()
                    .all(|finding| finding.option.is_none_or(|index| index < options.len()))
            );
            Ok(())
        },
    );
    result.unwrap();
}
