//! What a block counts for, which its passages take over.

use super::artifact::Artifact;
use super::part::Part;
use super::passage::Role;
use super::{caveats, roles};

pub struct Weight {
    /// `None` for a block that is no passage.
    pub role: Option<Role>,
    /// Why it does not bind.
    pub caveat: Option<String>,
    pub lead_in: Option<String>,
}

impl Weight {
    /// By each block's own words, and the headings above it.
    pub fn of_blocks(artifact: &Artifact, part: &Part) -> Vec<Self> {
        let caveats = caveats::assign(artifact.genre, part, artifact.is_confirmed);
        let all = roles::assign(artifact.genre, part).into_iter().zip(caveats);
        all.zip(part.blocks)
            .map(|((role, caveat), block)| Self { role, caveat, lead_in: block.lead_in.clone() })
            .collect()
    }

    pub fn states_a_position(&self) -> bool {
        self.role.is_some_and(Role::states_a_position)
    }
}
