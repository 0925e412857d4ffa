//! The repository around the documents: its files, when each was added, and its address on a forge.

use std::collections::{BTreeMap, HashMap};

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use super::public::Public;
use crate::base::Result;
use crate::base::git::{Addition, Oid, Repo};
use crate::sharing::ForgeProject;

const IN_A_PATH: &AsciiSet = &CONTROLS.add(b' ').add(b'#').add(b'?').add(b'%').add(b'"');

#[derive(Default)]
pub struct Repository {
    pub name: Public,
    /// The files of the commit whose documents are binding.
    pub files: BTreeMap<String, Oid>,
    pub additions: HashMap<String, Addition>,
    /// The forge's URL prefix for viewing files. `tip` is the revision to view.
    forge: Option<String>,
    tip: String,
}

impl Repository {
    pub fn read(repo: &Repo, tip: Option<Oid>, remote: Option<&str>) -> Result<Self> {
        let url = remote.and_then(|name| repo.config(&format!("remote.{name}.url")));
        let project =
            url.and_then(|url| ForgeProject::at(&url)).filter(|project| project.host.contains('.'));
        let folder = repo.main_root().file_name().map(|name| name.to_string_lossy().into_owned());
        let name = project.as_ref().and_then(|project| project.path.rsplit('/').next());
        let forge = project.as_ref().map(|ForgeProject { host, path }| {
            let routes = [("github", "blob"), ("gitlab", "-/blob")];
            let route = routes
                .iter()
                .find(|(forge, _)| host.contains(forge))
                .map_or("src", |(_, route)| route);
            format!("https://{host}/{path}/{route}/")
        });
        let mut read = Self {
            name: Public::new(name.or(folder.as_deref()).unwrap_or_default()),
            forge,
            ..Self::default()
        };
        if let Some(tip) = tip {
            let files = repo.files_at(repo.commit(tip)?.tree, "")?.into_iter();
            read.files = files.filter_map(|file| Some((file.path, file.new?))).collect();
            // A partial clone may lack old trees. Documents then have no date of addition.
            read.additions = repo.additions(tip).unwrap_or_default();
            read.tip = tip.to_string();
        }
        Ok(read)
    }

    /// The forge's URL for a file or folder, at the commit whose documents are binding.
    pub fn url_of(&self, path: &str) -> Option<Public> {
        self.url_at(&self.tip, path)
    }

    pub fn url_at(&self, revision: &str, path: &str) -> Option<Public> {
        Public::url(&format!(
            "{}{revision}/{}",
            self.forge.as_ref()?,
            utf8_percent_encode(path, IN_A_PATH)
        ))
    }

    /// Extracts the path from a forge link to this repository's `main`, `master` or `HEAD`.
    pub fn path_in<'u>(&self, url: &'u str) -> Option<&'u str> {
        let (branch, path) = url.strip_prefix(self.forge.as_deref()?)?.split_once('/')?;
        ["main", "master", "HEAD"].contains(&branch).then_some(path)
    }

    pub fn has(&self, path: &str) -> bool {
        let folder = format!("{path}/");
        path.is_empty()
            || self.files.contains_key(path)
            || self
                .files
                .range(folder.clone()..)
                .next()
                .is_some_and(|(file, _)| file.starts_with(&folder))
    }
}
