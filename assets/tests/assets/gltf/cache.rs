//! The geometry cache, and previews of what it lacks.

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::SystemTime;

use sconce_assets::geometry::{Cache, Geometry, Source, shapes};

use super::*;

fn entries(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect()
}

fn built(segments: u32) -> (Source, u128, Geometry) {
    let source = Source { tangents_from: Some(0), ..shapes::sphere(1.0, segments) };
    (source.clone(), source.content_hash(), Geometry::from_source(source))
}

#[test]
fn only_an_intact_and_sound_entry_is_served() {
    let folder = tempfile::tempdir().unwrap();
    let (cache, (source, hash, mut geometry)) = (Cache::new(folder.path().into(), 1 << 30), built(32));
    assert!(cache.get(hash, &source).is_none());
    cache.put(hash, &mut geometry);
    assert!(cache.get(hash, &source).as_ref() == Some(&geometry));

    let (path, mut random) = (entries(folder.path()).remove(0), fastrand::Rng::with_seed(2));
    let whole = fs::read(&path).unwrap();
    for at in (0..200).chain((0..100).map(|_| random.usize(..whole.len()))) {
        let mut damaged = whole.clone();
        damaged[at] ^= 0x41;
        for file in [&damaged[..], &whole[..at]] {
            fs::write(&path, file).unwrap();
            assert!(cache.get(hash, &source).is_none(), "{at}");
        }
    }
    geometry.cluster_vertices[5] = 1 << 20;
    cache.put(hash, &mut geometry);
    assert!(cache.get(hash, &source).is_none());
}

#[test]
fn trimming_drops_the_entries_used_longest_ago_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let mut all = [40, 42, 44].map(built);
    let cache = Cache::new(folder.path().into(), all[2].2.byte_size() as u64 * 3 / 2);
    fs::write(folder.path().join("notes.txt"), vec![0; 1 << 20]).unwrap();
    all.iter_mut().for_each(|(_, hash, geometry)| cache.put(*hash, geometry));
    for path in entries(folder.path()) {
        fs::File::open(path).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
    }
    cache.get(all[1].1, &all[1].0).unwrap();
    cache.trim();
    assert_eq!(all.map(|(source, hash, _)| cache.get(hash, &source).is_some()), [false, true, false]);
    assert!(folder.path().join("notes.txt").exists());
}

#[test]
fn a_large_model_is_previewed_until_it_is_cached() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut model) = (folder.path().join("ball.glb"), open(&square()).unwrap());
    model.geometries[0] = Arc::new(Geometry::preview(&shapes::sphere(1.0, 640)));
    fs::write(&path, gltf::write(&model).unwrap()).unwrap();
    let options = LoadOptions { cache_dir: Some(folder.path().into()), scene: None };
    let open = || {
        let mut preview = None;
        let model =
            gltf::load_with_preview(&path, &options, &Progress::default(), |model| preview = Some(model));
        (model.unwrap(), preview)
    };
    let ((first, preview), (second, no_preview)) = (open(), open());
    let preview = preview.unwrap();
    assert_eq!((&preview.meshes, preview.geometries[0].levels.len()), (&first.meshes, 1));
    assert!(
        no_preview.is_none()
            && first.geometries == second.geometries
            && first.geometries[0].levels.len() > 10
    );
}

#[test]
fn an_entry_of_another_version_is_not_served() {
    let folder = tempfile::tempdir().unwrap();
    let (cache, (source, hash, mut geometry)) = (Cache::new(folder.path().into(), 1 << 30), built(32));
    cache.put(hash, &mut geometry);
    let path = entries(folder.path()).remove(0);
    let whole = fs::read(&path).unwrap();
    for later in [0, 1] {
        // The version follows its array's length, and the checksum is made to match.
        let mut body = whole[..whole.len() - 24].to_vec();
        body[8] += later;
        let checksum = xxhash_rust::xxh3::xxh3_128(&body).to_le_bytes();
        fs::write(&path, [&body[..], &1u64.to_le_bytes(), &checksum].concat()).unwrap();
        assert_eq!(cache.get(hash, &source).is_some(), later == 0);
    }
}

#[test]
fn a_cache_that_cannot_be_written_is_no_error() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let (cache, (source, hash, mut geometry)) = (Cache::new(file.path().join("inside"), 1 << 30), built(32));
    cache.put(hash, &mut geometry);
    cache.trim();
    assert!(cache.get(hash, &source).is_none());
}
