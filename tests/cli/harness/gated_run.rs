//! An unattended run whose calls are put to the gate.

use serde_json::{Value, json};

use super::Repo;

pub const ENVELOPE: &str = r#"# Ours.
[envelope.default]
allow = ["Read", "Bash(git status *)", "WebFetch(domain:docs.example.invalid)", "mcp__docs"]
ask = ["Write", "Edit", "Bash(cargo add *)"]
deny = ["Bash(git push --force *)", "Read(.env)", "mcp__docs__delete"]
oracle_answers = 2
oracle_rulings = 10
"#;

/// A run in a repository.
pub struct GatedRun {
    pub repo: Repo,
    pub run: String,
}

impl GatedRun {
    pub fn start(repo: Repo, envelope: &str, flags: &str) -> Self {
        repo.pipe("envelope set -", envelope).exits(0);
        Self::again(repo, flags)
    }

    pub fn again(repo: Repo, flags: &str) -> Self {
        let intent = if flags.contains("--intent") {
            ""
        } else {
            "--intent 'Add the serde crate to the parser.'"
        };
        Self { run: repo.ok(&format!("run start {intent} {flags}")).trim().to_owned(), repo }
    }

    /// With both grants, and `src/` in scope.
    pub fn granted() -> Self {
        let repo = Repo::new();
        repo.git("config oracle.gate.enabled true");
        Self::start(repo, ENVELOPE, "--scope 'src/**'")
    }

    #[track_caller]
    pub fn call(&self, tool: &str, input: Value) -> Value {
        let run = self.repo.pipe(
            &format!("gate --json --run {} --tool {tool} --input -", self.run),
            input.to_string(),
        );
        let gated: Value = serde_json::from_str(&run.stdout).unwrap_or_else(|_| panic!("{run:#?}"));
        run.exits(
            ["APPROVE", "DENY", "", "WAIT"]
                .iter()
                .position(|verdict| gated["verdict"] == *verdict)
                .unwrap() as i32,
        );
        gated
    }

    pub fn bash(&self, command: &str) -> Value {
        self.call("Bash", json!({"command": command}))["verdict"].take()
    }

    pub fn write(&self, path: &str) -> Value {
        self.call("Write", json!({"file_path": path, "content": "x"}))["verdict"].take()
    }

    /// The id of the ask that a command becomes.
    #[track_caller]
    pub fn park(&self, command: &str) -> String {
        let gated = self.call("Bash", json!({"command": command}));
        assert_eq!(gated["verdict"], "WAIT");
        gated["id"].as_str().unwrap().to_owned()
    }

    pub fn report(&self) -> Value {
        self.repo.json(&format!("run show {}", self.run))
    }
}
