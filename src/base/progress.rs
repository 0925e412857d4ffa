//! Shows a progress line on stderr during a long job, if the front end has enabled it.

use std::fmt::Write;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressState, ProgressStyle};

/// The delay before progress is shown. Most jobs finish sooner, so they cause no flicker.
const DELAY: Duration = Duration::from_millis(500);

static IS_WANTED: AtomicBool = AtomicBool::new(false);

pub fn enable() {
    IS_WANTED.store(true, Ordering::Relaxed);
}

/// A progress bar that clears its line when it is dropped.
pub fn bar(label: &'static str, total: usize) -> ProgressBar {
    let line = move |state: &ProgressState, out: &mut dyn Write| {
        if state.elapsed() >= DELAY {
            let _ =
                write!(out, "{label}: {:.0}% ({}/{total})", 100.0 * state.fraction(), state.pos());
        }
    };
    match ProgressStyle::with_template("{line}") {
        Ok(style) if IS_WANTED.load(Ordering::Relaxed) => {
            ProgressBar::new(total as u64).with_style(style.with_key("line", line))
        }
        _ => ProgressBar::hidden(),
    }
}
