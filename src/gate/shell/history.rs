//! Which files a git command prints from git's own objects, where the work tree may no longer have them.

use super::arguments::{has_option, operands};
use super::effect::{Effect, Held};
use super::git::{GitCall, MESSAGE_OPTIONS};
use super::names::is_listed;
use super::presets;
use super::walker::Walker;
use super::word::ShellWord;

/// Options that only change how a list of files is printed, or that cannot be used when listing files.
const PRINTING: [&str; 10] = [
    "--graph",
    "--no-patch",
    "--format",
    "--pretty",
    "--oneline",
    "--check",
    "--exit-code",
    "--quiet",
    "--relative",
    "--color",
];

impl Walker {
    pub(super) fn history_of(&mut self, git: &GitCall, words: &[ShellWord]) {
        let texts =
            |words: &[ShellWord]| Vec::from_iter(words.iter().map(|word| word.text.clone()));
        let split = git.arguments.iter().position(|word| word.text == "--");
        let (before, paths) = git.arguments.split_at(split.unwrap_or(git.arguments.len()));
        let paths = paths
            .get(1..)
            .filter(|paths| paths.iter().all(ShellWord::is_known))
            .map_or(Vec::new(), texts);
        let named = texts(&operands("git", before));
        let patched = |arguments: &[&str]| Held::Patched {
            arguments: Some(arguments.iter().map(|word| (*word).to_owned()).collect()),
            paths: Vec::new(),
        };
        let mut all = Vec::new();
        match &*git.subcommand.text {
            "diff" | "show" | "log" if git.prints_a_patch() => {
                // The gate itself runs git with these arguments, so all of them must be known to be harmless.
                let is_safe = git.arguments.iter().all(ShellWord::is_known)
                    && presets::understand(words).is_ok();
                let kept = texts(git.arguments)
                    .into_iter()
                    .map(|word| without_silence(&word))
                    .filter(|word| {
                        word != "-" && !PRINTING.iter().any(|option| word.starts_with(option))
                    });
                let arguments = is_safe
                    .then(|| [git.subcommand.text.clone()].into_iter().chain(kept).collect());
                all.push(match arguments {
                    None if git.subcommand.text == "diff" && named.is_empty() => {
                        patched(&["diff", "HEAD"])
                    }
                    arguments => Held::Patched { arguments, paths: paths.clone() },
                });
                // An earlier command in the line may stage or commit changes, which the patch would then
                // include.
                let changes_git = |effect: &Effect| matches!(effect, Effect::Run(call) if GitCall::of(&call.words).is_some_and(|git| !git.only_reads()));
                all.extend(self.acts.iter().any(changes_git).then(|| patched(&["diff", "HEAD"])));
            }
            "status" | "commit" if has_option("-v --verbose", before) => {
                all.push(patched(&["diff", "HEAD"]))
            }
            // To commit a change to a file publishes it as surely as to print it.
            "add" | "commit" => {
                let takes_all = has_option("-a --all", before) && git.subcommand.text == "commit";
                let given = operands("git", git.arguments);
                let given = given.iter().filter(|word| !is_message(git, word));
                let given: Vec<&str> =
                    given.map(|word| if word.is_known() { &*word.text } else { ":/" }).collect();
                if takes_all || git.subcommand.text == "add" || !given.is_empty() {
                    all.push(patched(&[&["diff", "--diff-filter=d", "--"], &given[..]].concat()));
                }
            }
            "stash"
                if named.first().is_some_and(|word| word == "show") && git.has_patch_option() =>
            {
                let stash = named.get(1).map_or("stash", String::as_str);
                let stash = if stash.parse::<u32>().is_ok() {
                    format!("stash@{{{stash}}}")
                } else {
                    stash.to_owned()
                };
                all.push(patched(&["diff", &format!("{stash}^"), &stash]));
                // A stash's third parent holds the files that were untracked.
                all.push(Held::Revision { name: format!("{stash}^3"), paths: Vec::new() });
            }
            "remote"
                if has_option("-v --verbose", before)
                    || named.iter().any(|word| word == "get-url") =>
            {
                all.push(Held::RemoteUrls)
            }
            "config" if named.iter().any(|key| key.to_lowercase().starts_with("remote.")) => {
                all.push(Held::RemoteUrls)
            }
            "grep" => {
                let revisions = named.iter().skip(usize::from(!has_option("-e -f", before)));
                all.extend(
                    revisions
                        .map(|name| Held::Revision { name: name.clone(), paths: paths.clone() }),
                );
            }
            _ => {}
        }
        let prints_objects = matches!(&*git.subcommand.text, "show" | "diff" | "grep")
            || git.subcommand.text == "cat-file" && !has_option("-e -s -t", before);
        let is_id = |word: &&String| {
            word.len() >= 4
                && word.chars().take_while(|c| !"^~".contains(*c)).all(|c| c.is_ascii_hexdigit())
        };
        all.extend(
            named.iter().filter(|_| prints_objects).filter(is_id).cloned().map(Held::Object),
        );
        all.into_iter().for_each(|held| self.add(Effect::Git { held, route: self.route.clone() }));
    }
}

/// Removes `s` from a group of short options. `-s` would hide the list of files, even where a later `-p`
/// still prints the patch.
fn without_silence(word: &str) -> String {
    let is_cluster = word
        .strip_prefix('-')
        .is_some_and(|letters| letters.chars().all(|c| "bpRsuwWzEFim".contains(c)));
    if is_cluster { word.replace('s', "") } else { word.to_owned() }
}

fn is_message(git: &GitCall, word: &ShellWord) -> bool {
    git.arguments
        .windows(2)
        .any(|pair| pair[1] == *word && is_listed(MESSAGE_OPTIONS, &pair[0].text))
}
