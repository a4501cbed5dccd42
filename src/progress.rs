//! A progress bar for long reads.

use std::{
    sync::OnceLock,
    time::{Duration, Instant},
};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use tracer::Progress;

/// A quicker read shows no bar, which would only flicker.
const PATIENCE: Duration = Duration::from_millis(400);

/// Draws on standard error if that is a terminal, and clears itself when dropped.
pub(crate) struct Bar {
    began: Instant,
    bar: OnceLock<ProgressBar>,
}

impl Bar {
    pub(crate) fn new() -> Self {
        Self { began: Instant::now(), bar: OnceLock::new() }
    }

    pub(crate) fn show(&self, progress: &Progress) {
        if self.began.elapsed() < PATIENCE {
            return;
        }
        let (done, total, template) = match *progress {
            Progress::Bytes { done, total: total @ Some(_) } => {
                (done, total, "Reading traces {wide_bar} {bytes}/{total_bytes}, {eta} left")
            }
            Progress::Documents { done, total: total @ Some(_) } => {
                (done, total, "Reading traces {wide_bar} {human_pos}/{human_len}, {eta} left")
            }
            Progress::Bytes { done, .. } => (done, None, "Reading traces {spinner} {bytes}"),
            Progress::Documents { done, .. } => {
                (done, None, "Reading traces {spinner} {human_pos}")
            }
        };
        let bar =
            self.bar.get_or_init(|| ProgressBar::no_length().with_finish(ProgressFinish::AndClear));
        if let Ok(style) = ProgressStyle::with_template(template) {
            bar.set_style(style);
        }
        bar.update(|state| {
            state.set_len(total.unwrap_or(done));
            state.set_pos(done);
        });
    }
}
