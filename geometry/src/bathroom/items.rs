//! The items of a planned bathroom: each fixture's design, and what hangs on the wall beside or above it.

use alcove_scene::{Design, Id, Item, Kind, Mm, Size};

use super::{scoring::FixturePose, site::BathroomSite};
use crate::{
    Layout,
    layout::{nudge::is_valid_item_pose, spans::find_free_spans, wall_poses::place_against_run},
    plan::WallRun,
};

/// A shower this wide between two walls needs only a fixed screen, and no door.
const MIN_WALK_IN_WIDTH_MM: Mm = 1350;
const MIRROR_SIZE_MM: [Mm; 2] = [800, 500];
const MIRROR_DEPTH_MM: Mm = 30;
const MIN_MIRROR_WIDTH_MM: Mm = 300;
/// The mirror's lower edge: clear of the tap, and lower for a seated person.
const MIRROR_BOTTOM_MM: Mm = 1100;
const SEATED_MIRROR_BOTTOM_MM: Mm = 950;
/// A wall cabinet above a toilet, clear of a seated person's head.
const WALL_CABINET_SIZE: Size = Size::new(500, 180, 600);
const WALL_CABINET_BOTTOM_MM: Mm = 1300;
/// A drop-down rail, which is drawn raised, and its distance from the toilet's center line.
const DROP_DOWN_RAIL_SIZE: Size = Size::new(100, 140, 750);
const DROP_DOWN_RAIL_BOTTOM_MM: Mm = 700;
const DROP_DOWN_RAIL_OFFSET_MM: f64 = 330.0;
/// A wall further than this from the toilet's center line is out of reach.
const MAX_RAIL_REACH_MM: f64 = 520.0;
/// From the wall behind a toilet to the middle of the rail on the wall beside it.
const SIDE_RAIL_OFFSET_MM: f64 = 600.0;
const UPRIGHT_RAIL_SIZE: Size = Size::new(80, 80, 600);
const UPRIGHT_RAIL_BOTTOM_MM: Mm = 900;

/// The item for `pose`. A bath gets a shower over it if `needs_shower` and there is a place for one.
pub(super) fn to_item(site: &BathroomSite, pose: &FixturePose, needs_shower: bool) -> Item {
    let (spec, run) = (&pose.option.spec, pose.option.run);
    let item = Item { size: spec.size, bottom: spec.bottom, ..Item::new(spec.kind, site.room.level.clone()) };
    let mut item = place_against_run(&item, run, pose.along, 0.0);
    let choose_side = |side: f64, left, right| if side < 0.0 { left } else { right };
    let is_walk_in = || {
        spec.size.width >= MIN_WALK_IN_WIDTH_MM && [-1.0, 1.0].into_iter().all(|side| pose.has_wall_at(site, side, 0.0))
    };
    let design = match spec.kind {
        Kind::Shower if spec.is_level_shower() => Some(Design::LevelAccess),
        Kind::Shower if is_walk_in() => Some(choose_side(spec.access_side, Design::WalkInLeft, Design::WalkInRight)),
        Kind::Shower => Some(choose_side(spec.access_side, Design::DoorLeft, Design::DoorRight)),
        Kind::Bathtub if needs_shower => {
            pose.find_shower_end(site).map(|side| choose_side(side, Design::ShowerLeft, Design::ShowerRight))
        }
        _ => None,
    };
    item.shape.style = design.and_then(|design| spec.kind.find_style(design)).unwrap_or_default();
    if spec.is_level_shower() {
        item.name = "Level shower".into();
    }
    if spec.kind.is_wall_mounted() {
        item.host = site.layout.find_wall_at(run, item.at.to_vec2());
    }
    item
}

/// Finds positions on the walls of `site` that are free in `layout`.
pub(super) struct WallHanger<'a> {
    pub site: &'a BathroomSite<'a>,
    pub layout: &'a Layout,
}

impl WallHanger<'_> {
    fn create_item(&self, kind: Kind, size: Size, bottom: Mm) -> Item {
        Item { size, bottom, ..Item::new(kind, self.site.room.level.clone()) }
    }

    /// `item` on `run`, centered at `along`, if the wall is free there.
    fn hang_item(&self, item: &Item, run: &WallRun, along: f64) -> Option<Item> {
        let half_width = f64::from(item.size.width) / 2.0 - 1.0;
        let mut spans = find_free_spans(self.layout, self.site.room, run, item, "").into_iter();
        let mut hung = place_against_run(item, run, along, 0.0);
        hung.host = self.layout.find_wall_at(run, hung.at.to_vec2());
        let is_free = spans.any(|span| span.from <= along - half_width && along + half_width <= span.to);
        (is_free && is_valid_item_pose(self.layout, &Id::default(), &hung)).then_some(hung)
    }

    /// A mirror above `basin`: `existing` if that is owned or a product, and otherwise one made to the basin's width.
    pub fn hang_mirror(&self, basin: &Item, existing: Option<&Item>) -> Option<Item> {
        let run = self.site.room.find_run_behind(basin)?;
        let along = run.to_strip(0.0).to_local(basin.at.to_vec2()).x;
        let bottom = if self.site.profile.turning.is_some() { SEATED_MIRROR_BOTTOM_MM } else { MIRROR_BOTTOM_MM };
        if let Some(mirror) = existing.filter(|mirror| mirror.owned || mirror.product.is_some()) {
            return self.hang_item(&Item { bottom, ..mirror.clone() }, run, along);
        }
        let widths = [basin.size.width, basin.size.width * 2 / 3].map(|width| width.max(MIN_MIRROR_WIDTH_MM) / 10 * 10);
        let mut sizes = widths.into_iter().flat_map(|width| MIRROR_SIZE_MM.map(|height| (width, height)));
        sizes.find_map(|(width, height)| {
            let mut mirror = self.create_item(Kind::Mirror, Size::new(width, MIRROR_DEPTH_MM, height), bottom);
            mirror.shape.style = Kind::Mirror.find_style(Design::Rectangle).unwrap_or_default();
            self.hang_item(&mirror, run, along)
        })
    }

    pub fn hang_wall_cabinet(&self, toilet: &FixturePose) -> Option<Item> {
        let cabinet = self.create_item(Kind::BathroomCabinet, WALL_CABINET_SIZE, WALL_CABINET_BOTTOM_MM);
        self.hang_item(&cabinet, toilet.option.run, toilet.along)
    }

    /// A horizontal rail on the wall within `max_gap` mm of the `side` of `pose`, centered `offset` mm from its back.
    fn hang_side_rail(&self, pose: &FixturePose, side: f64, max_gap: f64, offset: f64) -> Option<Item> {
        let rail = Item::new(Kind::GrabRail, self.site.room.level.clone());
        let point = pose.option.frame.to_plan(pose.along + side * pose.body.half_extents.x, offset);
        let mut facing = self.site.runs.iter().filter(|run| run.get_inward_normal().dot(pose.body.axis) * side < -0.99);
        facing.find_map(|run| {
            let local = run.to_strip(0.0).to_local(point);
            (-1.0..=max_gap).contains(&local.y).then(|| self.hang_item(&rail, run, local.x))?
        })
    }

    /// A rail on each side of a toilet. In a shower, one beside it or behind it, and an upright one.
    pub fn list_grab_rails(&self, pose: &FixturePose) -> Vec<Item> {
        let (run, half_width) = (pose.option.run, pose.body.half_extents.x);
        match pose.get_kind() {
            Kind::Toilet => {
                let mut drop_down = self.create_item(Kind::GrabRail, DROP_DOWN_RAIL_SIZE, DROP_DOWN_RAIL_BOTTOM_MM);
                drop_down.name = "Drop-down grab rail".into();
                let hang_rail = |side: f64| {
                    self.hang_side_rail(pose, side, MAX_RAIL_REACH_MM - half_width, SIDE_RAIL_OFFSET_MM)
                        .or_else(|| self.hang_item(&drop_down, run, pose.along + side * DROP_DOWN_RAIL_OFFSET_MM))
                };
                [-1.0, 1.0].into_iter().filter_map(hang_rail).collect()
            }
            Kind::Shower | Kind::Bathtub => {
                let beside = |side: f64| self.hang_side_rail(pose, side, 50.0, pose.body.half_extents.y);
                let behind =
                    || self.hang_item(&Item::new(Kind::GrabRail, self.site.room.level.clone()), run, pose.along);
                let horizontal = beside(-1.0).or_else(|| beside(1.0)).or_else(behind);
                let upright = self.create_item(Kind::GrabRail, UPRIGHT_RAIL_SIZE, UPRIGHT_RAIL_BOTTOM_MM);
                let mut positions = [-0.7, 0.7].into_iter().map(|fraction| pose.along + fraction * half_width);
                horizontal.into_iter().chain(positions.find_map(|along| self.hang_item(&upright, run, along))).collect()
            }
            _ => Vec::new(),
        }
    }
}
