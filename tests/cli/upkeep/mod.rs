//! `audit` and `check`.

pub mod audit;
pub mod check;
pub mod check_rules;
