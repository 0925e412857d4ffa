//! Which of a program's arguments are files, and what it does to them.

use super::syntax::Walker;
use super::{Access, GitCall, Word, is_listed, program_name};

/// They read their operands.
const READERS: &str = "cat head tail less more nl tac wc sort uniq cut diff cmp od xxd hexdump strings base64 md5sum sha1sum sha256sum source .";
/// They read their operands, after a first that is a pattern or a script.
const FILTERS: &str = "grep egrep fgrep rg sed awk jq";
/// They open none of their arguments.
const BYSTANDERS: &str =
    "echo printf ls find stat file du test [ basename dirname realpath readlink which cd pushd tr";
/// They change every operand.
const CHANGERS: &str = "tee rm rmdir mv touch mkdir truncate shred unlink chmod chown ln";
/// They read their operands, and change the last.
const COPIERS: &str = "cp install rsync";
/// Programs that otherwise only read, and their options that name a file to write.
const OUTPUT_OPTIONS: &[(&str, &str)] = &[
    ("sort tree", "-o --output"),
    ("git", "--output"),
    ("find", "-fprint -fprint0 -fprintf -fls"),
];

/// Whether the command neither changes a file that it names nor runs its arguments.
pub fn only_reads(words: &[Word]) -> bool {
    let name = words.first().map(program_name).unwrap_or_default();
    let is_reader = [READERS, FILTERS, BYSTANDERS].iter().any(|list| is_listed(list, &name));
    (is_reader && !is_listed("sed awk source .", &name))
        || GitCall::of(words).is_some_and(|git| git.only_reads())
}

impl Walker {
    pub(super) fn files_of(&mut self, name: &str, words: &[Word]) {
        let arguments = &words[1..];
        let end = arguments.iter().position(|word| word.text == "--").unwrap_or(arguments.len());
        let operands: Vec<&Word> = arguments[..end]
            .iter()
            .filter(|word| !word.is_option())
            .chain(arguments.iter().skip(end + 1))
            .collect();
        let has = |letter: char, long: &str| {
            let options = arguments[..end].iter().filter(|word| word.is_option());
            options.into_iter().any(|word| {
                if word.text.starts_with("--") {
                    word.text.starts_with(long)
                } else {
                    word.text.contains(letter)
                }
            })
        };
        let mut all = |files: &[&Word], access| {
            files.iter().for_each(|&file| self.file(file.clone(), access))
        };
        match (name, &operands[..]) {
            ("sed" | "perl", [_, files @ ..]) if has('i', "--in-place") => {
                all(files, Access::Change)
            }
            ("uniq" | "xxd", [input, output]) if input.text.parse::<u64>().is_err() => {
                all(&[input], Access::Read);
                all(&[output], Access::Write);
            }
            ("dd", _) => {
                for (key, access) in [("if=", Access::Read), ("of=", Access::Change)] {
                    operands
                        .iter()
                        .filter(|word| word.text.starts_with(key))
                        .for_each(|word| all(&[&word.from(key.len())], access));
                }
            }
            (_, files) if is_listed(READERS, name) => all(files, Access::Read),
            (_, files)
                if is_listed(FILTERS, name) && (has('f', "--file") || has('e', "--regexp")) =>
            {
                all(files, Access::Read)
            }
            (_, [_, files @ ..]) if is_listed(FILTERS, name) => all(files, Access::Read),
            (_, files) if is_listed(CHANGERS, name) => all(files, Access::Change),
            (_, [sources @ .., last]) if is_listed(COPIERS, name) => {
                all(sources, Access::Read);
                let folders = values_of("-t --target-directory", words);
                all(
                    &folders.iter().chain(folders.is_empty().then_some(*last)).collect::<Vec<_>>(),
                    Access::Change,
                );
            }
            _ => {}
        }
        if !only_reads(words) {
            let value =
                |word: &Word| word.text.find('=').map_or(word.clone(), |at| word.from(at + 1));
            arguments.iter().for_each(|word| all(&[&value(word)], Access::Mention));
        }
        for (_, options) in OUTPUT_OPTIONS.iter().filter(|(names, _)| is_listed(names, name)) {
            values_of(options, words).iter().for_each(|file| all(&[file], Access::Write));
        }
    }
}

/// The values of any of `options`: in `-o x`, `-uox`, `--output x`, `--output=x` and `--outp=x`.
pub(super) fn values_of(options: &str, words: &[Word]) -> Vec<Word> {
    let mut values = Vec::new();
    for (index, word) in words.iter().enumerate().filter(|(_, word)| word.is_option()) {
        let name = word.text.split('=').next().unwrap_or_default();
        let value_start =
            |option: &str| match option.strip_prefix('-').filter(|letter| letter.len() == 1) {
                Some(letter) => {
                    word.text.find(letter).filter(|_| !name.starts_with("--")).map(|at| at + 1)
                }
                None if name == option
                    || (name.starts_with("--") && name.len() > 4 && option.starts_with(name)) =>
                {
                    Some(name.len() + 1)
                }
                None => None,
            };
        match options.split_whitespace().find_map(value_start) {
            Some(start) if start < word.text.len() => values.push(word.from(start)),
            Some(_) => values.extend(words.get(index + 1).cloned()),
            None => {}
        }
    }
    values
}
