use alcove_geometry::{labels::format_definite_name, plan::WallRun};
use alcove_protocol::tools::style::{SetFinishes, SetFinishesOutput};
use alcove_scene::{
    Color, CoveringKind, DEFAULT_CEILING_COLOR, DEFAULT_WOODWORK_COLOR, Material, Room, RoomType, SurfaceFinish,
    TileLayout, WallCovering, WallFinish, WallKind, WallSide,
};

use super::finish_names::{parse_color, parse_floor};
use crate::{prelude::*, services::placement::convert_cm_to_mm};

inventory::submit! { ToolDefinition::from_edit::<SetFinishes>(ToolGroup::Furnish) }

/// The listed paint White.
const DEFAULT_COVERING_COLOR: Color = Color(0xf5f3ee);
const DEFAULT_PANELLING_HEIGHT_MM: i32 = 1000;

/// The input, with its names and colors resolved.
struct FinishChange<'a> {
    input: &'a SetFinishes,
    floor: Option<SurfaceFinish>,
    floor_color: Option<Color>,
    wall_color: Option<Color>,
    ceiling_color: Option<Color>,
    covering_color: Option<Color>,
    door_color: Option<Color>,
    skirting_color: Option<Color>,
}

impl<'a> FinishChange<'a> {
    fn from_input(input: &'a SetFinishes) -> Result<Self> {
        let parse =
            |parameter, text: &Option<String>| text.as_deref().map(|text| parse_color(parameter, text)).transpose();
        Ok(Self {
            input,
            floor: input.floor.as_deref().map(parse_floor).transpose()?,
            floor_color: parse("floor_color", &input.floor_color)?,
            wall_color: parse("wall_color", &input.wall_color)?,
            ceiling_color: parse("ceiling_color", &input.ceiling_color)?,
            covering_color: parse("covering_color", &input.covering_color)?,
            door_color: parse("door_color", &input.door_color)?,
            skirting_color: parse("skirting_color", &input.skirting_color)?,
        })
    }

    fn changes_floor(&self) -> bool {
        let input = self.input;
        self.floor.is_some()
            || self.floor_color.is_some()
            || input.floor_direction_deg.is_some()
            || input.floor_tiles.is_some()
    }

    fn changes_covering(&self) -> bool {
        let input = self.input;
        input.covering.is_some()
            || self.covering_color.is_some()
            || input.covering_height_cm.is_some()
            || input.wall_tiles.is_some()
            || input.wallpaper.is_some()
            || input.repeat_cm.is_some()
    }

    fn changes_walls(&self) -> bool {
        self.wall_color.is_some() || self.changes_covering()
    }

    fn apply_to_floor(&self, room: &mut Room) {
        room.floor = self.floor.unwrap_or(room.floor);
        room.floor.color = self.floor_color.unwrap_or(room.floor.color);
        if let Some(degrees) = self.input.floor_direction_deg {
            room.finishes.floor_direction = (degrees.round() as i32).rem_euclid(180);
        }
        if let Some(tiles) = &self.input.floor_tiles {
            room.floor.material = Material::Tile;
            room.finishes.floor_tiles =
                Some(tiles.apply_to(room.finishes.floor_tiles.unwrap_or(TileLayout::FLOOR_DEFAULT)));
        }
    }

    fn apply_to_covering(&self, old: Option<WallCovering>) -> Result<Option<WallCovering>> {
        let input = self.input;
        let parameters = [
            ("wall_tiles", input.wall_tiles.is_some(), CoveringKind::Tiles),
            ("wallpaper", input.wallpaper.is_some(), CoveringKind::Wallpaper),
            ("repeat_cm", input.repeat_cm.is_some(), CoveringKind::Wallpaper),
        ];
        let mut implied = parameters.into_iter().filter(|it| it.1).map(|(parameter, _, kind)| (parameter, kind));
        let kind = input.covering.or(implied.clone().next().map(|it| it.1));
        let kind = kind.or(old.map(|old| old.kind)).unwrap_or(CoveringKind::Paint);
        if let Some((parameter, _)) = implied.find(|it| it.1 != kind) {
            let detail = format!("`{parameter}` does not apply to the covering {}.", kind.as_str());
            return Err(ToolError::invalid(detail, "Leave out one of the two.").with_parameter(parameter));
        }
        let default_height = (kind == CoveringKind::Panelling).then_some(DEFAULT_PANELLING_HEIGHT_MM);
        let new = WallCovering { height: default_height, ..WallCovering::new(kind, DEFAULT_COVERING_COLOR) };
        let mut covering = old.filter(|old| old.kind == kind).unwrap_or(new);
        // With a full-height covering there is no paint for `wall_color` to mean.
        covering.height =
            input.covering_height_cm.map_or(covering.height, |cm| Some(convert_cm_to_mm(cm)).filter(|mm| *mm > 0));
        let wall_color = self.wall_color.filter(|_| covering.height.is_none());
        covering.color = self.covering_color.or(wall_color).unwrap_or(covering.color);
        if let Some(pattern) = input.wallpaper.filter(|pattern| *pattern != covering.pattern) {
            (covering.pattern, covering.repeat) = (pattern, pattern.get_default_repeat());
        }
        covering.repeat = input.repeat_cm.map_or(covering.repeat, convert_cm_to_mm);
        if kind == CoveringKind::Tiles {
            let tiles = covering.tiles.unwrap_or(TileLayout::WALL_DEFAULT);
            covering.tiles = Some(input.wall_tiles.map_or(tiles, |change| change.apply_to(tiles)));
        }
        let is_plain_paint = input.covering == Some(CoveringKind::Paint) && input.covering_height_cm.is_none();
        Ok(Some(covering).filter(|it| kind != CoveringKind::Paint || it.height.is_some() && !is_plain_paint))
    }

    fn apply_to_face(&self, old: WallFinish) -> Result<WallFinish> {
        let is_recolored = self.wall_color.is_some() && old.covering.is_some_and(|covering| covering.height.is_none());
        let covering =
            if self.changes_covering() || is_recolored { self.apply_to_covering(old.covering)? } else { old.covering };
        let lone_color = self.covering_color.filter(|_| covering.is_none());
        Ok(WallFinish { paint: self.wall_color.or(lone_color).unwrap_or(old.paint), covering })
    }
}

/// The wall faces of `room` that `name` selects, or all of them. A wall's id selects only that wall, and an
/// item the wall behind it.
fn list_faces(cx: &ToolContext, room: &Id, name: Option<&str>) -> Result<Vec<(Id, WallSide)>> {
    let Some(shape) = cx.plan.get_room(room) else {
        return name.map_or(Ok(Vec::new()), |_| cx.find_room(room).map(|_| Vec::new()));
    };
    let solid_runs = || shape.runs.iter().filter(|run| run.kind == WallKind::Solid);
    let mut runs: Vec<&WallRun> = solid_runs().filter(|run| name.is_none_or(|name| run.matches_name(name))).collect();
    let described = name.and_then(|name| cx.find_described_wall(shape, name));
    runs.extend(described.map(|wall| wall.run).filter(|run| run.kind == WallKind::Solid));
    if let Some(name) = name.filter(|_| runs.is_empty()) {
        let names = solid_runs().map(|run| (run.name.as_str(), ""));
        return Err(ToolError::not_found("wall of that room", name, names).with_parameter("wall"));
    }
    // As in the other tools, a side with several runs means its longest.
    if name.is_some_and(|name| !cx.home.walls.contains(name.trim())) {
        runs = runs.into_iter().max_by_key(|run| round_to_mm(run.get_length())).into_iter().collect();
    }
    let wall_id = name.map(str::trim).filter(|name| cx.home.walls.contains(name));
    let faces = runs.into_iter().flat_map(|run| cx.plan.list_run_faces(run));
    let mut faces: Vec<_> = faces
        .filter(|face| wall_id.is_none_or(|id| face.wall.id == id))
        .map(|face| (face.wall.id.clone(), face.side))
        .collect();
    faces.sort();
    faces.dedup();
    Ok(faces)
}

fn change_room(cx: &mut ToolContext, id: &Id, change: &FinishChange, is_all_rooms: bool) -> Result<()> {
    let Some(old) = cx.home.rooms.get(id).cloned() else { return Ok(()) };
    let (mut room, wall) = (old.clone(), change.input.wall.as_deref());
    let choose_paint = |new: Option<Color>, old| new.or(old).filter(|color| *color != DEFAULT_WOODWORK_COLOR);
    // A balcony gets an indoor floor or paint only if the call names it.
    if room.purpose != RoomType::Balcony || !is_all_rooms {
        change.apply_to_floor(&mut room);
        room.finishes.door_color = choose_paint(change.door_color, room.finishes.door_color);
        room.finishes.skirting_color = choose_paint(change.skirting_color, room.finishes.skirting_color);
    }
    room.finishes.ceiling =
        change.ceiling_color.or(room.finishes.ceiling).filter(|color| *color != DEFAULT_CEILING_COLOR);
    if change.changes_walls() && wall.is_none() {
        let finish = change.apply_to_face(old.get_wall_finish())?;
        room.walls.color = finish.paint;
        if room.get_wall_finish() != finish {
            (room.walls.material, room.finishes.covering) = (Material::Plaster, finish.covering);
        }
    }
    for (wall_id, side) in list_faces(cx, id, wall)?.into_iter().filter(|_| change.changes_walls()) {
        let Some(record) = cx.home.walls.get(&wall_id) else { continue };
        let finish =
            Some(change.apply_to_face(record.get_finish(side, &old))?).filter(|it| *it != room.get_wall_finish());
        if record.finishes[side as usize] != finish {
            cx.home.walls.get_mut(&wall_id).into_iter().for_each(|record| record.finishes[side as usize] = finish);
        }
    }
    cx.home.rooms.insert(id.clone(), room);
    Ok(())
}

impl EditTool for SetFinishes {
    fn run(self, cx: &mut ToolContext) -> Result<EditResult<SetFinishesOutput>> {
        let is_all_rooms = self.room.trim().eq_ignore_ascii_case("all");
        let ids =
            if is_all_rooms { cx.home.rooms.iter_ids().cloned().collect() } else { vec![cx.find_room_id(&self.room)?] };
        if let Some(wall) = self.wall.as_deref().filter(|_| is_all_rooms) {
            return Err(ToolError::invalid_parameter("wall", "be absent when `room` is all", wall, "Name one room."));
        }
        let change = FinishChange::from_input(&self)?;
        let walls = if self.wall.is_some() { "a wall" } else { "the walls" };
        let surfaces = [
            (change.changes_floor(), "the floor"),
            (change.changes_walls(), walls),
            (change.ceiling_color.is_some(), "the ceiling"),
            (change.door_color.is_some(), "the doors"),
            (change.skirting_color.is_some(), "the skirting"),
        ];
        let surfaces: Vec<_> =
            surfaces.into_iter().filter(|(is_changed, _)| *is_changed).map(|(_, noun)| noun).collect();
        let action = match surfaces[..] {
            [] => {
                let suggestion = "Add `floor`, `floor_color`, `wall_color`, `covering`, `ceiling_color`, `door_color` or `skirting_color`.";
                return Err(ToolError::invalid("The call changes nothing.", suggestion));
            }
            ["the walls"] if !change.changes_covering() => "Painted".into(),
            [only] if !change.changes_covering() && !change.changes_floor() => format!("Painted {only} of"),
            _ => format!("Changed {} of", surfaces.join(" and ").replace("and the ", "and ")),
        };
        ids.iter().try_for_each(|id| change_room(cx, id, &change, is_all_rooms))?;
        let Some((id, room)) = ids.first().filter(|_| !is_all_rooms).and_then(|id| Some((id, cx.home.rooms.get(id)?)))
        else {
            return Ok(EditResult::new(
                format!("{action} every room"),
                SetFinishesOutput::AllRooms { rooms: ids.len() },
            ));
        };
        let face = list_faces(cx, id, self.wall.as_deref())?.into_iter().next().filter(|_| self.wall.is_some());
        let finish = face.and_then(|(wall, side)| Some(cx.home.walls.get(&wall)?.get_finish(side, room)));
        let WallFinish { paint: color, covering } = finish.unwrap_or(room.get_wall_finish());
        let output = SetFinishesOutput::OneRoom {
            room: id.clone(),
            floor: room.floor,
            walls: SurfaceFinish { color, ..room.walls },
            covering: covering.map(|covering| covering.describe(cx.get_display_units())),
        };
        Ok(EditResult::new(format!("{action} {}", format_definite_name(&room.name)), output))
    }
}
