//! The stored format: pure parsing, rendering and joining. `docs/reference/format.md` is its specification.

mod block;
pub mod by_hand;
mod check_rule;
mod decision;
mod draft;
mod exception;
pub mod expiry;
mod fields;
mod format2;
mod ledger;
pub mod mail;
mod name;
mod note;
mod page;
mod pick;
pub mod reply;
pub mod settings;
pub mod shipd;
mod version;

#[cfg(test)]
mod properties;

pub use check_rule::{CheckRule, RuleKind};
pub use decision::{Closure, Decision, DecisionStanding, Folder, StoredQuestion};
pub use draft::Draft;
pub use exception::Exception;
pub use fields::{parse_list, render_list, without_escapes};
pub use ledger::Consultation;
pub use name::{Id, Slug};
pub use note::{Mention, Note};
pub use settings::{Format, List, Settings};
pub use version::{Authority, Stamp, Statement, Version, VersionInFile};

/// A file's parsed content, which may differ from the decision that history records.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct StoredFile {
    pub folder: Folder,
    /// The decision without its versions.
    pub decision: Decision,
    pub versions: Vec<VersionInFile>,
    /// Why a reply typed into the file is not an answer.
    pub undecided: Option<String>,
}

/// `format` is the format of the commit that wrote the file. The error describes what is wrong with the file.
pub fn parse(path: &str, text: &str, format: Format) -> Result<StoredFile, String> {
    let folder = Folder::of(path).ok_or("it is not in a folder of decisions")?;
    if let Some(index) = text.lines().position(|line| line.starts_with("<<<<<<< ")) {
        return Err(format!("line {} is a merge conflict marker", index + 1));
    }
    let (mut decision, mut versions) = match folder {
        Folder::Wiki => page::parse(path, text)?,
        Folder::Queue | Folder::Closed => block::parse(text, format)?,
    };
    let undecided = match folder {
        Folder::Queue => by_hand::read_block(&mut decision, &mut versions, text, format),
        Folder::Wiki => {
            by_hand::read_page(&decision, &mut versions, text, format);
            None
        }
        Folder::Closed => None,
    };
    Ok(StoredFile { folder, decision, versions, undecided })
}

pub fn render(decision: &Decision) -> String {
    match decision.folder() {
        Folder::Wiki => page::render(decision),
        Folder::Queue | Folder::Closed => block::render(decision),
    }
}
