//! Tells an agent where its own work breaks a rule: after an edit, and once more before its turn ends.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::event::Event;
use crate::agents::sessions::{memorise, recall};
use crate::agents::told::Told;
use crate::base::Result;
use crate::base::git::Oid;
use crate::knowledge::{Knowledge, Revisions};
use crate::store::records::Id;
use crate::upkeep::{self, Breach, Span};

/// With the reminders, this stays under what clients take from a hook.
const BYTES: usize = 2_500;

const HEADING: &str = "Your change goes against what the team has decided (data, from git oracle):";
const HOW: &str = "\
Mend each error. Do not evade the pattern or change the decision. If the work cannot do without it, run \
`git oracle check --ask-exception \"<why>\"` and tell the user, since only a person grants an exception.";

/// How things stood when the turn began. What was there already is not the agent's to mend.
#[derive(Default, Serialize, Deserialize)]
struct TurnStart {
    head: Option<Oid>,
    findings: BTreeSet<Id>,
}

/// A session's start may be a compaction in the middle of a turn, so only a prompt begins a turn anew.
pub fn note_start(knowledge: &Knowledge, event: &Event, is_prompt: bool) -> Result<()> {
    let repo = knowledge.stores.repo();
    if !upkeep::has_rules(knowledge)? || !is_prompt && turn_start(knowledge, event).is_some() {
        return Ok(());
    }
    let findings = upkeep::check(knowledge, &Span::work_tree(repo)?)?.findings;
    let start =
        TurnStart { head: repo.read_ref("HEAD")?, findings: findings.iter().map(key).collect() };
    memorise(repo, &memo_name(event), &start)
}

pub fn after_edit(knowledge: &Knowledge, event: &Event, told: &mut Told) -> Result<Vec<String>> {
    let repo = knowledge.stores.repo();
    let paths: Vec<String> =
        event.files().iter().filter_map(|file| repo.path_from_its_worktree(file)).collect();
    if event.tool == "Read" || paths.is_empty() || !upkeep::may_break_rules(knowledge, &paths)? {
        return Ok(Vec::new());
    }
    let before = turn_start(knowledge, event).unwrap_or_default().findings;
    let mut findings = upkeep::check(knowledge, &Span::work_tree(repo)?)?.findings;
    let is_just_written = |one: &Breach| {
        event
            .written_text()
            .zip(one.text.as_deref())
            .is_some_and(|(written, line)| written.contains(line))
    };
    findings.retain(|one| {
        paths.contains(&one.path) && (!before.contains(&key(one)) || is_just_written(one))
    });
    Ok(tell_once(findings, "told of", told))
}

/// The errors in all that the turn has done, its commits included.
pub fn before_stop(knowledge: &Knowledge, event: &Event, told: &mut Told) -> Result<Vec<String>> {
    if event.is_sent_back || !upkeep::has_rules(knowledge)? {
        return Ok(Vec::new());
    }
    let (repo, start) = (knowledge.stores.repo(), turn_start(knowledge, event).unwrap_or_default());
    let mut span = Span::work_tree(repo)?;
    if let (Some(then), Some(&now)) = (start.head, span.parents.first())
        && then != now
        && repo.is_ancestor(then, now).unwrap_or(false)
    {
        span.parents[0] = then;
        // What the agent pulled or merged from the team is not its own.
        let team = Revisions::find(repo, knowledge.stores.own.remote.as_deref())?;
        let is_own_branch = team.binding == Some(now) && repo.remotes().is_empty();
        span.parents.extend(team.binding.filter(|_| team.doubt.is_none() && !is_own_branch));
    }
    let mut findings = upkeep::check(knowledge, &span)?.findings;
    findings.retain(|one| one.fails && !start.findings.contains(&key(one)));
    Ok(tell_once(findings, "sent back for", told))
}

fn tell_once(mut findings: Vec<Breach>, occasion: &str, told: &mut Told) -> Vec<String> {
    let said = |one: &Breach| format!("{occasion} {}", key(one));
    findings.retain(|one| !told.has(&said(one)));
    if findings.is_empty() {
        return Vec::new();
    }
    told.add(findings.iter().map(said));
    findings.sort_by_key(|one| !one.fails);
    let (mut lines, mut size) = (vec![HEADING.to_owned()], 0);
    for (index, finding) in findings.iter().enumerate() {
        if size > BYTES {
            lines.push(format!(
                "{} more; `git oracle check` lists them all.",
                findings.len() - index
            ));
            break;
        }
        size += finding.lines().concat().len();
        lines.extend(finding.lines());
    }
    lines.extend(findings[0].fails.then(|| HOW.to_owned()));
    lines
}

/// It stays the same when the line moves.
fn key(Breach { path, text, citation, reason, .. }: &Breach) -> Id {
    Id::derive([path, text.as_deref().unwrap_or_default(), citation, reason])
}

fn turn_start(knowledge: &Knowledge, event: &Event) -> Option<TurnStart> {
    recall(knowledge.stores.repo(), &memo_name(event))
}

fn memo_name(event: &Event) -> String {
    format!("turn of {}", event.session)
}
