//! Checks the node hierarchy and flattens one scene of it, depth first and without recursion.

use glam::{DMat3, DMat4, DQuat, DVec3, Vec3, Vec4};
use rayon::prelude::*;
use serde_json::Value;

use super::accessor::Elements;
use super::buffers::Buffers;
use super::document::Document;
use super::error::{Result, Within, ensure, invalid, label};
use super::schema::{self, Attributes, Whole, field, text};
use crate::limits::{self, at_most};
use crate::model::{Model, Node, Transform};

const INSTANCING: &str = "/EXT_mesh_gpu_instancing/attributes";

/// Walks that scene, or the one that the file names, and counts its instances.
pub fn walk(document: &Document, scene: Option<usize>) -> Result<Walk<'_>> {
    let parents = parents(document)?;
    let scene = scene.map(Whole).or(document.scene).or((!document.scenes.is_empty()).then_some(Whole(0)));
    let mut roots = match scene {
        Some(scene) => {
            let listed = scene.of(&document.scenes, "scene")?.nodes.iter();
            listed
                .map(|node| node.among(&parents, "node"))
                .collect::<Result<_>>()
                .within("scene", scene.0, "")?
        }
        None => Vec::from_iter(0..parents.len() as u32),
    };
    // Some exporters list children among the roots.
    roots.sort_by_key(|root| parents[*root as usize].is_some());

    let (order, places) = (Vec::with_capacity(parents.len()), vec![None; parents.len()]);
    let mut walk = Walk { document, order, places, shown: 0 };
    roots.into_iter().for_each(|root| walk.descend(root));
    walk.shown = walk.order.len();
    // A skeleton that the scene leaves out still poses its meshes.
    for joint in document.skins.iter().flat_map(|skin| &skin.joints) {
        if walk.places.get(joint.0) == Some(&None) {
            let ancestors = std::iter::successors(Some(joint.0 as u32), |node| parents[*node as usize]);
            walk.descend(ancestors.last().unwrap_or_default());
        }
    }
    let instances = walk.shown_nodes().map(|json| {
        let mesh = json.mesh.and_then(|mesh| document.meshes.get(mesh.0));
        let (primitives, copies) = (mesh.map_or(0, |mesh| mesh.primitives.len()), copy_count(document, json));
        // Copies of nothing still take memory.
        primitives.saturating_mul(copies.max(1)).max(copies)
    });
    at_most("the number of instances", limits::total(instances), limits::INSTANCES)?;
    Ok(walk)
}

/// Fills `model.nodes`, and returns where each of the file's nodes went.
pub fn read(buffers: &Buffers, walk: Walk, model: &mut Model) -> Result<Vec<Option<u32>>> {
    let document = buffers.document;
    let convert = |(place, &(index, parent)): (usize, &(u32, Option<u32>))| {
        let json = &document.nodes[index as usize];
        let name = text(&json.name);
        let bare = Node {
            name: name.to_owned(),
            source_index: index,
            parent,
            subtree_end: place as u32 + 1,
            transform: transform(json),
            ..Node::default()
        };
        if place < walk.shown {
            contents(buffers, json, bare).within("node", index as usize, name)
        } else {
            Ok(bare)
        }
    };
    let nodes: Vec<Result<Node>> =
        walk.order.par_iter().enumerate().with_min_len(1024).map(convert).collect();
    model.nodes = nodes.into_iter().collect::<Result<_>>()?;
    for place in (0..model.nodes.len()).rev() {
        if let Node { parent: Some(parent), subtree_end, .. } = model.nodes[place] {
            let end = &mut model.nodes[parent as usize].subtree_end;
            *end = subtree_end.max(*end);
        }
    }
    let is_sheared =
        |node: &&Node| document.nodes[node.source_index as usize].matrix.as_deref().is_some_and(shears);
    if let Some(node) = model.nodes.iter().find(is_sheared) {
        let node = label("node", node.source_index as usize, &node.name);
        model
            .warnings
            .push(format!("{node}: its matrix shears, which glTF does not allow; the shear was dropped"));
    }
    Ok(walk.places)
}

/// Each node's parent, once it is certain that they form trees.
fn parents(document: &Document) -> Result<Vec<Option<u32>>> {
    let named = |index: usize| label("node", index, text(&document.nodes[index].name));
    let mut parents = vec![None; document.nodes.len()];
    for (index, node) in document.nodes.iter().enumerate() {
        for child in &node.children {
            child.of(&parents, "node").within("node", index, text(&node.name))?;
            let other = parents[child.0].replace(index as u32).filter(|other| *other as usize != index);
            ensure!(other.is_none(), "{} has two parents, or is part of a cycle", named(child.0));
        }
    }
    // Each climb marks its way, and has gone round if it meets its own mark.
    let mut marks = vec![usize::MAX; parents.len()];
    for start in 0..parents.len() {
        let mut next = Some(start);
        while let Some(node) = next.filter(|node| marks[*node] >= start) {
            ensure!(marks[node] != start, "{} is its own ancestor: the nodes form a cycle", named(node));
            marks[node] = start;
            next = parents[node].map(|parent| parent as usize);
        }
    }
    Ok(parents)
}

pub struct Walk<'a> {
    document: &'a Document,
    /// Each node's index in the file, and its parent's place in this order.
    order: Vec<(u32, Option<u32>)>,
    places: Vec<Option<u32>>,
    /// How many, from the first, are in the scene.
    shown: usize,
}

impl Walk<'_> {
    pub fn shown_nodes(&self) -> impl Iterator<Item = &schema::Node> {
        self.order[..self.shown].iter().map(|(node, _)| &self.document.nodes[*node as usize])
    }

    fn descend(&mut self, root: u32) {
        let (mut next, mut stack) = (Some((root, None)), Vec::new());
        while let Some((node, parent)) = next {
            if self.places[node as usize].is_none() {
                let place = Some(self.order.len() as u32);
                self.places[node as usize] = place;
                self.order.push((node, parent));
                let children = self.document.nodes[node as usize].children.iter();
                stack.extend(children.rev().map(|child| (child.0 as u32, place)));
            }
            next = stack.pop();
        }
    }
}

fn contents(buffers: &Buffers, json: &schema::Node, bare: Node) -> Result<Node> {
    let (document, extensions) = (buffers.document, json.extensions.as_deref().unwrap_or(&Value::Null));
    let mut node = Node {
        mesh: json.mesh.map(|mesh| mesh.among(&document.meshes, "mesh")).transpose()?,
        camera: json.camera.map(|camera| camera.among(&document.cameras, "camera")).transpose()?,
        skin: json.skin.map(|skin| skin.among(&document.skins, "skin")).transpose()?,
        ..bare
    };
    if !extensions.is_null() {
        let light = field::<Whole>(extensions, "/KHR_lights_punctual/light")?;
        node.light = light.map(|light| light.among(&document.lights, "light")).transpose()?;
        node.hidden = field(extensions, "/KHR_node_visibility/visible")? == Some(false);
        if let Some(attributes) = field(extensions, INSTANCING)? {
            node.copies = copies(buffers, &attributes, copy_count(document, json))?;
            node.mesh = node.mesh.filter(|_| !node.copies.is_empty() || attributes.is_empty());
        }
    }
    if let Some(mesh) = json.mesh.map(|mesh| &document.meshes[mesh.0]) {
        let targets = mesh.primitives.iter().map(|primitive| primitive.targets.len()).max().unwrap_or(0);
        let given = if json.weights.is_empty() { &mesh.weights[..] } else { &json.weights };
        let weight =
            |target| given.get(target).copied().filter(|weight: &f32| weight.is_finite()).unwrap_or(0.0);
        node.weights = (0..targets.min(limits::MORPH_TARGETS)).map(weight).collect();
    }
    let Transform { translation, scale, .. } = node.transform;
    ensure!(
        translation.as_vec3().is_finite() && scale.as_vec3().is_finite(),
        "its transform is out of range"
    );
    Ok(node)
}

fn rotation(xyzw: [f64; 4]) -> DQuat {
    glam::DVec4::from(xyzw).try_normalize().map_or(DQuat::IDENTITY, DQuat::from_vec4)
}

fn transform(json: &schema::Node) -> Transform {
    let Some(matrix) = json.matrix.as_deref().map(DMat4::from_cols_array) else {
        let scale = json.scale.map_or(DVec3::ONE, DVec3::from);
        return Transform { translation: json.translation.into(), rotation: rotation(json.rotation), scale };
    };
    let linear = DMat3::from_mat4(matrix);
    let columns = [linear.x_axis, linear.y_axis, linear.z_axis];
    let mut scale = DVec3::from(columns.map(DVec3::length));
    scale.x *= if linear.determinant() < 0.0 { -1.0 } else { 1.0 };
    // An axis that is scaled to nothing takes its direction from the others.
    let mut axes = [0, 1, 2].map(|axis| (columns[axis] / scale[axis]).normalize_or_zero());
    for axis in 0..3 {
        if axes[axis] == DVec3::ZERO {
            let (next, last) = (axes[(axis + 1) % 3], axes[(axis + 2) % 3]);
            axes[axis] =
                next.cross(last).normalize_or((next + last).normalize_or(DVec3::Z).any_orthonormal_vector());
        }
    }
    let turn = DQuat::from_mat3(&DMat3::from_cols(axes[0], axes[1], axes[2]));
    Transform { translation: matrix.w_axis.truncate(), rotation: rotation(turn.to_array()), scale }
}

fn shears(matrix: &[f64; 16]) -> bool {
    let [x, y, z] = [0, 4, 8].map(|column| DVec3::from_slice(&matrix[column..]).normalize_or_zero());
    DVec3::new(x.dot(y), y.dot(z), z.dot(x)).abs().max_element() > 0.01
}

fn copy_count(document: &Document, json: &schema::Node) -> usize {
    let attributes =
        json.extensions.as_ref().and_then(|extensions| field::<Attributes>(extensions, INSTANCING).ok()?);
    let accessors = attributes.iter().flatten().filter_map(|(_, index)| document.accessors.get(index.0));
    accessors.map(|accessor| accessor.count.0).max().unwrap_or(0)
}

fn copies(buffers: &Buffers, attributes: &Attributes, count: usize) -> Result<Box<[Transform]>> {
    let read = |name: &str, width: usize| {
        let Some(index) = attributes.get(name) else { return Ok(Vec::new()) };
        let elements = Elements::read(buffers, *index)?;
        if (elements.count, elements.width) != (count, width) {
            return Err(invalid(format!("its instances' {name} is not {count} vectors of {width}")));
        }
        elements.finite_numbers().within("accessor", index.0, "")
    };
    let (translations, rotations, scales) =
        (read("TRANSLATION", 3)?, read("ROTATION", 4)?, read("SCALE", 3)?);
    let vector = |numbers: &[f32], at: usize| {
        numbers.get(at * 3..at * 3 + 3).map(|xyz| Vec3::from_slice(xyz).as_dvec3())
    };
    let copy = |at: usize| Transform {
        translation: vector(&translations, at).unwrap_or(DVec3::ZERO),
        rotation: rotation(
            rotations.get(at * 4..at * 4 + 4).map_or(Vec4::W, Vec4::from_slice).as_dvec4().into(),
        ),
        scale: vector(&scales, at).unwrap_or(DVec3::ONE),
    };
    Ok((0..count).into_par_iter().with_min_len(4096).map(copy).collect())
}
