//! Writes the site into a folder, and touches only the files that it has written there itself.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;

use crate::base::{Context, Error, Result, files};

/// The file that lists the files written, one per line.
const MANIFEST: &str = ".git-oracle-site";

#[derive(Debug, Serialize, JsonSchema)]
pub struct Published {
    pub index: PathBuf,
    pub files: usize,
}

pub fn write(site: &BTreeMap<String, Vec<u8>>, folder: &Path) -> Result<Published> {
    let attempt = format!("write the site to {}", folder.display());
    let manifest = folder.join(MANIFEST);
    fs::create_dir_all(folder).context(&attempt)?;
    let listed =
        String::from_utf8_lossy(&files::read(&manifest).context(&attempt)?.unwrap_or_default())
            .into_owned();
    let listed: BTreeSet<&str> = listed.lines().collect();
    let present = fs::read_dir(folder)
        .context(&attempt)?
        .flatten()
        .filter_map(|entry| entry.file_name().into_string().ok());
    let (ours, others): (BTreeSet<String>, BTreeSet<String>) =
        present.partition(|name| listed.contains(&**name));
    if let Some(name) = others.iter().find(|name| site.contains_key(*name)) {
        return Err(Error::refused(format!(
            "{} was not written by git oracle",
            folder.join(name).display()
        ))
        .hint("move it away, or name another folder with --out"));
    }
    let list = |names: BTreeSet<&String>| {
        files::write(
            &manifest,
            names.into_iter().fold(String::new(), |all, name| all + name + "\n").as_bytes(),
            files::PLAIN,
        )
    };
    // Write the manifest first, so that the next run may replace whatever an interrupted run leaves.
    list(ours.iter().chain(site.keys()).collect()).context(&attempt)?;
    ours.par_iter().try_for_each(|name| fs::remove_file(folder.join(name))).context(&attempt)?;
    site.par_iter()
        .try_for_each(|(name, content)| fs::write(folder.join(name), content))
        .context(&attempt)?;
    list(site.keys().collect()).context(&attempt)?;
    Ok(Published {
        index: std::path::absolute(folder).context(&attempt)?.join("index.html"),
        files: site.len(),
    })
}
