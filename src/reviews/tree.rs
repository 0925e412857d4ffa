//! YAML or JSON as a tree that knows its lines. Scalars stay as they were written.

use std::collections::HashMap;

use saphyr_parser::{Event, Parser, ScalarStyle};

use crate::limits;

/// Aliases can multiply a small file many times over.
const EXPANDED_BYTES: usize = 4 * limits::FILE_BYTES as usize;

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
    /// Keys are in lower case, with `_` between words.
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

/// Every document of `text`, which starts on `first_line` of its file.
pub fn parse(text: &str, first_line: usize) -> Result<Vec<Node>, Flaw> {
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<serde_json::Value>();
    let (mut documents, mut start, mut line) = (Vec::new(), 0, first_line);
    // JSON values may follow one another, as `cat` leaves them, which YAML does not allow.
    while let Some(value) = values.next() {
        if !value.is_ok_and(|value| value.is_object() || value.is_array()) {
            return parse_yaml(text, first_line);
        }
        let json = &text[start..values.byte_offset()];
        documents.extend(parse_yaml(&json_as_yaml(json), line)?);
        (start, line) = (values.byte_offset(), line + json.matches('\n').count());
    }
    Ok(documents)
}

/// YAML has neither tabs as indentation nor surrogate pairs.
fn json_as_yaml(json: &str) -> String {
    let (mut yaml, mut rest) = (String::new(), json);
    while let Some(at) = rest.find('\\') {
        yaml.push_str(&rest[..at]);
        let pair = rest.get(at..at + 12).filter(|pair| pair[1..].starts_with('u'));
        let decoded =
            pair.and_then(|pair| serde_json::from_str::<char>(&format!("\"{pair}\"")).ok());
        let length = if decoded.is_some() { 12 } else { 2 };
        yaml.push_str(&decoded.map_or_else(|| rest[at..at + 2].to_owned(), String::from));
        rest = &rest[at + length..];
    }
    (yaml + rest).replace('\t', " ")
}

/// A list or a map that is still being read.
struct Open {
    line: usize,
    anchor: usize,
    size_before: usize,
    children: Vec<Node>,
}

fn parse_yaml(text: &str, first_line: usize) -> Result<Vec<Node>, Flaw> {
    let (mut documents, mut open, mut size) = (Vec::new(), Vec::<Open>::new(), 0);
    let lines: Vec<&str> = text.lines().collect();
    let mut anchors: HashMap<usize, (Node, usize)> = HashMap::new();
    for event in Parser::new_from_str(text) {
        let (event, span) = event.map_err(|error| Flaw {
            line: first_line + error.marker().line().saturating_sub(1),
            problem: format!("it is neither YAML nor JSON: {}", error.info()),
        })?;
        let line = first_line + span.start.line().saturating_sub(1);
        let flaw = |problem: &str| Flaw { line, problem: problem.to_owned() };
        let (node, anchor, size_before) = match event {
            Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) => {
                open.push(Open { line, anchor, size_before: size, children: Vec::new() });
                if open.len() > limits::NESTING {
                    return Err(flaw(&format!("it is nested over {} deep", limits::NESTING)));
                }
                continue;
            }
            Event::SequenceEnd | Event::MappingEnd => {
                let Some(Open { line, anchor, size_before, children }) = open.pop() else {
                    continue;
                };
                let value =
                    if event == Event::MappingEnd { map(children)? } else { Value::List(children) };
                (Node { line, value }, anchor, size_before)
            }
            Event::Scalar(text, style, anchor, _) => {
                let rest = lines
                    .get(span.end.line().saturating_sub(1))
                    .filter(|_| style == ScalarStyle::Plain);
                let text = text + rest.map_or("", |line| number_after(line, span.end.col()));
                size += text.len();
                let is_null = style == ScalarStyle::Plain
                    && matches!(&*text, "" | "~" | "null" | "Null" | "NULL");
                let value = if is_null { Value::Null } else { Value::Text(text.to_string()) };
                (Node { line, value }, anchor, size - text.len())
            }
            Event::Alias(anchor) => {
                let (node, weight) = anchors.get(&anchor).ok_or_else(|| flaw("an alias loops"))?;
                size += weight;
                (node.clone(), 0, size - weight)
            }
            _ => continue,
        };
        size += 2;
        if size > EXPANDED_BYTES {
            return Err(flaw(&format!("its aliases expand to over {EXPANDED_BYTES} bytes")));
        }
        if anchor != 0 {
            anchors.insert(anchor, (node.clone(), size - size_before));
        }
        open.last_mut().map_or(&mut documents, |parent| &mut parent.children).push(node);
    }
    Ok(documents)
}

/// The rest of a line such as `Issue #12 drops the table`, which YAML takes for a comment.
fn number_after(line: &str, column: usize) -> &str {
    let rest = line
        .contains(" #")
        .then(|| line.char_indices().nth(column))
        .flatten()
        .map_or("", |(at, _)| &line[at..]);
    let is_number = rest
        .trim_start()
        .strip_prefix('#')
        .is_some_and(|number| number.starts_with(|c: char| c.is_ascii_digit()));
    if is_number { rest } else { "" }
}

/// A second `verdict` or `findings` must not quietly replace the first.
fn map(children: Vec<Node>) -> Result<Value, Flaw> {
    let (mut entries, mut seen) = (Vec::new(), HashMap::new());
    let (mut children, mut inherited) = (children.into_iter(), Vec::new());
    while let Some((key, value)) = children.next().zip(children.next()) {
        let Value::Text(name) = &key.value else { continue };
        let name = name.trim().to_lowercase().replace(['-', ' '], "_");
        if name == "<<" {
            inherited.extend(value.items().iter().flat_map(Node::entries).cloned());
        } else if let Some(first) = seen.insert(name.clone(), key.line) {
            return Err(key.flaw(format!("`{name}` is given twice, first on line {first}")));
        } else {
            entries.push((name, Node { line: key.line, ..value }));
        }
    }
    inherited.retain(|(name, node)| seen.insert(name.clone(), node.line).is_none());
    Ok(Value::Map([entries, inherited].concat()))
}
