//! How a repository names and lays out its decision records, inferred from its latest record.

use std::collections::BTreeMap;

use regex_lite::Regex;

use crate::base::Result;
use crate::knowledge::{Force, Ladder, Source, artifact_sources};
use crate::sources::{Genre, stem_of};

const USUAL_FOLDER: &str = "docs/decisions";

pub struct HouseStyle {
    pub folder: String,
    /// The latest record's file stem, the rest of its path after that, its title and its text.
    stem: String,
    pub ending: String,
    title: String,
    pub text: String,
    /// The status word for an accepted record. `None` if the records have no status.
    pub accepted: Option<String>,
    /// The file stems that the folder's records already use, on any branch.
    pub taken: Vec<String>,
}

impl HouseStyle {
    /// The style of the records in `folder`, or else in the folder that has the most records.
    pub fn of(ladder: &Ladder, folder: Option<&str>) -> Result<Self> {
        let mut by_folder: BTreeMap<String, Vec<Source>> = BTreeMap::new();
        let mut paths = Vec::new();
        for source in artifact_sources(ladder, &[])? {
            paths.extend(source.base().is_none().then(|| source.path().to_owned()));
            // Skip scoped records, such as a package's, which apply only in that package.
            let is_record = source.artifact().is_some_and(|one| {
                one.genre == Genre::Adr
                    && one.entry.is_none()
                    && !one.is_ignored()
                    && one.scope.is_empty()
            });
            if is_record && source.base().is_none() {
                by_folder.entry(split(source.path())[0].to_owned()).or_default().push(source);
            }
        }
        let fullest =
            by_folder.iter().max_by_key(|(_, records)| records.len()).map(|(folder, _)| &**folder);
        let folder = folder.or(fullest).unwrap_or(USUAL_FOLDER).to_owned();
        let records = by_folder.remove(&folder).unwrap_or_default();
        let mut taken: Vec<String> =
            records.iter().map(|record| stem_of(record.path()).to_owned()).collect();
        // A prefixed series, such as `pep-0008`, may continue its numbering in sibling folders.
        if let Some((parent, _)) = folder
            .rsplit_once('/')
            .filter(|_| taken.iter().all(|stem| stem.starts_with(char::is_alphabetic)))
        {
            taken.extend(
                paths
                    .iter()
                    .filter(|path| path.starts_with(parent) && !records.is_empty())
                    .map(|path| stem_of(path).to_owned()),
            );
        }
        let order = |record: &&Source| {
            (
                record.force == Force::Binding,
                digits_in(stem_of(record.path())),
                record.path().to_owned(),
            )
        };
        let Some(latest) = records.iter().max_by_key(order) else {
            let [stem, ending, title, text] =
                ["0000-a", ".md", "0. A", "## Status"].map(str::to_owned);
            return Ok(Self {
                folder,
                stem,
                ending,
                title,
                text,
                accepted: Some("Accepted".to_owned()),
                taken,
            });
        };
        let [_, stem, ending] = split(latest.path()).map(str::to_owned);
        let is_plain =
            |label: &&str| latest.force == Force::Binding && label.chars().all(char::is_alphabetic);
        let accepted = latest
            .status
            .as_deref()
            .map(|label| Some(label).filter(is_plain).unwrap_or("Accepted").to_owned());
        let title = latest.artifact().and_then(|one| one.title.clone()).unwrap_or_default();
        Ok(Self { folder, stem, ending, title, text: ladder.text_of(latest)?, accepted, taken })
    }

    /// The file stem and the title of the next record, which was decided on `day`.
    pub fn next(&mut self, name: &str, title: &str, day: &str) -> (String, String) {
        let name = name.replace(
            '-',
            if self.stem.matches('_').count() > self.stem.matches('-').count() { "_" } else { "-" },
        );
        let named = match (
            opening(&self.stem, r"^\d{4}(-?)\d\d-?\d\d([-_ ]?)"),
            opening(&self.stem, r"^([A-Za-z]{0,8}[-_ ]?)(\d+)([-_ .]*)"),
        ) {
            (Some(date), _) => {
                (format!("{}{}{name}", day.replace('-', &date[0]), date[1]), title.to_owned())
            }
            (_, Some(numbered)) => {
                let ours = self.taken.iter().filter(|stem| stem.starts_with(&numbered[0]));
                let number = ours.filter_map(|stem| digits_in(stem)).max().unwrap_or(0) + 1;
                let like = |parts: &[String]| {
                    let width = if parts[1].starts_with('0') { parts[1].len() } else { 0 };
                    format!("{}{number:0width$}{}", parts[0], parts[2])
                };
                let heading = opening(&self.title, r"^([\[A-Za-z]{0,8}[-_ ]?)(\d+)([-–—\].: ]+)");
                let stem =
                    if numbered[2].is_empty() { like(&numbered) } else { like(&numbered) + &name };
                (stem, heading.map(|parts| like(&parts)).unwrap_or_default() + title)
            }
            _ => (name, title.to_owned()),
        };
        self.taken.push(named.0.clone());
        named
    }
}

/// Splits a record's path into folder, stem and ending: `.md`, or `/README.md` if it has its own folder.
fn split(path: &str) -> [&str; 3] {
    let stem = stem_of(path);
    let (folder, rest) = path.rsplit_once(stem).unwrap_or_default();
    [folder.trim_end_matches('/'), stem, rest]
}

/// The capture groups of `pattern`, if it matches `text`.
fn opening(text: &str, pattern: &str) -> Option<Vec<String>> {
    let found = Regex::new(pattern).ok()?.captures(text)?;
    Some(found.iter().skip(1).flatten().map(|part| part.as_str().to_owned()).collect())
}

fn digits_in(stem: &str) -> Option<u64> {
    stem.split(|c: char| !c.is_ascii_digit()).find(|part| !part.is_empty())?.parse().ok()
}
