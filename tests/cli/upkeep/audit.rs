//! Decisions that end, move, contradict each other or are overtaken, and what reports on them.

use serde_json::{Value, json};

use crate::harness::*;

const CACHE: &str = "'Which cache do we use for sessions?' -o Redis -o Memcached";

fn audit(repo: &Repo) -> Vec<String> {
    let findings = repo.json("audit");
    let pairs = column(&findings, "kind").into_iter().zip(column(&findings, "citation"));
    pairs.map(|(kind, citation)| format!("{kind} {citation}")).collect()
}

#[test]
fn past_its_end_a_decision_is_advisory_and_comes_back_to_a_person() {
    for (answer, authority) in [
        ("Redis --until 2020-10-01", "advisory"),
        ("'Redis, until 1 October 2020.'", "advisory"),
        ("Redis --until 'Oct 1, 2099'", "binding"),
        ("'Redis. We used Memcached until 2020-10-01.'", "binding"),
    ] {
        let repo = Repo::new();
        repo.ok(&format!("ask {CACHE} --slug cache"));
        repo.ok(&format!("answer cache {answer}"));
        let verdict = repo.verdict("'Which cache do we use for sessions?'");
        let has_ended = authority == "advisory";
        assert_eq!(verdict["authority"], authority, "{answer}");
        assert_eq!(verdict["decided_by"], AUTHOR);
        assert_eq!(repo.pending().len(), usize::from(has_ended));
        repo.run("audit --exit-code").exits(has_ended.into());
        repo.ok("teach cache --position Memcached --until never -m again");
        assert_eq!(
            (&repo.verdict(CACHE)["authority"], repo.pending().len()),
            (&json!("binding"), 0)
        );
        repo.ok("verify");
    }
    Repo::with_question()
        .run("answer retention '30 days' --until 03/04/2099")
        .exits(2)
        .complains("could be");
}

#[test]
fn the_first_new_decision_raises_the_format_in_every_clone() {
    let (first, second, _) = Repo::from_fixture("format-1").team();
    let before = column(&first.json("list"), "citation");
    assert_has(&first.stored("config.toml"), "format = 1");
    first.ok("record 'Which linter do we run?' Clippy --slug linter");
    first.ok("record 'Which cache do we use?' Redis --slug cache --until 2099-01-01");
    second.ok("config sources --add 'notes/*.md'");
    converge(&[&second, &first]);
    assert_has(&second.stored("config.toml"), "format = 3");
    let after = column(&second.json("list"), "citation");
    assert!(
        before.iter().all(|citation| after.contains(citation)) && after.len() == before.len() + 2
    );
}

/// `testrepos/format-2/` is as a release wrote it. It must never be regenerated.
#[test]
fn a_store_of_format_2_opens_whole() {
    let repo = Repo::from_fixture("format-2");
    assert_eq!(repo.json("status")["problems"], json!([]));
    assert_eq!(audit(&repo), ["expired [[cache]]"]);
    assert_eq!(repo.verdict("'Which linter do we run?'")["authority"], "binding");
    assert_eq!(repo.ok("show linter").matches("Until: 2099-01-01").count(), 1);
}

#[test]
fn a_scope_follows_a_move_and_is_flagged_when_its_files_are_gone() {
    let repo = Repo::new();
    repo.commit(&[("billing/a.rs", "fn a() {}\n"), ("billing/b.rs", "fn b() {}\n")]);
    repo.ok("record 'How do we store money?' 'As integer cents.' --slug money --applies-to 'billing/**'");
    repo.git("mv billing payments");
    repo.commit(&[]);
    let at = |path: &str| {
        repo.verdict(&format!("'How do we store money?' --path {path}"))["authority"].take()
    };
    assert_eq!([at("payments/a.rs"), at("web/a.rs")], [json!("binding"), Value::Null]);
    assert_eq!(audit(&repo), [""; 0]);
    repo.git("rm -qr payments");
    repo.commit(&[]);
    assert_eq!(audit(&repo), ["orphaned [[money]]"]);
}

#[test]
fn a_scope_does_not_follow_a_move_from_long_before_its_decision() {
    let repo = Repo::new();
    repo.set_clock(0);
    repo.commit(&[("app/a.ts", "let a = 1;\n")]);
    repo.git("mv app web");
    repo.commit(&[]);
    repo.set_clock(10_000_000);
    repo.ok("record 'Which language do we use?' Python --applies-to 'app/**'");
    let at = |path| repo.position(&format!("'Which language do we use?' --path {path}"));
    assert_eq!([at("app/a.py"), at("web/a.ts")], [Some("Python".to_owned()), None]);
}

#[test]
fn the_opposite_of_what_is_in_force_must_overrule_it() {
    let repo = Repo::new();
    repo.commit(&[(
        "docs/adr/0001-orm.md",
        &adr("ORM", "Accepted", "We do not use an ORM in the billing service."),
    )]);
    let question = "record 'Do we use an ORM in the billing service?'";
    repo.run(&format!("{question} Yes")).exits(1).complains("--overrules adr/0001-orm");
    assert_eq!(repo.files_in("wiki"), [""; 0]);
    repo.ok(&format!("{question} Yes --overrules adr/0001-orm"));
    assert_eq!(audit(&repo), [""; 0]);
    repo.run("record 'Who reviews changes to the billing service ORM?' 'The data team.'")
        .exits(0)
        .complains("close to this");
}

#[test]
fn a_later_document_on_the_same_matter_puts_an_answer_up_for_another_look() {
    let repo = Repo::new();
    repo.set_clock(0);
    repo.ok("record 'How long do we keep audit logs?' '30 days' --slug retention");
    repo.set_clock(200_000);
    repo.commit(&[(
        "docs/adr/0001-fonts.md",
        &adr("Fonts", "Accepted", "Headings are set in Inter."),
    )]);
    assert_eq!(audit(&repo), [""; 0]);
    repo.commit(&[(
        "docs/adr/0002-logs.md",
        &adr(
            "Audit logs",
            "Accepted",
            "We keep audit logs for as long as the customer's contract runs.",
        ),
    )]);
    assert_eq!(audit(&repo), ["overtaken [[retention]]"]);
    repo.run("ask 'How long do we keep audit logs?'")
        .prints("Authority: advisory")
        .prints("adr/0002-logs");
    repo.ok("teach retention --confirm -m 'contracts run for a month'");
    assert_eq!(audit(&repo), [""; 0]);
}

#[test]
fn a_reader_judges_the_audits_candidates() {
    let repo = Repo::new();
    repo.set_clock(0);
    repo.ok("record 'Which library formats dates in the frontend?' 'Luxon.' --slug one");
    repo.ok("record 'Who is on call at weekends?' 'Nobody.' --slug other");
    repo.set_clock(1);
    repo.ok("record 'What should frontend code format dates with?' 'Always date-fns.' --slug two");
    repo.run("audit --exit-code")
        .exits(0)
        .prints("Close? [[two]]")
        .complains("1 close pair not judged");
    for (relation, found) in [("compatible", 0), ("contradicts", 1)] {
        let reply = json!({"relation": relation}).to_string();
        script(&repo, &reply, &reply);
        let findings = repo.json("audit");
        assert_eq!(
            findings.as_array().unwrap().iter().filter(|one| one["certain"] == true).count(),
            found
        );
        assert_eq!(findings.as_array().unwrap().len(), found);
        assert_eq!(column(&repo.json("audit --pairs"), "kind"), ["close"]);
    }
    repo.ok("retire two other -m stale");
    assert_eq!(column(&repo.json("list"), "citation"), ["[[one]]"]);
}

#[test]
fn relevant_names_what_governs_a_change_and_is_silent_otherwise() {
    let repo = Repo::new();
    repo.commit(&[("billing/a.rs", ""), ("web/AGENTS.md", "# Web\n\nAlways use tabs.\n")]);
    repo.ok(
        "record 'How do we store money?' 'As cents, @all.' --slug money --applies-to 'billing/**'",
    );
    repo.ok("record 'Which licence do we use?' MIT");
    repo.git("checkout -qb work");
    repo.commit(&[("notes.txt", "")]);
    assert_eq!(repo.ok("relevant main..HEAD"), "");
    repo.ok("ask 'Which rounding do we use?' --change work");
    repo.commit(&[("billing/b.rs", ""), ("web/a.ts", "")]);
    assert_eq!(
        column(&repo.json("relevant main..HEAD")["decisions"], "citation"),
        ["[[money]]", "doc/web/AGENTS.md"]
    );
    repo.run("relevant main").prints("`As cents, @all.`").prints("Which rounding");
    repo.run("relevant nowhere").exits(2).complains("not a commit");
}

#[test]
fn stats_count_this_clones_asks_and_write_nothing() {
    let repo = Repo::with_answer();
    repo.ok("record 'Which licence do we use?' MIT --slug licence");
    let tip = repo.tip();
    (0..3).for_each(|_| drop(repo.ok(&format!("ask {RETENTION}"))));
    let stats = repo.json("stats");
    assert_eq!(
        (&stats["asks"], &stats["answered"], &stats["most_cited"][0]["count"]),
        (&json!(4), &json!(3), &json!(3))
    );
    assert_eq!(stats["never_cited"], json!(["[[licence]]"]));
    repo.run("stats").prints("(75%)").prints("█");
    assert_eq!(repo.tip(), tip);
}

/// `asked` was answered as `q-old`, and some time has passed.
fn answered(asked: &str, answer: &str) -> Repo {
    let repo = Repo::new();
    repo.set_clock(0);
    repo.commit(&[]);
    repo.set_clock(10);
    repo.ok(&format!("ask {asked} --slug old"));
    repo.ok(&format!("answer old {answer}"));
    repo.set_clock(100);
    repo
}

fn accept(repo: &Repo, decision: &str) {
    repo.commit(&[("docs/adr/0001-new.md", &adr("A change", "Accepted", decision))]);
}

fn authority_of_old(repo: &Repo) -> Value {
    let listed = repo.json("list");
    let old = listed.as_array().unwrap().iter().find(|one| one["citation"] == "queue q-old");
    old.unwrap()["authority"].clone()
}

#[test]
fn a_newer_record_prevails_over_the_answer_that_it_reverses() {
    let retries = "'Should workers retry failed uploads?' -o yes -o no";
    let store = "'Which database do we use for sessions?' -o Redis -o Postgres";
    let format = "'Which log format do we use?' -o JSON -o logfmt";
    for (asked, answer, decision, choice, authority) in [
        (CACHE, "Redis", "We use Memcached as the cache for sessions.", "Memcached", "advisory"),
        (
            CACHE,
            "Redis",
            "Redis is costly, so we cache sessions in Memcached.",
            "Memcached",
            "advisory",
        ),
        (RETENTION, "'30 days'", "Audit logs are retained for 90 days.", "90 days", "advisory"),
        (retries, "yes", "Workers never retry failed uploads.", "no", "advisory"),
        (CACHE, "Redis", "We replace Redis with Memcached.", "Memcached", "advisory"),
        (CACHE, "Redis", "Sessions are stored in Memcached.", "Memcached", "advisory"),
        (store, "Redis", "We use Postgres for sessions.", "Postgres", "advisory"),
        (format, "JSON", "We will use logfmt for all logs.", "logfmt", "advisory"),
        // Another subject or a condition only raises a doubt, and it takes a reader to settle that.
        (CACHE, "Redis", "We replace Redis with Memcached for the wiki.", "Memcached", "binding"),
        (
            CACHE,
            "Redis",
            "When a session starts, we cache it in Memcached.",
            "Memcached",
            "binding",
        ),
    ] {
        let repo = answered(asked, answer);
        accept(&repo, decision);
        assert_eq!(authority_of_old(&repo), authority, "{decision}");
        assert_has(&repo.ok(&format!("lookup {asked}")), decision);
        let plain = repo.verdict(asked);
        assert_has(&plain.to_string(), "adr/0001-new");
        assert!(plain["option"] == choice || plain["authority"] == authority, "{plain}");

        let cited = repo.verdict(&format!(
            "{asked} --cite adr/0001-new --quote '{decision}' --choice '{choice}'"
        ));
        assert_eq!([&cited["option"], &cited["authority"]], [choice, "binding"], "{cited}");
        assert_has(cited["notice"].as_str().unwrap(), "newer than queue q-old");

        let findings = repo.json("audit");
        assert_eq!(column(&findings, "mend"), ["git oracle retire 'queue q-old' -m <reason>"]);
        assert_eq!(findings[0]["certain"], authority == "advisory");
        repo.ok("retire 'queue q-old' -m reversed");
        assert_eq!(audit(&repo), [""; 0]);
    }
}

#[test]
fn a_record_that_gives_up_the_picked_option_overtakes_unless_it_is_narrower() {
    let linter = "'Which linter do we use?' -o ESLint -o Biome";
    for (title, decision, authority) in [
        ("Adopt Biome", "We will use Biome instead of ESLint.", "advisory"),
        ("One linter", "We will use Biome. ESLint is no longer allowed.", "advisory"),
        ("Move to Biome", "We will migrate all packages from ESLint to Biome.", "advisory"),
        ("Move to Biome", "We replace ESLint with Biome for the admin panel.", "binding"),
        ("Speed", "We drop ESLint and take up Biome.", "binding"),
        ("Replace ESLint with Oxlint", "Oxlint is quicker.", "binding"),
        ("Admin panel", "We replace ESLint with Biome.", "binding"),
    ] {
        let repo = answered(linter, "ESLint");
        repo.commit(&[("docs/adr/0001-new.md", &adr(title, "Accepted", decision))]);
        assert_eq!(authority_of_old(&repo), authority, "{decision}");
        assert_has(&repo.verdict(linter).to_string(), "adr/0001-new");
        assert_eq!(audit(&repo), ["overtaken queue q-old"]);
    }
    let fridays = "'Do we allow deploys on Fridays?' -o Yes -o No";
    let repo = answered(fridays, "Yes");
    accept(&repo, "Nobody may deploy on a Friday.");
    assert_has(&repo.verdict(fridays).to_string(), "adr/0001-new is newer");
}

#[test]
fn a_chosen_option_is_read_with_the_problem_that_its_record_states() {
    let asked = "'Which message broker do we use?' -o RabbitMQ -o Kafka";
    for (title, problem, authority, findings) in [
        ("Events", "Load grows. Which message broker do we use?", "advisory", 1),
        ("Events", "Our message broker loses data.", "binding", 1),
        ("Move to Kafka", "We cannot replay.", "binding", 1),
        ("Reading club", "We need an author.", "binding", 0),
    ] {
        let repo = answered(asked, "RabbitMQ");
        let record = format!(
            "# {title}\n\nStatus: accepted\n\n## Context\n\n{problem}\n\n## Decision Outcome\n\n\
             Chosen option: Kafka, because RabbitMQ is dull.\n"
        );
        repo.commit(&[("docs/adr/0001-new.md", &record)]);
        assert_eq!(authority_of_old(&repo), authority, "{problem}");
        assert_eq!(audit(&repo).len(), findings, "{problem}");
        let loser = "--cite adr/0001-new --quote 'Chosen option: Kafka' --choice RabbitMQ";
        assert_eq!(repo.verdict(&format!("{asked} {loser}"))["verdict"], "INSUFFICIENT");
    }
}

#[test]
fn a_newer_record_that_gives_up_the_answer_by_name_overtakes_it() {
    for (answer, decision, authority) in [
        ("tflint", "We will stop using tflint. Checkov checks everything from now on.", "advisory"),
        ("eu-west-1", "Copies move from eu-west-1 to eu-central-1.", "advisory"),
        ("Jest", "We will use Vitest. Jest is removed.", "advisory"),
        ("Poetry", "We will migrate from Poetry to uv.", "advisory"),
        ("Poetry", "The wiki needs no lock, so we do not use Poetry for the wiki.", "binding"),
        ("tflint", "We run tflint before each plan.", "binding"),
    ] {
        let repo = answered("'Which one does the platform team pick?'", answer);
        accept(&repo, decision);
        assert_eq!(authority_of_old(&repo), authority, "{decision}");
    }
}

#[test]
fn opposite_picks_among_the_same_names_are_flagged_with_no_word_in_common() {
    for (second, is_flagged) in [
        ("'What do we install dependencies with?' -o npm -o pnpm", true),
        ("'What do we install dependencies with?' -o npm -o pnpm -o yarn", true),
        ("'What do we use for the wiki?' -o npm -o pnpm -o yarn", false),
    ] {
        let repo = answered("'Which package manager do we use?' -o npm -o pnpm", "npm");
        repo.ok(&format!("ask {second} --slug new"));
        assert_eq!(
            repo.run("answer new pnpm").exits(0).stderr.contains("q-old"),
            is_flagged,
            "{second}"
        );
        assert_eq!(audit(&repo).len(), usize::from(is_flagged), "{second}");
    }
}

#[test]
fn a_reader_can_cite_a_newer_record_that_shares_no_word_with_the_question() {
    let decision = "From here on it is Memcached.";
    let cite = format!("{CACHE} --cite adr/0001-new --quote '{decision}' --choice Memcached");
    let newer = answered(CACHE, "Redis");
    accept(&newer, decision);
    let cited = newer.verdict(&cite);
    assert_eq!(cited["option"], "Memcached", "{cited}");
    assert_has(cited["notice"].as_str().unwrap(), "newer than queue q-old");

    let older = Repo::new();
    older.set_clock(0);
    accept(&older, decision);
    older.set_clock(100);
    older.ok(&format!("ask {CACHE} --slug old"));
    older.ok("answer old Redis");
    assert_eq!(older.verdict(&cite)["verdict"], "INSUFFICIENT");
}

#[test]
fn a_shallow_clone_binds_neither_of_two_that_it_cannot_date() {
    let repo = answered(CACHE, "Redis");
    accept(&repo, "We use Memcached as the cache for sessions.");
    let origin = repo.publish();
    repo.ok("sync");
    let clone = origin.clone_as("shallow", "--depth 1");
    clone.ok("sync");
    assert_eq!(authority_of_old(&clone), "advisory");
    assert_eq!(clone.verdict(CACHE)["verdict"], "INSUFFICIENT");
    assert_has(&clone.ok("audit"), "git fetch --unshallow");
    clone.git("fetch -q --unshallow");
    assert_eq!(clone.verdict(CACHE)["option"], "Memcached");
}

#[test]
fn a_newer_record_that_agrees_or_is_about_something_else_leaves_an_answer_binding() {
    for (asked, answer, decision) in [
        (RETENTION, "'30 days'", "We keep access logs for 90 days."),
        (RETENTION, "'30 days'", "Audit logs are kept for 30 days, because 90 days cost too much."),
        (RETENTION, "'30 days'", "Audit logs are encrypted at rest."),
        (CACHE, "Redis", "We use Memcached as the cache for thumbnails."),
        (CACHE, "Redis", "The session cache is Redis.\n\nThe session cache is emptied nightly."),
        ("'Do we sign release tags?'", "Yes", "We sign release tags with the shared key."),
    ] {
        let repo = answered(asked, answer);
        accept(&repo, decision);
        let verdict = repo.verdict(asked);
        assert_eq!(authority_of_old(&repo), "binding", "{decision}");
        assert_eq!((&verdict["authority"], &verdict["notice"]), (&json!("binding"), &Value::Null));
        assert_eq!(audit(&repo), [""; 0], "{decision}");
    }
    for (asked, answer, decision) in [
        (RETENTION, "'30 days'", "We keep audit logs in object storage."),
        (CACHE, "Redis", "The session cache is emptied nightly."),
    ] {
        let repo = answered(asked, answer);
        accept(&repo, decision);
        repo.run("audit").prints("Overtaken? queue q-old");
        assert_eq!(authority_of_old(&repo), "binding");
    }
}

const MEMCACHED: &str = "Sessions go to a Memcached cache, which the platform runs.";

#[test]
fn a_record_overtakes_from_when_it_is_accepted_until_a_person_sets_it_aside() {
    for mend in [
        "teach old --confirm -m 'Redis stays'",
        "teach old --overrules adr/0001-new -m 'Redis stays'",
        "teach adr/0001-new --not-for 'Which cache do we use for sessions?'",
    ] {
        let repo = Repo::new();
        repo.set_clock(0);
        repo.commit(&[("docs/adr/0001-new.md", &adr("A change", "Proposed", MEMCACHED))]);
        repo.set_clock(10);
        repo.ok("record 'Which cache do we use for sessions?' Redis --slug old");
        let authority = || repo.json("show old")[0]["authority"].take();
        assert_eq!(authority(), "binding");
        repo.set_clock(100);
        accept(&repo, MEMCACHED);
        assert_eq!(authority(), "advisory");
        repo.ok(mend);
        assert_eq!(authority(), "binding", "{mend}");
    }
}

#[test]
fn an_older_record_does_not_overtake_when_it_is_edited_or_moved() {
    let repo = answered(CACHE, "Redis");
    repo.set_clock(5);
    accept(&repo, MEMCACHED);
    assert_eq!(authority_of_old(&repo), "binding");
    repo.set_clock(100);
    repo.replace("docs/adr/0001-new.md", "A change", "An old change");
    repo.commit(&[]);
    assert_eq!(authority_of_old(&repo), "binding");
    repo.git("mv docs/adr docs/decisions");
    repo.commit(&[]);
    assert_eq!(authority_of_old(&repo), "binding");
    repo.replace("docs/decisions/0001-new.md", "the platform", "our host");
    repo.commit(&[]);
    assert_eq!(authority_of_old(&repo), "advisory");
    std::fs::remove_dir_all(repo.path.join(".git/oracle")).unwrap();
    assert_eq!(authority_of_old(&repo), "advisory");
}

#[test]
fn an_overtaken_answer_still_overrules_and_is_reported_as_advisory() {
    let repo = Repo::new();
    repo.set_clock(0);
    let first = adr("First", "Accepted", "We use Hazelcast as the cache for sessions.");
    repo.commit(&[("docs/adr/0000-first.md", &first), ("web/a.rs", "")]);
    repo.set_clock(10);
    repo.ok("record 'Which cache do we use for sessions?' Redis --slug old --overrules adr/0000-first --applies-to 'web/**'");
    repo.set_clock(100);
    accept(&repo, MEMCACHED);
    assert_eq!(column(&repo.json("list --path web/a.rs"), "citation"), ["[[old]]", "adr/0001-new"]);
    repo.commit(&[("web/b.rs", "")]);
    assert_eq!(column(&repo.json("relevant HEAD~1..HEAD")["decisions"], "authority"), ["advisory"]);
}

#[test]
fn a_guide_overtakes_an_answer_only_where_the_guide_applies() {
    let repo = answered(CACHE, "Redis");
    repo.commit(&[("web/AGENTS.md", MEMCACHED)]);
    for (path, authority) in [("web/a.rs", "advisory"), ("api/a.rs", "binding")] {
        assert_eq!(repo.json(&format!("list --path {path}"))[0]["authority"], authority);
    }
}

#[test]
fn stats_speak_for_the_team_and_count_an_agents_citation_apart() {
    let (first, second, _origin) = Repo::with_answer().team();
    first.ok(&format!("ask {RETENTION} --change work"));
    first.ok(
        "ask 'For how many days are the audit logs kept?' --cite q-retention --quote '30 days'",
    );
    first.ok("ask 'Which font?' --change work");
    converge(&[&first, &second]);
    let ours = first.json("stats");
    let theirs = second.json("stats");
    assert_eq!([&ours["answered"], &ours["cited_by_agent"], &theirs["asks"]], [2, 1, 0]);
    let team = &theirs["team"];
    assert_eq!(
        [&team["decisions"], &team["pending"], &team["consultations"], &team["answered"]],
        [1, 1, 2, 1]
    );
    assert_eq!((team, &team["deciders"][0]["name"]), (&ours["team"], &"First Tester".into()));
}

#[test]
fn pairs_include_an_answer_beside_an_older_record() {
    let repo = Repo::new();
    let decision = "We will use RDS for databases instead of provisioned EC2 instances.";
    repo.commit(&[(
        "docs/adr/0001-rds.md",
        &adr("Use RDS instead of EC2 databases", "Accepted", decision),
    )]);
    repo.ok("record 'Which font do we use?' Lato");
    assert_eq!(repo.json("audit --pairs"), serde_json::json!([]));
    repo.ok("record 'Do we use RDS or run our own databases on EC2?' 'Host them ourselves.'");
    assert_eq!(column(&repo.json("audit --pairs"), "other"), ["adr/0001-rds"]);
}
