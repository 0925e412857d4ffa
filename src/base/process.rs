//! Runs another program where nobody can answer a prompt: without a terminal, and with a deadline.

use std::io::{self, Read, Write};
use std::process::{Child, Command, Output, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use wait_timeout::ChildExt;

const OUTPUT_BYTES: u64 = 4 * 1024 * 1024;

/// Runs a command. At the deadline, kills it and its children and fails with [`io::ErrorKind::TimedOut`].
pub fn run_unattended(mut command: Command, input: &[u8], deadline: Instant) -> io::Result<Output> {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    leave_terminal(&mut command);
    let mut child = command.spawn()?;
    if let Some(mut stdin) = child.stdin.take() {
        let input = input.to_vec();
        // A program may exit without reading; its output says what went wrong.
        thread::spawn(move || stdin.write_all(&input));
    }
    let stdout = collect(child.stdout.take());
    let stderr = collect(child.stderr.take());
    let Some(status) = child.wait_timeout(deadline.saturating_duration_since(Instant::now()))?
    else {
        kill_with_children(&mut child);
        return Err(io::Error::new(io::ErrorKind::TimedOut, "it did not finish in time"));
    };
    // A daemon that the program left behind, such as an SSH master, may hold the pipes open.
    let drain = |chunks: Receiver<Vec<u8>>| {
        std::iter::from_fn(|| chunks.recv_timeout(Duration::from_millis(500)).ok())
            .flatten()
            .collect()
    };
    Ok(Output { status, stdout: drain(stdout), stderr: drain(stderr) })
}

/// Starts a command and ignores its outcome. Use only for work that a later command restarts if it fails.
pub fn start_in_background(mut command: Command) {
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    leave_terminal(&mut command);
    if let Ok(mut child) = command.spawn() {
        thread::spawn(move || child.wait());
    }
}

/// Gives this process the lowest CPU priority, where the system allows that.
pub fn give_way() {
    #[cfg(unix)]
    let _ = rustix::process::nice(19);
}

fn collect(pipe: Option<impl Read + Send + 'static>) -> Receiver<Vec<u8>> {
    let (sender, receiver) = mpsc::channel();
    if let Some(pipe) = pipe {
        thread::spawn(move || {
            let mut pipe = pipe.take(OUTPUT_BYTES);
            let mut buffer = [0; 8192];
            while let Ok(length @ 1..) = pipe.read(&mut buffer) {
                if sender.send(buffer[..length].to_vec()).is_err() {
                    break;
                }
            }
        });
    }
    receiver
}

/// Starts the command in a new session, which has no terminal. ssh and gpg prompt on `/dev/tty` even if their
/// standard streams are redirected.
#[cfg(unix)]
#[expect(unsafe_code)]
pub fn leave_terminal(command: &mut Command) {
    use std::os::unix::process::CommandExt;
    // SAFETY: `setsid` is async-signal-safe, and the closure neither allocates nor locks.
    unsafe {
        command.pre_exec(|| rustix::process::setsid().map(drop).map_err(io::Error::from));
    }
}

#[cfg(not(unix))]
pub fn leave_terminal(_: &mut Command) {}

fn kill_with_children(child: &mut Child) {
    // Each of these calls fails only if the process has already exited.
    #[cfg(unix)]
    let _ = rustix::process::kill_process_group(
        rustix::process::Pid::from_child(child),
        rustix::process::Signal::KILL,
    );
    let _ = child.kill();
    let _ = child.wait();
}
