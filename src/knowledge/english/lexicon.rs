//! Word lists. Each is a class of ordinary English or of programmers' shorthand, never a subject area.

use std::sync::LazyLock;

use foldhash::HashMap;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Class {
    /// Carries meaning: a question's content words must all be accounted for.
    Content,
    /// Names a kind of answer, as "library" does. A backed option accounts for it.
    Category,
    /// Filler words of a task, and verbs that mean no more than "have".
    Light,
    Auxiliary,
    Preposition,
    Negator,
    /// Any other grammatical word.
    Function,
    Mark,
}

const CLASSES: &[(Class, &str)] = &[
    (
        Class::Auxiliary,
        "am is are was were be been being do does did have has had will would shall should can \
         could may might must ought",
    ),
    (
        Class::Preposition,
        "of in on at to for from with by as into onto via through per about within across during \
         under over against among between upon using regarding throughout",
    ),
    (Class::Negator, "not no never none nor neither nothing nobody avoid avoids avoiding avoided"),
    (
        Class::Function,
        "a an the this that these those i me my we us our ours you your it its itself they them \
         their there here and or but if when whenever while whereas unless except because since so \
         then than which what who whom whose where why how whether each every any all some both \
         either such also too very just only still already always ever now again please eg ie etc \
         instead-of in-favor-of instead without versus yes ok however therefore thus really \
         actually simply currently generally usually typically normally exactly explicitly \
         consistently initially ones own other else someone somebody anyone anybody",
    ),
    (
        Class::Light,
        "use uses used usage put puts putting go goes going gone get gets getting got make makes \
         making made need needs needed want wants wanted choose chooses chose chosen pick picks \
         picked prefer prefers preferred follow follows followed adopt adopts adopted decide \
         decides decided take takes taken give gives given let lets having doing done new like \
         look looks supposed expected allowed permitted required continue continues ensure sure \
         okay fine acceptable right correct proper appropriate best recommended general \
         happen happens thing things something stick based plain simple one-off live lives carry \
         carries apply applies deal deals belong belongs belonging sit sits come comes",
    ),
    (
        Class::Category,
        "tool tools tooling library libraries framework frameworks format formats kind kinds sort-of \
         approach approaches way ways style styles convention conventions strategy strategies \
         policy policies rule rules standard option options choice mechanism technology \
         solution provider platform pattern scheme form shape position practice algorithm \
         color colors casing language time-zone unit-of threshold",
    ),
];

/// Words so common in decisions that they do not tell one from another. Each is in its usual spelling.
pub const GENERAL: &[&str] = &[
    "project",
    "codebase",
    "repository",
    "code",
    "application",
    "service",
    "system",
    "team",
    "user",
    "file",
    "change",
    "behavior",
    "feature",
    "output",
    "case",
    "block",
    "item",
    "entry",
    "record",
    "value",
    "name",
    "type",
    "write",
    "add",
    "set",
    "run",
    "work",
    "handle",
    "define",
    "specify",
    "provide",
    "return",
    "accept",
    "cover",
    "hold",
    "contain",
    "implement",
    "perform",
];

/// Parts of a system. A heading that names one limits what is under it to that part.
pub const PARTS: &[&str] = &[
    "app",
    "service",
    "library",
    "client",
    "server",
    "frontend",
    "backend",
    "worker",
    "cli",
    "sdk",
    "plugin",
    "mobile",
    "ios",
    "android",
    "staging",
    "production",
    "prototype",
    "legacy",
    "test",
    "tests",
    "local",
    "windows",
];

/// Words that headings use to group rules. None of them limits where, when or for whom a rule holds.
pub const SECTIONS: &[&str] = &[
    "decision",
    "outcome",
    "guideline",
    "guide",
    "requirement",
    "principle",
    "overview",
    "note",
    "project",
    "code",
    "architecture",
    "stack",
    "tech",
    "workflow",
    "git",
    "commit",
    "dependency",
    "naming",
    "security",
    "logging",
    "data",
    "database",
    "storage",
    "design",
    "important",
    "area",
];

/// Words that may withdraw or limit a rule when they appear near it.
pub const CAVEATS: &[&str] = &[
    "else",
    "elsewhere",
    "otherwise",
    "however",
    "exception",
    "update",
    "ask",
    "approval",
    "once",
    "was",
    "did",
    "now",
];

/// Roles that a thing can have other than being the one in use.
pub const ROLES: &[&str] =
    &["fallback", "backup", "alternative", "replacement", "spare", "exception", "default"];

/// The audiences of a guide. Naming one does not limit the guide's scope.
pub const READERS: &[&str] =
    &["agents", "ai", "coding", "contributors", "developers", "assistants"];

/// Past participles that do not end in "ed".
pub const PARTICIPLES: &[&str] = &[
    "kept",
    "built",
    "sent",
    "run",
    "held",
    "put",
    "set",
    "made",
    "done",
    "shown",
    "written",
    "chosen",
    "given",
    "taken",
    "paid",
    "split",
    "hidden",
    "forbidden",
    "spelt",
];

/// A sentence with one of these does not commit to what it says.
pub const HEDGES: &[&str] = &[
    "maybe",
    "perhaps",
    "probably",
    "possibly",
    "might",
    "could",
    "would",
    "consider",
    "considering",
    "evaluate",
    "propose",
    "proposed",
    "suggest",
    "suggested",
    "ideally",
    "eventually",
    "tbd",
    "undecided",
    "unclear",
    "unsure",
    "whether",
    "previously",
    "formerly",
    "originally",
    "sometimes",
    "seems",
    "thinking",
    "leaning",
    "yet",
    "said",
    "thinks",
    "either",
];

/// The object of one of these verbs is rejected, not chosen.
pub const REJECTING_VERBS: &[&str] = &[
    "deprecate",
    "retire",
    "reject",
    "ban",
    "forbid",
    "forbidden",
    "prohibit",
    "disallow",
    "abandon",
    "discourage",
    "replace",
    "neglect",
    "unsupported",
];

/// Verbs that may reject their object, or may only be an instruction about it.
pub const DROPPING_VERBS: &[&str] =
    &["stop", "drop", "remove", "exclude", "omit", "decommission", "discontinue", "sunset"];

/// Verbs that often open an instruction. They help to find where a new clause starts.
pub const COMMON_VERBS: &[&str] = &[
    "use", "prefer", "keep", "write", "run", "add", "store", "put", "make", "return", "create",
    "set", "send", "remove", "update", "include", "follow", "call", "move", "leave", "let",
    "always", "then", "select", "treat", "pass", "raise", "throw", "emit", "print", "apply",
];

pub fn class_of(word: &str) -> Class {
    static TABLE: LazyLock<HashMap<&str, Class>> = LazyLock::new(|| {
        let words = |(class, list): &(Class, &'static str)| {
            let class = *class;
            list.split_whitespace().map(move |word| (word, class))
        };
        CLASSES.iter().flat_map(words).collect()
    });
    TABLE.get(word).copied().unwrap_or(Class::Content)
}
