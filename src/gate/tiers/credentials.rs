//! Tells by a file's content whether it holds a credential.

use std::path::Path;

use crate::base::{git, text::secrets};
use crate::gate::shell::{is_listed, is_named_like_a_secret};

/// Folders whose keys are made up, or belong to a dependency.
const SAMPLES: &str =
    "test tests testdata fixtures __fixtures__ examples node_modules site-packages vendor target";
const SETTINGS: &str = "json yml yaml toml tfvars ini cfg conf properties env txt sh";
/// A larger file is data, not settings.
const SETTINGS_BYTES: u64 = 64 * 1024;

pub fn is_sample(from_root: &Path) -> bool {
    from_root.iter().any(|name| is_listed(SAMPLES, &name.to_string_lossy()))
}

pub fn is_settings(path: &Path) -> bool {
    let is_hidden = path.file_name().is_some_and(|name| name.to_string_lossy().starts_with('.'));
    is_hidden || path.extension().is_none_or(|end| is_listed(SETTINGS, &end.to_string_lossy()))
}

/// Whether a file has a credential in it that is not committed. This catches a person's local secrets under
/// names that no rule lists.
pub fn holds_local_credential(root: &Path, from_root: &Path) -> bool {
    let path = root.join(from_root);
    let is_settings = is_settings(&path);
    let assigns_secret = |line: &str| {
        let (key, value) = line.split_once(['=', ':']).unwrap_or_default();
        let value = value.trim_matches(['"', '\'', ' ', ',']);
        is_named_like_a_secret(key)
            && value.len() >= 8
            && !value.contains([' ', '$', '{'])
            && !value.contains("://")
            && value.contains(char::is_numeric)
            && value.contains(char::is_alphabetic)
    };
    let is_uncommitted = || {
        let pathspec = format!(":(literal){}", from_root.display());
        // Tracked code that an agent has edited may have had a made-up token in it all along.
        let states = if is_settings { "-om" } else { "-o" };
        let names = git::names_from(root, ["ls-files", "-z", states, "--", &pathspec]);
        !names.is_ok_and(|names| names.is_empty())
    };
    let has_secret = |text: String| match is_settings {
        true => has_known_secret(&text) || text.lines().any(assigns_secret),
        false => secrets::find(&text).is_some(),
    };
    !is_sample(from_root)
        && path.metadata().is_ok_and(|file| file.is_file() && file.len() <= SETTINGS_BYTES)
        && std::fs::read_to_string(&path).is_ok_and(has_secret)
        && is_uncommitted()
}

fn has_known_secret(text: &str) -> bool {
    secrets::find(text).is_some() || text.contains("PRIVATE KEY")
}

/// Whether a file that a rule names is sure to hold no credential, so that a search may include it.
pub fn holds_no_credential(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let may_be_secret: fn(&str, &str) -> bool = match &*name {
        // npm has a few fixed keys for credentials.
        ".npmrc" => |key, _| is_named_like_a_secret(key),
        // Any variable may hold a credential, so only a value that cannot be a secret passes.
        _ if name == ".envrc" || name == "terraform.tfvars" || name.ends_with(".env") => {
            |_, value| !is_listed("true false", value) && value.parse::<u16>().is_err()
        }
        _ if name.ends_with(".pem") => |_, _| false,
        _ => return false,
    };
    let assigns_secret = |line: &str| {
        let (key, value) = line.split_once('=').unwrap_or_default();
        let value = value.trim_matches(['"', '\'', ' ']);
        let is_variable = value.starts_with('$')
            && value
                .trim_matches(['$', '{', '}'])
                .chars()
                .all(|c| c.is_ascii_uppercase() || c == '_');
        !value.is_empty() && !is_variable && may_be_secret(key, value)
    };
    std::fs::read_to_string(path)
        .is_ok_and(|text| !has_known_secret(&text) && !text.lines().any(assigns_secret))
}
