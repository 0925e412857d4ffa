//! Help, the man page, colour, pipes and upkeep.

use std::process::Stdio;

use crate::harness::*;

#[test]
fn help_is_grouped_and_each_command_has_examples() {
    let folder = Repo::empty_folder();
    let screen = folder.ok("-h");
    assert!(
        screen.lines().count() <= 24 && screen.lines().all(|line| line.len() <= 80),
        "{screen}"
    );
    assert_lacks(&screen, "envelope");
    folder.run("--all").exits(0).prints("Every day:\n  ask ").prints("  envelope ");
    folder.run("run exec --help").exits(0).prints("Examples:\n  git oracle run exec --intent");
    folder.run("anser").exits(2).complains("answer").complains("try '-h'");
}

#[test]
fn the_man_page_and_completions_go_in_the_users_folders_and_come_out_again() {
    let folder = Repo::empty_folder();
    let data = folder.beside("home/data");
    for (target, path, part) in [
        ("man", "man/man1/git-oracle.1", "git oracle run exec"),
        ("completions --shell fish", "fish/vendor_completions.d/git-oracle.fish", "check-verdict"),
    ] {
        folder.run(&format!("setup {target}")).exits(0).prints(path);
        assert_has(&data.read(path), part);
        assert_eq!(folder.ok(&format!("setup {target} --print")), data.read(path));
        folder.ok(&format!("setup {target} --remove"));
        assert!(!data.path.join(path).exists());
    }
}

#[test]
fn any_setup_installs_the_man_page() {
    let repo = Repo::new();
    let page = repo.beside("home/data").path.join("man/man1/git-oracle.1");
    repo.ok("setup git --dry-run");
    assert!(!page.exists());
    repo.ok("setup git");
    assert!(page.exists());
}

#[test]
#[ignore = "needs bash"]
fn bash_completes_after_git_oracle() {
    let script = "eval \"$(git oracle setup completions --shell bash --print)\"
        COMP_WORDS=(git oracle run exec --res) COMP_CWORD=4; _git_oracle; echo $COMPREPLY";
    Run::of(Repo::empty_folder().command("bash").args(["-c", script])).prints("--resume");
}

#[test]
fn a_command_that_finds_nothing_says_so_on_stderr() {
    let repo = Repo::new();
    for line in [
        "pending",
        "list",
        "list --brief font",
        "audit",
        "relevant",
        "run list",
        "diff oracle-knowledge..oracle-knowledge",
    ] {
        let run = repo.run(line).exits(0);
        assert!(run.stdout.is_empty() && run.stderr.starts_with("no"), "{run:#?}");
        assert_eq!(repo.run(&format!("{line} --json")).stderr, "");
    }
}

#[test]
fn a_closed_pipe_is_quiet() {
    let repo = Repo::with_answer();
    for line in ["log", "-h", "setup man --print", "status --json"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        assert_eq!(
            Run::of(repo.oracle(line).stdout(writer).stderr(Stdio::piped())).stderr,
            "",
            "{line}"
        );
    }
}

#[cfg(unix)]
#[test]
fn colour_is_for_a_terminal_only() {
    let repo = Repo::with_answer();
    let line = format!("ask {RETENTION}");
    assert_lacks(&repo.ok(&line), "\u{1b}");
    for no_colour in [false, true] {
        let mut command = repo.oracle(&line);
        command
            .env("TERM", "xterm")
            .env_remove("NO_COLOR")
            .envs(no_colour.then_some(("NO_COLOR", "1")));
        let output =
            rexpect::session::spawn_command(command, Some(60_000)).unwrap().exp_eof().unwrap();
        assert_eq!(output.contains('\u{1b}'), !no_colour, "{output:?}");
    }
}

#[test]
fn status_shows_whether_the_oracle_pays_off() {
    let repo = Repo::with_answer();
    repo.ok(&format!("ask {RETENTION} --change export"));
    Run::of(
        repo.oracle("ask 'Which port?' --change export")
            .env("GIT_AUTHOR_DATE", "2001-01-01T12:00:00Z"),
    )
    .exits(0);
    repo.run("status")
        .prints("Longest wait: ")
        .prints("Consulted: 2 questions in the ledgers; 1 answered without a person");
    assert!(repo.json("status")["pending_days"].as_i64().unwrap() > 9000);
}

#[test]
fn writes_set_off_gits_own_maintenance() {
    let repo = Repo::new();
    (0..3000).for_each(|number| repo.write(&format!("loose/{number}"), number.to_string()));
    repo.git("add loose");
    let is_packed = || !repo.git("count-objects -v").contains("\npacks: 0");
    repo.git("config gc.auto 256");
    repo.git("config maintenance.autoDetach false");
    assert!(!is_packed());
    repo.ok("ask 'Which port?'");
    let mut looks =
        std::iter::repeat_with(|| std::thread::sleep(std::time::Duration::from_millis(100)))
            .take(1200);
    assert!(looks.any(|()| is_packed()));
}
