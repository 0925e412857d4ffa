//! Tells the passages that state a position from those that lead up to one.

use super::blocks::{Block, Shape};
use super::{Genre, Role, plain, status};

/// How a heading or a label opens, in order of precedence.
const SECTIONS: &[(Role, &[&str])] = &[
    (
        Role::Option,
        &[
            "considered",
            "options",
            "option",
            "alternative",
            "alternatives",
            "pros",
            "cons",
            "rejected",
            "candidates",
            "comparison",
            "other options",
            "possible solutions",
            "other approaches",
            "why not",
            "evaluation",
            "advantages",
            "disadvantages",
            "approaches",
            "solutions considered",
            "positions",
            "discarded",
        ],
    ),
    (
        Role::Context,
        &[
            "decision drivers",
            "decision makers",
            "decision criteria",
            "context",
            "background",
            "problem",
            "motivation",
            "status",
            "purpose",
            "open question",
            "open questions",
            "open issues",
            "unresolved",
            "questions",
            "question",
            "future",
            "references",
            "links",
            "sources",
            "see also",
            "related",
            "table of contents",
            "contents",
            "history",
            "changelog",
            "assumptions",
            "drivers",
            "forces",
            "current state",
            "current situation",
            "prior art",
            "removed requirements",
            "todo",
            "ideas",
            "deciders",
            "superseded",
            "technical story",
            "issue",
            "date",
            "authors",
            "author",
            "findings",
            "next steps",
        ],
    ),
    (
        Role::Decision,
        &[
            "decision",
            "decisions",
            "outcome",
            "chosen",
            "resolution",
            "the decision",
            "our decision",
            "key decisions",
        ],
    ),
    (
        Role::Detail,
        &[
            "consequences",
            "positive consequences",
            "negative consequences",
            "implications",
            "rationale",
            "more information",
            "confirmation",
            "validation",
            "risks",
            "trade offs",
            "tradeoffs",
            "notes",
            "discussion",
            "justification",
        ],
    ),
    (Role::Example, &["example", "examples", "sample", "bad", "wrong", "incorrect"]),
];

/// In a guide, a heading such as "Options" or "Context managers" names a subject. Only these,
/// standing alone, keep their meaning there.
const IN_GUIDES: &[&str] = &[
    "background",
    "motivation",
    "open questions",
    "unresolved questions",
    "table of contents",
    "contents",
    "see also",
    "references",
    "history",
    "future work",
    "ideas",
    "todo",
    "alternatives",
    "alternatives considered",
    "considered options",
    "rejected",
    "rejected ideas",
    "example",
    "examples",
    "context",
    "status",
    "bad",
    "wrong",
    "incorrect",
];

/// Words with which a paragraph announces the outcome, wherever it stands.
const OUTCOMES: &[&str] =
    &["chosen option", "we decided for", "we decided to use", "we decided on"];
const COMMITMENTS: &[&str] = &[
    "we decided",
    "we have decided",
    "we've decided",
    "we chose",
    "we have chosen",
    "we've chosen",
];

/// A document that a glob brought in is read as a decision record if it is laid out as one.
pub(super) fn refine(genre: Genre, blocks: &[Block], text: &str) -> Genre {
    let has = |role| headings(blocks).any(|heading| section(heading) == Some(role));
    let is_record = (has(Role::Decision) && headings(blocks).any(states_problem))
        || blocks.iter().any(|block| text[block.range.clone()].starts_with("Chosen option"));
    if genre == Genre::Guide && is_record { Genre::Adr } else { genre }
}

/// `None` for a block that is no passage at all.
pub(super) fn assign(genre: Genre, blocks: &[Block], text: &str) -> Vec<Option<Role>> {
    let announces = |block: &Block, cues: &[&str]| {
        let raw = crate::text::one_line(&text[block.range.clone()]).replace('*', "").to_lowercase();
        cues.iter().any(|cue| raw.contains(cue))
    };
    let has_outcome = headings(blocks).any(|heading| section(heading) == Some(Role::Decision))
        || blocks.iter().any(|block| announces(block, &OUTCOMES[..2]));
    let unlabelled = match genre {
        Genre::Adr if has_outcome => Role::Detail,
        Genre::Adr | Genre::Spec | Genre::Guide => Role::Decision,
        Genre::Epic | Genre::Research => Role::Detail,
    };
    let title = title_index(blocks);
    let role = |(index, block): (usize, &Block)| {
        let raw = &text[block.range.clone()];
        // A title such as "Options parsing" is not a section's name.
        let skipped = usize::from(
            title.is_some_and(|t| block.headings.first() == blocks[t].headings.first()),
        );
        let label = label(raw).filter(|_| genre != Genre::Guide);
        let names = block.headings.iter().skip(skipped).map(String::as_str);
        let lead_in = block.lead_in.as_deref().filter(|lead_in| introduces_options(lead_in));
        let by_section =
            lead_in.map(|_| Role::Option).or_else(|| under(genre, names.chain(label.as_deref())));
        Some(match (block.shape, by_section.unwrap_or(unlabelled)) {
            (Shape::Heading(_), _) if genre == Genre::Adr && title == Some(index) => {
                if has_outcome { Role::Context } else { Role::Detail }
            }
            (Shape::Heading(_) | Shape::FrontMatter, _) => return None,
            (Shape::Code, _) => Role::Example,
            (Shape::Task, _) if genre != Genre::Guide => Role::Context,
            _ if status::is_metadata(raw) || is_only_a_link(raw) => Role::Context,
            _ if genre == Genre::Adr
                && raw.trim_start_matches('*').starts_with("Chosen option") =>
            {
                Role::Decision
            }
            (_, Role::Detail) if genre == Genre::Adr && announces(block, OUTCOMES) => {
                Role::Decision
            }
            (_, Role::Detail) if announces(block, COMMITMENTS) => Role::Decision,
            (_, Role::Decision) if block.is_quoted && genre != Genre::Adr => Role::Detail,
            (_, role) => role,
        })
    };
    blocks.iter().enumerate().map(role).collect()
}

/// The innermost section that has a role gives it, but nothing under an option escapes being one.
fn under<'a>(genre: Genre, names: impl Iterator<Item = &'a str>) -> Option<Role> {
    let (mut found, mut is_removed) = (None, false);
    for name in names {
        let words = normalised(name);
        let role = match genre {
            Genre::Guide => section(name).filter(|_| IN_GUIDES.contains(&&*words)),
            Genre::Spec if words.starts_with("requirement") => Some(Role::Decision),
            Genre::Spec if words == "purpose" || words.starts_with("removed ") => {
                Some(Role::Context)
            }
            Genre::Spec => section(name).filter(|_| IN_GUIDES.contains(&&*words)),
            Genre::Epic if matches!(&*words, "non goals" | "constraints") => Some(Role::Decision),
            Genre::Epic | Genre::Adr if matches!(&*words, "introduction" | "goal" | "goals") => {
                Some(Role::Context)
            }
            _ => section(name),
        };
        let is_settled = found == Some(Role::Option) || is_removed;
        is_removed |= genre == Genre::Spec && words.starts_with("removed ");
        let is_outcome = role == Some(Role::Decision) && genre != Genre::Spec;
        found = if is_settled && !is_outcome { found } else { role.or(found) };
    }
    found
}

fn section(name: &str) -> Option<Role> {
    let words = normalised(name);
    let opens_with = |cue: &&str| {
        words.strip_prefix(cue).is_some_and(|rest| rest.is_empty() || rest.starts_with(' '))
    };
    // "Calls are queued, not rejected" is a sentence, and no section's name.
    if !name.contains(',')
        && (words.ends_with(" considered") || words.ends_with(" rejected"))
        && !words.contains(" are ")
        && !words.contains(" is ")
    {
        return Some(Role::Option);
    }
    SECTIONS.iter().find(|(_, cues)| cues.iter().any(opens_with)).map(|(role, _)| *role)
}

/// Whether a lone bold line or `Label:` is one of a record's usual sections.
pub(super) fn names_a_section(label: &str) -> bool {
    label.split_whitespace().count() <= 4
        && section(label).is_some_and(|role| role != Role::Example)
        && !label.trim_end_matches([':', '*']).contains(':')
}

fn states_problem(heading: &str) -> bool {
    let words = normalised(heading);
    words.starts_with("context") || words.starts_with("problem")
}

fn introduces_options(lead_in: &str) -> bool {
    let words = format!(" {} ", normalised(lead_in));
    [
        " considered ",
        " options ",
        " alternatives ",
        " candidates ",
        " rejected ",
        " evaluated ",
        " looked at ",
    ]
    .iter()
    .any(|cue| words.contains(cue))
}

/// An entry in a table of contents, which names a rule without stating it.
fn is_only_a_link(raw: &str) -> bool {
    let target = raw.trim().strip_prefix('[').and_then(|rest| rest.split_once("]("));
    target.is_some_and(|(_, rest)| rest.ends_with(')') && !rest.contains(char::is_whitespace))
}

/// The "Rejected" of "**Rejected:** Redis".
fn label(raw: &str) -> Option<String> {
    let (label, _) = raw.split_once(':').filter(|(label, _)| label.len() <= 32)?;
    Some(plain(label)).filter(|label| label.split_whitespace().count() <= 3)
}

/// The first heading, unless it is already one of the sections.
pub(super) fn title_index(blocks: &[Block]) -> Option<usize> {
    let index = blocks.iter().position(|block| matches!(block.shape, Shape::Heading(_)))?;
    let rivals = blocks.iter().filter(|block| block.shape == blocks[index].shape).count();
    let is_section =
        blocks[index].headings.last().is_some_and(|heading| section(heading).is_some());
    (!is_section || (rivals == 1 && blocks[index].shape == Shape::Heading(1))).then_some(index)
}

fn headings(blocks: &[Block]) -> impl Iterator<Item = &str> {
    let title = title_index(blocks);
    let is_section = move |(index, block): &(usize, &Block)| {
        matches!(block.shape, Shape::Heading(_)) && Some(*index) != title
    };
    blocks
        .iter()
        .enumerate()
        .filter(is_section)
        .filter_map(|(_, b)| b.headings.last().map(String::as_str))
}

/// Lower-case words, without numbering or emoji.
pub(super) fn normalised(text: &str) -> String {
    let lower = text.to_lowercase();
    let words = lower.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.skip_while(|word| word.chars().all(|c| c.is_ascii_digit())).collect::<Vec<_>>().join(" ")
}
