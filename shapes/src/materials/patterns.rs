//! Tileable patterns, as lists of layers. `patterns.frag` and `pattern_map` interpret the same lists.

/// Procedural texture that modulates a finish's color. The discriminant indexes `PATTERNS`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TexturePattern {
    Wood,
    Mottle,
    Terrazzo,
    Veins,
    Weave,
    Loops,
    Cane,
}

pub const PATTERN_COUNT: u32 = TexturePattern::Cane as u32 + 1;
/// Side of a pattern's texture in texels.
pub const PATTERN_SIZE: u32 = 512;

/// What a layer does to a pattern's tone, where 0 leaves a color unchanged. The discriminant is the case in
/// `patterns.frag`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LayerOperation {
    /// Adds value noise.
    Noise,
    /// Adds value noise to the phase of later lines.
    Warp,
    /// Adds value noise to the strength of later lines.
    Fade,
    /// Adds lines with one soft and one sharp side, as of growth rings.
    Rings,
    /// Adds thin symmetric lines.
    Lines,
    /// Scatters angular chips of four colors. The amount is their largest radius, in cells.
    Chips,
    /// Adds a dome for each Voronoi cell.
    Domes,
    /// Adds a plain weave, whose threads pass over and under each other.
    Threads,
    /// Adds a round hole in each cell.
    Holes,
    /// Scales the tone so far by more in blue than in red, so that dark grain is warmer.
    Warm,
}

/// An operation, its number of cells along u and v, and its amount.
pub type PatternLayer = (LayerOperation, [u8; 2], f32);

#[rustfmt::skip]
pub const PATTERNS: [&[PatternLayer]; PATTERN_COUNT as usize] = {
    use LayerOperation::*;
    [
        &[
            (Warp, [2, 9], 2.6), (Warp, [5, 23], 0.5), (Fade, [3, 12], 0.6), (Rings, [0, 46], -0.17),
            (Noise, [1, 17], 0.09), (Noise, [3, 70], 0.06), (Noise, [22, 250], 0.07), (Warm, [1, 1], 0.17),
        ],
        &[
            (Noise, [4, 4], 0.15), (Noise, [8, 8], 0.105), (Noise, [16, 16], 0.07), (Noise, [32, 32], 0.05),
            (Noise, [64, 64], 0.036), (Noise, [170, 170], 0.025),
        ],
        &[(Noise, [200, 200], 0.05), (Chips, [64, 64], 0.24), (Chips, [26, 26], 0.24)],
        &[
            (Warp, [3, 3], 0.9), (Warp, [6, 6], 0.5), (Warp, [12, 12], 0.27), (Warp, [24, 24], 0.15),
            (Warp, [48, 48], 0.08), (Fade, [5, 5], 0.85), (Lines, [2, 4], -0.14), (Noise, [3, 3], 0.06),
            (Noise, [12, 12], 0.03), (Noise, [90, 90], 0.015),
        ],
        &[
            (Noise, [14, 190], 0.12), (Noise, [190, 14], 0.12), (Noise, [4, 45], 0.05), (Noise, [45, 4], 0.05),
            (Threads, [64, 64], 0.09),
        ],
        &[(Domes, [72, 72], 0.55), (Noise, [19, 19], 0.06)],
        &[(Threads, [44, 44], 0.08), (Noise, [6, 60], 0.06), (Holes, [22, 22], -0.75), (Warm, [1, 1], 0.1)],
    ]
};
