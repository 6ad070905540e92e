//! What differs between two buildings. Walls and openings are matched by position, since edits split and merge ids.

use alcove_scene::{Home, Id, Item, Kind, WallKind};
use glam::DVec2;

use crate::{
    Plan,
    layout::spans::{WallSpan, subtract_spans},
    plan::{OpeningShape, WallShape},
    primitives::{
        polygon::{Bounds, find_closest_on_segment},
        rings::clip_ring,
    },
};

/// A wall, opening or fixture that moved less than this many mm was measured again, and not rebuilt.
pub(super) const SAME_POSITION_MM: f64 = 30.0;
/// Partitions are thinner than this many mm.
const MIN_BEARING_THICKNESS_MM: f64 = 150.0;

/// A length of wall that only one of two buildings has.
#[derive(Clone, Debug)]
pub struct WallSection<'a> {
    pub wall: &'a WallShape,
    pub polygon: Vec<DVec2>,
    pub length: f64,
    /// Of one face, in mm², net of openings.
    pub area: f64,
}

/// What one building has and another lacks.
#[derive(Clone, Debug, Default)]
pub struct BuildingDifference<'a> {
    pub walls: Vec<WallSection<'a>>,
    /// Each with whether the other building has a wall there.
    pub openings: Vec<(&'a OpeningShape, bool)>,
    /// Fixtures, and the lights that are wired in.
    pub fixtures: Vec<(&'a Id, &'a Item)>,
}

impl WallShape {
    pub fn measure_thickness(&self) -> f64 {
        (self.faces[1][0] - self.faces[0][0]).dot(self.get_direction().perp()).abs()
    }

    fn get_direction(&self) -> DVec2 {
        (self.line[1] - self.line[0]).normalize_or_zero()
    }

    /// Whether it is an outside wall or thicker than a partition, so that it may carry a load.
    pub fn may_bear_load(&self) -> bool {
        let is_outside = self.rooms[0].is_some() != self.rooms[1].is_some();
        self.kind == WallKind::Solid && (is_outside || self.measure_thickness() >= MIN_BEARING_THICKNESS_MM)
    }
}

/// Whether `kind` is wired into the building.
pub fn is_wired(kind: Kind) -> bool {
    kind.is_electrical_point() || kind.is_ceiling_mounted() || kind == Kind::WallLight
}

/// The intervals along `wall` on which `other_plan` has a wall of the same kind.
fn list_shared_spans(wall: &WallShape, other_plan: &Plan) -> Vec<WallSpan> {
    let (direction, bounds) = (wall.get_direction(), Bounds::from_points(wall.line));
    let to_local =
        |point: DVec2| DVec2::new(direction.dot(point - wall.line[0]), direction.perp_dot(point - wall.line[0]));
    let candidates = other_plan.walls.iter().filter(|other| {
        Bounds::from_points(other.line).is_near(&bounds, SAME_POSITION_MM)
            && other.level == wall.level
            && other.kind == wall.kind
    });
    let collinear = candidates.map(|other| other.line.map(to_local));
    let collinear = collinear.filter(|ends| ends.iter().all(|end| end.y.abs() <= SAME_POSITION_MM));
    collinear.map(|[start, end]| WallSpan { from: start.x.min(end.x), to: start.x.max(end.x) }).collect()
}

fn list_unmatched_sections<'a>(plan: &Plan, wall: &'a WallShape, other_plan: &Plan) -> Vec<WallSection<'a>> {
    let (direction, wall_length) = (wall.get_direction(), wall.line[0].distance(wall.line[1]));
    let get_offset = |point: DVec2| direction.dot(point - wall.line[0]);
    let mut spans = subtract_spans(wall_length, list_shared_spans(wall, other_plan));
    spans.retain(|span| span.get_length() > SAME_POSITION_MM);
    let to_section = |span: WallSpan| {
        // A section that reaches an end of the wall keeps that end's joint.
        let from = if span.from > 0.0 { span.from } else { -1e7 };
        let to = if span.to < wall_length { span.to } else { 1e7 };
        let polygon = clip_ring(&clip_ring(&wall.polygon, &|at| get_offset(at) - from), &|at| to - get_offset(at));
        let measure_overlap = |ends: [DVec2; 2]| (get_offset(ends[1]).min(to) - get_offset(ends[0]).max(from)).max(0.0);
        let length = measure_overlap(wall.faces[0]).midpoint(measure_overlap(wall.faces[1]));
        let openings = plan.openings.iter().filter(|opening| opening.wall == wall.id);
        let holes: f64 =
            openings.map(|it| measure_overlap(it.ends) * f64::from(it.top.min(wall.height) - it.sill).max(0.0)).sum();
        WallSection { wall, polygon, length, area: (length * f64::from(wall.height) - holes).max(0.0) }
    };
    spans.into_iter().map(to_section).collect()
}

/// Whether `after` lacks part of a wall of `before` that may carry a load.
pub fn removes_bearing_wall(before: &Plan, after: &Plan) -> bool {
    let mut changed = before.walls.iter().filter(|wall| after.get_wall(&wall.id) != Some(wall));
    changed.any(|wall| wall.may_bear_load() && !list_unmatched_sections(before, wall, after).is_empty())
}

/// Whether two openings are the same hole in a wall.
pub(super) fn is_same_hole(one: &OpeningShape, other: &OpeningShape) -> bool {
    let is_close = |a: f64, b: f64| (a - b).abs() <= SAME_POSITION_MM;
    let offset = other.get_center() - one.get_center();
    one.level == other.level
        && offset.dot(one.get_normal()).abs() <= one.thickness.max(other.thickness) / 2.0
        && is_close(offset.perp_dot(one.get_normal()), 0.0)
        && is_close(one.get_width(), other.get_width())
        && is_close(one.sill.into(), other.sill.into())
        && is_close(one.top.into(), other.top.into())
}

pub(super) fn has_same_direction(one: &Item, other: &Item) -> bool {
    one.get_front_direction().dot(other.get_front_direction()) > 0.99
}

pub(super) fn is_same_fixture(one: &Item, other: &Item) -> bool {
    (one.kind, one.size, &one.level) == (other.kind, other.size, &other.level)
        && one.at.to_vec2().distance(other.at.to_vec2()) <= SAME_POSITION_MM
        && has_same_direction(one, other)
        && one.shape == other.shape
}

impl<'a> BuildingDifference<'a> {
    /// What `home` has and `other` lacks. From the baseline that is the demolition, and toward it the new work.
    pub(super) fn new((home, plan): (&'a Home, &'a Plan), (other, other_plan): (&Home, &Plan)) -> Self {
        let walls = plan.walls.iter().filter(|wall| wall.kind != WallKind::Divider);
        let has_other_wall = |opening: &OpeningShape| {
            let center = opening.get_center();
            other_plan.walls.iter().any(|wall| {
                let distance = find_closest_on_segment(wall.line, center).distance(center);
                wall.kind != WallKind::Divider
                    && wall.level == opening.level
                    && distance <= opening.thickness / 2.0 + SAME_POSITION_MM
                    && wall.get_direction().dot(opening.get_normal()).abs() < 0.1
            })
        };
        let openings = plan.openings.iter().filter(|opening| {
            !other_plan.openings.iter().any(|other| other.kind == opening.kind && is_same_hole(opening, other))
        });
        let fixtures = home.items.iter().filter(|(_, item)| item.kind.is_fixture() || is_wired(item.kind));
        Self {
            walls: walls.flat_map(|wall| list_unmatched_sections(plan, wall, other_plan)).collect(),
            openings: openings.map(|opening| (opening, has_other_wall(opening))).collect(),
            fixtures: fixtures.filter(|(_, item)| !other.items.values().any(|it| is_same_fixture(item, it))).collect(),
        }
    }
}
