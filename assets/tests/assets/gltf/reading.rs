//! Valid files read as the specification says.

use std::f64::consts::FRAC_PI_2;

use glam::{DMat4, DQuat, DVec3, Vec2, Vec3, Vec4};
use sconce_assets::animation::UvTransform;
use sconce_assets::geometry::{Geometry, Topology};
use sconce_assets::gltf::Summary;
use sconce_assets::light::LightKind;
use sconce_assets::material::{AlphaMode, Filter, Slot, Wrap};
use sconce_assets::model::Lens;

use super::*;

fn sorted_positions(geometry: &Geometry) -> Vec<[f32; 3]> {
    let mut positions: Vec<[f32; 3]> = geometry.positions.iter().map(Vec3::to_array).collect();
    positions.sort_by(|a, b| a.partial_cmp(b).unwrap());
    positions
}

#[test]
fn every_mode_becomes_a_list_with_the_right_winding() {
    use Topology::{Lines, Points, Triangles};
    let expected =
        [(Points, 4), (Lines, 2), (Lines, 4), (Lines, 3), (Triangles, 1), (Triangles, 2), (Triangles, 2)];
    for (mode, expected) in expected.into_iter().enumerate() {
        let mut json = square();
        let order: [u8; 4] = if mode == 6 { [0, 1, 3, 2] } else { [0, 1, 2, 3] };
        primitive(&mut json)["indices"] = json!(accessor(&mut json, &order, UNSIGNED_BYTE, "SCALAR"));
        primitive(&mut json)["mode"] = json!(mode as f64);
        let geometry = open(&json).unwrap().geometries.remove(0);
        assert_eq!((geometry.topology, geometry.primitive_count), expected);
        for [a, b, c] in
            geometry.primitives().map(|corners| corners.map(|vertex| geometry.positions[vertex as usize]))
        {
            assert_eq!((b - a).cross(c - a).z, if mode >= 4 { 1.0 } else { 0.0 });
        }
    }
}

#[test]
fn interleaved_quantized_and_sparse_accessors_decode() {
    let mut json = square();
    let rows: [[i16; 6]; 3] = [[-32768, 0, 0, 7, 3, -2], [32767, 0, 0, 7, 3, -2], [0, 0, 0, 7, 3, -2]];
    let (rows, place, value) = (
        view(&mut json, bytemuck::cast_slice(&rows)),
        view(&mut json, &[2]),
        view(&mut json, &[0, 0, 255, 127, 0, 0]),
    );
    json["bufferViews"][rows]["byteStride"] = json!(12);
    let sparse = json!({ "count": 1, "indices": { "bufferView": place, "componentType": UNSIGNED_BYTE }, "values": { "bufferView": value } });
    json["accessors"] = json!([
        { "bufferView": rows, "componentType": SHORT, "normalized": true, "count": 3, "type": "VEC3", "sparse": sparse },
        { "bufferView": rows, "byteOffset": 8, "componentType": SHORT, "count": 3, "type": "VEC2" },
    ]);
    primitive(&mut json)["attributes"]["TEXCOORD_1"] = json!(1);
    let geometry = open(&json).unwrap().geometries.remove(0);
    assert_eq!(sorted_positions(&geometry), [[-1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [1.0, 0.0, 0.0]]);
    assert_eq!(geometry.uvs.each_ref().map(|uvs| uvs.get(0)), [None, Some(Vec2::new(3.0, -2.0))]);
}

#[test]
fn everything_is_read_and_survives_being_written() {
    let read = open(&everything()).unwrap();
    let again = open_bytes(&gltf::write(&read).unwrap()).unwrap();
    assert_eq!(
        (&read.nodes, &read.meshes, &read.materials, &read.skins),
        (&again.nodes, &again.meshes, &again.materials, &again.skins)
    );
    assert_eq!(sorted_positions(&read.geometries[0]), sorted_positions(&again.geometries[0]));
    for model in [read, again] {
        assert_eq!(model.warnings, [""; 0]);
        let (mapped, glossy) = (&model.materials[0], &model.materials[1]);
        assert_eq!((mapped.ior, mapped.normal_scale, mapped.alpha_mode), (1.25, 0.5, AlphaMode::Mask));
        assert_eq!(mapped.iridescence_thickness_nm, [100.0, 800.0]);
        let binding = mapped.texture(Slot::Normal).unwrap();
        assert_eq!(binding.texture_from_uv.transform_point2(Vec2::ONE), Vec2::new(2.5, 4.0));
        assert_eq!(
            (binding.sampler.wrap, binding.sampler.minify, binding.sampler.mips),
            ([Wrap::Clamp, Wrap::Repeat], Filter::Nearest, None)
        );
        assert_eq!(
            (glossy.base_color, glossy.textures.len(), glossy.specular_glossiness.unwrap().glossiness),
            (Vec4::ONE, 0, 0.5)
        );
        assert_eq!(model.images[0].texture.pixels(0, 0, 0, 0).unwrap().texels[0].y * 255.0, 20.0);
        assert_eq!(
            (&model.variants[0][..], &model.meshes[0].primitives[0].variants[..]),
            ("Worn", &[(0, 1)][..])
        );
        assert_eq!(
            (model.lights[0].kind, model.lights[0].range_m),
            (LightKind::Spot { inner_rad: 0.0, outer_rad: 0.5 }, Some(9.0))
        );
        assert_eq!(
            (model.cameras[0].lens, model.cameras[0].far_m),
            (Lens::Perspective { vertical_fov_rad: 0.5 }, None)
        );
        assert!(model.nodes[3].hidden && model.nodes[3].copies[1].translation == DVec3::X);
        assert_eq!((model.nodes[1].subtree_end, &*model.nodes[0].weights), (3, &[0.25][..]));
        assert_eq!((model.geometries[0].tangents.len(), model.animations[0].channels.len()), (4, 7));
    }
}

#[test]
fn a_texture_transform_turns_as_the_specification_shows() {
    // Its example shows the lower left quarter of an image, turned a quarter clockwise.
    let transform = UvTransform { offset: Vec2::Y, rotation_rad: FRAC_PI_2 as f32, scale: Vec2::splat(0.5) };
    assert!(transform.texture_from_uv().transform_point2(Vec2::ONE).abs_diff_eq(Vec2::splat(0.5), 1e-6));
}

#[test]
fn mirrored_and_flattened_matrices_keep_their_effect() {
    for scale in [[2.0, -3.0, 4.0], [0.0, 1.0, 2.0], [0.0, 0.0, 2.0], [-1.0, 0.0, 0.0], [0.0; 3]] {
        let matrix = DMat4::from_scale_rotation_translation(
            scale.into(),
            DQuat::from_scaled_axis(DVec3::ONE),
            DVec3::splat(1e7 + 0.01),
        );
        let mut json = square();
        json["nodes"][0]["matrix"] = json!(matrix.to_cols_array());
        assert!(
            DMat4::from(open(&json).unwrap().model_from_nodes()[0]).abs_diff_eq(matrix, 1e-8),
            "{scale:?}"
        );
    }
}

#[test]
fn equal_geometry_is_shared_and_other_scenes_can_be_chosen() {
    let mut json = square();
    let copy = json["accessors"][0].clone();
    let copy = push(&mut json, "accessors", copy);
    push(&mut json, "meshes", json!({ "primitives": [{ "attributes": { "POSITION": copy }, "mode": 5 }] }));
    push(&mut json, "nodes", json!({ "mesh": 1 }));
    push(&mut json, "scenes", json!({ "name": "Both", "nodes": [0, 1] }));
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, json.to_string()).unwrap();
    assert_eq!(load(file.path()).unwrap().nodes.len(), 1);
    let options = LoadOptions { scene: Some(1), ..LoadOptions::default() };
    let model = gltf::load(file.path(), &options, &Progress::default()).unwrap();
    assert_eq!((model.instances().count(), model.geometries.len(), &model.scenes[1][..]), (2, 1, "Both"));
    let summary = Summary::open(file.path(), &options).unwrap();
    assert_eq!((summary.triangles, summary.unique_triangles), (4, 2));
    assert!(summary.to_string().contains("4 (2 unique)"));
}

#[test]
fn a_deep_chain_of_nodes_needs_no_stack() {
    const DEPTH: usize = 100_000;
    let mut json = square();
    let link = |index: usize| json!({ "children": [index + 1], "translation": [1, 0, 0] });
    json["nodes"] = (0..DEPTH).map(link).chain([json!({ "mesh": 0 })]).collect();
    let model = open(&json).unwrap();
    assert_eq!(
        (model.model_from_nodes()[DEPTH].translation.x, model.nodes[0].subtree_end),
        (DEPTH as f64, DEPTH as u32 + 1)
    );
}

#[test]
fn images_are_found_as_windows_would_and_nothing_else_is_opened() {
    let folder = tempfile::tempdir().unwrap();
    let (path, picture) = (folder.path().join("model.gltf"), folder.path().join("Maps/Grün 1.png"));
    std::fs::create_dir(folder.path().join("Maps")).unwrap();
    std::fs::write(&picture, png()).unwrap();
    let open_with = |uri: &str| {
        let mut json = everything();
        json["images"][0]["uri"] = json!(uri);
        std::fs::write(&path, format!("\u{feff}{json:#}").replace('\n', "\r\n")).unwrap();
        load(&path).unwrap()
    };
    for uri in ["Maps/Gr%C3%BCn%201.png", "maps\\GRÜN 1.PNG", "./Maps/../Maps/Grün 1.png"] {
        let model = open_with(uri);
        assert_eq!(
            (model.images[0].texture.size.x, model.warnings.len(), model.files.len()),
            (2, 0, 2),
            "{uri}"
        );
    }
    let as_url = format!("file://{}", picture.display());
    for uri in [picture.to_str().unwrap(), &as_url, "C:\\a.png", "Maps", "lost.png", "%E9.png", "model.gltf"]
    {
        let model = open_with(uri);
        assert_eq!(model.images[0].texture.size.x, 64, "{uri}");
        assert!(model.warnings[0].starts_with("image 0"), "{:?}", model.warnings);
    }
}

#[test]
fn a_dds_image_is_preferred_and_a_broken_one_falls_back() {
    use crate::texture::write::{Dds, picture};
    let dds = Dds::fourcc(b"DXT1", [4, 4, 1]).file(&[0; 8]);
    for (bytes, is_used) in [(&dds[..], true), (&dds[..40], false)] {
        let mut json = square();
        json["images"] =
            json!([{ "uri": data_uri(&picture(image::ImageFormat::Png)) }, { "uri": data_uri(bytes) }]);
        json["textures"] = json!([{ "source": 0, "extensions": { "MSFT_texture_dds": { "source": 1 } } }]);
        json["materials"] = json!([{ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }]);
        json["meshes"][0]["primitives"][0]["material"] = json!(0);
        let model = open(&json).unwrap();
        assert_eq!(model.images[0].texture.format.name().starts_with("BC1"), is_used);
        assert_eq!(model.warnings.iter().any(|it| it.contains("image 1")), !is_used, "{:?}", model.warnings);
    }
}

#[test]
fn a_morph_of_colours_is_reported() {
    let mut json = square();
    json["meshes"][0]["primitives"][0]["targets"] = json!([{ "POSITION": 0, "COLOR_0": 0 }]);
    assert!(open(&json).unwrap().warnings.concat().contains("COLOR_0 does not morph"));
}

#[test]
fn a_few_vertices_from_all_over_a_large_array_keep_their_places() {
    let mut json = square();
    let positions: Vec<[f32; 3]> = (0..1000).map(|at| [at as f32, (at % 2) as f32, 0.0]).collect();
    let positions = accessor(&mut json, &positions, FLOAT, "VEC3");
    let indices = accessor(&mut json, &[999u16, 2, 500], 5123, "SCALAR");
    *primitive(&mut json) = json!({ "attributes": { "POSITION": positions }, "indices": indices });
    let geometry = &open(&json).unwrap().geometries[0];
    let mut corners = geometry.primitives().next().unwrap().map(|at| geometry.positions[at as usize].x);
    let first = corners.iter().position(|x| *x == 999.0).unwrap();
    corners.rotate_left(first);
    assert_eq!(corners, [999.0, 2.0, 500.0]);
}
