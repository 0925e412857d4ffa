//! Who owns a path, by a CODEOWNERS file as GitHub, GitLab or Gitea reads it.

use std::collections::BTreeMap;

use globset::{GlobBuilder, GlobMatcher};
use regex_lite::Regex;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    Github,
    Gitlab,
    Gitea,
}

impl Dialect {
    /// The paths at which to look for CODEOWNERS. The first file that exists is used.
    pub fn locations(known: Option<Self>) -> Vec<String> {
        let folders: &[&str] = match known {
            Some(Self::Github) => &[".github/", "", "docs/"],
            Some(Self::Gitlab) => &["", "docs/", ".gitlab/"],
            Some(Self::Gitea) => &["", "docs/", ".gitea/", ".forgejo/"],
            None => &[".github/", "", "docs/", ".gitlab/", ".gitea/", ".forgejo/"],
        };
        folders.iter().map(|folder| format!("{folder}CODEOWNERS")).collect()
    }

    /// Guesses the dialect from the file, for when the forge is not known.
    pub fn of_file(path: &str, text: &str) -> Self {
        match path.split('/').next() {
            Some(".gitea" | ".forgejo") => Self::Gitea,
            Some(".gitlab") => Self::Gitlab,
            _ if text.lines().any(|line| section(line).is_some()) => Self::Gitlab,
            _ => Self::Github,
        }
    }
}

#[derive(Default)]
pub struct CodeOwners {
    /// The rules, by lower-case section name. In each section, the last matching rule wins.
    sections: BTreeMap<String, Vec<OwnerRule>>,
}

struct OwnerRule {
    pattern: Pattern,
    is_exclusion: bool,
    owners: Vec<String>,
}

enum Pattern {
    /// The flag tells whether the glob also covers the contents of a folder that it matches.
    Glob(GlobMatcher, bool),
    /// The flag tells whether the pattern is negated.
    Gitea(Regex, bool),
}

impl CodeOwners {
    /// A line that cannot be understood is skipped, as the forges do.
    pub fn parse(text: &str, dialect: Dialect) -> Self {
        let is_gitlab = dialect == Dialect::Gitlab;
        let is_gitea = dialect == Dialect::Gitea;
        let mut all = Self::default();
        let mut name = String::new();
        let mut defaults = Vec::new();
        for (number, line) in text
            .lines()
            .map(str::trim)
            .enumerate()
            .filter(|(_, line)| !line.is_empty() && !line.starts_with('#'))
        {
            if let Some((title, rest)) = section(line).filter(|_| is_gitlab) {
                (name, defaults) = (title.to_lowercase(), owners_in(rest));
                continue;
            }
            let ends = |&(at, c): &(usize, char)| c.is_whitespace() && !line[..at].ends_with('\\');
            let (written, rest) =
                line.split_at(line.char_indices().find(ends).map_or(line.len(), |(at, _)| at));
            let (is_exclusion, written) =
                written.strip_prefix('!').map_or((false, written), |rest| (true, rest));
            let pattern = if is_gitea {
                // On Gitea every matching rule counts, so each rule gets its own section.
                name = number.to_string();
                Regex::new(&format!("^(?:{})$", written.replace(r"\\", r"\")))
                    .ok()
                    .map(|regex| Pattern::Gitea(regex, is_exclusion))
            } else {
                glob(written, is_gitlab).filter(|_| is_gitlab || !is_exclusion)
            };
            let owners = Some(owners_in(rest))
                .filter(|owners| !owners.is_empty())
                .unwrap_or(defaults.clone());
            all.sections.entry(name.clone()).or_default().extend(pattern.map(|pattern| {
                OwnerRule { pattern, is_exclusion: is_exclusion && !is_gitea, owners }
            }));
        }
        all
    }

    pub fn is_empty(&self) -> bool {
        self.sections.is_empty()
    }

    /// The owners of `path`, which may be a folder, or `.` for the root.
    pub fn of(&self, path: &str) -> Vec<String> {
        let of_section = |rules: &Vec<OwnerRule>| {
            let mut matching = rules.iter().filter(|rule| rule.pattern.covers(path));
            let is_excluded = matching.clone().any(|rule| rule.is_exclusion);
            matching.next_back().filter(|_| !is_excluded).map(|rule| rule.owners.clone())
        };
        self.sections.values().filter_map(of_section).flatten().collect()
    }
}

impl Pattern {
    fn covers(&self, path: &str) -> bool {
        match self {
            Self::Gitea(regex, is_negated) => {
                (regex.is_match(path) || regex.is_match(&format!("{path}/"))) != *is_negated
            }
            Self::Glob(glob, covers_inside) => {
                let mut folders = path.match_indices('/').map(|(end, _)| &path[..end]);
                glob.is_match(path) || *covers_inside && folders.any(|folder| glob.is_match(folder))
            }
        }
    }
}

/// Parses a GitLab section header, such as `^[Name][2] @default`.
fn section(line: &str) -> Option<(&str, &str)> {
    let (name, rest) = line.trim().trim_start_matches('^').strip_prefix('[')?.split_once(']')?;
    let rest =
        rest.strip_prefix('[').and_then(|rest| Some(rest.split_once(']')?.1)).unwrap_or(rest);
    (rest.is_empty() || rest.starts_with(char::is_whitespace)).then_some((name, rest))
}

fn owners_in(rest: &str) -> Vec<String> {
    let words = rest.split_whitespace().take_while(|word| !word.starts_with('#'));
    words.filter(|word| is_owner(word)).map(str::to_owned).collect()
}

/// Whether `word` is `@user`, `@group/team` or an e-mail address.
pub fn is_owner(word: &str) -> bool {
    word.contains('@')
        && !word.ends_with('@')
        && word.chars().all(|c| c.is_alphanumeric() || "@/._+-".contains(c))
}

/// Patterns work as in .gitignore, except that `docs/*` does not cover subfolders. On GitLab, only a leading
/// `/` anchors a pattern, and only a trailing `/` covers a folder.
fn glob(written: &str, is_gitlab: bool) -> Option<Pattern> {
    let body = written.strip_suffix("/**").unwrap_or(written).trim_matches('/');
    let is_anchored =
        written.starts_with('/') || !is_gitlab && written.trim_end_matches('/').contains('/');
    let pattern = match body {
        "" => "**".to_owned(),
        _ if is_anchored => body.to_owned(),
        _ => format!("**/{body}"),
    };
    // On GitHub, brackets and braces are literal, as in `pages/[id].tsx`.
    let pattern = if is_gitlab {
        pattern
    } else {
        pattern.replace('[', r"\[").replace('{', r"\{").replace('}', r"\}")
    };
    let matcher = GlobBuilder::new(&pattern)
        .literal_separator(true)
        .backslash_escape(true)
        .build()
        .ok()?
        .compile_matcher();
    let covers_inside = match is_gitlab {
        true => written.trim_end_matches("**").ends_with('/'),
        false => !written.ends_with("/*"),
    };
    Some(Pattern::Glob(matcher, covers_inside))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(path: &str, text: &str, cases: &[(&str, &str)]) {
        let file = CodeOwners::parse(text, Dialect::of_file(path, text));
        cases
            .iter()
            .for_each(|(path, owners)| assert_eq!(file.of(path).join(" "), *owners, "{path}"));
    }

    #[test]
    fn on_github_the_last_rule_counts() {
        let text = "* @all\n*.js @js # @nobody\n/build/logs/ @logs\ndocs/* d@example.com\napps/ @a @org/b\n/apps/open\nmy\\ files/** @m\npages/[id].tsx @p\n!x @x\n";
        check(
            "CODEOWNERS",
            text,
            &[
                (".", "@all"),
                ("x", "@all"),
                ("a/b.js", "@js"),
                ("build/logs", "@logs"),
                ("build/logs/a/b", "@logs"),
                ("x/build/logs/a", "@all"),
                ("docs/a.md", "d@example.com"),
                ("docs/a/b.md", "@all"),
                ("x/docs/a.md", "@all"),
                ("x/apps/y", "@a @org/b"),
                ("apps/open/a", ""),
                ("my files/a", "@m"),
                ("pages/[id].tsx", "@p"),
            ],
        );
    }

    #[test]
    fn on_gitlab_each_section_has_its_say() {
        let text = "* @all\n[Docs][2] @writers\ndocs/\n!docs/api/\nREADME.md @lead\n^[Data]\nmodel/db/ @db\nsrc @s\n[DOCS]\n*.txt @t\n";
        check(
            "CODEOWNERS",
            text,
            &[
                ("docs/a", "@all @writers"),
                ("docs/api/a", "@all"),
                ("x/README.md", "@all @lead"),
                ("x/model/db/a", "@all @db"),
                ("src/a", "@all"),
                ("docs/a.txt", "@all @t"),
            ],
        );
    }

    #[test]
    fn in_giteas_folder_patterns_are_regular_expressions() {
        check(
            ".gitea/CODEOWNERS",
            "src/.* @a\n.*\\\\.go @b\n",
            &[("src", "@a"), ("src/x.go", "@a @b"), ("xgo", "")],
        );
        check(".forgejo/CODEOWNERS", "!docs/.* @a\n", &[("src/x", "@a"), ("docs/x", "")]);
    }
}
