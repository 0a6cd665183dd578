//! The whole frame.

use crate::frame::{Frame, Image, Sampled};
use crate::passes::eye::Viewpoint;
use crate::passes::lighting::{Lighting, Shading};
use crate::passes::queues::Capacities;
use crate::passes::raster::Route;
use crate::passes::{
    ao, blend, cascades, environment, explain, frozen, hiz, ids, inspect, light_bins, lighting,
    local_shadows, overlay, post, probes, reference, resolve, ssr, traced_shadows, views, visibility,
};
use crate::scene::{Contents, Scene};
use crate::settings::View;
use crate::{Request, Result};

/// What passes carry from frame to frame of one scene, besides their named images and buffers.
#[derive(Default)]
pub struct History {
    viewpoint: Option<Viewpoint>,
    camera_lists: Capacities,
    frozen_lists: Capacities,
    blended: blend::History,
    cascades: cascades::History,
    pub local_shadows: local_shadows::History,
    environment: Option<environment::Prepared>,
    rays: crate::rays::Structures,
    pub probes: probes::History,
    reference: reference::History,
    pub post: post::History,
    /// Whether exposure has been metered on a complete picture.
    pub metered: bool,
}

/// What a frame leaves to be shown and asked about.
#[derive(Clone)]
pub struct Drawn {
    pub viewpoint: Viewpoint,
    pub shading: Shading,
    pub blended: Option<blend::Layers>,
    pub context: inspect::Context,
    pub culled: explain::Culled,
    pub picture: Image,
}

pub fn draw(
    frame: &mut Frame,
    (scene, contents): (&Scene, &Contents),
    request: &Request,
    route: Route,
    history: &mut History,
) -> Result<Drawn> {
    let sampling = history.post.next(frame, (scene, contents), request);
    let viewpoint = Viewpoint::new(
        request.camera,
        request.size * sampling.factor,
        sampling.jitter_px,
        contents.bounds,
        history.viewpoint.take().as_ref(),
    );
    let viewpoint =
        request.strip.into_iter().fold(viewpoint, |whole, strip| whole.within(strip, sampling.factor));
    let eye = viewpoint.eye.clone();

    let probed = request.inspection.pixel.map(|pixel| pixel * sampling.factor + sampling.factor / 2);
    frame.tap(probed, eye.size, request.view == View::Scratch)?;

    let lists = &mut history.camera_lists;
    let overdraw = views::overdraw(frame, request.view, eye.size)?;
    let (visibility, hiz, culled) = match request.inspection.frozen {
        None => visibility::draw_camera(frame, contents, (&viewpoint, overdraw), route, lists)?,
        Some(camera) => frozen::draw_camera(
            frame,
            contents,
            (&viewpoint, camera),
            route,
            (lists, &mut history.frozen_lists),
        )?,
    };
    let gbuffer = resolve::materials(frame, &contents.data, &eye, &visibility)?;
    let blended = frame.scoped("blended", |frame| {
        blend::list(frame, contents, &viewpoint, (&visibility, &hiz), route, &mut history.blended)
    })?;
    let lit_range = blended.as_ref().map_or(&hiz, |layers| &layers.lit_range);
    let mut lighting = Lighting {
        lobes: contents.has_lobes.into(),
        bins: light_bins::build(frame, contents, &eye, lit_range)?,
        cascades: frame.scoped("cascades", |frame| {
            cascades::draw(frame, (scene, contents), (&viewpoint, lit_range), route, &mut history.cascades)
        })?,
        local_shadows: frame.scoped("local shadows", |frame| {
            local_shadows::draw(frame, (scene, contents), &viewpoint, route, &mut history.local_shadows)
        })?,
        area_lights: contents.lights.any_sized.into(),
        shaped_lights: contents.lights.any_shaped.into(),
        ltc_table: if contents.lights.any_sized { lighting::ltc_table(frame)? } else { Sampled::default() },
        environment: environment::light(frame, scene, contents, &mut history.environment)?,
        albedo_table: lighting::albedo_table(frame)?,
        ambient_occlusion: ao::measure(frame, &eye, &gbuffer, sampling.seed)?,
        suns: frame.upload(&contents.lights.suns)?,
        any_excludes: contents.lights.any_excludes,
        probes: Default::default(),
        traced_shadows: Sampled::default(),
    };

    let (reference, traces_shadows) = (
        frame.settings.reference.enabled,
        frame.settings.shadows.ray_traced && frame.settings.shadows.enabled,
    );
    history.rays.notice_edits(scene, contents);
    let needs_rays = history.probes.prepare(frame, scene, contents)? || reference || traces_shadows;
    let rays =
        if needs_rays && contents.is_complete { history.rays.update(frame, scene, contents)? } else { None };
    lighting.probes = history.probes.update(frame, contents, &lighting, rays.as_ref())?;
    let mut shading =
        Shading { scene: contents.data.clone(), eye: eye.clone(), visibility, gbuffer, lighting };
    if request.looks_at_targets() {
        ids::expose(frame, &shading)?;
    }
    if let Some(rays) = rays.as_ref().filter(|_| traces_shadows) {
        shading.lighting.traced_shadows = traced_shadows::draw(frame, &shading, rays, sampling.seed)?;
    }
    let radiance = lighting::shade(frame, &shading)?;
    ssr::reflect(frame, &shading, &radiance)?;
    if let Some(layers) = &blended {
        blend::composite(frame, contents, &shading, layers, &radiance)?;
    }
    if let Some(rays) = rays.as_ref().filter(|_| reference) {
        reference::trace(
            frame,
            (scene, request, contents.uploads),
            (&shading, rays),
            &radiance,
            &mut history.reference,
        )?;
    }
    probes::show(frame, &shading, &radiance)?;

    let metered_ev = post::meter::measure(frame, &radiance, !history.metered)?;
    let picture = match request.view {
        View::Final => {
            post::finish(frame, &shading, (&radiance, metered_ev.clone()), sampling, &mut history.post)?
        }
        view => views::show(frame, view, &shading, (&radiance, &hiz), metered_ev.clone())?,
    };
    let picture = overlay::draw(
        frame,
        request.overlay,
        (&shading, blended.as_ref()),
        request.camera.position,
        picture,
    )?;

    history.viewpoint = Some(viewpoint.clone());
    Ok(Drawn {
        viewpoint,
        shading,
        blended,
        context: inspect::Context { eye, hiz_top: hiz::top(&hiz), metered_ev },
        culled,
        picture,
    })
}
