//! Records to pages, by templates that escape all that they are given.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use minijinja::value::Serde;
use minijinja::{Environment, Value, context};
use rayon::prelude::*;
use serde_json::json;

use super::markdown::is_plain_url;
use super::records::{Card, Collection, Record, Standing};
use crate::base::{Context, Result, text};
use crate::deciding::Waiting;
use crate::store::records::Id;
use crate::store::{Citation, Marker};

const ON_HOME: usize = 8;
const ON_A_PAGE: usize = 200;
/// Of a long document, search knows this many different words.
const SEARCHED_WORDS: usize = 600;

macro_rules! embedded {
    ($folder:literal: $($name:literal),*) => { [$(($name, include_str!(concat!($folder, "/", $name)))),*] };
}

/// A file's name, its template, and what that shows.
type Page = (String, &'static str, Value);

pub fn render(collection: &Collection, waiting: &[Waiting]) -> Result<Vec<(String, Vec<u8>)>> {
    let mut templates = Environment::new();
    for (name, source) in embedded!("templates": "base.html", "parts.html", "home.html", "record.html", "question.html", "list.html", "folders.html")
    {
        templates.add_template(name, source).context("read a template")?;
    }
    templates.add_global("project", collection.project.clone());
    let (by_url, questions) =
        (collection.by_url(), Vec::from_iter(waiting.iter().map(question_card)));
    let listed: Vec<&Record> =
        collection.records.iter().filter(|record| !record.is_prose).collect();
    let in_force = listed.iter().filter(|record| record.card.standing != Standing::Dead).count();
    let doubted: Vec<Card> = listed
        .iter()
        .filter_map(|record| Some(Card { summary: record.concern.clone()?, ..record.card.clone() }))
        .collect();
    let rows =
        |cards: &[Card]| Vec::from_iter(cards.iter().map(|card| context! { card => Serde(card) }));
    let with_successors = |record: &&Record| context! { card => Serde(&record.card), later => cards(&by_url, &record.replaced_by) };
    let (timeline, questions, doubted) =
        (Vec::from_iter(listed.iter().map(with_successors)), rows(&questions), rows(&doubted));
    let first = |rows: &[Value]| context! { rows => rows[..rows.len().min(ON_HOME)].to_vec(), count => rows.len() };
    let home = context! { in_force, has_records => !listed.is_empty(), waiting => first(&questions), doubted => first(&doubted), recent => first(&timeline) };

    let mut pages: Vec<Page> = vec![("index.html".into(), "home.html", home)];
    pages.extend(paged("timeline", "Timeline", &timeline, context! { is_timeline => true }));
    pages.extend(paged("waiting", "Waiting for a person", &questions, context! {}));
    pages.extend(paged("doubted", "Needs another look", &doubted, context! {}));
    pages.extend(folders(&collection.records));
    pages.extend(waiting.iter().map(question_page));
    pages.extend(record_pages(collection, &by_url));
    let rendered = pages.into_par_iter().map(|(name, template, shown)| {
        let html = templates.get_template(template).and_then(|template| template.render(shown));
        Ok((name, html.context("render a page")?.into_bytes()))
    });
    let mut files: Vec<_> = rendered.collect::<Result<_>>()?;
    files.extend(
        embedded!("assets": "site.css", "site.js")
            .map(|(name, text)| (name.to_owned(), text.into())),
    );
    files.push(("entries.js".into(), entries(collection, waiting).into()));
    Ok(files)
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

fn record_pages(collection: &Collection, by_url: &HashMap<&str, &Record>) -> Vec<Page> {
    let (mut earlier, mut linking) = (HashMap::<_, Vec<_>>::new(), HashMap::<_, Vec<_>>::new());
    for Record { card, replaced_by, links, .. } in &collection.records {
        replaced_by.iter().for_each(|later| earlier.entry(later).or_default().push(&card.url));
        links
            .iter()
            .filter(|url| **url != card.url)
            .for_each(|url| linking.entry(url).or_default().push(&card.url));
    }
    let page = |record: &Record| {
        let url = &record.card.url;
        let [earlier, linking] = [&earlier, &linking]
            .map(|all| cards(by_url, all.get(url).into_iter().flatten().copied()));
        let shown = context! {
            card => Serde(&record.card), citation => &*record.citation, reason => record.reason.clone(), concern => record.concern.clone(),
            until => record.until.clone(), origin => record.origin.clone(), path => record.path.clone(), source_url => record.source_url.clone(),
            body => Value::from_safe_string(record.html.clone()), has_ended_parts => !record.ended.is_empty(), versions => Serde(&record.versions),
            earlier, later => cards(by_url, &record.replaced_by), linking, links => cards(by_url, record.links.iter().filter(|other| *other != url)),
        };
        (url.clone(), "record.html", shown)
    };
    collection.records.par_iter().map(page).collect()
}

fn paged(stem: &str, title: &str, rows: &[Value], more: Value) -> Vec<Page> {
    let count = rows.len().div_ceil(ON_A_PAGE).max(1);
    let name = |number: usize| {
        if number == 1 { format!("{stem}.html") } else { format!("{stem}-{number}.html") }
    };
    let page = |number: usize| {
        let rows =
            Vec::from_iter(rows.iter().skip((number - 1) * ON_A_PAGE).take(ON_A_PAGE).cloned());
        let (previous, next) =
            ((number > 1).then(|| name(number - 1)), (number < count).then(|| name(number + 1)));
        (
            name(number),
            "list.html",
            context! { title, rows, number, count, previous, next, more => more.clone() },
        )
    };
    (1..=count).map(page).collect()
}

/// What is in force, under the folder that each of its globs starts in. The root has what holds everywhere.
fn folders(records: &[Record]) -> Vec<Page> {
    let mut governed: BTreeMap<&str, Vec<&Card>> = BTreeMap::from([("", Vec::new())]);
    for card in records
        .iter()
        .filter(|record| !record.is_prose && record.card.standing != Standing::Dead)
        .map(|record| &record.card)
    {
        let globs = card.scope.iter().filter(|glob| !glob.starts_with('!'));
        let starts: BTreeSet<&str> =
            globs.map(|glob| folder_of(glob)).chain(card.scope.is_empty().then_some("")).collect();
        starts.into_iter().for_each(|folder| governed.entry(folder).or_default().push(card));
    }
    let stem = |folder: &str| format!("f-{}", Id::derive([folder]));
    let title = |folder: &str| {
        if folder.is_empty() { "The whole repository".to_owned() } else { folder.to_owned() }
    };
    let link = |(folder, cards): (&&str, &Vec<&Card>)| context! { url => stem(folder) + ".html", title => title(folder), count => cards.len() };
    let mut pages = vec![(
        "folders.html".to_owned(),
        "folders.html",
        context! { folders => Vec::from_iter(governed.iter().map(link)) },
    )];
    for (folder, cards) in &governed {
        let outer = (!folder.is_empty())
            .then_some("")
            .into_iter()
            .chain(folder.match_indices('/').map(|(end, _)| &folder[..end]));
        let above =
            Vec::from_iter(outer.filter_map(|outer| governed.get_key_value(outer)).map(link));
        let rows = Vec::from_iter(cards.iter().map(|card| context! { card => Serde(card) }));
        pages.extend(paged(&stem(folder), &title(folder), &rows, context! { above }));
    }
    pages
}

fn folder_of(glob: &str) -> &str {
    let plain = glob
        .find(['*', '?', '[', '{'])
        .map_or(glob, |at| &glob[..glob[..at].rfind('/').unwrap_or(0)]);
    plain.trim_matches('/')
}

fn question_card(waiting: &Waiting) -> Card {
    Card {
        url: format!("q-{}.html", waiting.id),
        title: waiting.question.clone().unwrap_or_else(|| waiting.name.clone()),
        summary: text::abridge(&waiting.options.join(" · "), 220),
        standing: Standing::Waiting,
        kind: "question".to_owned(),
        who: waiting.owners.join(", "),
        date: waiting.asked.clone().unwrap_or_default(),
        scope: waiting.paths.clone(),
    }
}

/// Only what is named here is published: a reply that was not kept, or another store's side, is not.
fn question_page(waiting: &Waiting) -> Page {
    let card = question_card(waiting);
    let is_ours =
        |source: &str| Citation::from(source).marker().is_none_or(|marker| marker == Marker::Own);
    let sides = Vec::from_iter(
        waiting
            .sides
            .iter()
            .filter(|side| is_ours(&side.source))
            .filter_map(|side| side.position.clone()),
    );
    let name = text::shell_word(&waiting.name);
    let command = match waiting.is_decided {
        true => format!("git oracle teach {name} --position \"…\" -m \"why\""),
        false => format!("git oracle answer {name} \"…\""),
    };
    let shown = context! {
        card => Serde(&card), sides, command, why => waiting.context.clone(), options => waiting.options.clone(), recommendation => waiting.recommendation.clone(),
        reason => waiting.reason.clone(), times => waiting.times_asked, issue => waiting.issue.clone().filter(|url| is_plain_url(url)),
    };
    (card.url, "question.html", shown)
}

/// A script and not JSON, since a page that is opened from a file may fetch nothing.
fn entries(collection: &Collection, waiting: &[Waiting]) -> String {
    let entry = |card: &Card, text: &str| {
        let (lower, mut seen) = (text.to_lowercase(), BTreeSet::new());
        let words = lower
            .split(|c: char| !c.is_alphanumeric())
            .filter(|word| word.len() > 1 && seen.insert(*word));
        json!([card, words.take(SEARCHED_WORDS).collect::<Vec<_>>().join(" ")]).to_string()
    };
    let mut all: Vec<String> = waiting
        .iter()
        .map(|one| entry(&question_card(one), one.context.as_deref().unwrap_or_default()))
        .collect();
    all.par_extend(
        collection
            .records
            .par_iter()
            .map(|record| entry(&record.card, &format!("{} {}", record.citation, record.markdown))),
    );
    format!(
        "document.dispatchEvent(new CustomEvent(\"entries\", {{ detail: [\n{}\n] }}));\n",
        all.join(",\n")
    )
}
