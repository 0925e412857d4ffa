//! Turns a text into the mean of its tokens' hidden states.

use std::path::Path;

use tokenizers::{Tokenizer, TruncationParams};

use super::bert::Bert;
use super::model_files::{CONFIG, POOLING, TOKENIZER, WEIGHTS};
use crate::base::files;

/// The text length that the offered models were trained on. Longer texts are slower, and the gist comes
/// early.
const TOKENS: usize = 128;

pub struct Encoder {
    tokenizer: Tokenizer,
    bert: Bert,
    /// How many of a text's first tokens go into the mean.
    pooled: usize,
}

impl Encoder {
    pub fn read(folder: &Path) -> tokenizers::Result<Self> {
        let bert = Bert::read(&std::fs::read(folder.join(CONFIG))?, &folder.join(WEIGHTS))?;
        let mut tokenizer = Tokenizer::from_file(folder.join(TOKENIZER))?;
        let truncation = TruncationParams { max_length: TOKENS, ..Default::default() };
        tokenizer.with_padding(None).with_truncation(Some(truncation))?;
        Ok(Self { tokenizer, bert, pooled: pooled_tokens(folder)? })
    }

    pub fn mean_of(&self, text: &str) -> tokenizers::Result<Vec<f32>> {
        self.bert.mean_of(self.tokenizer.encode_fast(text, true)?.get_ids(), self.pooled)
    }
}

fn pooled_tokens(folder: &Path) -> tokenizers::Result<usize> {
    let Some(bytes) = files::read(&folder.join(POOLING))? else { return Ok(TOKENS) };
    let config: serde_json::Map<_, _> = serde_json::from_slice(&bytes)?;
    let modes = config.iter().filter(|(_, is_on)| **is_on == true);
    match modes.filter_map(|(key, _)| key.strip_prefix("pooling_mode_")).collect::<Vec<_>>()[..] {
        ["mean_tokens"] => Ok(TOKENS),
        ["cls_token"] => Ok(1),
        _ => Err(format!("{POOLING} pools neither by the mean nor by the first token").into()),
    }
}

#[test]
fn a_model_is_pooled_as_its_folder_says() {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(pooled_tokens(folder.path()).unwrap(), TOKENS);
    for (mode, expected) in
        [("cls_token", Some(1)), ("mean_tokens", Some(TOKENS)), ("max_tokens", None)]
    {
        let config = format!(r#"{{"pooling_mode_{mode}": true, "pooling_mode_lasttoken": false}}"#);
        files::write(&folder.path().join(POOLING), config.as_bytes(), files::PLAIN).unwrap();
        assert_eq!(pooled_tokens(folder.path()).ok(), expected);
    }
}
