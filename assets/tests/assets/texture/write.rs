//! Writers of small DDS, KTX2 and Radiance files.

fn bytes(words: &[u32]) -> Vec<u8> {
    bytemuck::cast_slice(words).to_vec()
}

pub fn noise(seed: u64, length: usize) -> Vec<u8> {
    let mut bytes = vec![0; length];
    fastrand::Rng::with_seed(seed).fill(&mut bytes);
    bytes
}

#[derive(Clone, Copy, Default)]
pub struct Dds {
    pub size: [u32; 3],
    pub mips: u32,
    pub flags: u32,
    pub fourcc: [u8; 4],
    pub bits: u32,
    pub masks: [u32; 4],
    pub caps2: u32,
    /// Format, dimension, cube flag, array size and alpha mode.
    pub dx10: Option<[u32; 5]>,
}

impl Dds {
    pub fn dxgi(format: u32, size: [u32; 3]) -> Self {
        let dimension = if size[2] > 1 { 4 } else { 3 };
        Self { dx10: Some([format, dimension, 0, 1, 0]), ..Self::fourcc(b"DX10", size) }
    }

    pub fn fourcc(code: &[u8; 4], size: [u32; 3]) -> Self {
        Self { size, flags: 4, fourcc: *code, ..Self::default() }
    }

    pub fn masked(flags: u32, bits: u32, masks: [u32; 4], size: [u32; 3]) -> Self {
        Self { size, flags, bits, masks, ..Self::default() }
    }

    pub fn file(self, data: &[u8]) -> Vec<u8> {
        let [width, height, depth] = self.size;
        let mut words = vec![u32::from_le_bytes(*b"DDS "), 124, 0x1007, height, width, 0, depth, self.mips];
        words.extend([0; 11]);
        words.extend([32, self.flags, u32::from_le_bytes(self.fourcc), self.bits]);
        words.extend(self.masks);
        words.extend([0x1000, self.caps2, 0, 0, 0]);
        words.extend(self.dx10.into_iter().flatten());
        [&bytes(&words), data].concat()
    }
}

#[derive(Clone, Copy, Default)]
pub struct Ktx {
    pub format: u32,
    pub size: [u32; 3],
    pub layers: u32,
    pub cube: bool,
    /// 2 is Zstandard and 3 zlib.
    pub scheme: u32,
    pub model: u8,
    pub channel: u8,
    pub srgb: bool,
    pub keys: &'static [(&'static str, &'static str)],
}

impl Ktx {
    pub fn new(format: u32, size: [u32; 3]) -> Self {
        Self { format, size, model: 1, ..Self::default() }
    }

    pub fn file(self, levels: &[&[u8]]) -> Vec<u8> {
        let color = u32::from_le_bytes([self.model, 1, 1 + u8::from(self.srgb), 0]);
        let dfd =
            bytes(&[44, 0, 40 << 16 | 2, color, 0, 0, 0, u32::from(self.channel) << 24 | 7 << 16, 0, 0, 255]);
        let mut keys = Vec::new();
        for (key, value) in self.keys {
            let pair = format!("{key}\0{value}\0");
            keys.extend([&bytes(&[pair.len() as u32]), pair.as_bytes()].concat());
            keys.resize(keys.len().next_multiple_of(4), 0);
        }
        let dfd_at = 80 + 24 * levels.len() as u32;
        let mut words = vec![self.format, 1];
        words.extend(self.size);
        words.extend([self.layers, if self.cube { 6 } else { 1 }, levels.len() as u32, self.scheme]);
        words.extend([dfd_at, 44, dfd_at + 44, keys.len() as u32, 0, 0, 0, 0]);
        let mut data = Vec::new();
        for &level in levels {
            let packed = match self.scheme {
                2 => ruzstd::encoding::compress_to_vec(level, ruzstd::encoding::CompressionLevel::Fastest),
                3 => miniz_oxide::deflate::compress_to_vec_zlib(level, 6),
                _ => level.to_vec(),
            };
            let at = dfd_at + (44 + keys.len() + data.len()) as u32;
            words.extend([at, 0, packed.len() as u32, 0, level.len() as u32, 0]);
            data.extend(packed);
        }
        [ktx2::MAGIC.to_vec(), bytes(&words), dfd, keys, data].concat()
    }
}

/// A UASTC block of one color.
pub fn solid_uastc(color: [u8; 4]) -> [u8; 16] {
    (0x17 | u128::from(u32::from_le_bytes(color)) << 5).to_le_bytes()
}

/// Eight texels a row, each row one run of its RGBE value.
pub fn radiance(y_axis: &str, rows: &[[u8; 4]]) -> Vec<u8> {
    let mut file =
        format!("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n{y_axis} {} +X 8\n", rows.len()).into_bytes();
    for row in rows {
        file.extend([2, 2, 0, 8]);
        file.extend(row.iter().flat_map(|&value| [128 + 8, value]));
    }
    file
}

pub fn picture(format: image::ImageFormat) -> Vec<u8> {
    let image = image::DynamicImage::from(image::RgbImage::from_pixel(9, 5, image::Rgb([255, 102, 0])));
    let image = if format == image::ImageFormat::OpenExr { image.into_rgb32f().into() } else { image };
    let mut file = std::io::Cursor::new(Vec::new());
    image.write_to(&mut file, format).unwrap();
    file.into_inner()
}
