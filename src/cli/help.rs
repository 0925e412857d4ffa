//! The commands, grouped by who needs them, with examples. The help, the man page and the command reference
//! are generated from these groups.

use std::ffi::OsString;
use std::io::Write;

use clap::builder::styling::Styles;
use clap::{ArgMatches, Command};

pub struct CommandGroup {
    pub title: &'static str,
    /// Whole command lines, without `git oracle`. A command is listed at the position of its first example.
    pub examples: &'static [&'static str],
}

pub const GROUPS: &[CommandGroup] = &[
    CommandGroup {
        title: "Every day",
        examples: &[
            r#"ask "Which log format do we use?" -o JSON -o logfmt -r JSON"#,
            r#"ask "Are logs structured?" --cite adr/0003-logs --quote "We log JSON lines.""#,
            r#"lookup "How do we version the API?" --path api/"#,
            "inbox --sync",
            r#"record "Which time zone do we store?" "UTC, always." --applies-to "db/**""#,
            "list --path web/",
            "list retention",
            "list --brief",
            "check",
            "check main..HEAD --format sarif",
            r#"check --staged --ask-exception "the vendor's SDK needs it""#,
            r#"check --forbid "\bprint\(" --rule-paths "src/**""#,
            r#"check --forbid "\bprint\(" --propose-for adr/0003-logs --catches "print(x)" --passes "pprint(x)""#,
            "sync",
            "status",
            "status --sources",
        ],
    },
    CommandGroup {
        title: "Decide (people)",
        examples: &[
            "pending",
            "pending --mine",
            r#"answer log-format "JSON, one object a line.""#,
            r#"capture log-format "logfmt, just this once""#,
            r#"discard log-format -m "the service is gone""#,
            "teach",
            r#"teach log-format --position "logfmt." -m "the new collector needs it""#,
            "teach csv-export Q2",
            "teach log-format --promote",
            r#"teach doc/docs/retries.md --confirm --applies-to "api/**" -m "agreed in review""#,
            r#"teach adr/0007-logs --not-for "How long are audit logs kept?""#,
            r#"teach adr/0003-logs --forbid "\bprint\(" --rule-paths "src/**" -m "we log JSON""#,
            r#"retire log-format -m "each team chooses now""#,
            r#"remember "I prefer small commits.""#,
            "forget small-commits",
            "harvest",
            "harvest --dry-run --json",
            "harvest --pulls 50",
            r#"offer "Which time zone do we store?" "no, we always use UTC" --path db"#,
        ],
    },
    CommandGroup {
        title: "Look around",
        examples: &[
            "show adr/0003-logs",
            "log log-format",
            "ledger csv-export",
            "relevant main..HEAD",
            "audit --exit-code",
            "stats",
            "site --serve",
            "site --out public",
            "wait q-log-format --timeout 600 --sync",
        ],
    },
    CommandGroup {
        title: "Work as a team",
        examples: &[
            "bridge",
            "bridge --check",
            "bridge --pull 12",
            "propose",
            "diff --format markdown",
            "verify origin/oracle-knowledge..oracle-knowledge",
            "synthesize reviews/ --plan-dir plan/ --format markdown",
            "synthesize input.yaml --waive f-7kq2m9xw4c=adr/0009-no-rollback",
        ],
    },
    CommandGroup {
        title: "Run unattended",
        examples: &[
            r#"run exec --intent "Add CSV export." --scope "src/**" -- claude -p "Go.""#,
            "run exec --resume r-7kq2m9xw4c -- claude -p --continue",
            r#"run start --intent "Update the docs." --envelope docs"#,
            "run list",
            "run show r-7kq2m9xw4c",
            "run widen r-7kq2m9xw4c --scope docs",
            "run end r-7kq2m9xw4c",
            "approve c-3fj8d0a1mn --always",
            r#"deny c-3fj8d0a1mn --guidance "Use the standard library.""#,
            "envelope init",
            "envelope show",
            "envelope set gate.toml",
            "envelope trust",
            r#"envelope revoke "Bash(cargo add serde)""#,
        ],
    },
    CommandGroup {
        title: "Set up",
        examples: &[
            "init --review --ci github --source https://example.com/tools/git-oracle.git",
            "setup claude --gate",
            "setup search",
            "setup man",
            "setup completions --shell zsh",
            "config review true",
            "config sources --add 'handbook/**/*.md'",
            "config accepted_statuses --add 'Signed and sealed'",
            "config bases --add https://example.com/acme/decisions.git",
            "import ../wiki",
        ],
    },
    CommandGroup {
        title: "Plumbing",
        examples: &[
            r#"check-verdict --question "Are logs structured?""#,
            r#"gate --run r-7kq2m9xw4c --tool Bash --input '{"command": "cargo add serde"}'"#,
            "mcp",
            "hook pre-commit",
        ],
    },
];

/// The commands that `-h` lists: few enough to fit on one screen.
const COMMON: [&str; 10] =
    ["init", "setup", "ask", "inbox", "answer", "record", "teach", "list", "sync", "status"];

pub const WHICH_WRITES: &str = "\
Four commands write a decision. `answer` replies to a pending question, and `record` adds a decision
that nobody asked for. `teach` corrects a decision. `capture` takes a reply from a chat, and keeps
the reply only if it is meant to last.";

pub const EXIT_CODES: &str =
    "Exit codes: 0 yes, 1 no or refused, 2 usage, 3 still waiting, 128 failure.";

impl CommandGroup {
    /// The group's commands, in the order of their examples.
    pub fn commands<'c>(&self, root: &'c Command) -> Vec<&'c Command> {
        let mut names: Vec<&str> =
            self.examples.iter().filter_map(|line| line.split(' ').next()).collect();
        names.dedup();
        names.into_iter().filter_map(|name| root.find_subcommand(name)).collect()
    }
}

/// The examples of a command, such as `run exec`.
pub fn examples(path: &str) -> Vec<String> {
    let all = GROUPS.iter().flat_map(|group| group.examples);
    all.filter(|line| format!("{line} ").starts_with(&format!("{path} ")))
        .map(|line| format!("git oracle {line}"))
        .collect()
}

/// Prints the help or the usage error that parsing ended in, and exits.
pub fn explain(root: Command) -> ArgMatches {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let is_all = |word: &OsString| word == "-a" || word == "--all";
    if arguments.iter().any(is_all)
        && arguments.iter().all(|word| is_all(word) || word == "-h" || word == "help")
    {
        // A program such as `head` may close the pipe.
        let _ = with_all_commands(root).print_help();
        std::process::exit(0);
    }
    with_help(root).try_get_matches().unwrap_or_else(|error| {
        if !error.use_stderr() {
            error.exit();
        }
        // Suggest `-h`, because git intercepts `--help` and fails if there is no man page.
        let _ =
            write!(std::io::stderr(), "{}", error.to_string().replace("try '--help'", "try '-h'"));
        std::process::exit(error.exit_code())
    })
}

/// Adds the help template and the examples. This is slow, so it is done only when help is needed.
pub fn with_help(root: Command) -> Command {
    let common = COMMON.iter().filter_map(|name| root.find_subcommand(name));
    let template = format!(
        "{{about}}\n\n{{usage-heading}} {{usage}}\n\n{}\
        `git oracle --all` lists every command.\n\
        `git oracle <command> -h` shows a command's options and examples.\n\
        `git oracle --help` opens the manual. If that fails, run `git oracle setup man`.\n",
        listing("Common commands", common)
    );
    root.help_template(template).mut_subcommands(|command| with_examples(command, ""))
}

fn with_all_commands(root: Command) -> Command {
    let header = *Styles::default().get_header();
    let groups: String =
        GROUPS.iter().map(|group| listing(group.title, group.commands(&root))).collect();
    let template = format!(
        "{{about}}\n\n{{usage-heading}} {{usage}}\n\n{groups}{header}Options:{header:#}\n{{options}}{{after-help}}"
    );
    root.help_template(template).after_help(format!("{WHICH_WRITES}\n\n{EXIT_CODES}"))
}

fn listing<'c>(title: &str, commands: impl IntoIterator<Item = &'c Command>) -> String {
    let styles = Styles::default();
    let header = styles.get_header();
    let literal = styles.get_literal();
    let mut listing = format!("{header}{title}:{header:#}\n");
    for command in commands {
        let about = command.get_about().unwrap_or_default();
        listing += &format!("  {literal}{:<15}{literal:#}{about}\n", command.get_name());
    }
    listing + "\n"
}

fn with_examples(command: Command, parent: &str) -> Command {
    let path = format!("{parent}{}", command.get_name());
    let styles = Styles::default();
    let header = styles.get_header();
    let notes = command.get_after_help().map(|notes| format!("\n\n{notes}")).unwrap_or_default();
    let text = format!("{header}Examples:{header:#}\n  {}{notes}", examples(&path).join("\n  "));
    command.after_help(text).mut_subcommands(|inner| with_examples(inner, &format!("{path} ")))
}

/// The subcommands of `command`, or `command` itself if it has none, each with its path, such as `run exec`.
pub fn leaves(command: &Command) -> Vec<(String, &Command)> {
    let name = command.get_name();
    match command.has_subcommands() {
        true => command
            .get_subcommands()
            .map(|inner| (format!("{name} {}", inner.get_name()), inner))
            .collect(),
        false => vec![(name.to_owned(), command)],
    }
}
