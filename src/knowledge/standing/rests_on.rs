//! What a decision rests on, and whether that still stands.

use super::documents::document_source;
use crate::base::git::Oid;
use crate::base::{Result, text};
use crate::knowledge::index::{Indexed, IndexedAs};
use crate::knowledge::ladder::Ladder;
use crate::store::Citation;
use crate::store::State;
use crate::store::records::Statement;

/// A source that has changed or gone since a decision was taken from it.
pub struct ChangedSource {
    pub citation: Citation,
    /// The source's text when the decision was made, if this clone has it.
    pub before: Option<String>,
    /// The source's text now. `None` if the source is gone or no longer in force.
    pub after: Option<String>,
}

/// The citation and the blob of a `Rests on` line.
pub fn split_pin(pin: &str) -> (Citation, Option<Oid>) {
    let pinned = pin
        .rsplit_once(' ')
        .and_then(|(citation, blob)| Some((citation, Some(blob.parse().ok()?))));
    let (citation, blob) = pinned.unwrap_or((pin, None));
    (citation.into(), blob)
}

pub fn changed_sources(ladder: &Ladder, statement: &Statement) -> Result<Vec<ChangedSource>> {
    let mut shifted = Vec::new();
    for pin in &statement.rests_on {
        let (citation, then) = split_pin(pin);
        let documents = match ladder.documents(&citation) {
            Err(error) if error.concerns_cache() => return Err(error),
            found => found.unwrap_or_default(),
        };
        let mut now = Vec::new();
        let holder = documents.first().map_or(ladder.repo, |document| ladder.repo_of(document));
        for document in documents {
            now.extend(text_in_force(ladder, &document)?.map(|text| (document.blob, text)));
        }
        if !now.iter().any(|(blob, _)| then.is_none_or(|then| then == *blob)) {
            shifted.push(ChangedSource {
                citation,
                before: then.and_then(|blob| holder.text(blob).ok()?.ok()),
                after: now.into_iter().map(|(_, text)| text).reduce(|all, next| all + "\n" + &next),
            });
        }
    }
    Ok(shifted)
}

/// The source, if any, that this version merely quoted and that no longer has the quote. Such a version is
/// void, but a version in a person's own words stays in force.
pub fn withdrawn_source(ladder: &Ladder, statement: &Statement) -> Result<Option<Citation>> {
    let position = statement.position.as_deref().unwrap_or_default();
    let says_it = |text: &String| text::locate(text, position).next().is_some();
    let is_lost = |shift: &ChangedSource| {
        shift.before.as_ref().is_none_or(says_it) && !shift.after.as_ref().is_some_and(says_it)
    };
    Ok(changed_sources(ladder, statement)?.into_iter().find(is_lost).map(|shift| shift.citation))
}

/// A source's current text. Its own `Rests on` lines are not followed, so two decisions cannot cause a loop.
fn text_in_force(ladder: &Ladder, document: &Indexed) -> Result<Option<String>> {
    match &document.kind {
        IndexedAs::Artifact { .. } => {
            let source = document_source(ladder, document.clone(), &[])?
                .filter(|source| source.force.is_citable());
            Ok(source
                .map(|source| ladder.repo_of(document).text(source.blob()))
                .transpose()?
                .and_then(Result::ok))
        }
        IndexedAs::Decision { id, version } => {
            let entry = ladder.entry_on(&document.partition, id)?.map(|(_, entry)| entry);
            let entry =
                entry.filter(|entry| matches!(entry.state(), State::Answered | State::Page));
            Ok(entry.and_then(|entry| Some(entry.places.get(version.as_ref()?)?.quote.clone())))
        }
    }
}
