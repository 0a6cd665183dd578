//! Every public model in the corpus opens, and equal models in different encodings agree.

use std::path::Path;

use sconce_assets::geometry::packing::unpack_tangent;
use sconce_assets::geometry::{Geometry, Source, packing};
use sconce_assets::gltf::{self, LoadOptions};
use sconce_assets::model::Model;
use sconce_assets::progress::Progress;

use crate::geometry::assert_contracts;
use crate::texture::corpus::files;

fn load(path: &Path) -> Model {
    gltf::load(path, &LoadOptions::default(), &Progress::default()).unwrap()
}

#[test]
fn every_model_opens_with_sound_geometry_and_all_its_images() {
    for path in [files("gltf", "gltf"), files("gltf", "glb"), files("scenes", "gltf"), files("scenes", "glb")]
        .concat()
    {
        let model = load(&path);
        assert!(model.instances().count() > 0, "{path:?}");
        assert!(
            !model.warnings.iter().any(|warning| warning.contains("image")),
            "{path:?}: {:?}",
            model.warnings
        );
        for geometry in &model.geometries {
            assert!(geometry.is_sound(), "{path:?}");
            assert_contracts(geometry);
        }
    }
}

#[test]
fn generated_tangents_match_those_of_an_exporter() {
    let Some(model) = files("gltf/FlightHelmet", "gltf").first().map(|path| load(path)) else { return };
    let given = model.geometries.iter().find(|geometry| !geometry.tangents.is_empty()).unwrap();
    let made = Geometry::from_source(Source {
        positions: given.positions.clone(),
        normals: given.normals.iter().copied().map(packing::unpack_direction).collect(),
        uvs: [(0..).map_while(|vertex| given.uvs[0].get(vertex)).collect(), Vec::new()],
        indices: given.primitives().flatten().collect(),
        tangents_from: Some(0),
        ..Source::default()
    });
    let agrees = |vertex: &usize| {
        let ours = unpack_tangent(made.tangents[*vertex]);
        let twins =
            given.positions.iter().zip(&given.tangents).filter(|(at, _)| **at == made.positions[*vertex]);
        twins.map(|(_, tangent)| unpack_tangent(*tangent)).any(|theirs| theirs.distance(ours) < 0.1)
    };
    let sample = (0..made.positions.len()).step_by(10);
    assert!(sample.clone().filter(agrees).count() * 100 >= sample.count() * 95);
}
