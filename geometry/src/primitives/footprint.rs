//! The outline of an item on the plan.

use std::f64::consts::TAU;

use alcove_scene::{Item, ShapeForm};
use glam::DVec2;

const ROUND_SEGMENT_COUNT: u32 = 32;

/// The dimensions of an L-shaped item in mm: a long section along its back, and a return that extends forward.
#[derive(Clone, Copy, Debug)]
pub struct LShape {
    pub back_depth: f64,
    pub return_width: f64,
    /// -1 if the return is on the item's local -x side, and 1 if on the +x side.
    pub side: f64,
}

pub fn get_l_shape(item: &Item) -> Option<LShape> {
    let (side, default_return_width) = match item.shape.form {
        ShapeForm::ChaiseLeft => (-1.0, 900.0),
        ShapeForm::ChaiseRight => (1.0, 900.0),
        ShapeForm::CornerLeft => (-1.0, 940.0),
        ShapeForm::CornerRight => (1.0, 940.0),
        ShapeForm::Straight | ShapeForm::Round => return None,
    };
    let back_depth = (f64::from(item.size.depth) * 0.7).min(940.0);
    Some(LShape { back_depth, return_width: (f64::from(item.size.width) * 0.5).min(default_return_width), side })
}

/// The outline in the item's local frame, clockwise on screen. A rectangle starts with its back edge.
pub fn compute_local_footprint(item: &Item) -> Vec<DVec2> {
    let (x, y) = (f64::from(item.size.width) / 2.0, f64::from(item.size.depth) / 2.0);
    if item.shape.outline.len() >= 3 {
        return item.shape.outline.iter().map(|point| point.to_vec2()).collect();
    }
    if item.shape.form == ShapeForm::Round {
        let step = TAU / f64::from(ROUND_SEGMENT_COUNT);
        return (0..ROUND_SEGMENT_COUNT)
            .map(|side| DVec2::from_angle(step * f64::from(side)) * DVec2::new(x, y))
            .collect();
    }
    let Some(LShape { back_depth, return_width, side }) = get_l_shape(item) else {
        return [(-x, -y), (x, -y), (x, y), (-x, y)].map(DVec2::from).into();
    };
    let (inner_x, inner_y) = (side * (x - return_width), back_depth - y);
    let front = if side < 0.0 {
        [(x, inner_y), (inner_x, inner_y), (inner_x, y), (-x, y)]
    } else {
        [(x, y), (inner_x, y), (inner_x, inner_y), (-x, inner_y)]
    };
    [(-x, -y), (x, -y)].into_iter().chain(front).map(DVec2::from).collect()
}

/// The outline in plan coordinates.
pub fn compute_footprint(item: &Item) -> Vec<DVec2> {
    let (at, across) = (item.at.to_vec2(), item.get_width_axis());
    let mut ring = compute_local_footprint(item);
    ring.iter_mut().for_each(|point| *point = at + across.rotate(*point));
    ring
}
