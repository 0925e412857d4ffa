//! A chat message to send to the model.

use serde::Serialize;

#[derive(Serialize)]
pub struct Message {
    pub role: &'static str,
    pub content: String,
}
