//! The people whom a document names as its authors or deciders.

use super::formats::{Shape, parse, plain};
use super::part::Part;

const KEYS: [&str; 6] =
    ["author", "authors", "author(s)", "deciders", "decision makers", "decided by"];
const NAME_BYTES: usize = 80;

/// The authors named in the visible header. Names in front matter are left out.
pub fn named_authors(path: &str, text: &str) -> Vec<String> {
    let Ok(tree) = parse(path, text) else { return Vec::new() };
    let part = Part::whole(text, &tree);
    let shown = part.header(true).filter(|(_, block)| block.shape != Shape::Attribute);
    let fields = shown.flat_map(|(index, _)| part.fields_at(index));
    let lists = fields
        .filter(|field| KEYS.contains(&&*field.key.to_lowercase()))
        .map(|field| field.value.replace(" and ", ","));
    let name = |entry: &str| {
        let words = plain(entry.trim().trim_start_matches(['-', '*', ' ']));
        words.split(['(', '<']).next().unwrap_or_default().trim_matches(['`', '*', ' ']).to_owned()
    };
    let names = lists.flat_map(|list| list.split([',', ';', '\n']).map(name).collect::<Vec<_>>());
    names.filter(|name| (1..NAME_BYTES).contains(&name.len()) && !name.contains(':')).collect()
}
