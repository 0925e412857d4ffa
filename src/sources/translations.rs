//! Detects which documents are translations of another document.
//!
//! A path alone never makes a document a translation: the original must be in the tree too. A document marked
//! as English is always read, since most questions are in English.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::place::{Place, names_documentation};
use super::words::is_among;

const LANGUAGES: &str = "en de fr es pt nl ru ja jp ko kr zh cn tw vi sv hu";
/// Language codes that also name a department, a country or a programming language, as in `docs/it/`.
const AMBIGUOUS: &str = "it id hr uk ua cs pl tr no nb da fi ar fa he hi th el ro bg sk sl sr ca \
    bn ta te ur ms az ka lt lv et br";
/// Folders of translations. Their language subfolders may be laid out differently from the originals.
const FOLDERS: &str = "i18n l10n locale locales translation translations lang langs";

/// A document whose path names a language.
struct Marked<'a> {
    path: &'a str,
    language: String,
    /// The path without the language and the extension. All language versions of a page share this path.
    page: String,
    mark: LanguageMark,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum LanguageMark {
    /// As in `i18n/de/`.
    AmongTranslations,
    /// As in `README.it.md` or `docs/de/`.
    Plain,
    /// As in `user-id.md` or `regions/de/`. Counts only if the page also has a version that is marked as
    /// English, or plainly marked as a translation.
    Doubtful,
}

/// Each translation, and its original.
pub fn originals(documents: &BTreeSet<String>) -> BTreeMap<String, String> {
    let marked: Vec<Marked> = documents.iter().filter_map(|path| Marked::of(path)).collect();
    if marked.is_empty() {
        return BTreeMap::new();
    }
    let foreign: BTreeSet<&str> =
        marked.iter().filter(|m| !m.is_english()).map(|m| m.path).collect();
    let mut by_page = HashMap::new();
    let mut by_name = HashMap::new();
    for path in documents.iter().map(String::as_str).filter(|path| !foreign.contains(path)) {
        by_page.entry(without_extension(path)).or_insert(path);
        by_name.entry(Place::new(path).stem).or_insert(path);
    }
    let mut translated = BTreeSet::new();
    let english = marked.iter().filter(|one| one.is_english());
    for one in english.chain(marked.iter().filter(|one| one.mark != LanguageMark::Doubtful)) {
        by_page.entry(&one.page).or_insert(one.path);
        translated.insert(&one.page);
    }
    let original = |one: &Marked| {
        let same_page = by_page.get(&*one.page).filter(|_| translated.contains(&one.page));
        let same_name = by_name
            .get(Place::new(one.path).stem)
            .filter(|_| one.mark == LanguageMark::AmongTranslations);
        let original = same_page.filter(|path| **path != one.path).or(same_name)?;
        Some((one.path.to_owned(), (*original).to_owned()))
    };
    marked.iter().filter(|one| !one.is_english()).filter_map(original).collect()
}

/// The `README` of `README.de` and of `README_zh-CN`.
pub fn without_language(stem: &str) -> Option<&str> {
    let mut ends = stem.match_indices(['.', '_', '-']).map(|(at, _)| at);
    ends.find(|at| *at > 0 && language(&stem[at + 1..]).is_some()).map(|at| &stem[..at])
}

impl<'a> Marked<'a> {
    fn of(path: &'a str) -> Option<Self> {
        let place = Place::new(path);
        Self::by_folder(&place).or_else(|| Self::by_name(&place))
    }

    fn by_folder(place: &Place<'a>) -> Option<Self> {
        let mut folders = place.folders.iter().enumerate();
        let (at, language) = folders.find_map(|(at, folder)| Some((at, language(folder)?)))?;
        let parent = at.checked_sub(1).map(|above| place.folders[above].to_lowercase());
        let is_plain = place.folders[at].len() > 2
            || (is_among(&language, LANGUAGES)
                && parent.as_deref().is_none_or(names_documentation));
        let mark = match parent {
            Some(parent) if is_among(&parent, FOLDERS) => LanguageMark::AmongTranslations,
            _ if is_plain => LanguageMark::Plain,
            _ => LanguageMark::Doubtful,
        };
        let page = [&place.folders[..at], &place.folders[at + 1..], &[place.stem]].concat();
        Some(Self { path: place.path, language, page: page.join("/"), mark })
    }

    fn by_name(place: &Place<'a>) -> Option<Self> {
        let name = without_language(place.stem)?;
        let suffix = &place.stem[name.len()..];
        let language = language(&suffix[1..])?;
        let is_plain = suffix.starts_with('.') || is_among(&language, LANGUAGES);
        let page = [&place.folders[..], &[name]].concat().join("/");
        let mark = if is_plain { LanguageMark::Plain } else { LanguageMark::Doubtful };
        Some(Self { path: place.path, language, page, mark })
    }

    fn is_english(&self) -> bool {
        self.language == "en"
    }
}

/// The "pt" of `pt`, `pt-BR` and `pt_br`.
fn language(tag: &str) -> Option<String> {
    let tag = Some(tag).filter(|tag| tag.len() <= 7)?.to_lowercase();
    let (language, region) = tag.split_once(['-', '_']).unwrap_or((&tag, ""));
    let is_region = region.is_empty()
        || region == language
        || is_among(region, "us gb br cn tw hk jp kr mx ua ir vn cz se hans hant latn 419");
    let is_language = is_among(language, LANGUAGES) || is_among(language, AMBIGUOUS);
    (is_language && is_region).then(|| language.to_owned())
}

fn without_extension(path: &str) -> &str {
    path.rsplit_once('.').map_or(path, |(page, _)| page)
}

#[test]
fn a_translation_has_an_original() {
    // The paths after the `|` are the expected translations.
    for tree in [
        "README.md | README.it.md README_zh-CN.md README-ja.rst",
        "docs/setup.md docs/ko/only-here.md | docs/ko/setup.md docs/pt_BR/setup.md docs/it/setup.md",
        "docs/source/en/setup.md | docs/source/de/setup.md docs/source/uk/setup.md",
        "site/docs/setup.mdx | site/i18n/pl/plugin-docs/current/setup.md",
        "docs/de/setup.md | docs/fr/setup.md",
        "README.md README.en.md |",
        "README.md docs/de/setup.md i18n/fr/guide.md |",
        "docs/README.md docs/it/README.md docs/hr/README.md user.md user-id.md |",
        "regions/README.md regions/de/README.md regions/fr/README.md |",
    ] {
        let paths =
            |list: &str| list.split_whitespace().map(str::to_owned).collect::<BTreeSet<_>>();
        let found: BTreeSet<String> =
            originals(&paths(&tree.replace('|', ""))).into_keys().collect();
        assert_eq!(found, paths(tree.split_once('|').unwrap().1), "{tree}");
    }
}
