//! `git oracle`. The layers are described in `docs/architecture.md`.

mod agents;
mod asking;
mod base;
mod bridge;
mod cli;
mod deciding;
mod gate;
mod knowledge;
mod reviews;
mod setup;
mod sharing;
mod site;
mod sources;
mod store;
mod upkeep;

/// With the system's allocator, a fifth of the first index is spent on small strings.
#[cfg(not(test))]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    cli::main()
}
