//! The fuzzer's seeds, and what it has found. See `scripts/fuzz`.

pub mod targets;

use std::fs;
use std::path::Path;
use std::sync::Arc;

use sconce_assets::geometry::{Cache, Geometry, Source, shapes};
use sconce_assets::texture::Format;
use serde_json::json;

use crate::gltf::{FLOAT, accessor, everything, open, push, square, view};
use crate::photometry::{CUBE, IES};
use crate::texture::damage::containers;
use crate::texture::write::{self, Dds, Ktx, noise};

/// Checks that a target reads each seed, and leaves them where the script looks.
fn sow(name: &str, target: fn(&[u8]) -> bool, seeds: impl IntoIterator<Item = Vec<u8>>) {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("seeds").join(name);
    fs::create_dir_all(&folder).unwrap();
    for (index, seed) in seeds.into_iter().enumerate() {
        assert!(target(&seed), "{name} {index}");
        fs::write(folder.join(index.to_string()), seed).unwrap();
    }
}

#[test]
fn gltf_seeds_are_read() {
    let mut ball = open(&everything()).unwrap();
    ball.nodes[0].skin = None;
    ball.geometries[0] = Arc::new(Geometry::preview(&shapes::sphere(1.0, 14)));
    ball.animations.clear();
    let binaries = [open(&everything()).unwrap(), open(&square()).unwrap(), ball];

    let mut sparse = square();
    let (indices, values) = (view(&mut sparse, &[1, 2]), view(&mut sparse, &[0x3f; 24]));
    sparse["accessors"][0] = json!({
        "componentType": FLOAT, "type": "VEC3", "count": 4,
        "sparse": { "count": 2, "indices": { "bufferView": indices, "componentType": 5121 }, "values": { "bufferView": values } },
    });

    let mut packed = square();
    let stream =
        meshopt::encode_vertex_buffer(&[[0f32; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [1.0; 3]]).unwrap();
    let buffer = view(&mut packed, &stream);
    packed["bufferViews"][0]["extensions"] = json!({ "EXT_meshopt_compression": {
        "buffer": buffer, "byteLength": stream.len(), "byteStride": 12, "count": 4, "mode": "ATTRIBUTES", "filter": "NONE",
    }});
    let colors = accessor(&mut packed, &[[9u8; 4]; 4], 5121, "VEC4");
    push(
        &mut packed["meshes"][0],
        "primitives",
        json!({ "attributes": { "POSITION": 0, "COLOR_0": colors }, "mode": 2 }),
    );

    let texts = [everything(), sparse, packed].map(|json| json.to_string().into_bytes());
    let binaries = binaries.map(|model| sconce_assets::gltf::write(&model).unwrap());
    sow("gltf", targets::gltf, texts.into_iter().chain(binaries));
}

#[test]
fn texture_seeds_are_read() {
    let starting =
        |magic: &'static [u8]| containers().into_iter().filter(move |file| file.starts_with(magic));
    let block = noise(1, 256);
    let dxgi = (1..200).filter(|number| Format::from_dxgi(*number).is_some());
    let dds = dxgi.map(|number| Dds::dxgi(number, [4, 4, 1]).file(&block));
    sow("dds", targets::dds, starting(b"DDS").chain(dds));
    let vulkan = (1..200).filter(|number| Format::from_vulkan(*number).is_some());
    let ktx = vulkan.map(|number| Ktx::new(number, [4, 4, 0]).file(&[&block]));
    sow("ktx2", targets::ktx2, starting(b"\xabKTX").chain(ktx));
}

#[test]
fn lighting_seeds_are_read() {
    let tilted = "TILT=INCLUDE\n1 1 0 1\n1,-1,1,2,2,2,2,0,0,0,1,1,0\n-90 90\n0 90\n5 5 5 5\n";
    let ranged = CUBE.replace("DOMAIN_MAX 1 2 4", "LUT_3D_INPUT_RANGE 0 2");
    let flat = b"#?RGBE\n\n+Y 1 -X 4\n\x09\x08\x07\x96\x01\x01\x01\x03".to_vec();
    let texts = [IES, tilted, CUBE, &ranged].map(Vec::from);
    sow(
        "lighting",
        targets::lighting,
        [write::radiance("-Y", &[[1, 2, 3, 130]; 3]), flat].into_iter().chain(texts),
    );
}

#[test]
fn geometry_cache_seeds_are_read() {
    let stored = |tangents_from| {
        let folder = tempfile::tempdir().unwrap();
        let mut geometry = Geometry::from_source(Source { tangents_from, ..targets::CACHED.clone() });
        Cache::new(folder.path().into(), 1 << 30).put(0, &mut geometry);
        let file = fs::read(fs::read_dir(&folder).unwrap().next().unwrap().unwrap().path()).unwrap();
        file[..file.len() - targets::CHECKSUM_BYTES].to_vec()
    };
    sow("geometry_cache", targets::geometry_cache, [None, Some(0)].map(stored));
}

#[test]
fn basis_keys_that_end_the_file_within_a_word_are_not_overrun() {
    for model in [163, 168, 169] {
        let mut file = Ktx { model, ..Ktx::new(0, [8, 8, 0]) }.file(&[&[0; 64]]);
        let keys = [file.len() as u32, 7];
        file[56..64].copy_from_slice(bytemuck::cast_slice(&keys));
        file.extend(b"\x03\0\0\0a\0b");
        assert!(!targets::ktx2(&file));
    }
}
