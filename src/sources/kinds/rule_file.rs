//! The rule files of Claude Code, Cursor, Copilot, Windsurf, Kiro and Cline.

use super::kind::{CandidateFile, SourceKind, StatusIn};
use crate::base::limits;
use crate::sources::artifact::{Caveat, Genre};
use crate::sources::scope;
use crate::sources::words::is_among;

const FOLDERS: &[&[&str]] = &[
    &[".claude", "rules"],
    &[".cursor", "rules"],
    &[".github", "instructions"],
    &[".windsurf", "rules"],
    &[".devin", "rules"],
    &[".kiro", "steering"],
    &[".clinerules"],
];
const FILES: &str = ".cursorrules .windsurfrules .clinerules copilot-instructions.md";
/// The front matter keys under which different agents list a rule file's globs.
const GLOB_KEYS: &[&str] = &["paths", "globs", "applyTo", "fileMatchPattern"];

pub fn recognise(file: &CandidateFile) -> Option<SourceKind> {
    let in_folder = FOLDERS.iter().find_map(|folders| file.place.depth_of(folders));
    let by_name = || is_among(file.place.file, FILES).then(|| file.place.visible_depth());
    let depth = in_folder.filter(|_| file.is_text()).or_else(by_name)?;
    let kind = SourceKind::new("rule file", Genre::Guide, StatusIn::FrontMatter, file);
    Some(limited(kind.within(file, depth), file))
}

/// Limits a guide of any kind as its front matter says.
pub fn limited(mut kind: SourceKind, file: &CandidateFile) -> SourceKind {
    let value = |key| file.tree.attribute(key).map(str::to_lowercase);
    let mode = value("trigger").or_else(|| value("inclusion"));
    let always = value("alwaysApply");
    if always.as_deref() == Some("true") || mode.as_deref().is_some_and(|m| m.starts_with("always"))
    {
        return kind;
    }
    let globs = GLOB_KEYS.iter().filter_map(|key| file.tree.attribute(key)).find(|v| !v.is_empty());
    if let Some(globs) = globs {
        if scope::entries(globs).count() > limits::GLOBS {
            let why = format!("it has over {} globs", limits::GLOBS);
            return SourceKind { caveat: Some(Caveat::Unreadable(why)), ..kind };
        }
        kind.scope = scope::of_globs(file.place.folder(kind.depth), globs);
    }
    let is_on_request = match mode {
        Some(mode) => globs.is_none() || !is_among(&mode, "glob filematch"),
        None => always.is_some() && globs.is_none(),
    };
    if is_on_request {
        kind.caveat = Some(Caveat::Advisory("its agent applies it only on request".to_owned()));
    } else if globs.is_none()
        && value("paths").is_some()
        && file.place.depth_of(&[".clinerules"]).is_some()
    {
        kind.caveat = Some(Caveat::Ignored("its list of paths is empty".to_owned()));
    }
    kind
}
