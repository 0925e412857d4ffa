//! What each known program does to its arguments. To support a new program, add its name to one of these
//! lists.

use super::arguments::{has_option, operands, values_of};
use super::effect::Access;
use super::effect::Sweep;
use super::git::GitCall;
use super::names::{is_listed, program_name};
use super::variables::is_named_like_a_secret;
use super::walker::Walker;
use super::word::{ShellWord, pathspec};

/// Programs that read their operands.
const READERS: &str = "cat head tail less more nl tac wc sort uniq cut diff cmp od xxd hexdump strings base64 md5sum sha1sum sha256sum source . comm paste column rev";
/// Programs whose first operand is a pattern or a script, and that read the other operands.
const FILTERS: &str = "grep egrep fgrep rg sed awk gawk jq";
/// Programs that open none of their arguments.
const BYSTANDERS: &str = "echo printf ls find stat file du test [ basename dirname realpath readlink which cd pushd tr tree";
/// Programs that change every operand.
const CHANGERS: &str = "tee rm rmdir touch truncate shred unlink chmod chown ln";
/// Programs that read their operands, and change the last one.
const COPIERS: &str = "cp mv install rsync";
/// Programs that read their operands, and may have any other effect.
const ARCHIVERS: &str = "tar zip 7z scp";
/// The subcommands of git that take `--output`.
const WITH_OUTPUT: &str = "diff log show blame shortlog rev-list";
/// Programs that otherwise only read, and their options that name a file to write.
const OUTPUT_OPTIONS: &[(&str, &str)] = &[
    ("sort tree", "-o --output"),
    ("git", "--output"),
    ("find", "-fprint -fprint0 -fprintf -fls"),
];

/// Whether the command neither changes a file that it names nor runs its arguments.
pub fn only_reads(words: &[ShellWord]) -> bool {
    let name = words.first().map(program_name).unwrap_or_default();
    let is_reader = [READERS, FILTERS, BYSTANDERS].iter().any(|list| is_listed(list, &name));
    (is_reader && !is_listed("sed awk gawk source .", &name))
        || GitCall::of(words).is_some_and(|git| git.only_reads())
}

impl Walker {
    pub(super) fn files_of(&mut self, name: &str, words: &[ShellWord]) {
        let git = GitCall::of(words);
        for folder in git.iter().flat_map(GitCall::folders) {
            self.file(folder.clone(), Access::Enter);
            self.enter(folder.clone(), true);
        }
        if let [_, option, folder, ..] = words
            && name == "go"
            && option.text == "-C"
        {
            self.file(folder.clone(), Access::Enter);
            self.enter(folder.clone(), true);
        }
        let mut files = match &git {
            Some(git) if git.subcommand.text == "mv" => named_files("mv", git.arguments),
            Some(git) => {
                self.history_of(git, words);
                self.files_of_git(git)
            }
            None => named_files(name, &words[1..]),
        };
        let searched = files.iter().map(|(file, _)| file.clone()).collect();
        if let Some(sweep) = Sweep::of_search(name, &words[1..], searched) {
            files.clear();
            self.sweep(sweep, Access::Read);
        }
        if is_listed(FILTERS, name) {
            files.extend(with(values_of("-f --file", words), Access::Read));
        }
        let is_understood = [FILTERS, CHANGERS].iter().any(|list| is_listed(list, name));
        let access = match only_reads(words) {
            true => is_listed(READERS, name).then_some(Access::Read),
            false => (!is_understood).then_some(Access::Mention),
        };
        let is_left_out = |option: &ShellWord| {
            ["--ignore", "--exclude"].iter().any(|start| option.text.starts_with(start))
        };
        for (pair, access) in words.windows(2).zip(access.into_iter().cycle()) {
            let [before, word] = [&pair[0], &pair[1]];
            let value = word.text.find('=').map(|at| word.from(at + 1));
            let file = value.or((access == Access::Mention).then(|| word.clone()));
            // The folder of `git -C` was entered above.
            let is_entered =
                git.iter().flat_map(GitCall::folders).any(|folder| std::ptr::eq(folder, word));
            let is_unused = is_entered
                || is_left_out(word)
                || is_left_out(before) && is_listed("--ignore --exclude", &before.text);
            files.extend(file.filter(|_| !is_unused).map(|file| (file, access)));
        }
        if is_listed("echo printf", name)
            && self.given.iter().any(|name| is_named_like_a_secret(name))
        {
            self.unclear("it may print a credential");
        }
        if (is_listed(CHANGERS, name)
            || is_listed(COPIERS, name)
            || is_listed("uniq xxd dd mkdir", name))
            && words.iter().any(|word| word.may_split)
        {
            files.push((ShellWord::unknown("…"), Access::Change));
        }
        for (_, options) in OUTPUT_OPTIONS.iter().filter(|(names, _)| is_listed(names, name)) {
            files.extend(with(values_of(options, words), Access::Write));
        }
        if let Some(git) = git.filter(|git| {
            is_listed(WITH_OUTPUT, &git.subcommand.text)
                && git
                    .arguments
                    .iter()
                    .take_while(|word| word.text != "--")
                    .any(ShellWord::may_hide_option)
        }) {
            self.unclear(&format!(
                "an argument of `git {}` is only known when it runs, and may be --output",
                git.subcommand.text
            ));
        }
        files.into_iter().for_each(|(file, access)| self.file(file, access));
    }

    fn files_of_git(&mut self, git: &GitCall) -> Vec<(ShellWord, Access)> {
        let Some((mut paths, access, reach)) = git.files() else { return Vec::new() };
        paths.retain(|path| {
            access == Access::Change
                || !path.text.starts_with(":!") && !path.text.starts_with(":(exclude)")
        });
        let mut files = with(
            paths
                .iter()
                .map(pathspec)
                .filter(|path| access == Access::Change || paths.contains(path) || !path.is_known())
                .collect(),
            access,
        );
        if let Some(reach) = reach {
            let is_whole = paths.is_empty() && git.subcommand.text != "grep";
            let folders = if is_whole {
                // The line may have entered another worktree.
                vec![ShellWord::fixed(&self.root), ShellWord::fixed(".")]
            } else {
                paths.iter().map(pathspec).collect()
            };
            files.clear();
            self.sweep(Sweep::of(folders, reach), access);
        } else if access == Access::Read && !has_option("--no-index", git.arguments) {
            // Here git shows only a folder's changes, and not all its contents.
            files.iter_mut().for_each(|(_, access)| *access = Access::Peek);
        }
        // `HEAD:.env` and `-L1,5:.env` name a file too.
        for word in git.arguments.iter().filter(|word| {
            access == Access::Read
                && git.subcommand.text != "grep"
                && (!word.is_option() || word.text.starts_with("-L"))
        }) {
            files.extend(word.text.rfind(':').map(|at| (word.from(at + 1), Access::Peek)));
            files.extend(word.text.rsplit_once(':').map(|(_, path)| {
                (ShellWord::fixed(&format!("{}/{path}", self.root)), Access::Peek)
            }));
            files.extend(
                (!word.is_known() || reach.is_some() && word.is_fixed() && !word.is_option())
                    .then(|| (word.clone(), Access::Peek)),
            );
        }
        files
    }
}

fn named_files(name: &str, arguments: &[ShellWord]) -> Vec<(ShellWord, Access)> {
    let mut files = operands(name, arguments);
    files.retain(|file| name != "sed" || !file.text.is_empty());
    let has = |options: &str| has_option(options, arguments);
    let opens_with_script = is_listed(FILTERS, name)
        && (name == "jq" || !has("-e -f --regexp --expression --file"))
        && !(name == "rg" && arguments.iter().any(|word| word.text == "--files"));
    if (opens_with_script || is_listed("chmod chown", name) && files.len() > 1) && !files.is_empty()
    {
        files.remove(0);
    }
    match name {
        "sed" | "perl" if has("-i --in-place") => {
            // The suffix of a backup may lead to another folder.
            let is_elsewhere = arguments.iter().any(|word| {
                word.text.starts_with("-i") && word.text.contains('/')
                    || word.text.starts_with("--in") && word.text.contains('/')
            });
            files.extend(is_elsewhere.then(|| ShellWord::unknown("…")));
            with(files, Access::Change)
        }
        "mkdir" => with(files, Access::Destination),
        _ if is_listed(ARCHIVERS, name) => with(files, Access::Read),
        "uniq" | "xxd" => {
            let is_second = files.iter().filter(|word| word.text.parse::<u64>().is_err()).count()
                > 1
                || arguments.iter().all(|word| !word.is_option());
            let output = files.split_off(if is_second { files.len().min(1) } else { files.len() });
            [with(files, Access::Read), with(output, Access::Write)].concat()
        }
        "dd" => {
            let value = |word: &ShellWord| match word.text.split_once('=')?.0 {
                "if" => Some((word.from(3), Access::Read)),
                "of" => Some((word.from(3), Access::Change)),
                _ => None,
            };
            files.iter().filter_map(value).collect()
        }
        _ if is_listed(READERS, name) || is_listed(FILTERS, name) => with(files, Access::Read),
        _ if is_listed(CHANGERS, name) => with(files, Access::Change),
        _ if is_listed(COPIERS, name) => {
            let mut destinations = values_of("-t --target-directory", arguments);
            destinations.extend(files.pop_if(|_| destinations.is_empty()));
            // The last word may be an option's value, and `-T` replaces the destination as a whole.
            let is_in_doubt =
                arguments.iter().skip_while(|word| word.is_option()).any(ShellWord::is_option)
                    || has("-T --no-target-directory -S");
            let inside = destinations
                .iter()
                .flat_map(|folder| files.iter().map(|file| folder.holding(file)))
                .collect();
            let makes_links = name == "cp" && has("-s -l --link --symbolic-link");
            let changed =
                if name == "mv" || is_in_doubt || makes_links { files.clone() } else { Vec::new() };
            let whole = if is_in_doubt { Access::Change } else { Access::Destination };
            [
                with(files, Access::Read),
                with(changed, Access::Change),
                with(inside, Access::Change),
                with(destinations, whole),
            ]
            .concat()
        }
        _ => Vec::new(),
    }
}

fn with(files: Vec<ShellWord>, access: Access) -> Vec<(ShellWord, Access)> {
    files.into_iter().map(|file| (file, access)).collect()
}
