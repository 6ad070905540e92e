//! The colors and arrangement of cushions, bedding, books and art, which `ItemShape::decor` selects.

use alcove_scene::{Material, SurfaceFinish};

/// Scheme 0 derives its colors from the item's own.
const SCHEME_COUNT: u8 = 16;

/// For each scheme from 1: a strong color, a second color and a pale one.
const SCHEMES: [[u32; 3]; SCHEME_COUNT as usize - 1] = [
    [0xb87c5e, 0x86937a, 0xece4d4],
    [0x7b8a6e, 0xcbb693, 0xefe8da],
    [0xc99a4e, 0xa85f41, 0xe9dfcb],
    [0x6f8b9c, 0xb9c4c6, 0xf1eee8],
    [0xcfa79a, 0x8d9096, 0xefe9e2],
    [0xd3b466, 0x7f96a3, 0xeeece5],
    [0x55524d, 0xb5a284, 0xe8e0d0],
    [0x9c7357, 0xa6a58d, 0xe6dccb],
    [0xc4783a, 0x3f6563, 0xe8dcc0],
    [0xbf9136, 0x4a5f49, 0xe4d6bd],
    [0x3d5c85, 0xc48a5f, 0xf3ecdd],
    [0x3b516e, 0xc9b48e, 0xf4f2ec],
    [0x7c3f47, 0xc6a25c, 0xe8dbd0],
    [0x9a5a38, 0x4a4a4c, 0xd9d5cc],
    [0x5f6b54, 0x8a8883, 0xe2ded5],
];

/// The `decor` with the colors of `scheme` and the composition `arrangement`, which wraps around.
pub fn encode_decor(scheme: u8, arrangement: usize) -> u8 {
    scheme % SCHEME_COUNT + arrangement as u8 % SCHEME_COUNT * SCHEME_COUNT
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Decor {
    pub strong: SurfaceFinish,
    pub second: SurfaceFinish,
    pub pale: SurfaceFinish,
    /// Seeds the number and placement of the parts.
    pub arrangement: usize,
}

impl Decor {
    /// `main` is the item's own finish, which `strong` stays distinct from.
    pub fn new(decor: u8, main: SurfaceFinish) -> Self {
        let [red, green, blue] = main.color.to_rgb().map(i32::from);
        let [mut strong, mut second, pale] = match decor % SCHEME_COUNT {
            0 if red - blue > 70 => [0x86937a, 0xcbb693, 0xece4d4],
            0 if red + green + blue < 340 => [0xc9a263, 0xb9b2a4, 0xece4d4],
            0 => SCHEMES[0],
            scheme => SCHEMES[usize::from(scheme) - 1],
        };
        let [_, other_red, other_green, other_blue] = strong.to_be_bytes().map(i32::from);
        if (red - other_red).abs() + (green - other_green).abs() + (blue - other_blue).abs() < 70 {
            (strong, second) = (second, strong);
        }
        Self {
            strong: SurfaceFinish::new(Material::Linen, strong),
            second: SurfaceFinish::new(Material::Wool, second),
            pale: SurfaceFinish::new(Material::Boucle, pale),
            arrangement: usize::from(decor / SCHEME_COUNT),
        }
    }
}
