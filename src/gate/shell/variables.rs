//! Shell variables: which are safe to print, which assignments change what a command does, and where a
//! variable's name can run a command.

use super::effect::{Effect, Invocation};
use super::names::is_listed;
use super::walker::Walker;
use super::word::{Certainty, ShellWord};

/// Variables that change how a program reports, and never what it runs or where it writes.
const HARMLESS_VARIABLES: &str = "LANG LANGUAGE TZ TERM COLUMNS LINES NO_COLOR FORCE_COLOR CLICOLOR CLICOLOR_FORCE CI DEBUG \
    VERBOSE LOG_LEVEL RUST_LOG RUST_BACKTRACE RUST_TEST_THREADS CARGO_TERM_COLOR CARGO_INCREMENTAL NODE_ENV \
    PYTHONUNBUFFERED PYTHONDONTWRITEBYTECODE PYTHONHASHSEED GOOS GOARCH CGO_ENABLED GIT_TERMINAL_PROMPT GIT_OPTIONAL_LOCKS \
    PORT NODE_NO_WARNINGS PYTHONFAULTHANDLER PYTHONUTF8 PYTHONIOENCODING RUST_MIN_STACK RUST_TEST_NOCAPTURE CARGO_BUILD_JOBS \
    CARGO_NET_OFFLINE GOMAXPROCS GOTRACEBACK PROPTEST_CASES OMP_NUM_THREADS";
/// More variables that are safe to print, but not to set.
const PLAIN_VARIABLES: &str = "HOME PWD OLDPWD PATH USER LOGNAME HOSTNAME SHELL TMPDIR EDITOR PAGER UID OSTYPE RANDOM SECONDS LINENO \
    PIPESTATUS BASH_VERSION VIRTUAL_ENV PYTHONPATH NODE_PATH GOPATH GOROOT GOBIN CARGO_HOME CARGO_TARGET_DIR RUSTUP_HOME RUSTFLAGS JAVA_HOME";
const SECRET_WORDS: [&str; 7] =
    ["TOKEN", "SECRET", "PASS", "KEY", "CREDENTIAL", "AUTH", "DATABASE_URL"];

impl Walker {
    /// Handles an assignment with no command. Later programs see the variable only if it is exported, and by
    /// convention a lower-case variable is not.
    pub(super) fn assign(&mut self, assignment: ShellWord) {
        let name = assignment.text.split(['=', '+', '[']).next().unwrap_or_default();
        if self
            .bound
            .iter()
            .any(|(bound, _)| bound == name || name == "IFS" && assignment.text != "IFS=")
        {
            self.unclear("it assigns the variable of its loop");
        }
        let is_local = !name.contains(char::is_uppercase)
            && !is_listed("path cdpath fpath", name)
            && !name.ends_with("_proxy")
            && !name.starts_with("npm_");
        if is_local && !is_named_like_a_secret(name) && !assignment.text.contains("+=") {
            self.assigned.push(name.to_owned());
        }
        let is_neutral = is_local || is_harmless(&assignment);
        self.add(Effect::Run(Invocation {
            environment: vec![assignment],
            is_neutral,
            ..Invocation::default()
        }));
    }

    /// Records the variable in `expansion` (such as `$name` or `${name:-x}`) if it may hold a secret.
    pub(super) fn note_variable(&mut self, expansion: &str) {
        let inside = expansion.trim_start_matches(['$', '{']);
        let (name, rest) = inside.split_at(
            inside.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(inside.len()),
        );
        let is_named = name.starts_with(|c: char| !c.is_ascii_digit());
        let shows_value =
            !rest.starts_with(":+") && !rest.starts_with('+') || !expansion.starts_with("${");
        if is_named
            && shows_value
            && !may_be_printed(name)
            && !self.assigned.iter().any(|own| own == name)
        {
            self.expanded.push(name.to_owned());
        }
    }

    pub(super) fn read_into(&mut self, variable: &ShellWord) {
        if !variable.text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') {
            self.unclear("it names a variable, whose subscript may run a command");
        }
        self.assign(ShellWord::unknown(&format!("{}=…", variable.text)));
    }
}

/// `test -v` and `printf -v` take a variable's name, and the option may itself come from a variable.
pub fn may_name_variable(name: &str, arguments: &[ShellWord]) -> bool {
    let may_be_option = |word: &ShellWord| word.text.starts_with("-v") || word.may_hide_option();
    match name {
        "printf" => arguments.first().is_some_and(may_be_option),
        _ => {
            let may_be_name = |word: &ShellWord| !word.is_fixed() || word.text.contains('[');
            arguments.iter().any(|word| word.may_split || word.certainty == Certainty::Glob)
                || arguments.windows(2).any(|pair| may_be_option(&pair[0]) && may_be_name(&pair[1]))
        }
    }
}

pub fn may_be_printed(name: &str) -> bool {
    is_listed(HARMLESS_VARIABLES, name)
        || is_listed(PLAIN_VARIABLES, name)
        || name.starts_with("LC_")
}

pub fn is_named_like_a_secret(name: &str) -> bool {
    SECRET_WORDS.iter().any(|word| name.to_uppercase().contains(word))
}

/// Whether every rule and preset ignores the assignment.
pub fn is_harmless(assignment: &ShellWord) -> bool {
    let (name, value) = assignment.text.split_once('=').unwrap_or_default();
    let is_known_value = match name {
        "PAGER" | "GIT_PAGER" => matches!(value, "" | "cat"),
        "IFS" => value.is_empty(),
        "PYTHONPATH" | "NODE_PATH" | "MYPYPATH" => {
            !value.contains("..") && value.split(':').all(|folder| !folder.starts_with(['/', '~']))
        }
        "RUSTFLAGS" | "RUSTDOCFLAGS" => is_listed("-Dwarnings -Awarnings", &value.replace(' ', "")),
        "GOFLAGS" => is_listed("-count=1 -mod=mod -mod=readonly -mod=vendor", value),
        "NODE_OPTIONS" => {
            value == "--experimental-vm-modules"
                || value
                    .strip_prefix("--max-old-space-size=")
                    .is_some_and(|size| size.parse::<u32>().is_ok())
        }
        _ => {
            names_a_mode(name, value)
                && value
                    .split(['.', '_'])
                    .any(|word| is_listed("test testing dev development debug", word))
        }
    };
    is_listed(HARMLESS_VARIABLES, name)
        || name.starts_with("LC_")
        || assignment.is_fixed() && is_known_value
}

/// Whether the value is a number, a boolean or a mode. Such a value names no program or file, so a rule that
/// a person wrote ignores the assignment. A preset does not, since `HUSKY=0` turns the hooks off.
pub fn is_switch(assignment: &ShellWord) -> bool {
    const STEERING: [&str; 12] = [
        "GIT_", "LD_", "BASH", "PATH", "HOME", "DIR", "SHELL", "PAGER", "EDITOR", "CONFIG", "IFS",
        "GLOB",
    ];
    let (name, value) = assignment.text.split_once('=').unwrap_or_default();
    assignment.is_fixed()
        && !STEERING.iter().any(|part| name.to_uppercase().contains(part))
        && (value.parse::<u64>().is_ok()
            || is_listed("true false", value)
            || names_a_mode(name, value))
}

fn names_a_mode(name: &str, value: &str) -> bool {
    ["_ENV", "_LEVEL", "_SETTINGS_MODULE"].iter().any(|end| name.ends_with(end))
        && !name.starts_with("BASH")
        && value.chars().all(|c| c.is_ascii_alphanumeric() || "_.".contains(c))
}
