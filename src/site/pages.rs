//! Renders records as pages, with templates that escape every value.

use std::collections::HashMap;

use minijinja::value::Serde;
use minijinja::{Environment, Value, context};
use rayon::prelude::*;
use serde::Serialize;

use super::card::{Card, Standing};
use super::catalog::{Record, SiteCatalog};
use super::governed::Area;
use super::public::Public;
use super::questions::ShownQuestion;
use super::{SiteFiles, search_data};
use crate::base::{Context, Result};
use crate::store::records::Id;
use crate::upkeep::{AuditFinding, Staleness};

const ON_HOME: usize = 8;
const ON_A_PAGE: usize = 200;
const FOLDERS_ON_A_PAGE: usize = 2000;

macro_rules! embedded {
    ($folder:literal: $($name:literal),*) => { [$(($name, include_str!(concat!($folder, "/", $name)))),*] };
}

/// A page's file name, its template, and the template's data.
type Page = (String, &'static str, Value);

/// One of the audit's findings. Its reason is left out where it quotes another source, which may have no page.
#[derive(Serialize)]
struct ShownFinding<'c> {
    card: &'c Card,
    kind: Staleness,
    certain: bool,
    reason: Option<Public>,
    other: Option<&'c Card>,
}

pub fn render(
    catalog: &SiteCatalog,
    questions: &[ShownQuestion],
    findings: &[AuditFinding],
) -> Result<SiteFiles> {
    let mut templates = Environment::new();
    for (name, source) in embedded!("templates": "base.html", "parts.html", "home.html", "record.html", "question.html", "list.html", "folders.html", "moved.html")
    {
        templates.add_template(name, source).context("read a template")?;
    }
    let by_url = catalog.by_url();
    let findings = shown_findings(catalog, findings);
    let (mut documents, decisions): (Vec<&Record>, Vec<&Record>) =
        catalog.records.iter().partition(|record| record.is_prose);
    documents.sort_by_key(|record| &record.path);
    templates.add_global("project", &*catalog.repository.name);
    templates.add_global("has_documents", !documents.is_empty());

    let row = |record: &&Record| context! { card => Serde(&record.card), later => cards(&by_url, &record.replaced_by) };
    let timeline = Vec::from_iter(decisions.iter().map(row));
    let documents = Vec::from_iter(documents.iter().map(row));
    let waiting = Vec::from_iter(questions.iter().map(|one| context! { card => Serde(&one.card) }));
    let doubted = Vec::from_iter(
        findings.iter().map(|one| context! { card => Serde(one.card), finding => Serde(one) }),
    );
    let first = |rows: &[Value]| context! { rows => rows[..rows.len().min(ON_HOME)].to_vec(), count => rows.len() };
    let in_force = decisions
        .iter()
        .filter(|record| matches!(record.card.standing, Standing::Binding | Standing::Advisory));
    let home = context! {
        in_force => in_force.count(), waiting => first(&waiting), doubted => first(&doubted), recent => first(&timeline),
        documents => first(if decisions.is_empty() { &documents } else { &[] }),
    };

    let mut pages: Vec<Page> = vec![
        ("index.html".into(), "home.html", home),
        ("404.html".into(), "moved.html", context! { is_missing => true }),
    ];
    let list = |stem, title, rows: &[Value], more| {
        paged(stem, "list.html", ON_A_PAGE, rows, context! { title, ..more })
    };
    pages.extend(list("timeline", "Timeline", &timeline, context! { is_timeline => true }));
    pages.extend(list("waiting", "Waiting for a person", &waiting, context! {}));
    pages.extend(list("doubted", "Needs another look", &doubted, context! {}));
    pages.extend(list("documents", "Other documents", &documents, context! {}));
    pages.extend(folder_pages(catalog, &by_url));
    pages.extend(
        questions.iter().map(|one| (one.card.url.clone(), "question.html", Serde(one).into())),
    );
    pages.extend(record_pages(catalog, &by_url, questions, &findings));
    for (old, now) in catalog.moved.iter().filter(|(old, _)| !by_url.contains_key(old.as_str())) {
        let now = now.as_deref().and_then(|now| by_url.get(now)).map(|record| Serde(&record.card));
        pages.push((old.clone(), "moved.html", context! { now => now.map(Value::from) }));
    }
    let rendered = pages.into_par_iter().map(|(name, template, shown)| {
        let html = templates.get_template(template).and_then(|template| template.render(shown));
        Ok((name, html.context("render a page")?.into_bytes()))
    });
    let mut files: SiteFiles = rendered.collect::<Result<_>>()?;
    files.extend(
        embedded!("assets": "site.css", "site.js", "search.js")
            .map(|(name, text)| (name.to_owned(), text.into())),
    );
    files.insert("libraries.js".into(), include_bytes!("assets/vendor/libraries.js").into());
    files.insert("entries.js".into(), search_data::script(catalog, questions).into());
    Ok(files)
}

fn shown_findings<'c>(
    catalog: &'c SiteCatalog,
    findings: &[AuditFinding],
) -> Vec<ShownFinding<'c>> {
    let by_name = catalog.by_name();
    let card = |citation: &str| by_name.get(citation).map(|at| &catalog.records[*at].card);
    let shown = |finding: &AuditFinding| {
        Some(ShownFinding {
            card: card(&finding.citation)?,
            kind: finding.kind,
            certain: finding.certain,
            reason: finding.other.is_none().then(|| Public::new(&finding.reason)),
            other: finding.other.as_deref().and_then(card),
        })
    };
    findings.iter().filter_map(shown).collect()
}

fn cards<'u>(
    by_url: &HashMap<&str, &Record>,
    urls: impl IntoIterator<Item = &'u String>,
) -> Vec<Value> {
    urls.into_iter()
        .filter_map(|url| by_url.get(&**url))
        .map(|record| Serde(&record.card).into())
        .collect()
}

fn record_pages(
    catalog: &SiteCatalog,
    by_url: &HashMap<&str, &Record>,
    questions: &[ShownQuestion],
    findings: &[ShownFinding],
) -> Vec<Page> {
    let mut earlier = HashMap::<_, Vec<_>>::new();
    let mut linking = HashMap::<_, Vec<_>>::new();
    let mut excepted = HashMap::<_, Vec<_>>::new();
    for Record { card, replaced_by, exceptions, links, .. } in &catalog.records {
        replaced_by.iter().for_each(|later| earlier.entry(later).or_default().push(&card.url));
        exceptions
            .iter()
            .for_each(|exception| excepted.entry(exception).or_default().push(&card.url));
        links.iter().for_each(|url| linking.entry(url).or_default().push(&card.url));
    }
    let mut found = HashMap::<_, Vec<_>>::new();
    findings.iter().for_each(|finding| found.entry(&finding.card.url).or_default().push(finding));
    let page = |record: &Record| {
        let url = &record.card.url;
        let [earlier, linking, excepted] = [&earlier, &linking, &excepted]
            .map(|all| cards(by_url, all.get(url).into_iter().flatten().copied()));
        let disputes = record
            .disputed_in
            .iter()
            .filter_map(|url| questions.iter().find(|one| one.card.url == *url));
        let shown = context! {
            body => Value::from_safe_string(record.html.clone()),
            findings => Serde(found.get(url)),
            disputes => Serde(Vec::from_iter(disputes.map(|one| &one.card))),
            earlier, later => cards(by_url, &record.replaced_by),
            exceptions => cards(by_url, &record.exceptions), excepted,
            linking, links => cards(by_url, &record.links),
            ..Value::from(Serde(record))
        };
        (url.clone(), "record.html", shown)
    };
    catalog.records.par_iter().map(page).collect()
}

fn paged(
    stem: &str,
    template: &'static str,
    size: usize,
    rows: &[Value],
    more: Value,
) -> Vec<Page> {
    let count = rows.len().div_ceil(size).max(1);
    let name = |number: usize| {
        if number == 1 { format!("{stem}.html") } else { format!("{stem}-{number}.html") }
    };
    let page = |number: usize| {
        let rows = Vec::from_iter(rows.iter().skip((number - 1) * size).take(size).cloned());
        let previous = (number > 1).then(|| name(number - 1));
        let next = (number < count).then(|| name(number + 1));
        (name(number), template, context! { rows, number, count, previous, next, ..more.clone() })
    };
    (1..=count).map(page).collect()
}

/// Folders that the same decisions govern share a page.
fn folder_pages(catalog: &SiteCatalog, by_url: &HashMap<&str, &Record>) -> Vec<Page> {
    let governed = &catalog.governed;
    let stem =
        |area: &Area| format!("f-{}", Id::derive([if area.path == "." { "" } else { &area.path }]));
    let title = |path: &str| {
        Public::new(if path == "." { "The whole repository" } else { path }).to_string()
    };
    let count = |area: &Area| {
        let change = |(url, here): (&String, &Option<Standing>)| {
            isize::from(here.is_some()) - isize::from(governed.everywhere.contains_key(url))
        };
        governed.everywhere.len().saturating_add_signed(area.differences.iter().map(change).sum())
    };
    let link = |(path, at): (&String, &usize)| {
        let area = &governed.areas[*at];
        context! { url => stem(area) + ".html", title => title(path), count => count(area), own => area.differences.values().flatten().count() }
    };
    let (root, others): (Vec<_>, Vec<_>) =
        governed.folders.iter().partition(|(path, _)| *path == ".");
    let links = Vec::from_iter(root.into_iter().chain(others).map(link));
    let mut pages = paged("folders", "folders.html", FOLDERS_ON_A_PAGE, &links, context! {});

    let row = |record: &Record, standing: Standing| context! { card => Serde(Card { standing, ..record.card.clone() }) };
    let everywhere: Vec<_> = catalog
        .records
        .iter()
        .filter_map(|record| Some((record, *governed.everywhere.get(&record.card.url)?)))
        .collect();
    let mut sharing: HashMap<usize, usize> = HashMap::new();
    governed.folders.values().for_each(|at| *sharing.entry(*at).or_default() += 1);
    for (at, folders) in sharing {
        let area = &governed.areas[at];
        let own = area
            .differences
            .iter()
            .filter_map(|(url, here)| Some(row(by_url.get(&**url)?, (*here)?)));
        // A long list of decisions that apply everywhere is not repeated on each page.
        let is_whole = at == 0 || everywhere.len() <= ON_A_PAGE;
        let usual = everywhere
            .iter()
            .filter(|_| is_whole)
            .filter(|(record, _)| !area.differences.contains_key(&record.card.url));
        let rows: Vec<Value> =
            own.chain(usual.map(|(record, standing)| row(record, *standing))).collect();
        let set_aside =
            area.differences.iter().filter(|(_, here)| here.is_none()).map(|(url, _)| url);
        let more = context! {
            title => title(&area.path), other_folders => folders - 1, set_aside => cards(by_url, set_aside),
            root => (!is_whole).then(|| context! { url => stem(&governed.areas[0]) + ".html", count => everywhere.len() }),
        };
        pages.extend(paged(&stem(area), "list.html", ON_A_PAGE, &rows, more));
    }
    pages
}
