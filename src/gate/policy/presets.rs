//! The gate.toml that `envelope init` installs: the starter, with the presets for a repository's languages.

use super::STARTER;
use crate::gate::shell::{PRESETS, Preset};

const STARTERS_PRESETS: &str = r#"presets = ["read", "files"]"#;

/// The detected languages, and a gate.toml for them. `has_file` receives a file name without a directory.
pub fn for_languages(has_file: impl Fn(&str) -> bool) -> (Vec<&'static str>, String) {
    let is_used =
        |preset: &&Preset| preset.language.is_none_or(|(_, files)| files.split(' ').any(&has_file));
    let used: Vec<&Preset> = PRESETS.iter().filter(is_used).collect();
    let names: Vec<&str> = used.iter().map(|preset| preset.name).collect();
    let rules = used.iter().flat_map(|preset| preset.rules).map(|rule| format!("  {rule:?},\n"));
    let text = STARTER
        .replace("\r\n", "\n")
        .replace(STARTERS_PRESETS, &format!("presets = {names:?}"))
        .replace("]\nask = []", &format!("{}]\nask = []", rules.collect::<String>()));
    (used.iter().filter_map(|preset| Some(preset.language?.0)).collect(), text)
}

pub fn named(name: &str) -> Result<&'static str, String> {
    let names = || PRESETS.iter().map(|preset| preset.name);
    names().find(|known| known.eq_ignore_ascii_case(name)).ok_or_else(|| {
        format!("the preset {name:?} is not one of {}", Vec::from_iter(names()).join(", "))
    })
}
