//! One table of answers gives one result by every route. `tests/clients/test_bridge.py` sends the same
//! table through the forges.

use serde::Deserialize;
use serde_json::json;

use crate::harness::*;

const FONT: &str = "'Which font do we use?' -o Inter -o Lato";

#[derive(Debug, Deserialize)]
struct Case {
    typed: String,
    position: Option<String>,
    reason: Option<String>,
    until: Option<String>,
    refused: Option<String>,
}

/// `send` gives the case's answer to `q-font`, and checks that a refusal names its cause.
fn assert_table(send: impl Fn(&Repo, &Case)) {
    for line in include_str!("answers.jsonl").lines() {
        let case: Case = serde_json::from_str(line).unwrap();
        let repo = Repo::new();
        repo.ok(&format!("ask {FONT} --slug font"));
        send(&repo, &case);
        let verdict = repo.verdict(FONT);
        assert_eq!(verdict["position"], json!(case.position), "{case:?}");
        if case.refused.is_some() {
            assert_eq!(repo.pending(), ["q-font"]);
            continue;
        }
        assert_eq!(verdict["authority"], "binding", "{case:?}");
        assert_eq!(verdict["decided_because"], json!(case.reason), "{case:?}");
        assert_eq!(repo.json("teach font")[0]["until"], json!(case.until), "{case:?}");
        assert_lacks(&repo.stored("wiki/font.md"), "bot@");
        repo.ok("verify");
    }
}

fn by_command(command: &str) {
    assert_table(|repo, case| {
        let run = repo.run(&command.replace("<text>", &quoted(&case.typed)));
        match &case.refused {
            Some(why) => run.exits(1).complains(why),
            None => run.exits(0),
        };
    });
}

#[test]
fn by_answer() {
    by_command("answer font <text>");
}

#[test]
fn by_capture_in_the_include_tier() {
    by_command("capture font <text> --tier include");
}

#[test]
fn by_a_hand_edit() {
    assert_table(|repo, case| {
        let answer = format!("Answer: {}", case.typed);
        repo.edit_store(|store| store.replace("queue/font.md", "Answer: pending", &answer));
        case.refused.iter().for_each(|why| drop(repo.run("verify").exits(1).prints(why)));
    });
}

#[test]
fn by_the_inbox() {
    assert_table(|repo, case| {
        let mut terminal = Terminal::run(repo, "inbox");
        terminal.on("Answer:", &format!("{}\r", case.typed.replace('\n', "\r")));
        match &case.refused {
            Some(why) => terminal.sees(why).on("Answer:", "q\r").rest(),
            None => terminal.on("Choice:", "\r").rest(),
        };
    });
}

#[test]
fn what_was_read_into_a_reply_is_shown() {
    let answer =
        |text: &str| Repo::with_question().run(&format!("answer retention '{text}'")).exits(0);
    answer("b, auditors ask").prints("Answer: 90 days\nWhy: auditors ask\n");
    answer("2\n-- \nKim").complains("left out 2 lines");
    answer("A year, until March").complains("--until <date>");
    answer("A year, just this once").complains("git oracle retire");
    assert_eq!(answer("Delete a log that expires. Others may stay.").stderr, "");
}

#[test]
fn the_words_beside_a_pick_are_shown_wherever_the_pick_is() {
    let repo = Repo::with_question();
    repo.ok("answer retention '2, sauf en Europe'");
    for command in [&format!("ask {RETENTION}"), &format!("lookup {RETENTION}"), "list"] {
        repo.run(command).prints("Why: sauf en Europe");
    }
}

#[test]
fn a_file_is_not_cut_at_two_dashes_and_a_discarded_mail_is_not_stored() {
    let repo = Repo::with_question();
    let typed = "Answer: 90 days\n--\nA year for banks";
    repo.edit_store(|store| store.replace("queue/retention.md", "Answer: pending", typed));
    repo.run("verify").exits(1).prints("where the answer ends");

    repo.ok("capture retention '2\n\n-- 14:02 Bot <bot@example.invalid> --' --tier exclude");
    assert_lacks(&repo.stored(&repo.files_in("closed")[0]), "bot@");
}

#[test]
fn a_flag_prevails_over_a_date_in_the_words_and_new_words_drop_the_old_ones_date() {
    let repo = Repo::with_question();
    let until = |line: &str| repo.json(line)["until"].take();
    assert_eq!(until("answer retention 'A year, until 2020-01-01' --until never"), json!(null));
    assert_eq!(until("teach retention --advisory -m weaker"), json!(null));
    assert_eq!(until("teach retention --position 'A day, until 2099-01-01' -m less"), "2099-01-01");
    assert_eq!(until("teach retention --binding -m stronger"), "2099-01-01");
    assert_eq!(until("teach retention --position 'A week' -m more"), json!(null));
}

#[test]
fn of_the_words_and_the_until_line_the_one_that_was_edited_counts() {
    for (old, new) in [("1 March 2098", "1 March 2099"), ("2098-03-01", "2099-03-01")] {
        let repo = Repo::new();
        repo.ok("record 'May we use FTP?' 'Yes, until 1 March 2098.' --slug ftp");
        repo.edit_store(|store| store.replace("wiki/ftp.md", old, new));
        assert_eq!(repo.json("teach ftp --advisory -m weaker")["until"], "2099-03-01", "{old}");
    }
}

#[test]
fn a_line_of_a_typed_answer_is_kept_below_a_field_too() {
    let repo = Repo::with_question();
    let typed = "Answer: 90 days\n- Reason: auditors ask\n- Except: a year for banks";
    repo.edit_store(|store| store.replace("queue/retention.md", "Answer: pending", typed));
    assert_eq!(repo.json("list")[0]["position"], "90 days\n- Except: a year for banks");
    repo.ok("verify");
}

#[test]
fn a_short_answer_that_is_no_option_and_a_captured_signature_are_pointed_out() {
    Repo::with_question().run("answer retention ok").exits(0).complains("none of the options");
    assert_eq!(Repo::with_question().run("answer retention 2").exits(0).stderr, "");
    Repo::with_question()
        .run("capture retention '2\n-- \nKim'")
        .exits(0)
        .complains("left out 2 lines");
}
