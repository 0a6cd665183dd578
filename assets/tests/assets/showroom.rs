//! The built-in scene.

use sconce_assets::light::LightKind;
use sconce_assets::showroom;

#[test]
fn the_showroom_is_a_consistent_lit_model() {
    let model = showroom::build();
    assert!(model.geometries.iter().all(|geometry| geometry.is_sound() && geometry.primitive_count > 0));
    assert!(model.geometries.iter().flat_map(|geometry| &geometry.positions).all(|point| point.is_finite()));
    let bindings = model.materials.iter().flat_map(|material| &material.textures);
    assert!(bindings.map(|(_, binding)| binding.image as usize).max() < Some(model.images.len()));
    for (node, index) in model.nodes.iter().zip(0..) {
        assert!(
            node.parent
                .is_none_or(|parent| (parent + 1..model.nodes[parent as usize].subtree_end).contains(&index))
        );
    }
    assert!(matches!(model.lights[0].kind, LightKind::Sun { .. }) && model.cameras.len() == 3);

    // Turned and swept shapes are easily made inside out.
    for name in ["Brass knot", "Marble flame", "Copper urchin", "Cobalt vase", "Piers", "Cream tiles"] {
        let mesh = model.meshes.iter().find(|mesh| mesh.name == name).unwrap();
        assert!(model.geometries[mesh.primitives[0].geometry as usize].closed, "{name}");
    }
}
