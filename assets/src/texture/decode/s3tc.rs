//! BC1 to BC3. Palettes are rounded once, from the exact values that the specification gives.

type Tile = [[u8; 4]; 16];

pub(super) fn bc1(block: &[u8]) -> Tile {
    colors(block, true)
}

pub(super) fn bc2(block: &[u8]) -> Tile {
    let alphas = word(block);
    with_alpha(colors(&block[8..], false), |i| (alphas >> (4 * i) & 15) as u8 * 17)
}

pub(super) fn bc3(block: &[u8]) -> Tile {
    let (a, b) = (u32::from(block[0]), u32::from(block[1]));
    let mix = |step: u32, steps: u32| (a * (steps - step) + b * step + steps / 2) / steps;
    let palette = match a > b {
        true => [a, b, mix(1, 7), mix(2, 7), mix(3, 7), mix(4, 7), mix(5, 7), mix(6, 7)],
        false => [a, b, mix(1, 5), mix(2, 5), mix(3, 5), mix(4, 5), 0, 255],
    };
    let indices = word(block) >> 16;
    with_alpha(colors(&block[8..], false), |i| palette[(indices >> (3 * i) & 7) as usize] as u8)
}

fn word(block: &[u8]) -> u64 {
    block.first_chunk().map_or(0, |bytes| u64::from_le_bytes(*bytes))
}

fn with_alpha(mut tile: Tile, alpha: impl Fn(usize) -> u8) -> Tile {
    tile.iter_mut().enumerate().for_each(|(i, texel)| texel[3] = alpha(i));
    tile
}

fn colors(block: &[u8], may_cut_out: bool) -> Tile {
    let word = word(block);
    let (a, b) = (word as u32 & 0xffff, word as u32 >> 16);
    // The color `sixths` of the way from `a` to `b`.
    let mix = |sixths: u32| {
        let channel = |shift: u32, top: u32| {
            let sum = (a >> shift & top) * (6 - sixths) + (b >> shift & top) * sixths;
            ((sum * 255 + 3 * top) / (6 * top)) as u8
        };
        [channel(11, 31), channel(5, 63), channel(0, 31), 255]
    };
    let palette = if may_cut_out && a <= b {
        [mix(0), mix(6), mix(3), [0; 4]]
    } else {
        [mix(0), mix(6), mix(2), mix(4)]
    };
    std::array::from_fn(|i| palette[(word >> (32 + 2 * i) & 3) as usize])
}
