//! The MCP server, on the wire. `tests/clients/` runs the official clients against it.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};

use serde_json::{Value, json};

use crate::harness::*;

/// A client of the era that has no handshake.
struct Client {
    server: Child,
    replies: BufReader<ChildStdout>,
    capabilities: Value,
}

impl Client {
    fn of(repo: &Repo, capabilities: Value) -> Self {
        let mut server =
            repo.oracle("mcp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        Self { replies: BufReader::new(server.stdout.take().unwrap()), server, capabilities }
    }

    fn request(&mut self, method: &str, mut params: Value) -> Value {
        params["_meta"] = json!({"io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": self.capabilities});
        writeln!(
            self.server.stdin.as_ref().unwrap(),
            "{}",
            json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
        )
        .unwrap();
        let mut line = String::new();
        self.replies.read_line(&mut line).unwrap();
        serde_json::from_str::<Value>(&line).unwrap()["result"].take()
    }

    fn call(&mut self, name: &str, arguments: Value) -> Value {
        self.request("tools/call", json!({"name": name, "arguments": arguments}))
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        self.server.stdin.take();
        assert!(self.server.wait().unwrap().success() || std::thread::panicking());
    }
}

fn retention() -> Value {
    json!({"question": "How long do we keep audit logs?", "options": ["30 days", "90 days", "7 days"], "slug": "retention"})
}

#[test]
fn the_tools_are_the_commands_and_none_speaks_for_a_person() {
    let repo = Repo::new();
    repo.git("switch -qc export");
    let mut client = Client::of(&repo, json!({}));
    let tools = client.request("tools/list", json!({}))["tools"].take();
    assert_eq!(
        column(&tools, "name"),
        ["lookup", "ask", "show", "pending", "wait", "synthesize", "sync", "offer"]
    );
    assert!(tools.to_string().len() < 8000);
    assert_eq!(client.call("answer", json!({})), Value::Null);
    let misspelt = client.call("ask", json!({"question": "Which font?", "qoute": "Inter"}));
    assert_has(misspelt["content"][0]["text"].as_str().unwrap(), "ask has no argument qoute");
    assert_eq!(
        client.call("lookup", json!({"question": "Which font?", "path": "a"}))["isError"],
        false
    );

    assert_eq!(client.call("ask", retention())["structuredContent"]["queued"], "q-retention");
    assert_eq!(
        client.call("pending", json!({}))["structuredContent"]["pending"],
        repo.json("pending")
    );
    assert_eq!(
        client.call("wait", json!({"name": "retention", "timeout": 0}))["structuredContent"]["state"],
        "pending"
    );
    repo.ok("answer retention '30 days'");
    assert_eq!(
        client.call("wait", json!({"name": "q-retention"}))["structuredContent"]["reply"],
        "30 days"
    );
    assert_eq!(client.call("ask", retention())["structuredContent"], repo.verdict(RETENTION));
    assert_eq!(column(&repo.json("ledger export"), "verdict"), ["INSUFFICIENT", "ANSWER"]);
    for (tool, arguments) in
        [("show", json!({"citation": "adr/none"})), ("ask", json!({})), ("synthesize", json!({}))]
    {
        assert_eq!(client.call(tool, arguments)["isError"], true, "{tool}");
    }
}

#[test]
fn only_the_reply_to_a_form_that_was_sent_counts() {
    let repo = Repo::new();
    let mut client = Client::of(&repo, json!({"elicitation": {}}));
    repo.ok("ask 'How long do we keep audit logs?' -o '90 days' -o '7 days' -o '30 days'");
    let responses =
        json!({"answer": {"action": "accept", "content": {"answer": "2", "record": true}}});
    let mut retry = |state: &Value| {
        client.request("tools/call", json!({"name": "ask", "arguments": retention(), "inputResponses": responses, "requestState": state}))
    };
    let form = retry(&json!("made up"));
    assert_eq!((&form["resultType"], repo.position(RETENTION)), (&json!("input_required"), None));
    assert_eq!(retry(&form["requestState"])["structuredContent"]["position"], "90 days");
}

#[test]
fn an_offer_binds_only_if_the_person_ticks_its_form() {
    let arguments = json!({"question": "Which font do we use?", "words": "always Lato"});
    for (response, is_kept) in [
        (json!({"action": "accept", "content": {"record": true}}), true),
        (json!({"action": "accept", "content": {}}), false),
        (json!({"action": "decline", "content": {"record": true}}), false),
    ] {
        let repo = Repo::new();
        let mut client = Client::of(&repo, json!({"elicitation": {}}));
        let mut retry = |state: &Value| {
            client.request("tools/call", json!({"name": "offer", "arguments": arguments, "inputResponses": {"answer": response}, "requestState": state}))
        };
        let form = retry(&json!("made up"));
        assert_has(&form.to_string(), "The agent says that you said");
        assert_eq!(
            retry(&form["requestState"])["structuredContent"]["recorded"].is_string(),
            is_kept
        );
        assert_eq!(repo.position("'Which font do we use?'").is_some(), is_kept);
    }
}

#[test]
fn it_serves_outside_a_repository_and_exits_on_end_of_input() {
    let folder = Repo::empty_folder();
    assert_eq!(
        Client::of(&folder, json!({})).call("ask", retention())["structuredContent"]["verdict"],
        "INSUFFICIENT"
    );
    assert_eq!(folder.ok("mcp"), "");
}

#[test]
fn a_request_that_cannot_be_parsed_gets_an_error_and_the_next_is_served() {
    let (_, _, origin) = Repo::with_answer().team();
    let mut client = Client::of(&origin.clone_as("shallow", "--depth 1"), json!({}));
    for (line, id, code) in [
        ("{\"id\": 2, \"method", json!(null), -32700),
        (
            r#"{"jsonrpc": "2.0", "id": 3, "method": "tools/call", "params": {"name": "\ud800"}}"#,
            json!(3),
            -32700,
        ),
        (r#"{"jsonrpc": "2.0", "id": "four", "method": 4}"#, json!("four"), -32600),
    ] {
        writeln!(client.server.stdin.as_ref().unwrap(), "{line}").unwrap();
        let reply: Value =
            serde_json::from_str(&(&mut client.replies).lines().next().unwrap().unwrap()).unwrap();
        assert_eq!((&reply["id"], &reply["error"]["code"]), (&id, &json!(code)));
    }
    client.call("sync", json!({}));
    assert_eq!(client.call("ask", retention())["structuredContent"]["position"], "30 days");
}

#[test]
fn wait_returns_an_answer_that_was_given_elsewhere() {
    let (first, second, _) = Repo::with_question().team();
    first.ok("answer retention '7 days' --sync");
    let waited =
        Client::of(&second, json!({})).call("wait", json!({"name": "q-retention", "timeout": 0}));
    assert_eq!(waited["structuredContent"]["reply"], "7 days");
}
