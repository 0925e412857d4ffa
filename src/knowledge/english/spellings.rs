//! Alternative spellings and phrasings that are read as one word.

use std::sync::LazyLock;

use foldhash::{HashMap, HashSet};

/// Phrases, and the single word that each is read as.
const PHRASES: &[(&[&str], &str)] = &[
    (&["is", "it", "ok", "to"], "can"),
    (&["is", "it", "okay", "to"], "can"),
    (&["am", "i", "allowed", "to"], "can"),
    (&["are", "we", "allowed", "to"], "can"),
    (&["no", "more", "than"], "maximum"),
    (&["no", "longer", "than"], "maximum"),
    (&["no", "greater", "than"], "maximum"),
    (&["no", "larger", "than"], "maximum"),
    (&["more", "than", "one"], "several"),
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

/// Each line is one word: its usual form, then its abbreviations, irregular forms and synonyms.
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
    length long
    keep kept retain retains retained retaining retention
    keep store stores stored storing storage save saves saved saving persist persists persisted
    remove delete deletes deleted deleting deletion removal purge purged prune pruned erase erased
    represent representation
    display show shows shown showing
    expire expiry expiration
    fail failure failures
    write wrote written
    build built
    send sent
    run ran
    hold held
    hide hidden
    throw thrown
    catch caught
    break broke broken
    find found
    see seen
    pay paid
    buy bought
    draw drawn drew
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
";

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

/// The first of the phrases that `words` open with.
pub fn phrase_opening(words: &[&str]) -> Option<&'static (&'static [&'static str], &'static str)> {
    static FIRST_WORDS: LazyLock<HashSet<&str>> =
        LazyLock::new(|| PHRASES.iter().map(|(phrase, _)| phrase[0]).collect());
    FIRST_WORDS
        .get(words.first()?)
        .and_then(|_| PHRASES.iter().find(|(phrase, _)| words.starts_with(phrase)))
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
