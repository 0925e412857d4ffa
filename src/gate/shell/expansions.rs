//! Expands a word as far as its text allows, and walks the commands inside it.

use brush_parser::ParserOptions;
use brush_parser::word::{
    self, Parameter, ParameterExpr, TildeExpr, WordPiece, WordPieceWithSource,
};

use super::heredocs::STAND_IN;
use super::walker::Walker;
use super::word::{Certainty, ShellWord};

impl Walker {
    /// Expands a word, including one simple pair of braces such as `a{b,c}`.
    pub(super) fn words(&mut self, raw: &str) -> Vec<ShellWord> {
        let is_plain = !raw.contains(['\'', '"', '\\', '$', '`']) && raw.matches('{').count() == 1;
        let braces =
            raw.split_once('{').and_then(|(head, rest)| Some((head, rest.split_once('}')?)));
        match braces.filter(|(_, (choices, _))| is_plain && choices.contains(',')) {
            Some((head, (choices, tail))) => {
                let all = choices.split(',').map(|choice| [head, choice, tail].concat());
                all.filter(|word| !word.is_empty()).map(|word| self.word(&word)).collect()
            }
            None => vec![self.word(raw)],
        }
    }

    /// Expands one word, and walks any command substitutions in it.
    pub(super) fn word(&mut self, raw: &str) -> ShellWord {
        let mut word = ShellWord::fixed("");
        match word::parse(raw, &ParserOptions::default()) {
            Ok(pieces) => self.pieces(raw, &pieces, false, &mut word),
            Err(_) => {
                self.unclear("a word in it does not parse");
                word = ShellWord::unknown(raw);
            }
        }
        word
    }

    /// Walks the expansions in text where quotes have no effect, as in a here-document.
    pub(super) fn expanded_text(&mut self, raw: &str) {
        match word::parse_heredoc(raw, &ParserOptions::default()) {
            Ok(pieces) => self.pieces(raw, &pieces, true, &mut ShellWord::fixed("")),
            Err(_) => self.unclear("an expansion in it does not parse"),
        }
    }

    /// Bash evaluates a variable in arithmetic as an expression, which can run a command.
    pub(super) fn arithmetic(&mut self, expression: &str) {
        if expression
            .replace("$?", "")
            .replace("$#", "")
            .contains(|c: char| c.is_alphabetic() || "_$`".contains(c))
        {
            self.unclear("its arithmetic depends on values that are only known when it runs");
            self.expanded_text(expression);
        }
    }

    fn pieces(
        &mut self,
        raw: &str,
        pieces: &[WordPieceWithSource],
        is_quoted: bool,
        word: &mut ShellWord,
    ) {
        for WordPieceWithSource { piece, start_index, end_index } in pieces {
            let source = raw.get(*start_index..*end_index).unwrap_or(raw);
            match piece {
                WordPiece::Text(text) => {
                    // Detect a substitution that the parser read as text or ended too soon, which would go
                    // unchecked.
                    let is_left_over = !is_quoted
                        && raw.contains("$(")
                        && text.contains([' ', '\t', '\n', ';', '&', '|', '<', '>', ')']);
                    let opens = |(at, _): (usize, &str)| {
                        raw.get(start_index + at + 1..)
                            .is_some_and(|rest| rest.starts_with(['(', '{', '[']))
                    };
                    if is_left_over || text.match_indices('$').any(opens) || text.contains('`') {
                        self.unclear("a substitution in it does not parse");
                    }
                    for (at, c) in text.char_indices() {
                        let rest = raw.get(start_index + at..).unwrap_or(raw);
                        let certainty =
                            if is_quoted { Certainty::Fixed } else { certainty_of(c, rest) };
                        word.may_split |= certainty == Certainty::Unknown;
                        word.push(c.encode_utf8(&mut [0; 4]), certainty);
                    }
                }
                WordPiece::SingleQuotedText(text) => word.push(text, Certainty::Fixed),
                WordPiece::AnsiCQuotedText(text) if !text.contains('\\') => {
                    word.push(text, Certainty::Fixed)
                }
                WordPiece::DoubleQuotedSequence(inner)
                | WordPiece::GettextDoubleQuotedSequence(inner) => {
                    self.pieces(raw, inner, true, word)
                }
                WordPiece::EscapeSequence(escape) => word.push(
                    escape.get(1..).filter(|c| *c != "\n").unwrap_or_default(),
                    Certainty::Fixed,
                ),
                WordPiece::TildeExpansion(TildeExpr::Home) => {
                    word.is_at_home = word.text.is_empty();
                    word.push("~", Certainty::Fixed);
                }
                WordPiece::ParameterExpansion(_)
                    if word.text.is_empty()
                        && let Some(folder) =
                            folder_of(source, raw.get(*end_index..).unwrap_or_default()) =>
                {
                    word.is_at_home = folder == "~";
                    word.push(folder, Certainty::Fixed);
                }
                WordPiece::ParameterExpansion(_)
                    if let Some((_, value)) = self
                        .bound
                        .iter()
                        .rfind(|(name, _)| name == source.trim_matches(['$', '{', '}'])) =>
                {
                    word.is_at_home |= value.is_at_home && word.text.is_empty();
                    word.push(&value.text, value.certainty);
                }
                WordPiece::CommandSubstitution(script)
                    if let Some(printed) = self.printed_by(script) =>
                {
                    self.expansion(piece, source);
                    word.push(&printed, Certainty::Fixed);
                }
                expansion => {
                    self.expansion(expansion, source);
                    word.may_split |= (!is_quoted && !matches!(source, "$?" | "$#" | "$$"))
                        || (source.contains('@') && !source.starts_with("$("));
                    word.push(&source.replace(STAND_IN, "…\n"), Certainty::Unknown);
                }
            }
        }
    }

    /// The output of a command substitution, for the few commands whose output is predictable enough.
    fn printed_by(&self, script: &str) -> Option<String> {
        let is_revision = |word: &&str| {
            word.chars().all(|c| c.is_alphanumeric() || "/_.~^-".contains(c))
                && !word.starts_with('-')
        };
        match script.split(' ').collect::<Vec<_>>()[..] {
            ["git", "rev-parse", "--show-toplevel"] => Some(self.root.clone()),
            ["git", "merge-base", ref revisions @ ..] if revisions.iter().all(is_revision) => {
                Some("<commit>".to_owned())
            }
            ["git", "rev-parse", "HEAD"] | ["git", "rev-parse", "--short", "HEAD"] => {
                Some("<commit>".to_owned())
            }
            _ => None,
        }
    }

    fn expansion(&mut self, piece: &WordPiece, source: &str) {
        match piece {
            WordPiece::CommandSubstitution(script) => self.subshell(|walker| walker.script(script)),
            WordPiece::BackquotedCommandSubstitution(script) => {
                if source.contains('\\') {
                    self.unclear("a backslash between its backticks can be read in two ways");
                }
                let script = script.replace("\\\\", "\\").replace("\\`", "`").replace("\\$", "$");
                self.subshell(|walker| walker.script(&script));
            }
            WordPiece::ArithmeticExpression(expression) => self.arithmetic(&expression.value),
            WordPiece::ParameterExpansion(expression) => {
                if !only_yields_text(expression) {
                    self.unclear("an expansion in it may assign a variable or run a command");
                }
                self.note_variable(source);
                let inside = source
                    .strip_prefix("${")
                    .and_then(|rest| rest.strip_suffix('}'))
                    .unwrap_or_default();
                if ["<(", ">(", "$'"].iter().any(|opener| inside.contains(opener)) {
                    self.unclear("an expansion in it may hide a substitution");
                }
                self.expanded_text(inside);
            }
            _ => {}
        }
    }
}

/// The folder that `$PWD` or `$HOME` stands for at the start of a path. Assigning either variable needs a
/// rule.
fn folder_of(expansion: &str, rest: &str) -> Option<&'static str> {
    let rest = rest.trim_start_matches('"');
    match expansion.trim_matches(['$', '{', '}']) {
        _ if !rest.is_empty() && !rest.starts_with('/') => None,
        "PWD" => Some("."),
        "HOME" => Some("~"),
        _ => None,
    }
}

/// How an unquoted character affects a word's certainty. `rest` starts with that character.
fn certainty_of(c: char, rest: &str) -> Certainty {
    match c {
        '*' | '?' => Certainty::Glob,
        '[' if rest.contains(']') => Certainty::Glob,
        '{' if rest.contains('}') && (rest.contains(',') || rest.contains("..")) => {
            Certainty::Unknown
        }
        '(' => Certainty::Unknown,
        _ => Certainty::Fixed,
    }
}

fn only_yields_text(expression: &ParameterExpr) -> bool {
    use ParameterExpr::*;
    let is_number = |text: &str| text.trim().parse::<i64>().is_ok();
    let (parameter, indirect) = match expression {
        Substring { parameter, indirect, offset, length }
            if is_number(&offset.value) && length.iter().all(|length| is_number(&length.value)) =>
        {
            (parameter, indirect)
        }
        Parameter { parameter, indirect }
        | UseDefaultValues { parameter, indirect, .. }
        | IndicateErrorIfNullOrUnset { parameter, indirect, .. }
        | UseAlternativeValue { parameter, indirect, .. }
        | ParameterLength { parameter, indirect }
        | RemoveSmallestSuffixPattern { parameter, indirect, .. }
        | RemoveLargestSuffixPattern { parameter, indirect, .. }
        | RemoveSmallestPrefixPattern { parameter, indirect, .. }
        | RemoveLargestPrefixPattern { parameter, indirect, .. }
        | ReplaceSubstring { parameter, indirect, .. } => (parameter, indirect),
        _ => return false,
    };
    !indirect
        && !matches!(parameter, self::Parameter::NamedWithIndex { index, .. } if !is_number(index))
}
