//! The ceiling lights of a room.

use alcove_scene::Kind;
use glam::DVec2;

use crate::{
    arrange::{
        context::SearchContext,
        partial_layout::{ItemGroup, PartialLayout, PlacedCandidate},
        rect::OrientedRect,
        specs::ItemSpec,
    },
    checks::needs::supply::is_room_light,
    plan::RoomShape,
    primitives::polygon::Bounds,
};

const CEILING_LIGHT: ItemSpec =
    ItemSpec::new(Kind::CeilingLight, 380, 380, 120).with_width_range(100, 900).with_any_shape();
const SMALL_CEILING_LIGHT: ItemSpec = CEILING_LIGHT.with_width(260);
/// For a store that has no ceiling lights.
const SHORT_PENDANT: ItemSpec = ItemSpec::new(Kind::Pendant, 300, 300, 350).with_width_range(100, 700).with_any_shape();
const SMALL_ROOM_MM2: f64 = 7e6;
const MIN_PENDANT_BOTTOM_MM: f64 = 1950.0;
const LIGHT_SCORE: f64 = 100.0;
/// The room's floor is sampled on a grid of this many points on each side.
const SAMPLE_COUNT: u32 = 11;
/// A light within this distance of where another should go takes over its part of the room.
const MIN_LIGHT_DISTANCE_MM: f64 = 1500.0;
/// A light moves by up to this much to hang over the coffee table.
const MAX_SNAP_DISTANCE_MM: f64 = 1200.0;
const WALL_GAP_MM: f64 = 120.0;
const DISTANCE_MM_PER_POINT: f64 = 200.0;
/// How many valid positions are offered, in case tall furniture takes the best.
const MAX_POSITION_COUNT: usize = 24;

/// Points of the floor of `room`, in order along its longer side.
fn sample_floor(room: &RoomShape) -> Vec<DVec2> {
    let frame = OrientedRect::new(room.center, room.get_main_axis().perp(), DVec2::ZERO);
    let bounds = Bounds::from_points(room.outer.iter().map(|point| frame.to_local(*point)));
    let size = bounds.get_size();
    let get_point = |index: u32| {
        let cell = DVec2::new((index / SAMPLE_COUNT).into(), (index % SAMPLE_COUNT).into());
        let cell = if size.x >= size.y { cell } else { DVec2::new(cell.y, cell.x) };
        let local = bounds.min + size * (cell + 0.5) / f64::from(SAMPLE_COUNT);
        frame.get_point(local.x, local.y)
    };
    (0..SAMPLE_COUNT * SAMPLE_COUNT).map(get_point).filter(|point| room.contains(*point)).collect()
}

/// The light for part `index` of `count` equal parts of `room`, unless that part has one.
pub(super) fn generate_room_lights(
    context: &SearchContext,
    layout: &PartialLayout,
    room: &RoomShape,
    (index, count): (usize, usize),
) -> Vec<ItemGroup> {
    let (floor, samples) = (&context.floor, sample_floor(room));
    let part = &samples[samples.len() * index / count..samples.len() * (index + 1) / count];
    let middle = if part.is_empty() { room.center } else { part.iter().sum::<DVec2>() / part.len() as f64 };
    let tables = layout.iter_by_kind(Kind::CoffeeTable).map(|(_, table)| table.rect.center);
    let target =
        tables.into_iter().find(|at| count > 1 && at.distance(middle) < MAX_SNAP_DISTANCE_MM).unwrap_or(middle);

    let has_installed_light =
        floor.fixed_items.iter().any(|it| is_room_light(it.kind) && room.contains(it.at.to_vec2()));
    let lights =
        layout.contents.items.iter().filter(|it| is_room_light(it.candidate.kind) && room.contains(it.rect.center));
    let is_lit = lights.into_iter().any(|light| light.rect.center.distance(target) < MIN_LIGHT_DISTANCE_MM);
    let spec = if room.area < SMALL_ROOM_MM2 { SMALL_CEILING_LIGHT } else { CEILING_LIGHT };
    let light = [spec, SHORT_PENDANT].into_iter().find_map(|spec| context.find_new_candidate(spec));
    let Some(light) = light.filter(|_| !has_installed_light && !is_lit) else { return Vec::new() };

    let mut positions = Vec::from_iter([target, room.center].into_iter().chain(samples.iter().copied()));
    positions.sort_by(|a, b| a.distance(target).total_cmp(&b.distance(target)));
    let create_group = |position: DVec2| {
        let rect = OrientedRect::new(position, room.get_main_axis().perp(), light.size);
        let bottom = room.get_min_ceiling(&rect.get_corners()).floor() - light.height;
        let hits_fixed_item = floor
            .fixed_items
            .iter()
            .any(|it| f64::from(it.get_top()) > bottom && OrientedRect::from_item(it).overlaps(&rect));
        let is_valid = room.contains(position)
            && !rect.with_padding(WALL_GAP_MM, WALL_GAP_MM).intersects_any(floor.get_boundary())
            && !hits_fixed_item
            && (light.kind == Kind::CeilingLight || bottom >= MIN_PENDANT_BOTTOM_MM);
        let score = LIGHT_SCORE - position.distance(target) / DISTANCE_MM_PER_POINT;
        is_valid.then(|| ItemGroup::new(PlacedCandidate { bottom, ..PlacedCandidate::new(light, rect) }, score))
    };
    positions.into_iter().filter_map(create_group).take(MAX_POSITION_COUNT).collect()
}
