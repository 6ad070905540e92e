//! The site on the plan, and the sun's map on the floor.

use std::sync::Arc;

use alcove_geometry::{
    layout::sunlight::enable_sunlight,
    primitives::polygon::{find_closest_on_segment, iter_edges},
    site::{HostBuilding, SiteFrame, list_outlines},
};
use alcove_protocol::messages::EditorMode;
use alcove_scene::{SiteFeature, SiteKind, Units};
use glam::DVec2;
use leptos::prelude::*;

use super::{needs_site_code, state::use_site_state, study::floor_map_layer};
use crate::{
    state::{use_document, use_editor},
    viewport::{OverlayMark, marks_layer, use_viewport},
};

/// Indexed by `SiteKind`.
const FEATURE_CLASSES: [&str; 6] =
    ["site-building", "site-trees", "site-hedge", "site-fence", "site-street", "site-slope"];
/// The bottom layer first.
const DRAWING_ORDER: [SiteKind; 6] =
    [SiteKind::Street, SiteKind::Slope, SiteKind::Building, SiteKind::Fence, SiteKind::Hedge, SiteKind::Trees];
const CONTOUR_COUNT: u32 = 5;
const CONTOUR_LENGTH_MM: f64 = 16_000.0;

/// Such as `12.5 m` or `41 ft`.
pub(super) fn format_site_length(units: Units, length_mm: f64) -> String {
    match units {
        Units::Metric => format!("{} m", (length_mm / 100.0).round() / 10.0),
        Units::Imperial => format!("{} ft", (length_mm / 304.8).round()),
    }
}

fn add_feature_marks(feature: &SiteFeature, units: Units, marks: &mut Vec<OverlayMark>) {
    let class = FEATURE_CLASSES[feature.kind as usize];
    let (SiteKind::Slope, [from, to]) = (feature.kind, &feature.points[..]) else {
        return marks.extend(list_outlines(feature).into_iter().map(|ring| OverlayMark::from_polygon(ring, class)));
    };
    let (from, to) = (from.to_vec2(), to.to_vec2());
    let half_contour = (to - from).normalize_or_zero().perp() * CONTOUR_LENGTH_MM / 2.0;
    for point in (0..CONTOUR_COUNT).map(|index| from.lerp(to, f64::from(index) / f64::from(CONTOUR_COUNT - 1))) {
        marks.push(OverlayMark::from_polyline([point - half_contour, point + half_contour], class));
    }
    let text = format!(
        "{} {}",
        if feature.height < 0 { "Falls" } else { "Rises" },
        format_site_length(units, feature.height.abs().into())
    );
    marks.push(OverlayMark::from_dimension([from, to], text, "faint"));
}

/// The outline and the handles of the selected feature, and its distance from the home.
fn add_selection_marks(feature: &SiteFeature, frame: &SiteFrame, units: Units, marks: &mut Vec<OverlayMark>) {
    let rings = list_outlines(feature);
    let mut points: Vec<DVec2> = feature.points.iter().map(|point| point.to_vec2()).collect();
    marks.extend(points.iter().map(|point| OverlayMark::from_point(*point, "accent")));
    if feature.kind != SiteKind::Trees {
        let edges = rings.iter().flat_map(|ring| iter_edges(ring));
        points.splice(0..0, edges.map(|edge| find_closest_on_segment(edge, frame.center)));
    }
    let gaps = points.into_iter().map(|point| [frame.find_closest_point(point), point]);
    if let Some(gap) = gaps.min_by_key(|[from, to]| from.distance(*to) as i64) {
        marks.push(OverlayMark::from_dimension(gap, format_site_length(units, gap[0].distance(gap[1])), "gap"));
    }
    marks.extend(rings.into_iter().map(|ring| OverlayMark::from_polygon(ring, "accent")));
}

fn list_site_marks() -> Vec<OverlayMark> {
    let (document, state, mut marks) = (use_document(), use_site_state(), Vec::new());
    if !use_viewport().is_plan_shown.get() {
        return marks;
    }
    let (home, plan, selected) = (document.home.get(), document.plan.get(), state.selected.get());
    let (units, draft) = (home.settings.units, state.draft.get());
    for kind in DRAWING_ORDER {
        let features =
            home.site.iter().filter(|(id, it)| it.kind == kind && (draft.is_none() || selected.as_ref() != Some(*id)));
        features.for_each(|(_, feature)| add_feature_marks(feature, units, &mut marks));
    }
    if home.has_site() && use_editor().mode.get() == EditorMode::Build {
        let roofs = HostBuilding::from_home(&home, &plan).map(|host| host.roofs).unwrap_or_default();
        let slopes = roofs.iter().flat_map(|roof| roof.list_faces().into_iter().take(2));
        let outlines = slopes.map(|face| face.iter().map(|corner| corner.truncate()).collect::<Vec<_>>());
        marks.extend(outlines.map(|ring| OverlayMark::from_polygon(ring, "site-roof")));
    }
    draft.iter().for_each(|feature| add_feature_marks(feature, units, &mut marks));
    if let Some(feature) = draft.as_ref().or_else(|| home.site.get(selected.as_ref()?)) {
        add_selection_marks(feature, &SiteFrame::from_building(&plan), units, &mut marks);
    }
    marks
}

/// It also gives the 3D view and the checks their code for the site.
pub fn site_overlay() -> AnyView {
    let (document, view3d) = (use_document(), use_viewport().view3d);
    enable_sunlight();
    if untrack(needs_site_code) {
        // The checks so far were made without the sun. Only a new plan discards their results.
        request_animation_frame(move || document.plan.update(|plan| *plan = Arc::new((**plan).clone())));
    }
    let is_drawn = Memo::new(move |_| document.home.read().has_site() && view3d.is_available.get());
    Effect::new(move || {
        if is_drawn.get() {
            view3d.enable_site();
        }
    });
    vec![marks_layer(list_site_marks), floor_map_layer()].into_any()
}
