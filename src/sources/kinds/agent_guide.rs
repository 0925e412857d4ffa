//! AGENTS.md and its relatives, which apply to the folder that they are in.

use super::kind::{CandidateFile, SourceKind, StatusIn};
use crate::sources::artifact::{Caveat, Genre};
use crate::sources::words::is_among;

pub const OVERRIDE: &str = "AGENTS.override.md";
const NAMES: &[&str] = &["AGENTS.md", "AGENT.md", "CLAUDE.md", "GEMINI.md", OVERRIDE];
const AGENTS_FOLDERS: &str = ".claude .gemini .codex .github .cursor .agents .agent .ai .junie";

pub fn is_agent_guide(file: &str) -> bool {
    NAMES.iter().any(|name| name.eq_ignore_ascii_case(file))
}

pub fn recognise(file: &CandidateFile) -> Option<SourceKind> {
    if !is_agent_guide(file.place.file) {
        return None;
    }
    // A guide directly in an agent's own folder, such as `.claude/`, applies to the folder above.
    let folders = &file.place.folders;
    let depth = folders.len()
        - usize::from(folders.last().is_some_and(|last| is_among(last, AGENTS_FOLDERS)));
    let mut kind = SourceKind::new("agent guide", Genre::Guide, StatusIn::FrontMatter, file)
        .within(file, depth);
    if file.context.is_overridden {
        kind.caveat = Some(Caveat::Ignored(format!("the {OVERRIDE} beside it replaces it")));
    }
    Some(kind)
}
