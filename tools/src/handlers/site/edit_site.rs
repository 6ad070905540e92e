use alcove_geometry::site::{STOREY_HEIGHT_MM, SiteFrame, get_feature_ranges, presets, validate_site};
use alcove_protocol::tools::site::{EditSite, EditSiteOutput, SiteAction, SitePreset, SiteSide};
use alcove_scene::{Point, SiteFeature, SiteKind};

use super::{
    SIDES, describe_feature, describe_host_building,
    features::{FeatureRequest, list_points},
    garden::{add_garden, is_garden_fence},
    get_side_direction,
};
use crate::prelude::*;

inventory::submit! { ToolDefinition::from_edit::<EditSite>(ToolGroup::Build) }

const MAX_FEATURE_LIST_CHARS: usize = 700;

/// The features that `id` and `side` select.
fn find_features(input: &EditSite, cx: &ToolContext) -> Result<Vec<Id>> {
    let side = input.side.filter(|side| *side != SiteSide::All);
    let reference = input.id.as_deref().map(|id| id.trim().to_lowercase());
    let reference = reference.or(input.side.map(|_| "all".into())).ok_or_else(|| {
        ToolError::invalid("`id` is required.", "Give an id, a kind such as trees, or `all`; or give `side`.")
            .with_parameter("id")
    })?;
    if cx.home.site.contains(&reference) {
        return Ok(vec![reference.into()]);
    }
    let (frame, noun) = (SiteFrame::from_building(&cx.plan), reference.trim_end_matches('s'));
    let is_selected = |(id, feature): &(&Id, &SiteFeature)| {
        let species = (feature.kind == SiteKind::Trees).then(|| feature.species.as_str());
        let names = [Some("all"), Some(feature.kind.as_str()), species];
        names.into_iter().flatten().any(|name| name.trim_end_matches('s') == noun)
            && side.is_none_or(|side| describe_feature(&cx.home, &frame, id, feature).side == side)
    };
    let ids: Vec<_> = cx.home.site.iter().filter(is_selected).map(|(id, _)| id.clone()).collect();
    if ids.is_empty() && (reference != "all" || side.is_some()) {
        let candidates = cx.home.site.iter().map(|(id, feature)| (id.as_str(), feature.kind.as_str()));
        let received = SIDES
            .iter()
            .find(|(other, _)| Some(*other) == side)
            .map_or(reference.clone(), |it| format!("{reference} {}", it.1));
        return Err(ToolError::not_found("feature of the site", &received, candidates).with_parameter("id"));
    }
    Ok(ids)
}

fn update_feature(input: &EditSite, cx: &ToolContext, id: &Id, feature: &mut SiteFeature) {
    let to_mm = |length_cm: f64| round_to_mm(length_cm * 10.0);
    let from_storeys = input.storeys.map(|count| round_to_mm(f64::from(count) * STOREY_HEIGHT_MM));
    feature.height = input.height_cm.map(to_mm).or(from_storeys).unwrap_or(feature.height);
    feature.roof = input.roof.filter(|_| feature.kind == SiteKind::Building).unwrap_or(feature.roof);
    feature.species = input.species.filter(|_| feature.kind == SiteKind::Trees).unwrap_or(feature.species);
    if let Some(points) = list_points(input) {
        feature.points = points.into_iter().map(Point::from).collect();
    }
    let frame = SiteFrame::from_building(&cx.plan);
    let row = describe_feature(&cx.home, &frame, id, feature);
    let outward = frame.to_facing(get_side_direction(&cx.home, row.side).unwrap_or(frame.axis.perp())).axis.perp();
    let shift = outward * input.distance_cm.map_or(0.0, |distance| distance * 10.0 - row.distance_cm.to_mm())
        + outward.perp() * input.offset_cm.unwrap_or(0.0) * 10.0;
    let mut points: Vec<_> = feature.points.iter().map(|point| point.to_vec2() + shift).collect();
    if matches!(feature.kind, SiteKind::Building | SiteKind::Slope) {
        // The side that faces the home stays where it is.
        let across =
            if feature.kind == SiteKind::Slope { [None, input.width_cm] } else { [input.width_cm, input.depth_cm] };
        for ((axis, anchor), size_cm) in [(outward.perp(), 0.5), (outward, 0.0)].into_iter().zip(across) {
            let (min, max) = alcove_geometry::primitives::convex::project_points(&points, axis);
            let (fixed, factor) =
                (min + (max - min) * anchor, size_cm.map_or(1.0, |size| size * 10.0 / (max - min).max(1.0)));
            points.iter_mut().for_each(|point| *point += axis * (point.dot(axis) - fixed) * (factor - 1.0));
        }
    } else {
        feature.width = input.width_cm.map_or(feature.width, to_mm);
    }
    feature.points = points.into_iter().map(Point::from).collect();
}

fn apply_preset(input: &EditSite, cx: &mut ToolContext) -> Result<(&'static str, Vec<SiteFeature>)> {
    let (name, (settings, features)) = match input.preset.ok_or_else(|| ToolError::missing_parameter("preset"))? {
        SitePreset::CityStreet => ("on a city street", presets::create_city_street(&cx.home, &cx.plan)),
        SitePreset::Courtyard => ("in a courtyard", presets::create_courtyard(&cx.home, &cx.plan)),
        SitePreset::Suburb => ("in a suburb", presets::create_suburb(&cx.home, &cx.plan)),
        SitePreset::OpenCountry => ("in open country", presets::create_open_country(&cx.home, &cx.plan)),
    };
    let replaced = cx.home.site.iter().filter(|(_, feature)| !is_garden_fence(cx, feature));
    for id in Vec::from_iter(replaced.map(|(id, _)| id.clone())) {
        cx.home.site.remove(&id);
    }
    cx.home.settings.site = settings;
    Ok((name, features))
}

fn update_host_building(input: &EditSite, cx: &mut ToolContext) {
    let site = &mut cx.home.settings.site;
    site.floor_height = input.height_cm.map_or(site.floor_height, |height| round_to_mm(height * 10.0));
    site.storeys_above = input.storeys.unwrap_or(site.storeys_above);
    site.roof = input.roof.unwrap_or(site.roof);
    site.paved = input.paved.unwrap_or(site.paved);
}

/// Such as "a building", "5 buildings" or "12 trees".
fn format_features(features: &[SiteFeature]) -> String {
    let Some(kind) = features.first().map(|it| it.kind).filter(|kind| features.iter().all(|it| it.kind == *kind))
    else {
        return "the surroundings".into();
    };
    let count = if kind == SiteKind::Trees { features.iter().map(|it| it.points.len()).sum() } else { features.len() };
    let noun = kind.as_str().trim_end_matches('s');
    if count == 1 { format!("a {noun}") } else { format!("{count} {noun}s") }
}

impl EditTool for EditSite {
    fn run(self, cx: &mut ToolContext) -> Result<EditResult<EditSiteOutput>> {
        let (mut output, mut changed_ids, mut summary) = (EditSiteOutput::default(), Vec::new(), None);
        let added = match self.action {
            SiteAction::AddBuilding => FeatureRequest::new(&self, cx)?.create_buildings()?,
            SiteAction::AddTrees => vec![FeatureRequest::new(&self, cx)?.create_trees()?],
            SiteAction::AddHedge => vec![FeatureRequest::new(&self, cx)?.create_barrier(SiteKind::Hedge)?],
            SiteAction::AddFence => vec![FeatureRequest::new(&self, cx)?.create_barrier(SiteKind::Fence)?],
            SiteAction::AddStreet => vec![FeatureRequest::new(&self, cx)?.create_street()?],
            SiteAction::ShapeGround => vec![FeatureRequest::new(&self, cx)?.create_slope()?],
            SiteAction::AddGarden => {
                let (rooms, fence) = add_garden(&self, cx)?;
                (output.rooms, summary) = (rooms, Some("Added a garden".to_owned()));
                vec![fence]
            }
            SiteAction::SetHome | SiteAction::ApplyPreset => {
                let preset = (self.action == SiteAction::ApplyPreset).then(|| apply_preset(&self, cx)).transpose()?;
                update_host_building(&self, cx);
                output.building = Some(describe_host_building(&cx.home));
                let (position, features) = preset.unwrap_or(("on its site", Vec::new()));
                summary = Some(format!("Set the home {position}"));
                features
            }
            SiteAction::Update => {
                changed_ids = find_features(&self, cx)?;
                let mut features = Vec::new();
                for id in &changed_ids {
                    let Some(mut feature) = cx.home.site.get(id).cloned() else { continue };
                    update_feature(&self, cx, id, &mut feature);
                    cx.home.site.insert(id.clone(), feature.clone());
                    features.push(feature);
                }
                summary = Some(format!("Changed {}", format_features(&features)));
                Vec::new()
            }
            SiteAction::Remove => {
                let removed: Vec<_> =
                    find_features(&self, cx)?.iter().filter_map(|id| cx.home.site.remove(id)).collect();
                let is_everything = self.id.as_deref().is_none_or(|id| id.trim().eq_ignore_ascii_case("all"));
                if is_everything && self.side.is_none_or(|side| side == SiteSide::All) {
                    cx.home.settings.site = Default::default();
                }
                (output.removed, summary) = (removed.len(), Some(format!("Removed {}", format_features(&removed))));
                Vec::new()
            }
        };
        let summary = summary.unwrap_or_else(|| {
            let side =
                SIDES.iter().find(|(side, _)| Some(*side) == self.side).map(|(_, name)| format!(" to the {name}"));
            format!("Added {}{}", format_features(&added), side.unwrap_or_default())
        });
        for feature in added {
            let id = cx.home.allocate_id(feature.kind.as_str());
            cx.home.site.insert(id.clone(), feature);
            changed_ids.push(id);
        }
        validate_site(&cx.home).map_err(|cause| {
            let error = ToolError::invalid(cause, "Change its position, size or number.");
            let has_invalid_height = |it: &SiteFeature| !get_feature_ranges(it.kind).1.contains(&it.height);
            match self.height_cm.is_some() && cx.home.site.values().any(has_invalid_height) {
                true => error.with_parameter("height_cm"),
                false => error,
            }
        })?;
        let frame = SiteFrame::from_building(&cx.plan);
        let rows =
            changed_ids.iter().filter_map(|id| Some(describe_feature(&cx.home, &frame, id, cx.home.site.get(id)?)));
        (output.features, output.more_features) = truncate_rows(&output, rows, MAX_FEATURE_LIST_CHARS);
        Ok(EditResult::new(summary, output))
    }
}
