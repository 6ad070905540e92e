//! The part of a home that is being exported.

use alcove_floorplan::outline::{
    embedded, {self},
};
use alcove_geometry::{Plan, plan::RoomShape};
use alcove_protocol::{ToolError, parse::resolve_name};
use alcove_scene::{BillOfMaterials, Home, Id, RecordTable};
use alcove_shapes::plan::{self, Drawing};

use super::{ExportError, ExportOptions};

/// A copy of a home and its plan, filtered to the requested level or room.
#[derive(Clone)]
pub struct ExportScope {
    pub home: Home,
    pub plan: Plan,
    /// The levels to export, from the lowest: the requested one, or all that have walls or items. Never empty.
    pub levels: Vec<Id>,
    pub room: Option<Id>,
    pub is_whole_home: bool,
    /// The bill for the items in scope.
    pub bill: BillOfMaterials,
    /// The original names that `font_fallback` replaced.
    pub replaced_names: Vec<String>,
}

/// Resolves `reference`, an id or a name, to the id of a record in `table`. `parameter` names it in an error.
pub fn resolve_id<T: Clone>(
    parameter: &str,
    reference: &str,
    table: &RecordTable<T>,
    get_name: fn(&T) -> &str,
) -> Result<Id, ToolError> {
    let candidates: Vec<_> = table.iter().map(|(id, record)| (id.as_str(), get_name(record), "")).collect();
    resolve_name(parameter, reference, &candidates).map(Id::from).map_err(|error| error.with_parameter(parameter))
}

impl ExportScope {
    pub fn new(home: &Home, plan: &Plan, options: &ExportOptions) -> Result<Self, ExportError> {
        let room =
            options.room.as_deref().map(|room| resolve_id("room", room, &home.rooms, |room| &room.name)).transpose()?;
        let level = options.level.as_deref().map(|level| resolve_id("level", level, &home.levels, |level| &level.name));
        let level = room.as_ref().and_then(|room| Some(home.rooms.get(room)?.level.clone())).or(level.transpose()?);
        let (full_home, bill) = (home, BillOfMaterials::new(home, &options.prices));
        let find_room = |id: &Id| Some(&plan.find_item_room(full_home.items.get(id)?)?.id);
        let (mut home, plan) =
            (home.clone(), room.as_ref().map_or_else(|| plan.clone(), |room| plan::filter_to_room(plan, room)));
        home.items.retain(|_, item| {
            level.as_ref().is_none_or(|level| item.level == *level)
                && (room.is_none() || plan.find_item_room(item).is_some())
        });
        let bill = if level.is_some() { bill.select_items(&|id| home.items.contains(id), &find_room) } else { bill };

        let has_content = |id: &Id| {
            plan.walls.iter().any(|wall| wall.level == *id) || home.items.values().any(|item| item.level == *id)
        };
        let mut levels: Vec<_> = home
            .levels
            .iter()
            .filter(|(id, _)| level.as_ref().map_or_else(|| has_content(id), |level| level == *id))
            .collect();
        levels.sort_by_key(|(_, level)| level.elevation);
        let mut levels: Vec<Id> = levels.into_iter().map(|(id, _)| id.clone()).collect();
        if levels.is_empty() {
            levels.push(home.get_ground_level());
        }
        Ok(Self { home, plan, levels, room, is_whole_home: level.is_none(), bill, replaced_names: Vec::new() })
    }

    /// The ground level if it is in scope, or else the lowest. A 3D view shows only this one.
    pub fn get_main_level(&self) -> &Id {
        let ground = self.home.get_ground_level();
        self.levels.iter().find(|level| **level == ground).unwrap_or(&self.levels[0])
    }

    /// The home's name, with the room's if it is only one room.
    pub fn format_title(&self) -> String {
        match self.room.as_ref().and_then(|room| self.home.rooms.get(room)) {
            Some(room) => format!("{}: {}", self.home.settings.name, room.name),
            None => self.home.settings.name.clone(),
        }
    }

    /// Such as "Ground floor · 64.2 m²".
    pub fn format_caption(&self, level: &str) -> String {
        let name = self.home.levels.get(level).map_or("", |level| &level.name);
        let area = self.plan.rooms.iter().filter(|room| room.level == level).fold(0.0, |sum, room| sum + room.area);
        format!("{name} · {}", self.home.settings.units.format_area(area))
    }

    /// Encodes the outline to embed in a drawing. It omits the levels, rooms and item names that are not drawn.
    pub fn encode_outline(&self) -> Result<Vec<String>, ExportError> {
        let (mut home, mut plan) = (self.home.clone(), self.plan.clone());
        home.levels.retain(|id, _| self.levels.contains(id));
        plan.rooms.retain(|room| self.levels.contains(&room.level));
        plan.walls.retain(|wall| self.levels.contains(&wall.level));
        plan.openings.retain(|opening| self.levels.contains(&opening.level));
        let mut outline = outline::from_home(&home, &plan);
        outline.items.iter_mut().for_each(|item| item.name = None);
        embedded::encode_lines(&outline).map_err(ExportError::from_write_error)
    }

    /// The rooms in scope, by level and then by name.
    pub fn list_rooms_by_name(&self) -> Vec<&RoomShape> {
        let mut rooms: Vec<_> = self.plan.rooms.iter().filter(|room| self.levels.contains(&room.level)).collect();
        rooms.sort_by_cached_key(|room| {
            let name = self.home.rooms.get(&room.id).map(|record| record.name.to_lowercase());
            (self.levels.iter().position(|level| *level == room.level), name)
        });
        rooms
    }

    pub fn draw_level(&self, level: &str) -> Drawing {
        plan::draw_level(&self.home, &self.plan, level)
    }
}
