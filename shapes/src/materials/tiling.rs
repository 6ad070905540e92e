//! Division of a surface into boards or tiles at true scale.

/// The discriminant is the index in `tiling.glsl`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TilingLayout {
    Seamless,
    Boards,
    Herringbone,
    Tiles,
}

/// Declares each constant for Rust, and all of them for GLSL in `TILING_CONSTANTS_GLSL`.
macro_rules! define_shared_constants {
    ($($(#[$doc:meta])* $name:ident = $value:literal;)*) => {
        $($(#[$doc])* pub const $name: f32 = $value;)*
        pub const TILING_CONSTANTS_GLSL: &str =
            concat!($("const float ", stringify!($name), " = ", stringify!($value), ";\n",)*);
    };
}

define_shared_constants! {
    BOARD_LENGTH_M = 1.9;
    BOARD_WIDTH_M = 0.17;
    HERRINGBONE_WIDTH_M = 0.11;
    /// Length over width of a herringbone board.
    HERRINGBONE_ASPECT = 5.0;
    FLOOR_TILE_SIZE_M = 0.3;
    WALL_TILE_SIZE_M = 0.15;
    /// Half the width of a joint.
    BOARD_JOINT_M = 0.0011;
    TILE_JOINT_M = 0.0028;
    /// Brightness of a joint, relative to the finish's color.
    BOARD_JOINT_TONE = 0.33;
    TILE_JOINT_TONE = 1.3;
    /// Range of brightness from one board or tile to the next.
    BOARD_TONE_RANGE = 0.25;
    TILE_TONE_RANGE = 0.12;
}
