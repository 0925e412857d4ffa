//! What one record does to another.

use crate::harness::*;

const OLD: &str = "adr/platform/0001-billing.md";

fn later(status: &str) -> String {
    adr("A later choice", status, "That work moves to the hosted platform.")
}

/// The verdict on the old record, once a later one at `path` has this status.
fn after(path: &str, status: &str) -> String {
    let repo = Repo::without_store();
    repo.commit(&[
        (OLD, &adr("Billing events", "Accepted", RABBIT)),
        ("adr/backend/0001-fonts.md", &adr("Fonts", "Accepted", "Lato.")),
        (path, &later(status)),
    ]);
    repo.citing(OLD, "")
}

#[test]
fn a_link_or_a_name_is_followed_across_folders() {
    for reference in [
        "[1. First](../platform/0001-billing.md)",
        "0001-billing",
        "[1](/adr/platform/0001-billing.html)",
    ] {
        let verdict =
            after("adr/backend/0002-later.md", &format!("Accepted\n\nSupersedes {reference}"));
        assert_has(&verdict, "cannot be cited: adr/0002-later supersedes it");
    }
}

#[test]
fn a_number_means_the_nearest_record_of_its_series_and_a_link_no_other() {
    for (path, reference, expected) in [
        ("adr/platform/0002-later.md", "ADR-0001", "refused"),
        ("adr/platform/0002-later.md", "[ADR-0001](../backend/0001-fonts.md)", "binding"),
        ("adr/platform/0002-later.md", "[ADR-0001](../gone/0001-other.md)", "binding"),
        ("adr/platform/0002-later.md", "RFC 1", "binding"),
        ("adr/backend/0002-later.md", "ADR-0001", "binding"),
        ("adr/data/0002-later.md", "ADR-0001", "advisory: adr/0002-later may supersede it"),
    ] {
        assert_has(&after(path, &format!("Accepted\n\nSupersedes {reference}")), expected);
    }
}

#[test]
fn only_a_record_that_took_effect_ends_another() {
    for (status, expected) in [
        ("Proposed", "binding"),
        ("Rejected", "binding"),
        ("Marinating", "advisory"),
        ("Deprecated", "refused"),
    ] {
        assert_has(
            &after("adr/platform/0002-later.md", &format!("{status}\n\nSupersedes ADR-0001")),
            expected,
        );
    }
}

#[test]
fn a_record_that_has_ended_does_not_end_its_successor() {
    assert_eq!(
        after("adr/platform/0000-earlier.md", "Deprecated\n\n替代：[1](0001-billing.md)"),
        "binding"
    );
}

#[test]
fn a_list_in_front_matter_names_what_is_superseded() {
    let repo = Repo::without_store();
    repo.commit(&[
        ("adr/0001-a.md", &adr("Billing events", "Accepted", RABBIT)),
        (
            "adr/0003-c.md",
            "---\nstatus: accepted\nsupersedes:\n  - ADR-0002\n  - ADR-0001\n---\n# Later\n",
        ),
    ]);
    assert_has(&repo.citing("adr/0001-a", ""), "adr/0003-c supersedes it");
}

#[test]
fn a_record_that_is_amended_or_partly_superseded_is_shown_with_the_later_one() {
    for (old, new, expected) in [
        ("Accepted", "Accepted\n\nSupersedes the retry section of ADR-0001", "advisory"),
        ("Partly superseded by ADR-0002", "Accepted", "advisory"),
        ("Accepted\n\nAmended by [2](0002-b.md)", "Accepted", "binding"),
        ("Accepted", "Accepted\n\nAmends ADR-0001", "binding"),
    ] {
        let repo = Repo::without_store();
        repo.commit(&[
            ("adr/0001-a.md", &adr("Billing events", old, RABBIT)),
            ("adr/0002-b.md", &later(new)),
        ]);
        assert_eq!(repo.shortlisted(""), ["adr/0001-a", "adr/0002-b"], "{old} {new}");
        assert_has(&repo.citing("adr/0001-a", ""), expected);
        assert_eq!(repo.verdict(BROKER)["verdict"], "INSUFFICIENT");
        repo.commit(&[(
            "adr/0002-b.md",
            &adr("Later", new, "Large billing events go through another broker."),
        )]);
        assert_has(&repo.citing("adr/0001-a", ""), "advisory");
    }
}

#[test]
fn two_accepted_revisions_are_a_conflict_which_one_answer_settles() {
    let repo = Repo::new();
    repo.commit(&[
        ("adr/0001-billing.md", &adr("Billing events", "Accepted", RABBIT)),
        ("adr/0001-fonts.md", &adr("Fonts", "Accepted", "Lato.")),
        ("adr/0001-billing-de.md", &adr("Billing events", "Akzeptiert", "Wir nutzen RabbitMQ.")),
    ]);
    assert_eq!(repo.citing("adr/0001-billing", ""), "binding");
    repo.commit(&[(
        "adr/0001-billing-v2.md",
        &adr("Billing", "Accepted", "We use Kafka for billing events."),
    )]);
    assert_has(
        &repo.citing("adr/0001-billing", ""),
        "adr/0001-billing-v2 is another accepted revision",
    );
    repo.run(&format!("ask {BROKER} --slug broker"))
        .prints("Conflict: adr/0001-billing —")
        .prints("Conflict: adr/0001-billing-v2");
    repo.ok("answer broker Kafka");
    assert_eq!(repo.verdict(BROKER)["option"], "Kafka");
    repo.run("status --sources").prints("binding  adr/0001-billing-v2");
}

#[test]
fn a_record_that_names_its_successor_among_its_links_no_longer_binds() {
    let repo = Repo::without_store();
    let old = adr("Billing events", "Accepted", RABBIT)
        + "\n## Links\n\n* Superseded by [2](0002-b.md)\n";
    repo.commit(&[("adr/0001-a.md", &old)]);
    assert_eq!(repo.citing("adr/0001-a", ""), "advisory: it says that it is superseded");
    repo.commit(&[("adr/0002-b.md", &later("Accepted"))]);
    assert_has(&repo.citing("adr/0001-a", ""), "adr/0002-b supersedes it");
}

#[test]
fn the_built_in_reader_leaves_a_record_alone_if_a_later_one_is_closer_to_the_question() {
    let closer = adr(
        "Broker for billing events",
        "Accepted",
        "Brokers such as RabbitMQ and Kafka are a cost that billing events must justify.",
    );
    for (path, verdict) in [("adr/0002-b.md", "INSUFFICIENT"), ("adr/0000-b.md", "ANSWER")] {
        let repo = Repo::without_store();
        let others = (3..9).map(|number| format!("adr/000{number}-x.md"));
        others.for_each(|path| repo.write(&path, adr("Fonts", "Accepted", "Lato.")));
        repo.commit(&[("adr/0001-a.md", &adr("Transport", "Accepted", RABBIT)), (path, &closer)]);
        assert_eq!(repo.verdict(BROKER)["verdict"], verdict, "{path}");
    }
}
