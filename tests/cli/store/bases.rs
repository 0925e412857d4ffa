//! An organisation's decisions, as its repositories read them.

use serde_json::json;

use crate::harness::*;
use crate::upkeep::check::found;

const BROKER: &str = "'Which broker do we use for billing events?' -o RabbitMQ -o Kafka";
const RABBIT: &str = "We use RabbitMQ for billing events.";
const RECORD: &str = "adr/0002-broker (base)";

/// It has records, and no store.
fn organisation(beside: &Repo, name: &str) -> Repo {
    let base = beside.beside(name);
    base.git("init -q");
    let ruled = format!(
        "---\nforbid: 'import kafka'\n---\n{}",
        adr("Broker", "Accepted. Supersedes [1](0001-fonts.md)", RABBIT)
    );
    base.commit(&[
        ("adr/0001-fonts.md", &adr("Fonts", "Accepted", "We use Lato for headings.")),
        ("adr/0002-broker.md", &ruled),
        ("AGENTS.md", "# Rules\n\nWe use mkdocs for the build.\n"),
    ]);
    base
}

fn member() -> (Repo, Repo) {
    let repo = Repo::new();
    let base = organisation(&repo, "acme");
    repo.git(&format!("config oracle.base {}", quoted(&base.url())));
    repo.ok("sync");
    (repo, base)
}

#[test]
fn a_bases_documents_keep_their_standing_and_leave_the_members_alone() {
    let (repo, _base) = member();
    repo.commit(&[("adr/0001-fonts.md", &adr("Fonts", "Accepted", "We use Inter for headings."))]);
    let verdict = repo.verdict(BROKER);
    assert_eq!((&verdict["cited"], &verdict["authority"]), (&json!([RECORD]), &json!("binding")));
    assert_eq!(
        repo.verdict("'Which font do we use for headings?' -o Lato -o Inter")["option"],
        "Inter"
    );
    assert_has(&repo.ok("show 'adr/0001-fonts (base)'"), "adr/0002-broker (base) supersedes it");
    assert_has(&repo.ok("show 'AGENTS.md (base)'"), "advisory: it is a guide of a base");
    assert_has(&repo.ok("show 'adr/0002-broker.md (base)'"), RABBIT);
    assert_has(&repo.ok("list --brief"), RECORD);
    repo.run(&format!("teach '{RECORD}' --confirm")).exits(1).complains("is in a base");
    repo.ok("site --out ../site");
    let pages = std::fs::read_dir(repo.path.join("../site")).unwrap().flatten();
    assert_lacks(
        &pages.filter_map(|page| std::fs::read_to_string(page.path()).ok()).collect::<String>(),
        "RabbitMQ",
    );
}

#[test]
fn a_base_is_read_as_of_the_last_sync_with_what_its_own_store_says() {
    let (repo, base) = member();
    base.ok("init");
    base.ok("record 'Which broker do we use for billing events?' Kafka --slug broker --overrules adr/0002-broker");
    assert_eq!(repo.verdict(BROKER)["option"], "RabbitMQ");
    repo.ok("sync");
    std::fs::remove_dir_all(&base.path).unwrap();
    assert_eq!(repo.verdict(BROKER)["cited"], json!(["[[broker]] (base)"]));
    assert_has(&repo.ok(&format!("show '{RECORD}'")), "overrules it");
}

#[test]
fn a_bases_rule_is_checked_and_an_exception_shows_in_the_audit() {
    let (repo, _base) = member();
    repo.write("a.py", "import kafka\n");
    repo.run("check").exits(1).prints("a.py:1: error: adr/0002-broker (base)");
    let record =
        "record 'Which broker do we use for billing events?' 'We use Kafka for billing events.'";
    repo.run(&format!("{record} --slug ours")).complains(RECORD);
    assert_eq!(
        (found(&repo, "").len(), &repo.verdict(BROKER)["verdict"]),
        (1, &json!("INSUFFICIENT"))
    );
    repo.ok(&format!("teach ours --overrules '{RECORD}' -m volume"));
    assert!(found(&repo, "").is_empty());
    let audit = repo.json("audit --exit-code");
    assert_eq!(
        (&audit[0]["kind"], &audit[0]["other"]),
        (&json!("exception"), &json!("adr/0002-broker (base acme)"))
    );
}

#[test]
fn going_against_a_bases_answer_is_refused_or_found() {
    let (repo, base) = member();
    let question = "'Which Python formatter do we use?'";
    repo.ok(&format!("record {question} Black. --slug ours"));
    base.ok("init");
    base.ok(&format!("record {question} 'Ruff, in every repository.' --slug formatter"));
    repo.ok("sync");
    repo.run("audit --exit-code").exits(1).prints("[[formatter]] (base) says");
    repo.run("teach ours --position Yapf. -m x").exits(1).complains("[[formatter]] (base)");
    repo.ok("retire ours -m x");
    repo.run(&format!("record {question} Yapf.")).exits(1).complains("--overrules");
    repo.ok(&format!("record {question} Ruff."));
}

#[test]
fn the_teams_bases_are_read_once_the_user_accepts_them() {
    let (first, second, _origin) = Repo::new().team();
    let [acme, web] = ["acme", "web"].map(|name| organisation(&first, name));
    web.commit(&[(
        "adr/0002-broker.md",
        &adr("Broker", "Accepted", "We use Kafka for billing events."),
    )]);
    first.ok(&format!("config bases --add {} {} --sync", quoted(&acme.url()), quoted(&web.url())));
    second.run("sync").exits(0).complains("you have not accepted it");
    let mirrors = std::fs::read_dir(second.path.join(".git/oracle")).unwrap().flatten();
    assert_eq!(
        mirrors.filter(|one| one.file_name().to_string_lossy().starts_with("base-")).count(),
        0
    );
    second
        .run(&format!("ask {BROKER} --no-queue"))
        .prints("INSUFFICIENT")
        .complains("oracle.acceptedBase");

    let accept = |base: &Repo| {
        second.git(&format!("config --global --add oracle.acceptedBase {}", quoted(&base.url())));
        second.ok("sync");
    };
    accept(&acme);
    assert_eq!(second.verdict(BROKER)["cited"], json!(["adr/0002-broker (base acme)"]));
    accept(&web);
    assert_eq!(column(&second.verdict(BROKER)["conflicts"], "citation").len(), 2);
    assert_has(&second.ok("show 'adr/0002-broker (base web)'"), "Kafka");
}

#[test]
fn a_submodule_is_named_until_it_is_a_base() {
    let repo = Repo::new();
    let base = organisation(&repo, "acme");
    repo.git(&format!(
        "-c protocol.file.allow=always submodule add -q {} shared",
        quoted(&base.url())
    ));
    repo.git("commit -qm Share");
    repo.run("status --sources").complains("skipping the submodule shared");
    repo.git("config --add oracle.base shared");
    assert_eq!(repo.run("status --sources").prints(RECORD).stderr, "");
}

#[test]
fn a_promoted_exception_is_not_taken_for_the_bases_answer_to_the_same_question() {
    let (repo, base) = member();
    let record = "record 'Which formatter do we use?' --slug formatter";
    base.ok("init");
    base.ok(&format!("{record} Ruff"));
    repo.ok("sync");
    repo.ok(&format!("{record} Black --overrules '[[formatter]] (base)'"));
    repo.ok("teach --promote");
    repo.commit(&[]);
    assert_eq!(repo.verdict("'Which formatter do we use?'")["cited"][0], "adr/0001-formatter");
    assert_eq!(column(&repo.json("audit"), "citation"), ["adr/0001-formatter"]);
}

#[test]
fn an_exception_stays_with_its_base_and_quotes_none_of_it() {
    let (repo, _base) = member();
    repo.write("a.py", "import kafka\n");
    repo.ok("check --ask-exception 'for the importer'");
    assert_lacks(&repo.ok("pending --json"), "RabbitMQ");
    repo.ok(&format!("answer {} Yes", repo.pending()[0]));
    repo.run("check").exits(0);

    let other = organisation(&repo, "other");
    repo.git(&format!("config oracle.base {}", quoted(&other.url())));
    repo.ok("sync");
    repo.run("check").exits(1).prints("adr/0002-broker (base)");
}

#[test]
fn to_record_an_answer_to_a_queued_conflict_names_each_base_that_loses() {
    let repo = Repo::new();
    for (name, position) in [("a", "With print."), ("b", "With the logger.")] {
        let base = organisation(&repo, name);
        base.ok("init");
        base.ok(&format!("record 'How do we log?' '{position}' --slug log"));
        repo.git(&format!("config --add oracle.base ../{name}"));
    }
    repo.run("ask 'How do we log?'").prints("Queued: q-");
    let record = "record 'How do we log?' 'With syslog.' --overrules '[[log]] (base a)'";
    repo.run(record).exits(1).complains("[[log]] (base b)");
    repo.ok(&format!("{record} --overrules '[[log]] (base b)'"));
}

#[test]
fn a_bases_promoted_answer_still_guards_its_question_after_an_edit() {
    let (repo, base) = member();
    let record = "record 'Which formatter do we use?'";
    base.ok("init");
    base.ok(&format!("{record} 'Ruff, always.' --slug fmt"));
    base.ok("teach fmt --promote");
    let promoted = base.read("adr/0003-fmt.md");
    base.commit(&[("adr/0003-fmt.md", &format!("{promoted}Run it before each commit.\n"))]);
    repo.ok("sync");
    repo.run(&format!("{record} Yapf.")).exits(1).complains("--overrules 'adr/0003-fmt (base)'");
    repo.ok(&format!("{record} Yapf. --overrules 'adr/0003-fmt (base)'"));
    assert_eq!(column(&repo.json("audit"), "kind"), ["exception"]);

    let other = repo.beside("other-member");
    other.git("init -q");
    other.commit(&[("a.txt", "a")]);
    other.ok("init");
    other.git(&format!("config oracle.base {}", quoted(&base.url())));
    other.ok("sync");
    other.ok(&format!("{record} 'Ruff, always.'"));
}

#[test]
fn an_edited_promoted_record_still_comes_before_a_base() {
    let (repo, base) = member();
    let question = "'Which SMS provider do we use?'";
    repo.ok(&format!("record {question} Twilio --slug sms"));
    repo.ok("teach sms --promote");
    let path = "docs/decisions/0001-sms.md";
    repo.commit(&[(path, &repo.read(path).replace("\nTwilio", "\nTwilio, on the paid plan."))]);
    base.ok("init");
    base.ok(&format!("record {question} Vonage --slug sms"));
    repo.ok("sync");
    let verdict = repo.verdict(question);
    assert_eq!(verdict["verdict"], "INSUFFICIENT");
    assert_has(&verdict["notice"].to_string(), "adr/0001-sms was written to answer this");
    let cited = repo
        .verdict(&format!("{question} --cite adr/0001-sms --quote 'Twilio, on the paid plan.'"));
    assert_eq!(cited["authority"], "binding");
    repo.run("audit --exit-code").exits(1).prints(&format!("edit {path}"));
}

#[test]
fn a_promoted_exception_ends_when_its_answer_is_edited_to_no() {
    let (repo, _base) = member();
    repo.write("a.py", "import kafka\n");
    repo.ok("check --ask-exception 'for the importer'");
    repo.ok(&format!("answer {} Yes", repo.pending()[0]));
    let path = repo.json("teach --promote")[0]["path"].as_str().unwrap().to_owned();
    repo.commit(&[]);
    repo.write("a.py", "import kafka\nimport kafka.admin\n");
    repo.run("check").exits(0);
    repo.write(&path, repo.read(&path).replace("\nYes\n", "\nNo, withdrawn.\n"));
    repo.git(&format!("commit -qm Withdraw {path}"));
    repo.run("check").exits(1);
}
