//! How far a frame got before the device was lost. The GPU counts its finished passes into host memory.

use std::sync::Arc;

use crate::gpu::{Commands, Gpu, Memory, RawBuffer};
use crate::{Error, Result};

pub struct Trail {
    finished: RawBuffer,
    passes: Vec<String>,
    gpu: Arc<Gpu>,
}

impl Trail {
    pub fn new(gpu: &Arc<Gpu>) -> Result<Self> {
        let finished = RawBuffer::new(gpu, "finished passes", 4, Memory::Host)?;
        Ok(Self { finished, passes: Vec::new(), gpu: gpu.clone() })
    }

    /// No frame may be in flight with it.
    pub fn clear(&mut self) {
        self.passes.clear();
        self.finished.mapped_mut()[..4].fill(0);
    }

    /// Follows a pass.
    pub fn mark(&mut self, commands: &mut Commands, pass: &str) {
        self.passes.push(pass.into());
        commands.barrier();
        commands.fill(&self.finished, 0, 4, self.passes.len() as u32);
        commands.barrier();
    }

    /// Adds to the error of a lost device what is known of where it happened.
    pub fn explain(&self, error: Error) -> Error {
        if !matches!(error, Error::Lost(_)) {
            return error;
        }
        let count = bytemuck::pod_read_unaligned::<u32>(&self.finished.mapped()[..4]) as usize;
        let place =
            match (self.passes.get(count), count.checked_sub(1).and_then(|last| self.passes.get(last))) {
                (Some(running), Some(last)) => {
                    format!(" in {running}; the last pass that finished was {last}")
                }
                (Some(running), None) => format!(" in {running}, or before it"),
                (None, Some(last)) => format!(" after {last}, the frame's last pass"),
                (None, None) => String::new(),
            };
        self.gpu.place_loss(place);
        self.gpu.loss()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lost_device_is_placed_after_the_last_pass_that_finished() {
        let gpu = Gpu::new(&Default::default()).unwrap();
        let (mut trail, mut commands) = (Trail::new(&gpu).unwrap(), Commands::new(&gpu).unwrap());
        trail.clear();
        commands.begin().unwrap();
        ["resolve", "ao"].into_iter().for_each(|pass| trail.mark(&mut commands, pass));
        commands.submit().unwrap();
        commands.wait().unwrap();
        trail.passes.push("lighting".into());
        assert_eq!(
            trail.explain(ash::vk::Result::ERROR_DEVICE_LOST.into()).to_string(),
            "the GPU was lost in lighting; the last pass that finished was ao"
        );
    }
}
