//! The `synthesize` command: reads the reviews of a plan, and prints their combined verdict.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};

use super::console::{Console, Exit, read_file};
use super::flags::WriteFlags;
use super::synthesis_markdown;
use crate::base::{Context, Result, yaml};
use crate::reviews::{self, Grade, Input, Keyword};

/// When an input is a folder, only the files with these extensions are read.
const EXTENSIONS: [&str; 8] = ["yaml", "yml", "json", "jsonl", "md", "markdown", "txt", ""];

#[derive(Args)]
#[command(after_help = "Exits 1 on BLOCK, and 2 if a review is missing or malformed.")]
pub struct SynthesizeArgs {
    /// Files or folders that hold the reviews, or - for stdin
    #[arg(required = true, value_name = "FILE|DIR|-")]
    inputs: Vec<PathBuf>,
    /// The reviewers to expect [default: metis,momus,redteam-security,redteam-scope,redteam-assumptions]
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    reviewers: Vec<String>,
    /// Check the reviews' evidence against the plan in this folder
    #[arg(long, value_name = "DIR")]
    plan_dir: Option<PathBuf>,
    /// What the plan is for
    #[arg(long, value_name = "TEXT")]
    task: Option<String>,
    /// Merge findings that describe the same problem into one issue (repeatable)
    #[arg(long, value_name = "ID,ID…")]
    merge: Vec<String>,
    /// Waive a finding, citing a binding decision that allows it (repeatable)
    #[arg(long, value_name = "ID=CITATION")]
    waive: Vec<String>,
    /// A path that the plan changes, so that decisions limited to that path apply (repeatable)
    #[arg(long = "path", value_name = "PATH")]
    paths: Vec<String>,
    /// Queue the reviewers' questions that no decision settles
    #[arg(long)]
    queue: bool,
    /// Exit 1 on this verdict or a worse one: caution, risky or block
    #[arg(long, value_name = "VERDICT", default_value = "block", value_parser = Grade::from_word)]
    fail_on: Grade,
    /// How to print the verdict
    #[arg(long, default_value = "yaml", ignore_case = true)]
    format: SynthesisFormat,
    /// Record the verdict in this change's ledger
    #[arg(long, value_name = "NAME")]
    change: Option<String>,
    #[command(flatten)]
    write: WriteFlags,
}

#[derive(Clone, Copy, ValueEnum)]
enum SynthesisFormat {
    Yaml,
    Json,
    /// For a comment on a pull request
    #[value(alias = "md")]
    Markdown,
}

impl SynthesizeArgs {
    pub fn run(&self, console: &Console) -> Result<Exit> {
        let request = reviews::SynthesisRequest {
            inputs: self
                .inputs
                .iter()
                .map(|path| read(path))
                .collect::<Result<Vec<_>>>()?
                .into_iter()
                .flatten()
                .collect(),
            reviewers: self.reviewers.clone(),
            plan_dir: self.plan_dir.clone(),
            task: self.task.clone(),
            merges: self.merge.clone(),
            waivers: self.waive.clone(),
            paths: self.paths.clone(),
            queues: self.queue,
            change: self.change.clone(),
            reason: self.write.reason.clone(),
        };
        let synthesis = reviews::synthesize(&request, &console.knowledge(), &console.warnings)?;

        match self.format {
            SynthesisFormat::Yaml => {
                let text = yaml::write(&synthesis)?;
                console.emit(&synthesis, |_| text.lines().map(str::to_owned).collect())
            }
            SynthesisFormat::Json => console.json_line(&synthesis),
            SynthesisFormat::Markdown => console.emit(&synthesis, synthesis_markdown::lines),
        }?;
        Ok(if synthesis.verdict >= self.fail_on { Exit::No } else { Exit::Yes })
    }
}

fn read(path: &Path) -> Result<Vec<Input>> {
    let input = |file: &Path| {
        let name = if file == "-" { "stdin".to_owned() } else { file.display().to_string() };
        Ok(Input { name, text: read_file(file)?, is_incidental: file != path })
    };
    if !path.is_dir() {
        return Ok(vec![input(path)?]);
    }
    let entries = path.read_dir().context(format_args!("read {}", path.display()))?;
    let mut files: Vec<PathBuf> =
        entries.flatten().map(|entry| entry.path()).filter(|file| may_hold_reviews(file)).collect();
    files.sort();
    files.iter().map(|file| input(file)).collect()
}

fn may_hold_reviews(file: &Path) -> bool {
    let extension = file.extension().unwrap_or_default();
    file.is_file()
        && !file.file_name().unwrap_or_default().as_encoded_bytes().starts_with(b".")
        && EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known))
}
