//! What a person has said of a document without editing it.

use serde::{Deserialize, Serialize};

use super::artifact::{Artifact, Caveat};
use super::check_rules::DocumentRule;
use super::scope;
use super::status::{Meaning, Status};
use crate::base::text;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Taught {
    /// The globs that replace the document's own scope, if there are any.
    pub scope: Vec<String>,
    /// The document's status when it was confirmed.
    pub confirmed: Option<String>,
    /// Why the document is advisory, whatever its status says.
    pub doubt: Option<String>,
    pub rules: Vec<DocumentRule>,
}

impl Status {
    /// The status in the form that a confirmation stores.
    pub fn as_confirmed(&self) -> String {
        self.label.as_deref().map_or_else(|| "none".to_owned(), text::one_line)
    }
}

impl Taught {
    /// Applies what was taught. This never revives a document that is dead or ignored.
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
            // A status written after the confirmation could mean anything, and is not confirmed.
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
