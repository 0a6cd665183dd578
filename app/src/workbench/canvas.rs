//! A renderer, and what it last drew.

use std::sync::Arc;

use anyhow::Result;
use sconce_renderer::gpu::Gpu;
use sconce_renderer::{Renderer, RendererOptions, Request};

use crate::command::Session;

pub struct Canvas {
    pub renderer: Renderer,
    pub drawn: Option<(u64, Request)>,
    pub settled: bool,
}

impl Canvas {
    pub fn new(gpu: &Arc<Gpu>, options: &RendererOptions) -> Result<Self> {
        Ok(Self { renderer: Renderer::new(gpu.clone(), options.clone())?, drawn: None, settled: false })
    }

    /// Returns whether the picture is as good as it will get.
    pub fn draw(&mut self, session: &mut Session, request: Request) -> Result<bool> {
        let wanted = (session.revision(), request);
        self.settled = self.drawn.as_ref() == Some(&wanted) && self.renderer.is_settled()?;
        if !self.settled {
            let (_, request) = self.drawn.insert(wanted);
            self.renderer.draw(session.scene_mut(), request)?;
        }
        Ok(self.settled)
    }
}
