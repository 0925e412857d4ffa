//! Requests to a forge: its token, paging, rate limits and retries.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use serde_json::Value;
use ureq::http::{Request, Response};

use super::target::TrackerAddress;
use crate::base::{Context, Error, Result, http, text};
use crate::sharing::Forge;

/// The path of GitHub's and GitLab's GraphQL API, which is next to the REST API's root instead of under it.
pub const GRAPHQL: &str = "graphql";
const PATIENCE: Duration = Duration::from_secs(15);
const ATTEMPTS: u32 = 4;
/// If a rate limit lasts longer than this, the pass ends and leaves its remaining work to the next pass.
const LONGEST_PAUSE: Duration = Duration::from_secs(120);
const PAGES: usize = 1000;
const REPLY_BYTES: u64 = 32 * 1024 * 1024;

pub struct Api {
    pub target: TrackerAddress,
    agent: ureq::Agent,
}

pub struct ApiReply {
    pub status: u16,
    pub body: Value,
    has_next_page: bool,
}

/// An HTTP client that follows no redirects, since only the user may choose the host.
fn agent(url: &str) -> ureq::Agent {
    http::config(url)
        .timeout_global(Some(PATIENCE))
        .http_status_as_error(false)
        .max_redirects(0)
        .user_agent("git-oracle")
        .build()
        .into()
}

impl Api {
    pub fn new(target: TrackerAddress) -> Self {
        Self { agent: agent(&target.api), target }
    }

    /// Sends a request with retries. An HTTP error status is returned as a reply, not as an error. A POST
    /// that may have been carried out is never sent again.
    pub fn send(&self, method: &str, path: &str, body: Option<&Value>) -> Result<ApiReply> {
        let TrackerAddress { forge, api, token, .. } = &self.target;
        let scheme = if *forge == Forge::Gitea { "token" } else { "Bearer" };
        let api =
            if path == GRAPHQL { api.trim_end_matches("/v4").trim_end_matches("/v3") } else { api };
        let mut attempt = 0;
        loop {
            attempt += 1;
            let request = Request::builder()
                .method(method)
                .uri(format!("{api}/{path}"))
                .header("Authorization", format!("{scheme} {token}"));
            let request = request
                .header("Accept", "application/json")
                .header("Content-Type", "application/json");
            let sent = match body {
                Some(body) => {
                    self.agent.run(request.body(body.to_string()).context("address the forge")?)
                }
                None => self.agent.run(request.body(()).context("address the forge")?),
            };
            let read = sent.and_then(|mut response| {
                Ok((
                    response.body_mut().with_config().limit(REPLY_BYTES).read_to_string()?,
                    response,
                ))
            });
            let is_broken =
                read.as_ref().map_or(true, |(_, response)| response.status().is_server_error());
            let again = (is_broken && method != "POST")
                .then(|| Duration::from_millis(250) * attempt * attempt);
            match read
                .as_ref()
                .ok()
                .and_then(|(text, response)| rate_limit(response, text))
                .or(again)
            {
                Some(pause) if pause > LONGEST_PAUSE => {
                    let limited = Error::failure(format!(
                        "the forge's rate limit lasts {} more minutes",
                        pause.as_secs() / 60
                    ));
                    return Err(limited.hint("nothing is lost; run `git oracle bridge` again then"));
                }
                Some(pause) if attempt < ATTEMPTS => std::thread::sleep(pause),
                _ => {
                    let (text, response) = read.context("reach the forge")?;
                    let has_next_page = header(&response, "link")
                        .is_some_and(|links| links.contains("rel=\"next\""))
                        || header(&response, "x-next-page").is_some_and(|page| !page.is_empty());
                    let body = serde_json::from_str(&text).unwrap_or(Value::String(text));
                    return Ok(ApiReply {
                        status: response.status().as_u16(),
                        body,
                        has_next_page,
                    });
                }
            }
        }
    }

    pub fn call(&self, method: &str, path: &str, body: Option<&Value>) -> Result<Value> {
        self.accepted(path, self.send(method, path, body)?)
    }

    /// Gets `path`. `None` if the resource does not exist or has moved.
    pub fn find(&self, path: &str) -> Result<Option<Value>> {
        let reply = Some(self.send("GET", path, None)?)
            .filter(|reply| ![301, 404, 410].contains(&reply.status));
        reply.map(|reply| self.accepted(path, reply)).transpose()
    }

    pub fn list(&self, path: &str, query: &str) -> Result<Vec<Value>> {
        self.list_some(path, query, usize::MAX, |_| true)
    }

    /// The first `limit` items that satisfy `is_wanted`. Pages are requested by number instead of by link, so
    /// that no reply can direct the token to another host.
    pub fn list_some(
        &self,
        path: &str,
        query: &str,
        limit: usize,
        is_wanted: impl Fn(&Value) -> bool,
    ) -> Result<Vec<Value>> {
        let mut items = Vec::new();
        for page in 1..=PAGES {
            let reply = self.send(
                "GET",
                &format!("{path}?{query}&per_page=100&limit=100&page={page}"),
                None,
            )?;
            let has_next_page = reply.has_next_page;
            let Value::Array(listed) = self.accepted(path, reply)? else { break };
            items.extend(listed.into_iter().filter(&is_wanted).take(limit - items.len()));
            if !has_next_page || items.len() == limit {
                return Ok(items);
            }
        }
        Err(Error::failure(format!("the forge gave no list for {path}"))
            .hint("check git config oracle.bridge.url and oracle.bridge.forge"))
    }

    pub fn accepted(&self, path: &str, ApiReply { status, body, .. }: ApiReply) -> Result<Value> {
        let hint = match status {
            200..300 => return Ok(body),
            401 | 403 => "check that the token may read the project and write its issues",
            300..=399 | 404 | 410 => {
                "check the project's address, and that it has issues turned on"
            }
            _ => "nothing is lost; run `git oracle bridge` again",
        };
        let cause = body["message"]
            .as_str()
            .map_or_else(|| body.to_string(), str::to_owned)
            .replace(&self.target.token, "[redacted]");
        Err(Error::failure(format!(
            "the forge replied {status} to {path}: {}",
            text::abridge(&text::secrets::mask(&cause), 200)
        ))
        .hint(hint))
    }
}

fn header<'r, B>(response: &'r Response<B>, name: &str) -> Option<&'r str> {
    response.headers().get(name)?.to_str().ok()
}

/// How long to wait, if the request was rejected by a rate limit.
fn rate_limit<B>(response: &Response<B>, text: &str) -> Option<Duration> {
    let number = |name: &str| header(response, name)?.parse::<u64>().ok();
    let now = SystemTime::now().duration_since(UNIX_EPOCH).ok()?.as_secs();
    let reset = |prefix: &str| {
        number(&format!("{prefix}-reset"))
            .filter(|_| number(&format!("{prefix}-remaining")) == Some(0))
    };
    let told = number("retry-after")
        .or(reset("x-ratelimit").or(reset("ratelimit")).map(|time| time.saturating_sub(now) + 1));
    match response.status().as_u16() {
        429 => Some(told.unwrap_or(60)),
        403 => told.or(text.contains("rate limit").then_some(60)),
        _ => None,
    }
    .map(Duration::from_secs)
}
