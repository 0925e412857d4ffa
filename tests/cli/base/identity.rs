//! Whose name is on a commit, and whose signature.

use crate::harness::*;

fn author(repo: &Repo) -> String {
    repo.git(&format!("log -1 '--format=%an <%ae>' {BRANCH}"))
}

#[test]
fn an_identity_from_include_if_is_used() {
    let repo = Repo::with_question();
    repo.beside("home").write("work.inc", "[user]\nemail = work@example.invalid\n");
    repo.git("config --global includeIf.gitdir:project/.path work.inc");
    repo.ok("answer retention '30 days'");
    assert_eq!(author(&repo), "First Tester <work@example.invalid>");
    repo.git("-c user.name=Other oracle teach");
    assert_eq!(author(&repo), "Other <work@example.invalid>");
}

#[test]
fn with_no_identity_a_question_is_queued_only_where_nothing_will_be_pushed() {
    let repo = Repo::new();
    repo.git("config --global --remove-section user");
    repo.run("ask 'Which font?'").exits(0).prints("Queued: q-font");
    repo.run("answer font Inter").exits(1).complains("user.name");
    repo.publish();
    repo.run("ask 'Which size?'").exits(0).prints("Queued: none").complains("user.email");
}

#[cfg(unix)]
#[test]
fn commits_are_signed_where_signing_is_on_and_a_failed_signature_writes_nothing() {
    let repo = Repo::with_question();
    repo.git("config commit.gpgSign true");

    repo.git("config gpg.program false");
    repo.run("answer retention '30 days'").exits(128).complains("commit.gpgSign is on");
    repo.run("ask 'Which font?'").exits(0).prints("Queued: none");
    assert_eq!(repo.commits(), 2);

    repo.sign_commits();
    repo.ok("answer retention '30 days'");
    assert_has(
        &repo.git(&format!("cat-file commit {BRANCH}")),
        "gpgsig -----BEGIN PGP SIGNATURE-----",
    );
}
