//! Pins the exact version of git-oracle that the CI jobs install.

use std::time::Duration;

use crate::base::git::Transport;
use crate::base::{Context, Error, Result, http, input};
use crate::sharing::{ForgeProject, job_setting};

const PATIENCE: Duration = Duration::from_secs(20);

/// A field is empty if its value is not known.
#[derive(Debug, Clone, Default)]
pub struct Pin {
    pub source: String,
    pub revision: String,
    /// The URL prefix of the release's archives: everything before the target's name.
    pub archives: String,
    /// The SHA-256 checksum of the Linux archive for this architecture, and likewise for `aarch64`.
    pub x86_64: String,
    pub aarch64: String,
}

impl Pin {
    /// Reads the pin from a job file that an earlier `init --ci` wrote.
    pub fn in_job(job: &str) -> Self {
        let setting = |name| job_setting(job, name).unwrap_or_default();
        // Jobs in stores of format 2 give the source after `WRITTEN: `.
        let job_of_format_2 = job.replace("WRITTEN: ", "source=");
        Self {
            source: job_setting(&job_of_format_2, "source")
                .filter(|url| !url.starts_with('$'))
                .unwrap_or_default(),
            revision: setting("revision"),
            archives: setting("archives"),
            x86_64: setting("x86_64"),
            aarch64: setting("aarch64"),
        }
    }

    /// Pins the source's newest release. If there is none, or it is older than this program, pins the
    /// source's HEAD.
    pub fn newest(transport: &Transport, source: &str) -> Result<Self> {
        let listed = transport.list(source, &["HEAD".to_owned(), "refs/tags/v*".to_owned()])?;
        let rows = || listed.lines().filter_map(|line| line.split_once('\t'));
        let commit_of = |name: &str| {
            let is_it = |own: &str| own.trim_end_matches("^{}") == name;
            rows()
                .rfind(|(id, own)| is_it(own) && !id.starts_with("ref:"))
                .map(|(id, _)| id.to_owned())
        };
        let tags = rows().filter_map(|(_, name)| name.strip_prefix("refs/tags/"));
        let tag = tags
            .filter(|tag| version_of(tag) >= version_of(env!("CARGO_PKG_VERSION")))
            .max_by_key(|tag| version_of(tag));
        let revision = commit_of(&tag.map_or("HEAD".to_owned(), |tag| format!("refs/tags/{tag}")))
            .ok_or_else(|| Error::refused(format!("{source} has no commit")))?;
        let pin = Self { source: source.to_owned(), revision, ..Self::default() };
        tag.map_or(Ok(pin.clone()), |tag| pin.with_release(tag))
    }

    pub fn has_release(&self) -> bool {
        !self.x86_64.is_empty() || !self.aarch64.is_empty()
    }

    /// Adds the release's URL and checksums, if they can be downloaded. A tag may have no release, or a
    /// private release that a job could not download either.
    fn with_release(self, tag: &str) -> Result<Self> {
        let Some(ForgeProject { host, path }) =
            ForgeProject::at(&self.source).filter(|one| !one.host.is_empty())
        else {
            return Ok(self);
        };
        let scheme = if self.source.starts_with("http://") { "http" } else { "https" };
        let project = format!("{scheme}://{host}/{path}");
        for folder in [
            format!("{project}/releases/download/{tag}"),
            format!("{project}/-/releases/{tag}/downloads"),
        ] {
            let url = format!("{folder}/SHA256SUMS");
            let agent = http::config(&url).timeout_global(Some(PATIENCE)).build().new_agent();
            let sums = match agent.get(&url).call() {
                Err(ureq::Error::StatusCode(400..500)) => continue,
                reply => reply.and_then(|mut reply| reply.body_mut().read_to_string()),
            };
            let sums = sums.context(format_args!("get {url}"))?;
            let sum_of = |processor: &str| {
                let file = format!("git-oracle-{tag}-{processor}-unknown-linux-gnu.tar.gz");
                let line = sums.lines().find(|line| line.ends_with(&file))?;
                line.get(..64).filter(|sum| sum.bytes().all(|byte| byte.is_ascii_hexdigit()))
            };
            let [x86_64, aarch64] =
                ["x86_64", "aarch64"].map(|one| sum_of(one).unwrap_or_default().to_owned());
            let pin = Self {
                archives: format!("{folder}/git-oracle-{tag}"),
                x86_64,
                aarch64,
                ..self.clone()
            };
            if pin.has_release() {
                return Ok(pin);
            }
        }
        Ok(self)
    }
}

/// Parses a tag such as "v1.2.3". `None` for a version with a suffix, such as "v2.0.0-rc1".
fn version_of(tag: &str) -> Option<Vec<u64>> {
    tag.trim_start_matches('v').split('.').map(|part| part.parse().ok()).collect()
}

/// Rejects credentials and shell metacharacters, because the URL is written into a script and a workflow.
pub fn check_source(source: &str) -> Result<()> {
    input::refuse_secret("URL", source)?;
    if source.contains(['$', '"', '\\', '`']) || source.contains(char::is_whitespace) {
        return Err(Error::usage(format!("{source:?} is not a plain git URL"))
            .hint("write it like https://example.com/tools/git-oracle.git"));
    }
    Ok(())
}
