//! Makes walls straight across rooms, reduces them to a few thicknesses, and measures the exterior ones.

use alcove_geometry::primitives::polygon::iter_edges;
use glam::DVec2;

use super::{
    polygon::{FittedEdge, find_cluster_centers, find_nearest_value},
    segmentation::{Segmentation, StructureClass},
};
use crate::{
    outline::{Outline, OutlineSolid},
    readers::rings,
};

/// Faces within this offset of each other, and this gap along their line, are one face of one wall.
const FACE_TOLERANCE_M: f64 = 0.04;
const MAX_FACE_GAP_M: f64 = 1.5;
/// Thicknesses within this of each other are one thickness.
const INTERIOR_THICKNESS_TOLERANCE_M: f64 = 0.03;
const EXTERIOR_THICKNESS_TOLERANCE_M: f64 = 0.06;
const MAX_INTERIOR_THICKNESS_M: f64 = 0.5;
const MAX_EXTERIOR_THICKNESS_M: f64 = 0.8;
const MIN_FACE_LENGTH_M: f64 = 0.25;
/// A step between two faces is a tracing error up to these depths: anywhere, where an opening spans the step, and on
/// both sides of an opening.
const MAX_NOISE_STEP_M: f64 = 0.045;
const MAX_OPENING_STEP_M: f64 = 0.16;
const MAX_REVEAL_DEPTH_M: f64 = 0.22;
const RELAXATION_STEPS: usize = 30;
/// A face may be squared if it is shorter than this, slants by less than this sine, and has openings behind this
/// fraction of it.
const MAX_SQUARED_LENGTH_M: f64 = 3.2;
const MAX_SQUARED_SINE: f64 = 0.16;
const MIN_SQUARED_OPENING_FRACTION: f64 = 0.6;
const MIN_AXIS_FACE_LENGTH_M: f64 = 1.0;

/// Squares a room's only slanted face if it is mostly an opening, whose panes and sills make its trace a wedge.
pub fn square_opening_face(edges: &mut [FittedEdge], segmentation: &Segmentation, pixels_per_meter: f64) {
    let is_slanted = |edge: &&mut FittedEdge| {
        edge.direction.abs().min_element() > 1e-9 && edge.compute_length() > MIN_AXIS_FACE_LENGTH_M * pixels_per_meter
    };
    let mut slanted = edges.iter_mut().filter(is_slanted);
    let (Some(edge), None) = (slanted.next(), slanted.next()) else { return };
    let is_opening = |step: &u32| {
        let point = edge.from.lerp(edge.to, (f64::from(*step) + 0.5) / 20.0);
        segmentation.structure.sample(point - edge.direction.perp() * 2.5).is_opening()
    };
    if edge.compute_length() < MAX_SQUARED_LENGTH_M * pixels_per_meter
        && edge.direction.abs().min_element() < MAX_SQUARED_SINE
        && (0..20).filter(is_opening).count() as f64 > 20.0 * MIN_SQUARED_OPENING_FRACTION
    {
        let (center, direction) = (edge.from.midpoint(edge.to), edge.direction.round());
        let [from, to] = [edge.from, edge.to].map(|end| center + (end - center).project_onto_normalized(direction));
        *edge = FittedEdge { from, to, direction };
    }
}

/// The length that two parallel edges share, which is negative for a gap.
fn measure_overlap(one: FittedEdge, other: FittedEdge) -> f64 {
    let [a, b, c, d] = [one.from, one.to, other.from, other.to].map(|point| point.dot(one.direction));
    b.min(c.max(d)) - a.max(c.min(d))
}

/// Removes the steps in one room's faces that the drawing lacks, and those at the reveals of doors and windows.
pub fn flatten_steps(edges: &mut Vec<FittedEdge>, segmentation: &Segmentation, pixels_per_meter: f64) {
    let is_opening_at =
        |edge: FittedEdge, at: DVec2| segmentation.structure.sample(at - edge.direction.perp() * 2.5).is_opening();
    let mut index = 0;
    while index < edges.len() && edges.len() > 4 {
        let count = edges.len();
        // The next parallel face follows at once, or after the step's own short face.
        let find_next = |from: usize| {
            let is_parallel = |next: &usize| edges[*next].direction.abs_diff_eq(edges[from].direction, 1e-9);
            [1, 2].map(|step| (from + step) % count).into_iter().find(is_parallel)
        };
        let measure_step_m = |one: usize, other: usize| {
            (edges[one].compute_offset() - edges[other].compute_offset()).abs() / pixels_per_meter
        };
        let last = find_next(index).and_then(|next| {
            let (one, other, step_m) = (edges[index], edges[next], measure_step_m(index, next));
            let is_spanned = is_opening_at(one, one.to - one.direction * 3.0)
                && is_opening_at(other, other.from + other.direction * 3.0);
            let is_reveal = |after: &usize| {
                let is_opening =
                    [0.15, 0.5, 0.85].iter().all(|fraction| is_opening_at(other, other.from.lerp(other.to, *fraction)));
                is_opening
                    && step_m < MAX_REVEAL_DEPTH_M
                    && measure_step_m(index, *after) < MAX_NOISE_STEP_M
                    && *after != index
            };
            let is_noise = step_m < if is_spanned { MAX_OPENING_STEP_M } else { MAX_NOISE_STEP_M };
            find_next(next).filter(is_reveal).or(is_noise.then_some(next))
        });
        let Some(last) = last else {
            index += 1;
            continue;
        };
        let (first, other) = (edges[index], edges[last]);
        let longer = if first.compute_length() > other.compute_length() { first } else { other };
        let merged =
            FittedEdge { from: longer.project_point(first.from), to: longer.project_point(other.to), ..longer };
        edges.rotate_left(index);
        edges.splice(..=(last + count - index) % count, [merged]);
        index = 0;
    }
}

/// Moves the faces of `rooms` along their normals, by a few centimeters at most.
pub fn align_faces(rooms: &mut [Vec<FittedEdge>], pixels_per_meter: f64) {
    let mut faces: Vec<&mut FittedEdge> = rooms.iter_mut().flatten().collect();
    faces.sort_by(|a, b| b.compute_length().total_cmp(&a.compute_length()));
    // Each line has the offset of its longest face.
    let mut lines: Vec<Vec<FittedEdge>> = Vec::new();
    let mut line_indices = Vec::new();
    for face in &faces {
        let is_on_line = |line: &Vec<FittedEdge>| {
            line[0].direction.abs_diff_eq(face.direction, 1e-9)
                && (line[0].compute_offset() - face.compute_offset()).abs()
                    < (FACE_TOLERANCE_M * pixels_per_meter).max(1.1)
                && line.iter().any(|other| measure_overlap(**face, *other) > -MAX_FACE_GAP_M * pixels_per_meter)
        };
        let index = lines.iter().position(is_on_line).unwrap_or(lines.len());
        lines.resize(lines.len().max(index + 1), Vec::new());
        lines[index].push(**face);
        line_indices.push(index);
    }
    let mut offsets: Vec<f64> = lines.iter().map(|line| line[0].compute_offset()).collect();

    // Opposite faces have opposite normals, so the sum of their offsets is their wall's thickness.
    let (mut walls, mut thicknesses) = (Vec::new(), Vec::new());
    for (one, other) in (0..lines.len()).flat_map(|one| (0..one).map(move |other| (one, other))) {
        let thickness = offsets[one] + offsets[other];
        if lines[one][0].direction.abs_diff_eq(-lines[other][0].direction, 1e-9)
            && (0.0..MAX_INTERIOR_THICKNESS_M * pixels_per_meter).contains(&thickness)
        {
            let overlaps =
                lines[one].iter().flat_map(|a| lines[other].iter().map(|b| measure_overlap(*a, *b).max(0.0)));
            let length: f64 = overlaps.sum();
            if length > MIN_FACE_LENGTH_M * pixels_per_meter {
                walls.push((one, other));
                thicknesses.push((thickness, length));
            }
        }
    }
    let usual = find_cluster_centers(&thicknesses, INTERIOR_THICKNESS_TOLERANCE_M * pixels_per_meter);
    for _ in 0..RELAXATION_STEPS {
        for ((one, other), (thickness, _)) in walls.iter().zip(&thicknesses) {
            let shift = (find_nearest_value(&usual, *thickness) - offsets[*one] - offsets[*other]) / 2.0;
            offsets[*one] += shift;
            offsets[*other] += shift;
        }
    }
    faces.iter_mut().zip(line_indices).for_each(|(face, index)| face.set_offset(offsets[index]));
}

/// Adds a wall or railing, with its measured thickness, behind each exterior room face.
pub fn add_outer_walls(plan: &mut Outline, segmentation: &Segmentation, pixels_per_meter: f64) {
    let mut faces = Vec::new();
    for room in &plan.rooms {
        for [from, to] in iter_edges(&rings::to_points(&room.polygon))
            .filter(|[from, to]| from.distance(*to) > pixels_per_meter * MIN_FACE_LENGTH_M)
        {
            let out = -(to - from).normalize().perp();
            let crossings: Vec<(f64, StructureClass)> = (1..10)
                .filter_map(|step| {
                    measure_barrier(segmentation, from.lerp(to, f64::from(step) / 10.0), out, pixels_per_meter)
                })
                .collect();
            let Some(depth) = rings::compute_quantile(crossings.iter().map(|(depth, _)| *depth), 0.4) else { continue };
            let is_balcony = room.kind.as_deref() == Some("balcony");
            let is_rail =
                |part: StructureClass| part == StructureClass::Railing || (is_balcony && part != StructureClass::Wall);
            let is_railing = crossings.iter().filter(|(_, part)| is_rail(*part)).count() * 2 > crossings.len();
            faces.push(([from, to], depth, is_railing));
        }
    }
    let depths: Vec<_> = faces.iter().map(|([from, to], depth, _)| (*depth, from.distance(*to))).collect();
    let usual = find_cluster_centers(&depths, EXTERIOR_THICKNESS_TOLERANCE_M * pixels_per_meter);
    for ([from, to], depth, is_railing) in faces {
        let out = -(to - from).normalize().perp() * find_nearest_value(&usual, depth);
        let solid = OutlineSolid { polygon: rings::from_points([from, to, to + out, from + out]), level: 0 };
        if is_railing { plan.railings.push(solid) } else { plan.walls.push(solid) }
    }
}

/// Returns the thickness in pixels and the class of the barrier from `from` along `out`, if the outside is beyond it.
pub fn measure_barrier(
    segmentation: &Segmentation,
    from: DVec2,
    out: DVec2,
    pixels_per_meter: f64,
) -> Option<(f64, StructureClass)> {
    let part = |step: usize| segmentation.structure.sample(from + out * (step as f64 + 0.5));
    let depth = (2..(pixels_per_meter * MAX_EXTERIOR_THICKNESS_M) as usize).find(|step| !part(*step).is_barrier())?;
    (part(depth + 2) == StructureClass::Outside).then(|| (depth as f64, part(depth / 2)))
}
