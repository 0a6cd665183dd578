//! Light against closed forms.

use std::f64::consts::PI;

use glam::{DVec3, UVec2, Vec2};
use sconce_assets::geometry::shapes;
use sconce_assets::light::LightKind;
use sconce_assets::material::Material;
use sconce_renderer::settings::View;

use crate::stage::*;

/// The glTF specification's BRDF for a dielectric facing +Y, times the cosine.
pub fn gltf_dielectric(albedo: f64, roughness: f64, to_viewer: DVec3, to_light: DVec3) -> f64 {
    let (halfway, a2) = ((to_viewer + to_light).normalize(), roughness.powi(4));
    let (cos_v, cos_l) = (to_viewer.y, to_light.y.max(0.0));
    let fresnel = 0.04 + 0.96 * (1.0 - halfway.dot(to_viewer)).powi(5);
    let distribution = a2 / (PI * (halfway.y.powi(2) * (a2 - 1.0) + 1.0).powi(2));
    let masking = |a: f64, b: f64| a * (b * b * (1.0 - a2) + a2).sqrt();
    let specular = distribution * 0.5 / (masking(cos_l, cos_v) + masking(cos_v, cos_l));
    ((1.0 - fresnel) * albedo / PI + fresnel * specular) * cos_l
}

#[test]
fn a_lit_plane_matches_the_closed_form() {
    let (position, direction) = (DVec3::new(0.5, 2.0, -0.3), DVec3::new(-0.3, -1.0, 0.2).normalize());
    let (inner_rad, outer_rad) = (0.3_f32, 0.8_f32);
    let mut stage = Stage::new();
    for kind in [LightKind::SUN, LightKind::Point, LightKind::Spot { inner_rad, outer_rad }] {
        for roughness in [0.4, 1.0] {
            let mut scene = dark_scene();
            add(
                &mut scene,
                shapes::plane(20.0, 1),
                Material { roughness, ..matte([0.6; 3]) },
                at(0.0, 0.0, 0.0),
            );
            add_light(&mut scene, kind, 50.0, position.into(), direction.into());
            let request = request([1.0, 3.0, 2.5], [0.0; 3], [64, 48], View::Radiance);
            let picture = stage.render(&mut scene, &request);
            for (index, found) in picture.texels.iter().enumerate() {
                let center = UVec2::new(index as u32 % 64, index as u32 / 64).as_vec2() + Vec2::splat(0.5);
                let (origin, ray) = request.camera.ray(request.size, center);
                let offset = position - (origin - ray * origin.y / ray.y);
                let [inner, outer] = [inner_rad, outer_rad].map(|angle| f64::from(angle).cos());
                let cone =
                    ((-offset.normalize().dot(direction) - outer) / (inner - outer)).clamp(0.0, 1.0).powi(2);
                let (to_light, lux) = match kind {
                    LightKind::Sun { .. } => (-direction, 50.0),
                    LightKind::Point => (offset.normalize(), 50.0 / offset.length_squared()),
                    _ => (offset.normalize(), 50.0 * cone / offset.length_squared()),
                };
                let expected = lux * gltf_dielectric(0.6, roughness.into(), -ray, to_light);
                let error = (f64::from(found.x) - expected).abs();
                assert!(error <= 0.02 * expected + 1e-4, "{kind:?} at {center}: {found} is not {expected}");
            }
        }
    }
}
