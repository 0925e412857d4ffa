//! The files of a model's folder.

pub const CONFIG: &str = "config.json";
pub const TOKENIZER: &str = "tokenizer.json";
pub const WEIGHTS: &str = "model.safetensors";
/// Where sentence-transformers says how tokens' states make a text's. Without it, that is by the mean.
pub const POOLING: &str = "1_Pooling/config.json";
