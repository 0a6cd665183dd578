//! The fuzzer's seeds, and what it has found. See `scripts/fuzz`.

mod targets;

use std::fs;
use std::path::Path;

use crate::scene_files::FORMAT_1;

/// Checks that a target reads each seed, and leaves them where the script looks.
fn sow(name: &str, target: fn(&[u8]) -> bool, seeds: &[&[u8]]) {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("seeds").join(name);
    fs::create_dir_all(&folder).unwrap();
    for (index, seed) in seeds.iter().enumerate() {
        assert!(target(seed), "{name} {index}");
        fs::write(folder.join(index.to_string()), seed).unwrap();
    }
}

#[test]
fn scene_seeds_are_read() {
    let inline =
        "model = [{ path = 'room.glb', rotation = [0, 0.6, 0, 0.8] }]\nsettings = { lod = { error_px = 2 } }";
    let linked = "[[model]]\npath = 'room.glb'\n[[model]]\nid = 'b'\ncopy_of = 'room'\nnode = 'Table'\npart = 'Oak'\n\
        [[volume]]\nid = 'v'\nparent = 'b'\n[[object]]\nnode = 'Table'\npart = 'Oak'\npiece = ''\nparent = 'v'\n\
        [[light]]\nexcludes = ['b']\n[[material]]\nsource = 'Oak'\n[settings.lod]\nerror_px = 2\n";
    sow("scene", targets::scene, &[FORMAT_1, inline, linked].map(str::as_bytes));
}

#[test]
fn renderer_seeds_are_read() {
    let checksum = xxhash_rust::xxh3::xxh3_64(b"probes").to_le_bytes();
    let bake = [&b"SCBAKE\0\x02"[..], &[7; 8], &checksum, b"probes"].concat();
    let float = b"const float GAIN = .5f; // @tweak -1..4\nconst bool ON = true; // @tweak\n";
    let huge = b"const float FAR = 3e38; // @tweak";
    sow(
        "renderer",
        targets::renderer,
        &[&bake, float, huge, b"const vec3 TINT = vec3(1, 0.5, 0); // @tweak color\r\n"],
    );
}

/// The TOML parser goes on past a syntax error, to find more.
#[test]
fn what_follows_a_syntax_error_causes_no_panic() {
    for text in ["a = = 1\na.b = 2", "== 2\n... = 1", &("== 2\n".to_owned() + &".".repeat(19) + " = 1")] {
        assert!(!targets::scene(text.as_bytes()));
    }
}
