//! The index's tables, which hold the passages of every source, and the queries on them.
//!
//! The index holds only the current sources, and ties are broken by content, so a result never depends on
//! what was indexed before.

use std::ops::Range;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::partitions::holds_base_documents;
use super::postings::{self, Bag, PostingChanges};
use super::scoring::Scorer;
use crate::base::Result;
use crate::base::cache::{Db, pack, unpack};
use crate::base::git::Oid;
use crate::knowledge::english::search_terms;
use crate::sources::{Artifact, Caveat, Genre, Passage, RecordName, Role, plain, stem_of};
use crate::store::records::Id;

/// Bump the number when our own code changes what a file is indexed as.
const SCHEMA: &str = "
    -- revision 27
    CREATE TABLE documents (id INTEGER PRIMARY KEY, partition, key, name COLLATE NOCASE, lead, packed);
    CREATE INDEX documents_by_key ON documents (partition, key);
    CREATE INDEX documents_by_name ON documents (name);
    CREATE TABLE passages (id INTEGER PRIMARY KEY AUTOINCREMENT, document, gist, around, packed, receipt);
    CREATE INDEX passages_by_document ON passages (document, id, gist);
    CREATE TABLE links (document, target COLLATE NOCASE, PRIMARY KEY (target, document)) WITHOUT ROWID;
    CREATE INDEX links_by_document ON links (document);
    ";
/// Search fetches this many times the passages that it needs, to break ties by content. If even more passages
/// tie, the oldest in the index are taken.
pub const TIES: usize = 4;
const GENERATION: &str = "generation of the index";

/// An indexed document (an artifact), or a version of a decision that is not superseded.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Indexed {
    /// The part of the index that holds it: a store, or the documents of one branch or base.
    pub partition: String,
    pub path: String,
    pub blob: Oid,
    pub kind: IndexedAs,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum IndexedAs {
    Artifact { artifact: Box<Artifact>, vocabulary: String },
    Decision { id: Id, version: Option<Id> },
}

impl Indexed {
    pub fn artifact(&self) -> Option<&Artifact> {
        if let IndexedAs::Artifact { artifact, .. } = &self.kind { Some(artifact) } else { None }
    }

    pub fn as_record(&self) -> Option<(&RecordName, &str)> {
        Some((self.artifact()?.identity.as_ref()?, &self.path))
    }

    pub fn is_prose(&self) -> bool {
        self.artifact().is_some_and(|artifact| artifact.genre == Genre::Prose)
    }

    /// The partition of the base that the document is from, if any. A record can refer only to records that
    /// have the same base.
    pub fn base(&self) -> Option<&str> {
        holds_base_documents(&self.partition).then_some(&self.partition)
    }

    /// Whether both are one file, or one entry of a log, on whichever branch.
    pub fn is_same_as(&self, other: &Self) -> bool {
        let entries = self.artifact().zip(other.artifact()).filter(|(one, _)| one.entry.is_some());
        (&self.path, self.base()) == (&other.path, other.base())
            && entries.is_none_or(|(one, two)| match self.blob == other.blob {
                true => one.entry == two.entry,
                false => one.title == two.title,
            })
    }
}

pub struct Hit {
    pub document: i64,
    pub passage: Passage,
    /// Higher is closer. The score orders the shortlist, and never decides an answer.
    pub score: f64,
    /// The ids of the passages of its section, and of its document.
    pub section: Range<i64>,
    pub whole: Range<i64>,
}

/// For a passage's section and then its document: how many passages precede it, and how many remain from it
/// on.
type Around = [[u32; 2]; 2];

/// A hash of the text that the search model gets for a passage. The lowest bit marks general documentation.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Gist(pub i64);

impl Gist {
    pub fn new(passage: &Passage, is_prose: bool) -> Self {
        let parts = passage.headings.iter().chain(&passage.lead_in).chain([&passage.quote]);
        let bytes = parts.flat_map(|part| part.bytes().chain([0]));
        let fnv = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        Self(bytes.fold(0xcbf2_9ce4_8422_2325, fnv).cast_signed() << 1 | i64::from(is_prose))
    }

    pub fn is_prose(self) -> bool {
        self.0 & 1 == 1
    }
}

/// Caches the search terms of one document's texts, as its passages share headings and each is read twice.
#[derive(Default)]
pub struct TermCache(foldhash::HashMap<String, Rc<[String]>>);

impl TermCache {
    pub fn of(&mut self, text: String) -> Rc<[String]> {
        self.0.entry(text).or_insert_with_key(|text| search_terms(text).into()).clone()
    }
}

/// A document that is ready to be indexed. Preparing one needs no database, so many are prepared in parallel.
pub struct Prepared {
    document: Indexed,
    packed: Vec<u8>,
    lead: Option<u32>,
    passages: Vec<(Vec<u8>, Bag, Option<Gist>)>,
    /// How many passages each section has.
    sections: Vec<u32>,
    links: Vec<String>,
}

impl Prepared {
    /// `links` are the document's link keys, such as those for the records that it supersedes. `extra` is
    /// additional text by which search finds its passages.
    pub fn new(
        document: Indexed,
        passages: &[Passage],
        links: Vec<String>,
        extra: &str,
        terms: &mut TermCache,
    ) -> Result<Self> {
        // A file's name may be the only place that says what it is about.
        let name = document.artifact().map(|_| stem_of(&document.path).replace(['-', '_'], " "));
        let has_vectors = document.artifact().is_none_or(is_worth_embedding);
        let counted = |passage: &Passage| {
            let frame: Vec<&str> = passage
                .headings
                .iter()
                .chain(&passage.lead_in)
                .chain(&name)
                .map(String::as_str)
                .collect();
            let body = plain(&passage.quote) + if extra.is_empty() { "" } else { " . " } + extra;
            let bag = Bag::new(&terms.of(body), &terms.of(frame.join(" . ")), document.is_prose());
            let has_vector = has_vectors && passage.role != Role::Example && !passage.is_code;
            let gist = has_vector.then(|| Gist::new(passage, document.is_prose()));
            Ok((pack(passage)?, bag, gist))
        };
        let lead = passages.iter().position(|passage| passage.role == Role::Decision);
        Ok(Self {
            packed: pack(&document)?,
            lead: lead.and_then(|index| index.try_into().ok()),
            passages: passages.iter().map(counted).collect::<Result<_>>()?,
            sections: passages
                .chunk_by(|a, b| a.headings == b.headings)
                .map(|all| all.len() as u32)
                .collect(),
            document,
            links,
        })
    }
}

/// Manuals are most of a repository's text, and vectors hardly help to find a decision in them.
fn is_worth_embedding(artifact: &Artifact) -> bool {
    let is_manual = artifact.caveat == Some(Caveat::Prose { is_likely_source: false });
    !is_manual && !artifact.is_dead_record()
}

#[derive(Clone, Copy)]
pub struct Index<'a>(&'a Db<'a>);

/// A batch of changes to the index. The index cannot be searched until the batch is finished.
pub struct Editor<'a> {
    db: &'a Db<'a>,
    postings: PostingChanges,
    has_changed: bool,
}

impl Editor<'_> {
    pub fn add(
        &mut self,
        Prepared { document, packed, lead, passages, sections, links }: Prepared,
    ) -> Result<()> {
        let (key, name) = match &document.kind {
            IndexedAs::Artifact { artifact, .. } => (document.path.as_str(), &*artifact.citation),
            IndexedAs::Decision { id, .. } => (id.as_str(), ""),
        };
        self.has_changed = true;
        let sql = "INSERT INTO documents VALUES (NULL, ?, ?, ?, ?, ?)";
        let id = self.db.insert(sql, (&document.partition, key, name, lead, packed))?;
        let count = passages.len() as u32;
        let in_sections =
            sections.into_iter().flat_map(|size| (0..size).map(move |at| [at, size - at]));
        for (((packed, bag, gist), in_section), at) in
            passages.into_iter().zip(in_sections).zip(0..)
        {
            let around: Around = [in_section, [at, count - at]];
            let values = (id, gist.map(|gist| gist.0), pack(&around)?, packed, bag.receipt());
            let row =
                self.db.insert("INSERT INTO passages VALUES (NULL, ?, ?, ?, ?, ?)", values)?;
            self.postings.add(self.db, row, &bag)?;
        }
        links.iter().try_for_each(|target| {
            self.db.run("INSERT OR IGNORE INTO links VALUES (?, ?)", (id, target))
        })
    }

    pub fn remove(&mut self, partition: &str, key: &str) -> Result<()> {
        let sql = "SELECT id FROM documents WHERE partition = ? AND key = ?";
        self.remove_all(self.db.rows(sql, (partition, key))?)
    }

    pub fn clear(&mut self, partition: &str) -> Result<()> {
        self.remove_all(self.db.rows("SELECT id FROM documents WHERE partition = ?", [partition])?)
    }

    fn remove_all(&mut self, documents: Vec<(i64,)>) -> Result<()> {
        self.has_changed |= !documents.is_empty();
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
        let mut editor =
            Editor { db: self.0, postings: PostingChanges::default(), has_changed: false };
        let value = change(&mut editor)?;
        if editor.has_changed {
            self.0.set_note(GENERATION, &(self.generation()? + 1))?;
        }
        editor.postings.write(self.0).map(|()| value)
    }

    /// A number that differs after any change to the index.
    pub fn generation(&self) -> Result<u64> {
        Ok(self.0.note(GENERATION)?.unwrap_or(0))
    }

    pub fn document(&self, id: i64) -> Result<Option<Indexed>> {
        self.0.item("SELECT packed FROM documents WHERE id = ?", [id])
    }

    pub fn in_partition(&self, partition: &str) -> Result<Vec<Indexed>> {
        self.0
            .items("SELECT packed FROM documents WHERE partition = ? ORDER BY key, id", [partition])
    }

    /// The documents with this key, which is a file's path or a decision's id.
    pub fn by_key(&self, partition: &str, key: &str) -> Result<Vec<Indexed>> {
        self.0.items(
            "SELECT packed FROM documents WHERE partition = ? AND key = ? ORDER BY id",
            (partition, key),
        )
    }

    /// The artifacts that a short citation could mean.
    pub fn by_name(&self, name: &str) -> Result<Vec<Indexed>> {
        self.0.items(
            "SELECT packed FROM documents WHERE name = ? ORDER BY partition, key, id",
            [name],
        )
    }

    /// Whether a short citation could mean any file but the one at `path`.
    pub fn is_name_shared(&self, name: &str, path: &str) -> Result<bool> {
        let sql = "SELECT 1 FROM documents WHERE name = ? AND key != ?";
        Ok(self.0.value::<i64>(sql, [name, path])?.is_some())
    }

    pub fn keys_in_partition(&self, partition: &str) -> Result<Vec<String>> {
        let keys = self.0.rows("SELECT key FROM documents WHERE partition = ?", [partition])?;
        Ok(keys.into_iter().map(|(key,)| key).collect())
    }

    pub fn has_more_documents_than(&self, count: usize) -> Result<bool> {
        let sql = "SELECT 1 FROM documents LIMIT 1 OFFSET ?";
        Ok(self.0.value::<i64>(sql, [count as i64])?.is_some())
    }

    /// How many documents have the link `target`, counting no further than `most`.
    pub fn count_links(&self, target: &str, most: usize) -> Result<usize> {
        let sql = "SELECT count(*) FROM (SELECT 1 FROM links WHERE target = ? LIMIT ?)";
        let count: Option<u32> = self.0.value(sql, (target, most as i64))?;
        Ok(count.unwrap_or(0) as usize)
    }

    /// The id of the row that holds `document`.
    pub fn id_of(&self, document: &Indexed) -> Result<Option<i64>> {
        let sql = "SELECT id FROM documents WHERE partition = ? AND key = ? AND packed = ?";
        self.0.value(sql, (&document.partition, &document.path, pack(document)?))
    }

    pub fn linking_to(&self, target: &str) -> Result<Vec<Indexed>> {
        let sql = "SELECT packed FROM links CROSS JOIN documents ON id = document
                   WHERE target = ? ORDER BY partition, key, id";
        self.0.items(sql, [target])
    }

    pub fn passages(&self, document: i64) -> Result<Vec<Passage>> {
        self.0.items("SELECT packed FROM passages WHERE document = ? ORDER BY id", [document])
    }

    /// A document's first deciding passage.
    pub fn lead_passage(&self, document: i64) -> Result<Option<Passage>> {
        let sql = "SELECT packed FROM passages WHERE document = ?1 ORDER BY id
                   LIMIT 1 OFFSET (SELECT ifnull(lead, 1 << 30) FROM documents WHERE id = ?1)";
        self.0.item(sql, [document])
    }

    /// The id and gist of each passage that is worth embedding.
    pub fn gists(&self) -> Result<Vec<(i64, Gist)>> {
        let sql =
            "SELECT id, gist FROM passages INDEXED BY passages_by_document WHERE gist NOTNULL";
        self.0.map_rows(sql, |row| Ok((row.get(0)?, Gist(row.get(1)?))))
    }

    pub fn gist_texts(&self, passages: &[i64]) -> Result<Vec<(Gist, String)>> {
        let sql = "SELECT gist, packed FROM passages WHERE id = ? AND gist NOTNULL";
        let mut texts = Vec::new();
        for passage in passages {
            for (gist, packed) in self.0.rows::<(i64, Vec<u8>)>(sql, [passage])? {
                texts.push((Gist(gist), unpack::<Passage>(&packed)?.in_context()));
            }
        }
        Ok(texts)
    }

    pub fn scorer(&self, terms: &[String]) -> Result<Scorer> {
        Scorer::new(self.0, terms)
    }

    /// The `limit` best hits, best first.
    pub fn hits(&self, mut scores: Vec<(f64, i64)>, limit: usize) -> Result<Vec<Hit>> {
        scores.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        scores.truncate(TIES * limit);
        let floor = scores.get(limit).map_or(f64::MIN, |(score, _)| *score);

        let mut ranked = Vec::new();
        for (score, row) in scores.into_iter().take_while(|(score, _)| *score >= floor) {
            let sql = "SELECT partition || ' ' || key, document, around, p.packed FROM passages p
                       JOIN documents d ON d.id = p.document WHERE p.id = ?";
            for (key, document, around, packed) in
                self.0.rows::<(String, i64, Vec<u8>, Vec<u8>)>(sql, [row])?
            {
                let ids = |[before, on]: [u32; 2]| row - i64::from(before)..row + i64::from(on);
                let [section, whole] = unpack::<Around>(&around)?.map(ids);
                ranked.push((
                    (key, row),
                    Hit { document, passage: unpack(&packed)?, score, section, whole },
                ));
            }
        }
        ranked.sort_by(|a, b| b.1.score.total_cmp(&a.1.score).then_with(|| a.0.cmp(&b.0)));
        Ok(ranked.into_iter().take(limit).map(|(_, hit)| hit).collect())
    }
}
