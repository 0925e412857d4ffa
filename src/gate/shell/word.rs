//! A word of a command, as far as it is known before the command runs.

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ShellWord {
    /// The word's text. An unresolved expansion is kept as it was written.
    pub text: String,
    /// The length of the prefix of `text` that no expansion changes.
    pub known: usize,
    pub certainty: Certainty,
    /// Whether the word's leading `~` stands for the home folder.
    pub is_at_home: bool,
    /// Whether the shell may split the word into several words.
    pub may_split: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    Fixed,
    /// The word is a glob, and stands for the files that it matches.
    Glob,
    Unknown,
}

impl ShellWord {
    pub fn fixed(text: &str) -> Self {
        Self {
            text: text.to_owned(),
            known: text.len(),
            certainty: Certainty::Fixed,
            is_at_home: false,
            may_split: false,
        }
    }

    pub fn unknown(text: &str) -> Self {
        Self { known: 0, certainty: Certainty::Unknown, ..Self::fixed(text) }
    }

    pub fn is_fixed(&self) -> bool {
        self.certainty == Certainty::Fixed
    }

    /// Whether the word is free of unresolved variables and command substitutions.
    pub fn is_known(&self) -> bool {
        self.certainty != Certainty::Unknown
    }

    pub fn is_option(&self) -> bool {
        self.text.starts_with('-') && self.text != "-"
    }

    /// Whether the word may expand to an option that its text does not show.
    pub fn may_hide_option(&self) -> bool {
        self.may_split || (!self.is_fixed() && (self.known == 0 || self.is_option()))
    }

    /// `self/name`, where `name` is the last part of `source`.
    pub fn holding(&self, source: &Self) -> Self {
        let name = source.text.trim_end_matches('/').rsplit('/').next().unwrap_or_default();
        let mut word = self.clone();
        word.push(&format!("/{name}"), source.certainty);
        word
    }

    /// The word from byte `start` on, such as the value in `--output=file`.
    pub fn from(&self, start: usize) -> Self {
        let text = self.text.get(start..).unwrap_or_default();
        Self {
            text: text.to_owned(),
            known: self.known.saturating_sub(start),
            is_at_home: text.starts_with("~/"),
            ..*self
        }
    }

    pub fn push(&mut self, text: &str, certainty: Certainty) {
        self.certainty = self.certainty.max(certainty);
        self.text.push_str(text);
        if self.is_fixed() {
            self.known = self.text.len();
        }
    }
}

/// The path that contains all matches of a pathspec. Git expands wildcards itself, across folders.
pub fn pathspec(word: &ShellWord) -> ShellWord {
    match word.text.find(['*', '?', '[']).filter(|_| word.is_fixed()) {
        _ if word.text.starts_with(':') => ShellWord::unknown(&word.text),
        Some(at) => {
            ShellWord::fixed(word.text[..at].rsplit_once('/').map_or(".", |(folder, _)| folder))
        }
        None => word.clone(),
    }
}
