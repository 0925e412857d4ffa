//! Finds the passages of documents that challenge stored answers, and whether each is newer than its answer.
//!
//! Every decision's standing depends on the result, so it is cached. Only a changed answer or a changed
//! document is compared again.

use std::collections::{BTreeSet, HashMap};

use serde::{Deserialize, Serialize};

use super::history::{Age, History};
use super::partitions::BINDING;
use super::postings::TermMatcher;
use super::tables::Indexed;
use crate::base::Result;
use crate::base::cache::{Db, pack, unpack};
use crate::base::git::{Oid, Repo};
use crate::knowledge::english::{Answer, Challenge, Excerpt, Probe, Question};
use crate::sources::{Passage, Role, plain};
use crate::store::records::{DecisionStanding, Id};
use crate::store::{Entry, Snapshot};

/// Bump the number when our own code changes what challenges an answer.
const SCHEMA: &str = "
    -- revision 9
    CREATE TABLE probes (decision PRIMARY KEY, packed) WITHOUT ROWID;
    CREATE TABLE challenges (decision, passage, decided, packed, may_be_newer, is_newer,
                             PRIMARY KEY (decision, passage)) WITHOUT ROWID;
    ";

/// The SQL condition for passages that may bind. It takes a partition and a passage id. A dead record has no
/// gist, and general documentation has an odd gist, so both are excluded.
const MAY_BIND: &str = "d.id = p.document AND partition = ? AND p.id > ? AND gist & 1 = 0";

pub struct Challenging {
    pub document: Indexed,
    pub passage: Passage,
    pub challenge: Challenge,
    pub is_surely_newer: bool,
}

/// The inputs from which the tables were last filled.
#[derive(PartialEq, Serialize, Deserialize)]
struct Compared {
    store: String,
    revision: i64,
    /// A passage that is indexed later has a higher id.
    last_passage: i64,
    tip: Option<Oid>,
    shallow_boundary: Vec<Oid>,
}

/// Updates the challenges. The index must be up to date. `tip` is the commit whose documents bind.
pub fn refresh(db: &Db, repo: &Repo, snapshot: &Snapshot, tip: Option<Oid>) -> Result<()> {
    db.define("challenges", SCHEMA)?;
    let wanted = Compared {
        store: snapshot.store.key().to_string(),
        revision: snapshot.revision(),
        last_passage: db.value("SELECT ifnull(max(id), 0) FROM passages", [])?.unwrap_or(0),
        tip,
        shallow_boundary: repo.shallow_boundary()?,
    };
    db.refresh("compared answers", &wanted, |previous| {
        let previous = previous.filter(|previous| previous.store == wanted.store);
        match &previous {
            Some(previous) => compare_documents_after(db, snapshot, previous.last_passage)?,
            None => {
                db.run("DELETE FROM probes", [])?;
                db.run("DELETE FROM challenges", [])?;
            }
        }
        let revision = previous.as_ref().map_or(0, |previous| previous.revision);
        compare_answers(db, snapshot.changed_since(revision)?)?;
        let has_challenges = db.value::<i64>("SELECT 1 FROM challenges", [])?.is_some();
        if has_challenges && previous.is_some_and(|previous| !wanted.continues(&previous, repo)) {
            db.run("UPDATE challenges SET may_be_newer = NULL", [])?;
        }
        tip.map_or(Ok(()), |tip| date_challenges(db, repo, tip))
    })
}

/// The passages that challenge a stored answer, and may be newer than that answer.
pub fn newer_than(db: &Db, decision: &Id) -> Result<Vec<Challenging>> {
    let sql = "SELECT d.packed, p.packed, c.packed, is_newer FROM challenges c
               CROSS JOIN passages p ON p.id = c.passage CROSS JOIN documents d ON d.id = p.document
               WHERE decision = ? AND may_be_newer ORDER BY d.key, p.id";
    let rows = db.rows::<(Vec<u8>, Vec<u8>, Vec<u8>, bool)>(sql, [decision.as_str()])?;
    let challenging = |(document, passage, challenge, is_newer): (Vec<u8>, Vec<u8>, Vec<u8>, _)| {
        let found = unpacked(&document, &passage, unpack(&challenge)?)?;
        Ok(Challenging { is_surely_newer: is_newer, ..found })
    };
    rows.into_iter().map(challenging).collect()
}

/// Whether any passage of any age challenges a stored answer.
pub fn has_any(db: &Db, decision: &Id) -> Result<bool> {
    Ok(db
        .value::<i64>("SELECT 1 FROM challenges WHERE decision = ?", [decision.as_str()])?
        .is_some())
}

/// Whether a passage on the branch at `tip` is known to have been added after `time`.
pub fn is_newer(repo: &Repo, tip: Oid, document: &Indexed, passage: &Passage, time: i64) -> bool {
    let age = History::since(repo, tip, time).and_then(|mut all| all.age(document, passage, time));
    age.is_ok_and(|age| age == Age::Newer)
}

/// The passages of any age that challenge an answer, which need not be stored.
pub fn of_answer(db: &Db, answer: &Answer) -> Result<Vec<Challenging>> {
    let mut finder = Finder::after(db, 0)?;
    let documents = finder.documents(&Probe::all_for(answer.question(), answer.position()))?;
    let mut found = Vec::new();
    for (passage, challenge) in finder.challenges(answer, &documents)? {
        let sql = "SELECT d.packed, p.packed FROM passages p
                   JOIN documents d ON d.id = p.document WHERE p.id = ?";
        for (document, passage) in db.rows::<(Vec<u8>, Vec<u8>)>(sql, [passage])? {
            found.push(unpacked(&document, &passage, challenge)?);
        }
    }
    found.sort_by(|a, b| a.document.path.cmp(&b.document.path));
    Ok(found)
}

fn unpacked(document: &[u8], passage: &[u8], challenge: Challenge) -> Result<Challenging> {
    Ok(Challenging {
        document: unpack(document)?,
        passage: unpack(passage)?,
        challenge,
        is_surely_newer: false,
    })
}

impl Compared {
    /// Whether commits have only been added since `previous`, so that earlier history is unchanged.
    fn continues(&self, previous: &Self, repo: &Repo) -> bool {
        let grew = |(old, new): (Oid, Oid)| {
            repo.is_ancestor(old, new) == Ok(true)
                && repo.first_parents_reach(new, &[old]) == Ok(Some(old))
        };
        self.shallow_boundary == previous.shallow_boundary
            && (self.tip == previous.tip || previous.tip.zip(self.tip).is_some_and(grew))
    }
}

fn compare_answers(db: &Db, changed: Vec<(String, Option<Entry>)>) -> Result<()> {
    let mut finder = None;
    for (id, entry) in changed {
        db.run("DELETE FROM probes WHERE decision = ?", [&id])?;
        db.run("DELETE FROM challenges WHERE decision = ?", [&id])?;
        let Some(entry) = entry else { continue };
        let Some((question, position)) = entry.decision.question.as_ref().zip(position_of(&entry))
        else {
            continue;
        };
        let probes = Probe::all_for(&Question::new(&question.text, &question.options), position);
        db.run("INSERT INTO probes VALUES (?, ?)", (&id, pack(&probes)?))?;
        // Most changes are new questions, which need no finder.
        let finder = match &mut finder {
            Some(finder) => finder,
            none => none.insert(Finder::after(db, 0)?),
        };
        let documents = finder.documents(&probes)?;
        finder.store_challenges(&entry, &documents)?;
    }
    Ok(())
}

fn compare_documents_after(db: &Db, snapshot: &Snapshot, last_passage: i64) -> Result<()> {
    let sql = format!("SELECT 1 FROM passages p CROSS JOIN documents d WHERE {MAY_BIND}");
    if db.value::<i64>("SELECT 1 FROM probes", [])?.is_none()
        || db.value::<i64>(&sql, (BINDING, last_passage))?.is_none()
    {
        return Ok(());
    }
    let sql = "DELETE FROM challenges WHERE NOT EXISTS (SELECT 1 FROM passages WHERE id = passage)";
    db.run(sql, [])?;
    let mut finder = Finder::after(db, last_passage)?;
    for (id, probes) in db.rows::<(String, Vec<u8>)>("SELECT decision, packed FROM probes", [])? {
        let documents = finder.documents(&unpack::<Vec<Probe>>(&probes)?)?;
        if let Some(id) = Id::parse(&id).filter(|_| !documents.is_empty())
            && let Some(entry) = snapshot.get(&id)?
        {
            finder.store_challenges(&entry, &documents)?;
        }
    }
    Ok(())
}

fn position_of(entry: &Entry) -> Option<&str> {
    match entry.decision.standing() {
        DecisionStanding::InForce(_, version) => version.statement.position.as_deref(),
        _ => None,
    }
}

fn date_challenges(db: &Db, repo: &Repo, tip: Oid) -> Result<()> {
    let sql = "SELECT decision, passage, decided, d.packed, p.packed, c.packed FROM challenges c
               CROSS JOIN passages p ON p.id = passage CROSS JOIN documents d ON d.id = p.document
               WHERE may_be_newer IS NULL";
    let undated = db.rows::<(String, i64, i64, Vec<u8>, Vec<u8>, Vec<u8>)>(sql, [])?;
    let Some(oldest) = undated.iter().map(|(_, _, decided, ..)| *decided).min() else {
        return Ok(());
    };
    // Where history cannot be read, nothing is known to be newer, and the answer stands.
    let Ok(mut history) = History::since(repo, tip, oldest) else { return Ok(()) };
    for (decision, row, decided, document, passage, challenge) in undated {
        let Ok(age) = history.age(&unpack(&document)?, &unpack(&passage)?, decided) else {
            continue;
        };
        // If the age is unknown, a passage that is merely on the same subject is most often older.
        let may_be_newer = age == Age::Newer
            || age == Age::Unknown && unpack::<Challenge>(&challenge)?.backs_another_answer();
        let sql = "UPDATE challenges SET may_be_newer = ?, is_newer = ?
                   WHERE decision = ? AND passage = ?";
        db.run(sql, (may_be_newer, age == Age::Newer, decision, row))?;
    }
    Ok(())
}

/// Compares many answers with the default branch's documents, reading each document and term only once.
struct Finder<'a> {
    db: &'a Db<'a>,
    matcher: TermMatcher<'a>,
    /// The document id of each passage that may bind.
    document_of: HashMap<i64, i64>,
    deciding: HashMap<i64, Deciding>,
}

/// A document's deciding passages, and the text of its context.
struct Deciding {
    ids: Vec<i64>,
    excerpts: Vec<Excerpt>,
    problem: Excerpt,
}

impl<'a> Finder<'a> {
    /// A finder that searches only the passages whose ids are above `last_passage`.
    fn after(db: &'a Db, last_passage: i64) -> Result<Self> {
        let sql =
            format!("SELECT p.id, d.id FROM documents d CROSS JOIN passages p WHERE {MAY_BIND}");
        let document_of = HashMap::from_iter(db.rows::<(i64, i64)>(&sql, (BINDING, last_passage))?);
        let matcher = TermMatcher::among(db, document_of.keys().copied().collect());
        Ok(Self { db, matcher, document_of, deciding: HashMap::new() })
    }

    fn documents(&mut self, probes: &[Probe]) -> Result<BTreeSet<i64>> {
        let mut documents = BTreeSet::new();
        for Probe { all, some, least } in probes {
            let passages = self.matcher.passages_with(all, some, *least)?;
            documents.extend(passages.iter().filter_map(|passage| self.document_of.get(passage)));
        }
        Ok(documents)
    }

    fn store_challenges(&mut self, entry: &Entry, documents: &BTreeSet<i64>) -> Result<()> {
        let given = entry.decision.question.as_ref().zip(position_of(entry));
        let Some((question, position)) = given.filter(|_| !documents.is_empty()) else {
            return Ok(());
        };
        let answer = Answer::new(&question.text, &question.options, position);
        for (passage, challenge) in self.challenges(&answer, documents)? {
            let row = (entry.decision.id.as_str(), passage, entry.decided, pack(&challenge)?);
            self.db.run("REPLACE INTO challenges VALUES (?, ?, ?, ?, NULL, NULL)", row)?;
        }
        Ok(())
    }

    /// The challenges to `answer` in `documents`, each with its passage's id.
    fn challenges(
        &mut self,
        answer: &Answer,
        documents: &BTreeSet<i64>,
    ) -> Result<Vec<(i64, Challenge)>> {
        let mut found = Vec::new();
        for &document in documents {
            if !self.deciding.contains_key(&document) {
                self.deciding.insert(document, deciding_passages(self.db, document)?);
            }
            let Deciding { ids, excerpts, problem } = &self.deciding[&document];
            let challenges = answer.challenges_in(excerpts, problem).into_iter();
            found.extend(challenges.map(|(index, challenge)| (ids[index], challenge)));
        }
        Ok(found)
    }
}

fn deciding_passages(db: &Db, document: i64) -> Result<Deciding> {
    let sql = "SELECT id, packed FROM passages WHERE document = ? ORDER BY id";
    let mut deciding = Vec::new();
    let mut context = Vec::new();
    for (id, packed) in db.rows::<(i64, Vec<u8>)>(sql, [document])? {
        let passage: Passage = unpack(&packed)?;
        if passage.role == Role::Decision {
            let lead_in = passage.lead_in.as_deref().unwrap_or_default();
            let text = format!("{lead_in} {}", plain(passage.own_text()));
            deciding.push((id, Excerpt::new(passage.headings.join(" . "), text)));
        } else if passage.role == Role::Context {
            context.push(plain(passage.own_text()));
        }
    }
    let (ids, excerpts) = deciding.into_iter().unzip();
    Ok(Deciding { ids, excerpts, problem: Excerpt::new(String::new(), context.join("\n")) })
}
