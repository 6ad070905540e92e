//! Moves furniture out of the walls that an edit has added.

use std::collections::BTreeSet;

use alcove_scene::{Home, Id, Item, Kind};

use super::{
    Layout, PlacedItem,
    attachments::move_attachments,
    backing::requires_wall_behind,
    collision::{self, outside::find_deepest_wall_penetration},
    companions::list_companion_ids,
    nudge::{find_nearest_pose, is_valid_item_pose, list_directions, translate_item},
    wall_poses::list_wall_poses,
};
use crate::Plan;

const MAX_SHIFT_MM: f64 = 3000.0;
const DIRECTION_COUNT: u8 = 16;

/// The poses of `group`, whose leader is first, after the shortest translation that makes all of them valid in one
/// space. An item that needs a wall slides along its own, or alone takes the nearest other.
fn find_group_poses(layout: &Layout, group: &[&PlacedItem]) -> Option<Vec<Item>> {
    let obstacles =
        layout.filter_items(|other| group.iter().all(|it| it.id != other.id && !layout.is_attached_to(other, &it.id)));
    let PlacedItem { id, item, room, .. } = group[0];
    let translate_group = |leader: &Item| {
        let shift = leader.at.to_vec2() - item.at.to_vec2();
        Vec::from_iter(
            group.iter().map(|it| obstacles.build_placed_item(it.id.clone(), translate_item(&it.item, shift))),
        )
    };
    let is_valid = |leader: &Item| {
        let moved = translate_group(leader);
        moved.iter().all(|it| it.space == moved[0].space && collision::is_valid_pose(&obstacles, it))
    };
    let needs_wall = item.kind.is_wall_mounted() || requires_wall_behind(item.kind);
    let directions = match needs_wall {
        true => vec![item.get_width_axis(), -item.get_width_axis()],
        false => list_directions(item, DIRECTION_COUNT),
    };
    if let Some(leader) = find_nearest_pose(item, &directions, MAX_SHIFT_MM, is_valid) {
        return Some(translate_group(&leader).into_iter().map(|placed| placed.item).collect());
    }
    let room = layout.plan().get_room(room.as_ref()?).filter(|_| group.len() == 1)?;
    let mut poses = list_wall_poses(layout, room, id, item).into_iter().map(|(_, pose)| pose);
    poses.find(|pose| is_valid_item_pose(layout, id, pose)).map(|pose| vec![pose])
}

/// Moves each unlocked item that is inside a wall of `home`, and was not in `before`, to the nearest free position, with
/// its companions where they fit. An item with no free position stays. Returns the ids of the moved items.
pub fn move_items_out_of_new_walls(before: &Layout, home: &mut Home) -> Vec<Id> {
    let mut layout = Layout::new(home, &Plan::from_home(home));
    let is_movable = |placed: &&PlacedItem| {
        let is_on_item = placed.item.host.as_ref().is_some_and(|host| before.get_item(host).is_some());
        !(placed.item.kind.is_fixture() || placed.item.locked || is_on_item)
    };
    let is_in_wall = |layout: &Layout, id: &Id| {
        let placed = layout.get_item(id);
        placed.is_some_and(|it| it.is_outside_rooms || find_deepest_wall_penetration(layout, it).is_some())
    };
    let is_in_new_wall = |layout: &Layout, id: &Id| is_in_wall(layout, id) && !is_in_wall(before, id);
    let movable = before.iter_items().filter(is_movable);
    let spaces = BTreeSet::from_iter(movable.clone().filter(|it| is_in_new_wall(&layout, &it.id)).map(|it| it.space));
    let mut leaders = Vec::from_iter(movable.filter(|placed| spaces.contains(&placed.space)));
    leaders.sort_by_key(|PlacedItem { item, .. }| {
        (item.kind == Kind::Rug, -i64::from(item.size.width) * i64::from(item.size.depth))
    });

    let mut moved_ids = BTreeSet::new();
    for leader in leaders {
        let ids = [leader.id.clone()].into_iter().chain(list_companion_ids(before, &leader.id));
        let with_rugs = Vec::from_iter(ids.filter_map(|id| layout.get_item(&id)));
        let is_essential = |it: &&PlacedItem| it.id == leader.id || it.item.kind != Kind::Rug;
        let group = Vec::from_iter(with_rugs.iter().copied().filter(is_essential));
        let has_conflict = |group: &[&PlacedItem]| group.iter().any(|it| is_in_new_wall(&layout, &it.id));
        let attempts = [&with_rugs[..], &group[..], &group[..group.len().min(1)]].into_iter();
        let find_changes = |group: &[&PlacedItem]| {
            Some(Vec::from_iter(group.iter().map(|it| it.id.clone()).zip(find_group_poses(&layout, group)?)))
        };
        let changes = attempts.filter(|attempt| has_conflict(&group) && has_conflict(attempt)).find_map(find_changes);
        for (id, pose) in changes.into_iter().flatten() {
            for (id, item) in move_attachments(&layout, &id, &pose).into_iter().chain([(id.clone(), pose)]) {
                layout.insert_item(id.clone(), item.clone());
                home.items.insert(id, item);
            }
            moved_ids.insert(id);
        }
    }
    moved_ids.into_iter().collect()
}
