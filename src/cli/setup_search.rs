//! The `setup search` command. Each `setup <agent>` installs the search model too.

use std::path::PathBuf;

use clap::Args;

use super::console::{Console, Exit};
use crate::base::Result;
use crate::base::text::count;
use crate::knowledge::{Knowledge, ModelOrigin, OfferedModel, embed_in_background};
use crate::setup::{self, SearchSetUp};

#[derive(Args)]
pub struct SearchFlags {
    /// With search: install the model from this folder instead of downloading one
    #[arg(long, value_name = "FOLDER", conflicts_with_all = ["model", "remove"])]
    pub from: Option<PathBuf>,
    /// Embed the remaining passages at low priority; a search starts this when it finds a backlog
    #[arg(long, hide = true)]
    background: bool,
}

impl SearchFlags {
    pub fn install(
        &self,
        console: &Console,
        model: Option<OfferedModel>,
        is_dry_run: bool,
    ) -> Result<Exit> {
        if self.background {
            return setup::embed_backlog_quietly(&console.knowledge()?).map(|_| Exit::Yes);
        }
        // The model is the user's, so it can be installed outside any repository.
        let knowledge = console.knowledge().ok();
        let wanted = self.from.clone().map(ModelOrigin::Folder).or(model.map(ModelOrigin::Hub));
        let mut done = setup::install_search(knowledge.as_ref(), wanted, is_dry_run)?;
        if let Some(cost) =
            knowledge.as_ref().and_then(setup::cost_of_backlog).filter(|_| !console.is_json)
        {
            console
                .note(&format!("{} {cost}", if is_dry_run { "Would embed" } else { "Embedding" }));
        }
        done.embedded = knowledge
            .filter(|_| !is_dry_run)
            .map(|here| setup::embed_backlog(&here))
            .transpose()?;
        console.emit(&done, |done| {
            let embedded = done.embedded.map(|all| format!("Embedded {}", count(all, "passage")));
            let verb = if is_dry_run { "Would install" } else { "Installed" };
            std::iter::once(line(verb, done)).chain(embedded).collect()
        })
    }
}

pub fn remove(console: &Console, is_dry_run: bool) -> Result<Exit> {
    let verb = if is_dry_run { "Would remove" } else { "Removed" };
    console.emit(&setup::remove_search(is_dry_run)?, |done| vec![line(verb, done)])
}

/// Installs the search model during `setup <agent>`. A failure is only a warning, and the passages are
/// embedded in the background.
pub fn install_beside_agent(console: &Console, knowledge: &Knowledge, is_dry_run: bool) {
    match setup::install_search(Some(knowledge), None, is_dry_run) {
        Ok(done) if done.changed && is_dry_run => console.note(&line("Would install", &done)),
        Ok(done) if done.changed => console.note(&line("Installed", &done)),
        Ok(_) => {}
        Err(error) => {
            let error = error.so("passages will be found by their words alone");
            return console
                .warnings
                .add(error.hint("`git oracle setup search` installs the model"));
        }
    }
    if !is_dry_run && let Some(cost) = setup::cost_of_backlog(knowledge) {
        console.note(&format!("Embedding in the background, {cost}"));
        embed_in_background(knowledge.stores.repo());
    }
}

fn line(verb: &str, SearchSetUp { model, changed, .. }: &SearchSetUp) -> String {
    match (model, changed) {
        (None, _) => "No search model is installed".to_owned(),
        (Some(model), true) => format!("{verb} the search model {model}"),
        (Some(model), false) => format!("Unchanged: the search model {model}"),
    }
}
