//! Repositories that are not a plain checkout.

use crate::harness::*;

#[track_caller]
fn assert_the_loop_works(repo: &Repo) {
    repo.ok("init");
    repo.run("ask 'Which font?'").prints("Queued: q-font");
    repo.ok("answer font Inter");
    assert_eq!(repo.position("'Which font?'").as_deref(), Some("Inter"));
    repo.git("fsck --strict");
}

#[test]
fn a_subfolder_and_dash_c() {
    let repo = Repo::without_store();
    assert_the_loop_works(&repo.beside("project/src/deep"));
    repo.beside("elsewhere").run("-C .. -C project ask 'Which font?'").prints("Inter");
    repo.run("-C nowhere pending").exits(128).complains("cannot change to nowhere");
}

#[test]
fn a_linked_worktree_shares_the_store() {
    let repo = Repo::without_store();
    repo.git("worktree add -q ../linked");
    assert_the_loop_works(&repo.beside("linked"));
    assert!(repo.position("'Which font?'").is_some());
}

#[test]
fn a_bare_repository() {
    assert_the_loop_works(&Repo::without_store().clone_as("bare.git", "--bare"));
}

#[test]
fn a_submodule_has_its_own_store() {
    let library = Repo::without_store();
    let outer = library.clone_as("outer", "");
    outer.git("-c protocol.file.allow=always submodule add -q ../project library");
    assert_the_loop_works(&outer.beside("outer/library"));
    assert_eq!(outer.position("'Which font?'"), None);
}

#[test]
fn an_unborn_head_and_sha256() {
    for flags in ["", "--object-format=sha256"] {
        let repo = Repo::empty_folder();
        repo.git(&format!("init -q {flags}"));
        assert_the_loop_works(&repo);
    }
}

#[test]
fn in_the_middle_of_a_rebase() {
    let repo = Repo::without_store();
    repo.git("branch topic");
    repo.commit(&[("README.md", "one")]);
    repo.git("switch -q topic");
    repo.commit(&[("README.md", "two")]);
    repo.try_git("rebase main").exits(1);
    assert_the_loop_works(&repo);
    repo.git("rebase --abort");
}

#[test]
fn a_partial_clone_says_what_it_lacks_and_how_to_get_it() {
    let repo = Repo::with_answer();
    repo.git("config uploadpack.allowFilter true");
    let clone = repo.clone_as("clone", "--filter=blob:none");
    let run = clone
        .run(&format!("ask {RETENTION}"))
        .exits(0)
        .prints("INSUFFICIENT")
        .prints("Queued: none")
        .complains("partial clone");
    let remedy = run.stderr.split('`').nth(1).unwrap();
    clone.git(remedy.strip_prefix("git ").unwrap());
    assert!(clone.position(RETENTION).is_some());
}

#[test]
fn with_no_repository_or_no_store_ask_still_ends_in_a_verdict() {
    let folder = Repo::empty_folder();
    folder
        .run("ask 'Which font?'")
        .exits(0)
        .prints("Queued: none")
        .complains("not a git repository");
    folder.run("pending").exits(128).complains("-C <dir>");
    let repo = Repo::without_store();
    repo.run("ask 'Which font?'").exits(0).prints("Queued: none").complains("git oracle init");
    repo.run("answer font Inter").exits(1).complains("git oracle init");
}

#[test]
fn a_branch_that_is_checked_out_is_not_written_to() {
    let repo = Repo::with_question();
    repo.git(&format!("worktree add -q ../checkout {BRANCH}"));
    repo.run("answer retention '30 days'").exits(1).complains("is checked out at");
    repo.run("ask 'Which font?'").exits(0).prints("Queued: none");
    assert_eq!(repo.pending(), ["q-retention"]);
}

#[test]
fn a_newer_format_is_refused_by_name() {
    let repo = Repo::with_answer();
    repo.edit_store(|store| store.replace("config.toml", "format = 3", "format = 9"));
    repo.run("teach").exits(128).complains("format 3").complains("upgrade");
    repo.run(&format!("ask {RETENTION}")).exits(0).prints("INSUFFICIENT").complains("format 3");
}

#[test]
fn the_branch_can_be_renamed_but_not_to_one_that_holds_code() {
    let repo = Repo::without_store();
    repo.git("config oracle.branch main");
    repo.run("init").exits(1).complains("not a knowledge store");
    repo.git("config oracle.branch team/decisions");
    assert_the_loop_works(&repo);
    repo.git("rev-parse team/decisions");
}

#[cfg(unix)]
#[test]
fn a_repository_that_cannot_be_written_is_still_read() {
    use std::os::unix::fs::MetadataExt;
    use std::os::unix::process::CommandExt;

    const NOBODY: u32 = 65534;
    let repo = Repo::with_answer();
    let is_root = repo.path.metadata().unwrap().uid() == 0;
    Run::of(repo.command("cp").args([BINARY, "../git-oracle"])).exits(0);
    Run::of(repo.command("chmod").args(["-R", "a+rX", ".."])).exits(0);
    Run::of(repo.command("chmod").args(["-R", "a-w", ".git"])).exits(0);
    let ask = |question: &str| {
        let mut command = repo.command(repo.path.join("../git-oracle"));
        // Permissions do not stop root.
        if is_root {
            command.uid(NOBODY).gid(NOBODY);
        }
        Run::of(command.args(["ask", question])).exits(0)
    };
    if is_root {
        if repo
            .command("git")
            .arg("status")
            .uid(NOBODY)
            .output()
            .is_ok_and(|git| !git.status.success())
        {
            ask("How long do we keep audit logs?")
                .prints("INSUFFICIENT")
                .complains("safe.directory");
        }
        repo.git("config --global safe.directory *");
    }
    ask("How long do we keep audit logs?").prints("ANSWER");
    ask("Which font?").prints("Queued: none").complains("read-only");
    Run::of(repo.command("chmod").args(["-R", "u+w", ".git"])).exits(0);
}
