//! Converts the effects of a shell command line into the parts that are judged.

use std::path::Path;

use super::held_by_git;
use super::matching::allows_command;
use super::part::{CallPart, family_of, files};
use super::paths::Places;
use super::sweeping::{is_disposable, protected_inside, swept, with_contents};
use crate::gate::policy::{Envelope, Family};
use crate::gate::shell::{self, Access, Effect, Fit, Held, ShellWord};

pub struct ShellLine<'l> {
    pub tool: &'l str,
    pub folder: &'l Path,
    pub envelope: &'l Envelope,
    pub places: &'l Places,
}

impl ShellLine<'_> {
    pub fn parts(&self, line: &str) -> Vec<CallPart> {
        let root = self.places.root_of(self.folder).to_string_lossy().into_owned();
        shell::acts(line, root).into_iter().flat_map(|effect| self.parts_of(effect)).collect()
    }

    fn parts_of(&self, effect: Effect) -> Vec<CallPart> {
        let Self { folder, envelope, places, .. } = *self;
        let tool_for =
            |access| if family_of(access) == Some(Family::Write) { "Write" } else { self.tool };
        match effect {
            Effect::Run(command) => {
                // A preset's extra checks apply only if no rule that a person wrote allows the command.
                let effects = match &command.fit {
                    Fit::Understood { preset, effects, .. }
                        if envelope.presets.contains(preset)
                            && !command.is_neutral
                            && !allows_command(envelope, &command, places) =>
                    {
                        effects.clone()
                    }
                    _ => Vec::new(),
                };
                effects
                    .into_iter()
                    .flat_map(|effect| self.parts_of(effect))
                    .chain([CallPart::Command(command)])
                    .collect()
            }
            Effect::Doubt(_) if envelope.presets.is_empty() => Vec::new(),
            Effect::Doubt(why) | Effect::Unclear(why) => vec![CallPart::Unclear(why)],
            Effect::Sweep { sweep, access, route } => {
                swept(tool_for(access), folder, &sweep, access, &route, places)
            }
            Effect::Git { held, route } => {
                let access = if held == Held::Stash { Access::Change } else { Access::Read };
                let folders = places.targets(folder, &route, &ShellWord::fixed("."));
                files(tool_for(access), access, held_by_git::files(&held, &folders, places))
            }
            Effect::File { path, access, route } => {
                let mut targets = places.targets(folder, &route, &path);
                match access {
                    Access::Destination => {
                        targets.retain(|target| {
                            !target.as_ref().is_some_and(|target| target.real.is_dir())
                        });
                        files("Write", Access::Change, targets)
                    }
                    Access::Output
                        if targets.iter().all(|target| {
                            target.as_ref().is_some_and(|target| is_disposable(target, places))
                        }) =>
                    {
                        files(self.tool, Access::Mention, targets)
                    }
                    Access::Output => files(
                        "Write",
                        Access::Change,
                        with_contents(targets, Access::Change, places),
                    ),
                    Access::Read | Access::Change => {
                        files(tool_for(access), access, with_contents(targets, access, places))
                    }
                    Access::Write => {
                        targets.extend(protected_inside(&targets, envelope, places));
                        files("Write", access, targets)
                    }
                    Access::Peek => files(self.tool, Access::Read, targets),
                    _ => files(tool_for(access), access, targets),
                }
            }
        }
    }
}
