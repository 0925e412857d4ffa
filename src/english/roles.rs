//! The same words can say opposite things, by where they stand.

use super::lexicon::Class;
use super::words::Word;

/// Whether the same words trade roles, as in "from A to B" and "from B to A", or "A calls B" and
/// "B calls A", or one of them is turned around.
pub(super) fn reverses<'w>(
    one: impl Iterator<Item = &'w Word> + Clone,
    other: impl Iterator<Item = &'w Word> + Clone,
) -> bool {
    if is_turned_around(one.clone(), other.clone()) {
        return true;
    }
    let (one, other) = (roles(one), roles(other));
    let position = |word: &Word| other.iter().position(|(twin, _)| word.matches(twin));
    let pairs: Vec<(usize, usize)> =
        (0..one.len()).filter_map(|index| Some((index, position(one[index].0)?))).collect();
    pairs.iter().any(|&(a, a_there)| {
        pairs.iter().any(|&(b, b_there)| {
            let (role_a, role_b) = (one[a].1, one[b].1);
            let trade_roles = role_a == other[b_there].1 && role_b == other[a_there].1;
            let around_pivot = pairs
                .iter()
                .any(|&(p, p_there)| a < p && p < b && b_there < p_there && p_there < a_there);
            let is_alternatives =
                role_b == Role::Alternative || other[a_there].1 == Role::Alternative;
            a < b
                && !is_alternatives
                && trade_roles
                && (role_a != role_b || (role_a == Role::Plain && around_pivot))
        })
    })
}

/// "Over 5" against "under 5", or "to staging" against "from staging".
pub(super) fn is_turned_around<'w>(
    one: impl Iterator<Item = &'w Word>,
    other: impl Iterator<Item = &'w Word>,
) -> bool {
    let other = roles(other);
    roles(one).into_iter().any(|(word, role)| {
        let mut twins = other.iter().filter(|(twin, _)| word.matches(twin)).peekable();
        twins.peek().is_some() && twins.all(|(_, theirs)| role.is_opposite_of(*theirs))
    })
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role<'w> {
    Plain,
    Alternative,
    /// In a phrase that this word opens.
    After(&'w str),
}

impl Role<'_> {
    fn is_opposite_of(self, other: Self) -> bool {
        const OPPOSITES: [(&str, &str); 5] = [
            ("to", "from"),
            ("into", "from"),
            ("over", "under"),
            ("before", "after"),
            ("for", "against"),
        ];
        let (Self::After(one), Self::After(other)) = (self, other) else { return false };
        OPPOSITES.contains(&(one, other)) || OPPOSITES.contains(&(other, one))
    }
}

fn roles<'w>(words: impl Iterator<Item = &'w Word>) -> Vec<(&'w Word, Role<'w>)> {
    let (mut role, mut roles) = (Role::Plain, Vec::new());
    for word in words {
        match word.class {
            Class::Preposition => role = Role::After(&word.text),
            // "Before or after" takes neither side.
            _ if word.is_temporal() && role == Role::Alternative => {}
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
