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

/// Phrases, and the single word that each is read as.
pub const PHRASES: &[(&[&str], &str)] = &[
    (&["is", "it", "ok", "to"], "can"),
    (&["is", "it", "okay", "to"], "can"),
    (&["no", "more", "than"], "maximum"),
    (&["no", "longer", "than"], "maximum"),
    (&["no", "greater", "than"], "maximum"),
    (&["no", "larger", "than"], "maximum"),
    (&["more", "than", "one"], "several"),
    (&["is", "down"], "unavailable"),
    (&["which", "one"], "which"),
    (&["anything", "but"], "not"),
    (&["everything", "but"], "not"),
    (&["time", "out"], "timeout"),
    (&["times", "out"], "timeout"),
    (&["in", "the", "context", "of"], "for"),
    (&["regular", "expression"], "regex"),
    (&["regular", "expressions"], "regex"),
    (&["no", "fewer", "than"], "minimum"),
    (&["no", "less", "than"], "minimum"),
    (&["not", "exceed"], "maximum"),
    (&["at", "most"], "maximum"),
    (&["up", "to", "date"], "current"),
    (&["up", "to"], "maximum"),
    (&["capped", "at"], "maximum"),
    (&["limited", "to"], "maximum"),
    (&["at", "least"], "minimum"),
    (&["or", "more"], "minimum"),
    (&["or", "less"], "maximum"),
    (&["or", "fewer"], "maximum"),
    (&["or", "later"], "minimum"),
    (&["or", "newer"], "minimum"),
    (&["instead", "of"], "instead-of"),
    (&["rather", "than"], "instead-of"),
    (&["as", "opposed", "to"], "instead-of"),
    (&["in", "place", "of"], "instead-of"),
    (&["in", "preference", "to"], "instead-of"),
    (&["compared", "to"], "instead-of"),
    (&["compared", "with"], "instead-of"),
    (&["in", "favor", "of"], "in-favor-of"),
    (&["in", "favour", "of"], "in-favor-of"),
    (&["e", "g"], "eg"),
    (&["i", "e"], "ie"),
    (&["for", "example"], "eg"),
    (&["for", "instance"], "eg"),
    (&["such", "as"], "eg"),
    (&["so", "that"], "because"),
    (&["due", "to"], "because"),
    (&["in", "order", "to"], "to"),
    (&["as", "well", "as"], "and"),
    (&["as", "long", "as"], "if"),
    (&["provided", "that"], "if"),
    (&["other", "than"], "except"),
    (&["apart", "from"], "except"),
    (&["no", "longer"], "not"),
    (&["have", "to"], "must"),
    (&["has", "to"], "must"),
    (&["be", "able", "to"], "can"),
    (&["for", "now"], "now"),
    (&["from", "now", "on"], "now"),
    (&["going", "forward"], "now"),
    (&["sort", "of"], "sort-of"),
    (&["type", "of"], "sort-of"),
    (&["time", "zone"], "time-zone"),
    (&["pull", "request"], "pr"),
    (&["pull", "requests"], "pr"),
    (&["merge", "request"], "pr"),
    (&["merge", "requests"], "pr"),
    (&["continuous", "integration"], "ci"),
    (&["command", "line"], "cli"),
    (&["end", "to", "end"], "e2e"),
    (&["user", "interface"], "ui"),
    (&["per", "cent"], "percent"),
];

/// Each line is one word: its usual form, then its abbreviations, irregular forms and twins.
const SPELLINGS: &str = "
    application app apps
    argument arg args
    administrator admin admins
    asynchronous async asynchronously
    authentication auth authn
    configuration config configs conf
    database db dbs
    dependency dep deps
    development dev
    directory dir dirs folder folders
    documentation docs doc
    environment env envs
    function func fn
    identifier id ids
    information info
    javascript js
    typescript ts
    kubernetes k8s
    postgresql postgres pg
    mongodb mongo
    protobuf proto
    yaml yml
    library lib libs
    maximum max longest largest biggest highest limit limits cap
    minimum min shortest smallest lowest
    certificate cert certs
    provider vendor vendors supplier suppliers
    succeed success successful
    lose loss
    describe description
    analyze analysis
    summarize summary summaries
    menu menus
    cpu cpus
    gpu gpus
    sku skus
    call invoke invokes invoked
    boolean bool bools
    invite invitation invitations
    millisecond millis
    several multiple
    message msg
    organization org orgs
    package pkg
    parameter param params
    production prod
    repository repo repos
    specification spec specs
    synchronous sync synchronously
    temporary temp tmp
    variable var vars
    character char chars
    versus vs
    time-zone timezone
    pr prs mr
    api apis
    license licence licences licenced
    catalog catalogue catalogues
    dialog dialogue dialogues
    center centre
    artifact artefact artefacts
    money monetary
    length long
    keep kept retain retains retained retaining retention stay stays remain remains
    keep store stores stored storing storage save saves saved saving persist persists persisted
    remove delete deletes deleted deleting deletion removal purge purged prune pruned erase erased
    handle treat treats treated
    organize structured arrange arranged
    represent representation
    display show shows shown showing
    expire expiry expiration
    fail failure failures
    write wrote written
    build built
    send sent transmit transmits transmitted
    run ran
    hold held
    hide hidden
    throw thrown
    catch caught
    break broke broken
    find found locate locates
    see seen view
    pay paid
    buy bought
    draw drawn drew
    tear torn
    know known
    freeze frozen
    spell spelt
    lose lost
    leave left
    tell told
    sell sold
    spend spent
    bind bound
    withdraw withdrawn
    override overridden
    rewrite rewritten
    overwrite overwritten
    begin began begun
    index indices
    child children
    person people
    unavailable unreachable
    unknown unrecognized unrecognised
";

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

/// Words that the stemmer would confuse with an unrelated one, as production with product.
pub const UNSTEMMED: &[&str] = &[
    "production",
    "staging",
    "author",
    "authors",
    "international",
    "experimental",
    "organization",
    "university",
    "organizations",
    "general",
    "generic",
    "operator",
    "operators",
    "community",
    "news",
    "redis",
    "windows",
    "https",
    "ios",
    "rails",
    "container",
    "containers",
    "customer",
    "customers",
    "settings",
    "integrity",
    "accounting",
    "marketing",
    "engineer",
    "engineers",
    "terminal",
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

pub fn usual_spelling(word: &str) -> Option<&'static str> {
    static TABLE: LazyLock<HashMap<&str, &str>> = LazyLock::new(|| {
        let forms = |line: &'static str| {
            let mut forms = line.split_whitespace();
            let usual = forms.next().unwrap_or_default();
            forms.map(move |form| (form, usual))
        };
        SPELLINGS.lines().flat_map(forms).collect()
    });
    TABLE.get(word).copied()
}
