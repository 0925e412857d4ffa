//! What was acknowledged survives races and crashes.

use std::process::Stdio;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use crate::harness::*;

#[test]
fn no_write_is_lost_beside_pack_refs_and_gc() {
    const WRITERS: usize = 32;
    let repo = Repo::new();
    let finished = AtomicUsize::new(0);
    let runs = in_parallel(WRITERS + 2, |number| {
        let Some(chore) = number.checked_sub(WRITERS) else {
            let run = repo.run(&format!(
                "record 'Which port does service s{number} use?' {number} --slug s{number}"
            ));
            finished.fetch_add(1, Ordering::SeqCst);
            return Some(run);
        };
        while finished.load(Ordering::SeqCst) < WRITERS {
            // The two chores may fail over each other's locks, which is git's affair.
            repo.try_git(["pack-refs --all --prune", "gc -q"][chore]);
        }
        None
    });
    runs.into_iter().flatten().for_each(|run| drop(run.exits(0)));
    assert_eq!((repo.files_in("wiki").len(), repo.commits()), (WRITERS, WRITERS + 1));
    repo.git("fsck --strict");
}

#[test]
fn of_racing_answers_exactly_one_wins() {
    let repo = Repo::with_question();
    let codes =
        in_parallel(8, |number| repo.run(&format!("answer retention '{number} days'")).code);
    let winner = codes.iter().position(|&code| code == 0).unwrap();
    assert_eq!(codes.iter().filter(|&&code| code == 1).count(), 7, "{codes:?}");
    assert_eq!(repo.position(RETENTION), Some(format!("{winner} days")));
}

#[test]
fn a_writer_killed_at_any_point_leaves_the_repository_sound() {
    const KILLS: u32 = 40;
    let repo = Repo::new();
    let record =
        |name: &str| repo.oracle(&format!("record 'Which port does {name} use?' 80 --slug {name}"));
    let mut acknowledged = Vec::new();
    for step in 0..KILLS {
        // The next command works, and tells how long a write takes on this machine just now.
        let started = Instant::now();
        Run::of(&mut record(&format!("whole{step}"))).exits(0);
        let delay = started.elapsed() * step / (KILLS - 4);
        acknowledged.push(format!("wiki/whole{step}.md"));

        let mut writer = record(&format!("killed{step}")).stdout(Stdio::null()).spawn().unwrap();
        std::thread::sleep(delay);
        writer.kill().unwrap();
        acknowledged
            .extend(writer.wait().unwrap().success().then(|| format!("wiki/killed{step}.md")));
        repo.git("gc -q");
        repo.git("fsck --strict");
    }
    let stored = repo.files_in("wiki");
    assert!(acknowledged.iter().all(|path| stored.contains(path)), "{stored:?}");
    assert_eq!(repo.json("list").as_array().unwrap().len(), stored.len());
}

#[test]
fn the_ref_lock_of_a_killed_writer_is_cleared_and_gits_own_is_not() {
    let repo = Repo::with_question();
    let lock = format!(".git/refs/heads/{BRANCH}.lock");
    let claimed = format!("{}\n", repo.tip());
    repo.write(&lock, &claimed);
    repo.run("answer retention '30 days'").exits(128).complains("is held by git");

    repo.write(".git/oracle/claim", &claimed);
    repo.write(".git/oracle/claim-ref", format!("refs/heads/{BRANCH}"));
    repo.git("gc -q");
    repo.ok("answer retention '30 days'");
}
