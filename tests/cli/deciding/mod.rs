//! What people answer, correct and promote.

#[cfg(unix)]
pub mod answer_routes;
pub mod capture;
pub mod documents;
pub mod owners;
pub mod promotion;
pub mod teach;
