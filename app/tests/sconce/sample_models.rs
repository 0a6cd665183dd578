//! The Khronos sample models: all of them draw, and those that check a renderer get the answer they ask for.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::{DVec3, UVec2, Vec3, Vec4};
use sconce::command::Session;
use sconce::output;
use sconce::stage::Moment;
use sconce_assets::light::{Light, LightKind};
use sconce_assets::texture::Texture;
use sconce_renderer::scene::{PlacedLight, Sky};
use sconce_renderer::settings::View::{self, Albedo, Depth, Emissive, Normal, Radiance};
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

fn is_red(color: &Vec3) -> bool {
    color.x > 0.2 && color.x > 4.0 * color.y.max(color.z)
}

fn is_green(color: &Vec3) -> bool {
    is_red(&Vec3::new(color.y, color.x, color.z))
}

fn is_black(color: &Vec3) -> bool {
    color.max_element() < 0.02
}

#[test]
fn geometry_and_texture_checks_pass() {
    let Some(mut viewer) = Viewer::new() else { return };
    for (name, at, half) in [
        ("TextureSettingsTest", [0.0; 2], 6.0),
        ("AlphaBlendModeTest", [-2.6, 0.0], 0.1),
        ("AlphaBlendModeTest", [-1.08, 0.0], 0.1),
        ("NegativeScaleTest", [0.0; 2], 5.0),
    ] {
        viewer.open_under_white_sky(name);
        assert_eq!(viewer.count(Radiance, at, half, is_red), 0, "{name} shows a red cross");
        assert!(viewer.count(Radiance, at, half, is_green) > 20, "{name} shows no green tick");
    }
    for y in [-1.0, -2.25, -3.5] {
        viewer.assert_alike(Normal, [[1.0, y], [3.0, y]], 0.3, 0.03);
    }

    viewer.open("AlphaBlendModeTest");
    for (x, arrow) in [(0.0, 1.55), (1.5, 1.1), (3.0, 0.65)] {
        let [below, above] = [-0.1, 0.1].map(|step| viewer.median(Depth, [x, arrow + step], 0.02).x);
        assert!((below - 20.0).abs() < 0.01 && above > 20.1, "the mask at {x} does not end at its arrow");
    }

    viewer.open("VertexColorTest");
    let is_mixed = |it: &Vec3| it.min_element() < 0.1 && it.element_sum() - it.max_element() > 0.5;
    assert_eq!(viewer.count(Albedo, [0.0; 2], 1.1, is_mixed), 0);
    assert!(viewer.count(Albedo, [0.0; 2], 1.1, is_red) > 100);

    viewer.open("TextureCoordinateTest");
    for [x, y] in [[-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0]] {
        let [outer, inner] = [1.05, 0.45].map(|out| viewer.count(Albedo, [x * out, y * out], 0.12, is_black));
        assert!(outer > 4 * inner + 20, "the chequers at {x}, {y} are not in the outer corner");
    }

    viewer.open("TextureTransformTest");
    for (x, color) in [(-1.1, Vec3::Y), (0.0, Vec3::Z), (1.1, Vec3::Y + Vec3::Z)] {
        let found = viewer.median(Albedo, [x, 0.55], 0.45);
        viewer.assert_near(found / found.max_element(), color, 0.05);
    }
    for marker in [
        "Rotation - Correct",
        "Scale - Correct",
        "All - Correct",
        "Rotation - Not Supported",
        "Scale - Not Supported",
    ] {
        let [x, y] = viewer.center(marker);
        let arrow = viewer.count(Albedo, [x - 0.08, y + 0.12], 0.05, is_black);
        assert_eq!(arrow > 0, marker.ends_with("Correct"), "{marker}");
    }

    viewer.open("TextureLinearInterpolationTest");
    viewer.assert_alike(Emissive, [[-1.5, -1.0], [1.5, -1.0]], 0.3, 0.02);

    viewer.open("NormalTangentTest");
    for (x, y) in [-0.8, 0.0, 0.8].into_iter().flat_map(|x| [0.8, 0.4, 0.0, -0.4, -0.8].map(|y| (x, y))) {
        viewer.assert_alike(Normal, [[x - 0.16, y], [x + 0.16, y]], 0.07, 0.06);
    }

    viewer.open("MeshoptCubeTest");
    for (x, y) in [0.0, 4.0, 8.0, 12.0].into_iter().flat_map(|x| [0.0, 4.0, 8.0, 12.0].map(|y| (x, y))) {
        viewer.assert_alike(Albedo, [[0.0, 16.0], [x, y]], 0.6, 0.03);
    }

    viewer.open("OrientationTest");
    for pair in ["X1", "X2", "Y1", "Y2", "Z1", "Z2"] {
        let session = &*viewer.session();
        let arrow =
            session.tree().world_from_local(session.document(), first(session, &format!("Arrow{pair}")));
        let target = crate::fixture::center(session, first(session, &format!("Target{pair}")));
        let way = arrow.inverse().transform_point3(target).normalize();
        assert!(way.abs().max_element() > 0.995, "arrow {pair} misses its target, at {way}");
    }
}

#[test]
fn material_and_light_checks_pass() {
    let Some(mut viewer) = Viewer::new() else { return };
    viewer.open("EmissiveStrengthTest");
    for (x, strength) in [(-6.0, 1.0), (-3.0, 2.0), (0.0, 4.0), (3.0, 8.0), (6.0, 16.0)] {
        let found = viewer.median(Radiance, [x, 0.0], 0.2);
        viewer.assert_near(found, Vec3::new(0.1, 0.5, 0.9) * strength, 0.01);
    }

    viewer.open("UnlitTest");
    let orange = viewer.median(Albedo, [-1.2, 0.0], 0.1);
    viewer.patch(Radiance, [-1.2, 0.0], 0.7).into_iter().for_each(|it| viewer.assert_near(it, orange, 0.01));

    viewer.open("PrimitiveModeNormalsTest");
    // With no light, only the points and lines that have no normals show.
    let shown =
        [-4.0, -1.5, 1.0, 4.0, 6.5, 9.0].map(|x| viewer.count(Radiance, [x, 3.0], 0.5, |it| it.x > 0.5) > 0);
    assert_eq!(shown, [true, true, false, false, false, false]);

    viewer.open("PointLightIntensityTest");
    let [red, green, blue, mixed, white, gray] =
        [[-2.25, 0.0], [0.0, 0.0], [2.25, 0.0], [-2.25, -2.5], [0.0, -2.5], [2.25, -2.5]]
            .map(|at| viewer.median(Radiance, at, 0.1));
    assert!(white.x > 1.0);
    [red + green + blue, mixed, gray * 2.0].into_iter().for_each(|it| viewer.assert_near(it, white, 0.01));

    viewer.open("AnisotropyRotationTest");
    let sun = Light::new("Sun", LightKind::SUN, 1.0);
    viewer.session().scene_mut().lights.push(PlacedLight::new(sun, DVec3::ZERO, DVec3::NEG_Z));
    for at in [[-1.5, -1.0], [-1.5, 1.0], [1.5, -1.0], [1.5, 0.0]] {
        // The highlight's second moments give its slant, which a wrong rotation makes 30 degrees or more.
        let moment = |(color, at): (&Vec3, u32)| {
            let offset = UVec2::new(at % 24, at / 24).as_vec2() - 11.5;
            offset.rotate(offset) * color.x
        };
        let slant =
            viewer.patch(Radiance, at, 0.4).iter().zip(0..).map(moment).sum::<glam::Vec2>().to_angle() / 2.0;
        assert!(slant.abs().to_degrees() < 8.0, "the highlight at {at:?} slants by {slant}");
    }

    viewer.open("DiffuseTransmissionTest");
    let row = ["001", "002", "003", "004", "005"].map(|plane| viewer.center(&format!("Plane{plane}")));
    let mut passed = row.map(|at| viewer.median(Radiance, at, 0.2).x);
    passed.sort_by(f32::total_cmp);
    assert!(passed[4] > 0.0);
    (0..5).for_each(|step| {
        viewer.assert_near(Vec3::splat(passed[step]), Vec3::splat(passed[4] * step as f32 / 4.0), 0.02)
    });

    viewer.open_under_white_sky("SpecularTest");
    for (x, y) in [-0.01, 0.1, 0.21, 0.32].into_iter().flat_map(|x| [0.33, 0.11, -0.11].map(|y| (x, y))) {
        viewer.assert_alike(Radiance, [[x, y], [x, y - 0.11]], 0.03, 0.05);
    }

    viewer.open_under_white_sky("ClearCoatTest");
    for row in ["", "R2_", "R3_"] {
        let [base, coated, coat] = ["BaseLayer", "ClearCoat", "CoatOnly"].map(|column| {
            let at = viewer.center(&format!("{row}{column}Sample"));
            viewer.median(Radiance, at, 0.05)
        });
        viewer.assert_near(coated, base * 0.96 + Vec3::splat(0.04), 0.05);
        assert!(coat.max_element() < 0.06);
    }
}

#[test]
fn glass_checks_pass() {
    let Some(mut viewer) = Viewer::new() else { return };
    viewer.open_under_white_sky("AttenuationTest");
    for x in [-3.5, -2.0, 0.0, 2.5, 6.0] {
        let [sample, rows @ ..] =
            [6.0, 3.0, 0.0, -3.0, -6.0].map(|y| viewer.median(Radiance, [x + 0.06, y + 0.06], 0.05));
        rows.into_iter().for_each(|found| viewer.assert_near(found, sample, 0.06));
    }

    viewer.open_under_white_sky("TransmissionRoughnessTest");
    let mut sharpness = |at| {
        let patch = viewer.patch(Radiance, at, 0.035);
        patch
            .chunks(24)
            .flat_map(|row| row.windows(2))
            .map(|pair| pair[0].distance(pair[1]))
            .fold(0.0, f32::max)
    };
    let [smooth, rough, rough_air] = [[-0.24, 0.0], [0.64, 0.0], [0.64, -0.22]].map(&mut sharpness);
    assert!(rough < 0.5 * smooth && rough < 0.5 * rough_air, "{smooth} {rough} {rough_air}");

    viewer.open_under_white_sky("TransmissionOrderTest");
    for (x, y) in [-2.0, 0.0, 2.0].into_iter().flat_map(|x| [0.0, 1.25, 2.5].map(|y| (x, y))) {
        let letter = viewer.count(Radiance, [x, y], 0.3, |it| it.x > it.z);
        assert!(letter > 20, "the letter at {x}, {y} is hidden by the glass");
    }
}

#[test]
fn animation_checks_pass() {
    let Some(mut viewer) = Viewer::new() else { return };
    let seek = |viewer: &mut Viewer, name: &str, time_s| {
        viewer.session().seek(Some(Moment { animation: name.into(), time_s }))
    };
    viewer.open("InterpolationTest");
    for (name, scale) in [("Step Scale", 1.0), ("Linear Scale", 0.75), ("CubicSpline Scale", 0.84375)] {
        seek(&mut viewer, name, 0.125);
        let cubes = &viewer.session().stage().scene.instances[..9];
        let least = cubes.iter().map(|it| it.world_from_local.x_axis.length()).fold(1.0, f64::min);
        assert!((least - scale).abs() < 1e-4, "{name}: {least}");
    }

    viewer.open("MorphStressTest");
    let raised = |viewer: &mut Viewer| {
        (0..8)
            .filter(|block| viewer.median(Depth, [-1.75 + 0.5 * f64::from(*block), 1.0], 0.02).x > 0.0)
            .collect::<Vec<_>>()
    };
    assert!(raised(&mut viewer).is_empty());
    seek(&mut viewer, "Individuals", 0.0);
    let length_s = viewer.session().moment_or_first().unwrap().1;
    for block in 0..8 {
        seek(&mut viewer, "Individuals", length_s * (block as f32 + 0.5) / 8.0);
        assert_eq!(raised(&mut viewer), [block]);
    }

    viewer.open("AnimatedColorsCube");
    let name = viewer.session().moment_or_first().unwrap().0.animation;
    let colors = [0.0, 1.0].map(|time_s| {
        seek(&mut viewer, &name, time_s);
        viewer.session().stage().scene.materials.iter().map(|it| it.base_color).collect::<Vec<_>>()
    });
    assert_ne!(colors[0], colors[1]);
}
