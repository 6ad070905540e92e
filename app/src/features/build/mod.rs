//! Build mode: drawing and dragging walls, and the panels that go with it.
//!
//! A gesture shows a draft made by the same function that its tool calls, and is committed by one call when it ends.

mod backdrop;
mod bar;
mod dimensions;
mod dragging;
mod drawing;
mod levels;
mod new_room;
mod opening_details;
mod panel;
mod room_details;
mod wall_details;

use std::sync::Arc;

use alcove_geometry::{Plan, walls::SnappedPoint};
use alcove_protocol::{
    messages::EditorMode,
    tools::build::{EditWalls, RemoveOpening, UpdateRoom, WallAction},
};
use alcove_scene::{Home, Id, OpeningKind, WallKind};
pub use backdrop::{render_grid_svg, render_underlay_svg};
pub use bar::drawing_bar;
use glam::DVec2;
use leptos::{prelude::*, task::spawn_local};
pub use new_room::{list_purpose_options, open_new_room_dialog, to_wire_name};
pub use panel::build_panel;

use crate::{
    client::{CallRequest, SuccessHandler, use_client},
    context::use_feature_state,
    gestures::use_gestures,
    state::{UiAction, use_display, use_document, use_editor, use_ui},
    viewport::marks_layer,
    widgets::{Icon, div_container, empty_view, reactive_view},
};

/// The pointer's snapping distance.
const SNAP_DISTANCE_PX: f64 = 10.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum BuildTool {
    #[default]
    Select,
    Room(RoomOutlineKind),
    Walls(WallKind),
    Opening(OpeningKind),
    /// Marking a known length on the picture to trace.
    Scale,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RoomOutlineKind {
    Rectangle,
    LShape,
    Balcony,
}

/// The state of Build mode's active tool.
#[derive(Clone, Copy, Default)]
pub struct BuildState {
    tool: RwSignal<BuildTool>,
    /// The points placed so far.
    path: RwSignal<Vec<DVec2>>,
    /// The snapped position of the next point.
    next_point: RwSignal<Option<SnappedPoint>>,
    /// Why the gesture would fail if it ended here.
    error: RwSignal<Option<String>>,
    /// The room and the name of the side whose length is being typed.
    edited_side: RwSignal<Option<(Id, String)>>,
    /// Whether a finished gesture awaits the reply.
    is_committing: RwSignal<bool>,
}

fn use_build_state() -> BuildState {
    use_feature_state(BuildState::default)
}

impl BuildState {
    fn reset(self) {
        let display = use_display();
        self.path.set(Vec::new());
        self.next_point.set(None);
        self.error.set(None);
        if display.draft.read_untracked().is_some() {
            display.draft.set(None);
        }
    }
}

fn select_tool(tool: BuildTool) {
    let (editor, builder) = (use_editor(), use_build_state());
    builder.reset();
    builder.tool.set(tool);
    if tool != BuildTool::Select {
        editor.select(Vec::new());
        editor.view.set(alcove_protocol::messages::ViewKind::Plan);
        use_ui().panels.is_sheet_open.set(false);
    }
}

/// Draws Build mode's marks and registers its pointer tool, while the mode is active.
pub fn build_overlay() -> AnyView {
    let editor = use_editor();
    let is_building = Memo::new(move |_| editor.mode.get() == EditorMode::Build && !use_document().read_only);
    let active = move || {
        let drag = RwSignal::new(None);
        let press = StoredValue::default();
        use_gestures().register_pointer_tool(move |pointer| match use_build_state().tool.get_untracked() {
            BuildTool::Select => {
                dimensions::handle_dimension_click(pointer) || dragging::handle_drag_event(drag, pointer)
            }
            _ => drawing::handle_drawing_event(press, pointer),
        });
        let drawn = marks_layer(move || {
            [dimensions::build_dimension_marks(), dragging::build_corner_marks(drag), drawing::build_drawing_marks()]
                .concat()
        });
        div_container("building", vec![drawn, dimensions::wall_length_field()])
    };
    Effect::new(move || {
        is_building.track();
        editor.level.track();
        select_tool(BuildTool::Select);
    });
    reactive_view(move || if is_building.get() { untrack(active) } else { empty_view() })
}

/// The Details tab for a selected wall, opening or room.
pub fn structure_details(id: &Id) -> AnyView {
    let home = use_document().home.get_untracked();
    let view = match () {
        _ if home.walls.contains(id) => wall_details::wall_details,
        _ if home.openings.contains(id) => opening_details::opening_details,
        _ => room_details::room_details,
    };
    div_container("details", view(id.clone()))
}

pub fn list_build_actions() -> Vec<UiAction> {
    let editor = use_editor();
    if editor.mode.get() != EditorMode::Build {
        return Vec::new();
    }
    let pick = |(tool, icon, label, key): (BuildTool, Icon, &str, &'static str)| {
        UiAction::new(&format!("Build tool: {label}"), icon, move || select_tool(tool)).with_shortcut(key)
    };
    let mut actions: Vec<_> = panel::DRAWING_TOOLS.into_iter().map(pick).collect();
    actions.push(UiAction::new("Add a room from its measurements", Icon::Ruler, open_new_room_dialog));
    if let [id] = &editor.selection.get()[..] {
        let id = id.clone();
        actions
            .push(UiAction::new("Remove the selection", Icon::Bin, move || remove_record(&id)).with_shortcut("Delete"));
    }
    actions
}

fn remove_record(id: &Id) {
    let client = use_client();
    let home = use_document().home.get_untracked();
    match () {
        _ if home.walls.contains(id) => run_wall_removal(&create_wall_edit(WallAction::Remove, id)),
        _ if home.openings.contains(id) => client.run_tool(&RemoveOpening { opening: id.to_string() }),
        _ => client.run_tool(&UpdateRoom { room: id.to_string(), remove: Some(true), ..Default::default() }),
    }
}

/// The input of `edit_walls` for `action` on `wall`, which is a wall's id or the name of a room's side.
fn create_wall_edit(action: WallAction, wall: &str) -> EditWalls {
    EditWalls { action, wall: Some(wall.into()), ..Default::default() }
}

/// The current level's id, as a tool's `level` parameter.
fn get_level_parameter() -> Option<String> {
    Some(use_editor().level.get_untracked().to_string())
}

fn show_draft(home: Home) {
    let plan = Plan::from_home(&home);
    use_display().draft.set(Some((Arc::new(home), Arc::new(plan))));
}

/// Sends the call that ends a gesture. The gesture's draft stays on screen until the reply.
fn commit_gesture(request: CallRequest, on_success: SuccessHandler) {
    let (display, builder) = (use_display(), use_build_state());
    let (shown, pending) = (display.draft.get_untracked(), use_client().send_request(request));
    builder.is_committing.set(true);
    spawn_local(async move {
        let result = pending.await;
        builder.is_committing.try_set(false);
        let is_same_draft =
            |now: &(Arc<Home>, Arc<Plan>)| shown.as_ref().is_some_and(|shown| Arc::ptr_eq(&shown.0, &now.0));
        if display.draft.try_get_untracked().flatten().as_ref().is_some_and(is_same_draft) {
            display.draft.set(None);
        }
        result.and_then(on_success).unwrap_or_else(|error| use_ui().show_error(error));
    });
}

/// A signal of a value that `read` takes from the confirmed home. It is 0 once the record is removed.
fn derive_measurement(read: impl Fn(&Home, &Plan) -> Option<f64> + Send + Sync + 'static) -> Signal<f64> {
    type MeasurementGetter = Box<dyn Fn(&Home, &Plan) -> Option<f64> + Send + Sync>;
    fn derive_boxed_measurement(read: MeasurementGetter) -> Signal<f64> {
        let document = use_document();
        Signal::derive(move || read(&document.home.read(), &document.plan.read()).unwrap_or_default())
    }
    derive_boxed_measurement(Box::new(read))
}

/// Runs an edit that takes walls away, and shows its advice.
fn run_wall_removal(input: &EditWalls) {
    use_client().run_tool_with_output(input, |output| output.advice.into_iter().for_each(|it| use_ui().show_toast(it)));
}
