//! How the picture's tones are spread, channel by channel.

use sconce_assets::texture::Pixels;

pub const BINS: usize = 96;

/// The share of the pixels in each bin, for red, green and blue; empty before the first picture.
#[derive(Default)]
pub struct Tones(pub Vec<[f32; 3]>);

impl Tones {
    pub fn of(pixels: &Pixels) -> Self {
        let (weight, mut shares) = (1.0 / pixels.texels.len() as f32, vec![[0.0; 3]; BINS]);
        for (pixel, channel) in
            pixels.texels.iter().flat_map(|pixel| (0..3).map(move |channel| (pixel, channel)))
        {
            // The picture has 256 levels, which the bins share unevenly unless each level is spread out.
            let place = pixel[channel].clamp(0.0, 1.0) * (BINS - 1) as f32;
            shares[place as usize][channel] += weight * (1.0 - place.fract());
            shares[place.ceil() as usize][channel] += weight * place.fract();
        }
        Self(shares)
    }

    /// The share of the picture in some bins.
    pub fn share(&self, bins: std::ops::Range<usize>) -> f32 {
        self.0.get(bins).into_iter().flatten().flatten().sum::<f32>() / 3.0
    }

    /// "black" or "white", if next to nothing can be made out. A window or a lamp may still show in the dark.
    pub fn washed_out(&self) -> Option<&'static str> {
        let ends =
            [("black", self.share(0..BINS / 16), 0.95), ("white", self.share(BINS - BINS / 12..BINS), 0.85)];
        ends.into_iter().find(|(_, share, most)| share > most).map(|(word, ..)| word)
    }
}

#[cfg(test)]
mod tests {
    use glam::{UVec2, Vec4};

    use super::*;

    #[test]
    fn each_channel_is_counted_apart() {
        let tones = |texels: [Vec4; 2]| Tones::of(&Pixels { size: UVec2::new(2, 1), texels: texels.into() });
        let mixed = tones([Vec4::new(1.0, 0.0, 0.0, 1.0), Vec4::new(2.0, 1.0, 0.0, 1.0)]);
        assert_eq!(
            (mixed.0[0], mixed.0[BINS - 1], mixed.washed_out()),
            ([0.0, 0.5, 1.0], [1.0, 0.5, 0.0], None)
        );
        assert_eq!(tones([Vec4::splat(0.02); 2]).washed_out(), Some("black"));
    }
}
