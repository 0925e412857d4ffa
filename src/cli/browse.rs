//! The `pending`, `list`, `log` and `show` commands.

use clap::Args;

use super::console::{Console, Exit, field, indented};
use super::gate::call_lines;
use crate::asking::{self, BriefRequest, Listed, Shown};
use crate::base::Result;
use crate::base::text::{self, one_line};
use crate::deciding::Whose;
use crate::deciding::{self, Waiting, WaitingKind};
use crate::sharing::{self, Logged};
use crate::sources;
use crate::store::records::{Authority, render_list};

pub fn pending(console: &Console, is_mine: bool) -> Result<Exit> {
    let all = match is_mine {
        true => deciding::pending_for_user(&console.stores()?)?
            .into_iter()
            .filter_map(|(whose, one)| (whose != Whose::Others).then_some(one))
            .collect(),
        false => deciding::pending(&console.stores()?)?,
    };
    console.emit_found(&all[..], "nothing is pending", |all| {
        all.iter().map(waiting_lines).collect::<Vec<_>>().join(&String::new())
    })?;
    if let proposed @ 1.. = deciding::ProposedRule::all(console.stores()?.repo()).len() {
        console.note(&format!(
            "`git oracle inbox` has {} too",
            text::count(proposed, "proposed rule")
        ));
    }
    if !all.is_empty() {
        console.suggest("work through these with `git oracle inbox`");
    }
    Ok(Exit::Yes)
}

/// The waiting item's name, and when and by whom it was asked.
pub fn waiting_title(waiting: &Waiting) -> String {
    let conflict = (waiting.kind == WaitingKind::Conflict).then(|| "conflict".to_owned());
    let again = (waiting.times_asked > 1).then(|| format!("{} times", waiting.times_asked));
    let asked = waiting
        .asked
        .as_ref()
        .zip(waiting.asker.as_ref())
        .map(|(date, who)| format!("asked {date} by {}", one_line(who)));
    with_remarks(&waiting.name, conflict.into_iter().chain(asked).chain(again))
}

fn waiting_lines(waiting: &Waiting) -> Vec<String> {
    let list = |items: &[String]| Some(render_list(items)).filter(|_| !items.is_empty());
    let mut details = vec![
        field("Question", waiting.question.as_ref()),
        field("Options", list(&waiting.options)),
        field("Recommendation", waiting.recommendation.as_ref()),
        field("Paths", list(&waiting.paths)),
        field("Topic", waiting.topic.as_ref()),
        field("Proposed for", list(&waiting.proposed_applies_to)),
        field("Reason", waiting.reason.as_ref()),
    ];
    for side in &waiting.sides {
        let position = side
            .position
            .as_ref()
            .map_or_else(|| "retired".to_owned(), |text| format!("\"{text}\""));
        details.push(field("Conflict", Some(format!("{} — {position}", side.source))));
    }
    details.extend(waiting.suggestions.iter().map(|suggestion| {
        field(
            "Suggested",
            Some(format!(
                "{} — \"{}\"",
                suggestion.citation.as_deref().unwrap_or("a reply"),
                suggestion.text
            )),
        )
    }));
    details.extend(said_lines(waiting).into_iter().map(Some));
    details.extend(waiting.call.iter().flat_map(call_lines).map(Some));
    std::iter::once(waiting_title(waiting))
        .chain(details.into_iter().flatten().map(|line| format!("  {line}")))
        .collect()
}

/// The background needed to answer the question, and the replies and remarks that it has had so far.
pub fn said_lines(
    Waiting { proposed, remarks, context, branches, owners, issue, earlier, .. }: &Waiting,
) -> Vec<String> {
    let list =
        |name, items: &[String]| field(name, Some(items.join(", ")).filter(|all| !all.is_empty()));
    let known = [
        field("Context", context.as_ref()),
        list("Branch", branches),
        list("Owners", owners),
        field("Issue", issue.as_ref()),
        field("Earlier reply", earlier.as_ref()),
    ];
    let proposed = proposed
        .iter()
        .map(|one| format!("Proposed: \"{}\" by {}, and not merged yet", one.position, one.by));
    let remarks = remarks.iter().map(|remark| format!("Remark: \"{remark}\""));
    known.into_iter().flatten().chain(proposed.chain(remarks).map(|line| one_line(&line))).collect()
}

fn with_remarks(title: &str, remarks: impl IntoIterator<Item = String>) -> String {
    match remarks.into_iter().collect::<Vec<_>>().join("; ") {
        remarks if remarks.is_empty() => one_line(title),
        remarks => format!("{}  ({})", one_line(title), one_line(&remarks)),
    }
}

#[derive(Args)]
pub struct ListArgs {
    /// List only the decisions that contain all of these words
    words: Vec<String>,
    /// List only the decisions that apply to this path (repeatable)
    #[arg(long = "path", value_name = "PATH")]
    paths: Vec<String>,
    /// Print a table of contents: one decision a line, folded into groups to fit 6 KB
    #[arg(long)]
    brief: bool,
    /// With --brief: list every entry of one folded group, such as a topic or a folder
    #[arg(long, value_name = "NAME", requires = "brief", allow_hyphen_values = true)]
    fold: Option<String>,
    /// With --brief: list every entry, however long the output is
    #[arg(long, requires = "brief")]
    all: bool,
}

impl ListArgs {
    pub fn run(&self, console: &Console) -> Result<Exit> {
        if self.brief {
            let request = BriefRequest {
                paths: self.paths.clone(),
                words: self.words.clone(),
                fold: self.fold.clone(),
                is_whole: self.all,
            };
            return console.emit_found(
                &asking::brief(&console.knowledge()?, &request)?,
                "no decision matches",
                Vec::clone,
            );
        }
        let all = asking::list(&console.knowledge()?, &self.words, &self.paths)?;
        console.emit_found(&all[..], "no decision in force was found", |all| {
            all.iter().flat_map(listed_lines).collect()
        })?;
        console.suggest(
            "`git oracle status --sources` lists every document, and why any is not in force",
        );
        Ok(Exit::Yes)
    }
}

fn listed_lines(listed: &Listed) -> Vec<String> {
    const WIDTH: usize = 200;
    let advisory = (listed.authority == Authority::Advisory).then(|| "advisory".to_owned());
    let scope = (!listed.applies_to.is_empty())
        .then(|| format!("applies to {}", listed.applies_to.join(", ")));
    let position = if listed.question.is_some() || listed.path.is_some() {
        listed.position.clone()
    } else {
        sources::summary(&listed.position)
    };
    let why = field("Why", listed.decided_because.as_ref());
    let details = listed
        .question
        .iter()
        .chain(&listed.title)
        .chain(Some(&position).filter(|position| !position.is_empty()))
        .chain(&why)
        .map(|line| format!("  {}", text::abridge(line, WIDTH)));
    std::iter::once(with_remarks(&listed.citation, advisory.into_iter().chain(scope)))
        .chain(details)
        .chain(field("  Source", listed.source.as_ref()))
        .chain(listed.rules.iter().map(|rule| format!("  {rule}")))
        .collect()
}

#[derive(Args)]
pub struct LogArgs {
    /// Show only the history of this decision or question
    slug: Option<String>,
    /// Show at most this many commits, newest first
    #[arg(short = 'n', long, value_name = "COUNT")]
    max_count: Option<usize>,
}

impl LogArgs {
    pub fn run(&self, console: &Console) -> Result<Exit> {
        let commits = sharing::log(
            &console.stores()?,
            self.slug.as_deref(),
            self.max_count.unwrap_or(usize::MAX),
        )?;
        let line = |Logged { commit, date, author, subject }: &Logged| {
            let name = author.split(" <").next().unwrap_or(author);
            format!("{} {date} {}  {}", commit.short(), one_line(name), one_line(subject))
        };
        console.emit(&commits[..], |commits| commits.iter().map(line).collect())
    }
}

#[derive(Args)]
pub struct ShowArgs {
    /// A citation from a `Cited:` line, such as `[[slug]]`, `queue q-slug` or `adr/0004-dns`
    #[arg(required = true)]
    citation: Vec<String>,
}

impl ShowArgs {
    pub fn run(&self, console: &Console) -> Result<Exit> {
        let shown = asking::show(&console.knowledge()?, &self.citation.join(" ").as_str().into())?;
        console.emit(&shown[..], |shown| {
            shown.iter().map(shown_lines).collect::<Vec<_>>().join(&String::new())
        })
    }
}

fn shown_lines(shown: &Shown) -> Vec<String> {
    let standing = match shown.authority {
        Some(Authority::Binding) => "binding",
        Some(Authority::Advisory) => "advisory",
        None => "not citable",
    };
    let why = shown.reason.as_ref().or(shown.status.as_ref().filter(|_| shown.authority.is_none()));
    let standing = field(standing, why).unwrap_or_else(|| standing.to_owned());
    [
        vec![with_remarks(&shown.citation, [shown.path.clone(), standing]), String::new()],
        indented("", &shown.text),
    ]
    .concat()
}
