//! The presets: what is known to be harmless about each program. A command fits a preset only if one
//! of its tables accounts for every word, so an option that nobody thought of is never approved.

mod files;
mod git;
mod go;
mod matching;
mod node;
mod python;
mod reading;
mod rust;
mod table;
mod tasks;

use matching::{Misfit, ParsedArguments, unknown_argument};
use table::{Argument, Table};

use super::effect::Access;
use super::names::{is_listed, is_usual_program, program_name};
use super::word::ShellWord;

pub struct Preset {
    /// The name used in gate.toml.
    pub name: &'static str,
    /// For a language preset: the language's display name, and the files that show that a project uses it.
    pub language: Option<(&'static str, &'static str)>,
    /// The path rules that `envelope init` writes for this preset.
    pub rules: &'static [&'static str],
    tables: &'static [&'static [Table]],
}

pub const PRESETS: &[Preset] = &[
    Preset { name: "read", language: None, rules: &[], tables: &[reading::TABLES, git::READING] },
    Preset { name: "files", language: None, rules: &[], tables: &[files::TABLES] },
    Preset { name: "commits", language: None, rules: files::SCRATCH, tables: &[git::COMMITTING] },
    Preset {
        name: "rust",
        language: Some(("Rust", "Cargo.toml")),
        rules: &["Read(~/.cargo/registry)", "Read(~/.rustup)"],
        tables: &[rust::TABLES],
    },
    Preset {
        name: "node",
        language: Some(("Node", "package.json")),
        rules: &[],
        tables: &[node::MANAGERS, node::TOOLS],
    },
    Preset {
        name: "python",
        language: Some(("Python", "pyproject.toml setup.py setup.cfg requirements.txt Pipfile")),
        rules: &["Edit(/coverage.xml)"],
        tables: &[python::MANAGERS, python::TOOLS],
    },
    Preset {
        name: "go",
        language: Some(("Go", "go.mod")),
        rules: &["Read(~/go/pkg/mod)", "Edit(/cover*.out)", "Edit(/coverage.html)"],
        tables: &[go::TABLES],
    },
    Preset {
        name: "just",
        language: Some(("Just", "justfile Justfile")),
        rules: &[],
        tables: &[tasks::JUST],
    },
    Preset {
        name: "make",
        language: Some(("Make", "Makefile GNUmakefile makefile")),
        rules: &[],
        tables: &[tasks::MAKE],
    },
];

/// The folders where a project installs its own tools, each with the tools that may be run from there.
const TOOL_FOLDERS: [(&str, &str); 2] =
    [(".venv/bin venv/bin", python::TOOL_NAMES), ("node_modules/.bin", node::TOOL_NAMES)];

/// A command that a preset understands.
pub struct Understood {
    pub preset: &'static str,
    /// The program and its subcommand.
    pub name: String,
    pub is_everyday: bool,
    pub files: Vec<(ShellWord, Access)>,
}

/// The error is `None` if no table is for this command. Otherwise it says what the closest table does not
/// know.
pub fn understand(words: &[ShellWord]) -> Result<Understood, Option<Misfit>> {
    let (program, rest) = words.split_first().ok_or(None)?;
    let name = program_name(program);
    let is_projects_tool = |(folders, tools): &(&str, &str)| {
        let folder = program.text.trim_start_matches("./").rsplit_once('/');
        folder.is_some_and(|(folder, _)| is_listed(folders, folder)) && is_listed(tools, &name)
    };
    let is_usual = is_usual_program(program) && !program.text.contains('\\');
    if !program.is_fixed() || !is_usual && !TOOL_FOLDERS.iter().any(is_projects_tool) {
        return Err(None);
    }
    understand_program(&name, rest, ParsedArguments::default())
}

/// Whether some table of the program gives the option a value that is only text.
pub fn takes_text(program: &str, option: &str) -> bool {
    tables_of(program).any(|(_, table, subcommand)| {
        subcommand.is_empty()
            && !table.is_prefix
            && matches!(table.option(option), Some(Argument::Text | Argument::Pattern))
    })
}

fn tables_of(
    program: &str,
) -> impl Iterator<Item = (&'static Preset, &'static Table, &'static str)> {
    PRESETS.iter().flat_map(move |preset| {
        preset.tables.iter().copied().flatten().flat_map(move |table| {
            table.subcommands_of(program).map(move |subcommand| (preset, table, subcommand))
        })
    })
}

fn understand_program(
    program: &str,
    words: &[ShellWord],
    before: ParsedArguments,
) -> Result<Understood, Option<Misfit>> {
    let (prefixes, mut tables): (Vec<_>, Vec<_>) =
        tables_of(program).partition(|(_, table, _)| table.is_prefix);
    if (!tables.is_empty() || is_listed(reading::OTHER_PROGRAMS, program))
        && reading::asks_for_help(program, words)
    {
        return Ok(Understood {
            preset: "read",
            name: program.to_owned(),
            is_everyday: false,
            files: before.files,
        });
    }
    // Try the longest subcommand first, since its table gives the most useful error.
    tables.sort_by_key(|(.., subcommand)| std::cmp::Reverse(subcommand.len()));
    let mut misfit = None;
    for (preset, table, subcommand) in tables {
        let mut arguments = ParsedArguments { given: Vec::new(), ..before.clone() };
        let rest = match prefixes.first() {
            Some((_, prefix, _)) if !subcommand.is_empty() => arguments.read_options(prefix, words),
            _ => Ok(words),
        };
        let understood = match rest.map(|rest| after_subcommand(rest, subcommand)) {
            Ok(None) => continue,
            Ok(Some(rest)) => {
                let name = format!("{program} {subcommand}").trim_end().to_owned();
                by_table(preset, table, name, rest, arguments)
            }
            Err(misfit) => Err(misfit),
        };
        match understood {
            Ok(understood) => return Ok(understood),
            Err(why) => drop(misfit.get_or_insert(why)),
        }
    }
    Err(misfit)
}

fn after_subcommand<'w>(words: &'w [ShellWord], subcommand: &str) -> Option<&'w [ShellWord]> {
    subcommand.split_whitespace().try_fold(words, |words, name| match words {
        [word, rest @ ..] if word.is_fixed() && word.text == name => Some(rest),
        _ => None,
    })
}

fn by_table(
    preset: &'static Preset,
    table: &Table,
    name: String,
    words: &[ShellWord],
    mut arguments: ParsedArguments,
) -> Result<Understood, Misfit> {
    // Python's argparse reads `@file` as a file of options, even in place of a value.
    if let Some(word) =
        words.iter().find(|word| preset.name == "python" && word.text.starts_with('@'))
    {
        return Err(unknown_argument(word));
    }
    let files = match arguments.read(table, words)? {
        [tool, rest @ ..] if tool.is_fixed() && is_listed(table.runs, &tool.text) => {
            let inner = understand_program(&tool.text, rest, arguments);
            inner
                .map_err(|misfit| misfit.unwrap_or_else(|| format!("this use of {}", tool.text)))?
                .files
        }
        [tool, ..] => return Err(format!("the tool {}", tool.text)),
        [] => {
            for (path, access) in arguments.files.iter_mut().filter(|_| arguments.moves) {
                if matches!(access, Access::Write | Access::Output) && !path.text.starts_with('/') {
                    *path = ShellWord::unknown(&path.text);
                }
            }
            arguments.files
        }
    };
    Ok(Understood { preset: preset.name, name, is_everyday: table.is_everyday, files })
}
