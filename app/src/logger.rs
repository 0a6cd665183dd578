//! Sends log messages to standard error, and keeps the latest for the Log panel.

use std::collections::VecDeque;
use std::io::Write;

use log::{Level, LevelFilter, Metadata, Record};
use parking_lot::{Mutex, MutexGuard};

const KEPT: usize = 2000;

#[derive(Clone, Debug)]
pub struct Entry {
    pub level: Level,
    pub text: String,
}

static ENTRIES: Mutex<VecDeque<Entry>> = Mutex::new(VecDeque::new());

struct Logger;

impl log::Log for Logger {
    /// Other crates are heard only when something is wrong.
    fn enabled(&self, metadata: &Metadata) -> bool {
        metadata.target().starts_with("sconce") || metadata.level() == Level::Error
    }

    fn log(&self, record: &Record) {
        if !self.enabled(record.metadata()) {
            return;
        }
        let (level, text) = (record.level(), record.args().to_string());
        let prefix = match level {
            Level::Error => "error: ",
            Level::Warn => "warning: ",
            _ => "",
        };
        // With standard error closed there is nobody to tell.
        let _ = writeln!(std::io::stderr(), "{prefix}{text}");
        let mut entries = entries();
        if entries.len() == KEPT {
            entries.pop_front();
        }
        entries.push_back(Entry { level, text });
    }

    fn flush(&self) {}
}

/// `SCONCE_LOG` sets the least level that is shown; the default is `info`.
pub fn install() {
    let level = std::env::var("SCONCE_LOG").ok().and_then(|word| word.parse().ok());
    if log::set_logger(&Logger).is_ok() {
        log::set_max_level(level.unwrap_or(LevelFilter::Info));
    }
}

/// Oldest first. Nothing may log while this is held.
pub fn entries() -> MutexGuard<'static, VecDeque<Entry>> {
    ENTRIES.lock()
}
