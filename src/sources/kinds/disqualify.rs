//! Reasons why a file of any kind states no decision: it is a template, a sample, or archived.

use super::kind::{CandidateFile, SourceKind, StatusIn};
use crate::sources::artifact::{Caveat, Genre};
use crate::sources::place::{Foreign, foreign};
use crate::sources::status::{Interpreter, Meaning, Status};
use crate::sources::status_words::{StatusWord, significant};
use crate::sources::words::{is_among, name_words};

/// Placeholders in the title of a template that has not been filled in.
const PLACEHOLDERS: &[&str] = &["short title", "nnnn", "xxxx", "{title}", "[title]", "{{"];

pub fn caveat(file: &CandidateFile, kind: &SourceKind) -> Option<Caveat> {
    if is_template(file, kind) {
        return Some(Caveat::Ignored("it is a template".to_owned()));
    }
    // Each client has a folder of its own for skills, and the plugin another.
    if file.place.depth_of(&["skills", env!("CARGO_PKG_NAME")]).is_some() {
        return Some(Caveat::Ignored("it is the oracle's own skill".to_owned()));
    }
    let is_asked_for = !file.context.named_by.is_empty()
        || !file.context.imported_by.is_empty()
        || file.context.is_confirmed();
    if let Some(original) = &file.context.translation_of
        && !is_asked_for
        && kind.status_in != StatusIn::FrontMatter
    {
        return Some(Caveat::Ignored(format!("it is a translation of {original}")));
    }
    (0..file.place.folders.len()).find_map(|depth| {
        let folder = ParentFolder { file, kind, depth };
        folder.left_out().or_else(|| folder.put_away())
    })
}

/// Makes a record advisory if its folder might be an archive. The name alone cannot tell: `old_notes/` may be
/// an archive, and `archive-search/` a topic.
pub fn doubt(file: &CandidateFile, kind: &SourceKind) -> Option<Caveat> {
    let is_dead = |word: &String| {
        let is_everyday = significant(word).iter().any(|t| t.meaning == Some(StatusWord::Stage));
        !is_everyday && Status::of_group(word, Interpreter::USUAL).meaning.is_dead()
    };
    // A package's records are limited to that package, whatever it is called.
    let package =
        file.package_depth(kind.collection.filter(|_| kind.genre.is_record())?.saturating_sub(1));
    let folder =
        (package..file.place.folders.len()).map(|depth| ParentFolder { file, kind, depth }).find(
            |folder| !folder.names_a_subject() && name_words(folder.name()).iter().any(is_dead),
        )?;
    Some(Caveat::Advisory(format!("it is in {}/, where records may be put away", folder.name())))
}

fn is_template(file: &CandidateFile, kind: &SourceKind) -> bool {
    let is_unnumbered = file.place.name().number.is_none_or(|number| number == 0);
    let title = file.tree.title().filter(|_| is_unnumbered).unwrap_or_default().to_lowercase();
    // An agent's rule about templates may well be called `template.md`.
    (file.place.is_template() && kind.status_in != StatusIn::FrontMatter)
        || PLACEHOLDERS.iter().any(|placeholder| title.contains(placeholder))
}

/// One of the folders above a file.
struct ParentFolder<'a> {
    file: &'a CandidateFile<'a>,
    kind: &'a SourceKind,
    depth: usize,
}

impl ParentFolder<'_> {
    fn name(&self) -> &str {
        self.file.place.folders[self.depth]
    }

    fn is_in_collection(&self) -> bool {
        self.kind.collection.is_some_and(|collection| self.depth >= collection)
    }

    /// Whether the folder is named after its topic. A capability, a package or a record's own folder may be
    /// called anything, even "drafts".
    fn names_a_subject(&self) -> bool {
        let place = &self.file.place;
        let is_own = place.has_own_folder() && self.depth + 1 == place.folders.len();
        match self.is_in_collection() {
            true => self.kind.genre == Genre::Spec || is_own,
            false => place.is_package(self.depth) || self.is_topic_of_rules(),
        }
    }

    /// Whether the folder groups rule files by topic, as in `.claude/rules/templates/`.
    fn is_topic_of_rules(&self) -> bool {
        self.kind.status_in == StatusIn::FrontMatter
            && self.depth > self.file.place.visible_depth()
            && Status::of_group(self.name(), Interpreter::USUAL).meaning == Meaning::Unstated
    }

    fn left_out(&self) -> Option<Caveat> {
        let name = self.name();
        // `com/example/` is a Java package.
        if self.depth > 0 && is_among(self.file.place.folders[self.depth - 1], "com org net") {
            return None;
        }
        let is_asked_for = |glob: &String| glob.split('/').any(|part| part == name);
        let what =
            match foreign(name).filter(|_| !self.file.context.named_by.iter().any(is_asked_for))? {
                Foreign::Sample if !self.is_in_collection() => "an example or test data",
                _ if self.names_a_subject() => return None,
                Foreign::Sample => "an example or test data",
                Foreign::Template => "a template",
                // `adr/vendor/` is about vendors, and `tests/AGENTS.md` about the tests.
                _ if self.is_in_collection() => return None,
                Foreign::Vendored => "vendored",
                Foreign::Test => self.kind.collection.map(|_| "test data")?,
            };
        Some(Caveat::LeftOut(format!("what is in {name}/ is {what}")))
    }

    fn put_away(&self) -> Option<Caveat> {
        let CandidateFile { place, context, .. } = self.file;
        let is_code = context.packages.iter().any(|package| package == place.folder(self.depth + 1))
            // A nested guide is about the code beside it, as in `src/mail/drafts/`.
            || (self.kind.status_in == StatusIn::FrontMatter && (1..place.code_depth()).contains(&self.depth));
        let holds_records =
            self.kind.collection.is_none_or(|collection| collection <= self.depth + 1);
        let is_put_away = match Status::of_group(self.name(), Interpreter::USUAL).meaning {
            Meaning::Open => holds_records,
            meaning => meaning.is_dead(),
        };
        (is_put_away && !is_code && !self.names_a_subject())
            .then(|| Caveat::PutAway(self.name().to_owned()))
    }
}
