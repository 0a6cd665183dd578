//! Faulty files give errors that name the fault, and never a panic.

use super::*;
use crate::fuzzing::targets::{self, use_model};

#[test]
fn each_fault_is_named() {
    type Fault = fn(&mut Value);
    let faults: [(&str, Fault); 15] = [
        ("requires the extension ACME_x", |json| json["extensionsRequired"] = json!(["ACME_x"])),
        ("requires glTF 2.1", |json| json["asset"]["minVersion"] = json!("2.1")),
        ("requires glTF 1.0", |json| json["asset"]["version"] = json!("1.0")),
        ("node 1 \"Hip\" is its own ancestor", |json| json["nodes"][2]["children"] = json!([1])),
        ("node 2 \"Knee\" has two parents", |json| json["nodes"][0]["children"] = json!([2])),
        ("node 0 \"Panel\": there is no mesh 7", |json| json["nodes"][0]["mesh"] = json!(7)),
        ("node 0: -1 is not a valid index", |json| json["nodes"][0]["mesh"] = json!(-1)),
        ("mesh 0 \"Square\": primitive 0: index 3 is out of range", |json| {
            json["accessors"][0]["count"] = json!(3)
        }),
        ("mesh 0 \"Square\": primitive 0: a position or displacement is NaN", |json| {
            primitive(json)["attributes"]["POSITION"] =
                json!(accessor(json, &[[f32::NAN; 3]; 4], FLOAT, "VEC3"));
        }),
        ("buffer 1: the data is cut short", |json| json["buffers"][1]["uri"] = json!(data_uri(&[0; 5]))),
        ("lost.bin", |json| json["buffers"][1]["uri"] = json!("lost.bin")),
        ("its mesh uses 2 joints, but skin 0 has 1", |json| json["skins"][0]["joints"] = json!([1])),
        ("animation 0 \"Act\": channel 7: there is no node 9", |json| {
            animate(json, "/nodes/9/scale", "STEP", &[0.0; 6])
        }),
        ("past the limit", |json| json["accessors"][0]["count"] = json!(4_000_000_000u32)),
        ("past the limit", |json| {
            json["accessors"][1] = json!({ "componentType": FLOAT, "type": "VEC2", "count": 2e8 })
        }),
    ];
    for (expected, fault) in faults {
        let mut json = everything();
        fault(&mut json);
        let message = open(&json).unwrap_err().to_string();
        assert!(message.contains("model.gltf: ") && message.contains(expected), "{message}");
    }
}

#[test]
fn what_can_be_ignored_is_a_warning() {
    let mut json = everything();
    json["extensionsUsed"] = json!(["ACME_x", "KHR_materials_sheen"]);
    animate(&mut json, "/nodes/0/extras/mood", "STEP", &[0.0; 2]);
    push(&mut json["meshes"][0], "primitives", json!({ "attributes": {} }));
    let warnings = open(&json).unwrap().warnings;
    assert_eq!(warnings.len(), 3);
    assert!(
        warnings
            .iter()
            .zip(["ACME_x", "extras/mood", "nothing to draw"])
            .all(|(warning, part)| warning.contains(part))
    );
}

#[test]
fn missing_empty_truncated_and_cancelled_files_are_errors() {
    assert!(load(Path::new("absent.glb")).unwrap_err().to_string().starts_with("absent.glb: "));
    assert!(open_bytes(b"").unwrap_err().to_string().ends_with("the file is empty"));
    let whole = gltf::write(&open(&everything()).unwrap()).unwrap();
    for length in (4..whole.len()).step_by(97) {
        assert!(open_bytes(&whole[..length]).unwrap_err().to_string().contains("cut short"));
    }
    let (file, progress) = (tempfile::NamedTempFile::new().unwrap(), Progress::default());
    std::fs::write(&file, whole).unwrap();
    progress.cancel();
    let cause = gltf::load(file.path(), &LoadOptions::default(), &progress).unwrap_err().cause;
    std::assert_matches!(cause, gltf::Cause::Cancelled(_));
}

#[test]
fn no_change_to_one_value_causes_a_panic() {
    fn pointers(value: &Value, prefix: &str, all: &mut Vec<String>) {
        let elements = value
            .as_array()
            .into_iter()
            .flatten()
            .enumerate()
            .map(|(index, child)| (index.to_string(), child));
        for (key, child) in
            elements.chain(value.as_object().into_iter().flatten().map(|(key, child)| (key.clone(), child)))
        {
            all.push(format!("{prefix}/{key}"));
            pointers(child, &format!("{prefix}/{key}"), all);
        }
    }
    let (json, mut all) = (everything(), Vec::new());
    pointers(&json, "", &mut all);
    let values = json!([0, 1, 2, 3, 5120, 5125, 4294967295u32, 1e300, null, [], {}, "MAT3"]);
    for (pointer, value) in
        all.iter().flat_map(|pointer| values.as_array().unwrap().iter().map(move |value| (pointer, value)))
    {
        let mut changed = json.clone();
        *changed.pointer_mut(pointer).unwrap() = value.clone();
        targets::gltf(changed.to_string().as_bytes());
    }
}

#[test]
fn no_damage_to_a_glb_causes_a_panic() {
    let (whole, mut random) =
        (gltf::write(&open(&everything()).unwrap()).unwrap(), fastrand::Rng::with_seed(3));
    for _ in 0..1500 {
        open_bytes(&mutate_bytes(&whole, &mut random)).iter().for_each(use_model);
    }
}
