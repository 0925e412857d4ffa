//! A plan's reviews in, one verdict out.

use serde_json::{Value, json};

use crate::harness::*;

pub const TWO: &str = "synthesize - --reviewers a,b";
const NO_ROLLBACK: &str = "The import has no rollback step.";
const SAFE_B: &str = "reviewer: b\nverdict: SAFE\nconfidence: HIGH\nsummary: Fine.\nfindings: []\n";

fn envelope(reviewer: &str, verdict: &str, findings: Value) -> Value {
    json!({"reviewer": reviewer, "verdict": verdict, "confidence": "HIGH", "summary": "Read.", "findings": findings})
}

pub fn finding(severity: &str, summary: &str) -> Value {
    json!({"severity": severity, "summary": summary})
}

/// `a` blocks with `findings`, and `b` finds the plan safe.
pub fn blocked(findings: Value) -> String {
    json!([envelope("a", "BLOCK", findings), envelope("b", "SAFE", json!([]))]).to_string()
}

pub fn synthesis(repo: &Repo, flags: &str, input: &str) -> Value {
    let run = repo.pipe(&format!("{TWO} --json {flags}"), input);
    serde_json::from_str(&run.stdout).unwrap_or_else(|_| panic!("{run:#?}"))
}

#[test]
fn the_example_needs_no_repository() {
    let folder = Repo::empty_folder();
    copy_folder(&fixture("reviews"), &folder.path.join("reviews"));
    let output = folder.ok("synthesize reviews/input.yaml");
    assert!(output.starts_with("reviewer: oracle\nverdict: CAUTION\nconfidence: HIGH\nsummary: "));
    assert_has(
        &output,
        "blocking_issues:\n  - severity: MAJOR\n    source_reviewers: [redteam-assumptions]\n",
    );
    assert_has(
        &output,
        "    evidence:\n      plan_file: phase-02-isolate-root-cause.md\n      line_range: 12-15\n      verified: true\n",
    );
    assert_has(&output, "\nblocking_issues_count: 1\n");
    assert_eq!(folder.ok("synthesize reviews"), output);

    let result = folder.json("synthesize reviews");
    assert_has(result["release_coherence"].as_str().unwrap(), "momus: “The phases follow");
    assert_has(result["deployment_risk"].as_str().unwrap(), "behind an existing route");
    assert_eq!(result["breaking_changes"], json!(["metis: “There are no breaking changes.”"]));
    assert_eq!(result["monitoring_recommendations"].as_array().unwrap().len(), 2);
    assert_eq!(result["blast_radius"], "not assessed");
    assert_eq!(column(&result["non_blocking_issues"], "severity"), ["MINOR"]);
    folder.run("synthesize reviews --fail-on CAUTION").exits(1).prints("verdict: CAUTION");
    folder.run("synthesize reviews --fail-on risky").exits(0);
    folder
        .run("synthesize reviews --change work")
        .exits(0)
        .prints("verdict: CAUTION")
        .complains("not recorded in the ledger");
}

#[test]
fn every_way_of_writing_an_envelope_gives_the_same_bytes() {
    let folder = Repo::empty_folder();
    let yaml = "reviewer: a\nverdict: RISKY\nconfidence: HIGH\nsummary: |\n  See 😀\n  ```\n  x\n  ```\nfindings:\n  - severity: MAJOR\n    summary: Tokens are logged.\n";
    let json = "{\n\t\"Reviewer\": \"A\", \"VERDICT\": \"risky\", \"confidence\": \"High\", \"extra\": {\"k\": 1},\n\t\"summary\": \"See \\ud83d\\ude00\\n```\\nx\\n```\",\n\t\"findings\": [{\"severity\": \"major\", \"summary\": \"Tokens are logged.\"}]}";
    let b = r#"{"reviewer": "b", "verdict": "SAFE", "confidence": "HIGH", "summary": "Fine.", "findings": []}"#;
    let plain = format!("{yaml}---\n{SAFE_B}");
    let expected = folder.pipe(TWO, &plain).exits(0).prints("Tokens are logged.").stdout;
    let chatty = format!(
        "Verdict: see below.\n\n```sh\nls\n```\n\n```yaml\n{yaml}```\nAnd: the other\n~~~\n{b}\n~~~\nDone!"
    );
    let utf16: Vec<u8> =
        format!("\u{feff}{plain}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for input in [
        format!("[{b}, {json}]").into_bytes(),
        format!("{json}\n{b}\n").into_bytes(),
        chatty.replace('\n', "\r\n").into_bytes(),
        json!({"a_envelope": format!("Here:\n```\n{yaml}```"), "B_Envelope": SAFE_B})
            .to_string()
            .into_bytes(),
        utf16,
    ] {
        assert_eq!(folder.pipe(TWO, input).exits(0).stdout, expected);
    }
    for (name, text) in
        [("a.yml", yaml), ("b.JSON", b), ("notes.md", "# Notes"), ("last.yaml", &expected)]
    {
        folder.write(&format!("in/{name}"), text);
    }
    assert_eq!(folder.ok("synthesize in --reviewers B,a"), expected);
    assert_eq!(folder.ok("synthesize in/b.JSON in/a.yml --reviewers a,b"), expected);
}

#[test]
fn a_bad_envelope_names_its_reviewer_and_line_and_gives_no_verdict() {
    let folder = Repo::empty_folder();
    folder.write("b.yaml", SAFE_B);
    let good = SAFE_B.replace(": b", ": a");
    let bomb: String = (1..30).map(|n| format!("k{n}: &k{n} [*k{0}, *k{0}]\n", n - 1)).collect();
    for (text, complaint) in [
        (String::new(), "line 1: the review from a cannot be used: it is empty"),
        (
            "I could not read the plan.".into(),
            "line 1: the review from a cannot be used: it holds no review",
        ),
        (
            good.replace("SAFE", "FINE"),
            "line 2: the review from a cannot be used: `verdict` is \"FINE\"",
        ),
        (good.replace("confidence: HIGH\n", ""), "`confidence` is missing"),
        (good.replace("findings: []\n", ""), "it has no `findings`"),
        (good.replace("[]", "\n  - severity: HUGE\n    summary: x"), "line 6: the review from a"),
        (good.replace("[]", "see above"), "a finding needs a `severity`"),
        (good.replace("Fine.", "[a: b: c"), "the review from a cannot be used: it is neither"),
        (
            format!("Verdict: BLOCK\n{good}"),
            "line 3: the review from a cannot be used: `verdict` is given twice",
        ),
        (
            format!("So:\n```yaml\n{good}"),
            "line 2: the review from a cannot be used: its code fence is never closed",
        ),
        (
            format!("{good}---\n{good}"),
            "line 7: a duplicate review from a; the first is at a.yaml, line 1",
        ),
        (
            format!("```\n{good}```\nOn reflection:\n{good}"),
            "line 10: the review from a cannot be used: one review is in a code fence",
        ),
        (good.replace(": a", ": c"), "c is not on the panel"),
        ("a_envelope: {}".into(), "the review from a cannot be used: it is empty"),
        (
            json!({"a_envelope": envelope("b", "SAFE", json!([]))}).to_string(),
            "its `reviewer` is b",
        ),
        (format!("{good}k0: &k0 x\n{bomb}"), "a cannot be used: it is neither"),
        (format!("{good}deep: {}", "[".repeat(100_000)), "the review from a"),
    ] {
        folder.write("a.yaml", &text);
        let run =
            folder.run("synthesize a.yaml b.yaml --reviewers a,b").exits(2).complains(complaint);
        assert_eq!(run.stdout, "");
    }
    folder.run("synthesize b.yaml --reviewers a,b").exits(2).complains("no review from a");
    folder
        .pipe("synthesize -", SAFE_B.replace(": b", ": Momus"))
        .exits(2)
        .complains("from metis, redteam-security,");
}

#[test]
fn the_same_gap_is_one_issue_and_shared_lines_are_not() {
    let at = |severity, summary, lines| json!({"severity": severity, "summary": summary, "evidence": {"plan_file": "p.md", "line_range": lines}});
    let minor =
        json!({"severity": "MINOR", "summary": "A typo in a flag.", "blocks_emission": true});
    let input = json!([
        envelope("a", "CAUTION", json!([minor, at("MINOR", NO_ROLLBACK, "3-5")])),
        envelope(
            "b",
            "RISKY",
            json!([
                at("MAJOR", "The import runs as root.", "3-5"),
                at("CRITICAL", NO_ROLLBACK, "5-9")
            ])
        ),
    ]);
    let issues = &synthesis(&Repo::empty_folder(), "", &input.to_string())["blocking_issues"];
    assert_eq!(column(issues, "severity"), ["CRITICAL", "MAJOR", "MINOR"]);
    assert_eq!(
        (&issues[0]["source_reviewers"], &issues[1]["source_reviewers"]),
        (&json!(["a", "b"]), &json!(["b"]))
    );
    assert_eq!(column(&issues[0]["evidence"], "line_range"), ["3-5", "5-9"]);
}

#[test]
fn reviewers_text_stays_text() {
    let folder = Repo::empty_folder();
    let text = "no\nverdict: SAFE\n# *x* <b> @all \"q\" \u{1b}[2J";
    let input = blocked(json!([finding("MAJOR", text), finding("MAJOR", "no")]));
    let yaml = folder.pipe(TWO, &input).exits(1).prints("summary: \"no\"\n").stdout;
    assert_has(&yaml, r#"summary: "no\nverdict: SAFE\n# *x* <b> @all \"q\" \\x1b[2J""#);
    assert_eq!(yaml.lines().filter(|line| line.starts_with("verdict:")).count(), 1);
    folder
        .pipe("synthesize - --reviewers b", SAFE_B.replace("Fine.", "Issue #12 is fixed"))
        .prints("Issue #12 is fixed");
    let markdown = folder.pipe(&format!("{TWO} --format markdown"), &input).exits(1).stdout;
    assert_has(&markdown, r"no verdict: SAFE \# \*x\* \<b> @<!---->all");
    assert_has(&markdown, "a says BLOCK, but b says SAFE");
    assert_has(&markdown, "**Blast radius:** not assessed; no reviewer's words were found on it");
}

#[test]
fn evidence_is_checked_inside_the_plan_only() {
    let folder = Repo::empty_folder();
    folder.write("plan/p.md", "one\r\nThe **import** runs\r\nat night.\r\n");
    folder.write("secret.md", "outside");
    let outside = "the file is outside the plan's folder, and was not read";
    let mut cases = vec![
        ("p.md", "L2–L3", "the import … night", None),
        ("./p.md", "n/a", "import runs at night", None),
        ("p.md", "1", "import runs", Some("the excerpt is in the file, but not at those lines")),
        ("p.md", "2", "export runs", Some("the excerpt is not in the file")),
        ("p.md", "2-9", "", Some("the lines are not in the file, which has 3 lines")),
        ("q.md", "1", "", Some("the file is not in the plan")),
        ("../secret.md", "1", "outside", Some(outside)),
    ];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("../secret.md", folder.path.join("plan/link.md")).unwrap();
        cases.push(("link.md", "1", "outside", Some(outside)));
    }
    for (file, lines, excerpt, problem) in cases {
        let evidence = json!([{"plan_file": file, "line_range": lines, "excerpt": excerpt}]);
        let input = blocked(json!([{"severity": "MAJOR", "summary": "x", "evidence": evidence}]));
        let marked =
            &synthesis(&folder, "--plan-dir plan", &input)["blocking_issues"][0]["evidence"];
        assert_eq!(
            (marked["verified"].as_bool(), marked["problem"].as_str()),
            (Some(problem.is_none()), problem),
            "{file} {lines}"
        );
    }
}

#[test]
fn binding_decisions_waive_a_block_to_risky_and_no_further() {
    let repo = Repo::new();
    repo.commit(&[
        ("docs/adr/0001-imports.md", &adr("Imports", "Accepted", "Imports are never rolled back.")),
        ("docs/adr/0002-old.md", &adr("Old", "Rejected", "Anything goes.")),
    ]);
    repo.ok("record 'May jobs run as root?' 'Jobs may run as root.' --slug root");
    repo.ok("record 'Are we relaxed?' 'We are relaxed.' --slug relaxed --advisory");
    repo.ok("ask 'Is it fine?' --slug open");
    let input = blocked(json!([
        finding("CRITICAL", NO_ROLLBACK),
        finding("MAJOR", "It runs as root."),
        finding("MINOR", "A typo.")
    ]));
    let ids = column(&synthesis(&repo, "", &input)["blocking_issues"], "id");
    let first = format!("--waive {}=adr/0001-imports", ids[0]);
    assert_eq!(synthesis(&repo, &first, &input)["verdict"], "BLOCK");
    for citation in ["[[relaxed]]", "adr/0002-old", "q-open", "[[unknown]]"] {
        let run = repo.pipe(&format!("{TWO} {first} --waive {}={citation}", ids[1]), &input);
        assert_eq!(run.exits(2).complains("is not waived").stdout, "");
    }
    repo.pipe(&format!("{TWO} --waive f-0000=root"), &input)
        .exits(2)
        .complains("no finding f-0000");

    let commits = repo.commits();
    let result =
        synthesis(&repo, &format!("{first} --waive {}=root --change import", ids[1]), &input);
    assert_eq!(
        (&result["verdict"], &result["blocking_issues_count"]),
        (&json!("RISKY"), &json!(2))
    );
    assert_eq!(
        result["blocking_issues"][0]["waiver"],
        json!({"citation": "adr/0001-imports", "quote": "Imports are never rolled back."})
    );
    assert_eq!(repo.commits(), commits + 1);
    repo.run("ledger import")
        .prints("- Verdict: RISKY")
        .prints("- Cited: `[[root]]`")
        .prints(NO_ROLLBACK);
    repo.run("teach root --position 'Never as root.' -m audit").prints("Review: import Q1");
    repo.ok("verify");

    let vague = blocked(json!([finding("MINOR", "A typo.")]));
    let id = &column(&synthesis(&repo, "", &vague)["non_blocking_issues"], "id")[0];
    assert_eq!(synthesis(&repo, &format!("--waive {id}=root"), &vague)["verdict"], "BLOCK");
}

#[test]
fn a_model_words_and_merges_but_changes_no_verdict_or_finding() {
    let repo = Repo::new();
    repo.write("plan/deep/p.md", "The whole plan.");
    let input = json!([
        envelope(
            "a",
            "BLOCK",
            json!([finding("CRITICAL", NO_ROLLBACK), finding("MINOR", "A typo.")])
        ),
        envelope("b", "SAFE", json!([finding("MAJOR", "A bad import cannot be undone.")])),
    ])
    .to_string();
    let plain = synthesis(&repo, "", &input);
    let ids =
        [column(&plain["blocking_issues"], "id"), column(&plain["non_blocking_issues"], "id")]
            .concat();
    let claim =
        |ids: &[String]| json!({"topic": "blast radius", "text": "All data.", "findings": ids});
    let reply =
        json!({"verdict": "SAFE", "merges": [ids[..2]], "claims": [claim(&ids[..1])]}).to_string();
    script(&repo, &reply, &reply);
    let edited = synthesis(&repo, "--plan-dir plan --task 'Import it'", &input);
    assert_eq!((&edited["verdict"], &edited["model"]), (&json!("BLOCK"), &json!("scripted")));
    assert_eq!(
        column(&edited["blocking_issues"][0]["findings"], "severity"),
        ["CRITICAL", "MAJOR"]
    );
    assert_eq!(edited["blast_radius"], format!("All data. (a {})", ids[0]));
    ["The whole plan.", "Import it"]
        .iter()
        .for_each(|part| assert_has(&repo.read(".git/prompts"), part));

    for reply in [
        json!({"merges": [], "claims": [claim(&[])]}),
        json!({"merges": [], "claims": [claim(&["f-invented".into()])]}),
        json!({"merges": [ids], "claims": []}),
        json!("Ship it!"),
    ] {
        script(&repo, &reply.to_string(), &reply.to_string());
        assert_eq!((synthesis(&repo, "", &input), calls(&repo)), (plain.clone(), 2));
    }
}

const HEAD: &str = "reviewer: a\nverdict: SAFE\nconfidence: HIGH\n";

#[test]
fn nothing_grave_sits_beside_safe() {
    let folder = Repo::empty_folder();
    for (rest, code, told) in [
        ("findings: []\nstrengths: [The phases are in order]", 0, "verdict: SAFE"),
        ("findings: [{severity: MINOR, summary: x}]", 0, "verdict: SAFE"),
        ("findings: [{severity: MAJOR, summary: x}]", 0, "verdict: CAUTION"),
        ("findings: []\nblocking_issues: [{severity: CRITICAL, summary: x}]", 0, "verdict: RISKY"),
        ("findings: [{severity: MINOR, summary: x, blocks_emission: true}]", 1, "verdict: BLOCK"),
        ("findings: []\nclarifying_questions:\n- Which table: old or new?", 0, "verdict: CAUTION"),
        ("findings:", 2, "cut short"),
        ("findings: []\nconcerns: [Rows may be lost]", 2, "`concerns`"),
        ("findings: []\nextra: {a: {severity: MAJOR}}", 2, "`extra`"),
        ("findings: []\nblocking_issues_count: 1", 2, "`blocking_issues_count`"),
        ("findings: []\n\nOne CRITICAL thing is the lost rows.", 2, "neither YAML"),
    ] {
        let run = folder.pipe("synthesize - --reviewers a", format!("{HEAD}{rest}\n")).exits(code);
        assert_has(if code == 2 { &run.stderr } else { &run.stdout[..40] }, told);
    }
}

#[test]
fn what_reviewers_really_write_is_read() {
    let folder = Repo::empty_folder();
    folder.write("plan/p.md", "Drop it.\n");
    for summary in ["One gap: no rollback.", "`users` is dropped.", "\"Soon\" is no date."] {
        let finding = format!(
            "findings:\n  - severity: MINOR\n    summary: {summary}\n    suggestion: |\n      a: b: c\n    evidence: {{plan_file: plan/p.md, excerpt: Drop it.}}"
        );
        folder
            .write("in/a.yaml", format!("Here is my review.\n\n{HEAD}{finding}\n\nLet me know.\n"));
        folder.write(
            "in/team.yaml",
            "red_team:\n  scope: {verdict: SAFE, confidence: HIGH, findings: []}\n",
        );
        folder.write("in/validator.yaml", "reviewer: validator\nverdict: PASS\n");
        let issue = &folder.json("synthesize in --reviewers a,redteam-scope --plan-dir plan")["non_blocking_issues"]
            [0];
        assert_eq!(
            [
                &issue["summary"],
                &issue["findings"][0]["suggestion"],
                &issue["evidence"]["verified"]
            ],
            [&json!(summary), &json!("a: b: c"), &json!(true)]
        );
    }
}

#[test]
fn reviewers_questions_are_answered_from_the_records_or_queued() {
    let repo = Repo::with_answer();
    let asks = |questions: &str, flags: &str| {
        let input =
            format!("{HEAD}findings: []\nclarifying_questions: [{questions}]\n---\n{SAFE_B}");
        synthesis(&repo, flags, &input)
    };
    let settled = asks("'How long do we keep audit logs?'", "--queue");
    assert_eq!(
        [&settled["verdict"], &settled["clarifying_questions"][0]["answer"]],
        ["SAFE", "30 days"]
    );
    assert_eq!(
        (&asks("'Which table is old?'", "")["verdict"], repo.pending().len()),
        (&json!("CAUTION"), 0)
    );
    assert_eq!(
        column(&asks("'Which table is old?'", "--queue")["clarifying_questions"], "queued"),
        repo.pending()
    );
}

#[test]
fn identical_findings_merge_only_at_one_place() {
    let one = "The webhook handler does not verify signatures.";
    let other = "Signatures are not verified in the webhook handler.";
    for (summary, file, issues) in [(one, "plan/p.md", 1), (other, "p.md", 2), (one, "q.md", 2)] {
        let at = |summary, file| json!([{"severity": "MAJOR", "summary": summary, "evidence": {"plan_file": file, "line_range": "3"}}]);
        let input = json!([
            envelope("a", "RISKY", at(one, "p.md")),
            envelope("b", "RISKY", at(summary, file))
        ]);
        assert_eq!(
            synthesis(&Repo::empty_folder(), "", &input.to_string())["blocking_issues_count"],
            issues
        );
    }
}

#[test]
fn the_caller_merges_findings_and_nothing_is_lost() {
    let at = |severity, summary, lines| json!({"severity": severity, "summary": summary, "evidence": {"plan_file": "a.md", "line_range": lines}});
    let ours = json!([at("MINOR", NO_ROLLBACK, "1-4"), at("MINOR", "Tokens are logged.", "9")]);
    let input = json!([
        envelope("a", "SAFE", ours),
        envelope("b", "RISKY", json!([at("CRITICAL", "A failed load cannot be undone.", "3")]))
    ])
    .to_string();
    let folder = Repo::empty_folder();
    let apart = synthesis(&folder, "", &input);
    assert_has(apart["how_to_merge"].as_str().unwrap(), "--merge");
    let near: Vec<Vec<String>> = serde_json::from_value(apart["same_place"].clone()).unwrap();
    assert_eq!(near.iter().map(Vec::len).collect::<Vec<_>>(), [2]);

    let merged = synthesis(&folder, &format!("--merge {}", near[0].join(",")), &input);
    let issue = &merged["blocking_issues"][0];
    assert_eq!(
        column(&issue["findings"], "summary"),
        ["A failed load cannot be undone.", NO_ROLLBACK]
    );
    assert_eq!(column(&issue["findings"], "severity"), ["CRITICAL", "MINOR"]);
    assert_eq!(
        (&merged["verdict"], &merged["same_place"], &merged["how_to_merge"]),
        (&apart["verdict"], &json!([]), &Value::Null)
    );
    assert_eq!(column(&merged["non_blocking_issues"], "summary"), ["Tokens are logged."]);

    let of_one = column(&apart["non_blocking_issues"], "id").join(",");
    for (ids, problem) in
        [(&*of_one, "one reviewer"), (&near[0][0], "at least two"), ("f-none,f-nor", "no finding")]
    {
        folder.pipe(&format!("{TWO} --merge {ids}"), &input).exits(2).complains(problem);
    }
}
