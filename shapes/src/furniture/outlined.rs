//! Fallback meshes for footprints that a kind's design does not support, and plain solids.

use alcove_geometry::primitives::{
    footprint::compute_local_footprint,
    polygon::{compute_signed_area, contains_point},
};
use alcove_scene::{Item, Kind};
use glam::{Vec2, vec3};

use super::{
    builder::{FurnitureMeshBuilder, SHEETS},
    rugs::build_rug,
    seats::create_pad_profile,
    stairs::build_stairs,
    tables,
};
use crate::{Mesh, color::darken};

pub fn build_from_outline(builder: &mut FurnitureMeshBuilder, item: &Item) {
    let footprint = compute_local_footprint(item);
    let outline: Vec<Vec2> = footprint.iter().map(|point| point.as_vec2() / 1000.0).collect();
    let (height, edge_radius) =
        (builder.height, (builder.half_width.min(builder.half_depth) * 0.1).min(builder.height * 0.1).min(0.04));
    match item.kind {
        Kind::Rug => build_rug(builder, item),
        Kind::Stairs => build_stairs(builder, item),
        Kind::Column | Kind::Shaft => {
            builder.mesh.add_capped_sweep(&outline, &[[0.0, 0.0], [0.0, height]], builder.main)
        }
        Kind::SideTable | Kind::CoffeeTable | Kind::DiningTable | Kind::Table | Kind::Desk if height > 0.1 => {
            let under = tables::add_tabletop(builder, &outline);
            let feet = Mesh::default().add_sweep(&outline, &[[-2.0 * edge_radius, 0.0]], builder.main);
            for foot in feet.iter().take(outline.len()).step_by(outline.len().div_ceil(7)) {
                builder.add_leg(*foot, vec3(foot.x, under, foot.y), edge_radius * 0.7, builder.accent);
            }
        }
        Kind::Sofa | Kind::Armchair | Kind::Bed | Kind::Chair => {
            let seat = (height * 0.55).min(0.48);
            builder.mesh.add_capped_sweep(&outline, &create_pad_profile(0.0, seat * 0.6, edge_radius), builder.main);
            builder.mesh.add_capped_sweep(
                &outline,
                &create_pad_profile(seat * 0.6, seat, edge_radius),
                if item.kind == Kind::Bed { SHEETS } else { builder.main },
            );

            // The back is the part of the outline that lies near its rear, with cushions standing just inside it.
            let inwards = compute_signed_area(&footprint).signum() as f32;
            let mut rear: Vec<[Vec2; 2]> =
                outline.iter().zip(outline.iter().cycle().skip(1)).map(|(a, b)| [*a, *b]).collect();
            let facing = |[a, b]: &[Vec2; 2]| (*b - *a).normalize_or_zero().perp() * inwards;
            let min_facing = rear.iter().map(|edge| facing(edge).y).fold(0.0, f32::max) * 0.5;
            rear.retain(|edge| facing(edge).y >= min_facing);
            for edge in rear {
                let within = |at: Vec2| contains_point(&footprint, at.as_dvec2() * 1000.0);
                let along = (edge[1] - edge[0]).normalize_or_zero() * 0.001;
                let deep = [5.0, 2.0, 0.5].map(|fraction| facing(&edge) * edge_radius * fraction);
                let fits = |deep: &Vec2| within(edge[0] + *deep + along) && within(edge[1] + *deep - along);
                let deep = deep.into_iter().find(fits).unwrap_or(facing(&edge) * 0.002);
                builder.mesh.add_slab(
                    &[edge[0], edge[1], edge[1] + deep, edge[0] + deep],
                    seat * 0.6,
                    height,
                    deep.length() * 0.15,
                    builder.main,
                );
            }
        }
        Kind::Stool | Kind::Bench | Kind::Pouf => {
            builder.mesh.add_capped_sweep(&outline, &create_pad_profile(0.0, height, edge_radius), builder.main)
        }
        kind => {
            let (plinth, lid) = (edge_radius * 1.5, height - edge_radius * 0.7);
            builder.mesh.add_sweep(
                &outline,
                &[[-edge_radius, 0.0], [-edge_radius, plinth]],
                darken(builder.main, 0.35),
            );
            builder.mesh.add_capped_sweep(
                &outline,
                &[[-edge_radius * 0.2, plinth], [-edge_radius * 0.2, lid]],
                builder.main,
            );
            builder.mesh.add_slab(
                &outline,
                lid,
                height,
                edge_radius * 0.15,
                if kind == Kind::Kitchen { builder.accent } else { builder.main },
            );
        }
    }
}
