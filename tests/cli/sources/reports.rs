//! Nothing is skipped silently: `status --sources`, `config sources` and `list`.

use serde_json::json;

use crate::harness::*;

#[test]
fn status_counts_each_folder_and_gives_a_command_that_takes_a_likely_source_in() {
    for repo in [Repo::new(), Repo::without_store()] {
        repo.commit(&[
            ("docs/adr/1-a.md", &adr("Fonts", "Accepted", "Lato.")),
            ("docs/adr/2-b.md", &adr("Tabs", "Rejected", "Tabs.")),
            ("docs/adr/3-c.md", &adr("Lint", "Marinating", "Biome.")),
            ("our handbook/policies/events.md", RABBIT),
            ("docs/tutorial.md", "Press the button."),
        ]);
        let shown = repo.ok("status --sources");
        assert_has(&shown, "docs/adr/ as ADR: 1 in force, 1 dead, 1 not understood");
        assert_lacks(&shown, "tutorial");
        let line = shown.lines().find(|line| line.contains("policies/*.md")).unwrap();
        let command = line.split("  #").next().unwrap().trim().strip_prefix("git ").unwrap();
        command.strip_prefix("oracle ").map_or_else(|| repo.git(command), |line| repo.ok(line));
        assert_eq!(repo.verdict(BROKER)["authority"], "binding");
        assert_lacks(&repo.ok("status --sources"), "Likely sources");
    }
}

#[test]
fn a_folder_with_too_many_documents_is_left_out_and_announced() {
    let repo = Repo::without_store();
    (0..2000).for_each(|number| repo.write(&format!("site/pages/{number}.md"), RABBIT));
    repo.commit(&[]);
    assert!(!repo.shortlisted("").is_empty());
    repo.commit(&[("site/pages/one-more.md", RABBIT)]);
    assert!(repo.shortlisted("").is_empty());
    repo.run("status --sources")
        .prints("'site/pages/**/*.md'  # 2001 files; site/pages/ has over 2000");
}

#[test]
fn sources_are_added_and_removed_and_a_replacement_says_what_it_dropped() {
    let repo = Repo::new();
    repo.commit(&[("a/x.md", "Text."), ("b/x.md", "Text.")]);
    assert_eq!(repo.run("config sources --add 'a/*.md'").exits(0).stderr, "");
    repo.run("config sources add 'b/*.md' 'c/*.md'")
        .exits(0)
        .complains("c/*.md matches no committed file");
    repo.ok("config sources --remove 'c/*.md'");
    repo.run("config sources remove 'c/*.md'").exits(1).complains("not among the sources");
    assert_eq!(repo.json("config sources"), json!(["a/*.md", "b/*.md"]));
    repo.run("config sources 'b/*.md'").exits(0).complains("dropped 'a/*.md'");
    assert_eq!(repo.json("config sources"), json!(["b/*.md"]));
}

#[test]
fn list_shows_the_documents_in_force_and_takes_search_words() {
    let repo = Repo::new();
    repo.ok("record 'Which font do we use?' Lato --slug font");
    repo.commit(&[
        ("adr/1-a.md", &adr("Transport", "Accepted", RABBIT)),
        ("adr/2-b.md", &adr("Transport again", "Rejected", "We use Kafka for billing events.")),
        ("web/AGENTS.md", "Indent with tabs.\n\nLoad each font once.\n"),
        ("README.md", "Fonts are nice."),
    ]);
    let listed = |line: &str| column(&repo.json(&format!("list {line}")), "citation");
    assert_eq!(listed(""), ["[[font]]", "adr/1-a", "doc/web/AGENTS.md"]);
    assert_eq!(listed("--path api"), ["[[font]]", "adr/1-a"]);
    assert_eq!(listed("BILLING event"), ["adr/1-a"]);
    assert_eq!(column(&repo.json("list fonts"), "position"), ["Lato", "Load each font once."]);
    assert!(listed("billing font").is_empty());
}
