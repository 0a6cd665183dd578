//! A buddy allocator for square tiles whose sides are powers of two.

use std::collections::BTreeSet;

use glam::UVec2;

#[derive(Default)]
pub struct Atlas {
    side: u32,
    /// The side, row and column of each free tile.
    free: BTreeSet<(u32, u32, u32)>,
}

fn quarters(corner: UVec2, side: u32) -> [(u32, u32, u32); 4] {
    [(0, 0), (0, 1), (1, 0), (1, 1)].map(|(y, x)| (side, corner.y + y * side, corner.x + x * side))
}

impl Atlas {
    pub fn new(side: u32) -> Self {
        Self { side, free: BTreeSet::from([(side, 0, 0)]) }
    }

    pub fn side(&self) -> u32 {
        self.side
    }

    /// Returns the tile's corner. While nothing is released, it fails only when the atlas is full.
    pub fn take(&mut self, side: u32) -> Option<UVec2> {
        let found @ (mut held, y, x) = *self.free.range((side, 0, 0)..).next()?;
        self.free.remove(&found);
        while held > side {
            held /= 2;
            self.free.extend(&quarters(UVec2::new(x, y), held)[1..]);
        }
        Some(UVec2::new(x, y))
    }

    pub fn release(&mut self, corner: UVec2, side: u32) {
        self.free.insert((side, corner.y, corner.x));
        let parent = corner / (2 * side) * (2 * side);
        let siblings = quarters(parent, side);
        if siblings.iter().all(|tile| self.free.contains(tile)) {
            siblings.iter().for_each(|tile| _ = self.free.remove(tile));
            self.release(parent, 2 * side);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tiles_never_overlap_and_all_space_comes_back() {
        let (mut atlas, mut random) = (Atlas::new(256), fastrand::Rng::with_seed(3));
        let mut held: Vec<(UVec2, u32)> = Vec::new();
        for _ in 0..2000 {
            let side = 8 << random.u32(0..4);
            match atlas.take(side).filter(|corner| corner.max_element() + side <= 256) {
                Some(corner) => {
                    assert!(
                        held.iter()
                            .all(|(other, its)| !(corner.cmplt(other + its) & other.cmplt(corner + side))
                                .all())
                    );
                    held.push((corner, side));
                }
                None => {
                    let (corner, side) = held.swap_remove(random.usize(..held.len()));
                    atlas.release(corner, side);
                }
            }
        }
        held.iter().for_each(|(corner, side)| atlas.release(*corner, *side));
        assert_eq!(atlas.take(256), Some(UVec2::ZERO));
    }
}
