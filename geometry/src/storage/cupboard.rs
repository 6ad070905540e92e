//! Chooses one cupboard: its depth and width, its top, its doors and what each bay holds.

use alcove_scene::{
    Id, Item, Kind, MIN_HANGING_DEPTH_MM, Mm, RoomType, Size, StorageContents, StorageDoors, StorageSlope, round_to_mm,
};
use glam::dvec2;

use super::{
    MIN_STORAGE_WIDTH_MM, StorageOptions,
    spans::{find_storage_spans, measure_alcove_depth, measure_front_clearance},
    under_stairs::list_stair_recesses,
};
use crate::{
    Layout,
    fitted::ConflictBaseline,
    layout::{spans::WallSpan, wall_poses::place_against_run},
    plan::{RoomShape, SlopeShape, WallRun},
    primitives::footprint::compute_footprint,
};

/// The depths in mm to try, each with its value relative to the best: for hanging clothes, and for shelves.
const HANGING_DEPTHS: [(Mm, f64); 4] = [(600, 1.0), (530, 0.9), (400, 0.5), (300, 0.4)];
const SHELF_DEPTHS: [(Mm, f64); 2] = [(420, 1.0), (300, 0.8)];
/// The value of a cupboard that is flush with its alcove or its stairs, and of one there that is too shallow for its rails.
const FLUSH_VALUE: f64 = 1.6;
const SHALLOW_FLUSH_VALUE: f64 = 0.8;
/// The lengths in mm that are cut from one end of a span if the whole would narrow a route or a clearance.
const TRIMS_MM: [f64; 5] = [150.0, 350.0, 600.0, 950.0, 1500.0];
const MAX_VALIDATIONS: usize = 24;
/// With less floor than this many mm in front, there is no room to stand behind an open leaf.
pub(super) const HINGED_CLEARANCE_MM: f64 = 910.0;
/// A cut top stays this many mm below its slope, which covers the rounding of the stored plane.
const SLOPE_GAP_MM: f64 = 3.0;

pub(super) struct CupboardSearch<'a> {
    pub room: &'a RoomShape,
    pub run: &'a WallRun,
    pub options: &'a StorageOptions,
    pub baseline: &'a ConflictBaseline,
}

/// The contents that `options` asks for, or else those that suit a room of this `purpose`.
pub(super) fn list_contents(options: &StorageOptions, purpose: RoomType) -> &[StorageContents] {
    use StorageContents::*;
    match purpose {
        _ if !options.contents.is_empty() => &options.contents,
        RoomType::Hall => &[Hanging, Shoes, Shelves],
        RoomType::Bedroom
        | RoomType::Child
        | RoomType::Guest
        | RoomType::Studio
        | RoomType::Dressing
        | RoomType::Unknown => &[Hanging, Drawers, DoubleHanging, Shelves],
        _ => &[Shelves, Drawers, Shelves],
    }
}

impl CupboardSearch<'_> {
    /// The cupboard of the highest value that adds no conflict to `layout`. Its value is its width, weighted by depth.
    pub fn find_best_cupboard(&self, layout: &Layout) -> Option<(f64, Item)> {
        let purpose = layout.building().rooms.get(&self.room.id)?.purpose;
        let contents = list_contents(self.options, purpose);
        // Each has its value, its depth, its span, and the underside of any stairs above it.
        let mut candidates: Vec<(f64, Mm, WallSpan, Option<SlopeShape>)> = Vec::new();
        let mut add_candidates = |WallSpan { from, to }, depth: Mm, value: f64, underside: Option<SlopeShape>| {
            let trimmed = TRIMS_MM.iter().flat_map(|trim| [(from + trim, to), (from, to - trim)]);
            let spans = [(from, to)].into_iter().chain(trimmed).map(|(from, to)| WallSpan { from, to });
            let wide = spans.filter(|span| span.get_length() >= MIN_STORAGE_WIDTH_MM);
            candidates.extend(wide.map(|span| (value * span.get_length(), depth, span, underside)));
        };
        for (depth, value) in self.list_depths(contents) {
            let spans = find_storage_spans(layout, self.room, self.run, depth);
            spans.into_iter().for_each(|span| add_candidates(span, depth, value, None));
        }
        for recess in list_stair_recesses(layout, self.room, self.run) {
            let (mut room, without_flight) = (self.room.clone(), layout.filter_items(|it| it.id != recess.flight));
            room.slopes.push(recess.underside);
            for WallSpan { from, to } in find_storage_spans(&without_flight, &room, self.run, recess.depth) {
                let span = WallSpan { from: from.max(recess.span.from), to: to.min(recess.span.to) };
                add_candidates(span, recess.depth, FLUSH_VALUE, Some(recess.underside));
            }
        }
        // A remnant beside another cupboard would be a second, shallower unit, which looks like an afterthought.
        candidates.retain(|(_, _, span, _)| !self.is_beside_cupboard(layout, *span));
        candidates.sort_by(|a, b| b.0.total_cmp(&a.0));
        candidates.into_iter().take(MAX_VALIDATIONS).find_map(|(value, depth, span, underside)| {
            let (item, mut trial) = (self.build_cupboard(layout, depth, span, underside, contents), layout.clone());
            trial.insert_item(Id::from("planned:0"), item.clone());
            self.baseline.find_new_conflict(&trial).is_none().then_some((value, item))
        })
    }

    fn is_beside_cupboard(&self, layout: &Layout, span: WallSpan) -> bool {
        let cupboards = layout.iter_items_in_room(&self.room.id).map(|placed| &placed.item);
        let mut neighbors = cupboards.filter(|item| item.kind == Kind::BuiltInWardrobe && !item.locked);
        neighbors.any(|item| {
            let center = self.run.to_strip(0.0).to_local(item.at.to_vec2()).x;
            let gap = (center - span.get_midpoint()).abs() - (f64::from(item.size.width) + span.get_length()) / 2.0;
            gap < MIN_STORAGE_WIDTH_MM && self.room.find_run_behind(item) == Some(self.run)
        })
    }

    fn list_depths(&self, contents: &[StorageContents]) -> Vec<(Mm, f64)> {
        if let Some(depth) = self.options.depth {
            return vec![(depth, 1.0)];
        }
        let has_rail = contents.iter().any(|contents| contents.has_rail());
        let mut depths = if has_rail { HANGING_DEPTHS.to_vec() } else { SHELF_DEPTHS.to_vec() };
        depths.extend(measure_alcove_depth(self.room, self.run).map(|depth| {
            let is_shallow = has_rail && (depth as Mm) < MIN_HANGING_DEPTH_MM;
            (depth as Mm, if is_shallow { SHALLOW_FLUSH_VALUE } else { FLUSH_VALUE })
        }));
        depths
    }

    fn build_cupboard(
        &self,
        layout: &Layout,
        depth: Mm,
        span: WallSpan,
        stair_underside: Option<SlopeShape>,
        contents: &[StorageContents],
    ) -> Item {
        let size = Size::new((span.get_length() + 0.01) as Mm, depth, self.room.ceiling);
        let item = Item { size, ..Item::new(Kind::BuiltInWardrobe, self.room.level.clone()) };
        let mut item = place_against_run(&item, self.run, span.get_midpoint(), 0.0);
        self.room.slopes.iter().chain(&stair_underside).for_each(|slope| self.cut_top(&mut item, slope));
        let is_tight = measure_front_clearance(layout, self.room, &item) < HINGED_CLEARANCE_MM;
        item.shape.storage.doors = match self.options.doors {
            Some(StorageDoors::Sliding) if !item.allows_sliding_doors() => StorageDoors::Hinged,
            Some(doors) => doors,
            // A wheelchair cannot step back from a swinging leaf.
            None if item.allows_sliding_doors()
                && (is_tight || layout.settings().accessibility != Default::default()) =>
            {
                StorageDoors::Sliding
            }
            None => StorageDoors::Hinged,
        };
        if self.options.doors.is_none() && (MIN_HANGING_DEPTH_MM..item.get_min_hanging_depth()).contains(&depth) {
            // The tracks would take the depth that hangers need.
            item.shape.storage.doors = StorageDoors::Hinged;
        }
        item.shape.storage.contents = distribute_contents(&item, contents);
        item.name = if item.get_hanging_length() > 0 { "Fitted wardrobe" } else { "Fitted cupboard" }.into();
        item
    }

    /// Cuts the top of `item` to `slope`, if that is lower than it anywhere.
    fn cut_top(&self, item: &mut Item, slope: &SlopeShape) {
        let gradient = slope.inward * (f64::from(self.room.ceiling) - slope.knee) / slope.run;
        let get_height = |point: glam::DVec2| slope.knee + (point - slope.origin).dot(gradient) - SLOPE_GAP_MM;
        let heights: Vec<f64> = compute_footprint(item).into_iter().map(get_height).collect();
        if heights.iter().all(|height| *height + SLOPE_GAP_MM >= self.room.ceiling.into()) {
            return;
        }
        item.size.height = item.size.height.min(heights.into_iter().fold(0.0, f64::max) as Mm);
        item.shape.storage.slopes.push(StorageSlope {
            height: get_height(item.at.to_vec2()) as Mm,
            rise_right: round_to_mm(1000.0 * gradient.dot(item.get_width_axis())),
            rise_forward: round_to_mm(1000.0 * gradient.dot(item.get_front_direction())),
        });
    }
}

/// One of `contents` for each bay of `item`, in turn from the left. Under a slope, rails go to the tallest bays.
fn distribute_contents(item: &Item, contents: &[StorageContents]) -> Vec<StorageContents> {
    let bays = item.list_storage_bays();
    let mut distributed: Vec<_> = contents.iter().copied().cycle().take(bays.len()).collect();
    let get_height =
        |index: &usize| item.get_height_at(dvec2(bays[*index].left.midpoint(bays[*index].right), 0.0)) as Mm;
    let mut indices: Vec<usize> = (0..bays.len()).collect();
    if indices.iter().any(|index| get_height(index) != get_height(&0)) {
        let mut by_need = distributed.clone();
        by_need.sort_by_key(|contents| (!contents.has_rail(), *contents == StorageContents::Hanging));
        indices.sort_by_key(|index| -get_height(index));
        indices.into_iter().zip(by_need).for_each(|(index, contents)| distributed[index] = contents);
    }
    distributed
}
