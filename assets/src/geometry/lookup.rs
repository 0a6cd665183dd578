//! Hash tables over vertex indices.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use glam::Vec3;
use rayon::prelude::*;

const EMPTY: u32 = u32::MAX;
/// The least per-vertex work that is worth handing to another thread.
pub const GRAIN: usize = 1 << 13;

pub fn mix(hash: u64, word: u32) -> u64 {
    (hash.rotate_left(29) ^ u64::from(word)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

pub fn hash_position(position: Vec3) -> u64 {
    // Adding zero turns -0 into +0.
    (position + 0.0).to_array().iter().fold(0, |hash, axis| mix(hash, axis.to_bits()))
}

/// For each item, the lowest index of an item equal to it.
pub fn first_equal(
    count: usize,
    hash: impl Fn(usize) -> u64 + Sync,
    equal: impl Fn(usize, usize) -> bool + Sync,
) -> Vec<u32> {
    let size = (count + count / 2 + 1).next_power_of_two();
    let table: Vec<_> =
        (0..size).into_par_iter().with_min_len(GRAIN).map(|_| AtomicU32::new(EMPTY)).collect();
    let insert = |item: usize| {
        let mut slot = (hash(item) >> 32) as usize & (size - 1);
        while let Err(held) = table[slot].compare_exchange(EMPTY, item as u32, Relaxed, Relaxed) {
            if equal(held as usize, item) {
                table[slot].fetch_min(item as u32, Relaxed);
                break;
            }
            slot = (slot + 1) & (size - 1);
        }
        slot as u32
    };
    let mut slots: Vec<u32> = (0..count).into_par_iter().with_min_len(GRAIN).map(insert).collect();
    slots.par_iter_mut().with_min_len(GRAIN).for_each(|slot| *slot = table[*slot as usize].load(Relaxed));
    slots
}

/// Renumbers a few of a mesh's vertices from zero, so that work on them does not cost the whole mesh.
pub struct Subset {
    table: Vec<u32>,
    /// The mesh's index of each vertex.
    pub members: Vec<u32>,
}

impl Subset {
    /// Room for `capacity` distinct vertices.
    pub fn new(capacity: usize) -> Self {
        Self { table: vec![EMPTY; (capacity + capacity / 4 + 1).next_power_of_two()], members: Vec::new() }
    }

    pub fn insert(&mut self, vertex: u32) -> u32 {
        let mask = self.table.len() - 1;
        let mut slot = (mix(0, vertex) >> 32) as usize & mask;
        loop {
            match self.table[slot] {
                EMPTY => {
                    self.table[slot] = self.members.len() as u32;
                    self.members.push(vertex);
                    return self.table[slot];
                }
                held if self.members[held as usize] == vertex => return held,
                _ => slot = (slot + 1) & mask,
            }
        }
    }

    pub fn gather<T: Copy>(&self, values: &[T]) -> Vec<T> {
        self.members.iter().map(|vertex| values[*vertex as usize]).collect()
    }
}
