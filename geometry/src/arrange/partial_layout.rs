//! A state of the beam search, and the groups of items that extend it.

use alcove_scene::Kind;

use super::{
    circulation::WalkableCells,
    context::SearchContext,
    floor::is_obstructing,
    inventory::ItemCandidate,
    rect::{CONTACT_TOLERANCE_MM, OrientedRect},
};
use crate::checks::report::MIN_LAMP_DISTANCE_MM;

/// For each comfort zone in which an item stands.
const CROWDING_PENALTY: f64 = 3.0;
/// For a fixed item whose access zone cannot be reached.
const UNREACHABLE_FIXED_ITEM_PENALTY: f64 = 20.0;

#[derive(Clone, Debug)]
pub(super) struct PlacedCandidate {
    pub candidate: ItemCandidate,
    pub rect: OrientedRect,
    /// Height in mm of its underside.
    pub bottom: f64,
    /// The index in the layout of the item that it depends on, such as a chair's table.
    pub parent_index: Option<usize>,
    pub is_on_parent: bool,
}

/// Items that are placed together, with the floor that they need.
#[derive(Clone, Debug, Default)]
pub(super) struct ItemGroup {
    pub items: Vec<PlacedCandidate>,
    /// Zones in which no other item may stand.
    pub reserved_zones: Vec<OrientedRect>,
    /// Zones in which another item costs `CROWDING_PENALTY`.
    pub comfort_zones: Vec<OrientedRect>,
    /// Zones that a person must be able to reach.
    pub access_zones: Vec<OrientedRect>,
    pub sitting_area: Option<SittingArea>,
    /// A table with the people who sit at it, around which a comfortable route leads.
    pub seated_zone: Option<OrientedRect>,
    pub score: f64,
    pub reasons: Vec<LayoutReason>,
}

/// The part of a room that a sofa and its focus take.
#[derive(Clone, Copy, Debug)]
pub(super) struct SittingArea {
    /// The sofa without any chaise, and the distance in mm from its front to what it faces.
    pub seat: OrientedRect,
    pub view_distance: f64,
    /// The floor directly in front of the sofa, which no route should cross.
    pub core: OrientedRect,
    /// The sofa and all the floor up to what it faces.
    pub extent: OrientedRect,
}

/// A sentence in favor of a layout, with the kinds of item that it is about.
#[derive(Clone, Copy, Debug)]
pub(super) struct LayoutReason {
    pub subjects: &'static [Kind],
    pub text: &'static str,
}

#[derive(Clone)]
pub(super) struct PartialLayout {
    /// The union of the groups added so far.
    pub contents: ItemGroup,
    walkable: WalkableCells,
    circulation_score: f64,
    /// The points that its last group is expected to cost a table that is not placed yet.
    pub lookahead_penalty: f64,
}

impl PlacedCandidate {
    /// `rect` is ignored for a fixed candidate.
    pub fn new(candidate: ItemCandidate, rect: OrientedRect) -> Self {
        Self {
            candidate,
            rect: candidate.fixed_rect.unwrap_or(rect),
            bottom: 0.0,
            parent_index: None,
            is_on_parent: false,
        }
    }

    pub fn with_parent(self, index: usize) -> Self {
        Self { parent_index: Some(index), ..self }
    }

    /// Standing on `host`, whose index in the layout is `index`.
    pub fn with_host(self, index: usize, host: &PlacedCandidate) -> Self {
        Self { bottom: host.get_top(), is_on_parent: true, ..self.with_parent(index) }
    }

    pub fn get_top(&self) -> f64 {
        self.bottom + self.candidate.height
    }

    pub fn is_obstacle(&self) -> bool {
        !self.is_on_parent && !self.candidate.kind.is_wall_mounted() && is_obstructing(self.bottom, self.get_top())
    }

    /// Whether this and `other` are a floor lamp and another lamp too near it.
    fn crowds_lamp(&self, other: &Self) -> bool {
        let kinds = [self.candidate.kind, other.candidate.kind];
        kinds.contains(&Kind::FloorLamp)
            && kinds.iter().all(|kind| matches!(kind, Kind::FloorLamp | Kind::TableLamp))
            && self.rect.center.distance(other.rect.center) < MIN_LAMP_DISTANCE_MM
    }

    fn collides_with(&self, other: &Self) -> bool {
        (self.candidate.kind == Kind::Rug) == (other.candidate.kind == Kind::Rug)
            && self.get_top() > other.bottom + CONTACT_TOLERANCE_MM
            && other.get_top() > self.bottom + CONTACT_TOLERANCE_MM
            && self.rect.overlaps(&other.rect)
    }
}

impl ItemGroup {
    pub fn new(item: PlacedCandidate, base_score: f64) -> Self {
        Self { score: base_score - item.candidate.penalty, items: vec![item], ..Self::default() }
    }

    /// If `condition` holds, adds `points` to the score and records the reason `text`, which is about `subjects`.
    pub fn add_bonus_if(&mut self, condition: bool, points: f64, subjects: &'static [Kind], text: &'static str) {
        if condition {
            self.score += points;
            self.reasons.push(LayoutReason { subjects, text });
        }
    }

    /// As `add_bonus_if`, without changing the score.
    pub fn add_reason_if(&mut self, condition: bool, subjects: &'static [Kind], text: &'static str) {
        self.add_bonus_if(condition, 0.0, subjects, text);
    }

    pub fn add_penalty_if(&mut self, condition: bool, points: f64) {
        self.score -= if condition { points } else { 0.0 };
    }

    pub fn iter_obstacles(&self) -> impl Iterator<Item = &PlacedCandidate> + Clone {
        self.items.iter().filter(|item| item.is_obstacle())
    }
}

impl PartialLayout {
    /// The empty room.
    pub fn new(context: &SearchContext) -> Self {
        let walkable = context.circulation.empty_room_cells.clone();
        let circulation_score = context.circulation.score_layout(&walkable, &[], None).unwrap_or(0.0);
        Self { contents: ItemGroup::default(), walkable, circulation_score, lookahead_penalty: 0.0 }
    }

    pub fn get_score(&self) -> f64 {
        self.contents.score + self.circulation_score - self.lookahead_penalty
    }

    /// The index that the next item added will have.
    pub fn get_next_index(&self) -> usize {
        self.contents.items.len()
    }

    pub fn is_used(&self, inventory_index: usize) -> bool {
        self.contents.items.iter().any(|item| item.candidate.inventory_index == inventory_index)
    }

    /// Each item of `kind`, with its index.
    pub fn iter_by_kind(&self, kind: Kind) -> impl Iterator<Item = (usize, &PlacedCandidate)> {
        self.contents.items.iter().enumerate().filter(move |(_, item)| item.candidate.kind == kind)
    }

    pub fn find_by_kind(&self, kind: Kind) -> Option<&PlacedCandidate> {
        self.iter_by_kind(kind).next().map(|(_, item)| item)
    }

    /// Whether no obstacle overlaps `rect`.
    pub fn is_unoccupied(&self, rect: &OrientedRect) -> bool {
        !self.contents.iter_obstacles().any(|item| item.rect.overlaps(rect))
    }

    /// Whether no obstacle or reserved zone overlaps `rect`.
    pub fn is_available(&self, rect: &OrientedRect) -> bool {
        self.is_unoccupied(rect) && !self.contents.reserved_zones.iter().any(|zone| zone.overlaps(rect))
    }

    /// The score of `group` next to this layout's items, without circulation. `None` if they collide.
    pub fn score_group(&self, group: &ItemGroup) -> Option<f64> {
        let mut movable = group.items.iter().filter(|item| !item.candidate.is_fixed());
        let collides = |item: &PlacedCandidate| {
            self.contents.items.iter().any(|other| item.collides_with(other) || item.crowds_lamp(other))
                || item.is_obstacle() && self.contents.reserved_zones.iter().any(|zone| zone.overlaps(&item.rect))
        };
        if movable.any(collides) || !group.reserved_zones.iter().all(|zone| self.is_unoccupied(zone)) {
            return None;
        }
        let count_crowded = |owner: &ItemGroup, other: &ItemGroup| {
            owner
                .comfort_zones
                .iter()
                .filter(|zone| other.iter_obstacles().any(|item| item.rect.overlaps(zone)))
                .count() as f64
        };
        let reuse_bonus: f64 = group.items.iter().map(|item| item.candidate.reuse_bonus).sum();
        let crowded_count = count_crowded(&self.contents, group) + count_crowded(group, &self.contents);
        Some(group.score + reuse_bonus - CROWDING_PENALTY * crowded_count)
    }

    /// This layout with `group` added for `score` points. `None` if that makes something unreachable.
    pub fn with_group(&self, context: &SearchContext, group: &ItemGroup, score: f64) -> Option<Self> {
        let (circulation, old) = (&context.circulation, &self.contents);
        let (mut walkable, mut circulation_score) = (self.walkable.clone(), self.circulation_score);
        let mut access_zones = [&old.access_zones[..], &group.access_zones].concat();
        let sitting_area = old.sitting_area.or(group.sitting_area);
        let seating_zone = sitting_area.map(|area| area.core);
        if group.iter_obstacles().next().is_some() {
            group.iter_obstacles().for_each(|item| circulation.add_obstacle(&mut walkable, &item.rect));
            group.seated_zone.iter().for_each(|zone| circulation.add_seated_zone(&mut walkable, zone));
            circulation_score = match circulation.score_layout(&walkable, &access_zones, seating_zone.as_ref()) {
                // A fixed item cannot be moved to where it can be reached, so its own zones are dropped.
                None if group.items.first().is_some_and(|item| item.candidate.is_fixed()) => {
                    access_zones.truncate(old.access_zones.len());
                    circulation.score_layout(&walkable, &access_zones, seating_zone.as_ref())?
                        - UNREACHABLE_FIXED_ITEM_PENALTY
                }
                score => score?,
            };
        }
        let contents = ItemGroup {
            items: [&old.items[..], &group.items].concat(),
            reserved_zones: [&old.reserved_zones[..], &group.reserved_zones].concat(),
            comfort_zones: [&old.comfort_zones[..], &group.comfort_zones].concat(),
            reasons: [&old.reasons[..], &group.reasons].concat(),
            score: old.score + score,
            access_zones,
            sitting_area,
            seated_zone: old.seated_zone.or(group.seated_zone),
        };
        Some(Self { contents, walkable, circulation_score, lookahead_penalty: 0.0 })
    }
}
