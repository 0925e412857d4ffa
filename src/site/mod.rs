//! The site: what the team has decided, as static pages for people who open no terminal.
//!
//! Standing, scope and findings come from the operations behind `list`, `pending` and `audit`, and are only
//! rendered here. The site shows only this repository's own store and documents.

mod card;
mod catalog;
mod documents;
mod folder;
mod governed;
mod history;
mod pages;
mod public;
mod questions;
mod search_data;
mod server;
mod versions;

use std::collections::BTreeMap;

use crate::base::Result;
use crate::knowledge::Knowledge;
use crate::upkeep::{self, Pairs};
use crate::{deciding, sharing};
use catalog::SiteCatalog;

pub use folder::{Published, write};
pub use server::SiteServer;

/// The site's files by name. All are in one folder, so relative links work wherever the site is hosted.
pub type SiteFiles = BTreeMap<String, Vec<u8>>;

pub fn build(knowledge: &Knowledge) -> Result<SiteFiles> {
    let stores = &knowledge.stores;
    let waiting = deciding::pending_questions(stores)?;
    let findings = upkeep::audit(knowledge, Pairs::ListClosest)?;
    let has_store = stores.read(|snapshot| Ok(snapshot.exists()))?;
    let log = if has_store { sharing::log(stores, None, usize::MAX)? } else { Vec::new() };
    let mut catalog =
        knowledge.read(|ladder| SiteCatalog::read(ladder, stores.own.remote.as_deref(), &log))?;
    let questions = questions::shown(&waiting, &mut catalog);
    let mut files = documents::render_all(stores.repo(), &mut catalog);
    files.extend(pages::render(&catalog, &questions, &findings)?);
    Ok(files)
}
