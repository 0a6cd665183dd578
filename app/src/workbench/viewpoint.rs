//! The viewport's camera, and the ways to move it.

use glam::{DAffine3, DQuat, DVec2, DVec3};
use sconce_renderer::scene::WorldBox;
use sconce_renderer::{Camera, Lens};

use super::Workbench;
use crate::command::{self, Session};
use crate::document::keys::{KIND, OUTER_ANGLE};
use crate::output;
use crate::stage::{self, Item};

const USUAL_FOV_RAD: f32 = 0.7;

#[derive(Clone, Debug)]
pub struct Viewpoint {
    pub camera: Camera,
    /// How far ahead lies what is being looked at. Speeds follow from it.
    pub distance_m: f64,
    /// The box around the scene, when it was last framed or opened.
    pub scene: WorldBox,
    /// What is being looked through. A light moves with the view; a camera is left when the view moves.
    pub through: Option<Item>,
    /// The view from before it looked through a light, and its distance.
    before_light: Option<(Camera, f64)>,
    /// Multiplies the speed of flying.
    pub pace: f64,
    /// When it was last moved, in egui's time.
    moved_at: f64,
}

impl Default for Viewpoint {
    fn default() -> Self {
        let camera = Camera::looking_at(DVec3::new(3.0, 2.0, 5.0), DVec3::ZERO, USUAL_FOV_RAD);
        Self {
            camera,
            distance_m: 6.0,
            scene: WorldBox::EMPTY,
            through: None,
            before_light: None,
            pace: 1.0,
            moved_at: f64::MIN,
        }
    }
}

impl Viewpoint {
    pub fn focus(&self) -> DVec3 {
        self.camera.position + self.camera.forward() * self.distance_m
    }

    fn focus_on_scene(&mut self) {
        self.distance_m = self.depth_of(self.scene.center()).max(self.scene_radius_m() * 0.3);
    }

    /// The scene's radius, or a few metres if it is empty.
    pub fn scene_radius_m(&self) -> f64 {
        Some(self.scene.radius()).filter(|radius| *radius > 0.0).unwrap_or(3.0)
    }

    /// How far a point is along the view, but never nothing.
    pub fn depth_of(&self, point: DVec3) -> f64 {
        (point - self.camera.position).dot(self.camera.forward()).max(self.scene_radius_m() * 1e-6)
    }

    /// Half the height of the view at a depth.
    pub fn half_height_at(&self, depth_m: f64) -> f64 {
        match self.camera.lens {
            Lens::Perspective { vertical_fov_rad } => f64::from(vertical_fov_rad * 0.5).tan() * depth_m,
            Lens::Orthographic { half_height_m } => half_height_m.into(),
        }
    }

    /// Turns about a point, and keeps the horizon level. `angles` are rightwards and downwards.
    pub fn orbit(&mut self, pivot: DVec3, angles: DVec2) {
        let pitch = self.camera.forward().y.clamp(-1.0, 1.0).asin();
        let tilt =
            (pitch - angles.y).clamp(-std::f64::consts::FRAC_PI_2, std::f64::consts::FRAC_PI_2) - pitch;
        let right = (self.camera.rotation * DVec3::X).with_y(0.0).normalize_or(DVec3::X);
        let turn = DQuat::from_rotation_y(-angles.x) * DQuat::from_axis_angle(right, tilt);
        self.camera.position = pivot + turn * (self.camera.position - pivot);
        self.camera.rotation = (turn * self.camera.rotation).normalize();
    }

    /// Slides the view so that what lies at `depth_m` follows a drag, given in heights of the view.
    pub fn pan(&mut self, drag: DVec2, depth_m: f64) {
        self.camera.position +=
            self.camera.rotation * DVec3::new(-drag.x, drag.y, 0.0) * 2.0 * self.half_height_at(depth_m);
    }

    /// Scales the view about a point, which stays where it is on screen. Below 1 comes nearer.
    pub fn zoom(&mut self, point: DVec3, factor: f64) {
        let (depth_m, radius_m) = (self.depth_of(point), self.scene_radius_m());
        let size_m = self.half_height_at(depth_m);
        let factor = factor.clamp((radius_m * 1e-5 / size_m).min(1.0), (radius_m * 1e3 / size_m).max(1.0));
        let mut step = (point - self.camera.position) * (1.0 - factor);
        match &mut self.camera.lens {
            Lens::Perspective { .. } => self.distance_m = depth_m * factor,
            Lens::Orthographic { half_height_m } => {
                *half_height_m *= factor as f32;
                step = step.reject_from(self.camera.forward());
            }
        }
        self.camera.position += step;
    }

    /// `way` is rightwards, upwards in the world, and backwards. The scene is crossed in a few seconds.
    pub fn fly(&mut self, way: DVec3, seconds: f64) {
        let way = self.camera.rotation * way.with_y(0.0) + DVec3::Y * way.y;
        self.camera.position += way * self.fly_speed() * seconds;
    }

    /// In metres a second.
    pub fn fly_speed(&self) -> f64 {
        self.scene_radius_m() * 0.35 * self.pace
    }

    /// Swaps between perspective and orthographic, keeping the size of what is looked at.
    pub fn set_orthographic(&mut self, orthographic: bool) {
        let (focus, half_height_m) = (self.focus(), self.half_height_at(self.distance_m));
        match (self.camera.lens, orthographic) {
            (Lens::Perspective { .. }, true) => {
                self.camera.lens = Lens::Orthographic { half_height_m: half_height_m as f32 }
            }
            (Lens::Orthographic { .. }, false) => {
                self.camera.lens = Lens::Perspective { vertical_fov_rad: USUAL_FOV_RAD };
                self.distance_m = half_height_m / self.half_height_at(1.0);
                self.camera.position = focus - self.camera.forward() * self.distance_m;
            }
            _ => {}
        }
        (self.through, self.camera.near_m) = (None, None);
    }

    pub fn is_orthographic(&self) -> bool {
        matches!(self.camera.lens, Lens::Orthographic { .. })
    }

    /// Looks along a direction at the same point, orthographically.
    pub fn look_along(&mut self, direction: DVec3) {
        let focus = self.focus();
        self.camera.rotation = Camera::looking_at(DVec3::ZERO, direction, 1.0).rotation;
        self.camera.position = focus - direction * self.distance_m;
        self.set_orthographic(true);
    }

    /// The same view, through nothing.
    pub fn freed(self) -> Self {
        Self { through: None, ..self }
    }

    /// Notches of the wheel that come close together count as one movement.
    pub(super) fn is_moving(&self, now: f64) -> bool {
        self.through.is_some() && now - self.moved_at < 0.5
    }

    /// Stays with the camera or light that it looks through.
    pub(super) fn follow(&mut self, session: &Session) {
        let (document, tree) = (session.document(), session.tree());
        self.through = self.through.filter(|item| tree.exists(document, *item));
        let Some(item) = self.through else { return };
        let mut camera = tree.camera(document, item);
        if tree.is_light(document, item) {
            let values = session.values(item);
            let cone_rad = (values.number(OUTER_ANGLE) as f32 * 2.2).clamp(10.0, 150.0).to_radians();
            camera.lens = match values.text(KIND) {
                "spot" => Lens::Perspective { vertical_fov_rad: cone_rad },
                "sun" => Lens::Orthographic { half_height_m: self.scene_radius_m() as f32 },
                _ => Lens::Perspective { vertical_fov_rad: 1.4 },
            };
            if values.text(KIND) == "sun" {
                self.distance_m = self.scene_radius_m() * 2.0;
                camera.position = self.scene.center() - camera.forward() * self.distance_m;
            }
        }
        self.camera = Camera { section: self.camera.section, ..camera };
    }
}

impl Workbench {
    /// Moves the view, and with it the light that it looks through.
    pub fn navigate(&mut self, movement: impl FnOnce(&mut Viewpoint)) {
        movement(&mut self.viewpoint);
        let (document, tree) = (self.session.document(), self.session.tree());
        self.viewpoint.through = self.viewpoint.through.filter(|item| tree.is_light(document, *item));
        (self.viewpoint.camera.near_m, self.viewpoint.moved_at) = (None, self.context.time());
        if let Some(light) = self.viewpoint.through {
            let Camera { mut position, rotation, .. } = self.viewpoint.camera;
            if self.is_sun(light) {
                position = tree.world_from_local(document, light).translation;
            }
            self.emit(command::place(
                "Steer light",
                vec![(light, DAffine3::from_rotation_translation(rotation, position))],
            ));
        }
    }

    /// Looks through a camera, with the exposure that it keeps, or through a light.
    pub fn look_through(&mut self, item: Item) {
        let is_light = |item: Item| self.session.tree().is_light(self.session.document(), item);
        if !self.viewpoint.through.is_some_and(is_light) {
            self.viewpoint.before_light = Some((self.viewpoint.camera, self.viewpoint.distance_m));
        }
        self.viewpoint.before_light.take_if(|_| !is_light(item));
        self.viewpoint.through = Some(item);
        self.viewpoint.follow(&self.session);
        self.viewpoint.focus_on_scene();
        self.context.request_repaint();
    }

    /// From a light, the view goes back to where it was.
    pub fn stop_looking_through(&mut self) {
        let viewpoint = &mut self.viewpoint;
        if let Some((_, (camera, distance_m))) = viewpoint.through.take().zip(viewpoint.before_light.take()) {
            (viewpoint.camera, viewpoint.distance_m) =
                (Camera { section: viewpoint.camera.section, ..camera }, distance_m);
        }
    }

    pub(super) fn show_first_camera(&mut self) {
        let camera = output::overview(&self.session, self.display.aspect(), None);
        self.viewpoint = Viewpoint::default();
        self.set_view(camera);
        if let Some(first) = self.session.tree().cameras(self.session.document()).first() {
            self.look_through(*first);
        }
    }

    pub fn set_view(&mut self, camera: Camera) {
        let scene = self.session.stage().scene.bounds();
        self.viewpoint = Viewpoint { camera, scene, ..Viewpoint::default() };
        self.viewpoint.focus_on_scene();
    }

    fn frame(&mut self, items: &[Item], also: WorldBox) {
        let viewpoint = &mut self.viewpoint;
        (viewpoint.camera, viewpoint.distance_m) =
            self.session.stage().frame(viewpoint.camera, items, also, self.display.aspect());
        viewpoint.through = None;
    }

    pub fn frame_all(&mut self) {
        self.viewpoint.scene = self.session.stage().scene.bounds();
        self.frame(&[Item::Root], WorldBox::EMPTY);
    }

    pub fn frame_selection(&mut self) {
        let (document, tree) = (self.session.document(), self.session.tree());
        let reach = DVec3::splat(self.viewpoint.scene_radius_m() * 0.06);
        let points = self
            .selected(&[stage::Class::Light, stage::Class::Camera])
            .into_iter()
            .filter(|item| !self.is_sun(*item));
        let points = points.map(|item| tree.world_from_local(document, item).translation);
        let around = points
            .map(|point| WorldBox { min: point - reach, max: point + reach })
            .fold(WorldBox::EMPTY, WorldBox::union);
        match around.union(self.selection_bounds()) {
            bounds if bounds.is_empty() => self.frame_all(),
            _ => self.frame(&self.selection(), around),
        }
    }

    /// Gives a model a unit, and carries the view along so that the picture stays.
    pub fn set_unit(&mut self, model: Item, metres: f64) {
        let ratio =
            metres / self.session.values(model).vector(crate::document::keys::SCALE).abs().max_element();
        self.apply_queue();
        self.session.apply(
            command::set(&[model], crate::document::keys::SCALE, DVec3::splat(metres)).labelled("Set unit"),
        );
        let origin = self.session.tree().world_from_local(self.session.document(), model).translation;
        let viewpoint = &mut self.viewpoint;
        viewpoint.scene = self.session.stage().scene.bounds();
        if ratio.is_finite() && self.session.tree().placements().count() == 1 {
            viewpoint.camera.position = origin + (viewpoint.camera.position - origin) * ratio;
            viewpoint.distance_m *= ratio;
            if let Lens::Orthographic { half_height_m } = &mut viewpoint.camera.lens {
                *half_height_m *= ratio as f32;
            }
        }
        self.display.meter_again();
    }
}

#[cfg(test)]
mod tests {
    use glam::{UVec2, Vec2};

    use super::*;

    #[test]
    fn the_point_under_the_cursor_stays_there_through_zoom_and_orbit() {
        for orthographic in [false, true] {
            let mut viewpoint = Viewpoint::default();
            viewpoint.set_orthographic(orthographic);
            let ray =
                |viewpoint: &Viewpoint| viewpoint.camera.ray(UVec2::new(400, 300), Vec2::new(310.0, 40.0));
            let point = ray(&viewpoint).0 + ray(&viewpoint).1 * 4.0;
            viewpoint.zoom(point, 0.4);
            viewpoint.orbit(point, DVec2::new(0.7, 0.3));
            let (origin, direction) = ray(&viewpoint);
            assert!((point - origin).reject_from(direction).length() < 1e-5);
            assert!((viewpoint.camera.rotation * DVec3::X).y.abs() < 1e-12);
        }
    }
}
