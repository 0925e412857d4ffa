//! Five clones do hundreds of things at random, some syncs are killed, and no answer is lost.

use std::collections::BTreeMap;
use std::process::Stdio;
use std::time::Duration;

use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};

use crate::harness::*;

const STEPS: usize = 300;
const SUBJECTS: usize = 24;

/// `ORACLE_SEED=7 cargo test simulation` tries another history.
#[test]
fn every_acknowledged_answer_survives() {
    let seed = std::env::var("ORACLE_SEED").map_or(1, |seed| seed.parse().unwrap());
    let mut random = TestRng::from_seed(RngAlgorithm::ChaCha, &[seed; 32]);
    let (_, _, origin) = Repo::new().team();
    let clones: Vec<Repo> =
        (0..5).map(|number| origin.clone_as(&format!("clone{number}"), "")).collect();
    // Each acknowledged position, which is unique, with the id of its decision.
    let mut acknowledged: BTreeMap<String, String> = BTreeMap::new();
    let mut corrected: Vec<String> = Vec::new();

    for step in 0..STEPS {
        let (clone, subject) =
            (&clones[random.random_range(0..clones.len())], random.random_range(0..SUBJECTS));
        // Two wordings for each subject, and a name that two subjects share.
        let wording = ["How long do we keep s{} logs?", "For how long should s{} logs be kept?"]
            [random.random_range(0..2)];
        let (question, name) =
            (wording.replace("{}", &subject.to_string()), format!("n{}", subject / 2));
        let pick = |names: Vec<String>| {
            names.get(subject % names.len().max(1)).map(|name| quoted(name)).unwrap_or(name.clone())
        };
        let line = match random.random_range(0..100) {
            0..28 => format!("ask '{question}' --slug {name} --change work"),
            28..46 => format!("answer {} '{step} days'", pick(clone.pending())),
            46..51 => format!("discard {} -m stale", pick(clone.pending())),
            51..60 => format!(
                "teach {} --position '{step} days' -m again",
                pick(column(&clone.json("list"), "citation"))
            ),
            60..63 => {
                format!("teach {} --position '{step} days' -m settled", pick(clone.pending()))
            }
            63..67 => "teach".to_owned(),
            67..90 => {
                clone.ok("sync");
                continue;
            }
            _ => {
                let mut sync = clone
                    .oracle("sync")
                    .stdout(Stdio::null())
                    .stderr(Stdio::null())
                    .spawn()
                    .unwrap();
                std::thread::sleep(Duration::from_millis(random.random_range(0..250)));
                sync.kill().unwrap();
                sync.wait().unwrap();
                continue;
            }
        };
        let run = clone.run(&format!("--json {line}"));
        assert!(run.code <= 1, "{line}: {run:#?}");
        let written: serde_json::Value = serde_json::from_str(&run.stdout).unwrap_or_default();
        if let (Some(position), Some(id)) = (written["position"].as_str(), written["id"].as_str()) {
            acknowledged.insert(position.to_owned(), id.to_owned());
            corrected.extend(
                written["replaced"]
                    .as_array()
                    .unwrap()
                    .iter()
                    .map(|old| old.as_str().unwrap().to_owned()),
            );
        }
    }

    converge(&clones.iter().collect::<Vec<_>>());
    let (last, pending) = (&clones[0], clones[0].json("pending"));
    let mut standing = column(&last.json("list"), "position");
    standing.extend(
        pending
            .as_array()
            .unwrap()
            .iter()
            .flat_map(|waiting| waiting["sides"].as_array().unwrap())
            .filter_map(|side| side["position"].as_str().map(str::to_owned)),
    );
    assert!(acknowledged.len() > 30 && !corrected.is_empty(), "{acknowledged:?}");
    for (position, id) in &acknowledged {
        assert!(
            standing.contains(position) || corrected.contains(position),
            "{position}\n{}",
            last.ok(&format!("show {id}"))
        );
        assert_has(&last.ok(&format!("show {id}")), position);
    }
    clones.iter().chain([&origin]).for_each(|repo| drop(repo.git("fsck --strict")));
}
