//! Every change to a document. A command is a label and a function over a [`Draft`], which records
//! what it replaces, so no command has to say how it is undone.

mod draft;
mod history;
mod lighting;
pub mod looks;
pub mod materials;
mod objects;
mod session;

pub use draft::Draft;
pub use history::History;
pub use lighting::*;
pub use objects::*;
pub use session::Session;

use crate::document::{Entry, Key, Record, Value};
use crate::stage::Item;

pub struct Command {
    /// As the history lists it. Commands with one label that follow each other in a drag are one step.
    pub label: String,
    run: Box<dyn FnOnce(&mut Draft) + Send>,
}

impl Command {
    pub fn new(label: impl Into<String>, run: impl FnOnce(&mut Draft) + Send + 'static) -> Self {
        Self { label: label.into(), run: Box::new(run) }
    }

    pub fn labelled(self, label: impl Into<String>) -> Self {
        Self { label: label.into(), ..self }
    }
}

/// Gives each item its own value of a property; `None` resets it.
pub fn set_each(key: Key, values: Vec<(Item, Option<Value>)>) -> Command {
    let verb = if values.iter().all(|(_, value)| value.is_none()) { "Reset" } else { "Set" };
    Command::new(format!("{verb} {}", key.word.replace('_', " ")), move |draft| {
        values.into_iter().for_each(|(item, value)| draft.set(item, key, value));
    })
}

pub fn set(items: &[Item], key: Key, value: impl Into<Value>) -> Command {
    let value = value.into();
    set_each(key, items.iter().map(|item| (*item, Some(value.clone()))).collect())
}

pub fn reset(items: &[Item], key: Key) -> Command {
    set_each(key, items.iter().map(|item| (*item, None)).collect())
}

/// Sets several properties at once.
pub fn set_all(label: impl Into<String>, items: &[Item], values: Record) -> Command {
    let items = items.to_vec();
    Command::new(label, move |draft| items.into_iter().for_each(|item| draft.set_all(item, &values)))
}

/// Adds an entry under a name that is free, and selects it.
pub fn add(entry: Entry) -> Command {
    Command::new(format!("Add {}", entry.name()), move |draft| {
        let added = draft.add_named(entry);
        draft.select(vec![Item::Entry(added)]);
    })
}
