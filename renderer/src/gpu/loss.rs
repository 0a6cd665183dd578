//! Noticing that the device has been lost, as when a driver resets the card, and acting as if it had.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use ash::prelude::VkResult;
use ash::vk;

use super::Gpu;
use crate::Error;

#[derive(Default)]
pub(super) struct Loss {
    happened: AtomicBool,
    /// In which pass, if a frame knew.
    place: OnceLock<String>,
}

impl Gpu {
    /// A lost device never works again. Make another.
    pub fn is_lost(&self) -> bool {
        self.loss.happened.load(Relaxed)
    }

    /// What is known of how it was lost.
    pub fn loss(&self) -> Error {
        Error::Lost(self.loss.place.get().cloned().unwrap_or_default())
    }

    /// The first frame to notice the loss is the one that it cut short.
    pub(crate) fn place_loss(&self, place: String) {
        _ = self.loss.place.set(place);
    }

    /// From now on submitting and waiting fail, as they do after a reset. The card itself is not touched.
    pub fn simulate_loss(&self) {
        self.loss.happened.store(true, Relaxed);
    }

    /// Passes on the result of a call that can report a lost device.
    pub(super) fn check<T>(&self, result: VkResult<T>) -> VkResult<T> {
        let reported = matches!(result, Err(vk::Result::ERROR_DEVICE_LOST));
        if self.loss.happened.fetch_or(reported, Relaxed) {
            Err(vk::Result::ERROR_DEVICE_LOST)
        } else {
            result
        }
    }

    /// Waits for all work on the frames' queue.
    pub fn wait_idle(&self) -> VkResult<()> {
        // SAFETY: the queue is locked.
        self.check(unsafe { self.device().queue_wait_idle(*self.queue()) })
    }
}
