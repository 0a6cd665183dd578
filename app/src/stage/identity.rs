//! Finds an edited object again after its model has been exported anew.
//!
//! A name that was unique, and still is, settles it. Among namesakes, each of three traits (what holds
//! it, its shape and its place) is trusted only if it told the object apart when the edit was made.
//! When the evidence is split there is no match: an edit is never put on a guess.

use glam::DVec3;
use rayon::prelude::*;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::document::{Mark, Value};

#[derive(Clone, Copy, Debug, Default)]
pub struct Traits<'a> {
    pub name: &'a str,
    pub under: &'a str,
    pub shape: u32,
    pub at: DVec3,
}

/// Places are sorted along this, which no row of a lattice is square to.
const SWEEP: DVec3 = DVec3::new(0.6180339887, 0.4142135624, 0.3027756377);

#[derive(Debug)]
pub struct Index {
    by_under: Vec<(u64, u32)>,
    by_shape: Vec<(u64, u32)>,
    by_place: Vec<(u64, f64, u32)>,
    places: Vec<DVec3>,
    extent: f64,
}

fn name_key(name: &str) -> u64 {
    xxh3_64(name.as_bytes())
}

fn trait_key(name: &str, bytes: &[u8]) -> u64 {
    xxh3_64_with_seed(bytes, name_key(name))
}

fn holders(sorted: &[(u64, u32)], key: u64) -> &[(u64, u32)] {
    &sorted[sorted.partition_point(|it| it.0 < key)..sorted.partition_point(|it| it.0 <= key)]
}

/// The objects that have one trait, in the order of the model.
enum Matches<'a> {
    Run(&'a [(u64, u32)]),
    List(Vec<u32>),
}

impl Matches<'_> {
    fn len(&self) -> usize {
        match self {
            Self::Run(run) => run.len(),
            Self::List(list) => list.len(),
        }
    }

    fn get(&self, at: usize) -> u32 {
        match self {
            Self::Run(run) => run[at].1,
            Self::List(list) => list[at],
        }
    }

    fn has(&self, object: u32) -> bool {
        match self {
            Self::Run(run) => run.binary_search_by_key(&object, |it| it.1).is_ok(),
            Self::List(list) => list.binary_search(&object).is_ok(),
        }
    }
}

fn common(sets: &[Matches]) -> Vec<u32> {
    let smallest = sets.iter().min_by_key(|set| set.len());
    let candidates = smallest.into_iter().flat_map(|set| (0..set.len()).map(|at| set.get(at)));
    candidates.filter(|&object| sets.iter().all(|set| set.has(object))).collect()
}

impl Index {
    pub fn new(all: &[Traits]) -> Self {
        let numbered = || all.par_iter().enumerate().map(|(at, traits)| (at as u32, traits));
        let mut by_under: Vec<_> =
            numbered().map(|(at, it)| (trait_key(it.name, it.under.as_bytes()), at)).collect();
        let mut by_shape: Vec<_> =
            numbered().map(|(at, it)| (trait_key(it.name, &it.shape.to_le_bytes()), at)).collect();
        let mut by_place: Vec<_> =
            numbered().map(|(at, it)| (name_key(it.name), it.at.dot(SWEEP), at)).collect();
        by_under.par_sort_unstable();
        by_shape.par_sort_unstable();
        by_place.par_sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        let extent = all.iter().map(|it| it.at.abs().max_element()).fold(0.0, f64::max);
        Self { by_under, by_shape, by_place, places: all.iter().map(|it| it.at).collect(), extent }
    }

    pub fn place(&self, object: u32) -> DVec3 {
        self.places[object as usize]
    }

    fn namesakes(&self, name: &str) -> &[(u64, f64, u32)] {
        let (key, sorted) = (name_key(name), &self.by_place);
        &sorted[sorted.partition_point(|it| it.0 < key)..sorted.partition_point(|it| it.0 <= key)]
    }

    /// For each trait that the mark holds, the namesakes that have it.
    fn matches(&self, mark: &Mark) -> Vec<Matches<'_>> {
        let under =
            mark.under.as_ref().map(|it| holders(&self.by_under, trait_key(&mark.name, it.as_bytes())));
        let shape = mark.shape.map(|it| holders(&self.by_shape, trait_key(&mark.name, &it.to_le_bytes())));
        let place = mark.at.map(|at| {
            // What an exporter's single precision can add.
            let slack = 1e-6 * (self.extent + at.length());
            let (namesakes, along) = (self.namesakes(&mark.name), at.dot(SWEEP));
            let from = namesakes.partition_point(|it| it.1 < along - slack);
            let near = namesakes[from..].iter().take_while(|it| it.1 <= along + slack).map(|it| it.2);
            let mut near: Vec<u32> =
                near.filter(|&object| self.place(object).distance(at) <= slack).collect();
            near.sort_unstable();
            Matches::List(near)
        });
        [under, shape].into_iter().flatten().map(Matches::Run).chain(place).collect()
    }

    /// `traits` are those that `object` was indexed with, but for its place.
    pub fn mark(&self, object: u32, traits: Traits) -> Mark {
        let Value::Vector(at) = Value::from(self.place(object)).tidied() else { return Mark::default() };
        let mut mark = Mark {
            name: traits.name.into(),
            repeated: self.namesakes(traits.name).len() > 1,
            under: Some(traits.under.into()),
            shape: Some(traits.shape),
            at: Some(at),
            index: None,
        };
        let sets = self.matches(&mark);
        let tells = |which: usize| sets[which].len() == 1;
        if (0..3).any(tells) {
            mark.under = mark.under.filter(|under| tells(0) && (mark.repeated || !under.is_empty()));
            mark.shape = mark.shape.filter(|_| tells(1));
            mark.at = mark.at.filter(|_| tells(2));
        } else {
            mark.index = common(&sets).iter().position(|&twin| twin == object).map(|at| at as u32);
        }
        mark
    }

    pub fn find(&self, mark: &Mark) -> Option<u32> {
        if let ([only], false) = (self.namesakes(&mark.name), mark.repeated) {
            return Some(only.2);
        }
        let sets = self.matches(mark);
        match (common(&sets).as_slice(), mark.index) {
            (twins, Some(index)) => return twins.get(index as usize).copied(),
            ([only], None) => return Some(*only),
            _ => {}
        }
        // It has moved or been remodelled: take the one that most of its traits point to.
        let support = |object: u32| sets.iter().filter(|set| set.has(object)).count();
        let singled_out = || sets.iter().filter(|set| set.len() == 1).map(|set| set.get(0));
        let best = singled_out().max_by_key(|&object| support(object))?;
        singled_out().all(|other| other == best || support(other) < support(best)).then_some(best)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chair(shape: u32, x: f64) -> Traits<'static> {
        Traits { name: "Chair", under: "Room", shape, at: DVec3::X * x }
    }

    fn found(before: &[Traits], object: u32, after: &[Traits]) -> Option<u32> {
        let mark = Index::new(before).mark(object, before[object as usize]);
        assert_eq!(Index::new(before).find(&mark), Some(object));
        Index::new(after).find(&mark)
    }

    #[test]
    fn a_unique_name_is_followed_wherever_it_goes() {
        assert_eq!(found(&[chair(1, 1.0)], 0, &[chair(2, 5.0)]), Some(0));
    }

    #[test]
    fn a_name_that_is_now_repeated_is_told_apart() {
        assert_eq!(found(&[chair(1, 1.0)], 0, &[chair(1, 2.0), chair(1, 1.0)]), Some(1));
        assert_eq!(found(&[chair(1, 1.0)], 0, &[chair(2, 2.0), chair(1, 3.0)]), Some(1));
        assert_eq!(found(&[chair(1, 1.0)], 0, &[chair(1, 2.0), chair(1, 3.0)]), None);
    }

    #[test]
    fn the_last_twin_does_not_inherit_the_edit_of_one_that_went() {
        let before = [chair(1, 1.0), chair(1, 2.0)];
        assert_eq!(found(&before, 0, &[chair(1, 2.0), chair(1, 1.0)]), Some(1));
        assert_eq!(found(&before, 0, &[chair(1, 2.0)]), None);
    }

    #[test]
    fn split_evidence_finds_nothing() {
        assert_eq!(found(&[chair(1, 1.0), chair(2, 2.0)], 0, &[chair(1, 2.0), chair(2, 1.0)]), None);
    }

    #[test]
    fn twins_in_one_place_are_counted() {
        let twins = [chair(1, 1.0), chair(1, 1.0)];
        assert_eq!(found(&twins, 1, &twins), Some(1));
    }
}
