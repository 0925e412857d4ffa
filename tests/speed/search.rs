//! The search model at work, by processor time, which is read from Linux's `/proc`.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::json;

use crate::prose::decision;
use crate::worlds::{Commits, World};
use crate::{ROUNDS, grep, medians, output, peak_memory, report};

const TICK: Duration = Duration::from_millis(10);

pub fn search() {
    let Ok(model) = std::env::var("SEARCH_MODEL") else {
        return println!(
            "| Search by meaning | not measured: SEARCH_MODEL names no folder | | | |"
        );
    };
    let world = World::pages(10_000);
    world.git(&["config", "oracle.search.model", &model]);
    output(&mut world.oracle(&["status"]));
    let start = Instant::now();
    let embedded = output(&mut world.oracle(&["setup", "search"]));
    println!("| {} | {:.1?} | | | |", embedded.lines().last().unwrap(), start.elapsed());

    let question = |round: usize| decision(1_000_000 + round).question;
    let lookup = |round| world.oracle(&["lookup", &question(round)]);
    let [mut ours, mut git] = [Duration::ZERO; 2];
    for round in 0..ROUNDS {
        ours += processor_time(lookup(round)) / ROUNDS as u32;
        git += processor_time(grep(&world, "pages")) / ROUNDS as u32;
    }
    report("`lookup`, 10000 pages, processor time", ours, "`git grep`", git, Some(1.0));
    println!("| `lookup`, peak memory | {} | | | 300 MB |", peak_memory(&world, lookup));

    let mut server =
        world.oracle(&["mcp"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let id = server.id().to_string();
    let mut replies = BufReader::new(server.stdout.take().unwrap()).lines();
    let mut call = |round| {
        let meta = json!({"io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {}});
        let params =
            json!({"name": "lookup", "arguments": {"question": question(round)}, "_meta": meta});
        let request =
            json!({"jsonrpc": "2.0", "id": round, "method": "tools/call", "params": params});
        writeln!(server.stdin.as_ref().unwrap(), "{request}").unwrap();
        assert!(replies.next().unwrap().unwrap().contains("citation"));
    };
    call(ROUNDS);
    let before = ticks(&id, 11);
    (0..ROUNDS).for_each(call);
    report(
        "The same in the MCP server",
        (ticks(&id, 11) - before) / ROUNDS as u32,
        "`git grep`",
        git,
        Some(1.0),
    );
    let status = std::fs::read_to_string(format!("/proc/{id}/status")).unwrap();
    let peak = status.split_whitespace().skip_while(|word| *word != "VmHWM:").nth(1).unwrap();
    println!(
        "| The MCP server, peak memory | {} MB | | | 300 MB |",
        peak.parse::<u64>().unwrap() / 1024
    );
    server.stdin.take();
    server.wait().unwrap();
}

/// Against onnxruntime, with the same model as `ONNX_MODEL`. `onnx_embed.py` names what Python needs.
pub fn embed() {
    const PASSAGES: usize = 300;
    let [Ok(model), Ok(onnx)] = ["SEARCH_MODEL", "ONNX_MODEL"].map(std::env::var) else {
        return println!(
            "| Embedding | not measured: it needs SEARCH_MODEL and ONNX_MODEL | | | |"
        );
    };
    // From one sentence to the greatest length. Under no heading, a passage is embedded as it stands.
    let text = |number| {
        let one = decision(number);
        [one.question, one.position, one.context][..=number % 3].join(" ") + "\n"
    };
    let texts: Vec<String> = (0..PASSAGES).map(text).collect();
    let world = World::empty("embed");
    let mut commits = Commits::default();
    world.import(commits.commit("main", "Add").put("AGENTS.md", &texts.join("\n")));
    world.git(&["config", "oracle.search.model", &model]);
    let lines = world.0.with_extension("txt");
    std::fs::write(&lines, texts.concat()).unwrap();

    let [ours, theirs] = medians(3, |_| {
        world.drop_cache();
        assert_eq!(backlog(&world), PASSAGES);
        let ours = processor_time(world.oracle(&["setup", "search"]));
        assert_eq!(backlog(&world), 0);
        let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/speed/onnx_embed.py");
        let tokenizer = format!("{model}/tokenizer.json");
        let seconds = output(Command::new("python3").args([script, &onnx, &tokenizer]).arg(&lines));
        [ours, Duration::from_secs_f64(seconds.parse().unwrap())]
    });
    let what = format!("Embedding {PASSAGES} passages, processor time");
    report(&what, ours, "onnxruntime", theirs, Some(1.5));
}

fn backlog(world: &World) -> serde_json::Value {
    let status = output(&mut world.oracle(&["status", "--json"]));
    serde_json::from_str::<serde_json::Value>(&status).unwrap()["search"]["backlog"].take()
}

fn processor_time(mut command: Command) -> Duration {
    let before = ticks("self", 13);
    output(&mut command);
    ticks("self", 13) - before
}

/// User and system time together: a process's own from `field` 11, and its children's from 13.
fn ticks(process: &str, field: usize) -> Duration {
    let stat = std::fs::read_to_string(format!("/proc/{process}/stat")).unwrap();
    let fields = stat.rsplit(") ").next().unwrap().split(' ').skip(field).take(2);
    TICK * fields.map(|ticks| ticks.parse::<u32>().unwrap()).sum::<u32>()
}
