//! Globs, and the paths that they cover.

use std::sync::OnceLock;

use globset::GlobBuilder;

use crate::base::{Error, Result, input, limits};

/// Parses a glob. `*` stays within a folder, as in git's pathspecs with `glob`. Brackets and braces also
/// match literally, since web routers name folders `[id]` and `{id}`.
pub fn glob(pattern: &str) -> Result<globset::Glob> {
    // Beyond these limits, the library may parse a glob but panic when compiling it.
    limits::check_size("glob", pattern, limits::LINE_BYTES)?;
    limits::check_count("braces in a glob", pattern.matches('{').count(), limits::NESTING)?;
    let pattern = pattern.trim_start_matches("./").trim_matches('/');
    GlobBuilder::new(&or_literally(pattern)).literal_separator(true).build().map_err(|error| {
        Error::usage(format!("{pattern:?} is not a glob: {}", error.kind()))
            .hint("write it like docs/**/*.md")
    })
}

/// Rewrites each `[…]` class and `{…}` group so that it also matches its own literal text.
fn or_literally(pattern: &str) -> String {
    let mut rewritten = String::new();
    let mut open_braces = Vec::new();
    let mut at = 0;
    while let Some(token) = first_token(&pattern[at..]) {
        let end = at + token.len();
        if token == "{" {
            open_braces.push(at);
        } else if token == "}"
            && let Some(start) = open_braces.pop()
            && open_braces.is_empty()
        {
            rewritten += &format!(",{}", literal(&pattern[start..end]));
        }
        rewritten += &match token {
            _ if !token.starts_with('[') || token == "[" => token.to_owned(),
            // `[user-id]` is no class, since its range runs backwards.
            _ if globset::Glob::new(token).is_err() => literal(token),
            _ => format!("{{{token},{}}}", literal(token)),
        };
        at = end;
    }
    rewritten
}

/// The pattern's first token: a `[…]` class, an escaped character, or a single character.
fn first_token(pattern: &str) -> Option<&str> {
    let after = |characters| pattern.chars().take(characters).map(char::len_utf8).sum::<usize>();
    let length = match pattern.chars().next()? {
        '\\' => after(2),
        '[' => {
            // The first member of a class may be `]`.
            let first = after(if pattern[1..].starts_with(['!', '^']) { 3 } else { 2 });
            pattern[first..].find(']').map_or(1, |close| first + close + 1)
        }
        _ => after(1),
    };
    Some(&pattern[..length])
}

/// Escapes `text` for use between a glob's braces.
fn literal(text: &str) -> String {
    globset::escape(text).replace(',', "[,]").replace('\\', r"[\]")
}

/// Whether `pattern` covers `path` or a folder above it. A pattern with no `/` matches at any depth.
pub fn covers(pattern: &str, path: &str) -> bool {
    coverage(pattern)(path)
}

/// Like [`covers`], but returns a matcher to reuse for many paths.
pub fn coverage(pattern: &str) -> impl Fn(&str) -> bool {
    let folder = fixed_folder(pattern);
    let matcher = OnceLock::new();
    move |path| {
        // Most paths are outside the folder, so the glob often need not be compiled.
        if !path.starts_with(folder) {
            return false;
        }
        let Ok(matcher) = matcher.get_or_init(|| glob(pattern).map(|glob| glob.compile_matcher()))
        else {
            return false;
        };
        let inside = format!("{path}/x");
        inside.match_indices('/').map(|(end, _)| &inside[..end]).any(|folder| {
            let name = folder.rsplit('/').next().unwrap_or(folder);
            matcher.is_match(folder) || (!pattern.contains('/') && matcher.is_match(name))
        }) || (pattern.ends_with("/**") && matcher.is_match(&inside))
    }
}

/// Splits a glob before the first path component that has a wildcard.
pub fn split_glob(glob: &str) -> (&str, &str) {
    let glob = glob.trim_start_matches("./").trim_matches('/');
    let wildcard = glob.find(['*', '?', '[', '{', '\\']);
    glob.split_at(wildcard.map_or(glob.len(), |at| glob[..at].rfind('/').unwrap_or(0)))
}

/// The fixed path that contains (or equals) everything `glob` covers. Empty if the glob matches at any depth.
pub fn fixed_folder(glob: &str) -> &str {
    if glob.contains('/') { split_glob(glob).0 } else { "" }
}

/// A pattern that starts with `!` takes paths out of the scope.
pub fn is_in_scope(scope: &[String], path: &str) -> bool {
    scope_coverage(scope)(path)
}

/// Like [`is_in_scope`], but returns a matcher to reuse for many paths.
pub fn scope_coverage(scope: &[String]) -> impl Fn(&str) -> bool {
    let (out, within): (Vec<_>, Vec<_>) = scope.iter().partition(|glob| glob.starts_with('!'));
    let within: Vec<_> = within.into_iter().map(|pattern| coverage(pattern)).collect();
    let out: Vec<_> = out.into_iter().map(|pattern| coverage(&pattern[1..])).collect();
    move |path| {
        (within.is_empty() || within.iter().any(|covers| covers(path)))
            && !out.iter().any(|covers| covers(path))
    }
}

/// The scope that covers everything in `folder`. For the root, the scope is empty, which means no limit.
pub fn of_folder(folder: &str) -> Vec<String> {
    Vec::from_iter((!folder.is_empty()).then(|| format!("{}/**", globset::escape(folder))))
}

/// The scope that a rule file in `folder` gives itself.
pub fn of_globs(folder: &str, list: &str) -> Vec<String> {
    let mut scope = Vec::new();
    let mut is_everywhere = false;
    for glob in entries(list) {
        match glob.strip_prefix('!') {
            Some(excepted) => scope.push(format!("!{}", within(folder, excepted))),
            None if is_everything(glob) => is_everywhere = true,
            None => scope.push(within(folder, glob)),
        }
    }
    scope.retain(|glob| !is_everywhere || glob.starts_with('!'));
    if scope.iter().all(|glob| glob.starts_with('!')) {
        scope.extend(of_folder(folder));
    }
    scope
}

/// The globs of a list that has one on each line, or commas between them.
pub fn entries(list: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0_usize;
    let globs = list.split(move |c| {
        depth = if c == '{' { depth + 1 } else { depth.saturating_sub(usize::from(c == '}')) };
        c == '\n' || (c == ',' && depth == 0)
    });
    let is_flow_list = list.starts_with('[') && list.ends_with(']');
    let is_wrapping =
        move |c: char| c.is_whitespace() || "\"'".contains(c) || (is_flow_list && "[]".contains(c));
    globs.map(move |glob| glob.trim_matches(is_wrapping)).filter(|glob| !glob.is_empty())
}

/// Rewrites a glob that is relative to `folder` as relative to the root.
pub fn within(folder: &str, glob: &str) -> String {
    let glob = glob.trim_start_matches("./");
    let base = globset::escape(folder);
    if folder.is_empty() || glob.starts_with(&format!("{folder}/")) {
        glob.to_owned()
    } else if glob.contains('/') {
        format!("{base}/{}", glob.trim_start_matches('/'))
    } else {
        format!("{base}/**/{glob}")
    }
}

pub fn is_everything(glob: &str) -> bool {
    matches!(glob.trim_start_matches("./"), "*" | "**" | "**/*")
}

/// Validates a glob that a person typed.
pub fn checked_glob(raw: &str) -> Result<String> {
    let pattern = input::line("glob", raw)?;
    glob(&pattern).map(|_| pattern)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_covers_what_is_under_it() {
        for (pattern, path, expected) in [
            ("web/**", "web/src/a.ts", true),
            ("web/**", "web", true),
            ("web", "web/a.ts", true),
            ("web/", "web/a.ts", true),
            ("*.sql", "db/1.sql", true),
            ("web/**", "website/a.ts", false),
            ("src/*.rs", "src/git/a.rs", false),
            ("app/[id]/**", "app/[id]/page.tsx", true),
            ("app/[id]/**", "app/d/page.tsx", true),
            ("app/[id]/**", "app/[slug]/page.tsx", false),
            ("app/[user-id]", "app/[user-id]/page.tsx", true),
            ("app/(shop)/[...all]/**", "app/(shop)/[...all]/page.tsx", true),
            ("**/[[...all]]/*.{ts,tsx}", "app/[[...all]]/page.tsx", true),
            ("{app,pages}/[id].[jt]s", "pages/[id].ts", true),
            ("{app/[id],lib}/**", "app/[id]/page.tsx", true),
            ("api/{id}/**", "api/{id}/get.py", true),
            ("{{name}}/**", "{{name}}/setup.py", true),
            ("api/{id}/**", "api/{key}/get.py", false),
            ("app/[[]id[]]/**", "app/[id]/page.tsx", true),
            ("app/[[]id[]]/**", "app/d/page.tsx", false),
        ] {
            assert_eq!(covers(pattern, path), expected, "{pattern} {path}");
        }
    }

    #[test]
    fn a_glob_that_is_too_long_or_too_deep_covers_nothing() {
        let nested = |depth| format!("{}a{}", "{b,".repeat(depth), "}".repeat(depth));
        assert!(covers(&nested(limits::NESTING), "a"));
        assert!(!covers(&nested(200), "a") && !covers(&"*a".repeat(100_000), "a"));
    }

    #[test]
    fn a_rule_files_globs_are_within_its_folder() {
        for (folder, list, inside, outside) in [
            ("", "src/**/*.{ts,tsx}, lib/**", "src/a/b.tsx", "src/a/b.js"),
            ("", "[\"*.py\", \"*.pyi\"]", "a/b.pyi", "a/b.rs"),
            ("", "**/*\n!**/*.test.ts", "a.ts", "src/a.test.ts"),
            ("web", "*.ts", "web/src/a.ts", "api/a.ts"),
            ("web", "src/**", "web/src/a.ts", "src/a.ts"),
            ("web", "**", "web/a", "api/a"),
        ] {
            let scope = of_globs(folder, list);
            assert!(is_in_scope(&scope, inside) && !is_in_scope(&scope, outside), "{scope:?}");
        }
    }
}
