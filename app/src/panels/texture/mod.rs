//! The texture viewer, for files and render targets alike.

mod bars;
mod canvas;
mod readout;

use egui::{Label, RichText, Ui};
use glam::{UVec2, Vec2};
use sconce_renderer::{Comparison, Hint, Levels, Source, Spread, Surface, Watch};

use super::Panel;
use crate::widgets::number::bytes;
use crate::widgets::{self, theme};
use crate::workbench::{Edition, Purpose, Side, Subject, Tones, Workbench};

/// The histogram counts at most this many texels along a side.
const SAMPLES: u32 = 160;
/// Measuring waits for the GPU, so a target that keeps changing is measured only this often.
const MEASURE_EVERY_S: f64 = 0.25;

type Texels = (Edition, Surface);

pub struct TexturePanel {
    /// The opening that the choices below were made for.
    opening: u64,
    surface: Surface,
    levels: Levels,
    /// Fit the levels to the values, once those are known.
    fits_levels: bool,
    marks_invalid: bool,
    marks_negative: bool,
    comparison: Comparison,
    /// The writer after which a target is shown.
    after: Option<usize>,
    canvas: canvas::Canvas,
    readout: readout::Readout,
    /// Each with what it was found for.
    spread: (Spread, Option<Texels>, f64),
    tones: (Tones, Option<(Texels, Levels)>),
}

impl Default for TexturePanel {
    fn default() -> Self {
        Self {
            opening: 0,
            surface: Surface::default(),
            levels: Levels::default(),
            fits_levels: false,
            marks_invalid: true,
            marks_negative: false,
            comparison: Comparison::Wipe,
            after: None,
            canvas: Default::default(),
            readout: Default::default(),
            spread: Default::default(),
            tones: Default::default(),
        }
    }
}

/// What the last frame says of the target on side A.
fn target(bench: &Workbench) -> Option<sconce_renderer::Target> {
    let viewed = bench.viewing.get(Side::A).filter(|it| it.path().is_none())?;
    bench.display.renderer().targets().into_iter().find(|target| target.name == viewed.name)
}

impl Panel for TexturePanel {
    fn ui(&mut self, ui: &mut Ui, bench: &mut Workbench) {
        if let Some(path) = bench.take_dropped(ui, ui.max_rect(), Purpose::Image) {
            let second = bench.take_dropped(ui, ui.max_rect(), Purpose::Image);
            let side = if ui.input(|input| input.modifiers.shift) { Side::B } else { Side::A };
            bench.view_files(side, [path].into_iter().chain(second).collect());
        }
        if bench.views_live() {
            let live = [Side::A, Side::B].into_iter().filter_map(|side| bench.viewing.get(side));
            let name = live.filter(|it| matches!(it.subject, Subject::Live)).map(|it| it.name.clone()).next();
            bench.display.wanted.watch = name.map(|target| Watch { target, after: self.after });
        }
        let Some(source) = bench.viewed_source(Side::A) else {
            let text = match bench.viewing.get(Side::A) {
                Some(viewed) => format!("This frame has no target called {}.", viewed.name),
                None => {
                    "Drop a DDS, KTX2, EXR, HDR or PNG file here, or click a render target in Targets.".into()
                }
            };
            widgets::hint(ui, &text);
            ui.vertical_centered(|ui| crate::actions::file::VIEW_TEXTURE.button(ui, bench, "Open…"));
            return;
        };
        if std::mem::replace(&mut self.opening, bench.viewing.openings) != bench.viewing.openings {
            *self = Self { opening: self.opening, ..Self::default() };
            self.surface.unfolded = source.faces == 6;
            self.reset_levels(bench, &source);
        }
        self.surface = source.clamp(self.surface);
        self.measure(ui, bench, &source);
        self.bars(ui, bench, &source);

        let room = ui.available_rect_before_wrap();
        let (picture, status) = room.split_top_bottom_at_y(room.bottom() - theme::ROW);
        let value = self.canvas(ui, bench, &source, picture);
        widgets::within(ui, status, |ui| {
            let value = RichText::new(value).monospace().color(theme::BRIGHT);
            egui::Sides::new().shrink_left().truncate().show(ui, |ui| facts(ui, bench), |ui| ui.label(value))
        });
    }
}

impl TexturePanel {
    fn reset_levels(&mut self, bench: &Workbench, source: &Source) {
        let hint = target(bench).map(|target| target.hint);
        let is_light = matches!(hint, Some(Hint::Radiance | Hint::ScaledRadiance));
        self.levels = Levels {
            // A target's alpha is seldom how much of it should show.
            channels: [true, true, true, hint.is_none()],
            range: source.range.unwrap_or(Vec2::Y),
            exposure_ev: if is_light { bench.display.exposure_ev() } else { 0.0 },
            linear: source.linear,
        };
        self.fits_levels = source.range.is_none();
    }

    fn measure(&mut self, ui: &Ui, bench: &mut Workbench, source: &Source) {
        let (surface, now) = (self.surface, ui.ctx().time());
        let wanted = (bench.viewed_edition(), surface);
        let is_next_frame = self.spread.1.is_some_and(|held| (held.0.0, held.1) == (wanted.0.0, surface));
        if self.spread.1 != Some(wanted) {
            if is_next_frame && now - self.spread.2 < MEASURE_EVERY_S {
                ui.ctx().request_repaint_after_secs(MEASURE_EVERY_S as f32);
            } else {
                let spread = bench.with_viewer(|viewer| viewer.measure(source, surface));
                self.spread = (spread.unwrap_or_default(), Some(wanted), now);
            }
        }
        if std::mem::take(&mut self.fits_levels) {
            let Spread { least, most, .. } = self.spread.0;
            let colours = (0..3).filter(|at| self.levels.channels[*at]).collect::<Vec<_>>();
            let counted = if colours.is_empty() { vec![3] } else { colours };
            let black = counted.iter().map(|at| least[*at]).fold(f32::NAN, f32::min);
            let white = counted.iter().map(|at| most[*at]).fold(f32::NAN, f32::max);
            if black.is_finite() {
                self.levels.range = Vec2::new(black, if white > black { white } else { black + 1.0 });
                self.levels.exposure_ev = 0.0;
            }
        }
        let wanted = self.spread.1.map(|measured| (measured, self.levels));
        if self.tones.1 != wanted {
            let (size, levels) = (source.size(surface), Some(self.levels));
            let step = size.max_element().div_ceil(SAMPLES);
            let grid = (UVec2::ZERO, (size + step - 1) / step, step);
            let mut sample = bench.with_viewer(|viewer| viewer.read(source, surface, grid, levels));
            sample.iter_mut().for_each(|pixels| pixels.texels.retain(|texel| texel.w > 0.0));
            self.tones = (sample.as_ref().map(Tones::of).unwrap_or_default(), wanted);
        }
    }
}

fn facts(ui: &mut Ui, bench: &Workbench) {
    let Some(viewed) = bench.viewing.get(Side::A) else { return };
    let (mut facts, mut details) = (vec![viewed.name.clone()], None);
    if let Subject::File { about, .. } = &viewed.subject {
        let depth = if about.depth > 1 { format!("×{}", about.depth) } else { String::new() };
        facts.extend([format!("{}×{}{depth}", about.width, about.height), about.format.clone()]);
        let counts = [(about.mips, "mips"), (about.layers, "layers")].into_iter().filter(|it| it.0 > 1);
        facts.extend(counts.map(|(count, what)| format!("{count} {what}")));
        facts.push(about.color_space.map_or("colour space not stated", |it| it).replace("srgb", "sRGB"));
        facts.extend(about.memory_bytes.map(bytes));
        details = Some(about.to_string());
    } else if let Some(target) = target(bench) {
        facts.extend([
            format!("{}×{}", target.size.x, target.size.y),
            target.format.into(),
            bytes(target.bytes),
        ]);
        details = Some(target.hint.help().into());
    }
    let label = ui.add(
        Label::new(RichText::new(facts.join("  •  ")).color(theme::WEAK))
            .truncate()
            .show_tooltip_when_elided(false),
    );
    if let Some(details) = details {
        label.on_hover_text(RichText::new(details).monospace());
    }
}
