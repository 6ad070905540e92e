//! Corrects the scale of a whole home. The building stretches, and the furniture keeps its size and its arrangement.

use alcove_scene::{
    Home, Id, Item, Kind, LayoutVariant, LengthSource, Mm, ModuleKind, Opening, Point, RecordTable, WallKind,
    round_to_mm,
};
use glam::DVec2;

use crate::{
    Plan,
    primitives::{
        footprint::compute_footprint,
        polygon::{Bounds, find_closest_on_segment},
    },
    walls::{fit_opening_in_span, limits, list_clear_spans},
};

/// Items with a smaller gap in mm form a group that moves as one, such as a table and its chairs.
const MAX_GROUP_GAP_MM: f64 = 200.0;
/// A group with a smaller gap in mm to a wall keeps that gap.
const MAX_WALL_GAP_MM: f64 = 200.0;
/// A group follows a second wall only if it is roughly perpendicular to the first.
const MAX_CORNER_COSINE: f64 = 0.5;

fn scale_length(length: Mm, factor: f64) -> Mm {
    round_to_mm(f64::from(length) * factor)
}

fn scale_point(point: Point, factor: f64) -> Point {
    (point.to_vec2() * factor).into()
}

fn map_records<T: Clone>(table: &mut RecordTable<T>, mut update: impl FnMut(&mut T)) {
    for id in table.iter_ids().cloned().collect::<Vec<_>>() {
        table.get_mut(&id).into_iter().for_each(&mut update);
    }
}

/// Multiplies every horizontal length of the building by `factor`, about the origin. Heights and typed door widths
/// are kept, and a guessed scale is a guess no longer. `plan` is that of `home` before the change.
pub fn rescale_home(home: &mut Home, plan: &Plan, factor: f64) {
    let before = home.clone();
    rescale_building(home, plan, factor);
    map_records(&mut home.variants, |variant| {
        if variant.building.is_none() {
            return move_items(&mut variant.items, plan, factor);
        }
        let mut saved = before.with_variant(variant);
        let saved_plan = Plan::from_home(&saved);
        rescale_building(&mut saved, &saved_plan, factor);
        *variant = LayoutVariant { room: variant.room.clone(), ..saved.to_variant(variant.name.clone(), true) };
    });
    map_records(&mut home.views, |view| view.camera.at = scale_point(view.camera.at, factor));
    let annotations = home.settings.annotations.iter_mut().flat_map(|it| it.to.iter_mut().chain([&mut it.at]));
    for at in annotations.chain(home.settings.import_warnings.iter_mut().filter_map(|warning| warning.at.as_mut())) {
        *at = scale_point(*at, factor);
    }
}

fn rescale_building(home: &mut Home, plan: &Plan, factor: f64) {
    let before = home.clone();
    map_records(&mut home.corners, |corner| corner.at = scale_point(corner.at, factor));
    map_records(&mut home.walls, |wall| {
        [wall.left, wall.right] = [wall.left, wall.right].map(|offset| scale_length(offset, factor).max(offset.min(1)));
    });
    map_records(&mut home.rooms, |room| {
        room.seed = scale_point(room.seed, factor);
        room.slopes.iter_mut().for_each(|slope| slope.run = scale_length(slope.run, factor).max(1));
    });
    map_records(&mut home.levels, |level| {
        if level.plan_source == LengthSource::Default {
            level.plan_source = LengthSource::Picture;
        }
        if let Some(underlay) = &mut level.underlay {
            underlay.origin = scale_point(underlay.origin, factor);
            [underlay.width, underlay.depth] = [underlay.width, underlay.depth].map(|it| scale_length(it, factor));
        }
    });
    map_records(&mut home.openings, |opening| {
        // Both edges are rounded inward, so that adjacent openings cannot come to overlap.
        let start = (f64::from(opening.offset) * factor).ceil() as Mm;
        let end = (f64::from(opening.offset + opening.width) * factor).floor() as Mm;
        (opening.offset, opening.width) = (start, (end - start).max(limits::MIN_OPENING_WIDTH_MM));
    });
    let scaled = home.clone();
    for (id, _, span) in list_clear_spans(&scaled) {
        let Some(typed) = before.openings.get(id).filter(|it| it.width_source == LengthSource::Typed) else { continue };
        let center = scale_length(typed.offset + typed.width / 2, factor);
        let opening = Opening { offset: center - typed.width / 2, ..typed.clone() };
        match fit_opening_in_span(home, span, &opening, Some(id)) {
            Ok(offset) => home.openings.insert(id.clone(), Opening { offset, ..opening }),
            Err(_) => home.openings.get_mut(id).into_iter().for_each(|it| it.width_source = LengthSource::Default),
        }
    }
    move_items(&mut home.items, plan, factor);
}

/// Whether an item of `kind` is built to the width and to the depth of its space.
fn get_stretched_axes(kind: Kind) -> [bool; 2] {
    match kind {
        Kind::Stairs | Kind::Column | Kind::Shaft | Kind::Shower | Kind::Bathtub | Kind::BuiltInWardrobe => [true; 2],
        Kind::Kitchen | Kind::Curtain => [true, false],
        _ => [false; 2],
    }
}

fn move_items(items: &mut RecordTable<Item>, plan: &Plan, factor: f64) {
    for group in find_groups(items, plan) {
        let anchor = find_anchor(&group, plan);
        for (id, mut item) in group {
            let [stretches_width, stretches_depth] = get_stretched_axes(item.kind);
            let stretch =
                DVec2::new(if stretches_width { factor } else { 1.0 }, if stretches_depth { factor } else { 1.0 });
            item.at = (anchor * factor + item.get_width_axis().rotate(-item.to_local(anchor) * stretch)).into();
            stretch_item(&mut item, stretch);
            items.insert(id, item);
        }
    }
}

fn stretch_item(item: &mut Item, stretch: DVec2) {
    let width = scale_length(item.size.width, stretch.x).max(1);
    if let Some(run) = &mut item.shape.kitchen {
        // Appliances keep their size, so the cabinets take up the change.
        let is_cabinet =
            |kind| matches!(kind, ModuleKind::Drawers | ModuleKind::Doors | ModuleKind::Shelves | ModuleKind::Filler);
        let cabinet_width: Mm = run.modules.iter().filter(|it| is_cabinet(it.kind)).map(|it| it.width).sum();
        let stretches_all = 2 * (width - item.size.width).abs() > cabinet_width;
        let mut old_rest = if stretches_all { item.size.width } else { cabinet_width };
        let mut new_rest = old_rest + width - item.size.width;
        for module in run.modules.iter_mut().filter(|it| stretches_all || is_cabinet(it.kind)) {
            let stretched = scale_length(module.width, f64::from(new_rest) / f64::from(old_rest.max(1)));
            (old_rest, new_rest, module.width) = (old_rest - module.width, new_rest - stretched, stretched);
        }
    }
    (item.size.width, item.size.depth) = (width, scale_length(item.size.depth, stretch.y).max(1));
    item.shape.outline.iter_mut().for_each(|point| *point = (point.to_vec2() * stretch).into());
}

/// An item with what decides its group. Items are compared in pairs, so its references are indices.
struct GroupMember<'a> {
    id: &'a Id,
    item: &'a Item,
    index: usize,
    host_index: Option<usize>,
    room_index: Option<usize>,
    /// `None` for an item that is built in, hangs or lies flat.
    loose_bounds: Option<Bounds>,
    /// The start of the run behind it.
    wall: Option<DVec2>,
}

impl GroupMember<'_> {
    fn moves_with(&self, other: &Self) -> bool {
        let is_beside =
            || self.loose_bounds.zip(other.loose_bounds).is_some_and(|(a, b)| a.is_near(&b, MAX_GROUP_GAP_MM));
        // Two pieces that each stand against a different wall must each follow their own.
        self.host_index == Some(other.index)
            || other.host_index == Some(self.index)
            || self.room_index == other.room_index
                && is_beside()
                && self.wall.zip(other.wall).is_none_or(|(a, b)| a == b)
    }
}

/// Partitions `items` into those that rest on or stand beside each other in one room.
fn find_groups(items: &RecordTable<Item>, plan: &Plan) -> Vec<Vec<(Id, Item)>> {
    let ids: Vec<&Id> = items.iter_ids().collect();
    let members = items.iter().enumerate().map(|(index, (id, item))| {
        let (room, kind) = (plan.find_item_room(item), item.kind);
        let is_loose = !kind.is_fixture() && !kind.is_wall_mounted() && !matches!(kind, Kind::Rug | Kind::Pendant);
        GroupMember {
            id,
            item,
            index,
            host_index: item.host.as_ref().and_then(|host| ids.binary_search(&host).ok()),
            room_index: room.and_then(|room| plan.find_room_index(&room.id)),
            loose_bounds: is_loose.then(|| Bounds::from_points(compute_footprint(item))),
            wall: room.and_then(|room| room.find_run_behind(item)).map(|run| run.start),
        }
    });
    let members: Vec<GroupMember> = members.collect();
    let (mut remaining, mut groups): (Vec<&GroupMember>, _) = (members.iter().collect(), Vec::new());
    while let Some(first) = remaining.pop() {
        let (mut group, mut index) = (vec![first], 0);
        while let Some(&member) = group.get(index) {
            group.extend(remaining.extract_if(.., |other| member.moves_with(other)));
            index += 1;
        }
        groups.push(group.into_iter().map(|member| (member.id.clone(), member.item.clone())).collect());
    }
    groups
}

/// The point that `group` keeps its offset from: its center, moved onto the one or two walls that it stands against.
fn find_anchor(group: &[(Id, Item)], plan: &Plan) -> DVec2 {
    let bases = group.iter().filter(|(_, item)| group.iter().all(|(id, _)| item.host.as_ref() != Some(id)));
    let corners: Vec<DVec2> = bases.flat_map(|(_, item)| compute_footprint(item)).collect();
    let mut anchor = Bounds::from_points(corners.iter().copied()).get_center();
    let room = group.iter().find_map(|(_, item)| plan.find_item_room(item));
    let runs = room.iter().flat_map(|room| &room.runs).filter(|run| run.kind != WallKind::Divider);
    let gaps = runs.map(|run| {
        let distances = corners.iter().map(|at| find_closest_on_segment([run.start, run.end], *at).distance(*at));
        (distances.fold(f64::INFINITY, f64::min), run)
    });
    let mut near: Vec<_> = gaps.filter(|(gap, _)| *gap < MAX_WALL_GAP_MM).collect();
    near.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut normals: Vec<DVec2> = Vec::new();
    for (_, run) in near {
        let normal = run.get_inward_normal();
        if normals.iter().all(|other| other.dot(normal).abs() < MAX_CORNER_COSINE) {
            anchor -= normal * normal.dot(anchor - run.start);
            normals.push(normal);
        }
    }
    anchor
}
