//! The passages of every source, searchable through SQLite's FTS5.
//!
//! It holds the current sources and nothing else, and ties are broken by content, so a result never
//! depends on what was indexed before.

use serde::{Deserialize, Serialize};

use super::artifacts::Artifact;
use crate::cache::{Db, from_json, to_json};
use crate::document::{Passage, Role, Status, plain};
use crate::english::search_terms;
use crate::error::Result;
use crate::git::Oid;
use crate::records::Id;

/// Bump the number when parsing or stemming changes what a file is indexed as.
const SCHEMA: &str = "
    -- revision 1
    CREATE TABLE documents (id INTEGER PRIMARY KEY, shelf, key, name COLLATE NOCASE, lead, json);
    CREATE INDEX documents_by_key ON documents (shelf, key);
    CREATE INDEX documents_by_name ON documents (name);
    CREATE TABLE passages (id INTEGER PRIMARY KEY, document, json);
    CREATE INDEX passages_by_document ON passages (document);
    CREATE TABLE links (document, target COLLATE NOCASE);
    CREATE INDEX links_by_document ON links (document);
    CREATE INDEX links_by_target ON links (target);
    CREATE VIRTUAL TABLE search USING fts5 (body, frame, tokenize = 'ascii');
";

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

#[derive(Clone, Copy)]
pub struct Index<'a>(&'a Db<'a>);

impl<'a> Index<'a> {
    pub fn open(db: &'a Db) -> Result<Self> {
        db.define("index", SCHEMA)?;
        Ok(Self(db))
    }

    /// `links` are what it has a say about, such as the records that it supersedes.
    /// `extra` is more text by which its passages are found.
    pub fn add(
        &self,
        document: &Indexed,
        passages: &[Passage],
        links: &[String],
        extra: &str,
    ) -> Result<()> {
        let (key, name) = match &document.kind {
            Kind::Artifact { artifact, .. } => (document.path.as_str(), artifact.citation.as_str()),
            Kind::Decision { id, .. } => (id.as_str(), ""),
        };
        let lead = passages.iter().position(|passage| passage.role == Role::Decision);
        let sql = "INSERT INTO documents VALUES (NULL, ?, ?, ?, ?, ?)";
        let lead = lead.and_then(|index| u32::try_from(index).ok());
        let id = self.0.insert(sql, (&document.shelf, key, name, lead, to_json(document)?))?;
        for passage in passages {
            let row = self
                .0
                .insert("INSERT INTO passages VALUES (NULL, ?, ?)", (id, to_json(passage)?))?;
            let frame = passage.headings.iter().chain(&passage.lead_in).map(String::as_str);
            let terms = |texts: &[&str]| search_terms(&texts.join(" . ")).join(" ");
            let (body, frame) =
                (terms(&[&plain(&passage.quote), extra]), terms(&frame.collect::<Vec<_>>()));
            self.0.run(
                "INSERT INTO search (rowid, body, frame) VALUES (?, ?, ?)",
                (row, body, frame),
            )?;
        }
        links
            .iter()
            .try_for_each(|target| self.0.run("INSERT INTO links VALUES (?, ?)", (id, target)))
    }

    pub fn remove(&self, shelf: &str, key: &str) -> Result<()> {
        let sql = "SELECT id FROM documents WHERE shelf = ? AND key = ?";
        self.remove_all(self.0.rows(sql, (shelf, key))?)
    }

    pub fn clear(&self, shelf: &str) -> Result<()> {
        self.remove_all(self.0.rows("SELECT id FROM documents WHERE shelf = ?", [shelf])?)
    }

    fn remove_all(&self, documents: Vec<(i64,)>) -> Result<()> {
        const STATEMENTS: [&str; 4] = [
            "DELETE FROM search WHERE rowid IN (SELECT id FROM passages WHERE document = ?)",
            "DELETE FROM passages WHERE document = ?",
            "DELETE FROM links WHERE document = ?",
            "DELETE FROM documents WHERE id = ?",
        ];
        documents
            .into_iter()
            .try_for_each(|id| STATEMENTS.iter().try_for_each(|sql| self.0.run(sql, id)))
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
        if terms.is_empty() {
            return Ok(Vec::new());
        }
        let query: Vec<String> = terms.iter().map(|term| format!("\"{term}\"")).collect();
        let sql = "SELECT rowid, -bm25(search, 1.0, 0.7) FROM search WHERE search MATCH ?";
        let mut scores: Vec<(i64, f64)> = self.0.rows(sql, [query.join(" OR ")])?;
        scores.sort_unstable_by(|a, b| b.1.total_cmp(&a.1));
        let floor = scores.get(limit).map_or(f64::MIN, |(_, score)| *score);

        let mut ranked = Vec::new();
        for (row, score) in scores.into_iter().take_while(|(_, score)| *score >= floor) {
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
