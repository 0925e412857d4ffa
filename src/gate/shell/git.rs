//! Parses a git command line, in which git's own options come before the subcommand.

use super::arguments::{has_option, operands, values_of};
use super::effect::Access;
use super::effect::Reach;
use super::names::{is_listed, program_name};
use super::word::ShellWord;

const VALUED_OPTIONS: &str = "-C -c --git-dir --work-tree --namespace --config-env";
/// The options of `git commit` that are followed by the message.
pub const MESSAGE_OPTIONS: &str = "-m -am -qm -sm --message";
const READING: &str = "status diff log show blame ls-files ls-tree rev-parse rev-list cat-file describe shortlog merge-base show-ref for-each-ref grep check-ignore";

pub struct GitCall<'w> {
    /// The words between `git` and the subcommand.
    pub options: &'w [ShellWord],
    /// Empty if there is no subcommand.
    pub subcommand: ShellWord,
    pub arguments: &'w [ShellWord],
}

impl<'w> GitCall<'w> {
    /// Parses a git command, including dashed forms such as `git-oracle`. `None` for any other program.
    pub fn of(words: &'w [ShellWord]) -> Option<Self> {
        let (program, rest) = words.split_first()?;
        let name = program_name(program);
        if let Some(subcommand) = name.strip_prefix("git-") {
            return Some(Self {
                options: &[],
                subcommand: ShellWord::fixed(subcommand),
                arguments: rest,
            });
        }
        let (options, rest) = rest.split_at(leading_options(rest));
        let subcommand = rest.first().cloned().unwrap_or_else(|| ShellWord::fixed(""));
        (name == "git").then(|| Self {
            options,
            subcommand,
            arguments: rest.get(1..).unwrap_or_default(),
        })
    }

    pub fn only_reads(&self) -> bool {
        is_listed(READING, &self.subcommand.text)
    }

    /// The command without git's own harmless options, such as `--no-pager` and `-C`. `None` if any other
    /// option comes before the subcommand.
    pub fn plain(&self) -> Option<Vec<ShellWord>> {
        let mut options = self.options.iter();
        while let Some(option) = options.next() {
            let is_plain = is_listed("--no-pager -P --no-optional-locks", &option.text)
                || (option.text == "-C" && options.next().is_some_and(ShellWord::is_fixed));
            is_plain.then_some(())?;
        }
        Some([&[ShellWord::fixed("git"), self.subcommand.clone()], self.arguments].concat())
    }

    /// The folders given with `-C`.
    pub(super) fn folders(&self) -> impl Iterator<Item = &'w ShellWord> {
        self.options.windows(2).filter(|pair| pair[0].text == "-C").map(|pair| &pair[1])
    }

    pub(super) fn has_patch_option(&self) -> bool {
        let is_short =
            |word: &ShellWord| !["-S", "-G"].iter().any(|pickaxe| word.text.starts_with(pickaxe));
        let options: Vec<_> =
            self.arguments.iter().filter(|word| is_short(word)).cloned().collect();
        has_option(
            "-p -u -c -L -U -W --patch --patch-with-stat --patch-with-raw --unified --word-diff --color-words --cc --dd --binary \
            --check --function-context --remerge-diff --diff-merges",
            &options,
        )
    }

    /// Whether a `diff`, `show` or `log` command prints a patch.
    pub(super) fn prints_a_patch(&self) -> bool {
        let has = |options| {
            self.arguments
                .iter()
                .any(|word| is_listed(options, word.text.split('=').next().unwrap_or_default()))
        };
        let all = operands("git", self.arguments);
        let shows_files = self.subcommand.text == "show"
            && !all.is_empty()
            && all.iter().all(|word| word.text.contains(':') && !word.text.starts_with(":/"));
        let is_summary =
            has("-s --stat --shortstat --numstat --name-only --name-status --no-patch");
        !has("--no-index")
            && !shows_files
            && (self.has_patch_option() || self.subcommand.text != "log" && !is_summary)
    }

    /// The files that the command shows or changes, and how. `None` if it is not known to touch any.
    pub(super) fn files(&self) -> Option<(Vec<ShellWord>, Access, Option<Reach>)> {
        let arguments = self.arguments;
        let has = |options| has_option(options, self.arguments);
        let all = operands("git", arguments);
        let split = arguments.iter().position(|word| word.text == "--");
        let paths = split.map_or(Vec::new(), |at| arguments[at + 1..].to_vec());
        Some(match &*self.subcommand.text {
            "grep" if has("--no-index --untracked") => {
                (paths, Access::Read, Some(Reach::Everything))
            }
            "grep" => (paths, Access::Read, Some(Reach::Tracked)),
            "log" if !self.prints_a_patch() => return None,
            "diff" | "show" | "log" => (all, Access::Read, None),
            "blame" => ([all, values_of("--contents", arguments)].concat(), Access::Read, None),
            "cat-file" => (all, Access::Read, None),
            "add" if has("-u --update") => return None,
            "add" => (all, Access::Read, Some(Reach::New)),
            "restore" if has("--staged") && !has("-W --worktree") => return None,
            "rm" | "restore" | "checkout" if has("--pathspec-from-file") => {
                (vec![ShellWord::unknown("…")], Access::Change, None)
            }
            "rm" | "restore" => (all, Access::Change, None),
            "checkout" => (paths, Access::Change, None),
            _ => return None,
        })
    }

    /// The arguments that git hands to a shell.
    pub(super) fn script(&self) -> &'w [ShellWord] {
        let keyword = match &*self.subcommand.text {
            "bisect" => "run",
            "submodule" => "foreach",
            "rebase" | "difftool" => "-x",
            "grep" => "-O",
            _ => return &[],
        };
        let start = self.arguments.iter().position(|word| word.text == keyword);
        start.map_or(&[], |start| &self.arguments[start + 1..])
    }
}

/// How many words at the start of `words` are git's options or their values.
pub fn leading_options(words: &[ShellWord]) -> usize {
    let mut count = 0;
    while let Some(option) = words.get(count).filter(|word| word.is_option()) {
        count += 1 + usize::from(is_listed(VALUED_OPTIONS, &option.text));
    }
    count.min(words.len())
}

/// Replaces a substituted commit message with fixed text, since a message is never an option or a file.
pub fn settle_messages(words: &mut [ShellWord]) {
    if GitCall::of(words).is_some_and(|git| git.subcommand.text == "commit") {
        for at in 1..words.len() {
            if is_listed(MESSAGE_OPTIONS, &words[at - 1].text)
                && words[at].text.starts_with("$(")
                && !words[at].may_split
            {
                words[at] = ShellWord::fixed("<message>");
            }
        }
    }
}
