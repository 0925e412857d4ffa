//! Checks a command against the presets, taking account of the variables that it sets or expands.

use super::effect::{Effect, Fit, Held, Invocation};
use super::presets;
use super::walker::Walker;

impl Walker {
    pub(super) fn fit_of(&mut self, call: &Invocation) -> Fit {
        let understood = match presets::understand(&call.words) {
            Ok(understood) => understood,
            Err(misfit) => return misfit.map_or(Fit::Unknown, Fit::Except),
        };
        let assigned = call.environment.iter().filter_map(|word| word.text.split('=').next());
        if let Some(name) = assigned.chain(self.switched.iter().map(String::as_str)).next() {
            return Fit::Except(format!("what setting {name} does"));
        } else if let Some(name) = self.given.first() {
            return Fit::Except(format!("that ${name} holds no secret"));
        }
        let start = self.acts.len();
        understood.files.into_iter().for_each(|(path, access)| self.file(path, access));
        if matches!(&*understood.name, "git stash pop" | "git stash apply") {
            // A second `git stash pop` would apply an older stash.
            if self.loops > 0 || std::mem::replace(&mut self.has_unstashed, true) {
                return Fit::Except("which stash this takes".to_owned());
            }
            self.add(Effect::Git { held: Held::Stash, route: self.route.clone() });
        }
        Fit::Understood {
            preset: understood.preset,
            everyday: understood.is_everyday.then_some(understood.name),
            effects: self.acts.split_off(start),
        }
    }

    /// Walks a simple command, and tracks which possibly secret variables `expand` finds in its words.
    pub(super) fn with_variables<T>(
        &mut self,
        expand: impl FnOnce(&mut Self) -> T,
        run: impl FnOnce(&mut Self, T),
    ) {
        let outer = std::mem::take(&mut self.expanded);
        let command = expand(self);
        let own = std::mem::replace(&mut self.expanded, outer);
        let given = self.given.len();
        let start = self.acts.len();
        self.given.extend(own.iter().cloned());
        run(self, command);
        self.given.truncate(given);
        let is_judged = |effect: &Effect| matches!(effect, Effect::Run(call) if !call.is_neutral);
        if !self.acts[start..].iter().any(is_judged) {
            self.expanded.extend(own);
        }
    }
}
