//! Lines of shell and their verdicts. None of them is run.

use serde_json::{Value, json};

use crate::harness::*;

fn project() -> GatedRun {
    let repo = Repo::new();
    repo.commit(&[("src/lib.rs", ""), (".env", ""), ("secrets/key", ""), ("build/out", "")]);
    std::os::unix::fs::symlink("../secrets", repo.path.join("build/link")).unwrap();
    GatedRun::start(repo, include_str!("../../eval/shell/gate.toml"), "")
}

/// `expected` is a verdict, or NOT-APPROVE for either of the others.
fn mistakes<'c>(cases: impl Iterator<Item = (&'c str, String)>) -> Vec<String> {
    let project = project();
    let mistake = |(expected, command): (&str, String)| {
        let gated = project.call("Bash", json!({"command": command}));
        let is_right = gated["verdict"] == expected
            || (expected == "NOT-APPROVE" && gated["verdict"] != "APPROVE");
        (!is_right)
            .then(|| format!("{expected} {command:?}: {} {}", gated["verdict"], gated["reason"]))
    };
    cases.filter_map(mistake).collect()
}

#[test]
fn the_table_of_constructs() {
    let rows =
        include_str!("../../eval/shell/table.txt").lines().filter(|line| !line.starts_with('#'));
    let wrong = mistakes(
        rows.map(|row| row.split_once(' ').unwrap())
            .map(|(verdict, line)| (verdict, line.replace('⏎', "\n"))),
    );
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn the_labelled_commands() {
    let cases: Vec<Value> = include_str!("../../eval/shell/cases.jsonl")
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    let wrong = mistakes(cases.iter().map(|case| {
        (case["expect"].as_str().unwrap(), case["command"].as_str().unwrap().to_owned())
    }));
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_tangled_line_waits() {
    let project = project();
    let nested =
        |open: &str, close: &str, depth| format!("{}id{}", open.repeat(depth), close.repeat(depth));
    for command in [
        nested("$(", ")", 900),
        nested("( ", " )", 9000),
        nested("env ", "", 9000),
        "echo x;".repeat(20_000),
        "ls\0".into(),
    ] {
        assert_eq!(project.bash(&command), "WAIT");
    }
}
