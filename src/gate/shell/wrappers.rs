//! Commands that run other commands.

use super::arguments::{may_hide_option, values_of};
use super::effect::Sweep;
use super::effect::{Access, Effect, Fit, Invocation};
use super::git::{self, GitCall};
use super::names::{is_listed, is_usual_program, program_name};
use super::runners::split_runner;
use super::scripts::{hides_files, runs_inline_code};
use super::syntax::FOUND;
use super::variables::{is_harmless, is_switch, may_name_variable};
use super::walker::Walker;
use super::word::ShellWord;

const SHELLS: &str = "sh bash dash zsh ksh ash";
const NO_EFFECT: &str = "true false : exit break continue";

struct Wrapper {
    names: &'static str,
    /// The wrapper's options without a value; `options` take a value. After an unlisted option, the start of
    /// the command is unknown.
    flags: &'static str,
    options: &'static str,
    /// The number of words between the wrapper's options and the command.
    operands: usize,
    /// False if the wrapper changes how the command runs, for example with another user's rights.
    is_neutral: bool,
}

const WRAPPERS: &[Wrapper] = &[
    Wrapper {
        names: "env",
        flags: "-i - --ignore-environment",
        options: "-u --unset",
        operands: 0,
        is_neutral: true,
    },
    Wrapper {
        names: "timeout gtimeout",
        flags: "-v --verbose --foreground --preserve-status",
        options: "-s --signal -k --kill-after",
        operands: 1,
        is_neutral: true,
    },
    Wrapper { names: "nice", flags: "", options: "-n --adjustment", operands: 0, is_neutral: true },
    Wrapper { names: "ionice", flags: "-t", options: "-c -n", operands: 0, is_neutral: true },
    Wrapper { names: "stdbuf", flags: "", options: "-i -o -e", operands: 0, is_neutral: true },
    Wrapper {
        names: "nohup time command builtin exec",
        flags: "-p",
        options: "",
        operands: 0,
        is_neutral: true,
    },
    Wrapper {
        names: "xargs",
        flags: "-0 --null -r --no-run-if-empty -t --verbose -x",
        options: "-n --max-args -P --max-procs -I -L -d --delimiter -s -E",
        operands: 0,
        is_neutral: true,
    },
    Wrapper {
        names: "sudo doas",
        flags: "-n -E -H -k -S -b",
        options: "-u --user -g --group",
        operands: 0,
        is_neutral: false,
    },
    Wrapper {
        names: "setsid busybox strace ltrace caffeinate unbuffer",
        flags: "-f",
        options: "",
        operands: 0,
        is_neutral: false,
    },
    Wrapper {
        names: "flock chroot taskset",
        flags: "-n -x -s",
        options: "-w",
        operands: 1,
        is_neutral: false,
    },
];

/// Programs, and their options whose value is a command.
const COMMAND_OPTIONS: &[(&str, &str)] = &[
    ("su runuser script flock", "-c --command"),
    ("env", "-S --split-string"),
    ("rg", "--pre --hostname-bin"),
    ("sort", "--compress-program"),
    ("tar", "--to-command --use-compress-program"),
    ("git", "--exec --upload-pack --receive-pack --extcmd --open-files-in-pager"),
];

impl Walker {
    /// Walks one command. `input` is the text of its here-documents.
    pub(super) fn invoke(&mut self, mut call: Invocation, input: &[String]) {
        git::settle_messages(&mut call.words);
        let Some(program) = call.words.first().cloned() else { return };
        if !program.is_fixed() {
            self.unclear("its program is only known when it runs");
        }
        let outer_switches = self.switched.len();
        if !call.environment.is_empty() {
            call.typed_environment = call.environment.clone();
        }
        call.environment.retain(|assignment| !is_harmless(assignment));
        let switches = call.environment.extract_if(.., |assignment| is_switch(assignment));
        self.switched
            .extend(switches.filter_map(|switch| Some(switch.text.split_once('=')?.0.to_owned())));
        let name = program_name(&program);
        self.deeper(|walker| {
            let is_neutral = walker.unwrap(&name, &call, input)
                && is_usual_program(&program)
                && call.environment.is_empty();
            let mut fit = Fit::Unknown;
            walker.subshell(|walker| {
                walker.files_of_command(&name, &call, input);
                fit = walker.fit_of(&call);
            });
            walker.hidden_code(&name, &call.words);
            walker.add(Effect::Run(Invocation { is_neutral, fit, ..call.clone() }));
        });
        self.switched.truncate(outer_switches);
    }

    fn files_of_command(&mut self, name: &str, call: &Invocation, input: &[String]) {
        let Some((_, words)) = split_runner(&call.words) else {
            return self.files_of(name, &call.words);
        };
        self.invoke(Invocation { words, ..call.clone() }, input);
        // The inner command is checked together with its runner, so it needs no rule of its own.
        if let Some(Effect::Run(inner)) = self.acts.last_mut() {
            inner.is_neutral = true;
        }
    }

    /// Looks for code in a command's arguments.
    fn hidden_code(&mut self, name: &str, words: &[ShellWord]) {
        const ASSIGNING: &str = "export declare typeset local readonly unset let mapfile readarray getopts source . eval";
        if hides_files(name, &words[1..]) {
            self.unclear(&format!("the script of `{name}` may open files or run programs"));
        } else if runs_inline_code(name, &words[1..]) {
            self.file(ShellWord::unknown("…"), Access::Read);
        }
        if !self.bound.is_empty() && is_listed(ASSIGNING, name) {
            self.unclear("it may assign the variable of its loop");
        }
        if is_listed("rg sort sed uniq xxd", name) && may_hide_option(words) {
            self.unclear("an argument that is only known when it runs may be an option that writes or runs something");
        }
        for (_, options) in COMMAND_OPTIONS.iter().filter(|(names, _)| is_listed(names, name)) {
            values_of(options, words)
                .iter()
                .for_each(|script| self.run_text(std::slice::from_ref(script)));
        }
    }

    /// Walks any command that this command runs. Returns true if this command has no effect of its own.
    fn unwrap(&mut self, name: &str, call: &Invocation, input: &[String]) -> bool {
        let arguments = &call.words[1..];
        let operands = || arguments.iter().filter(|word| !word.is_option());
        match name {
            "cd" | "pushd" => {
                let folder = operands()
                    .next()
                    .filter(|word| word.text != "-")
                    .cloned()
                    .unwrap_or_else(|| ShellWord::unknown("~"));
                self.file(folder.clone(), Access::Enter);
                self.enter(folder, false);
                true
            }
            "set" => {
                !arguments.is_empty()
                    && arguments.iter().all(|word| {
                        is_listed("pipefail errexit nounset xtrace", &word.text)
                            || word
                                .text
                                .trim_start_matches(['-', '+'])
                                .chars()
                                .all(|c| "euxo".contains(c))
                    })
            }
            "test" | "[" | "printf" if may_name_variable(name, arguments) => {
                self.unclear("it may name a variable, whose subscript may run a command");
                false
            }
            "test" | "[" => true,
            "wait" => arguments.is_empty(),
            "export" => {
                !arguments.is_empty()
                    && arguments.iter().all(|word| is_harmless(word) && !word.may_split)
            }
            "read" => {
                operands().for_each(|variable| self.read_into(variable));
                true
            }
            "command" if arguments.first().is_some_and(|word| is_listed("-v -V", &word.text)) => {
                true
            }
            "eval" => {
                self.run_text(
                    &arguments
                        [usize::from(arguments.first().is_some_and(|word| word.text == "--"))..],
                );
                true
            }
            "trap" | "watch" => {
                let script = arguments
                    .iter()
                    .position(|word| !word.is_option() && word.text.parse::<f64>().is_err());
                self.run_text(&arguments[script.unwrap_or(arguments.len())..]);
                false
            }
            "alias" | "hash" | "enable" => {
                self.unclear("it changes what a program's name means");
                false
            }
            "find" => {
                self.find(call);
                false
            }
            "git" => {
                self.run_text(GitCall::of(&call.words).map_or(&[], |git| git.script()));
                false
            }
            _ if is_listed(SHELLS, name) => self.shell(name, arguments, input),
            _ => match WRAPPERS.iter().find(|wrapper| is_listed(wrapper.names, name)) {
                Some(wrapper) => self.wrapped(name, wrapper, call, input),
                None => is_listed(NO_EFFECT, name),
            },
        }
    }

    fn run_text(&mut self, words: &[ShellWord]) {
        if !words.iter().all(ShellWord::is_fixed) {
            self.unclear("it runs text that is only known when it runs");
        }
        let bound = std::mem::take(&mut self.bound);
        let found = self.found.take();
        self.script(&words.iter().map(|word| &*word.text).collect::<Vec<_>>().join(" "));
        (self.bound, self.found) = (bound, found);
    }

    fn shell(&mut self, name: &str, arguments: &[ShellWord], input: &[String]) -> bool {
        let is_value = |at: usize| {
            at > 0 && arguments[at - 1].is_option() && arguments[at - 1].text.ends_with(['o', 'O'])
        };
        let first = (0..arguments.len())
            .find(|&at| !arguments[at].text.starts_with(['-', '+']) && !is_value(at));
        let options = &arguments[..first.unwrap_or(arguments.len())];
        let has = |letter| {
            options.iter().any(|word| {
                word.is_option() && !word.text.starts_with("--") && word.text.contains(letter)
            })
        };
        let is_bashism = |word: &ShellWord| {
            ["[[", "((", "$'", "$[", "&>", "=("].iter().any(|mark| word.text.contains(mark))
        };
        if name != "bash" && arguments.iter().any(is_bashism) {
            self.unclear("it uses syntax that other shells do not read as bash does");
        }
        match first {
            Some(at) if has('c') => self.subshell(|walker| walker.run_text(&arguments[at..=at])),
            Some(at)
                if !has('s')
                    && arguments[at].is_fixed()
                    && !arguments[at].text.starts_with("/dev/") =>
            {
                return false;
            }
            _ => {
                self.unclear("it runs a script that is only known when it runs");
                input.iter().for_each(|script| self.subshell(|walker| walker.script(script)));
            }
        }
        options.iter().all(|word| {
            word.text == "pipefail"
                || word.text.strip_prefix('-').is_some_and(|letters| {
                    !letters.is_empty() && letters.chars().all(|c| "celuxo".contains(c))
                })
        })
    }

    fn wrapped(
        &mut self,
        name: &str,
        wrapper: &Wrapper,
        call: &Invocation,
        input: &[String],
    ) -> bool {
        let arguments = &call.words[1..];
        let mut at = 0;
        let mut environment = call.environment.clone();
        while let Some(word) = arguments.get(at).filter(|word| word.text.starts_with('-')) {
            let has_value = |option: &str| {
                word.text
                    .strip_prefix(option)
                    .is_some_and(|value| option.len() == 2 || value.starts_with('='))
            };
            at += match &*word.text {
                text if is_listed(wrapper.options, text) => 2,
                text if text == "--"
                    || is_listed(wrapper.flags, text)
                    || wrapper.options.split_whitespace().any(has_value) =>
                {
                    1
                }
                _ => {
                    self.unclear(&format!("`{name}` has an option that hides what it runs"));
                    // The command may start at any later word, so check the next few words for denials.
                    for start in (at + 1..arguments.len()).take(4) {
                        self.add(Effect::Run(Invocation {
                            words: arguments[start..].to_vec(),
                            is_neutral: true,
                            ..Invocation::default()
                        }));
                    }
                    return false;
                }
            };
        }
        let (own, mut inner) = arguments.split_at((at + wrapper.operands).min(arguments.len()));
        if !own.iter().all(ShellWord::is_fixed) {
            self.unclear(&format!("the arguments of `{name}` are only known when it runs"));
        }
        while let [assignment, rest @ ..] = inner
            && assignment.text[..assignment.known].contains('=')
            && is_listed("env sudo", name)
        {
            if assignment.may_split {
                self.unclear("an assignment in it may split into a command");
            }
            environment.push(assignment.clone());
            inner = rest;
        }
        let mut words = inner.to_vec();
        let outer = self.found.clone();
        let is_plain =
            own.iter().all(|word| is_listed("-0 -r --null --no-run-if-empty -n -n1 1", &word.text));
        if let Some(piped) = self
            .piped
            .take()
            .filter(|_| name == "xargs" && is_plain && outer.is_none() && !words.is_empty())
        {
            self.found = Some(piped);
            words.extend(found_in(&[ShellWord::fixed("{}")]));
        } else if name == "xargs" && !words.is_empty() {
            let placeholders = values_of("-I", own);
            words = placeholders
                .iter()
                .fold(words, |words, placeholder| filled_in(&words, &placeholder.text));
            // Another option may turn `-I` off again, or consume `-I` as its value.
            let is_appended = placeholders.is_empty()
                || !values_of("-n -L -E -d --max-args --delimiter", own).is_empty();
            words.extend(
                is_appended.then(|| ShellWord { may_split: true, ..ShellWord::unknown("…") }),
            );
        }
        self.invoke(Invocation { environment, words, ..Invocation::default() }, input);
        self.found = outer;
        wrapper.is_neutral && !inner.is_empty()
    }

    fn find(&mut self, call: &Invocation) {
        let mut rest = &call.words[1..];
        let sweep = Sweep {
            follows_links: rest.iter().any(|word| is_listed("-L -follow", &word.text)),
            ..Sweep::of_find(rest)
        };
        while let [word, after @ ..] = rest {
            rest = after;
            if word.may_hide_option() {
                self.unclear(
                    "an argument of `find` is only known when it runs, and may be an action",
                );
            } else if word.text == "-delete" {
                self.sweep(sweep.clone(), Access::Change);
            } else if word.text == "-files0-from" {
                self.unclear("`find` takes its folders from a file");
            } else if is_listed("-exec -execdir -ok -okdir", &word.text) {
                let is_end = |at: &usize| {
                    after[*at].text == ";"
                        || (after[*at].text == "+" && *at > 0 && after[at - 1].text == "{}")
                };
                let (inner, later) =
                    after.split_at((0..after.len()).find(is_end).unwrap_or(after.len()));
                rest = later;
                if inner.iter().any(|word| !word.is_fixed()) {
                    self.unclear(
                        "an argument of `find` is only known when it runs, and may end its command",
                    );
                }
                self.subshell(|walker| {
                    if word.text.ends_with("dir") {
                        walker.enter(ShellWord::unknown("{}"), false);
                    }
                    let outer = walker.found.replace(sweep.clone());
                    walker.invoke(Invocation { words: found_in(inner), ..call.clone() }, &[]);
                    walker.found = outer;
                });
            }
        }
    }
}

/// Marks each word as unknown from the point where `placeholder` occurs in it.
fn filled_in(words: &[ShellWord], placeholder: &str) -> Vec<ShellWord> {
    let filled = |word: &ShellWord| match word.text.find(placeholder) {
        Some(at) => ShellWord { known: at.min(word.known), ..ShellWord::unknown(&word.text) },
        None => word.clone(),
    };
    words.iter().map(filled).collect()
}

fn found_in(words: &[ShellWord]) -> Vec<ShellWord> {
    let found = |word: ShellWord| {
        if word.text == "{}" { ShellWord { known: 2, ..ShellWord::unknown(FOUND) } } else { word }
    };
    filled_in(words, "{}").into_iter().map(found).collect()
}
