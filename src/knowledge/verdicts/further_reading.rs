//! What an INSUFFICIENT verdict gives its caller to read before a person is asked.

use super::verdict::{Quoted, READ_FIRST, Verdict};
use crate::base::Result;
use crate::knowledge::inquiry::Inquiry;
use crate::knowledge::ladder::Ladder;
use crate::knowledge::search::{Matching, Ranking, not_in_force, related, shortlist_of};
use crate::knowledge::standing::records_of;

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
    name_promoted_records(verdict, ladder, &inquiry.question.text)?;

    let is_unread = verdict.conflicts.is_empty() && !was_read;
    let has_more = ladder.index.has_more_documents_than(verdict.related.len())?;
    verdict.next = (is_unread && has_more).then(|| READ_FIRST.to_owned());
    let sides = &verdict.conflicts;
    verdict.related.retain(|one| sides.iter().all(|side| side.citation != one.citation));
    Ok(())
}

/// Adds a notice for each record that was promoted from an answer to exactly this question.
fn name_promoted_records(verdict: &mut Verdict, ladder: &Ladder, question: &str) -> Result<()> {
    for (index, rung) in ladder.rungs.iter().enumerate() {
        for entry in rung.snapshot.by_wording(question)? {
            let records = records_of(ladder, index, &entry.decision.id)?;
            for record in records.iter().filter(|record| record.force.is_citable()) {
                verdict.add_notice(format_args!(
                    "{} was written to answer this, so read it and cite it",
                    record.citation
                ));
            }
        }
    }
    Ok(())
}
