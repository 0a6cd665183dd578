//! The window. Only this module knows winit, the swapchain and the egui painter.
//!
//! It draws when egui or another thread asks it to, and otherwise sleeps.

#![allow(unsafe_code)]

mod connection;
mod painter;
mod swapchain;

use std::ffi::CStr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use egui::{Event, ViewportId, ViewportInfo};
use sconce_renderer::gpu::{Gpu, GpuOptions};
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow};
use winit::raw_window_handle::HasDisplayHandle;
use winit::window::{Window, WindowId};

use crate::editor::Editor;
use crate::widgets::{Icon, fonts};
use crate::workbench::{Callback, Setup};
use painter::Painter;

pub struct Launch {
    pub gpu: GpuOptions,
    pub setup: Setup,
    /// In points; `None` suits the screen.
    pub size: Option<glam::UVec2>,
    /// Runs once the editor has started.
    pub start: Callback,
}

/// A frame is wanted at this time, unless one has been drawn since egui's pass of this number.
struct Repaint(Instant, u64);

/// Fields are dropped in this order: the window must outlive its surface.
struct Open {
    /// `None` only while the device is being replaced: a window can have one swapchain at a time.
    painter: Option<Painter>,
    editor: Editor,
    input: egui_winit::State,
    info: ViewportInfo,
    window: Window,
}

struct Shell {
    context: egui::Context,
    gpu: Arc<Gpu>,
    options: GpuOptions,
    launch: Option<Launch>,
    open: Option<Open>,
    due: Option<Instant>,
    outcome: Result<()>,
}

pub fn run(mut launch: Launch) -> Result<()> {
    let events = connection::open()?;
    let extensions = ash_window::enumerate_required_extensions(events.display_handle()?.as_raw())?;
    // SAFETY: ash-window returns pointers to static, terminated strings.
    launch.gpu.surface_extensions = extensions.iter().map(|name| unsafe { CStr::from_ptr(*name) }).collect();
    let gpu = Gpu::new(&launch.gpu)?;

    let (context, proxy) = (egui::Context::default(), events.create_proxy());
    context.set_request_repaint_callback(move |asked| {
        let at = Instant::now().checked_add(asked.delay);
        at.into_iter().for_each(|at| _ = proxy.send_event(Repaint(at, asked.current_cumulative_pass_nr)));
    });
    let options = GpuOptions { follows_loss: true, ..launch.gpu.clone() };
    let mut shell =
        Shell { context, gpu, options, launch: Some(launch), open: None, due: None, outcome: Ok(()) };
    events.run_app(&mut shell)?;
    shell.outcome?;
    Ok(shell.gpu.check_validation()?)
}

/// A driver takes a moment to come back from a reset.
fn gpu_after_reset(options: &GpuOptions) -> sconce_renderer::Result<Arc<Gpu>> {
    let deadline = Instant::now() + Duration::from_secs(10);
    loop {
        match Gpu::new(options) {
            Err(_) if Instant::now() < deadline => std::thread::sleep(Duration::from_secs(1)),
            made => return made,
        }
    }
}

fn icon() -> Option<winit::window::Icon> {
    let image = egui_extras::image::load_svg_bytes(Icon::Sconce.svg(), &Default::default()).ok()?;
    let bytes = image.pixels.iter().flat_map(|pixel| pixel.to_srgba_unmultiplied()).collect();
    winit::window::Icon::from_rgba(bytes, image.width() as u32, image.height() as u32).ok()
}

/// Takes the events that must wait for the next frame. egui gives a click to whatever is under the pointer's
/// last position, and gives keys to a clicked field only from the next frame on. A slow frame holds all of these.
fn split_after_click(events: &mut Vec<Event>) -> Vec<Event> {
    let released = events.iter().enumerate();
    let mut released =
        released.skip_while(|(_, it)| !matches!(it, Event::PointerButton { pressed: false, .. }));
    let next =
        released.find(|(_, it)| matches!(it, Event::PointerMoved(_) | Event::Key { .. } | Event::Text(_)));
    let next = next.map_or(events.len(), |(at, _)| at);
    events.split_off(next)
}

impl Shell {
    fn open(&mut self, events: &ActiveEventLoop, launch: Launch) -> Result<()> {
        let screen = events.primary_monitor().map(|it| it.size().to_logical::<u32>(it.scale_factor()));
        let roomy = screen.map_or([1440, 900], |it| [it.width.min(1680), it.height.min(1000)]);
        let attributes = Window::default_attributes()
            .with_title("Sconce")
            .with_theme(Some(winit::window::Theme::Dark))
            .with_window_icon(icon())
            .with_inner_size(LogicalSize::<u32>::from(launch.size.map_or(roomy, Into::into)))
            .with_min_inner_size(LogicalSize::new(640, 400));
        #[cfg(target_os = "linux")]
        let attributes =
            winit::platform::wayland::WindowAttributesExtWayland::with_name(attributes, "sconce", "sconce");
        let window = events.create_window(attributes).context("cannot open a window")?;

        let mut editor = Editor::new(&self.context, self.gpu.clone(), launch.setup)?;
        (launch.start)(&mut editor.bench);
        let context = self.context.clone();
        std::thread::spawn(move || fonts::add_system_fallbacks(&context));
        let scale = Some(window.scale_factor() as f32);
        let input =
            egui_winit::State::new(self.context.clone(), ViewportId::ROOT, &window, scale, None, Some(4096));
        let mut info = ViewportInfo::default();
        egui_winit::update_viewport_info(&mut info, &self.context, &window, true);
        window.request_redraw();
        let painter = Some(Painter::new(self.gpu.clone(), &window)?);
        self.open = Some(Open { painter, editor, input, info, window });
        Ok(())
    }

    /// Draws the window, on a new device if this one is lost.
    fn redraw(&mut self) -> Result<()> {
        let Some(open) = &mut self.open else { return Ok(()) };
        let drawn = open.frame(&self.context);
        if drawn.is_err() {
            _ = self.gpu.wait_idle();
        }
        if !self.gpu.is_lost() {
            return drawn;
        }
        self.gpu.check_validation()?;
        open.painter = None;
        self.gpu = gpu_after_reset(&self.options).context("the GPU was lost, and did not come back")?;
        open.editor.bench.replace_gpu(self.gpu.clone())?;
        let painter = open.painter.insert(Painter::new(self.gpu.clone(), &open.window)?);
        open.window.request_redraw();
        painter.restore_textures(&self.context)
    }

    fn end(&mut self, events: &ActiveEventLoop, outcome: Result<()>) {
        (self.open, self.outcome) = (None, outcome);
        events.exit();
    }
}

impl Open {
    fn frame(&mut self, context: &egui::Context) -> Result<()> {
        let size = self.window.inner_size();
        if size.width == 0 || size.height == 0 {
            return Ok(());
        }
        egui_winit::update_viewport_info(&mut self.info, context, &self.window, false);
        let mut input = self.input.take_egui_input(&self.window);
        let later = split_after_click(&mut input.events);
        if !later.is_empty() {
            self.input.egui_input_mut().events = later;
            self.window.request_redraw();
        }
        input.viewports.insert(ViewportId::ROOT, self.info.clone());
        let mut output = context.run_ui(input, |ui| self.editor.ui(ui));

        self.input.handle_platform_output(&self.window, output.platform_output);
        let commands = output.viewport_output.into_values().flat_map(|viewport| viewport.commands);
        egui_winit::process_viewport_commands(
            context,
            &mut self.info,
            commands,
            &self.window,
            &mut Vec::new(),
        );
        let primitives = context.tessellate(output.shapes, output.pixels_per_point);
        let painter = self.painter.as_mut().context("the window has no device")?;
        let uploaded = painter.upload(&output.textures_delta);
        output.textures_delta.clear();
        uploaded?;
        let display = &self.editor.bench.display;
        if !painter
            .paint(&self.window, output.pixels_per_point, primitives, |texture| display.image(texture))?
        {
            context.request_repaint();
        }
        Ok(())
    }
}

impl ApplicationHandler<Repaint> for Shell {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if let Some(Err(error)) = self.launch.take().map(|launch| self.open(events, launch)) {
            self.end(events, Err(error));
        }
    }

    fn user_event(&mut self, _: &ActiveEventLoop, Repaint(at, pass): Repaint) {
        if self.context.cumulative_pass_nr() <= pass + 1 {
            self.due = Some(self.due.map_or(at, |due| due.min(at)));
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(open) = &mut self.open else { return };
        match event {
            WindowEvent::RedrawRequested => {
                self.due = None;
                let drawn = self.redraw();
                if drawn.is_err() || self.open.as_ref().is_some_and(|open| open.editor.has_quit()) {
                    self.end(
                        events,
                        drawn
                            .context("the window cannot be drawn; unsaved work is offered at the next start"),
                    );
                }
            }
            WindowEvent::CloseRequested => {
                open.editor.bench.quit();
                if open.editor.bench.dialogs.is_empty() {
                    self.end(events, Ok(()));
                }
            }
            _ if open.input.on_window_event(&open.window, &event).repaint => open.window.request_redraw(),
            _ => {}
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        if self.due.take_if(|due| *due <= Instant::now()).is_some() {
            self.open.iter().for_each(|open| open.window.request_redraw());
        }
        events.set_control_flow(self.due.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_frame_ends_with_a_click() {
        let (pos, modifiers) = Default::default();
        let button =
            |pressed| Event::PointerButton { pos, button: egui::PointerButton::Primary, pressed, modifiers };
        let click = [Event::PointerMoved(pos), button(true), Event::PointerMoved(pos), button(false)];
        let later = [Event::PointerMoved(egui::pos2(90.0, 0.0)), button(true)];
        let mut events = [&click[..], &later].concat();
        assert_eq!(split_after_click(&mut events), later);
        assert_eq!(events, click);
        assert_eq!(split_after_click(&mut events), []);
        events.push(Event::Text("7".into()));
        assert_eq!(split_after_click(&mut events), [Event::Text("7".into())]);
    }
}
