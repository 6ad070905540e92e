//! Separates the drawings on one sheet, and stacks them as levels.

use alcove_geometry::primitives::polygon::Bounds;
use glam::DVec2;

use super::{
    TraceContext,
    alignment::align_with_level_below,
    grid::PixelGrid,
    pixel::PixelVector,
    regions::Region,
    segmentation::{ObjectClass, Segmentation, StructureClass, ZoneClass},
    stairs::{STAIRS_TYPE, assign_stairs_to_levels},
};
use crate::{
    outline::{DoorKind, Outline, OutlineLevel, OutlineRoom, parse_purpose},
    readers::{
        ImportWarning, ParsedPlan,
        parsed_plan::WarningSubject,
        rings,
        text::{TextLine, names},
    },
};

pub const NO_LEVEL: usize = usize::MAX;
const MIN_OPENING_PIXELS: usize = 30;
/// Leaving out a drawing with more floor than this gets a warning.
const MIN_WARNED_AREA_M2: f64 = 6.0;
/// Floor-to-floor height.
const LEVEL_HEIGHT_CM: f64 = 280.0;

/// Makes an outdoor floor outside if its only name is a storey's caption: it is the gap between two drawings.
pub fn clear_caption_spaces(segmentation: &mut Segmentation, texts: &[TextLine]) {
    let spaces = segmentation.structure.map(|class| class == StructureClass::Floor).find_connected_components();
    for space in spaces {
        if segmentation.compute_zone_fraction(&space, ZoneClass::Balcony) < 0.5 {
            continue;
        }
        let is_inside = |text: &&TextLine| {
            space.contains(&PixelVector::from_point(segmentation.to_segmentation_point(text.center)))
        };
        let inside = Vec::from_iter(texts.iter().filter(is_inside));
        let is_room_name = |text: &&TextLine| parse_purpose(&names::normalize_label(&text.text)).is_some();
        if inside.iter().any(is_room_name) || inside.iter().all(|text| names::parse_level_number(&text.text).is_none())
        {
            continue;
        }
        space.iter().for_each(|pixel| segmentation.structure.set(*pixel, StructureClass::Outside));
    }
}

/// Gives each separate drawing its own `level`, largest first, and `NO_LEVEL` to site plans, logos and legends.
pub fn separate_drawings(rooms: &mut [OutlineRoom], floors: &[Region], context: &TraceContext) -> Vec<ImportWarning> {
    let TraceContext { segmentation, texts, pixels_per_meter } = *context;
    let mut drawing = PixelGrid::<usize>::new(segmentation.structure.size);
    // Railings and floor outside `floors` join nothing, because the network invents them between close drawings.
    let mut mask = segmentation.structure.map(|part| part == StructureClass::Wall || part.is_opening());
    floors.iter().flat_map(|floor| &floor.pixels).for_each(|pixel| mask.set(*pixel, true));
    let regions = mask.find_connected_components();
    let mut has_opening = vec![false; regions.len() + 1];
    let mut has_access = has_opening.clone();
    for (index, region) in regions.iter().enumerate() {
        region.iter().for_each(|pixel| drawing.set(*pixel, index + 1));
        has_opening[index + 1] =
            region.iter().filter(|pixel| segmentation.structure.get(**pixel).is_opening()).count() > MIN_OPENING_PIXELS;
        let is_access = |pixel: &&PixelVector| {
            matches!(segmentation.structure.get(**pixel), StructureClass::Door | StructureClass::Sliding)
                || segmentation.objects.get(**pixel) == ObjectClass::Stairs
        };
        has_access[index + 1] = region.iter().filter(is_access).count() > 2 * MIN_OPENING_PIXELS;
    }
    let mut areas = vec![0.0; regions.len() + 1];
    for (room, floor) in rooms.iter_mut().zip(floors) {
        room.level = floor.pixels.first().map_or(0, |pixel| drawing.get(*pixel));
        areas[room.level] += rings::compute_area(&room.polygon);
    }
    let mut is_plan = has_opening;
    let captions = texts
        .iter()
        .filter(|text| names::is_site_plan_caption(&text.text) || names::parse_level_number(&text.text).is_some());
    let captions: Vec<&TextLine> = captions.collect();
    let measure_distance = |index: usize, at: DVec2| {
        let bounds =
            rings::compute_bounds(rooms.iter().filter(|room| room.level == index).flat_map(|room| &room.polygon));
        at.distance(at.max(bounds.min).min(bounds.max))
    };
    let mut order: Vec<usize> = (0..areas.len()).filter(|index| areas[*index] > 0.0).collect();
    order.sort_by(|a, b| areas[*b].total_cmp(&areas[*a]));
    // A second drawing with neither a door nor stairs is a car, a detail or a key plan.
    order.iter().skip(1).for_each(|index| is_plan[*index] &= has_access[*index]);
    // A site plan is the drawing whose nearest caption says so, unless it is the only one.
    for index in order.iter().filter(|_| order.len() > 1) {
        let caption = rings::find_max_by_score(&captions, |text| -measure_distance(*index, text.center));
        is_plan[*index] &= !caption.is_some_and(|text| {
            let nearest = rings::find_max_by_score(&order, |other| -measure_distance(**other, text.center));
            names::is_site_plan_caption(&text.text) && nearest == Some(index)
        });
    }
    let largest = order.iter().find(|index| is_plan[**index]).map_or(0.0, |index| areas[*index]);
    let (kept, dropped): (Vec<usize>, Vec<usize>) = order
        .iter()
        .partition(|index| is_plan[**index] && areas[**index] > pixels_per_meter.powi(2).max(largest * 0.02));
    let create_warning = |index: &usize| {
        let room = rooms
            .iter()
            .find(|room| room.level == *index && areas[*index] > MIN_WARNED_AREA_M2 * pixels_per_meter.powi(2))?;
        let message = "This drawing was left out, because it does not look like a storey.";
        Some(ImportWarning::new(WarningSubject::Point, rings::find_point_in_ring(&room.polygon), message))
    };
    let warnings = dropped.iter().filter_map(create_warning).collect();
    rooms
        .iter_mut()
        .for_each(|room| room.level = kept.iter().position(|index| *index == room.level).unwrap_or(NO_LEVEL));
    warnings
}

/// Orders the drawings by their captions, or else from the entrance's and then left to right, and aligns them by
/// their stairs and walls.
pub fn stack_levels(parsed_plan: &mut ParsedPlan, texts: &[TextLine]) {
    let plan = &mut parsed_plan.outline;
    let count = plan.rooms.iter().map(|room| room.level + 1).max().unwrap_or_default();
    let outlines: Vec<Bounds> = (0..count)
        .map(|level| {
            rings::compute_bounds(plan.rooms.iter().filter(|room| room.level == level).flat_map(|room| &room.polygon))
        })
        .collect();
    let nearest = |at: DVec2, among: &[usize]| {
        rings::find_max_by_score(among.iter().copied(), |index| {
            -at.distance(at.clamp(outlines[*index].min, outlines[*index].max))
        })
    };
    let mut level_drawings: Vec<usize> = (0..count).collect();
    let mut captions = vec![None; count];
    for text in texts {
        if let (Some(number), Some(index)) =
            (names::parse_level_number(&text.text), nearest(text.center, &level_drawings))
        {
            captions[index].get_or_insert((number, names::normalize_label(&text.text)));
        }
    }
    let extent = |index: usize| outlines[index].get_size().element_product();
    let number = |index: usize| captions[index].as_ref().map(|(number, _)| *number);
    let find_drawing = |at: DVec2| nearest(at, &level_drawings);
    let flights = plan.fixtures.iter().filter(|fixture| fixture.kind == STAIRS_TYPE);
    let with_stairs = Vec::from_iter(flights.filter_map(|it| find_drawing(rings::find_point_in_ring(&it.polygon))));
    let entrance = plan.doors.iter().find(|door| door.kind == DoorKind::EntranceDoor);
    let with_entrance = entrance.and_then(|door| find_drawing(rings::compute_midpoint(door.segment)));
    // A drawing that is small and has no stairs, or repeats a larger one's caption, is an outbuilding and not a level.
    level_drawings.retain(|index| match number(*index) {
        Some(own) => (0..*index).all(|larger| number(larger) != Some(own)),
        None => extent(*index) > extent(0) * 0.3 || with_stairs.contains(index),
    });
    let reading_order = |index: usize| {
        let uncaptioned = if with_entrance == Some(index) { i32::MIN } else { i32::MAX };
        (number(index).unwrap_or(uncaptioned), outlines[index].min.element_sum() as i64)
    };
    level_drawings.sort_by_key(|index| reading_order(*index));
    let level_of = |drawing: usize| {
        let level_index = if level_drawings.contains(&drawing) {
            Some(drawing)
        } else {
            nearest(outlines[drawing].get_center(), &level_drawings)
        };
        level_drawings.iter().position(|index| Some(*index) == level_index).unwrap_or_default()
    };
    plan.rooms.iter_mut().for_each(|room| room.level = level_of(room.level));
    if level_drawings.len() < 2 {
        return;
    }
    assign_nearest_room_levels(plan, &mut parsed_plan.warnings);
    let level = |(level, index): (usize, &usize)| OutlineLevel {
        name: captions[*index].clone().map_or_else(|| format!("Storey {}", level + 1), |(_, name)| name),
        elevation: level as f64 * LEVEL_HEIGHT_CM,
    };
    plan.levels = level_drawings.iter().enumerate().map(level).collect();
    let mut offsets = vec![DVec2::ZERO];
    for level in 1..level_drawings.len() {
        offsets.push(offsets[level - 1] + align_with_level_below(plan, level, 100.0 / parsed_plan.scale.cm_per_unit));
    }
    parsed_plan.warnings.extend(assign_stairs_to_levels(plan, &offsets, 100.0 / parsed_plan.scale.cm_per_unit));
    parsed_plan.level_offsets = offsets;
    let text = format!(
        "The {} drawings on this sheet were taken as storeys, lined up by their stairs and walls.",
        level_drawings.len()
    );
    parsed_plan.warnings.push(ImportWarning::from_message(text));
}

/// Assigns each opening, wall, fixture and warning to the level of the nearest room.
fn assign_nearest_room_levels(plan: &mut Outline, warnings: &mut [ImportWarning]) {
    let level = |at: DVec2| {
        let gap = |room: &OutlineRoom| {
            let ring = rings::to_points(&room.polygon);
            alcove_geometry::primitives::polygon::iter_edges(&ring)
                .map(|edge| rings::measure_distance(edge, at))
                .fold(f64::INFINITY, f64::min)
        };
        rings::find_max_by_score(&plan.rooms, |room| -gap(room)).map_or(0, |room| room.level)
    };
    plan.doors.iter_mut().for_each(|door| door.level = level(rings::compute_midpoint(door.segment)));
    plan.windows.iter_mut().for_each(|window| window.level = level(rings::compute_midpoint(window.segment)));
    plan.walls
        .iter_mut()
        .chain(&mut plan.railings)
        .for_each(|solid| solid.level = level(rings::compute_bounds(&solid.polygon).get_center()));
    plan.fixtures
        .iter_mut()
        .for_each(|fixture| fixture.level = level(rings::compute_bounds(&fixture.polygon).get_center()));
    plan.open_boundaries.iter_mut().for_each(|divider| divider.level = level(rings::compute_midpoint(divider.segment)));
    warnings.iter_mut().for_each(|warning| warning.level = warning.position.map_or(0, |at| level(at.into())));
}
