//! One decoder for every accessor: any component type, interleaved, sparse or without data.

use std::borrow::Cow;

use bytemuck::{Pod, pod_read_unaligned};
use rayon::prelude::*;

use super::buffers::{Buffers, span};
use super::error::{Result, Within, ensure, invalid};
use super::schema::{Accessor, Shape, Whole};
use crate::limits::{self, at_most};

const GRAIN: usize = 1 << 14;

#[derive(Clone, Copy, PartialEq)]
enum Component {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

impl Component {
    fn new(code: Whole) -> Result<Self> {
        Ok(match code.0 {
            5120 => Self::I8,
            5121 => Self::U8,
            5122 => Self::I16,
            5123 => Self::U16,
            5125 => Self::U32,
            5126 => Self::F32,
            other => return Err(invalid(format!("{other} is not a component type"))),
        })
    }

    fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }

    /// The value that stands for 1 when normalised.
    fn unit(self) -> f32 {
        match self {
            Self::I8 => 127.0,
            Self::U8 => 255.0,
            Self::I16 => 32767.0,
            Self::U16 => 65535.0,
            Self::U32 => u32::MAX as f32,
            Self::F32 => 1.0,
        }
    }
}

pub fn check_counts(accessors: &[Accessor]) -> Result<()> {
    accessors.iter().enumerate().try_for_each(|(index, accessor)| {
        let checked = at_most("its count", accessor.count.0, limits::ACCESSOR_ELEMENTS);
        checked.map_err(Into::into).within("accessor", index, "")
    })
}

#[inline]
fn load<T: Pod>(bytes: &[u8], at: usize) -> T {
    pod_read_unaligned(&bytes[at..at + size_of::<T>()])
}

/// The elements of an accessor, checked to lie within their bytes.
pub struct Elements<'a> {
    bytes: Cow<'a, [u8]>,
    stride: usize,
    component: Component,
    /// What a stored value is divided by.
    unit: f32,
    /// The number of components in each.
    pub width: usize,
    pub count: usize,
}

impl<'a> Elements<'a> {
    pub fn read(buffers: &'a Buffers, index: Whole) -> Result<Self> {
        Self::new(buffers, index.of(&buffers.document.accessors, "accessor")?).within("accessor", index.0, "")
    }

    /// Takes the place of an accessor's data with values that were decompressed elsewhere.
    pub fn decoded(
        accessor: &Accessor,
        count: usize,
        values: impl FnOnce(usize) -> Vec<f32>,
    ) -> Result<Self> {
        let (component, width) = (Component::new(accessor.component_type)?, accessor.shape.width());
        let unit = if accessor.normalized { component.unit() } else { 1.0 };
        let bytes = bytemuck::cast_slice(&values(width)).to_vec().into();
        Ok(Self { bytes, stride: width * 4, component: Component::F32, unit, width, count })
    }

    fn new(buffers: &'a Buffers, accessor: &Accessor) -> Result<Self> {
        let (component, width, count) =
            (Component::new(accessor.component_type)?, accessor.shape.width(), accessor.count.0);
        let size = width * component.size();
        let (bytes, stride) = match accessor.buffer_view {
            Some(view) => {
                let bytes = buffers.view(view)?;
                let stride = Some(buffers.document.views[view.0].byte_stride.0)
                    .filter(|stride| *stride > 0)
                    .unwrap_or(size);
                ensure!(stride >= size, "its stride of {stride} is less than its elements' {size} bytes");
                let length =
                    count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(size));
                (span(bytes, accessor.byte_offset.0, length)?.into(), stride)
            }
            None => {
                at_most("its count, with no buffer view,", count, limits::implicit_elements(buffers.bytes))?;
                (vec![0; size * count].into(), size)
            }
        };
        let unit = if accessor.normalized { component.unit() } else { 1.0 };
        let mut elements = Self { bytes, stride, component, unit, width, count };

        if let Some(sparse) = &accessor.sparse {
            let (component, changes) = (Component::new(sparse.indices.component_type)?, sparse.count.0);
            let stride_of_index = component.size();
            let bytes = span(
                buffers.view(sparse.indices.buffer_view)?,
                sparse.indices.byte_offset.0,
                changes * stride_of_index,
            )?;
            let places = Self {
                bytes: bytes.into(),
                stride: stride_of_index,
                component,
                unit,
                width: 1,
                count: changes,
            };
            let values =
                span(buffers.view(sparse.values.buffer_view)?, sparse.values.byte_offset.0, changes * size)?;
            let dense = elements.bytes.to_mut();
            for (place, value) in places.indices(count)?.into_iter().zip(values.chunks_exact(size)) {
                dense[place as usize * stride..][..size].copy_from_slice(value);
            }
        }
        Ok(elements)
    }

    #[inline]
    fn number(&self, element: usize, axis: usize) -> f32 {
        let (bytes, at) = (&*self.bytes, element * self.stride + axis * self.component.size());
        let stored = match self.component {
            Component::F32 => load(bytes, at),
            Component::I8 => f32::from(load::<i8>(bytes, at)),
            Component::U8 => f32::from(bytes[at]),
            Component::I16 => f32::from(load::<i16>(bytes, at)),
            Component::U16 => f32::from(load::<u16>(bytes, at)),
            Component::U32 => load::<u32>(bytes, at) as f32,
        };
        if self.unit == 1.0 { stored } else { (stored / self.unit).max(-1.0) }
    }

    /// The `chosen` elements, which must exist. Components that they lack are 1.
    pub fn vectors<const N: usize, T: From<[f32; N]> + Send>(&self, chosen: &[u32]) -> Vec<T> {
        let plain = self.component == Component::F32 && self.unit == 1.0 && self.width >= N;
        let vector = |element: &u32| match *element as usize {
            element if plain => load::<[f32; N]>(&self.bytes, element * self.stride).into(),
            element => {
                std::array::from_fn(|axis| if axis < self.width { self.number(element, axis) } else { 1.0 })
                    .into()
            }
        };
        chosen.par_iter().with_min_len(GRAIN).map(vector).collect()
    }

    /// Every component of every element.
    pub fn finite_numbers(&self) -> Result<Vec<f32>> {
        let element = |element| (0..self.width).map(move |axis| self.number(element, axis));
        let numbers: Vec<f32> = (0..self.count).flat_map(element).collect();
        ensure!(numbers.iter().all(|number| number.is_finite()), "a value is NaN or infinite");
        Ok(numbers)
    }

    /// The elements as indices, each below `bound`.
    pub fn indices(&self, bound: usize) -> Result<Vec<u32>> {
        let unsigned = matches!(self.component, Component::U8 | Component::U16 | Component::U32);
        ensure!(unsigned && self.width == 1, "its indices are not unsigned integers");
        let bytes = &*self.bytes;
        let index = |element: usize| match self.component {
            Component::U8 => u32::from(bytes[element * self.stride]),
            Component::U16 => u32::from(load::<u16>(bytes, element * self.stride)),
            _ => load(bytes, element * self.stride),
        };
        below(bound, (0..self.count).into_par_iter().with_min_len(GRAIN).map(index).collect())
    }
}

pub fn below(bound: usize, indices: Vec<u32>) -> Result<Vec<u32>> {
    match indices.iter().copied().max().filter(|most| *most as usize >= bound) {
        Some(most) => Err(invalid(format!("index {most} is out of range: there are {bound} elements"))),
        None => Ok(indices),
    }
}

impl Shape {
    pub fn width(self) -> usize {
        match self {
            Self::Scalar => 1,
            Self::Vec2 => 2,
            Self::Vec3 => 3,
            Self::Vec4 | Self::Mat2 => 4,
            Self::Mat3 => 9,
            Self::Mat4 => 16,
        }
    }
}
