//! Search, readers and the evidence check.

pub mod evidence;
pub mod lookup;
pub mod model;
#[cfg(unix)]
pub mod search;
