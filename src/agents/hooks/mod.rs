//! The hooks of agents' clients: one event in, and at most one reply out.

mod changes;
mod checking;
mod closing;
mod event;
mod gaps;
mod gating;
mod opening;
mod plugin;
mod questions;
mod reminders;
mod reply;

use std::time::Duration;

use serde_json::Value;

use super::dialogs;
use super::told::Told;
use crate::agents::clients::{CLAUDE, Client, Permission};
use crate::base::{Error, Result, Warnings, model};
use crate::gate::OwnCommands;
use crate::gate::current_run;
use crate::knowledge::Knowledge;
pub use event::Event;
use event::Moment;
use reply::HookReply;

/// The longest that an agent is kept waiting for a hook that only gives it information.
const PATIENCE: Duration = Duration::from_secs(3);

/// How the hook was called.
#[derive(Clone, Copy)]
pub struct HookCall {
    /// The client whose settings name the hook.
    pub hook_of: &'static Client,
    pub fetches: bool,
    pub is_plugin: bool,
}

/// Whether this hook call should handle the event. Some clients run Claude Code's hooks or a plugin's as well
/// as their own. Only one of those hooks may respond, since an approval can be used only once.
pub fn is_due(event: &Event, call: HookCall) -> bool {
    let has_hook_of = |client| event.has_hook_of(client, is_gated(event));
    if call.is_plugin {
        let runs_claudes = !event.client.marks.is_empty();
        let is_in_settings = has_hook_of(event.client) || runs_claudes && has_hook_of(&CLAUDE);
        return !is_in_settings && plugin::is_in_use(event);
    }
    event.client == call.hook_of || !has_hook_of(event.client)
}

fn is_gated(event: &Event) -> bool {
    // A delegation also reaches hooks that were set up without gating.
    let is_only_watched = event.is_delegation() && !event.has_hook_of(event.client, true);
    event.moment == Moment::Before && !dialogs::is_question(&event.tool) && !is_only_watched
}

/// How long to work on an event before giving up. `None` for a gated call or a dialog, whose reply must not
/// be skipped.
pub fn patience(event: &Event, call: HookCall) -> Option<Duration> {
    match event.moment {
        Moment::Start if call.fetches => Some(opening::FETCH_PATIENCE + PATIENCE),
        Moment::Before if event.is_delegation() && current_run().is_none() => Some(PATIENCE),
        Moment::Before | Moment::Unnamed => None,
        _ => (!dialogs::is_question(&event.tool)).then_some(PATIENCE),
    }
}

/// Handles one event. Returns `None` if the hook has nothing to say. Inside a run, the caller must turn an
/// error into a denial.
pub fn respond(
    event: &Event,
    call: HookCall,
    warnings: &Warnings,
    commands: OwnCommands,
) -> Result<Option<Value>> {
    let run = current_run();
    let is_question = dialogs::is_question(&event.tool);
    let is_gated = is_gated(event);
    let open = || {
        // If the event's folder no longer exists, stay in the folder where the client started the hook.
        let _ = std::env::set_current_dir(&event.folder);
        Knowledge::open_for_agent(warnings)
    };
    let mut reply = match (event.moment, run.clone()) {
        (Moment::Before, Some(run)) if is_gated => {
            gating::before(open(), &run, event, warnings, commands)
        }
        (Moment::Unnamed, Some(_)) => {
            return Err(Error::usage("the hook's payload names no event"));
        }
        (Moment::Before, None) if is_gated && call.hook_of.needs_reply => {
            HookReply::deciding(Permission::Allow, String::new())
        }
        // An agent that the oracle itself started as its reader needs no advice from the oracle.
        _ if model::is_reader() => return Ok(None),
        (Moment::Before, run) if is_question => questions::before(&open()?, run, event),
        (Moment::After, run) if is_question => questions::after(&open()?, run, event),
        (Moment::Before | Moment::Unnamed | Moment::Other, _) => HookReply::default(),
        (moment, run) => {
            let Ok(knowledge) = open() else { return Ok(None) };
            if moment == Moment::After && run.is_some() {
                gating::after(&knowledge, event)?;
            }
            // A failure to inform the agent must never stop the agent, even in a run.
            tell(&knowledge, event, call, run.as_deref()).unwrap_or_default()
        }
    };
    let is_denied = matches!(reply.permission, Some((Permission::Deny, _)));
    if event.moment == Moment::Before && event.is_delegation() && !is_denied {
        let told = open().and_then(|knowledge| tell(&knowledge, event, call, run.as_deref()));
        reply.updated_input = told.ok().and_then(|told| told.before_prompt(&event.input));
    }
    Ok(reply.render(event))
}

/// Builds the reply that informs the agent: the opening, changed decisions, reminders and rule breaches.
fn tell(
    knowledge: &Knowledge,
    event: &Event,
    call: HookCall,
    run: Option<&str>,
) -> Result<HookReply> {
    let repo = knowledge.stores.repo();
    let event = &gaps::filled_in(repo, event)?;
    let mut told = Told::open(repo, event.context());
    // The only `Before` event that gets here is for a tool call that starts a subagent.
    let is_start = matches!(event.moment, Moment::Start | Moment::Before);
    let is_compacted = event.moment == Moment::Compaction || gaps::was_compacted(repo, event);
    if is_compacted || is_start && !event.is_resumed {
        opening::owe(&mut told);
    }
    if is_start && call.fetches {
        opening::fetch(knowledge)?;
    }
    // Errors from checking rules are ignored, so that the agent is still told the decisions.
    let mut breaches = Vec::new();
    match event.moment {
        Moment::Start | Moment::Prompt => {
            drop(checking::note_start(knowledge, event, event.moment == Moment::Prompt))
        }
        Moment::After => {
            breaches = checking::after_edit(knowledge, event, &mut told).unwrap_or_default()
        }
        _ => {}
    }
    let for_model = match event.moment {
        Moment::Compaction | Moment::Message => Vec::new(),
        Moment::Stop => {
            let mut reply = closing::send_back(knowledge, event, &mut told)?;
            reply
                .send_back
                .extend(checking::before_stop(knowledge, event, &mut told).unwrap_or_default());
            return Ok(reply);
        }
        // The opening and the reminders do not fit in one reply, so reminders wait for the next event.
        _ if is_start || opening::is_owed(&told) => {
            opening::lines(knowledge, event, run, &mut told)?
        }
        Moment::Prompt => reminders::for_prompt(knowledge, event, &mut told)?,
        _ => reminders::for_files(knowledge, event, &mut told)?,
    };
    Ok(HookReply { for_model: [breaches, for_model].concat(), ..HookReply::default() })
}
