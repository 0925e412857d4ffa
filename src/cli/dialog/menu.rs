//! A menu of choices for one question. Enter picks the first choice if it is recommended, and typed text is
//! the person's own reply.

use super::prompt::Prompt;
use crate::base::{Result, text};
use crate::store::Citation;
use crate::store::records::reply::{self, Refusal, Reply};

const QUOTE_WIDTH: usize = 300;

#[derive(Clone)]
pub enum MenuChoice {
    /// Words to take as the person's reply.
    Reply(Reply),
    /// A reply that a person gave in an agent's dialog, now confirmed for the whole team.
    Confirmation(String),
    /// A passage that already settles the question.
    Passage {
        citation: Citation,
        quote: String,
    },
    /// The side of a conflict that withdrew the decision.
    Retirement,
    Action(char),
}

impl MenuChoice {
    pub fn words(words: &str) -> Self {
        Self::Reply(Reply::as_typed(words))
    }

    /// The position that this choice would record. `None` for a passage, a retirement or an action.
    fn position(&self) -> Option<&str> {
        match self {
            Self::Reply(Reply { position, .. }) | Self::Confirmation(position) => Some(position),
            _ => None,
        }
    }
}

#[derive(Default)]
pub struct Menu {
    choices: Vec<(String, MenuChoice)>,
    /// Whether the first choice is recommended. If it is not, Enter picks nothing.
    has_default: bool,
}

impl Menu {
    pub fn add(&mut self, label: String, choice: MenuChoice) {
        self.choices.push((label, choice));
    }

    /// Adds a recommended choice. If it is the first choice, Enter picks it.
    pub fn recommend(&mut self, label: String, choice: MenuChoice) {
        self.has_default |= self.choices.is_empty();
        self.add(label, choice);
    }

    pub fn drop_default(&mut self) {
        self.has_default = false;
    }

    /// Adds the recommended option first, and then the other options.
    pub fn add_options(&mut self, options: &[String], recommendation: Option<&String>) {
        let is_recommended =
            |option: &&String| recommendation.is_some_and(|r| text::fold(r) == text::fold(option));
        if let Some(option) = options.iter().find(is_recommended).or(recommendation) {
            self.recommend(format!("{option} (recommended)"), MenuChoice::words(option));
        }
        for option in options.iter().filter(|option| !is_recommended(option)) {
            self.add(option.clone(), MenuChoice::words(option));
        }
    }

    /// `actions` pairs each key with its description, such as `('s', "skip")`.
    pub fn run(&self, prompt: &Prompt, actions: &[(char, &str)]) -> Result<MenuChoice> {
        let keys = self.keys();
        for (key, (label, _)) in keys.iter().zip(&self.choices) {
            prompt.hang(&format!("{key:>3}  "), label)?;
        }
        let how = match (self.has_default, keys.first()) {
            (true, Some(first)) => {
                format!("Enter takes {first}. Pick another, or type your own answer.")
            }
            (_, Some(_)) => "Pick one, or type your own answer.".to_owned(),
            (_, None) => "Type your answer.".to_owned(),
        };
        if !keys.is_empty() {
            prompt.say("")?;
        }
        prompt.aside(&how)?;
        prompt.aside(
            &actions
                .iter()
                .map(|(key, effect)| format!("{key} {effect}"))
                .collect::<Vec<_>>()
                .join(" · "),
        )?;
        loop {
            let typed = prompt.line("Answer")?;
            let lower = typed.to_lowercase();
            let action = actions.iter().find(|(key, _)| key.to_string() == lower);
            let picked = keys.iter().position(|key| *key == lower);
            match (picked.or((typed.is_empty() && self.has_default).then_some(0)), action) {
                (Some(index), _) => return Ok(self.choices[index].1.clone()),
                (None, Some((key, _))) => return Ok(MenuChoice::Action(*key)),
                (None, None) if typed.is_empty() => {}
                (None, None) => match self.read(&typed) {
                    Ok(choice) => return Ok(choice),
                    Err(why) => prompt.say(&format!(
                        "Nothing was recorded, since {why}. Say it in full, or put = before these very words."
                    ))?,
                },
            }
        }
    }

    /// Parses typed text like any other reply. The options are the menu's choices, in the order shown.
    fn read(&self, typed: &str) -> Result<MenuChoice, Refusal> {
        let shown =
            |(label, choice): &(String, MenuChoice)| choice.position().unwrap_or(label).to_owned();
        // Leave out the passages after the last option, so that an amount such as "3" does not pick a
        // passage.
        let last = self.choices.iter().rposition(|(_, choice)| choice.position().is_some());
        let options: Vec<String> =
            self.choices.iter().take(last.map_or(0, |at| at + 1)).map(shown).collect();
        // A leading "=" escapes text that would otherwise be interpreted: "=1" is the number one. "=SUM(A1)"
        // needs no escape, so it keeps its "=".
        let needs_mark = |words: &&str| reply::read(words, &options) != Ok(Reply::as_typed(words));
        if let Some(words) = typed.strip_prefix('=').filter(|w| !w.is_empty()).filter(needs_mark) {
            return Ok(MenuChoice::words(words));
        }
        let reply = reply::read(typed, &options)?;
        Ok(match reply.option.map(|index| &self.choices[index].1) {
            Some(choice) if choice.position().is_none() => choice.clone(),
            _ => MenuChoice::Reply(reply),
        })
    }

    /// The keys that pick the choices: `1`, `2`, or `#1`, `#2` if a typed number could itself be an answer.
    fn keys(&self) -> Vec<String> {
        let is_number = |(_, choice): &(String, MenuChoice)| {
            let position = choice.position().unwrap_or_default();
            let opening = position.split_whitespace().next().and_then(|word| word.parse().ok());
            position.parse::<u64>().is_ok()
                || opening.is_some_and(|number: usize| number <= self.choices.len())
        };
        let mark = if self.choices.iter().any(is_number) { "#" } else { "" };
        (1..=self.choices.len()).map(|number| format!("{mark}{number}")).collect()
    }
}

pub fn cited(lead: &str, citation: &str, quote: &str) -> String {
    format!("{lead} {citation} — \"{}\"", text::abridge(quote, QUOTE_WIDTH))
}
