//! The built binary, run as a user would run it, against real git. One crate, so that it links once.
//! The folders are those of `src/`.

mod agents;
mod asking;
mod base;
mod bridge;
mod cli;
mod deciding;
mod gate;
mod harness;
mod knowledge;
mod project;
mod reviews;
mod sharing;
mod site;
mod sources;
mod store;
mod upkeep;
