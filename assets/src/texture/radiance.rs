//! Radiance HDR files. Texels stay four bytes each, since environment maps are huge.

use glam::UVec2;
use rayon::prelude::*;

use super::{Data, Description, Error, Format, Shape, Texture};

pub(super) const MAGIC: &[u8] = b"#?";

pub(super) fn claim(start: &[u8]) -> Option<(Shape, Format)> {
    Some((Shape::flat(header(start, &mut Description::default()).ok()?.0.size), Format::RGBE))
}

pub(super) fn read(bytes: &[u8], about: &mut Description) -> Result<Texture, Error> {
    about.container = "Radiance HDR".into();
    about.format = "RGBE".into();
    let (Axes { size, upwards, leftwards }, body) = header(bytes, about)?;
    let shape = Shape::flat(size);
    shape.check(Format::RGBE)?;
    let width = size.x as usize;

    // Rows vary in length, so one quick walk finds them before all cores decode them.
    let mut rest = body;
    let mut rows = Vec::with_capacity(size.y as usize);
    for y in 0..size.y {
        rows.push(rest);
        let broken = || Error::Damaged(format!("row {y} of {} is cut short or malformed", size.y));
        rest = walk_row(rest, width, |_, _, _, _| {}).ok_or_else(broken)?;
    }
    if upwards {
        rows.reverse();
    }
    let mut data = vec![0; shape.bytes(Format::RGBE)];
    let texels = data.as_chunks_mut::<4>().0;
    let brightest = texels.par_chunks_mut(width).zip(rows).map(|(out, row)| {
        walk_row(row, width, |channel, x, count, values| match values {
            [value] => out[x..x + count].iter_mut().for_each(|texel| texel[channel] = *value),
            _ => out[x..].iter_mut().zip(values).for_each(|(texel, value)| texel[channel] = *value),
        });
        if leftwards {
            out.reverse();
        }
        out.iter().map(|texel| texel[3]).max()
    });
    // Every card samples E5B9G9R9, which holds the same mantissas up to 65,280.
    let fits = brightest.max().flatten() <= Some(LOWEST_EXPONENT + 31);
    if fits {
        texels
            .par_chunks_mut(width)
            .for_each(|row| row.iter_mut().for_each(|texel| *texel = e5b9g9r9(*texel)));
    }
    Ok(Texture::packed(if fits { Format::E5B9G9R9 } else { Format::RGBE }, shape, Data::Bytes(data)))
}

/// The RGBE exponent that becomes 0 in E5B9G9R9.
const LOWEST_EXPONENT: u8 = 113;

fn e5b9g9r9([r, g, b, exponent]: [u8; 4]) -> [u8; 4] {
    let mantissa =
        |value: u8| (u32::from(value) << 1).unbounded_shr(LOWEST_EXPONENT.saturating_sub(exponent).into());
    (mantissa(r)
        | mantissa(g) << 9
        | mantissa(b) << 18
        | u32::from(exponent.saturating_sub(LOWEST_EXPONENT)) << 27)
        .to_le_bytes()
}

struct Axes {
    size: UVec2,
    upwards: bool,
    leftwards: bool,
}

fn header<'a>(bytes: &'a [u8], about: &mut Description) -> Result<(Axes, &'a [u8]), Error> {
    let mut length = 0;
    for line in bytes.split_inclusive(|&byte| byte == b'\n').take(10_000) {
        length += line.len();
        let line = String::from_utf8_lossy(&line[..line.len().min(200)]);
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["FORMAT=32-bit_rle_xyze"] => return about.refuse("XYZE"),
            ["-X" | "+X", _, "-Y" | "+Y", _] => return about.refuse("RGBE stored in columns"),
            [y @ ("-Y" | "+Y"), height, x @ ("-X" | "+X"), width] => {
                let (Ok(width), Ok(height)) = (width.parse(), height.parse()) else { break };
                let axes = Axes { size: UVec2::new(width, height), upwards: y == "+Y", leftwards: x == "-X" };
                return Ok((axes, &bytes[length..]));
            }
            _ => {}
        }
    }
    Err(Error::damaged("its header has no size line, such as \"-Y 512 +X 1024\""))
}

/// Calls `span(channel, x, count, values)` for each run or literal, and returns what follows the row.
fn walk_row(
    mut bytes: &[u8],
    width: usize,
    mut span: impl FnMut(usize, usize, usize, &[u8]),
) -> Option<&[u8]> {
    if !bytes.starts_with(&[2, 2, (width >> 8) as u8, width as u8]) || !(8..0x8000).contains(&width) {
        return walk_flat_row(bytes, width, span);
    }
    bytes = &bytes[4..];
    for channel in 0..4 {
        let mut x = 0;
        while x < width {
            let code = usize::from(*bytes.split_off_first()?);
            let (count, stored) = if code > 128 { (code - 128, 1) } else { (code, code) };
            if count == 0 || x + count > width {
                return None;
            }
            span(channel, x, count, bytes.split_off(..stored)?);
            x += count;
        }
    }
    Some(bytes)
}

/// The older layout: whole texels, among which `1 1 1 n` repeats the last.
fn walk_flat_row(
    mut bytes: &[u8],
    width: usize,
    mut span: impl FnMut(usize, usize, usize, &[u8]),
) -> Option<&[u8]> {
    let (mut x, mut shift, mut last) = (0, 0, &[0; 4][..]);
    while x < width {
        let mut count = 1;
        match bytes.split_off(..4)? {
            &[1, 1, 1, repeats] if x > 0 && shift < 24 => {
                (count, shift) = (usize::from(repeats) << shift, shift + 8)
            }
            texel => (last, shift) = (texel, 0),
        }
        if x + count > width {
            return None;
        }
        (0..4).for_each(|channel| span(channel, x, count, &last[channel..=channel]));
        x += count;
    }
    Some(bytes)
}
