//! Finds the passages that are closest to a question. Scores order the passages, and never decide an answer.

mod hits;
mod leads;
mod ranking;
mod shortlist;

pub use hits::{Matching, RELATED};
pub use leads::{NearSection, NotInForce, not_in_force, places_to_read_on};
pub use ranking::{Ranking, candidates_for};
pub use shortlist::{related, shortlist_for, shortlist_of, trail};
