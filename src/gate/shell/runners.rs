//! The ways in which a language's tools are called: through a runner, or on a part of a workspace.

use super::names::is_listed;
use super::word::ShellWord;

/// Commands that run a tool from the project's own environment, and never download a tool by name.
const RUNNERS: [&str; 8] = [
    "uv run",
    "poetry run",
    "pipenv run",
    "pdm run",
    "hatch run",
    "python -m",
    "python3 -m",
    "pnpm exec",
];
const TOOL_FOLDERS: [&str; 3] = [".venv/bin", "venv/bin", "node_modules/.bin"];
/// Each entry has a program, and its options that only select packages or reduce output: first the flags,
/// then the options with a value.
const SELECTORS: &[(&str, &str, &str)] = &[
    ("pnpm", "-r --recursive -w -s --silent", "--filter -F"),
    ("npm", "-s --silent --workspaces", "-w --workspace"),
    ("yarn", "-s --silent", "workspace"),
    ("npx", "--no-install --no", ""),
    ("cargo", "+stable +nightly -q --quiet --locked --offline", ""),
    ("go", "", "-C"),
    ("make", "-s -j -j2 -j4 -j8", ""),
];

/// Each entry lists equivalent ways to start one command, separated by commas.
const SAME_COMMANDS: &[&str] = &[
    "cargo build, cargo b",
    "cargo check, cargo c",
    "cargo test, cargo t",
    "cargo run, cargo r",
    "npm install, npm i",
    "npm test, npm t, npm run test",
    "npm run, npm run-script",
    "npm ls, npm list",
    "npx, npm exec --",
    "pnpm install, pnpm i",
    "pnpm test, pnpm t, pnpm run test",
    "pnpm run, pnpm exec, pnpm",
    "yarn run, yarn exec, yarn",
    "python, python3",
    "pip, pip3",
];

/// The equivalent spellings of a command, which a rule that denies the command also covers.
pub fn other_spellings(words: &[ShellWord]) -> Vec<Vec<ShellWord>> {
    let words = without_selectors(words).unwrap_or_else(|| words.to_vec());
    let mut all = vec![words.clone()];
    for group in SAME_COMMANDS {
        let starts = || {
            group.split(", ").map(|start| Vec::from_iter(start.split(' ').map(ShellWord::fixed)))
        };
        if let Some(rest) = starts().find_map(|start| words.strip_prefix(&start[..])) {
            all.extend(starts().map(|start| [&start, rest].concat()));
        }
    }
    if words.first().is_some_and(|program| program.text == "yarn")
        && words[1..].iter().all(ShellWord::is_option)
    {
        all.push([&["yarn", "install"].map(ShellWord::fixed), &words[1..]].concat());
    }
    all
}

/// Splits a command such as `uv run pytest` into the runner and the command that it runs.
pub fn split_runner(words: &[ShellWord]) -> Option<(Vec<ShellWord>, Vec<ShellWord>)> {
    let words = without_selectors(words).unwrap_or_else(|| words.to_vec());
    let program = words.first().filter(|program| program.is_fixed())?;
    if let Some((folder, tool)) = program.text.trim_start_matches("./").rsplit_once('/') {
        let inner = [&[ShellWord::fixed(tool)], &words[1..]].concat();
        return TOOL_FOLDERS.contains(&folder).then(|| (vec![ShellWord::fixed(folder)], inner));
    }
    let (runner, rest) = words.split_at_checked(2)?;
    let inner = &rest[rest
        .iter()
        .take_while(|word| is_listed("--frozen --locked --no-sync -q --", &word.text))
        .count()..];
    let is_runner = RUNNERS.contains(&&*format!("{} {}", runner[0].text, runner[1].text));
    (is_runner && !inner.first()?.is_option()).then(|| (runner.to_vec(), inner.to_vec()))
}

/// Removes the `SELECTORS`, so that `pnpm --filter ui test` becomes `pnpm test`.
pub fn without_selectors(words: &[ShellWord]) -> Option<Vec<ShellWord>> {
    let (program, mut rest) = words.split_first()?;
    let (_, flags, options) = SELECTORS.iter().find(|(name, ..)| *name == program.text)?;
    loop {
        rest = match rest {
            [flag, rest @ ..] if is_listed(flags, &flag.text) => rest,
            [option, value, rest @ ..] if is_listed(options, &option.text) && value.is_fixed() => {
                rest
            }
            _ => return Some([std::slice::from_ref(program), rest].concat()),
        }
    }
}
