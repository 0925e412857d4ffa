//! The `hook` command, which git's hooks and coding agents' clients call.
//!
//! A git hook exits 1 only to reject a commit or a push on purpose. A failure of the oracle itself never
//! blocks work on the code.

use std::io::{self, IsTerminal};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::Stdio;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use clap::{Args, ValueEnum};

use super::console::{Console, Exit, read_text};
use super::flags::OrClient;
use super::sharing::verdict_on;
use crate::agents::hooks::{self, Event, HookCall};
use crate::base::Warnings;
use crate::base::git::{Attendance, Repo};
use crate::base::text::{self, count};
use crate::base::{Context, Error, Kind, Result};
use crate::deciding::{self, Reminder};
use crate::gate::current_run;
use crate::knowledge::Knowledge;
use crate::sharing::{self, RefUpdate, start_in_background};
use crate::store::Stores;
use crate::upkeep::{self, ChangeEnds};

const SHOWN: usize = 3;
const LINE_WIDTH: usize = 78;
/// The longest that a commit or a push waits for the oracle. Unfinished work continues in the background.
const PATIENCE: Duration = Duration::from_secs(2);
/// The longer limit that applies once the rules are loaded and the staged change is being checked.
const CHECK_PATIENCE: Duration = Duration::from_secs(30);

static IS_CHECKING: AtomicBool = AtomicBool::new(false);

#[derive(Args)]
pub struct HookArgs {
    /// The name of a git hook, or of the coding agent whose event is on stdin
    #[arg(value_parser = OrClient::<HookName>::parser())]
    name: OrClient<HookName>,
    /// At session start, fetch the store if this clone is shallow, single-branch or partial, or has an open question
    #[arg(long)]
    fetch: bool,
    /// Run as a plugin's hook, which does nothing if the project has its own hook
    #[arg(long)]
    plugin: bool,
    /// The arguments that git passes to the hook
    #[arg(hide = true, trailing_var_arg = true, allow_hyphen_values = true)]
    arguments: Vec<std::ffi::OsString>,
}

#[derive(Clone, Copy, ValueEnum)]
#[expect(clippy::enum_variant_names, reason = "they are git's names")]
enum HookName {
    /// Check the staged change against the rules, and show pending questions
    PreCommit,
    /// Verify the knowledge branch, and sync if oracle.autoSync is set
    PrePush,
    /// Verify the knowledge branch, on a server
    PreReceive,
}

impl HookArgs {
    pub fn run(&self, console: &Console) -> Result<Exit> {
        let exit = match self.name {
            OrClient::Own(HookName::PreCommit) => Ok(pre_commit(console)),
            OrClient::Own(HookName::PrePush) => pre_push(console),
            OrClient::Own(HookName::PreReceive) => pre_receive(console),
            OrClient::Client(client) => agent_event(
                console,
                HookCall { hook_of: client, fetches: self.fetch, is_plugin: self.plugin },
            ),
        };
        // Drop the warnings: `git oracle status` reports them, and they should not appear on every commit.
        console.warnings.take();
        exit
    }
}

/// A client allows the tool call after any hook failure except exit code 2. So inside a run every failure,
/// including a panic, exits 2. Outside a run, failures are ignored.
fn agent_event(console: &Console, call: HookCall) -> Result<Exit> {
    let respond = || {
        let payload = read_text(io::stdin(), "the hook's payload")?;
        let event = Event::parse(call.hook_of, &payload)?;
        if !hooks::is_due(&event, call) {
            return Ok(Exit::Yes);
        }
        hooks::patience(&event, call).into_iter().for_each(give_up_after);
        hooks::respond(&event, call, &console.warnings, console.commands)?.map_or(
            Ok(Exit::Yes),
            |reply| {
                console.warnings.take();
                console.json_line(&reply)
            },
        )
    };
    match catch_unwind(AssertUnwindSafe(respond))
        .unwrap_or_else(|_| Err(Error::failure("git oracle failed")))
    {
        Err(error) if current_run().is_some() => Err(Error { kind: Kind::Usage, ..error }),
        exit => exit.or(Ok(Exit::Yes)),
    }
}

/// Exits with success after `patience`, as when a large store is being read for the first time. A background
/// process then reads the store, so that it is ready for the next hook.
fn give_up_after(patience: Duration) {
    let latest = Instant::now() + CHECK_PATIENCE;
    thread::spawn(move || {
        thread::sleep(patience);
        // Wait longer for a check in progress. Giving up would let through the large commits that most need
        // it.
        while IS_CHECKING.load(Ordering::Relaxed) && Instant::now() < latest {
            thread::sleep(Duration::from_millis(50));
        }
        let _ = start_in_background(&["list", "--brief"], Stdio::null());
        std::process::exit(0);
    });
}

pub fn pre_commit(console: &Console) -> Exit {
    give_up_after(PATIENCE);
    let unshown = Warnings::default();
    let Ok(knowledge) = Knowledge::open_for_agent(&unshown) else { return Exit::Yes };
    if staged_breaks_a_rule(console, &knowledge).unwrap_or(false) {
        return Exit::No;
    }
    let Ok(reminder) = deciding::remind(&knowledge) else { return Exit::Yes };
    reminder_lines(&reminder).iter().for_each(|line| console.note(line));
    if reminder.blocks() { Exit::No } else { Exit::Yes }
}

fn staged_breaks_a_rule(console: &Console, knowledge: &Knowledge) -> Result<bool> {
    if !upkeep::has_rules(knowledge)? {
        return Ok(false);
    }
    IS_CHECKING.store(true, Ordering::Relaxed);
    let checked = upkeep::check(knowledge, &ChangeEnds::staged(knowledge.stores.repo())?)?;
    IS_CHECKING.store(false, Ordering::Relaxed);
    if !checked.findings.is_empty() {
        super::check::lines(&checked, Some("--staged")).iter().for_each(|line| console.note(line));
    }
    Ok(checked.failures() > 0)
}

fn reminder_lines(reminder: &Reminder) -> Vec<String> {
    let Reminder { waiting, about_staged, unsynced, .. } = reminder;
    let mut lines = Vec::new();
    if !reminder.governing.is_empty() {
        let decisions = count(reminder.governing.len(), "decision");
        lines.push(format!("git oracle: {decisions} about the files that you are committing"));
        let shown = reminder.governing.iter().take(SHOWN);
        lines.extend(
            shown.map(|item| format!("  {}", text::abridge(&item.line()[2..], 2 * LINE_WIDTH))),
        );
        lines.extend(
            (reminder.governing.len() > SHOWN)
                .then(|| "  `git oracle relevant` lists them all".to_owned()),
        );
    }
    if let Some(first) = waiting.first() {
        let staged = if *about_staged > 0 {
            format!(", {about_staged} about what you are committing")
        } else {
            String::new()
        };
        lines.push(format!("git oracle: {} pending{staged}", count(reminder.count, "question")));
        for one in waiting {
            let width = LINE_WIDTH.saturating_sub(one.name.len() + 4).max(LINE_WIDTH / 2);
            lines.push(format!(
                "  {}  {}",
                one.name,
                text::abridge(one.question.as_deref().unwrap_or_default(), width)
            ));
        }
        let direct = if first.is_decided {
            String::new()
        } else {
            format!(", or `git oracle answer {} <text>`", first.name)
        };
        lines.push(format!("  Run `git oracle inbox`{direct}"));
    }
    lines.extend((*unsynced > 0).then(|| {
        format!("git oracle: {} not synced; run `git oracle sync`", count(*unsynced, "change"))
    }));
    lines.extend(reminder.blocks().then(|| {
        "git oracle: oracle.hook.strict stops this commit; answer first, or use --no-verify"
            .to_owned()
    }));
    lines
}

fn pre_push(console: &Console) -> Result<Exit> {
    let Ok(stores) = Stores::open(&console.warnings, Attendance::Nobody) else {
        return Ok(Exit::Yes);
    };
    let mut updates = read_updates(|fields| match fields {
        [_, new, name, old] => Some(RefUpdate::new(name, old, new)),
        _ => None,
    })?;
    // The pre-commit framework does not pass stdin on, and describes one ref in environment variables.
    if let (true, Ok(name)) = (updates.is_empty(), std::env::var("PRE_COMMIT_REMOTE_BRANCH")) {
        let variable = |name| std::env::var(name).unwrap_or_default();
        updates.push(sharing::update_between(
            stores.repo(),
            &name,
            &variable("PRE_COMMIT_FROM_REF"),
            &variable("PRE_COMMIT_LOCAL_BRANCH"),
        ));
    }
    sharing::screen_push(&stores, &mut updates)?;
    if updates.iter().any(|update| sharing::is_about_store(&stores, update)) {
        return check(console, &stores, &updates);
    }
    if let Ok(Some((mut sync, log))) = sharing::start_auto_sync(&stores) {
        let deadline = Instant::now() + PATIENCE;
        while sync.try_wait().is_ok_and(|status| status.is_none()) && Instant::now() < deadline {
            thread::sleep(Duration::from_millis(10));
        }
        let errors = std::fs::read_to_string(log).unwrap_or_default();
        errors
            .lines()
            .take(SHOWN)
            .for_each(|line| console.note(&format!("git oracle sync: {line}")));
    }
    Ok(Exit::Yes)
}

fn pre_receive(console: &Console) -> Result<Exit> {
    let updates = read_updates(|fields| match fields {
        [old, new, name] => Some(RefUpdate::new(name, old, new)),
        _ => None,
    })?;
    let mut repo = Repo::discover()?;
    let _quarantine = repo.see_quarantine()?;
    check(console, &Stores::of(repo, &console.warnings, Attendance::Nobody)?, &updates)
}

fn check(console: &Console, stores: &Stores, updates: &[RefUpdate]) -> Result<Exit> {
    let verified = sharing::check_push(stores, updates)?;
    verified
        .faults
        .iter()
        .for_each(|fault| console.note(&text::one_line(&format!("git oracle: {fault}"))));
    Ok(verdict_on(console, &verified))
}

fn read_updates(parse: impl Fn(&[&str]) -> Option<RefUpdate>) -> Result<Vec<RefUpdate>> {
    let mut input = Vec::new();
    if !io::stdin().is_terminal() {
        io::Read::read_to_end(&mut io::stdin(), &mut input)
            .context("read the refs that are pushed")?;
    }
    Ok(String::from_utf8_lossy(&input)
        .lines()
        .filter_map(|line| parse(&line.split_whitespace().collect::<Vec<_>>()))
        .collect())
}
