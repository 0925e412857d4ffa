//! `init`, `config` and `import`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::args::WriteFlags;
use super::console::{Console, Exit};
use crate::error::{Error, Result};
use crate::ops::{Imported, Initialised, Setting};
use crate::text::count;

#[derive(Args)]
pub struct Init {
    /// Let answers bind only once they are merged on the remote
    #[arg(long)]
    review: bool,
    /// Put a workflow on the branch that runs `verify`
    #[arg(long, value_name = "FORGE", ignore_case = true)]
    ci: Option<Forge>,
    #[command(flatten)]
    write: WriteFlags,
}

#[derive(Clone, Copy, ValueEnum)]
enum Forge {
    Github,
}

impl Init {
    pub fn run(&self, console: &Console) -> Result<Exit> {
        let oracle = console.open()?;
        let mut initialised = oracle.init(self.review, self.write.reason.as_deref())?;
        let workflow =
            self.ci.map(|Forge::Github| oracle.add_github_workflow()).transpose()?.flatten();
        initialised.commit = workflow.or(initialised.commit);
        let state = if initialised.created { "Created the store" } else { "The store is already" };
        console.emit(&initialised, |initialised: &Initialised| {
            let next = "Added a workflow; set the repository variable GIT_ORACLE_SOURCE to the git URL of git-oracle";
            std::iter::once(format!("{state} on the branch {}", initialised.branch)).chain(workflow.map(|_| next.to_owned())).collect()
        })
    }
}

#[derive(Args)]
#[command(
    after_help = "Programs, hosts and the branch's name are your own settings: see docs/configuration.md."
)]
pub struct Config {
    /// The setting [default: print them all]
    #[arg(ignore_case = true)]
    key: Option<Key>,
    /// Its new value or values
    values: Vec<String>,
    /// Put it back to its default
    #[arg(long, requires = "key", conflicts_with = "values")]
    unset: bool,
    #[command(flatten)]
    write: WriteFlags,
}

#[derive(Clone, Copy, ValueEnum)]
enum Key {
    /// Whether answers bind only once they are merged on the remote
    Review,
    /// Globs of more documents to read
    Sources,
    /// The version of the stored format (read-only)
    Format,
}

impl Config {
    pub fn run(&self, console: &Console) -> Result<Exit> {
        let oracle = console.open()?;
        if let Some(key) = self.key.filter(|_| self.unset || !self.values.is_empty()) {
            oracle.configure(&self.setting(key)?, self.write.reason.as_deref())?;
        }
        let settings = oracle.settings()?;
        match self.key {
            None => console.emit(&settings, |settings| {
                settings.render("").lines().map(str::to_owned).collect()
            }),
            Some(Key::Review) => console.emit(&settings.review, |review| vec![review.to_string()]),
            Some(Key::Sources) => console.emit(&settings.sources, Vec::clone),
            Some(Key::Format) => console.emit(&settings.format, |format| vec![format.to_string()]),
        }
    }

    fn setting(&self, key: Key) -> Result<Setting> {
        match (key, self.values.join(" ").to_lowercase().as_str()) {
            (Key::Sources, _) => Ok(Setting::Sources(self.values.clone())),
            (Key::Review, "true" | "yes" | "on" | "1") => Ok(Setting::Review(true)),
            (Key::Review, "false" | "no" | "off" | "0" | "") => Ok(Setting::Review(false)),
            (Key::Review, value) => {
                Err(Error::usage(format!("review cannot be {value:?}")).hint("give true or false"))
            }
            (Key::Format, _) => Err(Error::usage("the format cannot be set")
                .hint("it changes only when a release migrates the store")),
        }
    }
}

#[derive(Args)]
pub struct Import {
    /// The folder that holds index.md, queue.md and wiki/
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    #[command(flatten)]
    write: WriteFlags,
}

impl Import {
    pub fn run(&self, console: &Console) -> Result<Exit> {
        let imported = console.open()?.import(&self.folder, self.write.reason.as_deref())?;
        console.emit(&imported, |imported: &Imported| {
            let (pages, questions, files) = (
                count(imported.pages, "page"),
                count(imported.questions, "question"),
                count(imported.files, "other file"),
            );
            vec![match imported.commit {
                Some(_) => {
                    format!("Imported {pages} and {questions}, and kept {files} under imported/")
                }
                None => "Nothing new to import".to_owned(),
            }]
        })
    }
}
