//! Prints what a command wrote to the store.

use similar::{ChangeTag, TextDiff};

use super::console::{Console, Exit, field, indented};
use crate::base::{Result, text};
use crate::deciding::Written;
use crate::store::records::Authority;

pub fn emit(console: &Console, verb: &str, written: &Written) -> Result<Exit> {
    console.emit(written, |written| lines(verb, written))
}

pub fn lines(verb: &str, written: &Written) -> Vec<String> {
    let Written { name, citation, .. } = written;
    let verb = if written.commit.is_some() { verb } else { "Unchanged:" };
    let mut lines = vec![match written.authority {
        _ if written.awaits_review => {
            format!("{verb} {name} (advisory until it is merged; cited as {citation})")
        }
        Some(Authority::Binding) => format!("{verb} {name} (binding; cited as {citation})"),
        Some(Authority::Advisory) => format!("{verb} {name} (advisory; cited as {citation})"),
        None => format!("{verb} {name}"),
    }];
    if written.differs_from_typed {
        lines.extend(field("Answer", written.position.as_ref()));
        lines.extend(field("Why", written.reason.as_ref()));
    }
    if !written.replaced.is_empty() {
        lines.extend(diff(
            &written.replaced.join("\n"),
            written.position.as_deref().unwrap_or_default(),
        ));
    }
    lines.extend(written.applies_to.iter().filter_map(|glob| field("Applies to", Some(glob))));
    lines.extend(written.rules.iter().map(ToString::to_string));
    lines.extend(field("Until", written.until.as_ref()));
    lines
        .extend(written.overrules.iter().filter_map(|citation| field("Overrules", Some(citation))));
    let affected =
        written.affected.iter().map(|one| format!("{} {}: {}", one.change, one.entry, one.reason));
    lines.extend(affected.filter_map(|line| field("Review", Some(line))));
    lines
}

/// The lines that differ, as git shows them, with one line of context.
pub fn diff(before: &str, after: &str) -> Vec<String> {
    let ended =
        |text: &str| text::inert(text).lines().map(|line| format!("{line}\n")).collect::<String>();
    let before = ended(before);
    let after = ended(after);
    let diff = TextDiff::from_lines(&before, &after);
    let changes = diff
        .grouped_ops(1)
        .concat()
        .into_iter()
        .flat_map(|op| diff.iter_changes(&op).collect::<Vec<_>>());
    let margin = |tag| match tag {
        ChangeTag::Delete => "- ",
        ChangeTag::Insert => "+ ",
        ChangeTag::Equal => "  ",
    };
    changes.flat_map(|change| indented(margin(change.tag()), change.value())).collect()
}
