//! The images that documents show. Each becomes one file of the site, however often it is shown.

use std::collections::HashMap;
use std::sync::LazyLock;

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};
use regex::Regex;

use super::links::{folder_of, shared_start};
use crate::base::git::{Oid, Repo};
use crate::site::SiteFiles;
use crate::site::history::Repository;
use crate::site::public::Public;
use crate::sources;
use crate::store::records::Id;

const KINDS: [&str; 6] = ["png", "jpg", "jpeg", "gif", "webp", "svg"];
const MOST_BYTES: usize = 10 << 20;
const IN_AN_ATTRIBUTE: &AsciiSet =
    &CONTROLS.add(b'"').add(b'#').add(b'%').add(b'&').add(b'<').add(b'>');

pub struct Images<'r> {
    repo: &'r Repo,
    repository: &'r Repository,
    /// The paths of the repository's images, by file name.
    by_name: HashMap<&'r str, Vec<&'r str>>,
    /// The site file made for each blob, or `None` if the blob cannot be shown.
    known: HashMap<Oid, Option<String>>,
    files: SiteFiles,
}

impl<'r> Images<'r> {
    pub fn of(repo: &'r Repo, repository: &'r Repository) -> Self {
        let mut by_name: HashMap<_, Vec<_>> = HashMap::new();
        for path in repository.files.keys().filter(|path| KINDS.contains(&&*kind_of(path))) {
            by_name.entry(path.rsplit('/').next().unwrap_or(path)).or_default().push(&**path);
        }
        Self { repo, repository, by_name, known: HashMap::new(), files: SiteFiles::new() }
    }

    pub fn into_files(self) -> SiteFiles {
        self.files
    }

    /// The site's file for the image that the document at `from` names.
    pub fn file_for(&mut self, from: &str, target: &str) -> Option<String> {
        let own = self.repository.path_in(target).map(|path| format!("/{path}"));
        let target = own.as_deref().or(Some(target).filter(|target| !target.contains("//")))?;
        let target = percent_decode_str(target.split(['?', '#']).next()?).decode_utf8().ok()?;
        let exact = sources::resolve(folder_of(from), &target);
        // A documentation site serves its images from a folder of its own.
        let ending = format!("/{}", target.trim_start_matches(['.', '/']));
        let candidates = self.by_name.get(target.rsplit('/').next()?)?.iter().copied();
        let path = candidates
            .filter(|path| Some(*path) == exact.as_deref() || path.ends_with(&ending))
            .max_by_key(|path| (Some(*path) == exact.as_deref(), shared_start(path, from)))?;
        let blob = self.repository.files[path];
        if !self.known.contains_key(&blob) {
            let file = self.copy(blob, &kind_of(path));
            self.known.insert(blob, file);
        }
        self.known[&blob].clone()
    }

    fn copy(&mut self, blob: Oid, kind: &str) -> Option<String> {
        let bytes = self.repo.has_object(blob).then(|| self.repo.blob(blob).ok())??;
        if bytes.len() > MOST_BYTES || bytes.starts_with(b"version https://git-lfs") {
            return None;
        } else if kind == "svg" {
            return self.add_svg(&String::from_utf8_lossy(&bytes));
        }
        let name = format!("i-{}.{kind}", blob.short());
        self.files.insert(name.clone(), bytes);
        Some(name)
    }

    /// Adds an SVG, wrapped in an outer SVG that shows it as an image. An SVG runs its scripts when it is
    /// opened directly, but not when it is shown as an image.
    pub fn add_svg(&mut self, svg: &str) -> Option<String> {
        static PATTERNS: LazyLock<[Regex; 3]> = LazyLock::new(|| {
            [
                // A drawing program keeps its own source in `content`.
                r#"(?s)<!--.*?-->|<metadata.*?</metadata>|\scontent="[^"]*""#,
                r"<svg\b[^>]*>",
                r#"\s(width|height|viewBox)=["']([0-9a-z., -]+)["']"#,
            ]
            .map(|pattern| Regex::new(pattern).expect("the pattern is valid"))
        });
        let [hidden, root, size] = &*PATTERNS;
        let svg = Public::new(&hidden.replace_all(svg, ""));
        let sizes: HashMap<_, _> = size
            .captures_iter(root.find(&svg)?.as_str())
            .map(|found| found.extract())
            .map(|(_, [name, value])| (name, value))
            .collect();
        let in_box = sizes
            .get("viewBox")
            .map(|all| Vec::from_iter(all.split([' ', ',']).filter(|number| !number.is_empty())));
        let length = |name, at: usize| {
            sizes
                .get(name)
                .copied()
                .or(in_box.as_ref().and_then(|all| all.get(at).copied()))
                .unwrap_or("300")
        };
        let width = length("width", 2);
        let height = length("height", 3);
        let [right, bottom] =
            [width, height].map(|length| length.trim_end_matches(char::is_alphabetic));
        let drawing = utf8_percent_encode(&svg, IN_AN_ATTRIBUTE);
        let frame = format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {right} {bottom}"><image width="100%" height="100%" href="data:image/svg+xml;charset=utf-8,{drawing}"/></svg>"#
        );
        let name = format!("i-{}.svg", Id::derive([&frame]));
        self.files.insert(name.clone(), frame.into_bytes());
        Some(name)
    }
}

fn kind_of(path: &str) -> String {
    path.rsplit('.').next().unwrap_or_default().to_lowercase()
}
