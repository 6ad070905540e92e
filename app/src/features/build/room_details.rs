//! The Details tab for a room in Build mode.

use std::sync::Arc;

use alcove_geometry::labels;
use alcove_protocol::tools::build::{CeilingSlope, EditWalls, UpdateRoom, WallAction};
use alcove_scene::{Id, Room, Slope, WallKind, to_cm};
use leptos::prelude::*;

use super::{derive_measurement, new_room, remove_record};
use crate::{
    client::use_client,
    features::checks,
    state::use_document,
    widgets::{
        Icon, button, div_container, empty_view, from_wire_name, heading, icon_button, parameter_field, reactive_view,
        section, select_field, size_parameter_field, text_field, text_paragraph, width_and_depth_fields,
    },
};

/// A shorter side is not offered for a slope or a split.
const MIN_SIDE_MM: f64 = 500.0;
const DEFAULT_KNEE_CM: f64 = 100.0;
const DEFAULT_SLOPE_RUN_CM: f64 = 150.0;
const DEFAULT_SPLIT_CM: f64 = 150.0;

#[derive(Clone, Copy)]
struct RoomEditor {
    id: StoredValue<Id>,
    /// The name and the label of each side longer than [`MIN_SIDE_MM`].
    sides: Memo<Vec<(String, String)>>,
}

pub fn room_details(id: Id) -> Vec<AnyView> {
    let (document, id) = (use_document(), StoredValue::new(id));
    let sides = Memo::new(move |_| {
        let plan = document.plan.get();
        let runs = plan.get_room(&id.read_value()).into_iter().flat_map(|room| &room.runs);
        let runs = runs.filter(|run| run.get_length() > MIN_SIDE_MM);
        runs.map(|run| (run.name.clone(), labels::capitalize_first(&run.name.replace('-', " ")))).collect()
    });
    let editor = RoomEditor { id, sides };
    let get_room = move || document.home.read().rooms.get(&id.read_value()).cloned();
    let name = Signal::derive(move || get_room().map(|room| room.name).unwrap_or_default());
    let purpose = Signal::derive(move || new_room::to_wire_name(get_room().map(|room| room.purpose)));
    let header = reactive_view(move || {
        let area =
            document.plan.read().get_room(&id.read_value()).map(|room| document.units.get().format_area(room.area));
        let remove_button = icon_button(Icon::Bin, "Remove the room (Delete)", move || remove_record(&id.get_value()));
        heading(name.get(), area.unwrap_or("Its walls do not close".into()), vec![remove_button])
    });
    let sizes = [0, 1]
        .map(|axis| derive_measurement(move |_, plan| Some(plan.get_room(&id.read_value())?.measure_size()[axis])));
    let ceiling = derive_measurement(move |_, plan| Some(plan.get_room(&id.read_value())?.ceiling.into()));
    let skirting = derive_measurement(move |home, _| Some(home.rooms.get(&id.read_value())?.skirting.into()));
    let resize = move |[width, depth]: [Option<f64>; 2]| {
        editor.update_room(|input| (input.width_cm, input.depth_cm) = (width.map(to_cm), depth.map(to_cm)))
    };
    let [width_field, depth_field] = width_and_depth_fields(sizes, Arc::new(resize));
    let fields = vec![
        select_field("Used as", new_room::list_purpose_options(), purpose, move |purpose| {
            editor.update_room(|input| input.purpose = from_wire_name(&purpose))
        }),
        parameter_field(
            "name",
            text_field("Name", name, move |name| editor.update_room(|input| input.name = Some(name))),
        ),
        width_field,
        depth_field,
        size_parameter_field("Ceiling", "ceiling_cm", ceiling, move |size_cm| {
            editor.update_room(|input| input.ceiling_cm = Some(size_cm))
        }),
        size_parameter_field("Skirting depth", "skirting_cm", skirting, move |size_cm| {
            editor.update_room(|input| input.skirting_cm = Some(size_cm))
        }),
    ];
    vec![
        header,
        div_container("fields two", fields),
        button("block", Some(Icon::Plus), "Add a room next to it", new_room::open_new_room_dialog),
        section("Sloped ceiling", vec![editor.slope_fields()]),
        section("Split or merge", vec![editor.split_controls(), editor.merge_buttons()]),
        checks::room_checks_section(),
    ]
}

impl RoomEditor {
    fn update_room(self, set_parameters: impl FnOnce(&mut UpdateRoom)) {
        let mut input = UpdateRoom { room: self.id.get_value().to_string(), ..Default::default() };
        set_parameters(&mut input);
        use_client().run_tool(&input);
    }

    /// The name of the room's side at the low end of `slope`.
    fn find_slope_side(self, slope: &Slope) -> Option<String> {
        let plan = use_document().plan.get();
        let runs = plan.get_room(&self.id.read_value())?.runs.iter().filter(|run| run.walls.contains(&slope.wall));
        Some(runs.max_by_key(|run| run.get_length() as i64)?.name.clone())
    }

    fn slope_fields(self) -> AnyView {
        let slopes = Memo::new(move |_| {
            let slopes = use_document().home.read().rooms.get(&self.id.read_value()).map(|room| room.slopes.clone());
            let to_input = |slope: &Slope| {
                Some(CeilingSlope {
                    wall: self.find_slope_side(slope)?,
                    knee_cm: to_cm(slope.knee),
                    run_cm: to_cm(slope.run),
                })
            };
            slopes.unwrap_or_default().iter().filter_map(to_input).collect::<Vec<_>>()
        });
        let edit_slopes = move |edit: &dyn Fn(&mut Vec<CeilingSlope>)| {
            let mut edited = slopes.get_untracked();
            edit(&mut edited);
            self.update_room(|input| input.slopes = Some(edited));
        };
        let slope_row = move |index: usize| {
            let get_slope = move || slopes.read().get(index).cloned().unwrap_or_default();
            let edit_slope = move |edit: &dyn Fn(&mut CeilingSlope)| {
                edit_slopes(&|slopes| slopes.get_mut(index).into_iter().for_each(edit))
            };
            let wall = Signal::derive(move || get_slope().wall);
            let [knee, run] =
                [Signal::derive(move || get_slope().knee_cm * 10.0), Signal::derive(move || get_slope().run_cm * 10.0)];
            let fields = vec![
                select_field("Down to the", self.sides.get(), wall, move |wall| {
                    edit_slope(&|slope| slope.wall = wall.clone())
                }),
                icon_button(Icon::Bin, "Remove this slope", move || {
                    edit_slopes(&|slopes| _ = slopes.drain(index..slopes.len().min(index + 1)))
                }),
                size_parameter_field("Height there", "knee_cm", knee, move |size_cm| {
                    edit_slope(&|slope| slope.knee_cm = size_cm)
                }),
                size_parameter_field("Full height after", "run_cm", run, move |size_cm| {
                    edit_slope(&|slope| slope.run_cm = size_cm)
                }),
            ];
            div_container("fields two slope", fields)
        };
        let add_slope = move || {
            let is_free = |side: &String| slopes.read_untracked().iter().all(|slope| slope.wall != *side);
            let side = self.sides.get_untracked().into_iter().map(|(side, _)| side).find(is_free);
            let slope = side.map(|wall| CeilingSlope { wall, knee_cm: DEFAULT_KNEE_CM, run_cm: DEFAULT_SLOPE_RUN_CM });
            edit_slopes(&|slopes| slopes.extend(slope.clone()));
        };
        let slope_count = Memo::new(move |_| slopes.read().len());
        reactive_view(move || {
            let add_button = button("small", Some(Icon::Plus), "Add a slope", add_slope);
            div_container("stack", (0..slope_count.get()).map(slope_row).chain([add_button]).collect())
        })
    }

    fn split_controls(self) -> AnyView {
        let distance_cm = RwSignal::new(DEFAULT_SPLIT_CM);
        reactive_view(move || {
            let sides = self.sides.get();
            let Some(side) = sides.first().map(|(side, _)| RwSignal::new(side.clone())) else { return empty_view() };
            let split_button = |label, kind: WallKind| {
                button("small grow", None, label, move || {
                    use_client().run_tool(&EditWalls {
                        action: WallAction::SplitRoom,
                        room: Some(self.id.get_value().to_string()),
                        wall: Some(side.get_untracked()),
                        length_cm: Some(distance_cm.get_untracked()),
                        kind: Some(kind),
                        ..Default::default()
                    })
                })
            };
            let distance_mm = Signal::derive(move || distance_cm.get() * 10.0);
            let fields = vec![
                size_parameter_field("Leave", "length_cm", distance_mm, move |size_cm| distance_cm.set(size_cm)),
                select_field("From the", sides, side.into(), move |selected| side.set(selected)),
            ];
            let buttons = vec![
                split_button("Split with a wall", WallKind::Solid),
                split_button("With a divider", WallKind::Divider),
            ];
            div_container("stack", vec![div_container("fields two", fields), div_container("row", buttons)])
        })
    }

    fn merge_buttons(self) -> AnyView {
        let document = use_document();
        reactive_view(move || {
            let (home, plan, id) = (document.home.get(), document.plan.get(), self.id.get_value());
            let neighbors = plan.get_room(&id).into_iter().flat_map(|room| &room.runs).flat_map(|run| &run.neighbors);
            let merge_button = |(other, room): (&Id, &Room)| {
                let input = EditWalls {
                    action: WallAction::MergeRooms,
                    room: Some(id.to_string()),
                    with: Some(other.to_string()),
                    ..Default::default()
                };
                let label = format!("Merge with {}", labels::format_definite_name(&room.name));
                button("small quiet", None, &label, move || super::run_wall_removal(&input))
            };
            let rooms = home.rooms.iter().filter(|(other, _)| neighbors.clone().any(|neighbor| neighbor == *other));
            let buttons: Vec<_> = rooms.map(merge_button).collect();
            if buttons.is_empty() {
                text_paragraph("muted", "No room lies next to it.")
            } else {
                div_container("merges", buttons)
            }
        })
    }
}
