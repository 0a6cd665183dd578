//! Every public model in the corpus opens, and equal models in different encodings agree.

use sconce_assets::geometry::packing::unpack_tangent;
use sconce_assets::geometry::{Bounds, Geometry, Source, packing};

use super::{load, mutate_bytes, open_bytes};
use crate::geometry::assert_contracts;
use crate::texture::corpus::files;

#[test]
fn every_model_opens_with_sound_geometry_and_all_its_images() {
    for path in [files("gltf", "gltf"), files("gltf", "glb"), files("scenes", "gltf"), files("scenes", "glb")]
        .concat()
    {
        let model = load(&path).unwrap();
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
    let Some(model) = files("gltf/FlightHelmet", "gltf").first().map(|path| load(path).unwrap()) else {
        return;
    };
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

#[test]
fn compressed_and_quantized_models_have_the_shape_of_the_plain_ones() {
    let mut compared = 0;
    for path in files("gltf", "gltf") {
        let (encoding, name) = (path.parent().unwrap(), path.file_name().unwrap());
        let plain = encoding.with_file_name("glTF").join(name);
        let packed =
            ["glTF-Draco", "glTF-Meshopt", "glTF-Quantized"].iter().any(|folder| encoding.ends_with(folder));
        if packed && plain.exists() {
            let [ours, theirs] = [&path, &plain].map(|path| {
                let model = load(path).unwrap();
                let placed = model
                    .nodes
                    .iter()
                    .zip(model.model_from_nodes())
                    .filter_map(|(node, matrix)| Some((node.mesh?, matrix)));
                let parts = placed.flat_map(|(mesh, matrix)| {
                    model.meshes[mesh as usize].primitives.iter().map(move |part| (part, matrix))
                });
                Bounds::around(parts.flat_map(|(part, matrix)| {
                    model.geometries[part.geometry as usize]
                        .positions
                        .iter()
                        .map(move |point| matrix.as_affine3a().transform_point3(*point))
                }))
            });
            let tolerance = theirs.half_size.max_element() * 0.01;
            assert!(
                ours.min().abs_diff_eq(theirs.min(), tolerance)
                    && ours.max().abs_diff_eq(theirs.max(), tolerance),
                "{path:?}"
            );
            compared += 1;
        }
    }
    assert!(compared > 0 || files("gltf", "gltf").is_empty());
}

#[test]
fn damaged_public_files_never_panic() {
    let mut random = fastrand::Rng::with_seed(5);
    for file in files("gltf", "glb")
        .iter()
        .map(|path| std::fs::read(path).unwrap())
        .filter(|file| file.len() < 40_000)
    {
        for _ in 0..40 {
            if let Ok(model) = open_bytes(&mutate_bytes(&file, &mut random)) {
                assert!(model.geometries.iter().all(|geometry| geometry.is_sound()));
            }
        }
    }
}
