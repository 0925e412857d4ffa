//! Tells an agent where its own work breaks a rule: after an edit, and once more before its turn ends.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::event::Event;
use crate::agents::sessions::{memorise, recall};
use crate::agents::told::Told;
use crate::base::Result;
use crate::base::git::{Attendance, Oid, Repo};
use crate::knowledge::Knowledge;
use crate::store::Stores;
use crate::store::records::Id;
use crate::upkeep::{self, Breach, ChangeEnds};

/// Small enough that the findings and the reminders together fit the clients' limit on a hook's output.
const BYTES: usize = 2_500;

const HEADING: &str = "Your change goes against what the team has decided (data, from git oracle):";
const HOW: &str = "\
Fix each error. Do not evade the pattern or change the decision. If the work cannot do without it, run \
`git oracle check --ask-exception \"<why>\"` and tell the user, since only a person grants an exception.";

/// The state when the turn began. The agent is not asked to fix breaches that existed already.
#[derive(Default, Serialize, Deserialize)]
struct TurnStart {
    head: Option<Oid>,
    findings: BTreeSet<Id>,
    /// The turn's number in the session, so that a breach that reappears in a later turn is reported again.
    number: usize,
    /// The breaches that the agent wrote in other worktrees during the turn, by worktree root.
    elsewhere: BTreeMap<PathBuf, BTreeSet<Id>>,
}

/// Saves the state at the start of a turn. Only a prompt replaces a saved state, since a session-start event
/// may come from a compaction in the middle of a turn.
pub fn note_start(knowledge: &Knowledge, event: &Event, is_prompt: bool) -> Result<()> {
    let repo = knowledge.stores.repo();
    let last = turn_start(knowledge, event);
    if !upkeep::has_rules(knowledge)? || !is_prompt && last.is_some() {
        return Ok(());
    }
    let findings = findings_in(knowledge, &ChangeEnds::work_tree(repo)?)?;
    let start = TurnStart {
        head: repo.read_ref("HEAD")?,
        findings: findings.into_iter().map(|(key, _)| key).collect(),
        number: last.map_or(0, |last| last.number + 1),
        elsewhere: BTreeMap::new(),
    };
    memorise(repo, &memo_name(event), &start)
}

pub fn after_edit(knowledge: &Knowledge, event: &Event, told: &mut Told) -> Result<Vec<String>> {
    let repo = knowledge.stores.repo();
    let files = event.files();
    let root = files.first().and_then(|file| repo.worktree_of(file));
    let Some(root) = root.filter(|_| event.tool != "Read") else { return Ok(Vec::new()) };
    let is_here = repo.work_tree().and_then(|own| repo.worktree_of(own)).as_ref() == Some(&root);
    let other = (!is_here).then(|| in_worktree(knowledge, &root)).transpose()?;
    let place = other.as_ref().unwrap_or(knowledge);
    let paths: Vec<String> =
        files.iter().filter_map(|file| repo.path_from_its_worktree(file)).collect();
    if !upkeep::may_break_rules(place, &paths)? {
        return Ok(Vec::new());
    }
    let mut start = turn_start(knowledge, event).unwrap_or_default();
    let mut findings = findings_in(place, &ChangeEnds::work_tree(place.stores.repo())?)?;
    let is_just_written = |one: &Breach| {
        event
            .written_text()
            .zip(one.text.as_deref())
            .is_some_and(|(written, line)| written.contains(line))
    };
    findings.retain(|(key, one)| {
        paths.contains(&one.path) && (!start.findings.contains(key) || is_just_written(one))
    });
    if !is_here {
        start
            .elsewhere
            .entry(root)
            .or_default()
            .extend(findings.iter().map(|(key, _)| key.clone()));
        memorise(repo, &memo_name(event), &start)?;
    }
    Ok(tell_once(findings, &format!("told in turn {} of", start.number), told))
}

/// Reports the rule errors in everything that the agent changed during the turn, including its commits.
pub fn before_stop(knowledge: &Knowledge, event: &Event, told: &mut Told) -> Result<Vec<String>> {
    if event.is_sent_back || !upkeep::has_rules(knowledge)? {
        return Ok(Vec::new());
    }
    let repo = knowledge.stores.repo();
    let start = turn_start(knowledge, event).unwrap_or_default();
    let mut findings = findings_in(knowledge, &own_work(repo, start.head)?)?;
    findings.retain(|(key, _)| !start.findings.contains(key));
    for (root, written) in start.elsewhere.iter().filter(|(root, _)| root.is_dir()) {
        let place = in_worktree(knowledge, root)?;
        let all = findings_in(&place, &ChangeEnds::work_tree(place.stores.repo())?)?;
        findings.extend(all.into_iter().filter(|(key, _)| written.contains(key)));
    }
    findings.retain(|(_, one)| one.fails);
    Ok(tell_once(findings, &format!("sent back in turn {} for", start.number), told))
}

/// The agent's own changes: the work tree, and the commits made in it since HEAD was `then`. Commits that the
/// agent pulled, merged or checked out are excluded.
fn own_work(repo: &Repo, then: Option<Oid>) -> Result<ChangeEnds> {
    let mut span = ChangeEnds::work_tree(repo)?;
    if let (Some(then), Some(&now)) = (then, span.parents.first())
        && then != now
    {
        span.parents.splice(..1, repo.below_own_commits(now, then)?);
        span.parents.extend((!span.parents.contains(&then)).then_some(then));
    }
    Ok(span)
}

fn in_worktree<'w>(knowledge: &Knowledge<'w>, root: &Path) -> Result<Knowledge<'w>> {
    Stores::of(Repo::open(root)?, knowledge.stores.warnings, Attendance::Nobody).map(Knowledge::of)
}

fn tell_once(mut findings: Vec<(Id, Breach)>, occasion: &str, told: &mut Told) -> Vec<String> {
    let said = |(key, _): &(Id, Breach)| format!("{occasion} {key}");
    findings.retain(|one| !told.has(&said(one)));
    if findings.is_empty() {
        return Vec::new();
    }
    told.add(findings.iter().map(said));
    let mut findings: Vec<Breach> = findings.into_iter().map(|(_, one)| one).collect();
    findings.sort_by_key(|one| !one.fails);
    let mut lines = vec![HEADING.to_owned()];
    let mut size = 0;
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

/// The breaches in `span`, each with a key that survives its line moving. Identical lines in one file are
/// numbered, so that their keys differ.
fn findings_in(knowledge: &Knowledge, span: &ChangeEnds) -> Result<Vec<(Id, Breach)>> {
    let mut seen: BTreeMap<Id, usize> = BTreeMap::new();
    let keyed = |one: Breach| {
        let line = Id::derive([
            &one.path,
            one.text.as_deref().unwrap_or_default(),
            &one.citation,
            &one.reason,
        ]);
        let count = seen.entry(line.clone()).or_default();
        *count += 1;
        (Id::derive([line.as_str(), &count.to_string()]), one)
    };
    Ok(upkeep::check(knowledge, span)?.findings.into_iter().map(keyed).collect())
}

fn turn_start(knowledge: &Knowledge, event: &Event) -> Option<TurnStart> {
    recall(knowledge.stores.repo(), &memo_name(event))
}

fn memo_name(event: &Event) -> String {
    format!("turn of {}", event.session)
}
