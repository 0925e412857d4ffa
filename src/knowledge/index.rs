//! The passages of every source, and the way to search them.
//!
//! It holds the current sources and nothing else, and ties are broken by content, so a result never
//! depends on what was indexed before.

use std::collections::HashMap;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::artifacts::Artifact;
use super::postings::{self, Bag, Changes};
use crate::cache::{Db, from_json, to_json};
use crate::document::{Passage, Role, Status, plain};
use crate::english::search_terms;
use crate::error::Result;
use crate::git::Oid;
use crate::records::Id;

/// Bump the number when parsing or stemming changes what a file is indexed as.
const SCHEMA: &str = "
    -- revision 2
    CREATE TABLE documents (id INTEGER PRIMARY KEY, shelf, key, name COLLATE NOCASE, lead, json);
    CREATE INDEX documents_by_key ON documents (shelf, key);
    CREATE INDEX documents_by_name ON documents (name);
    CREATE TABLE passages (id INTEGER PRIMARY KEY AUTOINCREMENT, document, json, receipt);
    CREATE INDEX passages_by_document ON passages (document);
    CREATE TABLE links (document, target COLLATE NOCASE);
    CREATE INDEX links_by_document ON links (document);
    CREATE INDEX links_by_target ON links (target);
    ";
/// Among more passages of one score than this, the oldest in the index are taken.
const TIES: usize = 4;

/// An artifact, or one unsuperseded version of a decision.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Indexed {
    /// The store or the revision that it belongs to.
    pub shelf: String,
    pub path: String,
    pub blob: Oid,
    pub kind: Kind,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Kind {
    Artifact { artifact: Artifact, status: Status, vocabulary: String },
    Decision { id: Id, version: Option<Id> },
}

pub struct Hit {
    pub document: i64,
    pub passage: Passage,
    /// BM25: higher is closer. It orders the shortlist and decides nothing.
    pub score: f64,
}

/// The search terms of one document's texts. Its passages share headings, and each is read twice.
#[derive(Default)]
pub struct Terms(HashMap<String, Rc<[String]>>);

impl Terms {
    pub fn of(&mut self, text: String) -> Rc<[String]> {
        self.0.entry(text).or_insert_with_key(|text| search_terms(text).into()).clone()
    }
}

/// A document as it goes into the index. To make one takes no database, so many are made at once.
pub struct Filing {
    document: Indexed,
    json: String,
    lead: Option<u32>,
    passages: Vec<(String, Bag)>,
    links: Vec<String>,
}

impl Filing {
    /// `links` are what it has a say about, such as the records that it supersedes.
    /// `extra` is more text by which its passages are found.
    pub fn new(
        document: Indexed,
        passages: &[Passage],
        links: Vec<String>,
        extra: &str,
        terms: &mut Terms,
    ) -> Result<Self> {
        let filed = |passage: &Passage| {
            let frame: Vec<&str> =
                passage.headings.iter().chain(&passage.lead_in).map(String::as_str).collect();
            let body = plain(&passage.quote) + if extra.is_empty() { "" } else { " . " } + extra;
            Ok((to_json(passage)?, Bag::new(&terms.of(body), &terms.of(frame.join(" . ")))))
        };
        let lead = passages.iter().position(|passage| passage.role == Role::Decision);
        Ok(Self {
            json: to_json(&document)?,
            lead: lead.and_then(|index| index.try_into().ok()),
            passages: passages.iter().map(filed).collect::<Result<_>>()?,
            document,
            links,
        })
    }
}

#[derive(Clone, Copy)]
pub struct Index<'a>(&'a Db<'a>);

/// A batch of changes to the index. It cannot be searched until they are done.
pub struct Editor<'a> {
    db: &'a Db<'a>,
    postings: Changes,
}

impl Editor<'_> {
    pub fn add(&mut self, Filing { document, json, lead, passages, links }: Filing) -> Result<()> {
        let (key, name) = match &document.kind {
            Kind::Artifact { artifact, .. } => (document.path.as_str(), artifact.citation.as_str()),
            Kind::Decision { id, .. } => (id.as_str(), ""),
        };
        let sql = "INSERT INTO documents VALUES (NULL, ?, ?, ?, ?, ?)";
        let id = self.db.insert(sql, (&document.shelf, key, name, lead, json))?;
        for (json, bag) in passages {
            let row = self
                .db
                .insert("INSERT INTO passages VALUES (NULL, ?, ?, ?)", (id, json, bag.receipt()))?;
            self.postings.add(self.db, row, &bag)?;
        }
        links
            .iter()
            .try_for_each(|target| self.db.run("INSERT INTO links VALUES (?, ?)", (id, target)))
    }

    pub fn remove(&mut self, shelf: &str, key: &str) -> Result<()> {
        let sql = "SELECT id FROM documents WHERE shelf = ? AND key = ?";
        self.remove_all(self.db.rows(sql, (shelf, key))?)
    }

    pub fn clear(&mut self, shelf: &str) -> Result<()> {
        self.remove_all(self.db.rows("SELECT id FROM documents WHERE shelf = ?", [shelf])?)
    }

    fn remove_all(&mut self, documents: Vec<(i64,)>) -> Result<()> {
        for id in documents {
            let passages: Vec<(i64, Vec<u8>)> =
                self.db.rows("SELECT id, receipt FROM passages WHERE document = ?", id)?;
            passages.iter().for_each(|(passage, receipt)| self.postings.remove(*passage, receipt));
            self.db.run("DELETE FROM passages WHERE document = ?", id)?;
            self.db.run("DELETE FROM links WHERE document = ?", id)?;
            self.db.run("DELETE FROM documents WHERE id = ?", id)?;
        }
        Ok(())
    }
}

impl<'a> Index<'a> {
    pub fn open(db: &'a Db) -> Result<Self> {
        db.define("index", &[SCHEMA, postings::SCHEMA].concat())?;
        Ok(Self(db))
    }

    pub fn edit<T>(&self, change: impl FnOnce(&mut Editor) -> Result<T>) -> Result<T> {
        let mut editor = Editor { db: self.0, postings: Changes::default() };
        let value = change(&mut editor)?;
        editor.postings.write(self.0).map(|()| value)
    }

    pub fn document(&self, id: i64) -> Result<Option<Indexed>> {
        self.0.json("SELECT json FROM documents WHERE id = ?", [id])
    }

    pub fn on_shelf(&self, shelf: &str) -> Result<Vec<Indexed>> {
        self.0.all_json("SELECT json FROM documents WHERE shelf = ? ORDER BY key", [shelf])
    }

    /// By its path, or a decision by its id.
    pub fn by_key(&self, shelf: &str, key: &str) -> Result<Vec<Indexed>> {
        self.0.all_json("SELECT json FROM documents WHERE shelf = ? AND key = ?", (shelf, key))
    }

    /// The artifacts that a short citation could mean.
    pub fn by_name(&self, name: &str) -> Result<Vec<Indexed>> {
        self.0.all_json("SELECT json FROM documents WHERE name = ? ORDER BY shelf, key", [name])
    }

    pub fn linking_to(&self, target: &str) -> Result<Vec<Indexed>> {
        let sql = "SELECT json FROM links CROSS JOIN documents ON id = document
                   WHERE target = ? ORDER BY shelf, key";
        self.0.all_json(sql, [target])
    }

    /// A document's first deciding passage.
    pub fn lead_passage(&self, document: i64) -> Result<Option<Passage>> {
        let sql = "SELECT json FROM passages WHERE document = ?1 ORDER BY id
                   LIMIT 1 OFFSET (SELECT ifnull(lead, 1 << 30) FROM documents WHERE id = ?1)";
        self.0.json(sql, [document])
    }

    /// The `limit` passages that match `terms` best, in order.
    pub fn search(&self, terms: &[String], limit: usize) -> Result<Vec<Hit>> {
        let mut scores = postings::best(self.0, terms, TIES * limit)?;
        scores.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
        let floor = scores.get(limit).map_or(f64::MIN, |(score, _)| *score);

        let mut ranked = Vec::new();
        for (score, row) in scores.into_iter().take_while(|(score, _)| *score >= floor) {
            let sql = "SELECT shelf || ' ' || key FROM passages p
                       JOIN documents d ON d.id = p.document WHERE p.id = ?";
            ranked.push((score, self.0.value::<String>(sql, [row])?, row));
        }
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0).then_with(|| (&a.1, a.2).cmp(&(&b.1, b.2))));

        let mut hits = Vec::new();
        for (score, _, row) in ranked.into_iter().take(limit) {
            let rows: Vec<(i64, String)> =
                self.0.rows("SELECT document, json FROM passages WHERE id = ?", [row])?;
            for (document, json) in rows {
                hits.push(Hit { document, passage: from_json(&json)?, score });
            }
        }
        Ok(hits)
    }
}
