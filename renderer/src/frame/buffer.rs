//! Typed buffers, and the parameters through which a shader reaches them: `AT(p.name, index)`.

use std::marker::PhantomData;
use std::ops::Range;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};

use crate::gpu::{Gpu, Memory, RawBuffer};
use crate::shader::{Access, Block, Glsl, Header, Usage};
use crate::{Error, Result};

/// A handle to elements in GPU memory.
pub struct Buffer<T> {
    pub(super) raw: Arc<RawBuffer>,
    pub(super) offset: u64,
    count: u32,
    element: PhantomData<fn() -> T>,
}

impl<T> Clone for Buffer<T> {
    fn clone(&self) -> Self {
        self.slice(0..self.count)
    }
}

impl<T> Buffer<T> {
    /// A buffer that outlives frames. Its contents are undefined.
    pub fn new(gpu: &Arc<Gpu>, name: &str, count: u32) -> Result<Self> {
        let raw = RawBuffer::new(gpu, name, u64::from(count) * size_of::<T>() as u64, Memory::Device)?;
        Ok(Self { raw: Arc::new(raw), offset: 0, count, element: PhantomData })
    }

    /// A new buffer of the elements in those bytes, still to be filled. `name` is a plural.
    pub(super) fn to_hold(gpu: &Arc<Gpu>, name: &str, bytes: &[u8]) -> Result<Self> {
        let too_large = |_| Error::Limit(format!("the {name} take more than 4 GB"));
        Self::new(gpu, name, u32::try_from(bytes.len()).map_err(too_large)? / size_of::<T>() as u32)
    }

    pub fn count(&self) -> u32 {
        self.count
    }

    pub(super) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.raw, &other.raw) && (self.offset, self.count) == (other.offset, other.count)
    }

    pub fn bytes(&self) -> u64 {
        u64::from(self.count) * size_of::<T>() as u64
    }

    /// Passes that use disjoint slices need no barrier between them.
    pub fn slice(&self, range: Range<u32>) -> Self {
        assert!(range.start <= range.end && range.end <= self.count, "{range:?} is outside {}", self.count);
        let offset = self.offset + u64::from(range.start) * size_of::<T>() as u64;
        Self { raw: self.raw.clone(), offset, count: range.end - range.start, element: PhantomData }
    }

    /// `count` elements of another type, from a byte offset.
    pub fn view<U>(&self, offset: u64, count: u32) -> Buffer<U> {
        let view =
            Buffer { raw: self.raw.clone(), offset: self.offset + offset, count, element: PhantomData };
        assert!(offset + view.bytes() <= self.bytes(), "the view is outside the buffer");
        view
    }

    pub fn read(&self) -> Read<T> {
        Read { address: self.address(), buffer: Some(self.clone()) }
    }

    pub fn write(&self) -> Write<T> {
        Write(Some(self.clone()))
    }

    pub fn accumulate(&self) -> Accumulate<T> {
        Accumulate(Some(self.clone()))
    }

    pub fn device_address(&self) -> u64 {
        self.raw.address() + self.offset
    }

    pub fn address(&self) -> Address<T> {
        Address::new(self.device_address(), self.count)
    }

    pub(super) fn access(&self, usage: Usage) -> Access {
        let start = self.device_address();
        Access { span: start..start + self.bytes(), usage }
    }

    fn declare_use(&self, block: &mut Block, usage: Usage) {
        block.uses(&self.raw, self.access(usage).span, usage);
    }
}

/// A read-only slice as it lies inside another buffer. It declares no access and keeps nothing alive.
#[repr(transparent)]
#[derive(Debug, PartialEq, Pod, Zeroable)]
pub struct Address<T>([u32; 3], PhantomData<T>);

impl<T> Address<T> {
    pub(super) fn new(address: u64, count: u32) -> Self {
        Self([address as u32, (address >> 32) as u32, count], PhantomData)
    }
}

impl<T> Copy for Address<T> {}

impl<T> Clone for Address<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Default for Address<T> {
    fn default() -> Self {
        Self::new(0, 0)
    }
}

impl<T: Glsl> Glsl for Address<T> {
    fn declare(header: &mut Header) -> String {
        let element = T::declare(header);
        header.slice("Read", &element, size_of::<T>())
    }

    fn write(&self, block: &mut Block) {
        block.put(&if self.0 == [0; 3] { Self::new(block.spare_address, 0) } else { *self }.0);
    }
}

/// The default has no elements, and a shader must not touch it.
pub struct Read<T> {
    pub(super) address: Address<T>,
    /// `None` for data uploaded with the frame, which no pass writes.
    pub(super) buffer: Option<Buffer<T>>,
}

impl<T> Clone for Read<T> {
    fn clone(&self) -> Self {
        Self { address: self.address, buffer: self.buffer.clone() }
    }
}

impl<T> Default for Read<T> {
    fn default() -> Self {
        Self { address: Address::default(), buffer: None }
    }
}

impl<T> Read<T> {
    pub fn count(&self) -> u32 {
        self.address.0[2]
    }
}

impl<T: Glsl> Read<T> {
    pub fn listing(&self) -> Option<Listing> {
        self.buffer.as_ref().map(Listing::of)
    }
}

/// A buffer of any type, as the table of its fields needs it.
#[derive(Clone)]
pub struct Listing {
    pub words: Buffer<u32>,
    pub row_words: u32,
    pub declare: fn(&mut Header) -> String,
}

impl Listing {
    pub(super) fn of<T: Glsl>(buffer: &Buffer<T>) -> Self {
        let words = buffer.view(0, (buffer.bytes() / 4).min(u32::MAX.into()) as u32);
        Self { words, row_words: (size_of::<T>() as u32 / 4).max(1), declare: T::declare }
    }

    pub fn rows(&self) -> u32 {
        self.words.count() / self.row_words
    }
}

impl<T: Glsl> Glsl for Read<T> {
    fn declare(header: &mut Header) -> String {
        Address::<T>::declare(header)
    }

    fn write(&self, block: &mut Block) {
        self.address.write(block);
        self.buffer.iter().for_each(|buffer| buffer.declare_use(block, Usage::Read));
    }
}

macro_rules! writable {
    ($(#[$meta:meta])* $name:ident) => {
        $(#[$meta])*
        /// The default has no elements, and a shader must not touch it.
        pub struct $name<T>(Option<Buffer<T>>);

        impl<T> Clone for $name<T> {
            fn clone(&self) -> Self {
                Self(self.0.clone())
            }
        }

        impl<T> Default for $name<T> {
            fn default() -> Self {
                Self(None)
            }
        }

        impl<T: Glsl> Glsl for $name<T> {
            fn declare(header: &mut Header) -> String {
                let element = T::declare(header);
                header.slice("Write", &element, size_of::<T>())
            }

            fn write(&self, block: &mut Block) {
                self.0.as_ref().map(Buffer::address).unwrap_or_default().write(block);
                self.0.iter().for_each(|buffer| buffer.declare_use(block, Usage::$name));
            }
        }
    };
}

writable! {
    /// Elements that a shader writes, and may read.
    Write
}
writable! {
    /// Elements that a shader updates atomically or appends to, so that such passes may overlap.
    Accumulate
}
