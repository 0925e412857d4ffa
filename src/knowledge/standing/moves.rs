//! A decision's paths follow their files when those are moved.

use std::collections::BTreeSet;

use crate::base::Result;
use crate::base::git::Oid;
use crate::knowledge::ladder::Ladder;
use crate::sources::{self, split_glob};

const MOVES: usize = 8;
const PLACES: usize = 64;
/// For this long after a move, a decision may still use the old path, as on a branch that lacks the move.
const GRACE_SECONDS: i64 = 30 * 24 * 60 * 60;

/// The globs that `glob` stands for in a decision made at `time`. If its folder was moved long before then,
/// the decision means a new folder of that name, so the move is not followed.
pub fn places_since(ladder: &Ladder, glob: &str, time: i64) -> Result<Vec<String>> {
    let mut places = following_moves(ladder, glob)?;
    if let Some(head) = ladder.revisions.head.filter(|_| places.len() > 1) {
        let subject = format!("when {glob} went");
        ladder.db.refresh(&format!("{subject} as of"), &head, |_| {
            let moved = ladder.repo.last_change(head, split_glob(glob).0).ok().flatten();
            ladder.db.set_note(&subject, &moved.unwrap_or(i64::MAX))
        })?;
        if ladder.db.note::<i64>(&subject)?.is_some_and(|moved| moved < time - GRACE_SECONDS) {
            places.truncate(1);
        }
    }
    Ok(places)
}

/// The glob itself, plus a glob for each place that its files have moved to.
pub fn following_moves(ladder: &Ladder, glob: &str) -> Result<Vec<String>> {
    let Some(head) = ladder.revisions.head.filter(|_| !glob.starts_with('!')) else {
        return Ok(vec![glob.to_owned()]);
    };
    let tree = ladder.repo.commit(head)?.tree;
    let (folder, _) = split_glob(glob);
    let is_gone = |folder: &str| !folder.is_empty() && ladder.repo.find(tree, folder) == Ok(None);
    if !is_gone(folder) {
        return Ok(vec![glob.to_owned()]);
    }
    // Finding a move takes a walk through history, so the result is cached until HEAD changes.
    let subject = format!("where {glob} went");
    ladder.db.refresh(&format!("{subject} as of"), &head, |_| {
        let mut all = vec![glob.to_owned()];
        for index in 0..MOVES {
            let Some(next) = all.get(index).filter(|glob| is_gone(split_glob(glob).0)) else {
                continue;
            };
            let moved = moved_to(ladder, head, next).unwrap_or_default();
            all.extend(
                moved
                    .into_iter()
                    .filter(|glob| !all.contains(glob))
                    .take(PLACES)
                    .collect::<Vec<_>>(),
            );
        }
        ladder.db.set_note(&subject, &all)
    })?;
    Ok(ladder.db.note(&subject)?.unwrap_or_default())
}

/// Where the files of `glob` went. A folder that already existed has other files too, so then only the moved
/// files are listed.
fn moved_to(ladder: &Ladder, head: Oid, glob: &str) -> Result<BTreeSet<String>> {
    let (folder, rest) = split_glob(glob);
    let Some((before, renames)) = ladder.repo.last_renames(head, folder)? else {
        return Ok(BTreeSet::new());
    };
    let place = |(old, new): &(String, String)| {
        let inside = old.strip_prefix(folder).filter(|inside| inside.starts_with('/'));
        let folder = inside
            .and_then(|inside| new.strip_suffix(inside))
            .filter(|folder| ladder.repo.find(before, folder) == Ok(None));
        folder.map_or(format!("/{}", globset::escape(new)), |folder| {
            format!("{}{rest}", globset::escape(folder))
        })
    };
    Ok(renames
        .iter()
        .filter(|(old, _)| sources::covers(glob, old))
        .map(place)
        .map(|glob| {
            if glob.matches('/').count() > 1 {
                glob.trim_start_matches('/').to_owned()
            } else {
                glob
            }
        })
        .collect())
}

/// Whether `scope` no longer covers any committed file, either at HEAD or on the default branch.
pub fn is_orphaned(ladder: &Ladder, scope: &[String]) -> Result<bool> {
    for commit in [ladder.revisions.head, ladder.revisions.binding].into_iter().flatten() {
        for glob in scope {
            let folder = sources::fixed_folder(glob);
            let covers = sources::coverage(glob);
            if glob.starts_with('!')
                || ladder
                    .repo
                    .files_at(ladder.repo.commit(commit)?.tree, folder)?
                    .iter()
                    .any(|file| covers(&file.path))
            {
                return Ok(false);
            }
        }
    }
    Ok(!scope.is_empty())
}
