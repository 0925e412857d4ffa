//! Each block's role and caveat, which its passages inherit.

use super::artifact::Artifact;
use super::part::Part;
use super::passage::Role;
use super::{caveats, roles, sections};

pub struct Weight {
    /// `None` for a block that is no passage.
    pub role: Option<Role>,
    /// Why the block is not binding.
    pub caveat: Option<String>,
    pub lead_in: Option<String>,
    pub is_ended: bool,
}

impl Weight {
    /// Weighs each block by its own words and the headings above it.
    pub fn of_blocks(artifact: &Artifact, part: &Part) -> Vec<Self> {
        let caveats = caveats::assign(artifact.genre, part, artifact.is_confirmed);
        let all = roles::assign(artifact.genre, part).into_iter().zip(caveats);
        let mut weights: Vec<Self> = all
            .zip(part.blocks)
            .map(|((role, caveat), block)| Self {
                role,
                caveat,
                lead_in: block.lead_in.clone(),
                is_ended: false,
            })
            .collect();
        discard_announced_sections(part, &mut weights);
        weights
    }

    pub fn states_a_position(&self) -> bool {
        self.role.is_some_and(Role::states_a_position)
    }
}

/// "Alternatives considered and rejected:" may lead in to the subsections that follow it.
fn discard_announced_sections(part: &Part, weights: &mut [Weight]) {
    let mut parent: Option<&[String]> = None;
    for (index, (block, weight)) in part.blocks.iter().zip(weights).enumerate() {
        parent.take_if(|parent| {
            !block.headings.starts_with(parent) || block.headings.len() == parent.len()
        });
        if parent.is_some() {
            weight.role = weight.role.and(Some(Role::Option));
        } else if block.is_label() && sections::holds_only_losers(block.heading()) {
            let next = part
                .blocks
                .get(index + 1)
                .filter(|next| next.level().is_some() && !next.is_label());
            let is_subsection =
                next.is_some_and(|next| next.headings.len() == block.headings.len());
            parent = block
                .headings
                .split_last()
                .map(|(_, above)| above)
                .filter(|above| is_subsection && above.len() > part.depth());
        }
    }
}
