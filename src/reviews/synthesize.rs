//! Produces one verdict from a plan's reviews. Only waivers, reviewers' questions and the ledger need a
//! repository.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::issues::{Issue, Waiver, merge};
use super::panel::{Input, Panel};
use super::plan::Plan;
use super::review::Keyword;
use super::{Reviews, Synthesis};
use crate::asking::Query;
use crate::base::git::Repo;
use crate::base::model::Model;
use crate::base::{Error, Kind, Result, Warning, Warnings, input, limits, text};
use crate::knowledge::{Claimed, Inquiry, Knowledge, Sources, deciding_words, judge};
use crate::store::Citation;
use crate::store::Stores;
use crate::store::records::{Consultation, Id, Slug, StoredQuestion};

#[derive(Default)]
pub struct SynthesisRequest {
    pub inputs: Vec<Input>,
    /// If empty, the five default reviewers.
    pub reviewers: Vec<String>,
    /// `plan_dir` and `task` override the values in an input document.
    pub plan_dir: Option<PathBuf>,
    pub task: Option<String>,
    /// Each entry is `<finding id>,<finding id>…`: findings that the caller considers to be one issue.
    pub merges: Vec<String>,
    /// Each `<finding id>=<citation>`.
    pub waivers: Vec<String>,
    /// The paths that the plan affects, for a waiver that cites a decision limited to certain paths.
    pub paths: Vec<String>,
    /// Whether reviewers' open questions are put to a person.
    pub queues: bool,
    pub change: Option<String>,
    pub reason: Option<String>,
}

/// `knowledge` is the repository's knowledge, or the error that explains why there is none.
pub fn synthesize(
    request: &SynthesisRequest,
    knowledge: &Result<Knowledge>,
    warnings: &Warnings,
) -> Result<Synthesis> {
    let repository = || knowledge.as_ref().map_err(Clone::clone);
    let change = request.change.as_deref().map(|name| Slug::typed("change", name)).transpose()?;
    let reason = input::reason(request.reason.as_deref())?;
    let mut panel = Panel::new(&request.reviewers)?;
    request.inputs.iter().try_for_each(|input| panel.read(input))?;
    let envelopes = panel.envelopes()?;
    let task = request.task.as_deref().or(panel.context("task").map(|(task, _)| task.as_str()));
    let folder = request.plan_dir.clone().or_else(|| panel.context("plan_dir").map(plan_folder));
    if let Some(folder) = folder.as_ref().filter(|folder| !folder.is_dir()) {
        let absent = format!(
            "no evidence was checked: the plan's folder {} does not exist",
            folder.display()
        );
        warnings.add(Warning::new(absent).hint("name it with --plan-dir"));
    }
    let mut plan = folder.as_deref().map(Plan::at);
    let mut reviews = Reviews::new(envelopes, plan.as_mut());

    let context = task.map(|task| {
        text::abridge(&format!("A review of the plan for: {task}"), limits::LINE_BYTES)
    });
    let asking = Query {
        no_queue: !request.queues,
        paths: request.paths.clone(),
        context,
        ..Query::default()
    };
    for question in reviews.questions.iter_mut().filter(|_| knowledge.is_ok() || request.queues) {
        if let Err(error) = repository().and_then(|knowledge| question.consult(knowledge, &asking))
        {
            warnings.add(error.so("a reviewer's question was not asked"));
        }
    }

    let mut relied_on = BTreeSet::new();
    for waiver in &request.waivers {
        let (issue, citation) = waived_issue(&mut reviews.issues, waiver)?;
        relied_on.extend(waive(repository()?, issue, &citation.into(), &request.paths)?);
    }
    for group in &request.merges {
        let refusal = |problem: String| {
            Error::usage(format!("cannot merge {}: {problem}", text::abridge(group, 80)))
                .hint("write <id>,<id>, with different reviewers' ids from a run without the merge")
        };
        let ids: BTreeSet<&str> = group.split([',', ' ']).filter(|id| !id.is_empty()).collect();
        if ids.len() < 2 {
            return Err(refusal("it takes at least two findings".to_owned()));
        }
        let ids: Vec<String> = ids.into_iter().map(str::to_owned).collect();
        reviews.issues = merge(reviews.issues, &ids, &reviews.envelopes).map_err(refusal)?;
    }
    let model = knowledge
        .as_ref()
        .map_or_else(|_| Model::configured(Repo::global_config), Knowledge::model);
    let edited = model.and_then(|model| match model.filter(|_| !reviews.issues.is_empty()) {
        Some(model) => reviews.edit(
            &model,
            task,
            &plan.map(|plan| plan.whole()).transpose()?.unwrap_or_default(),
        ),
        None => Ok(()),
    });
    if let Err(error) = edited {
        warnings.add(error.so("the model is left out"));
    }
    let synthesis = reviews.synthesis();
    if let Some(change) = &change {
        let record = |knowledge: &Knowledge| {
            record_synthesis(
                &knowledge.stores,
                change,
                task,
                &synthesis,
                &relied_on,
                reason.as_deref(),
            )
        };
        if let Err(error) = repository().and_then(record) {
            warnings.add(error.so("not recorded in the ledger"));
        }
    }
    Ok(synthesis)
}

/// Resolves a relative `plan_dir` from the document that names it, or else from the current directory.
fn plan_folder((folder, document): &(String, String)) -> PathBuf {
    let beside = Path::new(document).parent().map(|parent| parent.join(folder));
    beside.filter(|beside| beside.is_dir()).unwrap_or_else(|| folder.into())
}

fn waived_issue<'a>(issues: &'a mut [Issue], waiver: &'a str) -> Result<(&'a mut Issue, &'a str)> {
    let how = "write <finding id>=<citation>, with an id from a run without the waiver";
    let (id, citation) = (waiver
        .split_once('=')
        .filter(|(_, citation)| !citation.trim().is_empty()))
    .ok_or_else(|| Error::usage(format!("the waiver {waiver:?} cites nothing")).hint(how))?;
    match issues.iter_mut().find(|issue| issue.is_named(id)) {
        Some(issue) => Ok((issue, citation)),
        None => Err(Error::usage(format!("there is no finding {id} to waive")).hint(how)),
    }
}

/// Waives the issue. Returns the ids of the cited decision and its version, if the source is in a store.
fn waive(
    knowledge: &Knowledge,
    issue: &mut Issue,
    citation: &Citation,
    paths: &[String],
) -> Result<Option<(Id, Id)>> {
    let question = text::secrets::mask(&text::abridge(&issue.summary, limits::LINE_BYTES / 2));
    let question =
        input::asked("question", &question, limits::QUESTION_BYTES, knowledge.stores.warnings)?;
    let paths = knowledge.stores.repo().paths_from_root(paths)?;
    let mut inquiry = Inquiry { takes_any_subject: true, ..Inquiry::new(&question, &[], &paths) };
    let refusal = |error: Error| {
        // A refusal would exit with code 1, which means BLOCK, so report a usage error instead.
        let kind = if error.kind == Kind::Refused { Kind::Usage } else { error.kind };
        Error { kind, ..error }
            .so(format_args!("{} is not waived", issue.id))
            .hint("a waiver needs a binding decision; a person makes one with `git oracle record`")
    };
    let (quote, relied_on) = (knowledge.read(|ladder| {
        let (source, quote) = deciding_words(ladder, citation, &inquiry)?;
        Ok((quote, source.decision.map(|stored| (stored.entry.decision.id, stored.version_id))))
    }))
    .map_err(refusal)?;
    inquiry.claim = Some(Claimed { citation: citation.to_owned(), quote, choice: None });
    let verdict = judge(knowledge, Sources::Team, &inquiry).map_err(refusal)?.verdict;
    let Some(evidence) = verdict.evidence.first().filter(|_| verdict.is_binding()) else {
        let reason = verdict.reason.unwrap_or_default();
        return Err(refusal(Error::refused(format!("{citation} does not bind: {reason}"))));
    };
    issue.waiver =
        Some(Waiver { citation: evidence.citation.clone(), quote: evidence.quote.clone() });
    Ok(relied_on)
}

fn record_synthesis(
    stores: &Stores,
    change: &Slug,
    task: Option<&str>,
    synthesis: &Synthesis,
    relied_on: &BTreeSet<(Id, Id)>,
    reason: Option<&str>,
) -> Result<()> {
    let subject =
        task.map_or(change.to_string(), |task| text::abridge(&text::secrets::mask(task), 200));
    let text = format!("The reviews of the plan for: {subject}");
    let reviewers: Vec<&str> = synthesis.reviews.iter().map(|review| &*review.reviewer).collect();
    let issues = synthesis.blocking_issues.iter();
    let lines = issues.clone().map(|issue| {
        let waiver = issue
            .waiver
            .as_ref()
            .map(|waiver| format!(" (waived by {})", waiver.citation.portable()));
        format!(
            "\n{} {}{}: {}",
            issue.severity.word(),
            issue.id,
            waiver.unwrap_or_default(),
            text::one_line(&issue.summary)
        )
    });
    let mut position =
        text::secrets::mask(&(synthesis.summary.clone() + &lines.collect::<String>()));
    position.truncate(position.floor_char_boundary(limits::ANSWER_BYTES));
    let verdict = synthesis.verdict.word();
    stores.write_as_agent(|transaction| {
        transaction.snapshot.require()?;
        let number = transaction.snapshot.next_in_ledger(change)?;
        let entry = Consultation {
            answered_by: Some(format!("the oracle, from the reviews of {}", reviewers.join(", "))),
            answer: Some(text::clean(&position)),
            cited: issues
                .clone()
                .filter_map(|issue| Some(issue.waiver.as_ref()?.citation.portable()))
                .collect(),
            relied_on: relied_on.clone(),
            ..Consultation::new(
                change.clone(),
                number,
                StoredQuestion {
                    asked: stores.asker(transaction, None),
                    text: text.clone(),
                    ..StoredQuestion::default()
                },
                verdict,
            )
        };
        transaction.describe(
            "synthesize",
            &format!("{change} Q{number}"),
            reason.unwrap_or(verdict),
        );
        transaction.put_file(&entry.path(), entry.render());
        Ok(())
    })
}
