//! `check`: which lines of a change break a rule.

use serde_json::{Value, json};

use crate::harness::*;

pub const RECORD: &str = r"record 'How do we log?' 'With the logger, never print.' --slug logging --applies-to 'src/**' --forbid '\bprint\('";
const OLD: &str = "import os\n\ndef old():\n    print(os.name)\n    return 1\n";

/// With `RECORD`, and a file that broke it before it was decided.
pub fn with_rule() -> Repo {
    let repo = Repo::new();
    repo.commit(&[("src/old.py", OLD)]);
    repo.ok(RECORD);
    repo
}

/// Each finding as `path:line`. The exit code must agree with them.
#[track_caller]
pub fn found(repo: &Repo, flags: &str) -> Vec<String> {
    let run = repo.run(&format!("check --json {flags}"));
    let checked: Value = serde_json::from_str(&run.stdout).unwrap_or_else(|_| panic!("{run:?}"));
    let findings = checked["findings"].as_array().unwrap();
    run.exits(findings.iter().any(|one| one["fails"] == true).into());
    findings
        .iter()
        .map(|one| format!("{}:{}", one["path"].as_str().unwrap(), one["line"]))
        .collect()
}

pub const NONE: [&str; 0] = [];

#[test]
fn a_finding_has_its_place_the_decision_and_who_decided() {
    let repo = with_rule();
    repo.write("src/new.py", "pprint(1)\nprint(2)\n");
    repo.write("tools/free.py", "print(3)\n");
    let shown = repo.run("check").exits(1).stdout;
    assert!(shown.starts_with("src/new.py:2: error: [[logging]]: "), "{shown}");
    for part in ["\"With the logger, never print.\"", "by First Tester", "--ask-exception"] {
        assert_has(&shown, part);
    }
    let checked: Value = serde_json::from_str(&repo.run("check --json").stdout).unwrap();
    let [one] = &checked["findings"].as_array().unwrap()[..] else { panic!("{checked}") };
    assert_eq!(
        (&one["by"], &one["quote"]),
        (&json!("pattern"), &json!("With the logger, never print."))
    );

    repo.write("src/new.py", "log(2)\n");
    assert_eq!(repo.ok("check"), "No findings in 2 changed files, checked against 1 rule.\n");
}

#[test]
fn the_work_tree_the_index_and_a_range_are_told_apart() {
    let repo = with_rule();
    repo.git("checkout -qb work");
    repo.commit(&[("src/a.py", "print(1)\n")]);
    repo.write("src/b.py", "print(2)\n");
    repo.git("add src/b.py");
    repo.write("src/b.py", "log(2)\n");
    repo.write("src/c.py", "print(3)\n");
    repo.write(".git/info/exclude", "built.py\n");
    repo.write("src/built.py", "print(4)\n");
    assert_eq!(found(&repo, ""), ["src/c.py:1"]);
    assert_eq!(found(&repo, "-C src"), ["src/c.py:1"]);
    assert_eq!(found(&repo, "--staged"), ["src/b.py:1"]);
    for range in ["main..HEAD", "main...work", "main", "HEAD^!"] {
        assert_eq!(found(&repo, range), ["src/a.py:1"], "{range}");
    }
    repo.run("check nowhere..HEAD").exits(2).complains("nowhere is not a commit");
}

#[test]
fn an_old_line_is_no_finding_however_it_is_saved_or_moved() {
    let utf16: Vec<u8> =
        format!("\u{feff}{OLD}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let indented = OLD.replace("    ", "\t\t");
    let below = format!("import re\n{OLD}x = 1\n");
    for text in
        [OLD.replace('\n', "\r\n").as_bytes(), indented.as_bytes(), below.as_bytes(), &utf16]
    {
        let repo = with_rule();
        repo.write("src/old.py", text);
        assert_eq!(found(&repo, ""), NONE);
        std::fs::rename(repo.path.join("src/old.py"), repo.path.join("src/moved.py")).unwrap();
        assert_eq!(found(&repo, ""), NONE);
        repo.git("add -A");
        assert_eq!(found(&repo, "--staged"), NONE);
    }
    let repo = with_rule();
    repo.write("src/old.py", "import os\n");
    repo.write("src/split.py", "x = 1\ny = 2\n\ndef old():\n    print(os.name)\n    return 1\n");
    assert_eq!(found(&repo, ""), NONE);
}

#[test]
fn a_light_edit_of_an_old_line_is_old_once() {
    let repo = with_rule();
    repo.commit(&[("src/a.py", "print('no such user', user.name)\nprint(1)\n")]);
    let edited = "print('no such user', user.login)\n";
    repo.write("src/a.py", format!("{edited}print(2)\n"));
    assert_eq!(found(&repo, ""), ["src/a.py:2"]);
    repo.write("src/a.py", format!("{edited}{edited}print('the disk is full', size)\n"));
    assert_eq!(found(&repo, ""), ["src/a.py:2", "src/a.py:3"]);
    repo.write("src/a.py", "print(\n    'no such user', user.name\n)\nprint(1)\n");
    assert_eq!(found(&repo, ""), NONE);
}

#[test]
fn a_file_that_is_moved_into_a_rules_paths_is_new_there() {
    let repo = with_rule();
    repo.commit(&[("tools/a.py", "x = 1\nprint(x)\n")]);
    repo.git("mv tools/a.py src/a.py");
    repo.git("mv src/old.py tools/old.py");
    assert_eq!(found(&repo, "--staged"), ["src/a.py:2"]);
}

#[test]
fn a_copy_of_an_old_line_is_new() {
    let repo = with_rule();
    repo.write("src/old.py", format!("def first():\n    print(os.name)\n{OLD}"));
    repo.write("src/copy.py", OLD);
    assert_eq!(found(&repo, ""), ["src/copy.py:4", "src/old.py:2"]);

    repo.git("rm -qf src/old.py");
    repo.write("src/copy.py", format!("{OLD}print(2)\n"));
    assert_eq!(found(&repo, ""), ["src/copy.py:6"]);
}

#[test]
fn no_attribute_setting_or_encoding_hides_a_line() {
    let repo = with_rule();
    repo.write(".gitattributes", "*.py -diff\n");
    repo.git("config diff.external false");
    repo.write("src/latin.py", b"# caf\xe9\r\nprint(1)\r\n");
    repo.write("src/image.png", b"\x89PNG\0print(1)\n");
    repo.git("add -A");
    assert_eq!(found(&repo, "--staged"), ["src/latin.py:2"]);
    repo.run("check").prints("Not judged: 1 binary or very large file (src/image.png)");
}

#[cfg(unix)]
#[test]
fn any_file_name_is_reported_on_one_line() {
    let repo = with_rule();
    for name in ["src/a b.py", "src/-\"é\".py", "src/two\nlines.py"] {
        repo.write(name, "print(1)\n");
    }
    std::os::unix::fs::symlink("a b.py", repo.path.join("src/link.py")).unwrap();
    assert_eq!(found(&repo, ""), ["src/-\"é\".py:1", "src/a b.py:1", "src/two\nlines.py:1"]);
    repo.run("check").prints("\nsrc/two\\nlines.py:1: error");
    let sarif: Value =
        serde_json::from_str(&repo.run("check --format sarif").exits(1).stdout).unwrap();
    let result = &sarif["runs"][0]["results"][1];
    assert_eq!(
        result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"],
        "src/a%20b.py"
    );
    assert_eq!(result["ruleId"], sarif["runs"][0]["tool"]["driver"]["rules"][0]["id"]);
}

#[test]
fn a_merge_answers_only_for_what_neither_side_had() {
    let repo = with_rule();
    repo.git("checkout -qb work");
    repo.commit(&[("src/theirs.py", "print(1)\n")]);
    repo.git("checkout -q main");
    repo.commit(&[("src/ours.py", "x = 1\n")]);
    repo.git("merge -q --no-commit work");
    repo.write("src/ours.py", "print(2)\n");
    repo.git("add -A");
    for flags in ["", "--staged"] {
        assert_eq!(found(&repo, flags), ["src/ours.py:1"]);
    }
    repo.git("commit -qm Merge");
    assert_eq!(found(&repo, "HEAD^!"), ["src/ours.py:1"]);
}

#[test]
fn the_first_commit_is_checked_too() {
    let repo = Repo::empty_folder();
    repo.git("init -q");
    repo.ok("init");
    repo.ok(RECORD);
    repo.write("src/a.py", "print(1)\n");
    assert_eq!(found(&repo, ""), ["src/a.py:1"]);
    repo.git("add -A");
    assert_eq!(found(&repo, "--staged"), ["src/a.py:1"]);
}

#[test]
fn new_files_need_what_is_required_and_protected_ones_stay() {
    let repo = Repo::new();
    repo.commit(&[
        ("db/1.sql", "create a;\n"),
        ("db/2.sql", "create b;\n"),
        ("db/3.sql", "create c;\n"),
        ("a.py", "x = 1\n"),
    ]);
    repo.ok("record 'Are migrations edited?' Never --protect 'db/*.sql'");
    repo.ok("record 'Which licence?' MIT --require '^# SPDX' --rule-paths '*.py'");
    repo.write("db/1.sql", "create z;\n");
    repo.write("db/3.sql", "create c;\n");
    repo.write("db/4.sql", "create d;\n");
    repo.git("rm -q db/2.sql");
    repo.git("mv a.py moved.py");
    for (path, text) in [("bare.py", "y = 1\n"), ("good.py", "\n# SPDX\r\n"), ("__init__.py", "")] {
        repo.write(path, text);
    }
    assert_eq!(found(&repo, ""), ["bare.py:1", "db/1.sql:1", "db/2.sql:1"]);
}

#[test]
fn a_credential_in_a_finding_is_masked() {
    let repo = with_rule();
    let token = format!("ghp_{}", "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8");
    repo.write("src/a.py", format!("print('{token}')\n"));
    for flags in ["", "--json", "--format sarif"] {
        assert_lacks(&repo.run(&format!("check {flags}")).exits(1).stdout, &token);
    }
}

#[cfg(unix)]
#[test]
fn a_readers_finding_is_verified_and_only_warns() {
    let repo = Repo::new();
    repo.commit(&[("src/a.py", "old = datetime.now()\n")]);
    repo.ok("record 'Which time zone do we store?' 'UTC, always.' --applies-to 'src/**'");
    repo.write("src/a.py", "old = datetime.now()\nnew = datetime.today()\n");
    repo.write("tools/b.py", "new = datetime.today()\n");
    repo.run("check").prints("Not judged: 1 decision with no rule");

    let claim = |quote: &str, path: &str, text: &str| json!({"passage": 1, "quote": quote, "path": path, "line": 9, "text": text, "reason": "local time"});
    let new = "new = datetime.today()";
    let old = "old = datetime.now()";
    let claims = [
        claim("UTC, always", "src/a.py", new),
        claim("UTC, always", "src/a.py", old),
        claim("Only UTC", "src/a.py", new),
        claim("UTC, always", "tools/b.py", new),
    ];
    let reply = json!({"findings": claims}).to_string();
    script(&repo, &reply, &reply);
    assert_eq!(found(&repo, ""), ["src/a.py:2"]);
    repo.run("check")
        .exits(0)
        .prints("a model's reading: local time")
        .prints("Not judged: 3 findings");
    assert_eq!(found(&repo, "--rules-only"), NONE);
    assert_eq!(calls(&repo), 2);

    repo.git("config oracle.reader.command false");
    repo.run("check").exits(0).prints("Not judged: 2 files that the reader did not read");
}
