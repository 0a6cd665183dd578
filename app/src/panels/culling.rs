//! Why the selection is missing, and what became of all that was tested.

use std::collections::VecDeque;

use egui::{Label, RichText, Ui};
use sconce_renderer::{Funnel, Outcome, Stats, Verdict, Work};

use super::{Panel, line, plot};
use crate::actions::debug;
use crate::widgets::number::{count, short};
use crate::widgets::{self, section, theme};
use crate::workbench::Workbench;

const MOST_EXPLAINED: usize = 6;

/// The sets of views, and where their counts are.
type Pick = fn(&Stats) -> &Work;
const VIEWS: [(&str, Pick); 4] = [
    ("Camera", |stats| &stats.camera),
    ("Cascades", |stats| &stats.cascades),
    ("Local shadows", |stats| &stats.local_shadows),
    ("Blended", |stats| &stats.blended),
];

#[derive(Default)]
pub struct Culling {
    /// The frame and the instances that were explained.
    explained: (u64, Vec<u32>),
    /// A name and a reason for each.
    reasons: Vec<(String, String)>,
    view: usize,
    history: VecDeque<(u64, Stats)>,
}

fn word(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Visible => "drawn",
        Outcome::Hidden => "hidden",
        Outcome::Lod => "of another level of detail",
        Outcome::Frustum => "outside the frustum",
        Outcome::Cone => "facing away",
        Outcome::Occluded => "occluded",
    }
}

fn reason(verdict: &Verdict) -> String {
    let mut text = match (verdict.outcome, verdict.occlusion) {
        (_, Some(test)) => format!(
            "Occluded: it begins {} m away, and at mip {} of the HiZ all that covers it is within {} m.",
            short(test.nearest_m.into()),
            test.mip,
            short(test.occluder_m.into())
        ),
        (Outcome::Visible, _) => "Drawn.".into(),
        (Outcome::Hidden, _) => "Hidden from the camera, by its own switch or one above it.".into(),
        (Outcome::Frustum, _) => "Outside the frustum, or too small to cover a pixel's centre.".into(),
        (Outcome::Cone, _) => "Cone-culled: it faces away, and its material is single-sided.".into(),
        (outcome, _) => format!("It is {}.", word(outcome)),
    };
    let clusters: Vec<_> =
        verdict.clusters.iter().map(|it| format!("{} {}", count(it.1.into()), word(it.0))).collect();
    if !clusters.is_empty() {
        text += &format!(" Clusters: {}.", clusters.join(", "));
    }
    text
}

fn funnel(ui: &mut Ui, what: &str, it: &Funnel) {
    line(ui, &format!("{what} tested"), count(it.tested), 0.0);
    let outcomes = [
        (word(Outcome::Hidden), it.hidden),
        (word(Outcome::Lod), it.lod_culled),
        (word(Outcome::Frustum), it.frustum_culled),
        (word(Outcome::Cone), it.cone_culled),
        (word(Outcome::Occluded), it.occlusion_culled),
        ("drawn in the early phase", it.visible - it.visible_late),
        ("drawn in the late phase", it.visible_late),
    ];
    for (name, number) in outcomes {
        line(ui, &format!("    {name}"), count(number), number as f32 / it.tested.max(1) as f32);
    }
}

impl Panel for Culling {
    fn ui(&mut self, ui: &mut Ui, bench: &mut Workbench) {
        debug::FREEZE.button(ui, bench, "Freeze Culling");
        section(ui, "Selection", true, |ui| self.explain(ui, bench));
        let report = bench.display.renderer().report();
        if self.history.back().is_none_or(|last| last.0 != report.frame) {
            plot::remember(&mut self.history, (report.frame, report.stats.clone()));
        }
        section(ui, "Funnel", true, |ui| {
            ui.horizontal_wrapped(|ui| {
                VIEWS
                    .iter()
                    .enumerate()
                    .for_each(|(at, view)| _ = ui.selectable_value(&mut self.view, at, view.0))
            });
            let pick = VIEWS[self.view].1;
            let series =
                |of: fn(&Work) -> u64| self.history.iter().map(|it| of(pick(&it.1)) as f32).collect();
            let lines = [
                ("Instances", series(|it| it.instances.visible)),
                ("Clusters", series(|it| it.clusters.visible)),
                ("Late clusters", series(|it| it.clusters.visible_late)),
                ("Triangles", series(|it| it.triangles_drawn)),
            ];
            plot::history(ui, &lines, plot::Scale::Counts);
            let work = pick(&report.stats);
            funnel(ui, "Instances", &work.instances);
            funnel(ui, "Clusters", &work.clusters);
            line(ui, "Triangles drawn", count(work.triangles_drawn), 0.0);
        });
    }
}

impl Culling {
    fn explain(&mut self, ui: &mut Ui, bench: &mut Workbench) {
        let runs = bench.session().tree().instances(bench.session().selection());
        let total: usize = runs.iter().map(|run| run.len()).sum();
        let wanted =
            (bench.display.frames(), runs.into_iter().flatten().take(MOST_EXPLAINED).collect::<Vec<_>>());
        if self.explained != wanted {
            let explain = |instance: &u32| {
                let verdict = bench.display.renderer_mut().explain(*instance).ok()?;
                Some((
                    bench.session().item_name(bench.session().stage().item_of(*instance)?),
                    reason(&verdict),
                ))
            };
            self.reasons = wanted.1.iter().filter_map(explain).collect();
            self.explained = wanted;
        }
        for (name, reason) in &self.reasons {
            ui.label(RichText::new(name).font(widgets::fonts::strong()));
            ui.add(Label::new(RichText::new(reason).color(theme::TEXT)).wrap());
        }
        match total {
            0 => widgets::hint(ui, "Select an object to read which test removed it."),
            1..=MOST_EXPLAINED => {}
            _ => _ = ui.weak(format!("And {} more.", count((total - MOST_EXPLAINED) as u64))),
        }
    }
}
