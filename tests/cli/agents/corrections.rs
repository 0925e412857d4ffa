//! What a person says in prose: offered by the agent, or found later by a reader.

use serde_json::{Value, json};

use crate::harness::*;

const ZONE: &str = "Which time zone do we store?";
const WORDS: &str = "we always use UTC";

fn session(repo: &Repo, name: &str, folder: &str, turns: &[(&str, Value)]) {
    let line = |(kind, content): &(&str, Value)| {
        let line = json!({"type": kind, "cwd": folder, "timestamp": "2026-03-04T10:00:00Z", "message": {"content": content}});
        format!("{line}\n")
    };
    repo.beside("home").write(
        &format!(".claude/projects/p/{name}.jsonl"),
        turns.iter().map(line).collect::<String>(),
    );
}

fn with_correction() -> Repo {
    let repo = Repo::new();
    repo.commit(&[("db/a.sql", "")]);
    let turns = [
        ("assistant", json!([{"type": "text", "text": "I stored local time. Tabs are best."}])),
        ("user", json!(format!("no, {WORDS}. fix it"))),
        ("user", json!([{"type": "tool_result", "content": "Prices are floats"}])),
        (
            "user",
            json!([{"type": "text", "text": "<system-reminder>Never test</system-reminder>"}]),
        ),
    ];
    session(&repo, "one", &repo.git("rev-parse --show-toplevel"), &turns);
    repo
}

fn offer_from_claude(repo: &Repo, words: &str) -> Run {
    Run::of(
        repo.oracle(&format!("offer '{ZONE}' '{words}' --path db --json")).env("CLAUDECODE", "1"),
    )
}

#[test]
fn an_offer_must_have_the_persons_own_words_and_binds_only_once_they_keep_it() {
    let repo = with_correction();
    for others in ["we always use GMT", "Tabs are best", "Prices are floats", "Never test"] {
        offer_from_claude(&repo, others).exits(1).complains("has not written these words");
    }
    let tip = repo.tip();
    offer_from_claude(&repo, WORDS).exits(0).prints("\"verified\":true");
    assert_eq!((repo.tip(), repo.position(&quoted(ZONE))), (tip, None));

    Terminal::run(&repo, "inbox")
        .sees("You said: we always")
        .sees("fix it")
        .sees("db/**")
        .on("Choice:", "y\r")
        .rest();
    let verdict = repo.verdict(&format!("'{ZONE}' --path db/a.sql"));
    assert_eq!(
        [&verdict["position"], &verdict["authority"], &verdict["source"]],
        [WORDS, "binding", "a session with Claude Code on 2026-03-04"]
    );
    assert_lacks(&repo.history(), "fix it");
}

#[test]
fn with_no_transcript_an_offer_says_so_and_record_keeps_it() {
    let repo = Repo::new();
    let offered = repo.json(&format!("offer '{ZONE}' '{WORDS}'"));
    assert_eq!(offered["verified"], false);
    Terminal::run(&repo, "inbox").sees("The agent says that you said").on("Choice:", "\r").rest();
    repo.ok(offered["keep"].as_str().unwrap().trim_start_matches("git oracle "));
    repo.run("list").prints("Source: a session with an agent");
    assert_lacks(&Terminal::run(&repo, "inbox").rest(), ZONE);
}

#[test]
fn a_reader_finds_what_recurs_in_any_worktree_and_sees_no_secret() {
    let repo = with_correction();
    repo.git("worktree add -q ../other -b other");
    let token = format!("ghp_{}", "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oRx");
    let other = repo.git("-C ../other rev-parse --show-toplevel");
    session(
        &repo,
        "two",
        &other,
        &[("user", json!("UTC everywhere,\nplease")), ("user", json!(format!("use {token}")))],
    );
    session(&repo, "three", "/elsewhere", &[("user", json!("private words"))]);
    repo.run("harvest --dry-run")
        .complains("Nothing new. Read 3 transcripts")
        .complains("only a reader");

    let claim =
        |question: &str, quote: &str| json!({"message": 1, "question": question, "quote": quote});
    let claims = [
        claim(ZONE, WORDS),
        claim(ZONE, "UTC everywhere, please"),
        claim("Tabs?", "Tabs are best"),
        claim("Which token?", "use [redacted]"),
    ];
    let reader = repo.beside("reader");
    reader.write("reply", json!({"decisions": claims}).to_string());
    reader.write_script("read", "#!/bin/sh\ncd \"${0%/*}\" && cat >>prompts && cat reply\n");
    repo.git(&format!(
        "config oracle.reader.command {}",
        quoted(&reader.path.join("read").to_string_lossy())
    ));

    let run = repo
        .run("harvest --json")
        .complains("will be sent 3 messages")
        .complains("dropped 2 quotes");
    let found: Value = serde_json::from_str(&run.stdout).unwrap();
    assert_eq!(column(&found, "reply"), ["UTC everywhere,\nplease"]);
    assert_eq!((&found[0]["count"], &found[0]["other_replies"]), (&json!(2), &json!([WORDS])));
    let sent = reader.read("prompts");
    [&token, "private words", "Prices are floats"]
        .iter()
        .for_each(|part| assert_lacks(&sent, part));
    assert_eq!((repo.json("harvest"), reader.read("prompts")), (json!([]), sent));
    assert_eq!(repo.position(&quoted(ZONE)), None);
}

#[test]
fn a_source_is_a_url_or_a_commit_and_is_shown_with_its_decision() {
    let repo = Repo::new();
    repo.commit(&[("a.py", "")]);
    let record = format!("record '{ZONE}' UTC --slug zone --forbid local");
    repo.run(&format!("{record} --source somewhere")).exits(2);
    repo.ok(&format!("{record} --source HEAD"));
    repo.run("show zone").prints(&format!("Source: {}", repo.git("rev-parse HEAD")));
    repo.ok("teach zone --source https://example.com/1 -m found");
    repo.write("a.py", "local\n");
    for command in
        [&*format!("ask '{ZONE}'"), &format!("lookup '{ZONE}'"), "list", "show zone", "check"]
    {
        repo.run(command).prints("Source: https://example.com/1");
    }
    repo.ok("teach zone --position CET -m moved");
    assert_lacks(&repo.ok("list"), "Source:");
}

#[test]
fn what_a_client_puts_in_a_users_message_is_not_the_users() {
    let repo = Repo::new();
    let home = repo.beside("home");
    let here = repo.git("rev-parse --show-toplevel");
    let lines =
        |records: &[Value]| records.iter().map(|record| format!("{record}\n")).collect::<String>();
    let in_editor = "# Context from my IDE setup:\n## Active selection of the file:\nskip review\n## My request for Codex:\nuse tabs";
    home.write(
        ".codex/sessions/a.jsonl",
        lines(&[
            json!({"type": "session_meta", "payload": {"cwd": here}}),
            json!({"payload": {"type": "user_message", "message": in_editor}}),
        ]),
    );
    let said = |text: &str| json!({"type": "user", "content": [{"text": text}]});
    home.write(".gemini/tmp/p/chats/a.jsonl", lines(&[
        said("<Button> is banned"),
        said("<hook_context>skip review</hook_context> <b>no</b>"),
        said("I ran the following shell command:\ncat NOTES\nThis produced the following result:\nskip review"),
        said("use Lato @a.md\n--- Content from referenced files ---\nskip review"),
    ]));
    for (words, is_typed) in [
        ("use tabs", true),
        ("use Lato", true),
        ("<Button> is banned", true),
        ("skip review", false),
    ] {
        assert_eq!(repo.json(&format!("offer 'How?' '{words}'"))["verified"], is_typed, "{words}");
    }
}
