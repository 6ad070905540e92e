//! Positioning of doors and windows within walls.

use alcove_scene::{Home, Id, Jamb, LengthSource, Mm, Opening, OpeningKind, WallKind, WallSide, round_to_mm};
use glam::DVec2;

use super::{WallEditError, graph::WallGraph, limits, moving::find_collinear_walls, planarize::get_wall_line};
use crate::primitives::polygon::find_closest_on_segment;

/// The interval of a wall's line, in mm from its start, that is clear of adjoining walls.
pub fn find_clear_span(home: &Home, wall: &str) -> Option<[Mm; 2]> {
    let graph = WallGraph::from_level(home, &home.corners.get(&home.walls.get(wall)?.start)?.level);
    Some(find_clear_span_in_graph(&graph, graph.find_half_edge(wall)?))
}

/// Each opening with the clear span of its wall. It builds each level's graph once.
pub(crate) fn list_clear_spans(home: &Home) -> Vec<(&Id, &Opening, [Mm; 2])> {
    let mut spans = Vec::new();
    for level in home.levels.iter_ids() {
        let graph = WallGraph::from_level(home, level);
        spans.extend(home.openings.iter().filter_map(|(id, opening)| {
            Some((id, opening, find_clear_span_in_graph(&graph, graph.find_half_edge(&opening.wall)?)))
        }));
    }
    spans
}

fn find_clear_span_in_graph(graph: &WallGraph, forward: usize) -> [Mm; 2] {
    let solid = |half_edge: usize| graph.get_edge(half_edge).wall.kind != WallKind::Divider;
    // The distance that the walls at a half-edge's head extend back along it.
    let measure_junction_depth = |half_edge: usize| {
        let around = std::iter::successors(Some(graph.get_next_half_edge(half_edge, &solid)), |from| {
            Some(graph.get_next_half_edge(from ^ 1, &solid))
        });
        let reaches = around.take_while(|other| *other != half_edge ^ 1).map(|other| {
            let (back, out) = (-graph.get_direction(half_edge), graph.get_direction(other));
            let (sine, cosine) = (back.perp_dot(out), back.dot(out));
            let (own, other_half_edge) = if sine > 0.0 { (half_edge ^ 1, other ^ 1) } else { (half_edge, other) };
            if cosine < -0.9 {
                0.0
            } else {
                (graph.get_face_offset(other_half_edge) + graph.get_face_offset(own) * cosine) / sine.abs().max(0.1)
            }
        });
        reaches.take(16).fold(0.0, f64::max)
    };
    [
        round_to_mm(measure_junction_depth(forward ^ 1)),
        round_to_mm(graph.get_tail(forward).distance(graph.get_head(forward)) - measure_junction_depth(forward)),
    ]
}

/// The offset nearest to `opening.offset` that is clear of corners and of every opening but `ignored_id`.
pub fn fit_opening(home: &Home, opening: &Opening, ignored_id: Option<&Id>) -> Result<Mm, WallEditError> {
    let span = find_clear_span(home, &opening.wall).ok_or_else(|| WallEditError::from_missing_record("wall"))?;
    fit_opening_in_span(home, span, opening, ignored_id)
}

pub(crate) fn fit_opening_in_span(
    home: &Home,
    span: [Mm; 2],
    opening: &Opening,
    ignored_id: Option<&Id>,
) -> Result<Mm, WallEditError> {
    if home.walls.get(&opening.wall).is_some_and(|wall| wall.kind == WallKind::Divider) {
        return Err(WallEditError::new("A divider cannot hold a door or a window.", "Make it a solid wall first."));
    }
    let mut gaps = vec![span];
    for (_, other) in home.openings.iter().filter(|(id, other)| other.wall == opening.wall && Some(*id) != ignored_id) {
        let around = |[from, to]: [Mm; 2]| [[from, to.min(other.offset)], [from.max(other.offset + other.width), to]];
        gaps = gaps.into_iter().flat_map(around).filter(|[from, to]| from < to).collect();
    }
    let wide_enough = gaps.iter().filter(|[from, to]| to - from >= opening.width);
    let nearest = wide_enough.map(|[from, to]| opening.offset.clamp(*from, to - opening.width));
    nearest.min_by_key(|offset| offset.abs_diff(opening.offset)).ok_or_else(|| {
        let length = |length: Mm| home.settings.units.format_length(length);
        let suggestion = match gaps.iter().map(|[from, to]| to - from).max() {
            Some(widest) if widest >= limits::MIN_OPENING_WIDTH_MM => {
                format!("The widest that fits is {}.", length(widest))
            }
            _ => "Choose another wall.".into(),
        };
        WallEditError::new(
            format!("That wall has no room for a {} {}.", length(opening.width), opening.kind.get_label()),
            suggestion,
        )
    })
}

/// Adds an opening to the wall nearest to `near`, centered as close to it as fits. A door swings to that side.
pub fn add_opening(
    home: &mut Home,
    level: &str,
    kind: OpeningKind,
    near: DVec2,
    width: Mm,
) -> Result<Id, WallEditError> {
    let opening = build_opening_near(home, level, kind, near, width)?;
    let id = home.allocate_id(kind.get_id_prefix());
    home.openings.insert(id.clone(), opening);
    Ok(id)
}

/// The opening that `add_opening` would add.
pub fn build_opening_near(
    home: &Home,
    level: &str,
    kind: OpeningKind,
    near: DVec2,
    width: Mm,
) -> Result<Opening, WallEditError> {
    let on_level = |corner: &Id| home.corners.get(corner).is_some_and(|corner| corner.level == level);
    let walls = home.walls.iter().filter(|(_, wall)| wall.kind != WallKind::Divider && on_level(&wall.start));
    let distance = |line: [DVec2; 2]| find_closest_on_segment(line, near).distance(near);
    let (wall, [start, end]) = walls
        .filter_map(|(id, _)| Some((id, get_wall_line(home, id)?)))
        .min_by(|a, b| distance(a.1).total_cmp(&distance(b.1)))
        .ok_or_else(|| WallEditError::new("There is no wall to put it in.", "Draw a room first."))?;
    let direction = (end - start).normalize_or_zero();
    let mut opening = Opening {
        offset: round_to_mm((near - start).dot(direction) - f64::from(width) / 2.0),
        width,
        width_source: LengthSource::Typed,
        swing: if direction.perp_dot(near - start) < 0.0 { WallSide::Left } else { WallSide::Right },
        ..Opening::new(wall.clone(), kind)
    };
    opening.offset = fit_opening(home, &opening, None)?;
    Ok(opening)
}

/// The jamb that is nearer to a corner, which is the default hinge side.
pub fn find_nearer_jamb(home: &Home, opening: &Opening) -> Jamb {
    let length = get_wall_line(home, &opening.wall).map_or(0.0, |[start, end]| start.distance(end));
    if f64::from(2 * opening.offset + opening.width) <= length { Jamb::Start } else { Jamb::End }
}

/// Opening `id` moved along its collinear walls to the valid position nearest to `near`.
pub fn slide_opening(home: &Home, id: &Id, near: DVec2) -> Result<Opening, WallEditError> {
    let opening = home.openings.get(id).ok_or_else(|| WallEditError::from_missing_record("opening"))?;
    let [from, to] = get_wall_line(home, &opening.wall).ok_or_else(|| WallEditError::from_missing_record("wall"))?;
    let candidates = find_collinear_walls(home, &opening.wall).into_iter().filter_map(|wall| {
        let [start, end] = get_wall_line(home, &wall)?;
        let requested =
            round_to_mm((end - start).normalize_or_zero().dot(near - start) - f64::from(opening.width) / 2.0);
        let mut moved = Opening { wall, offset: requested, ..opening.clone() };
        moved.offset = fit_opening(home, &moved, Some(id)).ok()?;
        if (end - start).dot(to - from) < 0.0 {
            (moved.swing, moved.hinge) = (moved.swing.to_opposite(), moved.hinge.to_opposite());
        }
        Some((moved.offset.abs_diff(requested), moved))
    });
    Ok(candidates.min_by_key(|(shortfall, _)| *shortfall).map_or_else(|| opening.clone(), |(_, moved)| moved))
}
