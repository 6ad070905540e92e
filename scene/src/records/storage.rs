//! The doors, interior and top of a fitted cupboard. Its mesh, plan symbol, checks and parts all derive from these.

use glam::DVec2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use crate::{Item, Kind, Mm, is_default, round_to_mm};

pub const STORAGE_PLINTH_MM: Mm = 80;
pub const STORAGE_BOARD_MM: Mm = 18;
pub const STORAGE_DRAWER_HEIGHT_MM: Mm = 200;
/// The depth that a coat hanger needs behind a hinged door.
pub const MIN_HANGING_DEPTH_MM: Mm = 520;
/// The further depth that the tracks of sliding doors take.
const SLIDING_TRACK_DEPTH_MM: Mm = 60;
/// A top that falls by less than this is level.
const MAX_TRACK_FALL_MM: f64 = 10.0;
/// A longer shelf or rail sags.
const MAX_BAY_WIDTH_MM: Mm = 1000;
/// It bounds the mesh of an absurdly wide cupboard.
const MAX_BAY_COUNT: Mm = 16;
/// A wider hinged door warps.
const MAX_LEAF_WIDTH_MM: f64 = 600.0;
/// The drop of a shirt or a jacket below its rail.
const SHORT_DROP_MM: Mm = 920;
/// The highest rail that is reached from the floor: a single one, and the upper of two.
const SINGLE_RAIL_HEIGHT_MM: Mm = 1750;
const UPPER_RAIL_HEIGHT_MM: Mm = 2000;
/// From a rail to the board above it.
const RAIL_CLEARANCE_MM: Mm = 60;
const SHELF_PITCH_MM: Mm = 350;
const SHOE_SHELF_PITCH_MM: Mm = 220;
const MAX_SHELF_HEIGHT_MM: Mm = 3000;
const MAX_DRAWER_COUNT: Mm = 4;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema, VariantArray)]
#[serde(rename_all = "snake_case")]
pub enum StorageDoors {
    #[default]
    Hinged,
    Sliding,
    None,
}

/// What one bay of a fitted cupboard holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema, VariantArray)]
#[serde(rename_all = "snake_case")]
pub enum StorageContents {
    Hanging,
    DoubleHanging,
    Shelves,
    Drawers,
    Shoes,
}

/// A plane that cuts the top of a fitted cupboard, in the cupboard's own frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct StorageSlope {
    /// Its height over the cupboard's centre.
    pub height: Mm,
    /// Its rise in each metre to the right.
    pub rise_right: Mm,
    /// Its rise in each metre to the front.
    pub rise_forward: Mm,
}

/// How a `built_in_wardrobe` is fitted out.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct StorageFitOut {
    #[serde(default, skip_serializing_if = "is_default")]
    pub doors: StorageDoors,
    /// For each bay from the left, repeated if there are more bays. If empty, its size decides.
    #[serde(default, skip_serializing_if = "is_default")]
    pub contents: Vec<StorageContents>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub slopes: Vec<StorageSlope>,
    /// Whether it is drawn with its doors open.
    #[serde(default, skip_serializing_if = "is_default")]
    pub open: bool,
}

/// One vertical section of a fitted cupboard. Heights are from the cupboard's underside.
#[derive(Clone, Debug, PartialEq)]
pub struct StorageBay {
    /// Its sides, in mm to the right of the cupboard's center.
    pub left: f64,
    pub right: f64,
    /// The requested contents, or the nearest that the bay's size allows.
    pub contents: StorageContents,
    pub rail_heights: Vec<Mm>,
    pub shelf_heights: Vec<Mm>,
    /// They are stacked from the plinth.
    pub drawer_count: Mm,
}

impl StorageDoors {
    pub fn get_label(self) -> &'static str {
        ["Hinged doors", "Sliding doors", "No doors"][self as usize]
    }
}

impl StorageContents {
    pub fn get_label(self) -> &'static str {
        ["Long hanging", "Double hanging", "Shelves", "Drawers", "Shoes"][self as usize]
    }

    pub fn has_rail(self) -> bool {
        matches!(self, Self::Hanging | Self::DoubleHanging)
    }
}

impl StorageBay {
    pub fn get_width(&self) -> f64 {
        self.right - self.left
    }

    /// The number of leaves, if its doors are hinged.
    pub fn count_leaves(&self) -> u32 {
        if self.get_width() > MAX_LEAF_WIDTH_MM { 2 } else { 1 }
    }
}

impl Item {
    /// The height of its top above its underside at a point of its own frame, which is lower under a slope.
    pub fn get_height_at(&self, local: DVec2) -> f64 {
        let get_slope_height = |slope: &StorageSlope| {
            f64::from(slope.height) + local.dot(DVec2::new(slope.rise_right.into(), slope.rise_forward.into())) / 1000.0
        };
        self.shape.storage.slopes.iter().map(get_slope_height).fold(self.size.height.into(), f64::min).max(0.0)
    }

    /// Sliding doors need two panels to pass each other, and a level track above them.
    pub fn allows_sliding_doors(&self) -> bool {
        let half = DVec2::new(self.size.width.into(), self.size.depth.into()) / 2.0;
        let [left, middle, right] = [-half.x, 0.0, half.x].map(|x| self.get_height_at(half.with_x(x)));
        self.count_storage_bays() > 1 && (left - middle).abs().max((right - middle).abs()) < MAX_TRACK_FALL_MM
    }

    /// The depth that it needs for a rail, behind its doors.
    pub fn get_min_hanging_depth(&self) -> Mm {
        MIN_HANGING_DEPTH_MM
            + if self.shape.storage.doors == StorageDoors::Sliding { SLIDING_TRACK_DEPTH_MM } else { 0 }
    }

    fn count_storage_bays(&self) -> usize {
        ((self.size.width - 1) / MAX_BAY_WIDTH_MM + 1).clamp(1, MAX_BAY_COUNT) as usize
    }

    /// The bays from the left. Empty unless it is a `built_in_wardrobe`.
    pub fn list_storage_bays(&self) -> Vec<StorageBay> {
        use StorageContents::*;
        let bay_count = if self.kind == Kind::BuiltInWardrobe { self.count_storage_bays() } else { 0 };
        let contents = match &self.shape.storage.contents[..] {
            [] => &[Hanging, Drawers, DoubleHanging, Shelves],
            stated => stated,
        };
        let get_edge = |index: usize| f64::from(self.size.width) * (index as f64 / bay_count as f64 - 0.5);
        let build_bay = |index| self.build_bay(get_edge(index), get_edge(index + 1), contents[index % contents.len()]);
        (0..bay_count).map(build_bay).collect()
    }

    /// The total length of its rails. 0 unless it is a `built_in_wardrobe`.
    pub fn get_hanging_length(&self) -> Mm {
        let get_length =
            |bay: &StorageBay| (bay.get_width() - f64::from(STORAGE_BOARD_MM)) * bay.rail_heights.len() as f64;
        round_to_mm(self.list_storage_bays().iter().map(get_length).sum())
    }

    fn build_bay(&self, left: f64, right: f64, requested: StorageContents) -> StorageBay {
        use StorageContents::*;
        let get_clear_height = |y: f64| {
            let [left, right] = [left, right].map(|x| self.get_height_at(DVec2::new(x, y)));
            left.min(right) as Mm - STORAGE_BOARD_MM
        };
        // A rail runs along the middle of the depth, while a shelf or a drawer reaches the back.
        let half_depth = f64::from(self.size.depth) / 2.0;
        let shelf_limit = get_clear_height(-half_depth).min(get_clear_height(half_depth)).min(MAX_SHELF_HEIGHT_MM);
        let rail_limit = if self.size.depth < self.get_min_hanging_depth() { 0 } else { get_clear_height(0.0) };
        let max_rail_count = (rail_limit - RAIL_CLEARANCE_MM - STORAGE_PLINTH_MM) / SHORT_DROP_MM;
        let max_drawer_count = ((shelf_limit - STORAGE_PLINTH_MM) / STORAGE_DRAWER_HEIGHT_MM).min(MAX_DRAWER_COUNT);
        let contents = match requested {
            Hanging | DoubleHanging if max_rail_count < 1 => Shelves,
            DoubleHanging if max_rail_count < 2 => Hanging,
            Drawers if max_drawer_count < 1 => Shelves,
            other => other,
        };
        let get_rail_height = |max_height: Mm| max_height.min(rail_limit - RAIL_CLEARANCE_MM);
        let rail_heights = match contents {
            Hanging => vec![get_rail_height(SINGLE_RAIL_HEIGHT_MM)],
            DoubleHanging => {
                let upper = get_rail_height(UPPER_RAIL_HEIGHT_MM);
                vec![(upper + STORAGE_PLINTH_MM) / 2, upper]
            }
            _ => Vec::new(),
        };
        let drawer_count = if contents == Drawers { max_drawer_count } else { 0 };
        let pitch = if contents == Shoes { SHOE_SHELF_PITCH_MM } else { SHELF_PITCH_MM };
        let mut height = match rail_heights.last() {
            Some(rail) => rail + RAIL_CLEARANCE_MM,
            None if drawer_count > 0 => STORAGE_PLINTH_MM + drawer_count * STORAGE_DRAWER_HEIGHT_MM,
            None => STORAGE_PLINTH_MM + pitch,
        };
        let mut shelf_heights = Vec::new();
        while height + pitch / 2 <= shelf_limit {
            shelf_heights.push(height);
            height += pitch;
        }
        StorageBay { left, right, contents, rail_heights, shelf_heights, drawer_count }
    }
}
