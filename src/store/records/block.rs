//! The `## q-<slug>` block of `queue/` and `closed/`, and the fields that pages share with it.

use super::decision::{Closure, Decision, StoredQuestion};
use super::fields::{self, FieldLines, StoredField, parse_list, render_list};
use super::name::{Id, Slug};
use super::note::Note;
use super::settings::Format;
use super::version::{Authority, Stamp, Version, VersionInFile};

const PENDING: &str = "pending";
const ADVISORY: &str = "advisory:";

pub fn render(decision: &Decision) -> String {
    let mut out = FieldLines::default();
    out.line(format_args!("## q-{}", decision.name()));
    render_header(decision, &mut out);
    if let Some(closure) = &decision.closure {
        out.field("Closed", &closure.closed);
        out.field("Reason", &closure.reason);
        if let Some(reply) = &closure.reply {
            out.text("Reply", reply);
        }
        out.each("Folded into", &closure.folded_into);
    } else if decision.versions.is_empty() {
        out.field("Answer", PENDING);
    }
    for (_, version) in decision.newest_first() {
        render_version(version, &mut out);
    }
    out.0
}

/// Writes the fields that belong to neither a version nor a closure.
pub fn render_header(decision: &Decision, out: &mut FieldLines) {
    out.field("Id", &decision.id);
    out.each("Also named", decision.names.iter().skip(1));
    if let Some(question) = &decision.question {
        out.field("Asked", &question.asked);
        if !decision.is_page {
            out.field("Question", &question.text);
        }
        if !decision.is_page || !question.options.is_empty() {
            out.field("Options", render_list(&question.options));
        }
        if !decision.is_page || question.recommendation.is_some() {
            let recommendation = std::slice::from_ref(&question.recommendation);
            out.field("Recommendation", fields::join_list(recommendation));
        }
    }
    for (key, value) in &decision.notes {
        out.field(key, value);
    }
}

pub fn render_version(version: &Version, out: &mut FieldLines) {
    match (&version.statement.position, version.statement.authority) {
        (None, _) => out.field("Retired", "yes"),
        (Some(position), authority) => {
            let is_keyword = is_pending(position) || strip_advisory(position).is_some();
            let position = fields::escape_if(is_keyword, position);
            match authority {
                Authority::Binding => out.text("Answer", &position),
                Authority::Advisory => out.text("Answer", &format!("{ADVISORY} {position}")),
            }
        }
    }
    version.render_details(out);
}

pub fn parse(text: &str, format: Format) -> Result<(Decision, Vec<VersionInFile>), String> {
    let lines = fields::numbered(text);
    let start = lines.iter().position(|(_, line)| !line.trim().is_empty()).ok_or("it is empty")?;
    let heading = lines[start].1.trim().to_lowercase();
    let name = heading
        .strip_prefix("## q-")
        .and_then(Slug::from_text)
        .ok_or("it does not open with a `## q-<slug>` line")?;
    let mut fields = fields::read(&lines[start + 1..])?;
    if !format.guesses() {
        join_typed_list(&mut fields, &lines);
    }
    let has = |key: &str| fields.iter().any(|field| field.key.eq_ignore_ascii_case(key));
    if !["Answer", "Retired", "Closed"].into_iter().any(has) {
        return Err("it has no `- Answer:` line".to_owned());
    }
    let mut reader = FieldReader::default();
    fields.iter().try_for_each(|field| reader.read(field))?;
    if reader.question.text.is_empty() {
        return Err("it has no `- Question:` line".to_owned());
    }
    Ok(reader.finish(name, true))
}

/// Treats a line such as `- Web: Lato` in a hand-typed answer as a list item of the answer, not as a field.
/// This also applies below a `Reason` line, and to lines added below a sealed answer.
fn join_typed_list(fields: &mut Vec<StoredField>, lines: &[(usize, &str)]) {
    let is_key = |field: &StoredField, key: &str| field.key.eq_ignore_ascii_case(key);
    let Some(at) = fields.iter().position(|field| is_key(field, "Answer")) else { return };
    if fields.iter().filter(|field| is_key(field, "Version")).count() > 1
        || answer(&fields[at]).is_none()
    {
        return;
    }
    let is_unknown = |field: &StoredField| {
        let mut reader = FieldReader::default();
        let is_known_note = Note::ALL.iter().any(|note| is_key(field, note.key()));
        reader.read(field).is_ok() && !reader.notes.is_empty() && !is_known_note
    };
    let items: Vec<StoredField> = fields.extract_if(at + 1.., |field| is_unknown(field)).collect();
    for StoredField { lines: [first, last], .. } in items {
        let answer = &mut fields[at];
        let is_next =
            lines[answer.lines[1]..first - 1].iter().all(|(_, line)| line.trim().is_empty());
        for (_, line) in &lines[if is_next { answer.lines[1] } else { first - 1 }..last] {
            answer.raw += &format!("\n{}", line.trim_end());
        }
        answer.lines[1] = last;
    }
}

/// Sorts fields into the header, the closure and the versions.
#[derive(Default)]
pub struct FieldReader {
    id: Option<Id>,
    other_names: Vec<Slug>,
    pub question: StoredQuestion,
    notes: Vec<(String, String)>,
    closure: Option<Closure>,
    /// A field that describes a version is added to the last version in this list.
    pub versions: Vec<VersionInFile>,
}

impl FieldReader {
    pub fn read(&mut self, field: &StoredField) -> Result<(), String> {
        if let Some(VersionInFile { version, seal, .. }) = self.versions.last_mut()
            && version.read_detail(field, seal)?
        {
            return Ok(());
        }
        let value = field.line_value();
        match (field.key.to_lowercase().as_str(), &mut self.closure) {
            ("id", _) => self.id = Some(field.id()?),
            ("also named", _) => self.other_names.extend(Slug::from_text(&value)),
            ("asked", _) => self.question.asked = Stamp::parse(&value),
            ("question", _) => self.question.text = value,
            ("options", _) => self.question.options = parse_list(&value),
            ("recommendation", _) => self.question.recommendation = fields::list_item(&value),
            ("answer", _) => self.versions.extend(answer(field)),
            ("retired", _) => self.versions.push(unsealed(Version::default(), field)),
            ("closed", closure) => {
                *closure = Some(Closure { closed: Stamp::parse(&value), ..Closure::default() });
            }
            ("reason", Some(closure)) => closure.reason = value,
            ("reply", Some(closure)) => closure.reply = Some(field.text_value()),
            ("folded into", Some(closure)) => closure.folded_into = Some(field.id()?),
            // Ignore the leftover fields of a version whose answer was reset to pending.
            _ if Version::default().read_detail(field, &mut None)? => {}
            (key, _) => {
                let known =
                    Note::ALL.map(Note::key).into_iter().find(|k| k.eq_ignore_ascii_case(key));
                self.notes.push((known.unwrap_or(&field.key).to_owned(), value));
            }
        }
        Ok(())
    }

    pub fn finish(self, name: Slug, has_question: bool) -> (Decision, Vec<VersionInFile>) {
        let question = has_question.then_some(self.question);
        let id = self
            .id
            .or_else(|| question.as_ref()?.ids().next())
            .unwrap_or_else(|| Id::of_page(&name, 0));
        let mut decision = Decision::new(id, name, question);
        decision.names.extend(self.other_names);
        decision.notes.extend(self.notes);
        decision.closure = self.closure;
        (decision, self.versions)
    }
}

pub fn answer(field: &StoredField) -> Option<VersionInFile> {
    let mut version = Version::default();
    let mut value = field.text_value();
    if let Some(rest) = strip_advisory(&value) {
        version.statement.authority = Authority::Advisory;
        value = rest.trim_start().to_owned();
    }
    if value.is_empty() || is_pending(&value) {
        return None;
    }
    version.statement.position = Some(fields::unescape(&value));
    Some(unsealed(version, field))
}

fn unsealed(version: Version, field: &StoredField) -> VersionInFile {
    VersionInFile {
        version,
        seal: None,
        is_body: false,
        is_undecided: false,
        quote: field.raw.clone(),
        lines: field.lines,
    }
}

/// "pending" or "tbd", alone or with a note, is not an answer. "Pending orders expire" is an answer.
fn is_pending(value: &str) -> bool {
    let line = value.lines().next().unwrap_or_default().to_lowercase();
    let rest = [PENDING, "tbd"].into_iter().find_map(|word| line.trim().strip_prefix(word));
    rest.is_some_and(|rest| !rest.trim_start().starts_with(char::is_alphanumeric))
}

fn strip_advisory(value: &str) -> Option<&str> {
    let (prefix, rest) = value.split_at_checked(ADVISORY.len())?;
    prefix.eq_ignore_ascii_case(ADVISORY).then_some(rest)
}
