//! Checks a finding's evidence against the files in the plan's folder. Nothing outside that folder is read.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::review::{Evidence, says_nothing};
use crate::base::paths::real_path;
use crate::base::{Context, Error, Result, limits, text};

pub struct Plan {
    root: PathBuf,
    /// A cache of each file's normalised lines, or of the reason why the file cannot be read.
    read: BTreeMap<String, Result<Vec<String>, &'static str>>,
}

impl Plan {
    pub fn at(folder: &Path) -> Self {
        Self { root: real_path(folder), read: BTreeMap::new() }
    }

    pub fn mark(&mut self, evidence: &mut Evidence) {
        let Some(mut file) = evidence.file() else { return };
        // A reviewer's path may include the plan's folder itself, or its parents.
        let splits = file.rmatch_indices('/').map(|(at, _)| file.split_at(at));
        if let Some((_, inside)) =
            splits.filter(|_| !self.root.join(&file).exists()).find(|(folder, _)| {
                self.root.ends_with(folder) && !folder.is_empty() || *folder == "plan"
            })
        {
            file = inside[1..].to_owned();
        }
        if !self.read.contains_key(&file) {
            let lines = self.text_of(&file).map(|text| text.lines().map(comparable).collect());
            self.read.insert(file.clone(), lines);
        }
        evidence.problem = match &self.read[&file] {
            Ok(lines) => problem_with(evidence, lines),
            Err(problem) => Some((*problem).to_owned()),
        };
        evidence.verified = Some(evidence.problem.is_none());
    }

    /// Every text file that is not hidden, by its path in the folder.
    pub fn whole(&self) -> Result<BTreeMap<String, String>> {
        let mut files = BTreeMap::new();
        let mut folders = vec![String::new()];
        let mut bytes = 0;
        while let Some(folder) = folders.pop() {
            for entry in fs::read_dir(self.root.join(&folder)).context("read the plan")?.flatten() {
                let name = entry.file_name().to_string_lossy().into_owned();
                if name.starts_with('.') {
                    continue;
                }
                let path = format!("{folder}{name}");
                bytes += path.len();
                if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                    folders.push(path + "/");
                } else if let Ok(text) = self.text_of(&path) {
                    bytes += text.len();
                    files.insert(path, text);
                }
                if bytes > limits::PLAN_BYTES {
                    return Err(Error::refused(format!(
                        "the plan is over {} bytes long",
                        limits::PLAN_BYTES
                    )));
                }
            }
        }
        Ok(files)
    }

    fn text_of(&self, file: &str) -> Result<String, &'static str> {
        let path = real_path(&self.root.join(file));
        if !self.root.is_dir() {
            return Err("the plan's folder was not found");
        }
        if !path.starts_with(&self.root) {
            return Err("the file is outside the plan's folder, and was not read");
        }
        match fs::symlink_metadata(&path).ok().filter(fs::Metadata::is_file) {
            None => Err("the file is not in the plan"),
            Some(found) if found.len() > limits::FILE_BYTES => {
                Err("the file is too large to check")
            }
            Some(_) => fs::read(path)
                .ok()
                .and_then(|bytes| text::decode(&bytes).ok())
                .ok_or("the file cannot be read as text"),
        }
    }
}

fn problem_with(evidence: &Evidence, lines: &[String]) -> Option<String> {
    let Some(spans) = evidence.spans() else {
        return Some("the range does not name lines".to_owned());
    };
    if spans.iter().any(|&[first, last]| first == 0 || last > lines.len()) {
        return Some(format!(
            "the lines are not in the file, which has {}",
            text::count(lines.len(), "line")
        ));
    }
    let excerpt = evidence.excerpt.as_deref().filter(|excerpt| !says_nothing(excerpt))?;
    let cited: String =
        spans.iter().map(|&[first, last]| lines[first - 1..last].concat()).collect();
    match holds(&lines.concat(), excerpt) {
        _ if !spans.is_empty() && holds(&cited, excerpt) => None,
        true if spans.is_empty() => None,
        true => Some("the excerpt is in the file, but not at those lines".to_owned()),
        false => Some("the excerpt is not in the file".to_owned()),
    }
}

/// Whether `text` contains `excerpt`, in which an ellipsis stands for omitted text.
fn holds(text: &str, excerpt: &str) -> bool {
    let excerpt = excerpt.replace('…', "...").replace("[...]", "...");
    let mut parts = excerpt.split("...").map(comparable);
    parts.try_fold(text, |rest, part| Some(&rest[rest.find(&part)? + part.len()..])).is_some()
}

/// Removes what reviewers do not copy exactly: spacing, case, emphasis and quotation marks.
fn comparable(text: &str) -> String {
    let is_kept = |c: &char| !c.is_whitespace() && !"*_`\\\"'“”‘’".contains(*c);
    text.to_lowercase().chars().filter(is_kept).collect()
}
