//! The commands of `docs/tutorial.md` print what it says they print.

use crate::harness::*;

#[test]
fn the_tutorial_runs_as_written() {
    let tutorial = include_str!("../../docs/tutorial.md").replace('\r', "");
    let blocks =
        tutorial.split("```console").skip(1).map(|block| block.split_once("```").unwrap().0);
    let steps: Vec<&str> = blocks.flat_map(|block| block.split("\n$ ").skip(1)).collect();
    assert!(steps.len() > 10);
    let folder = Repo::empty_folder();
    for step in steps {
        let step = step.replace("\\\n", "");
        let (command, expected) = step.split_once('\n').unwrap_or((&step, ""));
        let run = Run::of(folder.command("sh").args(["-c", &format!("{command} 2>&1")]));
        let (printed, expected): (Vec<&str>, Vec<&str>) =
            (run.stdout.lines().collect(), expected.lines().collect());
        // An ellipsis stands for what differs from run to run, such as a date.
        let fits = |(line, wanted): (&&str, &&str)| {
            wanted.split_once('…').map_or(line == wanted, |(start, _)| line.starts_with(start))
        };
        assert!(
            printed.len() == expected.len() && printed.iter().zip(&expected).all(fits),
            "{command}\n{}",
            run.stdout
        );
    }
}
