//! What a person has said of a document without editing it.

use serde::{Deserialize, Serialize};

use super::artifact::{Artifact, Caveat};
use super::check_rules::DocumentRule;
use super::scope;
use super::status::{Meaning, Status};
use crate::base::text;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Taught {
    /// The globs that take the place of its own scope, if there are any.
    pub scope: Vec<String>,
    /// The status that it had when it was confirmed.
    pub confirmed: Option<String>,
    /// Why it is advisory, whatever it says.
    pub doubt: Option<String>,
    pub rules: Vec<DocumentRule>,
}

impl Status {
    /// As a confirmation records it.
    pub fn as_confirmed(&self) -> String {
        self.label.as_deref().map_or_else(|| "none".to_owned(), text::one_line)
    }
}

impl Taught {
    /// Nothing here revives what is dead or left out.
    pub(super) fn apply(&self, artifact: &mut Artifact) {
        if artifact.is_ignored() {
            return;
        }
        artifact.rules.extend(self.rules.iter().cloned());
        if !self.scope.is_empty() {
            artifact.named_paths.clear();
            artifact.scope.clone_from(&self.scope);
            if self.scope.iter().any(|glob| scope::is_everything(glob)) {
                artifact.scope.retain(|glob| glob.starts_with('!'));
            }
        }
        if let Some(why) = &self.doubt {
            artifact.caveat = Some(Caveat::Advisory(why.clone()));
        } else if let Some(confirmed) = &self.confirmed {
            artifact.caveat = None;
            let status = &mut artifact.status;
            // Words that were written since may mean anything, and nobody has confirmed those.
            let is_covered = match status.meaning {
                Meaning::Unstated => true,
                Meaning::Unknown | Meaning::Contradictory => status.as_confirmed() == *confirmed,
                _ => false,
            };
            if is_covered {
                status.meaning = Meaning::InForce;
            }
        }
    }
}
