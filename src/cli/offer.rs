//! The `offer` command.

use clap::Args;

use super::console::{Console, Exit, field};
use crate::agents::clients::calling_client;
use crate::agents::offering::{self, Offer, Offered};
use crate::base::Result;
use crate::base::text::abridge;

const MESSAGE_WIDTH: usize = 600;

#[derive(Args)]
pub struct OfferArgs {
    /// The question that the person's words settle
    question: String,
    /// The person's exact words
    #[arg(allow_hyphen_values = true)]
    words: String,
    /// Limit the decision to this file, folder or glob (repeatable)
    #[arg(long = "path", value_name = "PATH")]
    paths: Vec<String>,
}

impl OfferArgs {
    pub fn run(&self, console: &Console) -> Result<Exit> {
        let offer = Offer {
            question: self.question.clone(),
            words: self.words.clone(),
            paths: self.paths.clone(),
        };
        console.emit(&offering::offer(&console.knowledge()?, &offer, calling_client())?, lines)
    }
}

fn lines(Offered { verified, keep, words, suggestion, .. }: &Offered) -> Vec<String> {
    let checked = if *verified {
        "found in the session's transcript"
    } else {
        "not checked, since no transcript at hand has them"
    };
    let mut lines =
        vec!["Offered. It binds nobody until a person keeps it in `git oracle inbox`.".to_owned()];
    lines.extend(field("Words", Some(checked)));
    let whole = suggestion.message.as_ref().filter(|whole| *whole != words);
    lines.extend(field("In the message", whole.map(|whole| abridge(whole, MESSAGE_WIDTH))));
    lines.extend(field("If they ask you to keep it now", Some(keep)));
    lines
}
