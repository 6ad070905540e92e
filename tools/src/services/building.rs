//! Replaces a home's building with another.

use std::collections::BTreeMap;

use alcove_geometry::{
    Plan,
    site::{SiteFrame, validate_feature},
};
use alcove_scene::{Home, Id};

use super::placement::remove_items;
use crate::context::ToolContext;

/// Replaces the levels, walls, rooms, openings and items with those of `source`. Each record gets an id that this home
/// has never used, so that the diff shows removals and requires confirmation.
pub(crate) fn replace_building(cx: &mut ToolContext, source: &Home) {
    let mut ids = BTreeMap::new();
    for id in source.rooms.iter_ids() {
        ids.insert(id.clone(), cx.home.allocate_named_id(id));
    }
    for id in source
        .corners
        .iter_ids()
        .chain(source.walls.iter_ids())
        .chain(source.openings.iter_ids())
        .chain(source.items.iter_ids())
    {
        let stem = id.trim_end_matches(|c: char| c.is_ascii_digit()).trim_end_matches('-');
        ids.insert(id.clone(), cx.home.allocate_id(stem));
    }
    let renamed = |id: &Id| ids.get(id).unwrap_or(id).clone();
    remove_items(cx, &cx.home.items.iter_ids().cloned().collect::<Vec<_>>());

    let home = &mut cx.home;
    macro_rules! copy {
        ($table:ident, |$record:ident| $rewire:expr) => {
            home.$table = Default::default();
            for (id, record) in source.$table.iter() {
                let mut $record = record.clone();
                $rewire;
                home.$table.insert(renamed(id), $record);
            }
        };
    }
    home.levels = source.levels.clone();
    home.files.extend(source.files.clone());
    home.corners = source.corners.iter().map(|(id, corner)| (renamed(id), corner.clone())).collect();
    copy!(walls, |wall| (wall.start, wall.end) = (renamed(&wall.start), renamed(&wall.end)));
    copy!(rooms, |room| room.slopes.iter_mut().for_each(|slope| slope.wall = renamed(&slope.wall)));
    copy!(openings, |opening| opening.wall = renamed(&opening.wall));
    copy!(items, |item| item.host = item.host.as_ref().map(renamed));
    (home.variants, home.dismissed, home.views) = Default::default();
    home.settings.north = source.settings.north;
    if source.has_site() {
        (home.site, home.settings.site) = (Default::default(), source.settings.site);
        for feature in source.site.values() {
            let id = home.allocate_id(feature.kind.as_str());
            home.site.insert(id, feature.clone());
        }
    } else if home.has_site() {
        // The surroundings stay, except where the new building stands.
        let (built, plan) = (home.clone(), Plan::from_home(home));
        let frame = SiteFrame::from_building(&plan);
        home.site.retain(|_, feature| validate_feature(&built, &plan, &frame, feature).is_ok());
    }
    if source.settings.location.is_some() {
        (home.settings.latitude, home.settings.location) = (source.settings.latitude, source.settings.location.clone());
    }
    home.settings.import_warnings = source.settings.import_warnings.clone();
    home.settings
        .import_warnings
        .iter_mut()
        .for_each(|warning| warning.subject = warning.subject.as_ref().map(renamed));
}
