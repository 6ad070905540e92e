//! Scores the pictures that a level camera can take from one position.

use std::{array, f64::consts::TAU};

use alcove_scene::{Item, Kind};
use glam::DVec2;

use super::survey::{COLUMN_COUNT, ROW_COUNT, Subject, Survey, SurveyCell, get_row_slope};

/// Height over width.
const FRAME_ASPECT: f64 = 9.0 / 16.0;
/// Something nearer than this looms in the foreground.
const LOOMING_DISTANCE_MM: f64 = 1800.0;
/// In a smaller room, in mm², its furniture is always near and cropped, so that counts for less.
const MIN_SPACIOUS_AREA: f64 = 11e6;
/// An item gains nothing by filling more of the frame than this.
const MAX_ITEM_FRACTION: f64 = 0.09;
const MAX_WINDOW_FRACTION: f64 = 0.07;
const MAX_DEPTH_MM: f64 = 5000.0;

/// Something nearer than this at the side of the frame shows as a strip, as a door's jamb does.
const STRIP_DISTANCE_MM: f64 = 1100.0;
/// The fraction of the frame that bare walls and ceiling fill without a penalty.
const MAX_BLANK_FRACTION: f64 = 0.55;

const STRIP_WEIGHT: f64 = 0.9;
const CROPPING_WEIGHT: f64 = 0.7;
const BLANK_WEIGHT: f64 = 1.5;
const OFFSET_WEIGHT: f64 = 1.6;
const LOOMING_WEIGHT: f64 = 7.0;
const DOOR_LEAF_WEIGHT: f64 = 2.0;
const OTHER_ROOM_WEIGHT: f64 = 0.8;
/// A hall has little furniture of its own, so a view into another room costs less, and that room's items keep this
/// fraction of their importance.
const HALL_OTHER_ROOM_WEIGHT: f64 = 0.6;
const HALL_OTHER_ROOM_IMPORTANCE: f64 = 0.6;
const DEPTH_WEIGHT: f64 = 1.3;
const WINDOW_WEIGHT: f64 = 1.5;
const FLOOR_WEIGHT: f64 = 0.8;
/// A hall is photographed along its length, so the distance that the center of the frame sees counts too.
const VISTA_WEIGHT: f64 = 2.5;
/// That center is this many columns to each side.
const VISTA_COLUMN_COUNT: usize = 2;
const TARGET_WEIGHT: f64 = 8.0;
/// For a picture that is square to the walls, and against one that is nearly so, which looks like a mistake.
const SQUARE_BONUS: f64 = 0.04;
const SKEW_PENALTY: f64 = 0.1;

/// How much an item matters to a picture of its room, and whether it should be seen from its front.
fn get_importance(item: &Item) -> (f64, bool) {
    match item.kind {
        Kind::Sofa | Kind::Bed => (3.0, true),
        Kind::Kitchen | Kind::Sink => (2.0, true),
        Kind::DiningTable | Kind::Bathtub | Kind::Cot => (1.6, false),
        Kind::Desk | Kind::Armchair | Kind::Sideboard | Kind::Shelf | Kind::Fireplace | Kind::Piano => (0.9, true),
        Kind::CoffeeTable | Kind::Shower | Kind::Plant | Kind::Rug | Kind::Picture | Kind::Mirror => (0.6, false),
        Kind::Tv | Kind::Toilet | Kind::Wardrobe | Kind::BuiltInWardrobe | Kind::Fridge => (0.2, true),
        Kind::Column | Kind::Shaft | Kind::Socket | Kind::Radiator => (0.0, false),
        kind if kind.is_lamp() => (0.6, false),
        _ => (0.35, false),
    }
}

/// What one position sees all round. Column 0 follows the room's longest wall.
pub struct Outlook<'a> {
    survey: &'a Survey<'a>,
    slopes: [f64; ROW_COUNT],
    columns: Vec<[SurveyCell; ROW_COUNT]>,
    /// For each item, its weight from here and the number of cells that see it.
    items: Vec<(f64, u32)>,
}

impl<'a> Outlook<'a> {
    /// `target` is the index of an item that the picture must show.
    pub fn new(survey: &'a Survey<'a>, at: DVec2, height: f64, target: Option<usize>) -> Self {
        let slopes = array::from_fn(get_row_slope);
        let cast_column = |column| survey.cast_column(at, height, Self::get_direction(survey, column), &slopes);
        let columns: Vec<_> = (0..COLUMN_COUNT).map(cast_column).collect();
        let compute_weight = |(index, (_, item)): (usize, &(_, &Item))| {
            let (importance, has_front) = get_importance(item);
            let facing = item.get_front_direction().dot((at - item.at.to_vec2()).normalize_or_zero());
            let importance = match survey.room.contains(item.at.to_vec2()) {
                _ if target == Some(index) => TARGET_WEIGHT,
                true => importance,
                false if survey.is_hall() => importance * HALL_OTHER_ROOM_IMPORTANCE,
                false => importance * 0.15,
            };
            (importance * if has_front { (0.45 + facing).clamp(0.05, 1.0) } else { 1.0 }, 0)
        };
        let mut items: Vec<_> = survey.items.iter().enumerate().map(compute_weight).collect();
        for cell in columns.iter().flatten() {
            if let Subject::Item(index) = cell.subject {
                items[index].1 += 1;
            }
        }
        Self { survey, slopes, columns, items }
    }

    pub fn get_direction(survey: &Survey, column: usize) -> DVec2 {
        DVec2::from_angle(TAU * column as f64 / COLUMN_COUNT as f64).rotate(survey.room.get_main_axis())
    }

    /// The column nearest to `direction`.
    pub fn find_column(&self, direction: DVec2) -> usize {
        let turns = self.survey.room.get_main_axis().angle_to(direction) / TAU;
        (turns * COLUMN_COUNT as f64).round().rem_euclid(COLUMN_COUNT as f64) as usize % COLUMN_COUNT
    }

    /// The farthest that any row of `column` sees.
    pub fn measure_sight(&self, column: usize) -> f64 {
        self.columns[column].iter().map(|cell| cell.distance).fold(0.0, f64::max)
    }

    /// The mean distance that the columns around `column` see at eye level within the room, as a fraction of `MAX_DEPTH_MM`.
    fn measure_vista(&self, column: usize) -> f64 {
        let row = self.slopes.iter().position(|slope| *slope >= 0.0).unwrap_or(0);
        let columns = (0..=2 * VISTA_COLUMN_COUNT)
            .map(|offset| (column + COLUMN_COUNT + offset - VISTA_COLUMN_COUNT) % COLUMN_COUNT);
        let cells = columns.map(|column| self.columns[column][row]);
        let total: f64 = cells.map(|cell| cell.distance.min(cell.room_exit).min(MAX_DEPTH_MM)).sum();
        total / MAX_DEPTH_MM / (2 * VISTA_COLUMN_COUNT + 1) as f64
    }

    /// Whether `subject` looks like a bare wall from nearby.
    fn is_plain_panel(&self, subject: Subject) -> bool {
        match subject {
            Subject::Item(index) => matches!(self.survey.items[index].1.kind, Kind::Wardrobe | Kind::BuiltInWardrobe),
            subject => subject == Subject::DoorLeaf,
        }
    }

    /// The mean of `compute_looming` over all directions.
    pub fn measure_looming(&self) -> f64 {
        self.columns.iter().flatten().map(compute_looming).sum::<f64>() / (COLUMN_COUNT * ROW_COUNT) as f64
    }

    /// The score of the picture centered on `column`, with a horizontal field of view of `fov_degrees`.
    pub fn score_frame(&self, column: usize, fov_degrees: f64) -> f64 {
        let half_fov = fov_degrees.to_radians() / 2.0;
        let half_width = half_fov.tan();
        let side_count = (half_fov / TAU * COLUMN_COUNT as f64).ceil() as usize;
        let spaciousness = (self.survey.room.area / MIN_SPACIOUS_AREA).min(1.0);
        let is_hall = self.survey.is_hall();
        let other_room_weight = if is_hall { HALL_OTHER_ROOM_WEIGHT } else { OTHER_ROOM_WEIGHT };
        let mut item_areas = vec![(0.0, 0_u32); self.items.len()];
        let [mut total, mut penalty, mut depth, mut window, mut floor, mut blank] = [0.0; 6];
        // The items' weight in the frame, and its moment about the center in half widths.
        let [mut edge_penalty, mut mass, mut moment] = [0.0; 3];
        for offset in 0..=2 * side_count {
            let (sine, cosine) = ((offset as f64 - side_count as f64) * TAU / COLUMN_COUNT as f64).sin_cos();
            let cells = &self.columns[(column + COLUMN_COUNT + offset - side_count) % COLUMN_COUNT];
            let max_slope = half_width * FRAME_ASPECT * cosine;
            let lowest_row = self.slopes.iter().position(|slope| *slope >= -max_slope).unwrap_or(0);
            let lowest_cell = &cells[lowest_row.saturating_sub(1)];
            if matches!(lowest_cell.subject, Subject::Item(index) if self.survey.items[index].1.kind != Kind::Rug) {
                edge_penalty += CROPPING_WEIGHT * spaciousness.powi(2) / (2 * side_count + 1) as f64;
            }
            for (cell, slope) in cells.iter().zip(self.slopes).filter(|(_, slope)| slope.abs() <= max_slope) {
                if offset == 0 || offset == 2 * side_count {
                    let nearness = (1.0 - cell.distance / STRIP_DISTANCE_MM).max(0.0);
                    edge_penalty += STRIP_WEIGHT * nearness.sqrt() / ROW_COUNT as f64;
                }
                let area = (1.0 + slope * slope) / cosine.powi(3);
                total += area;
                depth += area * cell.distance.min(MAX_DEPTH_MM) / MAX_DEPTH_MM * f64::from(cell.is_in_room());
                let is_furniture = matches!(cell.subject, Subject::Item(_));
                let looming = compute_looming(cell) * if is_furniture { spaciousness } else { 1.0 };
                penalty += area * (LOOMING_WEIGHT * looming + other_room_weight * f64::from(!cell.is_in_room()));
                if is_hall && self.is_plain_panel(cell.subject) {
                    blank += area;
                }
                match cell.subject {
                    Subject::Item(index) => {
                        item_areas[index] = (item_areas[index].0 + area, item_areas[index].1 + 1);
                        mass += area * self.items[index].0;
                        moment += area * self.items[index].0 * sine / cosine / half_width;
                    }
                    Subject::Wall | Subject::Ceiling => blank += area,
                    Subject::Window if is_hall || cell.is_in_room() => window += area,
                    Subject::Floor => floor += area,
                    Subject::DoorLeaf => penalty += area * DOOR_LEAF_WEIGHT,
                    _ => {}
                }
            }
        }
        let score_item = |((area, framed_count), (weight, seen_count)): ((f64, u32), &(f64, u32))| {
            let completeness = f64::from(framed_count) / f64::from(*seen_count).max(1.0);
            weight * (area / total).min(MAX_ITEM_FRACTION).sqrt() * completeness * completeness.sqrt()
        };
        let quarter = COLUMN_COUNT / 4;
        let alignment = match (column % quarter).min(quarter - column % quarter) {
            0 => SQUARE_BONUS,
            1..=4 => -SKEW_PENALTY,
            _ => 0.0,
        };
        let offset = moment / mass.max(f64::MIN_POSITIVE);
        let vista = if is_hall { self.measure_vista(column) } else { 0.0 };
        // Furniture is worth less at the side of the frame, and more in a small room, whose walls cost more.
        item_areas.into_iter().zip(&self.items).map(score_item).sum::<f64>()
            * (1.0 - OFFSET_WEIGHT * offset * offset).max(0.1)
            / spaciousness.sqrt().max(0.4)
            + WINDOW_WEIGHT * (window / total).min(MAX_WINDOW_FRACTION).sqrt()
            + FLOOR_WEIGHT * (floor / total).sqrt()
            + (DEPTH_WEIGHT * depth - penalty) / total
            + VISTA_WEIGHT * vista
            + alignment
            - edge_penalty
            - BLANK_WEIGHT * (blank / total - MAX_BLANK_FRACTION).max(0.0)
    }
}

/// From 0 for the floor or anything distant, to 1 at the lens.
fn compute_looming(cell: &SurveyCell) -> f64 {
    let nearness = (1.0 - cell.distance / LOOMING_DISTANCE_MM).max(0.0);
    if matches!(cell.subject, Subject::Floor | Subject::Ceiling) { 0.0 } else { nearness * nearness.sqrt() }
}
