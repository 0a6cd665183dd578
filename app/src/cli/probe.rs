//! `sconce probe`: why a pixel has its colour.

use anyhow::Result;
use glam::UVec2;
use sconce_renderer::settings::View;

use super::WrongCall;
use super::drawing::{DrawOptions, Studio, turned};
use crate::probing::Probed;

#[derive(clap::Args)]
pub struct Args {
    /// Counted from the top left
    #[arg(long, value_name = "X,Y", value_parser = pixel, allow_hyphen_values = true)]
    pixel: UVec2,
    #[command(flatten)]
    draw: DrawOptions,
}

fn pixel(text: &str) -> Result<UVec2, &'static str> {
    let both = |(x, y): (&str, &str)| Some(UVec2::new(x.trim().parse().ok()?, y.trim().parse().ok()?));
    text.split_once(',').and_then(both).ok_or("it must be two whole numbers, as in 960,540")
}

pub fn run(Args { pixel, draw }: Args) -> Result<()> {
    let (scene, last) = (&draw.scene, draw.size - 1);
    if pixel.cmpgt(last).any() {
        let text = format!(
            "--pixel {},{} is outside the picture, whose last is {},{}",
            pixel.x, pixel.y, last.x, last.y
        );
        return Err(WrongCall(text).into());
    }
    let Studio { mut session, mut renderer, gpu } = draw.open()?;
    let (camera, look) = (scene.find_camera(&session)?, scene.find_look(&session)?);
    scene.dress(&mut session, look)?;
    let mut request = scene.request(&session, camera, draw.size)?;
    (request.view, request.inspection.pixel) = (View::Radiance, Some(pixel));
    for frame in 0..draw.frames.unwrap_or(1) {
        renderer.draw_complete(
            session.scene_mut(),
            &turned(&request, f64::from(frame) * draw.yaw.unwrap_or(0.0)),
        )?;
    }
    let probed = Probed::new(&session, renderer.probe(pixel)?);
    scene.check_tweaks(&renderer)?;
    super::check_frames(&gpu, &renderer)?;
    draw.write_stats(&mut renderer)?;
    super::print(serde_json::to_string_pretty(&probed)?)
}
