//! Lamps, side tables and plants.

use alcove_scene::{Item, Kind};

use crate::arrange::{
    context::SearchContext,
    partial_layout::{ItemGroup, PartialLayout, PlacedCandidate},
    rect::{OrientedRect, SIDES},
    specs::ItemSpec,
};

const CANDIDATE_COUNT: usize = 2;

// Beside a seat.
const FLOOR_LAMP: ItemSpec = ItemSpec::new(Kind::FloorLamp, 400, 400, 1550);
const SIDE_TABLE: ItemSpec = ItemSpec::new(Kind::SideTable, 450, 450, 520);
const BESIDE_SEAT_SCORE: f64 = 12.0;
const SEAT_GAP_MM: f64 = 70.0;
/// From the seat's back to the item's.
const SIDE_TABLE_INSET_MM: f64 = 200.0;
const FLOOR_LAMP_INSET_MM: f64 = 40.0;
const FORWARD_OFFSETS_MM: [f64; 2] = [0.0, 330.0];
const FORWARD_OFFSET_MM_PER_POINT: f64 = 200.0;
/// An item gains up to one point as the free floor on its outer side falls below this.
const MAX_OUTER_GAP_MM: f64 = 2000.0;
/// A lamp keeps this far from side tables, which get lamps of their own.
const MIN_SIDE_TABLE_DISTANCE_MM: f64 = 1200.0;
/// A lamp stays this near a wall, so that its cord does not cross open floor.
const MAX_CORD_LENGTH_MM: f64 = 550.0;

// In a corner.
const CORNER_LAMP_SCORE: f64 = 14.0;
const CORNER_LAMP_WALL_GAP_MM: f64 = 130.0;
const SOFA_DISTANCE_MM_PER_POINT: f64 = 400.0;

// On a surface.
const TABLE_LAMP: ItemSpec = ItemSpec::new(Kind::TableLamp, 260, 260, 420).with_width_range(120, 340);
const SMALL_TABLE_LAMP: ItemSpec = ItemSpec::new(Kind::TableLamp, 180, 180, 320);
const POT_PLANT: ItemSpec = ItemSpec::new(Kind::Plant, 240, 240, 360);
const ON_SURFACE_SCORE: f64 = 14.0;
const MAX_SURFACE_HEIGHT_MM: f64 = 1300.0;
/// A shallower surface gets `SMALL_TABLE_LAMP`.
const MIN_TABLE_LAMP_SURFACE_MM: f64 = 350.0;
/// A surface is at least this much wider and deeper than what stands on it.
const MIN_SURFACE_EXCESS_MM: f64 = 20.0;
/// With less free surface on each side, the item is centered.
const MIN_OFF_CENTER_SLACK_MM: f64 = 200.0;
const SURFACE_END_GAP_MM: f64 = 90.0;
const DESK_BACK_GAP_MM: f64 = 60.0;
const BEFORE_WINDOW_PENALTY: f64 = 2.0;
/// A bonus for a lamp, and a penalty for a plant.
const SURFACE_WINDOW_POINTS_PER_M: f64 = 0.1;

// Over a dining table.
const PENDANT: ItemSpec = ItemSpec::new(Kind::Pendant, 450, 450, 550);
const LARGE_PENDANT: ItemSpec = ItemSpec::new(Kind::Pendant, 600, 600, 550);
const LARGE_TABLE_WIDTH_MM: f64 = 1500.0;
const MIN_PENDANT_BOTTOM_MM: f64 = 1700.0;
const PENDANT_SCORE: f64 = 14.0;

// Plants on the floor.
/// From the tallest.
const FLOOR_PLANTS: [ItemSpec; 2] =
    [ItemSpec::new(Kind::Plant, 600, 600, 1400), ItemSpec::new(Kind::Plant, 360, 360, 850)];
const PLANT_SCORE: f64 = 9.0;
const SMALLER_PLANT_PENALTY: f64 = 3.0;
const PLANT_CORNER_BONUS: f64 = 3.0;
const PLANT_WINDOW_PENALTY_PER_M: f64 = 2.0;
const PLANT_ON_RUG_PENALTY: f64 = 5.0;
/// The gaps to the two walls of a corner.
const PLANT_CORNER_GAPS_MM: [(f64, f64); 4] = [(70.0, 70.0), (150.0, 70.0), (70.0, 150.0), (150.0, 150.0)];
const PLANT_WINDOW_GAP_MM: f64 = 60.0;
const PLANT_WALL_GAP_MM: f64 = 150.0;
const PLANT_FURNITURE_GAP_MM: f64 = 70.0;
const MIN_PLANT_DISTANCE_MM: f64 = 1800.0;

/// A side table or a floor lamp, as `kind` says, at either end of each item of `seat_kind`.
pub(super) fn generate_items_beside_seat(
    context: &SearchContext,
    layout: &PartialLayout,
    seat_kind: Kind,
    kind: Kind,
) -> Vec<ItemGroup> {
    let (spec, inset) =
        if kind == Kind::FloorLamp { (FLOOR_LAMP, FLOOR_LAMP_INSET_MM) } else { (SIDE_TABLE, SIDE_TABLE_INSET_MM) };
    let is_valid_for_lamp = |rect: &OrientedRect| {
        let is_too_near = |other: &PlacedCandidate| {
            other.candidate.kind == Kind::SideTable
                && other.rect.center.distance(rect.center) < MIN_SIDE_TABLE_DISTANCE_MM
        };
        rect.with_padding(MAX_CORD_LENGTH_MM, MAX_CORD_LENGTH_MM).intersects_any(context.floor.get_boundary())
            && !layout.contents.items.iter().any(is_too_near)
    };
    let mut groups = Vec::new();
    for candidate in context.rank_candidates(layout, spec, CANDIDATE_COUNT) {
        for (seat_index, seat) in layout.iter_by_kind(seat_kind) {
            for (offset, side) in FORWARD_OFFSETS_MM.into_iter().flat_map(|offset| SIDES.map(|side| (offset, side))) {
                let rect = seat.rect.place_beside(side, SEAT_GAP_MM, candidate.size).with_offset(0.0, inset + offset);
                let is_apart = |(_, lamp): (usize, &PlacedCandidate)| {
                    lamp.rect.center.distance(rect.center) >= MIN_SIDE_TABLE_DISTANCE_MM
                };
                let is_valid = if kind.is_lamp() {
                    is_valid_for_lamp(&rect)
                } else {
                    layout.iter_by_kind(Kind::FloorLamp).all(is_apart)
                };
                if is_valid && context.can_place(layout, &candidate, &rect) && !context.is_on_direct_path(&rect) {
                    let bonus = 1.0
                        - context.floor.measure_clearance(&rect.rotate_to_side(side), MAX_OUTER_GAP_MM)
                            / MAX_OUTER_GAP_MM;
                    let score = BESIDE_SEAT_SCORE + bonus - offset / FORWARD_OFFSET_MM_PER_POINT;
                    groups.push(ItemGroup::new(PlacedCandidate::new(candidate, rect).with_parent(seat_index), score));
                }
            }
        }
    }
    groups
}

/// A table lamp or a pot plant, as `kind` says, on each item of `host_kind` that has none.
pub(super) fn generate_items_on_surface(
    context: &SearchContext,
    layout: &PartialLayout,
    host_kind: Kind,
    kind: Kind,
) -> Vec<ItemGroup> {
    let is_lamp = kind == Kind::TableLamp;
    let mut groups = Vec::new();
    for (host_index, host) in layout.iter_by_kind(host_kind).filter(|(_, host)| host.get_top() < MAX_SURFACE_HEIGHT_MM)
    {
        let has_one =
            layout.iter_by_kind(kind).any(|(_, item)| item.is_on_parent && item.parent_index == Some(host_index));
        let surface_size = host.candidate.size;
        let spec = match is_lamp {
            true if surface_size.y < MIN_TABLE_LAMP_SURFACE_MM => SMALL_TABLE_LAMP,
            true => TABLE_LAMP,
            false => POT_PLANT,
        };
        // The lamps on a pair of bedside tables match.
        let twin = layout.iter_by_kind(kind).map(|(_, lamp)| lamp).find(|lamp| {
            let is_on_same_kind =
                lamp.parent_index.is_some_and(|it| layout.contents.items[it].candidate.kind == host_kind);
            is_lamp && is_on_same_kind && !context.is_existing(&lamp.candidate)
        });
        let fits = |item: &Item| {
            f64::from(item.size.width.max(item.size.depth)) <= surface_size.min_element() - MIN_SURFACE_EXCESS_MM
        };
        let candidate =
            twin.map(|lamp| lamp.candidate).or_else(|| context.rank_candidates_where(layout, spec, &fits, 1).pop());
        let Some(candidate) =
            candidate.filter(|candidate| !has_one && candidate.size.cmple(surface_size - MIN_SURFACE_EXCESS_MM).all())
        else {
            continue;
        };
        let slack = (surface_size - candidate.size) / 2.0;
        let is_centered =
            slack.x < MIN_OFF_CENTER_SLACK_MM || matches!(host_kind, Kind::DiningTable | Kind::CoffeeTable);
        let y = if host_kind == Kind::Desk { (DESK_BACK_GAP_MM - slack.y).min(0.0) } else { 0.0 };
        for side in SIDES {
            let x = if is_centered { 0.0 } else { side * (slack.x - SURFACE_END_GAP_MM) };
            let rect = OrientedRect::new(host.rect.get_point(x, y), host.rect.front, candidate.size);
            let is_before_window = context.floor.windows.iter().any(|window| window.rect.overlaps(&rect));
            let window_points = context.floor.get_window_distance_m(rect.center) * SURFACE_WINDOW_POINTS_PER_M;
            let score = ON_SURFACE_SCORE - if is_before_window { BEFORE_WINDOW_PENALTY } else { 0.0 }
                + if is_lamp { window_points } else { -window_points };
            groups.push(ItemGroup::new(PlacedCandidate::new(candidate, rect).with_host(host_index, host), score));
        }
    }
    groups
}

/// A pendant over each dining table.
pub(super) fn generate_pendants(context: &SearchContext, layout: &PartialLayout) -> Vec<ItemGroup> {
    let create_group = |(table_index, table): (usize, &PlacedCandidate)| {
        let spec = if table.candidate.size.x > LARGE_TABLE_WIDTH_MM { LARGE_PENDANT } else { PENDANT };
        let pendant = context.find_best_candidate(layout, spec)?;
        let bottom = context.floor.find_room_at(table.rect.center)?.get_min_ceiling(&table.rect.get_corners()).floor()
            - pendant.height;
        let item = PlacedCandidate::new(pendant, OrientedRect::new(table.rect.center, table.rect.front, pendant.size))
            .with_parent(table_index);
        (bottom >= MIN_PENDANT_BOTTOM_MM).then(|| ItemGroup::new(PlacedCandidate { bottom, ..item }, PENDANT_SCORE))
    };
    layout.iter_by_kind(Kind::DiningTable).filter_map(create_group).collect()
}

/// A floor lamp in a corner near the sofa, if the layout has no floor lamp yet.
pub(super) fn generate_corner_lamps(context: &SearchContext, layout: &PartialLayout) -> Vec<ItemGroup> {
    let sofa = layout.find_by_kind(Kind::Sofa).filter(|_| layout.find_by_kind(Kind::FloorLamp).is_none());
    let Some((sofa, lamp)) = sofa.zip(context.find_best_candidate(layout, FLOOR_LAMP)) else { return Vec::new() };
    let poses = context.iter_corners().map(|(corner, first_normal, second_normal)| {
        OrientedRect::new(
            corner + (first_normal + second_normal) * (lamp.size.x / 2.0 + CORNER_LAMP_WALL_GAP_MM),
            first_normal,
            lamp.size,
        )
    });
    let create_group = |rect: OrientedRect| {
        ItemGroup::new(
            PlacedCandidate::new(lamp, rect),
            CORNER_LAMP_SCORE - sofa.rect.get_distance(rect.center) / SOFA_DISTANCE_MM_PER_POINT,
        )
    };
    poses.filter(|rect| context.can_place(layout, &lamp, rect)).map(create_group).collect()
}

/// A plant in a corner or beside a window, away from other plants.
pub(super) fn generate_plants(context: &SearchContext, layout: &PartialLayout, can_be_tall: bool) -> Vec<ItemGroup> {
    let floor = &context.floor;
    let iter_others = || layout.iter_by_kind(Kind::Plant).filter(|(_, plant)| !plant.is_on_parent);
    let mut groups = Vec::new();
    for (rank, spec) in FLOOR_PLANTS.into_iter().enumerate().skip(usize::from(!can_be_tall)) {
        let Some(plant) = context.find_best_candidate(layout, spec) else { continue };
        let radius = plant.size.x / 2.0;
        let in_corners = context.iter_corners().flat_map(|(corner, first_normal, second_normal)| {
            PLANT_CORNER_GAPS_MM.map(|(x, y)| {
                (corner + first_normal * (radius + x) + second_normal * (radius + y), first_normal, PLANT_CORNER_BONUS)
            })
        });
        let beside_windows = floor.windows.iter().flat_map(|window| {
            let get_center = |side| {
                window
                    .rect
                    .place_beside(side, PLANT_WINDOW_GAP_MM, plant.size)
                    .with_offset(0.0, PLANT_WALL_GAP_MM)
                    .center
            };
            SIDES.map(|side| (get_center(side), window.rect.front, 0.0))
        });
        for (center, front, bonus) in in_corners.chain(beside_windows) {
            let rect = OrientedRect::new(center, front, plant.size);
            let overlaps_kind = |kind| layout.iter_by_kind(kind).any(|(_, other)| other.rect.overlaps(&rect));
            if iter_others().all(|(_, other)| other.rect.center.distance(center) > MIN_PLANT_DISTANCE_MM)
                && !overlaps_kind(Kind::Curtain)
                && !context.is_on_direct_path(&rect)
                && context.can_place(layout, &plant, &rect)
                && layout.is_unoccupied(&rect.with_padding(PLANT_FURNITURE_GAP_MM, PLANT_FURNITURE_GAP_MM))
            {
                // Any size will do, so the size penalty that `ItemGroup::new` subtracts is added back.
                let score = PLANT_SCORE + bonus + plant.penalty
                    - rank as f64 * SMALLER_PLANT_PENALTY
                    - floor.get_window_distance_m(center) * PLANT_WINDOW_PENALTY_PER_M
                    - if overlaps_kind(Kind::Rug) { PLANT_ON_RUG_PENALTY } else { 0.0 };
                groups.push(ItemGroup::new(PlacedCandidate::new(plant, rect), score));
            }
        }
    }
    groups
}
