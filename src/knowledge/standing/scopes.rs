//! Whether two scopes overlap, or one contains the other. An empty scope is the whole repository.

use crate::sources::is_in_scope;

/// A scope's globs, except the `!` exclusions. Callers use each glob as a sample of the paths that it covers.
pub fn places_in(scope: &[String]) -> Vec<String> {
    scope.iter().filter(|glob| !glob.starts_with('!')).cloned().collect()
}

/// Whether a path can be in both scopes: they are equal, nested, or cross as `api/**` and `**/*.ts` do.
pub fn scopes_overlap(one: &[String], other: &[String]) -> bool {
    let reaches = |from: &[String], into: &[String]| {
        places_in(from).iter().any(|place| is_in_scope(into, place))
    };
    let is_everywhere = |scope| places_in(scope).is_empty();
    let meets = |from: &[String], into: &[String]| {
        let is_in_both = |path: String| is_in_scope(from, &path) && is_in_scope(into, &path);
        let crosses = |place: &String| {
            into.iter().any(|glob| glob.contains('*') && is_in_both(moved_into(place, glob)))
        };
        reaches(from, into) || places_in(from).iter().any(crosses)
    };
    meets(one, other) || meets(other, one) || is_everywhere(one) && is_everywhere(other)
}

/// `glob`, with its first folders replaced by those that `place` spells out: `api/**` and `**/*.ts`
/// give `api/**/*.ts`.
fn moved_into(place: &str, glob: &str) -> String {
    let mut folders: Vec<&str> = place.split('/').take_while(|name| !name.contains('*')).collect();
    folders.pop_if(|last| place.ends_with(*last) && last.contains('.'));
    let names: Vec<&str> = glob.split('/').collect();
    let fixed_depth = names[..names.len() - 1].iter().take_while(|name| **name != "**").count();
    [&folders[..], &names[fixed_depth.min(folders.len())..]].concat().join("/")
}

pub fn is_within(inner: &[String], outer: &[String]) -> bool {
    let places = places_in(inner);
    outer.is_empty() || !places.is_empty() && places.iter().all(|place| is_in_scope(outer, place))
}

#[test]
fn scopes_overlap_if_a_path_can_be_in_both() {
    for (one, other, expected) in [
        ("api/**", "api/v1/**", true),
        ("api/**", "**/*.ts", true),
        ("api", "*.{ts,tsx}", true),
        ("apps/shop/**", "apps/*/tests/**", true),
        ("api/**", "web/**", false),
        ("api", "web/", false),
        ("api", "web/**", false),
        ("api/**", "web/**/*.ts", false),
        ("*.py", "*.ts", false),
        ("api/**/*.py", "**/*.ts", false),
        ("api/main.py", "*.ts", false),
    ] {
        let [one, other] = [one, other].map(|glob| [glob.to_owned()]);
        assert_eq!(scopes_overlap(&one, &other), expected, "{one:?} {other:?}");
        assert_eq!(scopes_overlap(&other, &one), expected, "{other:?} {one:?}");
    }
}
