//! Clones that exchange the store through a bare remote.

use std::process::Stdio;

use serde_json::json;

use crate::harness::*;

#[test]
fn a_question_reaches_a_colleague_and_the_answer_comes_back() {
    let (first, second, _) = Repo::new().team();
    first
        .run(&format!("ask {RETENTION} --slug retention --sync"))
        .exits(0)
        .prints("Queued: q-retention")
        .complains("sent 1");
    let waiter = first
        .oracle("wait retention --sync --timeout 120")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    second.run("sync").prints("Pending: 1 question");
    second.ok("answer retention '90 days' --sync");
    Run::from(waiter.wait_with_output().unwrap())
        .exits(0)
        .prints("Reply: 90 days")
        .prints("Second Tester");
}

#[test]
fn after_a_plain_fetch_ask_sees_the_teams_answer_and_its_own() {
    let (first, second, _) = Repo::with_question().team();
    first.ok("record 'Which font?' Inter");
    second.ok("answer retention '90 days' --sync");
    first.git("fetch -q");
    assert_eq!(
        [first.position(RETENTION), first.position("'Which font?'")],
        [Some("90 days".to_owned()), Some("Inter".to_owned())]
    );
    first.run("answer retention '7 days'").exits(1).complains("Second Tester");
}

/// Two clones that have each done much while apart.
fn diverged() -> [Repo; 2] {
    let (first, second, _) = Repo::with_question().team();
    for (clone, lines) in [
        (
            &first,
            [
                "answer retention '30 days'",
                "teach",
                "ask 'Which font?' --slug look --change work --asker a",
                "ask 'How long do we keep backups?' --asker a",
                "config sources a/*.md",
            ],
        ),
        (
            &second,
            [
                "answer retention '90 days'",
                "ask 'Which port?'",
                "ask 'Which color?' --slug look --change work --asker b",
                "ask 'how long do we keep backups' -o 7d --slug long-backups-kept --asker b",
                "config sources b/*.md",
            ],
        ),
    ] {
        lines.iter().for_each(|line| drop(clone.ok(line)));
    }
    [first, second]
}

#[test]
fn clones_converge_on_one_tree_whichever_syncs_first() {
    let [first, second] = diverged();
    let [third, fourth] = diverged();
    converge(&[&first, &second]);
    converge(&[&fourth, &third]);
    assert_eq!(first.tree(), third.tree());

    assert_eq!(first.json("config sources"), json!(["a/*.md", "b/*.md"]));
    let questions = column(&first.json("pending"), "question");
    assert_eq!(questions.iter().filter(|question| question.contains("backups")).count(), 1);
    first.run("answer look Inter").exits(1).complains("Which font?").complains("Which color?");
    let names = column(&first.json("ledger work"), "name");
    assert!(names.len() == 2 && names.iter().all(|name| name.starts_with("Q1.")), "{names:?}");
    first.run("teach work Q1").exits(1).complains(&names[0]);

    first.ok("answer long-keep-backups '35 days'");
    first.run("wait long-backups-kept --timeout 0").exits(0).prints("35 days");
}

#[track_caller]
fn assert_conflict_until_taught(first: &Repo, second: &Repo, name: &str) {
    converge(&[first, second]);
    second
        .run(&format!("ask {RETENTION}"))
        .prints("INSUFFICIENT")
        .prints("\"7 days\"")
        .prints("\"90 days\"");
    let pending = second.json("pending");
    assert_eq!(
        (column(&pending, "kind"), pending[0]["sides"].as_array().unwrap().len()),
        (vec!["conflict".to_owned()], 2)
    );
    second.ok(&format!("teach {name} --position '30 days' -m agreed"));
    converge(&[second, first]);
    assert_eq!((first.position(RETENTION).as_deref(), first.pending().len()), (Some("30 days"), 0));
}

#[test]
fn two_answers_are_a_conflict_also_when_one_was_drained() {
    let (first, second, _) = Repo::with_question().team();
    first.ok("answer retention '7 days'");
    first.ok("teach");
    second.ok("answer retention '90 days'");
    assert_conflict_until_taught(&first, &second, "retention");
}

#[test]
fn two_corrections_are_a_conflict() {
    let (first, second, _) = Repo::with_answer().team();
    first.ok("teach retention --position '7 days' -m cost");
    second.ok("teach retention --position '90 days' -m audits");
    assert_conflict_until_taught(&first, &second, "retention");
}

#[test]
fn two_answers_are_a_conflict_when_each_side_asked_separately() {
    for (wording, settled_by) in
        [(RETENTION, "theirs"), ("'How long do we keep audit logs?'", "theirs")]
    {
        let (first, second, _) = Repo::new().team();
        first.ok(&format!("ask {RETENTION} --slug ours"));
        first.ok("answer ours '7 days'");
        second.ok(&format!("ask {wording} --slug theirs"));
        second.ok("answer theirs '90 days'");
        assert_conflict_until_taught(&first, &second, settled_by);
    }
}

#[test]
fn questions_in_other_words_stay_apart_and_their_answers_are_still_seen_to_conflict() {
    let (first, second, _) = Repo::new().team();
    first.ok("record 'How long do we keep audit logs?' '7 days' --slug ours");
    second.ok("record 'For how long should audit logs be kept?' '90 days' --slug theirs");
    converge(&[&first, &second]);
    assert_eq!(column(&first.json("list"), "citation"), ["[[ours]]", "[[theirs]]"]);
    assert_eq!(column(&first.verdict(RETENTION)["conflicts"], "quote").len(), 2);
}

#[test]
fn a_duplicate_that_is_folded_twice_hides_no_answer() {
    let short = "'How long do we keep logs?'";
    let long = "'How long do we keep logs?' -o a -o b";
    for (lone, shared) in [(short, long), (long, short)] {
        let (_, _, origin) = Repo::new().team();
        let clones = ["a", "b", "c"].map(|name| origin.clone_as(name, ""));
        let answers = ["30 days", "7 days", "90 days"];
        for ((clone, wording), answer) in clones.iter().zip([lone, shared, shared]).zip(answers) {
            clone.ok(&format!("ask {wording} --slug logs"));
            clone.ok(&format!("answer logs '{answer}'"));
        }
        converge(&clones.each_ref());
        let mut sides = column(&clones[0].json("pending")[0]["sides"], "position");
        sides.sort();
        assert_eq!(sides, answers, "{lone}");
    }
}

#[test]
fn the_same_answer_twice_is_no_conflict_and_an_answer_beats_a_discard() {
    let (first, second, _) = Repo::with_question().team();
    first.ok("ask 'Which font?' --sync");
    second.ok("sync");
    first.ok("answer retention '90 days'");
    first.ok("discard font -m stale");
    second.ok("answer retention '90 days'");
    second.ok("answer font Inter");
    converge(&[&first, &second]);
    assert!(
        first.pending().is_empty()
            && first.position(RETENTION).is_some()
            && first.position("'Which font?'").is_some()
    );
}

#[test]
fn two_independent_inits_converge() {
    let first = Repo::without_store();
    let second = first.publish().clone_as("second", "");
    for (clone, question) in [(&first, "font"), (&second, "port")] {
        clone.ok("init");
        clone.ok(&format!("ask 'Which {question}?'"));
    }
    converge(&[&first, &second]);
    assert_eq!((first.pending().len(), first.commits()), (2, 3));
}

#[test]
fn racing_syncs_all_deliver() {
    let (first, _, origin) = Repo::new().team();
    let clones: Vec<Repo> =
        (0..4).map(|number| origin.clone_as(&format!("clone{number}"), "")).collect();
    in_parallel(8, |number| {
        clones[number % 4].ok(&format!("record 'Which port does s{number} use?' 80 --sync"))
    });
    first.ok("sync");
    assert_eq!((first.files_in("wiki").len(), first.commits()), (8, 9));
}

#[test]
fn files_that_it_does_not_know_are_kept_and_an_idle_sync_pushes_nothing() {
    let (first, second, origin) = Repo::new().team();
    second.ok("sync");
    first.edit_store(|store| store.write("vercel.json", "first"));
    second.edit_store(|store| store.write("vercel.json", "second"));
    first.ok("sync");
    second.run("sync").exits(0).complains("changed on both sides");
    assert_eq!(
        second.files_in(".").iter().filter(|path| path.starts_with("vercel.json")).count(),
        2
    );
    origin.write_script("hooks/pre-receive", "#!/bin/sh\nexit 1\n");
    second.run("sync").exits(0).prints("Up to date");
}

#[test]
fn replayed_commits_keep_their_author_and_are_signed_where_signing_is_on() {
    let (first, second, origin) = Repo::with_question().team();
    second.ok("sync");
    first.ok("record 'Which font?' Inter --sync");
    second.git("-c user.name=Guest oracle answer retention '7 days'");
    second.sign_commits();
    second.ok("sync");
    let commit = origin.git(&format!("cat-file commit {BRANCH}"));
    for part in ["author Guest", "committer Second Tester", "gpgsig", "answer q-retention"] {
        assert_has(&commit, part);
    }
}

#[test]
fn a_stand_in_author_is_never_pushed_and_receiving_needs_no_identity() {
    let repo = Repo::without_store();
    repo.git("config --global --remove-section user");
    repo.ok("init");
    repo.ok("ask 'Which font?'");
    let origin = repo.beside("origin.git");
    origin.git("init -q --bare");
    repo.git("remote add origin ../origin.git");
    repo.run("sync").exits(1).complains("user.name");
    repo.git("-c user.name=Late -c user.email=late@example.invalid oracle sync");
    assert_eq!(origin.git(&format!("log --format=%an {BRANCH}")), "Late\nLate");
    origin.clone_as("reader", "").run("sync").exits(0).prints("1 question");
}

#[test]
fn a_shallow_clone_is_told_to_sync_and_gets_the_whole_store_and_no_more_code() {
    let repo = Repo::with_answer();
    repo.commit(&[("more", "code")]);
    let (_, _, origin) = repo.team();
    for (name, flags) in [("single", "--depth=1"), ("every", "--depth=1 --no-single-branch")] {
        let clone = origin.clone_as(name, flags);
        clone.git("checkout -q --detach");
        if name == "single" {
            clone
                .run(&format!("ask {RETENTION} --no-queue"))
                .prints("INSUFFICIENT")
                .complains("has not been fetched")
                .complains("git oracle sync");
        }
        clone.run("verify").exits(1);
        clone.ok("sync");
        assert_eq!((clone.commits(), clone.git("rev-list --count HEAD").as_str()), (3, "1"));
        clone.ok("verify");
        clone.ok("teach --sync");
        origin.git(&format!("branch -f {BRANCH} {BRANCH}~"));
    }
}

#[test]
fn what_cannot_be_delivered_is_said_plainly_and_kept() {
    let (first, _, origin) = Repo::with_question().team();
    origin.write_script("hooks/pre-receive", "#!/bin/sh\necho only your own branch >&2\nexit 1\n");
    let run = first
        .run("answer retention '7 days' --sync")
        .exits(1)
        .prints("Answered")
        .complains("not delivered");
    run.complains("only your own branch").complains("git oracle propose").complains("git bundle");
    first
        .run("ask 'Which font?' --sync")
        .exits(0)
        .prints("Queued: q-font")
        .complains("not delivered");

    first.git("remote set-url origin ../gone.git");
    first.run("sync").exits(128).complains("nothing was delivered");
    first.run("sync nowhere").exits(1).complains("no remote named nowhere");
    assert!(first.position(RETENTION).is_some());
    Repo::new().run("sync").exits(1).complains("has no remote");
}

#[cfg(unix)]
#[test]
fn transport_is_gits_own_and_cannot_hang_on_a_prompt() {
    let (first, _, origin) = Repo::new().team();
    first.git("remote set-url origin team:store");
    first.git(&format!(
        "config url.ssh://server.invalid{}.insteadOf team:store",
        origin.path.display()
    ));
    first.git("config ssh.variant simple");
    first.git("config core.sshCommand .git/ssh");
    first.write_script(".git/ssh", "#!/bin/sh\nexec sh -c \"$2\"\n");
    first.ok("record 'Which font?' Inter --sync");
    assert_eq!(origin.tip(), first.tip());

    first.write_script(".git/ssh", "#!/bin/sh\nread -r password </dev/tty\nsleep 600\n");
    first.git("config oracle.syncTimeout 0.5");
    first.run("sync").exits(128).complains("did not finish in time");
    assert_has(&Terminal::run(&first, "ask 'Which port?' --sync").rest(), "Queued: q-port");
}

#[test]
fn sync_leaves_the_rest_of_the_repository_alone() {
    let (first, second, origin) = Repo::with_question().team();
    first.ok("remember 'A private note.'");
    second.commit(&[("more", "code")]);
    second.git("tag theirs");
    second.git("push -q origin main theirs");
    first.git("tag ours");
    first.git("config fetch.pruneTags true");
    first.write("staged", "x");
    first.git("add staged");
    let state = || {
        (
            first.git("status --porcelain -b"),
            first.git("tag"),
            first.git("rev-parse origin/main"),
            first.path.join(".git/FETCH_HEAD").exists(),
        )
    };
    let before = state();
    first.ok("answer retention '7 days' --sync");
    assert_eq!(state(), before);
    assert_eq!(
        origin.git("for-each-ref --format=%(refname)"),
        format!("refs/heads/main\nrefs/heads/{BRANCH}\nrefs/tags/theirs")
    );
    first.git("push -q --mirror origin");
    assert_lacks(&origin.git("log --all -p"), "private note");
}

#[test]
fn a_base_store_by_url_is_refreshed_by_sync_alone() {
    let (first, ..) = Repo::new().team();
    let base = first.beside("company");
    base.git("init -q");
    base.ok("init");
    base.ok("record 'Which font?' Inter");
    first.git(&format!("config oracle.base {}", quoted(&base.url())));
    first.run("ask 'Which font?' --no-queue").prints("INSUFFICIENT").complains("git oracle sync");
    assert_eq!(first.run("sync").exits(0).stderr, "");
    base.ok("teach font --position Lato -m rebrand");
    assert_eq!(first.position("'Which font?'").as_deref(), Some("Inter"));
    first.ok("sync");
    assert_eq!(first.position("'Which font?'").as_deref(), Some("Lato"));
}

#[test]
fn sync_lets_gits_maintenance_run() {
    let (first, ..) = Repo::with_answer().team();
    for setting in [
        "maintenance.gc.enabled false",
        "maintenance.loose-objects.enabled true",
        "maintenance.loose-objects.auto 1",
        "gc.autoDetach false",
    ] {
        first.git(&format!("config {setting}"));
    }
    assert_has(&first.git("count-objects -v"), "in-pack: 0");
    first.ok("sync");
    assert_lacks(&first.git("count-objects -v"), "in-pack: 0");
}

#[test]
fn sha256_repositories_sync() {
    let repo = Repo::empty_folder();
    repo.git("init -q --object-format=sha256");
    let origin = repo.beside("origin.git");
    origin.git("init -q --bare --object-format=sha256");
    repo.git("remote add origin ../origin.git");
    repo.ok("init --sync");
    repo.ok("record 'Which font?' Inter --sync");
    assert_eq!((origin.tip().len(), origin.tip()), (64, repo.tip()));
}

#[test]
fn a_namesake_that_lies_in_two_files_keeps_both() {
    let (first, second, _) = Repo::new().team();
    first.ok("record 'Which font do we use?' Inter --slug look");
    let old = first.stored("wiki/look.md");
    first.ok("teach look --position Lato -m again");
    let id = old.split_once("- Id: ").unwrap().1[..10].to_owned();
    first.edit_store(|store| {
        store.git(&format!("mv wiki/look.md wiki/look.{id}.md"));
        store.write("wiki/look.md", old + "\n");
    });
    second.ok("record 'Which colour do we use?' Teal --slug look");
    converge(&[&first, &second]);
    assert_eq!(second.position("'Which font do we use?'").as_deref(), Some("Lato"));
}
