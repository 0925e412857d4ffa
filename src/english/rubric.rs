//! Sorts a person's reply by how long it is meant to hold, and for whom. See `docs/capture.md`.
//!
//! The cues are tried from the least capturing to the most, so a borderline reply captures less.

use serde::{Deserialize, Serialize};

use crate::text;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Tier {
    /// A durable position: recorded as binding.
    Include,
    /// A one-off, or a fact with a better record: not recorded.
    Exclude,
    /// A habit or a preference: recorded as advisory, and only with consent.
    Consent,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Sorting {
    /// `None` if the reply decides nothing.
    pub tier: Option<Tier>,
    pub reason: String,
}

const NO_DECISION: &str = "\
    dunno|do not know|no idea|no clue|not sure|unsure|find out|get back to you|let me check|\
    let me think|let me ask|will check|will ask|need to check|need to ask|need to think|check with|\
    have to ask|have to check|talk about it|discuss it|discuss this|lets discuss|lets talk|\
    whatever you|up to you|your call|you decide|you pick|you choose|do not care|do not mind|\
    no preference|no opinion|no strong|not my call|not decided|not decide|undecided|tbd|idk|\
    ask me later|ask me again|park it|park that|come back to|hard to say|good question|\
    either is fine|either works|either way is fine|either one|whichever|beats me|sleep on it";

const ONE_OFF: &str = "\
    this once|just once|this time|this one|that one|for this|in this case|for now|right now|\
    for the moment|for the time being|temporarily|temporary fix|one off|throwaway|today|tonight|\
    tomorrow|tomorrows|todays|this week|this sprint|this release|next week|this morning|\
    this afternoon|just here|only here|just this|only this|this pr|this ticket|this change|\
    this branch|while you are there|while you are at it|while you are in|demo|spike|hotfix|\
    the incident|til we|until we|till we|revisit|for the launch|on fire|go ahead|ship it|\
    as an exception|make an exception|clean it up later|fix it later|follow up";

const GENERAL: &str = "\
    always|never|any|anything|anywhere|every|everything|everywhere|all|as a rule|by default|\
    in general|generally|from now on|going forward|no exceptions|across the board|standard|\
    convention|policy|rule|principle|whenever|ever|same for|same everywhere|goes for|none of|\
    nothing|nobody|we do not|we only|we use|default|must|across";

const PERSONAL: &str = "\
    i like|i prefer|i hate|i love|i usually|i always|i never|i tend|i normally|i want to see|\
    i do not like|i do not want|i do not need|i can not stand|i am sick|i am tired|i find|personally|\
    my preference|my taste|my habit|a habit|my machine|my laptop|my phone|my editor|for me|\
    stop asking|quit asking|do not ask|never ask|no need to ask|without asking|why are you|\
    ask me|ping me|tell me|show me|message me|msg me|dm me|bug me|bugging me|bother me|bothering me|\
    let me know|notify me|wake me|send me|give me|with me|to me|permission|sick of|tired of|\
    annoying|drives me";

/// How the work is done, as against what is built.
const PROCESS: &str = "\
    commit|commits|committing|squash|rebase|rebasing|merge|merging|merged|branch|branches|pr|prs|\
    pull request|pull requests|reviewer|reviewers|review|reviews|push|pushing|amend|worktree|stash|\
    ticket|tickets|jira|standup|slack|channel|rerun|re run|ask you|tell you|show you|ping you|\
    send you|give you|notify you|with you|for you|you want|you like|you prefer|your|confirm|\
    confirmation|summary|summaries|status updates|my reasoning|my changes|my work|my replies|\
    each task|locally|formatter|linter|run the tests|test suite|changelog|friday|fridays";

/// Where a value is its own record.
const SETTINGS_FILES: &str = "\
    package json|tsconfig|dockerfile|makefile|nvmrc|go mod|cargo toml|pyproject|gemfile|lockfile|\
    gitignore|editorconfig|eslintrc|eslint config|prettierrc|prettier config|vite config|renovate|\
    dependabot|manifest|overlay|helm chart|values yaml|compose|tfvars|workflow file|config file|\
    the config|the yaml|the toml|env example|toolchain|pin it|bump|already in|already says|\
    already set|it is in the|see the readme|check the";

/// A question about the thing in hand.
const PARTICULAR: &str = "\
    this|these|that|those|here|i added|i wrote|i just|i found|the two|the failing|the broken|\
    the old|the unused|the remaining|the existing|now|first|too|as well";

pub fn sort_reply(question: &str, reply: &str) -> Sorting {
    let (asked, said) = (Phrases::of(question), Phrases::of(reply));
    let sorted = |tier, reason: String| Sorting { tier: Some(tier), reason };
    let general = said.find(GENERAL);
    if let Some(cue) = said.find(NO_DECISION).or_else(|| defers(reply, &said)) {
        return Sorting { tier: None, reason: format!("it decides nothing (\"{cue}\")") };
    }
    if let Some(cue) = said.find(ONE_OFF).filter(|_| !said.widens_its_scope()) {
        return sorted(Tier::Exclude, format!("it is about this occasion only (\"{cue}\")"));
    }
    if let Some(cue) = said.find(PERSONAL) {
        return sorted(Tier::Consent, format!("it is a personal preference (\"{cue}\")"));
    }
    let file = said.find(SETTINGS_FILES).or_else(|| asked.find(SETTINGS_FILES));
    if let Some(file) = file.or_else(|| settings_file(reply)).or_else(|| settings_file(question))
        && said.find("never|as a rule|every|any|no exceptions|from now on").is_none()
    {
        return sorted(Tier::Exclude, format!("a file will be its own record (\"{file}\")"));
    }
    let particular =
        asked.find(PARTICULAR).or_else(|| asked.is_about_own_next_step().then_some("I"));
    if let Some(cue) = asked.find(PROCESS) {
        return match (general, asked.find(PARTICULAR)) {
            (None, Some(_)) => {
                sorted(Tier::Exclude, "it is about one step of this task".to_owned())
            }
            _ => sorted(Tier::Consent, format!("it is about the way of working (\"{cue}\")")),
        };
    }
    match (general, particular) {
        (Some(cue), _) => {
            sorted(Tier::Include, format!("it states a general position (\"{cue}\")"))
        }
        (None, None) if asked.is_general() => {
            sorted(Tier::Include, "it settles a general question".to_owned())
        }
        (None, _) => {
            sorted(Tier::Exclude, "nothing says that it holds beyond this case".to_owned())
        }
    }
}

/// A question in return, a pointer to someone else, or a guess.
fn defers(reply: &str, said: &Phrases) -> Option<&'static str> {
    let opens_with = |cue: &&str| said.0.starts_with(&format!(" {cue} "));
    let opening = ["ask", "depends", "it depends", "maybe", "later", "hmm maybe", "skip"]
        .into_iter()
        .find(opens_with);
    opening
        .filter(|cue| *cue != "skip" || said.0 == " skip ")
        .or(reply.trim_end().ends_with('?').then_some("?"))
}

fn settings_file(text: &str) -> Option<&str> {
    const EXTENSIONS: &[&str] = &[
        "json",
        "yaml",
        "yml",
        "toml",
        "ini",
        "cfg",
        "conf",
        "lock",
        "tf",
        "xml",
        "gradle",
        "properties",
        "txt",
    ];
    let words =
        text.split_whitespace().map(|word| word.trim_end_matches(|c: char| !c.is_alphanumeric()));
    words.into_iter().find(|word| {
        word.rsplit_once('.')
            .is_some_and(|(stem, extension)| stem.is_empty() || EXTENSIONS.contains(&extension))
    })
}

/// Lower-case words between single spaces, with chat's contractions spelled out.
struct Phrases(String);

impl Phrases {
    fn of(text: &str) -> Self {
        let folded = text::fold(text).replace(['\'', '’'], "");
        let spelled = |word| match word {
            "dont" => "do not",
            "doesnt" => "does not",
            "cant" | "cannot" => "can not",
            "havent" => "have not",
            "ill" => "i will",
            "im" => "i am",
            "youre" | "ur" => "you are",
            "u" => "you",
            word => word,
        };
        let words = folded.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        Self(format!(" {} ", words.map(spelled).collect::<Vec<_>>().join(" ")))
    }

    fn find(&self, cues: &'static str) -> Option<&'static str> {
        cues.split('|').find(|cue| self.0.contains(&format!(" {cue} ")))
    }

    /// "Not just this one" names the occasion only to go beyond it.
    fn widens_its_scope(&self) -> bool {
        self.find(
            "not just|not only|and every|and any|and all|or anywhere|from now on|going forward",
        )
        .is_some()
    }

    fn is_about_own_next_step(&self) -> bool {
        self.find("should i|can i|may i|do i|shall i|me to").is_some()
    }

    /// It asks about a kind of thing, not about "the" one.
    fn is_general(&self) -> bool {
        let words: Vec<&str> = self.0.split_whitespace().collect();
        let is_verb = |word: &&str| {
            ["should", "do", "does", "can", "may", "is", "are", "must"].contains(word)
        };
        let subject = words.iter().position(is_verb).and_then(|verb| words.get(verb + 1));
        subject.is_some_and(|word| *word != "the") || self.find("our|we|api|apis").is_some()
    }
}

impl std::fmt::Display for Tier {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Include => "include",
            Self::Exclude => "exclude",
            Self::Consent => "consent",
        })
    }
}
