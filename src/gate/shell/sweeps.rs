//! Which files a recursive program visits, and which files it lists for the next program in a pipe.

use super::arguments::{has_option, operands, values_of};
use super::effect::{Reach, Sweep};
use super::git::GitCall;
use super::names::{is_listed, program_name};
use super::word::ShellWord;

/// The flags of `find` that leave its output a plain list of files. `FIND_TESTS` are the tests with a value.
const FIND_FLAGS: &str =
    "-print -print0 -empty -depth -not ! -a -and -o -or ( ) -prune -delete -L -H -P";
const FIND_TESTS: &str =
    "-name -iname -path -ipath -type -maxdepth -mindepth -newer -mtime -mmin -size -regex";

impl Sweep {
    /// With no folders, the sweep covers the current folder.
    pub fn of(mut folders: Vec<ShellWord>, reach: Reach) -> Self {
        folders.extend(folders.is_empty().then(|| ShellWord::fixed(".")));
        Self { folders, reach, globs: Vec::new(), follows_links: false }
    }

    /// The sweep of `rg` or a recursive `grep`. `files` are the operands after the pattern.
    pub fn of_search(name: &str, arguments: &[ShellWord], files: Vec<ShellWord>) -> Option<Self> {
        let has = |options| has_option(options, arguments);
        if name == "rg" {
            let reach = match has("-. --hidden") || has("-t --type") {
                _ if has("-u --unrestricted")
                    || arguments.iter().any(|word| {
                        word.text.starts_with("--no-ignore")
                            || word.text.starts_with("--ignore-file")
                    }) =>
                {
                    Reach::Everything
                }
                true => Reach::Unignored,
                false => Reach::Visible,
            };
            let globs = values_of("-g --glob --iglob", arguments);
            let globs = globs
                .iter()
                .map(|glob| if glob.is_known() { glob.text.clone() } else { "*".to_owned() });
            return Some(Self {
                globs: globs.collect(),
                follows_links: has("-L --follow"),
                ..Self::of(files, reach)
            });
        }
        (name.ends_with("grep")
            && has("-r -R -d --recursive --dereference-recursive --directories"))
        .then(|| Self {
            globs: grep_globs(arguments),
            follows_links: has("-R --dereference-recursive"),
            ..Self::of(files, Reach::Everything)
        })
    }

    /// The files that reach the first action of `find`. `-name` narrows them only if there is no alternative,
    /// such as `-o`.
    pub fn of_find(arguments: &[ShellWord]) -> Self {
        let arguments = &arguments
            [arguments.iter().take_while(|word| is_listed("-L -H -P", &word.text)).count()..];
        let (folders, tests) = arguments.split_at(
            arguments
                .iter()
                .take_while(|word| !word.is_option() && !is_listed("( !", &word.text))
                .count(),
        );
        let is_action = |word: &ShellWord| {
            word.text.starts_with("-exec")
                || word.text.starts_with("-ok")
                || word.text.starts_with("-print")
                || word.text == "-delete"
        };
        let has_choice = tests.iter().any(|word| is_listed("-o -or , (", &word.text));
        let tests = &tests[..tests.iter().position(is_action).unwrap_or(tests.len())];
        let is_name = |&at: &usize| {
            tests[at].text == "-name" && (at == 0 || !is_listed("! -not", &tests[at - 1].text))
        };
        let name = (0..tests.len()).find(is_name).and_then(|at| tests.get(at + 1));
        let name = name
            .filter(|name| name.is_known() && !has_choice && !name.text.starts_with(['!', '#']));
        let mut sweep = Self::of(folders.to_vec(), Reach::Everything);
        sweep.globs.extend(name.map(|name| name.text.clone()));
        sweep
    }

    /// The files that a command lists, if it prints nothing but file names.
    pub fn listed_by(words: &[ShellWord]) -> Option<Self> {
        let name = program_name(words.first()?);
        let arguments = &words[1..];
        let only = |options: &str, words: &[ShellWord]| {
            words.iter().all(|word| !word.is_option() || is_listed(options, &word.text))
        };
        if let Some(git) = GitCall::of(words) {
            let is_listing = git.options.is_empty()
                && git.subcommand.text == "ls-files"
                && only("-z --", git.arguments);
            return is_listing.then(|| Self::of(operands("git", git.arguments), Reach::Tracked));
        } else if name == "find" {
            let is_plain = |word: &ShellWord| {
                !word.is_option()
                    || is_listed(FIND_FLAGS, &word.text)
                    || is_listed(FIND_TESTS, &word.text)
            };
            return arguments.iter().all(is_plain).then(|| Self::of_find(arguments));
        }
        let lists = arguments.iter().any(|word| {
            word.is_option()
                && !word.text.starts_with("--")
                && word.text.contains('l')
                && word.text[1..].chars().all(|c| "rRliEFwZ0n".contains(c))
        });
        let files = operands(&name, arguments).into_iter().skip(1).collect();
        Self::of_search(&name, arguments, files)
            .filter(|_| lists && !has_option("-e -f --regexp --file", arguments))
    }
}

/// Converts grep's `--include` and `--exclude` to globs. Grep matches them against a file's base name, and
/// searches unmatched files unless the first filter is an `--include`.
fn grep_globs(arguments: &[ShellWord]) -> Vec<String> {
    let mut globs = Vec::new();
    for (at, word) in arguments.iter().enumerate().take_while(|(_, word)| word.text != "--") {
        let (option, value) = match word.text.split_once('=') {
            Some((option, _)) => (option, Some(word.from(option.len() + 1))),
            None => (&*word.text, arguments.get(at + 1).cloned()),
        };
        let plain = value
            .filter(|value| value.is_known() && !value.text.contains(['/', '{', '!', '#']))
            .map(|value| value.text);
        match (option, plain) {
            ("--exclude-dir", Some(name)) => globs.push(format!("!{name}/")),
            ("--exclude", Some(name)) => globs.extend(
                globs
                    .iter()
                    .all(|glob| glob.ends_with('/'))
                    .then(|| "*".to_owned())
                    .into_iter()
                    .chain([format!("!{name}")]),
            ),
            ("--include", Some(name)) => globs.push(name),
            _ if option.starts_with("--inc") => globs.push("*".to_owned()),
            _ => {}
        }
    }
    globs.sort_by_key(|glob| glob.ends_with('/'));
    globs
}
