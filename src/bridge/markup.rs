//! The Markdown that the bridge posts. Text from people and agents goes in code spans, where no mention,
//! command or markup takes effect.

use crate::base::text;
use crate::deciding::Waiting;
use crate::knowledge::{Quoted, split_pin};
use crate::store::records::{Authority, Id, Mention, Version};
use crate::store::{Citation, Marker};

const MARK: &str = "<!-- git-oracle ";
const TITLE_WIDTH: usize = 200;
/// Keeps a post within a forge's limit of 64 KiB.
const SPAN_WIDTH: usize = 1200;

/// Puts a hidden mark before `body`. Later passes recognise the bridge's posts by that mark.
pub fn marked(mark: &str, body: &str) -> String {
    format!("{MARK}{mark} -->\n{body}")
}

pub fn mark_of(body: &str) -> Option<&str> {
    body.trim_start().lines().next()?.trim_end().strip_prefix(MARK)?.strip_suffix(" -->")
}

/// The question that an issue is about. People may write above the mark.
pub fn question_in(body: &str) -> Option<Id> {
    body.lines().find_map(|line| Id::parse(mark_of(line)?))
}

/// The unconfirmed replies to a question, and the unconfirmed passages that readers have suggested for it.
pub fn unconfirmed(waiting: &Waiting) -> Vec<String> {
    let shown = |words: &str| code(&text::secrets::mask(words));
    let suggestion = |one: &Mention| match &one.citation {
        Some(citation) if citation.marker().is_some_and(|marker| marker != Marker::Own) => None,
        Some(citation) => {
            Some(format!("**May be settled by** {}: {}", code(citation), shown(&one.text)))
        }
        None => Some(format!("**A reply that is not confirmed:** {}", shown(&one.text))),
    };
    let earlier = waiting.earlier.iter().chain(&waiting.remarks);
    let earlier = earlier.map(|words| format!("**An earlier reply:** {}", shown(words)));
    waiting.suggestions.iter().filter_map(suggestion).chain(earlier).take(8).collect()
}

pub fn code(words: &str) -> String {
    text::markdown::code(&text::abridge(words, SPAN_WIDTH))
}

/// For titles, which have no code spans: puts a word joiner after signs such as `@` and `#` to disable them.
pub fn defused(words: &str) -> String {
    let parted = |c: char| [Some(c), "@#!&%~$<[".contains(c).then_some('\u{2060}')];
    text::abridge(words, TITLE_WIDTH).chars().flat_map(parted).flatten().collect()
}

/// The body of a question's issue. `teams` are mentioned in it, since an issue cannot be assigned to a team.
pub fn issue(id: &Id, waiting: &Waiting, related: &[Quoted], teams: &[&str]) -> String {
    let list = |items: &[String]| {
        items.iter().take(8).map(|item| code(item)).collect::<Vec<_>>().join(", ")
    };
    let mut parts =
        vec![format!("**Question:** {}", code(waiting.question.as_deref().unwrap_or_default()))];
    parts.extend(
        waiting
            .context
            .iter()
            .flat_map(|all| all.lines())
            .map(|context| format!("**Why it matters:** {}", code(context))),
    );
    let recommended = |option| {
        if waiting.recommendation.as_ref() == Some(option) { " (recommended)" } else { "" }
    };
    // Among "2 spaces" and "4 spaces", a reply of "2" could mean either, so letters label them.
    let is_lettered = waiting.options.len() <= 8
        && waiting.options.iter().any(|option| option.starts_with(|c: char| c.is_ascii_digit()));
    let label = |index: u8| match is_lettered {
        true => format!("- **{}**", char::from(b'a' + index)),
        false => format!("{}.", index + 1),
    };
    let options = waiting.options.iter().zip(0..).map(|(option, index)| {
        format!("{} {}{}\n", label(index), code(option), recommended(option))
    });
    parts.push(options.collect());
    parts.extend(
        waiting
            .recommendation
            .iter()
            .filter(|own| !waiting.options.contains(own))
            .map(|own| format!("**Recommended:** {}", code(own))),
    );
    parts.extend(unconfirmed(waiting));
    let quoted = |source: &str, quote: &str| {
        format!("- {}: {}\n", code(source), code(&text::abridge(&text::secrets::mask(quote), 300)))
    };
    let sides: String = waiting
        .sides
        .iter()
        .map(|side| match Citation::from(&*side.source).in_base() {
            Some(_) => format!("- {}\n", code(&side.source)),
            None => quoted(&side.source, side.position.as_deref().unwrap_or("retired")),
        })
        .collect();
    let close: String =
        related.iter().map(|one| quoted(&one.citation.portable(), &one.legible())).collect();
    for (title, lines) in [("These disagree", sides), ("Close, but not known to settle it", close)]
    {
        parts.extend((!lines.is_empty()).then(|| format!("**{title}:**\n\n{lines}")));
    }
    let facts = [
        ("Asked by", waiting.asker.as_slice()),
        ("On", &waiting.branches),
        ("In", &waiting.paths),
        ("For", &waiting.owners),
    ];
    let facts = facts
        .iter()
        .filter(|(_, items)| !items.is_empty())
        .map(|(name, items)| format!("- {name}: {}\n", list(items)));
    parts.push(
        facts
            .chain(
                (waiting.times_asked > 1)
                    .then(|| format!("- Asked {} times\n", waiting.times_asked)),
            )
            .collect(),
    );
    parts.push(teams.join(" "));
    let pick = match is_lettered {
        _ if waiting.options.is_empty() => "",
        true => "`/answer b` for an option, ",
        false => "`/answer 2` for an option, ",
    };
    parts.push(format!("---\nStart a comment with {pick}`/answer <your words>`, `/answer <citation>` if a decision settles it already, `/same #<issue>` for a duplicate, or `/discard <reason>`. That takes write access, and becomes the team's decision as {}.", code(&waiting.name)));
    parts.retain(|part| !part.is_empty());
    marked(id.as_str(), &parts.iter().map(|part| part.trim_end()).collect::<Vec<_>>().join("\n\n"))
}

/// The comment that says exactly what was recorded. `lacks_mail` is true if a quoted email below the reply
/// was left out.
pub fn decided(version: &Version, citation: &str, lacks_mail: bool) -> String {
    let mut parts = recorded(version);
    parts.extend(
        lacks_mail.then(|| "The quoted mail or signature below the reply was left out.".to_owned()),
    );
    parts.push(format!(
        "It is cited as {}. To change it, reply with `/correct <your words>`.",
        code(citation)
    ));
    parts.join("\n\n")
}

/// Who decided what, and on which terms, in paragraphs.
pub fn recorded(version: &Version) -> Vec<String> {
    let who = version.decided.first().and_then(|stamp| stamp.who.split(" <").next());
    let is_advice = version.statement.authority == Authority::Advisory;
    let mut parts = vec![format!(
        "{} by {}{}:{}",
        if version.supersedes.is_empty() { "Decided" } else { "Corrected" },
        code(who.unwrap_or("a person")),
        if is_advice { ", as advice" } else { "" },
        whole(version.statement.position.as_deref().unwrap_or_default())
    )];
    parts.extend(version.statement.why.iter().map(|reason| format!("Why:{}", whole(reason))));
    let sources = version.statement.rests_on.iter().map(|pin| split_pin(pin).0);
    parts.extend(sources.map(|source| format!("It quotes {}.", code(&source))));
    parts.extend(version.last_day().map(|day| format!("It binds until {day}.")));
    parts.extend(
        version.statement.applies_to.iter().map(|glob| format!("It applies to {}.", code(glob))),
    );
    parts.extend(
        version.statement.overrules.iter().map(|other| format!("It overrules {}.", code(other))),
    );
    parts
}

/// Formats `words` in full, to follow a colon: as a code span, or as a code block if they have several lines.
fn whole(words: &str) -> String {
    if !words.contains('\n') {
        return format!(" {}", text::markdown::code(words));
    }
    let longest = words.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("\n\n{fence}text\n{words}\n{fence}")
}

#[test]
fn words_cannot_leave_their_span() {
    assert_eq!(code("a\n/close @all"), "`a /close @all`");
    assert_eq!(code("` @all ``"), "``` ` @all `` ```");
    assert_eq!(whole("a\n```\n@all"), "\n\n````text\na\n```\n@all\n````");
}
