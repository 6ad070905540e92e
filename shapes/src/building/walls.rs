//! Walls with their holes and caps, railings and skirting boards.

use alcove_geometry::{
    Plan,
    plan::{OpeningShape, RoomShape, WallShape, faces::SKIRTING_HEIGHT_MM},
    primitives::{
        polygon::{Bounds, contains_point, iter_edges},
        sorting::CompactSort,
    },
};
use alcove_scene::{Home, Id, Material, Room, RoomType, SurfaceFinish, Wall, WallKind, WallSide};
use glam::{DVec2, DVec3};

use super::{BuildingPart, FACADE, JOINERY, PartRole, ROOF_THICKNESS_MM, SLAB, WALL_CAP, clip_ring};

const RAIL: SurfaceFinish = SurfaceFinish::new(Material::Paint, 0x45423d);
const HANDRAIL: SurfaceFinish = SurfaceFinish::new(Material::Wood, 0xb98d5c);
/// End faces stop this far below the cap, so that their edges do not show through it.
const CAP_INSET_MM: f64 = 4.0;
const RAILING_HEIGHT: f64 = 1000.0;
const BALUSTER_PITCH: f64 = 115.0;
const SKIRTING_THICKNESS: f64 = 14.0;

/// A vertical prism of wall: a full-height section, or the section above or below an opening.
#[derive(Clone, Debug, PartialEq)]
pub struct WallSolid {
    pub ring: Vec<DVec2>,
    pub bottom: f64,
    pub top: f64,
}

/// Splits `wall` into the prisms that remain around its openings.
pub fn split_wall_into_solids(plan: &Plan, wall: &WallShape) -> Vec<WallSolid> {
    let direction = (wall.line[1] - wall.line[0]).normalize_or_zero();
    let along = |point: DVec2| (point - wall.line[0]).dot(direction);
    let mut openings: Vec<&OpeningShape> = plan.openings.iter().filter(|opening| opening.wall == wall.id).collect();
    openings.sort_compact_by_key(|opening| opening.sill);
    let mut breaks: Vec<f64> = openings.iter().flat_map(|opening| opening.ends.map(along)).chain([-1e7, 1e7]).collect();
    breaks.sort_compact_by(f64::total_cmp);

    let mut solids = Vec::new();
    for (from, to) in breaks.iter().zip(breaks.iter().skip(1)) {
        let ring = clip_ring(&clip_ring(&wall.polygon, &|point| along(point) - from), &|point| to - along(point));
        let center = from.midpoint(*to);
        let holes =
            openings.iter().filter(|opening| along(opening.ends[0]) < center && center < along(opening.ends[1]));
        let mut bottom = 0;
        for (sill, top) in holes.map(|hole| (hole.sill.min(wall.height), hole.top)).chain([(wall.height, 0)]) {
            if sill > bottom && !ring.is_empty() {
                solids.push(WallSolid { ring: ring.clone(), bottom: bottom.into(), top: sill.into() });
            }
            bottom = bottom.max(top);
        }
    }
    solids
}

pub(super) fn add_wall(home: &Home, plan: &Plan, wall: &WallShape, slab: f64, parts: &mut Vec<BuildingPart>) {
    let rooms = || wall.rooms.iter().flatten().filter_map(|id| home.rooms.get(id));
    let mut footing = BuildingPart::new(&wall.id, PartRole::Always, 0.0);
    footing.add_outer_sides(&wall.polygon, [-slab, 0.0], &|_| SLAB);
    // This shows as the threshold of each doorway.
    let floor = rooms().min_by_key(|room| room.purpose == RoomType::Balcony).map_or(SLAB, |room| room.floor);
    footing.add_horizontal_polygon(
        &wall.polygon,
        0.0,
        DVec3::Z,
        if wall.kind == WallKind::Solid { floor } else { SLAB },
    );
    parts.push(footing);

    match wall.kind {
        WallKind::Divider => {}
        WallKind::Railing => parts.push(build_railing(wall)),
        WallKind::Solid => add_masonry(home, plan, wall, parts),
    }
}

/// Faces inside the masonry are left out, because their edges would show through it as hairlines.
fn add_masonry(home: &Home, plan: &Plan, wall: &WallShape, parts: &mut Vec<BuildingPart>) {
    let finish_of =
        |room: &Id| home.rooms.get(room).filter(|room| room.purpose != RoomType::Balcony).map(|room| room.walls);
    let joins = |other: &&WallShape| {
        let alike = (other.kind, &other.level, other.height) == (wall.kind, &wall.level, wall.height);
        alike && other.id != wall.id && other.line.iter().any(|end| wall.line.contains(end))
    };
    let joined: Vec<_> =
        plan.walls.iter().filter(joins).map(|other| (other, split_wall_into_solids(plan, other))).collect();
    let own = split_wall_into_solids(plan, wall);
    let inner = wall.rooms.iter().flatten().find_map(finish_of).unwrap_or(FACADE);
    let finish = |point: DVec2| match plan.find_room_at(&wall.level, point) {
        Some(room) => finish_of(&room.id).unwrap_or(FACADE),
        None if contains_point(&wall.polygon, point)
            || joined.iter().any(|(other, _)| contains_point(&other.polygon, point)) =>
        {
            inner
        }
        None => FACADE,
    };
    let end = |beside: &WallShape, base| {
        BuildingPart::new(&wall.id, PartRole::End { wall: wall.id.clone(), beside: beside.id.clone() }, base)
    };

    for WallSolid { ring, bottom, top } in &own {
        let mut part = BuildingPart::new(&wall.id, PartRole::Masonry(wall.id.clone()), *bottom);
        part.add_horizontal_polygon(ring, *top, DVec3::Z, WALL_CAP);
        if *bottom > 0.0 {
            part.add_horizontal_polygon(ring, *bottom, DVec3::NEG_Z, inner);
        }
        for edge @ [from, to] in iter_edges(ring) {
            let outward = (from - to).perp().normalize_or_zero();
            let probes = [0.03, 0.5, 0.97].map(|fraction| from.lerp(to, fraction) + outward * 0.05);
            let finish = finish(probes[1] + outward * 10.0);
            let covers = |solid: &&WallSolid| probes.iter().all(|probe| contains_point(&solid.ring, *probe));
            let beside = joined.iter().find(|(_, solids)| solids.iter().any(|solid| covers(&solid)));
            let room =
                plan.find_room_at(&wall.level, probes[1] + outward * 10.0).and_then(|room| home.rooms.get(&room.id));
            let room = room.filter(|room| room.purpose != RoomType::Balcony);
            let is_right = (wall.line[1] - wall.line[0]).normalize_or_zero().perp_dot(outward) > 0.5;
            let side = if is_right { WallSide::Right } else { WallSide::Left };
            let mut add_face = |heights| match home.walls.get(&wall.id).zip(room) {
                Some((record, room)) => add_finished_face(
                    &mut part,
                    record,
                    side,
                    room,
                    (edge, heights, outward),
                    super::compute_tile_budget(home),
                ),
                None => part.add_vertical_face(edge, heights, outward, finish),
            };
            let mut open = *bottom;
            for cover in beside.map_or(&own, |(_, solids)| solids).iter().filter(covers) {
                add_face([open, cover.bottom.min(*top)]);
                open = open.max(cover.top);
            }
            add_face([open, *top]);
            if let Some((beside, _)) = beside {
                let mut end = end(beside, *bottom);
                end.add_vertical_face(edge, [*bottom, top - CAP_INSET_MM], outward, finish);
                parts.push(end);
            }
        }
        parts.push(part);
    }
    for (beside, solids) in &joined {
        for WallSolid { ring, bottom, top } in solids.iter().filter_map(|solid| clip_to_wall_bounds(wall, solid)) {
            let mut end = end(beside, bottom);
            end.add_horizontal_polygon(&ring, top, DVec3::Z, WALL_CAP);
            end.add_outer_sides(&ring, [bottom, top - CAP_INSET_MM], &finish);
            parts.push(end);
        }
    }
    let (mut eaves, height) = (BuildingPart::new(&wall.id, PartRole::Ceiling, 0.0), f64::from(wall.height));
    eaves.add_outer_sides(&wall.polygon, [height, height + ROOF_THICKNESS_MM], &finish);
    eaves.add_horizontal_polygon(&wall.polygon, height + ROOF_THICKNESS_MM, DVec3::Z, FACADE);
    parts.push(eaves);
}

/// The part of a joined wall's `solid` that gives `wall` a square end instead of a miter when the joined wall is cut.
fn clip_to_wall_bounds(wall: &WallShape, solid: &WallSolid) -> Option<WallSolid> {
    let direction = (wall.line[1] - wall.line[0]).normalize_or_zero();
    let local = |point: DVec2| DVec2::new(point.dot(direction), point.dot(direction.perp()));
    let Bounds { min, max } = Bounds::from_points(wall.polygon.iter().copied().map(local));
    let ring = (0..2).fold(solid.ring.clone(), |ring, axis| {
        clip_ring(&clip_ring(&ring, &|point| local(point)[axis] - min[axis]), &|point| max[axis] - local(point)[axis])
    });
    (!ring.is_empty()).then_some(WallSolid { ring, ..*solid })
}

fn build_railing(wall: &WallShape) -> BuildingPart {
    let mut part = BuildingPart::new(&wall.id, PartRole::Always, 0.0);
    let [[left_start, left_end], [right_start, right_end]] = wall.faces;
    let (start, end) = (left_start.midpoint(right_start), left_end.midpoint(right_end));
    let (direction, top) = ((end - start).normalize_or_zero(), f64::from(wall.height).min(RAILING_HEIGHT));
    part.add_bar([start - direction * 24.0, end + direction * 24.0], 50.0, [top - 32.0, top], HANDRAIL);
    part.add_bar([start, end], 22.0, [70.0, 92.0], RAIL);
    let count = (start.distance(end) / BALUSTER_PITCH).ceil().max(1.0) as u32;
    for index in 0..=count {
        let at = start.lerp(end, f64::from(index) / f64::from(count));
        let (half, bottom) = if index % count == 0 { (15.0, 0.0) } else { (6.0, 92.0) };
        part.add_bar([at - direction * half, at + direction * half], half * 2.0, [bottom, top - 32.0], RAIL);
    }
    part
}

pub(super) fn build_skirting(home: &Home, plan: &Plan, shape: &RoomShape, room: &Room) -> Option<BuildingPart> {
    let mut part = BuildingPart::new(&shape.id, PartRole::Always, 0.0);
    let thickness = if room.skirting > 0 { room.skirting.into() } else { SKIRTING_THICKNESS };
    let finish = SurfaceFinish { color: room.get_skirting_color(), ..JOINERY };
    for run in &shape.runs {
        // A board extends past an outer corner to meet the next one.
        let length = run.get_length();
        let is_outer_corner =
            shape.contains(run.get_point_at(length + thickness / 2.0) - run.get_inward_normal() * thickness);
        for [from, to] in plan.list_skirting_spans(home, shape, run) {
            let to = if is_outer_corner && to >= length { to + thickness } else { to };
            let line = [from, to].map(|along| run.get_point_at(along) + run.get_inward_normal() * thickness / 2.0);
            part.add_bar(line, thickness, [0.0, SKIRTING_HEIGHT_MM], finish);
        }
    }
    (!part.mesh.indices.is_empty()).then_some(part)
}

/// Adds the face of `wall` over `edge`, with the finish that it has toward `room`.
fn add_finished_face(
    part: &mut BuildingPart,
    wall: &Wall,
    side: WallSide,
    room: &Room,
    face: ([DVec2; 2], [f64; 2], DVec2),
    tile_budget: f64,
) {
    let ((edge, [bottom, top], outward), finish) = (face, wall.get_finish(side, room));
    let paint_bottom = finish.get_paint_bottom().max(bottom).min(top);
    if let Some(covering) = finish.covering {
        part.add_covering(edge, [bottom, paint_bottom], outward, covering, tile_budget);
    }
    let material = if room.walls.material == Material::Tile { Material::Plaster } else { room.walls.material };
    part.add_vertical_face(edge, [paint_bottom, top], outward, SurfaceFinish { material, color: finish.paint });
}
