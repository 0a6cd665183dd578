//! `sconce [FILE...]`: the editor.

use std::path::PathBuf;

use anyhow::Result;
use glam::UVec2;

use super::options::{DeviceOptions, SceneOptions};
use crate::shell::{self, Launch};
use crate::workbench::{Purpose, Setup, Side, TEXTURE_PANEL, Wish, Workbench};

#[derive(clap::Args)]
pub struct Args {
    /// A .sconce file, .gltf or .glb models, and a texture to view or two to compare [default: the showroom]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The size of the window
    #[arg(long, value_name = "WxH", value_parser = super::values::size)]
    size: Option<UVec2>,
    /// Choose files in the editor's own dialog, not the desktop's
    #[arg(long)]
    plain_dialogs: bool,
    #[command(flatten)]
    scene: SceneOptions,
    #[command(flatten)]
    device: DeviceOptions,
}

pub fn run(args: Args) -> Result<()> {
    let Args { files, scene, device, .. } = args;
    let setup = Setup {
        shader_dir: device.shaders.clone().or_else(sconce_renderer::checkout_shaders),
        config_dir: crate::files::config_dir(),
        state_dir: crate::files::state_dir(),
        desktop_dialogs: !args.plain_dialogs,
    };
    let dress = move |bench: &mut Workbench| {
        if let Err(error) = take_options(bench, &scene) {
            bench.report("An option could not be used", &error);
        }
    };
    let start = |bench: &mut Workbench| {
        let (images, scenes): (Vec<_>, Vec<_>) =
            files.into_iter().partition(|path| Purpose::Image.takes(path));
        if images.is_empty() || !scenes.is_empty() {
            bench.open_then(scenes, Box::new(dress));
        } else {
            bench.wishes.push(Wish::Workspace(TEXTURE_PANEL));
        }
        bench.view_files(Side::A, images);
        bench.offer_recovery();
    };
    shell::run(Launch { gpu: device.gpu(), setup, size: args.size, start: Box::new(start) })
}

fn take_options(bench: &mut Workbench, options: &SceneOptions) -> Result<()> {
    bench.prepare(|session| {
        options.dress(session, options.find_look(session)?)?;
        session.apply(options.settings_command());
        Ok(())
    })?;
    let camera = options.find_camera(bench.session())?;
    let request = options.request(bench.session(), camera, bench.display.size())?;
    bench.display.view = request.view;
    if !options.tweaks.is_empty() {
        return Err(super::WrongCall(
            "--tweak is for render and probe; the Tweaks panel has the sliders".into(),
        )
        .into());
    }
    match camera {
        Some(camera) if options.fov.is_none() => {
            options.camera.iter().for_each(|_| bench.look_through(camera))
        }
        _ if options.fov.is_some() || options.eye.is_some() || options.target.is_some() => {
            bench.set_view(request.camera)
        }
        _ => {}
    }
    bench.viewpoint.camera.section = options.section;
    Ok(())
}
