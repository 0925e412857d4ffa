//! Table-driven tests. Each case has a question with its options, a text, and the expected result.

use super::*;

/// Parses a question followed by its options, separated by ` | `.
fn question(line: &str) -> (Question, Vec<String>) {
    let mut parts = line.split(" | ").map(str::to_owned);
    let text = parts.next().unwrap();
    let options = parts.collect::<Vec<_>>();
    (Question::new(&text, &options), options)
}

/// A line that opens with `?` sets the question for the `text => outcome` lines after it.
#[track_caller]
fn check(table: &str, outcome: impl Fn(&Question, &[String], &str) -> String) {
    let mut asked = "";
    let mut wrong = Vec::new();
    for line in table.lines().map(str::trim).filter(|line| !line.is_empty()) {
        match line.split_once(" => ") {
            None => asked = line.trim_start_matches("? "),
            Some((text, expected)) => {
                let (question, options) = question(asked);
                let found = outcome(&question, &options, text);
                wrong.extend((found != expected).then(|| format!("{asked}: {line}, not {found}")));
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

/// The backed option, "own words" for an answer that is not an option, or "-" for an abstention.
fn named(options: &[String], result: Result<Backing, String>) -> String {
    let name = |backing: Backing| backing.option.map_or("own words", |index| &options[index]);
    result.map_or("-", name).to_owned()
}

/// A case may start with a title and headings, each ending in `>`. `«` and `»` mark the sentence to prove.
#[track_caller]
fn check_proofs(table: &str) {
    check(table, |question, options, text| {
        let mut labels: Vec<&str> = text.split(" > ").collect();
        let paragraph = labels.pop().unwrap();
        let titles = labels.drain(..labels.len().min(1)).collect();
        let (before, rest) = paragraph.split_once('«').unwrap_or(("", paragraph));
        let (sentence, after) = rest.split_once('»').unwrap_or((rest, ""));
        let surroundings =
            Surroundings { titles, labels, before, after, opens_section: before.is_empty() };
        named(options, prove(question, sentence, &surroundings))
    });
}

#[test]
fn a_sentence_is_the_question_with_its_answer_filled_in() {
    check_proofs(
        "? What do we use for caching? | Redis | Memcached
        Use Redis for caching, never Memcached. => Redis
        For caching, use Redis, because it is fast. => Redis
        Redis is used for caching. => Redis
        Avoid Redis for caching. => -
        ❌ Use Redis for caching. => -
        Redis is overkill for caching. => -
        Use Redis or Memcached for caching. => -
        We might use Redis for caching. => -
        We used Redis for caching. => -
        The billing service uses Redis for caching. => -
        It uses Redis for caching. => -
        Use Redis for caching? => -
        Use Redis for caching, not Memcached, in tests. => -
        «Use Redis for caching.» It is quick. => Redis
        «Use Redis for caching.» Everywhere else, do without. => -
        Working on the legacy app? «Use Redis for caching.» => -
        Guide > Code style > Use Redis for caching. => Redis
        Guide > Hotfixes > Use Redis for caching. => -
        Guide > Never > Storage > Use Redis for caching. => -
        ? Where do we put tests? | __tests__/ | beside the code
        Put tests in `tests/`. => -
        Put tests in `__tests__/`. => __tests__/
        ? What do we use for caching? | Redis | Memcached
        Use Redis for caching, except on the edge. => -
        Use Redis for caching, because it is fast, but only on the edge. => -
        ? Which DB do we use? | Postgres | MySQL
        We will use PostgreSQL as our database. => Postgres
        We will use MariaDB as our database. => own words
        Use PgBouncer for the database. => -
        The database uses ZFS. => -
        ? Which broker do we use for billing events? | RabbitMQ | Kafka
        We use RabbitMQ for billing events. => RabbitMQ
        We use RabbitMQ as the archive for billing events. => -
        ? Which fallback do we use for billing events? | RabbitMQ | Kafka
        We use RabbitMQ for billing events. => -
        ? Which logging library do we use? | Winston | Pino
        Use JSON for logging. => -
        ? Should dates be ISO or epoch? | ISO | epoch
        Dates are ISO. => ISO
        ? Which format do dates use? | dd-mm-yyyy | yyyy-mm-dd
        Dates use the format `yyyy-mm-dd`. => yyyy-mm-dd
        ? Where do we copy data? | staging | production
        Copy data to staging. => staging
        Copy data from staging. => -",
    );
}

#[test]
fn a_number_must_be_of_what_was_asked() {
    check_proofs(
        "? How long do we keep audit logs? | 30d | 90d
        Audit logs are kept for ninety days. => 90d
        Keep audit logs for 2 years. => own words
        Keep access logs for 90 days. => -
        Keep logs for 90 days. => -
        Keep audit log backups for 90 days. => -
        Keep audit logs for at least 90 days. => -
        ? How many uploads are allowed? | 5 | 10
        10 uploads are allowed. => 10
        Uploads of 10 MB are allowed. => -
        ? Who approves refunds under 50 euros? | support | finance
        Finance approves refunds over 50 euros. => -",
    );
}

#[test]
fn yes_and_no() {
    check_proofs(
        "? Can I deploy on Fridays? | yes | no
        Never deploy on Fridays. => no
        You may deploy on Fridays. => yes
        Deploy on Fridays => -
        «You may deploy on Fridays.» Tell the team first. => -
        Never deploy migrations on Fridays. => -
        ? Must I sign commits? | yes | no
        All commits must be signed. => yes
        You may sign commits. => -
        Not all commits are signed. => -
        ? Can I force push to any branch? | yes | no
        You can force push to your branch. => -
        ? Should I commit the lockfile? | yes | no, delete it
        Never commit the lockfile. => -
        ? Can the API call the worker? | yes | no
        The worker calls the API. => -
        The API is called by the worker. => -",
    );
}

#[test]
fn a_heading_can_be_the_subject_or_narrow_it() {
    check_proofs(
        "? Which payment provider do we use? | Stripe | Adyen
        Payment provider > Chosen option: \"Stripe\", because it is quick. => Stripe
        Backup payment provider > Chosen option: \"Stripe\". => -
        Payment provider > Stripe => -
        Money > Use Stripe as the payment provider. => Stripe
        Payments for refunds > Use Stripe as the payment provider. => -
        The mobile app > Use Stripe as the payment provider. => -
        ? Which search library do we use? | Lucene | Elastic
        Search service > We will use Elastic. => -",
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
    let answer = "In a cookie, never localStorage.";
    check(
        "? Where should the web app keep the session token? | a cookie | localStorage
        Where does the web application store session tokens? | local storage | cookies => cookies
        Where should the mobile app keep the session token? => -
        Where should the web app keep the admin session token? => -
        Where should the web app keep the token? => -
        On iPads, where should the web app keep the session token? => -
        How long should the web app keep the session token? => -
        Where should the web app not keep the session token? => -
        ? Should tokens be in a cookie or in memory? | a cookie | memory
        Should tokens be in memory or in a cookie? | memory | cookie => cookie
        Should tokens be in memory or in a file? | memory | file => -
        ? Must we sign commits?
        Do commits have to be signed? => own words
        Should we sign commits? => -",
        |old, _, asked| {
            let (new, options) = question(asked);
            named(&options, read_answer(&new, old, answer))
        },
    );
}

#[test]
fn an_answer_backs_an_option_only_if_it_plainly_picks_it() {
    check(
        "? Which queue do we use? | Kafka | SQS
        Use Kafka. => Kafka
        Let's go with Kafka, because it scales. => Kafka
        Kafka. Scratch that. => own words
        Kafka, unless it is urgent. => own words
        Kafka, and SQS for mail. => own words
        Use Kafka as our broker. => Kafka
        Use Kafka as the fallback. => own words
        Kafka, definitely not. => own words
        Kafka, for mail. => own words
        Kafka in tests => own words
        Anything but Kafka. => own words
        Kafka is overkill. => own words
        Nicht Kafka. => own words
        ? Do we sign tags? | yes | no
        No, never. => no
        Yes, sign them. => yes
        Yes, once QA agrees. => own words
        Yes in dev. Never in prod. => own words
        No for drafts, yes for releases. => own words
        Yeah, no. => own words
        Yes, if they are releases. => own words",
        |question, options, answer| named(options, read_answer(question, question, answer)),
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
        ("Can I run `git branch -d`?", "Can I run `git branch -D`?"),
        ("Can I delete my branch?", "Can I delete all branches?"),
        ("Are the tests skipped?", "Should I skip the tests?"),
        ("Can I use the test database?", "Can I test the database?"),
        ("What do we test with?", "What do we test?"),
        ("Where do Python unit tests live?", "Where do Python unit tests run?"),
        ("What do we use for logs?", "Which format do we use for logs?"),
        ("Which one should I use? | tabs | spaces", "Which one should I use? | red | blue"),
    ] {
        assert!(question(other).0.is_same_as(&question(one).0).is_err(), "{other}");
    }
}

/// The outcome is the options that a reader may claim the text backs.
#[test]
fn a_quote_cannot_back_what_it_goes_against() {
    check(
        "? Should I push the branch? | yes | no
        Commit on the branch csv-export, and do not push. => no
        Push the branch once the tests pass. => yes
        Never push the branch without a review. => yes no
        ? May we log access tokens? | yes | no
        Never log passwords, access tokens or keys. => no
        Access tokens are not logged. => no
        ? Should I enable versioning on the buckets that hold audit logs? | yes | no
        We will not use versioning on buckets that hold audit logs. => no
        ? How long may a title be? | 50 characters | 72 characters
        A title has at most 60 characters. => -
        ? Should I avoid floats for money? | yes | no
        Never use floats for money. => yes
        ? Should I use integers for money? | yes | no
        Never use floats for money; use integers. => yes no
        ? Which queue do we use? | Kafka | SQS
        We moved from SQS to Kafka. => Kafka
        Prefer SQS over Kafka. => SQS
        Kafka is deprecated. => SQS
        Use SQS for whatever is mail that is not urgent. => SQS
        Take the managed one. => Kafka SQS
        We do not recommend switching from SQS to Kafka. => Kafka SQS
        Send all events, without exception, through SQS. => SQS
        ? May users edit their names? | yes | no
        Users have un-editable names. => yes no
        ? Which image do we build on? | python:3 | python:3-alpine
        We build on `python:3`. => python:3
        ? How long do we keep logs? | 30 days | 90 days
        Logs go after seven years. => -",
        |question, options, quote| {
            let passes = |at: &usize| objection(question, None, quote, *at).is_none();
            let passed: Vec<&str> =
                (0..options.len()).filter(passes).map(|at| &*options[at]).collect();
            if passed.is_empty() { "-".to_owned() } else { passed.join(" ") }
        },
    );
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
            let findings =
                [prove(&new, &said, &Surroundings::default()), read_answer(&new, &old, &said)];
            prop_assert!(
                findings
                    .into_iter()
                    .flatten()
                    .all(|backing| backing.option.is_none_or(|index| index < options.len()))
            );
            Ok(())
        },
    );
    result.unwrap();
}

#[test]
fn a_fuzzed_question_has_every_form_that_it_requires() {
    let samples = [
        "Should we keep the audit logs for 90d, or 1.5 GB (at most)?",
        "Which lock file do I use: `Cargo.lock` or none?",
        "No, never on Fridays until 5pm.",
    ];
    crate::base::fuzz::run(&[], &samples, |text| {
        let question = Question::new(text, &["90 days".to_owned(), "none".to_owned()]);
        let forms = question.forms();
        let _ = (question.option_backed_by(text), question.is_same_as(&question));
        assert!(question.required_forms().iter().flatten().all(|form| forms.contains(form)));
    });
}
