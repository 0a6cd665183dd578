//! The path-traced reference and bounce light.

use egui::Key;
use glam::DVec3;
use sconce_renderer::settings::{Comparison, Settings};

use super::{Action, PLAIN, SHIFT};
use crate::command::{self, change_settings};
use crate::document::keys::{NAME, POSITION, SCALE};
use crate::document::{Entry, Kind};
use crate::workbench::Workbench;

fn settings(bench: &Workbench) -> Settings {
    bench.session().document().settings()
}

pub const REFERENCE: Action = Action::new("Path-Traced Reference", |bench| {
    bench.display.reference = bench.display.reference.xor(Some(Comparison::Off));
})
.keys(&[(PLAIN, Key::Z)])
.on(|bench| bench.display.reference.is_some())
.help("Shows the true light, by following paths through the same scene.");

pub const MENU: &[Action] = &[
    REFERENCE,
    Action::new("Bounce Light", |bench| {
        bench.emit(change_settings("Switch bounce light", |it| it.gi.enabled ^= true))
    })
    .keys(&[(SHIFT, Key::Z)])
    .on(|bench| settings(bench).gi.enabled)
    .help("Bakes bounce light into volumes of probes, and again after every edit."),
    Action::new("Show Probes", |bench| bench.emit(change_settings("Show probes", |it| it.gi.show ^= true)))
        .on(|bench| settings(bench).gi.show),
    Action::new("Add Probe Volume", add_volume)
        .help("A box of finer probes around the selection, to move and scale."),
];

fn add_volume(bench: &mut Workbench) {
    let selected = bench.selection_bounds();
    let bounds = if selected.radius() > 0.0 { selected } else { bench.viewpoint.scene };
    let size =
        bounds.size().max(DVec3::splat(if bounds.radius() > 0.0 { bounds.radius() * 0.1 } else { 1.0 }));
    let volume =
        Entry::new(Kind::Volume).with(NAME, "Probe Volume").with(POSITION, bounds.center()).with(SCALE, size);
    bench.emit(command::add(volume));
}
