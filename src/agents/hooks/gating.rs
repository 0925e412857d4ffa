//! Sends a run's tool calls to the gate, and turns each verdict into a permission that the client respects.

use serde_json::Value;

use super::event::Event;
use super::reply::HookReply;
use crate::agents::clients::Permission;
use crate::agents::sessions::{memorise, recall};
use crate::base::paths::real_path;
use crate::base::{Result, Warnings};
use crate::gate::OwnCommands;
use crate::gate::policy::RulingVerdict;
use crate::gate::{self, GateVerdict, ToolCall};
use crate::knowledge::Knowledge;

pub fn before(
    knowledge: Result<Knowledge>,
    run: &str,
    event: &Event,
    warnings: &Warnings,
    commands: OwnCommands,
) -> HookReply {
    let is_attended = (event.client.is_attended)(event.permission_mode.as_deref());
    let gated = with_run(knowledge, run, event, warnings)
        .and_then(|knowledge| rule(&knowledge, run, event, is_attended, commands));
    let GateVerdict { verdict, id, guidance, reason, .. } =
        gated.unwrap_or_else(|error| GateVerdict::waiting(None, error.message));
    let because = reason.map(|reason| format!(": {reason}")).unwrap_or_default();
    let (permission, text) = match (verdict, id) {
        (RulingVerdict::Approve, _) => (Permission::Allow, "approved this call".to_owned()),
        (RulingVerdict::Deny, _) => (
            Permission::Deny,
            format!("denied this call{because}. {}", guidance.unwrap_or_default()),
        ),
        (RulingVerdict::Wait, Some(id)) if is_attended => {
            (Permission::Ask, format!("holds this call as {id}{because}"))
        }
        (RulingVerdict::Wait, None) if is_attended => {
            (Permission::Ask, format!("cannot rule on this call{because}"))
        }
        (RulingVerdict::Wait, Some(id)) => (
            Permission::Deny,
            format!(
                "holds this call for a person, as {id}{because}. It is parked, not refused: do not work around it. \
                 Do other work, or stop and report {id}. After `git oracle approve {id}` the very same call passes."
            ),
        ),
        (RulingVerdict::Wait, None) => {
            (Permission::Deny, format!("cannot rule on this call{because}. Stop and report that."))
        }
    };
    HookReply::deciding(permission, format!("git oracle {text}"))
}

/// If a held call ran after the client's own prompt, records that a person approved it at that prompt.
pub fn after(knowledge: &Knowledge, event: &Event) -> Result<()> {
    if let Some(id) =
        event.call_id.as_ref().and_then(|key| recall::<String>(knowledge.stores.repo(), key))
    {
        gate::note_approval_at_prompt(&knowledge.stores, &id)?;
    }
    Ok(())
}

fn rule(
    knowledge: &Knowledge,
    run: &str,
    event: &Event,
    is_attended: bool,
    commands: OwnCommands,
) -> Result<GateVerdict> {
    let mut input = match &event.input {
        Value::Object(_) => event.input.clone(),
        other => Value::from_iter([("input", other.clone())]),
    };
    let folder =
        event.folder.join((event.client.place_call)(&event.tool, &mut input).unwrap_or_default());
    let call = ToolCall { tool: event.tool.clone(), input, folder: real_path(&folder) };
    let gated = gate::rule_on_call(knowledge, run, &call, commands);
    let Some(id) = gated.id.as_ref().filter(|_| gated.verdict == RulingVerdict::Wait) else {
        return Ok(gated);
    };
    if is_attended {
        event.call_id.iter().try_for_each(|key| memorise(knowledge.stores.repo(), key, id))?;
        return Ok(gated);
    }

    let ruled = gate::wait_for_call(
        &knowledge.stores,
        id,
        Some(gate::gate_patience(knowledge.stores.repo())?.min(event.client.longest_wait)),
    )?;
    // Ask the gate again, since only the gate itself marks an approval as used.
    Ok(if ruled.is_some_and(|ruled| ruled.verdict != RulingVerdict::Wait) {
        gate::rule_on_call(knowledge, run, &call, commands)
    } else {
        gated
    })
}

/// Opens the repository that has `run`. The agent may have moved to another repository, or out of any.
fn with_run<'w>(
    here: Result<Knowledge<'w>>,
    run: &str,
    event: &Event,
    warnings: &'w Warnings,
) -> Result<Knowledge<'w>> {
    if here.as_ref().is_ok_and(|knowledge| gate::has_run(knowledge.stores.repo(), run)) {
        return here;
    }
    match event.project.as_ref().map(std::env::set_current_dir) {
        Some(Ok(())) => Knowledge::open_for_agent(warnings),
        _ => here,
    }
}
