//! The openings through which the sun enters a home.

use std::sync::OnceLock;

use alcove_scene::{Home, Id, OpeningKind, WallKind};
use glam::{DVec2, DVec3};

use super::occluder::Occluder;
use crate::{Plan, plan::OpeningShape, site::is_indoors};

/// The spacing of rays across an aperture, and their greatest number along one side.
const RAY_SPACING_MM: f64 = 200.0;
const MAX_RAY_INTERVALS: f64 = 16.0;
/// A narrower strip of sunlight does not count.
const EDGE_INSET_MM: f64 = 5.0;

/// A rectangle in the middle of an outside wall.
#[derive(Clone, Debug)]
pub(super) struct Aperture {
    /// The index of the room behind it.
    pub room: usize,
    pub center: DVec3,
    pub outward: DVec2,
    /// Half of its width and of its height.
    pub half_size: DVec2,
    pub thickness: f64,
    outside_occluders: OnceLock<Vec<usize>>,
}

/// The origins of the rays through an aperture. Row 0 is the highest.
pub(super) struct RayGrid {
    first_origin: DVec3,
    column_step: DVec2,
    row_step: f64,
    pub column_count: u32,
    pub row_count: u32,
}

impl RayGrid {
    pub fn get_origin(&self, column: u32, row: u32) -> DVec3 {
        self.first_origin - (self.column_step * f64::from(column)).extend(self.row_step * f64::from(row))
    }
}

fn list_indoor_sides(home: &Home, rooms: &[Option<Id>; 2]) -> [bool; 2] {
    rooms.each_ref().map(|room| room.as_ref().is_some_and(|room| is_indoors(home, room)))
}

/// Windows, doorways and balcony doors admit light. Every other door counts as shut.
pub(super) fn admits_light(home: &Home, opening: &OpeningShape) -> bool {
    let [left, right] = list_indoor_sides(home, &opening.rooms);
    match opening.kind {
        OpeningKind::Window | OpeningKind::Opening => true,
        _ if opening.entrance || left && right => false,
        kind => kind == OpeningKind::SlidingDoor || !opening.rooms.contains(&None),
    }
}

pub(super) fn list_apertures(home: &Home, plan: &Plan) -> Vec<Aperture> {
    let create_aperture = |rooms: &[Option<Id>; 2], [from, to]: [DVec2; 2], heights: Option<[i32; 2]>, thickness| {
        let [left, right] = list_indoor_sides(home, rooms);
        let room = plan.find_room_index(rooms[usize::from(right)].as_ref().filter(|_| left != right)?)?;
        let [bottom, top] = heights.unwrap_or([0, plan.rooms[room].ceiling]).map(f64::from);
        let floor = f64::from(home.levels.get(&plan.rooms[room].level)?.elevation);
        Some(Aperture {
            room,
            center: from.midpoint(to).extend(floor + bottom.midpoint(top)),
            outward: (to - from).try_normalize()?.perp() * if left { 1.0 } else { -1.0 },
            half_size: DVec2::new(from.distance(to), top - bottom) / 2.0,
            thickness,
            outside_occluders: OnceLock::new(),
        })
    };
    let openings = plan.openings.iter().filter(|opening| admits_light(home, opening));
    let openings = openings.map(|it| create_aperture(&it.rooms, it.ends, Some([it.sill, it.top]), it.thickness));
    let open_sides = plan.walls.iter().filter(|wall| wall.kind != WallKind::Solid);
    openings.chain(open_sides.map(|wall| create_aperture(&wall.rooms, wall.line, None, 0.0))).flatten().collect()
}

impl Aperture {
    /// A grid on the part that the reveal leaves open toward `to_sun`, if there is any.
    pub fn create_ray_grid(&self, to_sun: DVec3) -> Option<RayGrid> {
        let (along, facing) = (self.outward.perp(), Some(to_sun.truncate().dot(self.outward)).filter(|it| *it > 0.0)?);
        let shift = DVec2::new(to_sun.truncate().dot(along), to_sun.z).abs() * self.thickness / 2.0 / facing;
        let half = Some(self.half_size - shift - EDGE_INSET_MM).filter(|half| half.min_element() > 0.0)?;
        let intervals = (half * 2.0 / RAY_SPACING_MM).ceil().clamp(DVec2::ONE, DVec2::splat(MAX_RAY_INTERVALS));
        let (step, [column_count, row_count]) = (half * 2.0 / intervals, intervals.to_array().map(|it| it as u32 + 1));
        let first_origin = self.center + (along * half.x).extend(half.y);
        Some(RayGrid { first_origin, column_step: along * step.x, row_step: step.y, column_count, row_count })
    }

    /// The indices of the model's `occluders` that a rising ray through it can hit.
    pub fn list_outside_occluders(&self, occluders: &[Occluder]) -> &[usize] {
        let sill = self.center - DVec3::Z * self.half_size.y;
        self.outside_occluders.get_or_init(|| {
            (0..occluders.len()).filter(|index| occluders[*index].extends_beyond(sill, self.outward)).collect()
        })
    }

    /// Whether the ray from `origin` leaves through it.
    pub fn is_crossed_by(&self, origin: DVec3, direction: DVec3) -> bool {
        let facing = direction.truncate().dot(self.outward);
        let distance = (self.center - origin).truncate().dot(self.outward) / facing;
        let offset = origin + direction * distance - self.center;
        facing > 0.0
            && distance >= 0.0
            && offset.z.abs() <= self.half_size.y
            && offset.truncate().perp_dot(self.outward).abs() <= self.half_size.x
    }
}
