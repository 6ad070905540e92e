//! What differs between the people who have a home open: their names, previews and undo targets.

use alcove_protocol::messages::{Participant, ProductPreview, UndoState};

use super::{HomeState, LoadedHome};
use crate::{call::ToolInvocation, store::Store};

/// The person at a tab.
#[derive(Clone, Debug, Default)]
pub struct TabUser {
    /// `None` unless the studio is hosted.
    pub person: Option<Participant>,
    /// Whether they reach the home by a link to edit.
    pub is_guest_editor: bool,
}

impl TabUser {
    pub fn get_person_id(&self) -> Option<&str> {
        self.person.as_ref().map(|person| person.id.as_str())
    }

    /// The key of their own preview. `None` if they see the home's stored preview, which is the owner's.
    pub(crate) fn get_preview_key(&self) -> Option<&str> {
        self.get_person_id().filter(|_| self.is_guest_editor)
    }
}

impl HomeState {
    /// The person at the tab that `call` came through. An outside agent works with the owner, or with a guest while
    /// only guests have the home open.
    pub fn find_call_user(&self, call: &ToolInvocation) -> TabUser {
        let owner_tab =
            self.tabs.iter().rfind(|tab| call.caller.tab_id.is_none() && !tab.read_only && !tab.user.is_guest_editor);
        owner_tab.or_else(|| self.find_target_tab(call)).map(|tab| tab.user.clone()).unwrap_or_default()
    }

    pub fn get_preview(&self, user: &TabUser) -> Option<&ProductPreview> {
        user.get_preview_key().map_or(self.preview.as_ref(), |key| self.guest_previews.get(key))
    }

    pub fn set_preview(&mut self, user: &TabUser, preview: Option<ProductPreview>) {
        let Some(key) = user.get_preview_key() else {
            self.preview = preview;
            return;
        };
        // Pruning here, and not on disconnection, keeps a guest's preview across a reload.
        let tabs = &self.tabs;
        self.guest_previews
            .retain(|other, _| other != key && tabs.iter().any(|tab| tab.user.get_preview_key() == Some(other)));
        self.guest_previews.extend(preview.map(|preview| (key.into(), preview)));
    }
}

impl LoadedHome {
    /// The undo targets of each editor who has a tab, by person id. They skip other people's changes.
    pub(crate) fn list_personal_undo_states(&self, store: &Store) -> Vec<(String, UndoState)> {
        let state = self.state.lock();
        let editors = state.tabs.iter().filter(|tab| !tab.read_only);
        let person_ids: std::collections::BTreeSet<String> =
            editors.filter_map(|tab| tab.user.get_person_id().map(String::from)).collect();
        drop(state);
        // The edit is committed already, so a failed read only disables Undo until the next commit.
        let load_state = |id: &str| store.get_undo_state(&self.id, Some(id)).unwrap_or_default();
        person_ids.into_iter().map(|id| (id.clone(), load_state(&id))).collect()
    }

    /// Renames a person in their open tabs.
    pub fn update_participant(&self, updated: &Participant) {
        let mut state = self.state.lock();
        let people = state.tabs.iter_mut().filter_map(|tab| tab.user.person.as_mut());
        people.filter(|person| person.id == updated.id).for_each(|person| person.clone_from(updated));
        state.send_shared_state();
    }
}
