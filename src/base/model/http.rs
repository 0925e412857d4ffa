//! A model behind an OpenAI-compatible `chat/completions` endpoint.

use std::time::{Duration, Instant};

use serde_json::{Value, json};
use ureq::RequestBuilder;

use super::message::Message;
use crate::base::error::{Context, Error, Result};
use crate::base::{http, text};

const REPLY_BYTES: u64 = 1024 * 1024;
const COMPLETIONS: &str = "/chat/completions";
/// The pause before each retry, unless the server sends `Retry-After`.
const PAUSES: [Duration; 2] = [Duration::from_millis(250), Duration::from_secs(1)];
/// If the server asks for a longer pause, abstaining is better than keeping the asker waiting.
const LONGEST_PAUSE: Duration = Duration::from_secs(5);

pub struct Endpoint<'a> {
    /// The server's URL, with or without a trailing `/chat/completions`.
    pub url: &'a str,
    pub key: Option<String>,
    pub deadline: Instant,
}

struct HttpRefusal {
    status: u64,
    cause: String,
    retry_after: Option<Duration>,
}

impl Endpoint<'_> {
    /// If the server rejects the JSON schema, this retries asking for any JSON object, and then for plain
    /// text.
    pub fn send(&self, model: &str, messages: &[Message], schema: &Value) -> Result<String> {
        let strict = json!({"name": "reply", "strict": true, "schema": schema});
        let mut formats = vec![
            json!({"type": "json_object"}),
            json!({"type": "json_schema", "json_schema": strict}),
        ];
        let mut pauses = PAUSES.into_iter();
        loop {
            // No token limit and no temperature: servers disagree on the names, and some models refuse them.
            let mut body = json!({"model": model, "messages": messages});
            formats.last().into_iter().for_each(|format| body["response_format"] = format.clone());
            let request = self.signed(self.agent().post(self.completions_url()));
            let refusal = match self
                .reply(request.content_type("application/json").send(body.to_string()))?
            {
                Ok(reply) => return content(&reply["choices"][0]),
                Err(refusal) => refusal,
            };
            if refusal.may_be_of_format() && formats.pop().is_some() {
                continue;
            }
            let is_passing = matches!(refusal.status, 408 | 429 | 500 | 502..=504 | 529);
            match pauses.next().map(|usual| refusal.retry_after.unwrap_or(usual)) {
                Some(pause)
                    if is_passing
                        && pause <= LONGEST_PAUSE
                        && Instant::now() + pause < self.deadline =>
                {
                    std::thread::sleep(pause)
                }
                _ => return Err(refusal.into()),
            }
        }
    }

    /// Sends a GET request. `path` replaces `chat/completions` in the URL, or the whole path if it starts
    /// with `/`.
    pub fn get(&self, path: &str) -> Result<Value> {
        let url = self.completions_url();
        let url = match path.strip_prefix('/') {
            Some(_) => url.split('/').take(3).collect::<Vec<_>>().join("/") + path,
            None => url.replace(COMPLETIONS, &format!("/{path}")),
        };
        Ok(self.reply(self.signed(self.agent().get(url)).call())??)
    }

    fn signed<B>(&self, request: RequestBuilder<B>) -> RequestBuilder<B> {
        match &self.key {
            Some(key) => request.header("Authorization", format!("Bearer {key}")),
            None => request,
        }
    }

    fn reply(
        &self,
        sent: Result<ureq::http::Response<ureq::Body>, ureq::Error>,
    ) -> Result<Result<Value, HttpRefusal>> {
        let mut response = sent.context("reach oracle.reader.url")?;
        let text = response.body_mut().with_config().limit(REPLY_BYTES).read_to_string();
        let text = text.context("read the model's reply")?;
        let reply = serde_json::from_str::<Value>(&text);
        // A gateway may send status 200 before its model fails, so check the body for an error too.
        let errors =
            reply.iter().flat_map(|reply| [&reply["error"], &reply["choices"][0]["error"]]);
        let error = errors.into_iter().find(|error| !error.is_null()).cloned().unwrap_or_default();
        if response.status().is_success() && error.is_null() {
            return reply.context("read the model's reply").map(Ok);
        }
        let cause = error["message"].as_str().or(error.as_str()).unwrap_or(&text).to_owned();
        let cause = self.key.iter().fold(cause, |text, key| text.replace(key, "[redacted]"));
        let seconds =
            response.headers().get("retry-after").and_then(|v| v.to_str().ok()?.parse().ok());
        let status = error["code"].as_u64().filter(|_| response.status().is_success());
        Ok(Err(HttpRefusal {
            status: status.unwrap_or(response.status().as_u16().into()),
            cause: text::secrets::mask(&cause),
            retry_after: seconds.map(Duration::from_secs),
        }))
    }

    fn completions_url(&self) -> String {
        let url = self.url.trim_end_matches('/');
        match url {
            _ if url.contains(COMPLETIONS) => url.to_owned(),
            _ if url.matches('/').count() <= 2 => format!("{url}/v1{COMPLETIONS}"),
            _ => format!("{url}{COMPLETIONS}"),
        }
    }

    fn agent(&self) -> ureq::Agent {
        http::config(self.url)
            .timeout_global(Some(self.deadline.saturating_duration_since(Instant::now())))
            .http_status_as_error(false)
            // Follow no redirects, because only the user's config may choose the host.
            .max_redirects(0)
            .build()
            .into()
    }
}

impl HttpRefusal {
    fn may_be_of_format(&self) -> bool {
        matches!(self.status, 400 | 422)
            || ["response_format", "json_schema"].iter().any(|name| self.cause.contains(name))
    }
}

impl From<HttpRefusal> for Error {
    fn from(HttpRefusal { status, cause, .. }: HttpRefusal) -> Self {
        Self::failure(format!("the server replied {status}: {}", text::abridge(&cause, 200)))
    }
}

/// The text of a reply. It may arrive as a list of parts, from which the model's reasoning is dropped.
fn content(choice: &Value) -> Result<String> {
    let Value::Null = choice["message"]["refusal"] else {
        return Err(Error::failure("it refused"));
    };
    match (choice["finish_reason"].as_str(), &choice["message"]["content"]) {
        (Some(reason @ ("length" | "content_filter")), _) => {
            Err(Error::failure(format!("its reply was cut short ({reason})")))
        }
        (_, Value::String(text)) => Ok(text.clone()),
        (_, Value::Array(parts)) => {
            let said = parts
                .iter()
                .filter(|part| part["type"] != "thinking" && part["type"] != "reasoning");
            Ok(said.filter_map(|part| part["text"].as_str().or(part.as_str())).collect())
        }
        _ => Err(Error::failure("it sent no text")),
    }
}
