//! Findings about the seats: whether people can talk, and what they look at.

use alcove_scene::Kind;
use glam::DVec2;

use super::{
    findings::FindingKind::*,
    inspection::{RoomInspection, is_within},
    traffic::is_facing_door,
};
use crate::{
    PlacedItem,
    layout::window_covering::is_glazed,
    primitives::{lines::intersect_segments, polygon::iter_edges},
    routes::direct_paths::DirectPath,
};

/// Seats within this gap are near enough to talk.
const MAX_TALK_GAP_MM: f64 = 3050.0;
/// Two seats form a group if neither has its back to the other: each has the other within about 105° of its front.
const TALK_MIN_COSINE: f64 = -0.25;
/// Seats that are more nearly parallel than this form a row.
const ROW_MIN_COSINE: f64 = 0.9;
/// A focus lies within about 35° of a seat's front and within this distance, and is turned toward the seat.
const FOCUS_MIN_COSINE: f64 = 0.82;
const FOCUS_FRONT_MIN_COSINE: f64 = 0.5;
const MAX_FOCUS_DISTANCE_MM: f64 = 6000.0;
/// A seat with a wall this near its front faces that wall.
const MIN_VIEW_MM: f64 = 700.0;
/// An item higher than this hides a screen from a seat.
const MAX_SIGHT_LINE_HEIGHT_MM: i32 = 700;
const MAX_REACH_MM: f64 = 700.0;
/// The extent of `NoFocus` for a sofa that at least faces other seats.
const CONVERSATION_FOCUS_EXTENT: f64 = 0.3;

/// Whether someone at `seat` who faces `front` looks at `target`, which faces `target_front`.
pub(crate) fn is_in_view(seat: DVec2, front: DVec2, target: DVec2, target_front: DVec2) -> bool {
    let direction = (target - seat).normalize_or_zero();
    seat.distance(target) < MAX_FOCUS_DISTANCE_MM
        && direction.dot(front) > FOCUS_MIN_COSINE
        && direction.dot(target_front) < -FOCUS_FRONT_MIN_COSINE
}

fn get_position(placed: &PlacedItem) -> DVec2 {
    placed.item.at.to_vec2()
}

fn is_facing(seat: &PlacedItem, target: &PlacedItem) -> bool {
    let fronts = [seat, target].map(|placed| placed.item.get_front_direction());
    is_in_view(get_position(seat), fronts[0], get_position(target), fronts[1])
}

fn can_talk(a: &PlacedItem, b: &PlacedItem) -> bool {
    let direction = (get_position(b) - get_position(a)).normalize_or_zero();
    matches!(b.item.kind, Kind::Sofa | Kind::Armchair)
        && a.id != b.id
        && direction.dot(a.item.get_front_direction()) > TALK_MIN_COSINE
        && -direction.dot(b.item.get_front_direction()) > TALK_MIN_COSINE
        && is_within(a, b, MAX_TALK_GAP_MM)
}

pub(super) fn is_crossed_by(placed: &PlacedItem, segment: [DVec2; 2]) -> bool {
    iter_edges(&placed.outline).any(|edge| intersect_segments(edge, segment).is_some())
}

impl RoomInspection<'_> {
    fn is_behind_wall(&self, segment: [DVec2; 2]) -> bool {
        let mut walls = self.room.runs.iter().filter(|run| !run.is_open());
        walls.any(|run| intersect_segments([run.start, run.end], segment).is_some())
    }

    fn has_window_view(&self, seat: &PlacedItem) -> bool {
        let (position, front) = (get_position(seat), seat.item.get_front_direction());
        self.layout.get_faces(seat.space).iter().any(|face| {
            let (run, room) = (&face.run, self.layout.plan().get_room(&face.room));
            run.openings.iter().any(|span| {
                let along = (position - run.start).dot(run.get_direction()).max(span.from).min(span.to);
                is_in_view(position, front, run.get_point_at(along), run.get_inward_normal())
                    && room.is_some_and(|room| is_glazed(self.layout, room, &span.id))
            })
        })
    }

    /// Returns whether the room has seats.
    pub fn inspect_conversation(&mut self) -> bool {
        let seats = self.list_items(&[Kind::Sofa, Kind::Armchair]);
        for &seat in &seats {
            let front = seat.item.get_front_direction();
            let ahead = get_position(seat) + front * (f64::from(seat.item.size.depth) / 2.0 + MIN_VIEW_MM);
            let faces_wall = self.is_behind_wall([get_position(seat), ahead]) && !self.has_window_view(seat);
            self.add_finding_if(faces_wall, SeatFacesWall, Some(seat));
            let mut partners = self.space_items.iter().filter(|other| can_talk(seat, other));
            if seat.item.kind == Kind::Sofa {
                let has_partner = partners.any(|other| other.item.get_front_direction().dot(front) < ROW_MIN_COSINE);
                self.add_finding_if(!has_partner, SingleSeatRow, Some(seat));
                let has_table = self.has_neighbor(seat, &[Kind::CoffeeTable, Kind::SideTable], MAX_REACH_MM);
                self.add_finding_if(!has_table, NoTableInReach, Some(seat));
            } else {
                let companions = [Kind::SideTable, Kind::FloorLamp, Kind::Cot];
                let is_stranded = partners.next().is_none() && !self.has_neighbor(seat, &companions, MAX_REACH_MM);
                self.add_finding_if(is_stranded, StrandedArmchair, Some(seat));
            }
        }
        !seats.is_empty()
    }

    /// Returns whether the room has a sofa or a TV.
    pub fn inspect_focus(&mut self, paths: &[DirectPath]) -> bool {
        let (sofas, mut tvs) = (self.list_items(&[Kind::Sofa]), self.list_items(&[Kind::Tv]));
        if tvs.is_empty() {
            tvs = self.list_items(&[Kind::TvBench]);
        }
        for &sofa in &sofas {
            let is_focus = |other: &&&PlacedItem| {
                matches!(other.item.kind, Kind::Tv | Kind::TvBench | Kind::Fireplace) && is_facing(sofa, other)
            };
            let Some(&focus) = self.space_items.iter().find(is_focus) else {
                let extent = match () {
                    () if self.has_window_view(sofa) => 0.0,
                    () if self.space_items.iter().any(|other| can_talk(sofa, other)) => CONVERSATION_FOCUS_EXTENT,
                    () => 1.0,
                };
                self.add_graded_finding(extent, NoFocus, Some(sofa));
                let front = sofa.item.get_front_direction();
                let front_center = get_position(sofa) + front * f64::from(sofa.item.size.depth) / 2.0;
                let faces_door = is_facing_door(&self.list_door_approaches(), front_center, front);
                self.add_finding_if(faces_door, SofaFacesDoor, Some(sofa));
                continue;
            };
            let sight_line = [get_position(sofa), get_position(focus)];
            let is_in_the_way = |other: &&&PlacedItem| {
                ![Some(&sofa.id), Some(&focus.id), focus.item.host.as_ref()].contains(&Some(&other.id))
                    && other.is_obstacle()
                    && other.item.bottom == 0
                    && other.item.get_top() > MAX_SIGHT_LINE_HEIGHT_MM
                    && is_crossed_by(other, sight_line)
            };
            let obstacle = self.space_items.iter().find(is_in_the_way).copied();
            self.add_finding_if(obstacle.is_some(), BlockedView, obstacle);
            let is_crossed =
                paths.iter().any(|path| path.is_main && intersect_segments(path.segment, sight_line).is_some());
            self.add_finding_if(is_crossed, RouteThroughView, Some(focus));
        }
        for &tv in &tvs {
            let is_viewer = |seat: &&PlacedItem| {
                matches!(seat.item.kind, Kind::Sofa | Kind::Armchair | Kind::Bed) && is_facing(seat, tv)
            };
            self.add_finding_if(!self.space_items.iter().any(is_viewer), UnwatchedTv, Some(tv));
        }
        !sofas.is_empty() || !tvs.is_empty()
    }
}
