//! Distances between items, openings, walls and rooms.

use std::f64::consts::FRAC_1_SQRT_2;

use alcove_scene::{CONTACT_TOLERANCE_MM, Id};
use glam::DVec2;

use crate::{
    layout::{Layout, PlacedItem, collision::has_vertical_overlap},
    plan::WallRun,
    primitives::{
        convex::{self, ConvexPolygon, SeparationSegment},
        sorting::CompactSort,
        strip::{EdgeStrip, ItemSide, StripOverlap},
    },
};

/// Maximum side gap in mm that is measured.
const MAX_GAP_MM: f64 = 12_000.0;

#[derive(Clone, Debug)]
pub enum MeasureTarget {
    /// An item, an opening, a wall or a room.
    Id(Id),
    Run(WallRun),
}

/// The shortest segment on the plan between two targets. `None` if either has no shape or their levels differ.
pub fn measure_distance(layout: &Layout, from: &MeasureTarget, to: &MeasureTarget) -> Option<SeparationSegment> {
    let gap = convex::find_min_gap(&get_convex_parts(layout, from)?, &get_convex_parts(layout, to)?);
    gap.filter(|_| get_level(layout, from) == get_level(layout, to))
}

fn get_level<'a>(layout: &'a Layout, target: &MeasureTarget) -> Option<&'a Id> {
    let id = match target {
        MeasureTarget::Id(id) => id,
        MeasureTarget::Run(run) => run.walls.first()?,
    };
    let plan = layout.plan();
    let building_level =
        plan.get_wall(id).map(|wall| &wall.level).or(plan.get_opening(id).map(|opening| &opening.level));
    building_level
        .or(plan.get_room(id).map(|room| &room.level))
        .or(layout.get_item(id).map(|placed| &placed.item.level))
}

pub fn get_convex_parts(layout: &Layout, target: &MeasureTarget) -> Option<Vec<ConvexPolygon>> {
    let id = match target {
        MeasureTarget::Id(id) => id,
        MeasureTarget::Run(run) => return Some(vec![ConvexPolygon::new(vec![run.start, run.end])]),
    };
    let plan = layout.plan();
    if let Some(opening) = plan.get_opening(id) {
        let ([start, end], half) = (opening.ends, opening.get_normal() * opening.thickness / 2.0);
        return Some(vec![ConvexPolygon::new(vec![start - half, end - half, end + half, start + half])]);
    }
    if let Some(wall) = plan.get_wall(id) {
        return Some(convex::decompose_polygon(if wall.polygon.is_empty() { &wall.line } else { &wall.polygon }));
    }
    layout
        .get_item(id)
        .map(|placed| placed.parts.clone())
        .or_else(|| plan.get_room(id).map(|room| convex::decompose_polygon(&room.outer)))
}

/// The distance that an item can translate in one direction before contact.
#[derive(Clone, Debug, PartialEq)]
pub struct SideGap {
    pub gap: SeparationSegment,
    /// The unit vector from the item toward the obstacle.
    pub direction: DVec2,
    /// The id of the obstacle: an item or a wall.
    pub target_id: Id,
}

/// The gap from each side of an item to the nearest wall or neighbor. It is negative where the item penetrates a wall.
pub fn measure_side_gaps(layout: &Layout, placed: &PlacedItem) -> Vec<SideGap> {
    let is_neighbor = |other: &&PlacedItem| {
        other.space == placed.space
            && other.id != placed.id
            && has_vertical_overlap(&placed.item, &other.item)
            && convex::find_max_penetration(&placed.parts, &other.parts) <= CONTACT_TOLERANCE_MM
    };
    let neighbors: Vec<_> =
        layout.iter_items_near(&placed.item.level, placed.bounds, MAX_GAP_MM).filter(is_neighbor).collect();
    let penetrated: Vec<_> = (layout.get_faces(placed.space).iter())
        .filter(|face| {
            convex::find_max_penetration(&placed.parts, std::slice::from_ref(&face.segment)) > CONTACT_TOLERANCE_MM
        })
        .map(|face| &face.run)
        .collect();
    // A wall that the item penetrates limits only the side that faces it, although it also crosses the adjacent strips.
    let is_penetrated = |obstacle: &ObstacleRef| matches!(obstacle, ObstacleRef::Wall(run) if penetrated.contains(run));
    let side = |item_side: ItemSide| {
        let strip = EdgeStrip::from_item_side(&placed.item, item_side, MAX_GAP_MM);
        let direction = strip.get_outward_normal();
        if let Some(run) = penetrated.iter().find(|run| run.get_inward_normal().dot(direction) < -FRAC_1_SQRT_2) {
            let depth = run.start.dot(run.get_inward_normal())
                - convex::project_points(&placed.outline, run.get_inward_normal()).0;
            let (distance, edge) =
                (depth / run.get_inward_normal().dot(direction), strip.to_plan(strip.width / 2.0, 0.0));
            let gap = SeparationSegment { distance, ends: [edge, edge + direction * distance] };
            return Some(SideGap { gap, direction, target_id: layout.find_wall_at(run, edge)? });
        }
        let mut hits = find_intrusions(layout, placed.space, &strip, neighbors.iter().copied()).into_iter();
        let (hit, obstacle) = hits.find(|(_, obstacle)| !is_penetrated(obstacle))?;
        let gap = strip.get_gap_to(hit.nearest);
        Some(SideGap { gap, direction, target_id: obstacle.get_id(layout, gap.ends[1])? })
    };
    ItemSide::ALL.into_iter().filter_map(side).collect()
}

/// An item or a wall that limits a clearance or a route.
#[derive(Clone, Copy, Debug)]
pub(crate) enum ObstacleRef<'a> {
    Item(&'a PlacedItem),
    Wall(&'a WallRun),
}

impl ObstacleRef<'_> {
    pub fn is_furniture(self) -> bool {
        matches!(self, Self::Item(placed) if !placed.item.kind.is_fixture())
    }

    pub fn get_id(self, layout: &Layout, near: DVec2) -> Option<Id> {
        match self {
            Self::Item(placed) => Some(placed.id.clone()),
            Self::Wall(run) => layout.find_wall_at(run, near),
        }
    }
}

/// The walls of `space` and the given items that intrude into `strip`, nearest first.
pub(crate) fn find_intrusions<'a>(
    layout: &'a Layout,
    space: Option<usize>,
    strip: &EdgeStrip,
    placed_items: impl Iterator<Item = &'a PlacedItem>,
) -> Vec<(StripOverlap, ObstacleRef<'a>)> {
    let bounds = strip.get_bounds();
    // A back-facing wall is the strip's own base, or is occluded by a nearer wall.
    let walls = layout
        .get_faces(space)
        .iter()
        .filter(|face| face.run.get_inward_normal().dot(strip.get_outward_normal()) < 0.5);
    let walls = walls.map(|face| (&face.segment, ObstacleRef::Wall(&face.run)));
    let parts = placed_items.flat_map(|placed| placed.parts.iter().map(move |part| (part, ObstacleRef::Item(placed))));
    let near = walls.chain(parts).filter(|(shape, _)| shape.bounds.is_near(&bounds, CONTACT_TOLERANCE_MM));
    let mut hits: Vec<_> =
        near.filter_map(|(shape, obstacle)| Some((strip.find_intrusion(shape)?, obstacle))).collect();
    hits.sort_compact_by(|a, b| a.0.nearest.y.total_cmp(&b.0.nearest.y));
    hits
}
