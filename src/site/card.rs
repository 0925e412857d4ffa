//! What a list or a search result shows of a decision, a document or a question.

use serde::Serialize;

use super::public::Public;
use crate::knowledge::Force;
use crate::store::records::Authority;

pub const SUMMARY_WIDTH: usize = 220;

#[derive(Clone, Default, Serialize)]
pub struct Card {
    pub url: String,
    pub title: Public,
    pub summary: Public,
    pub standing: Standing,
    pub kind: Public,
    /// The deciders or authors. For a question, the people who are asked.
    pub people: Vec<Public>,
    pub date: Public,
    pub scope: Vec<Public>,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Standing {
    Binding,
    Advisory,
    Conflict,
    Waiting,
    #[default]
    Dead,
}

impl From<&Force> for Standing {
    fn from(force: &Force) -> Self {
        match force {
            Force::Binding => Self::Binding,
            Force::Advisory(_) => Self::Advisory,
            Force::Unsettled(_) => Self::Conflict,
            Force::Void(_) => Self::Dead,
        }
    }
}

impl From<Authority> for Standing {
    fn from(authority: Authority) -> Self {
        match authority {
            Authority::Binding => Self::Binding,
            Authority::Advisory => Self::Advisory,
        }
    }
}
