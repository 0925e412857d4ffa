//! A program's options, their values, and its operands.

use super::names::is_listed;
use super::presets;
use super::word::ShellWord;

/// Programs, and their options that take the next word as a value. The presets' tables list more such
/// options.
const VALUED_OPTIONS: &[(&str, &str)] = &[
    ("grep egrep fgrep rg sed awk gawk", "-f --file"),
    ("grep egrep fgrep", "-d -D --directories --devices --exclude-from"),
    ("rg", "--ignore-file --pre --pre-glob --path-separator --context-separator"),
    ("sed", "-l"),
    ("mkdir install", "-m --mode"),
    ("truncate", "-s --size"),
    ("tar rsync", "--exclude"),
];

/// Each entry has programs, the spellings of one option, and other arguments that have at least that effect.
const SYNONYMS: &[(&str, &str, &str)] = &[
    ("rm cp chmod chown", "-r -R --recursive", ""),
    ("rm cp mv ln git", "-f --force", ""),
    ("push", "-f --force", "--force-with-lease --force-if-includes --mirror +"),
    ("push", "-d --delete", "--prune --mirror :"),
    ("commit", "-n --no-verify", ""),
    ("switch", "-f --force --discard-changes", ""),
];

/// The arguments that are neither options nor their values.
pub fn operands(program: &str, arguments: &[ShellWord]) -> Vec<ShellWord> {
    let is_valued = |option: &str| {
        VALUED_OPTIONS
            .iter()
            .any(|(names, options)| is_listed(names, program) && is_listed(options, option))
            || presets::takes_text(program, option)
    };
    // In `-rnA 3`, the last letter takes the next word, unless an earlier letter took the rest as its value.
    let takes_next =
        |word: &str| match word.strip_prefix('-').filter(|letters| !letters.starts_with('-')) {
            Some(letters) => letters
                .char_indices()
                .find(|(_, c)| is_valued(&format!("-{c}")))
                .is_some_and(|(at, _)| at + 1 == letters.len()),
            None => is_valued(word),
        };
    let mut words = arguments.iter();
    let mut found = Vec::new();
    while let Some(word) = words.next() {
        if word.text == "--" {
            found.extend(words.by_ref().cloned());
        } else if !word.is_option() {
            found.push(word.clone());
        } else if program == "jq" && is_listed("--arg --argjson", &word.text) {
            words.nth(1);
        } else if takes_next(&word.text) {
            words.next();
        }
    }
    found
}

/// The other spellings of a command's options. In `git push`, `+main` is `--force` and `:main` is `--delete`.
pub fn synonyms(words: &[&str]) -> Vec<&'static str> {
    let is_given = |option: &str| {
        words.iter().any(|word| match option.len() {
            1 => word.starts_with(option),
            _ => value_start(option, &ShellWord::fixed(word))
                .is_some_and(|_| option.len() == 2 || word.len() > 4),
        })
    };
    let names = |program: &str| {
        words.first() == Some(&program) || words.first() == Some(&"git") && words.contains(&program)
    };
    let known = SYNONYMS.iter().filter(|(programs, spellings, others)| {
        programs.split(' ').any(names)
            && spellings.split(' ').chain(others.split_whitespace()).any(is_given)
    });
    known.flat_map(|(_, spellings, _)| spellings.split(' ')).collect()
}

pub fn has_option(options: &str, words: &[ShellWord]) -> bool {
    words.iter().any(|word| options.split(' ').any(|option| value_start(option, word).is_some()))
}

pub fn may_hide_option(words: &[ShellWord]) -> bool {
    // A `--` that follows an option may be that option's value, and not the end of the options.
    let end = (0..words.len())
        .find(|&at| words[at].text == "--" && (at == 0 || !words[at - 1].is_option()));
    words[..end.unwrap_or(words.len())].iter().any(ShellWord::may_hide_option)
}

/// The values of any of `options`: in `-o x`, `-uox`, `--output x`, `--output=x` and `--o=x`.
pub fn values_of(options: &str, words: &[ShellWord]) -> Vec<ShellWord> {
    let value = |(index, word): (usize, &ShellWord)| match options
        .split(' ')
        .find_map(|option| value_start(option, word))?
    {
        start if start < word.text.len() => Some(word.from(start)),
        _ => words.get(index + 1).cloned(),
    };
    words.iter().enumerate().filter_map(value).collect()
}

/// Where the value of `option` would start in `word`. `None` if `word` is not that option.
fn value_start(option: &str, word: &ShellWord) -> Option<usize> {
    let name = word.text.split('=').next().filter(|_| word.is_option())?;
    match option.strip_prefix('-').filter(|letter| letter.len() == 1) {
        Some(letter) => word.text.find(letter).filter(|_| !name.starts_with("--")).map(|at| at + 1),
        None => (name == option
            || (name.starts_with("--") && name.len() > 2 && option.starts_with(name)))
        .then_some(name.len() + 1),
    }
}
