//! Whole processes beside git's own, as ratios in one run: `cargo bench [-- <section>…]`.
#![expect(clippy::print_stdout)]

mod bases;
mod check;
mod prose;
mod search;
mod worlds;

use std::process::Command;
use std::time::{Duration, Instant};

use serde_json::json;

use prose::decision;
use worlds::{BRANCH, Commits, World, adr_path, block, page};

const SECTIONS: [(&str, fn()); 12] = [
    ("ask", ask),
    ("search", search::search),
    ("embed", search::embed),
    ("change", change),
    ("build", build),
    ("answer", answer),
    ("hooks", hooks),
    ("check", check::check),
    ("bases", bases::bases),
    ("daily", daily),
    ("upkeep", upkeep),
    ("site", site),
];
const ROUNDS: usize = 21;
/// Of middling frequency, as a word that someone would search for.
const WORD: &str = "gateway";

fn main() {
    let wanted: Vec<String> =
        std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    println!("| What | Time | Against | Ratio | Target |\n|---|---|---|---|---|");
    for (_, section) in SECTIONS
        .iter()
        .filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|wanted| wanted == name))
    {
        section();
    }
}

fn output(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().trim_end().to_owned()
}

fn time(mut command: Command) -> Duration {
    let start = Instant::now();
    output(&mut command);
    start.elapsed()
}

/// The median of each of `round`'s times. They take turns, so that a busy moment slows them all.
fn medians<const N: usize>(
    rounds: usize,
    round: impl FnMut(usize) -> [Duration; N],
) -> [Duration; N] {
    let all: Vec<[Duration; N]> = (0..rounds).map(round).collect();
    std::array::from_fn(|index| {
        let mut times: Vec<Duration> = all.iter().map(|times| times[index]).collect();
        times.sort();
        times[rounds / 2]
    })
}

fn report(what: &str, ours: Duration, rival: &str, theirs: Duration, target: Option<f64>) {
    let ratio = ours.as_secs_f64() / theirs.as_secs_f64();
    let mark = if target.is_some_and(|target| ratio > target) { "**" } else { "" };
    let target = target.map(|target| target.to_string()).unwrap_or_default();
    println!("| {what} | {ours:.1?} | {rival}, {theirs:.1?} | {mark}{ratio:.3}{mark} | {target} |");
}

/// By turns a question that is decided, and one that is not.
fn question(world: &World, round: usize) -> Command {
    let asked = decision(if round.is_multiple_of(2) { round } else { 1_000_000 + round });
    world.oracle(&[
        "ask",
        "--no-queue",
        &asked.question,
        "-o",
        &asked.options[0],
        "-o",
        &asked.options[1],
    ])
}

fn warm(world: World) -> World {
    assert!(output(&mut question(&world, 0)).starts_with("ANSWER"));
    world
}

fn world(kind: &str, count: usize) -> World {
    if kind == "pages" { World::pages(count) } else { World::records(count, count) }
}

/// The ledgers are left out, which makes git's task the smaller.
fn grep(world: &World, kind: &str) -> Command {
    let [branch, folder] = if kind == "pages" { [BRANCH, "wiki"] } else { ["main", "doc"] };
    world.command("git", &["grep", "-i", WORD, branch, "--", folder])
}

fn ask() {
    for kind in ["pages", "ADRs"] {
        let small = warm(world(kind, 100));
        for count in
            [1_000, 10_000, 100_000].into_iter().filter(|count| kind == "ADRs" || *count < 100_000)
        {
            let large = warm(world(kind, count));
            let what = format!("`ask`, {count} {kind}");
            let [ours, at_100] = medians(2 * ROUNDS, |round| {
                [time(question(&large, round)), time(question(&small, round))]
            });
            let [git] = medians(5, |_| [time(grep(&large, kind))]);
            report(
                &what,
                ours,
                "`git grep`",
                git,
                [(10_000, 0.1), (100_000, 0.03)]
                    .iter()
                    .find(|(at, _)| *at == count)
                    .map(|(_, target)| *target),
            );
            match (kind, count) {
                (_, 10_000) => report(&what, ours, "itself at 100", at_100, Some(2.0)),
                (_, 100_000) => {
                    println!(
                        "| {what}, peak memory | {} | | | 64 MB |",
                        peak_memory(&large, |round| question(&large, round))
                    )
                }
                _ => {}
            }
            if (kind, count) == ("ADRs", 10_000) {
                against_adrs(&large, &what, ours);
            }
        }
    }
}

/// Through GNU time.
fn peak_memory(world: &World, command: impl Fn(usize) -> Command) -> String {
    let peak = |round| {
        let asking = command(round);
        let measured = world
            .command("time", &["-f", "%M"])
            .arg(asking.get_program())
            .args(asking.get_args())
            .output()
            .ok()?;
        String::from_utf8(measured.stderr).ok()?.lines().last()?.parse::<u64>().ok()
    };
    (0..ROUNDS)
        .map(peak)
        .max()
        .flatten()
        .map_or("not measured: it needs GNU time".to_owned(), |kilobytes| {
            format!("{} MB", kilobytes / 1024)
        })
}

fn against_adrs(world: &World, what: &str, ours: Duration) {
    if world.command("adrs", &["--version"]).output().is_err() {
        return println!("| {what} | | `adrs search`: not measured; `cargo install adrs` | | |");
    }
    world.git(&["reset", "-q", "--hard"]);
    report(
        what,
        ours,
        "`adrs search`",
        medians(3, |_| [time(world.command("adrs", &["search", WORD]))])[0],
        None,
    );
}

fn change() {
    let code = warm(World::records(1_000, 100_000));
    let store = warm(World::pages(10_000));
    let edit =
        |world: &World, what: &str, branch: &str, file: &dyn Fn(usize) -> (String, String)| {
            let [first, again] = medians(ROUNDS, |round| {
                let (path, text) = file(round + 50);
                world.import(Commits::next(branch).put(&path, &text));
                [time(question(world, round)), time(question(world, round))]
            });
            report(&format!("First `ask` after {what}"), first, "warm", again, Some(3.0));
        };
    edit(&code, "a code commit, 100000 files", "main", &|number| {
        ("src/m1/p1/new.rs".to_owned(), format!("// {number}\n"))
    });
    edit(&code, "one ADR changed, 100000 files", "main", &|number| {
        (adr_path(number), decision(number).adr() + "It is settled.\n")
    });
    edit(&store, "one of 10000 pages changed", BRANCH, &|number| {
        (
            format!("wiki/{}.md", decision(number).slug),
            page(&decision(number)).replace("never waits", "may wait"),
        )
    });
}

fn build() {
    for (kind, count) in
        [("pages", 1_000), ("pages", 10_000), ("ADRs", 1_000), ("ADRs", 10_000), ("ADRs", 100_000)]
    {
        let world = world(kind, count);
        let [ours, git] = medians(if count > 10_000 { 1 } else { 3 }, |round| {
            world.drop_cache();
            [time(question(&world, round)), time(grep(&world, kind))]
        });
        let target = if kind == "pages" { 5.0 } else { 10.0 };
        report(&format!("Indexing {count} {kind}"), ours, "`git grep`", git, Some(target));
        if kind == "pages" {
            let history = time(world.command("git", &["log", "--raw", "--format=%H", BRANCH]));
            report("The same", ours, "`git log --raw`", history, None);
        }
        let files = world.0.join(".git/oracle").read_dir().unwrap();
        let bytes: u64 = files.map(|file| file.unwrap().metadata().unwrap().len()).sum();
        println!("| Its cache | {} MB | | | |", bytes / 1_000_000);
        if (kind, count) == ("ADRs", 10_000) {
            world.drop_cache();
            let start = Instant::now();
            std::thread::scope(|scope| {
                (0..8)
                    .map(|round| question(&world, round))
                    .for_each(|asking| drop(scope.spawn(|| time(asking))))
            });
            report("The same, for 8 callers at once", start.elapsed(), "one", ours, None);
        }
    }
}

fn answer() {
    let large = warm(World::pages(10_000));
    let new = World::empty("new");
    output(&mut new.oracle(&["init"]));
    let [ours, plumbing, when_new] = medians(ROUNDS, |round| {
        [one_answer(&large, round), by_plumbing(&large, round), one_answer(&new, round)]
    });
    let what = "`answer`, 10000 pages and 50000 commits";
    report(what, ours, "git's plumbing", plumbing, Some(1.0));
    report(what, ours, "itself on a new store", when_new, Some(1.5));
}

fn one_answer(world: &World, round: usize) -> Duration {
    let asked = decision(2_000_000 + round);
    output(&mut world.oracle(&["ask", &asked.question, "--slug", &asked.slug]));
    time(world.oracle(&["answer", &asked.slug, &asked.position]))
}

/// One file added to the branch, through a temporary index. Git syncs none of it to disk.
fn by_plumbing(world: &World, round: usize) -> Duration {
    let file = world.0.join(".git/answer.md");
    std::fs::write(&file, page(&decision(3_000_000 + round))).unwrap();
    let git = |arguments: &[&str]| {
        output(world.command("git", arguments).env("GIT_INDEX_FILE", ".git/plumbing-index"))
    };
    let start = Instant::now();
    git(&["read-tree", &format!("{BRANCH}:wiki")]);
    git(&[
        "update-index",
        "--add",
        "--cacheinfo",
        &format!("100644,{},new.md", git(&["hash-object", "-w", ".git/answer.md"])),
    ]);
    git(&[
        "update-ref",
        "refs/heads/plumbing",
        &git(&["commit-tree", &git(&["write-tree"]), "-p", BRANCH, "-m", "answer"]),
    ]);
    start.elapsed()
}

fn hooks() {
    let world = warm(World::pages(10_000));
    for round in 0..3 {
        output(&mut world.oracle(&["ask", &decision(4_000_000 + round).question]));
    }
    let run = output(&mut world.oracle(&["run", "start", "--intent", "Measure."]));
    let call = r#"{"command": "cd . && git status 2>/dev/null"}"#;
    let [git, hook, gate] = medians(5 * ROUNDS, |_| {
        let gate = world.oracle(&["gate", "--run", &run, "--tool", "Bash", "--input", call]);
        [world.command("git", &["rev-parse", "HEAD"]), world.oracle(&["hook", "pre-commit"]), gate]
            .map(time)
    });
    report("`hook pre-commit`, 10000 pages", hook, "`git rev-parse HEAD`", git, Some(2.0));
    report("`gate`, an allowed call", gate, "`git rev-parse HEAD`", git, Some(3.0));
    agent_hooks(&world);
}

/// Each round is a new session. Its prompt and its edit are about a decision, so both search.
fn agent_hooks(world: &World) {
    let hook = |round: usize, mut event: serde_json::Value| {
        event["session_id"] = format!("{}-{round}", std::process::id()).into();
        event["cwd"] = json!(world.0);
        let path = world.0.with_extension("event");
        std::fs::write(&path, event.to_string()).unwrap();
        let mut command = world.oracle(&["hook", "claude"]);
        command.stdin(std::fs::File::open(path).unwrap());
        time(command)
    };
    let [git, start, prompt, edit] = medians(5 * ROUNDS, |round| {
        let written = decision(1_000 + round).position;
        let edit = json!({"file_path": world.0.join("src/main.py"), "new_string": written});
        [
            time(world.command("git", &["rev-parse", "HEAD"])),
            hook(round, json!({"hook_event_name": "SessionStart", "source": "startup"})),
            hook(
                round,
                json!({"hook_event_name": "UserPromptSubmit", "prompt": decision(round).question}),
            ),
            hook(
                round,
                json!({"hook_event_name": "PostToolUse", "tool_name": "Edit", "tool_input": edit}),
            ),
        ]
    });
    let rival = "`git rev-parse HEAD`";
    report("An agent's hook at the start", start, rival, git, Some(20.0));
    report("On a prompt", prompt, rival, git, None);
    report("On an edit", edit, rival, git, Some(10.0));
}

/// Each daily command in a store, and in one with ten times the pending questions or the pages.
fn daily() {
    let with_pending = |count: usize| {
        let world = World::empty(&format!("pending-{count}"));
        let mut commits = Commits::default();
        commits.commit(BRANCH, "init").put("config.toml", "format = 1\n");
        for one in (0..count).map(|number| decision(5_000_000 + number)) {
            commits
                .commit(BRANCH, "ask")
                .put(&format!("queue/{}.md", one.slug), &(block(&one) + "- Answer: pending\n"));
        }
        world.import(&commits);
        world
    };
    let sizes = [
        ("2000 pending", [200, 2_000].map(with_pending)),
        ("10000 pages", [1_000, 10_000].map(World::pages)),
    ];
    for (size, worlds) in sizes {
        for world in &worlds {
            let remote = world.0.with_extension("git");
            let _ = std::fs::remove_dir_all(&remote);
            world.git(&["clone", "-q", "--bare", ".", remote.to_str().unwrap()]);
            world.git(&["config", "remote.origin.url", remote.to_str().unwrap()]);
        }
        // `pending` and `list` print a line for each.
        for command in [
            "ask",
            "answer",
            "record",
            "lookup",
            "hook pre-commit",
            "status",
            "sync",
            "pending",
            "list",
        ] {
            let [small, large] = medians(9, |round| {
                let one = decision(6_000_000 + round);
                let other = decision(7_000_000 + round);
                let arguments = match command {
                    "ask" => vec![command, &one.question, "--slug", &one.slug],
                    "answer" => vec![command, &one.slug, &one.position],
                    "record" => vec![command, &other.question, &other.position],
                    "lookup" => vec![command, &one.question],
                    _ => command.split(' ').collect(),
                };
                worlds.each_ref().map(|world| time(world.oracle(&arguments)))
            });
            report(&format!("`{command}`, {size}"), large, "a tenth of that", small, None);
        }
        for world in &worlds {
            world.git(&["config", "--remove-section", "remote.origin"]);
            world
                .git(&["for-each-ref", "--format=%(refname)", "refs/remotes", "refs/oracle"])
                .lines()
                .for_each(|name| drop(world.git(&["update-ref", "-d", name])));
        }
    }
}

/// With one binding record for each ten stored decisions.
fn site() {
    let [small, large] = [1_000, 10_000].map(|count| {
        let world = World::pages(count);
        let mut records = Commits::next("main");
        (count..count + count / 10).for_each(|number| {
            records.put(&adr_path(number), &decision(number).adr());
        });
        world.import(&records);
        let world = warm(world);
        let [site, audit, git] = medians(3, |_| {
            output(&mut world.command("rm", &["-rf", ".git/out"]));
            [
                world.oracle(&["site", "--out", ".git/out"]),
                world.oracle(&["audit"]),
                grep(&world, "pages"),
            ]
            .map(time)
        });
        let target = (count == 10_000).then_some(30.0);
        report(&format!("`site`, {count} pages"), site, "`git grep`", git, target);
        report(&format!("`audit`, {count} pages"), audit, "`git grep`", git, target);
        [site, audit]
    });
    report("`site`, 10000 pages", large[0], "itself at 1000", small[0], Some(12.0));
    report("`audit`, 10000 pages", large[1], "itself at 1000", small[1], Some(12.0));
}

/// Ten thousand real operations, with no `git gc` but what they set off themselves.
fn upkeep() {
    let world = World::empty("upkeep");
    let new = World::empty("new");
    [&world, &new].iter().for_each(|world| drop(output(&mut world.oracle(&["init"]))));
    for number in 0..4_900 {
        one_answer(&world, number);
        if number % 24 == 23 {
            output(&mut world.oracle(&["teach"]));
        }
    }
    let [ours, when_new] =
        medians(ROUNDS, |round| [&world, &new].map(|world| one_answer(world, 5_000 + round)));
    let what = format!("after {} operations", world.git(&["rev-list", "--count", BRANCH]));
    report(&format!("`answer`, {what}"), ours, "itself on a new store", when_new, Some(1.5));
    let counts = world.git(&["count-objects", "-v"]);
    let count = |key: &str| {
        counts.lines().find_map(|line| line.strip_prefix(key)?.parse::<u64>().ok()).unwrap()
    };
    println!(
        "| Objects, {what} | {} MB, {} of them loose | | | |",
        (count("size: ") + count("size-pack: ")) / 1024,
        count("count: ")
    );
}
