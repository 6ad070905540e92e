//! The areas of wall finishes, and the length of skirting. Each face is integrated in vertical strips.

use alcove_scene::{
    CoveringKind, DEFAULT_WOODWORK_COLOR, Material, RateItem, Room, SurfaceFinish, TilePattern, WallCovering,
    WallFinish, WallKind,
    quantities::{MaterialSpec, MeasuredSurface, SurfaceKind},
    round_to_mm,
};
use glam::DVec2;

use super::{
    SurfaceContext,
    fitted_units::{FittedUnit, MAX_WALL_GAP_MM},
    structure::SAME_POSITION_MM,
};
use crate::{
    layout::spans::{WallSpan, subtract_spans},
    plan::{
        CompassDirection, RoomShape, WallRun,
        faces::{SKIRTING_HEIGHT_MM, WallFace},
    },
    primitives::{
        polygon::{compute_signed_area, iter_edges},
        sorting::CompactSort,
    },
};

/// The width of a strip under a sloped ceiling.
const SLOPE_STEP_MM: f64 = 40.0;
/// The width of a strip of a column, whose exposure is tested at each.
const COLUMN_STEP_MM: f64 = 10.0;
const SKIRTING_FINISH: SurfaceFinish = SurfaceFinish { material: Material::Paint, color: DEFAULT_WOODWORK_COLOR };

/// A rectangle on a wall, in mm along its run and above the floor.
struct WallRect {
    along: [f64; 2],
    heights: [f64; 2],
}

fn get_top(room: &RoomShape, run: &WallRun, face: &WallFace, along: f64) -> f64 {
    room.get_ceiling_height(run.get_point_at(along)).min(face.wall.height.into())
}

/// The top edge of `face` from left to right, as offsets along `run` and heights.
pub fn list_top_profile(room: &RoomShape, run: &WallRun, face: &WallFace) -> Vec<DVec2> {
    let step_count = if room.slopes.is_empty() { 1 } else { ((face.to - face.from) / SLOPE_STEP_MM).ceil() as u32 };
    let offsets =
        (0..=step_count).map(|step| face.from + (face.to - face.from) * f64::from(step) / f64::from(step_count));
    offsets.map(|along| DVec2::new(along, get_top(room, run, face, along))).collect()
}

/// The baseline's runs that lie on `run`, each with the offset of its start along `run`.
fn list_baseline_runs<'a>(context: &'a SurfaceContext, run: &WallRun) -> Vec<(&'a RoomShape, &'a WallRun, f64)> {
    let is_collinear = |old: &&WallRun| {
        let is_on_line = |point: DVec2| (point - run.start).dot(run.get_inward_normal()).abs() <= SAME_POSITION_MM;
        old.kind == WallKind::Solid
            && old.get_direction().dot(run.get_direction()) > 0.0
            && is_on_line(old.start)
            && is_on_line(old.end)
    };
    let mut runs = Vec::new();
    for (room, _) in context.iter_baseline_rooms() {
        let collinear = room.runs.iter().filter(is_collinear);
        runs.extend(collinear.map(|old| (room, old, (old.start - run.start).dot(run.get_direction()))));
    }
    runs
}

/// The intervals of `run` that had a finish in the baseline.
fn list_baseline_finishes(context: &SurfaceContext, run: &WallRun) -> Vec<([f64; 2], WallFinish)> {
    let Some(baseline) = context.baseline else { return Vec::new() };
    let mut finishes = Vec::new();
    for (room, old, offset) in list_baseline_runs(context, run) {
        finishes.extend(
            baseline.plan.list_run_faces(old).iter().filter_map(|face| {
                Some(([face.from + offset, face.to + offset], face.get_finish(&baseline.home, room)?))
            }),
        );
    }
    finishes
}

/// The length of `band` that the `rects` at offset `along` cover together.
fn measure_covered<'a>(rects: impl Iterator<Item = &'a WallRect>, along: f64, [bottom, top]: [f64; 2]) -> f64 {
    let crossing = rects.filter(|rect| rect.along[0] < along && along < rect.along[1]);
    let spans = crossing.map(|rect| WallSpan { from: rect.heights[0] - bottom, to: rect.heights[1] - bottom });
    top - bottom - measure_uncovered(top - bottom, spans.collect())
}

/// The part of `0..length` that no span covers.
fn measure_uncovered(length: f64, spans: Vec<WallSpan>) -> f64 {
    subtract_spans(length, spans).iter().map(WallSpan::get_length).sum()
}

fn get_covering_spec(covering: WallCovering, face_height: f64) -> MaterialSpec {
    let (item, material) = match covering.kind {
        CoveringKind::Paint => (RateItem::Paint, Material::Paint),
        CoveringKind::Wallpaper => (RateItem::Wallpaper, Material::Linen),
        CoveringKind::Panelling => (RateItem::Panelling, Material::Boards),
        CoveringKind::Tiles => (RateItem::Tiles, Material::Tile),
    };
    let height = covering.height.unwrap_or(i32::MAX).min(round_to_mm(face_height));
    MaterialSpec {
        tiles: covering.tiles,
        pattern: covering.get_wallpaper_pattern(),
        drop: (item == RateItem::Wallpaper).then_some([height, covering.repeat]),
        is_angled: covering
            .tiles
            .is_some_and(|it| matches!(it.pattern, TilePattern::Diagonal | TilePattern::Herringbone)),
        ..MaterialSpec::new(item, SurfaceKind::Walls, SurfaceFinish { material, color: covering.color })
    }
}

/// The painted and the covered part of one face.
struct FaceAreas {
    finish: WallFinish,
    painted: MeasuredSurface,
    covered: Option<MeasuredSurface>,
}

impl FaceAreas {
    fn new(context: &SurfaceContext, finish: WallFinish, max_height: f64) -> Self {
        let paint = SurfaceFinish { material: Material::Paint, color: finish.paint };
        let painted = context.create_surface(MaterialSpec::new(RateItem::Paint, SurfaceKind::Walls, paint));
        let covered = finish.covering.map(|it| context.create_surface(get_covering_spec(it, max_height)));
        Self { finish, painted, covered }
    }

    /// Adds the strip centered at `along`, except for the bands that `old`, the baseline's finish, already has.
    fn add_strip(
        &mut self,
        along: f64,
        [width, top]: [f64; 2],
        [openings, units]: [&[WallRect]; 2],
        old: Option<WallFinish>,
    ) {
        let add_band = |surface: &mut MeasuredSurface, band: [f64; 2]| {
            let in_openings = measure_covered(openings.iter(), along, band);
            let hidden = measure_covered(openings.iter().chain(units), along, band);
            surface.gross += width * (band[1] - band[0]);
            surface.openings += width * in_openings;
            surface.fitted += width * (hidden - in_openings);
            surface.papered_width += if hidden + 1.0 < band[1] - band[0] { width } else { 0.0 };
        };
        let (finish, paint_bottom) = (self.finish, self.finish.get_paint_bottom().min(top));
        if !old.is_some_and(|old| old.paint == finish.paint && old.get_paint_bottom().min(top) <= paint_bottom) {
            add_band(&mut self.painted, [paint_bottom, top]);
        }
        if let Some(covered) = self.covered.as_mut().filter(|_| old.is_none_or(|old| old.covering != finish.covering)) {
            add_band(covered, [0.0, paint_bottom]);
        }
    }

    fn into_surfaces(self) -> impl Iterator<Item = MeasuredSurface> {
        [self.painted].into_iter().chain(self.covered)
    }
}

fn to_wall_rect(unit: &FittedUnit, run: &WallRun) -> Option<WallRect> {
    Some(WallRect { along: unit.find_span(run)?, heights: [unit.bottom, unit.top] })
}

pub(super) fn measure_walls(context: &SurfaceContext, surfaces: &mut Vec<MeasuredSurface>) {
    let SurfaceContext { home, plan, room, .. } = *context;
    for run in room.runs.iter().filter(|run| run.kind == WallKind::Solid) {
        let to_rect = |gap: &crate::plan::WallRunOpening| {
            let opening = plan.get_opening(&gap.id)?;
            Some(WallRect { along: [gap.from, gap.to], heights: [opening.sill, opening.top].map(f64::from) })
        };
        let openings: Vec<_> = run.openings.iter().filter_map(to_rect).collect();
        let units: Vec<_> = context.units.iter().filter_map(|unit| to_wall_rect(unit, run)).collect();
        let old_finishes = list_baseline_finishes(context, run);
        for face in plan.list_run_faces(run) {
            let Some(finish) = face.get_finish(home, room) else { continue };
            let profile = list_top_profile(room, run, &face);
            let spans =
                openings.iter().chain(&units).map(|rect| rect.along).chain(old_finishes.iter().map(|old| old.0));
            let inner_breaks = spans.flatten().filter(|along| face.from < *along && *along < face.to);
            let mut breaks: Vec<f64> = profile.iter().map(|point| point.x).chain(inner_breaks).collect();
            breaks.sort_compact_by(f64::total_cmp);

            let max_height = profile.iter().map(|point| point.y).fold(0.0, f64::max);
            let mut areas = FaceAreas::new(context, finish, max_height);
            for strip in breaks.windows(2) {
                let along = strip[0].midpoint(strip[1]);
                let old = old_finishes.iter().find(|([from, to], _)| *from <= along && along <= *to).map(|old| old.1);
                areas.add_strip(
                    along,
                    [strip[1] - strip[0], get_top(room, run, &face, along)],
                    [&openings, &units],
                    old,
                );
            }
            surfaces.extend(areas.into_surfaces());
        }
    }
}

/// The exposed faces of the columns and shafts that stand in the room, in its own wall finish.
pub(super) fn measure_columns(context: &SurfaceContext, surfaces: &mut Vec<MeasuredSurface>) {
    let (room, finish) = (context.room, context.record.get_wall_finish());
    for column in context.units.iter().filter(|unit| unit.is_masonry) {
        let mut areas = FaceAreas::new(context, finish, column.top.min(room.ceiling.into()));
        let is_clockwise = compute_signed_area(&column.footprint) > 0.0;
        for [from, to] in iter_edges(&column.footprint) {
            // A run has the room on its right.
            let [start, end] = if is_clockwise { [to, from] } else { [from, to] };
            let (kind, compass) = (WallKind::Solid, CompassDirection::North);
            let (name, walls, openings, neighbors) = Default::default();
            let run = WallRun { name, compass, kind, start, end, walls, openings, neighbors };
            let others = context.units.iter().filter(|unit| !std::ptr::eq(**unit, *column));
            let units: Vec<_> = others.filter_map(|unit| to_wall_rect(unit, &run)).collect();
            let strip_count = (run.get_length() / COLUMN_STEP_MM).ceil();
            let width = run.get_length() / strip_count;
            for along in (0..strip_count as u32).map(|index| (f64::from(index) + 0.5) * width) {
                let [near, far] =
                    [1.0, MAX_WALL_GAP_MM].map(|gap| run.get_point_at(along) + run.get_inward_normal() * gap);
                if room.contains(near) && room.contains(far) {
                    let old = context.iter_baseline_rooms().find(|(old, _)| old.contains(near));
                    let top = room.get_ceiling_height(near).min(column.top);
                    areas.add_strip(along, [width, top], [&[], &units], old.map(|(_, old)| old.get_wall_finish()));
                }
            }
        }
        surfaces.extend(areas.into_surfaces());
    }
}

/// The length of skirting, less the baseline's in each room for which `is_unchanged` holds.
pub(super) fn measure_skirting(context: &SurfaceContext, is_unchanged: &dyn Fn(&Room) -> bool) -> MeasuredSurface {
    let mut surface =
        context.create_surface(MaterialSpec::new(RateItem::Skirting, SurfaceKind::Walls, SKIRTING_FINISH));
    for run in &context.room.runs {
        let mut existing = Vec::new();
        for (baseline, (room, old, offset)) in
            context.baseline.into_iter().cycle().zip(list_baseline_runs(context, run))
        {
            if !baseline.home.rooms.get(&room.id).is_some_and(is_unchanged) {
                continue;
            }
            let spans = baseline.plan.list_skirting_spans(&baseline.home, room, old).into_iter();
            existing.extend(spans.map(|span| span.map(|along| along + offset)));
        }
        let units = context.units.iter().filter(|unit| unit.bottom < SKIRTING_HEIGHT_MM);
        let hidden: Vec<_> = units.filter_map(|unit| unit.find_span(run)).chain(existing.iter().copied()).collect();
        for [from, to] in context.plan.list_skirting_spans(context.home, context.room, run) {
            let [new_length, net_length] = [&existing, &hidden].map(|spans| {
                let shifted = spans.iter().map(|span| WallSpan { from: span[0] - from, to: span[1] - from });
                measure_uncovered(to - from, shifted.collect())
            });
            surface.gross += new_length;
            surface.fitted += new_length - net_length;
        }
    }
    surface
}
