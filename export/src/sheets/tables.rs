//! The schedules of the drawing set, and their layout on pages.

use alcove_geometry::{
    Plan,
    plan::RoomShape,
    renovation::{Baseline, estimate_renovation, measure_surfaces},
};
use alcove_scene::{
    Home, Money, RoomType, WallCovering, WallFinish, WallKind,
    quantities::{ENGINEER_ADVICE, QuantityLine, compute_quantities},
};
use alcove_shapes::{
    palette::finishes::{describe_material, get_paint_name, get_surface_name},
    plan::{ColorRole, Contour, Drawing, DrawingLayer, LineStyle, TextPrimitive},
};
use glam::DVec2;

use super::{
    canvas::round_for_drawing,
    plans::{find_reference_run, list_opening_tags},
};
use crate::{
    ExportScope,
    system_fonts::{measure_text, wrap_text},
};

/// Paper millimeters.
const TEXT_MM: f64 = 2.5;
const LINE_MM: f64 = 3.3;
const TITLE_MM: f64 = 3.8;
const CELL_PADDING_MM: f64 = 0.9;
const MAX_TABLE_WIDTH_MM: f64 = 277.0;
const MAX_CELL_LINES: usize = 12;

pub struct Table {
    title: &'static str,
    /// Each column's heading and its share of the width.
    columns: &'static [(&'static str, f64)],
    rows: Vec<Vec<String>>,
    footnote: Option<String>,
}

fn get_room_name(home: &Home, room: &str) -> String {
    home.rooms.get(room).map(|record| record.name.clone()).unwrap_or_default()
}

fn build_opening_schedule(scope: &ExportScope, home: &Home, plan: &Plan) -> Table {
    let format_length = |length: f64| home.settings.units.format_length(round_for_drawing(length, home.settings.units));
    let tags = list_opening_tags(home, plan).into_iter();
    let rows = tags.filter(|(_, it)| scope.levels.contains(&it.level) && scope.plan.get_opening(&it.id).is_some()).map(
        |(tag, opening)| {
            let position = find_reference_run(plan, opening).map(|(room, run, [from, to])| {
                let (side, distance) =
                    if from <= run.get_length() - to { ("left", from) } else { ("right", run.get_length() - to) };
                format!(
                    "{}, {} wall, {} from the {side} corner",
                    get_room_name(home, &room.id),
                    run.name,
                    format_length(distance)
                )
            });
            let swing = opening.leaves.first().map(|leaf| {
                let room = plan.find_room_at(&opening.level, leaf.open.midpoint(opening.get_center()));
                room.map_or("Outward".into(), |room| get_room_name(home, &room.id))
            });
            let kind = if opening.entrance { "front door" } else { opening.kind.get_label() };
            let sizes =
                [opening.get_width(), (opening.top - opening.sill).into(), opening.sill.into(), opening.thickness];
            [tag, kind.into()]
                .into_iter()
                .chain(sizes.map(format_length))
                .chain([position, swing].map(Option::unwrap_or_default))
                .collect()
        },
    );
    let columns = &[
        ("Mark", 5.0),
        ("Kind", 10.0),
        ("Width", 8.0),
        ("Height", 8.0),
        ("Sill", 8.0),
        ("Wall", 8.0),
        ("Position", 38.0),
        ("Opens into", 15.0),
    ];
    let footnote = Some("Sizes are those of the hole in the wall. Check each on site before ordering.".into());
    Table { title: "Doors and windows", columns, rows: rows.collect(), footnote }
}

fn describe_wall_finish(home: &Home, finish: WallFinish) -> String {
    let paint = format!("paint {}", get_paint_name(finish.paint));
    let describe_covering = |covering: WallCovering| {
        covering.describe(home.settings.units).replace(&covering.color.to_string(), &get_paint_name(covering.color))
    };
    match finish.covering {
        Some(covering) if covering.height.is_some() => {
            format!("{}, then {paint}", describe_covering(covering))
        }
        Some(covering) => describe_covering(covering),
        None => paint,
    }
}

fn build_finish_schedule(home: &Home, plan: &Plan, rooms: &[&RoomShape]) -> Table {
    let to_row = |room: &&RoomShape| {
        let record = home.rooms.get(&room.id).filter(|record| record.purpose != RoomType::Shaft)?;
        let mut floor = get_surface_name(record.floor);
        floor.extend(record.get_floor_tiles().map(|tiles| format!(", {}", tiles.describe(home.settings.units))));
        floor.extend(
            (record.finishes.floor_direction != 0).then(|| format!(", laid at {}°", record.finishes.floor_direction)),
        );
        if record.purpose == RoomType::Balcony {
            return Some(vec![record.name.clone(), floor]);
        }
        let mut walls = vec![describe_wall_finish(home, record.get_wall_finish())];
        for run in room.runs.iter().filter(|run| run.kind == WallKind::Solid) {
            let finishes = plan.list_run_faces(run).into_iter().filter_map(|face| face.get_finish(home, room));
            let own = finishes.filter(|finish| *finish != record.get_wall_finish());
            walls.extend(own.map(|finish| format!("{} wall: {}", run.name, describe_wall_finish(home, finish))));
        }
        walls.dedup();
        for (noun, color) in [("doors", record.finishes.door_color), ("skirting", record.finishes.skirting_color)] {
            walls.extend(color.map(|color| format!("{noun}: paint {}", get_paint_name(color))));
        }
        let ceiling = get_paint_name(record.get_ceiling_color());
        Some(vec![record.name.clone(), floor, walls.join("; "), format!("paint {ceiling}")])
    };
    let columns = &[("Room", 17.0), ("Floor", 25.0), ("Walls", 43.0), ("Ceiling", 15.0)];
    Table { title: "Finishes", columns, rows: rooms.iter().filter_map(to_row).collect(), footnote: None }
}

const QUANTITY_COLUMNS: &[(&str, f64)] =
    &[("Room", 13.0), ("Material", 22.0), ("Buy", 9.0), ("Cost", 9.0), ("Arithmetic", 47.0)];

const FITTING_COLUMNS: &[(&str, f64)] =
    &[("Room", 17.0), ("Part", 38.0), ("Buy", 9.0), ("Cost", 11.0), ("Arithmetic", 25.0)];

fn to_quantity_row(home: &Home, room: String, line: QuantityLine) -> Vec<String> {
    let (material, cost) =
        (describe_material(&line.spec, home.settings.units), line.cost.as_ref().map(Money::to_string));
    vec![room, material, line.format_packs(), cost.unwrap_or_default(), line.arithmetic]
}

fn build_works_schedule(home: &Home, plan: &Plan, baseline: &Baseline) -> Vec<Table> {
    let estimate = estimate_renovation(home, plan, baseline, home.settings.units);
    let total: Vec<_> = estimate.get_total().iter().map(Money::to_string).collect();
    let scope = if estimate.has_labor_cost() { "Estimate in all" } else { "Estimate for materials and fittings" };
    let total = (!total.is_empty()).then(|| format!("{scope}: {}.", total.join(" + ")));
    let total = total.into_iter().chain(estimate.describe_exclusions()).collect::<Vec<_>>().join(" ");
    let advice = estimate.works.iter().any(|task| task.work.needs_engineer).then(|| format!("* {ENGINEER_ADVICE}"));
    let fittings = estimate.fittings.iter().map(|line| {
        let (part, room) = (&line.part, line.room.as_deref().map_or("All".into(), |room| get_room_name(home, room)));
        vec![room, part.name.clone(), part.quantity.to_string(), part.get_cost().to_string(), line.format_arithmetic()]
    });
    let fittings = fittings.collect();
    let works = estimate.works.into_iter().map(|task| {
        vec![task.work.format_title(home) + if task.work.needs_engineer { " *" } else { "" }, task.arithmetic]
    });
    let materials = estimate.materials.into_iter().map(|line| to_quantity_row(home, line.format_rooms(home), line));
    let mut tables = vec![
        Table {
            title: "Works",
            columns: &[("Task", 65.0), ("Quantity and cost", 35.0)],
            rows: works.collect(),
            footnote: advice,
        },
        Table {
            title: "Materials for the works",
            columns: QUANTITY_COLUMNS,
            rows: materials.collect(),
            footnote: None,
        },
        Table { title: "Cabinets and fixtures", columns: FITTING_COLUMNS, rows: fittings, footnote: None },
    ];
    tables.retain(|table| !table.rows.is_empty());
    if let Some(last) = tables.last_mut() {
        last.footnote = Some(last.footnote.take().map_or(total.clone(), |advice| format!("{advice} {total}")));
    }
    tables
}

/// The tables for `scope`. `home` and `plan` are not filtered to it.
pub fn list_tables(scope: &ExportScope, home: &Home, plan: &Plan, baseline: Option<&Baseline>) -> Vec<Table> {
    let (rooms, surfaces) = (scope.list_rooms_by_name(), measure_surfaces(home, plan, None));
    let mut rows = Vec::new();
    for room in &rooms {
        let own: Vec<_> = surfaces.iter().filter(|surface| surface.room == room.id).cloned().collect();
        let lines = compute_quantities(&own, &home.settings, home.settings.units).into_iter();
        rows.extend(lines.map(|line| to_quantity_row(home, get_room_name(home, &room.id), line)));
    }
    let mut tables = vec![build_opening_schedule(scope, home, plan), build_finish_schedule(home, plan, &rooms)];
    tables.extend(
        baseline.filter(|_| scope.is_whole_home).into_iter().flat_map(|it| build_works_schedule(home, plan, it)),
    );
    tables.push(Table {
        title: "Quantities of every surface, by room",
        columns: QUANTITY_COLUMNS,
        rows,
        footnote: Some("For reference: each room as if all of it were renewed, in packs of its own.".into()),
    });
    tables.retain(|table| !table.rows.is_empty());
    tables
}

/// Writes tables down pages, in paper millimeters from the top left of each page's content.
struct TableWriter {
    pages: Vec<Drawing>,
    size: DVec2,
    y: f64,
}

impl TableWriter {
    /// Starts a page if `height` does not fit on this one, and returns whether it did.
    fn reserve_height(&mut self, height: f64) -> bool {
        let is_full = self.pages.is_empty() || self.y + height > self.size.y;
        if is_full {
            self.pages.push(Drawing::default());
            self.y = 0.0;
        }
        is_full
    }

    fn write_text(&mut self, content: &str, left: f64, baseline: f64, size: f64, is_bold: bool) {
        let at = DVec2::new(left + measure_text(content, is_bold) * size / 2.0, baseline);
        let text = TextPrimitive { ink: ColorRole::Text, is_bold, ..TextPrimitive::new(content, at, size) };
        self.pages
            .last_mut()
            .filter(|_| !content.is_empty())
            .into_iter()
            .for_each(|page| page.add_text(DrawingLayer::Notes, text.clone()));
    }

    fn write_row(&mut self, table: &Table, cells: &[String], is_heading: bool) {
        let widths = table.columns.iter().map(|(_, share)| share / 100.0 * self.size.x);
        let cells: Vec<_> =
            cells.iter().zip(widths).map(|(cell, width)| (wrap_text(cell, (width - 2.0) / TEXT_MM), width)).collect();
        let line_count = cells.iter().map(|(lines, _)| lines.len()).max().unwrap_or(1).min(MAX_CELL_LINES);
        let height = line_count as f64 * LINE_MM + 2.0 * CELL_PADDING_MM;
        if self.reserve_height(height) && !is_heading {
            self.write_heading(table);
        }
        let mut left = 0.0;
        for (lines, width) in cells {
            for (index, line) in lines.iter().take(line_count).enumerate() {
                self.write_text(
                    line,
                    left,
                    self.y + CELL_PADDING_MM + (index as f64 + 0.75) * LINE_MM,
                    TEXT_MM,
                    is_heading,
                );
            }
            left += width;
        }
        self.y += height;
        let rule = Contour::from_polyline(&[DVec2::new(0.0, self.y), DVec2::new(self.size.x, self.y)]);
        let stroke =
            if is_heading { (ColorRole::Line, LineStyle::Fine) } else { (ColorRole::Faint, LineStyle::Hairline) };
        self.pages
            .last_mut()
            .into_iter()
            .for_each(|page| page.add_path(DrawingLayer::Notes, vec![rule.clone()], None, Some(stroke)));
    }

    fn write_heading(&mut self, table: &Table) {
        self.write_row(table, &table.columns.iter().map(|(heading, _)| (*heading).into()).collect::<Vec<_>>(), true);
    }
}

/// Pages of at most `size` paper millimeters.
pub fn draw_tables(tables: &[Table], size: DVec2) -> Vec<Drawing> {
    let mut writer =
        TableWriter { pages: Vec::new(), size: size.min(DVec2::new(MAX_TABLE_WIDTH_MM, f64::MAX)), y: 0.0 };
    for table in tables {
        writer.reserve_height(TITLE_MM + 8.0 * LINE_MM);
        writer.y += TITLE_MM + 1.5;
        writer.write_text(table.title, 0.0, writer.y - 1.5, TITLE_MM, true);
        writer.write_heading(table);
        table.rows.iter().for_each(|row| writer.write_row(table, row, false));
        for line in
            table.footnote.iter().flat_map(|footnote| wrap_text(footnote, size.x.min(MAX_TABLE_WIDTH_MM) / TEXT_MM))
        {
            writer.reserve_height(LINE_MM + CELL_PADDING_MM);
            writer.y += LINE_MM + CELL_PADDING_MM;
            writer.write_text(&line, 0.0, writer.y, TEXT_MM, false);
        }
        writer.y += 2.0 * LINE_MM;
    }
    writer.pages
}
