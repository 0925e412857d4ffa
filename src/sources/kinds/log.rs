//! A decision log: one file, whose entries each have a status of their own.

use super::adr;
use super::kind::{CandidateFile, SourceKind, StatusIn};
use crate::sources::artifact::Genre;
use crate::sources::entries::entry_series;
use crate::sources::name::is_index;
use crate::sources::part::Part;
use crate::sources::place::names_decisions;
use crate::sources::sections::{self, Section};
use crate::sources::status::Meaning;
use crate::sources::words::{is_among, is_number, name_words};
use crate::store::Citation;

pub fn recognise(file: &CandidateFile) -> Option<SourceKind> {
    let place = &file.place;
    let folder = adr::folder_depth(file);
    if !file.is_text() {
        return None;
    }
    let words = name_words(place.stem);
    let ids = entry_series(&Part::whole(file.text, file.tree));
    // `adr.md` is as likely to explain what a record is, and `decision-0007.md` is one record.
    let is_named = names_decisions(place.stem)
        && words.iter().any(|word| !is_among(word, "adr adrs madr decision") && !is_number(word));
    let is_titled = file.tree.title().is_some_and(names_decisions);
    let is_log = match folder {
        _ if place.name().is_numbered() => {
            // One record may compare others in a table, or give each a heading.
            let decides = |heading: &&str| sections::wholly(heading) == Some(Section::Decision);
            let is_one_record = file.tree.attribute("status").is_some()
                || file.tree.sections().filter(decides).count() == 1;
            folder.is_some() && ids.iter().filter(|id| *id == "adr").count() > 2 && !is_one_record
        }
        _ if is_named || (is_titled && ids.len() > 1) => true,
        // A record may number its own points, under its one status.
        Some(_) if !is_index(place.stem) && file.declared == Meaning::Unstated => {
            ids.len() > 1 || words.iter().all(|word| is_among(word, "log register"))
        }
        _ => false,
    };
    let kind = SourceKind::new("decision log", Genre::Adr, StatusIn::Entries, file);
    is_log.then(|| match folder {
        Some(depth) => {
            SourceKind { citation: Citation::adr(place.stem), ..kind.in_series(file, depth, true) }
        }
        None => kind.in_series(file, place.folders.len(), false),
    })
}
