//! Finds text around a sentence that may reverse or narrow it.

use crate::base::text::sentences;
use crate::knowledge::english;
use crate::sources::{Passage, plain};

/// A heading or a label such as "Don't" or "Bad:", under which the passage may mean the opposite.
pub fn reversing_label(passage: &Passage) -> Option<&str> {
    let label = passage
        .lead_in
        .as_deref()
        .filter(|lead_in| !passage.is_table_row && lead_in.split(' ').count() <= 3);
    // A lone heading may be the title, as in "Stop using cron".
    let heading = passage
        .headings
        .last()
        .filter(|last| passage.headings.len() > 1 || last.split(' ').count() <= 2);
    label
        .into_iter()
        .chain(heading.map(String::as_str))
        .find(|label| english::is_negative_heading(label))
}

/// Where the sentence after `end` ends, if it takes back or narrows what came before.
pub fn qualifier_after(passage: &Passage, end: usize) -> Option<usize> {
    let rest = passage.own_text().get(end..)?;
    let next = sentences(rest).into_iter().next()?;
    english::qualifies(&plain(&rest[next.clone()])).then_some(end + next.end)
}
