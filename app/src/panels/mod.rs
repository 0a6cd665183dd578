//! The panels. Each reads the workbench and emits commands; a new one is a file and a line in [`ALL`].

mod buffers;
mod cameras;
mod culling;
mod histogram;
mod history;
mod inspector;
mod light;
mod lighting;
mod log;
mod looks;
mod material;
mod materials;
mod mixer;
mod outliner;
mod plot;
mod probe;
mod problems;
mod properties;
mod shader_tweaks;
mod stats;
mod sun;
mod targets;
mod texture;
mod timeline;
mod tweaks;
mod viewport;

use egui::{Align2, Color32, Rect, Sense, TextStyle, Ui, WidgetInfo, WidgetType, vec2};

use crate::command::Session;
use crate::document::keys::KIND;
use crate::stage::{Class, Item};
use crate::widgets::{Icon, theme};
use crate::workbench::{TEXTURE_PANEL, VIEWPORT, Workbench};

pub trait Panel {
    fn ui(&mut self, ui: &mut Ui, bench: &mut Workbench);
}

pub struct PanelKind {
    pub title: &'static str,
    pub create: fn() -> Box<dyn Panel>,
    /// Whether the dock scrolls it. One that does not is given exactly its room.
    pub scrolls: bool,
}

const fn panel<P: Panel + Default + 'static>(title: &'static str, scrolls: bool) -> PanelKind {
    PanelKind { title, create: || Box::new(P::default()), scrolls }
}

pub const ALL: &[PanelKind] = &[
    panel::<viewport::Viewport>(VIEWPORT, false),
    panel::<outliner::Outliner>("Outliner", false),
    panel::<inspector::Inspector>("Inspector", true),
    panel::<lighting::Lighting>("Lighting", true),
    panel::<mixer::Mixer>("Mixer", false),
    panel::<looks::Looks>("Looks", true),
    panel::<cameras::Cameras>("Cameras", true),
    panel::<materials::Materials>("Materials", false),
    panel::<timeline::Timeline>("Timeline", true),
    panel::<history::History>("History", false),
    panel::<tweaks::Tweaks>("Tweaks", true),
    panel::<targets::Targets>("Targets", true),
    panel::<texture::TexturePanel>(TEXTURE_PANEL, false),
    panel::<buffers::Buffers>("Buffers", false),
    panel::<probe::Probe>("Probe", true),
    panel::<culling::Culling>("Culling", true),
    panel::<stats::Stats>("Stats", true),
    panel::<log::Log>("Log", false),
];

/// The icon of an item, and its tint.
fn icon(session: &Session, item: Item) -> (Icon, Color32) {
    let icon = match session.tree().class(session.document(), item) {
        Class::Light => return (Icon::of_light(session.values(item).text(KIND)), theme::ACCENT),
        Class::Model if matches!(item, Item::Entry(id) if session.tree().placement(id).is_none()) => {
            return (Icon::Warning, theme::WARNING);
        }
        Class::Model => Icon::Model,
        Class::Group => Icon::Group,
        Class::Mesh => Icon::Mesh,
        Class::Part => Icon::Part,
        Class::Piece => Icon::Piece,
        Class::Camera => Icon::Camera,
        Class::Volume => Icon::Grid,
        Class::Material => Icon::Material,
        Class::Other => Icon::Look,
    };
    (icon, theme::WEAK)
}

/// Whether a click should add to the selection.
fn extends(ui: &Ui) -> bool {
    ui.input(|input| input.modifiers.shift || input.modifiers.command)
}

/// The menu of a right click on an item, which is selected first unless it is already.
fn item_menu(response: &egui::Response, bench: &mut Workbench, item: Option<Item>) {
    use crate::actions::{self, edit, light, view};
    if let Some(item) =
        item.filter(|item| response.secondary_clicked() && !bench.session().selection().contains(item))
    {
        bench.select(vec![item]);
    }
    response.context_menu(|ui| match bench.session().selection() {
        [] => actions::menu(ui, bench, light::ADD_MENU),
        _ => actions::menu(ui, bench, &[&[view::FRAME], edit::ON_SELECTION, light::ON_SELECTION]),
    });
}

/// A list whose rows are all one line high, of which only those in sight are built.
fn rows(ui: &mut Ui, scroll: egui::ScrollArea, count: usize, mut row: impl FnMut(&mut Ui, usize)) {
    ui.spacing_mut().item_spacing.y = 0.0;
    scroll.auto_shrink(false).show_rows(ui, theme::ROW, count, |ui, shown| {
        shown.for_each(|at| {
            _ = ui.scope_builder(egui::UiBuilder::new().id(ui.id().with(at)), |ui| row(ui, at))
        });
    });
}

/// The name and progress of each job that opens a scene, or of each other job, with a way to stop it.
pub fn progress(ui: &mut Ui, bench: &mut Workbench, opening: bool) {
    let jobs = bench.jobs.running().iter().filter(|job| job.replaces_scene == opening);
    for (label, progress) in jobs.map(|job| (job.label.clone(), job.progress.clone())).collect::<Vec<_>>() {
        ui.ctx().request_repaint_after_secs(0.1);
        ui.label(&label);
        ui.add(
            egui::ProgressBar::new(progress.fraction())
                .desired_width(120.0)
                .desired_height(6.0)
                .fill(theme::EDITED),
        );
        if ui.small_button("Cancel").clicked() {
            bench.cancel(&progress);
        }
        ui.weak(progress.stage());
    }
}

/// A name and a value, over a bar that shows a share.
fn line(ui: &mut Ui, name: &str, value: String, share: f32) -> egui::Response {
    ui.spacing_mut().item_spacing.y = 1.0;
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 18.0), Sense::CLICK);
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Label, true, format!("{name}: {value}")));
    let (painter, font) = (ui.painter(), TextStyle::Body.resolve(ui.style()));
    painter.rect_filled(
        Rect::from_min_size(rect.min, rect.size() * vec2(share.clamp(0.0, 1.0), 1.0)),
        2,
        theme::FILLED,
    );
    let number = painter.text(
        rect.right_center() - vec2(4.0, 0.0),
        Align2::RIGHT_CENTER,
        value,
        font.clone(),
        theme::BRIGHT,
    );
    let painter = painter.with_clip_rect(rect.with_max_x(number.left() - 6.0));
    painter.text(rect.left_center() + vec2(4.0, 0.0), Align2::LEFT_CENTER, name, font, theme::TEXT);
    response
}
