//! Sanitised HTML as a flat list of nodes, and back.

use std::collections::HashSet;
use std::fmt::Write;
use std::sync::LazyLock;

use regex::Regex;

/// The classes that the style sheet or a later step knows.
const CLASSES: &str = "admonitionblock alert title not-shown include line-through footnote-definition footnote-reference \
    language-mermaid language-plantuml language-puml language-uml language-dot language-graphviz language-ditaa";

#[derive(Debug, Clone, PartialEq)]
pub enum HtmlNode {
    Open(Tag),
    Close(String),
    Text(String),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Tag {
    pub name: String,
    pub attributes: Vec<(String, String)>,
}

impl Tag {
    pub fn get(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| key == name).map(|(_, value)| &**value)
    }

    /// `None` removes the attribute.
    pub fn set(&mut self, name: &str, value: Option<&str>) {
        self.attributes.retain(|(key, _)| key != name);
        self.attributes.extend(value.map(|value| (name.to_owned(), value.to_owned())));
    }

    pub fn heading_level(&self) -> Option<usize> {
        self.name.strip_prefix('h')?.parse().ok()
    }
}

pub fn open(name: &str, attributes: &[(&str, &str)]) -> HtmlNode {
    let attributes = attributes.iter().map(|(key, value)| ((*key).to_owned(), (*value).to_owned()));
    HtmlNode::Open(Tag { name: name.to_owned(), attributes: attributes.collect() })
}

pub fn close(name: &str) -> HtmlNode {
    HtmlNode::Close(name.to_owned())
}

pub fn element(name: &str, attributes: &[(&str, &str)], text: &str) -> [HtmlNode; 3] {
    [open(name, attributes), HtmlNode::Text(text.to_owned()), close(name)]
}

/// A placeholder for content that a converter cannot render. A link to the source is added later.
pub fn not_shown(what: &str) -> String {
    format!("<p class=\"not-shown\">{} is not shown here.</p>", escape(what))
}

pub fn sanitiser() -> ammonia::Builder<'static> {
    let mut sanitiser = ammonia::Builder::default();
    sanitiser
        .rm_tags(["area", "map", "article", "aside", "header", "footer", "nav"])
        .add_tags(["tfoot"])
        .add_clean_content_tags(["iframe", "noscript", "svg", "template", "textarea", "title"])
        .url_schemes(HashSet::from(["http", "https"]))
        .link_rel(None)
        .generic_attributes(HashSet::from(["id", "class"]))
        .add_tag_attributes("a", ["name"])
        .add_tag_attributes("details", ["open"])
        .add_tag_attributes("ol", ["type"])
        .attribute_filter(|_, attribute, value| match attribute {
            "class" => value
                .split(' ')
                .find(|class| CLASSES.split_whitespace().any(|known| known == *class))
                .map(Into::into),
            "cite" | "summary" => None,
            _ => Some(value.into()),
        });
    sanitiser
}

/// Splits sanitised HTML into nodes. A regex is enough, because the sanitiser writes every tag in one form
/// and escapes any other `<`.
pub fn nodes(sanitised: &str) -> Vec<HtmlNode> {
    static PATTERNS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
        [r#"<(/?)([a-z0-9]+)((?: [a-z-]+="[^"]*")*)>"#, r#" ([a-z-]+)="([^"]*)""#]
            .map(|pattern| Regex::new(pattern).expect("the pattern is valid"))
    });
    let [tag, attribute] = &*PATTERNS;
    let mut nodes = Vec::new();
    let mut done = 0;
    let text = |text: &str| (!text.is_empty()).then(|| HtmlNode::Text(unescape(text)));
    for found in tag.captures_iter(sanitised) {
        let whole = found.get_match().range();
        nodes.extend(text(&sanitised[done..whole.start]));
        let attributes =
            attribute.captures_iter(&found[3]).map(|pair| (pair[1].to_owned(), unescape(&pair[2])));
        nodes.push(match &found[1] {
            "/" => close(&found[2]),
            _ => {
                HtmlNode::Open(Tag { name: found[2].to_owned(), attributes: attributes.collect() })
            }
        });
        done = whole.end;
    }
    nodes.extend(text(&sanitised[done..]));
    nodes
}

pub fn write(nodes: &[HtmlNode]) -> String {
    let mut html = String::new();
    for node in nodes {
        let _ = match node {
            HtmlNode::Text(text) => write!(html, "{}", escape(text)),
            HtmlNode::Close(name) => write!(html, "</{name}>"),
            HtmlNode::Open(Tag { name, attributes }) => {
                let attributes =
                    attributes.iter().map(|(key, value)| format!(" {key}=\"{}\"", escape(value)));
                write!(html, "<{name}{}>", attributes.collect::<String>())
            }
        };
    }
    html
}

/// Returns the nodes inside the element that has just opened, and consumes its closing tag.
pub fn inside(name: &str, nodes: &mut impl Iterator<Item = HtmlNode>) -> Vec<HtmlNode> {
    let mut depth = 1;
    let is_inside = |node: &HtmlNode| {
        depth += i32::from(matches!(node, HtmlNode::Open(tag) if tag.name == name));
        depth -= i32::from(matches!(node, HtmlNode::Close(closed) if closed == name));
        depth > 0
    };
    nodes.take_while(is_inside).collect()
}

pub fn text_of(nodes: &[HtmlNode]) -> String {
    nodes
        .iter()
        .filter_map(|node| if let HtmlNode::Text(text) = node { Some(&**text) } else { None })
        .collect()
}

pub fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

fn unescape(text: &str) -> String {
    let entities =
        [("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\""), ("&nbsp;", "\u{a0}"), ("&amp;", "&")];
    entities
        .iter()
        .filter(|_| text.contains('&'))
        .fold(text.to_owned(), |text, (entity, plain)| text.replace(entity, plain))
}

/// Keeps only letters and digits, in lower case, so that spellings of a name or anchor compare equal.
pub fn letters(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
