//! A garden: a terrace and a lawn, and a fence around them. Both are outdoor rooms that dividers bound, so every
//! furnishing tool works in them.

use alcove_geometry::{
    site::{SiteFrame, placement::*},
    walls,
};
use alcove_protocol::tools::site::EditSite;
use alcove_scene::{Material, Room, RoomType, SiteFeature, SiteKind, SurfaceFinish, WallKind};
use glam::DVec2;

use super::get_side_direction;
use crate::prelude::*;

const TERRACE_DEPTH_MM: f64 = 3200.0;
const DEFAULT_GARDEN_DEPTH_MM: f64 = 9000.0;
/// A shallower garden is all terrace.
const MIN_LAWN_DEPTH_MM: f64 = 1500.0;
const MIN_GARDEN_DEPTH_MM: f64 = 1000.0;
/// A home that is higher above the street has no ground beside it.
const MAX_FLOOR_HEIGHT_MM: i32 = 1000;
/// Corners within this of the home's edge count as on it.
const EDGE_TOLERANCE_MM: f64 = 20.0;
const FENCE_GAP_MM: f64 = 150.0;
const LAWN: SurfaceFinish = SurfaceFinish::new(Material::Grass, 0x86a35c);
const DECKING: SurfaceFinish = SurfaceFinish::new(Material::Boards, 0xb59a7a);

/// Adds the rooms. Returns their ids, and the fence.
pub(super) fn add_garden(input: &EditSite, cx: &mut ToolContext) -> Result<(Vec<Id>, SiteFeature)> {
    let side = input.side.ok_or_else(|| ToolError::missing_parameter("side"))?;
    let direction = get_side_direction(&cx.home, side)
        .ok_or_else(|| ToolError::invalid_parameter("side", "be one side", "all", "Name one side, such as south."))?;
    let floor_height = cx.home.settings.site.floor_height;
    if floor_height > MAX_FLOOR_HEIGHT_MM {
        let detail = format!("The home is {} above the street.", cx.get_display_units().format_length(floor_height));
        return Err(ToolError::blocked(detail, "Put it at street level first, or add a balcony instead."));
    }
    let depth = input.depth_cm.map_or(DEFAULT_GARDEN_DEPTH_MM, |depth| depth * 10.0);
    if depth < MIN_GARDEN_DEPTH_MM {
        return Err(ToolError::invalid_parameter("depth_cm", "be at least 100", depth / 10.0, "Make it deeper."));
    }
    let (level, frame) = (cx.home.get_ground_level(), SiteFrame::from_building(&cx.plan).to_facing(direction));
    let level_walls = cx.plan.walls.iter().filter(|wall| wall.level == level);
    let corners: Vec<_> = level_walls.flat_map(|wall| wall.line).map(|point| frame.to_local(point)).collect();
    let facade = corners.iter().map(|corner| corner.y).fold(f64::MIN, f64::max);
    if facade > frame.half_size.y + MIN_GARDEN_DEPTH_MM / 2.0 {
        return Err(ToolError::blocked("That side already has a garden.", "Choose another side, or drag its edges."));
    }
    // Nothing is in front of the foremost corner on each edge, so the garden's sides cross no wall.
    let find_start = |sign: f64| {
        let edge = corners.iter().map(|corner| corner.x * sign).fold(f64::MIN, f64::max);
        corners
            .iter()
            .filter(|corner| corner.x * sign > edge - EDGE_TOLERANCE_MM)
            .max_by(|a, b| a.y.total_cmp(&b.y))
            .copied()
    };
    let no_walls = || ToolError::blocked("The ground floor has no walls for a garden to adjoin.", "Add a room first.");
    let (left, right) = find_start(-1.0).zip(find_start(1.0)).ok_or_else(no_walls)?;

    let areas = match depth >= TERRACE_DEPTH_MM + MIN_LAWN_DEPTH_MM {
        true => vec![("Terrace", DECKING, TERRACE_DEPTH_MM), ("Lawn", LAWN, depth)],
        false => vec![("Terrace", DECKING, depth)],
    };
    let (mut starts, mut ids) = ([left, right], Vec::new());
    for (name, floor, reach) in areas {
        let ends = [left, right].map(|corner| corner.with_y(facade + reach));
        for line in [[starts[0], ends[0]], ends, [ends[1], starts[1]]] {
            walls::insert_wall(&mut cx.home, &level, line.map(|point| frame.to_plan(point)), WallKind::Divider, [0, 0]);
        }
        let seed = frame.to_plan(ends[0].midpoint(ends[1]) - DVec2::Y * MIN_GARDEN_DEPTH_MM / 2.0);
        let name = walls::find_unused_room_name(&cx.home, name);
        let id = cx.home.allocate_named_id(&name);
        cx.home
            .rooms
            .insert(id.clone(), Room { floor, ..Room::new(name, level.clone(), RoomType::Balcony, seed.into()) });
        ids.push(id);
        starts = ends;
    }
    cx.normalize_draft()?;
    if ids.iter().any(|id| cx.plan.get_room(id).is_none()) {
        let detail = "The walls on that side do not close, so a garden cannot adjoin them.";
        return Err(ToolError::blocked(detail, "Join the rooms first, or choose another side."));
    }
    let (outward, end) = (DVec2::X * FENCE_GAP_MM, facade + depth + FENCE_GAP_MM);
    let fence = [left - outward, (left - outward).with_y(end), (right + outward).with_y(end), right + outward];
    let size = [input.height_cm.map_or(DEFAULT_FENCE_SIZE_MM[0], |height| height * 10.0), DEFAULT_FENCE_SIZE_MM[1]];
    Ok((ids, create_feature(SiteKind::Fence, &fence.map(|point| frame.to_plan(point)), size)))
}
