//! Gives items new poses, moves their companions with them, and on request rearranges the room around them.

use alcove_geometry::{
    labels::format_definite_name,
    layout::{
        Layout, PlacedItem,
        anchor::{PlacementAnchor, resolve_anchor},
        attachments::move_attachments,
        companions::{list_companion_ids, move_companion},
        nudge::is_valid_item_pose,
    },
};
use alcove_protocol::{
    ErrorKind, Result, ToolError,
    tools::arrange::{ArrangeRoom, LayoutRequest},
};
use alcove_scene::{Id, Item, Kind};

use super::placement::{PositionedItem, format_item_list, write_item};
use crate::context::ToolContext;

const REARRANGE_SUGGESTION: &str = "Or repeat this call with `rearrange`, which arranges the room around the piece.";

/// Which companions follow an item. None ever does for a person, whose page moves what they have selected.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum CompanionScope {
    #[default]
    None,
    /// Not rugs and coffee tables, since an adjustment is often meant relative to those.
    Adjacent,
    All,
}

#[derive(Default)]
pub struct RelocationOptions {
    pub companions: CompanionScope,
    /// The value of the parameter `rearrange`, if the tool has one.
    pub is_rearranging: Option<bool>,
    /// The records that the request is relative to, which stay where they are.
    pub anchor_ids: Vec<Id>,
}

struct Companion {
    id: Id,
    leader_id: Id,
}

struct Relocation<'a> {
    ids: &'a [Id],
    options: RelocationOptions,
    original_layout: Layout,
    companions: Vec<Companion>,
}

/// Writes the pose that `find_pose` gives for each of `ids` among the obstacles in a layout. Returns a note on
/// whatever differs from the request or has moved as well.
pub fn relocate_items(
    cx: &mut ToolContext,
    ids: &[Id],
    options: RelocationOptions,
    find_pose: impl Fn(&ToolContext, &Layout, &Id) -> Result<PositionedItem>,
) -> Result<Option<String>> {
    let (relocation, mut notes) = (Relocation::new(cx, ids, options), Vec::new());
    let is_rearranging = relocation.options.is_rearranging == Some(true);
    for (index, id) in ids.iter().enumerate() {
        let draft_layout = if index == 0 { relocation.original_layout.clone() } else { cx.get_layout() };
        let layout = relocation.filter_obstacles(&draft_layout, &ids[index + 1..], is_rearranging);
        let outcome =
            find_pose(cx, &layout, id).and_then(|pose| write_item(cx, &layout, id, pose.item).map(|()| pose.note));
        notes.extend(outcome.map_err(|mut error| {
            if error.kind == ErrorKind::Blocked && relocation.options.is_rearranging == Some(false) {
                let layout = relocation.filter_obstacles(&draft_layout, &ids[index + 1..], true);
                if find_pose(cx, &layout, id).is_ok_and(|pose| is_valid_item_pose(&layout, id, &pose.item)) {
                    error.suggestion = format!("{} {REARRANGE_SUGGESTION}", error.suggestion);
                }
            }
            error
        })?);
    }
    if !relocation.companions.is_empty() {
        notes.extend(relocation.place_companions(cx, is_rearranging)?);
    }
    if is_rearranging {
        notes.extend(relocation.rearrange_rooms(cx)?);
    }
    Ok((!notes.is_empty()).then(|| notes.join(" ")))
}

impl<'a> Relocation<'a> {
    fn new(cx: &ToolContext, ids: &'a [Id], options: RelocationOptions) -> Self {
        let (original_layout, mut companions) = (cx.get_layout(), Vec::new());
        for leader_id in ids.iter().filter(|_| options.companions != CompanionScope::None && !cx.is_called_by_person())
        {
            let found = list_companion_ids(&original_layout, leader_id).into_iter();
            let is_in_scope = |id: &Id| {
                let kind = cx.home.items.get(id).map(|item| item.kind);
                options.companions == CompanionScope::All || !matches!(kind, Some(Kind::Rug | Kind::CoffeeTable))
            };
            let found = found.filter(|id| is_in_scope(id) && !ids.contains(id) && !options.anchor_ids.contains(id));
            companions.extend(found.map(|id| Companion { id, leader_id: leader_id.clone() }));
        }
        Self { ids, options, original_layout, companions }
    }

    /// Whether `placed` keeps its pose when the room is rearranged.
    fn is_fixed(&self, layout: &Layout, placed: &PlacedItem) -> bool {
        let companion_ids = self.companions.iter().map(|companion| &companion.id);
        let is_related = |id: &Id| {
            layout.is_attached_to(placed, id)
                || layout
                    .get_item(id)
                    .is_some_and(|other| other.id == placed.id || layout.is_attached_to(other, &placed.id))
        };
        placed.item.locked
            || placed.item.kind.is_fixture()
            || self.ids.iter().chain(&self.options.anchor_ids).chain(companion_ids).any(is_related)
    }

    /// `layout` without the companions, `pending_ids`, and whatever a rearrangement will move.
    fn filter_obstacles(&self, layout: &Layout, pending_ids: &[Id], is_rearranging: bool) -> Layout {
        let absent_ids: Vec<_> = self.companions.iter().map(|companion| &companion.id).chain(pending_ids).collect();
        if absent_ids.is_empty() && !is_rearranging {
            return layout.clone();
        }
        layout.filter_items(|placed| {
            absent_ids.iter().all(|id| placed.id != **id && !layout.is_attached_to(placed, id))
                && (!is_rearranging || placed.item.kind.is_window_covering() || self.is_fixed(layout, placed))
        })
    }

    /// Each companion keeps its pose relative to its leader if that is free, and otherwise takes the best free one.
    fn place_companions(&self, cx: &mut ToolContext, is_rearranging: bool) -> Result<Option<String>> {
        let (mut layout, mut moved_ids) = (self.filter_obstacles(&cx.get_layout(), &[], is_rearranging), Vec::new());
        let mut pending: Vec<_> = self.companions.iter().collect();
        for find_pose in [Self::find_relative_pose, Self::find_free_pose] {
            pending.retain(|companion| {
                let Some(item) = find_pose(self, &layout, companion) else { return true };
                moved_ids.extend((cx.home.items.get(&companion.id) != Some(&item)).then(|| companion.id.clone()));
                let attachments = move_attachments(&self.original_layout, &companion.id, &item);
                for (id, item) in [(companion.id.clone(), item)].into_iter().chain(attachments) {
                    layout.insert_item(id.clone(), item.clone());
                    cx.home.items.insert(id, item);
                }
                false
            });
        }
        if let Some(Companion { id, .. }) = pending.first() {
            let name = cx.home.items.get(id).map(|item| format_definite_name(&item.name)).unwrap_or_default();
            let detail = format!("No place would be left for {name}, which belongs with this piece.");
            return Err(ToolError::blocked(detail, "Move or remove that first.").with_field("item", id));
        }
        Ok((!moved_ids.is_empty()).then(|| format!("Moved with it: {}.", format_item_list(cx, &moved_ids))))
    }

    fn find_relative_pose(&self, layout: &Layout, Companion { id, leader_id }: &Companion) -> Option<Item> {
        let (old, new) = (self.original_layout.get_item(leader_id)?, layout.get_item(leader_id)?);
        let item = move_companion(&self.original_layout.get_item(id)?.item, &old.item, &new.item);
        let is_in_room = layout.plan().find_item_room(&item).map(|room| &room.id) == new.room.as_ref();
        (is_in_room && is_valid_item_pose(layout, id, &item)).then_some(item)
    }

    /// Beside the leader, or else unmoved, or else anywhere in the leader's room.
    fn find_free_pose(&self, layout: &Layout, Companion { id, leader_id }: &Companion) -> Option<Item> {
        let item = &self.original_layout.get_item(id)?.item;
        let room = layout.plan().get_room(layout.get_item(leader_id)?.room.as_ref()?)?;
        let resolve = |anchor| resolve_anchor(layout, room, id, item, &anchor).ok().map(|placed| placed.item);
        let adjacent = match item.kind {
            Kind::Pendant => PlacementAnchor { on: Some(leader_id.clone()), ..Default::default() },
            Kind::Rug => PlacementAnchor { under: Some(leader_id.clone()), ..Default::default() },
            _ => PlacementAnchor { next_to: Some(leader_id.clone()), ..Default::default() },
        };
        resolve(adjacent)
            .or_else(|| is_valid_item_pose(layout, id, item).then(|| item.clone()))
            .or_else(|| resolve(PlacementAnchor::default()))
    }

    /// Arranges the rooms that the items are now in, with the fixed items locked meanwhile. Returns the arranger's notes.
    fn rearrange_rooms(&self, cx: &mut ToolContext) -> Result<Vec<String>> {
        let layout = cx.get_layout();
        let mut rooms: Vec<_> = self.ids.iter().filter_map(|id| layout.get_item(id)?.room.as_ref()).collect();
        rooms.dedup();
        // The arranger would furnish a room that has nothing to rearrange.
        rooms.retain(|room| layout.iter_items_in_room(room).any(|placed| !self.is_fixed(&layout, placed)));
        let is_pinned = |it: &&PlacedItem| !it.item.locked && !it.item.kind.is_fixture() && self.is_fixed(&layout, it);
        let set_locked = |cx: &mut ToolContext, is_locked| {
            for placed in layout.iter_items().filter(is_pinned) {
                cx.home.items.get_mut(&placed.id).into_iter().for_each(|item| item.locked = is_locked);
            }
        };
        set_locked(cx, true);
        let mut notes = Vec::new();
        for room in rooms {
            let request = LayoutRequest { room: room.to_string(), ..Default::default() };
            notes.extend(cx.run_tool(&ArrangeRoom { request, ..Default::default() })?.applied.notes);
        }
        set_locked(cx, false);
        Ok(notes)
    }
}
