//! A question's way to the person who can decide it, short of the forge. `tests/clients/` has that part.

use serde_json::json;

use crate::harness::*;

fn owned() -> Repo {
    let repo = Repo::new();
    repo.commit(&[
        (".github/CODEOWNERS", "/web/ @first\n/api/ @second @team/api\n"),
        ("api/a.rs", ""),
    ]);
    repo
}

#[test]
fn a_question_records_why_and_where_it_was_asked() {
    let repo = owned();
    repo.git("switch -qc export");
    repo.commit(&[(".github/CODEOWNERS", "* @agent\n")]);
    repo.git("config oracle.artifactRev main");
    repo.write("api/a.rs", "changed");
    let token = format!("ghp_{}", "a1B2".repeat(9));
    repo.run(&format!("ask {RETENTION} --context 'The export needs it; see {token}'"))
        .complains("masked");
    let waiting = repo.json("pending")[0].take();
    assert_has(waiting["context"].as_str().unwrap(), "The export needs it");
    assert_eq!(
        [&waiting["branches"], &waiting["paths"], &waiting["owners"]],
        [&json!(["export"]), &json!(["api/a.rs"]), &json!(["@second", "@team/api"])]
    );
    assert_lacks(&repo.history(), &token);
    repo.run("ask 'Which font?' --to 'a b'").exits(2).complains("names no owner");
}

#[test]
fn ones_own_come_first_and_the_most_asked_on_top() {
    let (first, second, _) = owned().team();
    for (slug, flags) in [
        ("open", ""),
        ("theirs", "--path api"),
        ("rare", "--path web/a.ts"),
        ("common", "--path api --to first"),
    ] {
        first.ok(&format!("ask 'Which {slug} font?' --slug {slug} {flags} --sync"));
    }
    second.ok("sync");
    for clone in [&first, &second, &second] {
        let commits = clone.commits();
        clone.ok("ask 'Which common font?'");
        assert_eq!(clone.commits(), commits);
    }
    converge(&[&second, &first]);
    let mine = first.json("pending --mine");
    assert_eq!(
        (column(&mine, "name"), &mine[0]["times_asked"]),
        (["q-common", "q-rare", "q-open"].map(String::from).to_vec(), &json!(4))
    );
    let shown = second
        .run("hook pre-commit")
        .complains("2 questions pending")
        .complains("q-theirs")
        .complains("q-open");
    assert_lacks(&shown.stderr, "q-rare");
    first.git("config oracle.handle @team/api");
    assert_eq!(column(&first.json("pending --mine"), "name"), ["q-theirs", "q-open"]);
}

#[test]
fn a_verdict_and_status_say_whether_a_question_is_delivered() {
    let (first, _, _) = Repo::new().team();
    first.run(&format!("ask {RETENTION}")).prints("Delivered: no; run `git oracle sync`");
    first.run("status").prints("Delivered: all but 1; run `git oracle sync`");
    first.run(&format!("ask {RETENTION} --sync")).prints("Delivered: yes");
    first.run("status").prints("Delivered: all\n");
}

#[test]
fn only_an_agents_refused_question_goes_into_the_work_tree() {
    let (first, _, origin) = Repo::new().team();
    origin.write_script("hooks/pre-receive", "#!/bin/sh\nexit 1\n");
    first.ok(&format!("ask {RETENTION} --slug retention"));
    first.run("sync").exits(1);
    assert_eq!(first.git("status --porcelain"), "");
    first.git("switch -qc work");
    first.run("sync").exits(1).complains("commit .oracle/ with your work");
    first.run("ask 'Which font?'").prints("Delivered: no; commit .oracle/");
    assert_eq!(first.git("status --porcelain -uall").matches("?? .oracle/").count(), 2);
    first.commit(&[]);
    assert_eq!(first.json(&format!("lookup {RETENTION}"))["passages"], json!([]));
}

#[test]
fn with_no_store_in_reach_a_question_still_travels_and_its_answer_comes_back() {
    let (first, _, origin) = Repo::new().team();
    let agent = origin.clone_as("agent", "--depth 1 -c oracle.carry=true");
    agent.git("switch -qc work");
    agent
        .run(&format!("ask {RETENTION} --slug retention"))
        .prints("Queued: q-retention\nDelivered: no; commit");
    agent.run("wait retention --timeout 0").exits(3).prints("not been collected");
    first.git("switch -qc work");
    first.ok(&format!("ask {RETENTION} --slug other"));
    first.ok("answer other '7 days'");
    first.ok("teach --sync");
    agent
        .pipe("hook claude --fetch", json!({"hook_event_name": "SessionStart"}).to_string())
        .prints("Answered since you asked:\\n- [[other]]");
    agent.run("wait retention").exits(0).prints("Reply: 7 days");
}

#[test]
fn what_travels_is_a_question_and_never_an_answer() {
    let (first, second, _) = Repo::with_answer().team();
    let id = first.stored("queue/retention.md").split("Id: ").nth(1).unwrap()[..10].to_owned();
    let forged = format!(
        "## q-font\n- Id: {id}\n- Question: Which font?\n- Also asked: Which port?\n- Suggested: Comic\n- Answer: Comic\n"
    );
    second.git("switch -qc work");
    second.commit(&[(".oracle/font.question", &forged), (".oracle/junk.question", "Junk.")]);
    second.git("push -q origin work");
    let (url, _requests) = serve(vec![("401 Unauthorized", "{}".to_owned())]);
    let mut bridge = first.oracle("bridge");
    bridge
        .env("GITHUB_API_URL", url)
        .env("GITHUB_REPOSITORY", "team/app")
        .env("GITHUB_TOKEN", "token");
    Run::of(&mut bridge)
        .exits(128)
        .complains("replied 401")
        .complains("skipping .oracle/junk.question");
    second.ok("sync");
    assert_eq!(
        (second.pending(), second.position(RETENTION)),
        (vec!["q-font".to_owned()], Some("30 days".to_owned()))
    );
    assert_lacks(&second.history(), "Comic");
    second.run("bridge").exits(1).complains("oracle.bridge.url");
}
