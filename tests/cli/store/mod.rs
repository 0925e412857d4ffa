//! The stores: what is written, and what survives.

pub mod bases;
pub mod durability;
pub mod frozen_stores;
pub mod hand_edits;
pub mod ladder;
pub mod write_once;
