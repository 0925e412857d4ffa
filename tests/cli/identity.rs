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
    use std::os::unix::fs::PermissionsExt;

    let repo = Repo::with_question();
    let signer = repo.path.join("signer");
    let script = "#!/bin/sh\ncat >/dev/null\nprintf '\\n[GNUPG:] SIG_CREATED \\n' >&2\n\
                  printf -- '-----BEGIN PGP SIGNATURE-----\\n\\nmark\\n-----END PGP SIGNATURE-----\\n'\n";
    repo.write("signer.txt", script);
    // Copied by another process, so that no thread of this one holds it open when it is run.
    Run::of(repo.command("cp").args(["signer.txt", "signer"])).exits(0);
    std::fs::set_permissions(&signer, PermissionsExt::from_mode(0o755)).unwrap();
    repo.git("config commit.gpgSign true");

    repo.git("config gpg.program false");
    repo.run("answer retention '30 days'").exits(128).complains("commit.gpgSign is on");
    repo.run("ask 'Which font?'").exits(0).prints("Queued: none");
    assert_eq!(repo.commits(), 2);

    repo.git(&format!("config gpg.program {}", quoted(&signer.to_string_lossy())));
    repo.ok("answer retention '30 days'");
    assert_has(
        &repo.git(&format!("cat-file commit {BRANCH}")),
        "gpgsig -----BEGIN PGP SIGNATURE-----",
    );
}
