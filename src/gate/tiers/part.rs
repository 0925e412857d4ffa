//! The parts of a call, each of which is judged by itself.

use std::collections::BTreeSet;

use super::paths::{PathTarget, Places};
use crate::base::text;
use crate::gate::policy::Family;
use crate::gate::shell::{Access, Invocation};

#[derive(Debug, Clone, PartialEq)]
pub enum CallPart {
    Command(Invocation),
    /// A file that `tool` works on. `target` is `None` if the path is only known at run time.
    File {
        tool: String,
        access: Access,
        target: Option<PathTarget>,
    },
    /// A call that rules match by its tool, and by a subject such as `domain:example.com`. A standing ruling
    /// uses the first subject.
    Tool {
        tool: String,
        subjects: Vec<String>,
    },
    Unclear(String),
}

impl CallPart {
    pub fn describe(&self, places: &Places) -> String {
        match self {
            Self::Command(Invocation { environment, words, .. }) => {
                let words: Vec<&str> =
                    environment.iter().chain(words).map(|word| &*word.text).collect();
                format!("`{}`", text::abridge(&text::secrets::mask(&words.join(" ")), 80))
            }
            Self::File { access, target, .. } => {
                let verb = match access {
                    Access::Write | Access::Change | Access::Destination | Access::Output => {
                        "writing"
                    }
                    Access::Read | Access::Peek => "reading",
                    Access::Mention => "using",
                    Access::Enter => "entering",
                    Access::Load => "running code from",
                };
                let path = target
                    .as_ref()
                    .map_or("a path that is only known when it runs".to_owned(), |target| {
                        places.shown(&target.real)
                    });
                format!("{verb} {}", text::abridge(&text::secrets::mask(&path), 200))
            }
            Self::Tool { tool, .. } => tool.clone(),
            Self::Unclear(_) => "the call".to_owned(),
        }
    }
}

pub fn family_of(access: Access) -> Option<Family> {
    match access {
        Access::Write | Access::Change | Access::Destination | Access::Output => {
            Some(Family::Write)
        }
        Access::Read | Access::Peek => Some(Family::Read),
        Access::Mention | Access::Enter | Access::Load => None,
    }
}

pub fn files(tool: &str, access: Access, targets: BTreeSet<Option<PathTarget>>) -> Vec<CallPart> {
    targets
        .into_iter()
        .map(|target| CallPart::File { tool: tool.to_owned(), access, target })
        .collect()
}
