//! A decision that only points at an option, as "Accepted solution: [the first](#one-queue)" does.
//! The text of that option is then what was decided.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::artifact::Genre;
use super::formats::{Block, Shape, plain};
use super::part::Part;
use super::passage::Role;
use super::roles;
use super::sections::{self, Section};
use super::weight::Weight;
use crate::base::text;

const ORDINALS: [&str; 5] = ["first", "second", "third", "fourth", "fifth"];
/// A longer sentence states the decision itself, rather than pointing at an option.
const POINTER_BYTES: usize = 300;
/// A block that describes an option names the option within this many bytes.
const LABEL_BYTES: usize = 20;

static ANCHOR: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(r"\]\(#([^)\s]+)\)").ok());
static LABEL: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(r"(?i:option|solution|alternative|approach|proposal) #?(\d+|[A-Z])\b").ok()
});

/// Gives the chosen option the role `Detail`, with the pointing sentence as its lead-in.
pub fn follow(genre: Genre, part: &Part, weights: &mut [Weight]) {
    if !genre.is_record() {
        return;
    }
    promote_lone_option(part, weights);
    let decision = weights.iter().position(|weight| weight.role == Some(Role::Decision));
    let Some(decision) = decision else { return };
    let raw = part.raw(&part.blocks[decision]);
    let Some(first) = text::sentences(raw).into_iter().next() else { return };
    // The reason for a choice often names the option that lost.
    let pointer = raw[first].split(" because ").next().unwrap_or_default();
    // Most decisions point at no option. This check is faster than running the patterns.
    let may_point = pointer.contains("](#")
        || pointer.contains(|c: char| c.is_ascii_digit())
        || pointer
            .split(|c: char| !c.is_alphabetic())
            .any(|word| word.len() == 1 && word != "a" || ORDINALS.contains(&word));
    let has_options = weights.iter().any(|weight| weight.role == Some(Role::Option));
    if pointer.len() > POINTER_BYTES || !may_point || !has_options {
        return;
    }
    let option = pointed_at(pointer, &option_headings(part, weights));
    let label = LABEL
        .as_ref()
        .filter(|pattern| pattern.find_iter(pointer).count() == 1)
        .and(label_of(pointer));
    let item = label.as_deref().filter(|_| option.is_none());
    let item = item.and_then(|number| numbered_option(part, weights, number));
    // A row or an item may be an option too: "| Option 2 | … |".
    let opens_with_label = |block: &Block| {
        let raw = part.raw(block);
        label.is_some()
            && block.level().is_none()
            && label_of(&raw[..raw.floor_char_boundary(LABEL_BYTES)]) == label
    };
    let said = plain(pointer).trim_end_matches(['.', ',', ':']).to_owned();
    // "We did not take option 1" points too, so only a label and a short name are certain.
    let name = said.rsplit([':', '：']).next().unwrap_or_default();
    let is_certain = name.split_whitespace().count() <= 3 && !name.contains("not ");
    let doubt =
        (!is_certain).then(|| "it is the option that the decision seems to name".to_owned());
    let caveat = weights[decision].caveat.clone().or(doubt);
    for (block, weight) in part.blocks.iter().zip(weights) {
        let is_under_it = option.is_some_and(|option| block.headings.starts_with(&option.headings));
        if weight.role.is_some() && is_under_it
            || weight.role == Some(Role::Option) && opens_with_label(block)
            || item == Some(block.range.start)
        {
            let lead_in = weight.lead_in.take().or_else(|| Some(format!("{said}:")));
            *weight = Weight {
                role: Some(Role::Detail),
                caveat: caveat.clone(),
                lead_in,
                is_ended: false,
            };
        }
    }
}

/// Treats an option such as "Option 2: a new parameter" as the decision, if it opens the decision section and
/// is the only option there.
fn promote_lone_option(part: &Part, weights: &mut [Weight]) {
    let heads_decision = |block: &Block| {
        block.level().is_some() && sections::wholly(block.heading()) == Some(Section::Decision)
    };
    let Some(first) = part.blocks.iter().position(heads_decision).map(|heading| heading + 1) else {
        return;
    };
    let length = part.blocks[first..].iter().take_while(|block| block.level().is_none()).count();
    let [own, rest @ ..] = &mut weights[first..first + length] else { return };
    let opening = &part.blocks[first];
    let is_labelled = opening.shape == Shape::Prose
        && roles::label(part.raw(opening))
            .is_some_and(|label| label.to_lowercase().starts_with("option "));
    let is_top = opening.headings.len() <= part.depth() + 1;
    if is_top
        && is_labelled
        && own.role == Some(Role::Option)
        && rest.iter().all(|other| other.role != Some(Role::Option))
    {
        own.role = Some(Role::Decision);
    }
}

/// The offset of the list item with this number among the options. `None` if two lists have the number.
fn numbered_option(part: &Part, weights: &[Weight], number: &str) -> Option<usize> {
    let has_number = |block: &Block| {
        let marker = part.text[..block.range.start].rsplit('\n').next().unwrap_or_default();
        block.depth == 1 && marker.trim().strip_suffix(['.', ')']) == Some(number)
    };
    let options = part.blocks.iter().zip(weights).filter(|(_, w)| w.role == Some(Role::Option));
    let mut numbered = options.map(|(block, _)| block).filter(|block| has_number(block));
    numbered.next().filter(|_| numbered.next().is_none()).map(|block| block.range.start)
}

/// The headings one level below the record's first section of options.
fn option_headings<'p>(part: &Part<'p>, weights: &[Weight]) -> Vec<&'p Block> {
    let mut headings: Vec<&Block> = Vec::new();
    for (index, block) in part.blocks.iter().enumerate().filter(|(_, b)| b.level().is_some()) {
        let below = part.blocks[index..].iter().zip(&weights[index..]).take(4);
        let mut own = below.take_while(|(next, _)| next.headings.starts_with(&block.headings));
        let first_role = own.find_map(|(_, weight)| weight.role);
        if matches!(first_role, Some(Role::Option)) {
            headings.push(block);
        }
    }
    let Some(depth) = headings.iter().map(|block| block.headings.len()).min() else {
        return headings;
    };
    let are_sections = headings
        .iter()
        .any(|block| label_of(block.heading()).is_some() && block.headings.len() == depth);
    headings.retain(|block| block.headings.len() == depth + usize::from(!are_sections));
    headings
}

/// The option that `pointer` names by link, label or position. `None` unless it names exactly one.
fn pointed_at<'p>(pointer: &str, options: &[&'p Block]) -> Option<&'p Block> {
    let letters = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    let captured = |pattern: &Regex| -> Vec<String> {
        pattern.captures_iter(pointer).map(|found| found[1].to_owned()).collect()
    };
    let anchors = captured(ANCHOR.as_ref()?);
    let labels = captured(LABEL.as_ref()?);
    let said = text::fold(&plain(pointer));
    let is_named = |(place, option): &(usize, &&Block)| {
        if !anchors.is_empty() {
            anchors.iter().any(|anchor| letters(anchor) == letters(option.heading()))
        } else if !labels.is_empty() {
            label_of(option.heading()).is_some_and(|label| labels.contains(&label))
        } else {
            ORDINALS.get(*place).is_some_and(|ordinal| {
                said.ends_with(&format!("the {ordinal}"))
                    || ["option", "solution", "one"]
                        .iter()
                        .any(|noun| said.contains(&format!("{ordinal} {noun}")))
            })
        }
    };
    let mut named = options.iter().enumerate().filter(is_named).map(|(_, option)| *option);
    named.next().filter(|_| named.next().is_none())
}

/// The "2" of "Option 2: polling".
fn label_of(heading: &str) -> Option<String> {
    Some(LABEL.as_ref()?.captures(heading)?[1].to_owned())
}
