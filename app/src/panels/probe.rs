//! Why the probed pixel has its colour.

use egui::Ui;
use glam::{UVec2, Vec3};
use serde_json::Value;

use super::{Panel, line};
use crate::actions::debug;
use crate::document::caption;
use crate::probing::Probed;
use crate::widgets::number::short;
use crate::widgets::{self, Icon, section};
use crate::workbench::Workbench;

#[derive(Default)]
pub struct Probe {
    /// With the frame and the pixel that it is of.
    found: Option<((u64, UVec2), Option<Probed>)>,
}

fn brief(value: &Value) -> String {
    match value {
        Value::Null => "none".into(),
        Value::String(text) => text.clone(),
        Value::Number(number) if number.is_f64() => {
            short((number.as_f64().unwrap_or_default() * 1e5).round() / 1e5)
        }
        Value::Array(values) => values.iter().map(brief).collect::<Vec<_>>().join(", "),
        other => other.to_string(),
    }
}

fn rgb(radiance: Vec3) -> String {
    radiance.to_array().map(|it| short(it.into())).join(", ")
}

impl Panel for Probe {
    fn ui(&mut self, ui: &mut Ui, bench: &mut Workbench) {
        bench.display.wanted.probes = true;
        let wanted = bench.display.debug.probed.map(|pixel| (bench.display.frames(), pixel));
        if self.found.as_ref().map(|it| it.0) != wanted {
            self.found = wanted.map(|wanted| {
                let probe = bench.display.renderer_mut().probe(wanted.1).ok();
                (wanted, probe.map(|probe| Probed::new(bench.session(), probe)))
            });
        }
        let found = self.found.as_ref().and_then(|(wanted, probed)| Some((wanted.1, probed.as_ref()?)));
        ui.horizontal(|ui| {
            debug::PROBE.button(ui, bench, "Probe");
            if let Some((pixel, probed)) = found {
                ui.weak(format!("Pixel {},{}", pixel.x, pixel.y));
                if Icon::Copy.button(ui, "Copy as JSON").clicked() {
                    ui.ctx().copy_text(serde_json::to_string_pretty(probed).unwrap_or_default());
                }
                bench.display.debug.probed.take_if(|_| Icon::Close.button(ui, "Stop probing").clicked());
            }
        });
        let Some((_, probed)) = found else {
            return widgets::hint(
                ui,
                "Click the picture with the probe to see where a pixel's light comes from.",
            );
        };
        section(ui, "Light", true, |ui| {
            line(ui, "Radiance", rgb(probed.radiance), 0.0);
            for share in &probed.contributions {
                let name = match share.shadow {
                    1.0 => share.name.clone(),
                    shadow => format!("{} ({:.0}% lit)", share.name, shadow * 100.0),
                };
                let part = share.radiance.element_sum() / probed.radiance.element_sum().max(1e-30);
                if let Some(light) = Some(line(ui, &name, rgb(share.radiance), part))
                    .filter(|it| it.clicked())
                    .and(share.light)
                {
                    bench.select(vec![light]);
                }
            }
        });
        let printed = &bench.display.renderer().report().printed;
        if !printed.is_empty() {
            section(ui, "Printed", true, |ui| printed.iter().for_each(|text| _ = ui.monospace(text)));
        }
        let all = serde_json::json!(probed);
        let facts = |ui: &mut Ui, object: &Value| {
            let fields = object.as_object().into_iter().flatten();
            for (name, value) in
                fields.filter(|it| !["surface", "radiance", "contributions"].contains(&it.0.as_str()))
            {
                line(ui, &caption(name), brief(value), 0.0);
            }
        };
        if probed.node.is_some() {
            section(ui, "Nearest Surface", true, |ui| facts(ui, &all));
            section(ui, "G-buffer", true, |ui| facts(ui, &all["surface"]));
        }
    }
}
