//! The plans of a level for a builder: its building, with one subject's dimensions and labels.

use alcove_geometry::{
    Plan,
    plan::{OpeningShape, RoomShape, WallRun, ceiling::list_stair_footprints},
    primitives::{footprint::compute_footprint, polygon::Bounds},
    renovation::{
        electrical::list_switch_links,
        structure::{BuildingDifference, is_wired},
    },
};
use alcove_scene::{Home, Id, Item, Kind, OpeningKind, RoomType, WallKind};
use alcove_shapes::plan::{self, ColorRole, Contour, Drawing, DrawingLayer, DrawingPrimitive, LineStyle};
use glam::DVec2;

use super::canvas::{Canvas, FINE, Label};
use crate::system_fonts::wrap_text;

/// Paper millimeters from the building to its first and its second chain of dimensions.
const CHAIN_OFFSETS_MM: [f64; 2] = [9.0, 16.0];
/// The paper millimeters that the chains need on each side of the building.
pub const CHAIN_MARGIN_MM: f64 = 21.0;
/// A wall or a gap that is shorter on paper has no room for a label.
const MIN_LABELED_MM: f64 = 4.0;
/// Plan millimeters from a wall's face to the tail of the arrow at the front door.
const ENTRANCE_ARROW_REACH_MM: f64 = 220.0;
/// A shorter gap, in plan millimeters, gets no dimension.
const MIN_DIMENSIONED_MM: f64 = 10.0;
const NOTE_WIDTH_EMS: f64 = 16.0;
const SYMBOL_RADIUS_MM: f64 = 1.2;
/// The line from a switch to its light is an arc, so that it is not taken for a wall. Its center is this many times
/// its chord away.
const LINK_RADIUS_FACTOR: f64 = 1.2;
pub const LINK_STROKE: Option<(ColorRole, LineStyle)> = Some((ColorRole::Text, LineStyle::Dashed));

/// One level of a home.
#[derive(Clone, Copy)]
pub struct LevelView<'a> {
    pub home: &'a Home,
    pub plan: &'a Plan,
    pub level: &'a Id,
}

/// The marks of doors (D1), windows (W1) and plain openings (O1), numbered by level and then from the top left.
pub fn list_opening_tags<'a>(home: &Home, plan: &'a Plan) -> Vec<(String, &'a OpeningShape)> {
    let get_letter = |opening: &OpeningShape| match opening.kind {
        OpeningKind::Window => 'W',
        OpeningKind::Opening => 'O',
        _ => 'D',
    };
    let mut openings: Vec<_> = plan.openings.iter().collect();
    openings.sort_by_key(|opening| {
        let (center, level) = (opening.get_center(), home.levels.get(&opening.level));
        (get_letter(opening), level.map(|level| level.elevation), (center.y / 500.0) as i64, center.x as i64)
    });
    let groups = openings.chunk_by(|a, b| get_letter(a) == get_letter(b));
    groups.flat_map(|group| (1..).zip(group).map(|(number, it)| (format!("{}{number}", get_letter(it)), *it))).collect()
}

/// The room and the run from which `opening` is set out, and its interval along that run.
pub fn find_reference_run<'a>(
    plan: &'a Plan,
    opening: &OpeningShape,
) -> Option<(&'a RoomShape, &'a WallRun, [f64; 2])> {
    let rooms = opening.rooms.iter().flatten().filter_map(|id| plan.get_room(id));
    let runs =
        rooms.filter_map(|room| room.find_opening_run(&opening.id).map(|(run, gap)| (room, run, [gap.from, gap.to])));
    runs.max_by(|a, b| a.0.area.total_cmp(&b.0.area))
}

/// The intervals of `run` that set out `opening`: its whole width, and the gap toward the nearer corner. The gap ends
/// at any opening in between, so that the dimensions of one wall form a chain.
fn list_setting_out_spans(run: &WallRun, opening: &OpeningShape) -> Vec<[f64; 2]> {
    let [first, second] = opening.ends.map(|end| (end - run.start).dot(run.get_direction()));
    let (from, to) = (first.min(second), first.max(second));
    let others = run.openings.iter().filter(|other| other.id != opening.id);
    let gap = match from <= run.get_length() - to {
        true => [others.filter(|other| other.from < from).map(|other| other.to).fold(0.0, f64::max), from],
        false => [to, others.filter(|other| other.to > to).map(|other| other.from).fold(run.get_length(), f64::min)],
    };
    [[from, to], gap].into_iter().filter(|[from, to]| to - from >= MIN_DIMENSIONED_MM).collect()
}

impl<'a> LevelView<'a> {
    pub(super) fn iter_rooms(self) -> impl Iterator<Item = &'a RoomShape> {
        let is_shown =
            move |room: &&RoomShape| self.home.rooms.get(&room.id).is_some_and(|it| it.purpose != RoomType::Shaft);
        self.plan.rooms.iter().filter(move |room| room.level == *self.level).filter(is_shown)
    }

    fn iter_items(self) -> impl Iterator<Item = &'a Item> {
        self.home.items.values().filter(move |item| item.level == *self.level)
    }

    pub fn compute_bounds(self) -> Bounds {
        let walls = self.plan.walls.iter().filter(|wall| wall.level == *self.level);
        let corners = walls.flat_map(|wall| wall.polygon.iter().chain(&wall.line)).copied();
        let annotations = self.home.settings.annotations.iter().filter(|it| it.level == *self.level);
        let points = annotations.flat_map(|it| [it.at, it.to.unwrap_or(it.at)]).map(|point| point.to_vec2());
        let bounds = Bounds::from_points(corners.chain(points).chain(self.iter_items().flat_map(compute_footprint)));
        if bounds.is_empty() { Bounds { min: DVec2::ZERO, max: DVec2::splat(1000.0) } } else { bounds }
    }

    pub fn add_obstacles(self, canvas: &mut Canvas) {
        self.plan
            .walls
            .iter()
            .filter(|wall| wall.level == *self.level && wall.kind != WallKind::Divider)
            .for_each(|wall| canvas.add_wall(&wall.polygon, wall.line));
        let leaves = self.plan.openings.iter().filter(|it| it.level == *self.level).flat_map(|it| &it.leaves);
        for leaf in leaves {
            canvas.add_line_obstacle([leaf.hinge, leaf.open]);
            canvas.add_door_swing(&[leaf.hinge, leaf.closed, leaf.closed + leaf.open - leaf.hinge, leaf.open]);
        }
        for door in self.plan.openings.iter().filter(|it| it.level == *self.level && it.entrance) {
            let reach = door.get_normal() * (door.thickness / 2.0 + ENTRANCE_ARROW_REACH_MM);
            canvas.add_line_obstacle([door.get_center() - reach, door.get_center() + reach]);
        }
        let wells = self.home.find_level_below(self.level).map(|below| list_stair_footprints(self.home, below));
        wells.iter().flatten().for_each(|well| canvas.add_obstacle(well));
        let fixtures = self.iter_items().filter(|item| item.kind.is_fixture());
        fixtures.for_each(|item| canvas.add_obstacle(&compute_footprint(item)));
    }

    /// The walls, openings and fixtures, on floors without a color unless `with_floors`.
    pub fn draw_building(self, canvas: &mut Canvas, with_floors: bool) {
        let mut drawing = plan::draw_building(self.home, self.plan, self.level);
        drawing.primitives.retain(|(layer, primitive)| {
            let is_filled = matches!(primitive, DrawingPrimitive::PathPrimitive(path) if path.fill.is_some());
            with_floors || *layer != DrawingLayer::Flooring && !(*layer == DrawingLayer::Rooms && is_filled)
        });
        drawing.append(plan::draw_items(
            self.iter_items().filter(|it| it.kind.is_fixture() && !is_wired(it.kind)).collect(),
        ));
        canvas.append(drawing);
        self.add_obstacles(canvas);
    }

    /// Each room's name, over the lines that `get_details` gives. The names that fit in their own rooms, turned if
    /// need be, are placed first, so that no other takes their space.
    pub fn draw_room_names(self, canvas: &mut Canvas, get_details: &dyn Fn(&Canvas, &RoomShape) -> Vec<String>) {
        let mut outside_labels = Vec::new();
        for room in self.iter_rooms() {
            let name = self.home.rooms.get(&room.id).map_or("", |record| &record.name);
            let mut lines = wrap_text(name, NOTE_WIDTH_EMS);
            lines.truncate(2);
            lines.extend(get_details(canvas, room));
            let label = Label { lines, has_title: true, ..Label::new("", DrawingLayer::Names) };
            let turned = Label { lines: label.lines.clone(), ..label }.with_direction(DVec2::NEG_Y);
            if ![&label, &turned].iter().any(|it| canvas.add_label_inside(it, room.center, &|at| room.contains(at))) {
                outside_labels.push((label, room.center));
            }
        }
        outside_labels.iter().for_each(|(label, center)| canvas.add_label(label, &[*center], *center));
    }

    /// On each side, a chain of the rooms' inner lengths along the outside walls, and the overall length.
    pub fn draw_outer_dimensions(self, canvas: &mut Canvas) {
        for chain in plan::list_dimension_chains(self.plan, self.level, MIN_LABELED_MM * canvas.scale) {
            let [first, second] = CHAIN_OFFSETS_MM.map(|offset| chain.outward * offset * canvas.scale);
            let to_ends =
                |span: [f64; 2]| span.map(|along| chain.outward.perp() * along + chain.outward * chain.distance);
            chain.runs.iter().for_each(|(_, span)| canvas.add_dimension(to_ends(*span), first));
            canvas.add_dimension(to_ends(chain.overall), second);
        }
    }

    /// The length of each wall that `demolition` takes down.
    pub fn draw_demolished_lengths(self, canvas: &mut Canvas, demolition: &BuildingDifference) {
        for section in demolition.walls.iter().filter(|section| section.wall.level == *self.level) {
            let [start, end] = section.wall.line;
            let direction = (end - start).normalize_or_zero();
            let center = Bounds::from_points(section.polygon.iter().copied()).get_center();
            let face = center + direction.perp() * section.wall.measure_thickness() / 2.0;
            let ends = [-0.5, 0.5].map(|side| face + direction * section.length * side);
            canvas.add_dimension(ends, direction.perp() * 2.5 * canvas.scale);
        }
    }

    /// The holes that `new_work` cuts in existing walls, marked as demolition.
    pub fn draw_new_openings(self, canvas: &mut Canvas, new_work: &BuildingDifference) {
        let openings = new_work.openings.iter().copied().filter(|(_, had_wall)| *had_wall).collect();
        canvas.append(plan::works::draw_difference(
            &BuildingDifference { openings, ..Default::default() },
            self.level,
            true,
        ));
    }

    /// The thickness of each wall, once for each straight line of walls that are alike.
    pub fn draw_wall_thicknesses(self, canvas: &mut Canvas) {
        let mut walls: Vec<_> =
            self.plan.walls.iter().filter(|it| it.level == *self.level && it.kind == WallKind::Solid).collect();
        walls.sort_by_key(|wall| -wall.line[0].distance(wall.line[1]) as i64);
        let mut labeled: Vec<([DVec2; 2], f64)> = Vec::new();
        for wall in walls {
            let ([start, end], thickness) = (wall.line, wall.measure_thickness());
            let direction = (end - start).normalize_or_zero();
            let is_repeated = labeled.iter().any(|(line, other)| {
                (other - thickness).abs() < 5.0
                    && line.iter().all(|point| direction.perp_dot(*point - start).abs() < 30.0)
            });
            if is_repeated || start.distance(end) < MIN_LABELED_MM * canvas.scale {
                continue;
            }
            labeled.push((wall.line, thickness));
            let label = Label::new(format!("t {}", canvas.format_length(thickness)), DrawingLayer::Notes)
                .with_direction(direction);
            let get_center = |fraction: f64, side: usize| {
                let outward = direction.perp() * if side == 0 { -1.0 } else { 1.0 };
                wall.faces[side][0].lerp(wall.faces[side][1], fraction) + outward * 1.9 * canvas.scale
            };
            let is_clear = |fraction: &f64| {
                let mut openings = self.plan.openings.iter().filter(|opening| opening.wall == wall.id);
                openings.all(|it| {
                    it.get_center().distance(start.lerp(end, *fraction)) > it.get_width() / 2.0 + 2.0 * canvas.scale
                })
            };
            let mut fractions: Vec<f64> = [0.5, 0.3, 0.7, 0.15, 0.85].into_iter().filter(is_clear).collect();
            fractions.extend(fractions.is_empty().then_some(0.5));
            let centers: Vec<_> = fractions.iter().flat_map(|at| [get_center(*at, 0), get_center(*at, 1)]).collect();
            canvas.add_label(&label, &centers, start.lerp(end, fractions[0]));
        }
    }

    /// Each opening's mark and width, and its distance from the nearer corner or from the opening in between.
    /// The marks are numbered in `whole`, the level of the whole home.
    pub fn draw_opening_positions(self, canvas: &mut Canvas, whole: LevelView) {
        let mut tags = list_opening_tags(whole.home, whole.plan);
        tags.retain(|(_, opening)| opening.level == *self.level && self.plan.get_opening(&opening.id).is_some());
        for (_, opening) in &tags {
            let Some((_, run, _)) = find_reference_run(self.plan, opening) else { continue };
            let is_outside = opening.rooms.contains(&None);
            let offset = if is_outside { -opening.thickness - 3.0 * canvas.scale } else { 2.5 * canvas.scale };
            for span in list_setting_out_spans(run, opening) {
                canvas.add_dimension(span.map(|along| run.get_point_at(along)), run.get_inward_normal() * offset);
            }
        }
        for (tag, opening) in tags {
            let (center, beside) =
                (opening.get_center(), opening.get_normal() * (opening.thickness / 2.0 + 2.8 * canvas.scale));
            let label = Label { has_title: true, ..Label::new(tag, DrawingLayer::Notes) };
            canvas.add_label(&label, &[center + beside, center - beside], center);
        }
    }

    /// The person's notes and dimensions.
    pub fn draw_annotations(self, canvas: &mut Canvas) {
        for annotation in self.home.settings.annotations.iter().filter(|it| it.level == *self.level) {
            let at = annotation.at.to_vec2();
            if let Some(to) = annotation.to {
                canvas.add_dimension([at, to.to_vec2()], DVec2::ZERO);
                continue;
            }
            let dot = Contour::from_circle(at, 0.4 * canvas.scale);
            canvas.drawing.add_path(DrawingLayer::Notes, vec![dot], Some(ColorRole::Text), None);
            canvas.add_line_obstacle([at - canvas.scale, at + canvas.scale]);
            let label =
                Label { lines: wrap_text(&annotation.text, NOTE_WIDTH_EMS), ..Label::new("", DrawingLayer::Notes) };
            canvas.add_label(&label, &[at], at);
        }
    }

    pub fn has_electrical(self) -> bool {
        self.iter_items().any(|item| is_wired(item.kind))
    }

    /// The outlines of the furniture that the points serve.
    pub fn draw_furniture_outlines(self, canvas: &mut Canvas) {
        let furniture = self.iter_items().filter(|it| !it.kind.is_fixture() && it.bottom == 0 && it.kind != Kind::Rug);
        let outlines = furniture.map(|item| Contour::from_ring(&compute_footprint(item))).collect();
        canvas.drawing.add_path(DrawingLayer::Furniture, outlines, None, Some((ColorRole::Faint, LineStyle::Hairline)));
    }

    /// A symbol for each socket, switch and wired light, with the height of its center if it is on a wall.
    pub fn draw_electrical(self, canvas: &mut Canvas) {
        let radius = SYMBOL_RADIUS_MM * canvas.scale;
        let get_center = |item: &Item| {
            item.at.to_vec2()
                + item.get_front_direction() * if item.kind.is_wall_mounted() { radius * 1.4 } else { 0.0 }
        };
        let draw_link = |ends: [&Item; 2]| {
            let [from, to] = ends.map(get_center);
            let center = from.midpoint(to) + (to - from).perp() * LINK_RADIUS_FACTOR;
            let middle = center + (from.midpoint(to) - center).normalize_or_zero() * center.distance(from);
            (Contour::from_arc(center, from, to), [[from, middle], [middle, to]])
        };
        let links = list_switch_links(self.home, self.plan, self.level).into_iter();
        let links = links.filter(|[from, to]| get_center(from).distance(get_center(to)) > radius);
        let (arcs, chords): (Vec<_>, Vec<_>) = links.map(draw_link).unzip();
        canvas.drawing.add_path(DrawingLayer::Electrical, arcs, None, LINK_STROKE);
        chords.into_iter().flatten().for_each(|chord| canvas.add_line_obstacle(chord));
        for item in self.iter_items().filter(|item| is_wired(item.kind)) {
            canvas.append(draw_electrical_symbol(item.kind, radius).transform(get_center(item), item.angle));
            canvas.add_obstacle(
                &[(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)]
                    .map(|it| get_center(item) + DVec2::from(it) * radius),
            );
        }
        for item in self.iter_items().filter(|item| is_wired(item.kind) && item.kind.is_wall_mounted()) {
            let height = canvas.format_length(f64::from(item.bottom + item.size.height / 2));
            let (center, front) = (get_center(item), item.get_front_direction());
            let centers =
                [front, front.perp(), -front.perp()].map(|it| center + it * DVec2::new(4.4, 3.0) * canvas.scale);
            canvas.add_label(&Label::new(height, DrawingLayer::Electrical), &centers, center);
        }
    }
}

/// The symbols of IEC 60617, about the origin with the wall toward -y.
pub fn draw_electrical_symbol(kind: Kind, radius: f64) -> Drawing {
    let at = |x: f64, y: f64| DVec2::new(x, y) * radius;
    let (body, lines) = match kind {
        Kind::Socket => (
            None,
            vec![
                Contour::from_arc(at(0.0, 0.7), at(-1.0, 0.7), at(0.0, -0.3)),
                Contour::from_arc(at(0.0, 0.7), at(0.0, -0.3), at(1.0, 0.7)),
                Contour::from_polyline(&[at(0.0, -0.3), at(0.0, -1.4)]),
            ],
        ),
        Kind::Switch => (
            Some(Contour::from_circle(at(0.0, -0.6), radius * 0.5)),
            vec![Contour::from_polyline(&[at(0.3, -0.2), at(1.0, 0.8), at(0.5, 1.15)])],
        ),
        _ => (
            Some(Contour::from_circle(DVec2::ZERO, radius)),
            [0.7, -0.7].map(|x| Contour::from_polyline(&[at(x, 0.7), at(-x, -0.7)])).into(),
        ),
    };
    let mut drawing = Drawing::default();
    drawing.add_path(DrawingLayer::Electrical, body.into_iter().collect(), Some(ColorRole::Paper), FINE);
    drawing.add_path(DrawingLayer::Electrical, lines, None, FINE);
    drawing
}
