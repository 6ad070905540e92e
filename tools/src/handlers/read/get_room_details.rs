use alcove_geometry::{layout::spans::find_default_free_spans, plan::WallRun};
use alcove_protocol::tools::read::{GetRoomDetails, GetRoomDetailsOutput, RoomItemRow, RoomOpeningRow, RoomWallRow};
use alcove_scene::WallKind;

use crate::prelude::*;

inventory::submit! { ToolDefinition::from_query::<GetRoomDetails>(ToolGroup::Read).with_untrusted_output() }

/// A shorter wall is omitted unless it has an opening.
const MIN_WALL_LENGTH_MM: f64 = 300.0;
const MAX_SPANS_PER_WALL: usize = 12;

impl QueryTool for GetRoomDetails {
    fn run(self, cx: &ToolContext) -> Result<GetRoomDetailsOutput> {
        let room = cx.find_room(&self.room)?;
        let layout = cx.get_layout();
        let is_listed = |run: &&WallRun| run.get_length() >= MIN_WALL_LENGTH_MM || !run.openings.is_empty();
        let walls = room.runs.iter().filter(is_listed).map(|run| {
            let spans = find_default_free_spans(&layout, room, run).into_iter().take(MAX_SPANS_PER_WALL);
            let is_open = run.kind != WallKind::Solid;
            RoomWallRow {
                wall: run.name.clone(),
                length_cm: Centimeters::from_mm(run.get_length()),
                free_cm: spans.map(|span| [span.from, span.to].map(Centimeters::from_mm)).collect(),
                kind: is_open.then_some(run.kind),
                to: is_open.then(|| run.neighbors.first().cloned()),
            }
        });
        let run_openings = room.runs.iter().flat_map(|run| run.openings.iter().map(move |opening| (run, opening)));
        let openings = run_openings.filter_map(|(run, opening)| {
            let shape = cx.plan.get_opening(&opening.id)?;
            let adjacent_room = shape.rooms.iter().flatten().find(|other| **other != room.id).cloned();
            Some(RoomOpeningRow {
                id: shape.id.clone(),
                wall: run.name.clone(),
                from_cm: Centimeters::from_mm(opening.from),
                width_cm: Centimeters::from_mm(shape.get_width()),
                to: shape
                    .kind
                    .is_passable()
                    .then(|| if shape.entrance { Some("entrance".into()) } else { adjacent_room }),
                sill_cm: (!shape.kind.is_passable()).then(|| Centimeters::from_mm(shape.sill)),
            })
        });
        let inside =
            cx.home.items.iter().filter(|(_, item)| item.level == room.level && room.contains(item.at.to_vec2()));
        let items = inside.map(|(id, item)| RoomItemRow {
            id: id.clone(),
            size_cm: [item.size.width, item.size.depth].map(Centimeters::from_mm),
            wall: room.find_run_behind(item).map(|run| run.name.clone()),
        });
        let record = cx.home.rooms.get(&room.id);
        let details = RoomDetails {
            floor: record.map(|record| record.floor),
            wall_color: record.map(|record| record.walls.color),
            ceiling_cm: Some(Centimeters::from_mm(room.ceiling)),
            ..describe_room(cx, room)
        };
        let output = GetRoomDetailsOutput { room: details, ..Default::default() };
        let mut pager = Pager::new(&output, self.cursor);
        Ok(GetRoomDetailsOutput {
            walls: pager.take_rows(walls),
            openings: pager.take_rows(openings),
            items: pager.take_rows(items),
            next_page: pager.into_next_page(),
            ..output
        })
    }
}
