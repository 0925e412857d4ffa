//! The commands of the README and the tutorial print what those say they print.

use crate::harness::*;

/// The commands of a page's `console` blocks, each with its output.
fn steps(page: &str) -> Vec<String> {
    let page = page.replace('\r', "");
    let blocks = page.split("```console").skip(1).map(|block| block.split_once("```").unwrap().0);
    blocks.flat_map(|block| block.split("\n$ ").skip(1)).map(str::to_owned).collect()
}

#[test]
fn the_tutorial_runs_as_written() {
    let steps = steps(include_str!("../../../docs/guide.md"));
    assert!(steps.len() >= 10);
    follow(&Repo::empty_folder(), &steps);
}

#[test]
fn the_page_on_checking_runs_as_written() {
    let steps = steps(include_str!("../../../docs/guide/checking.md"));
    assert_eq!(steps.len(), 4);
    follow(&Repo::empty_folder(), &steps);
}

#[test]
fn the_readmes_transcript_is_real() {
    let steps = steps(include_str!("../../../README.md"));
    assert_eq!(steps.len(), 4);
    follow(&Repo::without_store(), &steps);
}

/// `tests/install.sh` names the folder of a binary that it has installed in `INSTALLED`.
fn follow(folder: &Repo, steps: &[String]) {
    let installed = "PATH=${INSTALLED:+$INSTALLED:}$PATH";
    for step in steps {
        let step = step.replace("\\\n", "");
        let (command, expected) = step.split_once('\n').unwrap_or((&step, ""));
        let run =
            Run::of(folder.command("sh").args(["-c", &format!("{installed}; {command} 2>&1")]));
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
