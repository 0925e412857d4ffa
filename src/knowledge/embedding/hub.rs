//! The models that `setup search` offers, and their download from the Hugging Face hub.

use std::env;
use std::fs::File;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use sha2::{Digest, Sha256};

use super::{CONFIG, TOKENIZER, WEIGHTS};
use crate::base::text::hex;
use crate::base::{Context, Error, Result, http, progress, text};

const PUBLISHER: &str = "sentence-transformers";
const HUB: &str = "https://huggingface.co";
const PATIENCE: Duration = Duration::from_secs(30);
/// A download that is slower than this many bytes a second has stalled.
const SLOWEST: u64 = 50_000;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum OfferedModel {
    /// all-MiniLM-L6-v2, 91 MB
    #[default]
    English,
    /// paraphrase-multilingual-MiniLM-L12-v2, 480 MB, for 50 languages
    Multilingual,
}

pub(super) struct Pinned {
    pub name: &'static str,
    revision: &'static str,
    /// Each file's name, length and SHA-256.
    files: [(&'static str, u64, &'static str); 3],
}

#[rustfmt::skip]
const ENGLISH: Pinned = Pinned {
    name: "all-MiniLM-L6-v2",
    revision: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    files: [
        (CONFIG, 612, "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41"),
        (TOKENIZER, 466_247, "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037"),
        (WEIGHTS, 90_868_376, "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db"),
    ],
};

#[rustfmt::skip]
const MULTILINGUAL: Pinned = Pinned {
    name: "paraphrase-multilingual-MiniLM-L12-v2",
    revision: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    files: [
        (CONFIG, 645, "6300193cb75e01cf80c96decef7187dfb33094d97cc1490b7ead6ff134476e4e"),
        (TOKENIZER, 9_081_518, "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8"),
        (WEIGHTS, 470_641_600, "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b"),
    ],
};

impl OfferedModel {
    pub(super) fn pinned(self) -> &'static Pinned {
        match self {
            Self::English => &ENGLISH,
            Self::Multilingual => &MULTILINGUAL,
        }
    }
}

impl Pinned {
    /// Copies each file from the local Hugging Face cache if it is there, and otherwise downloads it.
    pub fn fetch_into(&self, folder: &Path) -> Result<()> {
        for (file, length, hash) in self.files {
            let copy =
                |source: &mut dyn Read| copy_checked(source, &folder.join(file), length, hash);
            let cached = self.snapshot().and_then(|snapshot| File::open(snapshot.join(file)).ok());
            if cached.is_none_or(|mut cached| copy(&mut cached).is_err()) {
                let fetched = self.download(file, length).and_then(|mut body| copy(&mut body));
                fetched.map_err(|error| {
                    error
                        .so(format_args!("{file} of {} was not downloaded", self.name))
                        .hint("try again, set HF_ENDPOINT to a mirror, or use --from <folder>")
                })?;
            }
        }
        Ok(())
    }

    fn snapshot(&self) -> Option<PathBuf> {
        let cache = variable("HF_HUB_CACHE").map(PathBuf::from);
        let model = format!("models--{PUBLISHER}--{}", self.name);
        Some(
            cache
                .or_else(|| Some(hub_home()?.join("hub")))?
                .join(model)
                .join("snapshots")
                .join(self.revision),
        )
    }

    fn download(&self, file: &str, length: u64) -> Result<impl Read + use<>> {
        let is_on = |value: String| ["1", "on", "yes", "true"].contains(&&*value.to_lowercase());
        if variable("HF_HUB_OFFLINE").is_some_and(is_on) {
            return Err(Error::refused("HF_HUB_OFFLINE is set"));
        }
        let hub = variable("HF_ENDPOINT").unwrap_or_else(|| HUB.to_owned());
        let Self { name, revision, .. } = self;
        let url =
            format!("{}/{PUBLISHER}/{name}/resolve/{revision}/{file}", hub.trim_end_matches('/'));
        let patience =
            variable("HF_HUB_DOWNLOAD_TIMEOUT").and_then(|seconds| seconds.parse::<u32>().ok());
        let patience = patience.map_or(PATIENCE, |seconds| Duration::from_secs(seconds.into()));
        let agent = http::config(&url)
            .timeout_connect(Some(patience))
            .timeout_recv_response(Some(patience))
            .timeout_recv_body(Some(patience + Duration::from_secs(length / SLOWEST)));
        let mut request = agent.build().new_agent().get(&url);
        // ureq does not forward the token to the host that the hub redirects to.
        if let Some(token) = variable("HF_TOKEN") {
            request = request.header("Authorization", format!("Bearer {token}"));
        }
        let response =
            request.call().context(format_args!("get it from {}", text::secrets::mask(&hub)))?;
        Ok(response.into_body().into_reader())
    }
}

fn variable(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.is_empty())
}

fn hub_home() -> Option<PathBuf> {
    let cache = variable("XDG_CACHE_HOME").map(PathBuf::from);
    let usual =
        || Some(cache.or_else(|| Some(env::home_dir()?.join(".cache")))?.join("huggingface"));
    variable("HF_HOME").map(PathBuf::from).or_else(usual)
}

fn copy_checked(source: &mut dyn Read, path: &Path, length: u64, expected: &str) -> Result<()> {
    let attempt = format!("write {}", path.display());
    let mut file = File::create(path).context(&attempt)?;
    let mut hash = Sha256::new();
    let bar = progress::bar("Fetching megabytes", length.div_ceil(1_000_000) as usize);
    let mut source = source.take(length + 1);
    let mut megabyte = Vec::new();
    while (&mut source).take(1_000_000).read_to_end(&mut megabyte).context("read it")? > 0 {
        file.write_all(&megabyte).context(&attempt)?;
        hash.update(&megabyte);
        megabyte.clear();
        bar.inc(1);
    }
    match hex(&hash.finalize()) == expected {
        true => file.sync_all().context(&attempt),
        false => Err(Error::failure("what arrived has another checksum")),
    }
}
