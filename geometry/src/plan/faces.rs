//! The wall faces that make up one side of a room.

use alcove_scene::{Home, Id, RoomType, WallFinish, WallKind, WallSide};

use super::{OpeningShape, Plan, RoomShape, WallRun, WallShape};
use crate::primitives::sorting::CompactSort;

pub const SKIRTING_HEIGHT_MM: f64 = 90.0;
pub const ARCHITRAVE_WIDTH_MM: f64 = 52.0;
const MIN_PARALLEL_COSINE: f64 = 0.99;

/// The part of a run that belongs to one wall, in mm from the run's start.
#[derive(Clone, Copy, Debug)]
pub struct WallFace<'a> {
    pub wall: &'a WallShape,
    pub side: WallSide,
    pub from: f64,
    pub to: f64,
}

impl Plan {
    /// The faces that cover `run`, in order. The end of a free-standing wall counts as its left face.
    pub fn list_run_faces(&self, run: &WallRun) -> Vec<WallFace<'_>> {
        let (direction, length) = (run.get_direction(), run.get_length());
        let mut faces = Vec::new();
        for wall in run.walls.iter().filter_map(|id| self.get_wall(id)) {
            let [start, end] = wall.line.map(|point| (point - run.start).dot(direction));
            if (end - start).abs() >= wall.line[0].distance(wall.line[1]) * MIN_PARALLEL_COSINE {
                let side = if end > start { WallSide::Right } else { WallSide::Left };
                faces.push(WallFace { wall, side, from: start.min(end).clamp(0.0, length), to: length });
            }
        }
        if faces.is_empty() {
            let wall = run.walls.first().and_then(|id| self.get_wall(id));
            faces.extend(wall.map(|wall| WallFace { wall, side: WallSide::Left, from: 0.0, to: length }));
        }
        faces.sort_compact_by(|a, b| a.from.total_cmp(&b.from));
        for index in 1..faces.len() {
            faces[index - 1].to = faces[index].from;
        }
        faces.first_mut().into_iter().for_each(|first| first.from = 0.0);
        faces.retain(|face| face.to > face.from);
        faces
    }

    /// The intervals of `run` that have a skirting board: those without a doorway or tiles.
    pub fn list_skirting_spans(&self, home: &Home, room: &RoomShape, run: &WallRun) -> Vec<[f64; 2]> {
        let Some(record) = home.rooms.get(&room.id).filter(|_| run.kind == WallKind::Solid) else { return Vec::new() };
        let mut spans: Vec<[f64; 2]> = Vec::new();
        if matches!(record.purpose, RoomType::Balcony | RoomType::Shaft) {
            return spans;
        }
        for face in self.list_run_faces(run) {
            match spans.last_mut() {
                _ if face.get_finish(home, room).is_some_and(|finish| finish.is_tiled()) => {}
                Some(last) if last[1] == face.from => last[1] = face.to,
                _ => spans.push([face.from, face.to]),
            }
        }
        for gap in &run.openings {
            if self.get_opening(&gap.id).is_some_and(|opening| f64::from(opening.sill) < SKIRTING_HEIGHT_MM) {
                for [from, to] in std::mem::take(&mut spans) {
                    spans.extend([[from, to.min(gap.from)], [from.max(gap.to), to]]);
                }
                spans.retain(|[from, to]| to > from);
            }
        }
        spans
    }
}

impl OpeningShape {
    /// Whether the rooms on its left and on its right are indoors.
    pub fn get_indoor_sides(&self, home: &Home) -> [bool; 2] {
        let is_indoors = |id: &Id| home.rooms.get(id).is_some_and(|room| room.purpose != RoomType::Balcony);
        self.rooms.each_ref().map(|id| id.as_ref().is_some_and(is_indoors))
    }

    /// Whether a door's leaves are glass, as those to a balcony are.
    pub fn is_glazed(&self, home: &Home) -> bool {
        self.get_indoor_sides(home) != [true; 2] && !self.entrance && self.rooms.iter().all(Option::is_some)
    }
}

impl WallFace<'_> {
    pub fn get_finish(&self, home: &Home, room: &RoomShape) -> Option<WallFinish> {
        Some(home.walls.get(&self.wall.id)?.get_finish(self.side, home.rooms.get(&room.id)?))
    }
}
