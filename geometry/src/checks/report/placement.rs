//! Findings about where each item stands, and about how the furniture fills the room.

use alcove_scene::{Item, Kind, Mm, OpeningKind, RoomType, ShapeForm};
use glam::DVec2;

use super::{
    findings::FindingKind::*,
    inspection::RoomInspection,
    seating::is_crossed_by,
    traffic::{
        grade_window_overlap, measure_bed_door_proximity, measure_table_crowding, measure_table_door_proximity,
        measure_table_traffic,
    },
};
use crate::{
    PlacedItem,
    checks::{
        is_seat_at_table,
        needs::{
            beds::is_double_bed,
            supply::{is_living_area, is_living_room, iter_room_entrances, measure_door_distance},
        },
    },
    layout::backing::requires_wall_behind,
    plan::RoomShape,
    primitives::{
        convex::{ConvexPolygon, find_min_gap, project_points},
        footprint::get_l_shape,
        lines::intersect_segments,
        polygon::{compute_centroid, compute_signed_area, find_closest_on_segment},
        strip::{EdgeStrip, ItemSide},
    },
    routes::direct_paths::{DirectPath, find_entry_axis, find_serving_point},
};

/// A dining table keeps this far from an entrance.
pub(crate) const MIN_ENTRANCE_DISTANCE_MM: f64 = 1850.0;
/// A sofa, an armchair or a bed keeps this far from one.
pub(crate) const MIN_SEAT_ENTRANCE_DISTANCE_MM: f64 = 1400.0;
/// A dining table and its chairs keep this far from the center line of a main route and of the approach to a door.
pub(crate) const MIN_ROUTE_GAP_MM: f64 = 150.0;
/// The least total length of sofa in mm, from each room area in mm².
const MIN_SOFA_LENGTHS: [(f64, Mm); 2] = [(44e6, 2500), (21e6, 1950)];
/// A long, narrow room counts as no larger than this multiple of the square of its width.
const MAX_AREA_TO_WIDTH_SQUARED: f64 = 2.6;
/// An item is square to a wall within about 5°.
const SQUARE_MAX_SINE: f64 = 0.087;
/// An item this near the wall behind it is against it, which allows for curtains.
const MAX_WALL_GAP_MM: f64 = 250.0;
/// A side of a bed with a wall nearer than this cannot be used.
const MIN_BED_SIDE_MM: f64 = 380.0;
/// The floor that parts a dining table from the seats of the living room.
const MIN_GROUP_GAP_MM: f64 = 800.0;
const MAX_COMPANION_GAP_MM: f64 = 350.0;
const MAX_COFFEE_TABLE_GAP_MM: f64 = 1000.0;

/// The range of floor coverage by furniture that is in balance.
const COVERAGE_FRACTION_RANGE: (f64, f64) = (0.12, 0.5);
/// The offset of the furniture's centroid, relative to the root of the room's area: balanced, and wholly lopsided.
const CENTER_OFFSET_FRACTIONS: (f64, f64) = (0.25, 0.6);

/// The least total length of sofa in mm that the living room `room` needs to be in scale.
pub(crate) fn get_min_sofa_length(room: &RoomShape) -> Mm {
    let area = room.area.min(MAX_AREA_TO_WIDTH_SQUARED * room.measure_size().min_element().powi(2));
    MIN_SOFA_LENGTHS.into_iter().find(|(min_area, _)| area >= *min_area).map_or(0, |(_, length)| length)
}

/// Whether `a` and `b` are decorations of one design.
pub(crate) fn is_same_decor(a: &Item, b: &Item) -> bool {
    matches!(a.kind, Kind::Picture | Kind::Plant | Kind::Rug | Kind::Mirror)
        && a.kind == b.kind
        && a.get_design() == b.get_design()
        && match (&a.product, &b.product) {
            (Some(a), Some(b)) => a.id == b.id || a.is_built_in() && b.is_built_in(),
            _ => a.name == b.name,
        }
}

/// The corners of `sofa` without any chaise, from one end of its back edge.
fn get_seat_corners(sofa: &Item) -> [DVec2; 4] {
    let (x, back) = (f64::from(sofa.size.width) / 2.0, -f64::from(sofa.size.depth) / 2.0);
    let front = back + get_l_shape(sofa).map_or(sofa.size.depth.into(), |limbs| limbs.back_depth);
    [(-x, back), (x, back), (x, front), (-x, front)].map(|corner| sofa.to_plan(corner.into()))
}

impl<'a> RoomInspection<'a> {
    /// The distance in mm from the front of `seat`, the corners of `sofa`, to the wall that it faces.
    fn measure_view_distance(&self, sofa: &Item, seat: [DVec2; 4]) -> f64 {
        let start = seat[2].midpoint(seat[3]);
        let ray = [start, start + sofa.get_front_direction() * self.room.bounds().get_size().length()];
        let walls = self.room.runs.iter().filter(|run| !run.is_open());
        let hits = walls.filter_map(|run| intersect_segments(ray, [run.start, run.end]));
        hits.map(|hit| hit.distance(start)).fold(f64::MAX, f64::min)
    }

    /// Whether `item` stands across a corner, with a wall at each end of its back edge.
    fn is_across_corner(&self, item: &Item) -> bool {
        let half_size = DVec2::new(item.size.width.into(), item.size.depth.into()) / 2.0;
        [-half_size, half_size.with_y(-half_size.y)].into_iter().map(|corner| item.to_plan(corner)).all(|corner| {
            let mut walls = self.room.runs.iter().filter(|run| !run.is_open());
            walls.any(|run| find_closest_on_segment([run.start, run.end], corner).distance(corner) < MAX_WALL_GAP_MM)
        })
    }

    /// Whether a wall is within `distance` mm of the middle of the `side` of `placed`.
    fn has_wall_at(&self, placed: &PlacedItem, side: ItemSide, distance: f64) -> bool {
        let strip = EdgeStrip::from_item_side(&placed.item, side, distance);
        let probe = [placed.item.at.to_vec2(), strip.to_plan(strip.width / 2.0, distance)];
        let is_hit = |edge| intersect_segments(edge, probe).is_some();
        self.layout.get_faces(placed.space).iter().any(|face| is_hit([face.run.start, face.run.end]))
    }

    /// The length in mm of the back of `placed` that has a window behind it.
    fn measure_window_overlap(&self, placed: &PlacedItem) -> f64 {
        let Some(run) = self.room.find_run_behind(&placed.item) else { return 0.0 };
        let (from, to) = project_points(&placed.outline, run.get_direction());
        let origin = run.start.dot(run.get_direction());
        let is_window = |id| self.layout.plan().get_opening(id).is_some_and(|it| it.kind == OpeningKind::Window);
        let windows = run.openings.iter().filter(|span| is_window(&span.id));
        windows.map(|span| (span.to.min(to - origin) - span.from.max(from - origin)).max(0.0)).sum()
    }

    /// Whether the line from the kitchen to `table` crosses a sofa or its coffee table.
    fn is_beyond_seats(&self, table: &PlacedItem) -> bool {
        find_serving_point(self.layout, &self.layout.list_zoned_rooms(self.room)).is_some_and(|start| {
            let mut seats = self.space_items.iter().filter(|it| matches!(it.item.kind, Kind::Sofa | Kind::CoffeeTable));
            seats.any(|seat| is_crossed_by(seat, [start, table.item.at.to_vec2()]))
        })
    }

    /// The entry axis of the room's open plan. `None` outside a living area.
    fn find_living_area_axis(&self) -> Option<[DVec2; 2]> {
        let rooms = self.layout.list_zoned_rooms(self.room);
        find_entry_axis(self.layout, &rooms).filter(|_| is_living_area(self.layout, self.room, &rooms))
    }

    fn inspect_bed(&mut self, bed: &'a PlacedItem) {
        let is_on_entry_axis = self.find_living_area_axis().is_some_and(|axis| is_crossed_by(bed, axis));
        self.add_finding_if(is_on_entry_axis, AcrossMainRoute, Some(bed));
        let head = bed.item.to_plan(DVec2::NEG_Y * f64::from(bed.item.size.depth) / 2.0);
        self.add_graded_finding(measure_bed_door_proximity(&self.list_door_approaches(), head), BedAtDoor, Some(bed));
        let window_extent = grade_window_overlap(self.measure_window_overlap(bed), bed.item.size.width.into());
        self.add_graded_finding(window_extent, BedUnderWindow, Some(bed));
        let is_boxed_in =
            [ItemSide::Left, ItemSide::Right].iter().any(|side| self.has_wall_at(bed, *side, MIN_BED_SIDE_MM));
        self.add_finding_if(is_double_bed(&bed.item) && is_boxed_in, BedOpenOnOneSide, Some(bed));
        let has_table = self.has_neighbor(bed, &[Kind::BedsideTable, Kind::SideTable], MAX_COMPANION_GAP_MM);
        self.add_finding_if(!has_table, NoBedsideTable, Some(bed));
    }

    fn inspect_table(&mut self, table: &'a PlacedItem, paths: &[DirectPath]) {
        let mut entrances = iter_room_entrances(self.layout, &self.room.id);
        let is_at_entrance =
            entrances.any(|door| measure_door_distance(door, &table.outline) < MIN_ENTRANCE_DISTANCE_MM);
        let seats = self.space_items.iter().copied().filter(|seat| is_seat_at_table(seat, table));
        let group = Vec::from_iter(seats.chain([table]));
        let measure_gap = |segment: [DVec2; 2]| {
            let line = [ConvexPolygon::new(segment.into())];
            group
                .iter()
                .filter_map(|it| find_min_gap(&it.parts, &line))
                .fold(f64::MAX, |min, gap| min.min(gap.distance))
        };
        let obstructs = |segment: [DVec2; 2]| measure_gap(segment) < MIN_ROUTE_GAP_MM;
        if self.purpose != RoomType::Balcony {
            let extent = measure_table_door_proximity(&self.list_door_approaches(), &measure_gap);
            self.add_graded_finding(extent, TableAtDoor, Some(table));
        }
        for (condition, kind) in [
            (is_at_entrance, TableAtEntrance),
            (paths.iter().any(|path| path.is_main && obstructs(path.segment)), TableOnRoute),
            (self.is_beyond_seats(table), TableBeyondSeats),
        ] {
            self.add_finding_if(condition, kind, Some(table));
        }
        let sofas = self.space_items.iter().filter(|placed| placed.item.kind == Kind::Sofa);
        let crowding = sofas.map(|sofa| {
            let seat = get_seat_corners(&sofa.item);
            measure_table_crowding(seat, self.measure_view_distance(&sofa.item, seat), &measure_gap)
        });
        let is_among_seats = self.has_neighbor(table, &[Kind::Sofa, Kind::Armchair], MIN_GROUP_GAP_MM);
        self.add_graded_finding(
            crowding.fold(f64::from(u8::from(is_among_seats)), f64::max),
            TableAmongSeats,
            Some(table),
        );
        let sides = [ItemSide::Left, ItemSide::Right, ItemSide::Front, ItemSide::Behind];
        let is_freestanding = !sides.iter().any(|side| self.has_wall_at(table, *side, MAX_WALL_GAP_MM));
        if is_freestanding && let Some(axis) = self.find_living_area_axis() {
            self.add_graded_finding(
                measure_table_traffic(paths, Some(axis), &measure_gap),
                TableInTraffic,
                Some(table),
            );
        }
    }

    pub fn inspect_placement(&mut self, paths: &[DirectPath]) {
        use Kind::*;
        for (index, placed) in self.items.clone().into_iter().enumerate() {
            let (item, subject) = (&placed.item, Some(placed));
            let wants_wall = requires_wall_behind(item.kind) || item.kind == Piano && item.size.depth < item.size.width;
            let is_daybed = item.kind == Bed
                && !is_double_bed(item)
                && [ItemSide::Left, ItemSide::Right]
                    .iter()
                    .any(|side| self.has_wall_at(placed, *side, MAX_WALL_GAP_MM));
            let is_adrift = wants_wall
                && !is_daybed
                && !(item.kind == TvBench && self.is_across_corner(item))
                && item.bottom == 0
                && !self.has_wall_at(placed, ItemSide::Behind, MAX_WALL_GAP_MM);
            self.add_finding_if(is_adrift, AwayFromWall, subject);
            if matches!(item.kind, Sofa | Bed | Desk | DiningTable | Wardrobe) && item.shape.form != ShapeForm::Round {
                let is_square = self.room.runs.iter().any(|run| {
                    let turn = run.get_direction().rotate(item.get_width_axis() * DVec2::new(1.0, -1.0));
                    turn.abs().min_element() < SQUARE_MAX_SINE
                });
                self.add_finding_if(!is_square, Skewed, subject);
            }
            self.add_finding_if(self.layout.is_in_kitchen_aisle(placed), InKitchenAisle, subject);
            let is_repeated = self.items[..index].iter().any(|other| is_same_decor(item, &other.item));
            self.add_finding_if(is_repeated, RepeatedDecor, subject);
            let is_stray = match item.kind {
                BedsideTable => !self.has_neighbor(placed, &[Bed, Cot, Sofa], MAX_COMPANION_GAP_MM),
                CoffeeTable => !self.has_neighbor(placed, &[Sofa, Armchair], MAX_COFFEE_TABLE_GAP_MM),
                Chair => {
                    let mut tables = self.space_items.iter().filter(|other| other.item.kind.is_table());
                    tables.clone().next().is_some() && !tables.any(|table| is_seat_at_table(placed, table))
                }
                _ => false,
            };
            self.add_finding_if(is_stray, StrayItem, subject);
            let is_at_entrance = matches!(item.kind, Sofa | Armchair | Bed)
                && iter_room_entrances(self.layout, &self.room.id)
                    .any(|door| measure_door_distance(door, &placed.outline) < MIN_SEAT_ENTRANCE_DISTANCE_MM);
            self.add_finding_if(is_at_entrance, SeatAtEntrance, subject);
            let is_across =
                item.kind == Armchair && paths.iter().any(|path| path.is_main && is_crossed_by(placed, path.segment));
            self.add_finding_if(is_across, AcrossMainRoute, subject);
            if item.kind == Bed {
                self.inspect_bed(placed);
            } else if item.kind == DiningTable {
                self.inspect_table(placed, paths);
            }
        }
    }

    pub fn inspect_balance(&mut self) {
        let sofas = self.list_items(&[Kind::Sofa]);
        let sofa_length: Mm = sofas.iter().map(|sofa| sofa.item.size.width).sum();
        let is_undersized = is_living_room(self.purpose) && (1..get_min_sofa_length(self.room)).contains(&sofa_length);
        self.add_finding_if(is_undersized, UndersizedSofa, sofas.first().copied());

        let (mut covered, mut moment) = (0.0, DVec2::ZERO);
        for placed in self.items.iter().filter(|placed| placed.is_obstacle() && placed.item.bottom == 0) {
            let area = compute_signed_area(&placed.outline).abs();
            (covered, moment) = (covered + area, moment + placed.item.at.to_vec2() * area);
        }
        if covered == 0.0 {
            return self.add_finding_if(true, Empty, None);
        }
        let ((min, max), fraction) = (COVERAGE_FRACTION_RANGE, covered / self.room.area);
        self.add_graded_finding(1.0 - fraction / min, Sparse, None);
        self.add_graded_finding((fraction - max) / (1.0 - max), Crowded, None);
        let offset = (moment / covered).distance(compute_centroid(&self.room.outer)) / self.room.area.sqrt();
        let (balanced, lopsided) = CENTER_OFFSET_FRACTIONS;
        self.add_graded_finding((offset - balanced) / (lopsided - balanced), Lopsided, None);
    }
}
