//! Tells someone who has no terminal why the editor stopped. The editor's own window may be what failed.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::Command;

use anyhow::{Result, anyhow};

const TITLE: &str = "Sconce has stopped";

/// No desktop has all of these. Each takes the text after these arguments.
const PROGRAMS: [(&str, &[&str]); 4] = [
    ("zenity", &["--error", "--no-markup", "--width=640", "--title", TITLE, "--text"]),
    ("kdialog", &["--title", TITLE, "--error"]),
    ("notify-send", &["--urgency=critical", "--icon=sconce", TITLE]),
    ("xmessage", &["-center", "-title", TITLE]),
];

/// Runs `work`, and shows its error or its panic in a dialog of the desktop's.
pub fn on_failure(work: impl FnOnce() -> Result<()>) -> Result<()> {
    let outcome = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
        Err(anyhow!("{}\nUnsaved work is offered at the next start.", cause.unwrap_or("a fault in Sconce")))
    });
    outcome.inspect_err(|error| show(&super::describe(error)))
}

fn show(text: &str) {
    let starts = |(program, arguments)| Command::new(program).args(arguments).arg(text).status().is_ok();
    // rfd has a dialog of its own on Windows, and on Linux knows only zenity.
    if !PROGRAMS.into_iter().any(starts) {
        rfd::MessageDialog::new()
            .set_level(rfd::MessageLevel::Error)
            .set_title(TITLE)
            .set_description(text)
            .show();
    }
}
