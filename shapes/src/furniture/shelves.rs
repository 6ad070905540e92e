//! Bookcases and open shelving, with their books.

use alcove_scene::{Design, Kind};
use glam::vec3;

use super::{
    builder::{BRASS, CANE, FurnitureMeshBuilder, hash_to_unit_interval},
    count_parts,
    layout::{count_bays, divide_range},
    ornaments::{add_book_row, add_book_stack, add_vase},
};
use crate::color::darken;

pub fn build_shelf(builder: &mut FurnitureMeshBuilder) {
    let (x, z, height, main) = (builder.half_width, builder.half_depth, builder.height, builder.main);
    let design = builder.design;
    let closed = !matches!(design, Design::OpenFrame | Design::Ladder);
    // The front of a ladder slopes back, so its upper shelves are shallower.
    let get_front = |y: f32| if design == Design::Ladder { z * (1.0 - y / height) } else { z };
    let (bays, base) =
        (count_bays(Kind::Shelf, design, 2.0 * x).min(8), (height * 0.1).min(if closed { 0.06 } else { 0.12 }));
    let rows = count_parts(height - base, 0.36).min(9);
    for upright in 0..=bays {
        let at = (x - 0.013) * (2.0 * upright as f32 / bays as f32 - 1.0);
        if closed {
            builder.add_board([at - 0.013, 0.0, -z], [at + 0.013, height, z], main);
        } else {
            for (foot, top) in [(0.013 - z, 0.013 - z), (z - 0.013, get_front(height) - 0.013)] {
                builder.mesh.add_rod(vec3(at, 0.0, foot), vec3(at, height, top), [0.013; 2], builder.accent);
            }
        }
    }
    if closed {
        builder.mesh.add_cuboid(
            vec3(0.01 - x, base, 0.004 - z),
            vec3(x - 0.01, height - 0.01, 0.012 - z),
            darken(main, 0.1),
        );
        builder.mesh.add_cuboid(vec3(0.01 - x, 0.0, z - 0.04), vec3(x - 0.01, base, z - 0.025), main);
    }

    // Large shelving has thicker books, to bound its triangle count.
    let book_scale = ((bays * rows) as f32 / 8.0).max(1.0).sqrt();
    let has_labels = builder.is_detailed();
    let board = |builder: &mut FurnitureMeshBuilder, y: f32| {
        builder.add_board([0.004 - x, y, 0.003 - z], [x - 0.004, y + 0.022, get_front(y) - 0.003], main)
    };
    board(builder, height - 0.024);
    for (row, (low, high)) in divide_range(base, height - 0.024, rows).enumerate() {
        board(builder, low);
        let (floor, clear_height) = (low + 0.022, high - low - 0.04);
        for (bay, (left, right)) in divide_range(0.013 - x, x - 0.013, bays).enumerate() {
            let seed = row * 31 + bay * 7 + builder.decor.arrangement * 3;
            if design == Design::WithCupboard && row * 3 < rows {
                if row == 0 {
                    let top = base + (high - low) * rows.div_ceil(3) as f32;
                    add_doors(builder, (left + 0.013, right - 0.013), (floor, top));
                }
                continue;
            }
            if design == Design::Cubes && (row + bay) % 2 == 0 {
                let (from, to) = (vec3(left + 0.02, floor, 0.02 - z), vec3(right - 0.02, high - 0.02, z - 0.008));
                let finish = [CANE, builder.decor.strong, builder.decor.second][seed / 2 % 3];
                builder.mesh.add_beveled_box(from, to, 0.012, finish);
                continue;
            }
            let (center, z) = ((get_front(low) - z) / 2.0, (get_front(low) + z) / 2.0);
            let (start, end) = if (row + bay) % 2 == 0 { (left + 0.018, right) } else { (right - 0.018, left) };
            let filled = start + (end - start) * (0.36 + 0.26 * hash_to_unit_interval(seed));
            let book = vec3(0.03 * book_scale, clear_height.min(0.27), (z * 1.5).min(0.2));
            add_book_row(&mut builder.mesh, vec3(start, floor, center + z * 0.8), filled, book, seed, has_labels);
            let (spot, spare) = (vec3(filled.midpoint(end), floor, center + z * 0.1), (end - filled).abs());
            match (row + 2 * bay + builder.decor.arrangement) % 3 {
                0 => add_book_stack(
                    &mut builder.mesh,
                    spot,
                    vec3(spare * 0.7, clear_height * 0.4, z * 1.2).min(vec3(0.22, 0.1, 0.17)),
                    seed,
                ),
                _ => add_vase(
                    &mut builder.mesh,
                    spot,
                    (spare * 0.3).min(z * 0.6).min(0.07),
                    (clear_height * 0.75).min(0.22),
                    seed,
                ),
            }
        }
    }
}

/// A pair of cupboard doors.
fn add_doors(builder: &mut FurnitureMeshBuilder, (left, right): (f32, f32), (low, high): (f32, f32)) {
    let (z, middle) = (builder.half_depth, left.midpoint(right));
    for (edge, side) in [(left, -1.0), (right, 1.0)] {
        builder.add_board([edge, low, z - 0.036], [middle + side * 0.002, high, z - 0.018], builder.main);
        let knob = vec3(middle + side * 0.03, low + (high - low) * 0.75, z - 0.02);
        builder.mesh.add_rod(knob, knob.with_z(z), [0.006, 0.012], BRASS);
    }
}
