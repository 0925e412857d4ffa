//! The same words can say opposite things, by where they stand.

use super::lexicon::Class;
use super::words::Word;

/// Whether the same words stand in opposite roles: "from A to B" and "from B to A", or
/// "A calls B" and "B calls A".
pub(super) fn reverses<'w>(
    one: impl Iterator<Item = &'w Word>,
    other: impl Iterator<Item = &'w Word>,
) -> bool {
    let (one, other) = (roles(one), roles(other));
    let position = |word: &Word| other.iter().position(|(twin, _)| word.matches(twin));
    let pairs: Vec<(usize, usize)> =
        (0..one.len()).filter_map(|index| Some((index, position(one[index].0)?))).collect();
    let role = |side: &[(&Word, Role<'w>)], index: usize| side[index].1;
    pairs.iter().any(|&(a, a_there)| {
        pairs.iter().any(|&(b, b_there)| {
            let (role_a, role_b) = (role(&one, a), role(&one, b));
            let trade_roles = role_a == role(&other, b_there) && role_b == role(&other, a_there);
            let around_pivot = pairs
                .iter()
                .any(|&(p, p_there)| a < p && p < b && b_there < p_there && p_there < a_there);
            let is_alternatives =
                role_b == Role::Alternative || role(&other, a_there) == Role::Alternative;
            a < b
                && !is_alternatives
                && trade_roles
                && (role_a != role_b || (role_a == Role::Plain && around_pivot))
        })
    })
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role<'w> {
    Plain,
    Alternative,
    /// In a phrase that this word opens.
    After(&'w str),
}

fn roles<'w>(words: impl Iterator<Item = &'w Word>) -> Vec<(&'w Word, Role<'w>)> {
    let (mut role, mut roles) = (Role::Plain, Vec::new());
    for word in words {
        match word.class {
            Class::Preposition => role = Role::After(&word.text),
            _ if matches!(&*word.text, "before" | "after" | "than" | "instead-of") => {
                role = Role::After(&word.text)
            }
            _ if word.is(&["or", "and", "versus"]) => role = Role::Alternative,
            Class::Auxiliary | Class::Mark => role = Role::Plain,
            Class::Content => roles.push((word, role)),
            _ => {}
        }
    }
    roles
}
