//! What the search page is given: each page's words, and what governs each path.

use std::collections::{BTreeMap, HashMap};

use serde_json::json;

use super::catalog::{Record, SiteCatalog};
use super::public::Public;
use super::questions::ShownQuestion;

/// Returns a script rather than JSON, because a page opened from a file cannot fetch anything.
pub fn script(catalog: &SiteCatalog, questions: &[ShownQuestion]) -> String {
    let governed = &catalog.governed;
    let entry = |record: &Record| {
        let stated = record.positions.iter().chain(&record.why).map(|text| &**text);
        let text = Vec::from_iter(stated.chain([&*record.words])).join("\n");
        json!({"card": record.card, "text": text, "name": record.cite_as, "isProse": record.is_prose, "atRoot": governed.everywhere.get(&record.card.url)})
    };
    let question = |one: &ShownQuestion| json!({"card": one.card, "text": format!("{}\n{}", &*one.card.summary, one.context.as_deref().unwrap_or_default()), "name": ""});
    let entries: Vec<_> =
        catalog.records.iter().map(entry).chain(questions.iter().map(question)).collect();
    let places: HashMap<&str, usize> =
        catalog.records.iter().enumerate().map(|(at, record)| (&*record.card.url, at)).collect();
    let areas = governed.areas.iter().map(|area| {
        BTreeMap::from_iter(
            area.differences.iter().filter_map(|(url, here)| Some((places.get(&**url)?, here))),
        )
    });
    // Any other path is in the area of the nearest folder above it.
    let starts_an_area = |(path, area): &(&String, &usize)| {
        governed.folders.get(path.rsplit_once('/').map_or(".", |(folder, _)| folder)) != Some(area)
    };
    let paths = governed.folders.iter().filter(starts_an_area).chain(&governed.files);
    let paths: Vec<_> = paths.map(|(path, area)| (Public::new(path), area)).collect();
    let known = governed.folders.keys().chain(catalog.repository.files.keys());
    let known: Vec<u32> = known.map(|path| path_hash(path)).collect();
    format!(
        "window.siteData = {};\n",
        json!({"entries": entries, "areas": Vec::from_iter(areas), "paths": paths, "knownPaths": known})
    )
}

/// Lets the page tell whether a path exists without a list of every file's name. `search.js` computes it too.
fn path_hash(path: &str) -> u32 {
    path.encode_utf16().fold(0, |hash, unit| hash.wrapping_mul(31).wrapping_add(unit.into()))
}
