//! Five clones do hundreds of things at random, things go wrong, and no answer is lost.
//!
//! A seed fixes every step, every race and every commit id. `ORACLE_SEEDS=7..20 ORACLE_STEPS=1000
//! cargo test --release simulation` tries other histories.

use std::collections::{BTreeMap, BTreeSet};
use std::process::Command;

use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};
use serde_json::Value;

use crate::harness::*;

const SUBJECTS: usize = 24;
/// Stands in for git in a sync. At its `AT`th call it kills the sync, before git runs or after.
/// At its first push it lets another clone sync first.
const MEDDLER: &str = r#"#!/bin/sh
PATH=${PATH#*:}
echo >>"$CALLS"
[ "$(wc -l <"$CALLS")" -eq "$AT" ] || [ "$MISHAP" = race ] || exec git "$@"
case "$MISHAP: $* " in
race*" push "*) mkdir "$CALLS.raced" 2>/dev/null && env -u GIT_ORACLE_SYNCING git -C "$RIVAL" oracle sync >/dev/null 2>&1 ;;
before*) kill -9 $PPID && exit ;;
after*) git "$@"; kill -9 $PPID && exit ;;
esac
exec git "$@"
"#;

#[test]
fn every_acknowledged_answer_survives() {
    for_each_seed(250, false);
}

#[test]
fn so_it_does_when_all_goes_through_pull_requests() {
    for_each_seed(200, true);
}

#[test]
fn a_seed_fixes_the_history() {
    let [one, other] = [(); 2].map(|()| Team::new(3, false).play(60));
    assert_eq!(one, other);
}

fn for_each_seed(steps: usize, is_reviewed: bool) {
    let steps = std::env::var("ORACLE_STEPS").map_or(steps, |steps| steps.parse().unwrap());
    let seeds = std::env::var("ORACLE_SEEDS").unwrap_or("1..2".to_owned());
    let (first, end) = seeds.split_once("..").unwrap();
    for seed in first.parse().unwrap()..end.parse().unwrap() {
        let name = format!("seed {seed}, review {is_reviewed}");
        let play = move || Team::new(seed, is_reviewed).play(steps);
        std::thread::Builder::new().name(name).spawn(play).unwrap().join().unwrap();
    }
}

struct Team {
    random: TestRng,
    is_reviewed: bool,
    origin: Repo,
    forge: Repo,
    clones: Vec<Repo>,
    /// Each acknowledged position, which is unique, with the id of its decision.
    acknowledged: BTreeMap<String, String>,
    corrected: BTreeSet<String>,
}

impl Team {
    fn new(seed: u32, is_reviewed: bool) -> Self {
        let repo = Repo::empty_folder();
        repo.set_clock(0);
        repo.git("init -q");
        repo.commit(&[("README.md", "A project.\n")]);
        repo.ok("init");
        repo.ok(&format!("config review {is_reviewed}"));
        let (_, forge, origin) = repo.team();
        origin.git("config uploadpack.allowFilter true");
        origin.write_script("../meddler/git", MEDDLER);
        let reftable = if origin.knows_reftable() { "--ref-format=reftable" } else { "" };
        let clone = |(number, flags)| {
            let clone = origin.clone_as(&format!("clone{number}"), flags);
            clone.git(&format!("config user.name 'Tester {number}'"));
            clone.git("config maintenance.auto false");
            clone
        };
        let clones =
            (0..).zip(["", "", reftable, "--depth 1", "--filter=blob:none"]).map(clone).collect();
        let random = TestRng::from_seed(RngAlgorithm::ChaCha, &seed.to_le_bytes().repeat(8));
        let (acknowledged, corrected) = Default::default();
        Self { random, is_reviewed, origin, forge, clones, acknowledged, corrected }
    }

    fn below(&mut self, limit: usize) -> usize {
        self.random.random_range(0..limit)
    }

    fn any_clone(&mut self) -> Repo {
        let index = self.below(self.clones.len());
        self.clones[index].clone()
    }

    /// Returns the tip that all end on.
    fn play(mut self, steps: usize) -> String {
        for step in 1..=steps {
            self.origin.set_clock(step);
            let clone = self.any_clone();
            match self.below(100) {
                0..60 => self.write(&clone, step),
                60..65 => self.edit_by_hand(&clone, step),
                65..74 if self.is_reviewed => drop(self.merge_a_proposal(step)),
                65..87 => sync(&clone),
                87..98 => self.sync_with_mishap(&clone, step),
                _ => self.force_push(&clone),
            }
        }
        for round in 0.. {
            self.origin.set_clock(steps + 1 + round);
            self.clones.iter().for_each(sync);
            if !self.merge_a_proposal(round) {
                break;
            }
            assert!(round < 30, "the proposals never run out:\n{}", self.clones[0].ok("sync"));
        }
        self.check(steps);
        self.clones[0].tip()
    }

    fn write(&mut self, clone: &Repo, step: usize) {
        let subject = self.below(SUBJECTS + step / 16);
        // Two ways to ask of each subject, and a name that two subjects share.
        let options = ["", "-o week -o year"][self.below(2)];
        let name = format!("n{}", subject / 2);
        let pick = |listing: &str, key: &str| {
            let listed = serde_json::from_str(&clone.run(&format!("--json {listing}")).stdout);
            let names = listed.map(|listed| column(&listed, key)).unwrap_or_default();
            quoted(names.get(subject % names.len().max(1)).unwrap_or(&name))
        };
        let line = match self.below(67) {
            0..28 => format!(
                "ask 'How long do we keep s{subject} logs?' {options} --slug {name} --change work"
            ),
            28..46 => format!("answer {} '{step} days'", pick("pending", "name")),
            46..51 => format!("discard {} -m stale", pick("pending", "name")),
            51..60 => {
                format!("teach {} --position '{step} days' -m again", pick("list", "citation"))
            }
            60..63 => {
                format!("teach {} --position '{step} days' -m settled", pick("pending", "name"))
            }
            _ => "teach".to_owned(),
        };
        let line = format!("--json {line}");
        let is_full = self.below(12) == 0;
        let run =
            Run::of(&mut if is_full { on_full_disk(clone, &line) } else { clone.oracle(&line) });
        assert!(
            run.code <= 1 || is_full || run.stderr.contains("partial clone"),
            "{line}: {run:#?}"
        );
        let written: Value = serde_json::from_str(&run.stdout).unwrap_or_default();
        if let (Some(position), Some(id)) = (written["position"].as_str(), written["id"].as_str()) {
            self.acknowledged.insert(position.to_owned(), id.to_owned());
            let replaced = written["replaced"].as_array().unwrap().iter();
            self.corrected.extend(replaced.map(|old| old.as_str().unwrap().to_owned()));
        }
    }

    /// Types an answer or a hedge into the file of a pending question.
    fn edit_by_hand(&mut self, clone: &Repo, step: usize) {
        sync(clone);
        let pending = clone.json("pending");
        let is_open = |waiting: &&Value| waiting["reason"].is_null();
        let Some(waiting) = pending.as_array().unwrap().iter().find(is_open) else { return };
        let id = waiting["id"].as_str().unwrap();
        let found = clone
            .try_git(&format!(
                "grep -l --all-match -e 'Id: {id}' -e 'Answer: pending' {BRANCH} -- queue"
            ))
            .stdout;
        let Some((_, path)) = found.trim().split_once(':') else { return };
        let is_hedge = self.below(3) == 0;
        let typed = if is_hedge { "not sure".to_owned() } else { format!("{step} days") };
        clone.edit_store(|store| {
            store.replace(path, "Answer: pending", &format!("Answer: {typed}"))
        });
        self.acknowledged.extend((!is_hedge).then(|| (typed, id.to_owned())));
    }

    fn sync_with_mishap(&mut self, clone: &Repo, step: usize) {
        let mishap = ["before", "after", "race", "full"][self.below(4)];
        let rival = self.any_clone();
        if mishap == "full" {
            return drop(Run::of(&mut on_full_disk(clone, "sync")));
        }
        let meddler = clone.beside("meddler").path;
        let mut command = clone.command("sh");
        command.args(["-c", r#"PATH=$0:$PATH exec git-oracle sync"#]).arg(&meddler);
        command.env("MISHAP", mishap).env("AT", (1 + self.below(6)).to_string());
        command.env("RIVAL", if rival.path == clone.path { &meddler } else { &rival.path });
        Run::of(command.env("CALLS", meddler.join(step.to_string())));
    }

    /// Someone winds the branch back, or pushes code over it, once a clone has seen what it held.
    fn force_push(&mut self, witness: &Repo) {
        sync(witness);
        let target = ["main".to_owned(), format!("{BRANCH}~2")][self.below(2)].clone();
        let is_young = self.origin.commits() < 6;
        if !is_young && (!self.is_reviewed || target == "main") {
            self.origin.git(&format!("update-ref refs/heads/{BRANCH} {target}"));
            let other = self.any_clone();
            assert!(other.run("sync").code <= 1 || target == "main");
            sync(witness);
        }
    }

    /// Squashes or merges a proposal, if there is one and a forge would offer to.
    fn merge_a_proposal(&self, choice: usize) -> bool {
        let forge = &self.forge;
        forge.git("fetch -q --prune");
        let branches =
            forge.git("for-each-ref --format=%(refname) refs/remotes/origin/oracle-proposal");
        let Some(branch) = branches.lines().cycle().nth(choice) else { return false };
        forge.git(&format!("checkout -q -f -B {BRANCH} origin/{BRANCH}"));
        let how = ["--squash", "--no-ff --no-commit"][choice % 2];
        if forge.try_git(&format!("merge {how} {branch}")).code == 0
            && forge.try_git("commit -m Merge").code == 0
            && faults(forge, &format!("origin/{BRANCH}..HEAD")).is_empty()
        {
            forge.git(&format!("push -q origin {BRANCH}"));
        }
        forge.git("reset -q --hard");
        true
    }

    fn check(&self, steps: usize) {
        self.clones.iter().chain(&self.clones).for_each(|clone| drop(clone.ok("sync")));
        let last = &self.clones[0];
        self.clones.iter().for_each(|clone| assert_eq!(clone.tip(), last.tip()));
        assert_eq!(faults(last, ""), [""; 0]);
        let mut standing = column(&last.json("list"), "position");
        let pending = last.json("pending");
        let sides = pending
            .as_array()
            .unwrap()
            .iter()
            .flat_map(|waiting| waiting["sides"].as_array().unwrap());
        standing.extend(sides.filter_map(|side| side["position"].as_str().map(str::to_owned)));
        assert!(self.acknowledged.len() > steps / 20, "{:?}", self.acknowledged);
        for (position, id) in &self.acknowledged {
            let shown = last.ok(&format!("show {id}"));
            assert!(
                standing.contains(position) || self.corrected.contains(position),
                "{position}\n{shown}"
            );
            assert_has(&shown, position);
        }
        assert!(standing.iter().all(|position| position.ends_with(" days")), "{standing:?}");
        self.clones.iter().chain([&self.origin]).for_each(|repo| drop(repo.git("fsck --strict")));
    }
}

/// As the error advises, if the remote was rewritten.
fn sync(clone: &Repo) {
    let run = clone.run("sync");
    if run.code != 0 {
        run.exits(1).complains("sync --restore");
        clone.ok("sync --restore");
    }
}

/// But for hedges, which leave their questions pending.
fn faults(repo: &Repo, range: &str) -> Vec<String> {
    let verified: Value =
        serde_json::from_str(&repo.run(&format!("--json verify {range}")).stdout).unwrap();
    let faults = verified["faults"].as_array().unwrap().iter();
    faults.filter(|fault| fault["kind"] != "undecided").map(Value::to_string).collect()
}

/// No file can grow past 512 bytes.
fn on_full_disk(clone: &Repo, line: &str) -> Command {
    let mut command = clone.command("sh");
    command.args(["-c", &format!("trap '' XFSZ; ulimit -f 1; exec git-oracle {line}")]);
    command
}
