//! 3D color look-up tables, from Adobe and Resolve `.cube` files or from DDS and KTX2 volumes.

use std::path::Path;

use glam::{UVec3, Vec3, Vec4};

use crate::limits::LUT_SIDE;
use crate::text::{self, Error};
use crate::texture::Texture;

#[derive(Clone, Debug, PartialEq)]
pub struct Lut {
    /// Points along red, green and blue.
    pub size: UVec3,
    /// The inputs at the first and the last point.
    pub domain: [Vec3; 2],
    /// Red changes fastest. Alpha is 1.
    pub points: Vec<Vec4>,
}

impl Lut {
    pub fn open(path: &Path) -> Result<Self, Error> {
        let is = |kind: &str| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(kind));
        if is("dds") || is("ktx2") {
            Self::from_texture(&Texture::open(path)?).map_err(|error| error.in_file(path))
        } else {
            text::with_file(path, Self::parse_cube)
        }
    }

    /// Takes the stored values of a volume.
    pub fn from_texture(texture: &Texture) -> Result<Self, Error> {
        let size = texture.size;
        if size.min_element() < 2 || size.max_element() as usize > LUT_SIDE {
            let (x, y, z) = size.into();
            return Err(Error::Unusable(format!(
                "a LUT is a volume of 2 to {LUT_SIDE} texels a side, not {x}x{y}x{z}"
            )));
        }
        let mut points = Vec::new();
        for slice in 0..size.z {
            points.extend(texture.pixels(0, 0, 0, slice)?.texels.into_iter().map(|point| point.with_w(1.0)));
        }
        if !points.iter().all(|point| point.is_finite()) {
            return Err(Error::Unusable("the LUT holds a NaN or an infinity".into()));
        }
        Ok(Self { size, domain: [Vec3::ZERO, Vec3::ONE], points })
    }

    pub fn parse_cube(text: &str) -> Result<Self, Error> {
        let mut lut = Self { size: UVec3::ZERO, domain: [Vec3::ZERO, Vec3::ONE], points: Vec::new() };
        let (mut last_line, mut domain_line) = (1, 1);
        for (line, content) in text::lines(text) {
            last_line = line;
            let (keyword, rest) = content.split_once(char::is_whitespace).unwrap_or((content, ""));
            let is = |name: &str| keyword.eq_ignore_ascii_case(name);
            if is("LUT_3D_SIZE") {
                let [size] = numbers(line, rest)?;
                text::at_most(line, "LUT_3D_SIZE", size, LUT_SIDE)?;
                if size.fract() != 0.0 || size < 2.0 || lut.size.x > 0 {
                    return Err(Error::at(
                        line,
                        format!("LUT_3D_SIZE must come once, and be from 2 to {LUT_SIDE}"),
                    ));
                }
                lut.size = UVec3::splat(size as u32);
            } else if is("DOMAIN_MIN") || is("DOMAIN_MAX") {
                (lut.domain[usize::from(is("DOMAIN_MAX"))], domain_line) =
                    (numbers(line, rest)?.into(), line);
            } else if is("LUT_3D_INPUT_RANGE") {
                (lut.domain, domain_line) = (numbers(line, rest)?.map(Vec3::splat), line);
            } else if is("LUT_1D_SIZE") {
                return Err(Error::at(line, "1D tables are not supported; export a 3D LUT without a shaper"));
            } else if is("TITLE") || is("LUT_IN_VIDEO_RANGE") || is("LUT_OUT_VIDEO_RANGE") {
                continue;
            } else {
                let point = Vec3::from(numbers(line, content)?);
                match lut.size.element_product() as usize {
                    0 => return Err(Error::at(line, "LUT_3D_SIZE must come before the table")),
                    all if all == lut.points.len() => {
                        return Err(Error::at(
                            line,
                            format!("the table goes on past the {all} rows of its LUT_3D_SIZE"),
                        ));
                    }
                    _ => lut.points.push(point.extend(1.0)),
                }
            }
        }
        let (found, needed) = (lut.points.len(), lut.size.element_product() as usize);
        if needed == 0 {
            Err(Error::at(last_line, "there is no LUT_3D_SIZE"))
        } else if found < needed {
            Err(Error::at(last_line, format!("the table ends after {found} of its {needed} rows")))
        } else if lut.domain[0].cmpge(lut.domain[1]).any() {
            Err(Error::at(domain_line, "the domain's minimum must be below its maximum"))
        } else {
            Ok(lut)
        }
    }

    pub fn texture(&self) -> Texture {
        Texture::from_volume(self.size, self.points.clone())
    }
}

fn numbers<const N: usize>(line: usize, content: &str) -> Result<[f32; N], Error> {
    let (mut values, mut count) = ([0.0; N], 0);
    for word in content.split_whitespace() {
        values[count.min(N - 1)] = text::number(line, word)?;
        count += 1;
    }
    if count == N { Ok(values) } else { Err(Error::at(line, format!("expected {N} numbers, found {count}"))) }
}
