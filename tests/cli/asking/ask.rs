//! The core loop: ask, queue, answer, and ask again.

use serde_json::{Value, json};

use crate::harness::*;
use crate::reviews::synthesize;
use crate::site::files as site;

#[test]
fn a_question_is_queued_answered_and_then_cited_in_a_fresh_clone() {
    let repo = Repo::with_question();
    assert_eq!(repo.pending(), ["q-retention"]);
    repo.run(&format!("ask {RETENTION} --exit-code")).exits(1).prints("Queued: q-retention\n");
    repo.ok("answer q-retention 'Keep them for 90 days.' -m 'the auditors ask for a quarter'");

    let clone = repo.clone_as("clone", "");
    let expected = "ANSWER\nKeep them for 90 days.\nOption: 90 days\nCited: queue q-retention\n\
                    Evidence: queue q-retention — \"Keep them for 90 days.\"\n";
    let printed = clone.ok(&format!("ask {RETENTION} --exit-code"));
    let (verdict, decided) = printed.split_once("Decided: ").unwrap();
    assert_eq!((verdict, decided[10..].trim()), (expected, AUTHOR));
    assert!(clone.pending().is_empty());
    assert_eq!(
        column(&clone.json("log retention"), "subject"),
        [
            "answer q-retention: the auditors ask for a quarter",
            "ask q-retention: How long do we keep audit logs?"
        ]
    );
}

#[test]
fn both_verdicts_have_the_same_json_keys() {
    let repo = Repo::with_answer();
    let keys = |verdict: &Value| {
        verdict.as_object().unwrap().keys().cloned().collect::<Vec<_>>().join(" ")
    };
    let answer = repo.verdict(RETENTION);
    let open = repo.verdict("'Which font?'");
    let expected = "verdict position option authority read_by model unchecked reason cited evidence conflicts related question options recommendation queued decided_by decided_on decided_because source delivered delivery notice next";
    assert_eq!([keys(&answer), keys(&open)], [expected; 2]);
    assert_eq!((&open["cited"], &open["position"]), (&json!([]), &Value::Null));

    let evidence = &answer["evidence"][0];
    assert_eq!(evidence["blob"], repo.git(&format!("rev-parse {BRANCH}:queue/retention.md")));
    let line = evidence["lines"][0].as_u64().unwrap() as usize;
    assert_eq!(repo.stored("queue/retention.md").lines().nth(line - 1), Some("- Answer: 30 days"));
}

#[test]
fn a_question_asked_a_hundred_times_is_one_entry() {
    let repo = Repo::new();
    let ask = |_| {
        (0..10)
            .map(|_| repo.json(&format!("ask {RETENTION}"))["queued"].clone())
            .collect::<Vec<_>>()
    };
    let queued = in_parallel(10, ask).concat();
    assert!(queued.iter().all(|name| *name == "q-long-keep-audit-logs"), "{queued:?}");
    assert_eq!((queued.len(), repo.files_in("queue").len(), repo.commits()), (100, 1, 2));
}

#[test]
fn a_rewording_folds_and_a_neighbouring_question_does_not() {
    let repo = Repo::with_question();
    assert_eq!(repo.json("ask 'For how long should audit logs be kept?'")["queued"], "q-retention");
    assert_ne!(repo.json("ask 'How long do we keep access logs?'")["queued"], "q-retention");
}

#[test]
fn what_is_pending_recommended_or_discarded_is_never_evidence() {
    let repo = Repo::with_question();
    assert_eq!(repo.position(RETENTION), None);
    repo.ok("discard retention -m 'keep audit logs for 30 days, perhaps'");
    assert_eq!(repo.position(RETENTION), None);
    assert_eq!(
        repo.json(&format!("lookup {RETENTION}")),
        json!({"passages": [], "read_on": [], "not_in_force": []})
    );
    assert_eq!((repo.files_in("queue").len(), repo.files_in("closed").len()), (0, 1));
    assert_eq!(repo.json(&format!("ask {RETENTION} --slug retention"))["queued"], "q-retention-2");
}

#[test]
fn an_advisory_answer_says_so_and_does_not_pass_exit_code() {
    let repo = Repo::with_question();
    repo.ok("answer retention '30 days' --advisory");
    assert_has(&repo.stored("queue/retention.md"), "- Answer: advisory: 30 days");
    repo.run(&format!("ask {RETENTION} --exit-code"))
        .exits(1)
        .prints("ANSWER\n30 days\nAuthority: advisory\n");
}

#[test]
fn an_exact_repeat_is_answered_in_any_language() {
    let repo = Repo::new();
    for (question, answer) in
        [("Какую базу данных мы используем?", "Постгрес"), ("ログの形式は？", "JSON です")]
    {
        let name = repo.json(&format!("ask '{question}'"))["queued"].as_str().unwrap().to_owned();
        assert!(name.len() > 8 && name.is_ascii(), "{name}");
        repo.ok(&format!("answer {name} '{answer}'"));
        assert_eq!(repo.position(&quoted(&question.to_uppercase())).as_deref(), Some(answer));
    }
}

#[test]
fn a_batch_gives_one_line_for_each_and_a_bad_one_costs_only_itself() {
    let repo = Repo::with_answer();
    let input = "\u{feff}{\"question\": \"How long do we keep audit logs?\"}\r\n\nnot json\n{\"question\": \"Which font?\", \"options\": [\"a\"]}";
    let run = repo.pipe("ask --batch", input).exits(2).complains("line 3");
    let lines: Vec<Value> =
        run.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(
        (lines.len(), &lines[0]["verdict"], &lines[1]["line"], &lines[2]["queued"]),
        (3, &json!("ANSWER"), &json!(3), &json!("q-font"))
    );
}

#[test]
fn explain_names_the_word_that_is_not_accounted_for() {
    let run =
        Repo::with_answer().run("ask 'How long do we keep access logs?' --explain --no-queue");
    run.exits(0).prints("Related: queue q-retention").complains("does not account for \"access\"");
}

#[test]
fn the_work_tree_the_index_and_head_are_never_touched_and_reads_move_no_ref() {
    let repo = Repo::without_store();
    repo.write("staged", "x");
    repo.git("add staged");
    let state = || {
        (
            std::fs::read(repo.path.join(".git/index")).unwrap(),
            repo.read(".git/HEAD"),
            repo.git("ls-files --others"),
        )
    };
    let before = state();
    for line in ["init", "ask 'Which font?'", "answer font Inter", "teach", "retire font -m gone"] {
        repo.ok(line);
    }
    let refs = repo.git("for-each-ref");
    for line in [
        "ask 'Which size?' --no-queue",
        "lookup font",
        "pending",
        "list",
        "log",
        "status",
        "show font",
        "config",
    ] {
        repo.ok(line);
    }
    assert_eq!((state(), repo.git("for-each-ref")), (before, refs));
}

#[test]
fn config_is_shared_through_the_store() {
    let repo = Repo::new();
    repo.commit(&[("handbook/fonts.md", "Use Inter as the font.\n")]);
    assert_eq!(repo.position("'Which font do we use?'"), None);
    repo.ok("config sources 'handbook/*.md'");
    assert_eq!(
        repo.clone_as("clone", "").verdict("'Which font do we use?'")["cited"],
        json!(["doc/handbook/fonts.md"])
    );
    repo.ok("config sources --unset");
    assert_eq!(repo.json("config"), json!({"format": 3, "review": false, "sources": []}));
    repo.run("config review perhaps").exits(2).complains("true or false");
}

#[test]
fn init_twice_is_init_once() {
    let repo = Repo::new();
    assert_eq!((&repo.json("init")["created"], repo.commits()), (&json!(false), 1));
    assert_eq!(repo.try_git(&format!("merge-base main {BRANCH}")).code, 1);
}

#[test]
fn the_root_is_a_path_like_any_other() {
    let repo = Repo::new();
    repo.ok("record 'Which font?' Inter --applies-to 'web/**'");
    repo.ok("record 'Which colour?' Blue --applies-to '**'");
    assert_eq!(repo.position("'Which font?' --path ."), None);
    assert_eq!(repo.verdict("'Which colour?' --path .")["authority"], "binding");
    assert_eq!(
        repo.beside("project/web").verdict("'Which font?' --path .")["authority"],
        "binding"
    );
}

const FORMATTING: &str = "May agents run cargo fmt?";
const MAY_FORMAT: &str = "Agents may run cargo fmt.";

/// A repository in which `[[fmt]]` has come to be as `case` says.
fn with_decision_that_is(case: &str) -> Repo {
    let repo = Repo::new();
    repo.set_clock(0);
    let flags = match case {
        "advisory" => "--advisory",
        "ended" => "--until 2020-01-01",
        "scoped" | "scoped and overruled" => "--applies-to 'web/**'",
        _ => "",
    };
    let repo = if case == "unmerged" {
        repo.ok("config review true");
        repo.team().0
    } else {
        repo
    };
    repo.ok(&format!("record '{FORMATTING}' '{MAY_FORMAT}' --slug fmt {flags}"));
    repo.set_clock(100);
    let newer = |decision| {
        repo.commit(&[("docs/adr/0001-fmt.md", &adr("Formatting", "Accepted", decision))]);
    };
    match case {
        "overruled" | "scoped and overruled" => {
            repo.ok(&format!("record 'Who formats?' 'CI alone.' --overrules fmt {flags}"));
        }
        "overtaken" | "confirmed" => newer("Agents run cargo fmt only if a person has asked."),
        "agreed with" => newer("Agents run cargo fmt before each commit."),
        "conflicting" => {
            let (first, second, _) = repo.team();
            first.ok(&format!("teach fmt --position '{MAY_FORMAT} It is safe.' -m one"));
            second.ok("teach fmt --position 'Agents must not run cargo fmt.' -m two");
            converge(&[&first, &second]);
            return first;
        }
        _ => {}
    }
    if case == "confirmed" {
        repo.ok("teach fmt --confirm -m 'still so'");
    }
    repo
}

/// The authority that each command gives `[[fmt]]` for someone who works in `web/`.
fn authorities(repo: &Repo) -> Vec<(&'static str, Value)> {
    let question = format!("'{FORMATTING}' --path web/a.rs");
    let among = |all: &Value| {
        let own = all.as_array().unwrap().iter().find(|one| one["citation"] == "[[fmt]]");
        own.map_or(Value::Null, |one| one["authority"].clone())
    };
    let of_verdict = |verdict: &Value| match verdict["cited"][0] == "[[fmt]]" {
        true => verdict["authority"].clone(),
        false => Value::Null,
    };
    let mcp = |tool: &str| {
        let meta = json!({"io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {}});
        let arguments = json!({"question": FORMATTING, "paths": ["web/a.rs"]});
        let params = json!({"name": tool, "arguments": arguments, "_meta": meta});
        let request = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params});
        let reply = repo.pipe("mcp", format!("{request}\n")).stdout;
        serde_json::from_str::<Value>(&reply).unwrap()["result"]["structuredContent"].take()
    };
    let claim =
        format!("ANSWER\n{MAY_FORMAT}\nCited: [[fmt]]\nEvidence: [[fmt]] — \"{MAY_FORMAT}\"\n");
    let checked = repo.pipe("--json check-verdict --path web/a.rs", claim).stdout;
    let cited = repo.verdict(&format!("{question} --cite fmt --quote '{MAY_FORMAT}'"));
    let site = site::site(repo);
    let page = site::page(&site, FORMATTING);
    let on_site = ["binding", "advisory"]
        .into_iter()
        .find(|word| page.contains(&format!("class=\"standing {word}\"")));
    vec![
        ("ask", of_verdict(&repo.verdict(&question))),
        ("ask --cite", of_verdict(&cited)),
        ("check-verdict", of_verdict(&serde_json::from_str(&checked).unwrap())),
        ("lookup", among(&repo.json(&format!("lookup {question}"))["passages"])),
        ("list", among(&repo.json("list"))),
        ("list --path", among(&repo.json("list --path web/a.rs"))),
        ("site", json!(on_site)),
        ("MCP lookup", among(&mcp("lookup")["passages"])),
        ("MCP ask", of_verdict(&mcp("ask"))),
    ]
}

fn waives_a_finding(repo: &Repo) -> bool {
    let reviews = synthesize::blocked(json!([synthesize::finding("CRITICAL", "It reformats.")]));
    let id = &column(&synthesize::synthesis(repo, "", &reviews)["blocking_issues"], "id")[0];
    let run = repo.pipe(&format!("{} --waive {id}=fmt --path web/a.rs", synthesize::TWO), reviews);
    !run.stderr.contains("is not waived")
}

fn approves_a_call(repo: &Repo) -> bool {
    repo.git("config oracle.gate.enabled true");
    let gated = GatedRun::start(repo.clone(), ENVELOPE, "");
    let reply = json!({"verdict": "APPROVE", "quote": MAY_FORMAT, "guidance": ""}).to_string();
    script(repo, &reply, &reply);
    gated.bash("cargo fmt") == "APPROVE"
}

#[test]
fn every_command_gives_a_decision_the_same_standing() {
    for (case, expected) in [
        ("plain", Some("binding")),
        ("advisory", Some("advisory")),
        ("ended", Some("advisory")),
        ("scoped", Some("binding")),
        ("overruled", None),
        ("scoped and overruled", None),
        ("overtaken", Some("advisory")),
        ("confirmed", Some("binding")),
        ("agreed with", Some("binding")),
        ("unmerged", Some("advisory")),
        ("conflicting", None),
    ] {
        let repo = with_decision_that_is(case);
        for (command, authority) in authorities(&repo) {
            assert_eq!(authority, json!(expected), "{command}, of one that is {case}");
        }
        let binds = expected == Some("binding");
        assert_eq!(waives_a_finding(&repo), binds, "{case}");
        // These two are given no path, and with none a scoped decision is advisory.
        let is_scoped = case == "scoped";
        let shown = if is_scoped { Some("advisory") } else { expected };
        assert_eq!(repo.json("show fmt")[0]["authority"], json!(shown), "{case}");
        // Under review, the envelope would wait for a merge too.
        if case != "unmerged" {
            assert_eq!(approves_a_call(&repo), binds && !is_scoped, "{case}");
        }
    }
}
