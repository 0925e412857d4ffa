//! `ask` with twenty bases, beside the same with one.

use crate::prose::decision;
use crate::worlds::{Commits, World};
use crate::{ROUNDS, medians, output, report, time};

const BASES: usize = 20;
const RECORDS: usize = 50;

pub fn bases() {
    let bases: Vec<World> = (0..BASES).map(base).collect();
    let members = [1, BASES].map(|count| {
        let member = World::empty(&format!("member-{count}"));
        member.git(&["commit", "-q", "--allow-empty", "-m", "Start"]);
        output(&mut member.oracle(&["init"]));
        for base in &bases[..count] {
            member.git(&[
                "config",
                "--add",
                "oracle.base",
                &format!("file://{}", base.0.display()),
            ]);
        }
        output(&mut member.oracle(&["sync"]));
        member
    });
    let ask = |member: &World| member.oracle(&["ask", "--no-queue", &question(0)]);
    members.iter().for_each(|member| assert!(output(&mut ask(member)).starts_with("ANSWER")));
    let [one, many] = medians(ROUNDS, |_| members.each_ref().map(|member| time(ask(member))));
    report(
        &format!("`ask`, {BASES} bases of {RECORDS} records"),
        many,
        "itself with one",
        one,
        Some(2.0),
    );
}

fn question(base: usize) -> String {
    format!("Which port does the team{base} service listen on?")
}

/// It has records, and a store with one answer.
fn base(number: usize) -> World {
    let world = World::empty(&format!("base-{number}"));
    let mut commits = Commits::default();
    commits.commit("main", "Start");
    for record in 0..RECORDS {
        let text = decision(number * RECORDS + record).adr();
        commits.put(&format!("doc/adr/{:04}-record.md", record + 1), &text);
    }
    world.import(&commits);
    output(&mut world.oracle(&["init"]));
    output(&mut world.oracle(&["record", &question(number), "Port 8080"]));
    world
}
