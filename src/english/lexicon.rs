//! Word lists. Each is a class of ordinary English or of the trade's shorthand, never a subject.

use std::collections::HashMap;
use std::sync::LazyLock;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Class {
    /// Carries meaning: a question's content words must all be accounted for.
    Content,
    /// Names a kind of answer, as "library" does. A backed option accounts for it.
    Category,
    /// Task chatter, and verbs that mean no more than "have".
    Light,
    Auxiliary,
    Preposition,
    Negator,
    /// Any other word of grammar.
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
         solution vendor provider platform pattern scheme form shape position practice algorithm \
         color colors casing language time-zone unit-of threshold",
    ),
];

/// Nouns that stand for the project or for whatever is at hand.
pub const GENERAL_NOUNS: &[&str] = &[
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
];

/// Verbs that say little more than that something is done. Each is in its usual spelling.
pub const GENERAL_VERBS: &[&str] = &[
    "write",
    "add",
    "set",
    "run",
    "work",
    "handle",
    "define",
    "declare",
    "specify",
    "provide",
    "return",
    "print",
    "emit",
    "talk",
    "receive",
    "accept",
    "cover",
    "hold",
    "contain",
    "implement",
    "perform",
    "represent",
    "reach",
];

/// What tools are for. A source that names a tool and a thing, and no other act, implies one of these.
pub const IMPLIED_VERBS: &[&str] = &[
    "generate", "manage", "build", "create", "keep", "pass", "serve", "host", "fit", "target",
    "draw",
];

/// Nouns that people leave off the end of a phrase: "REST" for "REST API", "reads" for "read requests".
pub const ELIDED_NOUNS: &[&str] =
    &["api", "endpoint", "request", "amount", "body", "address", "model"];

/// Nouns that ask for a decision and say nothing of its subject.
pub const VAGUE_NOUNS: &[&str] = &[
    "way",
    "approach",
    "convention",
    "strategy",
    "policy",
    "scheme",
    "style",
    "pattern",
    "mechanism",
    "rule",
    "standard",
    "kind",
    "practice",
    "form",
    "position",
];

/// What an answer is measured or told in. The option says that by itself.
pub const DIMENSIONS: &[&str] = &[
    "number",
    "version",
    "code",
    "status",
    "value",
    "unit",
    "type",
    "width",
    "length",
    "size",
    "time",
    "day",
    "age",
    "order",
    "window",
    "amount",
    "percentage",
    "share",
    "protocol",
    "method",
    "template",
    "rate",
    "hour",
];

/// Kinds of thing that have a product's name.
pub const TOOLS: &[&str] = &["tool", "library", "framework"];

/// What people say of the option that they choose.
pub const APPROVALS: &[&str] = &[
    "good",
    "better",
    "enough",
    "plenty",
    "default",
    "primary",
    "main",
    "approved",
    "mandatory",
    "switch",
    "switched",
    "moved",
    "moving",
];

pub const FORMATS: &[&str] = &[
    "json", "yaml", "xml", "csv", "toml", "markdown", "logfmt", "protobuf", "avro", "parquet",
    "png", "jpeg", "webp", "svg", "pdf",
];

/// Makers, whose names people put before a product's or leave out.
pub const MAKERS: &[&str] = &["amazon", "aws", "apache", "hashicorp", "microsoft"];

/// Names that are not a tool's.
pub const STANDARDS: &[&str] = &[
    "json", "yaml", "xml", "csv", "toml", "html", "markdown", "sql", "utc", "utf", "iso", "rfc",
    "http", "https", "tls", "rest", "grpc", "uuid", "ci", "english", "stdout", "stderr",
];

/// A sentence with one of these does not commit to what it says.
pub const HEDGES: &[&str] = &[
    "maybe",
    "perhaps",
    "probably",
    "possibly",
    "potentially",
    "might",
    "could",
    "would",
    "likely",
    "consider",
    "considering",
    "evaluate",
    "evaluating",
    "evaluated",
    "investigate",
    "explore",
    "exploring",
    "propose",
    "proposed",
    "suggest",
    "suggested",
    "hope",
    "ideally",
    "eventually",
    "someday",
    "tbd",
    "tbc",
    "todo",
    "undecided",
    "unclear",
    "unsure",
    "whether",
    "previously",
    "formerly",
    "originally",
    "historically",
    "tried",
    "sometimes",
    "seems",
    "seem",
    "tentatively",
    "thinking",
    "leaning",
    "yet",
    "trial",
    "trialling",
    "said",
    "told",
    "thinks",
    "thought",
    "believes",
    "argued",
    "argues",
    "claimed",
    "feels",
    "wondered",
    "suggests",
    "either",
];

/// What these verbs act on is given up, not chosen.
pub const DISCARDING_VERBS: &[&str] = &[
    "remove",
    "drop",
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
    "decommission",
    "exclude",
    "disable",
    "omit",
    "skip",
    "neglect",
    "discontinue",
    "unsupported",
];

/// Verbs that often open an instruction, which tells where a new one starts.
pub const COMMON_VERBS: &[&str] = &[
    "use", "prefer", "keep", "write", "run", "add", "store", "put", "make", "return", "create",
    "set", "send", "remove", "update", "include", "follow", "call", "move", "leave", "let",
    "always", "then", "treat", "pass", "raise", "throw", "emit", "print", "apply",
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
