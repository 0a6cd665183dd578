//! Decides where barriers go. Commands run together until one depends on another.

use crate::shader::{Access, Usage};

/// The accesses since the last barrier. Most are reads, which other reads need not look at.
#[derive(Default)]
pub struct Hazards {
    reads: Vec<Access>,
    changes: Vec<Access>,
}

fn conflict(a: &Access, b: &Access) -> bool {
    let overlap = a.span.start < b.span.end && b.span.start < a.span.end;
    overlap && (a.usage != b.usage || a.usage == Usage::Write)
}

impl Hazards {
    /// Notes a command's accesses, and returns whether a barrier must come before it.
    pub fn admit(&mut self, accesses: &[Access]) -> bool {
        let barrier = accesses.iter().any(|next| {
            let meets = |earlier: &[Access]| earlier.iter().any(|earlier| conflict(earlier, next));
            meets(&self.changes) || (next.usage != Usage::Read && meets(&self.reads))
        });
        if barrier {
            self.clear();
        }
        for access in accesses {
            let held = if access.usage == Usage::Read { &mut self.reads } else { &mut self.changes };
            held.push(access.clone());
        }
        barrier
    }

    /// Call after placing a barrier.
    pub fn clear(&mut self) {
        self.reads.clear();
        self.changes.clear();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use Usage::*;

    fn barriers(commands: &[(u64, u64, Usage)]) -> Vec<bool> {
        let mut hazards = Hazards::default();
        commands
            .iter()
            .map(|&(start, end, usage)| hazards.admit(&[Access { span: start..end, usage }]))
            .collect()
    }

    #[test]
    fn only_reads_and_only_accumulations_overlap() {
        for first in [Read, Write, Accumulate] {
            for second in [Read, Write, Accumulate] {
                let free = matches!((first, second), (Read, Read) | (Accumulate, Accumulate));
                assert_eq!(
                    barriers(&[(0, 8, first), (4, 12, second)]),
                    [false, !free],
                    "{first:?} {second:?}"
                );
            }
        }
    }

    #[test]
    fn one_barrier_settles_all_earlier_work() {
        let commands = [(0, 4, Write), (4, 8, Write), (0, 4, Read), (4, 8, Read), (0, 4, Write)];
        assert_eq!(barriers(&commands), [false, false, true, false, true]);
    }
}
