//! What people really type, on the command line and into the branch's files.

use serde_json::json;

use crate::harness::*;

const FILE: &str = "queue/retention.md";
const HEDGES: [&str; 3] = ["Not sure.", "I don't know", "…"];
const RULES: [&str; 5] = [
    "Ask legal before you delete any.",
    "If you are not sure, keep them.",
    "It depends on the plan: 30 days for free, 90 for paid.",
    "A year, or 1 GB, whichever comes first.",
    "Keep them for a quarter.",
];

fn typed(answer: &str) -> Repo {
    let repo = Repo::with_question();
    repo.edit_store(|store| store.replace(FILE, "Answer: pending", &format!("Answer: {answer}")));
    repo
}

#[test]
fn a_hedge_is_no_answer_wherever_it_is_typed() {
    for hedge in HEDGES {
        let repo = typed(hedge);
        assert_eq!(repo.position(RETENTION), None, "{hedge}");
        assert_eq!(repo.json("pending")[0]["remarks"], json!([hedge]));
        repo.run("verify").exits(1).prints("the reply is no answer");
        for command in ["answer retention", "record 'Which font?'"] {
            repo.run(&format!("{command} {}", quoted(hedge))).exits(1).complains("decides nothing");
        }
        repo.ok(&format!("answer retention {} --literal", quoted(hedge)));
        assert_eq!(repo.position(RETENTION).as_deref(), Some(hedge));
    }
}

#[test]
fn a_rule_in_a_hedges_words_is_one() {
    for rule in RULES {
        let repo = typed(rule);
        assert_eq!(repo.verdict(RETENTION)["authority"], "binding", "{rule}");
        repo.ok("verify");
        repo.ok(&format!("record 'Which font?' {}", quoted(rule)));
    }
}

#[test]
fn a_pick_is_its_option_and_a_reply_may_stand_below_pending() {
    for reply in [
        "2",
        "b",
        "pending\n90 days",
        "pending\n\n  - Answer: 90 days",
        "pending\n> 2",
        "pending\n- Reply: 90 days",
    ] {
        let repo = typed(reply);
        let verdict = repo.verdict(RETENTION);
        assert_eq!(
            [&verdict["position"], &verdict["evidence"][0]["quote"]],
            ["90 days"; 2],
            "{reply}"
        );
        repo.ok("teach");
        repo.ok("verify");
        assert_eq!(repo.position(RETENTION).as_deref(), Some("90 days"));
    }
    let noted = typed("pending\nDana has the numbers");
    assert_eq!(noted.json("pending")[0]["suggestions"][0]["text"], "Dana has the numbers");
    noted.run("verify").exits(1).prints("may be only a note");
}

#[test]
fn only_its_marker_makes_a_typed_answer_advisory() {
    assert_eq!(typed("7 days for now").verdict(RETENTION)["authority"], "binding");
    assert_eq!(typed("advisory: 7 days").verdict(RETENTION)["authority"], "advisory");
}

#[test]
fn answer_takes_a_pick_unless_it_could_be_a_number() {
    let repo = Repo::with_question();
    assert_eq!(repo.json("answer retention 2")["position"], "90 days");
    for (slug, reply, meant) in
        [("a", "5", "5"), ("b", "'#1'", "3"), ("c", "4", "4"), ("d", "1 --literal", "1")]
    {
        repo.ok(&format!("ask 'How many {slug}{slug} replicas?' -o 3 -o 5 --slug {slug}"));
        for command in ["answer", "capture"] {
            repo.run(&format!("{command} {slug} 1"))
                .exits(1)
                .complains("could be that number, or the option 3");
        }
        assert_eq!(repo.json(&format!("answer {slug} {reply}"))["position"], meant);
    }
}

#[test]
fn a_hedge_can_be_corrected_by_hand_and_everyone_syncs() {
    let (first, second, _) = Repo::with_question().team();
    for (old, new) in [("pending", HEDGES[0]), (HEDGES[0], "90 days")] {
        first.edit_store(|store| {
            store.replace(FILE, &format!("Answer: {old}"), &format!("Answer: {new}"))
        });
        first.ok("sync");
        second.ok("sync");
    }
    converge(&[&first, &second]);
    assert_eq!(second.position(RETENTION).as_deref(), Some("90 days"));
}

#[test]
fn a_hedge_at_the_top_of_a_page_does_not_bind() {
    let repo = Repo::with_answer();
    repo.ok("teach");
    for (old, new, position) in [
        ("30 days", "Not sure", None),
        ("Not sure", "A year.", Some("A year.")),
        ("A year.", "2", Some("90 days")),
    ] {
        repo.edit_store(|store| {
            store.replace("wiki/retention.md", &format!("\n{old}\n"), &format!("\n{new}\n"))
        });
        assert_eq!(repo.position(RETENTION).as_deref(), position);
    }
}

#[test]
fn one_bad_commit_stays_behind_and_the_rest_is_delivered() {
    let (first, second, _) = Repo::with_answer().team();
    first.edit_store(|store| store.write("queue/broken.md", "Not a block."));
    first.edit_store(|store| store.replace(FILE, "Answer: 30 days", "Answer: 7 days"));
    first.ok("record 'Which font?' Inter");
    first.run("sync").exits(1).complains("queue/broken.md").complains("edited by hand");
    assert_eq!(second.run("sync").exits(0).stderr, "");
    assert_eq!(second.position("'Which font?'").as_deref(), Some("Inter"));
    assert_eq!(second.position(RETENTION).as_deref(), Some("30 days"));
    assert_eq!(first.stored("queue/broken.md"), "Not a block.");
}

#[test]
fn who_decided_cannot_be_changed_by_hand() {
    let repo = Repo::with_answer();
    repo.edit_store(|store| store.replace(FILE, AUTHOR, "Chief <chief@example.invalid>"));
    repo.run("verify").exits(1).prints("`Decided` line");
    repo.run("wait retention").prints(AUTHOR);
    typed("7 days\n- Decided: 2026-01-01 Chief").run("verify").exits(1).prints("`Decided` line");
    typed("7 days\n- Decided: 2026-01-01 Second Tester").ok("verify");
}

#[test]
fn a_reverted_answer_is_an_open_question_and_no_conflict() {
    let (first, second, _) = Repo::with_answer().team();
    first.edit_store(|store| drop(store.git("revert --no-commit HEAD")));
    first.git(&format!("push -q origin {BRANCH}"));
    second.run("sync").exits(0).prints("Pending: 1 question");
    assert_eq!(column(&second.json("pending"), "kind"), ["question"]);
    let verdict = second.json(&format!("ask {RETENTION}"));
    assert_eq!((&verdict["conflicts"], &verdict["queued"]), (&json!([]), &json!("q-retention")));
    second.ok("teach retention --position '7 days' -m again");
    assert_eq!(second.position(RETENTION).as_deref(), Some("7 days"));
}

#[test]
fn evidence_is_shown_as_it_was_written() {
    let repo = Repo::with_question();
    repo.ok("answer retention 'Keep them so:\n- Answer: for a year'");
    let printed = repo.ok(&format!("ask {RETENTION}"));
    assert_has(&printed, "\"Keep them so: - Answer: for a year\"");
    assert_lacks(&(printed.clone() + &repo.ok(&format!("lookup {RETENTION}"))), "\\");
    repo.pipe("check-verdict --question 'How long do we keep audit logs?'", printed).exits(0);
}

#[test]
fn an_end_date_goes_with_the_words_that_stated_it_but_not_one_given_by_a_flag() {
    for (answer, has_end) in
        [("'Serve v1 until 2099-03-31.'", false), ("'Serve v1.' --until 2099-03-31", true)]
    {
        let repo = Repo::new();
        repo.ok(&format!("record 'Which API version do we serve?' {answer} --slug api"));
        repo.edit_store(|store| {
            let words = answer.split('\'').nth(1).unwrap();
            store.replace("wiki/api.md", words, "Serve v2.");
        });
        assert_eq!(repo.position("'Which API version do we serve?'").unwrap(), "Serve v2.");
        let shown = repo.ok("show api");
        let in_force = shown.split("Serve v1").next().unwrap();
        assert_eq!(in_force.contains("2099-03-31"), has_end, "{shown}");
    }
}

#[test]
fn a_typed_answer_with_a_field_between_its_lines_is_cited() {
    let repo = typed("A year.\n- Reason: the law says so\n- Exception: drafts go at once");
    let position = repo.position(RETENTION).unwrap();
    assert_has(&position, "A year.");
    assert_has(&position, "Exception: drafts go at once");
}
