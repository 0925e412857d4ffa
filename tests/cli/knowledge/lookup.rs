//! What `lookup` shows and names, and what an agent that reads for itself can cite.

use serde_json::Value;

use crate::harness::*;

const RETRIES: &str = "'How often is a failed webhook delivery retried?' -o twice -o 'five times'";

fn with(files: &[(&str, &str)]) -> Repo {
    let repo = Repo::new();
    repo.commit(files);
    repo
}

fn citing(repo: &Repo, question: &str, cite: &str, quote: &str, choice: &str) -> Value {
    let [quote, choice] = [quote, choice].map(quoted);
    repo.json(&format!("ask {question} --cite {cite} --quote {quote} --choice {choice}"))
}

#[test]
fn passages_are_grouped_by_document_and_the_weak_ones_are_left_out() {
    let record = "# Webhooks\n\nStatus: Accepted\n\n## Context\n\nWebhook deliveries fail.\n\n\
                  ## Decision\n\nA failed webhook delivery is retried twice.\n\n\
                  ## Consequences\n\nA webhook delivery that failed after it was retried pages us.\n";
    let repo = with(&[("adr/10-hooks.md", record)]);
    for number in 1..=9 {
        let decision = format!("A failed build of module {number} blocks the merge.");
        repo.write(&format!("adr/{number}-builds.md"), adr("Builds", "Accepted", &decision));
    }
    repo.commit(&[]);
    let shown = repo.ok(&format!("lookup {RETRIES}"));
    assert_eq!(shown.matches("adr/10-hooks.md").count(), 1, "{shown}");
    assert_has(&shown, "    ## Consequences\n\n    A webhook delivery that failed");
    assert_has(&shown, "Read on: :7-7 Context");
    assert_lacks(&shown, "builds");

    let stray = "lookup 'Which shade of blue suits the mascot on a printed module poster?'";
    assert_has(&repo.run(stray).exits(0).stderr, "git oracle list --brief");
    assert_eq!(repo.ok(stray), "");
}

#[test]
fn a_guide_that_the_calling_agent_has_loaded_is_only_named() {
    let repo = with(&[("CLAUDE.md", "# Webhooks\n\nA failed delivery is retried twice.\n")]);
    let lookup = format!("lookup {RETRIES}");
    assert_has(&repo.ok(&lookup), "retried twice");
    let for_claude = Run::of(repo.oracle(&lookup).env("CLAUDECODE", "1")).stdout;
    assert_eq!(for_claude, "Also close: CLAUDE.md :3-3 Webhooks\n");
}

#[test]
fn an_open_verdict_sends_the_agent_to_the_files_and_a_path_cites_one() {
    let repo = with(&[("docs/hooks.md", "# Callbacks\n\nWe resend a callback twice.\n")]);
    let open = repo.run("ask 'How often is a failed delivery retried?' --no-queue");
    assert_has(&open.stderr, "git oracle list --brief");
    for path in ["docs/hooks.md", "./docs/hooks.md", "docs/hooks.md:3", "docs/hooks.md:1-3"] {
        let verdict = citing(&repo, RETRIES, path, "resend a callback twice", "twice");
        assert_eq!(verdict["cited"][0], "doc/docs/hooks.md", "{path}");
    }
}

#[test]
fn a_doubt_makes_an_answer_advisory_and_queues_nothing() {
    let record = "Each delivery gets a single second chance.\n\nThe logo is blue.\n\n\
                  A failed webhook is sent twice. There is no sixth try, nor five times as before.";
    let repo = with(&[("adr/1-hooks.md", &adr("Hooks", "Accepted", record))]);
    let unrelated = citing(&repo, RETRIES, "adr/1-hooks", "The logo is blue.", "five times");
    assert_eq!([&unrelated["verdict"], &unrelated["authority"]], ["ANSWER", "advisory"]);
    assert_has(unrelated["notice"].as_str().unwrap(), "the quote ");
    let honest = citing(&repo, RETRIES, "adr/1-hooks", "A failed webhook is sent twice.", "twice");
    assert_eq!(honest["authority"], "binding");
    assert_eq!(repo.pending(), [""; 0]);

    repo.ok("record 'Which major version is the last?' '2.3. There will be no 3.0.' --slug last");
    let last = citing(&repo, "'What is our final major?' -o 2.3 -o 3.0", "last", "2.3.", "2.3");
    assert_eq!(last["authority"], "binding");
}

#[test]
fn why_an_option_lost_backs_only_a_no() {
    let record = adr("Transport", "Accepted", "We use NATS.")
        + "\n## Alternatives\n\nPolling the orders table would add a minute of delay.\n";
    let repo = with(&[("adr/1-a.md", &record)]);
    let asked = "'May I poll the orders table?' -o yes -o no --no-queue";
    let authority = |choice| {
        citing(&repo, asked, "adr/1-a", "Polling the orders table", choice)["authority"].take()
    };
    assert_eq!([authority("no"), authority("yes")], ["advisory".into(), Value::Null]);
}

#[test]
fn a_dead_record_on_the_matter_is_named_with_its_status_and_successor() {
    let old = "A failed webhook delivery is retried five times.";
    for (path, status, expected) in [
        ("adr/1-retries.md", "Proposed", "its status is \"Proposed\""),
        ("adr/1-retries.md", "Rejected", "its status is \"Rejected\""),
        ("adr/1-retries.md", "Superseded by [2](2-outbox.md)", "and adr/2-outbox replaces it"),
        ("adr/archive/1-retries.md", "Accepted", "in a folder named archive"),
        ("docs/notes/retries.md", "Proposed", "its status is \"Proposed\""),
    ] {
        let repo = with(&[
            (path, &adr("Retries", status, old)),
            ("adr/2-outbox.md", &adr("Outbox", "Accepted", "Events wait in an outbox.")),
            ("adr/3-fonts.md", &adr("Fonts", "Rejected", "A failed font load shows Arial.")),
        ]);
        for command in [format!("lookup {RETRIES}"), format!("ask {RETRIES} --no-queue")] {
            let shown = repo.ok(&command);
            assert_has(&shown.replace(".md is", " is"), "retries is not in force: ");
            assert_has(&shown, expected);
            assert!(!shown.contains(old) && !shown.contains("3-fonts"), "{shown}");
        }
    }
}

#[test]
fn a_code_block_is_shown_and_cited_with_its_lead_in_which_settles_nothing_alone() {
    let rows: String =
        (0..40).map(|at| format!("hook{at}: {{ tries: 2, backoff: exponential }}\n")).collect();
    let decision =
        format!("Failed webhook deliveries are retried like this:\n\n```yaml\n{rows}```");
    let repo = with(&[("adr/1-a.md", &adr("Hooks", "Accepted", &decision))]);
    assert_has(&repo.ok(&format!("lookup {RETRIES}")), "hook0: { tries: 2");

    let asked = "'How are failed webhook deliveries retried?' -o exponential -o like";
    let block = citing(
        &repo,
        asked,
        "adr/1-a",
        "hook39: { tries: 2, backoff: exponential }",
        "exponential",
    );
    assert_eq!(block["authority"], "binding");
    assert_has(block["position"].as_str().unwrap(), "are retried like this: hook39");
    let bare = citing(&repo, asked, "adr/1-a", "are retried like this:", "exponential");
    assert_eq!(bare["authority"], "advisory");
    assert_has(bare["position"].as_str().unwrap(), "hook0");
}

#[test]
fn the_option_that_a_decision_points_at_is_shown_and_binds() {
    let options = "## Considered options\n\n### Option 1: Brief\n\nA failed webhook delivery is retried twice.\n\n\
                   ### Option 2: Patient\n\nA failed webhook delivery is retried five times.\n";
    for pointer in [
        "Accepted solution: [the first](#option-1-brief)",
        "Option 1, because option 2 is slow.",
        "The first option.",
    ] {
        let record =
            format!("# Hooks\n\nStatus: Accepted\n\n{options}\n## Decision\n\n{pointer}\n");
        let repo = with(&[("adr/1-a.md", &record)]);
        let shown = repo.ok(&format!("lookup {RETRIES}"));
        assert!(shown.contains("retried twice") && !shown.contains("five times"), "{shown}");
        let authority = |times| {
            let asked = format!("{RETRIES} --no-queue");
            citing(&repo, &asked, "adr/1-a", &format!("retried {times}"), times)["authority"].take()
        };
        assert_eq!(
            [authority("twice"), authority("five times")],
            ["binding", "advisory"],
            "{pointer}"
        );
    }
}

#[test]
fn a_decision_may_point_at_an_item_of_a_numbered_list() {
    let options = "## Considered options\n\n1. A failed webhook delivery is retried five times.\n\
                   2. A failed webhook delivery is retried twice.\n";
    let record = format!("# Hooks\n\nStatus: Accepted\n\n{options}\n## Decision\n\nOption 2.\n");
    let repo = with(&[("adr/1-a.md", &record)]);
    let shown = repo.ok(&format!("lookup {RETRIES}"));
    assert!(shown.contains("retried twice") && !shown.contains("five times"), "{shown}");
    let binds = |times| {
        let verdict = citing(&repo, RETRIES, "adr/1-a", &format!("retried {times}"), times);
        verdict["authority"] == "binding"
    };
    assert_eq!([binds("twice"), binds("five times")], [true, false]);
}

#[test]
fn a_verdict_says_that_the_option_is_the_readers_claim() {
    let rule = "Two more attempts follow each failed webhook delivery.";
    let repo = with(&[("adr/1-a.md", &adr("Webhook retries", "Accepted", rule))]);
    let run = repo
        .run(&format!("ask {RETRIES} --cite adr/1-a --quote '{rule}' --choice twice"))
        .prints("Option: twice");
    assert_has(&run.stderr, "unchecked: that the quote backs this option is the reader's claim");

    let proved = with(&[("AGENTS.md", "New tests must not use Enzyme.")]);
    let verdict = proved.json("ask 'May new tests use Enzyme?' -o yes -o no");
    assert_eq!((&verdict["option"], &verdict["unchecked"]), (&"no".into(), &Value::Null));
}

#[test]
fn an_identifier_is_found_by_its_parts_and_a_phrase_by_an_identifier() {
    for (written, asked) in [
        ("`MAX_UPLOAD_BYTES`", "max upload bytes"),
        ("`maxUploadBytes`", "max_upload_bytes"),
        ("`S3HTTPUploadLimit`", "HTTP upload limit"),
        ("The upload size limit", "uploadSizeLimit"),
        ("`config.upload-size.limit`", "upload size limit"),
    ] {
        let repo =
            with(&[("adr/1-a.md", &adr("Setting", "Accepted", &format!("{written} is 9.")))]);
        assert_has(&repo.ok(&format!("lookup 'What is {asked}?'")), "is 9.");
    }
}

#[test]
fn several_subsections_of_a_decision_bind_once_a_person_confirms_the_record() {
    let parts = "### Hooks\n\nA failed webhook delivery is retried twice.\n\n### Mail\n\nMail is sent once.";
    let repo = with(&[("adr/1-a.md", &adr("Retries", "Accepted", parts))]);
    let authority =
        || citing(&repo, RETRIES, "adr/1-a", "retried twice", "twice")["authority"].take();
    assert_eq!(authority(), "advisory");
    repo.ok("teach adr/1-a --confirm -m 'all of it is decided'");
    assert_eq!(authority(), "binding");
}

#[test]
fn a_glob_typed_from_a_subfolder_gets_a_warning() {
    let repo = with(&[("api/v1/a.rs", "")]);
    let record = |line: &str| repo.run(&format!("-C api record {line}")).exits(0).stderr.clone();
    assert_has(&record("'Which port?' 80 --applies-to 'v1/**'"), "you may have meant api/v1/**");
    assert_eq!(record("'Which font?' Lato --applies-to 'api/v1/**'"), "");
}

#[test]
fn only_a_plain_ban_is_refused_and_no_ban_binds_a_yes() {
    for (rule, question, authority) in [
        ("New tests must not use Enzyme.", "May new tests use Enzyme?", None),
        (
            "New tests must not use Enzyme, and old tests that use Enzyme are ported.",
            "May new tests use Enzyme?",
            None,
        ),
        (
            "We disallow edits to a course's number.",
            "Can I change a course number?",
            Some("advisory"),
        ),
        ("Agents must not:\n\n- Bypass the checks", "May I bypass the checks?", None),
        ("Do not use wildcard imports.", "Are wildcard imports banned?", Some("binding")),
        (
            "Python disallows mixing tabs and spaces.",
            "Is mixing tabs and spaces an error?",
            Some("advisory"),
        ),
        ("We will stop publishing the SDK.", "Do we publish the SDK?", Some("advisory")),
        (
            "To avoid surprises, each getter returns a deep copy.",
            "Must a getter return a deep copy?",
            Some("binding"),
        ),
        (
            "There is no need to use Babel, or polyfills.",
            "Can we skip Babel and polyfills?",
            Some("advisory"),
        ),
    ] {
        let repo = with(&[("AGENTS.md", rule)]);
        let quote = rule.split(", and").next().unwrap().rsplit("- ").next().unwrap();
        let verdict =
            citing(&repo, &format!("'{question}' -o yes -o no"), "AGENTS.md", quote, "yes");
        assert_eq!(verdict["authority"].as_str(), authority, "{verdict}");
    }
}

#[test]
fn a_quote_may_leave_out_markup_and_is_shown_with_it() {
    for (path, rule) in [
        ("AGENTS.md", "A failed [webhook](https://example.invalid) delivery is retried **twice**."),
        ("AGENTS.md", "A failed [webhook][hooks] delivery is retried `twice`."),
        (
            "CONTRIBUTING.rst",
            "A failed `webhook <https://example.invalid>`_ delivery is retried ``twice``.",
        ),
    ] {
        let repo = with(&[(path, &format!("Be brief. {rule} Then it is dropped.\n"))]);
        let verdict = citing(&repo, RETRIES, path, "webhook delivery is retried twice", "twice");
        assert_eq!([&verdict["authority"], &verdict["evidence"][0]["quote"]], ["binding", rule]);
    }
}

#[test]
fn an_option_that_is_the_decision_binds_and_so_does_its_row() {
    let table = "| Option | Retries of a failed webhook delivery |\n|---|---|\n| Option A | five times |\n| Option B | twice |";
    let record = adr("Hooks", "Accepted", "Option B: retry a failed webhook twice.")
        + "\n## Comparison\n\n"
        + table;
    let repo = with(&[("adr/1-a.md", &record)]);
    let asked = format!("{RETRIES} --no-queue");
    let authority =
        |quote, choice| citing(&repo, &asked, "adr/1-a", quote, choice)["authority"].take();
    assert_eq!(authority("Option B: retry a failed webhook twice.", "twice"), "binding");
    assert_eq!(authority("| Option B | twice |", "twice"), "advisory");
    assert_eq!(authority("| Option A | five times |", "five times"), Value::Null);
}

#[test]
fn context_is_refused_only_where_a_decision_follows_it_or_it_is_undecided() {
    let rule = "A failed webhook delivery is retried twice.";
    for (rest, authority) in [
        (format!("## Context\n\n{rule}\n"), Some("advisory")),
        (format!("## Context\n\n{rule}\n\n## Decision\n\nWe give up sooner.\n"), None),
        (format!("## Open questions\n\n{rule}\n"), None),
    ] {
        let repo = with(&[("adr/1-a.md", &format!("# Hooks\n\nStatus: Accepted\n\n{rest}"))]);
        assert_eq!(
            citing(&repo, RETRIES, "adr/1-a", rule, "twice")["authority"].as_str(),
            authority,
            "{rest}"
        );
    }
}

#[test]
fn a_status_or_a_scope_is_only_what_was_declared() {
    let partly = "Implemented. Parts of this ADR were superseded by a later one.";
    let repo = with(&[
        ("notes/conf.py", ""),
        ("notes/web/decisions/1-state.md", &adr("State", "Accepted", "We use Redux.")),
        ("adr/2-process.md", &adr("RFC (Request for Comments) process", "Accepted", "Write one.")),
        (
            "DECISIONS.md",
            "# Decisions\n\n**DEPRECATED: much of this is history.**\n\n## Make\n\nEach has a Makefile.\n\n## Tags\n\nTag it.\n",
        ),
        ("adr/3-square.md", &adr("Square", partly, "Pad it.")),
    ]);
    let brief = repo.ok("list --brief");
    assert_lacks(&brief, "Makefile");
    for line in ["- adr/1-state: We use", "- adr/2-process: ", "- adr/3-square (advisory)"] {
        assert_has(&brief, line);
    }
}

#[test]
fn what_may_not_be_the_rule_is_advisory_and_neither_refused_nor_binding() {
    let rule = "A failed webhook delivery is retried twice.";
    let proposal = |rest: &str| {
        format!("# Hooks\n\nStatus: Accepted\n\n## Summary\n\nHooks.\n\n{rest}\n\n{rule}\n")
    };
    for (path, text) in [
        ("rfcs/0001-a.md", proposal("## Rationale and alternatives\n\n### Why so few?")),
        ("rfcs/0001-a.md", proposal("## Options considered\n\n### Option A (preferred)")),
        ("AGENTS.md", format!("An example of wrong code:\n\n```js\n{rule}\n```\n")),
        ("rfcs/0001-a.md", proposal("## Design\n\n**Cons**\n\n- It is slow.")),
        ("AGENTS.md", format!("Configure it so:\n\n```js\n// Don't do this\n{rule}\n```\n")),
        (
            "docs/hooks.md",
            format!("# Hooks\n\n> This section is still a work in progress.\n\n{rule}\n"),
        ),
        ("source/hooks.html.md.erb", format!("# Hooks\n\n{rule}\n")),
    ] {
        assert_eq!(
            citing(&with(&[(path, &text)]), RETRIES, path, rule, "twice")["authority"],
            "advisory",
            "{text}"
        );
    }
}

#[test]
fn one_shared_word_does_not_make_a_record_bind() {
    let repo = with(&[(
        "adr/1-a.md",
        &adr("Throttling", "Accepted", "Partners get a higher rate limit."),
    )]);
    let authority = |question| {
        repo.verdict(&format!("'{question}' --cite adr/1-a --quote 'a higher rate limit'"))["authority"].take()
    };
    assert_eq!(
        [authority("What is the password length limit?"), authority("Whose rate limit differs?")],
        ["advisory", "binding"]
    );
}

#[test]
fn an_option_is_refused_where_its_record_shows_that_it_lost() {
    let rule = "A failed webhook delivery is retried twice.";
    for rest in [
        "## Decision\n\nChosen option: five times.\n\n## Considered options\n\n### Brief",
        "## Rejected ideas\n\n### Brief",
        "## Rationale\n\nAlternatives considered and rejected:\n\n### Other\n\nNo.\n\n### Brief",
    ] {
        let repo =
            with(&[("adr/1-a.md", &format!("# Hooks\n\nStatus: Accepted\n\n{rest}\n\n{rule}\n"))]);
        assert_eq!(
            citing(&repo, RETRIES, "adr/1-a", rule, "twice")["verdict"],
            "INSUFFICIENT",
            "{rest}"
        );
    }
}

#[test]
fn words_that_every_record_has_do_not_make_a_quote_close() {
    let repo = Repo::new();
    for number in 1..=20 {
        let decision = format!("Acme users get the badge b{number}.");
        repo.write(&format!("adr/{number}-a.md"), adr("Acme users", "Accepted", &decision));
    }
    repo.commit(&[]);
    let authority = |question| {
        let asked = format!("'{question}' -o yes -o no");
        citing(&repo, &asked, "adr/7-a", "Acme users get the badge b7.", "yes")["authority"].take()
    };
    assert_eq!(
        [authority("May Acme users mine coins?"), authority("Is b7 shown to Acme users?")],
        ["advisory", "binding"]
    );
}

#[test]
fn a_newer_record_on_an_answers_subject_is_noticed_and_can_be_cited() {
    let repo = Repo::new();
    repo.set_clock(0);
    repo.commit(&[]);
    repo.set_clock(10);
    repo.ok("record 'Which database do we use for orders?' MongoDB");
    repo.set_clock(100);
    let decision = "Orders are stored in PostgreSQL.";
    repo.commit(&[("adr/1-a.md", &adr("Orders storage", "Accepted", decision))]);
    let asked = "'Which database do we use for orders?'";
    assert_has(repo.verdict(asked)["notice"].as_str().unwrap(), "adr/1-a is newer");
    let cited = repo.verdict(&format!("{asked} --cite adr/1-a --quote '{decision}'"));
    assert_eq!([&cited["position"], &cited["authority"]], [decision, "binding"]);
}

#[test]
fn the_reason_why_a_rival_lost_is_doubted_and_not_refused() {
    let repo = Repo::new();
    let record = "# Live updates\n\nStatus: accepted\n\n## Proposal\n\nPush each change.\n\n\
                  ## Rejected Ideas\n\n### Polling\n\nIt is slow, so WebSockets carry updates.\n";
    repo.commit(&[("rfcs/0001-live.md", record)]);
    let claim = |choice| {
        repo.verdict(&format!(
            "'How do updates arrive?' -o Polling -o WebSockets --cite rfcs/0001-live.md \
             --quote 'It is slow, so WebSockets carry updates.' --choice {choice}"
        ))
    };
    assert_eq!(claim("WebSockets")["authority"], "advisory");
    assert_eq!(claim("Polling")["verdict"], "INSUFFICIENT");
}

#[test]
fn a_record_is_shown_with_its_consequences_and_cited_on_the_subject_of_its_context() {
    let repo = Repo::new();
    let record = "# Reads\n\nStatus: accepted\n\n## Context\n\nQuery handlers wrap each SELECT in a \
                  repository.\n\n## Decision\n\nReads have two layers.\n\n## Consequences\n\n\
                  A query goes straight to the database.\n";
    let other = adr("Fonts", "Accepted", "We do not load web fonts.");
    repo.commit(&[("docs/adr/0001-reads.md", record), ("docs/adr/0002-fonts.md", &other)]);
    let asked = "'Should my query handler wrap its SELECT in a repository?' -o Yes -o No";
    assert_has(&repo.ok(&format!("lookup {asked}")), "A query goes straight to the database.");
    for (cited, authority) in [
        ("adr/0001-reads --quote 'A query goes straight to the database.'", "binding"),
        ("adr/0002-fonts --quote 'We do not load web fonts.'", "advisory"),
    ] {
        let verdict = repo.verdict(&format!("{asked} --choice No --cite {cited}"));
        assert_eq!(verdict["authority"], authority, "{verdict}");
    }
}

#[test]
fn words_that_are_all_over_the_repository_do_not_make_a_quote_close() {
    let repo = Repo::new();
    for number in 0..40 {
        let decision = format!("Acme runs part{number} on Kubernetes.");
        repo.write(&format!("adr/{number}-part.md"), adr("Parts", "Accepted", &decision));
    }
    repo.commit(&[]);
    let quote = "Acme runs part7 on Kubernetes.";
    for (question, authority) in [
        ("Does Acme support Kubernetes 1.30?", "advisory"),
        ("Is part7 hosted on Kubernetes?", "binding"),
    ] {
        let verdict =
            citing(&repo, &format!("'{question}' -o yes -o no"), "adr/7-part", quote, "yes");
        assert_eq!(verdict["authority"], authority, "{question}");
    }
}

#[test]
fn a_quote_that_sets_the_thing_aside_or_only_points_does_not_bind_it() {
    let y = "In the context of user sessions, facing load, we decided for Redis and neglected \
             Memcached, to achieve speed, accepting cost.";
    let pointer = "# Secrets\n\nStatus: accepted\n\n## Options\n\n1. Vault\n2. KSOPS\n\n\
                   ## Decision\n\nTo encrypt secrets in git, we take the last.\n";
    let repo = with(&[
        ("adr/1-roles.md", &adr("Roles", "Accepted", "We exclude the events API from user roles.")),
        ("adr/2-sessions.md", &adr("Sessions", "Accepted", y)),
        ("adr/3-secrets.md", pointer),
    ]);
    let roles = "'Should user roles include the events API?' -o yes -o no";
    let sessions = "'Should user sessions use Memcached?' -o yes -o no";
    let secrets = "'Which tool encrypts secrets in git?' -o Vault -o KSOPS";
    for (asked, cited, quote, choice, binds) in [
        (roles, "adr/1-roles", "We exclude the events API", "yes", false),
        (roles, "adr/1-roles", "We exclude the events API", "no", true),
        (sessions, "adr/2-sessions", "we decided for Redis and neglected Memcached", "yes", false),
        (secrets, "adr/3-secrets", "we take the last", "Vault", false),
    ] {
        let verdict = citing(&repo, asked, cited, quote, choice);
        assert_eq!(verdict["authority"] == "binding", binds, "{verdict}");
    }
}

#[test]
fn code_is_cited_with_its_lead_in_and_without_its_fence() {
    let decision = "The `retry` config is:\n\n```yaml\nmaxRetryCount: 3\n```";
    let repo = with(&[("adr/1-retry.md", &adr("Retries", "Accepted", decision))]);
    let cite =
        |quote| repo.verdict(&format!("'Max retry count?' --cite adr/1-retry --quote '{quote}'"));
    assert_eq!(cite("The retry config is: maxRetryCount: 3")["authority"], "binding");
    assert_eq!(cite("The old config was: maxRetryCount: 3")["verdict"], "INSUFFICIENT");
}

#[test]
fn a_part_that_the_status_names_and_a_winner_among_alternatives_are_advisory() {
    let later = "---\nstatus: Accepted\nsupersedes: [\"0001\", \"0002\"]\n---\n\n# 3. Clusters\n\n\
                 ## Status\n\nAccepted\n\nSupersedes:\n\n- [ADR 1](0001-a.html)\n\
                 - Provisioning parts of [ADR 2](0002-b.html)\n\n## Decision\n\nWe lease clusters.\n";
    let weighed = format!(
        "We change the broker.\n\n### Alternatives Considered\n\n**Chosen approach**: {RABBIT}"
    );
    let repo = with(&[
        ("adr/0001-a.md", &adr("A", "Accepted", RABBIT)),
        ("adr/0002-b.md", &adr("B", "Accepted", RABBIT)),
        ("adr/0003-c.md", later),
    ]);
    assert_has(&repo.citing("adr/0001-a", ""), "refused");
    assert_eq!(repo.citing("adr/0002-b", ""), "advisory: adr/0003-c supersedes a part of it");
    let repo = with(&[("adr/0004-d.md", &adr("D", "Accepted", &weighed))]);
    assert_has(&repo.citing("adr/0004-d", ""), "advisory");
}

#[test]
fn words_that_may_point_either_way_neither_refuse_an_option_nor_bind_it() {
    let files = "'Where are binary files stored?' -o S3 -o Git";
    let sign_in = "'How do users sign in?' -o SSO -o passwords";
    let licence = "'Which licence do new repositories get?' -o Apache -o GPL";
    for (asked, quote, choice, authority) in [
        (files, "We stop binary files being stored in Git.", "S3", "advisory"),
        (files, "We stop binary files being stored in Git.", "Git", "advisory"),
        (sign_in, "Users sign in with SSO in favour of passwords.", "passwords", "advisory"),
        (sign_in, "Users sign in with SSO in favour of passwords.", "SSO", "binding"),
        (licence, "Historically, new repositories got the GPL licence.", "GPL", "advisory"),
    ] {
        let repo = with(&[("adr/1-a.md", &adr("A", "Accepted", quote))]);
        let verdict = citing(&repo, asked, "adr/1-a", quote, choice);
        assert_eq!(verdict["authority"], authority, "{choice}: {verdict}");
    }
}

#[test]
fn a_path_is_cited_from_a_subfolder_as_git_grep_prints_it() {
    let repo = with(&[("adr/1-a.md", &adr("A", "Accepted", RABBIT)), ("api/main.py", "")]);
    let line = format!("-C api ask {BROKER} --cite ../adr/1-a.md:7 --quote '{RABBIT}'");
    assert_has(&repo.ok(&line), "Cited: adr/1-a");
}

#[test]
fn an_option_is_refused_only_if_it_is_known_to_have_lost() {
    let queue = "'Which job queue do we use?' -o Kafka -o RabbitMQ";
    let table = "| Option | Verdict |\n|---|---|\n| RabbitMQ job queue | Chosen |\n| Kafka job queue | Rejected |";
    let pointer = "The small broker approach will be built.\n\n## Alternatives\n\n\
                   ### Small broker approach\n\nThe job queue is RabbitMQ.\n\n\
                   ### Large log approach\n\nThe job queue is Kafka.";
    let weighed = "We considered shipping logs with Fluentd. It used too much memory.";
    for (decision, asked, quote, choice, expected) in [
        (
            "| Option | Value |\n|---|---|\n| pool size | 20 |",
            "'Pool size?' -o 10 -o 20",
            "| pool size | 20 |",
            "20",
            "binding",
        ),
        (table, queue, "| RabbitMQ job queue | Chosen |", "RabbitMQ", "advisory"),
        (table, queue, "| Kafka job queue | Rejected |", "Kafka", ""),
        (pointer, queue, "The job queue is RabbitMQ.", "RabbitMQ", "advisory"),
        (pointer, queue, "The job queue is Kafka.", "Kafka", ""),
        (
            weighed,
            "'Do we ship logs with Fluentd?' -o yes -o no",
            "shipping logs with Fluentd",
            "yes",
            "advisory",
        ),
    ] {
        let repo = with(&[("adr/1-a.md", &adr("A", "Accepted", decision))]);
        let verdict = citing(&repo, asked, "adr/1-a", quote, choice);
        assert_eq!(
            verdict["authority"].as_str().unwrap_or_default(),
            expected,
            "{quote}: {verdict}"
        );
    }
}

#[test]
fn a_no_in_its_sentence_or_its_row_raises_a_doubt_and_rules_among_questions_are_not_refused() {
    let yes_no = |question| format!("'{question}' -o yes -o no");
    let library = "'Which library makes HTTP calls?' -o requests -o httpx".to_owned();
    let kept = "'How long do we keep audit records?' -o '30 days' -o '90 days'".to_owned();
    let table = "| HTTP library | Verdict |\n|---|---|\n| requests | Rejected |\n| httpx | Good |";
    let thrown =
        "Constructors throw if the arguments passed are invalid, rather than silently returning.";
    let asked = "We log it all.\n\n## Questions / Answers\n\nWe keep audit records for 90 days.";
    for (decision, asked, quote, choice, expected) in [
        (table, library.clone(), "| requests | Rejected |", "requests", "advisory"),
        (table, library, "| httpx | Good |", "httpx", "binding"),
        (
            thrown,
            yes_no("Should constructors silently return on invalid arguments?"),
            thrown,
            "yes",
            "advisory",
        ),
        (
            "We keep audit records in S3.",
            kept.clone(),
            "We keep audit records",
            "30 days",
            "advisory",
        ),
        (asked, kept, "We keep audit records for 90 days.", "90 days", "advisory"),
    ] {
        let repo = with(&[("adr/1-a.md", &adr("A", "Accepted", decision))]);
        let verdict = citing(&repo, &asked, "adr/1-a", quote, choice);
        assert_eq!(verdict["authority"], expected, "{quote}: {verdict}");
    }
}

#[test]
fn a_wrapped_item_of_restructured_text_keeps_its_condition() {
    let position = |item: &str| {
        let record = format!(
            "Events\n======\n\nStatus\n------\n\nAccepted\n\nDecision\n--------\n\n1. {item}\n2. Other.\n"
        );
        with(&[("adr/1-a.rst", &record)])
            .position("'May consumers retry failed events?' -o yes -o no")
    };
    assert!(position("Consumers may retry failed events").is_some());
    for indent in ["", "   ", "      "] {
        let item = format!(
            "Consumers may retry failed events\n{indent}only if the handler is idempotent."
        );
        assert_eq!(position(&item), None, "{item}");
    }
}

#[test]
fn a_record_that_compares_others_is_no_log_and_a_log_keeps_its_scope() {
    let table =
        "| | a | b |\n|---|---|---|\n| ADR-1 | x | y |\n| ADR-2 | x | y |\n| ADR-3 | x | y |";
    let decision = "We use **RabbitMQ** for background jobs.";
    let record =
        format!("# Jobs\n\n## Context\n\n{table}\n\nWe use cron.\n\n## Decision\n\n{decision}\n");
    let log =
        format!("# Decisions\n\n## D-1: Jobs\n\n{decision}\n\n## D-2: Fonts\n\nWe use Lato.\n");
    for (path, text) in [("adr/4-jobs.md", record), ("DECISIONS.md", log)] {
        let repo = with(&[(path, &format!("---\naffects: [api/**]\n---\n{text}"))]);
        let binds = |place: &str, quote| {
            let asked =
                format!("'What do we use for background jobs?' --path {place} -o RabbitMQ -o cron");
            citing(&repo, &asked, path, quote, "RabbitMQ")["authority"] == "binding"
        };
        let quote = "We use RabbitMQ for background jobs";
        assert_eq!([binds("api/a.js", quote), binds("web/a.js", quote)], [true, false], "{path}");
    }
}

#[test]
fn an_update_above_the_decision_raises_a_doubt_too() {
    let record = "# Storage\n\nStatus: Accepted\n\n## Update — July 2026\n\nThe fog backend is gone.\n\n\
                  ## Decision\n\nKeep the fog backend.\n";
    let repo = with(&[("adr/1-a.md", record)]);
    let asked = "'Do we keep the fog backend?' -o yes -o no";
    let verdict = citing(&repo, asked, "adr/1-a", "Keep the fog backend", "yes");
    assert_has(verdict["notice"].as_str().unwrap(), "has an update at line 7");
    assert_ne!(repo.verdict(asked)["authority"], "binding");
}

#[test]
fn what_a_proposal_gave_up_does_not_bind() {
    let asked = "'Where do we keep the upload queue?' -o Redis -o Postgres";
    for (heading, binds) in
        [("Design", true), ("Previous proposal", false), ("Failed approaches", false)]
    {
        let text = format!(
            "# Uploads\n\nStatus: Accepted\n\n## Summary\n\nUploads wait.\n\n## {heading}\n\nWe keep the upload queue in Redis.\n"
        );
        let repo = with(&[("rfcs/0001-uploads.md", &text)]);
        let verdict = citing(
            &repo,
            asked,
            "rfcs/0001-uploads.md",
            "We keep the upload queue in Redis",
            "Redis",
        );
        assert_eq!(verdict["authority"] == "binding", binds, "{verdict}");
        assert!(binds || repo.verdict(asked)["authority"] != "binding", "{heading}");
    }
}

#[test]
fn a_sentence_that_names_only_the_other_option_is_not_refused_if_its_passage_names_this_one() {
    let asked = "'Which module do we apply last?' -o network -o services";
    for (opening, verdict) in
        [("The `services` module has the rest.", "ANSWER"), ("There is one more.", "INSUFFICIENT")]
    {
        let decision = format!("{opening} It will be applied after `network`.");
        let repo = with(&[("adr/1-a.md", &adr("Modules", "Accepted", &decision))]);
        let cited =
            citing(&repo, asked, "adr/1-a", "It will be applied after `network`", "services");
        assert_eq!(cited["verdict"], verdict, "{cited}");
    }
}
