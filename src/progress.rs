//! One line on stderr while a long job runs, if the front end has asked for that.

use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

const DELAY: Duration = Duration::from_millis(500);
const INTERVAL: Duration = Duration::from_millis(100);

static IS_WANTED: AtomicBool = AtomicBool::new(false);

pub fn enable() {
    IS_WANTED.store(true, Ordering::Relaxed);
}

/// It takes its line away when it is dropped.
pub struct Meter {
    label: &'static str,
    done: usize,
    total: usize,
    due: Instant,
    width: usize,
}

impl Meter {
    pub fn new(label: &'static str, total: usize) -> Self {
        Self { label, done: 0, total, due: Instant::now() + DELAY, width: 0 }
    }

    pub fn advance(&mut self) {
        self.done += 1;
        if IS_WANTED.load(Ordering::Relaxed) && Instant::now() >= self.due {
            let line = format!(
                "{}: {}% ({}/{})",
                self.label,
                100 * self.done / self.total.max(1),
                self.done,
                self.total
            );
            (self.due, self.width) = (Instant::now() + INTERVAL, line.len());
            // Nobody needs to hear that this failed.
            let _ = write!(io::stderr(), "\r{line}");
        }
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        if self.width > 0 {
            let _ = write!(io::stderr(), "\r{}\r", " ".repeat(self.width));
        }
    }
}
