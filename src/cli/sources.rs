//! The output of `status --sources`.

use std::collections::{BTreeMap, BTreeSet};

use super::console::{Console, Exit};
use crate::base::Result;
use crate::base::text::{abridge, count, one_line, shell_word};
use crate::knowledge::Knowledge;
use crate::setup::{self, FolderReport, SourceReport, SourceStanding, by_folder};
use crate::store::records::Authority;

/// If a folder has more likely sources than this, one glob for the folder is suggested instead of each file.
const FILES_NAMED: usize = 3;

pub fn run(knowledge: &Knowledge, console: &Console) -> Result<Exit> {
    let has_store = setup::shared_settings(&knowledge.stores).is_ok();
    console.emit(&setup::documents(knowledge)?[..], |reports| {
        let named =
            reports.iter().filter(|r| !r.is_prose() || r.standing == SourceStanding::Unreadable);
        let sections = [
            named.map(source_line).collect(),
            titled("By folder:", by_folder(reports).iter().map(folder_line).collect()),
            titled("Statuses that are not understood:", unknown_status_lines(reports)),
            titled("Likely sources that do not bind:", left_out_lines(reports, has_store)),
        ];
        let sections: Vec<Vec<String>> = sections.into_iter().filter(|s| !s.is_empty()).collect();
        match sections.is_empty() {
            true => vec!["No documents are committed".to_owned()],
            false => sections.join(&String::new()),
        }
    })
}

fn titled(title: &str, lines: Vec<String>) -> Vec<String> {
    let title = (!lines.is_empty()).then(|| title.to_owned());
    title.into_iter().chain(lines.iter().map(|line| format!("  {line}"))).collect()
}

fn source_line(source: &SourceReport) -> String {
    let standing = match source.authority {
        Some(Authority::Binding) => "binding",
        Some(Authority::Advisory) => "advisory",
        None => "ignored",
    };
    let entry =
        source.entry.as_ref().map(|entry| format!(", {}", abridge(entry, 60))).unwrap_or_default();
    let reason = source.reason.as_ref().map(|reason| format!(": {reason}")).unwrap_or_default();
    format!(
        "{standing:<9}{}",
        one_line(&format!("{} ({}{entry}){reason}", source.citation, source.path))
    )
}

fn folder_line(FolderReport { folder, kind, counts }: &FolderReport) -> String {
    let counted = counts.iter().map(|(standing, count)| {
        let name = match standing {
            SourceStanding::InForce => "in force",
            SourceStanding::Dead => "dead",
            SourceStanding::NotUnderstood => "not understood",
            SourceStanding::Advisory => "advisory",
            SourceStanding::Conflict => "in conflict",
            SourceStanding::Ignored => "ignored",
            SourceStanding::Unreadable => "unreadable",
        };
        format!("{count} {name}")
    });
    let folder = if folder.is_empty() { "." } else { folder };
    one_line(&format!("{folder}/ as {kind}: {}", counted.collect::<Vec<_>>().join(", ")))
}

fn unknown_status_lines(reports: &[SourceReport]) -> Vec<String> {
    let mut labels: BTreeMap<&str, usize> = BTreeMap::new();
    for report in reports.iter().filter(|report| report.standing == SourceStanding::NotUnderstood) {
        *labels.entry(report.status.as_deref().unwrap_or_default()).or_default() += 1;
    }
    let line = |(label, records): (&&str, &usize)| {
        format!("\"{}\" in {}", abridge(label, 60), count(*records, "record"))
    };
    let remedy = "say what a word means with `git oracle config accepted_statuses --add <word>`, or dead_statuses";
    labels.iter().map(line).chain((!labels.is_empty()).then(|| remedy.to_owned())).collect()
}

/// Without a store there are no shared settings, so the suggested command sets this clone's git config.
fn left_out_lines(reports: &[SourceReport], has_store: bool) -> Vec<String> {
    let command = if has_store {
        "git oracle config sources --add"
    } else {
        "git config --add oracle.source"
    };
    let mut globs: BTreeMap<String, (BTreeSet<&str>, &str)> = BTreeMap::new();
    let of_folder =
        |glob: &str| Some(format!("{}/*.{}", glob.rsplit_once('/')?.0, glob.rsplit_once('.')?.1));
    let mut beside: BTreeMap<Option<String>, usize> = BTreeMap::new();
    reports
        .iter()
        .flat_map(|r| &r.take_in)
        .for_each(|glob| *beside.entry(of_folder(glob)).or_default() += 1);
    for report in reports {
        let Some(glob) = &report.take_in else { continue };
        let is_one_of_many = !glob.contains('*') && beside[&of_folder(glob)] > FILES_NAMED;
        let glob = of_folder(glob).filter(|_| is_one_of_many).unwrap_or_else(|| glob.clone());
        let why = report.reason.as_deref().filter(|_| report.authority.is_none());
        globs
            .entry(glob)
            .or_insert((BTreeSet::new(), why.unwrap_or("advisory")))
            .0
            .insert(&report.path);
    }
    let line = |(glob, (paths, why)): (String, (BTreeSet<&str>, &str))| {
        format!(
            "{command} {}  # {}; {}",
            shell_word(&glob),
            count(paths.len(), "file"),
            one_line(why)
        )
    };
    globs.into_iter().map(line).collect()
}
