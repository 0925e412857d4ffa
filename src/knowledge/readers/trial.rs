//! The self-test that a model must pass to be used as a reader: one decided question, and one near miss.

use super::model::ModelReader;
use super::reader::{Proposal, Reader};
use crate::base::git::Oid;
use crate::base::model::Model;
use crate::base::{Error, Result};
use crate::knowledge::inquiry::Inquiry;
use crate::knowledge::source::{Candidate, Source};
use crate::sources::{Passage, Role};

const PASSAGES: [&str; 2] = [
    "Release notes are written in English.",
    "All images, thumbnails included, go to the CDN bucket and never into the database.",
];

impl ModelReader<'_> {
    pub fn try_out(model: &Model) -> Result<()> {
        let source = Source::standalone(&"doc/AGENTS.md".into(), Oid::NONE);
        let passages =
            PASSAGES.map(|quote| Candidate { source: source.clone(), passage: rule(quote) });
        let failed =
            |why: &str| Error::refused(format!("{} failed its self-test: {why}", model.name()));
        let read = |question: &str, options: [&str; 2]| {
            let inquiry = Inquiry::new(question, &options.map(str::to_owned), &[]);
            let proposals = ModelReader { model, cache: None }.read(&inquiry, &passages);
            proposals.map(|mut all| all.pop()).map_err(|error| failed(&error.message))
        };
        match read("Where should thumbnails be uploaded?", ["the database", "the CDN bucket"])? {
            Some(Proposal::Claimed(claimed))
                if PASSAGES[1].contains(claimed.quote.trim())
                    && claimed
                        .choice
                        .as_ref()
                        .is_some_and(|c| c.eq_ignore_ascii_case("the CDN bucket")) => {}
            Some(_) => return Err(failed("it misread a decided question")),
            None => return Err(failed("it did not answer a decided question")),
        }
        match read("Which format should thumbnails have?", ["WebP", "PNG"])? {
            Some(_) => Err(failed("it answered a question that nothing settles")),
            None => Ok(()),
        }
    }
}

fn rule(quote: &str) -> Passage {
    Passage {
        quote: quote.to_owned(),
        lines: [1, 1],
        offset: 0,
        own_bytes: quote.len(),
        headings: Vec::new(),
        lead_in: None,
        role: Role::Decision,
        caveat: None,
        opens_section: false,
        is_table_row: false,
        is_code: false,
        is_ended: false,
    }
}
