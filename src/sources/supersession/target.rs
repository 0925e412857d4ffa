//! Resolves a reference to one of the records that it might mean.

use serde::{Deserialize, Serialize};

use crate::sources::name::{Name, slug, stem_of};
use crate::sources::place::common_folders;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum ReferenceTarget {
    /// From the root of the repository.
    Path(String),
    Url(String),
    /// The slug of a file's stem or of a title.
    Name(String),
    Number {
        series: Option<String>,
        number: u32,
    },
}

/// What a record can be referred to by.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct RecordName {
    /// The folder that holds all the records of its series, in subfolders or not.
    pub collection: String,
    pub series: Vec<String>,
    pub number: Option<u32>,
    pub names: Vec<String>,
}

impl RecordName {
    /// A title may give the series and the number that the file's name lacks.
    pub fn add_title(&mut self, title: Option<&str>) {
        let name = Name::parse(title.unwrap_or_default());
        self.number = self.number.or(name.number);
        self.series.extend(name.series);
        self.names.extend((name.words.len() > 1).then(|| name.words.join("-")));
        self.names.dedup();
    }

    /// The keys of every [`ReferenceTarget`] that may refer to this record.
    pub fn keys(&self) -> impl Iterator<Item = String> {
        self.names.iter().cloned().chain(self.number.map(|number| format!("#{number}")))
    }
}

/// A record, and the path of its file.
pub type Located<'a> = (&'a RecordName, &'a str);

impl ReferenceTarget {
    pub fn key(&self) -> String {
        match self {
            Self::Path(path) | Self::Url(path) => slug(stem_of(path)),
            Self::Name(name) => name.clone(),
            Self::Number { number, .. } => format!("#{number}"),
        }
    }

    pub fn number(&self) -> Option<u32> {
        match self {
            Self::Number { number, .. } => Some(*number),
            _ => Name::parse(&self.key()).number,
        }
    }

    /// Resolves a reference written in `from`, among the `records` that share its key. Returns the indexes of
    /// the matches, and whether the match is certain.
    pub fn choose(&self, from: Located, records: &[Located]) -> (Vec<usize>, bool) {
        fn bare(path: &str) -> String {
            let stem = stem_of(path);
            path[..path.rfind(stem).unwrap_or(0) + stem.len()].to_lowercase()
        }
        let all = 0..records.len();
        let exact: Vec<usize> = match self {
            Self::Path(path) => all.clone().filter(|&i| bare(records[i].1) == bare(path)).collect(),
            Self::Url(url) => all
                .clone()
                .filter(|&i| bare(url).ends_with(&format!("/{}", bare(records[i].1))))
                .collect(),
            _ => Vec::new(),
        };
        if !exact.is_empty() {
            return (exact, true);
        }
        let is_of_series = |&index: &usize| match self {
            Self::Number { series: Some(series), .. } => records[index].0.series.contains(series),
            Self::Number { series: None, .. } => records[index].0.collection == from.0.collection,
            _ => true,
        };
        // A broken link still shows where the record used to be.
        let near = if let Self::Path(path) = self { path } else { from.1 };
        let nearness = |&index: &usize| {
            let (identity, path) = records[index];
            (identity.collection == from.0.collection, common_folders(near, path))
        };
        let mut chosen: Vec<usize> =
            all.filter(is_of_series).filter(|&i| records[i] != from).collect();
        let nearest = chosen.iter().map(nearness).max();
        chosen.retain(|index| Some(nearness(index)) == nearest);
        let is_beside = nearest.is_some_and(|(is_beside, _)| is_beside);
        let is_certain = match self {
            Self::Url(_) => false,
            Self::Name(_) => chosen.len() == 1 && (is_beside || records.len() == 1),
            Self::Path(_) | Self::Number { .. } => chosen.len() == 1 && is_beside,
        };
        (chosen, is_certain)
    }
}
