//! The specifier of a `Bash(…)` rule: the words of one command, in which `*` stands for anything.

#[derive(Clone, Copy, PartialEq)]
enum PatternToken {
    Char(char),
    /// The boundary between two words. A space inside a quoted word is a `Char`.
    Gap,
    Star,
}

pub struct CommandPattern {
    /// The pattern without any trailing ` *`.
    tokens: Vec<PatternToken>,
    /// Whether the pattern ended in ` *`, which matches zero or more further words.
    is_open: bool,
}

impl CommandPattern {
    /// `None` if the specifier contains a shell operator or an unclosed quote.
    pub fn new(specifier: &str) -> Option<Self> {
        let specifier = specifier
            .strip_suffix(":*")
            .map_or(specifier.to_owned(), |prefix| format!("{prefix} *"));
        let mut tokens = Vec::new();
        let mut quote = None;
        let mut chars = specifier.chars();
        while let Some(c) = chars.next() {
            match (c, quote) {
                (_, Some(mark)) if c == mark => quote = None,
                ('\'' | '"', None) => quote = Some(c),
                ('\\', None | Some('"')) => tokens.push(PatternToken::Char(chars.next()?)),
                ('*', None | Some('"')) => tokens.push(PatternToken::Star),
                (';' | '|' | '&' | '<' | '>', None) => return None,
                (_, None) if c.is_whitespace() => tokens.extend(
                    (tokens.last() != Some(&PatternToken::Gap)).then_some(PatternToken::Gap),
                ),
                _ => tokens.push(PatternToken::Char(c)),
            }
        }
        let is_open = tokens.ends_with(&[PatternToken::Gap, PatternToken::Star]);
        tokens.truncate(tokens.len() - 2 * usize::from(is_open));
        quote.is_none().then_some(Self { tokens, is_open })
    }

    /// The specifier that matches these words and no others.
    pub fn exactly(words: &[&str]) -> String {
        let quoted = |word: &&str| match word
            .chars()
            .all(|c| c.is_alphanumeric() || "-_./=@+,:%~^".contains(c))
        {
            true => (*word).to_owned(),
            false => format!("'{}'", word.replace('\'', r"'\''")),
        };
        words.iter().map(quoted).collect::<Vec<_>>().join(" ")
    }

    pub fn matches(&self, words: &[&str]) -> bool {
        let reached = self.reached(words);
        reached[self.tokens.len()] || reached[self.tokens.len() + 1]
    }

    /// Whether the pattern matches some command that starts with `words`. The last word may be incomplete.
    pub fn could_match(&self, words: &[&str]) -> bool {
        self.reached(words).contains(&true)
    }

    /// Whether the pattern matches when the order and grouping of options are ignored: `rm -rf *` resembles
    /// `rm -f x -r`, and `git push *` resembles `git -C dir push`.
    pub fn resembles(&self, words: &[&str]) -> bool {
        let wanted = self.open_words();
        let mut options = wanted.iter().filter(|word| word.starts_with('-'));
        let given: Vec<&str> = words
            .iter()
            .copied()
            .take_while(|word| *word != "--")
            .filter(|word| word.starts_with('-'))
            .collect();
        let is_given = |option: &String| match option.starts_with("--") {
            true => given.iter().any(|word| {
                word.split('=').next().is_some_and(|name| {
                    name == option || (name.len() > 4 && option.starts_with(name))
                })
            }),
            false => option.chars().all(|letter| {
                given.iter().any(|word| !word.starts_with("--") && word.contains(letter))
            }),
        };
        self.has_operands_of(words) && options.all(is_given)
    }

    /// Whether the command has the pattern's operands, so that only options are missing for `resembles`.
    pub fn has_operands_of(&self, words: &[&str]) -> bool {
        let wanted = self.open_words();
        let mut rest = wanted.iter().filter(|word| !word.starts_with('-')).peekable();
        for (index, word) in
            words.iter().enumerate().filter(|(_, word)| !word.starts_with(['-', '+']))
        {
            let may_be_value = index > 0 && words[index - 1].starts_with('-');
            if rest.next_if(|next| next == word).is_none() && !may_be_value {
                break;
            }
        }
        !wanted.is_empty() && rest.peek().is_none()
    }

    /// The pattern's words, if its only `*` is a trailing one. Otherwise empty.
    fn open_words(&self) -> Vec<String> {
        let text = |word: &[PatternToken]| {
            word.iter()
                .map(|token| if let PatternToken::Char(c) = token { Some(*c) } else { None })
                .collect()
        };
        let words: Option<Vec<String>> =
            self.tokens.split(|token| *token == PatternToken::Gap).map(text).collect();
        words.filter(|_| self.is_open).unwrap_or_default()
    }

    /// Which positions in the pattern can be reached by matching `words`. The position after the pattern's
    /// end stands for the trailing ` *`.
    fn reached(&self, words: &[&str]) -> Vec<bool> {
        let end = self.tokens.len();
        let past_stars = |mut places: Vec<bool>| {
            for at in (0..end).filter(|&at| self.tokens[at] == PatternToken::Star) {
                places[at + 1] |= places[at];
            }
            places
        };
        let input = words
            .iter()
            .flat_map(|word| {
                std::iter::once(PatternToken::Gap).chain(word.chars().map(PatternToken::Char))
            })
            .skip(1);
        input.fold(past_stars((0..end + 2).map(|at| at == 0).collect()), |places, next| {
            let mut after = vec![false; end + 2];
            for at in (0..end).filter(|&at| places[at]) {
                after[at] |= self.tokens[at] == PatternToken::Star;
                after[at + 1] |= self.tokens[at] == next;
            }
            after[end + 1] =
                places[end + 1] || (places[end] && self.is_open && next == PatternToken::Gap);
            past_stars(after)
        })
    }
}
