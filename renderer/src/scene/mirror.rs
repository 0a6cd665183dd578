//! A GPU buffer that follows a table as it grows and changes.

use std::ops::Range;

use bytemuck::Pod;
use rayon::prelude::*;

use crate::Result;
use crate::frame::{Buffer, Frame};

pub struct Mirror<T> {
    name: &'static str,
    storage: Buffer<T>,
    count: u32,
}

impl<T: Pod + Send> Mirror<T> {
    pub fn new(frame: &Frame, name: &'static str) -> Result<Self> {
        Ok(Self { name, storage: Buffer::new(frame.gpu, name, 0)?, count: 0 })
    }

    pub fn buffer(&self) -> Buffer<T> {
        self.storage.slice(0..self.count)
    }

    /// Keeps the elements that both lengths have.
    pub fn resize(&mut self, frame: &mut Frame, count: usize) -> Result<()> {
        let count = count as u32;
        if count > self.storage.count() {
            let grown = Buffer::new(frame.gpu, self.name, count.max(self.count + self.count / 2))?;
            frame.copy_runs(&self.storage, &grown, std::slice::from_ref(&(0..self.count as usize)));
            self.storage = grown;
        }
        self.count = count;
        Ok(())
    }

    /// Resizes it, and uploads the element at each index in the runs.
    pub fn update(
        &mut self,
        frame: &mut Frame,
        count: usize,
        runs: &[Range<usize>],
        element: impl Fn(usize) -> T + Sync,
    ) -> Result<()> {
        self.resize(frame, count)?;
        frame.write_runs(&self.storage, runs, &map_runs(runs, element))
    }
}

/// The function at each index in the runs, on every core where a run is long.
pub fn map_runs<T: Send>(runs: &[Range<usize>], element: impl Fn(usize) -> T + Sync) -> Vec<T> {
    const WORTH_THREADS: usize = 8192;
    let mut elements = Vec::new();
    for run in runs.iter().cloned() {
        if run.len() < WORTH_THREADS {
            elements.extend(run.map(&element));
        } else {
            elements.par_extend(run.into_par_iter().map(&element));
        }
    }
    elements
}
