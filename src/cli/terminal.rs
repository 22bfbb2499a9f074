//! What the terminal adds: a width, colour, and a progress bar on stderr.

use std::io::IsTerminal;
use std::path::Path;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::Progress;
use crate::report::Style;

/// The style for this file, or with none, for stdout.
pub fn style(file: Option<&Path>) -> Style {
    let is_stdout = file.is_none();
    let measured =
        || terminal_size::terminal_size_of(std::io::stdout()).filter(|_| is_stdout).map(|(width, _)| width.0);
    let width = std::env::var("COLUMNS").ok().and_then(|columns| columns.parse().ok()).or_else(measured);
    Style {
        width: width.map_or(Style::default().width, |width| width.clamp(60, 100)),
        color: is_stdout && anstream::AutoStream::choice(&std::io::stdout()) != anstream::ColorChoice::Never,
        account_of: None,
    }
}

pub struct Bar {
    bar: ProgressBar,
}

impl Bar {
    pub fn on_terminal() -> Option<Self> {
        let bar = || ProgressBar::no_length().with_finish(ProgressFinish::AndClear);
        std::io::stderr().is_terminal().then(|| Self { bar: bar() })
    }

    pub fn clear(&self) {
        self.bar.finish_and_clear();
    }
}

impl Progress for Bar {
    fn announce(&self, activity: &str) {
        self.bar.set_message(activity.to_string());
    }

    fn start(&self, bytes: Option<u64>) {
        let template = match bytes {
            Some(_) => "{msg} {wide_bar} {bytes}/{total_bytes} {bytes_per_sec} {eta}",
            None => "{msg} {spinner} {bytes} {bytes_per_sec}",
        };
        self.bar.reset();
        self.bar.set_length(bytes.unwrap_or(0));
        self.bar.set_style(ProgressStyle::with_template(template).expect("valid template"));
        self.bar.enable_steady_tick(Duration::from_millis(120));
    }

    fn advance(&self, bytes: u64) {
        self.bar.inc(bytes);
    }
}
