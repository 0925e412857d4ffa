//! The `ledger` command: prints the questions asked for a change, as Markdown for its pull request.

use clap::Args;

use super::console::{Console, Exit, field};
use crate::asking::{self, LedgerEntry};
use crate::base::Result;
use crate::base::text::{self, markdown};
use crate::store::records::{Authority, render_list};

#[derive(Args)]
pub struct LedgerArgs {
    /// The name that was given to `ask --change`
    change: String,
}

impl LedgerArgs {
    pub fn run(&self, console: &Console) -> Result<Exit> {
        console.emit(&asking::ledger(&console.stores()?, &self.change)?[..], |entries| {
            let mut lines =
                vec![format!("## Decisions consulted for {}", markdown::literal(&self.change))];
            for entry in entries {
                lines.extend([
                    String::new(),
                    format!("### {}: {}", entry.name, markdown::literal(&entry.question)),
                    String::new(),
                ]);
                for (name, value) in fields(entry) {
                    let is_name = matches!(name, "Cited" | "Queued");
                    lines.push(format!(
                        "- {name}: {}",
                        if is_name { markdown::code(&value) } else { markdown::literal(&value) }
                    ));
                }
            }
            lines
        })
    }
}

pub fn entry_lines(entry: &LedgerEntry) -> Vec<String> {
    let heading = format!("{}: {}", entry.name, text::one_line(&entry.question));
    std::iter::once(heading)
        .chain(fields(entry).into_iter().filter_map(|(name, value)| field(name, Some(value))))
        .collect()
}

fn fields(entry: &LedgerEntry) -> Vec<(&'static str, String)> {
    let mut fields = vec![
        ("Options", Some(render_list(&entry.options)).filter(|_| !entry.options.is_empty())),
        ("Recommendation", entry.recommendation.clone()),
        ("Verdict", Some(entry.verdict.clone())),
        ("Queued", entry.queued.clone()),
        ("Answered by", entry.answered_by.clone()),
        ("Answer", entry.answer.clone()),
        (
            "Authority",
            (entry.authority == Some(Authority::Advisory)).then(|| "advisory".to_owned()),
        ),
    ];
    fields.extend(entry.cited.iter().map(|citation| ("Cited", Some(citation.to_string()))));
    fields.push(("Note", entry.note.clone()));
    fields.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
}
