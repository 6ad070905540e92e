//! Connects tabs to a home, and tracks their selection and focus.

mod camera;

use std::sync::{
    Arc,
    atomic::{AtomicU64, Ordering},
};

use alcove_catalog::CatalogService;
use alcove_protocol::{
    Result, ToolError,
    messages::{HomeSnapshot, ServerMessage, TabState},
};

use crate::{
    homes::{LoadedHome, MessageSink, TabConnection, TabUser, encode_message},
    store::{Store, get_unix_time_ms},
};

const SNAPSHOT_RECEIPT_COUNT: usize = 60;
/// For each home. Editors and viewers are counted separately, so that viewers cannot lock out the owner.
const MAX_TABS: usize = 64;
const MAX_SELECTION_SIZE: usize = 2000;

/// Builds snapshots and connects tabs.
pub struct SessionManager {
    store: Arc<Store>,
    shop: Arc<CatalogService>,
    last_tab_id: AtomicU64,
}

impl SessionManager {
    pub(crate) fn new(store: Arc<Store>, shop: Arc<CatalogService>) -> Self {
        Self { store, shop, last_tab_id: 0.into() }
    }

    /// As `take_user_snapshot`, for an unnamed person.
    pub fn take_snapshot(&self, open: &LoadedHome, read_only: bool) -> Result<HomeSnapshot> {
        self.take_user_snapshot(open, read_only, &TabUser::default())
    }

    /// The state from which the server renders a page.
    pub fn take_user_snapshot(&self, open: &LoadedHome, read_only: bool, user: &TabUser) -> Result<HomeSnapshot> {
        let _writer_guard = open.write_lock.lock();
        self.build_snapshot(open, None, read_only, user)
    }

    /// As `connect_user_tab`, for an unnamed person.
    pub fn connect_tab(&self, open: &LoadedHome, read_only: bool, sink: MessageSink) -> Result<u64> {
        self.connect_user_tab(open, read_only, TabUser::default(), sink)
    }

    /// Connects a tab and returns its id. `sink` receives a snapshot, and then every change.
    pub fn connect_user_tab(
        &self,
        open: &LoadedHome,
        read_only: bool,
        user: TabUser,
        sink: MessageSink,
    ) -> Result<u64> {
        let _writer_guard = open.write_lock.lock();
        if open.state.lock().tabs.iter().filter(|tab| tab.read_only == read_only).count() >= MAX_TABS {
            return Err(ToolError::unavailable(
                format!("This home is open in {MAX_TABS} tabs."),
                "Close some of them.",
            ));
        }
        let id = self.last_tab_id.fetch_add(1, Ordering::Relaxed) + 1;
        sink(encode_message(&ServerMessage::Snapshot(self.build_snapshot(open, Some(id), read_only, &user)?.into())));
        if !read_only {
            // The error is ignored, so that a home can still be viewed when the disk is full.
            self.store.mark_home_used(&open.id, get_unix_time_ms()).ok();
        }
        let mut state = open.state.lock();
        if open.restore_count != self.store.get_restore_count() {
            return Err(ToolError::from_database_restore());
        }
        let tab_state = TabState { level: state.home.get_ground_level(), ..TabState::default() };
        state.tabs.push(TabConnection { id, state: tab_state, read_only, user, sink, camera_sender: None });
        if state.tabs.len() > 1 || state.preview.is_some() {
            state.send_shared_state();
        }
        Ok(id)
    }

    fn build_snapshot(
        &self,
        open: &LoadedHome,
        tab: Option<u64>,
        read_only: bool,
        user: &TabUser,
    ) -> Result<HomeSnapshot> {
        let profile = Default::default();
        let (history, steps) = match read_only {
            true => Default::default(),
            false => (
                self.store.list_receipts(&open.id, None, SNAPSHOT_RECEIPT_COUNT)?,
                self.store.get_undo_state(&open.id, user.get_person_id())?,
            ),
        };
        let mut state = open.state.lock();
        if state.update_prices(&self.shop.catalog()) {
            state.send_shared_state();
        }
        let (home, stage) = (state.home.clone(), state.build_shared_state(tab, read_only, user));
        Ok(HomeSnapshot {
            id: open.id.clone(),
            home,
            revision: state.revision,
            history,
            steps,
            stage,
            read_only,
            profile,
        })
    }
}

impl LoadedHome {
    /// Records a tab's selection and mode, and makes it the focused tab.
    pub fn set_tab_state(&self, tab: u64, mut tab_state: TabState) {
        let mut state = self.state.lock();
        tab_state.selection.truncate(MAX_SELECTION_SIZE);
        tab_state.selection = tab_state.selection.iter().filter(|id| state.home.contains(id)).cloned().collect();
        tab_state.hover.take_if(|id| !state.home.contains(id));
        if !state.home.levels.contains(&tab_state.level) {
            tab_state.level = state.home.get_ground_level();
        }
        let Some(index) = state.tabs.iter().position(|other| other.id == tab) else { return };
        let mut tab = state.tabs.remove(index);
        let affects_peers = tab.state.selection != tab_state.selection && !state.tabs.is_empty();
        tab.state = tab_state;
        state.tabs.push(tab);
        if affects_peers {
            state.send_shared_state();
        }
    }

    pub fn disconnect_tab(&self, tab: u64) {
        let mut state = self.state.lock();
        state.tabs.retain(|other| other.id != tab);
        state.send_shared_state();
        self.proposal_decided.notify_all();
    }
}
