//! The path-traced reference and bounce light.

use egui::Key;
use sconce_renderer::settings::{Comparison, Settings};

use super::{Action, PLAIN, SHIFT};
use crate::command::change_settings;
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
    .help("Bakes bounce light into a volume of probes, and again after every edit."),
    Action::new("Show Probes", |bench| bench.emit(change_settings("Show probes", |it| it.gi.show ^= true)))
        .on(|bench| settings(bench).gi.show),
    Action::new("Fit Probes to Selection", fit_probes).help("With nothing selected, fits them to the scene."),
];

fn fit_probes(bench: &mut Workbench) {
    let bounds = bench.selection_bounds();
    let fits_scene = bench.selection().is_empty() || bounds.radius() == 0.0;
    bench.emit(change_settings("Fit probes", move |settings| {
        let gi = &mut settings.gi;
        (gi.enabled, gi.fit) = (true, fits_scene);
        if !fits_scene {
            [gi.center_x, gi.center_y, gi.center_z] = bounds.center().as_vec3().to_array();
            [gi.size_x, gi.size_y, gi.size_z] =
                bounds.size().as_vec3().to_array().map(|side| side.clamp(1e-4, 1e5));
        }
    }));
}
