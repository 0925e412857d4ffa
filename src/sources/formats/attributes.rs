//! Front matter and sidecar files: YAML, TOML or JSON, as keys with the text of their values.

use std::ops::Range;

use toml_edit::{DocumentMut, Item, TableLike};

use super::tree::{Builder, Shape};
use crate::base::limits;
use crate::base::yaml::{self, Node, Value};
use crate::sources::status_words::{is_bare_status, is_status_key};

/// Keys nested in these tables count as the document's own. Keys in other tables describe something else.
const OWN_TABLES: &[&str] = &["metadata", "meta", "params", "extra", "adr", "taxonomies"];

type Entries = Vec<(String, Node)>;

/// Parses the front matter, and returns the offset at which the body starts.
pub fn front_matter(out: &mut Builder) -> usize {
    let Some((inside, end)) = fenced(out.text) else { return 0 };
    let source = &out.text[inside.clone()];
    let is_toml = out.text.trim_start().starts_with('+');
    let whole = is_toml.then(|| toml(source)).flatten();
    let parts = whole.map_or_else(|| by_key(source), |entries| vec![(0..source.len(), entries)]);
    for (range, entries) in parts {
        for (key, node) in entries {
            let range = inside.start + range.start..inside.start + range.end;
            out.push_cells(Shape::Attribute, range, vec![key.clone(), scalars(&node).join("\n")]);
            out.tree.front_matter.push((key, node));
        }
    }
    end
}

/// Where the text after any front matter starts.
pub fn body_start(text: &str) -> usize {
    fenced(text).map_or(0, |(_, end)| end)
}

/// Returns a sidecar file's keys with their values as text, and whether the whole file could be parsed.
pub fn sidecar(path: &str, text: &str) -> (Vec<(String, String)>, bool) {
    let whole = if path.ends_with(".toml") { toml(text) } else { yaml(text) };
    let is_valid = whole.is_some();
    let entries =
        whole.unwrap_or_else(|| by_key(text).into_iter().flat_map(|(_, own)| own).collect());
    let pair = |(key, node): (String, Node)| {
        let mut values = scalars(&node);
        // Other tools keep their own tables under a status key, so keep only values that are statuses.
        if is_status_key(&key) && !node.entries().is_empty() {
            let own = node.entries().iter().filter_map(|(_, value)| value.text());
            values = own.filter(|text| is_bare_status(text)).collect();
        }
        (key, values.join("\n"))
    };
    (entries.into_iter().map(pair).collect(), is_valid)
}

/// The range between the front matter's fences, and the offset after the closing fence.
fn fenced(text: &str) -> Option<(Range<usize>, usize)> {
    let start = text.len() - text.trim_start().len();
    let mut lines = text[start..].split_inclusive('\n');
    let opening = lines.next().filter(|line| matches!(line.trim_end(), "---" | "+++"))?;
    let mut inside = start + opening.len()..start + opening.len();
    for line in lines {
        if line.trim_end() == opening.trim_end() || line.trim_end() == "..." {
            // Two horizontal rules around ordinary Markdown are not front matter.
            let mut lines = text[inside.clone()].lines().map(str::trim);
            let first = lines.find(|line| !line.is_empty() && !line.starts_with('#'));
            let is_data = |l: &str| l.contains([':', '=', '[']) && !l.starts_with(['*', '-', '>']);
            return first.is_none_or(is_data).then(|| (inside.clone(), inside.end + line.len()));
        }
        inside.end += line.len();
    }
    None
}

/// Parses each top-level key separately, so that one mistake does not lose the other keys. A value that the
/// library rejects is kept as written: Cursor's own `globs: *.ts` is not valid YAML.
fn by_key(source: &str) -> Vec<(Range<usize>, Entries)> {
    let is_key = |at: &usize| source[*at..].starts_with(|c: char| c.is_alphanumeric() || c == '"');
    let lines = std::iter::once(0).chain(source.match_indices('\n').map(|(at, _)| at + 1));
    let starts: Vec<usize> = lines.filter(is_key).take(limits::BLOCKS + 1).collect();
    let ends = starts.iter().copied().skip(1).chain([source.len()]);
    let read = |(&start, end): (&usize, usize)| {
        let entry = &source[start..end];
        let as_written = || {
            let (key, value) = entry.split_once([':', '='])?;
            let items = value.lines().map(|line| line.trim().trim_start_matches("- "));
            let items: Vec<&str> = items.filter(|l| !l.is_empty() && !l.starts_with('#')).collect();
            Some(vec![(key.trim().to_owned(), node(Value::Text(items.join("\n"))))])
        };
        let entries = yaml(entry).filter(|entries| !entries.is_empty()).or_else(as_written);
        (start..end, entries.unwrap_or_default())
    };
    starts.iter().zip(ends).map(read).collect()
}

fn yaml(source: &str) -> Option<Entries> {
    let documents = yaml::parse(source, 1).ok()?;
    let are_maps = documents.iter().all(|document| matches!(document.value, Value::Map(_)));
    are_maps.then(|| documents.into_iter().flat_map(own_entries).collect())
}

fn toml(source: &str) -> Option<Entries> {
    fn of_table(table: &dyn TableLike) -> Node {
        node(Value::Map(table.iter().map(|(key, item)| (key.to_owned(), of_item(item))).collect()))
    }
    fn of_item(item: &Item) -> Node {
        match item {
            Item::None => node(Value::Null),
            Item::Value(value) => of_value(value),
            Item::Table(table) => of_table(table),
            Item::ArrayOfTables(all) => {
                node(Value::List(all.iter().map(|table| of_table(table)).collect()))
            }
        }
    }
    fn of_value(value: &toml_edit::Value) -> Node {
        use toml_edit::Value::*;
        match value {
            InlineTable(table) => of_table(table),
            Array(items) => node(Value::List(items.iter().map(of_value).collect())),
            String(text) => node(Value::Text(text.value().clone())),
            other => node(Value::Text(other.clone().decorated("", "").to_string())),
        }
    }
    Some(own_entries(of_table(source.parse::<DocumentMut>().ok()?.as_table())))
}

fn node(value: Value) -> Node {
    Node { line: 1, value }
}

fn own_entries(map: Node) -> Entries {
    let Value::Map(entries) = map.value else { return Vec::new() };
    let own = |(key, value): (String, Node)| match value.entries() {
        [_, ..] if OWN_TABLES.contains(&&*key) => own_entries(value),
        _ => vec![(key, value)],
    };
    entries.into_iter().flat_map(own).collect()
}

fn scalars(node: &Node) -> Vec<&str> {
    match &node.value {
        Value::Null => Vec::new(),
        Value::Text(text) => vec![text.trim()],
        Value::List(items) => items.iter().flat_map(scalars).collect(),
        Value::Map(entries) => entries
            .iter()
            .flat_map(|(key, value)| [vec![&**key], scalars(value)].concat())
            .collect(),
    }
}
