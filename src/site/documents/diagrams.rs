//! Mermaid's diagrams, drawn when the site is built.

/// Returns `None` if the diagram cannot be drawn, or takes too long.
#[cfg(feature = "diagrams")]
pub fn svg_of(source: &str) -> Option<String> {
    use std::sync::mpsc;
    use std::time::Duration;

    use mermaid_rs_renderer::{RenderOptions, render_strict};

    const MOST_LINES: usize = 300;
    const PATIENCE: Duration = Duration::from_secs(10);
    // Naming a missing font makes the library estimate text widths, and write no font cache.
    const NO_FONT: &str = "no-such-font";

    let source = (source.lines().count() <= MOST_LINES).then(|| source.to_owned())?;
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        let mut options = RenderOptions::default();
        options.theme.font_family = NO_FONT.to_owned();
        options.layout.fast_text_metrics = true;
        sender.send(render_strict(&source, options).ok())
    });
    Some(receiver.recv_timeout(PATIENCE).ok()??.replace(NO_FONT, "sans-serif"))
}

#[cfg(not(feature = "diagrams"))]
pub fn svg_of(_: &str) -> Option<String> {
    None
}
