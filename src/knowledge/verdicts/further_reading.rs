//! What an INSUFFICIENT verdict gives its caller to read before a person is asked.

use super::verdict::{Quoted, READ_FIRST, Verdict};
use crate::base::Result;
use crate::knowledge::inquiry::Inquiry;
use crate::knowledge::ladder::Ladder;
use crate::knowledge::search::{Matching, Ranking, not_in_force, related, shortlist_of};
use crate::knowledge::source::Source;
use crate::knowledge::standing::{force_in_scope, overrulers_of, records_answering};

/// `was_read` is whether the caller or a model has already proposed a quote.
pub fn add_further_reading(
    verdict: &mut Verdict,
    ladder: &Ladder,
    inquiry: &Inquiry,
    was_read: bool,
) -> Result<()> {
    let ranking = Ranking::of(ladder, inquiry, Matching::WordsAndMeaning)?;
    let shortlist = shortlist_of(ladder, inquiry, &ranking, |_| true)?;
    verdict.related = related(&shortlist).map(Quoted::from).collect();
    for record in not_in_force(ladder, inquiry, &ranking)? {
        verdict.add_notice(record);
    }
    for rung in 0..ladder.rungs.len() {
        for record in promoted_answers(ladder, rung, &inquiry.question.text, inquiry)? {
            verdict.add_notice(format_args!(
                "{} was written to answer this, so read it and cite it",
                record.citation
            ));
        }
    }

    let is_unread = verdict.conflicts.is_empty() && !was_read;
    let has_more = ladder.index.has_more_documents_than(verdict.related.len())?;
    verdict.next = (is_unread && has_more).then(|| READ_FIRST.to_owned());
    let sides = &verdict.conflicts;
    verdict.related.retain(|one| sides.iter().all(|side| side.citation != one.citation));
    Ok(())
}

/// The records that were promoted from a rung's answer to `question`, and that hold where the asker works.
pub fn promoted_answers(
    ladder: &Ladder,
    rung: usize,
    question: &str,
    inquiry: &Inquiry,
) -> Result<Vec<Source>> {
    let mut holding = Vec::new();
    for record in records_answering(ladder, rung, question)? {
        if force_in_scope(&record.scope(), &inquiry.paths).is_citable()
            && overrulers_of(ladder, &record, &inquiry.paths)?.is_empty()
        {
            holding.push(record);
        }
    }
    Ok(holding)
}
