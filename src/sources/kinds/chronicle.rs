//! Changelogs, licences and the like: long files of history or legal text.

use super::kind::CandidateFile;
use crate::sources::formats::Tree;
use crate::sources::translations::without_language;
use crate::sources::words::{date_in, is_among, is_number, name_words};

const NAMES: &str = "changelog changelogs changes history news releasenotes relnotes whatsnew \
    releasehistory versionhistory changeset changesets newsfragments license licence licenses \
    copying notice authors contributors";
/// If a longer name has one of these words, the headings decide: `CHANGELOG-API` is a changelog, but
/// `changelog-style` is not.
const HINTS: &str = "changelog changelogs changes history news release releases";

pub fn is_chronicle(file: &CandidateFile) -> bool {
    let place = &file.place;
    let stem = without_language(place.stem).unwrap_or(place.stem);
    let names = || place.folders.iter().copied().chain([stem]);
    let is_of_release = has_version(stem)
        && match &*unversioned(stem) {
            "" => place.folders.iter().any(|folder| is_among(&unversioned(folder), HINTS)),
            name => is_among(name, HINTS),
        };
    let is_hinted = || name_words(stem).iter().any(|word| is_among(word, HINTS));
    is_of_release
        || names().any(|name| is_among(&unversioned(name), NAMES))
        || (is_hinted() && lists_versions(file.tree))
}

/// The "changelog" of `CHANGELOG-v2.x` and of `changelog.d`.
fn unversioned(name: &str) -> String {
    let mut words = name_words(name);
    words.retain(|word| !is_number(word) && !is_among(word, "v x d rc alpha beta old archive"));
    words.concat()
}

fn has_version(text: &str) -> bool {
    let is_dotted = |w: &[u8]| w[0].is_ascii_digit() && w[1] == b'.' && w[2].is_ascii_digit();
    text.as_bytes().windows(3).any(is_dotted)
}

/// Whether most of the top-level headings contain a version or a date.
fn lists_versions(tree: &Tree) -> bool {
    let others = tree.blocks.iter().enumerate().filter(|(index, _)| Some(*index) != tree.title);
    let headings = others.filter_map(|(_, block)| Some((block.level()?, block.heading())));
    let top = headings.clone().map(|(level, _)| level).min();
    let outermost = headings.filter(|(level, _)| Some(*level) == top);
    let versions = outermost.clone().filter(|(_, h)| has_version(h) || date_in(h).is_some());
    2 * versions.count() > outermost.count()
}
