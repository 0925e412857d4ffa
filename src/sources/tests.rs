//! Documents as teams write them.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::cutting::HARD_BYTES;
use super::{formats, *};

const RECORD: &str =
    "# Queues\n\nStatus: Accepted\n\n## Context\n\nText.\n\n## Decision\n\nUse NATS.\n";

fn read_all(path: &str, text: &str) -> Vec<Document> {
    let file = SourceFile { path, context: &FileContext::default(), words: &TeamWords::default() };
    match file.unread() {
        Some(artifact) if artifact.is_ignored() => {
            vec![Document { artifact, passages: Vec::new() }]
        }
        _ => file.read(text, None).unwrap_or_default(),
    }
}

fn read(path: &str, text: &str) -> Document {
    read_all(path, text).remove(0)
}

fn record(text: &str) -> Document {
    read("adr/0002-b.md", text)
}

fn role_of(document: &Document, opening: &str) -> Role {
    document.passages.iter().find(|passage| passage.quote.starts_with(opening)).unwrap().role
}

#[test]
fn a_file_is_of_a_kind_by_its_place_or_its_shape() {
    let plain = "# Title\n\nText.\n";
    let numbered = "# Title\n\nStatus: Final\n\nText.\n";
    for (path, text, expected) in [
        ("verified/checkout/spec.md", plain, "spec verified/checkout"),
        (".shipd/epics/reviews/epic.md", plain, "epic epic/reviews"),
        ("docs/research/images.md", plain, "research research/images"),
        ("openspec/specs/mail/drafts/spec.md", plain, "spec verified/mail"),
        ("doc/ADR/0004-DNS.MD", plain, "ADR adr/0004-DNS"),
        ("docs/adr/0009-queues/README.md", plain, "ADR adr/0009-queues"),
        (".decisions/dns.md", plain, "ADR adr/dns"),
        ("docs/Technical-Documentation/Architecture-Decision-Record/dns.md", plain, "ADR adr/dns"),
        ("docs/09_ArchitectureDecisions/dns.adoc", plain, "ADR adr/dns"),
        ("docs/entscheidungen/dns.rst", plain, "ADR adr/dns"),
        ("docs/adr/0007-use-template-engine.md", plain, "ADR adr/0007-use-template-engine"),
        ("notes/why/queues.md", RECORD, "ADR adr/queues"),
        ("docs/DECISIONS.md", plain, "decision log doc/"),
        ("keps/node/12-first/README.md", plain, "proposal doc/"),
        ("text/0430-names.md", plain, "proposal doc/"),
        ("EIPS/eip-20.md", numbered, "proposal doc/"),
        ("pep-0008.rst", "PEP: 8\nStatus: Active\n", "proposal doc/"),
        ("specs/001-login/spec.md", plain, "feature spec doc/"),
        (".kiro/specs/login/requirements.md", plain, "feature spec doc/"),
        (".specify/memory/constitution.md", plain, "constitution doc/"),
        ("web/GEMINI.md", plain, "agent guide doc/"),
        (".windsurfrules", plain, "rule file doc/"),
        (".github/instructions/go.instructions.md", plain, "rule file doc/"),
        (".claude/rules/templates.md", plain, "rule file doc/"),
        ("docs/style_guide.md", plain, "guide doc/"),
        ("README.md", plain, "prose doc/"),
        ("src/research/notes.md", plain, "prose doc/"),
        ("docs/decision-making.md", plain, "prose doc/"),
        ("docs/adr/0009-use-queues/benchmarks.md", plain, "prose doc/"),
        ("docs/reviews/ADR-0004-review.md", RECORD, "prose doc/"),
    ] {
        let artifact = read(path, text).artifact;
        assert_eq!(
            format!("{} {}", artifact.kind, artifact.citation.replace(path, "")),
            expected,
            "{path}"
        );
        assert!(!artifact.is_ignored(), "{path}");
    }
    assert!(
        read_all("docs/adr/diagram.png", plain).is_empty()
            && read_all("notes.txt", plain).is_empty()
    );
}

#[test]
fn templates_samples_and_what_is_put_away_state_nothing_but_a_package_may_have_any_name() {
    let silent = "adr/0000-template.md adr/ACME-ADR-0000-template.md adr/template.de.md adr/NNNN-title.md adr/YYYYMMDD-title.md \
        adr/_TEMPLATE.md adr/templates/short.md adr/README.md adr/drafts/1-x.md docs/decisions/obsolete/1-x.md \
        docs/adr/_archive/1-x.md docs/adr/abgelehnt/1-x.md archive/adr/1-x.md cli/test-fixtures/adr/1-x.md \
        examples/shop/docs/adr/1-x.md tests/data/docs/adr/1-x.md vendor/x/AGENTS.md third_party/x/CONTRIBUTING.md \
        adr/obsolete_archive/1-x.md docs/Old-Rejected-2019/adr/1-x.md templates/app/CLAUDE.md openspec/changes/x/specs/y/spec.md CHANGELOG.md";
    let heard = "packages/drafts/docs/adr/1-x.md services/archive/docs/adr/1-x.md packages/templates/AGENTS.md \
        tests/AGENTS.md adr/1-drop-deprecated.md java/com/example/AGENTS.md docs/adr/testing/1-x.md docs/adr/vendor/1-x.md docs/adr/accepted/1-x.md \
        openspec/specs/templates/spec.md src/mail/drafts/CLAUDE.md docs/adr/0003-sign-the-examples/README.md";
    for path in silent.split(' ').chain(heard.split(' ')) {
        assert_eq!(
            read(path, RECORD).passages.is_empty(),
            silent.split(' ').any(|p| p == path),
            "{path}"
        );
    }
}

#[test]
fn changelogs_and_our_own_skill_state_nothing_but_a_page_about_them_does() {
    let versions = "# Log\n\n## [1.4.0]\n\n### Fixed\n\n- A leak.\n\n## v1.3.2\n\n- A crash.\n";
    let rules = "# Rules\n\n## Wording\n\nUse the imperative.\n";
    for (paths, text, is_silent) in [
        ("CHANGELOG-v3.x.md changelog.d/12.md CHANGES_2019.rst CHANGELOG.de.md", rules, true),
        ("docs/releases/v1.4.md docs/release-1.4.md docs/whats-new/4.md", rules, true),
        ("CHANGELOG-API.md RELEASES.md docs/server-changelog.md", versions, true),
        (
            ".agents/skills/git-oracle/SKILL.md web/.plugins/x/skills/git-oracle/SKILL.md",
            rules,
            true,
        ),
        ("docs/changelog-style.md RELEASES.md docs/releases/process.md api/v1.4.md", rules, false),
        ("docs/protocol.md .agents/skills/deploy/SKILL.md", versions, false),
    ] {
        for path in paths.split(' ') {
            assert_eq!(read(path, text).passages.is_empty(), is_silent, "{path}");
        }
    }
}

#[test]
fn a_files_name_may_mark_it_as_dead() {
    let names = ["1-x-SUPERSEDED", "DRAFT-x", "1-x.rejected", "1-drop-deprecated"];
    let is_dead =
        |name| read(&format!("adr/{name}.md"), "Use it.").artifact.status.meaning.is_dead();
    assert_eq!(names.map(is_dead), [true, true, true, false]);
}

#[test]
fn a_document_is_limited_to_its_folder_its_package_or_its_globs() {
    for (path, front_matter, scope) in [
        ("docs/adr/1-x.md", "", ""),
        ("src/adr/1-x.md", "", ""),
        ("website/docs/adr/1-x.md", "", ""),
        ("docs/adr/backend/1-x.md", "", ""),
        ("packages/web/docs/adr/1-x.md", "", "packages/web/**"),
        ("modules/web/adr/1-x.adoc", "", "modules/web/**"),
        ("modules/contributor/pages/adr/1-x.adoc", "", ""),
        ("services/pay/decisions/1-x.md", "", "services/pay/**"),
        ("billing/docs/DECISIONS.md", "", "billing/**"),
        ("apps/web/openspec/specs/x/spec.md", "", "apps/web/**"),
        ("web/.claude/CLAUDE.md", "", "web/**"),
        (".claude/skills/x/CLAUDE.md", "", ".claude/skills/x/**"),
        (".claude/rules/a.md", "paths:\n  - \"web/**\"\n  - '*.{ts,tsx}'", "web/** *.{ts,tsx}"),
        (".cursor/rules/a.mdc", "globs: *.ts, web/**\nalwaysApply: false", "*.ts web/**"),
        (".cursor/rules/a.mdc", "globs: web/**\nalwaysApply: true", ""),
        ("api/.cursor/rules/a.mdc", "alwaysApply: true", "api/**"),
        (".github/instructions/a.instructions.md", "applyTo: '**/*.go,go.mod'", "**/*.go go.mod"),
        (".github/instructions/a.instructions.md", "applyTo: '**'", ""),
        (".windsurf/rules/a.md", "trigger: glob\nglobs: web/**", "web/**"),
        (".kiro/steering/a.md", "inclusion: fileMatch\nfileMatchPattern: 'web/**'", "web/**"),
    ] {
        let artifact = read(path, &format!("---\n{front_matter}\n---\nUse tabs.\n")).artifact;
        assert_eq!((artifact.scope.join(" "), artifact.caveat), (scope.to_owned(), None), "{path}");
    }
    let on_request = read(".windsurf/rules/a.md", "---\ntrigger: manual\n---\nUse tabs.\n");
    assert!(matches!(on_request.artifact.caveat, Some(Caveat::Advisory(_))));
}

#[test]
fn a_record_is_limited_to_the_paths_that_it_names_and_by_nothing_else_there() {
    let tree = "api api/v1 web web/src go.mod apps/shop apps/shop/src adr adr/flow.png";
    let exists = |path: &str| tree.split(' ').any(|other| other == path);
    for (folder, front_matter, scope) in [
        ("adr", "files: [api/v1, go.mod, web]", "api/v1 go.mod web"),
        ("adr", "paths: api/**, *.{sql,psql}", "api/** *.{sql,psql}"),
        (
            "adr",
            "affects: [planned/**, web/src/new.ts, ../api/v1]",
            "planned/** web/src/new.ts api/v1",
        ),
        ("adr", "affects: [api/v1, Platform team]", "api/v1"),
        ("adr", "affects:\n- {type: path, pattern: web}\n- {type: package, pattern: api}", "web"),
        ("adr", "affects:\n- path: api/**\n- {path: api/v1/**, negate: true}", "api/** !api/v1/**"),
        ("adr", "affects:\n  teams: [api]\n  paths: [web/src]", "web/src"),
        ("adr", "affects:\n- {pattern: api/**, repo: other}", ""),
        ("adr", "affects: [web, '@kim', CI/CD, Node.js, team-*, web/mobile, kim@example.com]", ""),
        ("adr", "files: [N/A, adr/flow.png, 0001-a.md, 'https://example.com/**']", ""),
        ("adr", "paths: [/orders/*, '**']", ""),
        ("adr", "path: web", ""),
        ("apps/shop/adr", "files: [src/**, api/**]", "apps/shop/src/** api/**"),
        ("apps/shop/adr", "affects: [checkout]", "apps/shop/**"),
    ] {
        let record =
            read(&format!("{folder}/2-b.md"), &format!("---\n{front_matter}\n---\n{RECORD}"));
        assert_eq!(record.artifact.scope_in(exists).join(" "), scope, "{front_matter}");
    }
    let toml = record(&format!("+++\n[[affects]]\npath = 'web'\n+++\n{RECORD}"));
    assert_eq!(toml.artifact.scope_in(exists), ["web"]);
}

#[test]
fn alternatives_rejected_ideas_and_future_work_state_nothing_in_any_kind() {
    let sealed = [
        "## Alternatives\n\n",
        "## Rationale and alternatives\n\n",
        "## Other ideas we rejected\n\n### Notes\n\n",
        "## Rejected Ideas\n\n### Polling\n\n#### Decision\n\n",
        "## Future work\n\n### Requirements\n\n",
        "## Open questions\n\n",
        "## Open decisions\n\n",
        "## Verworfene Alternativen\n\n",
        "## Alternatives envisagées\n\n",
        "## 検討した代替案\n\n",
        "## 未来工作\n\n",
        "## 고려한 대안\n\n",
        "**Alternatives considered:**\n\n",
        "We also considered:\n\n- ",
        "## Polling (rejected)\n\n",
        "## Polling\n\nStatus: Deferred\n\n",
    ];
    let open = [
        "## Queues\n\n",
        "## Decision\n\n### Future-proof names\n\n",
        "## Decision\n\n### Status codes\n\n",
        "## Alternatives\n\nNone.\n\n## Design\n\n",
    ];
    for path in ["adr/1-x.md", "rfcs/0001-x.md", "AGENTS.md", "verified/x.md", "docs/notes.md"] {
        for above in sealed.iter().chain(&open) {
            let document =
                read(path, &format!("# Title\n\n## Scope\n\nText.\n\n{above}We poll.\n"));
            assert_eq!(
                role_of(&document, "We poll").states_a_position(),
                open.contains(above),
                "{path}: {above}"
            );
        }
    }
}

#[test]
fn each_entry_of_a_log_has_its_own_status() {
    for text in [
        "## D-1: One\n\n**Status:** Superseded by D-2\n\nUse cron.\n\n## D-2: Two\n\n**Status:** Accepted\n\nUse timers.\n",
        "## 2024\n\n### One\n\n#### Status\n\nRejected\n\n#### Decision\n\nUse cron.\n\n### Two\n\n#### Status\n\nAccepted\n\n#### Decision\n\nUse timers.\n",
        "| ID | Status | Decision |\n|---|---|---|\n| D-1 | Proposed | Use cron. |\n| D-2 | Accepted | Use timers. |\n",
        "## Active\n\n### Two\n\nUse timers.\n\n## Superseded decisions\n\n### One\n\nUse cron.\n",
        "## ~~D-1: One~~\n\nUse cron.\n\n## D-2: Two\n\nUse timers.\n",
        "- Use cron. (superseded by D-2)\n- Use timers.\n",
        "- Use cron.\n  - Status: rejected\n- Use timers.\n  - Status: accepted\n",
    ] {
        let documents = read_all("DECISIONS.md", &format!("# Decision log\n\n{text}"));
        let stated = documents
            .iter()
            .filter(|entry| !entry.artifact.is_dead_record())
            .flat_map(|entry| &entry.passages)
            .filter(|p| p.role == Role::Decision);
        let stated: String = stated.map(|passage| passage.quote.as_str()).collect();
        assert!(
            stated.contains("Use timers.") && !stated.contains("Use cron."),
            "{text}: {stated}"
        );
    }
}

#[test]
fn a_record_replaces_only_what_it_says_that_it_replaces() {
    let whole = |target| vec![(Relation::Supersedes, target)];
    let number = |series: Option<&str>| ReferenceTarget::Number {
        series: series.map(str::to_owned),
        number: 1,
    };
    let adr = || number(Some("adr"));
    let path = |path: &str| ReferenceTarget::Path(path.to_owned());
    for (text, expected) in [
        ("Supersedes [1. Partial indexes](../old/0001-a.md)", whole(path("old/0001-a.md"))),
        ("Supersedes [ADR-0001][1]\n\n[1]: ../old/0001-a.md", whole(path("old/0001-a.md"))),
        ("Status: Accepted; replaces ADR 1 in full", whole(adr())),
        ("Status: Akzeptiert, ersetzt ADR-0001", whole(adr())),
        ("| Supersedes | 0001 |\n|---|---|", whole(number(None))),
        (
            "Supersedes: `0001-use-cron.md`",
            whole(ReferenceTarget::Name("0001-use-cron".to_owned())),
        ),
        ("## Decision\n\nUse it. This ADR supersedes ADR-0001.", whole(adr())),
        ("Supersedes the retry section of ADR-0001", vec![(Relation::SupersedesPart, adr())]),
        ("Partially supersedes: ADR-0001", vec![(Relation::SupersedesPart, adr())]),
        ("Supersedes ADR-0001 for mobile clients", vec![(Relation::SupersedesPart, adr())]),
        (
            "Supersedes \"Poll with cron\"",
            whole(ReferenceTarget::Name("poll-with-cron".to_owned())),
        ),
        (
            "## Links\n\n* Superseded by ADR-0001",
            vec![(Relation::SupersededBy, adr()), (Relation::ChangedBy, adr())],
        ),
        ("## References\n\n* ADR-0000 (superseded by ADR-0001)", vec![]),
        (
            "## References\n\n- [ADR 1](0001-a.md) — deprecated by this ADR",
            whole(path("adr/0001-a.md")),
        ),
        (
            "## Decision\n\nThis decision reverses [ADR 1](0001-a.md)’s use of cron.",
            vec![(Relation::SupersedesPart, path("adr/0001-a.md"))],
        ),
        (
            "## Decision\n\nThe retries of ADR-0001 are superseded by this one.",
            vec![(Relation::SupersedesPart, adr())],
        ),
        ("Amends ADR-0001", vec![(Relation::Amends, adr())]),
        ("Amended by ADR-0001", vec![(Relation::ChangedBy, adr())]),
        ("Supersedes: none\n\nRelated: ADR-0001", vec![]),
        ("## Decision\n\n`supersedes` would suit ADR-0001.", vec![]),
        ("Supersedes: PR #1", vec![]),
        ("This does not supersede ADR-0001.", vec![]),
        ("## Decision\n\nThe new queue replaces 1 worker, as ADR-0001 wants.", vec![]),
        ("## Alternatives\n\nIt replaces ADR-0001.", vec![]),
    ] {
        let references = record(&format!("# Title\n\n{text}\n")).artifact.references;
        let found: Vec<_> = references.into_iter().map(|one| (one.relation, one.target)).collect();
        assert_eq!(found, expected, "{text}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(13), failure_persistence: None, ..ProptestConfig::default() })]

    /// The evidence check reads a document again, and must see what the index saw.
    #[test]
    fn any_text_gives_verbatim_passages_and_the_same_ones_again(text in formats::tests::markup()) {
        for path in ["adr/1-x.md", "adr/1-x.rst", "rfcs/1-x.adoc", "DECISIONS.md", "decisions.rst", "notes.mdx"] {
            for Document { artifact, passages } in read_all(path, &text) {
                prop_assert!(passages.iter().all(|passage| text[passage.offset..].starts_with(&passage.quote)));
                if !passages.is_empty() {
                    prop_assert_eq!(artifact.passages(path, &text), Ok(passages), "{}", path);
                }
            }
        }
    }
}

#[test]
fn only_the_outcome_of_a_madr_record_states_a_position() {
    let document = record(
        "# Queue\n\n## Context and Problem Statement\n\nWe need one.\n\n## Considered Options\n\n* Kafka\n\n\
         ## Decision Outcome\n\nChosen option: \"NATS\".\n\n```\nnats up\n```\n\nIn detail:\n\n### Calls are queued, not rejected\n\nThey wait.\n\n\
         ### Consequences\n\n* Good, because small.\n\n## Pros and Cons of the Options\n\n### Kafka\n\nWe will run brokers.\n",
    );
    let roles = ["We need", "Kafka", "Chosen", "```", "They wait", "Good", "We will"]
        .map(|opening| role_of(&document, opening));
    assert_eq!(
        roles,
        [
            Role::Context,
            Role::Option,
            Role::Decision,
            Role::Detail,
            Role::Decision,
            Role::Detail,
            Role::Option
        ]
    );
}

#[test]
fn a_y_statement_decides_only_in_its_decision_however_it_is_laid_out() {
    for form in [
        "In the context of NOW, facing load, we decided for WON and neglected LOST, to achieve AIM.",
        "## Decision\n\n> In the context of NOW,\n> facing load,\n> **we decided for** WON\n> **and against** LOST,\n> to achieve AIM.",
        "In the context of NOW,\n\nwe decided for WON,\n\nand not LOST,\n\naccepting AIM.",
        "- **In the context of** NOW\n- **we decided for** WON\n- **and neglected**\n  - LOST\n- **to achieve** AIM",
        "Context:\n- NOW\n\nFacing:\n- Load.\n\nWe decided:\n- WON\n\nNeglected:\n- LOST\n\nAccepting that:\n- AIM",
        "Context:\n- NOW\nWe decided for:\n- WON\nAnd not:\n- LOST\nTo achieve:\n- AIM",
        "Context:\n- NOW\n\nWe decided:\n- WON, and neglected LOST\n\nTo achieve:\n- AIM",
        "Context:\n- NOW\n\nWe decided:\n- WON\n- Neglected LOST\n\nTo achieve:\n- AIM",
        "**Context:**\n\nNOW.\n\n**We decided:**\n\nWON.\n\n**We decided against:**\n\nLOST.\n\n**To achieve:**\n\nAIM.",
        "## In the context of\n\nNOW\n\n## We decided for\n\nWON\n\n## And neglected\n\nLOST\n\n## To achieve\n\nAIM",
    ] {
        let passages = record(&format!("# Queue\n\n{form}\n")).passages;
        let of = |mark| passages.iter().find(|p| p.own_text().contains(mark)).unwrap();
        assert_eq!(
            ["NOW", "WON", "LOST", "AIM"].map(|mark| of(mark).role),
            [Role::Context, Role::Decision, Role::Option, Role::Detail],
            "{form}"
        );
        assert_eq!(of("WON").caveat, None, "{form}");
    }
}

#[test]
fn some_of_a_y_statements_words_make_none() {
    let history = "In the context of mail, facing load, we decided for cron.";
    let rule = "In the context of billing, retry twice, and not more.";
    let document =
        record(&format!("# Queue\n\n## Context\n\n{history}\n\n## Decision\n\n{rule}\n"));
    assert_eq!(role_of(&document, "we decided for cron"), Role::Context);
    assert_eq!(role_of(&document, rule), Role::Decision);
}

#[test]
fn the_choices_that_a_record_enumerates_are_options() {
    let document = record(
        "# Queue\n\n## Backend proposal 2: cron\n\nWe poll.\n\n## Decision\n\n### Rollout plan 2\n\nWe push.\n",
    );
    assert_eq!(
        [role_of(&document, "We poll"), role_of(&document, "We push")],
        [Role::Option, Role::Decision]
    );
}

#[test]
fn a_passage_keeps_its_headings_lead_in_and_lines() {
    let text = "# Guide\n\n## Web\n\nNever:\n\n- use inline\n  styles\n\n| Job | Tool |\n|---|---|\n| Lint | Biome |\n";
    let passages = read("AGENTS.md", text).passages;
    let item = passages.iter().find(|passage| passage.quote.starts_with("use inline")).unwrap();
    assert_eq!(
        (item.headings.join(">").as_str(), item.lead_in.as_deref(), item.lines),
        ("Guide>Web", Some("Never:"), [7, 8])
    );
    let row = passages.last().unwrap();
    assert!(row.is_table_row && row.lead_in.as_ref().is_some_and(|header| header.contains("Tool")));
    assert!(passages.iter().all(|passage| text[passage.offset..].starts_with(&passage.quote)));
}

#[test]
fn a_scenario_is_one_passage_and_a_specs_purpose_is_context() {
    let text = "# Cart\n\n## Purpose\n\nCarts SHALL be nice.\n\n### Requirement: Expiry\n\nCarts SHALL expire.\n\n\
                #### Scenario: Idle\n\n- **WHEN** a day passes\n- **THEN** the cart is emptied\n";
    let spec = read("verified/cart.md", text);
    assert_eq!(
        [role_of(&spec, "Carts SHALL be"), role_of(&spec, "Carts SHALL expire")],
        [Role::Context, Role::Decision]
    );
    assert_eq!(spec.passages.last().unwrap().lines, [13, 14]);
}

#[test]
fn a_table_of_contents_states_no_position() {
    let text = "# Style\n\n- [Tabs indent code](#tabs)\n- [Black](https://example.com) formats (all) code\n";
    let guide = read("AGENTS.md", text);
    assert_eq!(
        [role_of(&guide, "[Tabs"), role_of(&guide, "[Black")],
        [Role::Context, Role::Decision]
    );
}

#[test]
fn a_comment_is_no_passage_and_an_endless_line_is_cut() {
    let text = format!("<!-- Use MySQL. -->\n\n{}", "日本語".repeat(2000));
    let passages = read("AGENTS.md", &text).passages;
    assert!(
        passages.len() > 1
            && passages.iter().all(
                |passage| passage.quote.len() <= HARD_BYTES && !passage.quote.contains("MySQL")
            )
    );
}

#[test]
fn fuzzed_documents_quote_only_their_own_text() {
    let rst = "Queues\n======\n\n:Status: Accepted\n\n.. list-table::\n\n   * - Status\n     - Final\n\n+---+---+\n| a | b |\n+===+===+\n| c | d |\n+---+---+\n\nDecision\n--------\n\n- Use `NATS <x>`_::\n\n    run\n";
    let adoc = "= Queues\n:status: accepted\n\n== Decision\n\n* Use link:x[NATS].\n\n|===\n|a |b\n\n|c |d\n|===\n\n[source]\n----\nrun\n----\n";
    crate::base::fuzz::run(&["corpora"], &[[RECORD, rst, adoc]; 10].concat(), |text| {
        for path in
            ["adr/1-x.md", "adr/1-x.rst", "adr/1-x.adoc", "DECISIONS.md", ".cursor/rules/a.mdc"]
        {
            for passage in read_all(path, text).iter().flat_map(|document| &document.passages) {
                assert!(text[passage.offset..].starts_with(&passage.quote));
            }
        }
    });
}
