//! Built geometries on disk, by the content hash of their source. Any fault only costs a rebuild.

use std::io::{self, BufReader, Read, Write};
use std::path::PathBuf;

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use xxhash_rust::xxh3::Xxh3;

use super::{Geometry, MorphTarget, Source, Uvs};
use crate::animation::joints_used;
use crate::cache::Folder;

/// Raise this with any change to what the builder makes or to how it is stored.
const VERSION: u64 = 3;
/// Smaller geometries build about as fast as a file opens.
const FEWEST_PRIMITIVES: usize = 256;

pub struct Cache(Folder);

impl Cache {
    pub const DEFAULT_BYTES: u64 = 4 << 30;

    pub fn new(folder: PathBuf, limit_bytes: u64) -> Self {
        Self(Folder::new(folder, limit_bytes))
    }

    fn name(hash: u128) -> String {
        format!("{hash:032x}-{VERSION}")
    }

    /// The geometry of a source with that [`Source::content_hash`], if a sound one is stored.
    pub fn get(&self, hash: u128, source: &Source) -> Option<Geometry> {
        if source.primitive_count() < FEWEST_PRIMITIVES {
            return None;
        }
        let (file, bytes_left) = self.0.open(&Self::name(hash))?;
        let morph_targets = vec![MorphTarget::default(); source.morph_targets.len()];
        let mut geometry = Geometry { topology: source.topology, morph_targets, ..Geometry::default() };
        let mut reader = Reader { bytes_left, file: BufReader::new(file) };
        transfer(&mut reader, hash, &mut geometry).ok()?;
        let joints_exist = joints_used(&geometry.influences) <= joints_used(&source.influences);
        (joints_exist && geometry.is_sound()).then_some(geometry)
    }

    /// Stores a geometry, which is left as it was. Other programs see the whole file or none.
    pub fn put(&self, hash: u128, geometry: &mut Geometry) {
        if geometry.primitive_count as usize >= FEWEST_PRIMITIVES {
            let bytes = geometry.byte_size() as u64;
            self.0.write(&Self::name(hash), bytes, |file| transfer(&mut Writer(file), hash, geometry));
        }
    }

    /// See [`Folder::trim`].
    pub fn trim(&self) {
        self.0.trim();
    }
}

/// Moves an array to or from a file, so that one function gives the layout for both.
trait Stream {
    fn array<T: Pod>(&mut self, values: &mut Vec<T>) -> io::Result<()>;
}

struct Writer<W>(W);

impl<W: Write> Stream for Writer<W> {
    fn array<T: Pod>(&mut self, values: &mut Vec<T>) -> io::Result<()> {
        self.0.write_all(&(values.len() as u64).to_le_bytes())?;
        self.0.write_all(cast_slice(values))
    }
}

struct Reader<R> {
    file: R,
    bytes_left: u64,
}

impl<R: Read> Stream for Reader<R> {
    fn array<T: Pod>(&mut self, values: &mut Vec<T>) -> io::Result<()> {
        let mut length = [0; 8];
        self.file.read_exact(&mut length)?;
        let length = u64::from_le_bytes(length);
        let left = self.bytes_left.checked_sub(length.saturating_mul(size_of::<T>() as u64));
        self.bytes_left = left.ok_or(io::ErrorKind::InvalidData)?;
        *values = bytemuck::zeroed_vec(length as usize);
        self.file.read_exact(cast_slice_mut(values))
    }
}

/// A stream with a running checksum.
struct Checked<'a, S>(&'a mut S, Xxh3);

impl<S: Stream> Checked<'_, S> {
    fn array<T: Pod>(&mut self, values: &mut Vec<T>) -> io::Result<()> {
        self.0.array(values)?;
        self.1.update(&values.len().to_le_bytes());
        self.1.update(cast_slice(values));
        Ok(())
    }

    fn value<T: Pod>(&mut self, value: &mut T) -> io::Result<()> {
        let mut values = vec![*value];
        self.array(&mut values)?;
        *value = *values.first().ok_or(io::ErrorKind::InvalidData)?;
        Ok(())
    }

    fn expect(&mut self, expected: u128) -> io::Result<()> {
        let mut found = expected;
        self.value(&mut found)?;
        if found == expected { Ok(()) } else { Err(io::ErrorKind::InvalidData.into()) }
    }

    fn uvs(&mut self, uvs: &mut Uvs) -> io::Result<()> {
        let mut kind: u8 = match uvs {
            Uvs::None => 0,
            Uvs::Packed { .. } => 1,
            Uvs::Float(_) => 2,
        };
        self.value(&mut kind)?;
        match (&uvs, kind) {
            (Uvs::None, 1) => {
                *uvs = Uvs::Packed { values: Vec::new(), offset: [0.0; 2].into(), scale: [0.0; 2].into() }
            }
            (Uvs::None, 2) => *uvs = Uvs::Float(Vec::new()),
            _ => {}
        }
        match uvs {
            Uvs::None => Ok(()),
            Uvs::Packed { values, offset, scale } => {
                self.array(values).and(self.value(offset)).and(self.value(scale))
            }
            Uvs::Float(values) => self.array(values),
        }
    }
}

fn transfer(stream: &mut impl Stream, hash: u128, geometry: &mut Geometry) -> io::Result<()> {
    let mut stream = Checked(stream, Xxh3::new());
    stream.expect(VERSION.into())?;
    stream.expect(hash)?;
    stream.value(&mut geometry.bounds)?;
    stream.value(&mut geometry.lod_sphere)?;
    stream.value(&mut geometry.primitive_count)?;
    let mut closed = u8::from(geometry.closed);
    stream.value(&mut closed)?;
    geometry.closed = closed == 1;
    stream.array(&mut geometry.positions)?;
    stream.array(&mut geometry.normals)?;
    stream.array(&mut geometry.tangents)?;
    geometry.uvs.iter_mut().try_for_each(|uvs| stream.uvs(uvs))?;
    stream.array(&mut geometry.colors)?;
    stream.array(&mut geometry.influences)?;
    geometry
        .morph_targets
        .iter_mut()
        .flat_map(MorphTarget::arrays_mut)
        .try_for_each(|array| stream.array(array))?;
    stream.array(&mut geometry.cluster_vertices)?;
    stream.array(&mut geometry.cluster_corners)?;
    stream.array(&mut geometry.clusters)?;
    stream.array(&mut geometry.groups)?;
    stream.array(&mut geometry.bundles)?;
    stream.array(&mut geometry.levels)?;
    let checksum = stream.1.digest128();
    stream.expect(checksum)
}
