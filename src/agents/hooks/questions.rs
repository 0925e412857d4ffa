//! Handles an agent's question to its user: checks the records before the dialog, and keeps the reply after
//! it.

use std::collections::BTreeSet;

use serde_json::{Map, Value};

use super::event::Event;
use super::reply::HookReply;
use crate::agents::clients::Permission;
use crate::agents::dialogs::{DialogQuestion, questions_of};
use crate::agents::sessions::{memorise, recall_session};
use crate::asking::{self, Query};
use crate::base::Result;
use crate::base::text::{self, abridge, shell_word};
use crate::deciding::{self, Kept};
use crate::gate::RunSession;
use crate::knowledge::{Knowledge, Quoted, Verdict, cited_sources};

/// The total size of the quotes in one reply, small enough that the client does not truncate the reply.
const QUOTE_BYTES: usize = 5_000;

/// What the oracle can do about a question.
enum Stance {
    /// The option that a person chose for this very dialog.
    Settled(usize, Verdict),
    /// A decision that the person should see, with the option that it backs.
    Advised(Option<usize>, Verdict),
    /// Passages that the agent should read first.
    Close(Vec<Quoted>),
    Open,
}

pub fn before(knowledge: &Knowledge, run: Option<String>, event: &Event) -> HookReply {
    let questions = questions_of(&event.input, &event.response);
    let context = Query { no_queue: true, ..context(knowledge, event, run) };
    let stance =
        |asked| stance(knowledge, asked, asker(event, &context), &context).unwrap_or(Stance::Open);
    let mut stances: Vec<Stance> = questions.iter().map(stance).collect();
    show_passages_once(knowledge, event, &questions, &mut stances);

    let mut reply = HookReply::default();
    let mut answers = Map::new();
    let mut left = Vec::new();
    let mut reading = Vec::new();
    for (asked, stance) in questions.iter().zip(&stances) {
        let question = abridge(asked.text, 200);
        match stance {
            Stance::Settled(index, verdict) => {
                answers.insert(asked.text.to_owned(), asked.labels[*index].into());
                let line = format!(
                    "git oracle answered \"{question}\" with \"{}\", from {}",
                    asked.labels[*index],
                    cited_position(verdict)
                );
                reply.for_model.push(line.clone());
                reply.for_person.push(line);
            }
            Stance::Advised(index, verdict) => {
                let lead = match verdict.is_binding() {
                    true if asked.is_general_choice() => "Decided",
                    true => "Decided before, perhaps for another case",
                    false => "Advisory",
                };
                let advice = format!("{lead}, from {}", cited_position(verdict));
                left.push(
                    index.map_or_else(
                        || asked.raw.clone(),
                        |index| asked.with_advice(index, &advice),
                    ),
                );
                reply.for_person.push(format!("git oracle on \"{question}\": {advice}"));
            }
            Stance::Close(passages) => {
                let room = QUOTE_BYTES / questions.len() / passages.len().max(1);
                reading.push(format!("For \"{question}\":"));
                reading.extend(passages.iter().map(|passage| passage_line(passage, room)));
                reading.push(format!("To cite one: {}", citing(&asked.query(&context))));
            }
            Stance::Open => left.push(asked.raw.clone()),
        }
    }
    let is_unattended =
        context.run.is_some() && !(event.client.is_attended)(event.permission_mode.as_deref());
    if is_unattended && !left.is_empty() {
        let open = questions
            .iter()
            .zip(&stances)
            .filter(|(_, stance)| !matches!(stance, Stance::Settled(..)));
        let open: Vec<_> = open
            .map(|(asked, _)| {
                asked.query_for(
                    asker(event, &context),
                    &Query { no_queue: false, ..context.clone() },
                )
            })
            .collect();
        return leave_for_a_person(knowledge, &open, event, [reply.for_model, reading].concat());
    }
    let with = |key: &str, value: Value| {
        let mut input = event.input.clone();
        input[key] = value;
        Some(input)
    };

    let is_editable = event.client.edits_dialogs;
    if !reading.is_empty() || !is_editable && !answers.is_empty() {
        let how = "These recorded passages come close, and are not evidence until you cite one. If one settles that very \
            question, run the command below it (or the oracle's `ask` tool, with `cite`, `quote` and `choice`), and follow the ANSWER.";
        let opening = format!(
            "The user was not asked yet. To ask them whatever is still open after this, call {} again with just that, and it will go through.",
            event.tool
        );
        let how = Vec::from_iter(reading.first().map(|_| how.to_owned()));
        let reason = [vec![opening], std::mem::take(&mut reply.for_model), how, reading].concat();
        reply.permission = Some((Permission::Deny, reason.join("\n")));
    } else if !is_editable {
        return reply;
    } else if left.is_empty() && !answers.is_empty() {
        reply.permission =
            Some((Permission::Allow, "git oracle has the answers on record".to_owned()));
        reply.updated_input = with("answers", answers.into());
    } else if !left.is_empty() && event.input["questions"].as_array() != Some(&left) {
        // Given only some answers, the client would drop the other questions without asking them.
        reply.permission = Some((Permission::Ask, "git oracle leaves this to you".to_owned()));
        reply.updated_input = with("questions", left.into());
    }
    reply
}

/// Queues the questions of a dialog that nobody would see. If the agent has no recommendation to continue
/// with, `claude -p` is stopped at this call.
fn leave_for_a_person(
    knowledge: &Knowledge,
    open: &[Query],
    event: &Event,
    mut lines: Vec<String>,
) -> HookReply {
    let mut can_go_on = false;
    for query in open {
        let verdict = asking::ask(knowledge, query).map(|asked| asked.verdict);
        let queued = verdict.as_ref().ok().and_then(|verdict| verdict.queued.as_ref());
        can_go_on |= queued.is_none() || query.recommendation.is_some();
        lines.push(format!(
            "\"{}\" {}.",
            abridge(&query.question, 200),
            match (queued, &verdict) {
                (Some(name), _) => format!("is queued for a person as {name}"),
                (None, Ok(verdict)) if verdict.is_answer() =>
                    format!("was not put to anybody. This may bear on it, and is no permission for this case: {}", cited_position(verdict)),
                _ => "could not be queued, so report it".to_owned(),
            }
        ));
    }
    lines.push("Nobody is here to answer. Go on with your recommendation where that is easy to undo, and report it; otherwise do other work.".to_owned());
    let defers = !can_go_on
        && event.client.edits_dialogs
        && RunSession::current() == Some(RunSession::Print);
    HookReply::deciding(if defers { Permission::Defer } else { Permission::Deny }, lines.join("\n"))
}

fn context(knowledge: &Knowledge, event: &Event, run: Option<String>) -> Query {
    let asker = Some(event.client.title.to_owned());
    Query { change: asking::current_change(&knowledge.stores), asker, run, ..Query::default() }
}

fn asker<'a>(event: &'a Event, context: &'a Query) -> &'a str {
    context.run.as_deref().unwrap_or(&event.session)
}

/// Decides what to do about one question. The question is added to the ledger only if the records answer it.
fn stance(
    knowledge: &Knowledge,
    asked: &DialogQuestion,
    asker: &str,
    context: &Query,
) -> Result<Stance> {
    let query = asked.query(context);
    let verdict = asking::ask_keeping(knowledge, &query, Verdict::is_answer)?.verdict;
    let index = query.options.iter().position(|option| Some(option) == verdict.option.as_ref());
    let is_choice = asked.is_general_choice();
    // In a multiple-choice question, a record that backs one option does not rule out the others.
    let is_one_choice = is_choice && !asked.is_multiple;
    // Words beside a pick may narrow it, as in "2, just for staging". Only a person can tell.
    let is_plain = verdict.notice.is_none() && verdict.decided_because.is_none();
    let may_fill_in = is_one_choice && is_plain && verdict.is_binding();
    Ok(match index {
        Some(index) if may_fill_in && was_decided_in(knowledge, asked, asker, &verdict)? => {
            Stance::Settled(index, verdict)
        }
        _ if verdict.is_answer() => Stance::Advised(index, verdict),
        _ if !verdict.conflicts.is_empty() => Stance::Open,
        _ => {
            let mut passages = verdict.related;
            // The agent must not be able to cite a "yes" that a person gave to a different question.
            passages.retain(|passage| is_choice || passage.question.is_none());
            Stance::Close(passages)
        }
    })
}

/// Whether the verdict is what a person answered to this very dialog.
fn was_decided_in(
    knowledge: &Knowledge,
    asked: &DialogQuestion,
    asker: &str,
    verdict: &Verdict,
) -> Result<bool> {
    let Some(citation) = verdict.cited.first() else { return Ok(false) };
    knowledge.read(|ladder| {
        let sources = cited_sources(ladder, citation, &[])?;
        let mut stored = sources.iter().filter_map(|source| source.decision.as_ref());
        Ok(stored.any(|stored| asked.is_the_dialog_of(&stored.entry.decision, asker)))
    })
}

/// Holds a question back only once: it goes through if the agent has already been shown its passages. If the
/// session's state cannot be saved, every question goes through.
fn show_passages_once(
    knowledge: &Knowledge,
    event: &Event,
    questions: &[DialogQuestion],
    stances: &mut [Stance],
) {
    let key = &event.session;
    let mut session = recall_session(knowledge.stores.repo(), key);
    let just_shown = std::mem::take(&mut session.just_shown);
    for (asked, stance) in questions.iter().zip(stances.iter_mut()) {
        let Stance::Close(passages) = stance else { continue };
        let places: BTreeSet<String> = passages
            .iter()
            .map(|passage| format!("{} {}", passage.blob, passage.lines[0]))
            .collect();
        if !places.is_subset(&just_shown) && session.held_back.insert(text::fold(asked.text)) {
            session.just_shown.extend(places);
        } else {
            *stance = Stance::Open;
        }
    }
    if just_shown != session.just_shown && memorise(knowledge.stores.repo(), key, &session).is_err()
    {
        stances
            .iter_mut()
            .filter(|stance| matches!(stance, Stance::Close(_)))
            .for_each(|stance| *stance = Stance::Open);
    }
}

pub fn after(knowledge: &Knowledge, run: Option<String>, event: &Event) -> HookReply {
    let questions = questions_of(&event.input, &event.response);
    let context = context(knowledge, event, run);
    let mut reply = HookReply::default();
    for asked in &questions {
        let query = asked.query(&context);
        let kept = match asked.reply_in(event.client, &event.response, questions.len()) {
            // The dialog timed out because the person is away, so queue the question for their inbox.
            _ if !event.response["afkTimeoutMs"].is_null() => {
                asking::ask(knowledge, &asked.query_for(asker(event, &context), &context))
                    .and_then(|asked| asked.unqueued.map_or(Ok(Kept::Not), Err))
            }
            Some(given) => deciding::keep_reply(knowledge, &query, &given),
            None => Ok(Kept::Not),
        };
        reply.for_person.extend(match kept {
            Ok(Kept::Not) => None,
            Ok(Kept::InThisClone) => Some("git oracle noted your reply in this clone only; to make it a decision of the team, keep it in `git oracle inbox`".to_owned()),
            Ok(Kept::Suggested { name }) => Some(format!("git oracle put your reply on the team's question {name} as a suggestion, which the next sync shares; to make it the answer, confirm it in `git oracle inbox`")),
            Ok(Kept::Against { citation }) => Some(format!("git oracle did not keep your reply: {citation} decides this question for the team, until `git oracle teach` corrects it")),
            Err(error) => Some(format!("git oracle did not keep your reply: {error}")),
        });
    }
    reply.for_person.dedup();
    reply
}

fn cited_position(verdict: &Verdict) -> String {
    let citation = verdict.cited.first().cloned().unwrap_or_default();
    let position = abridge(verdict.position.as_deref().unwrap_or_default(), 300);
    let why = verdict.decided_because.iter().map(|why| format!(" ({})", abridge(why, 300)));
    let notice =
        verdict.notice.iter().map(|notice| format!(". Note that {}", abridge(notice, 400)));
    format!("{citation}: \"{position}\"{}", String::from_iter(why.chain(notice)))
}

fn passage_line(Quoted { citation, headings, lead_in, quote, .. }: &Quoted, room: usize) -> String {
    let trail: Vec<&str> = headings.iter().chain(lead_in).map(String::as_str).collect();
    format!("- {citation} ({}): \"{}\"", abridge(&trail.join(" > "), 160), abridge(quote, room))
}

fn citing(Query { question, options, .. }: &Query) -> String {
    let offered: String =
        options.iter().map(|option| format!(" --option={}", shell_word(option))).collect();
    let choice = if options.is_empty() { "" } else { " --choice '<the option that it backs>'" };
    format!(
        "git oracle ask {}{offered} --cite '<citation>' --quote '<its deciding words, verbatim>'{choice}",
        shell_word(&text::one_line(question))
    )
}
