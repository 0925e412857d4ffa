//! The stdio transport, with one message per line. rmcp's own transport does not reply to a request that it
//! cannot parse, which leaves the client waiting for ever.

use std::io::{self, BufRead, Read, Write};

use rmcp::RoleServer;
use rmcp::model::{ClientJsonRpcMessage, ErrorCode, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::sync::mpsc;

use crate::base;

const LINE_BYTES: u64 = 16 * 1024 * 1024;

pub struct Stdio(mpsc::Receiver<ClientJsonRpcMessage>);

/// The fields that can still be read from a malformed message.
#[derive(Deserialize)]
struct PartialMessage {
    #[serde(default)]
    id: Value,
    method: Option<IgnoredAny>,
    result: Option<IgnoredAny>,
    error: Option<IgnoredAny>,
}

impl Stdio {
    pub fn open() -> Self {
        let (sender, receiver) = mpsc::channel(1);
        std::thread::spawn(move || -> io::Result<()> {
            let mut stdin = io::stdin().lock();
            let mut line = Vec::new();
            while stdin.by_ref().take(LINE_BYTES).read_until(b'\n', &mut line)? > 0 {
                if !line.ends_with(b"\n") {
                    stdin.skip_until(b'\n')?;
                }
                let text = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line).trim_ascii();
                match serde_json::from_slice(text) {
                    Ok(message) => sender.blocking_send(message).map_err(io::Error::other)?,
                    Err(_) if text.is_empty() => {}
                    Err(error) => refusal(text, &error).iter().try_for_each(write)?,
                }
                line.clear();
            }
            Ok(())
        });
        Self(receiver)
    }
}

/// The error response to a malformed message. `None` for a notification or a response, which must not be
/// answered.
fn refusal(line: &[u8], error: &serde_json::Error) -> Option<Value> {
    let id = match serde_json::from_str(&String::from_utf8_lossy(line)) {
        Ok(
            PartialMessage { id: Value::Null, method: Some(_), .. }
            | PartialMessage { result: Some(_), .. }
            | PartialMessage { error: Some(_), .. },
        ) => return None,
        Ok(PartialMessage { id: id @ (Value::Number(_) | Value::String(_)), .. }) => id,
        _ => Value::Null,
    };
    let code = if error.is_data() { ErrorCode::INVALID_REQUEST } else { ErrorCode::PARSE_ERROR };
    Some(
        json!({"jsonrpc": "2.0", "id": id, "error": {"code": code, "message": format!("cannot read the request: {error}")}}),
    )
}

fn write(message: &impl Serialize) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    writeln!(stdout, "{}", base::json::compact(message)?).and_then(|()| stdout.flush())
}

impl Transport<RoleServer> for Stdio {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        std::future::ready(write(&message))
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        self.0.recv().await
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}
