//! The forge.

pub mod forge;
