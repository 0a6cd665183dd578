//! The values of texels, as text.

use glam::{UVec2, Vec4};
use sconce_assets::texture::Pixels;
use sconce_renderer::{Source, Surface};

use super::canvas::CELLS;
use crate::widgets::number::short;
use crate::workbench::{Edition, Side, Workbench};

/// With its first texel and its size.
type Region = (Edition, Surface, UVec2, UVec2);

/// Texels that were read from the GPU, and what they are of.
#[derive(Default)]
struct Read(Option<(Region, Option<Pixels>)>);

impl Read {
    fn texels(
        &mut self,
        bench: &mut Workbench,
        source: &Source,
        surface: Surface,
        first: UVec2,
        size: UVec2,
    ) -> &[Vec4] {
        let wanted = (bench.viewed_edition(), surface, first, size);
        self.0.take_if(|held| held.0 != wanted);
        let read =
            || (wanted, bench.with_viewer(|viewer| viewer.read(source, surface, (first, size, 1), None)));
        self.0.get_or_insert_with(read).1.as_ref().map_or(&[], |pixels| &pixels.texels)
    }
}

#[derive(Default)]
pub struct Readout {
    under_cursor: [Read; 2],
    in_sight: Read,
}

impl Readout {
    /// The value on one side, in full, at a share of the surface's width and height.
    pub fn at(
        &mut self,
        bench: &mut Workbench,
        side: Side,
        surface: Surface,
        share: glam::DVec2,
    ) -> Option<String> {
        let (source, is_file) = (bench.viewed_source(side)?, bench.viewing.get(side)?.path().is_some());
        let texel = (share * source.size(surface).as_dvec2()).as_uvec2();
        if let Some(whole) = whole(&source, surface, texel) {
            return Some(whole.join(" "));
        }
        let read = self.under_cursor[side as usize].texels(bench, &source, surface, texel, UVec2::ONE);
        Some(in_full(*read.first()?, is_file))
    }

    /// Each texel of a rectangle, with its channels short enough to be written on it.
    pub fn labels(
        &mut self,
        bench: &mut Workbench,
        source: &Source,
        surface: Surface,
        first: UVec2,
        size: UVec2,
    ) -> Vec<(UVec2, [String; 4])> {
        let label = |(at, value): (u32, &Vec4)| {
            let texel = first + UVec2::new(at % size.x, at / size.x);
            (
                texel,
                whole(source, surface, texel).unwrap_or_else(|| value.to_array().map(|it| short(it.into()))),
            )
        };
        (0..).zip(self.in_sight.texels(bench, source, surface, first, size)).map(label).collect()
    }
}

/// Integers come from the file, since the GPU holds them as floats.
fn whole(source: &Source, surface: Surface, texel: UVec2) -> Option<[String; 4]> {
    let Surface { mip, layer, face, slice, unfolded } = source.clamp(surface);
    let size = source.mip_size(mip).truncate();
    let face = if unfolded { CELLS.iter().position(|cell| *cell == texel / size)? as u32 } else { face };
    let channels = source.integers()?.whole_texel(mip, layer, face, (texel % size).extend(slice))?;
    Some(channels.map(|channel| channel.to_string()))
}

/// With the bytes too, if they are just that.
fn in_full(value: Vec4, is_file: bool) -> String {
    let bytes = value * 255.0;
    let are_bytes = is_file
        && value.min_element() >= 0.0
        && value.max_element() <= 1.0
        && bytes.abs_diff_eq(bytes.round(), 1e-4);
    match are_bytes {
        true => format!(
            "{}  ({})",
            value.to_array().map(|it| short(it.into())).join(" "),
            bytes.to_array().map(|it| format!("{it:.0}")).join(" ")
        ),
        false => value.to_array().map(|it| format!("{it:?}").trim_end_matches(".0").to_owned()).join(" "),
    }
}
