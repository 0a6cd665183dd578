//! Times the editor's features with no window: `cargo bench -p sconce --bench editor -- [SCENE]`.
//!
//! Frames are laid out and tessellated as for a 1920x1080 window, but not painted. With `--opening` it stops
//! after timing the start and the uploads.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use sconce::command::{self, Session};
use sconce::editor::Editor;
use sconce::stage::Item;
use sconce::workbench::{Pace, Setup, Side, Wish, Workbench};
use sconce_renderer::gpu::{Gpu, GpuOptions};

const FRAMES: usize = 21;
const REFRESH: Duration = Duration::from_micros(16_667);

struct Run {
    context: egui::Context,
    editor: Editor,
    started: Instant,
    longest_frame_ms: f64,
}

fn report(what: &str, ms: f64) {
    println!("{what:<44}{ms:10.2} ms");
}

fn since(start: Instant) -> f64 {
    start.elapsed().as_secs_f64() * 1e3
}

fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}

impl Run {
    /// Returns how long it took.
    fn frame(&mut self) -> f64 {
        let start = Instant::now();
        let input = egui::RawInput {
            screen_rect: Some(egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(1920.0, 1080.0))),
            time: Some(self.started.elapsed().as_secs_f64()),
            ..Default::default()
        };
        let mut output = self.context.run_ui(input, |ui| self.editor.ui(ui));
        self.context.tessellate(output.shapes, output.pixels_per_point);
        output.textures_delta.clear();
        let ms = since(start);
        self.longest_frame_ms = self.longest_frame_ms.max(ms);
        ms
    }

    fn until(&mut self, done: impl Fn(&Workbench) -> bool) {
        self.frame();
        while !done(&self.editor.bench) && self.editor.bench.display.failure.is_none() {
            std::thread::sleep(Duration::from_micros(200));
            self.frame();
        }
    }

    fn settle(&mut self) {
        self.frame();
        self.until(|bench| bench.jobs.running().is_empty() && bench.display.is_settled());
    }

    /// From a change until the GPU has drawn it.
    fn time(&mut self, what: &str, change: impl FnOnce(&mut Workbench)) -> Result<()> {
        let start = Instant::now();
        change(&mut self.editor.bench);
        self.frame();
        let cpu_ms = since(start);
        self.editor.bench.display.renderer_mut().wait()?;
        println!("{what:<44}{:10.2} ms, {cpu_ms:.2} of them before the GPU had it", since(start));
        self.settle();
        Ok(())
    }

    /// Sends the scene to the GPU again, with a frame for each refresh of a 60 Hz display.
    fn uploads(&mut self) -> Result<()> {
        let (mut totals, mut firsts, mut longest, mut all) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for _ in 0..5 {
            self.editor.bench.display.renderer_mut().close_scene()?;
            let (start, mut times) = (Instant::now(), Vec::new());
            while times.len() < 2 || !self.editor.bench.display.renderer().holds_whole_scene() {
                let frame_start = Instant::now();
                self.frame();
                self.editor.bench.display.renderer_mut().wait()?;
                anyhow::ensure!(self.editor.bench.display.failure.is_none(), "the scene cannot be drawn");
                times.push(since(frame_start));
                std::thread::sleep(REFRESH.saturating_sub(frame_start.elapsed()));
            }
            totals.push(since(start));
            firsts.push(times.remove(0));
            longest.push(times.iter().copied().fold(0.0, f64::max));
            all.extend(times);
        }
        report("upload the scene", median(totals));
        report("  its first frame, which makes the targets", median(firsts));
        report("  the median of the others", median(all));
        report("  the longest of the others", median(longest));
        Ok(())
    }

    fn panels(&mut self) {
        for panel in sconce::panels::ALL {
            self.editor.bench.wishes.extend([Wish::ResetLayout, Wish::Panel(panel.title)]);
            self.frame();
            let first = self.frame();
            self.settle();
            let again = median((0..FRAMES).map(|_| self.frame()).collect());
            println!("{:<44}{again:10.2} ms, and {first:.1} to open", format!("window with {}", panel.title));
        }
        self.editor.bench.wishes.push(Wish::ResetLayout);
    }

    /// With no debugging panel open, as the renderer alone measures it.
    fn frames(&mut self) -> Result<()> {
        (self.editor.bench.display.debug.pace, self.editor.bench.display.debug.bypass_caches) =
            (Pace::Continuous, true);
        let mut times = Vec::new();
        for _ in 0..FRAMES {
            self.frame();
            let renderer = self.editor.bench.display.renderer_mut();
            renderer.wait()?;
            times.push(f64::from(renderer.report().gpu_ms));
        }
        let display = &mut self.editor.bench.display;
        let (size, commands) = (display.size(), display.renderer().report().stats.commands);
        println!(
            "{:<44}{:10.3} ms, {commands} commands",
            format!("GPU frame at {}x{}", size.x, size.y),
            median(times)
        );
        (display.debug.pace, display.debug.bypass_caches) = (Pace::OnChange, false);
        self.settle();
        Ok(())
    }

    fn reloads(&mut self, shaders: &Path) -> Result<()> {
        for (file, from) in
            [("post/tonemap.comp", "0.85"), ("lighting.comp", "1e30"), ("lib/brdf.glsl", "PI")]
        {
            let source = std::fs::read_to_string(shaders.join(file))?;
            let mut times = Vec::new();
            for _ in 0..5 {
                let generation = self.editor.bench.display.renderer().report().shader_generation;
                // Drivers cache pipelines by their code, so each edit makes code that none has seen.
                let edited = source.replace(from, &format!("({from} * (1.0 + {}e-7))", fastrand::u16(2..)));
                let start = Instant::now();
                std::fs::write(shaders.join(file), edited)?;
                self.until(|bench| bench.display.renderer().report().shader_generation != generation);
                times.push(since(start));
                self.settle();
            }
            anyhow::ensure!(
                self.editor.bench.display.renderer().shader_errors().is_empty(),
                "the edit of {file} failed"
            );
            report(&format!("save {file}, to picture"), median(times));
        }
        Ok(())
    }
}

fn start(scene: &[PathBuf], shader_dir: Option<PathBuf>) -> Result<Run> {
    let (started, context) = (Instant::now(), egui::Context::default());
    let gpu = Gpu::new(&GpuOptions { cache_dir: sconce::files::cache_dir(), ..Default::default() })?;
    let mut editor = Editor::new(&context, gpu, Setup { shader_dir, ..Setup::default() })?;
    editor.bench.open_then(scene.into(), Box::new(|_| {}));
    let mut run = Run { context, editor, started, longest_frame_ms: 0.0 };
    run.until(|bench| !bench.is_opening() && bench.display.renderer().holds_whole_scene());
    Ok(run)
}

fn main() -> Result<()> {
    let (flags, scene): (Vec<_>, Vec<_>) = std::env::args().skip(1).partition(|word| word.starts_with("--"));
    let scene: Vec<_> = scene.into_iter().map(PathBuf::from).collect();
    let folder = tempfile::tempdir()?;
    let mut run = start(&scene, None)?;
    report("start, to the first whole picture", since(run.started));
    run.longest_frame_ms = 0.0;
    run.settle();
    report("start, until it sleeps", since(run.started));
    report("  the longest frame between those", run.longest_frame_ms);
    run.uploads()?;
    if flags.iter().any(|flag| flag == "--opening") {
        return Ok(());
    }
    run.settle();
    run.frames()?;

    let instances = run.editor.bench.session().stage().scene.instances.len() as u32;
    let part = run.editor.bench.session().stage().item_of(instances / 2).context("the scene is empty")?;
    let moved = |session: &Session, item: Item| {
        let step = glam::DAffine3::from_translation(glam::DVec3::X * 0.1);
        command::place("Move", vec![(item, step * session.tree().world_from_local(session.document(), item))])
    };
    run.time("pick", |bench| _ = bench.display.pick(bench.display.size() / 2))?;
    run.time("select a part", |bench| bench.select(vec![part]))?;
    run.time("move it", |bench| bench.emit(moved(bench.session(), part)))?;
    run.time("move it again", |bench| bench.emit(moved(bench.session(), part)))?;
    run.time("duplicate it", |bench| bench.emit(command::duplicate(&[part])))?;
    run.time("undo", |bench| bench.travel(2))?;
    run.editor.bench.view_target(Side::A, "albedo");
    run.editor.bench.display.debug.probed = Some(run.editor.bench.display.size() / 2);
    run.panels();

    let session = run.editor.bench.session();
    let mut copy = Session::quietly(session.document().clone(), None, session.library().clone());
    let start_of_save = Instant::now();
    copy.save(&folder.path().join("scene.sconce"))?;
    report("save", since(start_of_save));
    let start_of_export = Instant::now();
    sconce::export::write(&copy, &folder.path().join("scene.glb"))?;
    report("export", since(start_of_export));
    drop((run, copy));

    let shaders = folder.path().join("shaders");
    for (path, text) in sconce_renderer::embedded_shaders() {
        std::fs::create_dir_all(shaders.join(path).parent().context("a shader has no folder")?)?;
        std::fs::write(shaders.join(path), text)?;
    }
    let mut run = start(&scene, Some(shaders.clone()))?;
    run.settle();
    run.frames()?;
    run.reloads(&shaders)
}
