//! The last pass over a document's nodes: links, images and diagrams, and a notice for what cannot be shown.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

use super::diagrams;
use super::html::{self, HtmlNode, Tag, close, element, inside, open, text_of};
use super::images::Images;
use super::links::{Destination, Links, TO_DECISION, TO_LABEL};
use crate::base::text;
use crate::site::catalog::Record;
use crate::site::public::Public;

pub struct Body {
    pub html: String,
    /// All the visible text, for search.
    pub words: String,
    /// The addresses of the pages that the document links to.
    pub links: BTreeSet<String>,
}

pub struct Finisher<'f, 'c> {
    record: &'c Record,
    links: &'f Links<'c>,
    images: &'f mut Images<'c>,
    linked: BTreeSet<String>,
    shown: Vec<HtmlNode>,
}

impl<'f, 'c> Finisher<'f, 'c> {
    pub fn of(record: &'c Record, links: &'f Links<'c>, images: &'f mut Images<'c>) -> Self {
        Self { record, links, images, linked: BTreeSet::new(), shown: Vec::new() }
    }

    pub fn finish(mut self, nodes: Vec<HtmlNode>) -> Body {
        let is_inline =
            |name: &str| ["a", "b", "code", "em", "i", "s", "span", "strong"].contains(&name);
        self.add(nodes, false);
        // Search gets only what the page shows.
        let words = self.shown.iter().map(|node| match node {
            HtmlNode::Text(text) => text,
            HtmlNode::Open(Tag { name, .. }) | HtmlNode::Close(name) => {
                if is_inline(name) {
                    ""
                } else {
                    " "
                }
            }
        });
        let words = text::one_line(&words.collect::<String>());
        Body { html: html::write(&self.shown), words, links: self.linked }
    }

    fn add(&mut self, nodes: Vec<HtmlNode>, is_in_link: bool) {
        let mut nodes = nodes.into_iter();
        while let Some(node) = nodes.next() {
            match node {
                HtmlNode::Open(tag) if tag.name == "a" => self.link(&tag, inside("a", &mut nodes)),
                HtmlNode::Open(tag) if tag.name == "img" => self.image(&tag, is_in_link),
                HtmlNode::Open(tag) if tag.name == "pre" => {
                    self.code_block(inside("pre", &mut nodes))
                }
                HtmlNode::Open(tag) if tag.name == "code" => {
                    self.shown.extend(element("code", &[], &text_of(&inside("code", &mut nodes))));
                }
                HtmlNode::Open(tag) if tag.get("class") == Some("not-shown") => {
                    self.notice("p", &text_of(&inside(&tag.name, &mut nodes)));
                }
                // A table that scrolls must be reachable by keyboard.
                HtmlNode::Open(tag) if tag.name == "table" => {
                    self.shown.extend([
                        open("div", &[("class", "wide"), ("tabindex", "0")]),
                        HtmlNode::Open(tag),
                    ]);
                }
                HtmlNode::Close(name) if name == "table" => {
                    self.shown.extend([close("table"), close("div")])
                }
                HtmlNode::Text(text) if !is_in_link && text.contains("://") => {
                    self.with_bare_links(&text)
                }
                other => self.shown.push(other),
            }
        }
    }

    fn link(&mut self, tag: &Tag, mut content: Vec<HtmlNode>) {
        self.shown
            .extend(tag.get("id").into_iter().flat_map(|id| element("span", &[("id", id)], "")));
        let Some(target) = tag.get("href") else { return self.add(content, true) };
        let words = text_of(&content);
        let destination = self.links.resolve(self.record, target);
        if tag.get("class") == Some("include") && destination.is_some() {
            self.shown.push(HtmlNode::Text("Not shown here: the included file ".to_owned()));
        } else if tag.get("class") == Some("include") {
            return self.notice("span", &format!("The included file {words} is not shown here."));
        }
        let has_no_words =
            words.is_empty() && content.iter().all(|node| matches!(node, HtmlNode::Text(_)));
        // A converter that does not know a page's title uses the address as the link text.
        let is_address =
            words.ends_with(".html") && target.contains(&words) && !target.contains("://");
        match &destination {
            Some(Destination::Page(page, None)) if has_no_words || is_address => {
                content = vec![HtmlNode::Text(page.card.title.to_string())]
            }
            Some(Destination::Page(page, Some(_)))
                if has_no_words && page.card.url != self.record.card.url =>
            {
                content = vec![HtmlNode::Text(page.card.title.to_string())];
            }
            _ if has_no_words => {
                content = vec![HtmlNode::Text(
                    target.trim_start_matches(TO_LABEL).trim_start_matches(TO_DECISION).to_owned(),
                )]
            }
            _ => {}
        }
        let (name, attribute) = match destination {
            Some(Destination::Outside(url)) => ("a", ("href", url.to_string())),
            Some(Destination::Page(page, anchor)) => {
                self.linked.insert(page.card.url.clone());
                (
                    "a",
                    (
                        "href",
                        anchor.map_or(page.card.url.clone(), |anchor| {
                            format!("{}#{anchor}", page.card.url)
                        }),
                    ),
                )
            }
            None => ("span", ("title", "This link leads to nothing that the site has".to_owned())),
        };
        self.shown.push(open(name, &[(attribute.0, &attribute.1)]));
        self.add(content, true);
        self.shown.push(close(name));
    }

    fn image(&mut self, tag: &Tag, is_in_link: bool) {
        let target = tag.get("src").unwrap_or_default();
        let description = tag.get("alt").filter(|words| !words.trim().is_empty());
        let name = description.unwrap_or(target.rsplit('/').next().unwrap_or_default());
        let from = self.record.document.as_ref().map_or("", |document| &document.path);
        let label = format!("[Image: {}]", text::abridge(name, 80));
        match (self.images.file_for(from, target), Public::url(target)) {
            (Some(file), _) => {
                let width = tag.get("width").map(|width| ("width", width));
                self.shown.push(open(
                    "img",
                    &Vec::from_iter([("src", &*file), ("alt", name)].into_iter().chain(width)),
                ));
            }
            (None, _) if is_in_link => self.shown.push(HtmlNode::Text(label)),
            // Link to a remote image: loading it would tell another host who reads this page.
            (None, Some(url)) => self.shown.extend(element("a", &[("href", &url)], &label)),
            (None, None) => self.notice("span", &format!("{label} is not shown here.")),
        }
    }

    fn code_block(&mut self, content: Vec<HtmlNode>) {
        let language = content.iter().find_map(|node| {
            if let HtmlNode::Open(tag) = node {
                tag.get("class")?.strip_prefix("language-")
            } else {
                None
            }
        });
        let mut source = text_of(&content);
        if language == Some("mermaid") {
            source = source
                .lines()
                .filter(|line| {
                    !line.trim_start().starts_with("%%") || line.trim_start().starts_with("%%{")
                })
                .collect::<Vec<_>>()
                .join("\n");
        }
        let drawn = language
            .filter(|language| *language == "mermaid")
            .and_then(|_| self.images.add_svg(&diagrams::svg_of(&source)?));
        match &drawn {
            Some(file) => {
                self.shown.extend([
                    open("a", &[("href", file)]),
                    open("img", &[("src", file), ("alt", "A diagram, whose source follows")]),
                    close("a"),
                    open("details", &[]),
                ]);
                self.shown.extend(element("summary", &[], "The diagram's source"));
            }
            None if language.is_some() => self.notice("p", "This diagram is not drawn here."),
            None => {}
        }
        self.shown.push(open("pre", &[("tabindex", "0")]));
        self.shown.extend(element("code", &[], &source));
        self.shown.push(close("pre"));
        self.shown.extend(drawn.map(|_| close("details")));
    }

    fn notice(&mut self, name: &str, words: &str) {
        self.shown
            .extend([open(name, &[("class", "not-shown")]), HtmlNode::Text(format!("{words} "))]);
        match (&self.record.source_url, &self.record.path) {
            (Some(url), _) => self.shown.extend(element("a", &[("href", url)], "See the source.")),
            (None, Some(path)) => {
                self.shown.push(HtmlNode::Text(format!("See {} in the repository.", &**path)))
            }
            (None, None) => {}
        }
        self.shown.push(close(name));
    }

    fn with_bare_links(&mut self, text: &str) {
        static URL: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(
                r#"https?://(?:[^\s<>"()]|\([^\s<>()]*\))*(?:[^\s<>"().,;:!?'*\]]|\([^\s<>()]*\))"#,
            )
            .expect("the pattern is valid")
        });
        let mut done = 0;
        for found in URL
            .find_iter(text)
            .filter(|found| Public::url(found.as_str()).is_some() && !found.as_str().contains('['))
        {
            self.shown.push(HtmlNode::Text(text[done..found.start()].to_owned()));
            let tag = Tag {
                name: "a".to_owned(),
                attributes: vec![("href".to_owned(), found.as_str().to_owned())],
            };
            self.link(&tag, vec![HtmlNode::Text(found.as_str().to_owned())]);
            done = found.end();
        }
        self.shown.push(HtmlNode::Text(text[done..].to_owned()));
    }
}
