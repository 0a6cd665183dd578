//! The move, rotate and scale gizmo.
//!
//! It is run in a space whose origin is the pivot and whose unit suits the view, so that it behaves
//! alike at any scale and any distance from the world's origin.

use egui::epaint::{Mesh, Vertex, WHITE_UV};
use egui::{Color32, Key, Response, Ui, pos2, vec2};
use glam::{DAffine3, DMat3, DMat4, DQuat, DVec3, DVec4};
use sconce_renderer::Lens;
use transform_gizmo::math::Transform;
use transform_gizmo::{
    EnumSet, GizmoConfig, GizmoInteraction, GizmoMode, GizmoOrientation, GizmoVisuals, mint,
};

use super::Screen;
use crate::command::{self, Session};
use crate::document::keys::LOCKED;
use crate::stage::{Item, Tree, pose};
use crate::widgets::theme;
use crate::workbench::{Tool, Workbench};

#[derive(Default)]
pub struct Gizmo {
    gizmo: transform_gizmo::Gizmo,
    drag: Option<Drag>,
    hovered: bool,
}

struct Drag {
    pivot: DVec3,
    axes: DQuat,
    unit_m: f64,
    /// The gizmo's own transform, in its space.
    handle: Transform,
    start: Vec<Held>,
}

/// An item as it was when the drag began.
struct Held {
    item: Item,
    world_from_local: DAffine3,
    /// Its parent's scale, in the world's axes. It is turned and scaled inside that, or it would shear.
    stretch: DMat3,
}

impl Held {
    fn new(session: &Session, item: Item) -> Self {
        let (document, tree) = (session.document(), session.tree());
        let parent = tree.world_from_local(document, tree.parent(item));
        let mirror = DMat3::from_diagonal(DVec3::ONE.with_x(parent.matrix3.determinant().signum()));
        let stretch = parent.matrix3 * mirror * DMat3::from_quat(pose(&parent).1.inverse());
        // A light or a camera has no shape.
        let stretches = Tree::aim_key(document, item).is_none() && stretch.inverse().is_finite();
        let stretch = if stretches { stretch } else { DMat3::IDENTITY };
        Self { item, world_from_local: tree.world_from_local(document, item), stretch }
    }
}

/// The step by which a scale snaps.
const SCALE_STEP: f32 = 0.1;
/// A ring that faces the eye by less than this cosine is a line, which cannot be turned along.
const EDGE_ON: f64 = 0.05;

fn rows(matrix: DMat4) -> mint::RowMatrix4<f64> {
    matrix.transpose().to_cols_array_2d().into()
}

impl Drag {
    fn begin(bench: &mut Workbench, screen: &Screen) -> Option<Self> {
        let bounds = bench.selection_bounds();
        let session = bench.session();
        let (document, tree, tool) = (session.document(), session.tree(), bench.tools.tool);
        let mut items = tree.topmost(session.selection());
        items.retain(|item| {
            let fixed = tree.is_material(document, *item)
                || tree.inherits(document, *item, LOCKED)
                || bench.viewpoint.through == Some(*item);
            let unfit = (tool == Tool::Scale && Tree::aim_key(document, *item).is_some())
                || (tool != Tool::Rotate && bench.is_sun(*item));
            !fixed && !unfit
        });
        let start: Vec<_> = items.into_iter().map(|item| Held::new(session, item)).collect();
        let &Held { item: last, world_from_local: world, stretch } = start.last()?;
        // An exporter that gives a node no name seldom gives it a useful origin.
        let has_origin = |item| {
            tree.spot(item)
                .is_some_and(|(it, spot)| spot.part.is_none() && !it.source.node(spot.node).name.is_empty())
        };
        let pivot = match start[..] {
            [_] if bench.is_sun(last) => bench.viewpoint.focus(),
            [_] if has_origin(last)
                && (bounds.is_empty() || bounds.distance_to(world.translation) <= bounds.radius()) =>
            {
                world.translation
            }
            _ if !bounds.is_empty() => bounds.center(),
            _ => start.iter().map(|it| it.world_from_local.translation).sum::<DVec3>() / start.len() as f64,
        };
        screen.project(pivot)?;
        let axes = match tool {
            Tool::Move if bench.tools.local_axes => pose(&world).1,
            _ if bench.tools.local_axes || tool == Tool::Scale => {
                pose(&DAffine3::from_mat3(stretch.inverse() * world.matrix3)).1
            }
            _ => DQuat::IDENTITY,
        };
        let handle = Transform { rotation: axes.to_array().into(), ..Transform::default() };
        Some(Self { pivot, axes, unit_m: screen.metres_per_point(pivot) * 100.0, handle, start })
    }

    fn config(
        &self,
        ui: &Ui,
        bench: &Workbench,
        screen: &Screen,
        mut modes: EnumSet<GizmoMode>,
    ) -> GizmoConfig {
        let camera = &screen.camera;
        let mut eye = (camera.position - self.pivot) / self.unit_m;
        let half = camera.half_extent(screen.size).as_dvec2();
        let (near, far) = (0.01, 1e4);
        let (half, z, w) = match camera.lens {
            Lens::Perspective { .. } => (
                half,
                DVec4::new(0.0, 0.0, (far + near) / (near - far), -1.0),
                DVec4::Z * 2.0 * far * near / (near - far),
            ),
            Lens::Orthographic { .. } => {
                eye = eye.reject_from(camera.forward()) - camera.forward() * 100.0;
                (half / self.unit_m, DVec4::Z * -2.0 / far, DVec4::new(0.0, 0.0, -1.0, 1.0))
            }
        };
        let rings =
            [(GizmoMode::RotateX, DVec3::X), (GizmoMode::RotateY, DVec3::Y), (GizmoMode::RotateZ, DVec3::Z)];
        let to_eye =
            if let Lens::Orthographic { .. } = camera.lens { camera.forward() } else { eye.normalize() };
        for (ring, _) in rings.into_iter().filter(|(_, axis)| to_eye.dot(self.axes * *axis).abs() < EDGE_ON) {
            modes.remove(ring);
        }
        // The gizmo measures a ring's angles from its side nearest the eye, and seen square on it has none.
        let rotation = camera.rotation * DQuat::from_scaled_axis(DVec3::new(3e-9, 4e-9, 0.0));
        let color = |color: Color32| transform_gizmo::Color32::from_rgb(color.r(), color.g(), color.b());
        let [x_color, y_color, z_color] = theme::AXES.map(color);
        GizmoConfig {
            view_matrix: rows(DMat4::from_rotation_translation(rotation, eye).inverse()),
            projection_matrix: rows(DMat4::from_cols(DVec4::X / half.x, DVec4::Y / half.y, z, w)),
            viewport: transform_gizmo::Rect {
                min: <(f32, f32)>::from(screen.rect.min).into(),
                max: <(f32, f32)>::from(screen.rect.max).into(),
            },
            modes,
            orientation: GizmoOrientation::Local,
            snapping: bench.tools.snap != ui.input(|input| input.modifiers.command),
            snap_scale: SCALE_STEP,
            snap_angle: 15f32.to_radians(),
            snap_distance: (10f64.powf((self.unit_m * 0.5).log10().floor()) / self.unit_m) as f32,
            visuals: GizmoVisuals {
                x_color,
                y_color,
                z_color,
                s_color: color(theme::TEXT),
                inactive_alpha: 0.85,
                stroke_width: 2.5,
                gizmo_size: 72.0,
                ..Default::default()
            },
            pixels_per_point: ui.pixels_per_point(),
            ..Default::default()
        }
    }

    fn places(&self, is_snapping: bool) -> Vec<(Item, DAffine3)> {
        let Transform { scale, rotation, translation } = self.handle;
        let least = if is_snapping { SCALE_STEP.into() } else { 0.0 };
        let scale = DMat3::from_diagonal(DVec3::from_array(scale.into()).max(DVec3::splat(least)));
        let change = DMat3::from_quat(DQuat::from_array(rotation.into()))
            * scale
            * DMat3::from_quat(self.axes.inverse());
        let position = self.pivot + DVec3::from_array(translation.into()) * self.unit_m;
        let place = |held: &Held| {
            let change =
                DAffine3::from_mat3_translation(held.stretch * change * held.stretch.inverse(), position);
            (held.item, change * DAffine3::from_translation(-self.pivot) * held.world_from_local)
        };
        self.start.iter().map(place).collect()
    }
}

impl Gizmo {
    /// Whether a drag with the left button is, or would be, the gizmo's.
    pub fn has_pointer(&self) -> bool {
        self.hovered || self.drag.is_some()
    }

    pub fn show(&mut self, ui: &Ui, bench: &mut Workbench, response: &Response, screen: &Screen) {
        let (label, modes) = match bench.tools.tool {
            Tool::Move => ("Move", GizmoMode::all_translate()),
            Tool::Rotate => ("Rotate", GizmoMode::all_rotate()),
            Tool::Scale => ("Scale", GizmoMode::all_scale()),
            _ => ("", EnumSet::empty()),
        };
        let (pointer, origin, pressed, down) = ui.input(|input| {
            (
                input.pointer.latest_pos(),
                input.pointer.press_origin(),
                input.pointer.primary_pressed(),
                input.pointer.primary_down(),
            )
        });
        let (busy, cancels) = ui.input(|input| (input.pointer.any_down(), input.key_pressed(Key::Escape)));
        let held = self.drag.take().filter(|_| !cancels);
        let was_dragging = held.is_some();
        self.hovered = false;
        let Some(mut drag) = held.or_else(|| Drag::begin(bench, screen)).filter(|_| !modes.is_empty()) else {
            return;
        };
        self.gizmo.update_config(drag.config(ui, bench, screen, modes));

        // A slow frame may hold both the press and some of the drag, or the end of the drag and the release.
        let grabs = pressed && response.is_pointer_button_down_on();
        let cursor = if grabs { origin } else { pointer }.unwrap_or_default();
        let hovered = grabs || (response.hovered() && !busy);
        let interaction = GizmoInteraction {
            cursor_pos: cursor.into(),
            hovered,
            drag_started: grabs,
            dragging: grabs || was_dragging,
        };
        let moved =
            self.gizmo.update(interaction, &[drag.handle]).and_then(|(_, handles)| handles.first().copied());
        drag.handle = moved.unwrap_or(drag.handle);
        // A click on the gizmo moves nothing, and goes on to what lies under it.
        if moved.is_some() && (response.dragged() || response.drag_stopped()) {
            bench.emit(command::place(label, drag.places(self.gizmo.config().snapping)));
        }
        self.hovered = self.gizmo.is_focused() && !busy;
        if down && self.gizmo.is_focused() && (grabs || was_dragging) {
            self.drag = Some(drag);
        }

        let drawn = self.gizmo.draw();
        let vertex = |([x, y], [r, g, b, a]): ([f32; 2], [f32; 4])| Vertex {
            pos: pos2(x, y),
            uv: WHITE_UV,
            color: egui::Rgba::from_rgba_premultiplied(r, g, b, a).into(),
        };
        let vertices = drawn.vertices.into_iter().zip(drawn.colors).map(vertex).collect();
        let mesh = Mesh { indices: drawn.indices, vertices, ..Mesh::default() };
        // Without a shadow, the white handles vanish on pale surfaces.
        let mut shadow = mesh.clone();
        shadow.translate(vec2(1.0, 1.0));
        shadow.vertices.iter_mut().for_each(|it| it.color = Color32::from_black_alpha(it.color.a() / 3 * 2));
        ui.painter().extend([shadow.into(), mesh.into()]);
    }
}
