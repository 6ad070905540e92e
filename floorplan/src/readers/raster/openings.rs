//! Extracts doors, their swings, and windows from a segmentation.

use alcove_geometry::primitives::polygon::iter_edges;
use alcove_scene::Correction;
use glam::DVec2;

use super::{
    access::{create_opening_warning, find_side_rooms},
    grid::{PixelGrid, compute_matching_pixel_fraction},
    leaves::find_double_swing,
    pixel::PixelVector,
    rectangles::OrientedRectangle,
    segmentation::{ObjectClass, Segmentation, StructureClass},
};
use crate::{
    outline::{DoorKind, Outline, OutlineDoor, OutlineDoorSwing, OutlineRoom, OutlineWindow},
    readers::{ImportWarning, rings},
};

const MIN_OPENING_PIXELS: usize = 12;
/// A traced face is within this distance of its wall.
const MAX_FACE_ERROR_M: f64 = 0.1;
const MIN_OPENING_WIDTH_M: f64 = 0.45;
/// A narrower gap is noise, unless it joins a neighboring window.
const MIN_PANE_WIDTH_M: f64 = 0.2;
/// Windows in one line with no more than this between them are one window.
pub const MAX_MULLION_WIDTH_M: f64 = 0.1;
/// Panes up to this far apart are also one window, if no wall is drawn between them.
const MAX_BLANK_GAP_M: f64 = 0.4;
const MAX_BLANK_INK: f32 = 0.4;
/// An opening that touches another at an angle is its own from this width.
const MIN_SEPARATE_WIDTH_M: f64 = 0.55;
/// A door with no swing and a lower confidence is discarded.
const MIN_DOOR_CONFIDENCE: f64 = 0.7;
/// An opening with a lower confidence gets a warning.
const MIN_CLEAR_CONFIDENCE: f64 = 0.6;
/// Panes, thresholds and lines of text all resemble a sliding door.
const MIN_CLEAR_SLIDING_CONFIDENCE: f64 = 0.75;
const FRENCH_WINDOW_WIDTHS_M: std::ops::Range<f64> = 0.9..2.2;
/// A gap is a niche if it is within these sizes, and has a wall of this thickness and ink behind it.
const MAX_NICHE_WIDTH_M: f64 = 1.3;
pub const MAX_NICHE_DEPTH_M: f64 = 0.5;
pub const MIN_BACK_WALL_THICKNESS_M: f64 = 0.09;
pub const SOLID_INK: f32 = 0.6;

/// A door, window or passage, in segmentation pixels.
struct WallGap {
    ends: [DVec2; 2],
    thickness: f64,
    class: StructureClass,
    confidence: f64,
}

pub fn add_openings(plan: &mut Outline, segmentation: &Segmentation, pixels_per_meter: f64) -> Vec<ImportWarning> {
    let faces: Vec<[DVec2; 2]> = (plan.rooms.iter())
        .flat_map(|room| iter_edges(&rings::to_points(&room.polygon)).collect::<Vec<_>>())
        .filter(|[from, to]| from.distance(*to) > pixels_per_meter * 0.25)
        .collect();
    let mut gaps: Vec<WallGap> = Vec::new();
    // A cupboard's doors lie inside its room, and may touch the room's own door.
    let mut interior = PixelGrid::<bool>::new(segmentation.structure.size);
    plan.rooms.iter().for_each(|room| interior.fill_ring(&room.polygon, true));
    plan.rooms.iter().flat_map(|room| &room.holes).for_each(|hole| interior.fill_ring(hole, false));
    let interior = interior.erode_mask(MAX_FACE_ERROR_M * pixels_per_meter);
    let mut mask = segmentation.structure.map(StructureClass::is_opening);
    mask.cells.iter_mut().zip(&interior.cells).for_each(|(is_opening, is_interior)| *is_opening &= !is_interior);
    for region in mask.find_connected_components() {
        for (along, pixels) in group_by_wall(&region, &faces, pixels_per_meter) {
            // Two doors that face each other across a corridor are parallel, and may touch a third.
            for pixels in PixelGrid::split_into_components(&pixels) {
                if pixels.len() > MIN_OPENING_PIXELS {
                    gaps.extend(find_gaps(segmentation, along, &pixels, pixels_per_meter));
                }
            }
        }
    }
    let mut warnings = Vec::new();
    let gaps = join_panes(gaps, segmentation, pixels_per_meter);
    for mut gap in Vec::from_iter(gaps.into_iter().flat_map(|gap| split_at_partition(plan, gap, pixels_per_meter))) {
        let segment = gap.ends.map(Into::into);
        let [here, there] = find_side_rooms(plan, segment, pixels_per_meter);
        let mut door = create_hinged_door(segmentation, &gap);
        let is_outdoors =
            |side: Option<usize>| side.is_none_or(|room| plan.rooms[room].kind.as_deref() == Some("balcony"));
        let is_narrow = rings::compute_length(segment) < pixels_per_meter * MIN_OPENING_WIDTH_M;
        // A doubtful door with no swing in an outer wall is a window in an unusual style.
        if gap.class == StructureClass::Door
            && door.swing.is_none()
            && gap.confidence < MIN_DOOR_CONFIDENCE
            && (here.is_none() || there.is_none())
        {
            gap.class = StructureClass::Window;
        }
        // A French window has the panes of a window, and the swings of a double door.
        if gap.class == StructureClass::Window
            && FRENCH_WINDOW_WIDTHS_M.contains(&(rings::compute_length(segment) / pixels_per_meter))
        {
            let by_hinges = door.swing.filter(|_| door.kind == DoorKind::DoubleDoor);
            if let Some(swing) = by_hinges.or_else(|| find_double_swing(segmentation, gap.ends, gap.thickness)) {
                (gap.class, door.kind, door.swing) = (StructureClass::Door, DoorKind::DoubleDoor, Some(swing));
            }
        }
        let is_unlikely = match gap.class {
            StructureClass::Door => is_narrow || (door.swing.is_none() && gap.confidence < MIN_DOOR_CONFIDENCE),
            StructureClass::Window => is_narrow && gap.confidence < MIN_DOOR_CONFIDENCE,
            _ => is_narrow,
        };
        // A partition that ends inside an open plan may have a door.
        let is_in_partition = door.swing.is_some()
            && gap.class == StructureClass::Door
            && here.is_some_and(|room| !rings::contains_point(&plan.rooms[room], rings::compute_midpoint(segment)));
        let is_niche = [(here, 1.0), (there, -1.0)].into_iter().any(|(room, sign)| match room {
            None => has_wall_behind(&gap, sign, segmentation, pixels_per_meter),
            Some(room) => is_walled_off(&gap, sign, &plan.rooms[room], segmentation, pixels_per_meter),
        });
        let is_interior_pane = gap.class == StructureClass::Window
            && !is_outdoors(here)
            && !is_outdoors(there)
            && rings::compute_length(segment) < pixels_per_meter * MIN_SEPARATE_WIDTH_M;
        if is_unlikely
            || is_niche
            || is_interior_pane
            || (here == there && !is_in_partition)
            || (is_outdoors(here) && is_outdoors(there))
        {
            continue;
        }
        let is_sliding = gap.class == StructureClass::Sliding;
        if gap.confidence < if is_sliding { MIN_CLEAR_SLIDING_CONFIDENCE } else { MIN_CLEAR_CONFIDENCE } {
            let (message, correction) = match (gap.class, is_outdoors(here) || is_outdoors(there)) {
                (StructureClass::Window, _) => {
                    ("It is unclear in the picture, and may be a door.", Correction::MakeDoor)
                }
                (_, true) => ("It is unclear in the picture, and may be a window.", Correction::MakeWindow),
                (StructureClass::Sliding, false) => {
                    ("It is unclear in the picture, and may be an archway.", Correction::MakeArchway)
                }
                (_, false) => ("It is unclear in the picture, and may be a wall.", Correction::Remove),
            };
            warnings.push(create_opening_warning(segment, message).with_correction(correction));
        }
        match gap.class {
            StructureClass::Window => plan.windows.push(OutlineWindow { segment, ..OutlineWindow::default() }),
            StructureClass::Sliding => {
                plan.doors.push(OutlineDoor { segment, kind: DoorKind::SlidingDoor, ..OutlineDoor::default() })
            }
            StructureClass::Passage => {
                plan.doors.push(OutlineDoor { segment, kind: DoorKind::Opening, ..OutlineDoor::default() })
            }
            _ => plan.doors.push(door),
        }
    }
    warnings.extend(check_missing_swings(plan, &warnings, pixels_per_meter));
    warnings
}

/// On a plan that draws swings, warns of each interior door that has none, and none of `warnings`.
fn check_missing_swings(plan: &Outline, warnings: &[ImportWarning], pixels_per_meter: f64) -> Vec<ImportWarning> {
    let doors = plan.doors.iter().filter(|door| door.kind == DoorKind::Door);
    let (with_swing, mut without_swing): (Vec<_>, Vec<_>) = doors.partition(|door| door.swing.is_some());
    let has_swings = with_swing.len() > without_swing.len();
    without_swing.retain(|door| {
        has_swings
            && !find_side_rooms(plan, door.segment, pixels_per_meter).contains(&None)
            && warnings.iter().all(|warning| warning.position != Some(rings::compute_midpoint(door.segment).into()))
    });
    let create_warning = |door: &OutlineDoor| {
        create_opening_warning(door.segment, "No swing was seen, so it may be an archway.")
            .with_correction(Correction::MakeArchway)
    };
    without_swing.into_iter().map(create_warning).collect()
}

/// Whether solid wall closes `gap` on the side that `sign` selects, as behind a niche or a shallow cupboard.
fn has_wall_behind(gap: &WallGap, sign: f64, segmentation: &Segmentation, pixels_per_meter: f64) -> bool {
    let [from, to] = gap.ends;
    let out = (to - from).normalize().perp() * sign;
    let is_closed_at = |fraction: f64| {
        let is_solid =
            |step: &u32| segmentation.ink.sample(from.lerp(to, fraction) + out * f64::from(*step)) > SOLID_INK;
        let solid_steps = Vec::from_iter((0..(MAX_NICHE_DEPTH_M * pixels_per_meter) as u32).filter(is_solid));
        solid_steps
            .chunk_by(|a, b| a + 1 == *b)
            .any(|run| run.len() as f64 > MIN_BACK_WALL_THICKNESS_M * pixels_per_meter)
    };
    from.distance(to) < MAX_NICHE_WIDTH_M * pixels_per_meter
        && [0.15, 0.3, 0.5, 0.7, 0.85].into_iter().all(is_closed_at)
}

/// Whether a drawn wall lies between `gap` and `room`, which is on the side that `sign` selects.
fn is_walled_off(
    gap: &WallGap,
    sign: f64,
    room: &OutlineRoom,
    segmentation: &Segmentation,
    pixels_per_meter: f64,
) -> bool {
    let [from, to] = gap.ends;
    let out = (to - from).normalize().perp() * sign;
    let is_closed_at = |fraction: f64| {
        let steps = 0..(MAX_NICHE_DEPTH_M * pixels_per_meter) as u32;
        let points = steps.map(|step| from.lerp(to, fraction) + out * f64::from(step));
        let is_wall = |point: &DVec2| {
            segmentation.structure.sample(*point) == StructureClass::Wall && segmentation.ink.sample(*point) > SOLID_INK
        };
        points.take_while(|point| !rings::contains_point(room, *point)).filter(is_wall).count() > 1
    };
    [0.25, 0.5, 0.75].into_iter().all(is_closed_at)
}

/// Splits the doors or windows of two rooms that are drawn side by side.
fn split_at_partition(plan: &Outline, gap: WallGap, pixels_per_meter: f64) -> Vec<WallGap> {
    let [from, to] = gap.ends;
    let (length, margin) = (from.distance(to), MIN_OPENING_WIDTH_M * pixels_per_meter);
    let find_rooms = |distance: f64| {
        let ends = [-0.5, 0.5].map(|offset| from.lerp(to, (distance + offset) / length).into());
        find_side_rooms(plan, ends, pixels_per_meter)
    };
    let (first, last) = (find_rooms(margin / 2.0), find_rooms(length - margin / 2.0));
    let is_shared = (0..2).any(|side| first[side].is_some() && last[side].is_some() && first[side] != last[side]);
    if gap.class == StructureClass::Passage || length < 2.5 * margin || !is_shared {
        return vec![gap];
    }
    let steps = margin as usize..(length - margin) as usize;
    let first_end = steps.clone().find(|step| find_rooms(*step as f64) != first);
    let last_start = steps.rev().find(|step| find_rooms(*step as f64) != last);
    let Some((first_end, last_start)) = first_end.zip(last_start) else { return vec![gap] };
    let [first_end, last_start] = [first_end, last_start + 1].map(|step| from.lerp(to, step as f64 / length));
    vec![WallGap { ends: [from, first_end], ..gap }, WallGap { ends: [last_start, to], ..gap }]
}

/// Joins the panes of a window that its mullions separate.
fn join_panes(gaps: Vec<WallGap>, segmentation: &Segmentation, pixels_per_meter: f64) -> Vec<WallGap> {
    let mut joined: Vec<WallGap> = Vec::new();
    for mut gap in gaps {
        let along = (gap.ends[1] - gap.ends[0]).normalize();
        let project = |gap: &WallGap, point: DVec2| (point - gap.ends[0]).dot(along);
        let is_adjacent = |gap: &WallGap, other: &WallGap| {
            let [start, end] = other.ends.map(|point| project(gap, point));
            let distance = (start.min(end) - project(gap, gap.ends[1])).max(-start.max(end));
            let edge =
                if start > 0.0 { gap.ends[1] + along * distance / 2.0 } else { gap.ends[0] - along * distance / 2.0 };
            let ink =
                [-0.25, 0.0, 0.25].map(|side| segmentation.ink.sample(edge + along.perp() * gap.thickness * side));
            let max_gap_m =
                if ink.iter().sum::<f32>() < 3.0 * MAX_BLANK_INK { MAX_BLANK_GAP_M } else { MAX_MULLION_WIDTH_M };
            // The network is often unsure which leaf of a French window is a door.
            let is_doubtful_leaf =
                |gap: &WallGap| gap.class != StructureClass::Passage && gap.confidence < MIN_DOOR_CONFIDENCE + 0.1;
            let is_same_class = [gap, other].iter().all(|it| it.class == StructureClass::Window)
                || [(gap, other), (other, gap)]
                    .iter()
                    .any(|(one, two)| one.class == StructureClass::Window && is_doubtful_leaf(two));
            is_same_class
                && other.ends.iter().all(|point| (*point - gap.ends[0]).perp_dot(along).abs() < gap.thickness / 2.0)
                && distance < max_gap_m * pixels_per_meter
        };
        while let Some(index) = joined.iter().position(|other| is_adjacent(&gap, other)) {
            let other = joined.remove(index);
            let [start, end] = other.ends.map(|point| project(&gap, point));
            if (end - start).abs() > project(&gap, gap.ends[1]) {
                (gap.class, gap.confidence) = (other.class, other.confidence);
            }
            let range = [start.min(end).min(0.0), start.max(end).max(project(&gap, gap.ends[1]))];
            gap.ends = range.map(|distance| gap.ends[0] + along * distance);
        }
        joined.push(gap);
    }
    joined
}

/// Groups the pixels of `region` by the direction of the nearest face, because the windows of a bay form one region.
fn group_by_wall(
    region: &[PixelVector],
    faces: &[[DVec2; 2]],
    pixels_per_meter: f64,
) -> Vec<(DVec2, Vec<PixelVector>)> {
    let around =
        alcove_geometry::primitives::polygon::Bounds::from_points(region.iter().map(|pixel| pixel.to_center()));
    let is_near = |face: &&[DVec2; 2]| {
        around.is_near(&alcove_geometry::primitives::polygon::Bounds::from_points(**face), pixels_per_meter * 0.5)
    };
    let near: Vec<[DVec2; 2]> = faces.iter().filter(is_near).copied().collect();
    let mut groups: Vec<(DVec2, Vec<PixelVector>)> = Vec::new();
    for pixel in region {
        let Some([from, to]) =
            rings::find_max_by_score(&near, |face| -rings::measure_distance(**face, pixel.to_center()))
        else {
            break;
        };
        let along = (*to - *from).normalize();
        match groups.iter_mut().find(|(other, _)| other.perp_dot(along).abs() < 0.2) {
            Some((_, pixels)) => pixels.push(*pixel),
            None => groups.push((along, vec![*pixel])),
        }
    }
    groups.sort_by_key(|(_, pixels)| std::cmp::Reverse(pixels.len()));
    // A door in a thin wall has few pixels beside one in a thick wall.
    let is_whole_opening = |(along, pixels): &(DVec2, Vec<PixelVector>)| {
        OrientedRectangle::from_pixels(pixels, *along).bounds.get_size().x > MIN_SEPARATE_WIDTH_M * pixels_per_meter
    };
    match groups.first() {
        Some((along, pixels)) if pixels.len() * 4 > region.len() * 3 && !groups[1..].iter().any(is_whole_opening) => {
            vec![(*along, region.to_vec())]
        }
        _ => groups,
    }
}

/// Splits `pixels` along one wall into openings, such as a door and the window beside it.
fn find_gaps(segmentation: &Segmentation, along: DVec2, pixels: &[PixelVector], pixels_per_meter: f64) -> Vec<WallGap> {
    let project = |pixel: &PixelVector| pixel.to_center().dot(along);
    let start = pixels.iter().map(project).fold(f64::INFINITY, f64::min) - 0.5;
    let mut slices: Vec<Vec<PixelVector>> = Vec::new();
    for pixel in pixels {
        let index = (project(pixel) - start) as usize;
        slices.resize(slices.len().max(index + 1), Vec::new());
        slices[index].push(*pixel);
    }
    let thickness = rings::compute_quantile(slices.iter().map(|slice| slice.len() as f64), 0.6).unwrap_or_default();
    let is_window = |slice: &[PixelVector]| {
        compute_matching_pixel_fraction(slice, |pixel| segmentation.structure.get(pixel) == StructureClass::Window)
            > 0.5
    };
    let mut runs: Vec<(bool, std::ops::Range<usize>)> = Vec::new();
    for (index, slice) in slices.iter().enumerate().filter(|(_, slice)| slice.len() as f64 >= thickness * 0.35) {
        let is_short = |run: &std::ops::Range<usize>| (run.len() as f64) < pixels_per_meter * MIN_OPENING_WIDTH_M;
        let persists = slices
            .get(index + (pixels_per_meter * MIN_OPENING_WIDTH_M) as usize)
            .is_some_and(|later| is_window(later) == is_window(slice));
        match runs.last_mut() {
            Some((kind, run)) if index < run.end + 2 && (*kind == is_window(slice) || is_short(run) || !persists) => {
                *kind = if is_short(run) { is_window(slice) } else { *kind };
                run.end = index + 1;
            }
            _ => runs.push((is_window(slice), index..index + 1)),
        }
    }
    let gap = |run: std::ops::Range<usize>| {
        let pixels = slices[run.clone()].concat();
        let mean =
            |of: &dyn Fn(PixelVector) -> f64| pixels.iter().map(|pixel| of(*pixel)).sum::<f64>() / pixels.len() as f64;
        let across = along.perp() * mean(&|pixel| pixel.to_center().dot(along.perp()));
        let kinds = [StructureClass::Door, StructureClass::Window, StructureClass::Sliding, StructureClass::Passage];
        let class = rings::find_max_by_score(kinds, |class| {
            compute_matching_pixel_fraction(&pixels, |pixel| segmentation.structure.get(pixel) == *class)
        })?;
        let ends = [run.start, run.end].map(|end| across + along * (start + end as f64));
        Some(WallGap { ends, thickness, class, confidence: mean(&|pixel| segmentation.confidence.get(pixel).into()) })
    };
    runs.into_iter()
        .map(|(_, run)| run)
        .filter(|run| run.len() as f64 > pixels_per_meter * MIN_PANE_WIDTH_M)
        .filter_map(gap)
        .collect()
}

/// Chooses the hinge end and swing side that have the most hinge pixels. Hinge pixels at both ends indicate a double
/// door.
fn create_hinged_door(segmentation: &Segmentation, gap: &WallGap) -> OutlineDoor {
    let [from, to] = gap.ends;
    let count_hinge_samples = |hinge: DVec2, tip: DVec2, out: DVec2| {
        let probes = (0..25).map(|step| DVec2::new(f64::from(step % 5), f64::from(step / 5)) * 0.045 + 0.03);
        let face = hinge + out.normalize() * gap.thickness / 2.0;
        probes
            .filter(|probe| {
                segmentation.objects.sample(face + (tip - hinge) * probe.x + out * probe.y) == ObjectClass::Hinge
            })
            .count() as f64
    };
    let out = (to - from).perp();
    let candidates = [(from, to, out), (from, to, -out), (to, from, out), (to, from, -out)];
    let (hinge, tip, out) =
        rings::find_max_by_score(candidates, |(hinge, tip, out)| count_hinge_samples(*hinge, *tip, *out))
            .unwrap_or(candidates[0]);
    let (here, there) = (count_hinge_samples(hinge, tip, out), count_hinge_samples(tip, hinge, out));
    let is_double = there > 3.0 && there > here * 0.5;
    let leaf = if is_double { 0.5 } else { 1.0 };
    let swing = OutlineDoorSwing {
        hinge: hinge.into(),
        closed: hinge.lerp(tip, leaf).into(),
        open: (hinge + out * leaf).into(),
    };
    let kind = if is_double { DoorKind::DoubleDoor } else { DoorKind::Door };
    OutlineDoor {
        segment: gap.ends.map(Into::into),
        kind,
        swing: (here > 1.0).then_some(swing),
        ..OutlineDoor::default()
    }
}
