//! What this tab is working on: the selection, the mode, the view and the level.

use alcove_geometry::Plan;
use alcove_protocol::messages::{EditorMode, ViewKind};
use alcove_scene::{Home, Id};
use leptos::prelude::*;

use super::{DocumentState, use_document, use_ui};
use crate::context::use_page_context;

#[derive(Clone, Copy)]
pub struct EditorState {
    /// Any number of items, or one room, wall or opening.
    pub selection: RwSignal<Vec<Id>>,
    /// The item under the pointer.
    pub hover: RwSignal<Option<Id>>,
    pub mode: RwSignal<EditorMode>,
    pub view: RwSignal<ViewKind>,
    pub level: RwSignal<Id>,
    /// The room of the latest selection, or else the level's main room.
    pub room: Memo<Option<Id>>,
}

pub fn use_editor() -> EditorState {
    use_page_context()
}

impl EditorState {
    pub(super) fn new(DocumentState { home, plan, .. }: DocumentState) -> Self {
        let (selection, level) = (RwSignal::new(Vec::new()), RwSignal::new(home.read_untracked().get_ground_level()));
        let room = Memo::new(move |previous: Option<&Option<Id>>| {
            find_current_room(&home.get(), &plan.get(), &level.get(), &selection.get(), previous.cloned().flatten())
        });
        // A home without walls has nothing to show in 3D.
        let is_empty = home.read_untracked().walls.is_empty();
        Self {
            selection,
            hover: RwSignal::new(None),
            mode: RwSignal::new(if is_empty { EditorMode::Build } else { EditorMode::default() }),
            view: RwSignal::new(if is_empty { ViewKind::Plan } else { ViewKind::default() }),
            level,
            room,
        }
    }

    pub fn select(&self, ids: Vec<Id>) {
        if self.selection.get_untracked() != ids {
            self.selection.set(ids);
        }
    }

    /// Adds an item to the selection, or removes it.
    pub fn toggle_selected(&self, id: &Id) {
        let home = use_document().home.get_untracked();
        let mut ids = self.selection.get_untracked();
        let was_selected = ids.contains(id);
        ids.retain(|other| other != id && home.items.contains(other));
        ids.extend((!was_selected).then(|| id.clone()));
        self.select(ids);
    }

    /// Walls are drawn on the plan, so entering Build mode shows the plan and leaving it shows the 3D view.
    pub fn set_mode(&self, mode: EditorMode) {
        let previous = self.mode.get_untracked();
        if previous == mode {
            return;
        }
        self.mode.set(mode);
        use_ui().panels.reset();
        if mode == EditorMode::Build || previous == EditorMode::Build {
            self.selection.set(Vec::new());
            self.view.set(if mode == EditorMode::Build { ViewKind::Plan } else { ViewKind::Dollhouse });
        }
    }
}

fn find_current_room(home: &Home, plan: &Plan, level: &Id, selection: &[Id], previous: Option<Id>) -> Option<Id> {
    let find_room = |id: &Id| plan.get_room(id).or_else(|| plan.find_item_room(home.items.get(id)?));
    let room = selection.iter().chain(&previous).filter_map(find_room).find(|room| room.level == *level);
    room.or_else(|| plan.find_main_room(home, level)).map(|room| room.id.clone())
}
