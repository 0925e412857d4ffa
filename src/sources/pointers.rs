//! A decision that only points at an option, as "Accepted solution: [the first](#one-queue)" does.
//! The text of that option is then what was decided.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::artifact::Genre;
use super::formats::{Block, plain};
use super::part::Part;
use super::passage::Role;
use super::weight::Weight;
use crate::base::text;

const ORDINALS: [&str; 5] = ["first", "second", "third", "fourth", "fifth"];
/// A longer sentence says for itself what was decided.
const POINTER_BYTES: usize = 300;

static ANCHOR: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(r"\]\(#([^)\s]+)\)").ok());
static LABEL: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(r"(?i:option|solution|alternative|approach|proposal) #?(\d+|[A-Z])\b").ok()
});

/// Gives the option that is pointed at the standing of a detail, with the pointer as its lead-in.
pub fn follow(genre: Genre, part: &Part, weights: &mut [Weight]) {
    let decision = weights.iter().position(|weight| weight.role == Some(Role::Decision));
    let Some(decision) = decision.filter(|_| genre.is_record()) else { return };
    let raw = part.raw(&part.blocks[decision]);
    let Some(first) = text::sentences(raw).into_iter().next() else { return };
    // The reason for a choice often names the option that lost.
    let pointer = raw[first].split(" because ").next().unwrap_or_default();
    if pointer.len() > POINTER_BYTES {
        return;
    }
    let Some(option) = pointed_at(pointer, &option_headings(part, weights)) else { return };
    let said = plain(pointer).trim_end_matches(['.', ',', ':']).to_owned();
    // "We did not take option 1" points too, so only a label and a short name are certain.
    let name = said.rsplit([':', '：']).next().unwrap_or_default();
    let is_certain = name.split_whitespace().count() <= 3 && !name.contains("not ");
    let doubt =
        (!is_certain).then(|| "it is the option that the decision seems to name".to_owned());
    let caveat = weights[decision].caveat.clone().or(doubt);
    for (block, weight) in part.blocks.iter().zip(weights) {
        if block.headings.starts_with(&option.headings) && weight.role.is_some() {
            let lead_in = weight.lead_in.take().or_else(|| Some(format!("{said}:")));
            *weight = Weight { role: Some(Role::Detail), caveat: caveat.clone(), lead_in };
        }
    }
}

/// The headings one below the record's first section of options.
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

/// `None` unless `pointer` names exactly one: by a link, by its label or by its place.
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
