//! Where the last frames' time and the card's memory went.

use std::collections::{HashMap, VecDeque};

use egui::Ui;
use sconce_renderer::Report;
use sconce_renderer::gpu::{MemoryUse, RenderDoc};

use super::{Panel, line, plot};
use crate::actions::debug;
use crate::document::caption;
use crate::widgets::number::{bytes, count};
use crate::widgets::{section, theme};
use crate::workbench::Workbench;

const FRAME: &str = "Frame";

/// The GPU's and the CPU's milliseconds in each of the last frames that had a pass.
#[derive(Default)]
struct Times {
    history: [VecDeque<f32>; 2],
    /// The GPU's median under the shaders before these.
    before_ms: Option<f32>,
}

impl Times {
    fn percentile(&self, on_cpu: bool, percent: usize) -> Option<f32> {
        let mut times = Vec::from(self.history[usize::from(on_cpu)].clone());
        let rank = (times.len() * percent).div_ceil(100).checked_sub(1)?;
        Some(*times.select_nth_unstable_by(rank, f32::total_cmp).1)
    }

    fn spread(&self, on_cpu: bool) -> String {
        let [median, p95, p99] = [50, 95, 99].map(|percent| self.percentile(on_cpu, percent).unwrap_or(0.0));
        format!("{median:.3} / {p95:.3} / {p99:.3}")
    }

    /// How the median has changed since the last reload.
    fn change(&self) -> String {
        let ratio =
            self.percentile(false, 50).zip(self.before_ms).map(|(now, before)| now / before.max(1e-6));
        ratio.map(|ratio| format!("  {:+.0}%", (ratio - 1.0) * 100.0)).unwrap_or_default()
    }
}

#[derive(Default)]
pub struct Stats {
    /// The last frame that was counted, and its shaders' generation.
    counted: (u64, u64),
    times: HashMap<String, Times>,
    /// The pass whose history is plotted, in place of the frame's.
    plotted: Option<String>,
    on_cpu: bool,
    /// With the total that it was found at.
    memory: (MemoryUse, u64),
}

impl Panel for Stats {
    fn ui(&mut self, ui: &mut Ui, bench: &mut Workbench) {
        bench.display.wanted.time_passes = true;
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            debug::PACE.iter().for_each(|action| _ = action.tool_button(ui, bench));
            debug::BYPASS.button(ui, bench, "No Caches");
            RenderDoc::attached().iter().for_each(|_| debug::CAPTURE.button(ui, bench, "Capture"));
        });
        let report = bench.display.renderer().report();
        self.count(report);
        report.invalid.iter().for_each(|invalid| _ = ui.colored_label(theme::ERROR, invalid.to_string()));
        section(ui, "Time", true, |ui| self.time(ui));
        section(ui, "Passes", true, |ui| self.passes(ui, report));
        section(ui, "Memory", false, |ui| self.memory(ui, bench));
        section(ui, "Counters", false, |ui| {
            let stats = serde_json::json!(report.stats);
            let fields = [&stats, &stats["fragments"]].into_iter().filter_map(|it| it.as_object()).flatten();
            for (name, number) in fields.filter_map(|(name, value)| Some((name, value.as_u64()?))) {
                line(ui, &caption(name), count(number), 0.0);
            }
        });
    }
}

impl Stats {
    fn count(&mut self, report: &Report) {
        let before = std::mem::replace(&mut self.counted, (report.frame, report.shader_generation));
        if before.0 == report.frame || report.passes.is_empty() {
            return;
        }
        for times in self.times.values_mut().filter(|_| before.1 != report.shader_generation) {
            *times = Times { before_ms: times.percentile(false, 50), ..Times::default() };
        }
        let passes = report
            .passes
            .iter()
            .zip(&report.passes_cpu_ms)
            .map(|((name, gpu), cpu)| (name.as_str(), [*gpu, *cpu]));
        for (name, times) in passes.chain([(FRAME, [report.gpu_ms, report.cpu_ms])]) {
            let history = &mut self.times.entry(name.into()).or_default().history;
            history.iter_mut().zip(times).for_each(|(history, ms)| plot::remember(history, ms));
        }
    }

    fn time(&self, ui: &mut Ui) {
        let name = self.plotted.as_deref().unwrap_or(FRAME);
        let Some(times) = self.times.get(name) else { return };
        let [gpu, cpu] = times.history.clone().map(Vec::from);
        plot::history(ui, &[("GPU", gpu), ("CPU", cpu)], plot::Scale::Milliseconds);
        line(ui, name, "median / p95 / p99".into(), 0.0);
        line(ui, &format!("GPU ms{}", times.change()), times.spread(false), 0.0);
        line(ui, "CPU ms", times.spread(true), 0.0);
    }

    fn passes(&mut self, ui: &mut Ui, report: &Report) {
        ui.horizontal(|ui| {
            ui.selectable_value(&mut self.on_cpu, false, "GPU");
            ui.selectable_value(&mut self.on_cpu, true, "CPU");
            ui.weak("median ms; click one to plot it");
        });
        let median = |name: &str| self.times.get(name)?.percentile(self.on_cpu, 50);
        let whole = median(FRAME).unwrap_or(0.0).max(1e-6);
        for (name, ms) in report.passes.iter().filter_map(|(name, _)| Some((name, median(name)?))) {
            let change = if self.on_cpu { String::new() } else { self.times[name].change() };
            if line(ui, name, format!("{ms:.3}{change}"), ms / whole).clicked() {
                self.plotted = Some(name.clone()).filter(|name| self.plotted.as_ref() != Some(name));
            }
        }
    }

    fn memory(&mut self, ui: &mut Ui, bench: &Workbench) {
        let used = bench.display.gpu.memory_bytes();
        if self.memory.1 != used {
            self.memory = (bench.display.gpu.memory_use(), used);
        }
        let MemoryUse { budget_bytes, resources } = &self.memory.0;
        line(
            ui,
            "In use",
            format!("{} of {}", bytes(used), bytes(*budget_bytes)),
            used as f32 / *budget_bytes as f32,
        );
        for (name, number, size) in resources.iter().take_while(|it| it.2 >= 1 << 16) {
            let name = if *number > 1 { format!("{name} ×{number}") } else { name.clone() };
            line(ui, &name, bytes(*size), *size as f32 / used as f32);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_are_by_rank_and_a_reload_shows_as_a_change() {
        let mut stats = Stats::default();
        let report = |frame, shader_generation, ms| Report {
            frame,
            shader_generation,
            passes: vec![("ao".into(), ms)],
            passes_cpu_ms: vec![0.0],
            ..Report::default()
        };
        (1..=100).rev().for_each(|frame| stats.count(&report(frame, 0, frame as f32)));
        assert_eq!(stats.times["ao"].spread(false), "50.000 / 95.000 / 99.000");
        stats.count(&report(101, 1, 40.0));
        assert_eq!(stats.times["ao"].change(), "  -20%");
    }
}
