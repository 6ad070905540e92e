//! The set of drawings for a builder: plans, elevations and schedules, on one size of paper.

pub mod canvas;
mod elevations;
mod finishes;
pub mod plans;
mod silhouettes;
mod tables;

use alcove_geometry::{
    Plan,
    kitchen::fit_kitchens,
    primitives::polygon::Bounds,
    renovation::{Baseline, structure::BuildingDifference},
};
use alcove_scene::{Home, Kind, Units};
use alcove_shapes::plan::{
    ColorRole, Contour, Drawing, DrawingLayer, LineStyle, TextPrimitive,
    works::{DEMOLISHED_FILL, NEW_FILL, draw_difference},
};
use canvas::{Canvas, TEXT_MM};
use elevations::WallElevation;
use glam::{DVec2, Vec2Swizzles};
use plans::{CHAIN_MARGIN_MM, LINK_STROKE, LevelView, draw_electrical_symbol};

use crate::{
    ExportError, ExportOptions, ExportScope,
    page_layout::{self, MARGIN_MM, PageLayout, PageSetup, TitleBlock},
    system_fonts::measure_text,
};

/// The scales of elevations, largest first.
const ELEVATION_SCALES: [[f64; 5]; 2] = [[25.0, 50.0, 100.0, 200.0, 1000.0], [24.0, 48.0, 96.0, 192.0, 768.0]];
/// The largest scale is used only if every elevation fits a page with this many rows.
const MIN_ELEVATION_ROWS: f64 = 2.0;

/// A room that fills this fraction of its bounding rectangle is labeled with that rectangle's size.
const MIN_RECTANGLE_FILL: f64 = 0.93;

/// A sample and its meaning. The sample is in paper millimeters about the origin.
type LegendEntry = (Option<Drawing>, &'static str);

/// The pages so far.
struct SheetSet<'a> {
    scope: &'a ExportScope,
    setup: PageSetup,
    pages: Vec<PageLayout>,
}

fn compute_level_bounds(views: &[LevelView]) -> Bounds {
    Bounds::from_points(views.iter().map(|view| view.compute_bounds()).flat_map(|bounds| [bounds.min, bounds.max]))
}

/// The level as it is, and as it stood if `baseline` has it and more than one room is exported.
fn list_views<'a>(
    scope: &'a ExportScope,
    baseline: Option<&'a Baseline>,
    level: &'a alcove_scene::Id,
) -> Vec<LevelView<'a>> {
    let baseline = baseline.filter(|it| scope.room.is_none() && it.home.levels.contains(level));
    let states = [(&scope.home, &scope.plan)].into_iter().chain(baseline.map(|it| (&it.home, &it.plan)));
    states.map(|(home, plan)| LevelView { home, plan, level }).collect()
}

pub fn choose_page_setup(
    scope: &ExportScope,
    baseline: Option<&Baseline>,
    options: &ExportOptions,
) -> Result<PageSetup, ExportError> {
    let sizes = scope.levels.iter().map(|level| compute_level_bounds(&list_views(scope, baseline, level)).get_size());
    page_layout::choose_page_setup(
        sizes.fold(DVec2::ZERO, DVec2::max),
        CHAIN_MARGIN_MM,
        scope.home.settings.units,
        options,
    )
}

fn create_swatch(fill: ColorRole, stroke: Option<(ColorRole, LineStyle)>) -> Option<Drawing> {
    let mut drawing = Drawing::default();
    drawing.add_path(
        DrawingLayer::Notes,
        vec![Contour::from_rounded_rect(DVec2::new(-2.0, -1.0), DVec2::new(2.0, 1.0), 0.0)],
        Some(fill),
        stroke,
    );
    Some(drawing)
}

/// One row in paper millimeters, with its baseline from the origin to the right.
fn draw_legend(entries: Vec<LegendEntry>) -> Drawing {
    let (mut drawing, mut x) = (Drawing::default(), 0.0);
    for (sample, meaning) in entries {
        if let Some(sample) = sample {
            drawing.append(sample.transform(DVec2::new(x + 2.0, -0.8), 0.0));
            x += 5.2;
        }
        let width = measure_text(meaning, false) * TEXT_MM;
        drawing.add_text(DrawingLayer::Notes, TextPrimitive::new(meaning, DVec2::X * (x + width / 2.0), TEXT_MM));
        x += width + 4.0;
    }
    drawing
}

impl SheetSet<'_> {
    fn get_content_size(&self) -> DVec2 {
        page_layout::get_content_size(self.setup.size)
    }

    /// Adds a page whose content area starts at `origin`. Without a `scale`, `drawing` is in paper millimeters.
    fn add_page(
        &mut self,
        drawing: Drawing,
        origin: DVec2,
        subject: &str,
        scale: Option<f64>,
        legend: Vec<LegendEntry>,
        has_north: bool,
    ) {
        let at_scale = scale.map(|scale| format!(" · 1:{scale} on {}", self.setup.paper.as_str())).unwrap_or_default();
        let caption = format!("{}. {subject}{at_scale}", self.pages.len() + 1);
        let block = TitleBlock { caption, legend: draw_legend(legend), has_scale_bar: scale.is_some(), has_north };
        let scale = scale.unwrap_or(1.0);
        self.pages.push(page_layout::add_title_block(
            self.scope,
            drawing,
            block,
            origin - MARGIN_MM * scale,
            self.setup.size,
            scale,
        ));
    }

    fn get_units_entry(&self) -> Option<LegendEntry> {
        (self.scope.home.settings.units == Units::Metric).then_some((None, "Lengths in cm"))
    }

    fn add_plan(
        &mut self,
        views: &[LevelView],
        subject: &str,
        mut legend: Vec<LegendEntry>,
        draw: &dyn Fn(&mut Canvas),
    ) {
        let (scale, center) = (f64::from(self.setup.scale), compute_level_bounds(views).get_center());
        let half = self.get_content_size() * scale / 2.0;
        let mut canvas =
            Canvas::new(Bounds { min: center - half, max: center + half }, scale, self.scope.home.settings.units);
        draw(&mut canvas);
        legend.extend(self.get_units_entry());
        let level = views[0].home.levels.get(views[0].level).map_or("", |level| &level.name);
        self.add_page(canvas.to_drawing(), center - half, &format!("{subject} · {level}"), Some(scale), legend, true);
    }

    /// `views` has the level as it is, and then as it stood. `differences` are the demolition and the new work.
    fn add_level_plans(&mut self, views: &[LevelView], whole: LevelView, differences: &[BuildingDifference; 2]) {
        let view = views[0];
        let draw_general_plan = |canvas: &mut Canvas, view: LevelView| {
            view.draw_room_names(canvas, &|canvas, room| {
                let size = room.measure_size().to_array().map(|length| canvas.format_length(length)).join(" × ");
                [canvas.units.format_area(room.area)]
                    .into_iter()
                    .chain((room.area >= room.measure_size().element_product() * MIN_RECTANGLE_FILL).then_some(size))
                    .collect()
            });
            view.draw_outer_dimensions(canvas);
            view.draw_wall_thicknesses(canvas);
        };
        let (thickness_entry, kept_entry) =
            ((None, "t: wall thickness"), (create_swatch(ColorRole::Wall, None), "Kept"));
        let [demolition, new_work] = [0, 1].map(|index| draw_difference(&differences[index], view.level, index == 0));
        let mut legend = vec![thickness_entry.clone()];
        if let Some(&old) = views.get(1) {
            self.add_plan(views, "Existing plan", legend.clone(), &|canvas| {
                old.draw_building(canvas, false);
                draw_general_plan(canvas, old);
            });
            let demolished =
                (create_swatch(DEMOLISHED_FILL, Some((ColorRole::Demolished, LineStyle::Dashed))), "Taken away");
            self.add_plan(views, "Demolition plan", vec![kept_entry.clone(), demolished], &|canvas| {
                old.draw_building(canvas, false);
                canvas.append(demolition.clone());
                view.draw_new_openings(canvas, &differences[1]);
                old.draw_demolished_lengths(canvas, &differences[0]);
                old.draw_room_names(canvas, &|_, _| Vec::new());
            });
            legend
                .splice(0..0, [kept_entry, (create_swatch(NEW_FILL, Some((ColorRole::New, LineStyle::Fine))), "New")]);
        }
        self.add_plan(views, if views.len() > 1 { "Proposed plan" } else { "Plan" }, legend, &|canvas| {
            view.draw_building(canvas, false);
            canvas.append(if views.len() > 1 { new_work.clone() } else { Drawing::default() });
            view.draw_annotations(canvas);
            draw_general_plan(canvas, view);
        });
        self.add_plan(views, "Doors and windows", vec![(None, "D: door, W: window, O: opening")], &|canvas| {
            view.draw_building(canvas, false);
            view.draw_opening_positions(canvas, whole);
            view.draw_room_names(canvas, &|_, _| Vec::new());
        });
        if view.has_electrical() {
            let symbols = [(Kind::Socket, "Socket"), (Kind::Switch, "Switch"), (Kind::CeilingLight, "Light")];
            let mut legend: Vec<_> = symbols.map(|(kind, name)| (Some(draw_electrical_symbol(kind, 1.2)), name)).into();
            let (mut link, line) = (Drawing::default(), Contour::from_polyline(&[DVec2::X * -2.5, DVec2::X * 2.5]));
            link.add_path(DrawingLayer::Notes, vec![line], None, LINK_STROKE);
            legend.push((Some(link), "Switch to light"));
            legend.push((None, "Numbers are heights to the centre"));
            self.add_plan(views, "Electrical plan", legend, &|canvas| {
                view.draw_furniture_outlines(canvas);
                view.draw_building(canvas, false);
                view.draw_electrical(canvas);
                view.draw_room_names(canvas, &|_, _| Vec::new());
            });
        }
        let legend = vec![(None, "Arrows: laying direction"), (None, "Bands: walls with a finish of their own")];
        self.add_plan(views, "Finishes", legend, &|canvas| {
            view.draw_building(canvas, true);
            view.draw_finishes(canvas);
        });
    }

    /// One long wall does not shrink the others: it goes on turned paper, and failing that to a smaller scale.
    fn add_elevations(&mut self) {
        let (scope, paper) = (self.scope, self.setup.size);
        let (rooms, fitted) = (scope.list_rooms_by_name().into_iter(), fit_kitchens(&scope.home, &scope.plan));
        let mut elevations: Vec<_> =
            rooms.flat_map(|room| elevations::list_elevations(&fitted, room, scope.room.is_some())).collect();
        let scales = ELEVATION_SCALES[scope.home.settings.units as usize];
        let fits = |elevation: &WallElevation, scale: f64, paper: DVec2, row_count: f64| {
            let max_size = page_layout::get_content_size(paper) / DVec2::new(1.0, row_count);
            (elevation.compute_bounds(scale).get_size() / scale).cmple(max_size).all()
        };
        let is_largest_used = elevations.iter().all(|it| fits(it, scales[0], paper, MIN_ELEVATION_ROWS));
        for &scale in &scales[usize::from(!is_largest_used)..] {
            for size in [paper, paper.yx()] {
                let is_last_scale = scale == scales[scales.len() - 1];
                let fitting: Vec<_> =
                    elevations.extract_if(.., |it| is_last_scale || fits(it, scale, size, 1.0)).collect();
                self.setup.size = size;
                self.add_elevation_pages(&fitting, scale);
            }
        }
        self.setup.size = paper;
    }

    fn add_elevation_pages(&mut self, elevations: &[WallElevation], scale: f64) {
        let (scope, size) = (self.scope, self.get_content_size());
        let (mut pages, mut cursor, mut row_height) = (Vec::new(), DVec2::INFINITY, 0.0_f64);
        for elevation in elevations {
            let bounds = elevation.compute_bounds(scale);
            if cursor.x + bounds.get_size().x > size.x * scale {
                (cursor, row_height) = (DVec2::Y * (cursor.y + row_height).min(f64::MAX), 0.0);
            }
            if cursor.y + bounds.get_size().y > size.y * scale {
                pages.push(Drawing::default());
                (cursor, row_height) = (DVec2::ZERO, 0.0);
            }
            let drawing = elevation.draw(&scope.home, &scope.plan, scale).transform(cursor - bounds.min, 0.0);
            pages.last_mut().into_iter().zip([drawing]).for_each(|(page, drawing)| page.append(drawing));
            (cursor.x, row_height) = (cursor.x + bounds.get_size().x, row_height.max(bounds.get_size().y));
        }
        for drawing in pages {
            let legend = [(None, "Toilets and basins are dimensioned to their centres")]
                .into_iter()
                .chain(self.get_units_entry());
            self.add_page(drawing, DVec2::ZERO, "Elevations", Some(scale), legend.collect(), false);
        }
    }
}

/// The pages of the set. `home` and `plan` are the whole home, from which `scope` was filtered.
pub fn layout_sheets(
    scope: &ExportScope,
    home: &Home,
    plan: &Plan,
    options: &ExportOptions,
) -> Result<Vec<PageLayout>, ExportError> {
    let baseline = Baseline::from_home(home);
    let mut set = SheetSet { scope, setup: choose_page_setup(scope, baseline.as_ref(), options)?, pages: Vec::new() };
    let differences = baseline.as_ref().map(|baseline| baseline.compare_with(home, plan)).unwrap_or_default();
    for level in &scope.levels {
        set.add_level_plans(
            &list_views(scope, baseline.as_ref(), level),
            LevelView { home, plan, level },
            &differences,
        );
    }
    set.add_elevations();
    for drawing in
        tables::draw_tables(&tables::list_tables(scope, home, plan, baseline.as_ref()), set.get_content_size())
    {
        set.add_page(drawing, DVec2::ZERO, "Schedules", None, Vec::new(), false);
    }
    Ok(set.pages)
}
