//! Which committed files are sources, what each is cited as, and at which commit they bind.

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use serde::{Deserialize, Serialize};

use crate::document::Genre;
use crate::error::{Error, Result};
use crate::git::{Oid, Repo};

pub const ADR_DIR_FILE: &str = ".adr-dir";

const EXTENSIONS: &[&str] = &["md", "markdown", "mdx", "mdc", "rst", "adoc", "txt"];
const ADR_FOLDERS: &[&str] = &[
    "adr",
    "adrs",
    ".adr",
    "decisions",
    "decision-records",
    "decision-log",
    "architecture-decisions",
    "architectural-decisions",
    "architecture-decision-records",
    "architectural-decision-records",
];
const GUIDES: &[&str] = &[
    "contributing",
    "style",
    "styleguide",
    "style-guide",
    "code-style",
    "coding-style",
    "codestyle",
    "coding-standards",
    "coding-guidelines",
    "conventions",
    "coding-conventions",
];
/// These apply to the folder that they are in.
const AGENT_GUIDES: &[&str] = &["agents", "claude", "gemini"];
/// Someone else's code, or samples of it, whose documents decide nothing here.
const FOREIGN_FOLDERS: &[&str] = &[
    "node_modules",
    "vendor",
    "third-party",
    "thirdparty",
    "fixtures",
    "testdata",
    "testrepos",
    "__fixtures__",
    "site-packages",
];
const VOID_FOLDERS: &[&str] = &[
    "superseded",
    "rejected",
    "deprecated",
    "archive",
    "archived",
    "draft",
    "drafts",
    "proposed",
    "template",
    "templates",
];

/// What a path says about its file.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Artifact {
    pub citation: String,
    pub genre: Genre,
    /// The folder that a nested guide is limited to.
    pub folder: Option<String>,
    /// Why it states no position, whatever is in it.
    pub ignored: Option<String>,
}

impl Artifact {
    pub fn scope(&self) -> Vec<String> {
        self.folder.iter().map(|folder| format!("{}/**", globset::escape(folder))).collect()
    }
}

pub struct Locator {
    globs: GlobSet,
    /// What `.adr-dir` files point to.
    adr_folders: Vec<String>,
}

impl Locator {
    /// A glob that does not parse is left out; [`glob`] reports it where it is set.
    pub fn new(globs: &[String], adr_folders: Vec<String>) -> Self {
        Self { globs: glob_set(globs), adr_folders }
    }

    pub fn locate(&self, path: &str) -> Option<Artifact> {
        let (folder, file) = path.rsplit_once('/').unwrap_or(("", path));
        let (stem, extension) = file.rsplit_once('.').unwrap_or((file, ""));
        let is_added = self.globs.is_match(path);
        if !is_added && !EXTENSIONS.iter().any(|known| known.eq_ignore_ascii_case(extension)) {
            return None;
        }
        let folders: Vec<String> = folder.split('/').map(comparable).collect();
        let is_in = |names: &[&str]| folders.iter().any(|folder| names.contains(&&**folder));
        let name = comparable(stem);
        let artifact = |citation, genre| Artifact { citation, genre, folder: None, ignored: None };
        let is_named_adr =
            |root: &String| path.strip_prefix(root).is_some_and(|r| r.starts_with('/'));

        let mut found = if AGENT_GUIDES.contains(&&*name) && extension.eq_ignore_ascii_case("md") {
            Artifact { folder: scope_of(folder), ..artifact(format!("doc/{path}"), Genre::Guide) }
        } else if let Some((citation, genre)) = in_spec_folder(path) {
            artifact(citation, genre)
        } else if is_in(ADR_FOLDERS) || self.adr_folders.iter().any(is_named_adr) {
            let is_index = matches!(&*name, "readme" | "index" | "-index" | "toc" | "summary");
            // A record that has a folder of its own is that folder's README.
            let own_folder =
                folder.rsplit('/').next().filter(|f| is_index && f.contains(char::is_numeric));
            let mut record = artifact(format!("adr/{}", own_folder.unwrap_or(stem)), Genre::Adr);
            record.ignored =
                (is_index && own_folder.is_none()).then(|| "it is an index".to_owned());
            record
        } else if GUIDES.contains(&&*name) || path == ".github/copilot-instructions.md" {
            let folder = scope_of(folder).filter(|_| !is_in(&["docs", "doc", "documentation"]));
            Artifact { folder, ..artifact(format!("doc/{path}"), Genre::Guide) }
        } else if is_added {
            artifact(format!("doc/{path}"), Genre::Guide)
        } else {
            return None;
        };

        if is_template(&name) {
            found.ignored = Some("it is a template".to_owned());
        } else if let Some(void) = folders.iter().find(|folder| VOID_FOLDERS.contains(&&***folder))
            && !found
                .citation
                .split('/')
                .skip(1)
                .take(1)
                .any(|slug| slug == void && found.genre == Genre::Spec)
        {
            found.ignored = Some(format!("it is in a folder named {void}"));
        } else if is_in(FOREIGN_FOLDERS) && !is_added {
            found.ignored = Some("it is in vendored code or test data".to_owned());
        }
        Some(found)
    }
}

/// `verified/<capability>`, `epic/<slug>` and `research/<slug>`.
fn in_spec_folder(path: &str) -> Option<(String, Genre)> {
    let parts: Vec<&str> = path.split('/').collect();
    let lower: Vec<String> = parts.iter().map(|part| part.to_lowercase()).collect();
    let start = usize::from(matches!(&*lower[0], "docs" | ".shipd" | "openspec"));
    let (kind, genre) = match (&*lower[0], lower.get(start)?.as_str()) {
        ("openspec", "specs") => ("verified", Genre::Spec),
        ("openspec", _) => return None,
        (_, "verified") => ("verified", Genre::Spec),
        (_, "epic" | "epics") => ("epic", Genre::Epic),
        (_, "research") => ("research", Genre::Research),
        _ => return None,
    };
    let slug = match parts.get(start + 1..)? {
        [file] => file.rsplit_once('.').map_or(*file, |(stem, _)| stem),
        [folder, ..] => folder,
        [] => return None,
    };
    Some((format!("{kind}/{slug}"), genre))
}

/// A guide in `.github/` or `.claude/` speaks for the folder above.
fn scope_of(folder: &str) -> Option<String> {
    let visible: Vec<&str> = folder.split('/').take_while(|part| !part.starts_with('.')).collect();
    Some(visible.join("/")).filter(|folder| !folder.is_empty())
}

/// `adr-template` is one, and `0007-use-template-engine` is not.
fn is_template(name: &str) -> bool {
    let words: Vec<&str> = name.split(['-', '.']).filter(|word| !word.is_empty()).collect();
    let is_filler = |word: &&str| {
        word.trim_start_matches("adr").chars().all(|c| matches!(c, '0' | 'x' | 'n'))
            || [
                "madr", "template", "decision", "record", "short", "long", "minimal", "bare",
                "full", "spec", "epic",
            ]
            .contains(word)
    };
    words.contains(&"template") && words.iter().all(is_filler)
}

fn comparable(name: &str) -> String {
    let name = name.to_lowercase();
    if name == "node_modules" || name.starts_with("__") {
        name
    } else {
        name.replace(['_', ' '], "-")
    }
}

/// `*` stays within a folder, as in git's pathspecs with `glob`.
pub fn glob(pattern: &str) -> Result<globset::Glob> {
    let pattern = pattern.trim_start_matches("./").trim_matches('/');
    GlobBuilder::new(pattern).literal_separator(true).build().map_err(|error| {
        Error::usage(format!("{pattern:?} is not a glob: {}", error.kind()))
            .hint("write it like docs/**/*.md")
    })
}

fn glob_set(patterns: &[String]) -> GlobSet {
    let mut set = GlobSetBuilder::new();
    for glob in patterns.iter().filter_map(|pattern| glob(pattern).ok()) {
        set.add(glob);
    }
    set.build().unwrap_or_default()
}

/// Whether `pattern` covers `path` or a folder above it. A pattern with no `/` matches at any depth.
pub fn covers(pattern: &str, path: &str) -> bool {
    let Ok(glob) = glob(pattern) else { return false };
    let matcher = glob.compile_matcher();
    let inside = format!("{path}/x");
    let folders = inside.match_indices('/').map(|(end, _)| &inside[..end]);
    folders.into_iter().any(|folder| {
        let name = folder.rsplit('/').next().unwrap_or(folder);
        matcher.is_match(folder) || (!pattern.contains('/') && matcher.is_match(name))
    }) || (pattern.ends_with("/**") && matcher.is_match(&inside))
}

/// The commits that artifacts are read at.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Revisions {
    /// Its name, for people.
    pub name: String,
    pub binding: Option<Oid>,
    pub head: Option<Oid>,
}

impl Revisions {
    pub fn find(repo: &Repo, store_remote: Option<&str>) -> Result<Self> {
        let head = repo.read_ref("HEAD")?;
        if let Some(name) = repo.config("oracle.artifactRev") {
            let binding = repo.resolve(&name).ok_or_else(|| {
                Error::failure(format!("oracle.artifactRev is {name}, which is not a commit"))
                    .hint("fetch it, or change it with `git config oracle.artifactRev <rev>`")
            })?;
            return Ok(Self { name, binding: Some(binding), head });
        }
        let remotes = repo.remotes();
        let known = ["upstream", "origin"].into_iter().chain(store_remote);
        for remote in known.chain(remotes.iter().map(String::as_str)) {
            for branch in ["HEAD", "main", "master", "trunk"] {
                if remotes.iter().any(|name| name == remote)
                    && let Some(tip) = repo.read_ref(&format!("refs/remotes/{remote}/{branch}"))?
                {
                    return Ok(Self {
                        name: format!("{remote}/{branch}"),
                        binding: Some(tip),
                        head,
                    });
                }
            }
        }
        Ok(Self { name: "HEAD".to_owned(), binding: head, head })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_get_their_citations() {
        let locator = Locator::new(&["handbook/*.md".into()], vec!["notes/choices".into()]);
        for (path, citation) in [
            ("verified/checkout/spec.md", Some("verified/checkout")),
            (".shipd/epics/reviews/epic.md", Some("epic/reviews")),
            ("docs/research/images.md", Some("research/images")),
            ("openspec/specs/auth/spec.md", Some("verified/auth")),
            ("services/api/doc/ADR/0004-DNS.MD", Some("adr/0004-DNS")),
            ("docs/adr/0009-queues/README.md", Some("adr/0009-queues")),
            ("notes/choices/1-x.md", Some("adr/1-x")),
            ("web/AGENTS.md", Some("doc/web/AGENTS.md")),
            ("docs/style_guide.md", Some("doc/docs/style_guide.md")),
            ("handbook/a.md", Some("doc/handbook/a.md")),
            ("handbook/deep/a.md", None),
            ("src/research/notes.md", None),
            ("docs/adr/diagram.png", None),
            ("README.md", None),
        ] {
            assert_eq!(
                locator.locate(path).map(|found| found.citation).as_deref(),
                citation,
                "{path}"
            );
        }
    }

    #[test]
    fn templates_indexes_and_foreign_documents_are_ignored() {
        let is_ignored = |path| Locator::new(&[], vec![]).locate(path).unwrap().ignored.is_some();
        for path in
            ["adr/0000-template.md", "adr/README.md", "adr/drafts/1-x.md", "vendor/x/AGENTS.md"]
        {
            assert!(is_ignored(path), "{path}");
        }
        assert!(!is_ignored("adr/0007-use-template-engine.md"));
    }

    #[test]
    fn a_pattern_covers_what_is_under_it() {
        for (pattern, path, expected) in [
            ("web/**", "web/src/a.ts", true),
            ("web/**", "web", true),
            ("web", "web/a.ts", true),
            ("web/", "web/a.ts", true),
            ("*.sql", "db/1.sql", true),
            ("web/**", "website/a.ts", false),
            ("src/*.rs", "src/git/a.rs", false),
        ] {
            assert_eq!(covers(pattern, path), expected, "{pattern} {path}");
        }
    }
}
