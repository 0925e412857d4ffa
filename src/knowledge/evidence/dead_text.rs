//! Detects text in a record that is not what the record decided, such as a rejected option.

use super::quote::Reading;
use crate::base::{Result, text};
use crate::knowledge::english;
use crate::knowledge::inquiry::Inquiry;
use crate::knowledge::ladder::Ladder;
use crate::knowledge::source::Candidate;
use crate::sources::{Role, plain};

/// Whether a passage's own document shows that the passage is not what was decided.
pub fn is_dead_text(
    ladder: &Ladder,
    Reading { evidence: Candidate { source, passage }, position, .. }: &Reading,
    inquiry: &Inquiry,
    choice: Option<usize>,
) -> Result<bool> {
    if passage.role.states_a_position() || passage.role == Role::Example {
        return Ok(false);
    }
    // The reason why an option lost can back a "no".
    if passage.is_undecided() || is_no(inquiry, choice) {
        return Ok(passage.is_undecided());
    }
    let decision = ladder.lead(source)?.filter(|_| source.is_one_decision());
    let decided = text::fold(&decision.as_ref().map(|lead| plain(&lead.quote)).unwrap_or_default());
    // The reason for a choice often names the option that lost.
    let decided = decided
        .split(" because ")
        .next()
        .and_then(|all| all.split(". ").next())
        .unwrap_or_default();
    let is_named = |index: usize| {
        !inquiry.question.is_polar(index) && decided.contains(&text::fold(&inquiry.options[index]))
    };
    let is_title =
        passage.headings.last().is_some_and(|heading| heading.contains(&plain(&passage.quote)));
    // The reason why one option lost often names the winner.
    let heads = |index: usize| {
        let heading = passage.headings.last().map(|last| text::fold(last)).unwrap_or_default();
        heading.contains(&text::fold(&inquiry.options[index]))
    };
    let is_about_a_rival =
        choice.is_some_and(|own| !heads(own)) && (0..inquiry.options.len()).any(heads);
    // "The universal nonce approach will be implemented" points at a section by its heading.
    let is_pointed_at =
        passage.headings.iter().skip(1).any(|heading| {
            heading.split(' ').count() > 2 && decided.contains(&text::fold(heading))
        }) && !english::is_negated(decided);
    let named: Vec<usize> = (0..inquiry.options.len()).filter(|&index| is_named(index)).collect();
    let is_for_winner = choice.is_some_and(|own| named == [own]) && !english::is_negated(decided);
    let has_other_winner = choice.is_some_and(|own| !named.is_empty() && !named.contains(&own));
    Ok(match passage.role {
        _ if has_other_winner => true,
        _ if is_pointed_at => false,
        Role::Option => {
            passage.has_surely_lost(position)
                && !is_about_a_rival
                && !(is_for_winner && choice.is_some_and(heads))
        }
        // A record's context describes how things were before its decision.
        _ => decision.is_some() && !is_title && !is_for_winner && !passage.may_hold_a_rule(),
    })
}

pub fn is_no(inquiry: &Inquiry, choice: Option<usize>) -> bool {
    choice.is_some_and(|index| inquiry.question.is_polar(index) && !inquiry.question.is_yes(index))
}
