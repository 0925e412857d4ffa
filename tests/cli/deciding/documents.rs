//! Scoping and confirming a document with `teach`.

use crate::harness::*;

const NOTES: &str = "doc/docs/notes.md";
const OUTSIDE: &str = "--path web/a.ts";

fn with_notes() -> Repo {
    let repo = Repo::new();
    repo.commit(&[("docs/notes.md", &format!("# Billing\n\n{RABBIT}\n"))]);
    repo
}

#[test]
fn every_command_sees_a_confirmed_and_scoped_document_until_that_is_retired() {
    let repo = with_notes();
    repo.commit(&[("pay/main.go", "")]);
    assert_lacks(&repo.ok("list"), NOTES);
    repo.run(&format!("teach {NOTES} --confirm")).prints("(binding)");
    assert_eq!(repo.verdict(BROKER)["authority"], "binding");
    repo.run(&format!("teach {NOTES} --applies-to 'pay/**' -m theirs")).prints("pay/**");
    repo.run(&format!("teach {NOTES} --applies-to 'pay/**' -m again")).prints("Unchanged");

    assert_eq!(repo.citing(NOTES, "--path pay/main.go"), "binding");
    assert_has(&repo.citing(NOTES, OUTSIDE), "applies only to pay/**");
    assert_eq!(repo.shortlisted(OUTSIDE), [""; 0]);
    assert_eq!(column(&repo.json("list"), "citation"), [NOTES]);
    assert_has(&repo.ok("list --brief"), "doc/docs/notes.md (in pay/**)");
    repo.run("relevant HEAD~1..HEAD").prints(NOTES);
    repo.ok("verify");

    repo.ok("retire about-doc-docs-notes-md -m mistaken");
    assert_has(&repo.citing(NOTES, OUTSIDE), "advisory: it is general documentation");
    repo.run(&format!("teach {NOTES} --applies-to 'web/**'")).prints("(advisory)");
}

#[test]
fn a_confirmation_covers_only_the_status_that_was_there_and_revives_nothing() {
    let repo = Repo::new();
    let give = |status| repo.commit(&[("adr/1-a.md", &adr("Billing", status, RABBIT))]);
    give("Marinating");
    repo.ok("teach adr/1-a --confirm");
    assert_eq!(repo.citing("adr/1-a", ""), "binding");
    give("Curdled");
    assert_has(&repo.citing("adr/1-a", ""), "advisory");
    give("Rejected");
    assert_has(&repo.citing("adr/1-a", ""), "refused");
    repo.run("teach adr/1-a --confirm").complains("adr/1-a is not in force");
}

#[test]
fn a_records_own_scope_and_force_can_be_changed_but_not_its_words() {
    let repo = Repo::new();
    repo.commit(&[("services/pay/adr/1-a.md", &adr("Billing", "Accepted", RABBIT))]);
    repo.ok("teach adr/1-a --everywhere");
    assert_eq!(repo.citing("adr/1-a", OUTSIDE), "binding");
    repo.ok("teach adr/1-a --advisory");
    assert_has(&repo.citing("adr/1-a", OUTSIDE), "makes it advisory");
    for flags in ["--position Kafka", "--until 2099-01-01"] {
        repo.run(&format!("teach adr/1-a {flags} -m why"))
            .exits(2)
            .complains("--overrules adr/1-a");
    }
}

#[test]
fn two_scopes_that_conflict_bind_nowhere_until_one_is_picked() {
    let (first, second, _origin) = with_notes().team();
    first.ok(&format!("teach {NOTES} --confirm --applies-to 'pay/**'"));
    second.ok(&format!("teach {NOTES} --confirm --applies-to 'web/**'"));
    converge(&[&first, &second]);
    assert_has(&first.citing(NOTES, OUTSIDE), "advisory: [[about-doc-docs-notes-md]]");
    let side = "The document is confirmed and applies to `web/**`.";
    first.ok(&format!("teach about-doc-docs-notes-md --position '{side}' -m agreed"));
    converge(&[&first, &second]);
    assert_eq!(second.citing(NOTES, OUTSIDE), "binding");
    assert_has(&second.citing(NOTES, "--path pay/a.go"), "applies only to web/**");
}

#[test]
fn under_review_only_what_was_merged_counts() {
    let repo = with_notes();
    repo.ok(&format!("teach {NOTES} --applies-to 'web/**'"));
    repo.ok("config review true");
    let (first, _second, _origin) = repo.team();
    first.run(&format!("teach {NOTES} --confirm --everywhere")).prints("once it is merged");
    assert_has(&first.citing(NOTES, OUTSIDE), "advisory: it is general documentation");
    assert_has(&first.citing(NOTES, "--path pay/a.go"), "applies only to web/**");
}
