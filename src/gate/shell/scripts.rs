//! Checks whether a sed, awk or jq script only transforms text, and detects inline code for interpreters.

use std::iter::Peekable;
use std::str::Chars;

use super::arguments::{has_option, operands, values_of};
use super::names::is_listed;
use super::word::ShellWord;

/// Whether the command has a script that may open arbitrary files or run programs.
pub fn hides_files(name: &str, arguments: &[ShellWord]) -> bool {
    let scripts = || {
        let given = values_of("-e --expression --source", arguments);
        let first = operands(name, arguments).into_iter().find(|word| !word.text.is_empty());
        if given.is_empty() || name == "jq" { Vec::from_iter(first) } else { given }
    };
    let is_tame = match name {
        "sed" => |script: &str| is_plain_sed(script).is_some(),
        "awk" | "gawk" => |script: &str| is_plain_awk(script).is_some(),
        "jq" => is_plain_jq,
        _ => return false,
    };
    has_option("-f --file --from-file", arguments)
        || name.ends_with("awk") && has_option("-i -l -E --include --load --exec", arguments)
        || scripts().iter().any(|script| !script.is_known() || !is_tame(&script.text))
}

/// Whether an interpreter gets its code from the command line or standard input, and not from a file.
pub fn runs_inline_code(name: &str, arguments: &[ShellWord]) -> bool {
    let options = match name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.') {
        "python" => "-c",
        "node" | "bun" | "tsx" | "ts-node" => "-e -p --eval --print",
        "ruby" | "perl" => "-e -E",
        _ => return false,
    };
    let own = arguments.iter().take_while(|word| word.is_option() && word.text != "-m").count();
    has_option(options, &arguments[..own])
        || arguments.get(own).map_or(own == 0, |first| first.text == "-")
}

/// Whether a jq script reads neither the environment nor a module. After a dot, a word like `env` is a field.
fn is_plain_jq(script: &str) -> bool {
    let is_part_of_name = |c: char| c.is_alphanumeric() || c == '_';
    ["env", "ENV", "import", "include", "modulemeta"].iter().all(|word| {
        script.match_indices(word).all(|(at, _)| {
            script[..at].ends_with(|c: char| c == '.' || is_part_of_name(c))
                || script[at + word.len()..].starts_with(is_part_of_name)
        })
    })
}

/// `None` if the sed script has a command that is unknown, or that reads, writes or runs something.
fn is_plain_sed(script: &str) -> Option<()> {
    let mut rest = script.chars().peekable();
    while let Some(c) = rest.next() {
        match c {
            '/' => drop(past_pattern(&mut rest, '/')?),
            's' | 'y' => {
                let mark = rest.next()?;
                match c {
                    's' => drop(past_pattern(&mut rest, mark)?),
                    _ => past(&mut rest, mark)?,
                }
                past(&mut rest, mark)?;
                while rest
                    .next_if(|flag| "gpiImM".contains(*flag) || flag.is_ascii_digit())
                    .is_some()
                {}
            }
            'a' | 'i' | 'c' => drop(past(&mut rest, '\n')),
            ':' | 'b' | 't' => while rest.next_if(|label| label.is_alphanumeric()).is_some() {},
            _ if c.is_ascii_digit()
                || c.is_whitespace()
                || ",$~+!;{}=pPdDqQnNhHgGxlzI".contains(c) => {}
            _ => return None,
        }
    }
    Some(())
}

/// `None` if the awk script may run a program, open a file or read the environment.
fn is_plain_awk(script: &str) -> Option<()> {
    let code = awk_code(script)?;
    let mut names = code.split(|c: char| !c.is_alphanumeric() && c != '_');
    let opens = |name: &str| {
        ["system", "getline", "ENVIRON", "ARGV", "SYMTAB", "PROCINFO"]
            .iter()
            .any(|word| name.trim_start_matches(char::is_numeric) == *word)
    };
    // Outside brackets, a `>` in a `print` statement is a redirect.
    let redirects = |printed: &str| {
        let mut depth = 0;
        printed.chars().take_while(|c| !";}".contains(*c)).any(|c| {
            depth += i32::from(c == '(') - i32::from(c == ')');
            c == '>' && depth <= 0
        })
    };
    let is_plain = !names.any(opens)
        && !code.replace("||", "").contains(['|', '@', '\\'])
        && !code.split("print").skip(1).any(redirects);
    is_plain.then_some(())
}

/// The script without its strings, patterns and comments. `None` if awk versions might parse those
/// differently.
fn awk_code(script: &str) -> Option<String> {
    let mut code = String::new();
    let mut rest = script.chars().peekable();
    while let Some(c) = rest.next() {
        let before = code.trim_end_matches([' ', '\t']);
        let word =
            before.rsplit(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default();
        let may_be_either = before.ends_with(')')
            || before.ends_with("++")
            || before.ends_with("--")
            || is_listed("print printf return case in do else exit length", word);
        match c {
            '"' => past(&mut rest, '"')?,
            '#' => while rest.next_if(|c| *c != '\n').is_some() {},
            // This `/` is ambiguous. Treating it as division is safe if no later `/` could close a pattern.
            '/' if may_be_either => {
                let ahead: String = rest.clone().collect();
                (!ahead.contains('/')).then_some(())?;
            }
            '/' if !word.is_empty() || before.ends_with([']', '"', '.']) => {}
            '/' => (!past_pattern(&mut rest, '/')?).then_some(())?,
            _ => {}
        }
        let is_pattern =
            c == '/' && !may_be_either && word.is_empty() && !before.ends_with([']', '"', '.']);
        code.push(if is_pattern { '"' } else { c });
    }
    Some(code)
}

/// Moves past the next `end` that no backslash escapes.
fn past(rest: &mut Peekable<Chars>, end: char) -> Option<()> {
    loop {
        match rest.next()? {
            '\\' => drop(rest.next()),
            c if c == end => return Some(()),
            _ => {}
        }
    }
}

/// Like `past`, for a regular expression, which cannot end inside `[…]`. Returns whether `end` was in
/// brackets.
fn past_pattern(rest: &mut Peekable<Chars>, end: char) -> Option<bool> {
    let mut has_end_in_brackets = false;
    loop {
        match rest.next()? {
            '\\' => drop(rest.next()),
            c if c == end => return Some(has_end_in_brackets),
            '[' => {
                rest.next_if_eq(&'^');
                rest.next_if_eq(&']');
                loop {
                    match rest.next()? {
                        ']' => break,
                        // Awk treats this backslash as an escape, but sed does not.
                        '\\' if rest.peek() == Some(&']') => return None,
                        '[' if rest.next_if(|c| ":.=".contains(*c)).is_some() => {
                            rest.find(|c| !c.is_alphabetic())
                                .and(rest.next())
                                .filter(|c| *c == ']')?;
                        }
                        c => has_end_in_brackets |= c == end,
                    }
                }
            }
            _ => {}
        }
    }
}
