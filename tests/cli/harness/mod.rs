//! Scratch repositories that see nothing of the user's configuration.

mod gated_run;
mod reader;
#[cfg(unix)]
mod terminal;

use std::ffi::OsStr;
use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::Arc;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread::JoinHandle;

use serde_json::Value;
use tempfile::TempDir;

pub use gated_run::{ENVELOPE, GatedRun};
pub use reader::{calls, script};
#[cfg(unix)]
pub use terminal::Terminal;

pub const BINARY: &str = env!("CARGO_BIN_EXE_git-oracle");
pub const BRANCH: &str = "oracle-knowledge";
pub const AUTHOR: &str = "First Tester <first@example.invalid>";
pub const RETENTION: &str =
    "'How long do we keep audit logs?' -o '30 days' -o '90 days' -o '7 days'";

/// A folder in a sandbox with a home of its own. It is a repository unless a test says otherwise.
#[derive(Clone)]
pub struct Repo {
    sandbox: Arc<TempDir>,
    clock: Arc<OnceLock<AtomicUsize>>,
    pub path: PathBuf,
}

#[derive(Debug)]
pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Repo {
    pub fn empty_folder() -> Self {
        let sandbox = Arc::new(TempDir::new().unwrap());
        let root = Self { path: sandbox.path().to_owned(), sandbox, clock: Arc::default() };
        let config = "[user]\nname = First Tester\nemail = first@example.invalid\n[init]\ndefaultBranch = main\n";
        root.write("home/.gitconfig", config);
        root.beside("project")
    }

    pub fn without_store() -> Self {
        let repo = Self::empty_folder();
        repo.git("init -q");
        repo.commit(&[("README.md", "A project.\n")]);
        repo
    }

    pub fn new() -> Self {
        let repo = Self::without_store();
        repo.ok("init");
        repo
    }

    /// With `RETENTION` pending as `q-retention`.
    pub fn with_question() -> Self {
        let repo = Self::new();
        repo.ok(&format!("ask {RETENTION} -r '30 days' --slug retention"));
        repo
    }

    /// With `RETENTION` answered "30 days".
    pub fn with_answer() -> Self {
        let repo = Self::with_question();
        repo.ok("answer retention '30 days'");
        repo
    }

    /// `code/` of a folder in `testrepos/` as the main branch, and `store/` as the knowledge branch.
    pub fn from_fixture(name: &str) -> Self {
        let repo = Self::without_store();
        copy_folder(&fixture(name).join("code"), &repo.path);
        repo.commit(&[]);
        let store = repo.beside("store");
        store.git(&format!("init -q -b {BRANCH}"));
        copy_folder(&fixture(name).join("store"), &store.path);
        store.commit(&[]);
        repo.git(&format!("fetch -q ../store {BRANCH}:{BRANCH}"));
        repo
    }

    /// Another folder of the same sandbox.
    pub fn beside(&self, name: &str) -> Self {
        let path = self.sandbox.path().join(name);
        fs::create_dir_all(&path).unwrap();
        Self { path, ..self.clone() }
    }

    /// A new bare `origin` that holds every branch.
    pub fn publish(&self) -> Self {
        let origin = self.beside("origin.git");
        origin.git("init -q --bare");
        self.git("remote add origin ../origin.git");
        self.git("push -q --all origin");
        origin
    }

    /// This repository as `origin`'s first clone, then a second clone by another person, and `origin`.
    pub fn team(self) -> (Self, Self, Self) {
        let origin = self.beside("origin.git");
        origin.git("init -q --bare");
        self.git(&format!("remote add origin {}", quoted(&origin.url())));
        self.git("push -q origin main");
        self.ok("sync");
        let second = origin.clone_as("second", "");
        second.git("config user.name 'Second Tester'");
        second.git("config user.email second@example.invalid");
        (self, second, origin)
    }

    pub fn clone_as(&self, name: &str, flags: &str) -> Self {
        let clone = self.beside(name);
        clone.git(&format!("clone -q {flags} {} .", quoted(&self.url())));
        clone
    }

    pub fn url(&self) -> String {
        format!("file://{}", self.path.display())
    }

    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        for (name, _) in std::env::vars_os().filter(|(name, _)| {
            ["GIT_", "GITHUB_", "GITLAB_", "CI_", "CLAUDE", "CODEX_", "COPILOT_", "CURSOR_", "GEMINI_", "HF_", "XDG_"]
                .iter()
                .any(|start| name.to_string_lossy().starts_with(start))
// So that the whole suite can be run on reftable, or on SHA-256.
&& !name.to_string_lossy().starts_with("GIT_DEFAULT_")
        }) {
            command.env_remove(name);
        }
        let home = self.sandbox.path().join("home");
        let paths = std::env::var_os("PATH").unwrap();
        let binaries = Path::new(BINARY).parent().map(Path::to_owned);
        command
            .current_dir(&self.path)
            .env(
                "PATH",
                std::env::join_paths(binaries.into_iter().chain(std::env::split_paths(&paths)))
                    .unwrap(),
            )
            .env("XDG_DATA_HOME", home.join("data"))
            .env("XDG_CONFIG_HOME", home.join("config"))
            .env("HOME", home)
            .env("HF_HUB_OFFLINE", "1")
            .env("GIT_CONFIG_NOSYSTEM", "1")
            .env("GIT_CEILING_DIRECTORIES", self.sandbox.path())
            .env_remove("EMAIL")
            .stdin(Stdio::null());
        if let Some(clock) = self.clock.get() {
            let date = format!("{} +0000", 1_798_000_000 + clock.load(Ordering::Relaxed));
            command.env("GIT_AUTHOR_DATE", &date).env("GIT_COMMITTER_DATE", date);
        }
        command
    }

    /// Stops the sandbox's clock at this second.
    pub fn set_clock(&self, second: usize) {
        self.clock.get_or_init(AtomicUsize::default).store(second, Ordering::Relaxed);
    }

    /// `line` is split as a shell would split it.
    pub fn oracle(&self, line: &str) -> Command {
        let mut command = self.command(BINARY);
        command.args(shlex::split(line).unwrap());
        command
    }

    pub fn run(&self, line: &str) -> Run {
        Run::of(&mut self.oracle(line))
    }

    pub fn pipe(&self, line: &str, input: impl AsRef<[u8]>) -> Run {
        Run::fed(&mut self.oracle(line), input)
    }

    #[track_caller]
    pub fn ok(&self, line: &str) -> String {
        self.run(line).exits(0).stdout
    }

    #[track_caller]
    pub fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.ok(&format!("--json {line}"))).unwrap()
    }

    /// The verdict, with nothing queued.
    #[track_caller]
    pub fn verdict(&self, question: &str) -> Value {
        self.json(&format!("ask --no-queue {question}"))
    }

    /// The position, or `None` for INSUFFICIENT.
    #[track_caller]
    pub fn position(&self, question: &str) -> Option<String> {
        self.verdict(question)["position"].as_str().map(str::to_owned)
    }

    #[track_caller]
    pub fn pending(&self) -> Vec<String> {
        column(&self.json("pending"), "name")
    }

    pub fn try_git(&self, line: &str) -> Run {
        Run::of(self.command("git").args(shlex::split(line).unwrap()))
    }

    #[track_caller]
    pub fn git(&self, line: &str) -> String {
        self.try_git(line).exits(0).stdout.trim_end().to_owned()
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.path.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path.join(path)).unwrap()
    }

    #[track_caller]
    pub fn replace(&self, path: &str, old: &str, new: &str) {
        let text = self.read(path);
        assert_has(&text, old);
        self.write(path, text.replacen(old, new, 1));
    }

    pub fn commit(&self, files: &[(&str, &str)]) {
        files.iter().for_each(|(path, content)| self.write(path, content));
        self.git("add -A");
        self.git("commit -q --allow-empty -m Change");
    }

    /// Commits a change to the knowledge branch with plain git.
    pub fn edit_store(&self, edit: impl FnOnce(&Self)) {
        let checkout = self.beside("checkout");
        self.git(&format!("worktree add -q {} {BRANCH}", quoted(&checkout.path.to_string_lossy())));
        edit(&checkout);
        checkout.git("add -A");
        checkout
            .git("commit -q -m 'Edit by hand' --author 'Second Tester <second@example.invalid>'");
        self.git(&format!("worktree remove {}", quoted(&checkout.path.to_string_lossy())));
    }

    pub fn tip(&self) -> String {
        self.git(&format!("rev-parse {BRANCH}"))
    }

    pub fn tree(&self) -> String {
        self.git(&format!("rev-parse {BRANCH}^{{tree}}"))
    }

    /// Copied by another process, so that no thread of this one holds it open when it is run.
    pub fn write_script(&self, path: &str, content: &str) {
        self.write(&format!("{path}.txt"), content);
        Run::of(self.command("sh").args([
            "-c",
            r#"cp "$0.txt" "$0" && chmod +x "$0" && rm "$0.txt""#,
            path,
        ]))
        .exits(0);
    }

    /// Reftable came with git 2.45.
    pub fn knows_reftable(&self) -> bool {
        self.beside("probe").try_git("init -q --ref-format=reftable").code == 0
    }

    pub fn sign_commits(&self) {
        let signature = r"-----BEGIN PGP SIGNATURE-----\n\nmark\n-----END PGP SIGNATURE-----\n";
        self.write_script(".git/signer", &format!("#!/bin/sh\ncat >/dev/null\nprintf '\\n[GNUPG:] SIG_CREATED \\n' >&2\nprintf -- '{signature}'\n"));
        self.git(&format!(
            "config gpg.program {}",
            quoted(&self.path.join(".git/signer").to_string_lossy())
        ));
        self.git("config commit.gpgSign true");
    }

    pub fn commits(&self) -> usize {
        self.git(&format!("rev-list --count {BRANCH}")).parse().unwrap()
    }

    pub fn stored(&self, path: &str) -> String {
        self.git(&format!("show {BRANCH}:{path}"))
    }

    pub fn files_in(&self, folder: &str) -> Vec<String> {
        self.git(&format!("ls-tree -r --name-only {BRANCH} -- {folder}"))
            .lines()
            .map(str::to_owned)
            .collect()
    }

    /// Every commit of the knowledge branch, with its message and its content.
    pub fn history(&self) -> String {
        self.git(&format!("log -p {BRANCH}"))
    }
}

impl Run {
    pub fn fed(command: &mut Command, input: impl AsRef<[u8]>) -> Self {
        let mut stdin = tempfile::tempfile().unwrap();
        stdin.write_all(input.as_ref()).unwrap();
        std::io::Seek::rewind(&mut stdin).unwrap();
        Self::of(command.stdin(stdin))
    }

    pub fn of(command: &mut Command) -> Self {
        command.output().unwrap().into()
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{self:#?}");
        self
    }

    #[track_caller]
    pub fn complains(self, text: &str) -> Self {
        assert_has(&self.stderr, text);
        self
    }

    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        assert_has(&self.stdout, text);
        self
    }
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(!stderr.contains("panicked"), "{stderr}");
        Self { code: output.status.code().unwrap_or(-1), stdout, stderr }
    }
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in:\n{text}");
}

#[track_caller]
pub fn assert_lacks(text: &str, part: &str) {
    assert!(!text.contains(part), "{part:?} is in:\n{text}");
}

/// One string field of each object in an array.
#[track_caller]
pub fn column(array: &Value, key: &str) -> Vec<String> {
    array.as_array().unwrap().iter().map(|item| item[key].as_str().unwrap().to_owned()).collect()
}

pub fn quoted(text: &str) -> String {
    shlex::try_quote(text).unwrap().into_owned()
}

pub fn adr(title: &str, status: &str, decision: &str) -> String {
    format!(
        "# {title}\n\n## Status\n\n{status}\n\n## Context\n\nSomething had to be chosen.\n\n## Decision\n\n{decision}\n"
    )
}

pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("testrepos").join(name)
}

pub fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        if entry.path().is_dir() {
            copy_folder(&entry.path(), &to.join(entry.file_name()));
        } else {
            fs::copy(entry.path(), to.join(entry.file_name())).unwrap();
        }
    }
}

/// Syncs each in turn, and then again, after which all must hold the same.
#[track_caller]
pub fn converge(clones: &[&Repo]) {
    clones.iter().chain(clones).for_each(|clone| drop(clone.ok("sync")));
    for clone in clones {
        assert_eq!(clone.tip(), clones[0].tip());
    }
    assert_eq!(
        clones[0].git(&format!("rev-list --merges --invert-grep --grep=^Merge$ {BRANCH}")),
        ""
    );
    clones[0].ok("verify");
}

/// Gives each of `replies`, a status and a body, to one request on loopback. Returns its URL, and
/// the requests.
pub fn serve(replies: Vec<(&'static str, String)>) -> (String, JoinHandle<Vec<String>>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    let reply = move |(status, body): (&str, String)| {
        let mut stream = BufReader::new(listener.accept().unwrap().0);
        let mut request = String::new();
        while stream.read_line(&mut request).unwrap() > 2 {}
        let head = request.to_lowercase();
        let length =
            head.lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
        stream.by_ref().take(length.unwrap_or(0)).read_to_string(&mut request).unwrap();
        let head =
            format!("HTTP/1.1 {status}\r\nConnection: close\r\nContent-Length: {}", body.len());
        write!(stream.get_mut(), "{head}\r\n\r\n{body}").unwrap();
        request
    };
    (url, std::thread::spawn(move || replies.into_iter().map(reply).collect()))
}

/// Runs `work` for each of `0..count` at once.
pub fn in_parallel<T: Send>(count: usize, work: impl Fn(usize) -> T + Sync) -> Vec<T> {
    std::thread::scope(|scope| {
        let work = &work;
        let threads: Vec<_> = (0..count).map(|number| scope.spawn(move || work(number))).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    })
}

pub const BROKER: &str = "'Which broker do we use for billing events?' -o RabbitMQ -o Kafka";
pub const RABBIT: &str = "We use RabbitMQ for billing events.";

impl Repo {
    /// The authority and the reason of the verdict when a caller cites [`RABBIT`].
    pub fn citing(&self, citation: &str, flags: &str) -> String {
        let verdict =
            self.verdict(&format!("{BROKER} {flags} --cite {citation} --quote '{RABBIT}'"));
        let reason = verdict["reason"].as_str().map(|why| format!(": {why}")).unwrap_or_default();
        format!("{}{reason}", verdict["authority"].as_str().unwrap_or("refused"))
    }

    /// Those that `lookup` shows for [`BROKER`].
    pub fn shortlisted(&self, flags: &str) -> Vec<String> {
        column(&self.json(&format!("lookup {BROKER} {flags}"))["passages"], "citation")
    }
}
