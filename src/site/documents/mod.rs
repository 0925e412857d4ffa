//! A document as HTML that runs nothing and fetches nothing.
//!
//! ```text
//! markup → any HTML → sanitised nodes → screened, with headings named → links and images resolved
//! ```

mod asciidoc;
mod diagrams;
mod excerpt;
mod finishing;
mod html;
mod images;
mod links;
mod markdown;
mod rst;
mod screening;

use std::panic;

use rayon::prelude::*;

use super::SiteFiles;
use super::catalog::{Record, SiteCatalog};
use crate::base::git::Repo;
use crate::sources::{self, DocumentFormat};
use finishing::Finisher;
use html::HtmlNode;
use images::Images;
use links::Links;

/// Fills in each record's HTML, search text and links. Returns the image files that the records show.
pub fn render_all(repo: &Repo, catalog: &mut SiteCatalog) -> SiteFiles {
    let sanitiser = html::sanitiser();
    let nodes_of = |record: &Record| {
        let Some(document) = &record.document else { return Vec::new() };
        let markup = excerpt::of(document);
        let convert = || match DocumentFormat::of_text(&document.path, &document.file) {
            DocumentFormat::Rst => rst::to_html(&markup),
            DocumentFormat::AsciiDoc => asciidoc::to_html(&markup),
            format => markdown::to_html(&markup, format == DocumentFormat::Mdx),
        };
        // A converter's panic on one document must not stop the whole build.
        let converted = panic::catch_unwind(panic::AssertUnwindSafe(convert))
            .unwrap_or_else(|_| html::not_shown("This document"));
        screening::screen(html::nodes(&sanitiser.clean(&converted).to_string()), &record.card.title)
    };
    let bodies: Vec<Vec<HtmlNode>> = catalog.records.par_iter().map(nodes_of).collect();

    let links = Links::among(catalog, &bodies);
    let mut images = Images::of(repo, &catalog.repository);
    let mut finished = Vec::new();
    for (record, nodes) in catalog.records.iter().zip(bodies) {
        let mut body = Finisher::of(record, &links, &mut images).finish(nodes);
        let named = record.positions.iter().map(|position| sources::references(position));
        for cited in named {
            let names = cited.links.iter().map(|name| format!("[[{name}]]"));
            let names = names.chain(cited.citations.iter().map(ToString::to_string));
            body.links.extend(names.filter_map(|name| Some(links.named(&name)?.card.url.clone())));
        }
        body.links.remove(&record.card.url);
        finished.push(body);
    }
    let files = images.into_files();
    for (record, body) in catalog.records.iter_mut().zip(finished) {
        (record.html, record.words, record.links) = (body.html, body.words, body.links);
    }
    files
}
