//! `sconce render`: images, with no window.

use std::path::PathBuf;

use anyhow::Result;
use sconce_renderer::settings::{Comparison, View, nearest};
use sconce_renderer::{FRAME_PIXELS, Renderer, Request, Strips, Watch};

use super::WrongCall;
use super::drawing::{DrawOptions, Studio, turned};
use crate::document::Kind;
use crate::output::{self, Format};

#[derive(clap::Args)]
pub struct Args {
    /// The image to write: .png or .exr
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Writes a render target in place of a view
    #[arg(long, value_name = "NAME[:MIP[:LAYER]]", value_parser = dump, conflicts_with = "view")]
    dump: Option<Dump>,
    /// One image for each camera; {camera} in OUT is filled in
    #[arg(long, conflicts_with_all = ["camera", "eye", "target"])]
    all_cameras: bool,
    /// One image for each look; {look} in OUT is filled in
    #[arg(long, conflicts_with = "look")]
    all_looks: bool,
    #[command(flatten)]
    draw: DrawOptions,
}

#[derive(Clone)]
struct Dump {
    target: String,
    mip: u32,
    layer: u32,
}

fn dump(text: &str) -> Result<Dump, &'static str> {
    let mut fields = text.splitn(3, ':');
    let target = fields.next().unwrap_or_default().into();
    let mut number =
        || fields.next().map_or(Ok(0), str::parse).map_err(|_| "MIP and LAYER must be whole numbers");
    Ok(Dump { target, mip: number()?, layer: number()? })
}

impl Dump {
    fn check(&self, renderer: &Renderer) -> Result<(), WrongCall> {
        let Self { target: name, mip, layer } = self;
        let targets = renderer.targets();
        match targets.iter().find(|target| target.name == *name) {
            Some(target) if *mip < target.mips && *layer < target.layers => Ok(()),
            Some(target) => Err(WrongCall(format!(
                "{name} has mips 0 to {} and layers 0 to {}",
                target.mips - 1,
                target.layers - 1
            ))),
            None => {
                let nearest =
                    nearest(name, targets.iter().map(|target| &target.name[..])).unwrap_or_default();
                Err(WrongCall(format!("there is no target '{name}'; the nearest is '{nearest}'")))
            }
        }
    }
}

/// Refuses a batch whose images would all have one name, or that would have none.
fn check_batch(wanted: bool, args: &Args, what: &str, count: usize) -> Result<(), WrongCall> {
    match count {
        _ if !wanted => Ok(()),
        0 => Err(WrongCall(format!("--all-{what}s: the scene has no {what}"))),
        2.. if !args.output.to_string_lossy().contains(&format!("{{{what}}}")) => {
            Err(WrongCall(format!("--all-{what}s needs {{{what}}} in the name of the output")))
        }
        _ => Ok(()),
    }
}

pub fn run(args: Args) -> Result<()> {
    let format = Format::of(&args.output).map_err(|error| WrongCall(error.to_string()))?;
    let (draw, scene) = (&args.draw, &args.draw.scene);
    let Studio { mut session, mut renderer, gpu } = draw.open()?;

    let cameras: Vec<_> = match args.all_cameras {
        true => session.tree().cameras(session.document()).into_iter().map(Some).collect(),
        false => vec![scene.find_camera(&session)?],
    };
    let looks: Vec<_> = match args.all_looks {
        true => session.document().of_kind(Kind::Look).map(|(id, _)| Some(id)).collect(),
        false => vec![scene.find_look(&session)?],
    };
    check_batch(args.all_cameras, &args, "camera", cameras.len())?;
    check_batch(args.all_looks, &args, "look", looks.len())?;

    for shot in output::batch(&session, &args.output, &cameras, &looks) {
        scene.dress(&mut session, shot.look)?;
        let mut request = scene.request(&session, shot.camera, draw.size)?;
        if format == Format::Exr && scene.view.is_none() {
            request.view = View::Radiance;
        }
        // Nothing would show the probes' light.
        let reference = &request.settings.reference;
        request.settings.gi.enabled &= !reference.enabled || reference.compare != Comparison::Off;
        crate::bake::offer(&session, &request.settings, &mut renderer);
        let mut finish = |renderer: &mut Renderer, request: &Request| {
            let mut angles =
                (0..draw.frames.unwrap_or(1)).map(|frame| f64::from(frame) * draw.yaw.unwrap_or(0.0));
            angles.try_for_each(|angle| {
                super::draw_complete(renderer, session.scene_mut(), &turned(request, angle))
            })
        };
        let pixels = match &args.dump {
            Some(dump) => {
                request.inspection.watch = Some(Watch { target: dump.target.clone(), after: None });
                renderer.meter();
                finish(&mut renderer, &request)?;
                dump.check(&renderer)?;
                match format {
                    Format::Png => renderer.read_target_as_shown(&dump.target, dump.mip, dump.layer)?,
                    Format::Exr => renderer.read_target(&dump.target, dump.mip, dump.layer)?,
                }
            }
            None => output::draw(&mut renderer, &Strips::new(&request, FRAME_PIXELS), format, finish)?,
        };
        super::check_frames(&gpu, &renderer)?;
        scene.check_tweaks(&renderer)?;
        format.save(&pixels, &shot.path)?;
        let keys = request.view.legend().keys;
        if format == Format::Png && args.dump.is_none() && !keys.is_empty() {
            let keys: Vec<_> =
                keys.iter().map(|([r, g, b], label)| format!("#{r:02x}{g:02x}{b:02x} {label}")).collect();
            log::info!("{} {}", request.view.help(), keys.join(", "));
        }
        super::print(shot.path.display())?;
    }
    draw.write_stats(&mut renderer)
}
