//! What a path says about its file.

use super::name::{Name, is_series, stem_of};
use super::words::{is_among, is_number, name_words, words};

/// A name denotes a set of decisions if it has one of these words, and its other words are numbers or in
/// [`AROUND_DECISIONS`].
const DECISIONS: &str = "adr adrs madr madrs decision decisions decisionlog entscheidung \
    entscheidungen architekturentscheidungen designentscheidungen decisiones decisoes decisioni \
    besluiten beslissingen beslut beslutninger decyzje решения 决策 决策记录 架构决策 架构决策记录 \
    意思決定 意思決定記録 決定記録 설계결정 의사결정 결정";
const AROUND_DECISIONS: &str = "record records log logs register registry journal history \
    architecture architectural arch design technical tech engineering product project key any \
    team org doc docs of and d de di du des da arquitectura arquitetura architettura architektur \
    registro registros techniques tecnicas addendum";
/// Names of documentation folders, which say nothing about what their documents apply to.
const DOCUMENTATION: &str = "doc docs documentation documents dokumentation documentacion wiki \
    website site www handbook book manual guide guides architecture design meta content notes \
    knowledge planning governance spec specs contributing";
/// Workspace folders. Each subfolder is a package, whatever it is called.
const WORKSPACES: &str = "packages apps services crates libs modules plugins components \
    projects microservices extensions contexts domains";
const SAMPLES: &str = "example examples sample samples demo demos fixture fixtures testdata \
    testrepos snapshots cookiecutter";
const TEMPLATES: &str = "template templates boilerplate scaffold scaffolds skeleton";
const VENDORED: &str = "vendor vendored vendors nodemodules thirdparty 3rdparty sitepackages \
    bowercomponents external extern externals pods venv";
const TESTS: &str = "test tests";

#[derive(Debug, Clone)]
pub struct Place<'a> {
    pub path: &'a str,
    pub folders: Vec<&'a str>,
    pub file: &'a str,
    /// The file's name without its extension.
    pub stem: &'a str,
}

/// Why a folder's contents do not count as the repository's own documents.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Foreign {
    Sample,
    Template,
    Vendored,
    Test,
}

impl<'a> Place<'a> {
    pub fn new(path: &'a str) -> Self {
        let mut folders: Vec<&str> = path.split('/').collect();
        let file = folders.pop().unwrap_or_default();
        let stem = file.rsplit_once('.').map(|(stem, _)| stem).filter(|stem| !stem.is_empty());
        Self { path, folders, file, stem: stem.unwrap_or(file) }
    }

    /// The path made of the first `depth` folders.
    pub fn folder(&self, depth: usize) -> &'a str {
        let length: usize = self.folders[..depth].iter().map(|folder| folder.len() + 1).sum();
        &self.path[..length.saturating_sub(1)]
    }

    pub fn parent(&self) -> &'a str {
        self.folder(self.folders.len())
    }

    /// The folder, two deep at most, in which general documentation is counted against its limit.
    pub fn area(&self) -> &'a str {
        self.folder(self.folders.len().min(2))
    }

    /// How many folders are above the first occurrence of the sequence `names`, ignoring case.
    pub fn depth_of(&self, names: &[&str]) -> Option<usize> {
        let is_it = |run: &[&str]| run.iter().zip(names).all(|(a, b)| a.eq_ignore_ascii_case(b));
        self.folders.windows(names.len()).position(is_it)
    }

    /// How many folders are above the first hidden folder: `web/.claude/` applies to `web`.
    pub fn visible_depth(&self) -> usize {
        self.folders.iter().take_while(|folder| !folder.starts_with('.')).count()
    }

    /// How many leading folders name code, rather than a place for documents.
    pub fn code_depth(&self) -> usize {
        let is_code = |(depth, folder): &(usize, &&str)| {
            !folder.starts_with('.')
                && !self.opens_antora_module(*depth)
                && (!names_documentation(folder)
                    || (self.is_package(*depth)
                        && !is_among(&folder.to_lowercase(), DOCUMENTATION)))
        };
        self.folders.iter().enumerate().take_while(is_code).count()
    }

    /// Antora keeps a site's AsciiDoc in `modules/<name>/pages/`, where a module is no package.
    fn opens_antora_module(&self, depth: usize) -> bool {
        self.file.ends_with(".adoc") && matches!(self.folders[depth..], ["modules", _, "pages", ..])
    }

    /// Whether the folder at `depth` is directly inside a workspace folder such as `packages/`.
    pub fn is_package(&self, depth: usize) -> bool {
        depth > 0 && is_among(self.folders[depth - 1], WORKSPACES)
    }

    pub fn name(&self) -> Name {
        Name::parse(stem_of(self.path))
    }

    /// Whether the file represents its folder, as `0009-queues/README.md` does.
    pub fn has_own_folder(&self) -> bool {
        self.folders.last().is_some_and(|folder| *folder == stem_of(self.path))
    }

    /// Whether the file is named as a template: `adr-template` is, but `0007-use-template-engine` is not.
    pub fn is_template(&self) -> bool {
        let stem = stem_of(self.path);
        let words = name_words(stem);
        let is_cue = |word: &String| {
            is_among(
                word,
                "template tmpl vorlage modele plantilla modelo sjabloon шаблон 模板 テンプレート 템플릿",
            )
        };
        let is_blank = |word: &String| {
            word.starts_with("yyyy")
                || (word.len() >= 3 && ["x", "n"].iter().any(|c| word.replace(c, "").is_empty()))
        };
        let is_filler = |word: &String| {
            is_cue(word)
                || is_number(word)
                || is_series(word)
                || word.len() <= 2
                || is_among(word, AROUND_DECISIONS)
                || is_among(word, "short long minimal bare full spec epic plan tasks new")
        };
        let name = Name::parse(stem);
        let is_real = name.is_dated || name.number.is_some_and(|number| number > 0);
        words.iter().take(3).any(is_blank)
            || match is_real {
                true => name.words.iter().any(is_cue) && name.words.iter().all(is_filler),
                false => {
                    words
                        .iter()
                        .rev()
                        .find(|word| word.len() > 2 || is_cue(word))
                        .is_some_and(is_cue)
                        || (words.iter().any(is_cue)
                            && (name.number == Some(0) || words.iter().all(is_filler)))
                }
            }
    }
}

/// Whether a name denotes a set of decisions, in any spelling: `ADRs`, `.decisions`,
/// `Architecture-Decision-Record`, `09_design_decisions`.
pub fn names_decisions(name: &str) -> bool {
    let words = name_words(name);
    let is_known = |word: &String| {
        is_among(word, DECISIONS) || is_among(word, AROUND_DECISIONS) || is_number(word)
    };
    words.iter().all(is_known) && words.iter().any(|word| is_among(word, DECISIONS))
}

pub fn names_documentation(folder: &str) -> bool {
    words(folder).iter().any(|word| is_among(word, DOCUMENTATION))
}

pub fn foreign(folder: &str) -> Option<Foreign> {
    let words = name_words(folder);
    // `0012-sign-the-examples` is a title.
    if words.len() > 3 && !folder.contains("{{") {
        return None;
    }
    let joined = words.concat();
    let last = words.last()?;
    let is_edge = |list| is_among(last, list) || is_among(&words[0], list);
    if is_edge(SAMPLES) || joined == "testdata" || folder.contains("{{") {
        Some(Foreign::Sample)
    } else if is_among(last, TEMPLATES) {
        Some(Foreign::Template)
    } else if is_among(&joined, VENDORED) {
        Some(Foreign::Vendored)
    } else {
        is_among(last, TESTS).then_some(Foreign::Test)
    }
}

/// Resolves `target` relative to `folder`. Returns `None` if the path leaves the repository.
pub fn resolve(folder: &str, target: &str) -> Option<String> {
    let from = if target.starts_with('/') { "" } else { folder };
    let mut parts = Vec::new();
    for part in from.split('/').chain(target.split(['/', '\\'])) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            _ => parts.push(part),
        }
    }
    Some(parts.join("/"))
}

pub fn common_folders(one: &str, other: &str) -> usize {
    let folders = |path| Place::new(path).folders;
    folders(one).into_iter().zip(folders(other)).take_while(|(a, b)| a == b).count()
}

/// The folders above a path, the nearest first and the root last.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    path.rmatch_indices('/').map(|(end, _)| &path[..end]).chain([""])
}
