//! `docs/commands.md` and `docs/schemas.json`, generated from the code and checked against it.

use clap::CommandFactory;
use serde_json::{Map, Value};

use super::args::Arguments;
use super::help::{self, GROUPS};
use super::{ask, manual};
use crate::agents;
use crate::asking;
use crate::base::schema;
use crate::deciding;
use crate::gate;
use crate::knowledge::{Shortlist, Verdict};
use crate::reviews::Synthesis;
use crate::setup;
use crate::sharing;
use crate::store::records::Settings;

fn path_of(name: &str) -> std::path::PathBuf {
    std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("docs").join(name)
}

fn check(name: &str, generated: &str) {
    let path = path_of(name);
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(&path, generated).unwrap();
    }
    let committed = std::fs::read_to_string(path).unwrap_or_default().replace("\r\n", "\n");
    assert!(
        committed == generated,
        "docs/{name} is out of date; run `UPDATE_DOCS=1 cargo test --bins`"
    );
}

#[test]
fn the_command_reference_is_current() {
    let table = |command| {
        let escaped = |text: String| text.replace('|', "\\|");
        let rows: String = manual::arguments(command)
            .into_iter()
            .map(|(form, meaning)| {
                format!("| `{}` | {} |\n", escaped(form), escaped(meaning).replace('<', "\\<"))
            })
            .collect();
        if rows.is_empty() { rows } else { format!("\n| Argument | Meaning |\n|---|---|\n{rows}") }
    };
    let root = Arguments::command();
    let mut page = format!(
        "# Commands\n\n`UPDATE_DOCS=1 cargo test --bins` generates this page from the help. Every command takes these options:\n{}",
        table(&root)
    );
    for group in GROUPS {
        page += &format!("\n## {}\n", group.title);
        for (path, command) in group.commands(&root).into_iter().flat_map(help::leaves) {
            page += &format!(
                "\n### {path}\n\n{}\n\n```sh\n{}\n```\n{}",
                manual::summary(command),
                help::examples(&path).join("\n"),
                table(command)
            );
        }
    }
    check("commands.md", &page);
}

/// The file has one schema on each line, keyed by the command that prints that output.
#[test]
fn the_schemas_are_current() {
    let mut generator = schema::settings().for_serialize().into_generator();
    let mut commands = Map::new();
    macro_rules! outputs {
        ($($($command:literal)|+ => $output:ty,)*) => {
            $($(commands.insert($command.to_owned(), generator.subschema_for::<$output>().into());)+)*
        };
    }
    outputs! {
        "ask" => ask::Reported,
        "check-verdict" => Verdict,
        "lookup" => Shortlist,
        "show" => Vec<asking::Shown>,
        "wait" => asking::Waited,
        "synthesize" => Synthesis,
        "pending" => Vec<deciding::Waiting>,
        "answer" | "discard" | "record" | "teach <slug> --position" | "retire" | "remember" | "forget" => deciding::Written,
        "teach" | "record --from" => Vec<deciding::Written>,
        "capture" => deciding::Captured,
        "status" => setup::StatusReport,
        "status --sources" => Vec<setup::SourceReport>,
        "list" => Vec<asking::Listed>,
        "list --brief" => Vec<String>,
        "log" => Vec<sharing::Logged>,
        "ledger" => Vec<asking::LedgerEntry>,
        "sync" | "propose" => sharing::Synced,
        "bridge" => crate::bridge::Bridged,
        "bridge --check" => Vec<crate::bridge::Requirement>,
        "harvest" => Vec<agents::harvest::Harvested>,
        "audit" => Vec<crate::upkeep::AuditFinding>,
        "relevant" => crate::upkeep::Relevant,
        "check" => crate::upkeep::Checked,
        "check --forbid" => Vec<crate::upkeep::RuleTrial>,
        "check --ask-exception" => Vec<Verdict>,
        "stats" => crate::upkeep::Stats,
        "site" => crate::site::Published,
    "diff" => sharing::Diff,
        "verify" => sharing::Verified,
        "run start" | "run exec" | "run show" | "run widen" | "run end" => gate::RunReport,
        "run list" => Vec<gate::RunReport>,
        "gate" => gate::GateVerdict,
        "approve" | "deny" => gate::Ruled,
        "envelope show" | "envelope trust" => gate::PolicyReport,
        "envelope init" | "envelope set" | "envelope revoke" => gate::Installed,
        "init" => setup::Initialised,
        "config" => Settings,
        "import" => setup::Imported,
        "setup git" => Vec<setup::HookChange>,
        "setup reader" => setup::ReaderSetUp,
        "setup search" => setup::SearchSetUp,
        "setup claude" => Vec<agents::SetupChange>,
    }
    let lines = |entries: Map<String, Value>| {
        entries
            .iter()
            .map(|(name, schema)| format!("    {}: {schema}", Value::from(&**name)))
            .collect::<Vec<_>>()
            .join(",\n")
    };
    let commands = lines(commands);
    let definitions = lines(generator.take_definitions(true));
    let head = "\"$schema\": \"https://json-schema.org/draft/2020-12/schema\",\n  \"title\": \"What each git oracle command prints with --json\"";
    check(
        "schemas.json",
        &format!(
            "{{\n  {head},\n  \"properties\": {{\n{commands}\n  }},\n  \"$defs\": {{\n{definitions}\n  }}\n}}\n"
        ),
    );
}

#[test]
fn every_command_has_a_group_and_an_example_that_parses() {
    help::with_help(Arguments::command()).debug_assert();
    let root = Arguments::command();
    let grouped: Vec<&clap::Command> =
        GROUPS.iter().flat_map(|group| group.commands(&root)).collect();
    assert_eq!(grouped.len(), root.get_subcommands().count());
    for (path, _) in root.get_subcommands().flat_map(help::leaves) {
        assert!(!help::examples(&path).is_empty(), "{path}");
        for line in help::examples(&path) {
            root.clone().try_get_matches_from(&shlex::split(&line).unwrap()[1..]).unwrap();
        }
    }
}
