//! The repositories that are measured. They are made once, and kept in the temporary folder: under
//! `target/` they would inherit this repository's own store.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use sha2::{Digest, Sha256};

use crate::prose::{Decision, decision};

pub const BRANCH: &str = "oracle-knowledge";
const WHO: &str = "Tester <tester@example.invalid>";
/// `teach` drains this many answers at a time, and a change asks about this many decisions.
const BATCH: usize = 25;

pub struct World(pub PathBuf);

/// Input for `git fast-import`.
#[derive(Default)]
pub struct Commits(String);

impl Commits {
    pub fn commit(&mut self, branch: &str, subject: &str) -> &mut Self {
        self.0 += &format!(
            "commit refs/heads/{branch}\ncommitter {WHO} 1798000000 +0000\ndata {}\n{subject}\n",
            subject.len()
        );
        self
    }

    /// On the tip that the repository has.
    pub fn next(branch: &str) -> Self {
        let mut commits = Self::default();
        commits.commit(branch, "Change").0 += &format!("from refs/heads/{branch}^0\n");
        commits
    }

    pub fn put(&mut self, path: &str, text: &str) -> &mut Self {
        self.0 += &format!("M 100644 inline {path}\ndata {}\n{text}\n", text.len());
        self
    }
}

impl World {
    pub fn command(&self, program: &str, arguments: &[&str]) -> Command {
        let mut command = Command::new(program);
        let home = self.0.with_file_name("home");
        command
            .args(arguments)
            .current_dir(&self.0)
            .env("HOME", &home)
            .env("XDG_DATA_HOME", home)
            .stdin(Stdio::null());
        command
    }

    /// `ORACLE_BIN` names another build to measure.
    pub fn oracle(&self, arguments: &[&str]) -> Command {
        let other = std::env::var("ORACLE_BIN");
        self.command(other.as_deref().unwrap_or(env!("CARGO_BIN_EXE_git-oracle")), arguments)
    }

    pub fn git(&self, arguments: &[&str]) -> String {
        crate::output(&mut self.command("git", arguments))
    }

    pub fn import(&self, commits: &Commits) {
        let mut git =
            self.command("git", &["fast-import", "--quiet"]).stdin(Stdio::piped()).spawn().unwrap();
        git.stdin.take().unwrap().write_all(commits.0.as_bytes()).unwrap();
        assert!(git.wait().unwrap().success());
    }

    pub fn drop_cache(&self) {
        let _ = fs::remove_dir_all(self.0.join(".git/oracle"));
    }

    fn named(name: &str) -> Self {
        Self(std::env::temp_dir().join("git-oracle-speed").join(name))
    }

    pub fn empty(name: &str) -> Self {
        let world = Self::named(name);
        let _ = fs::remove_dir_all(&world.0);
        fs::create_dir_all(&world.0).unwrap();
        world.git(&["init", "-q", "-b", "main"]);
        world.git(&["config", "user.name", "Tester"]);
        world.git(&["config", "user.email", "tester@example.invalid"]);
        world
    }

    /// As it was when it was made, whatever an earlier run has added.
    fn kept(name: &str, fill: impl FnOnce(&mut Commits)) -> Self {
        let world = Self::named(name);
        let made = world.0.join(".git/made");
        if !made.exists() {
            let world = Self::empty(name);
            let mut commits = Commits::default();
            commits.commit("main", "Start").put("README.md", "A project.\n");
            commits.commit(BRANCH, "init store: start").put("config.toml", "format = 1\n");
            fill(&mut commits);
            world.import(&commits);
            world.git(&["gc", "-q"]);
            fs::write(&made, world.git(&["for-each-ref", "--format=%(refname) %(objectname)"]))
                .unwrap();
        }
        for (name, tip) in
            fs::read_to_string(made).unwrap().lines().filter_map(|line| line.split_once(' '))
        {
            world.git(&["update-ref", name, tip]);
        }
        world
    }

    /// Each page was asked, answered, drained, and then consulted three times: five commits a page.
    pub fn pages(count: usize) -> Self {
        Self::kept(&format!("pages-{count}"), |commits| {
            for start in (0..count).step_by(BATCH) {
                let batch: Vec<Decision> = (start..start + BATCH).map(decision).collect();
                for one in &batch {
                    let path = format!("queue/{}.md", one.slug);
                    commits.commit(BRANCH, "ask").put(&path, &(block(one) + "- Answer: pending\n"));
                    commits.commit(BRANCH, "answer").put(
                        &path,
                        &format!("{}- Answer: {}\n{}", block(one), one.position, seal(one)),
                    );
                }
                commits.commit(BRANCH, "teach");
                for one in &batch {
                    commits.put(&format!("wiki/{}.md", one.slug), &page(one)).0 +=
                        &format!("D queue/{}.md\n", one.slug);
                }
                for (one, number) in batch.iter().cycle().zip(1..=3 * BATCH) {
                    let entry = format!(
                        "## Q{number}\n- Question: {}\n- Verdict: ANSWER\n- Position: {}\n- Cited: [[{}]]\n",
                        one.question, one.position, one.slug
                    );
                    commits.commit(BRANCH, "consult").put(
                        &format!("ledger/change-{start}/q{number}-{}.md", id(&[&entry])),
                        &entry,
                    );
                }
            }
        })
    }

    /// `adrs` decision records among `files` files.
    pub fn records(adrs: usize, files: usize) -> Self {
        Self::kept(&format!("records-{adrs}-{files}"), |commits| {
            commits.commit("main", "Add").put(".adr-dir", "doc/adr\n");
            for number in 0..adrs {
                commits.put(&adr_path(number), &decision(number).adr());
            }
            for number in adrs..files {
                commits.put(
                    &format!("src/m{}/p{}/f{number}.rs", number % 40, number % 37),
                    &format!("fn f{number}() {{}}\n"),
                );
            }
        })
    }
}

pub fn adr_path(number: usize) -> String {
    format!("doc/adr/{:04}-{}.md", number + 1, decision(number).slug)
}

pub fn page(one: &Decision) -> String {
    format!("# {}\n\n{}\n\n## Record\n\n{}{}", one.question, one.position, header(one), seal(one))
}

pub fn block(one: &Decision) -> String {
    format!("## q-{}\n- Question: {}\n{}", one.slug, one.question, header(one))
}

fn header(one: &Decision) -> String {
    format!(
        "- Id: {}\n- Asked: 2026-12-23 shop\n- Options: {}\n",
        id(&[&one.slug]),
        one.options.join(" | ")
    )
}

fn seal(one: &Decision) -> String {
    format!(
        "- Decided: 2026-12-23 {WHO}\n- Version: {}\n",
        id(&[&format!("binding {}", one.position)])
    )
}

/// As `docs/reference/format.md` defines it.
fn id(parts: &[&str]) -> String {
    let digest = Sha256::digest(
        parts.iter().map(|part| format!("{}:{part}", part.len())).collect::<String>(),
    );
    digest[..10]
        .iter()
        .map(|byte| char::from(b"0123456789abcdefghjkmnpqrstvwxyz"[usize::from(byte % 32)]))
        .collect()
}
