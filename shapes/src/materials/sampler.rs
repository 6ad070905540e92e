//! Evaluates a finish at a point of a surface, on the CPU.

use std::{
    array,
    f32::consts::{FRAC_1_SQRT_2, SQRT_2},
    sync::LazyLock,
};

use alcove_scene::{Color, SurfaceFinish};
use glam::{Vec2, Vec3, Vec3Swizzles, vec2, vec3};

use super::{
    MaterialProperties, get_material_properties,
    pattern_map::{PatternMap, hash_cell, split_integer_and_fraction},
    tiling::*,
};
use crate::color::to_linear_rgb;

const MAX_ALBEDO: f32 = 0.95;
/// Boards and tiles repeat after these counts, so that one texture holds them all.
const BOARD_PERIOD: [i32; 2] = [2, 16];
const HERRINGBONE_PERIOD: i32 = 3 * HERRINGBONE_ASPECT as i32;
const TILE_PERIOD: i32 = 8;
/// Slope of the bevel beside a joint.
const JOINT_SLOPE: f32 = 0.5;
/// Largest slope of a whole board or tile, which breaks up reflections.
const MAX_TILT: f32 = 0.008;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SurfaceSample {
    /// In linear light.
    pub albedo: Vec3,
    pub roughness: f32,
    /// The derivative of the surface's height with respect to u and v.
    pub slope: Vec2,
}

/// A point within one board or tile.
struct TilePoint {
    /// With the grain along x.
    local: Vec2,
    size: Vec2,
    id: [i32; 2],
    /// The directions of the tile's x and y in uv.
    axes: [Vec2; 2],
}

fn locate_in_grid(uv: Vec2, size: Vec2, [columns, rows]: [i32; 2], is_staggered: bool) -> TilePoint {
    let (row, across) = split_integer_and_fraction(uv.y / size.y);
    let row = row.rem_euclid(rows);
    let stagger = if is_staggered { row as f32 * 0.618 } else { 0.0 };
    let (column, along) = split_integer_and_fraction(uv.x / size.x + stagger);
    TilePoint { local: vec2(along, across) * size, size, id: [column.rem_euclid(columns), row], axes: Vec2::AXES }
}

fn locate_in_herringbone(uv: Vec2) -> TilePoint {
    const ASPECT: i32 = HERRINGBONE_ASPECT as i32;
    let at = vec2(uv.x + uv.y, uv.y - uv.x) * (FRAC_1_SQRT_2 / HERRINGBONE_WIDTH_M);
    let ((column, right), (row, down)) = (split_integer_and_fraction(at.x), split_integer_and_fraction(at.y));
    let [sum, difference] = [column.wrapping_add(row), column.wrapping_sub(row)]
        .map(|diagonal| diagonal.rem_euclid(2 * HERRINGBONE_PERIOD));
    let step = difference % (2 * ASPECT);
    let back = 2 * ASPECT - 1 - step;
    let (rising, falling) = (vec2(FRAC_1_SQRT_2, FRAC_1_SQRT_2), vec2(-FRAC_1_SQRT_2, FRAC_1_SQRT_2));
    let (local, id, axes) = if step < ASPECT {
        (vec2(step as f32 + right, down), [sum - step, difference - step], [rising, falling])
    } else {
        (vec2(back as f32 + down, right), [sum - back, difference + back], [falling, rising])
    };
    TilePoint {
        local: local * HERRINGBONE_WIDTH_M,
        size: vec2(HERRINGBONE_ASPECT, 1.0) * HERRINGBONE_WIDTH_M,
        id: id.map(|diagonal| diagonal.rem_euclid(2 * HERRINGBONE_PERIOD)),
        axes,
    }
}

/// A finish, prepared for sampling. The first one of each pattern builds that pattern's texture.
#[derive(Clone, Copy)]
pub struct SurfaceSampler {
    properties: MaterialProperties,
    color: Vec3,
    /// `None` for a material without a pattern.
    map: Option<&'static PatternMap>,
}

impl SurfaceSampler {
    pub fn new(finish: SurfaceFinish) -> Self {
        static LINEAR: LazyLock<[f32; 256]> =
            LazyLock::new(|| array::from_fn(|blue| to_linear_rgb(Color(blue as u32))[2]));
        let properties = get_material_properties(finish.material);
        Self {
            properties,
            color: finish.color.to_rgb().map(|channel| LINEAR[usize::from(channel)]).into(),
            map: (properties.pattern_contrast > 0.0).then(|| PatternMap::get_or_build(properties.pattern)),
        }
    }

    pub fn properties(&self) -> &MaterialProperties {
        &self.properties
    }

    /// The finish's color in linear light, without its pattern.
    pub fn color(&self) -> Vec3 {
        self.color
    }

    /// The albedo averaged over a large area.
    pub fn mean_albedo(&self) -> Vec3 {
        let tone = self.map.map_or(Vec3::ZERO, PatternMap::get_mean_tone);
        (self.color * (1.0 + tone * self.properties.pattern_contrast)).min(Vec3::splat(MAX_ALBEDO))
    }

    /// The size in meters after which a floor of this finish repeats exactly.
    pub fn get_period_m(&self) -> Vec2 {
        match self.properties.tiling {
            TilingLayout::Seamless => Vec2::splat(self.properties.pattern_size_m),
            TilingLayout::Boards => {
                vec2(BOARD_LENGTH_M * BOARD_PERIOD[0] as f32, BOARD_WIDTH_M * BOARD_PERIOD[1] as f32)
            }
            TilingLayout::Herringbone => Vec2::splat(HERRINGBONE_WIDTH_M * SQRT_2 * HERRINGBONE_PERIOD as f32),
            TilingLayout::Tiles => Vec2::splat(FLOOR_TILE_SIZE_M * TILE_PERIOD as f32),
        }
    }

    /// The surface at `uv_m`, averaged over `footprint_m`. `is_upright` selects wall tiles instead of floor tiles.
    #[inline]
    pub fn sample(&self, uv_m: Vec2, footprint_m: f32, is_upright: bool) -> SurfaceSample {
        let relative = self.sample_relative(uv_m, footprint_m, is_upright);
        SurfaceSample { albedo: (self.color * relative.albedo).min(Vec3::splat(MAX_ALBEDO)), ..relative }
    }

    /// As `sample`, with the albedo as a multiple of the finish's color.
    #[inline]
    pub fn sample_relative(&self, uv_m: Vec2, footprint_m: f32, is_upright: bool) -> SurfaceSample {
        let tile = match self.properties.tiling {
            TilingLayout::Seamless => return self.sample_pattern(uv_m, footprint_m),
            TilingLayout::Boards => locate_in_grid(uv_m, vec2(BOARD_LENGTH_M, BOARD_WIDTH_M), BOARD_PERIOD, true),
            TilingLayout::Herringbone => locate_in_herringbone(uv_m),
            TilingLayout::Tiles => {
                let size = if is_upright { WALL_TILE_SIZE_M } else { FLOOR_TILE_SIZE_M };
                locate_in_grid(uv_m, Vec2::splat(size), [TILE_PERIOD; 2], false)
            }
        };
        let (joint_m, joint_tone, tone_range) = match self.properties.tiling {
            TilingLayout::Tiles => (TILE_JOINT_M, TILE_JOINT_TONE, Vec3::splat(TILE_TONE_RANGE)),
            _ => (BOARD_JOINT_M, BOARD_JOINT_TONE, BOARD_TONE_RANGE * vec3(0.8, 1.0, 1.24)),
        };
        let random = hash_cell(tile.id[0] + 17, tile.id[1] + 17);
        let grain = self.sample_pattern(tile.local + random.xy() * 7.0, footprint_m);
        let (to_edge, blur) = (tile.local.min(tile.size - tile.local), joint_m.max(footprint_m));
        let coverage = (1.0 - to_edge / (blur * 1.2)).max(Vec2::ZERO) * (1.6 * joint_m / blur).min(1.0);
        let in_joint = coverage.max_element();
        let bevel = coverage * (tile.size / 2.0 - tile.local).signum() * JOINT_SLOPE;
        let slope = grain.slope + bevel + (random.yx() * 2.0 - 1.0) * MAX_TILT;
        let tone = (1.0 + (random.z - 0.5) * tone_range).lerp(joint_tone * vec3(1.05, 1.0, 0.95), in_joint);
        SurfaceSample {
            albedo: grain.albedo * tone,
            roughness: grain.roughness + (1.0 - grain.roughness) * in_joint,
            slope: tile.axes[0] * slope.x + tile.axes[1] * slope.y,
        }
    }

    #[inline]
    fn sample_pattern(&self, uv_m: Vec2, footprint_m: f32) -> SurfaceSample {
        let MaterialProperties { pattern_size_m, pattern_contrast, relief_m, roughness, .. } = self.properties;
        let repeats_per_meter = pattern_size_m.recip();
        let texel = self.map.map(|map| map.sample(uv_m * repeats_per_meter, footprint_m * repeats_per_meter));
        let texel = texel.unwrap_or_default();
        SurfaceSample {
            albedo: 1.0 + texel.tone * pattern_contrast,
            roughness,
            slope: texel.gradient * (relief_m * repeats_per_meter),
        }
    }
}
