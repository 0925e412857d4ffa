//! Knowledge in pull requests.

use serde_json::json;

use crate::harness::*;

mod edits;

const ROLLING: &str = "oracle-proposal/first";

fn under_review() -> (Repo, Repo, Repo) {
    let repo = Repo::with_question();
    repo.ok("config review true");
    let (first, second, origin) = repo.team();
    first.git("config --global oracle.proposal first");
    second.git("config oracle.proposal second-tester");
    (first, second, origin)
}

/// Does to a proposal what a forge's button does.
fn merge(origin: &Repo, branch: &str, how: &str) -> Repo {
    let forge = origin.beside("forge");
    if !forge.path.join(".git").exists() {
        origin.clone_as("forge", "");
    }
    forge.git("fetch -q");
    forge.git(&format!("checkout -q -B {BRANCH} origin/{BRANCH}"));
    match how {
        "merge" => forge.git(&format!("merge -q --no-ff -m Merge origin/{branch}")),
        "squash" => {
            forge.git(&format!("merge -q --squash origin/{branch}"))
                + &forge.git("commit -q -m Squash")
        }
        _ => forge.git(&format!("-c user.name=Forge cherry-pick HEAD..origin/{branch}")),
    };
    forge.git(&format!("push -q origin {BRANCH}"));
    forge
}

fn proposals(origin: &Repo) -> String {
    origin.git("for-each-ref --format=%(refname:short) refs/heads/oracle-proposal")
}

#[test]
fn an_answer_is_advisory_until_it_is_merged_and_leaves_no_duplicate_however_that_is_done() {
    for how in ["merge", "squash", "rebase"] {
        let (first, second, origin) = under_review();
        let published = origin.tip();
        first.ok(&format!("ask {RETENTION} --change work"));
        first.ok("answer retention '30 days'");
        first.ok("teach retention --position '90 days' -m audits");
        first
            .run("sync")
            .prints(&format!("Proposed 3 commits on origin as {ROLLING}"))
            .prints("pull request");
        assert_eq!(
            (origin.tip(), &first.verdict(RETENTION)["authority"]),
            (published, &json!("advisory"))
        );

        merge(&origin, ROLLING, how);
        first.ok("sync");
        assert_eq!((first.tip(), proposals(&origin)), (origin.tip(), String::new()), "{how}");
        second.ok("sync");
        for clone in [&first, &second] {
            let verdict = clone.verdict(RETENTION);
            assert_eq!([&verdict["position"], &verdict["authority"]], ["90 days", "binding"]);
            clone.ok("verify");
        }
    }
}

#[test]
fn an_unmerged_correction_or_retirement_suspends_what_it_replaces() {
    let repo = Repo::with_answer();
    repo.ok("config review true");
    let (first, ..) = repo.team();
    assert_eq!(first.verdict(RETENTION)["authority"], "binding");
    first.ok("teach retention --position '7 days' -m cost");
    let verdict = first.verdict(RETENTION);
    assert_eq!([&verdict["position"], &verdict["authority"]], ["7 days", "advisory"]);
    first.ok("retire retention -m gone");
    assert_eq!(first.position(RETENTION), None);
}

#[test]
fn the_rolling_proposal_is_rebuilt_so_that_it_merges_cleanly() {
    let (first, second, origin) = under_review();
    first.ok("answer retention '30 days' --sync");
    second.ok("answer retention '90 days' --sync");
    merge(&origin, "oracle-proposal/second-tester", "squash");
    first.run("sync").prints("1 conflict");
    origin.git(&format!("merge-base --is-ancestor {BRANCH} {ROLLING}"));
    let before = origin.git(&format!("rev-parse {ROLLING}"));
    first.ok("sync");
    assert_eq!(origin.git(&format!("rev-parse {ROLLING}")), before);
}

#[test]
fn a_question_on_a_proposal_reaches_teammates_and_needs_no_pull_request() {
    let (first, second, origin) = under_review();
    first.ok("ask 'Which font?'");
    assert_lacks(&first.ok("sync"), "pull request");
    second.git("fetch -q");
    assert_eq!(second.pending().len(), 2);
    assert_eq!(second.json("ask 'Which font?'")["queued"], "q-font");
    second.ok("answer font Inter --sync");
    merge(&origin, "oracle-proposal/second-tester", "squash");
    first.run("wait font --sync --timeout 0").exits(0).prints("Inter");
    assert_eq!(first.tip(), origin.tip());
}

#[test]
fn one_persons_two_clones_share_their_proposal() {
    let (first, _, origin) = under_review();
    let laptop = origin.clone_as("laptop", "");
    first.ok("record 'Which font?' Inter --sync");
    laptop.ok("record 'Which port?' 80 --sync");
    first.ok("sync");
    assert_eq!(origin.git(&format!("ls-tree --name-only {ROLLING}:wiki")), "font.md\nport.md");
}

#[test]
fn two_people_of_one_name_have_a_proposal_each() {
    let (first, second, origin) = under_review();
    first.git("config --global --unset oracle.proposal");
    second.git("config --unset oracle.proposal");
    second.git("config --unset user.name");
    first.ok("record 'Which font?' Inter --sync");
    second.ok("record 'Which port?' 80 --sync");
    assert_eq!(proposals(&origin).matches("oracle-proposal/first-tester-").count(), 2);
}

#[test]
fn what_a_reviewer_changes_or_takes_out_is_not_proposed_again() {
    for (flags, is_merged_first) in
        [("-m Review", false), ("-m Review", true), ("--amend --no-edit", false)]
    {
        let (first, _, origin) = under_review();
        first.ok("record 'Which port?' 80");
        first.ok("record 'Which font?' Inter --sync");
        let reviewer = origin.clone_as("reviewer", &format!("-b {ROLLING}"));
        reviewer.git("rm -q wiki/port.md");
        reviewer.replace("wiki/font.md", "Inter", "Lato");
        reviewer.git(&format!("commit -q -a {flags}"));
        reviewer.git("push -q --force");
        if !is_merged_first {
            first.run("sync").exits(0).complains("\"record port: Which port?\" was taken out");
        }
        merge(&origin, ROLLING, "squash");
        first.ok("sync");
        assert_eq!(
            (first.tip(), proposals(&origin)),
            (origin.tip(), String::new()),
            "{flags} {is_merged_first}"
        );
        assert_eq!(column(&first.json("list"), "position"), ["Lato"]);
    }
}

#[test]
fn what_one_clone_withdraws_the_other_does_not_bring_back() {
    let (first, _, origin) = under_review();
    let laptop = origin.clone_as("laptop", "");
    first.ok("record 'Which font?' Inter --sync");
    laptop.ok("record 'Which port?' 80 --sync");
    first.ok("propose --withdraw --only font");
    laptop.ok("sync");
    assert_eq!(
        (
            origin.git(&format!("ls-tree --name-only {ROLLING}:wiki")).as_str(),
            laptop.position("'Which font?'")
        ),
        ("port.md", None)
    );
}

#[test]
fn a_mistake_in_the_settings_does_not_turn_review_off() {
    let (first, second, origin) = under_review();
    first.edit_store(|store| {
        store.write("config.toml", store.read("config.toml") + "sources = [\n")
    });
    first.git(&format!("push -q origin {BRANCH}"));
    second
        .run("record 'Which font?' Inter --sync")
        .complains("skipping config.toml")
        .complains("Proposed 1 commit");
    assert_eq!(origin.tip(), first.tip());
}

#[test]
fn a_bundle_carries_the_changes_of_someone_who_cannot_push() {
    let (first, _, origin) = under_review();
    first.ok("answer retention '30 days'");
    first.git(&format!("bundle create ../oracle.bundle {BRANCH}"));
    let helper = origin.clone_as("helper", "");
    helper.git(&format!("fetch ../oracle.bundle {BRANCH}:{BRANCH}"));
    helper.run("propose handed-over").prints("Proposed 1 commit");
}

#[test]
fn what_was_withdrawn_closed_or_reverted_does_not_come_back() {
    let (first, _, origin) = under_review();
    first.ok("answer retention '30 days' --sync");
    first.run("propose --withdraw").prints("Withdrew: answer q-retention");
    first.ok("sync");
    assert_eq!((first.pending().len(), proposals(&origin)), (1, String::new()));

    first.ok("record 'Which font?' Inter");
    first.ok("ask 'Which font?' --change work --sync");
    let forge = merge(&origin, ROLLING, "squash");
    forge.git("revert --no-edit HEAD");
    forge.git(&format!("push -q origin {BRANCH}"));
    first.ok("sync");
    assert_eq!(
        (first.position("'Which font?'"), first.tip(), proposals(&origin)),
        (None, origin.tip(), String::new())
    );

    first.ok("record 'Which port?' 80 --sync");
    origin.git(&format!("branch -D {ROLLING}"));
    first.ok("record 'Which size?' large");
    first.run("sync").prints("Proposed 1 commit").prints("a proposal that was closed");
    assert_eq!(origin.git(&format!("ls-tree --name-only {ROLLING}:wiki")), "size.md");
}

#[test]
fn a_protected_branch_takes_a_proposal_which_sync_does_not_slip_past() {
    let (first, _, origin) = Repo::with_question().team();
    first.ok("answer retention '30 days'");
    first.ok("record 'Which font?' Inter");
    first
        .run("propose logs --only retention")
        .prints("Proposed 1 commit on origin as oracle-proposal/logs");
    first.ok("teach retention --position '7 days' -m cost");
    first.run("sync").prints("sent 1").prints("Not merged yet: 2 commits of the proposal logs");
    assert_eq!(
        (origin.files_in("wiki"), origin.stored("queue/retention.md").ends_with("pending")),
        (vec!["wiki/font.md".to_owned()], true)
    );

    first.run("propose logs").prints("Proposed 2 commits");
    merge(&origin, "oracle-proposal/logs", "squash");
    first.run("sync").exits(0);
    assert_eq!((first.tip(), first.position(RETENTION)), (origin.tip(), Some("7 days".to_owned())));
    first.run("propose").exits(1).complains("nothing to propose");
}

#[test]
fn a_fork_reads_upstream_and_writes_only_where_it_is_told() {
    let (_, _, team) = Repo::with_question().team();
    let fork = team.clone_as("fork.git", "--bare --single-branch");
    let clone = fork.clone_as("clone", "");
    clone.git(&format!("remote add upstream {}", quoted(&team.url())));
    team.write_script("hooks/pre-receive", "#!/bin/sh\nexit 1\n");
    clone.ok("sync");
    clone.run("answer retention '30 days' --sync").exits(1).complains("oracle.pushRemote");
    assert_eq!(fork.git("for-each-ref --format=%(refname)"), "refs/heads/main");

    clone.git("config oracle.proposal first");
    clone.git("config oracle.pushRemote origin");
    clone.run("sync").exits(0).prints("on origin as");
    assert_eq!((proposals(&fork).as_str(), proposals(&team).as_str()), (ROLLING, ""));
}

#[test]
fn propose_prints_a_link_with_a_ready_description() {
    for (url, link) in [
        (
            "https://token@github.invalid/team/app.git",
            "https://github.invalid/team/app/compare/oracle-knowledge...oracle-proposal/logs?quick_pull=1&title=Added",
        ),
        (
            "git@gitlab.invalid:group/sub/app.git",
            "https://gitlab.invalid/group/sub/app/-/merge_requests/new?merge_request%5Bsource_branch%5D=oracle%2Dproposal%2Flogs",
        ),
    ] {
        let (first, _, origin) = Repo::with_question().team();
        first.git(&format!("config url.{}.insteadOf {url}", origin.url()));
        first.git(&format!("remote set-url origin {url}"));
        first.ok("answer retention '30 days'");
        first.run("propose logs").prints(link).prints("30%20days");
    }
}

#[test]
fn diff_shows_decisions_word_by_word() {
    let repo = Repo::with_question();
    repo.ok("answer retention 'Keep them for 30 days.'");
    repo.ok("record 'Which queue?' Kafka");
    let (first, ..) = repo.team();
    assert_eq!(first.ok("diff"), "");
    first.ok("teach retention --position 'Keep them for 90 days.' -m audits");
    first.ok("retire queue -m gone");
    first.ok("record 'Which font?' '<b>Inter</b>' --advisory");
    let expected = "Added font\n  Question: Which font?\n  Position: {+<b>Inter</b> (advisory)+}\n\n\
        Corrected retention\n  Question: How long do we keep audit logs?\n  Position: Keep them for [-30-] {+90+} days.\n  Reason: audits\n\n\
        Retired queue\n  Question: Which queue?\n  Position: [-Kafka-]\n  Reason: gone\n";
    assert_eq!(first.ok("diff"), expected);
    first
        .run("diff --format markdown")
        .prints("Keep them for <del>30</del> <ins>90</ins> days.")
        .prints("\\<b>Inter");
    assert_eq!(
        column(&first.json(&format!("diff {BRANCH}~2..{BRANCH}~"))["decisions"], "kind"),
        ["retired"]
    );
}

#[test]
fn an_unmerged_answer_is_called_that_and_teammates_see_it() {
    let (first, second, _) = under_review();
    first.run("answer retention '30 days' --sync").prints("(advisory until it is merged;");
    first.ok("record 'Which font?' Inter --sync");
    second.ok("sync");
    second
        .run("pending")
        .prints(&format!("Proposed: \"30 days\" by {AUTHOR}"))
        .prints("Proposed: \"Inter\"");
    second
        .run(&format!("ask {RETENTION}"))
        .prints("INSUFFICIENT")
        .prints("has proposed \"30 days\"");
    second
        .run("answer retention '7 days'")
        .exits(0)
        .complains("the two conflict if both are merged");
}
