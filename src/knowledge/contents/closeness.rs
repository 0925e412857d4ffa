//! Finds the stored decisions that a prompt, an edit or a question may concern. Shared words are only a hint.

use std::collections::BTreeSet;

use super::{Contents, Item, ItemKind};
use crate::base::Result;
use crate::knowledge::english::search_terms;
use crate::knowledge::index::TIES;

/// Only the start of a long text, such as a pasted log or a new file, is compared, so that hooks stay quick.
const TEXT_BYTES: usize = 4_000;
const TERMS: usize = 48;
/// How many of the best passages are looked at.
const PASSAGES: usize = 12;

/// The kind of text being compared, which sets how many words it must share with a decision.
#[derive(Clone, Copy)]
pub enum Wording {
    /// For a prompt, missing a decision costs more than showing an irrelevant one.
    Prompt,
    /// Code shares a word or two with many decisions.
    Edit,
    /// A match makes the agent continue instead of asking, so the decision must be about the same thing.
    Question,
}

impl Contents<'_> {
    /// The stored decisions that are close to `text`, closest first.
    pub fn close_to(&self, text: &str, wording: Wording) -> Result<Vec<Item>> {
        let text = &text[..text.floor_char_boundary(TEXT_BYTES)];
        // Split identifiers and paths, so that their parts can match.
        let mut terms = search_terms(&text.replace(['_', '/', '.', '(', ')'], " "));
        let mut seen = BTreeSet::new();
        terms.retain(|term| seen.insert(term.clone()));
        terms.truncate(TERMS);
        if terms.is_empty() {
            return Ok(Vec::new());
        }
        let [mut scores, _] = self.ladder.index.scorer(&terms)?.best(TIES * PASSAGES);
        scores.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        let sql = "SELECT c.packed FROM passages p CROSS JOIN documents d ON d.id = p.document
                   CROSS JOIN contents c ON c.key = d.key AND c.partition = d.partition
                   WHERE p.id = ? AND d.name = ''";
        let mut decisions: Vec<Item> = Vec::new();
        for (_, passage) in scores {
            let item: Option<Item> = self.ladder.db.item(sql, [passage])?;
            let is_new =
                |item: &Item| decisions.iter().all(|other| other.citation != item.citation);
            decisions.extend(item.filter(|item| item.kind == ItemKind::Decision).filter(is_new));
            if decisions.len() == PASSAGES {
                break;
            }
        }
        decisions.retain(|item| is_close(item, &terms, wording, text.contains(" or ")));
        Ok(decisions)
    }
}

fn is_close(item: &Item, terms: &[String], wording: Wording, offers_choice: bool) -> bool {
    let of_position = BTreeSet::from_iter(search_terms(&item.text));
    let of_question = BTreeSet::from_iter(search_terms(&item.title));
    let subject = if of_question.is_empty() { &of_position } else { &of_question };
    let in_subject = terms.iter().filter(|term| subject.contains(*term)).count();
    let is_shared = |term: &&String| of_question.contains(*term) || of_position.contains(*term);
    let shared = terms.iter().filter(is_shared).count();
    match wording {
        Wording::Prompt => shared >= 2,
        Wording::Edit => shared >= 3 && 2 * in_subject > subject.len(),
        Wording::Question => {
            // "Which database do we use?" has only one word to share.
            let has_same_words = in_subject == subject.len() && in_subject == terms.len();
            // "RSpec or Minitest?" consists only of its options.
            let names_answer = offers_choice
                && terms.iter().any(|term| of_position.contains(term))
                && terms.len() <= shared + 2;
            has_same_words
                || names_answer
                || in_subject >= 2 && 2 * in_subject > subject.len()
                || shared >= 3 && 2 * shared > terms.len()
        }
    }
}
