//! Draining, correcting, retiring, and pages written by hand.

use serde_json::json;

use crate::harness::*;

#[test]
fn draining_makes_linked_pages_in_one_commit_and_keeps_words_authority_and_provenance() {
    let repo = Repo::with_answer();
    repo.ok("ask 'Where do we store audit logs?' --slug place --asker billing");
    repo.ok("answer place 'In cold storage.' --advisory");
    repo.ok("ask 'Which font?'");
    let before = repo.commits();
    repo.ok("teach");
    assert_eq!(
        (repo.commits(), repo.files_in("queue")),
        (before + 1, vec!["queue/font.md".to_owned()])
    );
    let page = repo.stored("wiki/place.md");
    assert!(
        page.starts_with(
            "# Where do we store audit logs?\n\nIn cold storage.\n\nAuthority: advisory\n"
        ),
        "{page}"
    );
    for part in ["billing", AUTHOR, "- See also: [[retention]]"] {
        assert_has(&page, part);
    }
    assert!(
        repo.ok("show queue q-retention")
            .starts_with("[[retention]]  (wiki/retention.md; binding)")
    );
    assert_eq!(repo.verdict(RETENTION)["cited"], json!(["[[retention]]"]));
    repo.run("teach").exits(0).prints("Nothing to drain");
}

#[test]
fn after_two_corrections_only_the_last_is_ever_cited() {
    let repo = Repo::with_answer();
    repo.run("teach retention --position '90 days'").exits(2).complains("needs a reason");
    repo.run("teach retention --position '90 days' -m audits").prints("- 30 days\n+ 90 days\n");
    repo.ok("teach retention --position '7 days' -m cost");
    assert_eq!(repo.verdict(RETENTION)["option"], "7 days");
    for old in ["30 days", "90 days"] {
        assert_eq!(
            column(&repo.json(&format!("lookup 'audit logs {old}'"))["passages"], "quote"),
            ["7 days"]
        );
        assert_eq!(repo.position(&format!("{RETENTION} --cite retention --quote '{old}'")), None);
    }
}

#[test]
fn retiring_never_brings_an_older_version_back() {
    let repo = Repo::with_answer();
    repo.ok("teach retention --position '90 days' -m audits");
    repo.ok("retire retention -m 'no more audit logs'");
    assert_eq!((repo.position(RETENTION), repo.json("list")), (None, json!([])));
    repo.run("answer retention '7 days'").exits(1);
    assert_eq!(repo.json(&format!("ask {RETENTION} --slug again"))["queued"], "q-again");
}

#[test]
fn a_decision_prevails_over_an_artifact_only_if_it_overrules_it() {
    let repo = Repo::with_answer();
    repo.commit(&[("AGENTS.md", "- Keep audit logs for 90 days.\n- Use Inter as the font.\n")]);
    assert_eq!(
        column(&repo.verdict(RETENTION)["conflicts"], "citation"),
        ["queue q-retention", "doc/AGENTS.md"]
    );
    repo.run("teach retention --overrules adr/none -m x")
        .exits(1)
        .complains("no committed document");
    repo.ok("teach retention --overrules AGENTS.md -m 'the guide is out of date'");
    assert_eq!(repo.verdict(RETENTION)["option"], "30 days");
    assert!(repo.position("'Which font do we use?'").is_some());
}

#[test]
fn not_for_stops_a_decision_from_answering_one_question() {
    let repo = Repo::with_answer();
    let reworded = "'For how long should audit logs be kept?'";
    assert!(repo.position(reworded).is_some());
    repo.ok(&format!("teach retention --not-for {reworded}"));
    assert_eq!(repo.position(reworded), None);
    assert!(repo.position(RETENTION).is_some());
}

#[test]
fn record_answers_a_pending_question_and_refuses_a_decided_one() {
    let repo = Repo::with_question();
    repo.run("record 'How long do we keep audit logs?' '7 days'").prints("cited as [[retention]]");
    assert!(repo.pending().is_empty());
    repo.run("record 'How long do we keep audit logs?' '7 days'").exits(0).prints("Unchanged");
    repo.run("record 'How long do we keep audit logs?' '9 days'")
        .exits(1)
        .complains("git oracle teach retention");
}

#[test]
fn pages_by_hand_are_refused_whole_on_a_dead_link_or_citation() {
    let repo = Repo::new();
    let drafts = repo.beside("drafts");
    drafts.write("fonts.md", "# Fonts\n\nUse Inter as the font. See [[sizes]].\n");
    for (text, complaint) in [
        ("See [[nothing]].", "[[nothing]] is dead"),
        ("---\nstatus: draft\n---\n\nBig.", "decides nothing"),
        ("Rests on: adr/0009-none\n\nBig.", "adr/0009-none does not resolve"),
    ] {
        drafts.write("sizes.md", text);
        repo.run("record --from ../drafts").exits(1).complains(complaint).complains("sizes.md");
        assert_eq!(repo.commits(), 1);
    }
    drafts.write("sizes.md", "# Which text size do we use?\r\n\r\n16px, never `[[code]]`.\r\n");
    repo.ok("record --from ../drafts");
    assert_eq!(
        (repo.commits(), &repo.verdict("'Which font do we use?'")["cited"]),
        (2, &json!(["[[fonts]]"]))
    );
    assert!(repo.position("'Which text size do we use?'").is_some());
}

#[test]
fn edit_takes_the_editors_text_and_keeps_it_when_it_is_refused() {
    let repo = Repo::with_answer();
    let edit = |text: &str| {
        Run::of(
            repo.oracle("teach retention --edit -m shorter")
                .env("GIT_EDITOR", format!("echo '{text}' >")),
        )
    };
    let refused = edit("7 days, as in [[nothing]]").exits(1).complains("is dead");
    let kept = refused.stderr.rsplit_once("kept in ").unwrap().1.trim();
    assert_has(&repo.read(kept), "7 days, as in");
    edit("7 days").exits(0).prints("- 30 days\n+ 7 days\n");
    assert_eq!(repo.position(RETENTION).as_deref(), Some("7 days"));
}

#[test]
fn status_shows_how_the_ground_under_a_page_has_shifted() {
    let repo = Repo::new();
    repo.commit(&[("adr/0001-font.md", &adr("Font", "Accepted", "We will use Inter."))]);
    repo.beside("drafts").write("headings.md", "Headings are bold.\n\nRests on: adr/0001-font\n");
    repo.ok("record --from ../drafts/headings.md");
    assert_lacks(&repo.ok("status"), "Stale");
    repo.commit(&[("adr/0001-font.md", &adr("Font", "Accepted", "We will use Lato."))]);
    repo.run("status")
        .prints("[[headings]] rests on adr/0001-font, which has changed")
        .prints("- We will use Inter.\n  + We will use Lato.");
    Run::of(repo.oracle("teach headings --edit -m 'still holds'").env("GIT_EDITOR", "true"))
        .exits(0);
    assert_lacks(&repo.ok("status"), "Stale");
    repo.git("rm -q adr/0001-font.md");
    repo.commit(&[]);
    repo.run("status").prints("is gone");
}

#[test]
fn opposite_answers_are_refused_where_their_scopes_overlap() {
    let limit = |globs: &str| -> String {
        globs.split_whitespace().map(|glob| format!(" --applies-to '{glob}'")).collect()
    };
    for (old, new, code) in [
        ("web/**", "web/**", 1),
        ("web/**", "web/admin/**", 1),
        ("web/admin/**", "web/**", 1),
        ("web/** db/**", "api/** db/**", 1),
        ("web/**", "", 1),
        ("", "web/**", 1),
        ("web/**", "api/**", 0),
        ("web/**", "website/**", 0),
    ] {
        for wording in ["How long do we keep backups?", "For how long should backups be kept?"] {
            let repo = Repo::new();
            repo.ok(&format!(
                "record 'How long do we keep backups?' '7 days' --slug old{}",
                limit(old)
            ));
            let record = format!("record '{wording}' '60 days'{}", limit(new));
            let run = repo.run(&record).exits(code);
            if code == 1 {
                run.complains("[[old]]");
                repo.ok(&format!("{record} --overrules old"));
            }
        }
    }
    let repo = Repo::new();
    repo.ok("record 'How long do we keep backups?' '7 days' --applies-to 'web/**'");
    repo.ok("ask 'For how long should backups be kept?' --path api/a.rs --slug new");
    repo.run("answer new '60 days' --applies-to 'web/admin/**'").exits(1).complains("goes against");
    repo.ok("answer new '7 days' --applies-to 'web/admin/**'");
}

#[test]
fn opposite_answers_to_two_wordings_are_pointed_out_unless_they_name_two_subjects() {
    let sending = ["inline", "from a worker"];
    let yes_no = ["yes", "no"];
    let days = ["30 days", "90 days"];
    for (one, other, [first, second], are_related) in [
        (
            "Are invoice emails to customers sent inline or from a worker?",
            "How do we send invoice emails?",
            sending,
            true,
        ),
        (
            "How long do we keep audit logs?",
            "What is the retention period of audit logs?",
            days,
            true,
        ),
        (
            "Should we retry failed uploads?",
            "Do we retry uploads that failed overnight?",
            yes_no,
            true,
        ),
        ("Which font for headings?", "What typeface do titles get?", ["Inter", "Lato"], true),
        ("How long do we keep audit logs?", "When is the compliance trail purged?", days, true),
        ("How many retries?", "What is the size of the pool?", ["30", "50"], false),
        ("How do we send invoice emails?", "How do we send welcome emails?", sending, false),
        ("How long do we keep audit logs?", "How long do we keep access logs?", days, false),
        ("Should we retry failed uploads?", "Should we delete failed uploads?", yes_no, false),
        ("Should we retry failed uploads?", "Do we sign release tags?", yes_no, false),
    ] {
        let repo = Repo::new();
        let [one, other] = [one, other].map(|text| format!("'{text}' -o '{first}' -o '{second}'"));
        repo.ok(&format!("ask {one} --slug one"));
        repo.ok(&format!("ask {other} --slug other"));
        repo.ok(&format!("answer one '{first}'"));
        let warnings = repo.run(&format!("answer other '{second}'")).exits(0).stderr;
        assert_eq!(warnings.contains("may go against queue q-one"), are_related, "{other}");
        for (asked, rival) in [(&one, "q-other"), (&other, "q-one")] {
            let verdict = repo.verdict(asked);
            assert_eq!(verdict["authority"], "binding");
            assert_eq!(verdict["notice"].to_string().contains(rival), are_related, "{asked}");
        }
        let audit = repo.ok("audit");
        assert!(
            !audit.contains("Contradicted") && (audit.contains("Close?") || !are_related),
            "{audit}"
        );

        repo.ok(&format!("teach one --not-for {}", other.split(" -o").next().unwrap()));
        assert!([one, other].iter().all(|asked| repo.verdict(asked)["notice"].is_null()));
        assert_eq!(repo.ok("audit"), "");
    }
}

#[test]
fn the_side_of_a_conflict_that_is_kept_keeps_its_own_paths() {
    let (first, second, _) = Repo::new().team();
    first.ok("record 'Which logger?' pino --applies-to 'api/**' --slug logger");
    second.ok("record 'Which logger?' loglevel --applies-to 'web/**' --slug logger");
    converge(&[&first, &second]);
    assert_has(&first.ok("pending"), "for web/**");
    let kept = first.json("teach logger --position loglevel -m settled");
    assert_eq!(kept["applies_to"], serde_json::json!(["web/**"]));
}
