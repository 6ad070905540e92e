use alcove_geometry::{
    layout::{
        Layout,
        measure::{MeasureTarget, measure_distance},
        spans::{choose_wall_run, find_default_free_spans},
    },
    plan::{RoomShape, WallRun},
};
use alcove_protocol::tools::read::{MeasureDistance, MeasureDistanceOutput, RoomWallSize};
use alcove_scene::{Item, Kind};

use crate::prelude::*;

inventory::submit! { ToolDefinition::from_query::<MeasureDistance>(ToolGroup::Read) }

const MAX_SPAN_LIST_CHARS: usize = 1000;

impl QueryTool for MeasureDistance {
    fn run(self, cx: &ToolContext) -> Result<MeasureDistanceOutput> {
        let layout = cx.get_layout();
        let find_item_room = |reference: &String| cx.plan.find_item_room(&cx.find_item(reference).ok()?.1);
        let implied = [Some(&self.from), self.to.as_ref()].into_iter().flatten().find_map(find_item_room);
        let single_room = cx.plan.rooms.first().filter(|_| cx.plan.rooms.len() == 1);
        let room = self.room.as_deref().map(|room| cx.find_room(room)).transpose()?.or(implied).or(single_room);
        let from = resolve_target(cx, &layout, room, &self.from)?;
        let Some(to) = &self.to else { return Ok(measure_size(cx, &layout, room, &from)) };
        let to = resolve_target(cx, &layout, room, to)?;
        let Some(gap) = measure_distance(&layout, &from, &to) else {
            return Err(ToolError::invalid(
                "Those two are not on one level, or one has no shape.",
                "Measure within one level.",
            ));
        };
        Ok(MeasureDistanceOutput::Distance {
            from: format_target(&from),
            to: format_target(&to),
            distance_cm: Centimeters::from_mm(gap.distance),
            between_cm: gap.ends.map(|end| end.to_array().map(Centimeters::from_mm)),
        })
    }
}

fn resolve_target(
    cx: &ToolContext,
    layout: &Layout,
    room: Option<&RoomShape>,
    reference: &str,
) -> Result<MeasureTarget> {
    let lowercase = reference.trim().to_lowercase();
    let wall = lowercase.trim_start_matches("the ").trim_end_matches(" wall");
    if !["north", "east", "south", "west"].contains(&wall.split('-').next().unwrap_or_default()) {
        return room
            .map_or_else(|| cx.find_object(reference), |room| cx.find_object_in_room(room, reference))
            .map(MeasureTarget::Id);
    }
    let room = room.ok_or_else(|| {
        ToolError::invalid(format!("Every room has a {wall} wall."), "Add `room`.").with_parameter("room")
    })?;
    let run = choose_wall_run(layout, room, wall, &Item::new(Kind::Other, room.level.clone()), "");
    let unknown = || ToolError::not_found("wall of that room", reference, room.runs.iter().map(|run| (&*run.name, "")));
    run.cloned().map(MeasureTarget::Run).ok_or_else(unknown)
}

fn format_target(target: &MeasureTarget) -> String {
    match target {
        MeasureTarget::Id(id) => id.to_string(),
        MeasureTarget::Run(run) => run.name.clone(),
    }
}

fn measure_room_wall(layout: &Layout, room: Option<&RoomShape>, run: &WallRun) -> RoomWallSize {
    let spans = room.map(|room| find_default_free_spans(layout, room, run)).unwrap_or_default();
    let rows = spans.iter().map(|span| [span.from, span.to].map(Centimeters::from_mm));
    let mut size = RoomWallSize {
        wall: run.name.clone(),
        length_cm: Centimeters::from_mm(run.get_length()),
        ..Default::default()
    };
    (size.free_cm, size.more_free_cm) = truncate_rows(&size, rows, MAX_SPAN_LIST_CHARS);
    size
}

fn measure_size(
    cx: &ToolContext,
    layout: &Layout,
    room: Option<&RoomShape>,
    target: &MeasureTarget,
) -> MeasureDistanceOutput {
    let id = match target {
        MeasureTarget::Id(id) => id.clone(),
        MeasureTarget::Run(run) => return MeasureDistanceOutput::RoomWall(measure_room_wall(layout, room, run)),
    };
    match (cx.plan.get_opening(&id), cx.plan.get_wall(&id), cx.plan.get_room(&id)) {
        (Some(opening), ..) => MeasureDistanceOutput::Opening {
            id,
            width_cm: Centimeters::from_mm(opening.get_width()),
            sill_cm: Centimeters::from_mm(opening.sill),
            top_cm: Centimeters::from_mm(opening.top),
        },
        (_, Some(wall), _) => MeasureDistanceOutput::Wall {
            id,
            faces_cm: wall.faces.map(|[from, to]| Centimeters::from_mm(from.distance(to))),
            height_cm: Centimeters::from_mm(wall.height),
        },
        (.., Some(room)) => MeasureDistanceOutput::Room { room: describe_room(cx, room).into() },
        _ => MeasureDistanceOutput::Item { item: describe_placed_item(cx, &id).map(Box::new) },
    }
}
