//! The notices shown with an answer, about other sources on the same subject.

use super::proving::Proved;
use crate::base::text;
use crate::knowledge::source::{Candidate, Source};
use crate::knowledge::standing::seem_opposite;

const QUOTE_WIDTH: usize = 200;

pub fn notices_on(winner: &Source, proved: &Proved) -> Vec<String> {
    let quoted = |found: &Candidate| text::abridge(&found.passage.quote, QUOTE_WIDTH);
    let mut notices = Vec::new();
    if let Some(newer) = winner.challengers().first() {
        notices.push(format!("{}; it says \"{}\"", newer.reason(), quoted(&newer.found)));
    }
    for Candidate { source, .. } in &proved.candidates {
        let Some(stored) = &source.decision else { continue };
        let position = stored.version.statement.position.as_deref().unwrap_or_default();
        let position = text::abridge(position, QUOTE_WIDTH);
        let is_read = || proved.proofs.iter().any(|proof| proof.source().is_same_as(source));
        if source.yields_to(winner) && is_read() {
            notices
                .push(format!("it is newer than {}, which says \"{position}\"", source.citation));
        } else if seem_opposite(winner, source) {
            let question = stored.entry.decision.wordings().next().unwrap_or_default();
            notices.push(format!(
                "{} may be the same question, and says otherwise: \"{}\" was answered \"{position}\"",
                source.citation,
                text::abridge(question, QUOTE_WIDTH)
            ));
        }
    }
    notices
}
