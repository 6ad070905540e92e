//! Removes rotation and perspective by searching for the homography that best aligns the image's edges.

use alcove_geometry::primitives::polygon::Bounds;
use glam::{DMat3, DVec2, DVec3, Vec2};
use image::{GrayImage, ImageBuffer, Luma};
use imageproc::geometric_transformations::{Border, Interpolation, warp_into_with};

use super::preprocess;
use crate::readers::rings::{apply_homography, find_max_by_score};

/// A typical phone camera's focal length, in units of half the image's longer side.
const FOCAL_LENGTH: f64 = 1.5;
const HISTOGRAM_BIN_COUNT: usize = 1600;
/// A correction is applied only if it raises the alignment score by this factor.
const MIN_SCORE_GAIN: f64 = 1.15;
const MIN_PHOTOGRAPH_ROTATION_GAIN: f64 = 1.03;
/// The intensity difference across an edge pixel, out of 255.
const MIN_GRADIENT: f64 = 70.0;
const MAX_EDGE_SAMPLES: usize = 6000;
const SAMPLING_SIDE_PX: f64 = 800.0;

/// An edge pixel's position from the image center, in units of half the longer side, and its gradient.
type EdgeSample = (DVec2, DVec2);

/// Returns the rectified image and the homography from its pixels to the source's, or `None` if it needs no correction.
pub fn rectify_image(image: &GrayImage, is_photograph: bool) -> Option<(GrayImage, DMat3)> {
    let edges = sample_edges(image);
    let score_rotation = |degrees: &f64| {
        split_by_orientation(&edges, *degrees).iter().map(|points| score_alignment(points, DVec2::ZERO)).sum()
    };
    let coarse_degrees = find_max_by_score((0..120).map(|step| f64::from(step) * 0.75 - 45.0), score_rotation)?;
    let degrees = find_max_by_score((-7..=7).map(|step| coarse_degrees + f64::from(step) * 0.1), score_rotation)?;
    let degrees = if score_rotation(&degrees)
        > score_rotation(&0.0) * if is_photograph { MIN_PHOTOGRAPH_ROTATION_GAIN } else { MIN_SCORE_GAIN }
    {
        degrees
    } else {
        0.0
    };

    let [(rows, row_gain), (columns, column_gain)] =
        split_by_orientation(&edges, degrees).map(|points| fit_convergence(&points));
    // Slanted walls can make one set of lines converge, so an image that is not a photograph needs both sets to
    // converge.
    let tilted = if is_photograph {
        row_gain.max(column_gain) > MIN_SCORE_GAIN
    } else {
        row_gain.min(column_gain) > MIN_SCORE_GAIN
    };
    if !tilted && degrees == 0.0 {
        return None;
    }
    let [rows, columns] = if tilted { [rows, columns] } else { [DVec2::ZERO; 2] };
    let true_length = |axis: DVec3| axis / (axis * DVec3::new(1.0, 1.0, FOCAL_LENGTH)).length();
    let (x, y) = (DVec3::new(1.0, rows.x, -rows.y), DVec3::new(columns.x, 1.0, -columns.y));
    let size = preprocess::get_image_size(image);
    let half = size.max_element() / 2.0;
    let view = DMat3::from_scale_angle_translation(DVec2::splat(half), degrees.to_radians(), size / 2.0)
        * DMat3::from_cols(true_length(x), true_length(y), DVec3::Z);

    let inverse = view.inverse();
    let corners = [DVec2::ZERO, size * DVec2::X, size, size * DVec2::Y];
    let bounds = Bounds::from_points(
        corners.map(|corner| apply_homography(&inverse, corner).clamp(DVec2::splat(-1.6), DVec2::splat(1.6))),
    );
    let zoom = half.min(f64::from(preprocess::MAX_SIDE_PX) / bounds.get_size().max_element());
    let to_source = view * DMat3::from_scale_angle_translation(DVec2::splat(1.0 / zoom), 0.0, bounds.min);
    let output_size = (bounds.get_size() * zoom).ceil();
    Some((warp_image(image, &to_source, output_size), to_source))
}

/// Resamples `image` to `output_size`. `to_source` maps output pixels to source pixels, and the outside is white.
fn warp_image(image: &GrayImage, to_source: &DMat3, output_size: DVec2) -> GrayImage {
    let map_pixel = |x: f32, y: f32| {
        let source = apply_homography(to_source, DVec2::new(x.into(), y.into()) + 0.5) - 0.5;
        // Near the horizon a coordinate is unbounded, and the library converts it to an integer.
        source.as_vec2().clamp(Vec2::splat(-2.0), Vec2::splat(1e6)).into()
    };
    // The library truncates after each axis, which would darken an 8-bit image, so it interpolates floats.
    let source = ImageBuffer::from_fn(image.width(), image.height(), |x, y| Luma([f32::from(image[(x, y)][0])]));
    let mut output = ImageBuffer::new(output_size.x as u32, output_size.y as u32);
    warp_into_with(&source, map_pixel, Interpolation::Bilinear, Border::Constant(Luma([255.0])), &mut output);
    GrayImage::from_fn(output.width(), output.height(), |x, y| Luma([(output[(x, y)][0] + 0.5) as u8]))
}

fn sample_edges(image: &GrayImage) -> Vec<EdgeSample> {
    let size = preprocess::get_image_size(image);
    let (small, _, _) = preprocess::crop_and_resize(
        image,
        Bounds::from_points([DVec2::ZERO, size]),
        (SAMPLING_SIDE_PX / size.max_element()).min(1.0),
    );
    let (size, mut edges) = (preprocess::get_image_size(&small), Vec::new());
    for y in 1..small.height().saturating_sub(1) {
        for x in 1..small.width().saturating_sub(1) {
            let intensity = |x, y| f64::from(small.get_pixel(x, y)[0]);
            let gradient =
                DVec2::new(intensity(x + 1, y) - intensity(x - 1, y), intensity(x, y + 1) - intensity(x, y - 1));
            if gradient.length_squared() > MIN_GRADIENT * MIN_GRADIENT {
                edges.push(((DVec2::new(x.into(), y.into()) + 0.5 - size / 2.0) / size.max_element() * 2.0, gradient));
            }
        }
    }
    edges.iter().copied().step_by(edges.len() / MAX_EDGE_SAMPLES + 1).collect()
}

/// Rotates `edges` by `-degrees` and splits them into horizontal and vertical sets, each with x along its edges.
fn split_by_orientation(edges: &[EdgeSample], degrees: f64) -> [Vec<DVec2>; 2] {
    let (turn, mut families) = (DVec2::from_angle(-degrees.to_radians()), [Vec::new(), Vec::new()]);
    for (point, gradient) in edges {
        let (point, gradient) = (turn.rotate(*point), turn.rotate(*gradient).abs());
        if gradient.y > gradient.x { families[0].push(point) } else { families[1].push(DVec2::new(point.y, point.x)) }
    }
    families
}

/// Sum of squares of the histogram of `points`, projected along lines with slope `convergence.x` and convergence
/// `convergence.y`.
fn score_alignment(points: &[DVec2], convergence: DVec2) -> f64 {
    let mut bins = [0.0; HISTOGRAM_BIN_COUNT + 1];
    for point in points {
        let position = ((point.y - convergence.x * point.x) / (1.0 + convergence.y * point.x) + 2.0)
            * HISTOGRAM_BIN_COUNT as f64
            / 4.0;
        if position >= 0.0 && position < HISTOGRAM_BIN_COUNT as f64 {
            let (bin, fraction) = (position as usize, position - f64::from(position as u32));
            bins[bin] += 1.0 - fraction;
            bins[bin + 1] += fraction;
        }
    }
    bins.windows(2).map(|pair| (pair[0] + pair[1]) * (pair[0] + pair[1])).sum()
}

/// Coarse-to-fine search for the slope and convergence with the best alignment score. Also returns the ratio to the
/// score without correction.
fn fit_convergence(points: &[DVec2]) -> (DVec2, f64) {
    let mut found = DVec2::ZERO;
    for (step, step_count) in [(0.012, 13), (0.004, 3), (0.001, 3)] {
        let offsets = (-step_count..=step_count)
            .flat_map(|a| (-step_count..=step_count).map(move |b| DVec2::new(a.into(), f64::from(b) * 2.0)));
        found = find_max_by_score(offsets.map(|offset| found + offset * step), |convergence| {
            score_alignment(points, *convergence)
        })
        .unwrap_or(found);
    }
    (found, score_alignment(points, found) / score_alignment(points, DVec2::ZERO).max(1.0))
}
