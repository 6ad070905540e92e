//! Weighs the evidence for a wardrobe, because worktops, steps, showers and roof lines are drawn much like one.

use alcove_scene::{Correction, RoomType};
use glam::DVec2;

use super::{
    TraceContext,
    rectangles::OrientedRectangle,
    segmentation::{ObjectClass, StructureClass},
};
use crate::readers::{ImportWarning, parsed_plan::WarningSubject, rings, text::names};

pub const MIN_DEPTH_M: f64 = 0.3;
const MAX_DEPTH_M: f64 = 0.85;
/// Doors, windows and neighboring fixtures are sought at these distances outside a side.
const PROBE_DISTANCES_M: [f64; 3] = [-0.02, 0.06, 0.15];
const SAMPLES_PER_SIDE: usize = 20;
/// The fraction of one side that must have doors before it, or a window, a worktop or stairs beside it.
const MIN_DOOR_FRACTION: f64 = 0.2;
const MIN_NEIGHBOR_FRACTION: f64 = 0.4;
/// A stroke has this much more ink than the wardrobe's background.
const MIN_STROKE_CONTRAST: f64 = 0.06;
/// A front is a continuous line, within this distance of a side. A dashed line is overhead.
const MIN_FRONT_FRACTION: f64 = 0.75;
const MAX_FRONT_OFFSET_PX: i32 = 4;
/// Strokes on this fraction of the inside are hangers, a rail or shelves. One crossing line covers less.
const MIN_HANGER_FRACTION: f64 = 0.12;
const OUTLINE_WIDTH_PX: f64 = 3.0;

#[derive(Clone, Copy, PartialEq)]
pub enum WardrobeVerdict {
    Clear,
    /// Only its outline is drawn, where wardrobes are usual.
    Doubtful,
    Worktop,
    Rejected,
}

pub fn create_outline_warning(rectangle: OrientedRectangle) -> ImportWarning {
    let message = "Only its outline was seen, with no doors, hangers or label.";
    ImportWarning::new(WarningSubject::Fixture, rectangle.get_center(), message).with_correction(Correction::Remove)
}

/// Whether `is_match` holds at more than `min_fraction` of the points of one of `sides`. It is given each point and
/// the side's outward normal.
fn has_matching_side(sides: &[[DVec2; 2]], min_fraction: f64, is_match: impl Fn(DVec2, DVec2) -> bool) -> bool {
    sides.iter().any(|[from, to]| {
        let out = -(*to - *from).normalize_or_zero().perp();
        let points = (0..SAMPLES_PER_SIDE).map(|step| from.lerp(*to, (step as f64 + 0.5) / SAMPLES_PER_SIDE as f64));
        points.filter(|point| is_match(*point, out)).count() as f64 > min_fraction * SAMPLES_PER_SIDE as f64
    })
}

/// The ink of each pixel of `rectangle` that is clear of its outline.
fn list_interior_inks(rectangle: OrientedRectangle, context: &TraceContext) -> Vec<f64> {
    let (min, size) = (rectangle.bounds.min + OUTLINE_WIDTH_PX, rectangle.bounds.get_size() - 2.0 * OUTLINE_WIDTH_PX);
    let offsets = (0..size.y as i32).flat_map(|y| (0..size.x as i32).map(move |x| DVec2::new(x.into(), y.into())));
    offsets.map(|offset| context.segmentation.ink.sample(rectangle.along.rotate(min + offset)).into()).collect()
}

/// `purpose` is that of the part of the room in which `rectangle` stands.
pub fn judge_wardrobe(rectangle: OrientedRectangle, purpose: RoomType, context: &TraceContext) -> WardrobeVerdict {
    use RoomType::*;
    let TraceContext { segmentation, texts, pixels_per_meter } = *context;
    if texts.iter().any(|text| rectangle.is_near(text.center, 0.0) && names::is_cupboard_label(&text.text)) {
        return WardrobeVerdict::Clear;
    }
    let (size, corners) = (rectangle.bounds.get_size(), rings::to_points(&rectangle.to_ring()));
    let sides = [0, 1, 2, 3].map(|index| [corners[index], corners[(index + 1) % 4]]);
    let long_sides = Vec::from_iter(sides.into_iter().filter(|[a, b]| a.distance(*b) > size.max_element() * 0.75));
    let is_beside = |sides: &[[DVec2; 2]], min_fraction: f64, is_match: &dyn Fn(DVec2) -> bool| {
        has_matching_side(sides, min_fraction, |point, out| {
            PROBE_DISTANCES_M.iter().any(|distance| is_match(point + out * *distance * pixels_per_meter))
        })
    };
    let is_beside_object = |classes: &[ObjectClass]| {
        is_beside(&sides, MIN_NEIGHBOR_FRACTION, &|at| classes.contains(&segmentation.objects.sample(at)))
    };
    let has_doors = is_beside(&long_sides, MIN_DOOR_FRACTION, &|at| {
        matches!(segmentation.structure.sample(at), StructureClass::Door | StructureClass::Sliding)
    });
    let is_by_window = is_beside(&long_sides, MIN_NEIGHBOR_FRACTION, &|at| {
        segmentation.structure.sample(at) == StructureClass::Window
    });
    let inks = list_interior_inks(rectangle, context);
    let min_stroke_ink = rings::compute_quantile(inks.iter().copied(), 0.3).unwrap_or_default() + MIN_STROKE_CONTRAST;
    let has_hangers =
        inks.iter().filter(|ink| **ink > min_stroke_ink).count() as f64 > inks.len() as f64 * MIN_HANGER_FRACTION;
    let has_front = has_matching_side(&long_sides, MIN_FRONT_FRACTION, |point, out| {
        let to_point = |offset: i32| point + out * f64::from(offset);
        segmentation.structure.sample(to_point(MAX_FRONT_OFFSET_PX + 1)) == StructureClass::Floor
            && (-MAX_FRONT_OFFSET_PX..=MAX_FRONT_OFFSET_PX)
                .any(|offset| f64::from(segmentation.ink.sample(to_point(offset))) > min_stroke_ink)
    });
    let has_back = is_beside(&long_sides, MIN_FRONT_FRACTION, &|at| segmentation.structure.sample(at).is_barrier());
    let is_living_space = matches!(purpose, Living | LivingDining | Dining | Studio);
    match purpose {
        Balcony | Shaft => WardrobeVerdict::Rejected,
        _ if has_doors && !is_by_window => WardrobeVerdict::Clear,
        Kitchen => WardrobeVerdict::Worktop,
        Dressing if has_front && has_back => WardrobeVerdict::Clear,
        _ if is_living_space && is_beside_object(&super::fixtures::WORKTOP_CLASSES) => WardrobeVerdict::Worktop,
        Bathroom | Garage | Stairs => WardrobeVerdict::Rejected,
        _ if !(has_front && has_back)
            || is_by_window
            || size.min_element() > MAX_DEPTH_M * pixels_per_meter
            || is_beside_object(&[ObjectClass::Stairs, ObjectClass::Shower]) =>
        {
            WardrobeVerdict::Rejected
        }
        _ => match (has_hangers, is_living_space) {
            (true, false) => WardrobeVerdict::Clear,
            (false, true) => WardrobeVerdict::Rejected,
            _ => WardrobeVerdict::Doubtful,
        },
    }
}
