//! Serves the site from memory, read-only, to this machine alone.

use std::sync::Arc;
use std::thread;

use tiny_http::{Header, Method, Request, Response};

use super::SiteFiles;
use crate::base::{Error, Result};

pub struct SiteServer(tiny_http::Server);

impl SiteServer {
    /// Port 0 picks any free port.
    pub fn bind(port: u16) -> Result<Self> {
        let refusal = |error| {
            Error::refused(format!("cannot listen on port {port}: {error}"))
                .hint("choose another with --port")
        };
        tiny_http::Server::http(("127.0.0.1", port)).map(Self).map_err(refusal)
    }

    pub fn url(&self) -> String {
        format!("http://{}/", self.0.server_addr())
    }

    /// `rebuilt` is called before each page is served, and returns the site if it has changed.
    pub fn serve(&self, site: SiteFiles, mut rebuilt: impl FnMut() -> Option<SiteFiles>) {
        let mut site = Arc::new(site);
        for request in self.0.incoming_requests() {
            if file_name(&request).ends_with(".html")
                && is_local(&request)
                && let Some(newer) = rebuilt()
            {
                site = Arc::new(newer);
            }
            let site = site.clone();
            // A slow client must not block the others.
            thread::spawn(move || respond(request, &site));
        }
    }
}

fn file_name(request: &Request) -> &str {
    let name = request.url().split('?').next().unwrap_or_default().trim_start_matches('/');
    if name.is_empty() { "index.html" } else { name }
}

/// Checks the `Host` header against DNS rebinding, in which a web page points its own domain at this machine
/// to read the replies.
fn is_local(request: &Request) -> bool {
    request.headers().iter().any(|header| {
        header.field.equiv("Host")
            && matches!(header.value.as_str().split(':').next(), Some("127.0.0.1" | "localhost"))
    })
}

fn respond(request: Request, site: &SiteFiles) {
    let (status, name) = match file_name(&request) {
        _ if !is_local(&request) => (403, ""),
        _ if !matches!(request.method(), Method::Get | Method::Head) => (405, ""),
        name if site.contains_key(name) => (200, name),
        _ => (404, "404.html"),
    };
    let kind = match name.rsplit('.').next().unwrap_or_default() {
        "" => "text/plain".to_owned(),
        kind @ ("html" | "css") => format!("text/{kind}; charset=utf-8"),
        "js" => "text/javascript; charset=utf-8".to_owned(),
        kind => format!("image/{}", kind.replace("jpg", "jpeg").replace("svg", "svg+xml")),
    };
    let body = site.get(name).map_or(&[][..], Vec::as_slice);
    let headers = [("Content-Type", &*kind), ("Cache-Control", "no-cache")];
    let headers = headers
        .into_iter()
        .filter_map(|(name, value)| Header::from_bytes(name, value).ok())
        .collect();
    // Ignore a failure, since the browser may have disconnected.
    let _ = request.respond(Response::new(status.into(), headers, body, Some(body.len()), None));
}
