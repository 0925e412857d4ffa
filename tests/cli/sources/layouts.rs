//! Documents with no set-up, end to end: whatever the rest of the tree says about a file.

use serde_json::json;

use crate::harness::*;

fn with(files: &[(&str, &str)]) -> Repo {
    let repo = Repo::without_store();
    repo.commit(files);
    repo
}

#[test]
fn a_record_binds_or_not_by_its_status_in_every_format() {
    for (path, form) in [
        ("adr/1-a.md", "# Billing\n\n## Status\n\nSTATUS\n\n## Decision\n\nQUOTE\n"),
        (
            "adr/1-a.rst",
            "Billing\n#######\n\nStatus\n******\n\nSTATUS\n\nDecision\n********\n\nThe broker\n~~~~~~~~~~\n\nQUOTE\n",
        ),
        ("adr/1-a.adoc", "= Billing\n\n== Decision\n\nQUOTE\n\n== Status\n\nSTATUS\n"),
    ] {
        let repo = Repo::without_store();
        for (status, expected) in [
            ("Accepted", "binding"),
            ("Abgelehnt", "refused: adr/1-a cannot be cited: its status is \"Abgelehnt\""),
            ("Marinating", "advisory: its status is \"Marinating\", which is not understood"),
        ] {
            repo.commit(&[(path, &form.replace("STATUS", status).replace("QUOTE", RABBIT))]);
            assert_eq!(repo.citing("adr/1-a", ""), expected, "{path}");
            assert_eq!(repo.verdict(BROKER)["verdict"] == "ANSWER", status == "Accepted", "{path}");
        }
    }
}

#[test]
fn a_record_lacks_a_status_only_if_its_siblings_have_one() {
    let repo = with(&[("adr/1-a.md", &format!("# Billing\n\n## Decision\n\n{RABBIT}\n"))]);
    assert_eq!(repo.citing("adr/1-a", ""), "binding");
    repo.commit(&[("adr/2-b.md", &adr("Fonts", "Accepted", "Lato."))]);
    assert_eq!(
        repo.citing("adr/1-a", ""),
        "advisory: it has no status, and the records beside it have"
    );
}

#[test]
fn a_team_can_say_what_its_own_words_mean() {
    let repo = Repo::new();
    repo.commit(&[("adr/1-a.md", &adr("Billing", "Blessed", RABBIT))]);
    repo.run("status --sources").prints("1 not understood").prints("\"Blessed\" in 1 record");
    repo.ok("config accepted_statuses --add blessed");
    assert_eq!(repo.citing("adr/1-a", ""), "binding");
    repo.ok("config dead_statuses Blessed");
    assert_has(&repo.citing("adr/1-a", ""), "refused");
}

#[test]
fn a_sidecar_holds_the_status_and_a_change_to_it_alone_is_seen() {
    let path = "keps/billing/12-events/README.md";
    let repo = with(&[(
        path,
        &format!("# Events\n\n- [Proposal](#proposal)\n\n## Proposal\n\n{RABBIT}\n"),
    )]);
    for (status, expected) in
        [("implementable", "binding"), ("rejected", "refused"), ("implemented", "binding")]
    {
        repo.commit(&[(
            "keps/billing/12-events/kep.yaml",
            &format!("title: Events\nstatus: {status}\nstage: alpha\n"),
        )]);
        assert_has(&repo.citing(&format!("doc/{path}"), ""), expected);
    }
    repo.commit(&[("keps/billing/12-events/kep.yaml", "title: [x\n  status: : withdrawn\n")]);
    assert_has(&repo.citing(path, ""), "kep.yaml, which does not parse");
}

#[test]
fn a_rule_files_globs_and_a_packages_folder_limit_them_as_applies_to_does() {
    let rule = format!("---\nglobs: web/**\nalwaysApply: false\n---\n{RABBIT}\n");
    for (path, text) in
        [(".cursor/rules/a.mdc", rule), ("web/adr/1-a.md", adr("Billing", "Accepted", RABBIT))]
    {
        let repo = with(&[(path, &text)]);
        repo.commit(&[("web/package.json", "{}")]);
        assert_eq!(repo.citing(path, "--path web/a.ts"), "binding");
        assert_has(&repo.citing(path, ""), "advisory: it applies only to web/**");
        assert_has(&repo.citing(path, "--path api/a.ts"), "refused");
        assert!(repo.shortlisted("--path api/a.ts").is_empty());
    }
}

#[test]
fn an_override_replaces_the_guide_beside_it_while_it_is_there() {
    let repo = with(&[("pay/AGENTS.md", RABBIT)]);
    repo.commit(&[("pay/AGENTS.override.md", "Indent with tabs.")]);
    assert_has(&repo.citing("doc/pay/AGENTS.md", "--path pay/a.ts"), "replaces it");
    repo.git("rm -q pay/AGENTS.override.md");
    repo.commit(&[]);
    assert_eq!(repo.citing("doc/pay/AGENTS.md", "--path pay/a.ts"), "binding");
}

#[test]
fn an_import_binds_where_its_guide_does_and_only_while_it_is_imported() {
    let repo = with(&[
        ("docs/events.md", &format!("{RABBIT}\n\n@../web/CLAUDE.md\n")),
        ("web/more.md", "See @../docs/events.md.\n"),
    ]);
    for (guide, expected) in
        [("Read @more.md and @../../outside.md\n", "binding"), ("Read `@more.md`\n", "advisory")]
    {
        repo.commit(&[("web/CLAUDE.md", guide)]);
        assert_has(&repo.citing("doc/docs/events.md", "--path web/a.ts"), expected);
        assert_lacks(&repo.citing("doc/docs/events.md", "--path api/a.ts"), "binding");
    }
}

#[cfg(unix)]
#[test]
fn a_link_is_followed_inside_the_tree_and_nowhere_else() {
    let repo = with(&[
        ("docs/assistant.md", RABBIT),
        ("shared/events.md", &format!("---\npaths: [web/**]\n---\n{RABBIT}\n")),
    ]);
    repo.beside("outside").write("AGENTS.md", "We use Kafka for billing events.");
    repo.write(".claude/settings.json", "{}");
    for (link, target) in [
        ("CLAUDE.md", "docs/assistant.md"),
        (".claude/rules", "../shared"),
        ("AGENTS.md", "../outside/AGENTS.md"),
        ("GEMINI.md", "GEMINI.md"),
    ] {
        std::os::unix::fs::symlink(target, repo.path.join(link)).unwrap();
    }
    repo.commit(&[]);
    assert_eq!(repo.verdict(BROKER)["cited"], json!(["doc/docs/assistant.md"]));
    assert_eq!(repo.citing("doc/CLAUDE.md", ""), "binding");
    repo.run("status --sources").complains("AGENTS.md is a link to no committed document");
    assert_eq!(repo.citing("doc/shared/events.md", "--path web/a.ts"), "binding");
    assert_eq!(repo.shortlisted("--path api/a.ts"), ["doc/docs/assistant.md"]);
}

#[test]
fn a_log_is_cited_as_one_file_and_each_entry_stands_or_falls_alone() {
    let log = |first: &str, second: &str| {
        format!(
            "# Decisions\n\n## D-1: Billing\n\nStatus: {first}\n\n{RABBIT}\n\n## D-2: Builds\n\nStatus: {second}\n\nBuilds run each night.\n"
        )
    };
    let repo = with(&[("docs/DECISIONS.md", &log("Accepted", "Rejected"))]);
    assert_eq!(repo.verdict(BROKER)["cited"], json!(["doc/docs/DECISIONS.md"]));
    assert_eq!(repo.json("show doc/docs/DECISIONS.md").as_array().unwrap().len(), 1);
    let across = format!("{BROKER} --cite docs/DECISIONS.md --quote '{RABBIT} ## D-2: Builds'");
    assert_eq!(repo.verdict(&across)["verdict"], "INSUFFICIENT");
    for (first, second, why) in [
        ("Proposed", "Accepted", "Proposed"),
        ("Accepted", "Accepted. Supersedes D-1.", "\"D-2: Builds\" in"),
    ] {
        repo.commit(&[("docs/DECISIONS.md", &log(first, second))]);
        assert_has(&repo.citing("doc/docs/DECISIONS.md", ""), why);
        assert!(repo.shortlisted("").is_empty());
    }
}

#[test]
fn an_alternative_cannot_be_cited_from_a_section_or_a_column() {
    for text in [
        format!("# Events\n\n## Verworfene Alternativen\n\n{RABBIT}\n"),
        format!(
            "# Events\n\n| Decision | Rejected alternative |\n|---|---|\n| Use the platform. | {RABBIT} |\n"
        ),
    ] {
        assert_has(
            &with(&[("AGENTS.md", &text)]).citing("doc/AGENTS.md", ""),
            "states no position",
        );
    }
    let chosen =
        format!("| Decision | Rejected alternative |\n|---|---|\n| {RABBIT} | Polling. |\n");
    assert_eq!(with(&[("AGENTS.md", &chosen)]).citing("doc/AGENTS.md", ""), "binding");
}

#[test]
fn other_documentation_is_found_last_and_is_advisory_until_it_is_named() {
    let repo = with(&[("docs/events.md", RABBIT), ("AGENTS.md", "Events have an id.")]);
    assert_eq!(repo.shortlisted(""), ["doc/AGENTS.md", "doc/docs/events.md"]);
    assert_eq!(repo.verdict(BROKER)["verdict"], "INSUFFICIENT");
    assert_has(&repo.citing("doc/docs/events.md", ""), "advisory: it is general documentation");
    repo.git("config oracle.source docs/*.md");
    assert_eq!(repo.citing("doc/docs/events.md", ""), "binding");
}

#[test]
fn no_amount_of_other_documentation_crowds_a_record_out() {
    let repo =
        with(&[("adr/1-a.md", &adr("Transport", "Accepted", "Events go through the platform."))]);
    (0..400).for_each(|number| repo.write(&format!("docs/{number}.md"), RABBIT));
    repo.commit(&[]);
    assert_eq!(repo.shortlisted("")[0], "adr/1-a");
}

#[test]
fn a_sample_is_taken_in_only_by_a_glob_that_spells_its_folder() {
    let repo = with(&[("examples/shop/adr/1-a.md", &adr("Billing", "Accepted", RABBIT))]);
    repo.git("config oracle.source **/*.md");
    assert_has(&repo.citing("adr/1-a", ""), "an example or test data");
    repo.git("config oracle.source examples/**/*.md");
    assert_eq!(repo.citing("adr/1-a", "--path examples/shop"), "binding");
}

#[test]
fn a_file_that_cannot_be_read_is_named_and_the_rest_still_work() {
    let repo =
        with(&[("adr/1-a.md", &adr("Billing", "Accepted", RABBIT)), ("adr/3-c.pdf", "%PDF")]);
    repo.write("adr/2-b.md", b"# Caf\xe9\n");
    repo.commit(&[]);
    let run = repo.run(&format!("ask {BROKER}")).prints("ANSWER");
    run.complains("skipping adr/2-b.md: it is not text in UTF-8");
    repo.run("status --sources")
        .prints("its format, .pdf, is not read")
        .prints("1 in force, 2 unreadable");
}

#[test]
fn a_passage_is_shown_with_its_neighbours_but_not_with_what_states_nothing() {
    let text = "# Rules\n\n## Transport\n\nThe broker for billing events matters.\n\nIt is the first one.\n\nRejected: the second one.\n";
    let repo = with(&[("AGENTS.md", text)]);
    let passages = repo.json(&format!("lookup {BROKER}"))["passages"].clone();
    let quote = "The broker for billing events matters.\n\nIt is the first one.";
    assert_eq!(
        (column(&passages, "quote"), &passages[0]["lines"]),
        (vec![quote.to_owned()], &json!([5, 7]))
    );
    assert_eq!(
        repo.verdict(&format!("{BROKER} --cite AGENTS.md --quote '{quote}'"))["verdict"],
        "ANSWER"
    );
}

#[test]
fn struck_text_and_a_row_of_options_bind_through_no_reader() {
    for decision in [
        format!("<del>{RABBIT}</del>"),
        format!("| Option | Verdict |\n|---|---|\n| {RABBIT} | Rejected |"),
    ] {
        let repo = with(&[("adr/1-a.md", &adr("Billing", "Accepted", &decision))]);
        assert_has(&repo.citing("adr/1-a", ""), "refused");
        assert_eq!(repo.verdict(BROKER)["verdict"], "INSUFFICIENT");
    }
}

#[test]
fn each_word_of_a_folders_name_counts_unless_it_names_a_package() {
    for (folder, standing) in [
        ("docs/adr/retired_archive", "refused"),
        ("docs/adr/old-platform", "advisory: it is in old-platform/"),
        ("docs/archived_notes/adr", "advisory: it is in archived_notes/"),
        ("docs/adr/open-source", "binding"),
        ("services/archive-service/docs/adr", "binding"),
        ("archive-service/docs/adr", "binding"),
    ] {
        let path = format!("{folder}/1-a.md");
        let repo = with(&[(&path, &adr("Billing", "Accepted", RABBIT))]);
        let found = repo.citing("adr/1-a", &format!("--path {path}"));
        assert!(found.starts_with(standing), "{folder}: {found}");
    }
}

#[test]
fn a_glob_covers_a_folder_that_has_brackets_or_braces_in_its_name() {
    for folder in ["[id]", "[user-id]", "[[...rest]]", "(shop)", "{id}"] {
        let repo = Repo::new();
        repo.commit(&[(&format!("app/{folder}/notes.md"), RABBIT)]);
        repo.ok(&format!(
            "record 'Where is it rendered?' 'At the edge.' --applies-to 'app/{folder}/**'"
        ));
        let authority = |path: &str| {
            repo.verdict(&format!("'Where is it rendered?' --path '{path}'"))["authority"].clone()
        };
        assert_eq!(authority(&format!("app/{folder}/page.tsx")), "binding", "{folder}");
        assert_eq!(authority("app/other/page.tsx"), json!(null), "{folder}");

        repo.ok(&format!("config sources --add 'app/{folder}/*.md'"));
        assert_eq!(repo.citing(&format!("'doc/app/{folder}/notes.md'"), ""), "binding");
    }
}

#[test]
fn a_runs_scope_covers_such_a_folder_too() {
    let repo = Repo::new();
    repo.git("config oracle.gate.enabled true");
    let envelope = "[envelope.default]\ndefault = 'ask'\noracle_rulings = 9\n";
    let gated = GatedRun::start(repo, envelope, "--scope 'app/[id]/**' --scope 'api/{id}'");
    let rulings = ["app/[id]/a.ts", "api/{id}/a.ts", "app/[slug]/a.ts"].map(|p| gated.write(p));
    assert_eq!(rulings, ["APPROVE", "APPROVE", "WAIT"]);
}

#[test]
fn an_rfc_with_no_number_and_no_status_is_a_proposal_that_does_not_bind() {
    let rfc = |title: &str| format!("# {title}\n\n## Design\n\n{RABBIT}\n");
    let repo = with(&[
        ("rfcs/0001-broker.md", &rfc("Broker")),
        ("rfcs/broker.md", &rfc("Broker")),
        ("rfcs/events/README.md", &rfc("Events")),
        ("rfcs/README.md", &rfc("How to write one")),
        ("notes/queues.md", &rfc("RFC: queues")),
        ("trips/README.md", &rfc("RFC process")),
    ]);
    assert_eq!(repo.citing("doc/rfcs/0001-broker.md", ""), "binding");
    for path in ["rfcs/broker.md", "rfcs/events/README.md", "notes/queues.md"] {
        assert_eq!(repo.citing(path, ""), "advisory: it is a proposal with no status");
    }
    for path in ["rfcs/README.md", "trips/README.md"] {
        assert_has(&repo.citing(path, ""), "general documentation");
    }
}

#[test]
fn a_metadata_file_about_something_else_is_no_status() {
    let page = format!("# Events\n\n## Proposal\n\n{RABBIT}\n");
    for (folder, metadata, expected) in [
        ("rfcs", "status: active", "advisory: it is general documentation"),
        ("charts/bus", "status: deprecated", "advisory: it is general documentation"),
        ("rfcs/0007-bus", "status:\n  class: docs\n  owners: [kim]", "binding"),
        ("rfcs/0007-bus", "status:\n  now: rejected\n  owners: [kim]", "refused"),
    ] {
        let path = format!("{folder}/README.md");
        let repo = with(&[(&path, &page), (&format!("{folder}/metadata.yaml"), metadata)]);
        assert_has(&repo.citing(&path, ""), expected);
    }
}

#[test]
fn a_translation_is_read_only_while_its_original_is_missing() {
    let repo = with(&[("docs/de/broker.md", RABBIT)]);
    assert_eq!(repo.shortlisted(""), ["doc/docs/de/broker.md"]);
    repo.commit(&[("docs/broker.md", RABBIT)]);
    assert_eq!(repo.shortlisted(""), ["doc/docs/broker.md"]);
    assert_has(&repo.citing("docs/de/broker.md", ""), "a translation of docs/broker.md");
    repo.git("rm -q docs/broker.md");
    repo.git("commit -qm gone");
    assert_eq!(repo.shortlisted(""), ["doc/docs/de/broker.md"]);
}

#[test]
fn sample_scripts_do_not_make_a_folder_of_records_a_package() {
    let record = adr("Billing", "Accepted", RABBIT);
    let repo = with(&[
        ("ops/0001-broker.md", &record),
        ("ops/broker/try.py", ""),
        ("billing/adr/0002-broker.md", &record),
        ("billing/main.py", ""),
    ]);
    assert_eq!(repo.citing("adr/0001-broker", "--path web/a.ts"), "binding");
    assert_has(&repo.citing("adr/0002-broker", "--path web/a.ts"), "applies only to billing/**");
    repo.commit(&[("ops/pyproject.toml", "")]);
    assert_has(&repo.citing("adr/0001-broker", "--path web/a.ts"), "applies only to ops/**");
}

#[test]
fn an_entry_in_front_matter_is_a_scope_once_the_repository_has_that_path() {
    let record = format!("---\naffects: [pay/api]\n---\n{}", adr("Billing", "Accepted", RABBIT));
    let repo = with(&[("adr/1-a.md", &record)]);
    assert_eq!(repo.citing("adr/1-a", "--path web/a.ts"), "binding");
    assert_lacks(&repo.ok("list --brief"), "pay/api");
    repo.commit(&[("pay/api/main.go", "")]);
    assert_has(&repo.citing("adr/1-a", "--path web/a.ts"), "applies only to pay/api");
    assert_eq!(repo.citing("adr/1-a", "--path pay/api/main.go"), "binding");
    assert_has(&repo.ok("list --brief"), "in pay/api");
    repo.run("relevant HEAD~1..HEAD").prints("adr/1-a");
}

#[test]
fn a_y_statement_can_be_quoted_whole_but_never_for_what_it_neglected() {
    let whole = "In the context of the broker for billing events, facing a high bill, we decided \
        for RabbitMQ and neglected Kafka, to achieve lower costs.";
    let repo = with(&[("adr/1-a.md", &format!("# Billing\n\n{whole}\n"))]);
    let binds = |quote: &str, choice: &str| {
        let claim = format!("{BROKER} --cite adr/1-a --quote '{quote}' --choice {choice}");
        repo.verdict(&claim)["authority"] == "binding"
    };
    assert!(binds(whole, "RabbitMQ") && binds("we decided for RabbitMQ", "RabbitMQ"));
    assert!(!binds(whole, "Kafka") && !binds("Kafka, to achieve lower costs", "Kafka"));
}
