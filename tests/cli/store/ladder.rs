//! The ladder of stores, decisions that are limited to paths, and `import`.

use serde_json::json;

use crate::harness::*;

const FONT: &str = "'Which font do we use?' -o Inter -o Lato -o Arial";

fn deciding(folder: Repo, font: &str) -> Repo {
    folder.git("init -q");
    folder.ok("init");
    folder.ok(&format!("record 'Which font do we use?' {font}"));
    folder
}

#[test]
fn a_personal_note_is_advisory_and_never_reaches_the_teams_branch() {
    let repo = Repo::new();
    repo.beside("anywhere").ok("remember 'Use Lato as the font.' --slug mine");
    let run = repo.run(&format!("ask {} --change work", "'Which font do we use?'"));
    run.prints("Use Lato as the font.\nAuthority: advisory\nCited: [[mine]] (personal)\n");
    repo.ok("ask 'Which typeface?' --change work");
    repo.ok("ask 'Which typeface?' --change work --cite '[[mine]] (personal)' --quote Lato");
    for private in ["Lato", "mine"] {
        assert_lacks(&repo.history(), private);
    }
    repo.run("teach work Q1 --position Arial -m nicer").exits(1).complains("personal note");
    assert_has(&repo.ok("show '[[mine]] (personal)'"), "Lato");
    repo.ok("forget mine");
    assert_eq!(repo.position(FONT), None);
}

#[test]
fn a_binding_decision_outranks_a_personal_note() {
    let repo = deciding(Repo::empty_folder(), "Inter");
    repo.ok("remember 'Use Lato as the font.'");
    assert_eq!(repo.verdict(FONT)["cited"], json!(["[[font]]"]));
}

#[test]
fn the_nearer_store_wins_and_each_is_marked() {
    let outer = deciding(Repo::empty_folder(), "Lato");
    deciding(outer.beside("company"), "Arial");
    let inner = deciding(outer.beside("project/inner"), "Inter");
    inner.git("config oracle.base ../../company");
    let inherited =
        format!("[[font]] (inherited {})", outer.path.canonicalize().unwrap().display());
    inner
        .run(&format!("ask 'Which font is best?' --no-queue --cite '{inherited}' --quote Lato"))
        .prints("INSUFFICIENT")
        .complains("is nearer");
    for (store, citation, font) in [(&inner, "[[font]]", "Inter"), (&outer, &inherited, "Lato")] {
        assert_eq!(inner.verdict(FONT)["cited"], json!([citation]));
        assert_has(&inner.ok(&format!("show '{citation}'")), font);
        store.ok("retire font -m moved");
    }
    assert_eq!(inner.verdict(FONT)["cited"], json!(["[[font]] (base)"]));
}

#[test]
fn writes_go_to_the_nearest_store_only() {
    let outer = Repo::new();
    let inner = outer.beside("project/inner");
    let base = deciding(outer.beside("company"), "Arial");
    inner.git("init -q");
    inner.git("config oracle.base ../../company");
    inner.ok("ask 'Which size?'");
    inner.ok("init");
    inner.ok("ask 'Which port?'");
    inner.run("retire font -m no").exits(1);
    assert_eq!([outer.pending(), inner.pending()], [["q-size"], ["q-port"]]);
    assert_eq!(base.commits(), 2);
}

#[test]
fn an_absent_or_broken_outer_store_is_skipped_with_a_warning() {
    let repo = Repo::with_answer();
    let newer = deciding(repo.beside("newer"), "Arial");
    newer.edit_store(|store| store.replace("config.toml", "format = 3", "format = 9"));
    repo.beside("plain-folder");
    for base in ["../absent", "../newer", "../plain-folder"] {
        repo.git(&format!("config oracle.base {base}"));
        repo.run(&format!("ask {RETENTION}"))
            .exits(0)
            .prints("ANSWER")
            .complains("skipping the store (base)");
    }
}

#[test]
fn a_decision_that_is_limited_to_paths() {
    let repo = Repo::new();
    repo.ok("record 'Which font do we use?' Inter --applies-to 'web/**'");
    for (flags, authority) in [
        ("--path web/a.css", json!("binding")),
        ("", json!("advisory")),
        ("--path api/a.rs", json!(null)),
    ] {
        assert_eq!(repo.verdict(&format!("{FONT} {flags}"))["authority"], authority, "{flags}");
    }
    assert_eq!(column(&repo.json("list --path web"), "citation"), ["[[font]]"]);
    assert_eq!(repo.json("list --path api"), json!([]));
    repo.ok("teach font --everywhere -m 'one brand'");
    assert_eq!(repo.verdict(&format!("{FONT} --path api/a.rs"))["authority"], "binding");
}

#[test]
fn the_askers_path_does_not_limit_the_answer() {
    let repo = Repo::new();
    repo.ok(&format!("ask {FONT} --path web/a.css"));
    repo.ok("answer font Inter");
    assert_eq!(repo.verdict(&format!("{FONT} --path api/a.rs"))["authority"], "binding");
}

#[test]
fn import_loses_nothing_and_a_second_time_changes_nothing() {
    let repo = Repo::new();
    let wiki = fixture("shipd-wiki");
    let import = format!("import {}", quoted(&wiki.to_string_lossy()));
    repo.run(&import).prints("Imported 2 pages and 3 questions");
    assert_eq!(
        repo.verdict("'Which time zone do timestamps use?'")["cited"],
        json!(["[[timestamps]]"])
    );
    assert_eq!(repo.verdict("'Which branch do releases come from?'")["authority"], "binding");
    assert_eq!(repo.verdict("'How should branches be merged?'")["authority"], "advisory");
    assert_eq!(repo.pending(), ["q-cache-lifetime"]);
    for file in ["index.md", "log.md", "queue.md", "schema.md", "sources/meeting.txt"] {
        assert_eq!(
            repo.stored(&format!("imported/{file}")),
            std::fs::read_to_string(wiki.join(file)).unwrap().trim_end()
        );
    }
    repo.ok("answer cache-lifetime '1 hour'");
    repo.ok("teach timestamps --position 'Use local time.' -m test");
    let before = repo.tip();
    repo.run(&import).prints("Nothing new");
    assert_eq!(repo.tip(), before);
}

#[test]
fn a_callers_reading_of_another_store_is_checked_in_that_store() {
    let repo = Repo::new();
    deciding(repo.beside("company"), "'Headings are set in Arial.'");
    repo.git("config oracle.base ../company");
    let reading = "'Which typeface do headings get?' -o Arial -o Lato --cite '[[font]] (base)' --quote 'set in Arial'";
    assert_eq!(repo.verdict(&format!("{reading} --choice Arial"))["option"], "Arial");
    assert_eq!(repo.verdict(&format!("{reading} --choice Lato"))["verdict"], "INSUFFICIENT");
}
