#![allow(dead_code, unused_imports)]
mod cache;
mod error;
mod git;
mod limits;
mod process;
mod records;
mod store;
mod text;
fn main() {}
