//! `git oracle`. The layers are described in `docs/architecture.md`.

mod cache;
mod cli;
mod document;
mod english;
mod error;
mod gate;
mod git;
mod knowledge;
mod limits;
mod model;
mod ops;
mod policy;
mod process;
mod records;
mod reviews;
mod shell;
mod store;
mod text;

fn main() -> std::process::ExitCode {
    cli::run()
}
