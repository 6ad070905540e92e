//! The elevation of one side of a room: its finishes, its openings, and what is fitted against it.

use alcove_geometry::{
    Plan,
    plan::{RoomShape, WallRun, WallRunOpening},
    primitives::{footprint::compute_footprint, polygon::Bounds, rings::clip_ring},
    renovation::{group_wall_runs, list_top_profile, structure::is_wired},
};
use alcove_scene::{Home, Item, Kind, Mm, OpeningKind, RoomType, WallKind};
use alcove_shapes::{
    building::{compute_tile_budget, list_printed_shapes, split_into_tiles},
    plan::{ColorRole, Contour, Drawing, DrawingLayer, LineStyle},
};
use glam::DVec2;

use super::{
    canvas::{Canvas, FINE, HAIRLINE, Label},
    silhouettes::{project_solids, to_local},
};

/// A shorter side of a room gets no elevation.
const MIN_RUN_MM: f64 = 400.0;
/// An item within this many mm of the wall is drawn on it.
const MAX_ITEM_GAP_MM: f64 = 150.0;
/// An item is drawn on a wall if it stands before this many mm of it.
const MIN_ITEM_OVERLAP_MM: f64 = 60.0;
/// The height above an island that its tap needs.
const ISLAND_HEADROOM_MM: f64 = 400.0;
/// A solid smaller than this on paper, in mm, is left out.
const MIN_SOLID_MM: f64 = 0.5;
/// Paper millimeters for the dimensions and the caption: to the left and above, and to the right and below.
const MARGINS_MM: [DVec2; 2] = [DVec2::new(11.0, 10.0), DVec2::new(11.0, 17.0)];

pub struct WallElevation<'a> {
    room: &'a RoomShape,
    /// The parallel runs that it shows, from left to right. Empty for an island.
    runs: Vec<&'a WallRun>,
    /// Spans all of `runs`, on the line of the longest, or else the back of the island.
    axis: WallRun,
    title: String,
    items: Vec<&'a Item>,
}

fn is_against_run(item: &Item, run: &WallRun) -> bool {
    let footprint: Vec<_> = compute_footprint(item).into_iter().map(|point| to_local(run, point)).collect();
    let Bounds { min, max } = Bounds::from_points(clip_ring(&footprint, &|at| MAX_ITEM_GAP_MM - at.y));
    let is_edge_on = item.kind.is_wall_mounted() && !faces_away_from(item, run);
    !is_edge_on && max.y > 0.0 && max.x.min(run.get_length()) - min.x.max(0.0) >= MIN_ITEM_OVERLAP_MM
}

fn faces_away_from(item: &Item, run: &WallRun) -> bool {
    item.get_front_direction().dot(run.get_inward_normal()) > 0.7
}

/// Each wall of the bathrooms and kitchens, each other wall that has kitchen units, and each island. With
/// `is_every_wall`, all walls.
pub fn list_elevations<'a>(home: &'a Home, room: &'a RoomShape, is_every_wall: bool) -> Vec<WallElevation<'a>> {
    let Some(record) = home.rooms.get(&room.id) else { return Vec::new() };
    let is_in_room = |item: &&Item| item.level == room.level && room.contains(item.at.to_vec2());
    let is_fitted = |item: &&Item| {
        item.kind.is_fixture() || item.kind.is_wall_mounted() && (item.kind == Kind::Mirror || is_wired(item.kind))
    };
    let items: Vec<_> = home.items.values().filter(is_fitted).filter(is_in_room).collect();
    let mut elevations = Vec::new();
    for runs in group_wall_runs(room) {
        let Some(&longest) = runs.iter().max_by_key(|run| run.get_length() as u64) else { continue };
        let [start, end] =
            [runs[0].start, runs[runs.len() - 1].end].map(|at| longest.get_point_at(to_local(longest, at).x));
        let axis = WallRun { start, end, ..longest.clone() };
        let items: Vec<_> = items.iter().copied().filter(|it| runs.iter().any(|run| is_against_run(it, run))).collect();
        let has_units = items.iter().any(|item| item.kind == Kind::Kitchen && faces_away_from(item, &axis));
        let is_needed = is_every_wall || has_units || matches!(record.purpose, RoomType::Kitchen | RoomType::Bathroom);
        if is_needed && axis.get_length() >= MIN_RUN_MM {
            let title = format!("{}, {} wall", record.name, axis.name);
            elevations.push(WallElevation { room, runs, axis, title, items });
        }
    }
    let is_island = |item: &&Item| {
        item.kind == Kind::Kitchen
            && !room
                .runs
                .iter()
                .any(|run| run.kind == WallKind::Solid && is_against_run(item, run) && faces_away_from(item, run))
    };
    for (item, template) in items.iter().copied().filter(is_island).zip(room.runs.iter().cycle()) {
        let half = DVec2::new(item.size.width.into(), item.size.depth.into()) / 2.0;
        let [start, end] = [-half, half * DVec2::new(1.0, -1.0)].map(|corner| item.to_plan(corner));
        let (axis, title) = (WallRun { start, end, ..template.clone() }, format!("{}: {}", record.name, item.name));
        elevations.push(WallElevation { room, runs: Vec::new(), axis, title, items: vec![item] });
    }
    elevations
}

impl WallElevation<'_> {
    /// Plan millimeters, with the floor at y = 0 and up toward -y.
    pub fn compute_bounds(&self, scale: f64) -> Bounds {
        let island = self.items.first().filter(|_| self.runs.is_empty());
        let height = island.map_or(self.room.ceiling.into(), |item| f64::from(item.get_top()) + ISLAND_HEADROOM_MM);
        let (min, max) = (DVec2::NEG_Y * height, DVec2::X * self.axis.get_length());
        Bounds { min: min - MARGINS_MM[0] * scale, max: max + MARGINS_MM[1] * scale }
    }

    /// Draws the finishes of `run`. Returns its greatest height, and the top of a covering that ends below the ceiling.
    fn draw_finishes(&self, canvas: &mut Canvas, home: &Home, plan: &Plan, run: &WallRun) -> (f64, Option<Mm>) {
        let (room, offset) = (self.room, to_local(&self.axis, run.start).x);
        let to_contour = |ring: &[DVec2]| {
            Contour::from_ring(&ring.iter().map(|at| DVec2::new(at.x + offset, -at.y)).collect::<Vec<_>>())
        };
        let (mut outline, mut covering_height, drawing) = (vec![DVec2::ZERO], None, &mut canvas.drawing);
        for face in plan.list_run_faces(run) {
            let Some(finish) = face.get_finish(home, room) else { continue };
            let mut ring = list_top_profile(room, run, &face);
            outline.extend(&ring);
            ring.extend([DVec2::X * face.to, DVec2::X * face.from]);
            drawing.add_path(DrawingLayer::Walls, vec![to_contour(&ring)], Some(ColorRole::Wash(finish.paint)), None);
            let Some(covering) = finish.covering else { continue };
            let covered = clip_ring(&ring, &|at| finish.get_paint_bottom().min(1e6) - at.y);
            drawing.add_path(
                DrawingLayer::Walls,
                vec![to_contour(&covered)],
                Some(ColorRole::Tint(covering.color)),
                HAIRLINE,
            );
            covering_height = covering_height.max(covering.height.filter(|height| *height < room.ceiling));
            if let Some(tiles) = covering.tiles.filter(|tiles| f64::from(tiles.width.min(tiles.height)) >= canvas.scale)
            {
                let pieces = split_into_tiles(&covered, tiles, compute_tile_budget(home))
                    .into_iter()
                    .map(|piece| to_contour(&piece.ring))
                    .collect();
                drawing.add_path(DrawingLayer::Flooring, pieces, None, Some((ColorRole::Faint, LineStyle::Hairline)));
            }
            if covering.get_wallpaper_pattern().is_some() {
                let Bounds { min, max } = Bounds::from_points(covered.iter().copied());
                let get_headroom = |at: DVec2| room.get_ceiling_height(run.get_point_at(at.x)) - at.y;
                let shapes = list_printed_shapes([min, max], covering, compute_tile_budget(home));
                for ring in shapes.iter().map(|(ring, _)| clip_ring(ring, &get_headroom)).filter(|it| !it.is_empty()) {
                    let contours = vec![to_contour(&ring)];
                    drawing.add_path(DrawingLayer::Flooring, contours, Some(ColorRole::Wash(covering.color)), None);
                }
            }
        }
        outline.push(DVec2::X * run.get_length());
        drawing.add_path(DrawingLayer::Walls, vec![to_contour(&outline)], None, FINE);
        (outline.iter().map(|point| point.y).fold(0.0, f64::max), covering_height)
    }

    /// Draws each run, with its length above it, the wall's height on the left, and on the right the height of the
    /// covering or else of the worktop.
    fn draw_walls(&self, canvas: &mut Canvas, home: &Home, plan: &Plan) {
        let (mut height, mut covering_height, length) = (0.0_f64, None, self.axis.get_length());
        for run in &self.runs {
            let heights = self.draw_finishes(canvas, home, plan, run);
            (height, covering_height) = (height.max(heights.0), covering_height.max(heights.1));
        }
        for run in &self.runs {
            let ends = [run.start, run.end].map(|end| DVec2::new(to_local(&self.axis, end).x, -height));
            canvas.add_dimension(ends, DVec2::NEG_Y * 4.0 * canvas.scale);
        }
        if height > 0.0 {
            canvas.add_dimension([DVec2::ZERO, DVec2::NEG_Y * height], DVec2::NEG_X * 5.0 * canvas.scale);
        }
        let has_worktop =
            |item: &&&Item| item.shape.kitchen.iter().flat_map(|run| &run.modules).any(|it| it.kind.has_worktop());
        if let Some(top) = covering_height.or(self.items.iter().find(has_worktop).map(|item| item.get_top())) {
            canvas.add_dimension([0.0, -f64::from(top)].map(|y| DVec2::new(length, y)), DVec2::X * 5.0 * canvas.scale);
        }
    }

    /// The openings of all runs, each with its interval along `axis`.
    fn iter_openings(&self) -> impl Iterator<Item = WallRunOpening> {
        self.runs.iter().flat_map(|run| {
            let offset = to_local(&self.axis, run.start).x;
            run.openings.iter().map(move |gap| WallRunOpening {
                from: gap.from + offset,
                to: gap.to + offset,
                ..gap.clone()
            })
        })
    }

    /// The offsets along the wall that the chain of dimensions under it marks.
    fn list_stations(&self) -> Vec<f64> {
        let run = &self.axis;
        let mut stations = vec![0.0, run.get_length()];
        for item in self.items.iter().filter(|item| item.bottom == 0 || item.kind == Kind::Sink) {
            let get_station =
                |offset: i32| to_local(run, item.to_plan(DVec2::X * f64::from(offset - item.size.width / 2))).x;
            match &item.shape.kitchen {
                _ if !faces_away_from(item, run) => {}
                Some(units) => {
                    stations.extend(units.iter_offsets().map(|it| it.0).chain([item.size.width]).map(get_station))
                }
                // A plumber works from the center line.
                None if matches!(item.kind, Kind::Toilet | Kind::Sink) => {
                    stations.push(get_station(item.size.width / 2))
                }
                None => stations.extend([0, item.size.width].map(get_station)),
            }
        }
        if stations.len() == 2 {
            stations.extend(self.iter_openings().flat_map(|gap| [gap.from, gap.to]));
        }
        stations.retain(|station| (0.0..=run.get_length()).contains(station));
        stations.sort_by(f64::total_cmp);
        stations.dedup_by(|next, previous| *next - *previous < 15.0);
        stations
    }

    pub fn draw(&self, home: &Home, plan: &Plan, scale: f64) -> Drawing {
        let (run, bounds) = (&self.axis, self.compute_bounds(scale));
        let mut canvas = Canvas::new(bounds, scale, home.settings.units);
        self.draw_walls(&mut canvas, home, plan);
        for (gap, opening) in self.iter_openings().filter_map(|gap| plan.get_opening(&gap.id).map(|it| (gap, it))) {
            let [min, max] =
                [(gap.from, opening.top), (gap.to, opening.sill)].map(|(x, y)| DVec2::new(x, -f64::from(y)));
            let fill = if opening.kind == OpeningKind::Window { ColorRole::Glass } else { ColorRole::Paper };
            canvas.drawing.add_path(
                DrawingLayer::Windows,
                vec![Contour::from_rounded_rect(min, max, 0.0)],
                Some(fill),
                FINE,
            );
            // The schedule's width, also where a corner hides a part of the opening.
            let size =
                [opening.get_width(), (opening.top - opening.sill).into()].map(|length| canvas.format_length(length));
            let mut label = Label::new(opening.kind.get_label(), DrawingLayer::Notes);
            label.lines.push(size.join(" × "));
            let center = DVec2::new(min.midpoint(max).x, min.y + 4.0 * scale);
            canvas.add_label(&label, &[center], center);
        }
        let mut solids: Vec<_> = self.items.iter().flat_map(|item| project_solids(item, run)).collect();
        solids.retain(|(_, ring)| {
            Bounds::from_points(ring.iter().copied()).get_size().max_element() >= MIN_SOLID_MM * scale
        });
        solids.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (_, ring) in solids {
            canvas.drawing.add_path(
                DrawingLayer::Fixtures,
                vec![Contour::from_ring(&ring)],
                Some(ColorRole::Paper),
                HAIRLINE,
            );
        }
        let mut lines = crate::system_fonts::wrap_text(&self.title, bounds.get_size().x / scale / 2.5);
        lines.truncate(2);
        let center = DVec2::new(run.get_length() / 2.0, 13.0 * scale);
        canvas.add_label(&Label { lines, has_title: true, ..Label::new("", DrawingLayer::Names) }, &[center], center);
        let stations = self.list_stations();
        for span in stations.windows(2).filter(|_| stations.len() > 2) {
            canvas.add_dimension([span[0], span[1]].map(|x| DVec2::X * x), DVec2::Y * 4.0 * scale);
        }
        canvas.to_drawing()
    }
}
