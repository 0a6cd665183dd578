//! What is past a limit is refused by its numbers. Each of these files would take gigabytes if it were not.

use std::fs::{self, File};

use sconce_assets::gltf::{LoadOptions, Package, Summary};
use sconce_assets::ies::Profile;
use sconce_assets::limits::*;
use sconce_assets::lut::Lut;
use sconce_assets::texture::Texture;
use serde_json::{Value, json};

use crate::gltf::{FLOAT, accessor, open, open_bytes, push, square, view};
use crate::texture::write::{Dds, Ktx};

#[test]
fn the_manual_gives_every_limit() {
    let manual = include_str!("../../../docs/limits.md").replace(',', "");
    let counts = [OBJECTS, INSTANCES, ACCESSOR_ELEMENTS, MORPH_TARGETS, TEXTURE_SIDE, BASIS_STREAM_SIDE]
        .into_iter()
        .chain([SURFACES, ANGLES, LUT_SIDE, implicit_elements(0), implicit_elements(usize::MAX)]);
    let gibibytes = [FILE_BYTES, DECODED_BYTES].map(|bytes| format!(" {} GiB", bytes >> 30));
    let mebibytes = [TEXT_BYTES, SCENE_BYTES].map(|bytes| format!(" {} MiB", bytes >> 20));
    for figure in counts.map(|count| format!(" {count}")).chain(gibibytes).chain(mebibytes) {
        assert!(manual.contains(&figure), "{figure}");
    }
}

fn repeated(value: &Value, count: usize) -> Value {
    json!(vec![value; count])
}

fn with_images(json: &mut Value, image: &Value, count: usize) {
    json["images"] = repeated(image, count);
    json["textures"] = (0..count).map(|source| json!({ "source": source })).collect();
    json["materials"] = (0..count).map(|index| json!({ "emissiveTexture": { "index": index } })).collect();
}

type Excess = fn(&mut Value);

/// The start of a message, and a change to a small model that its JSON alone shows to earn it.
const DECLARED: [(&str, Excess); 9] = [
    ("its count is 300000001", |json| json["accessors"][0]["count"] = json!(300_000_001)),
    ("the number of instances is 36000000", |json| {
        json["meshes"][0]["primitives"] = repeated(&json["meshes"][0]["primitives"][0], 6000);
        (json["nodes"], json["scenes"]) = (repeated(&json!({ "mesh": 0 }), 6000), json!([]));
    }),
    ("the number of instances is 60000000", |json| {
        json["meshes"][0]["primitives"] = repeated(&json["meshes"][0]["primitives"][0], 2);
        push(json, "accessors", json!({ "componentType": FLOAT, "type": "VEC3", "count": 3e7 }));
        json["nodes"][0]["extensions"] = json!({ "EXT_mesh_gpu_instancing": { "attributes": { "_ID": 1 } } });
    }),
    ("the number of morph targets is 1025", |json| {
        json["meshes"][0]["primitives"][0]["targets"] = repeated(&json!({}), 1025)
    }),
    ("the decompressed size in bytes", |json| {
        let packed =
            json!({ "buffer": 0, "byteLength": 48, "byteStride": 256, "count": 1e8, "mode": "ATTRIBUTES" });
        json["bufferViews"][0]["extensions"] = json!({ "EXT_meshopt_compression": packed });
    }),
    ("the meshes' decoded size", |json| {
        json["accessors"][0]["count"] = json!(3e8);
        json["meshes"][0]["primitives"] = repeated(&json["meshes"][0]["primitives"][0], 5);
    }),
    ("the decoded size of animations and skins", |json| {
        let binds = accessor(json, &vec![glam::Mat4::IDENTITY; 1 << 14], FLOAT, "MAT4");
        json["skins"] = repeated(&json!({ "joints": [0], "inverseBindMatrices": binds }), 17_000);
    }),
    ("the decoded size of animations and skins", |json| {
        let input = accessor(json, &vec![0f32; 1 << 18], FLOAT, "SCALAR");
        let channel = json!({ "sampler": 0, "target": { "path": "scale" } });
        let animation = json!({ "samplers": [{ "input": input, "output": 0 }], "channels": [channel] });
        json["animations"] = repeated(&animation, 17_000);
    }),
    ("the size of embedded images", |json| {
        let image = json!({ "bufferView": view(json, &vec![0; 1 << 20]) });
        with_images(json, &image, 17_000);
    }),
];

#[test]
fn a_small_model_cannot_ask_for_too_much() {
    let found_in_buffers: [(&str, Excess); 2] = [
        ("with no buffer view, is 16000000", |json| {
            json["accessors"][0] = json!({ "componentType": FLOAT, "type": "VEC3", "count": 16e6 })
        }),
        ("the size of decoded images", |json| {
            let file = Ktx { scheme: 2, ..Ktx::new(37, [16_384, 16_384, 0]) }.file(&[&[0; 64]]);
            let image = json!({ "bufferView": view(json, &file) });
            with_images(json, &image, 17);
        }),
    ];
    for (expected, excess) in DECLARED.into_iter().chain(found_in_buffers) {
        let (mut json, file) = (square(), tempfile::NamedTempFile::new().unwrap());
        excess(&mut json);
        fs::write(&file, json.to_string()).unwrap();
        let message = Summary::open(file.path(), &LoadOptions::default()).unwrap_err().to_string();
        assert!(message.contains(expected) && message.contains("past the limit"), "{message}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_long_glb_is_refused_by_its_json_and_the_rest_is_not_read() {
    const LENGTH: u32 = 3 << 30;
    let bytes_read = || {
        let counts = fs::read_to_string("/proc/thread-self/io").unwrap();
        counts.split_whitespace().nth(1).unwrap().parse::<usize>().unwrap()
    };
    for (expected, excess) in DECLARED {
        let (mut json, file) = (square(), tempfile::NamedTempFile::new().unwrap());
        excess(&mut json);
        json["buffers"][0] = json!({ "byteLength": LENGTH });
        let text = json.to_string();
        let [whole, first, rest] =
            [LENGTH, text.len() as u32, LENGTH - 28 - text.len() as u32].map(u32::to_le_bytes);
        let (header, binary) = ([*b"glTF", [2, 0, 0, 0], whole, first, *b"JSON"], [rest, *b"BIN\0"]);
        fs::write(&file, [header.as_flattened(), text.as_bytes(), binary.as_flattened()].concat()).unwrap();
        file.as_file().set_len(LENGTH.into()).unwrap();

        let before = bytes_read();
        let message = Summary::open(file.path(), &LoadOptions::default()).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
        assert!((text.len()..text.len() + 4096).contains(&(bytes_read() - before)), "{expected}");
    }
}

#[test]
fn too_many_objects_are_refused_before_any_is_parsed() {
    let list = format!("[{}0]", "0,".repeat(OBJECTS));
    for member in [
        format!(r#""nodes":{list}"#),
        format!(r#""extensions":{{"KHR_lights_punctual":{{"lights":{list}}}}}"#),
    ] {
        let file = format!(r#"{{"asset":{{"version":"2.0"}},{member}}}"#);
        assert!(open_bytes(file.as_bytes()).unwrap_err().to_string().contains("past the limit of 4194304"));
    }
}

#[test]
fn deep_json_is_skipped_or_refused_without_recursion() {
    let with_extras = |list: &str, depth: usize| {
        let mut json = square();
        json[list][0]["extras"] = json!("?");
        json.to_string().replace("\"?\"", &("[".repeat(depth) + &"]".repeat(depth))).into_bytes()
    };
    let folder = tempfile::tempdir().unwrap();
    let export = |file: &[u8]| Package::default().include(file, folder.path()).map_err(|it| it.to_string());
    open_bytes(&with_extras("nodes", 1 << 20)).unwrap();
    assert!(export(&with_extras("nodes", 1 << 20)).unwrap_err().contains("recursion limit"));
    export(&with_extras("nodes", 120)).unwrap();
    let mut json = square();
    json["materials"] = json!([{ "extras": (0..128).fold(json!(0), |inner, _| json!([inner])) }]);
    assert!(open(&json).unwrap_err().to_string().contains("material 0: recursion limit"));
}

#[test]
fn a_long_file_is_refused_by_its_length_or_its_header() {
    let (wide, tall) = ([70_000, 4, 1], [65_536, 65_536, 1]);
    let cases = [
        ("a.glb", Vec::new(), FILE_BYTES + 1, "the file's size"),
        ("a.dds", Vec::new(), FILE_BYTES + 1, "the file's size"),
        ("a.cube", Vec::new(), TEXT_BYTES + 1, "the file's size"),
        ("b.dds", Dds::dxgi(28, wide).file(&[]), FILE_BYTES, "the longest side is 70000"),
        ("b.ktx2", Ktx::new(37, tall).file(&[&[]]), FILE_BYTES, "the texels' size"),
        ("b.hdr", b"#?RADIANCE\n\n-Y 40000 +X 60000\n".to_vec(), FILE_BYTES, "the texels' size"),
        ("b.cube", b"LUT_3D_SIZE 257\n".to_vec(), TEXT_BYTES, "line 1: LUT_3D_SIZE is 257"),
        ("b.ies", b"TILT=NONE\n1 1 1 10001 1\n".to_vec(), TEXT_BYTES, "vertical angles is 10001"),
    ];
    for (name, start, length, expected) in cases {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join(name);
        fs::write(&path, start).unwrap();
        File::options().write(true).open(&path).unwrap().set_len(length as u64).unwrap();
        let message = match &name[2..] {
            "glb" => Summary::open(&path, &LoadOptions::default()).unwrap_err().to_string(),
            "cube" => Lut::open(&path).unwrap_err().to_string(),
            "ies" => Profile::open(&path).unwrap_err().to_string(),
            _ => Texture::open(&path).unwrap_err().to_string(),
        };
        assert!([name, expected, "past the limit"].iter().all(|part| message.contains(part)), "{message}");
    }
}

#[test]
fn blocks_that_must_be_unpacked_count_as_unpacked() {
    // ASTC 12x12, which has to be decoded to be flipped.
    let flipped = Ktx { keys: &[("KTXorientation", "ru")], ..Ktx::new(183, [65_532, 16_392, 0]) };
    let file = flipped.file(&[&vec![0; 5461 * 1366 * 16]]);
    assert!(Texture::decode(file).unwrap_err().to_string().contains("past the limit"));
}

#[test]
fn a_long_file_has_its_objects_counted_as_it_streams_by() {
    const LENGTH: u32 = 100 << 20;
    let refusal = |json: String, as_glb: bool| {
        let file = tempfile::NamedTempFile::new().unwrap();
        let header = [*b"glTF", [2, 0, 0, 0], LENGTH.to_le_bytes(), (LENGTH - 20).to_le_bytes(), *b"JSON"];
        fs::write(&file, [if as_glb { header.as_flattened() } else { &[] }, json.as_bytes()].concat())
            .unwrap();
        file.as_file().set_len(LENGTH.into()).unwrap();
        Summary::open(file.path(), &LoadOptions::default()).unwrap_err().to_string()
    };
    let many = "0,".repeat(OBJECTS);
    for as_glb in [false, true] {
        assert!(refusal(format!(r#"{{"a":"\\","nodes":[{many}0]}}"#), as_glb).contains("so far, is 4194305"));
    }
    // Neither what is in a string nor what lies deeper is an object of the file.
    let sound =
        format!(r#"{{"a":["\"{many}"],"b":[[{many}0]],"c":[{}],"d":[0,0]}}"#, &many[..many.len() - 1]);
    assert!(refusal(sound, false).contains("it has no asset.version"));
}
