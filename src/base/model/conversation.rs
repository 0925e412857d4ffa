//! One request to the model, and at most one correction, under one deadline.

use std::time::Instant;

use serde_json::Value;

use super::message::Message;
use super::{Model, Route, command, http};
use crate::base::error::{Error, Result};
use crate::base::text;

pub struct Conversation<'a> {
    model: &'a Model,
    schema: Value,
    messages: Vec<Message>,
    deadline: Instant,
    allows_chatter: bool,
}

impl<'a> Conversation<'a> {
    pub fn new(model: &'a Model, instructions: &str, schema: Value) -> Self {
        let messages = vec![Message { role: "system", content: instructions.to_owned() }];
        Self { model, schema, messages, deadline: model.deadline(), allows_chatter: true }
    }

    /// Accepts only a reply that is a bare JSON object, optionally in a code fence. An object surrounded by
    /// other text may only be a quotation from the prompt.
    pub fn without_chatter(self) -> Self {
        Self { allows_chatter: false, ..self }
    }

    /// Sends `prompt` and interprets the reply. If `interpret` fails, the model is shown the error and
    /// retries once.
    pub fn ask<T>(
        mut self,
        prompt: &str,
        interpret: impl Fn(Value) -> Result<T, String>,
    ) -> Result<T> {
        let result = self.converse(prompt, interpret);
        self.model.note(result.as_ref().err());
        result
    }

    fn converse<T>(
        &mut self,
        prompt: &str,
        interpret: impl Fn(Value) -> Result<T, String>,
    ) -> Result<T> {
        let mut round = |content: String| -> Result<Result<T, String>> {
            self.messages.push(Message { role: "user", content });
            let reply = self.send()?;
            let thought_out = reply.rsplit("</think>").next().unwrap_or(&reply);
            let object = if self.allows_chatter {
                only_object(thought_out)
            } else {
                bare_object(thought_out)
            };
            let result = object.and_then(&interpret);
            self.messages.push(Message { role: "assistant", content: text::abridge(&reply, 1000) });
            Ok(result)
        };
        let fault = match round(prompt.to_owned())? {
            Ok(value) => return Ok(value),
            Err(fault) => fault,
        };
        round(format!(
            "That reply cannot be used: {fault}. Reply once more, with the JSON object alone."
        ))?
        .map_err(|fault| Error::failure(format!("its reply cannot be used: {fault}")))
    }

    fn send(&self) -> Result<String> {
        let Self { model, schema, messages, deadline, .. } = self;
        match &model.transport {
            Route::Command(line) => command::send(line, messages, schema, *deadline),
            Route::Http { url, key_variable } => {
                let server = http::Endpoint { url, key: key_in(key_variable), deadline: *deadline };
                server.send(&model.name(), messages, schema)
            }
        }
    }
}

pub fn key_in(variable: &str) -> Option<String> {
    std::env::var(variable).ok().filter(|key| !key.is_empty())
}

fn bare_object(reply: &str) -> Result<Value, String> {
    let unfenced = reply.trim().trim_matches('`').trim_start_matches("json");
    let object: serde_json::Map<String, Value> =
        serde_json::from_str(unfenced).map_err(|_| "it is not one JSON object alone")?;
    match object.keys().find(|key| unfenced.matches(&format!("\"{key}\"")).count() > 1) {
        Some(key) => Err(format!("it gives `{key}` twice")),
        None => Ok(object.into()),
    }
}

/// The JSON object in a reply, which may be fenced or surrounded by text. Several different objects are
/// rejected, since the model is then undecided or is echoing the prompt.
fn only_object(reply: &str) -> Result<Value, String> {
    let mut rest = reply;
    let mut objects: Vec<Value> = Vec::new();
    for _ in 0..64 {
        let Some(start) = rest.find('{') else { break };
        let mut values = serde_json::Deserializer::from_str(&rest[start..]).into_iter::<Value>();
        let parsed = values.next().and_then(Result::ok);
        rest = &rest[start + parsed.as_ref().map_or(1, |_| values.byte_offset())..];
        objects.extend(parsed);
    }
    objects.dedup();
    match (objects.pop(), objects.is_empty()) {
        (Some(object), true) => Ok(object),
        (Some(_), false) => Err("it holds more than one JSON object".to_owned()),
        (None, _) => Err("it holds no JSON object".to_owned()),
    }
}
