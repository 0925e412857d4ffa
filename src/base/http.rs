//! Settings shared by all HTTP requests: the system's certificates, and the user's proxy.

use std::net::IpAddr;
use std::sync::Arc;

use ureq::config::ConfigBuilder;
use ureq::http::Uri;
use ureq::tls::{RootCerts, TlsConfig};
use ureq::typestate::AgentScope;

pub fn config(url: &str) -> ConfigBuilder<AgentScope> {
    #[expect(
        deprecated,
        reason = "the provider that replaces ring takes a long C build, and only adds post-quantum key exchange"
    )]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(provider);
    let config = ureq::Agent::config_builder().tls_config(tls.build());
    let exceptions = ["no_proxy", "NO_PROXY"].map(|name| std::env::var(name).unwrap_or_default());
    let host = url.parse::<Uri>().ok().and_then(|uri| Some(uri.host()?.to_lowercase()));
    match host.is_some_and(|host| is_direct(&host, &exceptions.join(","))) {
        true => config.proxy(None),
        false => config,
    }
}

/// Whether to bypass the proxy. Loopback always does, since the proxy would reach its own machine. ureq also
/// reads `NO_PROXY`, but unlike curl and git it keeps spaces and does not match a domain's subdomains.
fn is_direct(host: &str, exceptions: &str) -> bool {
    let host = host.trim_matches(['[', ']']);
    let is_in = |domain: &str| host == domain || host.ends_with(&format!(".{domain}"));
    let mut domains = exceptions.split([',', ' ']).filter(|domain| !domain.is_empty());
    is_in("localhost")
        || host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback() || ip.is_unspecified())
        || domains.any(|d| d == "*" || is_in(&d.trim_start_matches(['*', '.']).to_lowercase()))
}

#[test]
fn loopback_and_the_excepted_domains_skip_the_proxy() {
    let exceptions = "build.test, .Corp.example,example.org";
    for host in
        ["localhost", "127.0.0.2", "[::1]", "llm.corp.example", "a.example.org", "build.test"]
    {
        assert!(is_direct(host, exceptions), "{host}");
    }
    for host in ["notexample.org", "localhost.example.com", "10.0.0.1"] {
        assert!(!is_direct(host, exceptions), "{host}");
    }
}
