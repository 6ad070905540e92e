//! The boundary loops of HATCH and MLINE entities, from their group codes.

use std::f64::consts::TAU;

use glam::DVec2;

use super::{
    entities::{compute_sweep, sample_arc, sample_polyline},
    source::{CodePair, find_integer},
};

/// The flag of a hatch's boundary path that is a polyline and not a list of edges.
const POLYLINE_PATH_FLAG: i64 = 2;
const CLOSED_MULTILINE_FLAG: i64 = 2;

fn parse_number(value: &str) -> f64 {
    value.trim().parse().ok().filter(|number: &f64| number.is_finite()).unwrap_or(0.0)
}

fn find_number(pairs: &[CodePair], code: i32) -> f64 {
    pairs.iter().find(|pair| pair.0 == code).map_or(0.0, |pair| parse_number(pair.1))
}

/// The point whose x has the group code `code`.
fn find_point(pairs: &[CodePair], code: i32) -> DVec2 {
    DVec2::new(find_number(pairs, code), find_number(pairs, code + 10))
}

/// The runs of `pairs` that each start with `code`.
fn split_at_code<'a>(pairs: &'a [CodePair<'a>], code: i32) -> impl Iterator<Item = &'a [CodePair<'a>]> {
    pairs.chunk_by(move |_, next| next.0 != code).filter(move |run| run[0].0 == code)
}

fn sample_edge(edge: &[CodePair]) -> Vec<DVec2> {
    // The angles of a clockwise arc are measured clockwise.
    let (from, to) = (find_number(edge, 50).to_radians(), find_number(edge, 51).to_radians());
    let sign = if find_integer(edge, 73) == 0 { -1.0 } else { 1.0 };
    let unit_arc = || sample_arc(DVec2::ZERO, DVec2::from_angle(sign * from), sign * compute_sweep(from, to).min(TAU));
    let (center, ratio) = (find_point(edge, 10), find_number(edge, 40));
    match find_integer(edge, 72) {
        1 => vec![center, find_point(edge, 11)],
        2 => unit_arc().into_iter().map(|at| center + at * ratio).collect(),
        3 => {
            unit_arc().into_iter().map(|at| center + find_point(edge, 11).rotate(at * DVec2::new(1.0, ratio))).collect()
        }
        // A spline is approximated by its control points.
        _ => split_at_code(edge, 10).map(|point| find_point(point, 10)).collect(),
    }
}

pub fn parse_hatch(record: &[CodePair]) -> Vec<Vec<DVec2>> {
    // The pattern and the seed points follow the paths, from code 75 on.
    let paths = &record[..record.iter().position(|pair| pair.0 == 75).unwrap_or(record.len())];
    let mirror = DVec2::new(if find_number(record, 230) < 0.0 { -1.0 } else { 1.0 }, 1.0);
    let sample_path = |path: &[CodePair]| -> Vec<DVec2> {
        if find_integer(path, 92) & POLYLINE_PATH_FLAG == 0 {
            return split_at_code(path, 72).flat_map(sample_edge).collect();
        }
        sample_polyline(split_at_code(path, 10).map(|it| (find_point(it, 10), find_number(it, 42))).collect(), true)
    };
    split_at_code(paths, 92).map(|path| sample_path(path).into_iter().map(|at| at * mirror).collect()).collect()
}

/// The band between the outermost lines.
pub fn parse_multiline(record: &[CodePair]) -> Vec<Vec<DVec2>> {
    let get_edges = |vertex: &[CodePair]| {
        // Each line's first parameter is its distance from the vertex along the miter.
        let offsets = || split_at_code(vertex, 74).map(|line| find_number(line, 41));
        let range = [offsets().fold(f64::INFINITY, f64::min), offsets().fold(f64::NEG_INFINITY, f64::max)];
        (range[0] <= range[1]).then(|| range.map(|offset| find_point(vertex, 11) + find_point(vertex, 13) * offset))
    };
    let (left, mut right): (Vec<_>, Vec<_>) =
        split_at_code(record, 11).filter_map(get_edges).map(|[a, b]| (a, b)).unzip();
    if find_integer(record, 71) & CLOSED_MULTILINE_FLAG != 0 {
        return vec![left, right];
    }
    right.reverse();
    vec![[left, right].concat()]
}
