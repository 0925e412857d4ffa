//! Lines and their indentation, by which reStructuredText nests.

pub fn of(markup: &str) -> Vec<String> {
    let expanded = |line: &str| {
        line.trim_end().split('\t').fold(None, |done: Option<String>, piece| {
            Some(done.map_or(piece.to_owned(), |done| {
                format!("{done}{}{piece}", " ".repeat(8 - done.chars().count() % 8))
            }))
        })
    };
    markup.lines().filter_map(expanded).collect()
}

pub fn indent(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}

/// Counts the leading lines that are indented or blank, excluding trailing blank lines.
pub fn indented(lines: &[String]) -> usize {
    let count = lines.iter().take_while(|line| line.is_empty() || indent(line) > 0).count();
    lines[..count].iter().rposition(|line| !line.is_empty()).map_or(0, |last| last + 1)
}

pub fn dedented(lines: &[String]) -> Vec<String> {
    let least =
        lines.iter().filter(|line| !line.is_empty()).map(|line| indent(line)).min().unwrap_or(0);
    lines.iter().map(|line| line.get(least..).unwrap_or_default().to_owned()).collect()
}

/// Returns an item's content (the text after its marker, and the lines indented under it) and its number of
/// lines.
pub fn item(first: &str, lines: &[String]) -> (Vec<String>, usize) {
    let length = indented(&lines[1..]);
    ([vec![first.trim_start().to_owned()], dedented(&lines[1..=length])].concat(), length + 1)
}

/// The punctuation character that makes up the whole line, as in a heading's underline.
pub fn rule(line: &str) -> Option<char> {
    let mark = line.chars().next().filter(char::is_ascii_punctuation)?;
    line.chars().all(|c| c == mark).then_some(mark)
}

/// Parses a field such as `:Status: Final`, but not a role such as ``:ref:`label` ``.
pub fn field(line: &str) -> Option<(&str, &str)> {
    let (key, rest) = line.strip_prefix(':')?.split_once(':')?;
    (!key.is_empty() && (rest.is_empty() || rest.starts_with(' '))).then_some((key, rest.trim()))
}

/// A list item's marker, and the rest of its line.
pub fn marker(line: &str) -> Option<(&str, &str)> {
    let (marker, rest) = line.split_once(' ').unwrap_or((line, ""));
    let is_counter = marker.trim_start_matches('(').strip_suffix(['.', ')']).is_some_and(|label| {
        (1..=3).contains(&label.len())
            && (label.bytes().all(|byte| byte.is_ascii_digit())
                || label.chars().all(|c| "ivx".contains(c)))
            || label == "#"
            || label.len() == 1 && label.starts_with(char::is_alphabetic)
    });
    (is_counter || matches!(marker, "*" | "-" | "+" | "•")).then_some((marker, rest))
}
