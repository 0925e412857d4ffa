//! The `audit`, `relevant` and `stats` commands.

use clap::Args;

use super::console::{Console, Exit, field};
use crate::base::Result;
use crate::base::text::{abridge, count, one_line};
use crate::upkeep::{self, AuditFinding, Pairs, Relevant, Staleness, Stats};

const CHART_WIDTH: usize = 30;

#[derive(Args)]
pub struct AuditArgs {
    /// Exit 1 on any finding, except a pair of similar decisions or an exception to a base's decision
    #[arg(long)]
    exit_code: bool,
    /// List up to 400 pairs of decisions on similar subjects, for you to judge
    #[arg(long)]
    pairs: bool,
}

impl AuditArgs {
    pub fn run(&self, console: &Console) -> Result<Exit> {
        let findings = upkeep::audit(
            &console.knowledge()?,
            if self.pairs { Pairs::ListAll } else { Pairs::Judge },
        )?;
        let lines = |AuditFinding { kind, citation, reason, certain, mend, .. }: &AuditFinding| {
            let doubt = if *certain { "" } else { "?" };
            vec![
                format!("{kind:?}{doubt} {citation}"),
                format!("  {}", one_line(reason)),
                format!("  {mend}"),
            ]
        };
        console.emit_found(&findings[..], "nothing is stale", |all| {
            all.iter().map(lines).collect::<Vec<_>>().join(&String::new())
        })?;
        if !findings.is_empty() {
            console.suggest("`git oracle retire <slug>… -m <reason>` withdraws any of them");
        }
        let is_stale =
            findings.iter().any(|one| !matches!(one.kind, Staleness::Exception | Staleness::Close));
        Ok(if self.exit_code && is_stale { Exit::No } else { Exit::Yes })
    }
}

#[derive(Args)]
pub struct RelevantArgs {
    /// A range such as `main..HEAD` [default: what this branch adds to the default branch, and uncommitted work]
    range: Option<String>,
    /// The change whose ledger of questions to include [default: the branch's name]
    #[arg(long, value_name = "NAME")]
    change: Option<String>,
}

impl RelevantArgs {
    pub fn run(&self, console: &Console) -> Result<Exit> {
        let relevant =
            upkeep::relevant(&console.knowledge()?, self.range.as_deref(), self.change.as_deref())?;
        console.emit_found(
            &relevant,
            "no decision applies to the changed files",
            |relevant: &Relevant| relevant.markdown().lines().map(str::to_owned).collect(),
        )
    }
}

pub fn stats(console: &Console) -> Result<Exit> {
    console.emit(&upkeep::stats(&console.knowledge()?)?, stats_lines)
}

fn stats_lines(stats: &Stats) -> Vec<String> {
    let share = 100 * stats.answered / stats.asks.max(1);
    let team = &stats.team;
    let claimed = stats.cited_by_agent;
    let mut lines = vec![
        format!(
            "Asked: {} in this clone; {} ({share}%) answered without a person",
            count(stats.asks, "time"),
            stats.answered
        ),
        format!(
            "Of those answers: {} proved; {claimed} by an agent's own citation or a model's reading",
            stats.answered - claimed
        ),
        format!(
            "Team: {} in force; {} pending; asked again {} while waiting",
            count(team.decisions, "decision"),
            team.pending,
            count(team.asked_again as usize, "time")
        ),
        format!(
            "Team's ledgers: {}; {} answered without a person",
            count(team.consultations, "consultation"),
            team.answered
        ),
    ];
    lines.extend(field(
        "Time to an answer",
        stats.median_hours_to_answer.map(|hours| format!("{hours} hours, as the median")),
    ));
    let unused: Vec<&str> = stats.never_cited.iter().take(5).map(|citation| &**citation).collect();
    lines.extend(field(
        "Never cited here",
        (!unused.is_empty()).then(|| {
            format!("{}, such as {}", count(stats.never_cited.len(), "decision"), unused.join(", "))
        }),
    ));
    let most = stats.weeks.iter().map(|week| week.asks).max().unwrap_or(1);
    let bar = |mark: &str, number: usize| mark.repeat((number * CHART_WIDTH).div_ceil(most));
    let weeks = stats.weeks.iter().map(|week| {
        format!(
            "  {}  {}{} {}",
            week.monday,
            bar("█", week.answered),
            bar("░", week.asks - week.answered),
            week.asks
        )
    });
    let [deciders, in_ledgers, cited, repeated] =
        [&team.deciders, &team.most_cited, &stats.most_cited, &stats.most_repeated].map(|top| {
            top.iter()
                .map(|one| format!("{:>5}  {}", one.count, abridge(&one.name, 90)))
                .collect::<Vec<_>>()
        });
    for (title, rows) in [
        ("Decided by", deciders),
        ("Most cited in the team's ledgers", in_ledgers),
        ("Most cited", cited),
        ("Most repeated", repeated),
        ("By week (█ answered, ░ for a person)", weeks.collect()),
    ] {
        if !rows.is_empty() {
            lines.extend([String::new(), title.to_owned()].into_iter().chain(rows));
        }
    }
    lines
}
