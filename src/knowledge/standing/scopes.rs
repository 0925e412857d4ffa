//! How two scopes lie to each other. An empty scope is the whole repository.

use crate::sources::is_in_scope;

/// The globs that add paths to a scope. Each stands in for a path that it covers.
pub fn places_in(scope: &[String]) -> Vec<String> {
    scope.iter().filter(|glob| !glob.starts_with('!')).cloned().collect()
}

/// Whether they are the same, or a part of one is inside the other.
pub fn scopes_overlap(one: &[String], other: &[String]) -> bool {
    let reaches = |from, into| places_in(from).iter().any(|place| is_in_scope(into, place));
    let is_everywhere = |scope| places_in(scope).is_empty();
    reaches(one, other) || reaches(other, one) || is_everywhere(one) && is_everywhere(other)
}

pub fn is_within(inner: &[String], outer: &[String]) -> bool {
    let places = places_in(inner);
    outer.is_empty() || !places.is_empty() && places.iter().all(|place| is_in_scope(outer, place))
}
