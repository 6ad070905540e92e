//! The features that one call of `edit_site` adds.

use alcove_geometry::{
    primitives::polygon::iter_edges,
    site::{STOREY_HEIGHT_MM, SiteFrame, limits, placement::*},
};
use alcove_protocol::tools::site::{EditSite, SiteSide};
use alcove_scene::{RoofShape, SiteFeature, SiteKind};
use glam::DVec2;

use super::get_side_direction;
use crate::prelude::*;

const DEFAULT_BUILDING_DISTANCE_MM: f64 = 15_000.0;
const DEFAULT_BUILDING_HEIGHT_MM: f64 = 12_000.0;
/// A lower building is a detached house with a pitched roof, and a higher one is a block.
const MIN_BLOCK_HEIGHT_MM: f64 = 8000.0;
const HOUSE_SIZE_MM: DVec2 = DVec2::new(11_000.0, 8000.0);
const BLOCK_SIZE_MM: DVec2 = DVec2::new(14_000.0, 12_000.0);
const HOUSE_GAP_MM: f64 = 6000.0;
/// One block is wide enough to fill the view from that side, within these limits.
const SINGLE_BLOCK_WIDTH_MM: [f64; 2] = [24_000.0, 70_000.0];
/// From the home to a hedge, a fence, a street, a slope, or the edge of a crown.
const DEFAULT_GAP_MM: f64 = 3000.0;
const DEFAULT_SLOPE_LENGTH_MM: f64 = 20_000.0;
/// A row of more trees than fit in this length becomes a grove.
const MAX_TREE_ROW_MM: f64 = 80_000.0;

/// The input's lengths in millimeters, and the home's side that they are measured from.
pub(super) struct FeatureRequest<'a> {
    input: &'a EditSite,
    frame: SiteFrame,
    /// `None` if `points` are given, or if the side is `all`.
    direction: Option<DVec2>,
    points: Option<Vec<DVec2>>,
    distance: Option<f64>,
    height: Option<f64>,
    width: Option<f64>,
    depth: Option<f64>,
    offset: f64,
}

pub(super) fn list_points(input: &EditSite) -> Option<Vec<DVec2>> {
    // The clamp keeps later arithmetic finite. Such a point is then refused as too far away.
    let clamp = |point: DVec2| point.clamp(DVec2::splat(-1e8), DVec2::splat(1e8));
    input.points.as_ref().map(|points| points.iter().map(|point| clamp(point.to_mm())).collect())
}

impl<'a> FeatureRequest<'a> {
    pub fn new(input: &'a EditSite, cx: &ToolContext) -> Result<Self> {
        let points = list_points(input);
        if points.is_none() && input.side.is_none() {
            let error = ToolError::invalid("`side` is required.", "Add `side`, such as south, or give `points`.");
            return Err(error.with_parameter("side"));
        }
        let direction = input.side.filter(|_| points.is_none()).and_then(|side| get_side_direction(&cx.home, side));
        let [distance, height, width, depth, offset] =
            [input.distance_cm, input.height_cm, input.width_cm, input.depth_cm, input.offset_cm]
                .map(|it| Some(it? * 10.0));
        // Without a distance, a thing keeps clear of the garden too.
        let frame =
            if distance.is_some() { SiteFrame::from_building(&cx.plan) } else { SiteFrame::from_plot(&cx.plan) };
        // Seen from the home, the frame's x runs to the left.
        Ok(Self { input, frame, direction, points, distance, height, width, depth, offset: -offset.unwrap_or(0.0) })
    }

    /// The frame that faces the requested side. It is square to the home, unless that side is nearer to a corner.
    fn get_side(&self) -> Result<SiteFrame> {
        const MIN_SQUARE_COSINE: f64 = 0.92;
        let suggestion = "Name one side, such as south.";
        let direction =
            self.direction.ok_or_else(|| ToolError::invalid_parameter("side", "be one side", "all", suggestion))?;
        let square = self.frame.to_facing(direction);
        if square.axis.perp().dot(direction) >= MIN_SQUARE_COSINE {
            return Ok(square);
        }
        let axis = -direction.perp();
        let corners = self.frame.to_ring(0.0).map(|corner| corner - self.frame.center);
        let half_size =
            corners.map(|it| DVec2::new(it.dot(axis), it.dot(direction))).into_iter().fold(DVec2::ZERO, DVec2::max);
        Ok(SiteFrame { center: self.frame.center, axis, half_size })
    }

    fn is_all_around(&self) -> bool {
        self.points.is_none() && self.input.side == Some(SiteSide::All)
    }

    pub fn create_buildings(&self) -> Result<Vec<SiteFeature>> {
        let from_storeys = self.input.storeys.map(|count| f64::from(count) * STOREY_HEIGHT_MM);
        let height = self.height.or(from_storeys).unwrap_or(DEFAULT_BUILDING_HEIGHT_MM);
        // A height is that of the whole building, so only a count of storeys leaves room for a default roof.
        let is_house = height < MIN_BLOCK_HEIGHT_MM;
        let roof = self.input.roof.unwrap_or(if is_house && self.height.is_none() {
            RoofShape::Gable
        } else {
            RoofShape::Flat
        });
        if let Some(points) = &self.points {
            let ring = points.strip_suffix(&points[..1]).filter(|_| points.len() > 3).unwrap_or(points);
            return Ok(vec![create_building(ring, height, roof)]);
        }
        let (side, distance) = (self.get_side()?, self.distance.unwrap_or(DEFAULT_BUILDING_DISTANCE_MM));
        let count = self.input.count.unwrap_or(1);
        if count as usize > limits::MAX_BUILDINGS {
            let requirement = format!("be at most {} buildings", limits::MAX_BUILDINGS);
            return Err(ToolError::invalid_parameter("count", &requirement, count, "Add fewer."));
        }
        let (mut size, gap) = if is_house { (HOUSE_SIZE_MM, HOUSE_GAP_MM) } else { (BLOCK_SIZE_MM, 0.0) };
        if count == 1 && !is_house {
            size.x =
                (2.0 * side.half_size.x + 3.0 * distance).clamp(SINGLE_BLOCK_WIDTH_MM[0], SINGLE_BLOCK_WIDTH_MM[1]);
        }
        let size = DVec2::new(self.width.unwrap_or(size.x), self.depth.unwrap_or(size.y));
        let offsets =
            (0..count).map(|index| self.offset + (f64::from(index) - f64::from(count - 1) / 2.0) * (size.x + gap));
        Ok(offsets
            .map(|offset| create_building(&place_rectangle(&side, offset, distance, size), height, roof))
            .collect())
    }

    pub fn create_trees(&self) -> Result<SiteFeature> {
        let species = self.input.species.unwrap_or_default();
        let [default_height, default_crown] = get_default_tree_size(species);
        let height = self.height.unwrap_or(default_height);
        let crown = (default_crown * height / default_height).clamp(300.0, 40_000.0);
        let (count, spacing) = (self.input.count, crown * 0.9);
        let count_along = |length: f64| ((length / spacing).round() as u32 + 1).min(limits::MAX_TREES as u32);
        let distance = self.distance.unwrap_or(DEFAULT_GAP_MM + crown / 2.0);
        let trunks = match (self.points.as_deref(), count) {
            (Some(&[from, to]), Some(count)) => distribute_along([from, to], count),
            (Some(ring @ [_, _, _, ..]), Some(count)) if count as usize != ring.len() => scatter_within(ring, count),
            (Some(trunks), _) => trunks.to_vec(),
            (None, _) if self.is_all_around() => {
                let ring = self.frame.to_ring(distance);
                let perimeter: f64 = iter_edges(&ring).map(|[from, to]| from.distance(to)).sum();
                distribute_around(&ring, perimeter, count.unwrap_or(count_along(perimeter) - 1).max(1))
            }
            (None, _) => {
                let side = self.get_side()?;
                let row_length = count.map(|count| f64::from(count - 1) * spacing);
                let width = self.width.or(row_length).unwrap_or(2.0 * side.half_size.x + crown);
                let width = if self.width.is_none() { width.min(MAX_TREE_ROW_MM) } else { width };
                let overflow = row_length
                    .filter(|length| *length > width * 2.0)
                    .map(|length| length / width.max(spacing) * spacing);
                match self.depth.or(overflow.map(|depth| depth.min(150_000.0))) {
                    None => distribute_along(
                        place_line(&side, self.offset, distance, width),
                        count.unwrap_or(count_along(width)),
                    ),
                    Some(depth) => {
                        let area = count.map(|count| f64::from(count) * spacing * spacing);
                        let width =
                            self.width.or(area.map(|area| (area / depth).min(2.0 * MAX_TREE_ROW_MM))).unwrap_or(width);
                        let count = count.unwrap_or((count_along(width) * (count_along(depth) - 1).max(1)).min(200));
                        scatter_within(&place_rectangle(&side, self.offset, distance, DVec2::new(width, depth)), count)
                    }
                }
            }
        };
        Ok(create_trees(&trunks, species, [height, crown]))
    }

    /// A hedge or a fence.
    pub fn create_barrier(&self, kind: SiteKind) -> Result<SiteFeature> {
        let [height, thickness] = if kind == SiteKind::Hedge { DEFAULT_HEDGE_SIZE_MM } else { DEFAULT_FENCE_SIZE_MM };
        let size = [self.height.unwrap_or(height), self.depth.unwrap_or(thickness)];
        let distance = self.distance.unwrap_or(DEFAULT_GAP_MM) + size[1] / 2.0;
        let line = match &self.points {
            Some(points) => points.clone(),
            None if self.is_all_around() => {
                let ring = self.frame.to_ring(distance);
                let start = ring[3].midpoint(ring[0]);
                [&[start], &ring[..], &[start]].concat()
            }
            None => {
                let side = self.get_side()?;
                place_line(&side, self.offset, distance, self.width.unwrap_or(2.0 * (side.half_size.x + distance)))
                    .into()
            }
        };
        Ok(create_feature(kind, &line, size))
    }

    pub fn create_street(&self) -> Result<SiteFeature> {
        let width = self.width.unwrap_or(DEFAULT_STREET_WIDTH_MM);
        let distance = self.distance.unwrap_or(DEFAULT_GAP_MM) + width / 2.0;
        let line = match &self.points {
            Some(points) => points.clone(),
            None => place_line(&self.get_side()?, self.offset, distance, STREET_LENGTH_MM).into(),
        };
        Ok(create_feature(SiteKind::Street, &line, [0.0, width]))
    }

    pub fn create_slope(&self) -> Result<SiteFeature> {
        let rise = self.height.ok_or_else(|| ToolError::missing_parameter("height_cm"))?;
        let length = self.width.or(self.depth).unwrap_or(DEFAULT_SLOPE_LENGTH_MM.max(2.0 * rise.abs()).min(250_000.0));
        let ends = match &self.points {
            Some(points) => points.clone(),
            None => {
                let (side, start) = (self.get_side()?, self.distance.unwrap_or(DEFAULT_GAP_MM / 3.0));
                vec![side.get_point_outside(0.0, start), side.get_point_outside(0.0, start + length)]
            }
        };
        Ok(create_feature(SiteKind::Slope, &ends, [rise, 0.0]))
    }
}

/// `count` evenly spaced points on `ring`, whose length is `perimeter`.
fn distribute_around(ring: &[DVec2], perimeter: f64, count: u32) -> Vec<DVec2> {
    let find_point = |index: u32| {
        let mut remaining = perimeter * f64::from(index) / f64::from(count);
        iter_edges(ring).find_map(|[from, to]| {
            remaining -= from.distance(to);
            (remaining < 0.0).then(|| to + (to - from).normalize_or_zero() * remaining)
        })
    };
    (0..count).filter_map(find_point).collect()
}
