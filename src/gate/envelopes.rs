//! gate.toml: installing it, reading it, and accepting a version of it.

use std::path::Path;

use schemars::JsonSchema;
use serde::Serialize;

use super::journal::Journal;
use super::policy::{self, Envelope, Family, PATH, Policy, Rule, STARTER, StandingRuling};
use super::stored_policy::policy_text;
use crate::base::git::{self, Oid, Repo};
use crate::base::{Error, Result, Warning, input, text};
use crate::store::{Stores, Transaction};

/// The git config key that holds the blob id of the gate.toml that this user has accepted.
const PIN: &str = "oracle.gate.trusted";

#[derive(Debug, Serialize, JsonSchema)]
pub struct PolicyReport {
    /// False if the store has no gate.toml, in which case the built-in starter applies.
    pub installed: bool,
    pub trusted: bool,
    /// The git blob id of `text`.
    pub version: String,
    pub text: String,
    /// The text of the last accepted gate.toml, if it differs from `text` and this clone still has it.
    pub trusted_text: Option<String>,
    /// Why gate.toml cannot be parsed. Null if it is valid.
    pub problem: Option<String>,
    #[serde(flatten)]
    pub policy: Policy,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Installed {
    /// The commit that changed gate.toml. Null if nothing changed.
    pub commit: Option<Oid>,
    pub trusted: bool,
}

/// What a run may do now: its envelope as of its start or last widening, and the current standing rulings.
pub struct Grants {
    pub envelope: Envelope,
    pub rulings: Vec<StandingRuling>,
    /// Whether the standing rulings may approve, and not only deny.
    pub are_rulings_trusted: bool,
    /// Why the envelope allows nothing for now: gate.toml is broken, or the user has not accepted it.
    pub suspension: Option<String>,
}

pub fn policy_report(stores: &Stores) -> Result<PolicyReport> {
    let repo = stores.repo();
    let stored = policy_text(stores.home()?)?;
    let installed = stored.is_some();
    let text = stored.unwrap_or_else(|| STARTER.to_owned());
    let version = repo.hash(&text)?.to_string();
    let pin = repo.current_config(PIN);
    // Deleting gate.toml also needs acceptance, or a teammate could widen the rules that way.
    let trusted = pin.as_ref().map_or(!installed, |pin| *pin == version);
    let earlier = pin.filter(|_| !trusted).and_then(|pin| repo.text(pin.parse().ok()?).ok()?.ok());
    let (policy, problem) = Policy::parse(&text)
        .map_or_else(|problem| (Policy::default(), Some(problem)), |policy| (policy, None));
    Ok(PolicyReport { installed, trusted, version, text, trusted_text: earlier, problem, policy })
}

/// Warns if gate.toml allows nothing because it is broken or has not been accepted.
pub fn check_policy(stores: &Stores) {
    match policy_report(stores) {
        Err(error) => stores.warnings.add(error),
        Ok(PolicyReport { problem: Some(problem), .. }) => {
            stores.warnings.add(broken(problem).so("every gated call waits"))
        }
        Ok(PolicyReport { trusted: false, .. }) => stores.warnings.add(untrusted()),
        Ok(_) => {}
    }
}

pub fn grants_of(stores: &Stores, journal: &Journal) -> Result<Grants> {
    let run = &journal.run;
    let frozen = journal.policy_text()?;
    let today = policy_report(stores)?;
    let at_start =
        if frozen == today.text { Some(today.policy.clone()) } else { Policy::parse(&frozen).ok() };
    let envelope = at_start.and_then(|mut policy| policy.envelopes.remove(&run.envelope));
    let is_trusted = run.is_trusted || (today.trusted && frozen == today.text);
    let suspension = match (&today.problem, &envelope) {
        (Some(problem), _) => Some(format!("{PATH} is broken: {problem}")),
        (_, None) => Some(format!("{PATH} was broken when this run started")),
        _ => (!is_trusted).then(|| {
            format!("you have not accepted this run's {PATH}; see `git oracle envelope show`")
        }),
    };
    Ok(Grants {
        envelope: envelope.unwrap_or_default(),
        rulings: today.policy.rulings,
        are_rulings_trusted: today.trusted,
        suspension,
    })
}

/// Why the oracle may not rule. `None` if the envelope and git config both allow it, and `spent` is under
/// budget.
pub fn why_oracle_is_off(repo: &Repo, spent: u32, grants: &Grants) -> Option<String> {
    let limit = grants.envelope.oracle_rulings;
    grants.suspension.clone().or(match repo.config_bool("oracle.gate.enabled") {
        _ if limit == 0 => Some("its envelope grants no oracle_rulings".to_owned()),
        Ok(true) => (spent >= limit)
            .then(|| format!("it has made its {}", text::count(limit as usize, "ruling"))),
        _ => Some("git config oracle.gate.enabled is not true".to_owned()),
    })
}

pub fn set_policy(stores: &Stores, text: &str, reason: Option<&str>) -> Result<Installed> {
    let reason = input::reason(reason)?;
    let malformed = |problem| {
        Error::usage(format!("this is not a usable {PATH}: {problem}"))
            .hint("`git oracle envelope show` prints one to start from")
    };
    let new = Policy::parse(text).map_err(malformed)?;
    if new.envelopes.is_empty() {
        return Err(malformed("it has no [envelope.<name>]".to_owned()));
    }
    new.envelopes
        .values()
        .flat_map(|envelope| envelope.deny.iter().chain(&envelope.ask))
        .for_each(|rule| doubt_path(stores, rule));
    edit_policy(stores, true, |transaction, old| {
        for dropped in old.policy.rulings.iter().filter(|ruling| !new.rulings.contains(ruling)) {
            stores
                .warnings
                .add(Warning::new(format!("this drops the standing ruling on {}", dropped.rule)));
        }
        transaction.describe("envelope", PATH, reason.as_deref().unwrap_or("set the envelopes"));
        Ok(text.to_owned())
    })
}

/// Installs a gate.toml with presets for the repository's languages, and returns those languages. Standing
/// rulings are kept if the user had accepted the old file.
pub fn init_policy(
    stores: &Stores,
    replaces: bool,
    reason: Option<&str>,
) -> Result<(Installed, Vec<&'static str>)> {
    let root = stores
        .repo()
        .work_tree()
        .ok_or_else(|| Error::refused("this repository has no work tree"))?;
    let files = [git::files_under(root, true)?, git::files_under(root, false)?].concat();
    let (languages, text) =
        policy::for_languages(|name| files.iter().any(|file| file.ends_with(name)));
    let old = policy_report(stores)?;
    let text =
        policy::with_rulings(&text, |_| false, if old.trusted { &old.policy.rulings } else { &[] })
            .map_err(broken)?;
    let envelopes =
        |text: &str| policy::with_rulings(text, |_| true, &[]).map(|text| text.trim().to_owned());
    if old.installed
        && !replaces
        && ![&*text, STARTER].map(envelopes).contains(&envelopes(&old.text))
    {
        return Err(Error::refused(format!("the team has a {PATH} of its own"))
            .hint("add --force to replace it"));
    }
    Ok((set_policy(stores, &text, reason)?, languages))
}

/// Warns about a path such as `/etc`: one leading `/` means the work tree's root, not the file system's.
fn doubt_path(stores: &Stores, rule: &Rule) {
    let top =
        rule.specifier.as_deref().filter(|_| matches!(rule.family(), Family::Read | Family::Write));
    let Some(top) = top
        .and_then(|path| path.strip_prefix('/')?.split('/').next())
        .filter(|top| !top.is_empty())
    else {
        return;
    };
    if Path::new("/").join(top).exists() && !stores.repo().main_root().join(top).exists() {
        stores.warnings.add(
            Warning::new(format!("{rule} is a path in the work tree"))
                .hint("start an absolute path with //"),
        );
    }
}

pub fn revoke_ruling(stores: &Stores, rule: &str, reason: Option<&str>) -> Result<Installed> {
    let rule = Rule::parse(rule).map_err(Error::usage)?;
    let reason = input::reason(reason)?;
    edit_policy(stores, false, |transaction, old| {
        if old.problem.is_none() && old.policy.rulings.iter().all(|ruling| ruling.rule != rule) {
            return Err(Error::refused(format!("there is no standing ruling on {rule}"))
                .hint("`git oracle envelope show` lists them"));
        }
        transaction.describe(
            "revoke",
            &rule.to_string(),
            reason.as_deref().unwrap_or("no longer wanted"),
        );
        policy::with_rulings(&old.text, |ruling| ruling.rule == rule, &[]).map_err(broken)
    })
}

/// Accepts the current gate.toml. The report's `trusted_text` is still the previously accepted version.
pub fn trust_policy(stores: &Stores) -> Result<PolicyReport> {
    let report = policy_report(stores)?;
    if let Some(problem) = report.problem {
        return Err(broken(problem));
    }
    stores.repo().set_config(PIN, &report.version)?;
    Ok(PolicyReport { trusted: true, ..report })
}

/// Commits an edit of gate.toml. The result counts as accepted if the user supplied the whole file, or had
/// accepted the old version. Adding a ruling must not silently accept a teammate's change.
pub fn edit_policy(
    stores: &Stores,
    is_whole: bool,
    edit: impl Fn(&mut Transaction, &PolicyReport) -> Result<String>,
) -> Result<Installed> {
    let committed = stores.write(|transaction| {
        let old = policy_report(stores)?;
        let text = edit(transaction, &old)?;
        input::refuse_secret(PATH, &text)?;
        transaction.put_file(PATH, text.clone());
        Ok((text, is_whole || old.trusted))
    })?;
    let (text, is_accepted) = committed.value;
    if is_accepted {
        stores.repo().set_config(PIN, &stores.repo().hash(&text)?.to_string())?;
    }
    let trusted = is_accepted && policy_report(stores)?.text == text;
    if !trusted {
        stores.warnings.add(untrusted());
    }
    Ok(Installed { commit: committed.commit, trusted })
}

fn untrusted() -> Error {
    Error::refused(format!("you have not accepted this {PATH}, so only its denials apply")).hint(
        "read it with `git oracle envelope show`, and accept it with `git oracle envelope trust`",
    )
}

pub fn broken(problem: String) -> Error {
    Error::refused(format!("{PATH} is broken: {}", text::one_line(&problem)))
        .hint("replace it with `git oracle envelope set <file>`")
}
