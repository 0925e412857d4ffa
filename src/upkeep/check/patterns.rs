//! Matches a change against the rules in a rulebook.

use std::cell::OnceCell;

use aho_corasick::AhoCorasick;
use foldhash::{HashMap, HashSet};
use regex::Regex;
use regex_automata::meta;
use regex_automata::util::syntax;

use super::added::{FileLines, MatchedLine, added_lines};
use super::change::CheckedChange;
use super::report::Breach;
use super::scopes::Scopes;
use crate::base::{Context, Result};
use crate::knowledge::{RuleInForce, Rulebook};
use crate::sources;
use crate::store::records::RuleKind;

/// How many bytes of a long line are kept on each side of the match's start.
const MARGIN_BYTES: usize = 300;
/// Rules skip this folder: it holds questions carried out of a sandbox, which may quote a rule.
const CARRIED: &str = ".oracle/";

/// The change's breaches, sorted by path and line.
pub fn breaches(book: &Rulebook, change: &CheckedChange) -> Result<Vec<Breach>> {
    let matcher = PatternMatcher::new(book)?;
    let path = |file: usize| &*change.files[file].path;
    let breach = |rule: usize, file, line, text: Option<&str>| {
        Breach::of_rule(&book.rules[rule], path(file), line, text)
    };
    let is_wanted = |file| matcher.applying(RuleKind::Forbid, path(file)).next().is_some();
    let lines = added_lines(change, is_wanted, |file, text| matcher.scan(file, path(file), text))?;
    let mut found: Vec<Breach> = lines
        .iter()
        .map(|line| breach(line.tag, line.file, line.number, Some(&line.text)))
        .collect();
    for file in 0..change.files.len() {
        for rule in matcher.applying(RuleKind::Protect, path(file)) {
            found.extend(change.is_altered(file)?.then(|| breach(rule, file, 1, None)));
        }
        let is_new_to =
            |&rule: &usize| change.path_before(file).is_none_or(|old| !matcher.applies(rule, old));
        let mut required =
            matcher.applying(RuleKind::Require, path(file)).filter(is_new_to).peekable();
        if required.peek().is_some()
            && let Some(text) = change.text_after(file)?.filter(|text| !text.trim().is_empty())
        {
            let lacks =
                |&rule: &usize| !text.lines().any(|line| matcher.find(rule, line).is_some());
            found.extend(required.filter(lacks).map(|rule| breach(rule, file, 1, None)));
        }
    }
    // Remove duplicates: two versions of a decision may share a rule, and two rules may share a pattern.
    found.sort_by_cached_key(|one| (one.identity(), !one.fails));
    found.dedup_by_key(|one| one.identity());
    Ok(found)
}

struct PatternMatcher<'b> {
    book: &'b Rulebook,
    scopes: Scopes<'b>,
    compiled: Vec<OnceCell<Option<Regex>>>,
    for_ascii: Vec<OnceCell<Option<meta::Regex>>>,
    /// The literal strings that forbidden lines must contain. `rules_of_literal` has the
    /// rules for each string.
    literals: AhoCorasick,
    rules_of_literal: Vec<Vec<usize>>,
}

impl<'b> PatternMatcher<'b> {
    fn new(book: &'b Rulebook) -> Result<Self> {
        let mut by_literal: HashMap<&str, Vec<usize>> = HashMap::default();
        for (rule, one) in book.rules.iter().enumerate() {
            for literal in one.literals.iter().filter(|_| one.rule.kind == RuleKind::Forbid) {
                by_literal.entry(literal).or_default().push(rule);
            }
        }
        let (literals, rules_of_literal): (Vec<_>, Vec<_>) = by_literal.into_iter().unzip();
        let literals = AhoCorasick::builder().ascii_case_insensitive(true).build(literals);
        Ok(Self {
            book,
            scopes: Scopes::default(),
            compiled: vec![OnceCell::new(); book.rules.len()],
            for_ascii: vec![OnceCell::new(); book.rules.len()],
            literals: literals.context("prepare the rules")?,
            rules_of_literal,
        })
    }

    fn applying(&self, kind: RuleKind, path: &str) -> impl Iterator<Item = usize> {
        let all = 0..self.book.rules.len();
        all.filter(move |&rule| self.book.rules[rule].rule.kind == kind && self.applies(rule, path))
    }

    fn applies(&self, rule: usize, path: &str) -> bool {
        let RuleInForce { rule, grounds, .. } = &self.book.rules[rule];
        let is_record = || {
            let folder = path.rsplit_once('/').map_or("", |(folder, _)| folder);
            let is_aimed_at = |glob: &String| sources::fixed_folder(glob).starts_with(folder);
            self.book.record_folders.contains(folder)
                && sources::is_document(path)
                && !grounds.scope.iter().any(is_aimed_at)
        };
        let is_spared = match rule.kind {
            RuleKind::Protect => !self.scopes.covers(&rule.pattern, path),
            _ if grounds.document.as_deref() == Some(path) => true,
            _ => rule.paths.is_empty() && is_record(),
        };
        !is_spared
            && !path.starts_with(CARRIED)
            && self.scopes.includes(&rule.paths, path)
            && self.scopes.governs(grounds, path)
    }

    /// All lines of a file, old and new, that match a `forbid` rule that applies at `path`.
    fn scan(&self, file: usize, path: &str, text: &str) -> Vec<MatchedLine> {
        let mut applies: HashMap<usize, bool> = HashMap::default();
        let mut tried: HashSet<(usize, usize)> = HashSet::default();
        let mut line = 0;
        let mut counted = 0;
        for found in self.literals.find_overlapping_iter(text) {
            line +=
                text.as_bytes()[counted..found.end()].iter().filter(|&&byte| byte == b'\n').count();
            counted = found.end();
            for &rule in &self.rules_of_literal[found.pattern()] {
                if *applies.entry(rule).or_insert_with(|| self.applies(rule, path)) {
                    tried.insert((line, rule));
                }
            }
        }
        let is_unfiltered = |&rule: &usize| {
            let RuleInForce { rule: own, literals, .. } = &self.book.rules[rule];
            own.kind == RuleKind::Forbid && literals.is_empty() && self.applies(rule, path)
        };
        let unfiltered: Vec<usize> = (0..self.book.rules.len()).filter(is_unfiltered).collect();
        if tried.is_empty() && unfiltered.is_empty() {
            return Vec::new();
        }
        let lines = FileLines::of(file, text);
        let mut tried = Vec::from_iter(tried);
        tried.sort_unstable();
        let everywhere =
            unfiltered.iter().flat_map(|&rule| (0..lines.all.len()).map(move |at| (at, rule)));
        let pick = |(index, rule): (usize, usize)| {
            let line = *lines.all.get(index)?;
            let start = self.find(rule, line)?;
            let from = line.floor_char_boundary(start.saturating_sub(MARGIN_BYTES));
            Some(lines.pick(
                index,
                rule,
                &line[from..line.floor_char_boundary(start + MARGIN_BYTES)],
            ))
        };
        tried.into_iter().chain(everywhere).filter_map(pick).collect()
    }

    /// Where a rule's pattern first matches in a line.
    fn find(&self, rule: usize, line: &str) -> Option<usize> {
        let pattern = &self.book.rules[rule].rule.pattern;
        if line.is_ascii()
            && let Some(regex) = self.for_ascii[rule].get_or_init(|| compile_for_ascii(pattern))
        {
            return Some(regex.find(line)?.start());
        }
        // The error can be ignored, since the rulebook contains no malformed rule.
        let compile = || sources::compile(pattern).ok();
        Some(self.compiled[rule].get_or_init(compile).as_ref()?.find(line)?.start())
    }
}

/// Most rules are tried on only a few lines, so compiling takes most of the time. Unicode classes and
/// precomputed engines are turned off, since they make compiling many times slower.
fn compile_for_ascii(pattern: &str) -> Option<meta::Regex> {
    let engines =
        meta::Config::new().dfa(false).onepass(false).auto_prefilter(false).utf8_empty(false);
    let syntax = syntax::Config::new().unicode(false).utf8(false);
    meta::Builder::new().configure(engines).syntax(syntax).build(pattern).ok()
}
