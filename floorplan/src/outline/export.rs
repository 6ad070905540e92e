//! Converts a home to an outline in centimeters.

use alcove_geometry::{
    Plan,
    plan::{OpeningShape, SlopeShape},
    primitives::footprint::compute_footprint,
};
use alcove_scene::{Home, Id, Kind, OpeningKind, WallKind, to_cm};
use glam::DVec2;

use super::{
    DoorKind, Outline, OutlineBoundary, OutlineDoor, OutlineDoorSwing, OutlineFixture, OutlineItem, OutlineLevel,
    OutlineLowWall, OutlinePoint, OutlineRoom, OutlineSlope, OutlineSolid, OutlineUnit, OutlineWindow,
};

fn to_centimeters(at: DVec2) -> OutlinePoint {
    [to_cm(at.x), to_cm(at.y)]
}

fn convert_ring(points: &[DVec2]) -> Vec<OutlinePoint> {
    points.iter().copied().map(to_centimeters).collect()
}

fn convert_slope(slope: &SlopeShape) -> OutlineSlope {
    let [low, high] = [slope.origin, slope.origin + slope.inward * slope.run].map(to_centimeters);
    OutlineSlope { low, high, knee: to_cm(slope.knee) }
}

pub fn from_home(home: &Home, plan: &Plan) -> Outline {
    let mut levels: Vec<_> = home.levels.iter().collect();
    levels.sort_by_key(|(_, level)| level.elevation);
    let index = |level: &Id| levels.iter().position(|(id, _)| *id == level).unwrap_or(0);
    let mut outline = Outline { unit: OutlineUnit::Cm, north: Some(home.settings.north), ..Outline::default() };
    if levels.len() > 1 {
        let described =
            levels.iter().map(|(_, it)| OutlineLevel { name: it.name.clone(), elevation: to_cm(it.elevation) });
        outline.levels = described.collect();
    }
    for (shape, room) in plan.rooms.iter().filter_map(|shape| Some((shape, home.rooms.get(&shape.id)?))) {
        let columns = home.items.values().filter(|item| item.kind == Kind::Column && item.level == shape.level);
        let columns = columns.map(compute_footprint).filter(|column| column.iter().all(|at| shape.contains(*at)));
        outline.rooms.push(OutlineRoom {
            id: Some(shape.id.to_string()),
            name: Some(room.name.clone()),
            kind: serde_json::to_value(room.purpose).ok().and_then(|word| word.as_str().map(String::from)),
            polygon: convert_ring(&shape.outer),
            holes: shape.holes.iter().cloned().chain(columns).map(|hole| convert_ring(&hole)).collect(),
            ceiling: Some(to_cm(shape.ceiling)),
            slopes: shape.slopes.iter().map(convert_slope).collect(),
            level: index(&shape.level),
        });
    }
    for wall in &plan.walls {
        let (polygon, level) = (convert_ring(&wall.polygon), index(&wall.level));
        let height = home.walls.get(&wall.id).and_then(|it| it.height).filter(|_| wall.kind == WallKind::Solid);
        outline.low_walls.extend(height.map(|top| OutlineLowWall {
            segment: wall.line.map(to_centimeters),
            top: to_cm(top),
            level,
        }));
        match wall.kind {
            WallKind::Solid => outline.walls.push(OutlineSolid { polygon, level }),
            WallKind::Railing => outline.railings.push(OutlineSolid { polygon, level }),
            WallKind::Divider => {
                outline.open_boundaries.push(OutlineBoundary { segment: wall.line.map(to_centimeters), level })
            }
        }
    }
    for opening in &plan.openings {
        let level = index(&opening.level);
        if opening.kind.is_passable() {
            outline.doors.push(convert_door(opening, level));
        } else {
            let (sill, top) = (Some(to_cm(opening.sill)), Some(to_cm(opening.top)));
            outline.windows.push(OutlineWindow {
                id: Some(opening.id.to_string()),
                segment: opening.ends.map(to_centimeters),
                sill,
                top,
                level,
            });
        }
    }
    for (id, item) in home.items.iter() {
        if item.shape.kitchen.is_some() {
            outline.fixtures.extend(super::kitchens::export_modules(home, plan, id, item, index(&item.level)));
            continue;
        }
        let (id, kind, polygon) =
            (Some(id.to_string()), item.kind.as_str().to_owned(), convert_ring(&compute_footprint(item)));
        let (bottom, top, level) = (Some(to_cm(item.bottom)), Some(to_cm(item.get_top())), index(&item.level));
        if item.kind.is_fixture() {
            outline.fixtures.push(OutlineFixture {
                id,
                kind,
                polygon,
                angle: Some(item.angle),
                bottom,
                top,
                level,
                ..Default::default()
            });
        } else {
            let angle = (polygon.len() != 4 || !item.shape.outline.is_empty()).then_some(item.angle);
            outline.items.push(OutlineItem {
                id,
                kind,
                name: Some(item.name.clone()),
                polygon,
                angle,
                bottom,
                top,
                level,
            });
        }
    }
    outline
}

/// `kind` is limited to door, sliding door and entrance door, which every consumer supports. `style` holds the exact
/// type.
fn convert_door(opening: &OpeningShape, level: usize) -> OutlineDoor {
    let style = match opening.kind {
        OpeningKind::DoubleDoor => DoorKind::DoubleDoor,
        OpeningKind::SlidingDoor => DoorKind::SlidingDoor,
        OpeningKind::Opening => DoorKind::Opening,
        OpeningKind::Door | OpeningKind::Window => DoorKind::Door,
    };
    let kind = match style {
        _ if opening.entrance => DoorKind::EntranceDoor,
        DoorKind::SlidingDoor => style,
        _ => DoorKind::Door,
    };
    OutlineDoor {
        id: Some(opening.id.to_string()),
        segment: opening.ends.map(to_centimeters),
        kind,
        style: Some(style).filter(|style| *style != kind && *style != DoorKind::Door),
        swing: opening.leaves.first().map(|it| OutlineDoorSwing {
            hinge: to_centimeters(it.hinge),
            closed: to_centimeters(it.closed),
            open: to_centimeters(it.open),
        }),
        top: Some(to_cm(opening.top)),
        level,
    }
}
