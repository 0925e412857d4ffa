//! Tests whether a decision governs a path, caching compiled globs for use on many paths.

use std::cell::RefCell;

use foldhash::HashMap;

use crate::knowledge::Grounds;
use crate::sources;

type ScopeMatcher<'g> = Box<dyn Fn(&str) -> bool + 'g>;

/// Compiles each glob at most once, and only when a tested path is under the glob's fixed folder.
#[derive(Default)]
pub struct Scopes<'g>(RefCell<HashMap<&'g str, ScopeMatcher<'g>>>);

impl<'g> Scopes<'g> {
    pub fn governs(&self, grounds: &'g Grounds, path: &str) -> bool {
        self.includes(&grounds.scope, path)
            && !grounds.exceptions.iter().any(|scope| self.includes(scope, path))
    }

    /// An empty scope includes every path, and a glob that starts with `!` excludes paths.
    pub fn includes(&self, scope: &'g [String], path: &str) -> bool {
        let mut within = scope.iter().filter(|glob| !glob.starts_with('!')).peekable();
        let mut excepted = scope.iter().filter_map(|glob| glob.strip_prefix('!'));
        (within.peek().is_none() || within.any(|glob| self.covers(glob, path)))
            && !excepted.any(|glob| self.covers(glob, path))
    }

    pub fn covers(&self, glob: &'g str, path: &str) -> bool {
        if !path.starts_with(sources::fixed_folder(glob)) {
            return false;
        }
        let mut matchers = self.0.borrow_mut();
        matchers.entry(glob).or_insert_with(|| Box::new(sources::coverage(glob)))(path)
    }
}
