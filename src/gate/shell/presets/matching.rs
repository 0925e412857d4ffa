//! Parses a command's arguments according to one table.

use super::table::{Argument, OPERAND, Table};
use crate::gate::shell::effect::Access;
use crate::gate::shell::names::is_listed;
use crate::gate::shell::word::{Certainty, ShellWord, pathspec};

/// The result of parsing the arguments so far.
#[derive(Default, Clone)]
pub struct ParsedArguments {
    pub files: Vec<(ShellWord, Access)>,
    /// The names of the options.
    pub given: Vec<String>,
    /// Whether the program moves to another folder of the project.
    pub moves: bool,
}

/// Why a table does not fit, as a phrase such as "the option --pre".
pub type Misfit = String;

impl ParsedArguments {
    /// Returns the words from the first operand on.
    pub fn read_options<'w>(
        &mut self,
        table: &Table,
        mut words: &'w [ShellWord],
    ) -> Result<&'w [ShellWord], Misfit> {
        while let [word, rest @ ..] = words
            && word.text != "--"
            && (word.is_option() && !table.is_prefix || table.starts_an_option(&word.text))
        {
            words = self.read_option(table, word, rest)?;
        }
        Ok(words)
    }

    /// Parses the arguments. If the program runs another tool, returns that tool's command line.
    pub fn read<'w>(
        &mut self,
        table: &Table,
        mut words: &'w [ShellWord],
    ) -> Result<&'w [ShellWord], Misfit> {
        if table.takes_anything {
            return Ok(&[]);
        }
        let mut operands = table.first.iter().copied().chain(table.each.into_iter().cycle());
        let mut has_options = true;
        loop {
            if has_options {
                words = self.read_options(table, words)?;
            }
            let [word, rest @ ..] = words else { break };
            if has_options && word.text == "--" {
                self.given.push(word.text.clone());
                has_options = false;
                if let Some(forwarded) = table.after_dashes {
                    self.given.retain(|name| name != OPERAND);
                    self.read(forwarded, rest)?;
                    break;
                }
            } else if !table.runs.is_empty() {
                return Ok(words);
            } else if has_options && word.may_hide_option() && word.certainty != Certainty::Glob {
                return Err(unknown_value(word));
            } else {
                self.take(operands.next().ok_or_else(|| unknown_argument(word))?, word)?;
                self.given.push(OPERAND.to_owned());
            }
            words = rest;
        }
        match table.needs.split_whitespace().next() {
            Some(needed) if !self.given.iter().any(|name| is_listed(table.needs, name)) => {
                Err(format!("its use without {needed}"))
            }
            _ => Ok(&[]),
        }
    }

    fn read_option<'w>(
        &mut self,
        table: &Table,
        word: &ShellWord,
        rest: &'w [ShellWord],
    ) -> Result<&'w [ShellWord], Misfit> {
        let text = &*word.text;
        let name = text.split('=').next().unwrap_or(text);
        let unknown = || format!("the option {name}");
        let has_optional_value = |name: &str| table.option(&format!("{name}=")).is_some();
        if word.may_split {
            return Err(unknown_value(word));
        } else if word.known >= name.len() {
            let value = (name != text).then(|| word.from(name.len() + 1));
            match table.option(name) {
                _ if has_optional_value(name) => {
                    return self.read_value(name, Argument::Flag, None, rest);
                }
                Some(Argument::Flag) if value.is_some() => {
                    return Err(format!("a value for {name}"));
                }
                Some(argument) => return self.read_value(name, argument, value, rest),
                None => {}
            }
        }
        if text[1..].parse::<u32>().is_ok() && table.option("-N").is_some() {
            return Ok(rest);
        } else if !table.has_clusters || text.starts_with("--") {
            return Err(unknown());
        }
        for (at, letter) in text.char_indices().skip(1) {
            let name = format!("-{letter}");
            let end = at + letter.len_utf8();
            match table.option(&name) {
                _ if end > word.known => return Err(unknown_value(word)),
                _ if has_optional_value(&name) => {
                    return self.read_value(&name, Argument::Flag, None, rest);
                }
                Some(Argument::Flag) => self.given.push(name),
                Some(argument) => {
                    let value = (end < text.len()).then(|| word.from(end));
                    return self.read_value(&name, argument, value, rest);
                }
                None => return Err(format!("the option {name}")),
            }
        }
        Ok(rest)
    }

    fn read_value<'w>(
        &mut self,
        name: &str,
        argument: Argument,
        attached: Option<ShellWord>,
        rest: &'w [ShellWord],
    ) -> Result<&'w [ShellWord], Misfit> {
        self.given.push(name.to_owned());
        let lacking = || format!("{name} without a value");
        match (argument, attached, rest) {
            (Argument::Flag, ..) => Ok(rest),
            (Argument::Command, ..) => {
                let is_end = |at: &usize| {
                    rest[*at].text == ";"
                        || rest[*at].text == "+" && *at > 0 && rest[at - 1].text == "{}"
                };
                Ok(&rest[(0..rest.len()).find(is_end).ok_or_else(lacking)? + 1..])
            }
            (_, Some(value), _) => self.take(argument, &value).map(|()| rest),
            (Argument::Pair, _, [one, other, rest @ ..]) if !one.may_split && !other.may_split => {
                Ok(rest)
            }
            (Argument::Pair, ..) | (_, _, []) => Err(lacking()),
            (_, _, [value, ..]) if value.may_split => Err(unknown_value(value)),
            (Argument::Pattern, _, [_, rest @ ..]) => Ok(rest),
            // If the value is optional, the program would read this word as another option.
            (_, _, [value, ..]) if value.is_option() => Err(lacking()),
            (_, _, [value, rest @ ..]) => self.take(argument, value).map(|()| rest),
        }
    }

    fn take(&mut self, argument: Argument, word: &ShellWord) -> Result<(), Misfit> {
        let accesses: &[Access] = match argument {
            Argument::OneOf(list) if word.is_fixed() && is_listed(list, &word.text) => &[],
            Argument::If(is_known) if word.is_known() && is_known(&word.text) => &[],
            Argument::OneOf(_) | Argument::If(_) => return Err(unknown_argument(word)),
            // Many tools read further options from `@file`, and fetch what looks like a URL.
            Argument::Load | Argument::Rewrite
                if word.text.starts_with('@') || word.text.contains("://") =>
            {
                return Err(unknown_argument(word));
            }
            Argument::Read => &[Access::Peek],
            Argument::Load => &[Access::Peek, Access::Load],
            Argument::Package => {
                self.moves = true;
                &[Access::Load]
            }
            Argument::Output => &[Access::Output],
            // Formatting the whole project is allowed, since the project's own script does that too.
            Argument::Rewrite if is_listed(". ./ ./...", &word.text) => &[],
            // A formatter expands a quoted wildcard itself, as git does.
            Argument::Rewrite => {
                self.files.push((pathspec(word), Access::Write));
                &[]
            }
            _ => &[],
        };
        self.files.extend(accesses.iter().map(|access| (word.clone(), *access)));
        Ok(())
    }
}

pub fn unknown_argument(word: &ShellWord) -> Misfit {
    format!("the argument {}", word.text)
}

fn unknown_value(word: &ShellWord) -> Misfit {
    format!("what {} comes to, which may be an option", word.text)
}
