//! The `setup reader` command.

use super::console::{Console, Exit};
use crate::base::Result;
use crate::base::text::shell_word;
use crate::setup::{self, ReaderRequest, ReaderSetUp, ReaderSetting};

pub fn run(console: &Console, request: &ReaderRequest) -> Result<Exit> {
    let done = setup::set_up_reader(&console.knowledge(), request)?;
    let verb = if request.is_dry_run { "Would set" } else { "Set" };
    let scope =
        if request.is_global { "your own git config" } else { "this repository's git config" };
    console.emit(&done, |ReaderSetUp { model, settings, tested }| match model {
        None if request.is_dry_run => vec![format!("Would remove the reader from {scope}")],
        None => vec![format!("Removed the reader from {scope}")],
        Some(model) => {
            let passed = format!("{model} passed its self-test: it answered a decided question, and left an undecided one open");
            let line = |ReaderSetting { key, value }: &ReaderSetting| format!("  {key} = {}", shell_word(value));
            let head = settings.first().map(|_| format!("{verb} in {scope}:"));
            tested.then_some(passed).into_iter().chain(head).chain(settings.iter().map(line)).collect()
        }
    })
}
