//! Collects the questions that agents committed as files on their branches. Only the question is taken from
//! each file.

use std::collections::BTreeMap;

use crate::asking::{Query, name_for, same_question};
use crate::base::git::{Change, Extent, Oid, Transport};
use crate::base::{Error, Result, Warnings, clock, input, limits};
use crate::sharing::carry;
use crate::store::records::{Closure, Decision, Note, Stamp, StoredQuestion};
use crate::store::{State, Stores};

/// Adds the questions to the store, and returns the names of the new ones.
pub fn collect(stores: &Stores, transport: &Transport, remote: &str) -> Result<Vec<String>> {
    let repo = stores.repo();
    transport.fetch(remote, &["*".to_owned()], Extent::New)?;
    let mut files: BTreeMap<Oid, String> = BTreeMap::new();
    for tip in repo.refs_under(&format!("refs/remotes/{remote}/"))?.into_values() {
        match repo.commit(tip).and_then(|commit| repo.files_at(commit.tree, carry::FOLDER)) {
            Ok(found) => {
                files.extend(found.into_iter().filter_map(|Change { path, new, .. }| {
                    new.zip(Some(path).filter(|path| path.ends_with(carry::EXTENSION)))
                }))
            }
            Err(error) => stores.warnings.add(error.so("a branch was not searched for questions")),
        }
    }
    let mut questions = Vec::new();
    for (blob, path) in files {
        match repo.required_text(blob, &path).and_then(|text| question_in(&text, stores.warnings)) {
            Ok(decision) => questions.push(decision),
            Err(error) => stores.warnings.add(error.so(format_args!("skipping {path}"))),
        }
    }
    stores.write_as_agent(|transaction| {
        transaction.snapshot.require()?;
        let mut names = Vec::new();
        for decision in &questions {
            // The file stays on its branch for ever, so skip a question that the store has in any state.
            if transaction.current(&decision.id)?.is_some() {
                continue;
            }
            let name = transaction.free_name(&decision.name())?;
            let mut decision = Decision { names: [name.clone()].into(), ..decision.clone() };
            let question = decision.question.clone().unwrap_or_default();
            if let Some(twin) = same_question(
                transaction.snapshot,
                &question.text,
                &question.options,
                &[State::Pending],
            )? {
                let reason = format!("the same question as q-{}", twin.decision.name());
                decision.closure = Some(Closure {
                    closed: question.asked,
                    reason,
                    reply: None,
                    folded_into: Some(twin.decision.id),
                });
            }
            transaction.put(decision);
            names.push(format!("q-{name}"));
        }
        transaction.describe("ask", &names.join(" "), "collected from agents' branches");
        Ok(names)
    })
}

/// Validates a carried question as `ask` would, and builds a new decision from the validated fields only.
fn question_in(text: &str, warnings: &Warnings) -> Result<Decision> {
    let carried = carry::parse(text).map_err(Error::refused)?.decision;
    let StoredQuestion { asked, text, options, recommendation } =
        carried.question.clone().unwrap_or_default();
    let to = carried.notes(Note::To).map(str::to_owned).collect();
    let query = Query {
        question: text,
        options,
        recommendation,
        to,
        asker: Some(asked.who),
        ..Query::default()
    }
    .checked(warnings)?;
    let date = Some(asked.date)
        .filter(|date| clock::days_since(date).is_some())
        .unwrap_or_else(clock::today);
    let asked = Stamp { date, who: query.asker.unwrap_or_default() };
    let question = StoredQuestion {
        asked,
        text: query.question,
        options: query.options,
        recommendation: query.recommendation,
    };
    // Accept the file's id only if it derives from the question. Any other id could belong to another
    // decision.
    let ids: Vec<_> = question.ids().take(16).collect();
    let id = ids.iter().find(|id| **id == carried.id).unwrap_or(&ids[0]).clone();
    let mut decision =
        Decision::new(id, name_for(Some(carried.name().as_str()), "")?, Some(question));
    query.to.iter().for_each(|owner| decision.note(Note::To, owner));
    for (note, most) in
        [(Note::Context, 3), (Note::Branch, 8), (Note::Path, limits::PATHS), (Note::Touched, 8)]
    {
        for value in carried.notes(note).take(most) {
            decision.note(note, &input::asked("note", value, limits::QUESTION_BYTES, warnings)?);
        }
    }
    Ok(decision)
}
