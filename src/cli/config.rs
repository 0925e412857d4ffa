//! The `config` command.

use clap::{Args, ValueEnum};

use super::console::{Console, Exit};
use super::flags::WriteFlags;
use crate::base::{Error, Result};
use crate::setup::{self, ConfigChange, Edit};
use crate::store::records::List;

#[derive(Args)]
#[command(
    after_help = "Programs, hosts and the branch's name are your own settings: see docs/reference/configuration.md."
)]
pub struct ConfigArgs {
    /// The setting [default: print them all]
    #[arg(ignore_case = true)]
    key: Option<Key>,
    /// The setting's new value or values
    values: Vec<String>,
    /// Add the values to a list, keeping its existing values
    #[arg(long, requires = "values")]
    add: bool,
    /// Remove the values from a list
    #[arg(long, requires = "values", conflicts_with = "add")]
    remove: bool,
    /// Reset the setting to its default
    #[arg(long, requires = "key", conflicts_with = "values")]
    unset: bool,
    #[command(flatten)]
    write: WriteFlags,
}

#[derive(Clone, Copy, ValueEnum)]
enum Key {
    /// Whether answers bind only once they are merged on the remote
    Review,
    /// Globs of additional documents to treat as binding
    Sources,
    /// The team's own status words that mean a document is in force
    #[value(name = "accepted_statuses", alias = "accepted-statuses")]
    AcceptedStatuses,
    /// The team's own status words that mean a document is not in force
    #[value(name = "dead_statuses", alias = "dead-statuses")]
    DeadStatuses,
    /// The URLs of other repositories whose decisions also apply to this one
    Bases,
    /// The version of the stored format (read-only)
    Format,
}

impl Key {
    fn list(self) -> Option<List> {
        match self {
            Self::Sources => Some(List::Sources),
            Self::AcceptedStatuses => Some(List::AcceptedStatuses),
            Self::DeadStatuses => Some(List::DeadStatuses),
            Self::Bases => Some(List::Bases),
            Self::Review | Self::Format => None,
        }
    }
}

impl ConfigArgs {
    pub fn run(&self, console: &Console) -> Result<Exit> {
        let knowledge = console.knowledge()?;
        if let Some(key) = self.key.filter(|_| self.unset || !self.values.is_empty()) {
            setup::configure(&knowledge, &self.setting(key)?, self.write.reason.as_deref())?;
        }
        let settings = setup::shared_settings(&knowledge.stores)?;
        match (self.key, self.key.and_then(Key::list)) {
            (_, Some(list)) => {
                console.emit_found(settings.list(list), "the list is empty", Vec::clone)
            }
            (None, _) => console.emit(&settings, |settings| {
                settings.render("").lines().map(str::to_owned).collect()
            }),
            (Some(Key::Review), _) => {
                console.emit(&settings.review, |review| vec![review.to_string()])
            }
            _ => console.emit(&settings.format, |format| vec![format.to_string()]),
        }
    }

    fn setting(&self, key: Key) -> Result<ConfigChange> {
        if let Some(list) = key.list() {
            // Users also type `config sources add <glob>`, without the dashes. That must not replace the
            // list.
            let (edit, items) = match &self.values[..] {
                items if self.add => (Edit::Add, items),
                items if self.remove => (Edit::Remove, items),
                [verb] if verb == "add" || verb == "remove" => {
                    return Err(Error::usage(format!("there is nothing to {verb}"))
                        .hint("give one value or more"));
                }
                [verb, items @ ..] if verb == "add" => (Edit::Add, items),
                [verb, items @ ..] if verb == "remove" => (Edit::Remove, items),
                items => (Edit::Replace, items),
            };
            return Ok(ConfigChange::List(list, edit, items.to_vec()));
        }
        match (key, self.values.join(" ").to_lowercase().as_str()) {
            (Key::Format, _) => Err(Error::usage("the format cannot be set")
                .hint("it changes only when a release migrates the store")),
            _ if self.add || self.remove => {
                Err(Error::usage("review is not a list").hint("give true or false alone"))
            }
            (_, "true" | "yes" | "on" | "1") => Ok(ConfigChange::Review(true)),
            (_, "false" | "no" | "off" | "0" | "") => Ok(ConfigChange::Review(false)),
            (_, value) => {
                Err(Error::usage(format!("review cannot be {value:?}")).hint("give true or false"))
            }
        }
    }
}
