//! What the planners of bathrooms and fitted storage share: their result, its validation, and displaced furniture.

use alcove_scene::{Home, Id, Item, Kind};
use glam::dvec2;

use crate::{
    Layout, PlacedItem,
    checks::{self, Conflict, ConflictKind, Severity},
    labels::{capitalize_first, conjugate_verb, format_definite_name},
    layout::{
        STEP_OVER_HEIGHT_MM, attachments::move_attachments, backing::requires_wall_behind, nudge,
        wall_poses::list_wall_poses,
    },
    plan::RoomShape,
    primitives::{
        convex::{ConvexPolygon, clip_to_line},
        polygon::Bounds,
    },
};

const MAX_DISPLACEMENT_MM: f64 = 2000.0;
const MAX_WALL_POSE_TRIALS: usize = 8;

/// One way to fit out a room.
#[derive(Clone, Debug, PartialEq)]
pub struct FittedLayout {
    pub title: String,
    /// The home with this layout applied.
    pub home: Home,
    /// The items of `home` that the layout supplies, and that its parts list covers.
    pub supplied: Vec<Id>,
    pub reasons: Vec<String>,
    /// What does not fit or is taken out, and why.
    pub notes: Vec<String>,
}

impl FittedLayout {
    /// A layout that changes nothing.
    pub(crate) fn from_unchanged_home(home: &Home, notes: Vec<String>) -> Self {
        Self { title: "As it is".into(), home: home.clone(), supplied: Vec::new(), reasons: Vec::new(), notes }
    }

    pub fn iter_supplied_items(&self) -> impl Iterator<Item = &Item> {
        self.supplied.iter().filter_map(|id| self.home.items.get(id))
    }
}

/// The errors and warnings of one room's space before a change.
pub(crate) struct ConflictBaseline {
    space: Option<usize>,
    conflicts: Vec<Conflict>,
    is_checked: fn(ConflictKind) -> bool,
}

impl ConflictBaseline {
    pub fn new(layout: &Layout, room: &str, is_checked: fn(ConflictKind) -> bool) -> Self {
        let space = layout.get_space_index(room);
        Self { space, conflicts: checks::find_space_conflicts(layout, space, is_checked), is_checked }
    }

    /// An error or a warning of `layout` that the baseline lacks, or has with a smaller shortfall.
    pub fn find_new_conflict(&self, layout: &Layout) -> Option<Conflict> {
        checks::find_space_conflicts(layout, self.space, self.is_checked).into_iter().find(|found| {
            let is_same = |old: &Conflict| old.key == found.key && found.shortfall <= old.shortfall + 1.0;
            found.severity > Severity::Hint && !self.conflicts.iter().any(is_same)
        })
    }
}

/// The furniture that made way for new fixtures.
#[derive(Default)]
pub(crate) struct Displacement {
    pub moved_count: usize,
    pub removed: Vec<Kind>,
    pub notes: Vec<String>,
}

/// Puts the `furniture` of `original`, with its attachments, into `layout`, which has the new fixtures in its place.
/// An item that would add a conflict to `baseline` is moved within `room`, or else removed from `home`.
pub(crate) fn displace_furniture(
    home: &mut Home,
    layout: &mut Layout,
    original: &Layout,
    room: &RoomShape,
    furniture: &[&PlacedItem],
    baseline: &ConflictBaseline,
) -> Displacement {
    let try_pose = |layout: &mut Layout, home: &mut Home, id: &Id, pose: Item| {
        let (mut trial, mut changes) = (layout.clone(), move_attachments(original, id, &pose));
        changes.push((id.clone(), pose));
        changes.iter().for_each(|(id, item)| trial.insert_item(id.clone(), item.clone()));
        let is_valid = baseline.find_new_conflict(&trial).is_none();
        if is_valid {
            *layout = trial;
            changes.into_iter().for_each(|(id, item)| home.items.insert(id, item));
        }
        is_valid
    };
    // A rug conflicts with nothing, so it is tested as if it were an obstacle.
    let to_solid = |item: &Item| {
        let mut solid = item.clone();
        solid.size.height = solid.size.height.max(2 * STEP_OVER_HEIGHT_MM);
        solid
    };
    let is_under_fixture = |layout: &Layout, placed: &PlacedItem| {
        let solid = layout.build_placed_item(placed.id.clone(), to_solid(&placed.item));
        let mut conflicts = checks::find_hard_conflicts(layout, &solid).into_iter();
        placed.item.kind == Kind::Rug && conflicts.any(|conflict| conflict.kind == ConflictKind::Overlap)
    };
    let mut displaced = furniture.to_vec();
    displaced
        .retain(|placed| is_under_fixture(layout, placed) || !try_pose(layout, home, &placed.id, placed.item.clone()));
    let mut result = Displacement::default();
    for PlacedItem { id, item, .. } in displaced {
        let poses = if item.kind.is_wall_mounted() || requires_wall_behind(item.kind) {
            list_wall_poses(layout, room, id, item).into_iter().map(|(_, pose)| pose).collect()
        } else {
            let is_free = |pose: &Item| room.contains(pose.at.to_vec2()) && nudge::is_valid_item_pose(layout, id, pose);
            let nearest = nudge::find_nearest_pose(
                &to_solid(item),
                &nudge::list_directions(item, 8),
                MAX_DISPLACEMENT_MM,
                is_free,
            );
            Vec::from_iter(nearest.map(|pose| Item { at: pose.at, ..item.clone() }))
        };
        let name = capitalize_first(&conjugate_verb(&format_definite_name(&item.name), "is"));
        if poses.into_iter().take(MAX_WALL_POSE_TRIALS).any(|pose| try_pose(layout, home, id, pose)) {
            result.moved_count += 1;
            result.notes.push(format!("{name} moved to make way."));
        } else {
            let is_attached = |other: &Id| original.get_item(other).is_some_and(|it| original.is_attached_to(it, id));
            home.items.retain(|other, _| other != id && !is_attached(other));
            result.removed.push(item.kind);
            result.notes.push(format!("{name} taken out: no other place in the room is free."));
        }
    }
    result
}

/// Whether a planner may move `placed`: furniture that is not locked or owned, and carries nothing that is.
pub(crate) fn is_displaceable(layout: &Layout, placed: &PlacedItem) -> bool {
    let is_protected = |other: &PlacedItem| other.item.locked || other.item.owned;
    !placed.item.kind.is_fixture()
        && placed.item.host.as_ref().is_none_or(|host| layout.get_item(host).is_none())
        && !is_protected(placed)
        && !layout.iter_items().any(|other| is_protected(other) && layout.is_attached_to(other, &placed.id))
}

/// `layout` without `items` and their attachments.
pub(crate) fn exclude_items(layout: &Layout, items: &[&PlacedItem]) -> Layout {
    layout.filter_items(|other| !items.iter().any(|it| it.id == other.id || layout.is_attached_to(other, &it.id)))
}

/// The floor over which a slope is lower than `height` mm.
pub(crate) fn list_low_areas(room: &RoomShape, height: f64) -> Vec<ConvexPolygon> {
    let Bounds { min, max } = room.bounds();
    let ring = [min, dvec2(max.x, min.y), max, dvec2(min.x, max.y)];
    let low_slopes = room.slopes.iter().filter(|slope| slope.knee < height);
    let areas = low_slopes.map(|slope| {
        let fraction = ((height - slope.knee) / (f64::from(room.ceiling) - slope.knee).max(1.0)).min(1.0);
        clip_to_line(&ring, slope.origin + slope.inward * slope.run * fraction, -slope.inward)
    });
    areas.filter(|area| area.len() > 2).map(ConvexPolygon::new).collect()
}
