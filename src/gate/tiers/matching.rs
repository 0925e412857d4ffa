//! Whether a rule covers a part of a call. A rule that allows must match closely, while a rule that denies or
//! asks also matches equivalent spellings.

use super::part::{CallPart, family_of};
use super::paths::Places;
use crate::base::paths::{escape_glob, wildmatch};
use crate::gate::policy::{CommandPattern, Envelope, Family, Rule};
use crate::gate::shell::{self, Access, GitCall, Invocation, ShellWord};

/// How many of an unknown program's words are searched for the start of a wrapped command.
const WRAPPED_WITHIN: usize = 12;

pub fn permits(rule: &Rule, part: &CallPart, places: &Places) -> bool {
    match (part, rule.specifier.as_deref()) {
        (CallPart::Command(_), None) => rule.family() == Family::Shell,
        (CallPart::Command(command), Some(_)) => pattern(rule).is_some_and(|pattern| {
            spellings(command).iter().any(|words| {
                pattern.matches(&texts(&Vec::from_iter(words.iter().map(for_stars_only))))
            })
        }),
        (CallPart::File { tool, .. } | CallPart::Tool { tool, .. }, None) => rule.names(tool),
        (CallPart::File { tool, target: Some(target), .. }, Some(glob)) => {
            is_about_paths(rule)
                && rule.family() == Family::of(tool)
                && places.covers(glob, &target.real, false)
        }
        (CallPart::Tool { tool, subjects }, Some(wanted)) => {
            // Here a `*` crosses slashes too.
            let flat = |text: &str| text.replace('/', "\0");
            let wanted =
                if rule.family() == Family::Fetch { wanted.to_lowercase() } else { flat(wanted) };
            rule.names(tool) && subjects.iter().any(|subject| wildmatch(&wanted, &flat(subject)))
        }
        _ => false,
    }
}

/// Whether the envelope's rules allow the command, either whole or as a runner plus the command that it runs.
pub fn allows_command(envelope: &Envelope, command: &Invocation, places: &Places) -> bool {
    let is_permitted = |command: &Invocation| {
        let part = CallPart::Command(command.clone());
        envelope.allow.iter().any(|rule| permits(rule, &part, places))
    };
    is_permitted(command)
        || shell::split_runner(&command.words).is_some_and(|(runner, inner)| {
            let [runner, inner] =
                [runner, inner].map(|words| Invocation { words, ..command.clone() });
            is_permitted(&runner) && allows_command(envelope, &inner, places)
        })
}

pub fn restricts(rule: &Rule, part: &CallPart, places: &Places) -> bool {
    match (part, rule.specifier.as_deref()) {
        (CallPart::Command(command), Some(_)) => {
            permits(rule, part, places)
                || pattern(rule).is_some_and(|pattern| {
                    let others = shell::other_spellings(&by_name(&command.words));
                    [&command.words]
                        .into_iter()
                        .chain(&others)
                        .any(|words| is_like(&pattern, words))
                })
        }
        (CallPart::File { access, target: Some(target), .. }, Some(glob)) => {
            // A rule that restricts reading a file also restricts writing it.
            family_of(*access).is_some_and(|family| [family, Family::Read].contains(&rule.family()))
                && [&target.named, &target.real].iter().any(|path| places.restricts(glob, path))
        }
        (CallPart::File { tool, .. }, None) => is_about_paths(rule) && rule.names(tool),
        _ => permits(rule, part, places),
    }
}

/// Whether a restricting rule might cover the part, once its unknown words are known or if its
/// program runs its arguments.
pub fn may_restrict(rule: &Rule, part: &CallPart, places: &Places) -> bool {
    if let (CallPart::Tool { tool, .. }, None) = (part, &rule.specifier) {
        return rule.may_name(tool);
    }
    if let (CallPart::File { access, target, .. }, Some(glob)) = (part, &rule.specifier) {
        return rule.family() == Family::Read
            && match (access, target) {
                (Access::Read, None) => true,
                (Access::Mention, Some(target)) => places.restricts(glob, &target.real),
                _ => false,
            };
    }
    let (CallPart::Command(Invocation { words, is_neutral: false, .. }), Some(pattern)) =
        (part, pattern(rule))
    else {
        return false;
    };
    let may_wrap = !shell::only_reads(words) && GitCall::of(words).is_none();
    if may_wrap
        && (1..words.len().min(WRAPPED_WITHIN)).any(|start| is_like(&pattern, &words[start..]))
    {
        return true;
    }
    let Some(unknown) = words.iter().position(|word| !word.is_fixed()) else { return false };
    let named = by_name(words);
    let mut known = texts(&named[..=unknown]);
    known[unknown] = words[unknown].text.get(..words[unknown].known).unwrap_or_default();
    let may_be_option = words.iter().any(ShellWord::may_hide_option);
    pattern.could_match(&known) || (may_be_option && pattern.has_operands_of(&texts(&named)))
}

/// The narrowest rule that covers a part. `None` if there is no such rule.
pub fn rule_for(part: &CallPart, places: &Places) -> Option<Rule> {
    match part {
        CallPart::Command(command) => {
            let words = spellings(command).pop()?;
            words
                .iter()
                .all(ShellWord::is_fixed)
                .then(|| Rule::new("Bash", Some(CommandPattern::exactly(&texts(&words)))))
        }
        CallPart::File { access, target, .. } => {
            let tool = if family_of(*access)? == Family::Write { "Edit" } else { "Read" };
            Some(Rule::new(tool, Some(places.pattern_for(&target.as_ref()?.real))))
        }
        CallPart::Tool { tool, subjects } => {
            Some(Rule::new(tool, subjects.first().map(|subject| escape_glob(subject))))
        }
        CallPart::Unclear(_) => None,
    }
}

fn is_about_paths(rule: &Rule) -> bool {
    matches!(rule.family(), Family::Read | Family::Write)
}

fn pattern(rule: &Rule) -> Option<CommandPattern> {
    CommandPattern::new(rule.specifier.as_deref().filter(|_| rule.family() == Family::Shell)?)
}

fn is_like(pattern: &CommandPattern, words: &[ShellWord]) -> bool {
    let named = by_name(words);
    pattern.matches(&texts(words))
        || pattern.matches(&texts(&named))
        || pattern.resembles(&with_synonyms(texts(&named)))
}

/// The command as it was written, followed by the simpler forms that are certainly equivalent.
fn spellings(
    Invocation { environment, typed_environment, words, .. }: &Invocation,
) -> Vec<Vec<ShellWord>> {
    let mut all = vec![words.clone()];
    if words
        .first()
        .is_some_and(|program| shell::is_usual_program(program) && !program.text.contains('\\'))
    {
        all.push(by_name(words));
        all.extend(GitCall::of(words).and_then(|git| git.plain()));
        all.extend(shell::without_selectors(words));
    }
    let with = |environment: &[ShellWord]| {
        Vec::from_iter(all.iter().map(|words| [environment, words].concat()))
    };
    [
        with(typed_environment).into_iter().filter(|_| !typed_environment.is_empty()).collect(),
        with(environment),
    ]
    .concat()
}

/// Marks an expansion so that only a `*` matches it: a rule for `rm '$x'` must not allow `rm $x`.
fn for_stars_only(word: &ShellWord) -> ShellWord {
    let (known, rest) = word.text.split_at_checked(word.known).unwrap_or(("", &word.text));
    if word.is_fixed() { word.clone() } else { ShellWord::unknown(&format!("{known}\0{rest}")) }
}

fn by_name(words: &[ShellWord]) -> Vec<ShellWord> {
    let name = words.first().map(|program| ShellWord::fixed(&shell::program_name(program)));
    name.into_iter().chain(words.iter().skip(1).cloned()).collect()
}

/// Adds the other spellings of the command's options. They go before any `--`, which ends the options.
fn with_synonyms(mut words: Vec<&str>) -> Vec<&str> {
    let end = words.iter().position(|word| *word == "--").unwrap_or(words.len());
    words.splice(end..end, shell::synonyms(&words));
    words
}

fn texts(words: &[ShellWord]) -> Vec<&str> {
    words.iter().map(|word| &*word.text).collect()
}
