//! Resolves an anchor, such as "against the north wall", to a pose. Only the pose is stored.

mod beside;
mod corner;
mod covering;
mod input;
mod wall;

use alcove_scene::{Id, Item, Kind, normalize_angle};
use glam::DVec2;
use input::is_center;
pub use input::{PlacementAnchor, PositionAlongWall, WallPosition};

use super::{
    attachments,
    backing::requires_wall_behind,
    mounting,
    nudge::{self, get_facing_angle},
    spans,
};
pub use crate::primitives::strip::ItemSide;
use crate::{
    Layout, PlacedItem,
    labels::{self, format_definite_name},
    layout::{collision, containment::constrain_to_room},
    plan::{CompassDirection, RoomShape, WallRun},
    primitives::{
        convex::find_max_penetration,
        polygon::{Bounds, compute_centroid},
        sorting::CompactSort,
    },
};

/// Maximum distance in mm by which an item is moved from the requested pose to find a valid one.
pub const MAX_NUDGE_MM: f64 = 600.0;
/// Maximum distance in mm between a wall-anchored item and its wall, to clear a radiator. It does not apply under a
/// slope.
const MAX_WALL_OFFSET_MM: f64 = 200.0;

/// The result of resolving an anchor.
#[derive(Clone, Debug, PartialEq)]
pub struct ResolvedPlacement {
    pub item: Item,
    /// The name of the wall run behind the item.
    pub wall: Option<String>,
    /// Distance in mm from the requested pose.
    pub nudge_distance: f64,
    /// A message that describes any deviation from the request.
    pub note: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum AnchorError {
    Invalid {
        detail: String,
        suggestion: String,
    },
    UnknownWall {
        name: String,
        alternatives: Vec<String>,
    },
    /// No valid pose exists near the requested one. `RejectedPlacement` finds alternatives.
    Blocked {
        detail: String,
        /// The item at the requested pose.
        requested: Box<Item>,
    },
}

fn build_invalid_anchor_error(detail: &str, suggestion: &str) -> AnchorError {
    AnchorError::Invalid { detail: labels::capitalize_first(detail), suggestion: suggestion.into() }
}

/// A pose that satisfies an anchor, before collisions are checked.
struct CandidatePose {
    item: Item,
    wall: Option<String>,
    /// The nudge directions to try first. All other directions follow, unless the item is wall-mounted.
    slide_directions: Vec<DVec2>,
    note: Option<String>,
}

impl CandidatePose {
    fn from_item(item: Item) -> Self {
        Self { item, wall: None, slide_directions: Vec::new(), note: None }
    }
}

/// The inputs for placing one item in one room.
struct AnchorRequest<'a> {
    layout: &'a Layout,
    room: &'a RoomShape,
    id: &'a Id,
    item: Item,
    anchor: &'a PlacementAnchor,
}

/// Whether an item of this `kind` is placed away from the walls by default.
pub(crate) fn is_freestanding(kind: Kind) -> bool {
    matches!(kind, Kind::Rug | Kind::DiningTable | Kind::CoffeeTable) || kind.is_ceiling_mounted()
}

/// The room that contains the anchor's referenced records or coordinates.
pub fn infer_room(layout: &Layout, anchor: &PlacementAnchor) -> Option<Id> {
    let get_record_room = |id: &Id| match layout.plan().get_opening(id).map(|opening| &opening.rooms) {
        Some([Some(room), None] | [None, Some(room)]) => Some(room.clone()),
        Some(_) => None,
        None => layout.get_item(id)?.room.clone(),
    };
    let at_point = || {
        let mut rooms =
            layout.plan().rooms.iter().filter(|room| anchor.get_point_mm().is_some_and(|at| room.contains(at)));
        rooms.next().filter(|_| rooms.next().is_none()).map(|room| room.id.clone())
    };
    let named = [&anchor.on, &anchor.under, &anchor.next_to].into_iter().flatten().find_map(get_record_room);
    named.or_else(at_point).or_else(|| get_record_room(anchor.facing.as_ref()?))
}

/// Resolves `anchor` to a valid pose for `item` in `room`. `id` need not be in `layout` yet.
pub fn resolve_anchor(
    layout: &Layout,
    room: &RoomShape,
    id: &Id,
    item: &Item,
    anchor: &PlacementAnchor,
) -> Result<ResolvedPlacement, AnchorError> {
    anchor.validate(id)?;
    let mut item = Item { level: room.level.clone(), ..item.clone() };
    let is_rotation_only = *anchor
        == PlacementAnchor { facing: anchor.facing.clone(), angle: anchor.angle, ..PlacementAnchor::default() }
        && (anchor.facing.is_some() || anchor.angle.is_some())
        && layout.get_item(id).is_some_and(|placed| placed.room.as_ref() == Some(&room.id));
    if !is_rotation_only && item.host.take().is_some() && !item.kind.is_wall_mounted() {
        item.bottom = 0;
    }
    item.bottom = mounting::compute_bottom(room, &item);
    let request = AnchorRequest { layout, room, id, item, anchor };
    let candidates = if is_rotation_only {
        let mut changed = [(id.clone(), request.apply_orientation(request.item.clone()))];
        constrain_to_room(layout, &mut changed);
        changed.map(|(_, item)| CandidatePose::from_item(item)).into()
    } else {
        request.list_candidates()?
    };
    request
        .choose_placement(&candidates)
        .ok_or_else(|| request.build_blocked_error(candidates.into_iter().next().map(|candidate| candidate.item)))
}

impl AnchorRequest<'_> {
    /// The poses that satisfy the anchor, best first.
    fn list_candidates(&self) -> Result<Vec<CandidatePose>, AnchorError> {
        let anchor = self.anchor;
        let window_poses = covering::list_window_poses(self);
        if !window_poses.is_empty() {
            Ok(window_poses)
        } else if let Some(host) = &anchor.on {
            beside::list_poses_on_host(self, host)
        } else if let Some(above) = &anchor.under {
            beside::list_poses_under_item(self, above)
        } else if let Some(corner) = &anchor.corner {
            corner::list_corner_poses(self, corner)
        } else if let Some(name) = &anchor.wall {
            wall::list_wall_poses(self, self.resolve_wall_run(name)?)
        } else if let Some(other) = &anchor.next_to {
            beside::list_adjacent_poses(self, other)
        } else if let Some(point) = anchor.get_point_mm() {
            Ok(vec![CandidatePose::from_item(self.apply_orientation(Item { at: point.into(), ..self.item.clone() }))])
        } else if anchor.centered {
            Ok(vec![self.get_centered_pose()])
        } else {
            Ok(self.list_default_poses())
        }
    }

    fn resolve_wall_run(&self, name: &str) -> Result<&WallRun, AnchorError> {
        spans::choose_wall_run(self.layout, self.room, name, &self.item, self.id).ok_or_else(|| {
            let mut runs: Vec<_> = self.room.runs.iter().collect();
            runs.sort_compact_by(|a, b| b.get_length().total_cmp(&a.get_length()));
            let alternatives = runs.into_iter().take(8).map(|run| run.name.clone()).collect();
            AnchorError::UnknownWall { name: name.into(), alternatives }
        })
    }

    /// The pose at the room's centroid, aligned with its longest wall.
    fn get_centered_pose(&self) -> CandidatePose {
        let longest = self.room.runs.iter().rev().max_by_key(|run| run.get_length().round() as i64);
        let angle = longest.map_or(0.0, |run| get_facing_angle(run.get_inward_normal()));
        let middle = compute_centroid(&self.room.outer);
        let middle = if self.room.contains(middle) { middle } else { self.room.center };
        CandidatePose::from_item(self.apply_orientation(Item { at: middle.into(), angle, ..self.item.clone() }))
    }

    /// The candidates for an empty anchor: on a surface, at a table, against a wall or freestanding, depending on the
    /// kind.
    fn list_default_poses(&self) -> Vec<CandidatePose> {
        let surfaces = self.layout.iter_items_in_room(&self.room.id).filter(|placed| {
            let is_suitable = if self.item.kind == Kind::Tv {
                placed.item.kind == Kind::TvBench
            } else {
                placed.item.get_top() < 1000
            };
            attachments::is_tabletop_item(&self.item) && attachments::has_top_surface(placed.item.kind) && is_suitable
        });
        let mut candidates: Vec<_> =
            surfaces.flat_map(|host| beside::list_poses_on_host(self, &host.id).unwrap_or_default()).collect();
        let tables = self.layout.iter_items_in_room(&self.room.id).filter(|placed| placed.item.kind.is_table());
        for table in tables.filter(|_| self.item.kind.is_seat()) {
            candidates.extend(beside::list_adjacent_poses(self, &table.id).unwrap_or_default());
        }
        if !is_freestanding(self.item.kind) && self.anchor.angle.is_none() {
            candidates.extend(wall::list_all_wall_poses(self));
        }
        if !self.item.kind.is_wall_mounted() && !self.requires_wall() {
            candidates.push(self.find_freestanding_pose());
        }
        if !candidates.iter().all(|candidate| self.is_in_kitchen_aisle(&candidate.item)) {
            candidates.retain(|candidate| !self.is_in_kitchen_aisle(&candidate.item));
        }
        candidates
    }

    /// An explicit `angle` or `facing` permits a freestanding pose.
    fn requires_wall(&self) -> bool {
        requires_wall_behind(self.item.kind) && self.anchor.angle.is_none() && self.anchor.facing.is_none()
    }

    /// The valid freestanding pose nearest to the room's center.
    fn find_freestanding_pose(&self) -> CandidatePose {
        let middle = self.get_centered_pose();
        let reach = self.room.bounds().get_size().max_element().min(12_000.0) / 2.0;
        let find_pose = |may_enter_kitchen: bool| {
            nudge::find_nearest_pose(&middle.item, &nudge::list_directions(&middle.item, 16), reach, |item| {
                self.is_valid_pose(item) && (may_enter_kitchen || !self.is_in_kitchen_aisle(item))
            })
        };
        let free = find_pose(false).or_else(|| find_pose(true));
        free.map_or(middle, |item| CandidatePose::from_item(self.apply_orientation(item)))
    }

    /// The point that `facing` names. A compass direction yields a distant point in that direction from `from`.
    fn get_facing_target(&self, from: DVec2) -> Option<DVec2> {
        let word = self.anchor.facing.as_ref()?;
        let bearing = CompassDirection::from_name(word).map(|side| side.to_direction(self.layout.settings().north));
        bearing.map(|bearing| from + bearing * 1e5).or_else(|| is_center(word).then_some(self.room.center)).or_else(
            || {
                let shape =
                    super::measure::get_convex_parts(self.layout, &super::measure::MeasureTarget::Id(word.clone()))?;
                Some(Bounds::from_points(shape.into_iter().flat_map(|part| part.points)).get_center())
            },
        )
    }

    /// Applies the anchor's `angle` or `facing` to `item`. A facing direction within 10° of a wall's normal snaps to
    /// it.
    fn apply_orientation(&self, item: Item) -> Item {
        let toward =
            self.get_facing_target(item.at.to_vec2()).and_then(|target| (target - item.at.to_vec2()).try_normalize());
        let squared = |toward: DVec2| {
            let normals =
                self.room.runs.iter().filter(|run| run.get_length() > 1000.0).map(|run| -run.get_inward_normal());
            let best = normals.max_by(|a, b| a.dot(toward).total_cmp(&b.dot(toward)));
            best.filter(|normal| normal.dot(toward) > 10_f64.to_radians().cos()).unwrap_or(toward)
        };
        let angle =
            self.anchor.angle.map(normalize_angle).or_else(|| toward.map(|toward| get_facing_angle(squared(toward))));
        Item { angle: angle.unwrap_or(item.angle), ..item }
    }

    fn is_in_kitchen_aisle(&self, item: &Item) -> bool {
        self.layout.is_in_kitchen_aisle(&self.layout.build_placed_item(self.id.clone(), item.clone()))
    }

    fn is_valid_pose(&self, item: &Item) -> bool {
        let bottom = mounting::compute_bottom_under_slope(self.room, item);
        let placed = self.layout.build_placed_item(self.id.clone(), Item { bottom, ..item.clone() });
        let host = item.host.as_ref().and_then(|host| self.layout.get_item(host));
        placed.space == self.layout.get_space_index(&self.room.id)
            && host.is_none_or(|host| host.contains(item.at.to_vec2()))
            && collision::is_valid_pose(self.layout, &placed)
            && self.find_kitchen_below(&placed).is_none()
    }

    /// The kitchen run over which `placed` would hang, if it is a TV. Wall cabinets, a hob or a sink take that wall.
    fn find_kitchen_below<'b>(&'b self, placed: &'b PlacedItem) -> Option<&'b PlacedItem> {
        let is_hung_tv = placed.item.kind == Kind::Tv && placed.item.host.is_none();
        let mut near = is_hung_tv.then(|| self.layout.iter_items_near(&placed.item.level, placed.bounds, 0.0))?;
        near.find(|run| run.item.kind == Kind::Kitchen && find_max_penetration(&placed.parts, &run.parts) > 0.0)
    }

    /// An offset from the wall may clear a radiator or a slope, but not a door, whose approach would still be blocked.
    fn is_wall_offset_allowed(&self, candidate: &CandidatePose, item: &Item) -> bool {
        let off = (item.at.to_vec2() - candidate.item.at.to_vec2()).dot(item.get_front_direction());
        let is_under_slope = self.room.get_ceiling_height(candidate.item.at.to_vec2()) < self.room.ceiling.into();
        let obstructs_door = || {
            let on_wall = Item { at: (item.at.to_vec2() - item.get_front_direction() * off).into(), ..item.clone() };
            let conflicts =
                collision::find_hard_conflicts(self.layout, &self.layout.build_placed_item(self.id.clone(), on_wall));
            conflicts.iter().any(|conflict| conflict.kind == collision::ConflictKind::DoorSwing)
        };
        candidate.wall.is_none() || (off <= MAX_WALL_OFFSET_MM || is_under_slope) && (off < 1.0 || !obstructs_door())
    }

    /// The first candidate that is valid unchanged, or else the one that needs the shortest nudge.
    fn choose_placement(&self, candidates: &[CandidatePose]) -> Option<ResolvedPlacement> {
        let nudged = |allow_any_direction: bool| {
            let moved = candidates.iter().filter_map(|candidate| {
                let anywhere = allow_any_direction && !candidate.item.kind.is_wall_mounted();
                let directions = if anywhere {
                    nudge::list_directions(&candidate.item, 16)
                } else {
                    candidate.slide_directions.clone()
                };
                let is_good = |item: &Item| self.is_valid_pose(item) && self.is_wall_offset_allowed(candidate, item);
                Some((candidate, nudge::find_nearest_pose(&candidate.item, &directions, MAX_NUDGE_MM, is_good)?))
            });
            moved.min_by_key(|(candidate, item)| item.at.to_vec2().distance(candidate.item.at.to_vec2()) as i64)
        };
        let exact = candidates
            .iter()
            .find(|candidate| self.is_valid_pose(&candidate.item))
            .map(|candidate| (candidate, candidate.item.clone()));
        let (candidate, mut item) = exact.or_else(|| nudged(false)).or_else(|| nudged(true))?;

        let (shift, settings) = (item.at.to_vec2() - candidate.item.at.to_vec2(), self.layout.settings());
        let cause = collision::find_hard_conflicts(
            self.layout,
            &self.layout.build_placed_item(self.id.clone(), candidate.item.clone()),
        )
        .into_iter()
        .next();
        let obstacle = cause.and_then(|cause| cause.items.into_iter().find(|other| other != self.id));
        let nudge_note = (shift != DVec2::ZERO).then(|| {
            let (length, heading) =
                (settings.units.format_length(shift.length()), labels::format_heading(settings.north, shift));
            let obstacle = obstacle.map_or("the wall".into(), |other| self.layout.describe_record(&other));
            format!("Nudged {length} {heading} to clear {obstacle}.")
        });
        item.bottom = mounting::compute_bottom_under_slope(self.room, &item);
        if item.kind.is_wall_mounted() {
            let run = self.room.runs.iter().find(|run| Some(&run.name) == candidate.wall.as_ref());
            item.host = run.and_then(|run| self.layout.find_wall_at(run, item.at.to_vec2()));
        }
        let notes: Vec<_> = candidate.note.iter().cloned().chain(nudge_note).collect();
        let note = (!notes.is_empty()).then(|| notes.join(" "));
        Some(ResolvedPlacement { item, wall: candidate.wall.clone(), nudge_distance: shift.length(), note })
    }

    fn build_blocked_error(&self, requested_pose: Option<Item>) -> AnchorError {
        let (layout, units) = (self.layout, self.layout.settings().units);
        let (name, room) =
            (format_definite_name(&self.item.name), format_definite_name(layout.get_room_name(&self.room.id)));
        let Some(requested_pose) = requested_pose else {
            let detail = format!("No wall of {room} has room for {name}.");
            return AnchorError::Blocked { detail, requested: Box::new(self.find_freestanding_pose().item) };
        };
        let width = f64::from(self.item.size.width);
        let free = |run: &WallRun| {
            spans::get_max_span_length(&spans::find_free_spans(layout, self.room, run, &self.item, self.id))
        };
        let requested = self.anchor.wall.as_ref().and_then(|name| self.resolve_wall_run(name).ok());
        let too_short = requested.map(|run| (run, free(run))).filter(|(_, longest)| *longest > 0.0 && *longest < width);
        let placed = layout.build_placed_item(self.id.clone(), requested_pose.clone());
        let detail = match (too_short, collision::find_hard_conflicts(layout, &placed).first()) {
            _ if self.find_kitchen_below(&placed).is_some() => {
                format!("the kitchen units take that wall, so {name} cannot hang there.")
            }
            (Some((run, longest)), _) => {
                let (width, longest, wall) =
                    (units.format_length(width), units.format_length(longest), run.get_label());
                format!(
                    "{} {width} wide, and the longest free stretch of {wall} is {longest}.",
                    labels::conjugate_verb(&name, "is")
                )
            }
            (_, Some(conflict)) => {
                format!(
                    "there is no room within {} of that place. {}",
                    units.format_length(MAX_NUDGE_MM),
                    conflict.detail
                )
            }
            (_, None) => format!("that place is not free for {name} in {room}."),
        };
        AnchorError::Blocked { detail: labels::capitalize_first(&detail), requested: Box::new(requested_pose) }
    }
}
