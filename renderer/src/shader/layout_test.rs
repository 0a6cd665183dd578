//! Compares the layouts that glslang gives to shared structs with Rust's.

use std::collections::HashMap;

use super::*;
use crate::frame::Read;
use crate::passes::cull::CullView;
use crate::passes::lighting::Lighting;
use crate::passes::queues::QueueHeader;
use crate::scene::SceneData;
use crate::shader::params;

params! {
    struct Everything { scene: SceneData, lighting: Lighting, views: Read<CullView>, headers: Read<QueueHeader> }
}

/// The name and the members' offsets of every struct that has a layout.
fn layouts(spirv: &[u32]) -> Vec<(String, Vec<usize>)> {
    const OP_NAME: u32 = 5;
    const OP_MEMBER_DECORATE: u32 = 72;
    const OFFSET: u32 = 35;
    let (mut names, mut offsets) = (HashMap::new(), HashMap::<u32, Vec<usize>>::new());
    let mut rest = &spirv[5..];
    while let Some(first) = rest.first() {
        let (instruction, after) = rest.split_at((first >> 16) as usize);
        match (first & 0xffff, &instruction[1..]) {
            (OP_NAME, [id, text @ ..]) => {
                names.insert(
                    *id,
                    String::from_utf8_lossy(bytemuck::cast_slice(text)).trim_end_matches('\0').to_owned(),
                );
            }
            (OP_MEMBER_DECORATE, [id, _, OFFSET, offset]) => {
                offsets.entry(*id).or_default().push(*offset as usize)
            }
            _ => {}
        }
        rest = after;
    }
    offsets.into_iter().filter_map(|(id, offsets)| Some((names.remove(&id)?, offsets))).collect()
}

#[test]
fn structs_in_buffers_have_rusts_offsets() {
    let program = Compute::<Everything>::new("none").0;
    let mut header = Header::default();
    Everything::declare(&mut header);
    let layouts_in_rust: Vec<(String, Vec<usize>)> = header
        .fields
        .iter()
        .map(|(name, fields)| (name.clone(), fields.iter().map(|it| it.2).collect()))
        .collect();
    let in_buffers: Vec<_> =
        layouts_in_rust.iter().filter(|(name, _)| header.text.contains(&format!("{{ {name} v[]"))).collect();
    assert!(in_buffers.len() >= 12);

    let touch = |(name, _): &&(String, _)| format!("{{ Read_{name} slice; {name} element = AT(slice, 0); }}");
    let main = format!("void main() {{ {} }}\n", in_buffers.iter().map(touch).collect::<String>());
    let text = Sources(None).expand(&(program.header(&[], false, false) + &main), "lib/math.glsl").unwrap();
    let compiled = layouts(&compile(&text, Stage::Compute, "none.comp", Sources(None)).unwrap());
    for layout in in_buffers {
        let found: Vec<_> = compiled.iter().filter(|(name, _)| *name == layout.0).collect();
        assert!(!found.is_empty() && found.iter().all(|it| *it == layout), "{layout:?} became {found:?}");
    }
}
