//! What the audit reports.

use schemars::JsonSchema;
use serde::Serialize;

use crate::base::text::shell_word;
use crate::knowledge::Source;
use crate::sources::Passage;
use crate::store::Citation;

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct AuditFinding {
    pub kind: Staleness,
    pub citation: Citation,
    /// The other decision or document involved in the finding.
    pub other: Option<Citation>,
    pub reason: String,
    /// False if the finding is only a possibility, which the audit could not confirm.
    pub certain: bool,
    pub mend: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Staleness {
    Expired,
    Orphaned,
    Contradicted,
    Duplicated,
    Overtaken,
    /// The decision deliberately overrules a decision in a base repository.
    Exception,
    /// The decision's subject is close to another decision's or a document's. The audit has not judged whether they agree.
    Close,
}

/// A decision that binds somewhere.
pub struct Live {
    pub source: Source,
    pub question: String,
    pub position: String,
    /// The decision's first passage, which search also uses.
    pub passage: Passage,
}

impl AuditFinding {
    pub(super) fn new(
        kind: Staleness,
        source: &Source,
        other: Option<&Citation>,
        reason: String,
    ) -> Self {
        let name = shell_word(&source.citation);
        let mend = match (kind, other) {
            (Staleness::Expired, _) => format!("teach {name} --position <text> -m <reason>"),
            (Staleness::Orphaned, _) => format!("teach {name} --applies-to <glob> -m <reason>"),
            (Staleness::Contradicted | Staleness::Close, Some(other)) => {
                format!("teach {name} --overrules {} -m <reason>", shell_word(other))
            }
            (Staleness::Contradicted | Staleness::Close, None) => {
                format!("teach {name} --position <text> -m <reason>")
            }
            (Staleness::Duplicated | Staleness::Exception, _) => {
                format!("retire {name} -m <reason>")
            }
            (Staleness::Overtaken, _) => format!("teach {name} --confirm -m <reason>"),
        };
        // `teach` refuses a decision that has become a record.
        let mend = match source.promoted_to() {
            Some(record) => format!("edit {}", record.path()),
            None => format!("git oracle {mend}"),
        };
        Self {
            kind,
            citation: source.citation.clone(),
            other: other.cloned(),
            reason,
            certain: kind != Staleness::Close,
            mend: match kind {
                Staleness::Close => format!("only if they contradict: {mend}"),
                _ => mend,
            },
        }
    }
}
