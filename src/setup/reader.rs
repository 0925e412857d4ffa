//! Configures a model as the user's reader, once the model has passed a self-test.

use schemars::JsonSchema;
use serde::Serialize;

use crate::base::git::{self, Repo};
use crate::base::model::{Model, ReaderSettings};
use crate::base::{Error, Result};
use crate::knowledge::{Knowledge, ModelReader};

pub struct ReaderRequest<'a> {
    /// A preset's name, such as `claude`, or a URL. With `None`, the current reader is tested.
    pub preset: Option<&'a str>,
    pub model: Option<&'a str>,
    pub is_global: bool,
    pub is_removal: bool,
    pub is_dry_run: bool,
}

#[derive(Debug, Default, Serialize, JsonSchema)]
pub struct ReaderSetUp {
    /// The reader's model. Null after the reader is removed.
    pub model: Option<String>,
    /// The git config settings that were written, or that a dry run would write.
    pub settings: Vec<ReaderSetting>,
    pub tested: bool,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct ReaderSetting {
    pub key: &'static str,
    pub value: String,
}

/// Writes nothing unless the model passes its self-test. `knowledge` is needed only for a repository's
/// config.
pub fn set_up_reader(
    knowledge: &Result<Knowledge>,
    request: &ReaderRequest,
) -> Result<ReaderSetUp> {
    let ReaderRequest { preset, model, is_global, is_removal, is_dry_run } = *request;
    let here = knowledge
        .as_ref()
        .map_err(|error| error.clone().hint("--global sets it for every repository"));
    let scope = if is_global { None } else { Some(here?.stores.repo()) };
    let config =
        |key: &str| scope.map_or_else(|| Repo::global_config(key), |repo| repo.config(key));
    if is_removal {
        return write(scope, &ReaderSettings::default(), is_dry_run)
            .map(|_| ReaderSetUp::default());
    }
    let Some(preset) = preset else {
        let model = match (knowledge, is_global) {
            (Ok(knowledge), false) => knowledge.model()?,
            _ => Model::configured(config)?,
        };
        let absent = Error::usage("no reader is configured")
            .hint("run `git oracle setup reader claude`, or name codex, gemini, ollama or a URL");
        let model = model.ok_or(absent)?;
        ModelReader::try_out(&model)?;
        return Ok(ReaderSetUp { model: Some(model.name()), tested: true, settings: Vec::new() });
    };
    let mut failure = Error::refused("there is no model to try");
    for settings in ReaderSettings::choices(preset, model, config("oracle.reader.keyEnv"))? {
        let proposed = |key: &str| match settings.entries().iter().find(|(name, _)| *name == key) {
            Some((_, value)) => value.map(str::to_owned),
            None => config(key),
        };
        let model = Model::configured(proposed)?.filter(|_| !is_dry_run);
        match model.as_ref().map(ModelReader::try_out).transpose() {
            Ok(trial) => {
                let written = write(scope, &settings, is_dry_run)?;
                return Ok(ReaderSetUp {
                    model: settings.model,
                    settings: written,
                    tested: trial.is_some(),
                });
            }
            Err(error) => failure = error,
        }
    }
    Err(failure
        .so("nothing was changed")
        .hint("fix that problem, or name another model with --model"))
}

/// Writes the settings to the repository's git config, or to the user's global config if `scope` is `None`.
fn write(
    scope: Option<&Repo>,
    settings: &ReaderSettings,
    is_dry_run: bool,
) -> Result<Vec<ReaderSetting>> {
    let mut entries = settings.entries();
    // A reader command takes precedence over a URL, so override a global command with an empty value.
    if scope.is_some() && settings.url.is_some() && Repo::global_config(entries[0].0).is_some() {
        entries[0].1 = Some("");
    }
    for (key, value) in entries.into_iter().filter(|_| !is_dry_run) {
        git::configure(scope, key, value)?;
    }
    let set =
        |(key, value): (_, Option<&str>)| Some(ReaderSetting { key, value: value?.to_owned() });
    Ok(entries.into_iter().filter_map(set).collect())
}
