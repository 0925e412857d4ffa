//! Parses YAML or JSON into a tree with line numbers. Scalars are kept as written, so `0010` does not become
//! 8.

use std::fmt;

use serde::de::{Deserializer, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Serialize};
use serde_saphyr::{DuplicateKeyPolicy, NonFiniteFloatPolicy, Spanned};

use super::error::{Context, Result};
use super::limits;

#[derive(Debug, Clone)]
pub struct Node {
    pub line: usize,
    pub value: Value,
}

#[derive(Debug, Clone)]
pub enum Value {
    Null,
    Text(String),
    List(Vec<Node>),
    /// Each node has the line number of its key. A key may appear more than once.
    Map(Vec<(String, Node)>),
}

/// What is wrong, and on which line.
#[derive(Debug)]
pub struct Flaw {
    pub line: usize,
    pub problem: String,
}

impl Node {
    pub fn entries(&self) -> &[(String, Node)] {
        if let Value::Map(entries) = &self.value { entries } else { &[] }
    }

    pub fn text(&self) -> Option<&str> {
        if let Value::Text(text) = &self.value { Some(text) } else { None }
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entries().iter().find(|(name, _)| name == key).map(|(_, node)| node)
    }

    /// The items of a list, or this node as a list of one.
    pub fn items(&self) -> &[Node] {
        match &self.value {
            Value::Null => &[],
            Value::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    pub fn flaw(&self, problem: impl Into<String>) -> Flaw {
        Flaw { line: self.line, problem: problem.into() }
    }
}

/// Writes YAML that any parser reads back as the same strings.
pub fn write(value: &impl Serialize) -> Result<String> {
    let options =
        serde_saphyr::ser_options! { prefer_block_scalars: false, compact_list_indent: false };
    serde_saphyr::to_string_with_options(value, options).context("write YAML")
}

/// Serialises a short list on one line, as `[a, b]`.
pub fn on_one_line<S: serde::Serializer>(list: &[String], out: S) -> Result<S::Ok, S::Error> {
    serde_saphyr::FlowSeq(list).serialize(out)
}

/// Every document of `text`, which starts on `first_line` of its file.
pub fn parse(text: &str, first_line: usize) -> Result<Vec<Node>, Flaw> {
    let options = serde_saphyr::options! {
        // Limit alias expansion, so that a short document cannot expand into a huge one.
        budget: serde_saphyr::budget! {
            max_depth: limits::NESTING,
            max_nodes: (2 * text.len() + 100).min(1_000_000),
            max_total_scalar_bytes: 16 * text.len() + 1024,
        },
        duplicate_keys: DuplicateKeyPolicy::PassThrough,
        non_finite_float_policy: NonFiniteFloatPolicy::AsString,
        with_snippet: false,
    };
    let documents: Vec<Spanned<Typed>> =
        serde_saphyr::from_str_multiple_with_options(text, options).map_err(|error| Flaw {
            line: first_line
                + error.location().map_or(0, |at| at.line().saturating_sub(1) as usize),
            problem: format!(
                "it is neither YAML nor JSON that can be read: {}",
                error.render_with_formatter(&serde_saphyr::UserMessageFormatter)
            ),
        })?;
    Ok(documents.into_iter().map(|document| as_written(document, text, first_line)).collect())
}

/// A node with the type that the YAML library gave it.
enum Typed {
    Null,
    Text(String),
    NumberOrBoolean,
    List(Vec<Spanned<Typed>>),
    Map(Vec<(Spanned<Typed>, Spanned<Typed>)>),
}

fn as_written(
    Spanned { value, defined, .. }: Spanned<Typed>,
    text: &str,
    first_line: usize,
) -> Node {
    let span = defined.span();
    let node = |typed| as_written(typed, text, first_line);
    let (written, rest) = span
        .byte_offset()
        .zip(span.byte_len())
        .and_then(|(start, length)| text.get(start as usize..)?.split_at_checked(length as usize))
        .unwrap_or_default();
    let entry = |(key, value)| match node(key) {
        Node { line, value: Value::Text(key) } => Some((key, Node { line, ..node(value) })),
        _ => None,
    };
    let value = match value {
        Typed::Null => Value::Null,
        Typed::Text(text) if written.ends_with(['"', '\'', '\n']) => Value::Text(text),
        Typed::Text(text) => Value::Text(text + number_after(rest)),
        Typed::NumberOrBoolean => Value::Text(written.to_owned()),
        Typed::List(items) => Value::List(items.into_iter().map(node).collect()),
        Typed::Map(entries) => Value::Map(entries.into_iter().filter_map(entry).collect()),
    };
    Node { line: first_line + defined.line().saturating_sub(1) as usize, value }
}

/// Recovers the rest of a line such as `Issue #12 drops the table`, which YAML treats as a comment.
fn number_after(rest: &str) -> &str {
    let number = rest.trim_start_matches(' ').strip_prefix('#');
    let is_number = number.is_some_and(|number| number.starts_with(|c: char| c.is_ascii_digit()));
    rest.lines().take(is_number.into()).next().unwrap_or_default()
}

impl<'de> Deserialize<'de> for Typed {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self::Null)
    }
}

macro_rules! visit_as_number_or_boolean {
    ($($method:ident: $kind:ty),*) => {
        $(fn $method<E>(self, _: $kind) -> Result<Self, E> { Ok(Self::NumberOrBoolean) })*
    };
}

impl<'de> Visitor<'de> for Typed {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("text, a list or a map")
    }
    fn visit_unit<E>(self) -> Result<Self, E> {
        Ok(Self::Null)
    }
    fn visit_str<E>(self, text: &str) -> Result<Self, E> {
        Ok(Self::Text(text.to_owned()))
    }
    visit_as_number_or_boolean!(visit_bool: bool, visit_f64: f64, visit_i64: i64, visit_u64: u64);
    visit_as_number_or_boolean!(visit_i128: i128, visit_u128: u128);
    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Self, A::Error> {
        std::iter::from_fn(|| list.next_element().transpose())
            .collect::<Result<_, _>>()
            .map(Self::List)
    }
    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self, A::Error> {
        std::iter::from_fn(|| map.next_entry().transpose()).collect::<Result<_, _>>().map(Self::Map)
    }
}

#[test]
fn scalars_stay_as_they_were_written() {
    let scalars = [
        "0010",
        "1.10",
        "no",
        "1e3",
        ".inf",
        "0x1F",
        "123456789012345678901234567890",
        "Issue #12 é",
    ];
    let list: String = scalars.iter().map(|scalar| format!("- {scalar}\n")).collect();
    let text = format!("é: &a\n{list}b: *a # c\n");
    let document = parse(&text, 1).unwrap().remove(0);
    for key in ["é", "b"] {
        let read =
            document.get(key).unwrap().items().iter().map(|item| format!("{:?}", item.value));
        assert_eq!(Vec::from_iter(read), scalars.map(|scalar| format!("Text({scalar:?})")));
    }
}
