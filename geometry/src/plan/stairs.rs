//! The plan shape of one flight of stairs, in the item's local frame. Drawing and delivery both use it.

use std::f64::consts::{FRAC_PI_2, TAU};

use alcove_scene::{Item, ShapeForm};
use glam::DVec2;

use crate::primitives::{footprint::compute_local_footprint, polygon::iter_edges};

/// Values of `ItemShape::style` for stairs with a rectangular footprint.
pub const STRAIGHT_STYLE: u8 = 0;
pub const TURNING_LEFT_STYLE: u8 = 1;
pub const TURNING_RIGHT_STYLE: u8 = 2;
pub const SPIRAL_STYLE: u8 = 3;
const STYLE_COUNT: u8 = 4;

/// Distance in mm from the pivot of a turn at which its length is measured.
const WALKING_LINE_RADIUS_MM: f64 = 450.0;
/// A reflex corner of the footprint sharper than this many radians is a turn of the flight.
const MIN_TURN_RADIANS: f64 = 0.4;
/// Radius of a spiral's post, as a fraction of the spiral's radius and at most in mm.
const POST_RADIUS_FRACTION: f64 = 0.1;
const MAX_POST_RADIUS_MM: f64 = 60.0;
/// Distance in mm below which two points of the footprint coincide.
const TOLERANCE_MM: f64 = 1.0;

/// A straight or winding part of a flight's inner edge, from which treads extend to the footprint's boundary.
#[derive(Clone, Copy, Debug)]
pub struct FlightSection {
    /// Both ends are the pivot if the section winds.
    pub ends: [DVec2; 2],
    /// Unit direction of the first tread edge.
    pub outward: DVec2,
    /// Radians counterclockwise on screen, and 0 for a straight section.
    pub turn_angle: f64,
}

impl FlightSection {
    fn from_edge([start, end]: [DVec2; 2]) -> Self {
        Self { ends: [start, end], outward: (end - start).normalize_or(DVec2::X).perp(), turn_angle: 0.0 }
    }

    fn from_pivot(pivot: DVec2, outward: DVec2, turn_angle: f64) -> Self {
        Self { ends: [pivot; 2], outward, turn_angle }
    }

    /// Length in mm along the walking line.
    pub fn get_length(&self) -> f64 {
        self.ends[0].distance(self.ends[1]) + self.turn_angle * WALKING_LINE_RADIUS_MM
    }

    /// The origin and unit direction of the tread edge at `fraction` (0 to 1) of this section.
    pub fn get_ray(&self, fraction: f64) -> (DVec2, DVec2) {
        (self.ends[0].lerp(self.ends[1], fraction), DVec2::from_angle(-self.turn_angle * fraction).rotate(self.outward))
    }

    /// The tread edge at `fraction`, from the inner edge to the boundary of `footprint`.
    pub fn get_cross_section(&self, footprint: &[DVec2], fraction: f64) -> [DVec2; 2] {
        let (origin, direction) = self.get_ray(fraction);
        let find_hit = |[start, end]: [DVec2; 2]| {
            let (edge, length) = ((end - start).try_normalize()?, start.distance(end));
            let sine = Some(direction.perp_dot(edge)).filter(|sine| sine.abs() > 1e-3)?;
            let (distance, offset) =
                ((start - origin).perp_dot(edge) / sine, (start - origin).perp_dot(direction) / sine);
            (distance > TOLERANCE_MM && (-TOLERANCE_MM..=length + TOLERANCE_MM).contains(&offset)).then_some(distance)
        };
        [origin, origin + direction * iter_edges(footprint).filter_map(find_hit).reduce(f64::min).unwrap_or(0.0)]
    }
}

/// The sections along the inner edge of an L- or U-shaped `footprint`. `None` for any other shape.
fn find_inner_edge(footprint: &[DVec2]) -> Option<Vec<FlightSection>> {
    let get_corner = |index: usize| footprint[index % footprint.len()];
    let get_side = |index: usize| FlightSection::from_edge([get_corner(index), get_corner(index + 1)]);
    let get_turn_angle = |index: usize| get_side(index + 1).outward.angle_to(get_side(index).outward);
    let turns: Vec<usize> = (0..footprint.len()).filter(|index| get_turn_angle(*index) > MIN_TURN_RADIANS).collect();
    let first = match turns[..] {
        [only] => only,
        [first, second] if second == first + 1 => first,
        [0, last] if last + 1 == footprint.len() => last,
        _ => return None,
    };
    let get_turn_and_side = |index: usize| {
        let turn = FlightSection::from_pivot(get_corner(index + 1), get_side(index).outward, get_turn_angle(index));
        [turn, get_side(index + 1)]
    };
    Some([get_side(first)].into_iter().chain((first..first + turns.len()).flat_map(get_turn_and_side)).collect())
}

fn is_rectangle(flight: &Item) -> bool {
    flight.shape.form == ShapeForm::Straight && flight.shape.outline.len() < 3
}

pub fn is_straight(flight: &Item) -> bool {
    is_rectangle(flight) && flight.shape.style % STYLE_COUNT == STRAIGHT_STYLE
}

pub fn is_spiral(flight: &Item) -> bool {
    flight.shape.form == ShapeForm::Round || is_rectangle(flight) && flight.shape.style % STYLE_COUNT == SPIRAL_STYLE
}

/// Radius in mm of a spiral's central post.
pub fn get_post_radius(flight: &Item) -> f64 {
    (f64::from(flight.size.width.min(flight.size.depth)) / 2.0 * POST_RADIUS_FRACTION).min(MAX_POST_RADIUS_MM)
}

/// The sections of `flight`, counterclockwise on screen. `is_descending` says whether that is from its top.
pub fn get_sections(flight: &Item) -> Vec<FlightSection> {
    let (x, y) = (f64::from(flight.size.width) / 2.0, f64::from(flight.size.depth) / 2.0);
    let get_straight = || vec![FlightSection::from_edge([DVec2::new(-x, y), DVec2::new(-x, -y)])];
    match flight.shape.style % STYLE_COUNT {
        _ if is_spiral(flight) => vec![FlightSection::from_pivot(DVec2::ZERO, DVec2::Y, TAU)],
        _ if !is_rectangle(flight) => find_inner_edge(&compute_local_footprint(flight)).unwrap_or_else(get_straight),
        TURNING_LEFT_STYLE => vec![FlightSection::from_pivot(DVec2::new(-x, y), DVec2::X, FRAC_PI_2)],
        TURNING_RIGHT_STYLE => vec![FlightSection::from_pivot(DVec2::new(x, y), DVec2::NEG_Y, FRAC_PI_2)],
        _ => get_straight(),
    }
}

/// Whether `sections` run from the top of the flight. A flight rises from the end that is nearer its front (+y).
pub fn is_descending(sections: &[FlightSection], footprint: &[DVec2]) -> bool {
    let get_y = |section: &FlightSection, fraction| {
        let [inner, outer] = section.get_cross_section(footprint, fraction);
        inner.midpoint(outer).y
    };
    sections
        .first()
        .zip(sections.last())
        .is_some_and(|(first, last)| get_y(last, 1.0) > get_y(first, 0.0) + TOLERANCE_MM)
}
