//! The user's personal store. It is a separate repository, so pushing a project cannot publish it.

use super::correct::put_retirement;
use super::record::{put_decision, put_statement};
use super::terms::{Terms, checked_topic, last_day};
use super::written::Written;
use crate::asking::name_for;
use crate::base::cache::Cache;
use crate::base::git::{Attendance, Identity, LocalFile, Repo};
use crate::base::{Error, Result, input, limits};
use crate::sources;
use crate::store::records::reply::Reply;
use crate::store::records::{Authority, Statement, StoredQuestion};
use crate::store::{Marker, Store, Transaction, personal_path};

pub struct Personal {
    store: Store,
    identity: Identity,
    attendance: Attendance,
}

impl Personal {
    /// Opens the personal store, creating it if necessary. This also works outside any repository.
    pub fn open(attendance: Attendance) -> Result<Self> {
        let here = Repo::discover().ok();
        let path = personal_path(here.as_ref()).ok_or_else(|| {
            Error::failure("there is no home folder to keep a personal store in")
                .hint("name a place with `git config --global oracle.personal <path>`")
        })?;
        let repo = Repo::open_or_create(&path)?;
        if here.as_ref().is_some_and(|here| here.is_same_as(&repo) && here.work_tree().is_some()) {
            return Err(Error::refused(
                "oracle.personal names this repository, whose store is shared",
            )
            .hint("point it at a folder of its own"));
        }
        let identity =
            here.as_ref().unwrap_or(&repo).identity()?.unwrap_or_else(Identity::placeholder);
        Ok(Self { store: Store::new(repo, "")?, identity, attendance })
    }

    /// Saves a personal note. With a `question`, the note answers that question whenever it is asked.
    pub fn remember(
        &self,
        note: &str,
        question: Option<&str>,
        slug: Option<&str>,
        terms: &Terms,
    ) -> Result<Written> {
        let note = input::position("note", note)?;
        let terms = &Terms { topic: checked_topic(terms)?, ..terms.clone() };
        let question = question.map(|raw| {
            limits::check_size("question", raw, limits::LINE_BYTES)
                .and(input::line("question", raw))
        });
        let question = question.transpose()?;
        let reason = input::reason(terms.reason.as_deref())?;
        let name = name_for(slug, question.as_ref().unwrap_or(&note))?;
        let applies_to = terms
            .applies_to
            .iter()
            .flatten()
            .map(|glob| sources::checked_glob(glob))
            .collect::<Result<_>>()?;
        let mut statement = Statement {
            position: Some(note.clone()),
            authority: Authority::Advisory,
            applies_to,
            ..Statement::default()
        };
        let until = terms.until.as_deref().map(last_day).transpose()?;
        statement.set_end(until.or(terms.with_reply(&Reply::as_typed(&note))?.until));
        self.write(|transaction| {
            if !transaction.snapshot.exists() {
                transaction.lay_out(false);
            }
            let written = match &question {
                Some(question) => put_decision(
                    transaction,
                    &name,
                    &StoredQuestion { text: question.clone(), ..StoredQuestion::default() },
                    statement.clone(),
                    reason.as_deref(),
                )
                .map_err(|error| Error {
                    hints: vec!["withdraw that with `git oracle forget` first".to_owned()],
                    ..error
                })?,
                None => put_statement(transaction, &name, statement.clone(), reason.as_deref())?,
            };
            terms.add_notes(transaction, &written.id)?;
            transaction.describe("remember", &written.name, reason.as_ref().unwrap_or(&note));
            Ok(written)
        })
    }

    pub fn forget(&self, name: &str, reason: Option<&str>) -> Result<Written> {
        let reason = input::reason(reason)?.unwrap_or_else(|| "no longer wanted".to_owned());
        let name = name.trim().trim_end_matches(&Marker::Personal.to_string());
        self.write(|transaction| {
            if !transaction.snapshot.exists() {
                return Err(Error::refused("you have no personal notes")
                    .hint("`git oracle remember <text>` adds one"));
            }
            put_retirement(transaction, "forget", name, &reason)
        })
    }

    fn write(&self, operation: impl Fn(&mut Transaction) -> Result<Written>) -> Result<Written> {
        let cache = Cache::at(self.store.repo.local_file(LocalFile::Cache));
        let written = Written::from(self.store.transact(
            &cache,
            &self.identity,
            self.attendance,
            operation,
        )?);
        Ok(Written { citation: written.citation.in_store(&Marker::Personal), ..written })
    }
}
