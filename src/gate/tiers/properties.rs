use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::*;
use crate::base::paths::real_path;
use crate::gate::policy::{CallTier, Policy};

const PARTS: &[&str] = &[
    "git status",
    "ls -l",
    "echo 'a; b'",
    "cd src",
    "cd build",
    "cd ..",
    "cd $x",
    "x=1",
    "PATH=.",
    "true",
    "make",
    "cargo add x",
    "$cmd",
    "rm -rf x",
    "sudo curl x",
    "echo > build/a",
    "echo > a",
    "echo > secrets/a",
    "cat .env",
    "git oracle answer a b",
    "sh -c 'curl x'",
    "find . -exec ls {} +",
    "(",
    "echo \"",
    "fi",
];
const JOINS: &[&str] = &[
    "{} && {}",
    "{} || {}",
    "{}; {}",
    "{} | {}",
    "{} & {}",
    "{}\n{}",
    "( {} ); {}",
    "echo $( {} ) && {}",
    "if {}; then {}; fi",
    "while {}; do {}; done",
];

/// Fragments of shell syntax, combined at random to look for a line that hides `bad` from the parser.
const PIECES: &[&str] = &[
    "echo ",
    "cat ",
    "bad",
    "bad",
    " ",
    " ",
    "\n",
    "\n",
    ";",
    "|",
    "&&",
    "'",
    "\"",
    "\\",
    "`",
    "$(",
    ")",
    "(",
    "${x:-",
    "${x#",
    "}",
    "{ ",
    "$'",
    "$\"",
    "$",
    "#",
    "<<E",
    "<<'E'",
    "<<-E",
    "\nE\n",
    "\nE",
    "\t",
    "<<<",
    "<(",
    "$((",
    "))",
    "$[",
    "]",
    "x=",
    "[[ ",
    " ]]",
    "case x in x",
    " esac",
    ";;",
    "$(bad)",
    "$(cat <<'E'\n",
    "\\\n",
    "!",
    "@(",
    "1",
    "~",
];

fn tier(line: &str) -> CallTier {
    static POLICY: LazyLock<Policy> = LazyLock::new(|| {
        Policy::parse(include_str!("../../../tests/eval/shell/gate.toml")).unwrap()
    });
    let root = std::env::temp_dir().join("no-such-project");
    let places = Places {
        commands: Vec::new,
        root: real_path(&root),
        home: None,
        worktrees: Vec::new(),
        run_started: String::new(),
        uses_presets: false,
        guarded: Vec::new(),
        watched: Vec::new(),
        branch: "knowledge".into(),
    };
    let call = ToolCall {
        tool: "Bash".into(),
        input: serde_json::json!({"command": line}),
        folder: places.root.clone(),
    };
    match sort(
        "Bash",
        &call.parts(&POLICY.envelopes["default"], &places),
        &POLICY.envelopes["default"],
        &[],
        &places,
    ) {
        Sorted::Allowed => CallTier::Allow,
        Sorted::Asking(_) => CallTier::Ask,
        Sorted::Denied { .. } | Sorted::RuledOut { .. } => CallTier::Deny,
    }
}

fn join(form: &str, first: &str, second: &str) -> String {
    let pieces: Vec<&str> = form.split("{}").collect();
    [pieces[0], first, pieces[1], second, pieces[2]].concat()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None,  ..ProptestConfig::default() })]

    /// An unclosed quotation mark is added only once: a second would turn what is between into text.
    #[test]
    fn adding_a_part_never_makes_a_line_more_permissive(
        first in select(PARTS),
        steps in prop::collection::vec((select(JOINS), select(PARTS), any::<bool>()), 1..5),
    ) {
        let mut line = first.to_owned();
        for (form, part, goes_first) in steps {
            if line.contains('"') && part.contains('"') {
                continue;
            }
            let longer = if goes_first { join(form, part, &line) } else { join(form, &line, part) };
            prop_assert!(tier(&longer) >= tier(&line).max(tier(part)), "{line:?} to {longer:?}");
            line = longer;
        }
    }


    #[test]
    #[ignore = "needs bash"]
    fn bash_runs_nothing_that_an_allowed_line_hides(lines in prop::collection::vec(prop::collection::vec(select(PIECES), 2..12), 50)) {
        for line in lines.iter().map(|pieces| format!("echo {}", pieces.concat())).filter(|line| line.contains("bad") && tier(line) == CallTier::Allow) {
            let mut bash = std::process::Command::new("bash");
            let output = bash.arg("-c").arg(format!("exec 3>&2 2>/dev/null; bad() {{ echo ran >&3; }}\n{line}")).output().unwrap();
            prop_assert!(output.stderr.is_empty(), "{line:?}");
        }
    }

    #[test]
    fn no_text_hides_the_command_before_it(line in r#"[a-c$(){}\[\]<>|&;'"`\\ \n#*~=é!-]{0,24}"#) {
        prop_assert_ne!(tier(&format!("make; {line}")), CallTier::Allow);
    }
}

#[test]
fn fuzzed_lines_and_rules_are_judged() {
    let lines = [
        "cd a && env X=1 git -C b log --output=c | xargs -n1 sh -c 'rm \"$0\"' 2>&1",
        "cat <<E >f\n$(ls ~/*.rs)\nE",
        "for a in {1..3}; do find . -exec sed -i s/a/b/ {} +; done",
        "Bash(git push --force *)",
    ];
    crate::base::fuzz::run(&["format-1-gate/store"], &lines, |text| {
        let _ = (crate::gate::policy::Policy::parse(text), crate::gate::policy::Rule::parse(text));
        assert!(tier(&format!("git oracle approve c-1\n{text}")) != CallTier::Allow);
    });
}
