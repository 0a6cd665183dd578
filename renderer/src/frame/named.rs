//! The images and buffers that passes ask for by name. One that a frame does not ask for is freed.

use std::any::Any;

use rustc_hash::FxHashMap;

use super::{Buffer, Hint, Image, Listing};
use crate::shader::Glsl;

/// An image as the target inspector lists it.
#[derive(Clone)]
pub struct Reading {
    pub name: String,
    pub image: Image,
    pub hint: Hint,
}

struct Listed {
    typed: Box<dyn Any + Send>,
    listing: Listing,
    order: u64,
}

/// Each entry has the last frame that asked for it.
#[derive(Default)]
pub struct Named {
    images: FxHashMap<String, (Image, u64)>,
    buffers: FxHashMap<String, (Listed, u64)>,
    /// Counts the times that a buffer was asked for, which orders their listings.
    asked: u64,
    /// In pass order.
    pub readings: Vec<Reading>,
}

fn put<T>(map: &mut FxHashMap<String, T>, name: &str, value: T) {
    match map.get_mut(name) {
        Some(held) => *held = value,
        None => drop(map.insert(name.into(), value)),
    }
}

impl Named {
    pub fn image(&self, name: &str) -> Option<&Image> {
        self.images.get(name).map(|(image, _)| image)
    }

    pub fn keep_image(&mut self, name: &str, image: &Image, frame: u64) {
        put(&mut self.images, name, (image.clone(), frame));
    }

    pub fn buffer<T: 'static>(&self, name: &str) -> Option<&Buffer<T>> {
        self.buffers.get(name)?.0.typed.downcast_ref()
    }

    pub fn keep_buffer<T: Glsl + 'static>(&mut self, name: &str, buffer: &Buffer<T>, frame: u64) {
        self.asked += 1;
        let is_same = |held: &&mut (Listed, u64)| held.0.typed.downcast_ref().is_some_and(|it| buffer.is(it));
        if let Some(held) = self.buffers.get_mut(name).filter(is_same) {
            return (held.0.order, held.1) = (self.asked, frame);
        }
        let listed =
            Listed { typed: Box::new(buffer.clone()), listing: Listing::of(buffer), order: self.asked };
        put(&mut self.buffers, name, (listed, frame));
    }

    pub fn listings(&self) -> Vec<(String, Listing)> {
        let mut all: Vec<_> = self.buffers.iter().map(|(name, held)| (name, &held.0)).collect();
        all.sort_by_key(|(_, held)| held.order);
        all.into_iter().map(|(name, held)| (name.clone(), held.listing.clone())).collect()
    }

    pub fn keep_buffers_named(&mut self, prefix: &str, frame: u64) {
        self.buffers
            .iter_mut()
            .filter(|(name, _)| name.starts_with(prefix))
            .for_each(|(_, held)| held.1 = frame);
    }

    pub fn expose(&mut self, reading: Reading) {
        match self.readings.iter_mut().find(|held| held.name == reading.name) {
            Some(held) => *held = reading,
            None => self.readings.push(reading),
        }
    }

    pub fn free_unused(&mut self, frame: u64) {
        self.images.retain(|_, (_, asked)| *asked == frame);
        self.buffers.retain(|_, (_, asked)| *asked == frame);
    }
}
