//! The pipelines in use. Each is built when first asked for, and again, on another thread, when its
//! expanded source changes. A failure keeps the last good pipeline.

use std::fmt::Write;
use std::marker::PhantomData;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::sync::{Arc, Weak, mpsc};
use std::time::Duration;

use glam::UVec2;
use notify::Watcher;
use parking_lot::Mutex;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_128;

use super::live::{Live, MOST_TWEAKS};
use super::source::Sources;
use super::{Glsl, Header, Printed, ShaderError, TAPS_OFFSET, Taps, Tuning, Tweak, compile::compile};
use crate::gpu::{Gpu, Pipeline, SAMPLED_SLOTS, SAMPLER_SLOTS, STORAGE_SLOTS, SamplerDesc, Stage};
use crate::settings::Settings;
use crate::{Error, Result};

/// Editors save in several steps. A reload starts once the folder has been quiet for this long.
const QUIET: Duration = Duration::from_millis(15);

pub type Wake = Arc<dyn Fn() + Send + Sync>;

/// The shaders of one pipeline: `name` with each stage's extension.
#[derive(Clone, Copy)]
pub struct Program {
    pub name: &'static str,
    /// What timers and debuggers call it, if not by its name.
    pub label: Option<&'static str>,
    pub group: UVec2,
    stages: &'static [Stage],
    declare: fn(&mut Header) -> String,
}

/// The compute shader `shaders/NAME.comp`, whose parameters are `P`.
pub struct Compute<P>(pub Program, PhantomData<P>);

impl<P: Glsl> Compute<P> {
    /// With workgroups of 16 by 8 threads. Smaller ones finish faster than a large card can start them.
    pub const fn new(name: &'static str) -> Self {
        Self::with_group(name, 16, 8)
    }

    pub const fn labelled(mut self, label: &'static str) -> Self {
        self.0.label = Some(label);
        self
    }

    pub const fn with_group(name: &'static str, x: u32, y: u32) -> Self {
        Self(
            Program {
                name,
                label: None,
                group: UVec2::new(x, y),
                stages: &[Stage::Compute],
                declare: P::declare,
            },
            PhantomData,
        )
    }
}

/// `shaders/NAME.frag`, behind either `NAME.mesh` or `NAME.vert`.
pub struct Raster<P> {
    pub mesh: Program,
    pub vertex: Program,
    params: PhantomData<P>,
}

impl<P: Glsl> Raster<P> {
    pub const fn new(name: &'static str) -> Self {
        let mesh = Program {
            name,
            label: None,
            group: UVec2::ONE,
            stages: &[Stage::Mesh, Stage::Fragment],
            declare: P::declare,
        };
        Self {
            mesh,
            vertex: Program { stages: &[Stage::Vertex, Stage::Fragment], ..mesh },
            params: PhantomData,
        }
    }
}

impl Program {
    fn file(&self, stage: Stage) -> String {
        let extension = match stage {
            Stage::Compute => "comp",
            Stage::Mesh => "mesh",
            Stage::Vertex => "vert",
            Stage::Fragment => "frag",
        };
        format!("{}.{extension}", self.name)
    }

    fn header(&self, variants: &[(&str, u32)], watched: bool, on_cpu: bool) -> String {
        let mut text =
            String::from("#version 460\n#extension GL_GOOGLE_cpp_style_line_directive : require\n");
        let mesh = self.stages[0] == Stage::Mesh;
        // Lavapipe runs a loop's body once more after every thread has left it, uniform loads included.
        let built_in = [("clamp_indices", watched || on_cpu), ("on_cpu", on_cpu), ("mesh_pipeline", mesh)];
        let built_in = built_in.map(|(name, holds)| (name, u32::from(holds)));
        for (name, value) in built_in.iter().chain(variants) {
            let _ = writeln!(text, "#define {} {value}", name.to_uppercase());
        }
        text += "#include \"lib/prelude.glsl\"\n";
        let mut header = Header::default();
        header.constant("SAMPLED_SLOTS", SAMPLED_SLOTS);
        header.constant("STORAGE_SLOTS", STORAGE_SLOTS);
        header.constant("SAMPLER_SLOTS", SAMPLER_SLOTS);
        (0_u32..).zip(SamplerDesc::FIXED).for_each(|(slot, (name, _))| header.constant(name, slot));
        let (params, tweaks) = ((self.declare)(&mut header), Settings::declare(&mut header));
        let (taps, _) = (Taps::declare(&mut header), Printed::declare(&mut header));
        text += &header.text;
        let _ = writeln!(text, "layout(set = 1, binding = 0, scalar) uniform ParamsBlock {{ {params} p; }};");
        let _ = writeln!(
            text,
            "layout(set = 1, binding = 1, scalar) uniform TweaksBlock {{ {tweaks} tweaks; \
             layout(offset = {TAPS_OFFSET}) {taps} taps; vec4 shader_tweaks[{MOST_TWEAKS}]; }};"
        );
        if self.stages[0] == Stage::Compute {
            let _ = writeln!(
                text,
                "layout(local_size_x = {}, local_size_y = {}) in;",
                self.group.x, self.group.y
            );
            text += "#include \"lib/dispatch.glsl\"\n";
        }
        text + "#include \"lib/bindless.glsl\"\n#include \"lib/debug.glsl\"\n"
    }
}

struct Entry {
    program: Program,
    header: String,
    state: Mutex<State>,
}

struct State {
    pipeline: Arc<Pipeline>,
    /// Of the sources that were last tried, whether or not they compiled.
    hash: u128,
    error: Option<ShaderError>,
}

struct Shared {
    gpu: Arc<Gpu>,
    folder: Option<PathBuf>,
    entries: Mutex<Vec<Arc<Entry>>>,
    reloads: AtomicU64,
    live: Mutex<Live>,
}

/// A pipeline's expanded sources, and their hash.
struct Expanded(std::result::Result<Vec<String>, ShaderError>, u128);

impl Shared {
    fn sources(&self) -> Sources<'_> {
        Sources(self.folder.as_deref())
    }

    fn expand(program: &Program, header: &str, sources: Sources) -> Expanded {
        let texts: std::result::Result<Vec<_>, _> =
            program.stages.iter().map(|stage| sources.expand(header, &program.file(*stage))).collect();
        let hash =
            xxh3_128(texts.as_ref().map_or_else(ShaderError::to_string, |texts| texts.concat()).as_bytes());
        Expanded(texts, hash)
    }

    /// Shaders that were edited while running are not worth `keeping` on disk.
    fn build(
        &self,
        program: &Program,
        expanded: Expanded,
        sources: Sources,
        keeping: bool,
    ) -> Result<Arc<Pipeline>> {
        let mut stages = Vec::new();
        for (stage, text) in program.stages.iter().zip(expanded.0?) {
            let text = if sources.0.is_some() { self.live.lock().rewrite(&text)? } else { text };
            let name = format!("spirv-{:032x}", xxh3_128(text.as_bytes()));
            let code = match self.gpu.cache.read(&name) {
                Some(bytes) => bytemuck::pod_collect_to_vec(&bytes),
                None => {
                    let code = compile(&text, *stage, &program.file(*stage), sources)?;
                    if keeping {
                        self.gpu.cache.write(&name, bytemuck::cast_slice(&code));
                    }
                    code
                }
            };
            stages.push((*stage, code));
        }
        Ok(Arc::new(Pipeline::new(&self.gpu, program.name, &stages)?))
    }

    /// Returns whether anything changed.
    fn reload(&self) -> bool {
        let entries = self.entries.lock().clone();
        let changed = entries.par_iter().filter(|entry| {
            let expanded = Self::expand(&entry.program, &entry.header, self.sources());
            if std::mem::replace(&mut entry.state.lock().hash, expanded.1) == expanded.1 {
                return false;
            }
            let built = self.build(&entry.program, expanded, self.sources(), false);
            let mut state = entry.state.lock();
            state.error = match built {
                Ok(pipeline) => {
                    state.pipeline = pipeline;
                    None
                }
                Err(Error::Shader(error)) => Some(error),
                Err(other) => Some(ShaderError::in_file(
                    &entry.program.file(entry.program.stages[0]),
                    other.to_string(),
                )),
            };
            true
        });
        let count = changed.count();
        if count > 0 {
            self.reloads.fetch_add(1, SeqCst);
            match self.errors().as_slice() {
                [] => log::info!("Reloaded {count} shader{}", if count == 1 { "" } else { "s" }),
                errors => errors.iter().for_each(|error| log::error!("{error}")),
            }
        }
        count > 0
    }

    fn errors(&self) -> Vec<ShaderError> {
        let mut errors: Vec<_> =
            self.entries.lock().iter().filter_map(|it| it.state.lock().error.clone()).collect();
        errors.sort();
        errors.dedup();
        errors
    }
}

type Variants = Vec<(Vec<(&'static str, u32)>, Arc<Entry>)>;

pub struct Library {
    shared: Arc<Shared>,
    /// By name and first stage. A name has few variants.
    index: FxHashMap<(&'static str, u8), Variants>,
    _watcher: Option<notify::RecommendedWatcher>,
}

impl Library {
    pub fn new(gpu: Arc<Gpu>, folder: Option<PathBuf>, wake: Option<Wake>) -> Result<Self> {
        let shared = Arc::new(Shared {
            gpu,
            folder,
            entries: Mutex::default(),
            reloads: AtomicU64::new(0),
            live: Mutex::default(),
        });
        let watcher = shared.folder.as_ref().map(|folder| {
            watch(folder, Arc::downgrade(&shared), wake)
                .map_err(|cause| Error::Watch { folder: folder.clone(), cause })
        });
        Ok(Self { _watcher: watcher.transpose()?, shared, index: FxHashMap::default() })
    }

    pub fn pipeline(&mut self, program: &Program, variants: &[(&'static str, u32)]) -> Result<Arc<Pipeline>> {
        let known = self.index.entry((program.name, program.stages[0] as u8)).or_default();
        // Names nearly always share an address, and comparing their bytes for every pass is slow.
        let same = |a: &(&str, u32), b: &(&str, u32)| a.1 == b.1 && (std::ptr::eq(a.0, b.0) || a.0 == b.0);
        let fits =
            |held: &[_]| held.len() == variants.len() && held.iter().zip(variants).all(|(a, b)| same(a, b));
        if let Some((_, entry)) = known.iter().find(|(held, _)| fits(held)) {
            return Ok(entry.state.lock().pipeline.clone());
        }
        let shared = &self.shared;
        let header = program.header(variants, shared.folder.is_some(), shared.gpu.info().software);
        let expanded = Shared::expand(program, &header, shared.sources());
        let hash = expanded.1;
        let (pipeline, error) = match shared.build(program, expanded, shared.sources(), true) {
            // A watched shader that is broken from the start has the embedded one as its last good version.
            Err(Error::Shader(error)) if shared.folder.is_some() => {
                log::error!("{error}");
                let embedded = Shared::expand(program, &header, Sources(None));
                (shared.build(program, embedded, Sources(None), true)?, Some(error))
            }
            other => (other?, None),
        };
        let state = Mutex::new(State { pipeline: pipeline.clone(), hash, error });
        let entry = Arc::new(Entry { program: *program, header, state });
        shared.entries.lock().push(entry.clone());
        known.push((variants.to_vec(), entry));
        Ok(pipeline)
    }

    pub fn is_watched(&self) -> bool {
        self.shared.folder.is_some()
    }

    pub fn tweaks(&self) -> Vec<Tweak> {
        self.shared.live.lock().tweaks()
    }

    /// Other values count as a reload, although nothing is compiled.
    pub fn tune(&mut self, tuning: &Tuning) {
        let mut live = self.shared.live.lock();
        if live.tuning != *tuning {
            live.tuning = tuning.clone();
            self.shared.reloads.fetch_add(1, SeqCst);
        }
    }

    pub fn tweak_values(&self) -> Vec<glam::Vec4> {
        self.shared.live.lock().values()
    }

    pub fn uses_scratch(&self) -> bool {
        !self.shared.live.lock().scratching.is_empty()
    }

    pub fn describe(&self, printed: &[Printed]) -> Vec<String> {
        printed.iter().map(|printed| self.shared.live.lock().describe(printed)).collect()
    }

    /// Counts the reloads so far. What was computed under another count may be out of date.
    pub fn generation(&self) -> u64 {
        self.shared.reloads.load(SeqCst)
    }

    pub fn errors(&self) -> Vec<ShaderError> {
        self.shared.errors()
    }
}

/// Watches the folder rather than its files, because editors save by renaming. The thread ends with
/// the watcher.
fn watch(
    folder: &std::path::Path,
    shared: Weak<Shared>,
    wake: Option<Wake>,
) -> notify::Result<notify::RecommendedWatcher> {
    let (sender, changes) = mpsc::channel();
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
        // Reloading reads the files, which must not count as a change.
        if !event.is_ok_and(|event| event.kind.is_access()) {
            let _ = sender.send(());
        }
    })?;
    watcher.watch(folder, notify::RecursiveMode::Recursive)?;
    std::thread::Builder::new().name("shader reload".into()).spawn(move || {
        while changes.recv().is_ok() {
            while changes.recv_timeout(QUIET).is_ok() {}
            if shared.upgrade().is_some_and(|shared| shared.reload())
                && let Some(wake) = &wake
            {
                wake();
            }
        }
    })?;
    Ok(watcher)
}

#[cfg(test)]
#[path = "layout_test.rs"]
mod layout_test;
