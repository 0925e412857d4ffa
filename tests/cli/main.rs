//! The built binary, run as a user would run it, against real git. One crate, so that it links once.

mod agent_hooks;
mod agent_setup;
#[cfg(unix)]
mod answer_routes;
mod artifacts;
mod ask;
mod bad_input;
mod bases;
#[cfg(unix)]
mod brief;
mod cache;
mod capture;
mod check;
mod check_hooks;
mod check_rules;
#[cfg(unix)]
mod consent;
#[cfg(unix)]
#[cfg(unix)]
mod corrections;
mod deployments;
#[cfg(unix)]
mod dialogs;
mod durability;
mod evidence;
mod feel;
mod finding;
mod fixtures;
mod forge;
mod gate;
mod gate_model;
mod gate_presets;
mod hand_edits;
mod harness;
#[cfg(unix)]
mod harvest;
#[cfg(unix)]
mod hooks;
mod identity;
mod imports;
mod ledgers;
mod mcp;
mod model;
mod odd_repositories;
mod other_agents;
mod promotion;
mod review;
mod rewrites;
mod routing;
mod runs;
#[cfg(unix)]
mod search;
#[cfg(unix)]
mod shell;
#[cfg(unix)]
mod simulation;
mod site;
mod site_agreement;
mod site_documents;
mod source_reports;
mod sources;
mod stores;
mod supersession;
mod sync;
mod synthesize;
mod taught;
mod teach;
mod tutorial;
#[cfg(unix)]
mod unasked;
mod upkeep;
mod verify;
mod write_once;
