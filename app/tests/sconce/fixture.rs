//! A small room to edit, and ways to see what a session would draw.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::Arc;

use glam::{Affine3A, DVec3, UVec2, Vec3, Vec4};
use sconce::command::Session;
use sconce::stage::{Item, Spot};
use sconce_assets::geometry::{Geometry, Source, shapes};
use sconce_assets::gltf;
use sconce_assets::light::{Light, LightKind};
use sconce_assets::material::{Binding, Material, Slot};
use sconce_assets::model::{Image, Mesh, Model, Node, Primitive, Transform};
use sconce_assets::texture::Texture;
use sconce_renderer::gpu::{Gpu, GpuOptions};
use tempfile::TempDir;

/// A node with no children: its name, its mesh and its position.
pub type Leaf = (&'static str, u32, [f64; 3]);

pub const FLOOR: u32 = 0;
pub const CHAIR: u32 = 1;
/// Two primitives, the first of which is two boxes that do not touch.
pub const TABLE: u32 = 2;

pub const FURNITURE: [Leaf; 3] = [
    ("Chair", CHAIR, [-1.5, 0.3, 0.0]),
    ("Chair", CHAIR, [1.5, 0.3, 0.0]),
    ("Table", TABLE, [0.0, 0.0, 0.0]),
];

/// Each with its size and its middle.
pub fn boxes(boxes: &[([f32; 3], [f32; 3])]) -> Source {
    let mut all = Source::default();
    boxes.iter().for_each(|(size, at)| {
        all.append(&shapes::cuboid((*size).into()), Affine3A::from_translation((*at).into()))
    });
    all
}

/// A floor, a group called Furniture that holds the leaves, and a lamp if `lit`.
pub fn room(furniture: &[Leaf], lit: bool) -> Model {
    let shapes = [
        shapes::plane(6.0, 2),
        shapes::sphere(0.3, 16),
        boxes(&[([0.2, 0.7, 0.8], [-0.5, 0.35, 0.0]), ([0.3, 0.7, 0.8], [0.5, 0.35, 0.0])]),
        boxes(&[([1.6, 0.1, 1.0], [0.0, 0.8, 0.0])]),
    ];
    let colors = [
        ("Plaster", Vec3::splat(0.7)),
        ("Red", Vec3::new(0.8, 0.1, 0.1)),
        ("Oak", Vec3::new(0.5, 0.3, 0.1)),
        ("Стекло 玻璃", Vec3::new(0.2, 0.4, 0.8)),
    ];
    let material = |(name, color): (&str, Vec3)| Material {
        name: name.into(),
        base_color: Vec4::from((color, 1.0)),
        metallic: 0.0,
        roughness: 0.5,
        ..Material::default()
    };
    let mesh = |parts: &[u32]| Mesh {
        primitives: parts
            .iter()
            .map(|&it| Primitive { geometry: it, material: it, variants: Vec::new() })
            .collect(),
        ..Mesh::default()
    };
    let mut nodes = Vec::new();
    let mut add = |name: &str, mesh, at: [f64; 3], parent, descendants: usize| {
        let transform = Transform { translation: at.into(), ..Transform::IDENTITY };
        let subtree_end = (nodes.len() + 1 + descendants) as u32;
        nodes.push(Node {
            name: name.into(),
            mesh,
            transform,
            parent,
            subtree_end,
            light: (name == "Lamp").then_some(0),
            ..Node::default()
        });
    };
    add("Floor", Some(FLOOR), [0.0; 3], None, 0);
    add("Furniture", None, [0.0, 0.0, -0.5], None, furniture.len());
    furniture.iter().for_each(|(name, mesh, at)| add(name, Some(*mesh), *at, Some(1), 0));
    if lit {
        add("Lamp", None, [1.0, 2.5, 1.0], None, 0);
    }
    Model {
        nodes,
        meshes: vec![mesh(&[0]), mesh(&[1]), mesh(&[2, 3])],
        geometries: shapes.map(|shape| Arc::new(Geometry::from_source(shape))).into(),
        materials: colors.map(material).into(),
        lights: lit.then(|| Light::new("Bulb", LightKind::Point, 20.0)).into_iter().collect(),
        ..Model::default()
    }
}

/// The lit room, with a ramp of that size on its floor.
pub fn textured_room(size: UVec2) -> Model {
    let texel = |at: u32| [(at % size.x * 255 / size.x) as u8, (at / size.x * 255 / size.y) as u8, 90, 255];
    let texture = Texture::from_rgba8(size, (0..size.x * size.y).flat_map(texel).collect());
    let mut model = room(&FURNITURE, true);
    model.images.push(Image { name: "Ramp".into(), texture: Arc::new(texture) });
    model.materials[0].set_texture(Slot::BaseColor, Some(Binding::new(0)));
    model
}

/// A folder that holds `room.glb`.
pub struct Project(TempDir);

impl Project {
    pub fn new(lit: bool) -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        project.export_room(&FURNITURE, lit);
        project
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn export_room(&self, furniture: &[Leaf], lit: bool) {
        self.write("room.glb", gltf::write(&room(furniture, lit)).unwrap());
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), bytes).unwrap();
        self.path(name)
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn open(&self, name: &str) -> Session {
        Session::open(&[self.path(name)]).unwrap()
    }

    /// The program, working in this folder, with settings and state of its own.
    pub fn program(&self) -> Command {
        let mut program = Command::new(env!("CARGO_BIN_EXE_sconce"));
        program
            .current_dir(self.0.path())
            .env("XDG_CONFIG_HOME", self.path("config"))
            .env("XDG_STATE_HOME", self.path("state"));
        program
    }

    pub fn run(&self, arguments: &str) -> Output {
        self.program().args(arguments.split(' ')).output().unwrap()
    }

    /// Runs a command that must succeed, and returns what it printed.
    pub fn ok(&self, arguments: &str) -> String {
        let output = self.run(arguments);
        assert!(output.status.success(), "{arguments}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }
}

/// Runs the calling test again by itself, in an empty folder, unless this is that run.
pub fn is_alone() -> bool {
    const MARK: &str = "SCONCE_TEST_IS_ALONE";
    if std::env::var_os(MARK).is_some() {
        return true;
    }
    let mut again = Command::new(std::env::current_exe().unwrap());
    again.args(["--exact", std::thread::current().name().unwrap(), "--nocapture"]).env(MARK, "1");
    // Otherwise glibc holds on to freed memory, by a few percent from one moment to the next.
    again.env("MALLOC_ARENA_MAX", "1").env("MALLOC_MMAP_THRESHOLD_", "131072");
    let folder = tempfile::tempdir().unwrap();
    let output = again.current_dir(folder.path()).output().unwrap();
    let [out, errors] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert!(output.status.success() && out.contains("1 passed"), "{out}{errors}");
    println!("{errors}");
    false
}

pub fn gpu_options() -> GpuOptions {
    GpuOptions { validate: true, cache_dir: sconce::files::cache_dir(), ..Default::default() }
}

pub fn gpu() -> Arc<Gpu> {
    Gpu::new(&gpu_options()).unwrap()
}

pub fn corpus() -> Option<PathBuf> {
    let corpus = std::env::var_os("SCONCE_CORPUS").map(PathBuf::from);
    corpus.or_else(|| {
        eprintln!("skipped: SCONCE_CORPUS is not set");
        None
    })
}

pub fn png(path: &Path) -> image::RgbaImage {
    image::open(path).unwrap().into_rgba8()
}

/// Everything in the hierarchy, in order.
pub fn items(session: &Session) -> Vec<Item> {
    let mut items = Vec::new();
    session.tree().walk(Item::Root, (), |item, ()| {
        items.extend((item != Item::Root && session.tree().exists(session.document(), item)).then_some(item));
        Some(())
    });
    items
}

/// The items with this name, parts and materials too.
pub fn named(session: &Session, name: &str) -> Vec<Item> {
    let all = items(session).into_iter().chain(session.stage().materials(session.document()));
    all.filter(|item| session.item_name(*item) == name).collect()
}

pub fn first(session: &Session, name: &str) -> Item {
    *named(session, name).first().unwrap_or_else(|| panic!("nothing is called {name}"))
}

pub fn material(session: &Session, name: &str) -> Item {
    *named(session, name).last().unwrap()
}

/// The table's left or right leg.
pub fn leg(session: &Session, side: f32) -> Item {
    let (placement, part) = session.tree().spot(first(session, "Oak")).unwrap();
    let pieces = &placement.source.pieces(part.node, part.part.unwrap()).each;
    let piece = pieces.iter().position(|(_, bounds)| bounds.center.x * side > 0.0).unwrap();
    placement.item(Spot { piece: Some(piece as u32), ..part })
}

pub fn center(session: &Session, item: Item) -> DVec3 {
    session.stage().bounds_of(&[item]).center()
}

/// What a scene draws, however it is cut into instances: for each way of drawing, how many triangles
/// or lights there are, and sums over where they are.
#[derive(Debug)]
pub struct Drawn(BTreeMap<String, (usize, DVec3, DVec3)>);

impl Drawn {
    /// With `as_gltf`, it leaves out what glTF cannot hold.
    pub fn of(session: &Session, as_gltf: bool) -> Self {
        let (scene, mut drawn) = (&session.stage().scene, BTreeMap::<String, (usize, DVec3, DVec3)>::new());
        let mut count = |key: String, at: DVec3| {
            let sums = drawn.entry(key).or_default();
            *sums = (sums.0 + 1, sums.1 + at, sums.2 + at * at);
        };
        for instance in scene.instances.iter().filter(|instance| !instance.is_hidden()) {
            let (geometry, material) =
                (&scene.geometries[instance.geometry as usize], &scene.materials[instance.material as usize]);
            let excluded = scene
                .lights
                .iter()
                .filter(|it| it.light.intensity > 0.0 && it.excludes & instance.light_groups != 0)
                .count();
            let switches = (!as_gltf).then_some((instance.casts_shadow, instance.seen_by_camera, excluded));
            let key = format!(
                "{:.3?}",
                (
                    material.base_color,
                    material.roughness,
                    material.metallic,
                    material.transmission,
                    material.textures.len(),
                    switches
                )
            );
            for triangle in geometry.primitives().filter(|triangle| triangle[0] != triangle[1]) {
                let middle: Vec3 = triangle.iter().map(|at| geometry.positions[*at as usize] / 3.0).sum();
                count(key.clone(), instance.world_from_local.transform_point3(middle.as_dvec3()));
            }
        }
        for placed in scene.lights.iter().filter(|placed| placed.light.intensity > 0.0) {
            let kind = (!as_gltf).then_some(placed.light.kind);
            count(
                format!("{:.3?}", (placed.light.intensity, placed.light.color, kind)),
                placed.position + placed.direction(),
            );
        }
        Self(drawn)
    }
}

impl PartialEq for Drawn {
    fn eq(&self, other: &Self) -> bool {
        let near = |a: DVec3, b: DVec3, count: usize| a.abs_diff_eq(b, 1e-4 * (count as f64 + a.length()));
        let same = |(a, b): (&(usize, DVec3, DVec3), &(usize, DVec3, DVec3))| {
            a.0 == b.0 && near(a.1, b.1, a.0) && near(a.2, b.2, a.0)
        };
        self.0.keys().eq(other.0.keys()) && self.0.values().zip(other.0.values()).all(same)
    }
}
