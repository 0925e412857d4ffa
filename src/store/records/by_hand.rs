//! Reads an answer that a person typed into a file, using the rules of the store's format at that time.

use std::collections::BTreeSet;

use super::decision::{Closure, Decision, StoredQuestion};
use super::fields::{self, StoredField};
use super::name::Id;
use super::note::{Mention, Note};
use super::reply::{self, Refusal, Reply};
use super::settings::Format;
use super::version::{Authority, Statement, Version, VersionInFile};
use super::{block, expiry, format2};
use crate::base::text;

enum TypedMeaning {
    Answer(Box<Version>),
    /// Holds the reason why the text is not an answer.
    Undecided(String),
    /// Text below `pending`, which may be an answer or only a comment.
    MaybeNote,
    /// A reply about one occasion only. Only formats 1 and 2 detect this.
    OneOff,
}

/// Removes from a queue file's `versions` any typed reply that is not an answer, and returns the reason.
pub(super) fn read_block(
    decision: &mut Decision,
    versions: &mut Vec<VersionInFile>,
    file: &str,
    format: Format,
) -> Option<String> {
    if versions.iter().any(|written| written.seal.is_some()) || decision.closure.is_some() {
        return None;
    }
    let question = decision.question.clone()?;
    let lines = fields::numbered(file);
    let start = lines.iter().position(|(_, line)| fields::opening(line).is_some())?;
    let fields = fields::read(&lines[start..]).ok()?;
    let is_below = versions.is_empty();
    versions.extend(fields.iter().filter(|_| is_below).find_map(below_pending));
    let mut why_not = None;
    versions.retain_mut(|written| {
        let Some(typed) = written.version.statement.position.clone() else { return true };
        let read = if format.guesses() { guess } else { meaning };
        match read(&written.version, &question, is_below) {
            TypedMeaning::Answer(version) => {
                quote_picked_option(written, &version, &question, file);
                written.version = *version;
                return true;
            }
            TypedMeaning::Undecided(why) => {
                decision.note(Note::Remark, &text::one_line(&typed));
                why_not = Some(why);
            }
            TypedMeaning::MaybeNote => {
                let mention = Mention { text: typed, citation: None, option: None };
                decision.note(Note::Suggested, &mention.render());
                why_not = Some("it is under `pending`, and may be only a note".to_owned());
            }
            TypedMeaning::OneOff => {
                let reason = "it is about this occasion only".to_owned();
                decision.closure =
                    Some(Closure { reason, reply: Some(typed), ..Closure::default() });
            }
        }
        false
    });
    why_not
}

/// Reads the text at the top of a page, if a person wrote or changed it.
pub(super) fn read_page(
    decision: &Decision,
    versions: &mut [VersionInFile],
    file: &str,
    format: Format,
) {
    let is_typed = |written: &&mut VersionInFile| written.is_body && !written.is_intact();
    let Some(body) = versions.iter_mut().find(is_typed) else { return };
    let typed = body.version.statement.position.clone().unwrap_or_default();
    let edited = without_stale_lines(&body.version, body.seal.as_ref(), decision.options());
    match &decision.question {
        Some(question) if format.guesses() => {
            body.is_undecided = format2::answer_in(&typed, &question.options).is_err();
        }
        None if format.guesses() => {}
        Some(question) => match read_in_file(&typed, question)
            .ok()
            .and_then(|reply| version_of(&edited, reply).ok())
        {
            Some(version) => {
                quote_picked_option(body, &version, question, file);
                body.version = version;
            }
            None => body.is_undecided = true,
        },
        None => {
            let statement = &mut body.version.statement;
            let stated = expiry::stated_in(&typed).ok().flatten();
            statement.set_end(edited.statement.until.or(stated));
        }
    }
}

/// The version that a sealed answer becomes after a hand edit. Formats 1 and 2 never accept such an edit.
pub fn as_edited(
    edited: &Version,
    seal: &Id,
    question: &StoredQuestion,
    format: Format,
) -> Option<Version> {
    let edited = without_stale_lines(edited, Some(seal), &question.options);
    let typed = Version { decided: BTreeSet::new(), ..edited };
    match meaning(&typed, question, false) {
        TypedMeaning::Answer(version) if !format.guesses() => Some(*version),
        _ => None,
    }
}

/// How formats 1 and 2 interpret a typed statement.
pub fn as_guessed(typed: &Statement, options: &[String]) -> Result<Statement, String> {
    let position = format2::answer_in(typed.position.as_deref().unwrap_or_default(), options)?;
    let is_weak = format2::is_weak(&position) && !options.contains(&position);
    let authority = if is_weak { Authority::Advisory } else { typed.authority };
    Ok(Statement { position: Some(position), authority, ..typed.clone() })
}

fn meaning(typed: &Version, question: &StoredQuestion, is_below: bool) -> TypedMeaning {
    let words = typed.statement.position.as_deref().unwrap_or_default();
    match read_in_file(words, question) {
        Err(refusal) => TypedMeaning::Undecided(refusal.to_string()),
        Ok(reply) if is_below && reply.option.is_none() => TypedMeaning::MaybeNote,
        Ok(reply) => version_of(typed, reply).map_or_else(TypedMeaning::Undecided, |version| {
            TypedMeaning::Answer(Box::new(version))
        }),
    }
}

/// Reads a reply, but refuses to cut it at "--": in a file that seldom starts a signature, and nobody is
/// present to be told that lines were dropped.
fn read_in_file(words: &str, question: &StoredQuestion) -> Result<Reply, Refusal> {
    let reply = reply::read(words, &question.options)?;
    let is_cut_at_dashes = reply.left_out > 0 && words.lines().any(|line| line.trim() == "--");
    if is_cut_at_dashes { Err(Refusal::MixedWithMail) } else { Ok(reply) }
}

fn guess(typed: &Version, question: &StoredQuestion, is_below: bool) -> TypedMeaning {
    let takes_it_up = |statement: &Statement| {
        let position = statement.position.as_deref().unwrap_or_default();
        format2::takes_up(&question.text, &question.options, position)
    };
    match as_guessed(&typed.statement, &question.options) {
        Err(why) => TypedMeaning::Undecided(why),
        Ok(_) if typed.statement.position.as_deref().is_some_and(format2::is_for_once) => {
            TypedMeaning::OneOff
        }
        Ok(statement) if is_below && !takes_it_up(&statement) => TypedMeaning::MaybeNote,
        Ok(statement) => TypedMeaning::Answer(Box::new(Version { statement, ..typed.clone() })),
    }
}

/// The edited version, without the `Until` line or reason that applied only to the text before the edit.
fn without_stale_lines(edited: &Version, seal: Option<&Id>, options: &[String]) -> Version {
    // If the seal matches another option, the reason was given for that option and no longer applies.
    let was_picked = |option: &String| {
        let statement = Statement { position: Some(option.clone()), ..edited.statement.clone() };
        Some(&Version { statement, ..edited.clone() }.id()) == seal
    };
    let mut version = without_stale_end(edited, seal);
    version.statement.why.take_if(|_| options.iter().any(was_picked));
    version
}

/// The edited version, with its `Until` line updated to the date in its edited text. If that update makes the
/// seal match, the person edited the `Until` line itself, so the line is kept.
fn without_stale_end(edited: &Version, seal: Option<&Id>) -> Version {
    let mut version = edited.clone();
    let words = edited.statement.position.as_deref().unwrap_or_default();
    if let (Some(seal), Ok(Some(stated))) = (seal, expiry::stated_in(words)) {
        version.statement.until = Some(stated);
        if version.id() == *seal {
            return edited.clone();
        }
    }
    version
}

/// An `Until` line takes precedence over a date in the answer's text, as `--until` does.
fn version_of(typed: &Version, reply: Reply) -> Result<Version, String> {
    let mut version = typed.clone();
    let line = version.statement.until.take();
    let stated = match expiry::stated_in(&reply.position) {
        Err(why) if line.is_none() => return Err(why),
        stated => stated.ok().flatten(),
    };
    version.statement.why = reply.reason.or(version.statement.why);
    version.statement.position = Some(reply.position);
    version.statement.set_end(line.or(stated));
    Ok(version)
}

/// Quoting "2" would tell a reader nothing, so a picked option is quoted from the `Options` line.
fn quote_picked_option(
    written: &mut VersionInFile,
    meant: &Version,
    question: &StoredQuestion,
    file: &str,
) {
    let position = &meant.statement.position;
    let Some(option) = position.as_ref().filter(|option| question.options.contains(option)) else {
        return;
    };
    let is_options = |(_, line): &(usize, &str)| {
        fields::opening(line).is_some_and(|(key, _)| key.eq_ignore_ascii_case("options"))
    };
    if *position != written.version.statement.position
        && let Some((number, _)) = fields::numbered(file).into_iter().find(is_options)
    {
        written.quote = fields::render_list(std::slice::from_ref(option));
        written.lines = [number, number];
    }
}

fn below_pending(field: &StoredField) -> Option<VersionInFile> {
    let below = match &*field.key.to_lowercase() {
        "answer" => field.raw.split_once('\n')?.1,
        "reply" => &field.raw,
        _ => return None,
    };
    let typed = below.trim_start_matches(|c: char| c.is_whitespace() || "->*".contains(c));
    let typed = typed
        .split_once(':')
        .filter(|(key, _)| key.eq_ignore_ascii_case("answer"))
        .map_or(typed, |(_, rest)| rest.trim());
    let first = field.lines[1] - typed.matches('\n').count();
    let field =
        StoredField { key: String::new(), raw: typed.to_owned(), lines: [first, field.lines[1]] };
    block::answer(&field).filter(|_| !typed.starts_with("<!--"))
}
