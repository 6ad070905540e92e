//! The paint for a room's doors and skirting.

use alcove_scene::{
    Color, DEFAULT_WOODWORK_COLOR, Material, OpeningKind, RateItem, Room, SurfaceFinish,
    quantities::{MaterialSpec, MeasuredSurface, SurfaceKind},
};

use super::{SurfaceContext, structure::is_same_hole, wall_surfaces::measure_skirting};
use crate::plan::{
    OpeningShape,
    faces::{ARCHITRAVE_WIDTH_MM, SKIRTING_HEIGHT_MM},
};

fn create_paint_surface(context: &SurfaceContext, color: Color, area: f64) -> MeasuredSurface {
    let finish = SurfaceFinish { material: Material::Paint, color };
    let spec = MaterialSpec::new(RateItem::Paint, SurfaceKind::Woodwork, finish);
    MeasuredSurface { gross: area, ..context.create_surface(spec) }
}

/// The area in mm² of one side of `door`: its leaves unless they are glazed, its architrave, and half of its lining.
fn measure_door_side(context: &SurfaceContext, door: &OpeningShape) -> f64 {
    let (width, height) = (door.get_width(), f64::from(door.top - door.sill));
    let leaf_area = if door.is_glazed(context.home) { 0.0 } else { width * height };
    leaf_area + (2.0 * height + width) * (ARCHITRAVE_WIDTH_MM + door.thickness / 2.0)
}

/// The color that the room's side of `door` has before the works. A new door has the factory finish.
fn get_old_door_color(context: &SurfaceContext, door: &OpeningShape) -> Color {
    let old_door = context.baseline.and_then(|it| it.plan.openings.iter().find(|old| is_same_hole(door, old)));
    let side = if door.rooms[1].as_ref() == Some(&context.room.id) { 1.0 } else { -1.0 };
    let in_front = door.get_center() + door.get_normal() * side * door.thickness;
    let old_room = old_door.and_then(|_| context.iter_baseline_rooms().find(|(old, _)| old.contains(in_front)));
    old_room.map_or(DEFAULT_WOODWORK_COLOR, |(_, old)| old.get_door_color())
}

/// The doors and the skirting whose color differs from the baseline's, or without one from the factory finish.
/// `new_skirting_mm` is the length of the boards that are bought.
pub(super) fn measure_woodwork(context: &SurfaceContext, new_skirting_mm: f64) -> [MeasuredSurface; 2] {
    let (door_color, skirting_color) = (context.record.get_door_color(), context.record.get_skirting_color());
    let doors = context.plan.iter_room_openings(&context.room.id).filter(|opening| {
        !matches!(opening.kind, OpeningKind::Window | OpeningKind::Opening)
            && get_old_door_color(context, opening) != door_color
    });
    let door_area = doors.map(|door| measure_door_side(context, door)).sum();

    let has_color = |old: &Room| old.get_skirting_color() == skirting_color;
    let skirting_length = match skirting_color == DEFAULT_WOODWORK_COLOR {
        // New boards come in this color, so only the old ones in another need paint.
        true if context.iter_baseline_rooms().all(|(_, old)| has_color(old)) => 0.0,
        true => measure_skirting(context, &has_color).get_net() - new_skirting_mm,
        false => measure_skirting(context, &has_color).get_net(),
    };
    [
        create_paint_surface(context, door_color, door_area),
        create_paint_surface(context, skirting_color, skirting_length * SKIRTING_HEIGHT_MM),
    ]
}
