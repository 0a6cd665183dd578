//! The GPU lists that carry work from one stage of culling and rasterising to the next.
//!
//! Each has a capacity and counts what did not fit. The counts come back with the frame, and the next
//! frame's lists are larger.

use glam::{UVec2, UVec3};

use crate::frame::{Accumulate, Buffer, Finished, Frame, Read};
use crate::shader::{params, shared};
use crate::{Error, Result};

shared! {
    pub struct QueueHeader {
        /// The launch that covers its items.
        groups: UVec3,
        pub wanted: u32,
        /// The same as a draw, with an instance for each item.
        pub vertices: u32,
        instances: u32,
        first_vertex_and_instance: UVec2,
        /// 0 if nothing was appended.
        pub capacity: u32,
        /// Atomics on neighbouring headers would contend for one cache line.
        spacing: [u32; 7],
    }
}

params! {
    /// A list to append to. See `lib/queue.glsl`.
    pub struct Queue {
        header: Accumulate<QueueHeader>,
        items: Accumulate<UVec2>,
        items_per_group: u32,
        vertices_per_item: u32,
        row_shift: u32,
    }
}

impl Default for Queue {
    fn default() -> Self {
        Self {
            header: Default::default(),
            items: Default::default(),
            items_per_group: 1,
            vertices_per_item: 0,
            row_shift: 0,
        }
    }
}

params! {
    /// A list to work through.
    #[derive(Default)]
    pub struct Queued {
        header: Read<QueueHeader>,
        items: Read<UVec2>,
    }
}

#[derive(Clone)]
pub struct List {
    pub header: Buffer<QueueHeader>,
    pub items: Buffer<UVec2>,
    pub items_per_group: u32,
    pub vertices_per_item: u32,
}

impl List {
    pub fn append(&self) -> Queue {
        let Self { items_per_group, vertices_per_item, .. } = *self;
        Queue {
            header: self.header.accumulate(),
            items: self.items.accumulate(),
            items_per_group,
            vertices_per_item,
            row_shift: self.row_shift(),
        }
    }

    /// Its launch has rows of `1 << row_shift` workgroups. The last row is launched whole, and even an idle
    /// mesh workgroup is slow, so rows are as short as the limit on their number allows.
    pub fn row_shift(&self) -> u32 {
        self.items.count().div_ceil(MOST_ROWS).max(SHORTEST_ROW).next_power_of_two().ilog2()
    }

    pub fn read(&self) -> Queued {
        Queued { header: self.header.read(), items: self.items.read() }
    }
}

/// Lists whose headers lie together, to be cleared and reported at once.
pub struct Lists {
    name: &'static str,
    headers: Buffer<QueueHeader>,
    taken: u32,
    /// The headers of the latest finished frame.
    latest: Vec<QueueHeader>,
}

/// The capacities that one set of lists has grown to.
#[derive(Default)]
pub struct Capacities(Vec<u32>);

/// What every device allows along each axis of a launch.
const MOST_ROWS: u32 = 65_535;
/// Each new row costs an atomic.
const SHORTEST_ROW: u32 = 64;
const MOST_LISTS: u32 = 32;
const LEAST_CAPACITY: u32 = 1 << 16;

fn report_name(name: &str) -> String {
    format!("{name} lists")
}

/// Whether any list of that set dropped an item in that frame.
pub fn overflowed(frame: &Finished, name: &str) -> bool {
    frame.report::<QueueHeader>(&report_name(name)).iter().any(|header| header.wanted > header.capacity)
}

impl Lists {
    pub fn new(frame: &mut Frame, name: &'static str) -> Result<Self> {
        let headers = frame.buffer(&report_name(name), MOST_LISTS)?;
        frame.clear(&headers);
        frame.report(&report_name(name), &headers)?;
        Ok(Self { name, headers, taken: 0, latest: frame.latest().report(&report_name(name)) })
    }

    /// Makes `N` lists of one capacity, at most `limit`, end to end in one buffer, which it also returns.
    /// Every frame must ask for the same lists in the same order.
    pub fn take<const N: usize>(
        &mut self,
        frame: &mut Frame,
        capacities: &mut Capacities,
        what: &str,
        (items_per_group, limit): (u32, u32),
    ) -> Result<([List; N], Buffer<UVec2>)> {
        let first = self.taken as usize;
        self.taken += N as u32;
        capacities.0.resize(MOST_LISTS as usize, LEAST_CAPACITY);
        let wanted = self.latest.iter().skip(first).take(N).map(|header| header.wanted).max().unwrap_or(0);
        let capacity = &mut capacities.0[first];
        if wanted > limit && *capacity == limit {
            frame.mark_failed(Error::Limit(format!(
                "the {} pass has {wanted} {what}, and the limit is {limit}; raise lod.error_px",
                self.name
            )));
        }
        // Growing before a list is full keeps a moving camera from ever seeing it overflow.
        if wanted > *capacity / 4 * 3 {
            *capacity = wanted.saturating_mul(2).min(limit).next_power_of_two();
        }
        let capacity = *capacity;
        let items = frame.buffer(&format!("{} {what}", self.name), capacity * N as u32)?;
        let lists = std::array::from_fn(|index| {
            let (header, start) = ((first + index) as u32, index as u32 * capacity);
            let (header, items) =
                (self.headers.slice(header..header + 1), items.slice(start..start + capacity));
            List { header, items, items_per_group, vertices_per_item: 0 }
        });
        Ok((lists, items))
    }
}
