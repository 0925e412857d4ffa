//! Resolves a citation to the text that it names.

use schemars::JsonSchema;
use serde::Serialize;

use crate::base::Result;
use crate::base::git::Oid;
use crate::gate::run_report;
use crate::knowledge::{
    Force, Knowledge, Ladder, Source, cited_sources, entry_sources, force_at, overrulers_of,
    records_of,
};
use crate::store::Cited;
use crate::store::records::{self, Authority};
use crate::store::{Citation, Entry};

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Shown {
    /// The current citation. A queue entry that has been turned into a page is cited as that page.
    pub citation: Citation,
    pub path: String,
    pub blob: Option<Oid>,
    pub status: Option<String>,
    /// Null if the source cannot be cited.
    pub authority: Option<Authority>,
    /// Why the source is advisory, is overruled, or cannot be cited.
    pub reason: Option<String>,
    pub text: String,
}

/// Returns several texts if the citation names a folder, a file that this branch has changed, or a decision
/// that has been promoted to a record.
pub fn show(knowledge: &Knowledge, citation: &Citation) -> Result<Vec<Shown>> {
    if let Cited::Intent(run) = citation.target()
        && let Ok(run) = run_report(&knowledge.stores, run)
    {
        return Ok(vec![Shown {
            citation: citation.to_owned(),
            path: "intent.md".to_owned(),
            blob: None,
            status: None,
            authority: Some(Authority::Binding),
            reason: Some("for that run only".to_owned()),
            text: run.intent,
        }]);
    }
    knowledge.read(|ladder| match citation.target() {
        Cited::Decision { name, marker } => {
            let (rung, entry) = ladder.entry(name, &marker)?;
            let records = records_of(ladder, rung, &entry.decision.id)?;
            let records =
                records.iter().map(|record| shown(ladder, record, ladder.text_of(record)?));
            records.chain([decision(ladder, rung, &entry)]).collect()
        }
        Cited::Document(_) | Cited::Intent(_) => {
            let mut sources = cited_sources(ladder, citation, &[])?;
            // Show a decision log once, with the authority of its strongest entry.
            sources.dedup_by(|next, kept| {
                let is_same_file = (next.path(), next.blob()) == (kept.path(), kept.blob());
                if is_same_file && kept.force != Force::Binding && next.force.is_citable() {
                    std::mem::swap(next, kept);
                }
                is_same_file
            });
            sources.iter().map(|source| shown(ladder, source, ladder.text_of(source)?)).collect()
        }
    })
}

/// Shows the decision as the store's history supports it. A hand-edited file may say something else.
fn decision(ladder: &Ladder, rung: usize, entry: &Entry) -> Result<Shown> {
    let citation = ladder.cite_decision(rung, entry)?;
    let text = records::render(&entry.decision);
    match entry_sources(ladder, rung, entry, &[])?.first() {
        Some(source) => shown(ladder, source, text),
        None => Ok(Shown {
            citation,
            path: entry.files.keys().next().cloned().unwrap_or_else(|| entry.decision.path(false)),
            blob: entry.files.values().next().copied(),
            status: Some(entry.state().as_str().to_owned()),
            authority: None,
            reason: entry.breach.as_ref().map(ToString::to_string),
            text,
        }),
    }
}

fn shown(ladder: &Ladder, source: &Source, text: String) -> Result<Shown> {
    let force = force_at(ladder, source, &[])?;
    // A guide stays in force when some of its rules are overruled, so name the source that overrules them.
    let overruler = overrulers_of(ladder, source, &[])?.into_iter().next();
    let overruled = overruler.map(|other| format!("{} overrules it", other.citation));
    Ok(Shown {
        citation: source.citation.clone(),
        path: source.shown_path(),
        blob: Some(source.blob()),
        status: source.status.clone(),
        authority: force.authority(),
        reason: overruled.or_else(|| force.reason().map(str::to_owned)),
        text,
    })
}
