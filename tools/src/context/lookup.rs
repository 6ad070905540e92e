//! Turns a reference into an id. A reference is an id, a name in any case, a description, or `selected`.

use std::collections::HashSet;

use alcove_geometry::plan::RoomShape;
use alcove_protocol::{
    ErrorKind, Result, ToolError,
    parse::{NameCandidate, resolve_name},
};
use alcove_scene::{Id, Item};

use super::{ToolContext, phrases::get_opening_noun};

const ROOM_NOUN: &str = "room";

type NameCandidates<'a> = Vec<NameCandidate<'a>>;

impl ToolContext<'_> {
    pub fn get_selection(&self) -> Vec<Id> {
        self.tab.iter().flat_map(|tab| &tab.selection).filter(|id| self.home.contains(id)).cloned().collect()
    }

    /// Finds a furniture item or a fixture.
    pub fn find_item(&self, reference: &str) -> Result<(Id, Item)> {
        let is_id = self.home.items.contains(reference) && !is_selected(reference);
        let id = if is_id {
            reference.into()
        } else {
            self.resolve_reference("piece", reference, self.list_item_candidates())?
        };
        let item = self.home.items.get(&id).cloned().ok_or_else(|| ToolError::not_found("piece", reference, []))?;
        Ok((id, item))
    }

    /// Finds several items, without duplicates. `selected` expands to all selected items, and a plural such as
    /// "the dining chairs" to all that it describes.
    pub fn find_items(&self, asked: &[String]) -> Result<Vec<Id>> {
        let (mut ids, mut seen) = (Vec::new(), HashSet::new());
        for reference in asked {
            let mut found = if is_selected(reference) { self.get_selection() } else { Vec::new() };
            found.retain(|id| self.home.items.contains(id));
            if found.is_empty() {
                found = self.find_item_or_plural(reference)?;
            }
            ids.extend(found.into_iter().filter(|id| seen.insert(id.clone())));
        }
        Ok(ids)
    }

    fn find_item_or_plural(&self, reference: &str) -> Result<Vec<Id>> {
        self.find_item(reference).map(|(id, _)| vec![id]).or_else(|error| {
            // A name that several items share, such as "curtains", means only one of them.
            let is_name = resolve_name("piece", reference, &self.list_item_candidates())
                .is_err_and(|error| error.kind != ErrorKind::NotFound);
            let mut described = self.list_described_objects(reference);
            described.ids.retain(|id| self.home.items.contains(id));
            if is_name || !described.is_plural || described.ids.is_empty() { Err(error) } else { Ok(described.ids) }
        })
    }

    /// Finds a room, enclosed or not. `selected` also matches the room of the selected item.
    pub fn find_room_id(&self, reference: &str) -> Result<Id> {
        if self.home.rooms.contains(reference) && !is_selected(reference) {
            return Ok(reference.into());
        }
        let find_item_room = |id: &Id| Some(self.plan.find_item_room(self.home.items.get(id)?)?.id.clone());
        match self.get_selection().iter().find_map(find_item_room).filter(|_| is_selected(reference)) {
            Some(room) => Ok(room),
            None => self.resolve_reference(ROOM_NOUN, reference, self.list_room_candidates()),
        }
    }

    /// Finds an enclosed room.
    pub fn find_room(&self, reference: &str) -> Result<&RoomShape> {
        let id = self.find_room_id(reference)?;
        self.plan.get_room(&id).ok_or_else(|| {
            ToolError::invalid(format!("The walls round {id} do not close."), "Close the gap with edit_walls first.")
        })
    }

    /// Finds one room. Returns `None` if `reference` is absent or `all`.
    pub fn find_room_or_all(&self, reference: Option<&str>) -> Result<Option<&RoomShape>> {
        reference
            .filter(|reference| !reference.trim().eq_ignore_ascii_case("all"))
            .map(|reference| self.find_room(reference))
            .transpose()
    }

    pub fn find_opening(&self, reference: &str) -> Result<Id> {
        self.resolve_reference("opening", reference, self.list_opening_candidates())
    }

    /// Finds a level. It defaults to the level that the tab shows, and otherwise to the ground level.
    pub fn find_level(&self, reference: Option<&str>) -> Result<Id> {
        let tab_level = self.tab.as_ref().map(|tab| tab.level.clone()).filter(|level| self.home.levels.contains(level));
        let Some(reference) = reference else { return Ok(tab_level.unwrap_or_else(|| self.home.get_ground_level())) };
        self.resolve_reference(
            "level",
            reference,
            self.home.levels.iter().map(|(id, level)| (&**id, &*level.name, "")).collect(),
        )
    }

    /// Finds an item, an opening, a room or a wall.
    pub fn find_object(&self, reference: &str) -> Result<Id> {
        let (home, id) = (&self.home, reference);
        let is_id =
            home.items.contains(id) || home.openings.contains(id) || home.rooms.contains(id) || home.walls.contains(id);
        if is_id && !is_selected(reference) {
            return Ok(id.into());
        }
        let walls = self.home.walls.iter_ids().map(|id| (&**id, "", "")).collect();
        self.resolve_reference(
            "thing",
            reference,
            [self.list_item_candidates(), self.list_opening_candidates(), self.list_room_candidates(), walls].concat(),
        )
    }

    /// As `find_object`, but an ambiguous `reference` such as "the window" is resolved within `room`.
    pub fn find_object_in_room(&self, room: &RoomShape, reference: &str) -> Result<Id> {
        self.find_object(reference).or_else(|error| {
            let mut room_candidates = [self.list_item_candidates(), self.list_opening_candidates()].concat();
            room_candidates.retain(|(id, ..)| match self.home.items.get(id) {
                Some(item) => item.level == room.level && room.contains(item.at.to_vec2()),
                None => self.plan.iter_room_openings(&room.id).any(|opening| opening.id == *id),
            });
            self.resolve_reference("thing", reference, room_candidates)
                .map_err(|room_error| if room_error.kind == error.kind { room_error } else { error })
        })
    }

    fn resolve_reference(&self, noun: &str, reference: &str, candidates: NameCandidates) -> Result<Id> {
        if !is_selected(reference) {
            let named = resolve_name(noun, reference, &candidates).map(Id::from);
            return named.or_else(|error| self.resolve_description(noun, reference, &candidates, error));
        }
        let mut selection = self.get_selection();
        selection.retain(|id| candidates.iter().any(|(candidate, ..)| id == candidate));
        match selection.as_slice() {
            [only] => Ok(only.clone()),
            [] => Err(ToolError::invalid(format!("No {noun} is selected."), "Name it, or ask the person to click it.")),
            _ => Err(ToolError::invalid(format!("Several {noun}s are selected."), "Name one.")
                .with_field("alternatives", selection)),
        }
    }

    /// The one of `candidates` that `reference` describes, after it has failed as a name with `error`.
    fn resolve_description(
        &self,
        noun: &str,
        reference: &str,
        candidates: &NameCandidates,
        error: ToolError,
    ) -> Result<Id> {
        if error.kind != ErrorKind::NotFound {
            return Err(error);
        }
        let ids = if noun == ROOM_NOUN {
            self.list_described_rooms(reference)
        } else {
            self.list_described_objects(reference).ids
        };
        let ids: HashSet<&str> = ids.iter().map(|id| &**id).collect();
        let matches = candidates.iter().filter(|(id, ..)| ids.contains(id)).map(|(id, ..)| (*id, reference, ""));
        match Vec::from_iter(matches) {
            matches if matches.is_empty() => Err(error),
            matches => resolve_name(noun, reference, &matches).map(Id::from),
        }
    }

    fn list_item_candidates(&self) -> NameCandidates<'_> {
        self.home.items.iter().map(|(id, item)| (&**id, &*item.name, item.kind.as_str())).collect()
    }

    fn list_room_candidates(&self) -> NameCandidates<'_> {
        self.home.rooms.iter().map(|(id, room)| (&**id, &*room.name, room.purpose.get_label())).collect()
    }

    fn list_opening_candidates(&self) -> NameCandidates<'_> {
        let name = |entrance| if entrance { "entrance front door" } else { "" };
        self.home
            .openings
            .iter()
            .map(|(id, opening)| (&**id, name(opening.entrance), get_opening_noun(opening.kind)))
            .collect()
    }
}

fn is_selected(reference: &str) -> bool {
    reference.trim().eq_ignore_ascii_case("selected")
}
