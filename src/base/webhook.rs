//! A chat's incoming webhook, from the environment or the user's git config. Its URL is a secret.

use std::time::Duration;

use serde_json::json;

use super::error::{Error, Result};
use super::http;

const PATIENCE: Duration = Duration::from_secs(10);

pub struct Webhook(String);

impl Webhook {
    pub fn configured(config: impl Fn(&str) -> Option<String>) -> Option<Self> {
        let given = std::env::var("GIT_ORACLE_WEBHOOK").ok().filter(|url| !url.trim().is_empty());
        given.or_else(|| config("oracle.webhook")).map(|url| Self(url.trim().to_owned()))
    }

    /// Escapes text so that it cannot mention anyone or hide a link in Slack or Mattermost.
    pub fn inert(words: &str) -> String {
        let escaped = words.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
        escaped.replace('@', "@\u{2060}").replace("](", "]\u{2060}(")
    }

    pub fn post(&self, text: &str) -> Result<()> {
        let agent: ureq::Agent = http::config(&self.0)
            .timeout_global(Some(PATIENCE))
            .max_redirects(0)
            .http_status_as_error(false)
            .build()
            .into();
        let problem = match agent
            .post(&self.0)
            .content_type("application/json")
            .send(json!({"text": text}).to_string())
        {
            Ok(reply) if reply.status().is_success() => return Ok(()),
            Ok(reply) => format!("it replied {}", reply.status().as_u16()),
            Err(_) => "it cannot be reached".to_owned(),
        };
        Err(Error::failure(format!("nothing was posted to the webhook: {problem}"))
            .hint("check GIT_ORACLE_WEBHOOK or git config oracle.webhook"))
    }
}
