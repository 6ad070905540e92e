//! Rugs. Patterns are cut into the top face and not overlaid, to avoid z-fighting.

use alcove_geometry::primitives::{footprint::compute_local_footprint, polygon::contains_point};
use alcove_scene::{Design, Item};
use glam::{Vec2, vec2};

use super::{
    builder::{CORNERS, FurnitureMeshBuilder},
    count_parts,
    layout::divide_range,
};
use crate::{Mesh, color::mix_colors, mesh::create_ellipse};

pub fn build_rug(builder: &mut FurnitureMeshBuilder, item: &Item) {
    let footprint = compute_local_footprint(item);
    let outline: Vec<Vec2> = footprint.iter().map(|point| point.as_vec2() / 1000.0).collect();
    let (height, edge_radius, min_half_extent) =
        (builder.height, (builder.height * 0.5).min(0.006), builder.half_width.min(builder.half_depth));
    let (main, accent) = (builder.main, builder.accent);
    let soft = alcove_scene::SurfaceFinish { color: mix_colors(main.color, accent.color, 0.4), ..main };
    let edge =
        builder.mesh.add_sweep(&outline, &[[0.0, 0.0], [0.0, height - edge_radius], [-edge_radius, height]], main);

    let design = builder.design;
    if design == Design::Plain {
        return builder.mesh.add_horizontal_face(&edge, &[], height, true, main);
    }
    if design == Design::Border || footprint.len() != 4 {
        let mut outer = edge;
        for (inset, finish) in [(0.07, main), (0.085, accent), (0.11, main), (0.19, soft)] {
            let inner = Mesh::default().add_sweep(&outline, &[[-edge_radius - min_half_extent * inset, 0.0]], main);
            builder.mesh.add_horizontal_face(&outer, std::slice::from_ref(&inner), height, true, finish);
            outer = inner;
        }
        return builder.mesh.add_horizontal_face(&outer, &[], height, true, main);
    }

    let field = vec2(builder.half_width, builder.half_depth) - (min_half_extent * 0.06).max(edge_radius * 2.0);
    let cells = |pitch: f32| {
        let rows = move |across| {
            divide_range(-field.y, field.y, count_parts(field.y, pitch / 2.0).min(12)).map(move |down| (across, down))
        };
        let cell = |((left, right), (back, front)): ((f32, f32), (f32, f32))| (vec2(left, back), vec2(right, front));
        divide_range(-field.x, field.x, count_parts(field.x, pitch / 2.0).min(12)).flat_map(rows).map(cell)
    };
    let rectangle =
        |from: Vec2, to: Vec2| CORNERS.map(|sign| from.midpoint(to) + (to - from) / 2.0 * Vec2::from(sign)).to_vec();
    let mut motifs: Vec<Vec<Vec2>> = Vec::new();
    match design {
        Design::Grid => motifs.extend(cells(0.3).map(|(from, to)| rectangle(from + 0.007, to - 0.007))),
        Design::Dots => {
            let dot = |(from, to): (Vec2, Vec2)| {
                create_ellipse(from.midpoint(to), Vec2::splat((to - from).min_element() * 0.2), 12)
            };
            motifs.extend(cells(0.36).map(dot));
        }
        Design::Stripes => {
            for (index, (left, right)) in divide_range(-field.x, field.x, count_parts(field.x, 0.07) | 1).enumerate() {
                let half = (right - left) * [0.06, 0.3, 0.06, 0.0][index % 4];
                let center = left.midpoint(right);
                motifs.extend(
                    (half > 0.0).then(|| rectangle(vec2(center - half, -field.y), vec2(center + half, field.y))),
                );
            }
        }
        Design::Diamonds => {
            for (from, to) in cells(0.42) {
                let diamond = |fraction: f32| -> Vec<Vec2> {
                    [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y]
                        .map(|out| from.midpoint(to) + out * (to - from) * fraction)
                        .into()
                };
                motifs.push(diamond(0.495));
                motifs.push(diamond(0.455));
            }
        }
        _ => {
            let first = cells(0.34).next().map_or(Vec2::ONE, |(from, to)| to - from);
            let dark = |(from, _): &(Vec2, Vec2)| ((*from + field) / first).round().element_sum() % 2.0 == 0.0;
            motifs.extend(cells(0.34).filter(dark).map(|(from, to)| rectangle(from + 0.002, to - 0.002)));
        }
    }

    // A diamond is a line between two rings. The other motifs are solid.
    let rings = if design == Design::Diamonds { 2 } else { 1 };
    // A grid's lines are the ground that shows between its cells.
    let (motif_finish, ground) = match design {
        Design::Grid => (main, accent),
        Design::Checks => (soft, main),
        _ => (accent, main),
    };
    let inside = |motif: &&[Vec<Vec2>]| motif[0].iter().all(|at| contains_point(&footprint, at.as_dvec2() * 1000.0));
    let mut holes = Vec::new();
    for motif in motifs.chunks(rings).filter(inside) {
        builder.mesh.add_horizontal_face(&motif[0], &motif[1..], height, true, motif_finish);
        motif[1..].iter().for_each(|center| builder.mesh.add_horizontal_face(center, &[], height, true, main));
        holes.push(motif[0].clone());
    }
    builder.mesh.add_horizontal_face(&edge, &holes, height, true, ground);
}
