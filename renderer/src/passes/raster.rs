//! Three rasterisers that read the same cluster lists and give the same image: mesh shaders, an
//! indirect draw that pulls vertices, and compute.

use glam::{IVec2, UVec2, Vec3, Vec4};
use sconce_assets::geometry::CLUSTER_TRIANGLES;

use super::blend::Sink;
use super::cull::{CullView, Phase};
use super::queues::{Capacities, List, Lists, Queue, QueueHeader, Queued};
use crate::Result;
use crate::frame::{Accumulate, AtomicImage, Buffer, Frame, Read};
use crate::gpu::Gpu;
use crate::scene::{Contents, SceneData};
use crate::settings::RasterPath;
use crate::shader::{Compute, Raster, Variant, params, shared};

/// Which rasteriser gets a cluster.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Route {
    /// The length on screen of a cluster's typical edge above which hardware draws it.
    pub hardware_above_px: f32,
    /// Whether hardware means mesh shaders, rather than the indirect draw.
    pub mesh_shaders: bool,
}

impl Route {
    pub fn new(gpu: &Gpu, path: RasterPath, crossover_px: f32) -> Result<Self> {
        let has_mesh_shaders = gpu.info().mesh_shaders;
        let (hardware_above_px, mesh_shaders) = match path {
            RasterPath::Mesh if !has_mesh_shaders => return Err(gpu.unsupported("raster.path=mesh")),
            RasterPath::Auto => (crossover_px, has_mesh_shaders),
            RasterPath::Mesh => (-1.0, true),
            RasterPath::Indirect => (-1.0, false),
            RasterPath::Compute => (f32::INFINITY, false),
        };
        Ok(Self { hardware_above_px, mesh_shaders })
    }
}

params! {
    /// Where fragments go: into the visibility buffer, or as depth alone into an image.
    #[derive(Default)]
    pub struct Target {
        pub depth_only: Variant,
        /// Whether views differ in size.
        pub viewports: Variant,
        pub visibility: Accumulate<u64>,
        pub depth: AtomicImage,
        /// That of the largest view.
        pub size: UVec2,
        /// A camera-relative plane behind which nothing is drawn, or zero.
        pub section: Vec4,
        /// If it is used, see-through instances are drawn in place of the others.
        pub blend: Sink,
        /// For the overdraw view.
        pub counts_fragments: Variant,
        pub fragments: Accumulate<u32>,
    }
}

shared! {
    /// A clipped triangle of positive area, in fixed-point pixels.
    struct LargeTriangle {
        a: IVec2,
        b: IVec2,
        c: IVec2,
        depths: Vec3,
        id: u32,
        /// Its last pixel, and its view's place in the target.
        last: u32,
        corner: u32,
    }
    const TILE_PX: u32 = 64;
}

params! {
    struct Hardware {
        cutouts: Variant,
        mesh_threads: Variant,
        scene: SceneData,
        views: Read<CullView>,
        visible: Read<UVec2>,
        target: Target,
        clusters: Read<QueueHeader>,
        first_slot: u32,
        list_capacity: u32,
        row_shift: u32,
    }
}

params! {
    struct Clusters {
        cutouts: Variant,
        scene: SceneData,
        views: Read<CullView>,
        visible: Read<UVec2>,
        target: Target,
        clusters: Read<QueueHeader>,
        first_slot: u32,
        list_capacity: u32,
        large: Queue,
    }
    /// The widest triangle that one thread walks.
    const LARGEST_SMALL_PX: u32 = 24;
}

params! {
    struct Setup {
        cutouts: Variant,
        scene: SceneData,
        views: Read<CullView>,
        visible: Read<UVec2>,
        target: Target,
        large: Queued,
        setups: Queue,
        triangles: Accumulate<LargeTriangle>,
        tiles: Queue,
    }
}

params! {
    struct Tiles {
        cutouts: Variant,
        scene: SceneData,
        views: Read<CullView>,
        visible: Read<UVec2>,
        target: Target,
        triangles: Read<LargeTriangle>,
        tiles: Queued,
    }
}

const SETUP_THREADS: u32 = 32;
const HARDWARE: Raster<Hardware> = Raster::new("raster_hardware");
const CLUSTERS: Compute<Clusters> = Compute::with_group("raster_clusters", 64, 1);
/// A CPU runs a workgroup's threads eight at a time, and each eight fetch the cluster anew.
const CLUSTERS_ON_CPU: Compute<Clusters> = Compute::with_group("raster_clusters", 8, 1);
const SETUP: Compute<Setup> = Compute::with_group("raster_setup", SETUP_THREADS, 1);
const TILES: Compute<Tiles> = Compute::with_group("raster_tiles", 8, 4);

/// As many workgroups as devices let one mesh launch have. Four such lists fit a triangle id.
const MOST_CLUSTERS: u32 = 1 << 22;
const MOST_LARGE_TRIANGLES: u32 = 1 << 24;
const MOST_TILES: u32 = 1 << 26;

pub struct Rasterising<'a> {
    scene: &'a Contents,
    views: &'a Buffer<CullView>,
    route: Route,
    target: Target,
    /// For each phase, the clusters for compute and then those for hardware.
    lists: [List; 4],
    /// Those four lists, end to end. A cluster's place here is its slot.
    pub visible: Buffer<UVec2>,
    large: [List; 2],
    setups: [List; 2],
    tiles: [List; 2],
    triangles: Buffer<LargeTriangle>,
}

impl<'a> Rasterising<'a> {
    pub fn new(
        frame: &mut Frame,
        name: &str,
        (all, capacities): (&mut Lists, &mut Capacities),
        (scene, views): (&'a Contents, &'a Buffer<CullView>),
        route: Route,
        target: Target,
    ) -> Result<Self> {
        let (mut lists, visible) =
            all.take::<4>(frame, capacities, "visible clusters", (1, MOST_CLUSTERS))?;
        if !route.mesh_shaders && route.hardware_above_px.is_finite() {
            lists
                .iter_mut()
                .skip(1)
                .step_by(2)
                .for_each(|list| list.vertices_per_item = 3 * CLUSTER_TRIANGLES);
        }
        let large = all.take(frame, capacities, "large triangles", (SETUP_THREADS, MOST_LARGE_TRIANGLES))?.0;
        let setups =
            all.take::<2>(frame, capacities, "clipped triangles", (1 << 16, MOST_LARGE_TRIANGLES))?.0;
        let tiles = all.take(frame, capacities, "tiles", (1, MOST_TILES))?.0;
        let triangles = frame.buffer(&format!("{name} triangle setups"), setups[0].items.count())?;
        Ok(Self { scene, views, route, target, lists, visible, large, setups, tiles, triangles })
    }

    /// The clusters of that phase for compute, then those for hardware.
    pub fn lists(&self, phase: Phase) -> &[List] {
        &self.lists[2 * phase as usize..][..2]
    }

    pub fn list_capacity(&self) -> u32 {
        self.lists[0].items.count()
    }

    pub fn draw(&self, frame: &mut Frame, phase: Phase) -> Result<()> {
        if self.route.hardware_above_px.is_finite() {
            self.draw_in_hardware(frame, phase)?;
        }
        // Lines and points are drawn in compute on every path.
        let has_lines = self.scene.has_lines && self.target.depth_only == false.into();
        if self.route.hardware_above_px >= 0.0 || has_lines {
            self.draw_in_compute(frame, phase)?;
        }
        Ok(())
    }

    fn common(&self) -> (Variant, SceneData, Read<CullView>, Read<UVec2>, Target) {
        let cutouts = self.scene.has_cutouts || self.target.section != Vec4::ZERO;
        (cutouts.into(), self.scene.data.clone(), self.views.read(), self.visible.read(), self.target.clone())
    }

    fn draw_in_hardware(&self, frame: &mut Frame, phase: Phase) -> Result<()> {
        let (cutouts, scene, views, visible, target) = self.common();
        let (header, list_capacity) = (&self.lists(phase)[1].header, self.list_capacity());
        let (size, mesh_threads) = (target.size, Variant(frame.gpu.mesh_threads()));
        let (clusters, first_slot) = (header.read(), (2 * phase as u32 + 1) * list_capacity);
        let params = Hardware {
            cutouts,
            mesh_threads,
            scene,
            views,
            visible,
            target,
            clusters,
            first_slot,
            list_capacity,
            row_shift: self.lists(phase)[1].row_shift(),
        };
        if self.route.mesh_shaders {
            frame.draw_meshes(HARDWARE, header, size, params)
        } else {
            frame.draw_vertices(HARDWARE, (header, std::mem::offset_of!(QueueHeader, vertices)), size, params)
        }
    }

    fn draw_in_compute(&self, frame: &mut Frame, phase: Phase) -> Result<()> {
        let (header, list_capacity) = (&self.lists(phase)[0].header, self.list_capacity());
        let [large, setups, tiles] =
            [&self.large, &self.setups, &self.tiles].map(|lists| &lists[phase as usize]);

        let (cutouts, scene, views, visible, target) = self.common();
        let (clusters, first_slot) = (header.read(), 2 * phase as u32 * list_capacity);
        let params = Clusters {
            cutouts,
            scene,
            views,
            visible,
            target,
            clusters,
            first_slot,
            list_capacity,
            large: large.append(),
        };
        frame.dispatch_indirect(
            if frame.gpu.info().software { CLUSTERS_ON_CPU } else { CLUSTERS },
            header,
            params,
        )?;

        let (cutouts, scene, views, visible, target) = self.common();
        let (setups, triangles) = (setups.append(), self.triangles.accumulate());
        let params = Setup {
            cutouts,
            scene,
            views,
            visible,
            target,
            large: large.read(),
            setups,
            triangles,
            tiles: tiles.append(),
        };
        frame.dispatch_indirect(SETUP, &large.header, params)?;

        let (cutouts, scene, views, visible, target) = self.common();
        let params = Tiles {
            cutouts,
            scene,
            views,
            visible,
            target,
            triangles: self.triangles.read(),
            tiles: tiles.read(),
        };
        frame.dispatch_indirect(TILES, &tiles.header, params)
    }
}
