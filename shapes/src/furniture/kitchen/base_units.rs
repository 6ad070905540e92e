//! The part of a kitchen run that stands on the floor: carcasses, plinth, worktop, sink and hob.

use alcove_scene::{Item, Kind, Material, ModuleKind, SurfaceFinish};
use glam::{Vec2, vec2, vec3};

use super::{
    appliances::add_hob,
    doors::{FRONT_THICKNESS_M, add_front},
    fronts::{APRON_HEIGHT_M, PLINTH_HEIGHT_M, RunShape, WORKTOP_THICKNESS_M, to_meters},
};
use crate::{
    color::darken,
    furniture::{
        bathroom::{add_bowl, add_faucet},
        builder::{BRASS, FurnitureMeshBuilder},
    },
    mesh::create_rounded_rectangle,
};

/// From the worktop's front edge to the fronts, and to the plinth.
const FACE_SETBACK_M: f32 = 0.024;
const PLINTH_SETBACK_M: f32 = 0.08;
const PANEL_THICKNESS_M: f32 = 0.018;
const SINK_FINISH: SurfaceFinish = SurfaceFinish::new(Material::Ceramic, 0xf1efe9);

fn add_carcass(builder: &mut FurnitureMeshBuilder, shape: &RunShape, kind: ModuleKind, span: [f32; 2]) {
    let (main, under) = (builder.main, shape.worktop_height - WORKTOP_THICKNESS_M);
    let carcass_front = shape.front - FACE_SETBACK_M - FRONT_THICKNESS_M;
    // An island shows its back, and a run against a wall closes the gap behind it.
    let back = if shape.run.overhang > 0 { shape.back } else { shape.worktop_back };
    let ring = shape.create_ring(span, [back, carcass_front]);
    if shape.has_knee_space(kind) || kind == ModuleKind::Shelves {
        builder.mesh.add_prism(&shape.create_ring(span, [back, back + PANEL_THICKNESS_M]), 0.0, under, main);
    }
    if shape.has_knee_space(kind) {
        builder.mesh.add_sweep(&ring, &[[0.0, under - APRON_HEIGHT_M], [0.0, under]], main);
        return;
    }
    let plinth = shape.create_ring(span, [back, shape.front - PLINTH_SETBACK_M]);
    builder.mesh.add_sweep(&plinth, &[[0.0, 0.0], [0.0, PLINTH_HEIGHT_M]], darken(main, 0.3));
    match kind {
        ModuleKind::Shelves => {
            for left in [span[0], span[1] - PANEL_THICKNESS_M] {
                builder.mesh.add_cuboid(
                    vec3(left, PLINTH_HEIGHT_M, back),
                    vec3(left + PANEL_THICKNESS_M, under, carcass_front),
                    main,
                );
            }
        }
        _ if kind.is_tall() => {
            builder.mesh.add_prism(&ring, PLINTH_HEIGHT_M, to_meters(shape.fitting.cabinet_top), main)
        }
        // It is open at the top, for the sink's bowl.
        _ => _ = builder.mesh.add_sweep(&ring, &[[0.0, PLINTH_HEIGHT_M], [0.0, under]], main),
    }
}

/// Adds a sink's bowl and faucet. Returns the hole that it needs in the worktop.
fn add_sink(builder: &mut FurnitureMeshBuilder, shape: &RunShape, center: Vec2, half: Vec2) -> Vec<Vec2> {
    let half = vec2((half.x - 0.05).clamp(half.x * 0.5, 0.32f32.max(half.x * 0.5)), half.y * 0.62);
    let rim = create_rounded_rectangle(center + vec2(0.0, half.y * 0.1), half, half.min_element() * 0.3, 3);
    let depth = if shape.run.knee_space { APRON_HEIGHT_M } else { (shape.worktop_height * 0.5).min(0.18) };
    add_bowl(&mut builder.mesh, &rim, shape.worktop_height, depth, half.min_element() * 0.2, SINK_FINISH);
    add_faucet(&mut builder.mesh, vec3(center.x, shape.worktop_height, center.y - half.y * 1.2), 0.27, BRASS);
    rim
}

/// A run's base and tall modules, or a fixture that is one module.
pub fn build_run(builder: &mut FurnitureMeshBuilder, item: &Item) {
    let shape = RunShape::from_item(item);
    let (top, half_depth) = (shape.worktop_height, ((shape.front - shape.back) / 2.0).min(0.32));
    let mut holes = Vec::new();
    for (kind, span) in shape.list_modules().into_iter().filter(|(kind, _)| *kind != ModuleKind::Gap) {
        add_carcass(builder, &shape, kind, span);
        let (center, half) =
            (vec2(span[0].midpoint(span[1]), shape.front - half_depth), vec2((span[1] - span[0]) / 2.0, half_depth));
        if kind == ModuleKind::Sink {
            holes.push(add_sink(builder, &shape, center, half));
        } else if kind.is_hob() && item.kind != Kind::Oven {
            add_hob(builder, vec3(center.x, top, center.y), half * vec2(0.94, 0.82));
        }
    }
    for front in shape.list_fronts() {
        add_front(builder, &shape.run, &front, [shape.back, shape.front - FACE_SETBACK_M]);
    }
    for span in shape.list_worktop_spans() {
        let (ring, under, finish) =
            (shape.create_ring(span, [shape.worktop_back, shape.front]), top - WORKTOP_THICKNESS_M, builder.accent);
        let own_holes: Vec<_> = holes.iter().filter(|hole| (span[0]..span[1]).contains(&hole[0].x)).cloned().collect();
        builder.mesh.add_sweep(&ring, &[[0.0, under], [0.0, top]], finish);
        builder.mesh.add_horizontal_face(&ring, &own_holes, under, false, finish);
        builder.mesh.add_horizontal_face(&ring, &own_holes, top, true, finish);
    }
}
