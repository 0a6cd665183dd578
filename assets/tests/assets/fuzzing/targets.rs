//! What the fuzzer does with its bytes: reads them, and uses the result as far as the product would.
//! `fuzz/` includes this file.

use std::fs;
use std::sync::LazyLock;

use glam::UVec2;
use sconce_assets::animation::Pose;
use sconce_assets::geometry::{Cache, Geometry, Source, shapes};
use sconce_assets::gltf::{LoadOptions, Package};
use sconce_assets::ies::Profile;
use sconce_assets::lut::Lut;
use sconce_assets::model::Model;
use sconce_assets::progress::Progress;
use sconce_assets::texture::{Texture, claimed_bytes};
use xxhash_rust::xxh3::xxh3_128;

/// Follows a model's indices.
pub fn use_model(model: &Model) {
    assert!(model.geometries.iter().all(|geometry| geometry.is_sound()));
    assert!(model.instances().all(|(primitive, _)| (primitive.material as usize) < model.materials.len()));
    for animation in &model.animations {
        Pose::new(model, animation, 2.0).place(&model.nodes, &mut model.model_from_nodes());
    }
    sconce_assets::gltf::write(model).unwrap();
}

/// Returns whether the file was read, as all that follow do.
pub fn gltf(file: &[u8]) -> bool {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("model.glb");
    fs::write(&path, file).unwrap();
    let Ok(model) = sconce_assets::gltf::load(&path, &LoadOptions::default(), &Progress::default()) else {
        return false;
    };
    use_model(&model);
    // Twice, as the second is renumbered.
    let mut package = Package::default();
    (0..2).all(|_| package.include(file, folder.path()).is_ok()) && package.finish().is_ok()
}

pub fn use_texture(file: Vec<u8>) {
    texture(&file);
}

fn texture(file: &[u8]) -> bool {
    let claimed = claimed_bytes(file);
    let Ok(texture) = Texture::decode(file.to_vec()) else { return false };
    assert!(claimed.is_ok(), "a file that can be read was refused by its header");
    if texture.byte_size() < 1 << 16 {
        let last = texture.expanded(true).pixels(texture.mips - 1, texture.layers - 1, texture.faces - 1, 0);
        assert_eq!(last.unwrap().size, texture.mip_size(texture.mips - 1).truncate());
    }
    true
}

pub fn dds(file: &[u8]) -> bool {
    file.starts_with(b"DDS ") && texture(file)
}

pub fn ktx2(file: &[u8]) -> bool {
    file.starts_with(b"\xabKTX 20\xbb\r\n\x1a\n") && texture(file)
}

/// Radiance HDR, IES and `.cube` files.
pub fn lighting(file: &[u8]) -> bool {
    if file.starts_with(b"#?") {
        return texture(file);
    }
    let text = String::from_utf8_lossy(file);
    let profile = Profile::parse(&text).map(|profile| profile.texture(UVec2::new(8, 4)));
    let lut = Lut::parse_cube(&text).map(|lut| lut.texture());
    for texture in profile.iter().chain(&lut) {
        assert!(texture.pixels(0, 0, 0, 0).unwrap().texels.iter().all(|texel| texel.is_finite()));
    }
    profile.is_ok() || lut.is_ok()
}

/// The smallest shape that is cached.
pub static CACHED: LazyLock<Source> = LazyLock::new(|| shapes::plane(1.0, 12));
/// The length of the checksum's array, and the checksum.
pub const CHECKSUM_BYTES: usize = 24;

/// Takes a file without its checksum, which a fuzzer could never find, and gives it the right one.
pub fn geometry_cache(body: &[u8]) -> bool {
    let folder = tempfile::tempdir().unwrap();
    let cache = Cache::new(folder.path().into(), 1 << 30);
    cache.put(0, &mut Geometry { primitive_count: u32::MAX, ..Geometry::default() });
    let path = fs::read_dir(&folder).unwrap().next().unwrap().unwrap().path();
    fs::write(path, [body, &1u64.to_le_bytes(), &xxh3_128(body).to_le_bytes()].concat()).unwrap();
    let Some(geometry) = cache.get(0, &CACHED) else { return false };
    for cluster in &geometry.clusters {
        let mut vertices = geometry.cluster_primitives(cluster).flatten();
        assert!(vertices.all(|vertex| (vertex as usize) < geometry.positions.len()));
    }
    true
}
