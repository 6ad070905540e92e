//! Stairs, which climb from their front: straight, turning a corner, or winding round a post.

pub use alcove_geometry::plan::stairs::{SPIRAL_STYLE, TURNING_LEFT_STYLE, TURNING_RIGHT_STYLE};
use alcove_geometry::{
    plan::stairs::{FlightSection, get_post_radius, get_sections, is_descending, is_spiral, is_straight},
    primitives::footprint::compute_local_footprint,
};
use alcove_scene::Item;
use glam::{DVec2, Vec2, Vec3, vec3};

use super::{builder::FurnitureMeshBuilder, count_parts, layout::divide_range};
use crate::building::clip_ring;

const RISER: f32 = 180.0;
const GOING: f32 = 220.0;
const SPIRAL_BRACKET_M: f32 = 0.025;

/// The part of `footprint` between two `fractions` of `section`.
fn clip_tread(section: &FlightSection, footprint: &[DVec2], fractions: [f64; 2]) -> Vec<DVec2> {
    let [near, far] = fractions.map(|fraction| {
        let (origin, direction) = section.get_ray(fraction);
        move |point: DVec2| (point - origin).perp_dot(direction)
    });
    let strip = clip_ring(&clip_ring(footprint, &near), &|point| -far(point));
    if section.turn_angle > 0.0 {
        return strip;
    }
    clip_ring(&strip, &|point| (point - section.ends[0]).dot(section.outward) - 0.01)
}

/// The outline of each tread from the lowest, in millimetres in the piece's own frame.
pub fn compute_treads(item: &Item) -> Vec<Vec<DVec2>> {
    let (ring, sections) = (compute_local_footprint(item), get_sections(item));
    let length = sections.iter().map(FlightSection::get_length).sum::<f64>() as f32;
    let going = length / count_parts(item.size.height as f32, RISER).min(count_parts(length, GOING)) as f32;
    let mut treads = Vec::new();
    for section in &sections {
        // Two straight cuts cannot bound a tread that turns by half a circle.
        let steps = count_parts(section.get_length() as f32, going).max((section.turn_angle / 2.0).ceil() as usize);
        let cut = |(from, to): (f32, f32)| clip_tread(section, &ring, [from.into(), to.into()]);
        treads.extend(divide_range(0.0, 1.0, steps).map(cut).filter(|tread| !tread.is_empty()));
    }
    if is_descending(&sections, &ring) {
        treads.reverse();
    }
    treads
}

/// Wooden treads on a painted folded carriage.
pub(super) fn build_stairs(builder: &mut FurnitureMeshBuilder, item: &Item) {
    let (x, z, treads) = (builder.half_width, builder.half_depth, compute_treads(item));
    let (rise, paint) = (builder.height / treads.len() as f32, builder.accent);
    for (step, (outline, (front, back))) in treads.iter().zip(divide_range(z, -z, treads.len())).enumerate() {
        let top = rise * (step + 1) as f32;
        let (under, underside) = (top - (rise * 0.4).min(0.036), (top - 2.0 * rise).max(0.0));
        if is_straight(item) {
            builder.mesh.add_beveled_box(
                vec3(-x, under, (back - 0.025).max(-z)),
                vec3(x, top, front),
                0.008,
                builder.main,
            );
            let corner = vec3(0.012 - x, underside, (back - 0.022).max(-z));
            builder.mesh.add_cuboid(corner, vec3(x - 0.012, under, front - 0.022), paint);
        } else {
            let outline: Vec<Vec2> = outline.iter().map(|at| at.as_vec2() / 1000.0).collect();
            builder.mesh.add_prism(&outline, under, top, builder.main);
            // A spiral's treads are cantilevered from its post, with open risers.
            let underside =
                if is_spiral(item) && step > 0 { under - SPIRAL_BRACKET_M.min(rise / 2.0) } else { underside };
            builder.mesh.add_prism(&outline, underside, under, paint);
        }
    }
    if is_spiral(item) {
        builder.mesh.add_rod(Vec3::ZERO, Vec3::Y * builder.height, [get_post_radius(item) as f32 / 1000.0; 2], paint);
    }
}
