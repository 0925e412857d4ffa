//! A code block may be the decision itself, or show what to avoid. The text above it tells which.

use super::artifact::Genre;
use super::formats::{Block, Shape, plain};
use super::part::Part;
use super::passage::{Role, is_lead_in};
use super::sections::{self, Section};
use super::weight::Weight;
use crate::base::text;

const LEAD_IN_WIDTH: usize = 300;

/// A code block binds if its lead-in does. Without a lead-in, it binds only in a record's decision section.
pub fn weigh(genre: Genre, part: &Part, weights: &mut [Weight]) {
    for (index, block) in part.blocks.iter().enumerate() {
        if block.shape != Shape::Code || !weights[index].states_a_position() {
            continue;
        }
        let above = index.checked_sub(1).map(|above| (&part.blocks[above], &weights[above]));
        let lead_in = above.and_then(|(above, _)| lead_in(part, above));
        if above.is_some_and(|(_, weight)| weight.role.is_some() && !weight.states_a_position()) {
            weights[index].role = Some(Role::Example);
        } else if let Some(((_, introducer), lead_in)) = above.zip(lead_in) {
            let caveat = introducer.caveat.clone().or(weights[index].caveat.clone());
            weights[index] = Weight {
                role: Some(Role::Detail),
                caveat,
                lead_in: Some(lead_in),
                is_ended: false,
            };
        } else if !genre.is_record() || sections::wholly(block.heading()) != Some(Section::Decision)
        {
            let why = || "it is a code sample, which may show what to avoid".to_owned();
            weights[index].caveat.get_or_insert_with(why);
        }
    }
}

fn lead_in(part: &Part, block: &Block) -> Option<String> {
    let said =
        plain(Some(part.raw(block)).filter(|raw| block.shape == Shape::Prose && is_lead_in(raw))?);
    Some(text::abridge(&said[text::sentences(&said).pop()?], LEAD_IN_WIDTH))
}
