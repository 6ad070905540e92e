use alcove_geometry::{labels::format_definite_name, walls};
use alcove_protocol::tools::build::{EditLevel, EditLevelOutput, LevelDetails, LevelPosition};
use alcove_scene::{DEFAULT_CEILING_MM, Kind, LengthSource, Level, Mm, WallKind};

use crate::{
    prelude::*,
    services::placement::{convert_cm_to_mm, remove_items},
};

inventory::submit! { ToolDefinition::from_edit::<EditLevel>(ToolGroup::Build).with_consequential_hint() }

/// The thickness of the floor between two levels.
const SLAB_THICKNESS_MM: Mm = 250;

fn add_level(input: &EditLevel, cx: &mut ToolContext, position: LevelPosition) -> Result<Id> {
    let outermost =
        cx.home.levels.iter().max_by_key(|(_, record)| {
            if position == LevelPosition::Above { record.elevation } else { -record.elevation }
        });
    let (adjacent_id, adjacent) = outermost
        .map(|(id, record)| (id.clone(), record.clone()))
        .ok_or_else(|| ToolError::not_found("level", "", []))?;
    let height = input.height_cm.map_or(DEFAULT_CEILING_MM, convert_cm_to_mm);
    let number = cx.home.levels.values().filter(|level| level.elevation > 0).count() + 1;
    let (elevation, default_name): (_, String) = match position {
        LevelPosition::Above if number == 1 => {
            (adjacent.elevation + adjacent.height + SLAB_THICKNESS_MM, "Upstairs".into())
        }
        LevelPosition::Above => (adjacent.elevation + adjacent.height + SLAB_THICKNESS_MM, format!("Level {number}")),
        LevelPosition::Below => (adjacent.elevation - height - SLAB_THICKNESS_MM, "Basement".into()),
    };
    let is_unused = |name: &String| cx.home.levels.values().all(|level| !level.name.eq_ignore_ascii_case(name));
    let mut names = std::iter::once(default_name.clone()).chain((2..).map(|number| format!("{default_name} {number}")));
    let name = input.name.clone().or_else(|| names.find(is_unused)).unwrap_or_default();
    let id = cx.home.allocate_named_id(&name);
    cx.home
        .levels
        .insert(id.clone(), Level { height_source: LengthSource::Default, ..Level::new(name, elevation, height) });
    let plan = cx.plan.clone();
    let is_indoors = |room: &Option<Id>| {
        room.as_ref()
            .and_then(|id| cx.home.rooms.get(id))
            .is_some_and(|record| record.purpose != alcove_scene::RoomType::Balcony)
    };
    let outside = plan
        .walls
        .iter()
        .filter(|wall| wall.level == adjacent_id && is_indoors(&wall.rooms[0]) != is_indoors(&wall.rooms[1]));
    let copies = outside
        .filter(|_| input.copy_walls == Some(true))
        .filter_map(|wall| Some((wall.line, cx.home.walls.get(&wall.id)?.clone())));
    for (line, wall) in copies.collect::<Vec<_>>() {
        let offsets = if wall.kind == WallKind::Solid {
            [wall.left, wall.right]
        } else {
            [walls::DEFAULT_WALL_THICKNESS_MM / 2; 2]
        };
        walls::insert_wall(&mut cx.home, &id, line, WallKind::Solid, offsets);
    }
    Ok(id)
}

impl EditTool for EditLevel {
    fn run(self, cx: &mut ToolContext) -> Result<EditResult<EditLevelOutput>> {
        let id = match self.add {
            Some(position) => add_level(&self, cx, position)?,
            None => cx.find_level(self.level.as_deref())?,
        };
        let before = cx.home.levels.get(&id).cloned().ok_or_else(|| ToolError::not_found("level", &id, []))?;
        if self.remove == Some(true) {
            remove_level(cx, &id)?;
            return Ok(EditResult::new(
                format!("Removed {}", format_definite_name(&before.name)),
                EditLevelOutput { level: None, removed: Some(id) },
            ));
        }
        let level = Level {
            name: self.name.as_deref().map_or(before.name.clone(), |name| name.trim().into()),
            height: self.height_cm.map_or(before.height, convert_cm_to_mm),
            elevation: self.elevation_cm.map_or(before.elevation, convert_cm_to_mm),
            height_source: self.height_cm.map_or(before.height_source, |_| LengthSource::Typed),
            ..before.clone()
        };
        if cx.home.levels.iter().any(|(other, record)| *other != id && record.elevation == level.elevation) {
            return Err(ToolError::invalid("Another level is at that elevation.", "Give each level its own.")
                .with_parameter("elevation_cm"));
        }
        let above =
            cx.home.levels.iter().filter(|(_, record)| record.elevation > before.elevation).map(|(id, _)| id.clone());
        for above in above.collect::<Vec<_>>() {
            cx.home
                .levels
                .get_mut(&above)
                .into_iter()
                .for_each(|record| record.elevation += level.height - before.height);
        }
        let summary =
            format!("{} {}", if self.add.is_some() { "Added" } else { "Changed" }, format_definite_name(&level.name));
        let details = LevelDetails {
            id: id.clone(),
            name: describe::truncate_name(&level.name),
            elevation_cm: Centimeters::from_mm(level.elevation),
            height_cm: Centimeters::from_mm(level.height),
        };
        cx.home.levels.insert(id, level);
        update_stair_heights(cx);
        Ok(EditResult::new(summary, EditLevelOutput { level: Some(details), removed: None }))
    }
}

/// Sets the height of each staircase so that it reaches the level above.
fn update_stair_heights(cx: &mut ToolContext) {
    let staircases = cx.home.items.iter().filter(|(_, item)| item.kind == Kind::Stairs);
    let rises = staircases
        .filter_map(|(id, item)| Some((id.clone(), cx.home.get_rise_to_next_level(&item.level)? - item.bottom)));
    for (id, rise) in rises.filter(|(_, rise)| *rise > 0).collect::<Vec<_>>() {
        cx.home.items.get_mut(&id).into_iter().for_each(|stairs| stairs.size.height = rise);
    }
}

fn remove_level(cx: &mut ToolContext, level: &Id) -> Result<()> {
    if cx.home.levels.len() == 1 {
        return Err(ToolError::invalid(
            "This is the home's only level.",
            "Remove its rooms instead, or add another level first.",
        ));
    }
    let item_ids = cx.home.items.iter().filter(|(_, item)| item.level == *level).map(|(id, _)| id.clone());
    remove_items(cx, &item_ids.collect::<Vec<_>>());
    cx.home.levels.remove(level);
    cx.home.rooms.retain(|_, room| room.level != *level);
    cx.home.views.retain(|_, view| view.camera.level != *level);
    cx.home.corners.retain(|_, corner| corner.level != *level);
    Ok(())
}
