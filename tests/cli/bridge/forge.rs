//! `init --ci`, and one pass of the bridge. `tests/clients/` runs the jobs, and the rest of the bridge.

use serde_json::{Value, json};

use crate::harness::*;

const BRIDGE: &str = ".gitea/workflows/oracle-bridge.yml";

fn source_beside(repo: &Repo) -> Repo {
    let source = repo.beside("source");
    source.git("init -q");
    source.commit(&[("README.md", "One")]);
    source
}

#[test]
fn init_pins_the_source_and_running_it_again_upgrades_the_jobs() {
    let repo = Repo::new();
    let source = source_beside(&repo);
    repo.run("init --ci gitea").exits(0).prints("fail until you pin a version");
    repo.ok(&format!("init --ci gitea --source {}", source.url()));
    assert_has(&repo.stored(BRIDGE), &source.git("rev-parse HEAD"));

    source.commit(&[("README.md", "Two")]);
    source.git("tag -a v99.0.0 -m release");
    source.commit(&[("README.md", "Three")]);
    source.git("tag v100.0.0-rc1");
    repo.ok("init --ci gitea");
    assert_has(&repo.read(BRIDGE), &source.git("rev-parse v99.0.0^{commit}"));

    let pinned = repo.tip();
    repo.run("init --ci gitea --source /nowhere").complains("keep their source");
    repo.run("init --ci gitea").prints("up to date");
    assert_eq!(repo.tip(), pinned);
}

#[test]
fn a_workflow_goes_where_gitea_reads_the_projects_own_and_replaces_no_edit() {
    for folder in [".github/workflows", ".forgejo/workflows"] {
        let repo = Repo::new();
        repo.commit(&[(&format!("{folder}/ci.yml"), "name: CI\n")]);
        let path = format!("{folder}/oracle-bridge.yml");
        repo.run("init --ci gitea").prints(&format!("Commit {path}"));
        assert!(!repo.path.join(".gitea").exists());
        repo.write(&path, "mine");
        repo.run("init --ci gitea").prints(&format!("{BRIDGE} >{path}"));
        assert_eq!(repo.read(&path), "mine");
    }
}

#[test]
fn a_reply_in_an_issue_becomes_the_answer_in_one_pass() {
    let (repo, other, _) = Repo::with_question().team();
    let id = repo.json("pending")[0]["id"].take();
    let issue = json!({
        "number": 1, "html_url": "https://forge.invalid/team/app/issues/1", "state": "open", "comments": 1,
        "body": format!("<!-- git-oracle {} -->", id.as_str().unwrap()), "user": {"login": "job", "type": "Bot"},
    });
    let comment = json!({"id": 7, "body": "/answer 2", "user": {"id": 5, "login": "kim"}});
    let replies = [
        json!([issue]),
        json!([]),
        json!([comment]),
        json!({"permission": "write"}),
        json!([]),
        json!([]),
        json!({}),
        json!({}),
    ];
    let (url, server) =
        serve(replies.iter().map(|reply: &Value| ("200 OK", reply.to_string())).collect());
    repo.git(&format!("config oracle.bridge.url {url}/team/app"));
    repo.git("config oracle.bridge.forge github");
    repo.run("bridge").exits(1).complains("there is no token");
    Run::of(repo.oracle("bridge").env("GIT_ORACLE_TOKEN", "t")).exits(0).prints("Closed https://");

    let requests = server.join().unwrap();
    assert_has(&requests[6], "Decided by `kim`: `90 days`");
    assert_has(&requests[7], r#"{"state":"closed"}"#);
    other.ok("sync");
    assert_eq!(other.position(RETENTION).as_deref(), Some("90 days"));
}

#[test]
fn codeowners_is_read_where_and_how_the_forge_reads_it() {
    let repo = Repo::new();
    repo.commit(&[
        (".github/CODEOWNERS", "src @hub\n"),
        ("CODEOWNERS", "src/.* @tea\nsrc/ @lab\nsrc @file\n"),
    ]);
    repo.ok("ask 'Which font?' --path src/a.css");
    for (forge, owner) in [("github", "@hub"), ("gitea", "@tea"), ("gitlab", "@lab")] {
        repo.git(&format!("config oracle.bridge.forge {forge}"));
        assert_eq!(repo.json("pending")[0]["owners"], json!([owner]));
    }
}
