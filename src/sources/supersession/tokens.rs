//! Text as words and references to records, with each link, file name or id as one token.

use super::target::ReferenceTarget;
use crate::sources::formats::{DocumentFormat, Piece, pieces};
use crate::sources::name::{Name, is_series, slug, stem_of};
use crate::sources::part::Part;
use crate::sources::place::resolve;
use crate::sources::status_words::{StatusWord, VOCABULARY};
use crate::sources::words::words;

/// Only this many bytes of a paragraph are read.
const PARAGRAPH_BYTES: usize = 8 * 1024;

#[derive(Debug, PartialEq)]
pub enum Token {
    Word(String),
    Target(ReferenceTarget),
    /// The end of a sentence or a clause.
    Stop,
    Open,
    Close,
}

impl Token {
    pub fn meaning(&self) -> Option<StatusWord> {
        let Self::Word(word) = self else { return None };
        VOCABULARY.terms(&words(word)).first()?.meaning
    }
}

/// The record that the text is in.
pub struct Referrer<'a> {
    pub part: &'a Part<'a>,
    pub path: &'a str,
}

impl Referrer<'_> {
    pub fn tokens(&self, text: &str) -> Vec<Token> {
        let mut tokens = Vec::new();
        let text = &text[..text.floor_char_boundary(PARAGRAPH_BYTES)];
        for piece in pieces(text, &self.part.tree.link_targets) {
            match piece {
                Piece::Link { text, target } => match self.linked(&target) {
                    Some(target) => tokens.push(Token::Target(target)),
                    None => self.words(&text, &mut tokens),
                },
                Piece::Text(text) => self.words(&text, &mut tokens),
                Piece::Image { .. } => {}
            }
        }
        tokens
    }

    /// The record that a link names. `None` for a link to no document, such as an anchor or a pull request.
    fn linked(&self, target: &str) -> Option<ReferenceTarget> {
        let target = percent_encoding::percent_decode_str(target).decode_utf8_lossy();
        let target = target.split(['#', '?']).next().filter(|target| !target.is_empty())?;
        if target.contains("://") {
            let names_a_document = !Name::parse(stem_of(target)).words.is_empty();
            return names_a_document.then(|| ReferenceTarget::Url(target.to_owned()));
        }
        if !target.contains(['/', '.'])
            && Name::parse(target).number.is_some()
            && target.contains(' ')
        {
            return None;
        }
        let folder = self.path.rsplit_once('/').map_or("", |(folder, _)| folder);
        Some(
            resolve(folder, target)
                .map_or_else(|| ReferenceTarget::Url(target.to_owned()), ReferenceTarget::Path),
        )
    }

    fn words(&self, text: &str, tokens: &mut Vec<Token>) {
        let own_series = Name::parse(stem_of(self.path)).series;
        let spaced = text.replace('(', " ( ").replace(')', " ) ").replace(['[', ']', '"'], " ");
        for raw in spaced.split(|c: char| c.is_whitespace() || ",、".contains(c)) {
            let word = raw
                .trim_end_matches(['.', ';', ':', '!', '。'])
                .trim_matches(['\'', '’', '*', '`']);
            let name = Name::parse(stem_of(word));
            let series = match tokens.last() {
                Some(Token::Word(last)) if is_series(last) || own_series.as_ref() == Some(last) => {
                    Some(last.trim_end_matches('s').to_owned())
                }
                _ => None,
            };
            let is_file =
                DocumentFormat::of(word).is_some() || (word.contains('/') && name.is_numbered());
            let digits = word.trim_start_matches('#');
            match (word, name.number) {
                ("" | "|" | "—" | "–" | "-", _) => {}
                ("(", _) => tokens.push(Token::Open),
                (")", _) => tokens.push(Token::Close),
                _ if is_file && word.contains('/') => {
                    tokens.extend(self.linked(word).map(Token::Target))
                }
                _ if is_file || (name.is_numbered() && name.words.iter().any(|w| w.len() > 2)) => {
                    tokens.push(Token::Target(ReferenceTarget::Name(slug(stem_of(word)))));
                }
                (_, Some(number))
                    if name.series.is_some() && name.words.iter().all(|w| w == "s") =>
                {
                    tokens.push(Token::Target(ReferenceTarget::Number {
                        series: name.series,
                        number,
                    }));
                    tokens.extend(name.words.into_iter().map(Token::Word));
                }
                (_, Some(number))
                    if series.is_some() && digits.bytes().all(|b| b.is_ascii_digit()) =>
                {
                    tokens.pop();
                    tokens.push(Token::Target(ReferenceTarget::Number { series, number }));
                }
                // `supersedes` in backticks only mentions the word, and states no relation.
                _ if raw.starts_with('`') && !word.contains(char::is_numeric) => {
                    tokens.push(Token::Word("code".to_owned()))
                }
                _ => tokens.push(Token::Word(word.to_lowercase())),
            }
            if raw.ends_with(['.', ';', '!', '。']) || matches!(raw, "|" | "—" | "–" | "-") {
                tokens.push(Token::Stop);
            }
        }
    }
}
