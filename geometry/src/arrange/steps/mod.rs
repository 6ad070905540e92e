//! The steps of furnishing a room. Each generates the groups that could be added to a layout next.

mod armchairs;
mod bed;
mod decor;
mod dining;
mod hanging;
mod lights;
mod rugs;
mod sofa;
mod storage;
mod table_poses;
mod tv;
pub(super) mod wall;
mod window_covers;

use alcove_scene::Kind;
pub(super) use dining::TableLookahead;

use super::{
    context::SearchContext,
    partial_layout::{ItemGroup, PartialLayout},
    specs::{ItemSpec, WARDROBE},
};

/// The base score of a room's bed or sofa, which sets the scale of all scores.
const PRIMARY_ITEM_SCORE: f64 = 100.0;
/// A step with at least this base score is essential: if it places nothing, the result has a note.
pub(super) const ESSENTIAL_SCORE: f64 = 25.0;
/// The number of sizes tried for an item against a wall.
const WALL_CANDIDATE_COUNT: usize = 5;
/// A group is penalized for at most this many direct paths between doorways that cross it.
const MAX_PENALIZED_CROSSINGS: usize = 3;

#[derive(Clone, Copy, Debug)]
pub(super) enum PlacementStep {
    Bed(ItemSpec),
    Lounge {
        sofa: ItemSpec,
        has_tv: bool,
    },
    Armchair,
    /// A pouf, while the living room has too few seats.
    ExtraSeat,
    ReadingCorner,
    /// As `ReadingCorner`, only in a bay.
    BaySeat,
    /// Two armchairs and a table, as the second group of a large room.
    SeatingPair,
    /// Widths of wardrobe in mm.
    ClothesStorage {
        required_width: u32,
        preferred_width: u32,
    },
    CoatStorage,
    /// A table and its base score.
    Dining(ItemSpec, f64),
    /// An item and its base score.
    AgainstWall(ItemSpec, f64),
    /// As `AgainstWall`, if nothing stands in the room yet.
    AgainstWallIfEmpty(ItemSpec, f64),
    /// The existing item at this inventory index, unless another step has used it.
    Existing(usize),
    RugUnder(Kind),
    FreestandingRug(ItemSpec),
    /// The kind already placed, and the kind to add beside it.
    Beside(Kind, Kind),
    /// The kind already placed, and the kind to stand on it.
    OnTop(Kind, Kind),
    /// The kind already placed, and the kind to hang above it.
    Above(Kind, Kind),
    OnEmptyWall(Kind),
    Pendant,
    FloorPlant {
        can_be_tall: bool,
    },
    CornerLamp,
    /// With its index in `RoomFloor::iter_glazing`.
    WindowCover(usize),
    /// Light `index` of the `count` lights of one of `RoomFloor::rooms`.
    RoomLight {
        room_index: usize,
        index: usize,
        count: usize,
    },
}

impl PlacementStep {
    pub fn generate_groups(&self, context: &SearchContext, layout: &PartialLayout) -> Vec<ItemGroup> {
        let mut groups = self.generate_unzoned_groups(context, layout);
        // A table's poses are zoned before they are sampled.
        for group in groups.iter_mut().filter(|_| !matches!(self, Self::Dining(..))) {
            let first = Some(&group.items[0]).filter(|item| item.is_obstacle() && !item.candidate.is_fixed());
            group.score -= first.map_or(0.0, |item| context.floor.get_zoning_penalty(item.candidate.kind, &item.rect));
        }
        groups
    }

    fn generate_unzoned_groups(&self, context: &SearchContext, layout: &PartialLayout) -> Vec<ItemGroup> {
        match *self {
            Self::ExtraSeat => armchairs::generate_extra_seats(context, layout),
            Self::SeatingPair => armchairs::generate_seating_pairs(context, layout),
            Self::ClothesStorage { required_width, preferred_width } => {
                storage::generate_clothes_storage(context, layout, required_width, preferred_width)
            }
            Self::CoatStorage => storage::generate_coat_storage(context, layout),
            Self::AgainstWallIfEmpty(..) if layout.contents.iter_obstacles().next().is_some() => Vec::new(),
            Self::Bed(spec) => bed::generate_beds(context, layout, spec),
            Self::Lounge { sofa, has_tv } => sofa::generate_sofas(context, layout, sofa, has_tv),
            Self::Armchair => armchairs::generate_armchairs(context, layout),
            Self::BaySeat => armchairs::generate_bay_seats(context, layout),
            Self::ReadingCorner => armchairs::generate_reading_corners(context, layout),
            Self::Dining(spec, score) => dining::generate_tables(context, layout, spec, score),
            Self::AgainstWall(spec, score) | Self::AgainstWallIfEmpty(spec, score) => wall::generate_wall_items(
                context,
                layout,
                &context.rank_candidates(layout, spec, WALL_CANDIDATE_COUNT),
                score,
                score >= ESSENTIAL_SCORE,
            ),
            Self::Existing(index) if layout.is_used(index) => Vec::new(),
            Self::Existing(index) => wall::generate_wall_items(
                context,
                layout,
                &[context.inventory.create_candidate(index, 0.0)],
                ESSENTIAL_SCORE,
                true,
            ),
            Self::RugUnder(kind) => rugs::generate_rugs_under_item(context, layout, kind),
            Self::FreestandingRug(spec) => rugs::generate_freestanding_rugs(context, layout, spec),
            Self::Beside(seat, kind) => decor::generate_items_beside_seat(context, layout, seat, kind),
            Self::OnTop(host, kind) => decor::generate_items_on_surface(context, layout, host, kind),
            Self::Above(host, kind) => hanging::generate_decor_above_item(context, layout, host, kind),
            Self::OnEmptyWall(kind) => hanging::generate_decor_on_empty_wall(context, layout, kind),
            Self::Pendant => decor::generate_pendants(context, layout),
            Self::FloorPlant { can_be_tall } => decor::generate_plants(context, layout, can_be_tall),
            Self::CornerLamp => decor::generate_corner_lamps(context, layout),
            Self::WindowCover(index) => {
                let window = context.floor.iter_glazing().nth(index);
                window.map(|window| window_covers::generate_window_covers(context, layout, window)).unwrap_or_default()
            }
            Self::RoomLight { room_index, index, count } => {
                lights::generate_room_lights(context, layout, context.floor.rooms[room_index], (index, count))
            }
        }
    }

    /// For a bed or a sofa, the table among `later_steps` that it must leave floor for.
    pub fn find_later_table(&self, later_steps: &[Self]) -> Option<ItemSpec> {
        later_steps.iter().find_map(|later| match (self, later) {
            (Self::Bed(_) | Self::Lounge { .. }, Self::Dining(spec, _)) => Some(*spec),
            _ => None,
        })
    }

    /// The spec of this step's item, if the step is essential.
    pub fn get_essential_spec(&self) -> Option<ItemSpec> {
        match *self {
            Self::Bed(spec) | Self::Lounge { sofa: spec, .. } => Some(spec),
            Self::Dining(spec, score) | Self::AgainstWall(spec, score) => (score >= ESSENTIAL_SCORE).then_some(spec),
            Self::ClothesStorage { .. } => Some(WARDROBE),
            _ => None,
        }
    }

    /// Whether this step would use an existing large item of `kind`.
    pub fn can_place_kind(&self, kind: Kind) -> bool {
        matches!(self, Self::Lounge { has_tv: true, .. } if kind == Kind::TvBench)
            || self.get_essential_spec().is_some_and(|spec| spec.kind == kind)
    }
}
