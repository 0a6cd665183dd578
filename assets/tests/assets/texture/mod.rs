//! Texture files that these tests write themselves, and the public corpus.

pub mod corpus;
pub mod damage;
mod dds;
mod difference;
mod formats;
mod ktx;
mod pictures;
pub mod write;

use sconce_assets::texture::Texture;

/// The first slice of a surface, as a PNG would hold it.
fn rgba8(texture: &Texture, mip: u32, layer: u32, face: u32) -> Vec<[u8; 4]> {
    let pixels = texture.stored(texture.pixels(mip, layer, face, 0).unwrap());
    pixels.texels.iter().map(|texel| texel.to_array().map(|value| (value * 255.0).round() as u8)).collect()
}

fn refusal(file: Vec<u8>) -> String {
    Texture::decode(file).unwrap_err().to_string()
}
