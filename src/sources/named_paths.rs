//! The paths that a record names in its front matter, as its scope.
//!
//! A wrong scope hides a record where it should apply, and the same keys also list people, teams and
//! components. So an entry counts only if it is unmistakably a path, or exists in the repository.

use serde::{Deserialize, Serialize};

use super::formats::DocumentFormat;
use super::name::{Name, stem_of};
use super::place::{Place, resolve};
use super::scope::{self, split_glob};
use super::words::{is_among, name_words};
use crate::base::limits;
use crate::base::yaml::{Node, Value};

/// Under these keys, even a bare word may be a folder.
const PATH_KEYS: &str = "path paths file files glob globs pattern patterns dir directory \
    affectedfiles affectedpaths";
const OTHER_KEYS: &str = "affects appliesto scope";

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct NamedPath {
    /// The globs that the entry may mean: relative to the record's package first, then to the root.
    readings: Vec<String>,
    is_excepted: bool,
}

/// Where a record is.
pub struct RecordLocation<'a> {
    pub place: &'a Place<'a>,
    /// The folders of the record's package and of its series.
    pub package: &'a str,
    pub series: &'a str,
}

/// What the keys and lists above an entry say of it.
#[derive(Clone, Copy, Default)]
struct EntryContext {
    is_path: bool,
    is_excepted: bool,
}

/// The paths named in front matter. Empty if there are too many, since a subset would be a wrong scope.
pub fn of(front_matter: &[(String, Node)], origin: &RecordLocation) -> Vec<NamedPath> {
    let mut entries = Vec::new();
    for (key, node) in front_matter {
        let key = name_words(key).concat();
        let is_path = is_among(&key, PATH_KEYS);
        // Site generators use `path` for a page's address, and templates use `pattern` for a design.
        if (is_path && key.ends_with('s') && key != "patterns") || is_among(&key, OTHER_KEYS) {
            gather(node, EntryContext { is_path, is_excepted: false }, &mut entries);
        }
    }
    if entries.len() > limits::GLOBS {
        return Vec::new();
    }
    entries.into_iter().filter_map(|(entry, under)| NamedPath::new(entry, under, origin)).collect()
}

fn gather<'n>(node: &'n Node, under: EntryContext, entries: &mut Vec<(&'n str, EntryContext)>) {
    match &node.value {
        Value::Null => {}
        Value::Text(list) => entries.extend(scope::entries(list).map(|entry| (entry, under))),
        Value::List(items) => items.iter().for_each(|item| gather(item, under, entries)),
        Value::Map(pairs) => {
            let text = |key| node.get(key).and_then(Node::text);
            let is_other = text("type").or(text("kind")).is_some_and(|k| !is_among(k, PATH_KEYS));
            if is_other || text("repo").is_some() {
                return;
            }
            for (key, value) in pairs {
                let excludes = is_among(key, "exclude excludes except");
                let is_excepted = under.is_excepted || excludes || text("negate") == Some("true");
                if excludes || is_among(key, PATH_KEYS) || is_among(key, "include includes") {
                    gather(value, EntryContext { is_path: true, is_excepted }, entries);
                }
            }
        }
    }
}

impl NamedPath {
    fn new(entry: &str, under: EntryContext, origin: &RecordLocation) -> Option<Self> {
        let glob = entry.strip_prefix('!').unwrap_or(entry);
        let is_bare_word = !glob.contains(['/', '.', '*']);
        if (is_bare_word && !under.is_path) || glob.starts_with('@') || glob.contains(':') {
            return None;
        }
        let mut readings = if glob.starts_with("../") {
            vec![resolve(origin.place.parent(), glob)?]
        } else {
            [scope::within(origin.package, glob), scope::within("", glob)].to_vec()
        };
        readings.dedup();
        // A record's diagrams and related records are not part of its scope.
        let is_of_records = |path: &String| {
            let is_record =
                DocumentFormat::of(path).is_some() && Name::parse(stem_of(path)).is_numbered();
            !path.contains('*') && (is_record || path.starts_with(&format!("{}/", origin.series)))
        };
        let is_excepted = under.is_excepted || glob.len() < entry.len();
        (scope::glob(glob).is_ok() && !readings.iter().any(is_of_records))
            .then_some(Self { readings, is_excepted })
    }

    /// The glob that the entry means in a tree, or `None` if the entry is not a path.
    fn glob(&self, exists: impl Fn(&str) -> bool) -> Option<&String> {
        let is_there = |glob: &&String| {
            let (fixed, _) = split_glob(glob);
            // A record may well name a file that is yet to be written.
            let folder = fixed.rsplit_once('/').filter(|(_, file)| file.contains('.'));
            !fixed.is_empty() && (exists(fixed) || folder.is_some_and(|(folder, _)| exists(folder)))
        };
        let is_unmistakable = |glob: &&String| {
            (glob.contains("**") || glob.contains("*.")) && !glob.contains(char::is_whitespace)
        };
        let as_written = self.readings.last().filter(is_unmistakable);
        self.readings.iter().find(is_there).or(as_written.and(self.readings.first()))
    }
}

/// The scope of a record that names `paths`, and would otherwise have `usual`.
pub fn scope(paths: &[NamedPath], usual: &[String], exists: impl Fn(&str) -> bool) -> Vec<String> {
    let globs = |are_excepted: bool| {
        let these = paths.iter().filter(move |path| path.is_excepted == are_excepted);
        these.filter_map(|path| path.glob(&exists))
    };
    let mut scope: Vec<String> = globs(false).cloned().collect();
    if scope.is_empty() || scope.iter().any(|glob| scope::is_everything(glob)) {
        scope = usual.to_vec();
    }
    scope.extend(globs(true).map(|glob| format!("!{glob}")));
    scope
}
