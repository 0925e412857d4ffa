//! Finds the text in a record that is not known to state a decision, and is therefore advisory.
//!
//! If a record has a decision section, that section is binding, as are other recognised sections such as its
//! consequences. Any other text could be a rejected option, in any language.

#[cfg(test)]
mod tests;

use std::collections::{BTreeSet, HashMap};

use super::artifact::Genre;
use super::formats::{Block, Frame, Shape, plain};
use super::part::Part;
use super::passage::is_lead_in;
use super::roles;
use super::sections::{self, Section};
use super::status::{Interpreter, Meaning};
use super::status_words::is_bare_status;
use crate::base::text;

/// A longer line is ordinary text, not a section's name.
const NAME_BYTES: usize = 48;

/// For each block, the reason why it is not binding, if any. In a record that a person has confirmed, the
/// whole decision section is binding.
pub fn assign(genre: Genre, part: &Part, is_confirmed: bool) -> Vec<Option<String>> {
    let Some(mut outline) = RecordOutline::of(genre, part) else {
        return vec![None; part.blocks.len()];
    };
    outline.direct.retain(|_| !is_confirmed);
    // Above the first heading, a record may mark its sections with labels alone.
    let mut label: Option<(String, usize)> = None;
    let mut by_headings = HashMap::new();
    let caveat = |block: &Block| {
        if block.level().is_some() {
            label = None;
            return None;
        }
        if let Some(Frame::Named(name)) = &block.frame {
            return Some(format!("it is in the block \"{name}\", which is not known to decide"));
        }
        let own_label = label_of(part, block);
        if let Some(own) = own_label.as_ref().filter(|own| is_rejection(own)) {
            return Some(unknown(own));
        }
        if !outline.is_preamble(block) {
            let of_headings = || outline.caveat_of_headings(&block.headings);
            return by_headings.entry(block.headings.clone()).or_insert_with(of_headings).clone();
        }
        // What is listed under a label belongs to it, whatever labels the items have.
        if label.as_ref().is_none_or(|(_, depth)| block.depth <= *depth) {
            label = own_label.map(|own| (own, block.depth)).or(label.take());
        }
        match &label {
            Some((name, _)) if may_decide(name) => None,
            _ if outline.decisions.contains(&outline.title) => None,
            Some((name, _)) => Some(unknown(name)),
            None => Some("it is above its record's sections, and not in its decision".to_owned()),
        }
    };
    part.blocks.iter().map(caveat).collect()
}

/// Where a record states its decision.
struct RecordOutline<'a> {
    genre: Genre,
    title: &'a [String],
    /// The heading path of each decision section. Empty if only a label marks the decision.
    decisions: BTreeSet<&'a [String]>,
    /// The decision sections that do not leave the decision to a single subsection. Where there are several
    /// subsections, some may be rejected options.
    direct: BTreeSet<&'a [String]>,
}

impl<'a> RecordOutline<'a> {
    /// Returns `None` unless `part` is a record with a decision section.
    fn of(genre: Genre, part: &Part<'a>) -> Option<Self> {
        if !genre.is_record() {
            return None;
        }
        let title = part.title.map_or(&[][..], |title| &part.blocks[title].headings);
        let mut outline =
            Self { genre, title, decisions: BTreeSet::new(), direct: BTreeSet::new() };
        outline.decisions = outline.decision_headings(part).into_iter().collect();
        if outline.decisions.is_empty() && genre == Genre::Adr {
            let choices = part.blocks.iter().filter(|b| roles::names_choice(part.raw(b)));
            outline.decisions = choices.map(|block| &block.headings[..]).collect();
        }
        let texts = part.blocks.iter().filter(|block| block.level().is_none());
        let last_under: HashMap<_, _> = texts.map(|block| (&block.headings[..], block)).collect();
        let mut rivals_below: HashMap<&[String], usize> = HashMap::new();
        for heading in part.blocks.iter().filter(|block| block.level().is_some()) {
            if let Some((own, above)) = heading.headings.split_last() {
                *rivals_below.entry(above).or_default() +=
                    usize::from(matches!(sections::wholly(own), None | Some(Section::Decision)));
            }
        }
        let is_direct = |headings: &&[String]| {
            rivals_below.get(headings).is_some_and(|count| *count > 1)
                || last_under.get(headings).is_some_and(|last| {
                    // "We use SES. We also looked at these:" states a decision before its lead-in.
                    !is_lead_in(part.raw(last)) || text::sentences(part.raw(last)).len() > 1
                })
        };
        outline.direct = outline.decisions.iter().copied().filter(is_direct).collect();
        let has_label = |block: &Block| {
            genre == Genre::Adr && outline.is_preamble(block) && has_decision_label(part, block)
        };
        (!outline.decisions.is_empty() || part.blocks.iter().any(has_label)).then_some(outline)
    }

    /// The outermost and most plainly named decision headings. Next to "Decision", neither "Decision matrix"
    /// nor one option's "Outcome" counts.
    fn decision_headings(&self, part: &Part<'a>) -> Vec<&'a [String]> {
        let ranked = |block: &'a Block| {
            let depth = block.headings.len().saturating_sub(self.title.len());
            let is_top = block.level()? <= 2 || depth <= 1;
            let is_plain = sections::wholly(block.heading()) == Some(Section::Decision);
            // An ADR may have a decision heading per topic. A deeper heading is only a design remark.
            let counts = (is_top || (depth == 2 && is_plain && self.genre == Genre::Adr))
                && roles::heads_decision(self.genre, block, self.title);
            counts.then_some(((block.headings.len(), !is_plain), &block.headings[..]))
        };
        let all: Vec<_> = part.blocks.iter().filter_map(ranked).collect();
        let best = all.iter().map(|(rank, _)| *rank).min();
        let mut found: Vec<&[String]> =
            all.into_iter().filter(|(rank, _)| Some(*rank) == best).map(|(_, path)| path).collect();
        // "Moteurs de décision" ends like "Résultat de la décision". The real outcome comes last.
        let last = found.last().copied();
        let opens_as_one =
            |path: &[String]| path.last().is_some_and(|h| sections::opens_with_name(h));
        found.retain(|path| Some(*path) == last || opens_as_one(path));
        found
    }

    fn is_preamble(&self, block: &Block) -> bool {
        self.title.starts_with(&block.headings)
    }

    /// Every heading above a decision section must be recognised. So must the headings below it, unless the
    /// section leaves the decision to its subsection.
    fn caveat_of_headings(&self, headings: &[String]) -> Option<String> {
        let shared = headings.iter().zip(self.title).take_while(|(one, two)| one == two).count();
        for (depth, heading) in headings.iter().enumerate().skip(shared) {
            let path = &headings[..=depth];
            let leads_to_decision = || {
                let next = self.decisions.range::<&[String], _>(path..).next();
                path.len() < headings.len() && next.is_some_and(|next| next.starts_with(path))
            };
            match sections::wholly(heading) {
                _ if self.direct.contains(&path) => {}
                _ if self.decisions.contains(&path) => return None,
                Some(Section::Decision) => return None,
                Some(Section::Proposal) if self.genre == Genre::Proposal => return None,
                None | Some(Section::Proposal) if !leads_to_decision() => {
                    return Some(unknown(heading));
                }
                _ => {}
            }
        }
        None
    }
}

fn unknown(heading: &str) -> String {
    format!("it is under \"{heading}\", which is not known to decide")
}

fn may_decide(label: &str) -> bool {
    matches!(sections::wholly(label), Some(Section::Decision | Section::Detail))
}

fn is_rejection(label: &str) -> bool {
    Interpreter::USUAL.banner(label) == Some(Meaning::Rejected)
}

/// The "Decision" of "**Decision:** use NATS", or a first line that is a section's name.
fn label_of(part: &Part, block: &Block) -> Option<String> {
    match block.shape {
        Shape::Field => block.cells.first().map(|key| plain(key)),
        Shape::Row if block.cells.len() == 2 => block.cells.first().map(|key| plain(key)),
        Shape::Prose => {
            let raw = part.raw(block);
            let first_line = || raw.lines().next().filter(|line| section_on(line).is_some());
            roles::label(raw).or_else(|| first_line().map(plain))
        }
        _ => None,
    }
}

fn section_on(line: &str) -> Option<Section> {
    sections::wholly(&plain(Some(line).filter(|line| line.len() <= NAME_BYTES)?))
}

/// "Decision: approved" is a status, and leaves the decision to the rest of the record.
fn has_decision_label(part: &Part, block: &Block) -> bool {
    let raw = part.raw(block);
    let is_status = raw.rsplit_once([':', '：']).is_some_and(|(_, value)| is_bare_status(value));
    let labelled = label_of(part, block).and_then(|label| sections::wholly(&label));
    let mut bare_lines = raw.lines().filter(|line| !line.contains([':', '：']));
    (labelled == Some(Section::Decision) && !is_status)
        || (block.shape == Shape::Prose
            && bare_lines.any(|line| section_on(line) == Some(Section::Decision)))
}
