//! Bases: other repositories whose decisions also apply to this repository, such as an organisation's.
//!
//! Cloned content must not choose which host is contacted, so a base named in the team's settings is read
//! only after the user accepts it.

use std::path::PathBuf;

use super::branch::Store;
use super::citation::Marker;
use super::records::Id;
use crate::base::git::{LocalFile, Repo};
use crate::base::paths::expand_home;
use crate::base::{Error, Result, text};

const ACCEPTED: &str = "oracle.acceptedBase";

pub struct Base {
    /// A path or a URL, as it was written.
    pub location: String,
    pub marker: Marker,
    /// The base's repository, or for a URL the local mirror that `sync` maintains.
    pub path: PathBuf,
    pub is_accepted: bool,
}

impl Base {
    /// The bases in the user's git config, followed by those in the team's settings.
    pub fn all_of(store: &Store) -> Vec<Self> {
        let repo = &store.repo;
        let mut locations = store.repo.config_all("oracle.base");
        // As in git's own multi-valued settings, an empty value clears the values before it.
        locations.drain(..locations.iter().rposition(String::is_empty).map_or(0, |last| last + 1));
        let accepted = [repo.config_all(ACCEPTED), locations.clone()].concat();
        // Ignore errors here: an unreadable store is reported when its decisions are read.
        locations.extend(store.named_bases().unwrap_or_default());
        let mut distinct: Vec<String> = Vec::new();
        for location in locations {
            if !distinct.iter().any(|known| bare(known) == bare(&location)) {
                distinct.push(location);
            }
        }
        let base = |location: &String| Self {
            marker: Marker::Base(name_among(location, &distinct)),
            path: match is_url(location) {
                true => repo.local_file(LocalFile::BaseMirror(Id::derive([location]).as_str())),
                false => repo.main_root().join(expand_home(location)),
            },
            is_accepted: accepted.iter().any(|one| bare(one) == bare(location)),
            location: location.clone(),
        };
        distinct.iter().map(base).collect()
    }

    pub fn is_mirrored(&self) -> bool {
        is_url(&self.location)
    }

    pub(super) fn open(&self, own: &Store) -> Result<Store> {
        let key = self.path.display().to_string();
        match self.is_mirrored() {
            true => Ok(Store {
                repo: Repo::open_mirror(&self.path)?,
                branch: own.branch.clone(),
                remote: None,
                key,
            }),
            false => Store::new(Repo::open(&self.path)?, key),
        }
    }

    /// The reason that this base cannot be read, if any.
    pub fn obstacle(&self) -> Option<Error> {
        if !self.is_accepted {
            let location = text::shell_word(&text::secrets::mask(&self.location));
            let error =
                Error::refused(format!("the team names {location}, and you have not accepted it"));
            let accept = format!("git config --global --add {ACCEPTED} {location}");
            Some(
                error.hint(format!(
                    "to read its decisions, run `{accept}`, and then `git oracle sync`"
                )),
            )
        } else if self.path.exists() {
            None
        } else if self.is_mirrored() {
            Some(Error::failure("it has not been fetched").hint("run `git oracle sync`"))
        } else {
            let error = Error::failure(format!("{} does not exist", self.path.display()));
            Some(error.hint("check git config oracle.base, and `git oracle config bases`"))
        }
    }
}

fn bare(location: &str) -> &str {
    location.trim_end_matches('/').trim_end_matches(".git").trim_end_matches('/')
}

/// A base's name: the fewest trailing parts of its location that make it unique. Empty if it is the only
/// base.
fn name_among(location: &str, all: &[String]) -> String {
    let is_unique = |count: &usize| {
        all.iter().filter(|other| ending(other, *count) == ending(location, *count)).count() == 1
    };
    match all.len() {
        1 => String::new(),
        _ => (1..=3)
            .find(is_unique)
            .map_or_else(|| Id::derive([location]).to_string(), |count| ending(location, count)),
    }
}

/// The last `count` parts of a location, in the form used in citations.
pub fn ending(location: &str, count: usize) -> String {
    let mut parts: Vec<&str> = bare(location).rsplit(['/', '\\', ':', '@']).take(count).collect();
    parts.reverse();
    parts.join("/").replace([' ', '(', ')'], "-")
}

/// Follows git's rule: a URL has a colon before any slash, unless the colon follows a drive letter.
fn is_url(location: &str) -> bool {
    location.split_once(':').is_some_and(|(head, _)| head.len() > 1 && !head.contains(['/', '\\']))
}

#[test]
fn a_base_is_named_by_what_tells_it_apart() {
    let all = ["git@a.invalid:acme/rules.git", "https://a.invalid/web/rules/", "../handbook"]
        .map(String::from);
    assert_eq!(
        all.each_ref().map(|one| name_among(one, &all)),
        ["acme/rules", "web/rules", "handbook"]
    );
    assert_eq!(name_among(&all[0], &all[..1]), "");
}
