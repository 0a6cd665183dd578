//! The Khronos sample models: all of them draw, and those that check a renderer get the answer they ask for.

mod checks;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::{DVec3, UVec2, Vec2, Vec3, Vec4};
use sconce::command::Session;
use sconce::output;
use sconce::stage::Moment;
use sconce_assets::light::{Light, LightKind};
use sconce_assets::material::Material;
use sconce_assets::texture::Texture;
use sconce_renderer::scene::{Instance, PlacedLight, Sky};
use sconce_renderer::settings::View::{self, Radiance};
use sconce_renderer::{Camera, Lens, Renderer, Request};

use crate::fixture::{corpus, first, gpu};

fn models(folder: &Path) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        match sconce::files::extension(&path).as_str() {
            _ if path.is_dir() => found.extend(models(&path)),
            "gltf" | "glb" => found.push(path),
            _ => {}
        }
    }
    found.sort();
    found
}

fn draw(renderer: &mut Renderer, session: &mut Session, mut request: Request) -> Vec<Vec4> {
    request.settings.make_plain();
    request.settings.shadows.resolution = 256;
    renderer.draw_complete(session.scene_mut(), &request).unwrap();
    let texels = renderer.read_view().unwrap().texels;
    renderer.gpu().check_validation().unwrap();
    texels
}

#[test]
fn every_model_draws_under_validation() {
    let Some(corpus) = corpus() else { return };
    let mut renderer = Renderer::new(gpu(), Default::default()).unwrap();
    for path in [models(&corpus.join("gltf")), models(&corpus.join("scenes"))].concat() {
        let mut session = Session::open(std::slice::from_ref(&path)).unwrap();
        session.seek(session.moment_or_first().map(|(it, length_s)| Moment { time_s: length_s * 0.4, ..it }));
        // A sky takes longer to filter than most of these take to draw.
        session.scene_mut().environment.sky = Sky::Dark;
        let request = Request { view: Radiance, ..output::request(&session, None, UVec2::new(64, 48)) };
        let picture = draw(&mut renderer, &mut session, request);
        assert!(picture.iter().all(|it| it.is_finite() && it.min_element() >= 0.0), "{path:?}");
        assert!(picture.iter().any(|it| it.w > 0.0), "{path:?} shows nothing");
    }
}

/// Looks at one model after another, along -Z and without perspective.
struct Viewer {
    renderer: Renderer,
    session: Option<Session>,
    folder: PathBuf,
    name: &'static str,
}

impl Viewer {
    fn new() -> Option<Self> {
        let folder = corpus()?.join("gltf");
        Some(Self {
            renderer: Renderer::new(gpu(), Default::default()).unwrap(),
            session: None,
            folder,
            name: "",
        })
    }

    /// With the model's own lights, and no others.
    fn open(&mut self, name: &'static str) {
        let mut session = Session::open(&models(&self.folder.join(name))[..1]).unwrap();
        session.apply(sconce::command::set_environment(None));
        (self.session, self.name) = (Some(session), name);
    }

    fn session(&mut self) -> &mut Session {
        self.session.as_mut().unwrap()
    }

    fn open_under_white_sky(&mut self, name: &'static str) {
        self.open(name);
        let white = Texture::from_rgba32f(UVec2::new(2, 1), vec![Vec4::ONE; 2]);
        self.session().scene_mut().environment.sky = Sky::Map(Arc::new(white));
    }

    fn center(&mut self, node: &str) -> [f64; 2] {
        let item = first(self.session(), node);
        crate::fixture::center(self.session(), item).truncate().into()
    }

    /// The middle of the instance whose material scores highest, and half its width.
    fn wearer(&mut self, score: impl Fn(&Material) -> f32) -> ([f64; 2], f32) {
        let scene = &self.session().stage().scene;
        let score = |instance: &Instance| score(&scene.materials[instance.material as usize]);
        let bounds = scene
            .instance_bounds(scene.instances.iter().max_by(|a, b| score(a).total_cmp(&score(b))).unwrap());
        (bounds.center().truncate().into(), bounds.size().x as f32 / 2.0)
    }

    fn add_sun_from_the_front(&mut self) {
        let sun = PlacedLight::new(Light::new("Sun", LightKind::SUN, 1.0), DVec3::ZERO, DVec3::NEG_Z);
        self.session().scene_mut().lights.push(sun);
    }

    /// From a highlight's second moments: its length is how stretched that is, and its angle twice the slant.
    fn stretch(&mut self, at: [f64; 2], half: f32) -> Vec2 {
        let patch = self.patch(Radiance, at, half);
        let offsets = (0..).map(|at: u32| UVec2::new(at % 24, at / 24).as_vec2() - 11.5);
        let moments =
            patch.iter().zip(offsets).map(|(color, it)| it.rotate(it).extend(it.length_squared()) * color.x);
        let sum: Vec3 = moments.sum();
        sum.truncate() / sum.z
    }

    /// The square that reaches `half` from a point; small ones get fewer pixels.
    fn patch(&mut self, view: View, [x, y]: [f64; 2], half: f32) -> Vec<Vec3> {
        let lens = Lens::Orthographic { half_height_m: half };
        let camera =
            Camera { lens, ..Camera::looking_at(DVec3::new(x, y, 20.0), DVec3::new(x, y, 0.0), 1.0) };
        let mut request =
            Request { view, ..Request::new(camera, UVec2::splat(if half > 1.0 { 192 } else { 24 })) };
        (request.settings.shadows.enabled, request.settings.lod.error_px) = (false, 0.0);
        draw(&mut self.renderer, self.session.as_mut().unwrap(), request)
            .iter()
            .map(|it| it.truncate())
            .collect()
    }

    fn median(&mut self, view: View, at: [f64; 2], half: f32) -> Vec3 {
        let mut patch = self.patch(view, at, half);
        patch.sort_by(|a, b| a.element_sum().total_cmp(&b.element_sum()));
        patch[patch.len() / 2]
    }

    fn count(&mut self, view: View, at: [f64; 2], half: f32, is_counted: fn(&Vec3) -> bool) -> usize {
        self.patch(view, at, half).into_iter().filter(is_counted).count()
    }

    #[track_caller]
    fn assert_near(&self, found: Vec3, expected: Vec3, share: f32) {
        let slack = expected.max_element() * share + 1e-3;
        assert!(found.abs_diff_eq(expected, slack), "{}: {found} is not {expected}", self.name);
    }

    /// The two patches differ by no more than that share of their values.
    #[track_caller]
    fn assert_alike(&mut self, view: View, places: [[f64; 2]; 2], half: f32, share: f32) {
        let [a, b] = places.map(|at| self.patch(view, at, half));
        let apart: f32 = a.iter().zip(&b).map(|(a, b)| a.distance(*b)).sum();
        let whole: f32 = a.iter().map(|it| it.length()).sum();
        assert!(whole > 0.0 && apart <= whole * share, "{} at {places:?}: {apart} of {whole}", self.name);
    }
}
