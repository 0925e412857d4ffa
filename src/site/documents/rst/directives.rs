//! Explicit markup, which starts with `..`: directives, footnotes, labels and comments.

use super::lines::{dedented, field, indent};
use super::writer::Writer;
use crate::site::documents::html::{escape, letters, not_shown};

const ADMONITIONS: &str = "attention caution danger error hint important note tip warning seealso";
const CODE: &str =
    "code code-block sourcecode parsed-literal doctest testcode testoutput math productionlist";
const DIAGRAMS: &str = "mermaid uml plantuml graphviz";
/// Directives that produce no output: they are settings, or are hidden on a project's own site.
const SILENT: &str = "contents index highlight sectnum todo role default-role meta tabularcolumns currentmodule module sectionauthor testsetup";
const CONTAINERS: &str = "container compound only epigraph highlights pull-quote glossary hlist class rst-class tabs tab-set grid line-block";

impl Writer {
    /// `head` is the text after the two dots.
    pub fn explicit_markup(&mut self, head: &str, body: &[String]) {
        if let Some(label) = head
            .strip_prefix('_')
            .and_then(|label| label.strip_suffix(':'))
            .filter(|_| body.is_empty())
        {
            self.html += &format!(
                "<span id=\"{}\"></span>",
                escape(&label.replace('`', "").replace(' ', "-"))
            );
        } else if let Some((label, text)) = head
            .strip_prefix('[')
            .and_then(|rest| rest.split_once(']'))
            .filter(|(label, _)| !label.contains(' '))
        {
            let name = self.footnote_name(label, self.unnamed_notes);
            self.unnamed_notes += usize::from(label == "#");
            self.html += &format!(
                "<div class=\"footnote-definition\" id=\"note-{}\"><sup>{}</sup>",
                letters(&name),
                escape(&name)
            );
            self.blocks(&[&[text.trim().to_owned()], body].concat());
            self.html += "</div>";
        } else if let Some((name, argument)) = head
            .split_once("::")
            .filter(|(name, _)| !name.trim().contains([' ', '|']) && !name.starts_with('_'))
        {
            self.directive(&name.trim().to_lowercase(), argument.trim(), body);
        }
    }

    fn directive(&mut self, name: &str, argument: &str, body: &[String]) {
        let has_options = body.first().is_some_and(|line| field(line).is_some());
        let (options, content) = body.split_at(
            body.iter()
                .take_while(|line| has_options && (field(line).is_some() || indent(line) > 0))
                .count(),
        );
        let option = |key: &str| {
            options
                .iter()
                .filter_map(|line| field(line))
                .find(|(name, _)| *name == key)
                .map(|(_, value)| value)
        };
        let is_among = |names: &str| names.split(' ').any(|other| other == name);
        let content = &dedented(content);
        let with_argument = || [&[argument.to_owned()], &content[..]].concat();
        self.html
            .extend(option("name").map(|label| format!("<span id=\"{}\"></span>", escape(label))));
        match name {
            _ if is_among(SILENT) => {}
            _ if is_among(CONTAINERS) => self.blocks(content),
            _ if is_among(ADMONITIONS) => self.titled(
                &(name[..1].to_uppercase() + &name[1..].replace("eealso", "ee also")),
                &with_argument(),
            ),
            "math" => self.code("", &with_argument()),
            _ if is_among(CODE) => self.code(argument, content),
            _ if is_among(DIAGRAMS) && argument.is_empty() => self.code(name, content),
            "admonition" | "topic" | "sidebar" | "dropdown" | "tab" | "tab-item"
            | "grid-item-card" => self.titled(argument, content),
            "versionadded" | "versionchanged" | "deprecated" => {
                self.titled(
                    &format!(
                        "{} in {argument}",
                        name.replace("versiona", "A")
                            .replace("versionc", "C")
                            .replace("dep", "Dep")
                    ),
                    content,
                );
            }
            "rubric" | "centered" => self.text_in("p class=\"title\"", argument),
            "image" | "figure" => {
                self.html += &format!(
                    "<figure><img src=\"{}\" alt=\"{}\">",
                    escape(argument),
                    escape(option("alt").unwrap_or_default())
                );
                self.wrapped("figcaption", content);
                self.html += "</figure>";
            }
            "table" | "list-table" | "csv-table" if option("file").is_none() => {
                if !argument.is_empty() {
                    self.text_in("p class=\"title\"", argument);
                }
                let header_rows =
                    option("header-rows").and_then(|count| count.parse().ok()).unwrap_or(0);
                match name {
                    "table" => self.blocks(content),
                    "list-table" => self.listed_table(content, header_rows),
                    _ => self.comma_separated_table(option("header"), content, header_rows),
                }
            }
            "raw" if argument == "html" && !content.is_empty() => self.html += &content.join("\n"),
            "include" | "literalinclude" => {
                self.html +=
                    &format!("<p><a class=\"include\" href=\"{0}\">{0}</a></p>", escape(argument));
            }
            "toctree" if option("hidden").or(option("glob")).is_some() => {}
            "toctree" => {
                let entries = content
                    .iter()
                    .filter(|line| !line.is_empty())
                    .map(|line| format!("* :doc:`{line}`"));
                self.blocks(&Vec::from_iter(entries));
            }
            _ => {
                let directive = format!("{name} {argument}");
                self.html += &not_shown(&format!("The directive “{}”", directive.trim_end()));
            }
        }
    }

    fn titled(&mut self, title: &str, content: &[String]) {
        self.html += "<blockquote class=\"alert\">";
        self.text_in("p class=\"title\"", title);
        self.blocks(content);
        self.html += "</blockquote>";
    }
}
