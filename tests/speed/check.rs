//! `check --staged` with 200 rules, beside `git diff --cached`.

use crate::prose::decision;
use crate::worlds::{Commits, World};
use crate::{ROUNDS, medians, output, report, time};

const RULES: usize = 200;
const LINES: usize = 300;
const ADDED_LINES: usize = 30;

pub fn check() {
    let sizes = [10, 100, 1_000];
    let times = sizes.map(|files| {
        let world = with_staged_files(files);
        assert!(output(&mut world.oracle(&["check", "--staged"])).contains("against 200 rules"));
        medians(ROUNDS, |_| {
            [world.oracle(&["check", "--staged"]), world.command("git", &["diff", "--cached"])]
                .map(time)
        })
    });
    for (files, [ours, git]) in sizes.into_iter().zip(times) {
        let what = format!("`check --staged`, {RULES} rules, {files} files");
        report(&what, ours, "`git diff --cached`", git, Some(3.0));
    }
    report("The same", times[2][0], "itself at 100", times[1][0], Some(12.0));
}

fn with_staged_files(files: usize) -> World {
    let world = World::empty("check");
    let mut commits = Commits::default();
    let path = |file: usize| format!("src/part{}/file{file}.py", file % 20);
    commits.commit("main", "Start");
    for rule in 0..RULES {
        let name = decision(rule).options[0].replace(' ', "_");
        let pattern = match rule % 4 {
            0 => format!(r"\b{name}_{rule}\("),
            1 => format!(r"^\s*(from|import)\s+{name}_{rule}\b"),
            2 => format!("(?i){name}[-_ ]?{rule}x"),
            _ => format!(r"\.(get|set)_{name}_{rule}\(\w+\)"),
        };
        let paths = if rule % 2 == 0 {
            "'**/*.py'".to_owned()
        } else {
            format!("src/part{}/**", rule % 20)
        };
        let record =
            format!("---\nforbid: '{pattern}'\npaths: [{paths}]\n---\n{}", decision(rule).adr());
        commits.put(&format!("doc/adr/{:04}-rule.md", rule + 1), &record);
    }
    for file in 0..files {
        commits.put(&path(file), &code(file, false));
    }
    world.import(&commits);
    world.git(&["reset", "-q", "--hard"]);
    for file in 0..files {
        std::fs::write(world.0.join(path(file)), code(file, true)).unwrap();
    }
    world.git(&["add", "-A"]);
    world
}

/// It has the words that the rules are made of, and breaks none.
fn code(file: usize, is_changed: bool) -> String {
    let line = |number: usize| {
        let [one, other] =
            decision((file * 7 + number) % 2_000).options.map(|name| name.replace(' ', "_"));
        let added = is_changed && number.is_multiple_of(LINES / ADDED_LINES);
        let added = if added { format!("import {other}\n") } else { String::new() };
        format!("{added}    value_{number} = {one}.get_{other}(request, {file})\n")
    };
    (0..LINES).map(line).collect()
}
