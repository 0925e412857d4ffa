//! Tells the passages that state a position from those that lead up to one.

use super::artifact::Genre;
use super::fields::{Field, fields};
use super::formats::{Block, Frame, Shape, YClause, plain};
use super::part::Part;
use super::passage::Role;
use super::sections::{self, Section};
use super::status_words::is_status_key;
use super::words::{is_among, words};
use crate::base::text;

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

/// The role that a block gets from its headings.
#[derive(Clone, Copy, Default)]
struct HeadingContext {
    role: Option<Role>,
    /// Whether the block cannot be a decision, whatever the deeper headings say.
    is_sealed: bool,
}

impl HeadingContext {
    fn in_clause(self, clause: YClause, has_decision_section: bool) -> Self {
        let role = match clause {
            _ if self.is_sealed => return self,
            YClause::Neglected => Role::Option,
            // In a context section, a Y-statement describes an earlier decision.
            _ if has_decision_section && self.role == Some(Role::Context) => return self,
            YClause::Context => Role::Context,
            YClause::Decided => Role::Decision,
            YClause::Consequence => Role::Detail,
        };
        Self { role: Some(role), is_sealed: role == Role::Option }
    }
}

/// Each block's role, or `None` for a block that is not a passage.
pub fn assign(genre: Genre, part: &Part) -> Vec<Option<Role>> {
    let announces = |block: &Block, cues: &[&str]| {
        let raw = part.raw(block);
        (raw.contains("hos") || raw.contains("ecided")) && {
            let raw = text::one_line(raw).replace('*', "").to_lowercase();
            cues.iter().any(|cue| raw.contains(cue))
        }
    };
    // A title such as "Options parsing" is not a section's name.
    let title = part.title.map_or(&[][..], |title| &part.blocks[title].headings);
    let is_outcome = |block: &Block| {
        block.level().is_some()
            && block.headings != title
            && sections::opening(block.heading()) == Some(Section::Decision)
    };
    let has_section = part.blocks.iter().any(is_outcome);
    let has_outcome = genre == Genre::Adr
        && (has_section || part.blocks.iter().any(|block| announces(block, &OUTCOMES[..2])));
    let unlabelled = match genre {
        Genre::Adr if has_outcome => Role::Detail,
        Genre::Adr | Genre::Spec | Genre::Guide | Genre::Prose => Role::Decision,
        Genre::Proposal | Genre::Epic | Genre::Research => Role::Detail,
    };
    let mut last: (&[String], HeadingContext) = (&[], HeadingContext::default());
    let mut roles = Vec::new();
    for (index, block) in part.blocks.iter().enumerate() {
        if block.headings != last.0 {
            last = (&block.headings, under(genre, &block.headings, title));
        }
        let raw = part.raw(block);
        // Outside a list, a Y-statement clause's lead-in is only its subject.
        let lead_in =
            block.lead_in.as_deref().filter(|_| block.clause.is_none() || block.depth > 0);
        let is_listed_option = lead_in.is_some_and(|text| introduces_options(genre, block, text));
        let above = block.clause.map_or(last.1, |clause| last.1.in_clause(clause, has_section));
        let HeadingContext { role, is_sealed } =
            match label(raw).and_then(|label| role_of_label(genre, &label)) {
                _ if is_listed_option || is_set_aside(genre, block) => {
                    HeadingContext { role: Some(Role::Option), is_sealed: true }
                }
                Some(Role::Option) if names_chosen_option(genre, part, index, title) => above,
                Some(role) if !above.is_sealed => HeadingContext { role: Some(role), ..above },
                _ => above,
            };
        roles.push(match (block.shape, role.unwrap_or(unlabelled)) {
            (Shape::Heading(_), _)
                if genre == Genre::Adr && part.title == Some(index) && !is_sealed =>
            {
                Some(if has_outcome { Role::Context } else { Role::Detail })
            }
            (Shape::Heading(_) | Shape::Attribute | Shape::Header, _) => None,
            (Shape::Code, role) if role.states_a_position() => Some(Role::Detail),
            (Shape::Code, _) => Some(Role::Example),
            (Shape::Task { .. }, _) if genre != Genre::Guide => Some(Role::Context),
            _ if role.is_none()
                && unlabelled == Role::Detail
                && genre.is_record()
                && block.headings == title
                && is_short_fields(block, part.text) =>
            {
                Some(Role::Context)
            }
            _ if is_metadata(block, part.text) || is_only_a_link(raw) => Some(Role::Context),
            _ if genre == Genre::Adr && !is_sealed && names_choice(raw) => Some(Role::Decision),
            (_, Role::Detail) if genre == Genre::Adr && announces(block, OUTCOMES) => {
                Some(Role::Decision)
            }
            (_, Role::Detail) if announces(block, COMMITMENTS) => Some(Role::Decision),
            (_, Role::Decision) if block.is_quoted && genre != Genre::Adr => Some(Role::Detail),
            (_, role) => Some(role),
        });
    }
    roles
}

/// Whether a block such as "Option 3: Redis" is all that a decision section says, and so names the choice.
fn names_chosen_option(genre: Genre, part: &Part, index: usize, title: &[String]) -> bool {
    let heading = part.blocks[..index].last().filter(|block| block.level().is_some());
    let label = label(part.raw(&part.blocks[index]));
    heading.is_some_and(|heading| {
        let ends_section = |next: &Block| next.level().is_some() && next.level() <= heading.level();
        heads_decision(genre, heading, title) && part.blocks.get(index + 1).is_none_or(ends_section)
    }) && label.is_some_and(|label| words(&label).first().is_some_and(|word| word == "option"))
}

/// Whether the text starts with "Chosen option", which is how MADR states the outcome.
pub fn names_choice(raw: &str) -> bool {
    raw.trim_start_matches('*').starts_with("Chosen option")
}

/// Whether `heading` opens a decision section, and is not itself within one that is discarded.
pub fn heads_decision(genre: Genre, heading: &Block, title: &[String]) -> bool {
    heading.headings != title
        && sections::opening(heading.heading()) == Some(Section::Decision)
        && under(genre, &heading.headings, title).role == Some(Role::Decision)
}

/// Whether the block's frame discards it: by striking it out, or by a title that would do so as a heading.
fn is_set_aside(genre: Genre, block: &Block) -> bool {
    match &block.frame {
        Some(Frame::Struck) => true,
        Some(Frame::Named(name)) => {
            matches!(sections::named(name, false), Some(Section::Discarded | Section::Undecided))
                || (genre.is_record() && sections::discards(name))
        }
        None => false,
    }
}

/// The role comes from the innermost section that has one. Inside a section of options, only an outcome that
/// is a direct subsection counts as a decision.
fn under(genre: Genre, headings: &[String], title: &[String]) -> HeadingContext {
    let mut found = HeadingContext::default();
    let mut options_at = None;
    let shared = headings.iter().zip(title).take_while(|(one, other)| one == other).count();
    for (depth, name) in headings.iter().enumerate() {
        let is_title = depth < shared && (depth == 0 || depth + 1 == title.len());
        let is_own_section =
            genre == Genre::Adr && depth >= shared && found.role != Some(Role::Decision);
        let section = match genre {
            _ if is_title => {
                sections::named(name, false).filter(|s| *s == Section::Discarded && depth == 0)
            }
            Genre::Epic | Genre::Research => sections::opening(name),
            _ if is_own_section => sections::opening(name)
                .filter(|section| *section != Section::Proposal)
                .or_else(|| sections::enumerates_choices(name).then_some(Section::Options)),
            _ => sections::named(name, genre.is_record()),
        };
        let section = section.or_else(|| {
            let may_discard =
                !is_title && (genre.is_record() || name.to_lowercase().starts_with("alternatives"));
            (may_discard && sections::discards(name)).then_some(Section::Discarded)
        });
        let is_outcome =
            section == Some(Section::Decision) && options_at.is_some_and(|at| at + 1 == depth);
        if is_outcome {
            (found, options_at) =
                (HeadingContext { role: Some(Role::Decision), is_sealed: false }, None);
        } else if options_at.is_some() {
            found.is_sealed = true;
        } else if !found.is_sealed && !is_title || section == Some(Section::Discarded) {
            let by_genre = role_in_genre(genre, &words(name).join(" "));
            let role = by_genre.or_else(|| role_of(genre, section?)).or(found.role);
            let is_removed = by_genre.is_some() && name.to_lowercase().starts_with("removed ");
            let is_ended = matches!(section, Some(Section::Discarded | Section::Undecided));
            found =
                HeadingContext { role, is_sealed: is_removed || (is_ended && by_genre.is_none()) };
            let lists_options =
                section == Some(Section::Options) || name.to_lowercase().contains("considered");
            options_at = (lists_options && role == Some(Role::Option)).then_some(depth);
        }
    }
    found
}

fn role_in_genre(genre: Genre, heading: &str) -> Option<Role> {
    match (genre, heading) {
        (Genre::Spec, _) if heading.starts_with("requirement") => Some(Role::Decision),
        (Genre::Spec, _) if heading == "purpose" || heading.starts_with("removed ") => {
            Some(Role::Context)
        }
        (Genre::Epic, "non goals" | "constraints") => Some(Role::Decision),
        (Genre::Epic | Genre::Adr, "introduction" | "goal" | "goals") => Some(Role::Context),
        _ => None,
    }
}

fn role_of(genre: Genre, section: Section) -> Option<Role> {
    Some(match section {
        Section::Discarded | Section::Options => Role::Option,
        Section::Undecided | Section::Context | Section::Metadata => Role::Context,
        Section::Decision => Role::Decision,
        Section::Proposal if genre == Genre::Proposal => Role::Decision,
        Section::Proposal => return None,
        Section::Detail => Role::Detail,
        Section::Example => Role::Example,
    })
}

/// The role that a label gives. In a guide, "Example: …" and "Context: …" may well open a rule.
fn role_of_label(genre: Genre, label: &str) -> Option<Role> {
    let section = match genre {
        Genre::Guide | Genre::Prose => sections::named(label, false)
            .filter(|section| matches!(section, Section::Discarded | Section::Undecided)),
        Genre::Spec => sections::named(label, false),
        Genre::Proposal => sections::named(label, true),
        Genre::Adr | Genre::Epic | Genre::Research => sections::opening(label),
    };
    role_in_genre(genre, &words(label).join(" ")).or_else(|| role_of(genre, section?))
}

/// A line such as `Date: 2024-01-05`, which says nothing about the subject.
fn is_metadata(block: &Block, text: &str) -> bool {
    let raw = &text[block.range.clone()];
    let is_about_it = |key: &str| {
        is_status_key(key)
            || is_among(&key.to_lowercase(), "date deciders author authors tags supersedes id")
    };
    let opens_with_key =
        raw[..raw.floor_char_boundary(24)].contains([':', '：']) || block.cells.len() == 2;
    opens_with_key && raw.len() < 300 && {
        let fields = fields(block, text);
        let is_one_line = !raw.contains('\n') || fields.len() == raw.lines().count();
        let is_long =
            |field: &Field| !is_about_it(&field.key) && field.value.split(' ').count() > 5;
        is_one_line
            && fields.first().is_some_and(|field| is_about_it(&field.key))
            && !fields.iter().any(is_long)
    }
}

/// Whether a block has only short fields. Above a record's first section, these are metadata in any language.
fn is_short_fields(block: &Block, text: &str) -> bool {
    let fields = fields(block, text);
    !fields.is_empty() && fields.iter().all(|field| plain(&field.value).split(' ').count() <= 6)
}

/// Whether a lead-in, such as "We also looked at:", introduces options. A table may have a column of options
/// beside its column of decisions.
fn introduces_options(genre: Genre, block: &Block, lead_in: &str) -> bool {
    let words = words(lead_in);
    let has = |list| words.iter().any(|word| is_among(word, list));
    if block.shape == Shape::Row {
        let lists_choices = words.first().is_some_and(|w| {
            is_among(w, "option options alternative alternatives candidate approach")
        });
        // "Option | Value" lists settings.
        if has("value values default setting") && !has("considered alternatives rejected") {
            return false;
        } else if lists_choices && genre == Genre::Adr {
            return true;
        } else if !lists_choices && has("decision chosen choice") {
            return false;
        }
    }
    has("considered alternatives rejected")
        || (has("options candidates evaluated") && !matches!(genre, Genre::Prose | Genre::Proposal))
        || words.windows(2).any(|pair| pair == ["looked", "at"])
        || (block.shape != Shape::Row
            && matches!(
                sections::named(lead_in, false),
                Some(Section::Discarded | Section::Undecided)
            ))
}

/// An entry in a table of contents, which names a rule without stating it.
fn is_only_a_link(raw: &str) -> bool {
    let target =
        raw.trim().trim_start_matches('!').strip_prefix('[').and_then(|rest| rest.split_once("]("));
    target.is_some_and(|(_, rest)| rest.ends_with(')') && !rest.contains(char::is_whitespace))
}

/// The "Rejected" of "**Rejected:** Redis".
pub fn label(raw: &str) -> Option<String> {
    let (label, _) = raw[..raw.floor_char_boundary(36)].split_once([':', '：'])?;
    Some(plain(label)).filter(|label| label.split_whitespace().count() <= 3)
}
