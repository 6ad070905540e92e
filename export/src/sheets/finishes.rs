//! The plan of a level's finishes.

use alcove_geometry::{
    labels::capitalize_first,
    plan::{RoomShape, WallRun},
};
use alcove_scene::{Room, RoomType, WallFinish, WallKind};
use alcove_shapes::{
    building::{find_dominant_direction, get_laying_direction},
    palette::finishes::{get_paint_name, get_surface_name},
    plan::{ColorRole, Contour, DrawingLayer},
};
use glam::DVec2;

use super::{
    canvas::{Canvas, FINE, HAIRLINE, Label},
    plans::LevelView,
};

/// Paper millimeters.
const BAND_WIDTH_MM: f64 = 1.0;
const BAND_LABEL_OFFSET_MM: f64 = 2.8;
const ARROW_HALF_LENGTH_MM: f64 = 3.0;
const ARROW_OFFSET_MM: f64 = 6.5;

/// Such as "Tiles to 120" or "Paint Moss".
fn describe_band(canvas: &Canvas, finish: WallFinish) -> String {
    let Some(covering) = finish.covering else { return format!("Paint {}", get_paint_name(finish.paint)) };
    let height = covering.height.map(|height| format!(" to {}", canvas.format_length(height.into())));
    capitalize_first(covering.kind.as_str()) + &height.unwrap_or_default()
}

impl LevelView<'_> {
    /// Draws a band along each face with a covering or a paint of its own. Returns the longest run of each finish.
    fn draw_bands<'a>(self, canvas: &mut Canvas, room: &'a RoomShape, record: &Room) -> Vec<(WallFinish, &'a WallRun)> {
        let mut longest_runs: Vec<(WallFinish, &WallRun)> = Vec::new();
        for run in room.runs.iter().filter(|run| run.kind == WallKind::Solid && record.purpose != RoomType::Balcony) {
            for face in self.plan.list_run_faces(run) {
                let finish = face.get_finish(self.home, room);
                let Some(finish) = finish.filter(|it| it.covering.is_some() || it.paint != record.walls.color) else {
                    continue;
                };
                let [from, to] = [face.from, face.to].map(|along| run.get_point_at(along));
                let width = run.get_inward_normal() * BAND_WIDTH_MM * canvas.scale;
                let fill = ColorRole::Tint(finish.covering.map_or(finish.paint, |covering| covering.color));
                let band = Contour::from_ring(&[from, to, to + width, from + width]);
                canvas.drawing.add_path(DrawingLayer::Notes, vec![band], Some(fill), HAIRLINE);
                match longest_runs.iter_mut().find(|(other, _)| *other == finish) {
                    Some((_, longest)) if longest.get_length() < run.get_length() => *longest = run,
                    Some(_) => {}
                    None => longest_runs.push((finish, run)),
                }
            }
        }
        longest_runs
    }

    /// Draws the floor's laying direction near the room's center, where it crosses no fixture.
    fn draw_laying_arrow(self, canvas: &mut Canvas, room: &RoomShape, record: &Room) {
        let direction = get_laying_direction(record, find_dominant_direction(self.plan, self.level));
        let along = direction * ARROW_HALF_LENGTH_MM * canvas.scale;
        let mut centers =
            [1.0, -1.0].map(|side| room.center + DVec2::Y * side * ARROW_OFFSET_MM * canvas.scale).into_iter();
        let is_free = |center: &DVec2| {
            let ends = [*center - along, *center + along];
            ends.iter().all(|end| room.contains(*end)) && canvas.is_line_clear(ends)
        };
        let Some(center) = centers.find(is_free) else { return };
        let ([start, end], barb) = ([center - along, center + along], (along * 0.3).rotate(DVec2::new(1.0, 0.6)));
        let arrow = Contour::from_polyline(&[start + barb, start, end, end - barb]);
        canvas.drawing.add_path(DrawingLayer::Notes, vec![arrow], None, FINE);
        canvas.add_line_obstacle([start, end]);
    }

    /// The named bands of the walls' finishes, and each floor's name and laying direction.
    pub fn draw_finishes(self, canvas: &mut Canvas) {
        let mut bands = Vec::new();
        for (room, record) in self.iter_rooms().filter_map(|room| Some((room, self.home.rooms.get(&room.id)?))) {
            bands.extend(self.draw_bands(canvas, room, record).into_iter().map(|band| (room, &record.name, band)));
            self.draw_laying_arrow(canvas, room, record);
        }
        let get_floor = |room: &RoomShape| {
            // The schedule gives the color.
            Some(get_surface_name(self.home.rooms.get(&room.id)?.floor).split(',').next()?.to_owned())
        };
        self.draw_room_names(canvas, &|_, room| get_floor(room).into_iter().collect());
        for (room, room_name, (finish, run)) in bands {
            let (text, inward) = (describe_band(canvas, finish), run.get_inward_normal());
            let create_label = |text: String| Label::new(text, DrawingLayer::Notes).with_direction(run.get_direction());
            let (anchor, offset) = (run.start.midpoint(run.end), BAND_LABEL_OFFSET_MM * canvas.scale);
            let is_beside_band = |point: DVec2| room.contains(point) && (point - anchor).dot(inward) < 2.0 * offset;
            let center = anchor + inward * offset;
            // A label that finds no position beside its band may land in the next room, so it names its own.
            if !canvas.add_label_inside(&create_label(text.clone()), center, &is_beside_band) {
                canvas.add_label(&create_label(format!("{room_name}: {text}")), &[center], anchor);
            }
        }
    }
}
