//! Resolves a wall that is described by what is at it or across from it, such as "opposite the window".

use alcove_geometry::{
    layout::window_covering::is_glazed,
    plan::{RoomShape, WallRun},
};
use alcove_scene::{Id, WallKind, round_to_mm};
use glam::DVec2;

use super::{ToolContext, phrases::split_words};

const IGNORED_WORDS: [&str; 8] = ["wall", "with", "behind", "by", "at", "to", "from", "against"];
const OPPOSITE_WORDS: [&str; 3] = ["opposite", "facing", "across"];
/// An opposite wall's normal is within 45° of the reverse of the subject's direction.
const MIN_OPPOSITE_COSINE: f64 = 0.7;

pub struct DescribedWall<'a> {
    pub run: &'a WallRun,
    /// The item or opening that the wall is opposite to.
    pub faced_id: Option<Id>,
}

/// The run of `room` that is most nearly straight ahead of `origin` in `direction`.
fn find_opposite_run(room: &RoomShape, origin: DVec2, direction: DVec2) -> Option<&WallRun> {
    let is_facing =
        |run: &&WallRun| run.kind != WallKind::Divider && -run.get_inward_normal().dot(direction) > MIN_OPPOSITE_COSINE;
    let local_origins = room.runs.iter().filter(is_facing).map(|run| (run, run.to_strip(0.0).to_local(origin)));
    let rank_run = |(run, local): &(&WallRun, DVec2)| {
        [(local.x - local.x.clamp(0.0, run.get_length())).abs(), local.y].map(round_to_mm)
    };
    local_origins.filter(|(_, local)| local.y > 0.0).min_by_key(rank_run).map(|(run, _)| run)
}

fn find_widest_window(cx: &ToolContext, room: &RoomShape) -> Option<Id> {
    let layout = cx.get_layout();
    let openings = room.runs.iter().flat_map(|run| &run.openings);
    let windows = openings.filter(|opening| is_glazed(&layout, room, &opening.id));
    windows.max_by_key(|window| round_to_mm(window.to - window.from)).map(|window| window.id.clone())
}

impl ToolContext<'_> {
    /// Returns `None` if `phrase` is the name of a run of `room`, or describes none.
    pub fn find_described_wall<'a>(&self, room: &'a RoomShape, phrase: &str) -> Option<DescribedWall<'a>> {
        if room.runs.iter().any(|run| run.matches_name(phrase)) {
            return None;
        }
        let mut words = split_words(phrase);
        let is_opposite = words.iter().any(|word| OPPOSITE_WORDS.contains(&word.as_str()));
        words.retain(|word| !IGNORED_WORDS.iter().chain(&OPPOSITE_WORDS).any(|ignored| ignored == word));
        let subject = words.join(" ");
        if ["long", "longest"].contains(&subject.as_str()) && !is_opposite {
            let solid_runs = room.runs.iter().filter(|run| run.kind == WallKind::Solid);
            let run = solid_runs.max_by_key(|run| round_to_mm(run.get_length()))?;
            return Some(DescribedWall { run, faced_id: None });
        }
        let id = match subject.trim_end_matches('s') {
            "window" => find_widest_window(self, room)?,
            _ => self.find_object_in_room(room, &subject).ok()?,
        };
        let (run, origin, direction) = match self.home.items.get(&id) {
            Some(item) if item.level != room.level || !room.contains(item.at.to_vec2()) => return None,
            Some(item) => (room.find_run_behind(item), item.at.to_vec2(), item.get_front_direction()),
            None => room.runs.iter().find_map(|run| {
                let opening = run.openings.iter().find(|opening| opening.id == id)?;
                Some((Some(run), run.get_point_at(opening.from.midpoint(opening.to)), run.get_inward_normal()))
            })?,
        };
        let run = if is_opposite { find_opposite_run(room, origin, direction) } else { run }?;
        Some(DescribedWall { run, faced_id: is_opposite.then_some(id) })
    }
}
