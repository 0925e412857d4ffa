//! The files of a model's folder.

pub const CONFIG: &str = "config.json";
pub const TOKENIZER: &str = "tokenizer.json";
pub const WEIGHTS: &str = "model.safetensors";
/// The sentence-transformers file that says how token states are pooled. Without it, the mean is used.
pub const POOLING: &str = "1_Pooling/config.json";
