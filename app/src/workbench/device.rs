//! Carrying on when the GPU is lost, or a scene does not fit on it. The document never depends on the GPU.

use std::sync::Arc;

use anyhow::{Result, anyhow};
use log::Level;
use sconce_renderer::gpu::Gpu;

use super::{Pace, Workbench};

/// A second loss this soon is taken to be the frame's own doing.
const SOON_S: f64 = 30.0;

#[derive(Default)]
pub struct Troubles {
    /// When the device was last lost, in egui's time.
    lost_at: Option<f64>,
    /// The side that the artist was last told textures are cut down to.
    texture_side: Option<u32>,
}

impl Workbench {
    /// Goes on with a new device in place of one that was lost.
    pub fn replace_gpu(&mut self, gpu: Arc<Gpu>) -> Result<()> {
        let cause = self.display.replace_gpu(gpu)?;
        self.viewing.forget_gpu();
        crate::bake::offer(&self.session, &self.session.document().settings(), self.display.renderer_mut());
        let now = self.context.time();
        if self.troubles.lost_at.replace(now).is_some_and(|before| now - before < SOON_S) {
            self.display.debug.pace = Pace::Paused;
            let advice =
                "Your work is safe. Undo the last change or mend the shader, then press F8 to draw again";
            self.report("Drawing is paused", &anyhow!("For the second time, {cause}. {advice}."));
        } else {
            self.notify(Level::Warn, format!("Drawing has started again: {cause}"));
        }
        Ok(())
    }

    /// Goes back to the scene before, if the one just opened does not fit even with its textures cut down.
    pub(super) fn follow_memory(&mut self) {
        let renderer = self.display.renderer();
        let is_whole = self.display.is_up_to_date(&self.session) && renderer.holds_whole_scene();
        let side = renderer.texture_side();
        if is_whole && std::mem::replace(&mut self.troubles.texture_side, side) != side {
            let tell =
                |side| format!("GPU memory is short: textures are drawn at {side} texels a side, at most");
            side.into_iter().for_each(|side| self.show_notice(Level::Warn, tell(side)));
        }
        let Some((earlier, _)) = self.replaced.as_ref().filter(|_| self.parked.is_none()) else { return };
        // Unsaved work stays whatever happens. With nothing to go back to, the scene can at least be edited.
        if is_whole || self.is_modified() || earlier.stage().scene.instances.is_empty() {
            self.replaced = None;
        } else if self.display.is_out_of_memory() {
            let (name, cause) = (self.session.name(), self.display.failure.take().unwrap_or_default());
            self.parked = self.replaced.take();
            self.drop_preview();
            self.report("The file could not be opened", &anyhow!("{name} does not fit on the GPU: {cause}"));
        }
    }
}
