//! The data format of the presets: one table for each way to use a program.

/// What a program does with an option's value, or with an operand.
#[derive(Clone, Copy)]
pub enum Argument {
    /// The option has no value. One that is listed as `--color=` may have a value attached.
    Flag,
    /// Text that is not a file, or a file that is already checked under every rule, such as what `cp` copies.
    Text,
    /// Text that may start with a dash, as after `grep -e`.
    Pattern,
    /// The option takes two words of text.
    Pair,
    /// The words up to `;` or `+`, which are judged as a command of their own.
    Command,
    /// A file that is read.
    Read,
    /// Code or settings that are run, and so must be the project's own.
    Load,
    /// A package or folder that the program changes to. Paths that it writes are then relative to that
    /// folder.
    Package,
    /// A report or a build product that is written.
    Output,
    /// Files that a formatter rewrites.
    Rewrite,
    OneOf(&'static str),
    If(fn(&str) -> bool),
}

/// In `needs`, this name stands for any operand.
pub const OPERAND: &str = "arguments";

/// One way to use a program. Anything not listed is not understood. Each list is a string of space-separated
/// words.
#[derive(Clone, Copy)]
pub struct Table {
    /// The program and its subcommand. Other spellings follow after a comma.
    pub names: &'static str,
    /// `-N` stands for a dash and a number, as in `head -5`.
    pub options: &'static [(Argument, &'static str)],
    /// Other tables whose options this table also accepts.
    pub shared: &'static [&'static Table],
    /// The kinds of the first operands. `each` is the kind of every later operand.
    pub first: &'static [Argument],
    pub each: Option<Argument>,
    /// The table for what follows `--`, if that is not simply more operands.
    pub after_dashes: Option<&'static Table>,
    /// The call must have one of these options.
    pub needs: &'static str,
    /// The tools that the program may run. Each tool is checked against its own table.
    pub runs: &'static str,
    /// Whether `-ab` means `-a -b`.
    pub has_clusters: bool,
    /// Whether the program is harmless with any arguments.
    pub takes_anything: bool,
    /// Whether the table only lists the options that go before a subcommand, and matches no command itself.
    pub is_prefix: bool,
    /// Whether `approve --always` covers the command with any arguments.
    pub is_everyday: bool,
}

pub const fn table(names: &'static str) -> Table {
    Table {
        names,
        options: &[],
        shared: &[],
        first: &[],
        each: None,
        after_dashes: None,
        needs: "",
        runs: "",
        has_clusters: true,
        takes_anything: false,
        is_prefix: false,
        is_everyday: false,
    }
}

/// A table that only other tables use.
pub const fn options(options: &'static [(Argument, &'static str)]) -> Table {
    table("").options(options)
}

impl Table {
    pub const fn options(self, options: &'static [(Argument, &'static str)]) -> Self {
        Self { options, ..self }
    }

    pub const fn with(self, shared: &'static [&'static Table]) -> Self {
        Self { shared, ..self }
    }

    pub const fn first(self, first: &'static [Argument]) -> Self {
        Self { first, ..self }
    }

    pub const fn each(self, each: Argument) -> Self {
        Self { each: Some(each), ..self }
    }

    pub const fn after_dashes(self, table: &'static Table) -> Self {
        Self { after_dashes: Some(table), ..self }
    }

    pub const fn needs(self, needs: &'static str) -> Self {
        Self { needs, ..self }
    }

    pub const fn runs(self, runs: &'static str) -> Self {
        Self { runs, ..self }
    }

    pub const fn no_clusters(self) -> Self {
        Self { has_clusters: false, ..self }
    }

    pub const fn anything(self) -> Self {
        Self { takes_anything: true, ..self }
    }

    pub const fn prefix(self) -> Self {
        Self { is_prefix: true, ..self }
    }

    pub const fn everyday(self) -> Self {
        Self { is_everyday: true, ..self }
    }

    /// The kind of value that the option takes. `name` must match exactly.
    pub fn option(&self, name: &str) -> Option<Argument> {
        let has_it = |list: &str| list.split_whitespace().any(|listed| listed == name);
        let own = self.options.iter().find(|(_, list)| has_it(list));
        own.map(|(argument, _)| *argument)
            .or_else(|| self.shared.iter().find_map(|table| table.option(name)))
    }

    /// Some options have no dash, such as Cargo's `+nightly`.
    pub fn starts_an_option(&self, word: &str) -> bool {
        self.option(word.split('=').next().unwrap_or(word)).is_some()
    }

    /// The subcommand in each of the table's `names` that starts with `program`.
    pub fn subcommands_of(&self, program: &str) -> impl Iterator<Item = &'static str> {
        self.names.split(',').filter_map(move |name| {
            let name = name.trim();
            let (first, rest) = name.split_once(' ').unwrap_or((name, ""));
            (first == program).then_some(rest)
        })
    }
}
