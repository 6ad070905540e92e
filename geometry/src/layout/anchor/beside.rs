//! Candidate poses for the `next_to`, `on` and `under` anchors.

use alcove_scene::{Id, Item, Kind, ShapeForm};
use glam::DVec2;

use super::{AnchorError, AnchorRequest, CandidatePose, ItemSide, build_invalid_anchor_error, wall};
use crate::{
    labels::format_definite_name,
    layout::{
        PlacedItem, attachments,
        nudge::{get_facing_angle, translate_item},
        snap,
    },
    plan::WallRun,
    primitives::{
        convex::project_points,
        footprint::{compute_footprint, get_l_shape},
    },
};

pub(super) const DEFAULT_GAP_MM: f64 = 50.0;
const SOFA_TABLE_GAP_MM: f64 = 400.0;
const SEAT_WIDTH_MM: f64 = 600.0;
/// Vertical gap in mm between an item's top and a picture above it.
const PICTURE_GAP_MM: i32 = 200;

fn get_neighbor<'a>(request: &AnchorRequest<'a>, id: &Id) -> Result<&'a PlacedItem, AnchorError> {
    let (layout, room) = (request.layout, &request.room.id);
    let placed =
        layout.get_item(id).filter(|placed| placed.space == layout.get_space_index(room)).ok_or_else(|| {
            let detail = format!(
                "{} is not a piece in {}.",
                layout.describe_record(id),
                format_definite_name(layout.get_room_name(room))
            );
            build_invalid_anchor_error(&detail, "Name a piece in that room, or give the room that this one is in.")
        })?;
    if layout.is_attached_to(placed, request.id) {
        return Err(build_invalid_anchor_error(
            &format!("{} stands on this piece.", format_definite_name(&placed.item.name)),
            "Name another piece.",
        ));
    }
    Ok(placed)
}

/// The wall run of the requested room that contains opening `id`, and the offset of the opening's center along it.
fn find_opening_position<'a>(request: &AnchorRequest<'a>, id: &Id) -> Option<(&'a WallRun, f64)> {
    request.room.runs.iter().find_map(|run| {
        run.openings.iter().find(|opening| opening.id == *id).map(|opening| (run, opening.from.midpoint(opening.to)))
    })
}

/// The wall run behind `item`, and the offset of the item's center along it.
fn find_wall_behind<'a>(request: &AnchorRequest<'a>, item: &Item) -> Result<(&'a WallRun, f64), AnchorError> {
    let local = |run: &WallRun| run.to_strip(0.0).to_local(item.at.to_vec2());
    let backs = request.room.runs.iter().filter(|run| {
        !run.is_open()
            && run.get_inward_normal().dot(item.get_front_direction()) > 0.9
            && (0.0..run.get_length()).contains(&local(run).x)
            && local(run).y > -1.0
    });
    let run = backs.min_by(|a, b| local(a).y.total_cmp(&local(b).y));
    let run = run.ok_or_else(|| {
        build_invalid_anchor_error(
            &format!("{} has no wall behind it.", format_definite_name(&item.name)),
            "Name a wall.",
        )
    })?;
    Ok((run, local(run).x))
}

pub(super) fn list_adjacent_poses(request: &AnchorRequest, id: &Id) -> Result<Vec<CandidatePose>, AnchorError> {
    if let Some((run, _)) = find_opening_position(request, id) {
        return wall::list_wall_poses(request, run);
    }
    let other = &get_neighbor(request, id)?.item;
    let kind = request.item.kind;
    if kind.is_wall_mounted() {
        return wall::list_wall_poses(request, find_wall_behind(request, other)?.0);
    }
    let at_table = kind.is_seat() && other.kind.is_table();
    let item_sides = match request.anchor.side {
        Some(item_side) => vec![item_side],
        None if at_table && other.kind == Kind::Desk || kind == Kind::CoffeeTable => vec![ItemSide::Front],
        None if at_table => vec![ItemSide::Front, ItemSide::Behind, ItemSide::Left, ItemSide::Right],
        None => vec![ItemSide::Right, ItemSide::Left, ItemSide::Front],
    };
    if at_table {
        return Ok(item_sides.into_iter().flat_map(|item_side| list_seat_poses(request, other, item_side)).collect());
    }
    Ok(item_sides.into_iter().map(|item_side| get_side_pose(request, other, item_side)).collect())
}

/// One pose for each seat along one side of `table`.
fn list_seat_poses(request: &AnchorRequest, table: &Item, item_side: ItemSide) -> Vec<CandidatePose> {
    let (outward, (length, reach)) = (item_side.get_outward_normal(table), item_side.get_length_and_offset(table));
    let single = table.shape.form == ShapeForm::Round || table.kind == Kind::Desk;
    let count = if single { 1.0 } else { (length / SEAT_WIDTH_MM).floor().max(1.0) };
    let gap = request.anchor.get_gap_mm().unwrap_or(-snap::get_tuck_depth(&request.item, table));
    let out = table.at.to_vec2() + outward * (reach + gap + f64::from(request.item.size.depth) / 2.0);
    let seat = |position: u32| {
        let at = out + outward.perp() * length * ((f64::from(position) + 0.5) / count - 0.5);
        let item = request.apply_orientation(Item {
            at: at.into(),
            angle: get_facing_angle(-outward),
            ..request.item.clone()
        });
        CandidatePose { slide_directions: vec![outward.perp(), -outward.perp()], ..CandidatePose::from_item(item) }
    };
    (0..count as u32).map(seat).collect()
}

fn get_side_pose(request: &AnchorRequest, other: &Item, item_side: ItemSide) -> CandidatePose {
    let (outward, kind) = (item_side.get_outward_normal(other), request.item.kind);
    let faces_back = matches!(kind, Kind::Sofa | Kind::Armchair | Kind::Chair | Kind::TvBench | Kind::Tv);
    let around_table = faces_back && matches!(other.kind, Kind::CoffeeTable);
    let front =
        if around_table || item_side == ItemSide::Front && faces_back { -outward } else { other.get_front_direction() };
    let default_value = match item_side {
        _ if around_table => SOFA_TABLE_GAP_MM,
        ItemSide::Front if faces_back => 4.0 * SOFA_TABLE_GAP_MM,
        ItemSide::Front if matches!(other.kind, Kind::Sofa | Kind::Armchair) => SOFA_TABLE_GAP_MM,
        _ => DEFAULT_GAP_MM,
    };
    let gap = request.anchor.get_gap_mm().unwrap_or(default_value);
    // For an L-shaped sofa, the front is the area inside the L.
    let l_shape = get_l_shape(other).filter(|_| item_side == ItemSide::Front && !faces_back);
    let (sideways, edge) = l_shape.map_or((0.0, item_side.get_length_and_offset(other).1), |l_shape_size| {
        (
            -l_shape_size.side * (l_shape_size.return_width + gap) / 2.0,
            l_shape_size.back_depth - f64::from(other.size.depth) / 2.0,
        )
    });
    let position = |item: Item| {
        let outline: Vec<_> = compute_footprint(&item).into_iter().map(|point| point - item.at.to_vec2()).collect();
        let mut at = other.to_plan(DVec2::X * sideways) + outward * (edge + gap - project_points(&outline, outward).0);
        if matches!(item_side, ItemSide::Left | ItemSide::Right) && !around_table {
            at += other.get_front_direction()
                * (-project_points(&outline, other.get_front_direction()).0 - f64::from(other.size.depth) / 2.0);
        }
        Item { at: at.into(), ..item }
    };
    let square = position(Item { angle: get_facing_angle(front), ..request.item.clone() });
    CandidatePose {
        slide_directions: vec![outward.perp(), -outward.perp()],
        ..CandidatePose::from_item(position(request.apply_orientation(square)))
    }
}

pub(super) fn list_poses_on_host(request: &AnchorRequest, id: &Id) -> Result<Vec<CandidatePose>, AnchorError> {
    let host = &get_neighbor(request, id)?.item;
    let item = Item { at: host.at, angle: host.angle, ..request.item.clone() };
    if item.kind.is_wall_mounted() {
        let (run, along) = find_wall_behind(request, host)?;
        let mut candidate = wall::get_wall_pose(request, run, along, 0.0);
        candidate.item.bottom = item.bottom.max(host.get_top() + PICTURE_GAP_MM);
        return Ok(vec![candidate]);
    }
    if item.kind.is_ceiling_mounted() || host.kind == Kind::Rug {
        return Ok(vec![CandidatePose::from_item(request.apply_orientation(item))]);
    }
    let overhangs = item.size.width > host.size.width * 3 / 2 || item.size.depth > host.size.depth * 3 / 2;
    if !attachments::has_top_surface(host.kind) || overhangs {
        let detail =
            format!("{} cannot stand on {}.", format_definite_name(&item.name), format_definite_name(&host.name));
        return Err(build_invalid_anchor_error(
            &detail,
            "Put it on a table, a chest or a shelf that is large enough, or use next_to.",
        ));
    }
    let item = request.apply_orientation(Item { bottom: host.get_top(), host: Some(id.clone()), ..item });
    let get_margin = |whole: i32, part: i32| (f64::from(whole - part) / 2.0 - 40.0).max(0.0);
    let end = host.get_width_axis() * get_margin(host.size.width, item.size.width);
    let back = host.get_front_direction() * -get_margin(host.size.depth, item.size.depth);
    let to_one_end =
        item.kind != Kind::Tv && matches!(host.kind, Kind::Desk | Kind::Sideboard | Kind::Chest | Kind::TvBench);
    let shifts = if to_one_end { [back + end, back - end, DVec2::ZERO] } else { [DVec2::ZERO, end, -end] };
    Ok(shifts.into_iter().map(|shift| CandidatePose::from_item(translate_item(&item, shift))).collect())
}

pub(super) fn list_poses_under_item(request: &AnchorRequest, id: &Id) -> Result<Vec<CandidatePose>, AnchorError> {
    let gap = request.anchor.get_gap_mm().unwrap_or(0.0);
    if let Some((run, along)) = find_opening_position(request, id) {
        return Ok(vec![wall::get_wall_pose(request, run, along, gap)]);
    }
    let above = &get_neighbor(request, id)?.item;
    let item = Item { at: above.at, angle: above.angle, ..request.item.clone() };
    if item.kind == Kind::Rug {
        // A rug starts under a sofa's front legs, or a third of the way down a bed.
        let start = match above.kind {
            Kind::Sofa | Kind::Armchair => {
                get_l_shape(above).map_or(above.size.depth.into(), |l_shape| l_shape.back_depth) - 200.0
            }
            Kind::Bed => f64::from(above.size.depth) / 3.0,
            _ => f64::from(above.size.depth - item.size.depth) / 2.0,
        };
        let forward = start + f64::from(item.size.depth - above.size.depth) / 2.0;
        return Ok(vec![CandidatePose::from_item(
            request.apply_orientation(translate_item(&item, above.get_front_direction() * forward)),
        )]);
    }
    if item.kind.is_seat() && above.kind.is_table() {
        return list_adjacent_poses(request, id);
    }
    if above.kind.is_wall_mounted() {
        let (run, along) = find_wall_behind(request, above)?;
        return Ok(vec![wall::get_wall_pose(request, run, along, gap)]);
    }
    if above.bottom < item.get_top() {
        let detail =
            format!("{} does not go under {}.", format_definite_name(&item.name), format_definite_name(&above.name));
        return Err(build_invalid_anchor_error(&detail, "Use next_to, or put the upper piece on this one with on."));
    }
    Ok(vec![CandidatePose::from_item(request.apply_orientation(item))])
}
