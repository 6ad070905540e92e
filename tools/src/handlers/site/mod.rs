//! Tools for the surroundings and the sun.

mod edit_site;
mod features;
mod garden;
mod get_sunlight;

use alcove_geometry::primitives::polygon::{find_closest_on_segment, iter_edges};
use alcove_geometry::site::{SiteFrame, list_outlines};
use alcove_protocol::tools::site::{HostBuildingRow, SiteFeatureRow, SiteSide};
use alcove_scene::{Home, SiteFeature, SiteKind};
use glam::DVec2;

use crate::prelude::*;

/// Clockwise from north, 45° apart, with their names.
const SIDES: [(SiteSide, &str); 8] = [
    (SiteSide::North, "north"),
    (SiteSide::Northeast, "northeast"),
    (SiteSide::East, "east"),
    (SiteSide::Southeast, "southeast"),
    (SiteSide::South, "south"),
    (SiteSide::Southwest, "southwest"),
    (SiteSide::West, "west"),
    (SiteSide::Northwest, "northwest"),
];

/// The unit vector toward `side` on the plan. `None` for `all`.
fn get_side_direction(home: &Home, side: SiteSide) -> Option<DVec2> {
    let index = SIDES.iter().position(|(other, _)| *other == side)?;
    Some(SiteFrame::get_bearing_direction(home, index as f64 * 45.0))
}

fn describe_feature(home: &Home, frame: &SiteFrame, id: &Id, feature: &SiteFeature) -> SiteFeatureRow {
    let points: Vec<_> = feature.points.iter().map(|point| point.to_vec2()).collect();
    let center = points.iter().sum::<DVec2>() / points.len() as f64;
    let (is_trees, mut samples) = (feature.kind == SiteKind::Trees, points.clone());
    for ring in list_outlines(feature).iter().filter(|_| !is_trees && feature.kind != SiteKind::Slope) {
        samples
            .extend(iter_edges(ring).flat_map(|edge| frame.to_ring(0.0).map(|it| find_closest_on_segment(edge, it))));
    }
    let distance =
        samples.iter().map(|point| frame.find_closest_point(*point).distance(*point)).fold(f64::MAX, f64::min);
    let bearing = SiteFrame::get_bearing_direction(home, 0.0).angle_to((center - frame.center).normalize_or(DVec2::X));
    let is_around = frame.find_closest_point(center).distance(center) < 1.0 && points.len() > 2;
    SiteFeatureRow {
        id: id.clone(),
        kind: feature.kind,
        side: if is_around {
            SiteSide::All
        } else {
            SIDES[(bearing.to_degrees() / 45.0).round().rem_euclid(8.0) as usize % 8].0
        },
        distance_cm: Centimeters((distance / 10.0).round()),
        height_cm: Centimeters::from_mm(feature.height),
        species: is_trees.then_some(feature.species),
        count: is_trees.then_some(points.len()),
    }
}

fn describe_host_building(home: &Home) -> HostBuildingRow {
    let site = home.settings.site;
    let floor_above_street_cm = Centimeters::from_mm(site.floor_height);
    HostBuildingRow { floor_above_street_cm, storeys_above: site.storeys_above, roof: site.roof }
}
