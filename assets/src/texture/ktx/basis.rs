//! Basis Universal payloads, transcoded to the BC format that suits their channels.

use basisu::uastc::{
    bc3_bc5::transcode_uastc_to_bc5, bc4::transcode_uastc_to_bc4, bc7::transcode_uastc_to_bc7,
};
use basisu::{DecodeFlags, TargetFormat, Transcoder, VideoState};

use rayon::prelude::*;

use super::container::Container;
use crate::limits::{self, at_most};
use crate::texture::Channel::{G, One, R};
use crate::texture::{Data, Description, Error, Format, Shape, Texture};

/// The color models of the data format descriptor.
#[derive(Clone, Copy, PartialEq)]
enum Model {
    Etc1s = 163,
    Uastc = 166,
    UastcHdr = 167,
    UastcHdr6x6 = 168,
    Xuastc = 169,
}

pub(super) struct Basis {
    model: Model,
    target: Format,
    /// Which decoded channel is the green of a two-channel target.
    green: usize,
}

impl Basis {
    pub fn of(file: &Container) -> Option<Self> {
        use Model::*;
        let number = file.model?.value();
        let model =
            [Etc1s, Uastc, UastcHdr, UastcHdr6x6, Xuastc].into_iter().find(|&model| model as u8 == number)?;

        // ETC1S calls RRR 3 and GGG 4. UASTC calls RRR 4, RRRG 5 and RG 6.
        let (target, green) = match (model, file.channels.as_slice()) {
            (Etc1s, [3]) | (Uastc, [4]) => (Format::BC4, 0),
            (Etc1s, [3, 4]) | (Uastc, [5]) => (Format::BC5, 3),
            (Uastc, [6]) => (Format::BC5, 1),
            (UastcHdr | UastcHdr6x6, _) => (Format::BC6H, 0),
            _ => (Format::BC7, 0),
        };
        Some(Self { model, target, green })
    }

    pub fn name(&self) -> &'static str {
        match self.model {
            Model::Etc1s => "ETC1S",
            Model::Uastc => "UASTC",
            Model::UastcHdr => "UASTC_HDR_4x4",
            Model::UastcHdr6x6 => "UASTC_HDR_6x6",
            Model::Xuastc => "XUASTC",
        }
    }

    pub fn transcode(
        &self,
        bytes: Vec<u8>,
        file: &Container,
        shape: Shape,
        about: &mut Description,
    ) -> Result<Texture, Error> {
        shape.check(self.target)?;
        let blocks = match self.model {
            // These have BC7's block size, so its row of the table lays them out.
            Model::Uastc | Model::UastcHdr => {
                self.blocks(&file.read_levels(bytes, Format::BC7.named(self.name()), shape)?)
            }
            _ if shape.size.z > 1 => return about.refuse(format!("{} volume", self.name())),
            _ => {
                at_most(
                    "the longest side of a Basis texture",
                    shape.size.max_element() as usize,
                    limits::BASIS_STREAM_SIDE,
                )?;
                self.streams(bytes, shape)
            }
        };
        let blocks = blocks.ok_or_else(|| {
            Error::Damaged(format!("its {} data does not decode to an image of its size", self.name()))
        })?;
        let mut texture = Texture::packed(self.target, shape, Data::Bytes(blocks));
        if self.target == Format::BC4 {
            texture.swizzle = [R, R, R, One];
        }
        // A swizzle such as "ra01" was written for the RRRG that other transcoding targets give.
        let reads_alpha = about.metadata.get("KTXswizzle").is_some_and(|it| it.contains('a') && it != "rgba");
        if self.green == 3 && reads_alpha {
            texture.swizzle = [R, R, R, G];
        }
        Ok(texture)
    }

    /// UASTC blocks stand alone, so one image spreads over all cores.
    fn blocks(&self, source: &Texture) -> Option<Vec<u8>> {
        let mut blocks = vec![0; source.shape().bytes(self.target)];
        let mut rest = blocks.as_mut_slice();
        for (mip, layer, face) in source.shape().surfaces() {
            let out = rest.split_off_mut(..self.target.surface_bytes(source.mip_size(mip)))?;
            let pairs = source.surface(mip, layer, face).as_chunks().0.par_iter();
            pairs.zip(out.par_chunks_mut(self.target.block.bytes as usize)).with_min_len(256).try_for_each(
                |(block, out)| {
                    match self.target.channels {
                        1 => out.copy_from_slice(&transcode_uastc_to_bc4(block, true, 0)?),
                        2 => out.copy_from_slice(&transcode_uastc_to_bc5(block, true, 0, self.green)?),
                        3 => basisu::uastc_hdr::transcode_bc6h(block, 1, 1, out)?,
                        _ => out.copy_from_slice(&transcode_uastc_to_bc7(block)?),
                    }
                    Some(())
                },
            )?;
        }
        Some(blocks)
    }

    /// Each image is one entropy-coded stream.
    fn streams(&self, mut bytes: Vec<u8>, shape: Shape) -> Option<Vec<u8>> {
        // The transcoder refuses the zeros that mean a 1D texture and a single mip.
        let mut header = ktx2::Header::from_bytes(bytes.first_chunk()?).ok()?;
        (header.pixel_height, header.pixel_depth, header.level_count) = (shape.size.y, 0, shape.mips);
        // It also reads past the end of keys and values that stop short of a whole word.
        let keys = &mut header.index;
        let excess = keys.kvd_byte_offset.wrapping_add(keys.kvd_byte_length) % 4;
        keys.kvd_byte_length = keys.kvd_byte_length.saturating_sub(excess);
        *bytes.first_chunk_mut()? = header.as_bytes();
        if self.model == Model::Etc1s && super::overrun::is_overrun(&bytes) {
            return None;
        }
        let transcoder = Transcoder::new(&bytes).ok()?;
        let target = [TargetFormat::Bc4R, TargetFormat::Bc5Rg, TargetFormat::Bc6h, TargetFormat::Bc7Rgba];
        let target = target[self.target.channels as usize - 1];
        let surfaces: Vec<_> = shape.surfaces().collect();
        let images: Result<Vec<_>, _> = if transcoder.is_video() && shape.faces == 1 {
            let mut previous = VideoState::new();
            let frame = |(mip, frame, _)| {
                transcoder.transcode_video_frame(&mut previous, mip, frame, target, DecodeFlags::NONE)
            };
            surfaces.into_iter().map(frame).collect()
        } else {
            let image =
                |(mip, layer, face)| transcoder.transcode_image(mip, layer, face, target, DecodeFlags::NONE);
            surfaces.into_par_iter().map(image).collect()
        };
        Some(images.ok()?.concat()).filter(|blocks| blocks.len() == shape.bytes(self.target))
    }
}
