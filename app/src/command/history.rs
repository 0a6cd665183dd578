//! Undo and redo.

use super::draft::Before;
use crate::document::Document;

struct Step {
    label: String,
    /// The entries on the other side of this step from the document.
    other: Before,
}

#[derive(Default)]
pub struct History {
    steps: Vec<Step>,
    done: usize,
    /// The last step is a drag that is still going on.
    open: bool,
}

impl History {
    pub fn labels(&self) -> impl ExactSizeIterator<Item = &str> {
        self.steps.iter().map(|step| step.label.as_str())
    }

    /// How many of the steps are in effect.
    pub fn done(&self) -> usize {
        self.done
    }

    pub(super) fn record(&mut self, label: String, before: Before) {
        self.steps.truncate(self.done);
        match self.steps.last_mut().filter(|last| self.open && last.label == label) {
            Some(last) => {
                before.into_iter().for_each(|(id, entry)| _ = last.other.entry(id).or_insert(entry))
            }
            None => self.steps.push(Step { label, other: before }),
        }
        (self.done, self.open) = (self.steps.len(), true);
    }

    pub(super) fn close_step(&mut self) {
        self.open = false;
    }

    /// Undoes and forgets a drag that is still going on, and returns the entries as they were.
    pub(super) fn cancel_step(&mut self, document: &mut Document) -> Option<Before> {
        let before = self.open.then(|| self.travel(document, self.done - 1))?;
        self.steps.truncate(self.done);
        Some(before)
    }

    /// Undoes or redoes until `done` steps are in effect, and returns the entries as they were.
    pub(super) fn travel(&mut self, document: &mut Document, done: usize) -> Before {
        self.open = false;
        let mut before = Before::new();
        let done = done.min(self.steps.len());
        while self.done != done {
            let next = if done < self.done { self.done - 1 } else { self.done + 1 };
            for (id, entry) in &mut self.steps[next.min(self.done)].other {
                *entry = document.put(*id, entry.take());
                before.entry(*id).or_insert_with(|| entry.clone());
            }
            self.done = next;
        }
        before
    }
}
