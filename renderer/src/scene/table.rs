//! A list that remembers which of its entries changed.

use std::ops::{Deref, Range};

#[derive(Debug)]
pub struct Table<T> {
    entries: Vec<T>,
    /// Edited since the last upload, in any order and maybe repeated.
    edited: Vec<u32>,
    /// Entries from here on are new since the last upload.
    uploaded: usize,
    /// Rises with every change.
    pub(crate) revision: u64,
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self { entries: Vec::new(), edited: Vec::new(), uploaded: 0, revision: 0 }
    }
}

impl<T> Deref for Table<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.entries
    }
}

impl<T> Extend<T> for Table<T> {
    fn extend<I: IntoIterator<Item = T>>(&mut self, entries: I) {
        self.revision += 1;
        self.entries.extend(entries);
    }
}

impl<T> Table<T> {
    /// Returns the new entry's index.
    pub fn push(&mut self, entry: T) -> u32 {
        self.extend([entry]);
        self.entries.len() as u32 - 1
    }

    /// The entry, which will be uploaded again. Panics if there is none, like indexing.
    pub fn edit(&mut self, index: u32) -> &mut T {
        if (index as usize) < self.uploaded {
            self.edited.push(index);
        }
        self.revision += 1;
        &mut self.entries[index as usize]
    }

    pub fn truncate(&mut self, len: usize) {
        self.revision += u64::from(len < self.entries.len());
        self.entries.truncate(len);
        self.uploaded = self.uploaded.min(len);
    }

    /// Marks everything as new.
    pub(super) fn forget_uploads(&mut self) {
        self.uploaded = 0;
    }

    /// The sorted, disjoint runs of entries that changed since the last call.
    pub(super) fn take_changes(&mut self) -> Vec<Range<usize>> {
        self.edited.sort_unstable();
        let uploaded = std::mem::replace(&mut self.uploaded, self.entries.len());
        let edited = self.edited.drain(..).map(|index| index as usize).filter(|&index| index < uploaded);
        let added = Some(uploaded..self.entries.len()).filter(|added| !added.is_empty());
        let mut runs: Vec<Range<usize>> = Vec::new();
        for run in edited.map(|index| index..index + 1).chain(added) {
            match runs.last_mut() {
                Some(last) if run.start <= last.end => last.end = run.end,
                _ => runs.push(run),
            }
        }
        runs
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn changes_are_merged_runs_and_reported_once() {
        let mut table = Table::default();
        table.extend(0..10);
        assert_eq!(table.take_changes(), vec![Range { start: 0, end: 10 }]);
        for index in [7, 2, 3, 2, 9] {
            *table.edit(index) += 1;
        }
        table.truncate(9);
        table.push(5);
        assert_eq!(table.take_changes(), [2..4, 7..8, 9..10]);
        assert!(table.take_changes().is_empty());
    }
}
