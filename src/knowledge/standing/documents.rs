//! Whether a document is in force, judged by its own status and by the records that supersede or amend it.

use super::moves::following_moves;
use super::naming::is_overruled_outright;
use crate::base::Result;
use crate::knowledge::index::{BINDING, BRANCH, Indexed, links};
use crate::knowledge::ladder::Ladder;
use crate::knowledge::source::{Force, Source};
use crate::sources::{self, Artifact, Meaning, ReferenceTarget, Relation};
use crate::store::Entry;

/// A record is expected to have a status if at least one in this many of its siblings has one. With fewer,
/// the team is assumed to write a status only on exceptions.
const SIBLINGS_PER_STATUS: usize = 10;

/// A document's standing among the other records, ignoring its scope.
pub struct AmongRecords {
    pub force: Force,
    /// Whether part of the document may no longer hold.
    pub is_doubtful: bool,
    /// The records in force that amend the document or replace a part of it.
    pub changed_by: Vec<Indexed>,
}

pub fn force_among_records(
    ladder: &Ladder,
    document: &Indexed,
    artifact: &Artifact,
) -> Result<AmongRecords> {
    let mut standing = AmongRecords {
        force: force_by_itself(ladder, document, artifact)?,
        is_doubtful: !matches!(artifact.status.meaning, Meaning::InForce | Meaning::Unstated),
        changed_by: Vec::new(),
    };
    if matches!(standing.force, Force::Void(_)) {
        return Ok(standing);
    }
    for (later, relation, is_certain) in later_records(ladder, document, artifact)? {
        let Some(theirs) = later.artifact() else { continue };
        let name = ladder.name_of(&later)?;
        let is_settled = match force_by_itself(ladder, &later, theirs)? {
            Force::Binding => true,
            _ if later.partition == BRANCH => theirs.status.meaning.is_accepted(),
            // A successor that was itself superseded later still ended this record.
            _ => {
                matches!(theirs.status.meaning, Meaning::Superseded | Meaning::PartlySuperseded)
            }
        };
        // A record that is limited to one package does not end a record for the whole repository.
        let is_as_wide = theirs.scope.is_empty()
            || relation == Relation::SupersededBy
            || !artifact.scope.is_empty();
        standing.force = standing.force.and(match relation {
            Relation::Supersedes | Relation::SupersededBy
                if is_certain && is_settled && is_as_wide =>
            {
                Force::Void(format!("{name} supersedes it"))
            }
            Relation::Supersedes | Relation::SupersededBy => {
                Force::Advisory(format!("{name} may supersede it"))
            }
            Relation::SupersedesPart => Force::Advisory(format!("{name} supersedes a part of it")),
            Relation::Amends | Relation::ChangedBy => Force::Binding,
        });
        standing.is_doubtful = true;
        let is_known = standing.changed_by.iter().any(|other| other.is_same_as(&later));
        standing
            .changed_by
            .extend((!is_known && !theirs.status.meaning.is_dead()).then_some(later));
    }
    if artifact.references.iter().any(|reference| reference.relation == Relation::SupersededBy) {
        standing.force =
            standing.force.and(Force::Advisory("it says that it is superseded".to_owned()));
        standing.is_doubtful = true;
    }
    Ok(standing)
}

fn force_by_itself(ladder: &Ladder, document: &Indexed, artifact: &Artifact) -> Result<Force> {
    let label = artifact.status.label.as_deref().unwrap_or_default();
    let because = |remark: &str| format!("its status is \"{label}\"{remark}");
    let by_status = match artifact.status.meaning {
        Meaning::Open | Meaning::Superseded | Meaning::Rejected => Force::Void(because("")),
        Meaning::Unknown => Force::Advisory(because(", which is not understood")),
        Meaning::Contradictory => Force::Advisory(because(", which says two things")),
        Meaning::PartlySuperseded => Force::Advisory(because(", so a part of it no longer holds")),
        Meaning::Unstated if expects_status(ladder, artifact)? => {
            Force::Advisory("it has no status, and the records beside it have".to_owned())
        }
        Meaning::Unstated | Meaning::InForce | Meaning::Amended => Force::Binding,
    };
    let by_kind =
        artifact.caveat.as_ref().map_or(Force::Binding, |caveat| match caveat.silences() {
            true => Force::Void(caveat.reason()),
            false => Force::Advisory(caveat.reason()),
        });
    let by_branch = match &*document.partition {
        BRANCH => {
            Force::Advisory(format!("it is on this branch, and not on {}", ladder.revisions.name))
        }
        BINDING => {
            ladder.revisions.doubt.map_or(Force::Binding, |why| Force::Advisory(why.to_owned()))
        }
        _ => Force::Binding,
    };
    Ok(by_branch.and(by_kind).and(by_status).and(force_as_written(ladder, document, artifact)?))
}

/// A record is void if the decision that it was written from has since been corrected or retired, which can
/// happen before the record is merged.
fn force_as_written(ladder: &Ladder, document: &Indexed, artifact: &Artifact) -> Result<Force> {
    let Some(written) = &artifact.stored_as else { return Ok(Force::Binding) };
    let entry =
        ladder.store_beside(document).map(|store| store.get(&written.decision)).transpose()?;
    let is_outdated = entry.flatten().is_some_and(|Entry { decision, .. }| {
        decision.versions.contains_key(&written.version)
            && !decision.head_ids().contains(&written.version)
    });
    Ok(match is_outdated {
        true => Force::Void(format!(
            "[[{}]] was corrected or retired after this was written from it",
            written.name
        )),
        false => Force::Binding,
    })
}

fn expects_status(ladder: &Ladder, artifact: &Artifact) -> Result<bool> {
    const SAMPLE: usize = 1000;
    let Some(siblings) = &artifact.siblings else { return Ok(false) };
    if let Some(known) = ladder.customs.borrow().get(siblings) {
        return Ok(*known);
    }
    let with = ladder.index.count_links(&links::sibling(siblings, true), SAMPLE)?;
    let most_without = with * (SIBLINGS_PER_STATUS - 1);
    let without = ladder.index.count_links(&links::sibling(siblings, false), most_without + 1)?;
    let is_expected = with == SAMPLE || (with > 0 && without <= most_without);
    ladder.customs.borrow_mut().insert(siblings.clone(), is_expected);
    Ok(is_expected)
}

/// The records that took effect and change this document. Each comes with its relation, and whether its
/// reference certainly means this document.
fn later_records(
    ladder: &Ladder,
    document: &Indexed,
    artifact: &Artifact,
) -> Result<Vec<(Indexed, Relation, bool)>> {
    let mut found = Vec::new();
    for key in artifact.identity.iter().flat_map(|identity| identity.keys()) {
        for later in ladder.index.linking_to(&links::changes(&key))? {
            let Some(theirs) = later.artifact() else { continue };
            let took_effect = !matches!(theirs.status.meaning, Meaning::Open | Meaning::Rejected);
            // "Replacement: 9" in a record that has ended names its successor.
            let is_predecessor = theirs.status.meaning.is_dead() && theirs.precedes(artifact);
            if !took_effect
                || is_predecessor
                || later.is_same_as(document)
                || later.base() != document.base()
                || (later.partition == BRANCH && document.partition != BRANCH)
            {
                continue;
            }
            let references = theirs.references.iter().filter(|r| !r.relation.looks_ahead());
            for reference in references.filter(|reference| reference.target.key() == key) {
                let (meant, is_certain) = records_meant(ladder, &later, &reference.target)?;
                if meant.iter().any(|record| record.is_same_as(document)) {
                    found.push((later.clone(), reference.relation, is_certain));
                }
            }
        }
    }
    for reference in artifact.references.iter().filter(|r| r.relation.looks_ahead()) {
        let (mut meant, mut is_certain) = records_meant(ladder, document, &reference.target)?;
        // A successor is often renamed after the link to it is written, but keeps its number.
        if let (ReferenceTarget::Path(_), Some(number)) =
            (&reference.target, reference.target.number())
            && meant.is_empty()
            && artifact.status.meaning == Meaning::Superseded
        {
            (meant, is_certain) =
                records_meant(ladder, document, &ReferenceTarget::Number { series: None, number })?;
        }
        let meant = meant.into_iter().filter(|later| is_certain && !later.is_same_as(document));
        found.extend(meant.map(|later| (later, reference.relation, true)));
    }
    Ok(found)
}

/// The records that replace a document, wholly or in part.
pub fn successors(ladder: &Ladder, source: &Source) -> Result<Vec<Source>> {
    let later = source
        .artifact()
        .map_or(Ok(Vec::new()), |artifact| later_records(ladder, &source.document, artifact))?;
    let is_superseded =
        source.artifact().is_some_and(|own| own.status.meaning == Meaning::Superseded);
    let mut later: Vec<Indexed> = later
        .into_iter()
        .filter(|(_, relation, _)| match relation {
            Relation::Amends => false,
            Relation::ChangedBy => is_superseded,
            _ => true,
        })
        .map(|(record, ..)| record)
        .collect();
    later.sort_by(|a, b| a.path.cmp(&b.path));
    later.dedup_by(|a, b| a.is_same_as(b));
    later.into_iter().filter_map(|record| artifact_source(ladder, record).transpose()).collect()
}

/// The records that `from` may mean by `target`, and whether that is certain.
fn records_meant(
    ladder: &Ladder,
    from: &Indexed,
    target: &ReferenceTarget,
) -> Result<(Vec<Indexed>, bool)> {
    let mut records = ladder.index.linking_to(&links::is(&target.key()))?;
    records.retain(|record| {
        record.base() == from.base() && (record.partition != BRANCH || from.partition == BRANCH)
    });
    records.dedup_by(|one, other| one.is_same_as(other));
    let located: Vec<_> = records.iter().filter_map(Indexed::as_record).collect();
    let Some(from) = from.as_record() else { return Ok((Vec::new(), false)) };
    let (chosen, is_certain) = target.choose(from, &located);
    Ok((chosen.into_iter().map(|index| records[index].clone()).collect(), is_certain))
}

/// The other revisions of a record that would also bind.
pub fn rival_revisions(
    ladder: &Ladder,
    document: &Indexed,
    artifact: &Artifact,
) -> Result<Vec<Indexed>> {
    let Some(key) = links::revision(artifact).filter(|_| document.partition != BRANCH) else {
        return Ok(Vec::new());
    };
    let mut rivals = Vec::new();
    if ladder.index.count_links(&key, 2)? > 1 {
        for other in ladder.index.linking_to(&key)? {
            let Some(theirs) = other.artifact().filter(|_| other.blob != document.blob) else {
                continue;
            };
            if artifact.is_revision_of(&document.path, theirs, &other.path)
                && force_among_records(ladder, &other, theirs)?.force == Force::Binding
            {
                rivals.push(other);
            }
        }
    }
    Ok(rivals)
}

/// A document as a source. Its force ignores its scope and its other revisions.
pub fn artifact_source(ladder: &Ladder, document: Indexed) -> Result<Option<Source>> {
    let Some(artifact) = document.artifact() else { return Ok(None) };
    let AmongRecords { force, is_doubtful, changed_by } =
        force_among_records(ladder, &document, artifact)?;
    let mut scope = artifact.scope_in(|path| is_committed(ladder, path));
    // A promoted decision's paths keep following their files.
    if artifact.stored_as.is_some() && document.base().is_none() {
        scope = scope
            .iter()
            .map(|glob| following_moves(ladder, glob))
            .collect::<Result<Vec<_>>>()?
            .concat();
    }
    Ok(Some(Source {
        citation: ladder.cite_artifact(&document)?,
        force,
        status: artifact.status.label.clone(),
        date: artifact.date.clone(),
        is_doubtful,
        changed_by,
        scope,
        decision: None,
        document,
    }))
}

/// Whether `path` exists on the default branch. Other branches must not be able to change a record's scope.
fn is_committed(ladder: &Ladder, path: &str) -> bool {
    let tip = ladder.revisions.binding.and_then(|tip| ladder.repo.commit(tip).ok());
    tip.is_some_and(|tip| matches!(ladder.repo.find(tip.tree, path), Ok(Some(_))))
}

/// Two accepted revisions are in conflict until a person overrules one.
pub fn force_among_revisions(ladder: &Ladder, source: &Source) -> Result<Force> {
    let artifact = source.artifact().filter(|_| source.force == Force::Binding);
    for rival in
        artifact.map_or(Ok(Vec::new()), |a| rival_revisions(ladder, &source.document, a))?
    {
        let Some(rival) = artifact_source(ladder, rival)? else { continue };
        if !is_overruled_outright(ladder, &rival)? && !is_overruled_outright(ladder, source)? {
            return Ok(Force::Unsettled(format!(
                "{} is another accepted revision of it",
                rival.citation
            )));
        }
    }
    Ok(source.force.clone())
}

/// A source that is limited to paths binds only an asker who is known to be working in them.
pub fn force_in_scope(scope: &[String], paths: &[String]) -> Force {
    let is_inside = |path: &&String| sources::is_in_scope(scope, path);
    let limit = || format!("it applies only to {}", scope.join(", "));
    match paths.iter().filter(is_inside).count() {
        _ if scope.is_empty() => Force::Binding,
        _ if paths.is_empty() => {
            Force::Advisory(format!("{}, and no --path says where you are working", limit()))
        }
        0 => Force::Void(limit()),
        inside if inside < paths.len() => Force::Advisory(limit()),
        _ => Force::Binding,
    }
}

/// A document as a source, with its force for an asker in `paths`. `None` for a stored decision.
pub fn document_source(
    ladder: &Ladder,
    document: Indexed,
    paths: &[String],
) -> Result<Option<Source>> {
    let Some(mut source) = artifact_source(ladder, document)? else { return Ok(None) };
    source.force =
        force_among_revisions(ladder, &source)?.and(force_in_scope(&source.scope(), paths));
    Ok(Some(source))
}
