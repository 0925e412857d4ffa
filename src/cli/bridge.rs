//! The `bridge` command.

use clap::Args;

use super::console::{Console, Exit};
use super::written;
use crate::base::Result;
use crate::base::text::count;
use crate::bridge::{self, Bridged, Requirement, RequirementState};

#[derive(Args)]
pub struct BridgeArgs {
    /// Only post the findings of `check` and `relevant` on this pull request, or on all open ones
    #[arg(long, value_name = "NUMBER")]
    pull: Option<Option<u64>>,
    /// Only test the token and the settings that the CI job needs; exit 1 if any is missing
    #[arg(long, conflicts_with = "pull")]
    check: bool,
}

impl BridgeArgs {
    pub fn run(&self, console: &Console) -> Result<Exit> {
        let knowledge = console.knowledge()?;
        if self.check {
            let all = bridge::check(&knowledge.stores)?;
            console.emit(&all[..], |all| all.iter().map(requirement_line).collect())?;
            let is_lacking = all.iter().any(|one| one.standing == RequirementState::Missing);
            return Ok(if is_lacking { Exit::No } else { Exit::Yes });
        }
        let Some(number) = self.pull else {
            return console.emit(&bridge::bridge(&knowledge)?, lines);
        };
        console.emit(&bridge::comment_on_pulls(&knowledge, number)?[..], |all| {
            all.iter().map(|number| format!("Commented on pull request {number}")).collect()
        })
    }
}

fn requirement_line(Requirement { name, standing, detail }: &Requirement) -> String {
    let word = match standing {
        RequirementState::Ok => "ok",
        RequirementState::Missing => "MISSING",
        RequirementState::Unknown => "unknown",
    };
    format!(
        "{word:8} {name}{}",
        detail.as_ref().map(|detail| format!(": {detail}")).unwrap_or_default()
    )
}

fn lines(
    Bridged { collected, opened, closed, written, refused, announced }: &Bridged,
) -> Vec<String> {
    let each = |verb: &str, items: &[String]| {
        items.iter().map(|item| format!("{verb} {item}")).collect::<Vec<_>>()
    };
    let mut lines = [each("Collected", collected), each("Opened", opened)].concat();
    lines.extend(written.iter().flat_map(|one| {
        written::lines(if one.position.is_some() { "Answered" } else { "Discarded" }, one)
    }));
    lines.extend(each("Closed", closed));
    lines.extend((*refused > 0).then(|| format!("Refused {}", count(*refused, "comment"))));
    lines.extend((*announced > 0).then(|| format!("Announced {}", count(*announced, "question"))));
    if lines.is_empty() { vec!["Nothing new".to_owned()] } else { lines }
}
