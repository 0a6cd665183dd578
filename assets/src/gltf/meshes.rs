//! Reads the meshes that a scene uses, decoding each distinct shape once.

use std::collections::HashMap;
use std::hash::Hash;

use rayon::prelude::*;
use serde::Deserialize;

use super::buffers::Buffers;
use super::document::Document;
use super::error::{Result, Within, ensure, label};
use super::nodes::Walk;
use super::primitive::Recipe;
use super::schema::{self, Whole, field, text};
use crate::geometry::{Source, Topology, lock_shared_vertices};
use crate::limits::{self, at_most};
use crate::material::{Material, Slot};
use crate::model::{Mesh, Model, Primitive};
use crate::progress::Progress;

/// Numbers distinct keys in the order that they are first seen.
pub fn number<K: Eq + Hash>(numbers: &mut HashMap<K, u32>, key: K) -> (u32, bool) {
    let next = numbers.len() as u32;
    let number = *numbers.entry(key).or_insert(next);
    (number, number == next)
}

/// What there is to decode.
pub struct Plan<'a> {
    /// The distinct lists of primitives, each with the first mesh that has it.
    shapes: Vec<(Vec<Recipe<'a>>, usize)>,
    shape_of_mesh: Vec<usize>,
}

/// Fills `model.meshes` but for their geometries, and checks the size that those will have.
pub fn plan<'a>(document: &'a Document, walk: &Walk, model: &mut Model) -> Result<Plan<'a>> {
    let mut used = vec![false; document.meshes.len()];
    for mesh in walk.shown_nodes().filter_map(|node| node.mesh) {
        used.get_mut(mesh.0).into_iter().for_each(|used| *used = true);
    }

    let (mut shapes, mut shape_of_mesh, mut first_mesh) = (HashMap::new(), Vec::new(), Vec::new());
    for (index, (mesh, used)) in document.meshes.iter().zip(used).enumerate() {
        let listed =
            mesh.primitives.iter().filter(|_| used).map(|primitive| describe(document, model, primitive));
        let (primitives, recipes): (_, Vec<_>) =
            listed.collect::<Result<_>>().within("mesh", index, text(&mesh.name))?;
        let (shape, is_new) = number(&mut shapes, recipes);
        first_mesh.extend(is_new.then_some(index));
        shape_of_mesh.push(shape as usize);
        model.meshes.push(Mesh { name: text(&mesh.name).to_owned(), primitives });
    }
    let mut shapes: Vec<_> = shapes.into_iter().collect();
    shapes.sort_unstable_by_key(|(_, shape)| *shape);
    let sizes = shapes
        .iter()
        .flat_map(|(recipes, _)| recipes)
        .map(|recipe| recipe.decoded_bytes(&document.accessors));
    at_most("the meshes' decoded size in bytes", limits::total(sizes), limits::DECODED_BYTES)?;
    Ok(Plan {
        shapes: shapes.into_iter().map(|(recipes, _)| recipes).zip(first_mesh).collect(),
        shape_of_mesh,
    })
}

/// Completes `model.meshes`, and returns the source and content hash of each geometry that they refer to.
pub fn read(
    buffers: &Buffers,
    plan: Plan,
    model: &mut Model,
    progress: &Progress,
) -> Result<Vec<(Source, u128)>> {
    let (document, Plan { shapes, shape_of_mesh }) = (buffers.document, plan);
    progress.begin("Reading meshes", shapes.len() as u64);
    let decoded = shapes.par_iter().map(|&(ref recipes, mesh)| {
        progress.advance(1)?;
        decode(buffers, recipes).within("mesh", mesh, &model.meshes[mesh].name)
    });
    let (mut hashes, mut sources, mut geometries) = (HashMap::new(), Vec::new(), Vec::new());
    for shape in decoded.collect::<Vec<_>>() {
        let keep = |(source, hash): (Source, u128)| {
            (!source.indices.is_empty()).then(|| {
                let (geometry, is_new) = number(&mut hashes, hash);
                sources.extend(is_new.then_some((source, hash)));
                geometry
            })
        };
        geometries.push(shape?.into_iter().map(keep).collect::<Vec<_>>());
    }
    for (index, (mesh, shape)) in model.meshes.iter_mut().zip(shape_of_mesh).enumerate() {
        let kept = mesh.primitives.drain(..).zip(&geometries[shape]);
        mesh.primitives = kept
            .filter_map(|(primitive, geometry)| Some(Primitive { geometry: (*geometry)?, ..primitive }))
            .collect();
        let morphed =
            document.meshes[index].primitives.iter().flat_map(|it| &it.targets).flat_map(|it| it.keys());
        if let Some(name) =
            morphed.filter(|name| name.starts_with("COLOR_") || name.starts_with("TEXCOORD_")).min()
        {
            model.warnings.push(format!("{}: its {name} does not morph", label("mesh", index, &mesh.name)));
        }
        if geometries[shape].contains(&None) {
            model
                .warnings
                .push(format!("{}: a primitive has nothing to draw", label("mesh", index, &mesh.name)));
        }
    }
    check_joints(model, &sources)?;
    Ok(sources)
}

fn decode(buffers: &Buffers, recipes: &[Recipe]) -> Result<Vec<(Source, u128)>> {
    let decoded =
        recipes.par_iter().enumerate().map(|(at, recipe)| recipe.decode(buffers).within("primitive", at, ""));
    let mut sources = decoded.collect::<Vec<_>>().into_iter().collect::<Result<Vec<Source>>>()?;
    let mut surfaces: Vec<_> =
        sources.iter_mut().filter(|source| source.topology == Topology::Triangles).collect();
    lock_shared_vertices(&mut surfaces);
    let hashes: Vec<u128> = sources.par_iter().map(Source::content_hash).collect();
    Ok(sources.into_iter().zip(hashes).collect())
}

fn describe<'a>(
    document: &Document,
    model: &mut Model,
    primitive: &'a schema::Primitive,
) -> Result<(Primitive, Recipe<'a>)> {
    #[derive(Deserialize)]
    struct Mapping {
        material: Whole,
        variants: Vec<Whole>,
    }
    let material = match primitive.material {
        Some(material) => material.among(&document.materials, "material")?,
        None => {
            model.materials.resize_with(document.materials.len() + 1, || Material {
                name: "Default".into(),
                ..Material::default()
            });
            document.materials.len() as u32
        }
    };
    let mut variants = Vec::new();
    for mapping in
        field::<Vec<Mapping>>(&primitive.extensions, "/KHR_materials_variants/mappings")?.unwrap_or_default()
    {
        for variant in mapping.variants {
            variants.push((
                variant.among(&document.variants, "variant")?,
                mapping.material.among(&document.materials, "material")?,
            ));
        }
    }
    let mut materials = std::iter::once(material).chain(variants.iter().map(|(_, material)| *material));
    let tangents_from = materials.find_map(|material| tangent_uv_set(&model.materials[material as usize]));
    Ok((Primitive { geometry: 0, material, variants }, Recipe::new(primitive, tangents_from)?))
}

/// The UV set that a material's tangent space follows, if it has any use for one.
fn tangent_uv_set(material: &Material) -> Option<usize> {
    let slots = [Slot::Normal, Slot::ClearcoatNormal, Slot::Anisotropy];
    let mapped =
        slots.into_iter().find_map(|slot| material.texture(slot)).map(|binding| binding.uv_set as usize);
    mapped.or((material.anisotropy > 0.0).then_some(0))
}

/// Checks that every joint that a vertex names is in its node's skin.
fn check_joints(model: &Model, sources: &[(Source, u128)]) -> Result<()> {
    let joint_counts: Vec<usize> =
        sources.par_iter().map(|(source, _)| crate::animation::joints_used(&source.influences)).collect();
    for node in &model.nodes {
        let Some((mesh, skin)) = node.mesh.zip(node.skin) else { continue };
        let held = model.skins[skin as usize].joints.len();
        for primitive in &model.meshes[mesh as usize].primitives {
            let (needed, node) = (
                joint_counts[primitive.geometry as usize],
                label("node", node.source_index as usize, &node.name),
            );
            ensure!(needed <= held, "{node}: its mesh uses {needed} joints, but skin {skin} has {held}");
        }
    }
    Ok(())
}
