//! The top-level options and the list of commands.

use std::ffi::OsString;

use clap::{Parser, Subcommand};

use super::rights::{OpenToAgents, Unprompted};
use super::{
    answer, ask, browse, config, envelope, gate, hook, init, ledger, lookup, run, setup, sharing,
    status, synthesize, teach, wait,
};
use super::{bridge, check, dialog, offer, upkeep};

/// Answer coding agents' questions from your team's recorded decisions
#[derive(Parser)]
#[command(name = "git-oracle", bin_name = "git oracle", version, max_term_width = 100)]
pub struct Arguments {
    /// Run as if started in <DIR>
    #[arg(short = 'C', value_name = "DIR", global = true, display_order = 900)]
    pub folders: Vec<OsString>,
    /// Print JSON
    #[arg(long, global = true, display_order = 901)]
    pub json: bool,
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Get a cited answer, or queue the question for a person
    #[command(add = OpenToAgents, add = Unprompted)]
    Ask(Box<ask::AskArgs>),
    /// Show the recorded passages that are most relevant to a question
    #[command(add = OpenToAgents, add = Unprompted)]
    Lookup(lookup::LookupArgs),
    /// Check the citations and quotes of a verdict on stdin
    #[command(add = OpenToAgents, add = Unprompted)]
    CheckVerdict(ask::CheckVerdictArgs),
    /// Wait for a reply to a question, a ruling on a tool call, or a run to park or end
    #[command(add = OpenToAgents, add = Unprompted)]
    Wait(wait::WaitArgs),
    /// Suggest a person's words as a decision, which a person can then keep or drop
    #[command(add = OpenToAgents, add = Unprompted)]
    Offer(offer::OfferArgs),
    /// Combine the reviews of a plan into one verdict
    #[command(add = OpenToAgents)]
    Synthesize(synthesize::SynthesizeArgs),
    /// List the questions, conflicts and tool calls that wait for a person
    #[command(add = OpenToAgents, add = Unprompted)]
    Pending {
        /// List only the items addressed to you, then those with no owner, most often asked first
        #[arg(long)]
        mine: bool,
    },
    /// Answer the pending questions, one at a time
    Inbox {
        /// Sync with the remote before and after
        #[arg(long)]
        sync: bool,
    },
    /// Answer one pending question
    Answer(answer::AnswerArgs),
    /// Answer a question with a reply from a chat, if the reply is meant to last
    Capture(answer::CaptureArgs),
    /// Drop a pending question
    Discard(answer::DiscardArgs),
    /// Correct a decision, or change where it applies
    Teach(teach::TeachArgs),
    /// Record a decision that nobody has asked about
    Record(teach::RecordArgs),
    /// Withdraw decisions
    Retire(teach::RetireArgs),
    /// Keep a personal preference, outside the team's store
    #[command(mut_arg("sync", |arg| arg.hide(true)))]
    Remember(teach::RememberArgs),
    /// Withdraw a personal preference
    #[command(mut_arg("sync", |arg| arg.hide(true)))]
    Forget(teach::ForgetArgs),
    /// Print the decision or document that a citation names
    #[command(add = OpenToAgents, add = Unprompted)]
    Show(browse::ShowArgs),
    /// List the decisions in force
    #[command(add = OpenToAgents, add = Unprompted)]
    List(browse::ListArgs),
    /// Show the history of the store, or of one decision
    #[command(add = OpenToAgents, add = Unprompted)]
    Log(browse::LogArgs),
    /// Print the questions asked for a change, and their verdicts, as Markdown
    #[command(add = OpenToAgents, add = Unprompted)]
    Ledger(ledger::LedgerArgs),
    /// Show the store's state, and how to fix any problem
    #[command(add = OpenToAgents, add = Unprompted)]
    Status(status::StatusArgs),
    /// Post pending questions as issues on the forge, and record the replies
    #[command(
        after_help = "Questions become as visible as the forge's issues are. The token comes from GIT_ORACLE_TOKEN."
    )]
    Bridge(bridge::BridgeArgs),
    /// Find decisions in past agent sessions and pull requests, and choose which to keep
    Harvest(dialog::HarvestArgs),
    /// List the decisions that are expired, orphaned, contradicted, duplicated or overtaken
    #[command(add = OpenToAgents, add = Unprompted)]
    Audit(upkeep::AuditArgs),
    /// Print the decisions that apply to the files of a change
    #[command(add = OpenToAgents, add = Unprompted)]
    Relevant(upkeep::RelevantArgs),
    /// Check a change against the recorded decisions
    #[command(add = OpenToAgents, add = Unprompted)]
    Check(check::CheckArgs),
    /// Show how the oracle is used by the team, and in this clone
    #[command(add = OpenToAgents, add = Unprompted)]
    Stats,

    /// Build a static website of the recorded decisions
    Site(super::site::SiteArgs),

    /// Start, wrap and inspect unattended runs
    #[command(subcommand)]
    Run(run::RunArgs),
    /// Decide whether a run may make a tool call: APPROVE, DENY or WAIT
    Gate(gate::GateArgs),
    /// Allow a waiting tool call to run once
    Approve(gate::ApproveArgs),
    /// Deny a waiting tool call
    Deny(gate::DenyArgs),
    /// Set, show or accept the envelopes: the rules in gate.toml for a run's tool calls
    #[command(subcommand)]
    Envelope(envelope::EnvelopeArgs),
    /// Exchange questions and answers with the team's remote
    #[command(add = OpenToAgents)]
    Sync(sharing::SyncArgs),
    /// Push unpublished changes for review in a pull request
    #[command(add = OpenToAgents)]
    Propose(sharing::ProposeArgs),
    /// Show the decisions that were added, corrected and retired
    #[command(add = OpenToAgents, add = Unprompted)]
    Diff(sharing::DiffArgs),
    /// Check the store's history for rewritten answers, malformed records and credentials
    #[command(add = OpenToAgents, add = Unprompted)]
    Verify(sharing::VerifyArgs),
    /// Set up a coding agent, git hooks, a model or completions
    Setup(setup::SetupArgs),
    /// Handle an event from a git hook or a coding agent's hook
    Hook(hook::HookArgs),
    /// Serve the Model Context Protocol on stdio
    Mcp,
    /// Create the store, a branch that holds the decisions
    Init(init::InitArgs),
    /// Read or set the store's shared settings
    Config(config::ConfigArgs),
    /// Import a shipd wiki folder
    Import(init::ImportArgs),
}
