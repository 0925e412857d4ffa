//! Here-documents. The parser and bash do not always agree on them, so only simple forms are accepted.

use brush_parser::ast::IoHereDocument;

use super::walker::Walker;

/// The placeholder for a removed body. No allowed command can contain it, since it is a control character.
pub const STAND_IN: &str = "\u{1}\n";
const MESSAGE_OPENING: &str = "$(cat <<'";

impl Walker {
    /// `source` is the script that contains the here-document.
    pub(super) fn here_document(&mut self, document: &IoHereDocument, source: &str) {
        let written = &document.here_end.value;
        let body = &document.doc.value;
        let end = ['\'', '"']
            .iter()
            .find_map(|quote| written.strip_prefix(*quote)?.strip_suffix(*quote))
            .unwrap_or(written);
        let is_plain =
            !end.is_empty() && end.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        // Inside `$(…)`, bash also ends a here-document at a line such as `END)`.
        let may_end_early = body
            .lines()
            .any(|line| line.trim_start().strip_prefix(end).is_some_and(|rest| rest.contains(')')));
        // Bash joins continued lines before it looks for the end.
        if !is_plain || may_end_early || (document.requires_expansion && body.contains("\\\n")) {
            self.unclear("it is not plain where its here-document ends");
        }
        // The parser loses a substitution that follows on the same line.
        let openings = source.split("<<").skip(1).filter(|rest| {
            rest.trim_start_matches(['-', ' ', '\t', '\\', '\n']).starts_with(written.as_str())
        });
        for rest in openings.map(|rest| {
            rest.trim_start_matches(['-', ' ', '\t', '\\', '\n'])[written.len()..]
                .lines()
                .next()
                .unwrap_or_default()
        }) {
            let is_open = shlex::split(rest).is_none();
            if is_open || ["$(", "${", "$[", "`", "\\"].iter().any(|opener| rest.contains(opener)) {
                self.unclear("an expansion follows the start of its here-document");
                self.expanded_text(rest);
            }
        }
        if document.requires_expansion {
            self.expanded_text(body);
        }
        self.stand_ins += usize::from(body == STAND_IN && !document.requires_expansion);
    }
}

/// `line` without the body of each `$(cat <<'END' … END)`, and the number of bodies removed. Agents write
/// commit messages this way, and an unmatched `)` or `"` in a message confuses the parser.
///
/// The result is equivalent to `line` only if the walk finds every placeholder as a here-document's body.
pub fn without_messages(line: &str) -> (String, usize) {
    let mut plain = String::new();
    let mut rest = line;
    let mut count = 0;
    while let Some((before, after)) = rest.split_once(MESSAGE_OPENING) {
        let Some((end, after)) = after.split_once("'\n") else { break };
        let body = after
            .split_inclusive('\n')
            .take_while(|line| !line.starts_with(end))
            .map(str::len)
            .sum();
        if !after[body..].starts_with(&format!("{end}\n")) {
            break;
        }
        plain.extend([before, MESSAGE_OPENING, end, "'\n", STAND_IN]);
        (rest, count) = (&after[body..], count + 1);
    }
    (plain + rest, count)
}
