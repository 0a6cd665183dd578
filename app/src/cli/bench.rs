//! `sconce bench`: timings, with no window.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;
use serde::Serialize;
use serde_json::json;

use super::drawing::{DrawOptions, Studio, turned};
use crate::command::Session;
use crate::files;
use crate::stage::Moment;

/// Timing each pass slows the frame, so that has a run of its own, of at most this many frames.
const PASS_FRAMES: u32 = 50;
/// An animation plays, and loops, at this rate.
const FRAMES_PER_S: f32 = 60.0;
const MIB: f64 = (1 << 20) as f64;

#[derive(clap::Args)]
pub struct Args {
    /// Writes the whole report
    #[arg(long, value_name = "OUT")]
    json: Option<PathBuf>,
    #[command(flatten)]
    draw: DrawOptions,
}

#[derive(Debug, PartialEq, Serialize)]
struct Spread {
    median: f64,
    p95: f64,
}

impl Spread {
    /// There must be at least one sample.
    fn of(mut samples: Vec<f64>) -> Self {
        samples.sort_by(f64::total_cmp);
        let last = samples.len() - 1;
        let median = (samples[last / 2] + samples[last.div_ceil(2)]) * 0.5;
        let p95 = samples[(samples.len() * 95).div_ceil(100) - 1];
        let [median, p95] = [median, p95].map(|ms| (ms * 1e4).round() / 1e4);
        Self { median, p95 }
    }
}

/// `None` where the system does not say.
fn peak_rss_mb() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.split_whitespace().next()?;
    Some(kibibytes.parse::<f64>().ok()? / 1024.0)
}

pub fn run(args: Args, process_start: Instant) -> Result<()> {
    let (draw, options) = (&args.draw, &args.draw.scene);
    let Studio { mut session, mut renderer, gpu } = draw.open()?;
    let look = options.find_look(&session)?;
    options.dress(&mut session, look)?;
    let mut request = options.request(&session, options.find_camera(&session)?, draw.size)?;
    crate::bake::offer(&session, &request.settings, &mut renderer);
    super::draw_complete(&mut renderer, session.scene_mut(), &request)?;
    let first_frame_s = process_start.elapsed().as_secs_f64();

    let (frames, yaw) = (draw.frames.unwrap_or(200), draw.yaw.unwrap_or(0.05));
    let playing = session.stage().moment().and_then(|_| session.moment_or_first());
    let play = |session: &mut Session, frame: u32| {
        if let Some((start, length_s)) = playing.clone().filter(|(_, length_s)| *length_s > 0.0) {
            let time_s = (start.time_s + frame as f32 / FRAMES_PER_S).rem_euclid(length_s);
            session.seek(Some(Moment { time_s, ..start }));
        }
    };
    let (mut gpu_ms, mut cpu_ms, mut wall_ms) = (Vec::new(), Vec::new(), Vec::new());
    for frame in 0..frames {
        let request = turned(&request, f64::from(frame) * yaw);
        let start = Instant::now();
        play(&mut session, frame + 1);
        let posing_ms = start.elapsed().as_secs_f64() * 1e3;
        renderer.draw(session.scene_mut(), &request)?;
        renderer.wait()?;
        wall_ms.push(start.elapsed().as_secs_f64() * 1e3);
        gpu_ms.push(renderer.report().gpu_ms.into());
        cpu_ms.push(posing_ms + f64::from(renderer.report().cpu_ms));
    }
    renderer.count_work()?;
    let stats = json!(renderer.report().stats);
    draw.write_stats(&mut renderer)?;

    // The camera turns back the way it came, so that no frame follows a jump.
    request.time_passes = true;
    let mut passes: Vec<(String, Vec<f64>)> = Vec::new();
    for frame in (0..frames).rev().take(PASS_FRAMES as usize) {
        play(&mut session, frame);
        renderer.draw(session.scene_mut(), &turned(&request, f64::from(frame) * yaw))?;
        renderer.wait()?;
        for (name, ms) in &renderer.report().passes {
            match passes.iter_mut().find(|(known, _)| known == name) {
                Some((_, samples)) => samples.push((*ms).into()),
                None => passes.push((name.clone(), vec![(*ms).into()])),
            }
        }
    }
    super::check_frames(&gpu, &renderer)?;

    let scene = &session.stage().scene;
    let shown = || scene.instances.iter().filter(|instance| !instance.is_hidden());
    let geometries = shown().filter_map(|instance| scene.geometries.get(instance.geometry as usize));
    let triangles: u64 = geometries.map(|geometry| u64::from(geometry.primitive_count)).sum();
    let passes: Vec<(String, f64)> =
        passes.into_iter().map(|(name, samples)| (name, Spread::of(samples).median)).collect();
    let times = [("gpu", gpu_ms), ("cpu", cpu_ms), ("wall", wall_ms)]
        .map(|(name, samples)| (name, Spread::of(samples)));

    super::print(format_args!("{}, {}x{}, {frames} frames", gpu.info().name, draw.size.x, draw.size.y))?;
    super::print(format_args!(
        "{} instances, {triangles} triangles, first frame {first_frame_s:.2} s",
        shown().count()
    ))?;
    for (name, Spread { median, p95 }) in &times {
        super::print(format_args!("{name:<24} {median:9.3} ms   p95 {p95:.3}"))?;
    }
    passes
        .iter()
        .try_for_each(|(name, median)| super::print(format_args!("  {name:<22} {median:9.3} ms")))?;

    let report = json!({
        "device": gpu.info().name,
        "size": draw.size,
        "frames": frames,
        "instances": shown().count(),
        "source_triangles": triangles,
        "first_frame_s": first_frame_s,
        "gpu_ms": times[0].1,
        "cpu_ms": times[1].1,
        "wall_ms": times[2].1,
        "passes": serde_json::Value::from_iter(passes),
        "peak_rss_mb": peak_rss_mb(),
        "gpu_memory_mb": gpu.memory_bytes() as f64 / MIB,
        "stats": stats,
    });
    args.json.iter().try_for_each(|path| files::replace(path, format!("{report:#}\n")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_are_by_rank() {
        assert_eq!(
            Spread::of((1..=200).rev().map(f64::from).collect()),
            Spread { median: 100.5, p95: 190.0 }
        );
        assert_eq!(Spread::of(vec![3.0]), Spread { median: 3.0, p95: 3.0 });
    }
}
