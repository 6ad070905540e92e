//! A home in memory, and the tabs that show it.

use std::{
    collections::{HashMap, VecDeque},
    sync::{Arc, mpsc},
};

use alcove_catalog::Catalog;
use alcove_geometry::{Layout, Plan};
use alcove_protocol::messages::{
    Actor, PeerTab, ProductPreview, Proposal, Receipt, ServerMessage, SharedTabState, TabState, UndoState,
};
use alcove_scene::{BillOfMaterials, Diff, Home, PriceList};
use parking_lot::{Condvar, Mutex};
use serde::Serialize;

use super::TabUser;
use crate::{
    call::ToolInvocation,
    pricing::{StockLimits, build_price_list},
    store::StoredHome,
};

/// The number of commits kept for detecting gesture conflicts. A gesture with an older base revision is refused.
const MAX_RECENT_COMMITS: usize = 256;
/// The maximum size of a selection that is sent to other tabs, which bounds the size of each broadcast.
const MAX_PEER_SELECTION_SIZE: usize = 100;
/// A home with fewer items and walls than this keeps no layout, which takes under a millisecond to build and check.
const MIN_CACHED_LAYOUT_RECORDS: usize = 200;

/// Receives each JSON message for one tab. It must not block, and returns false if the tab's queue is full.
pub type MessageSink = Box<dyn Fn(Arc<str>) -> bool + Send>;

/// Receives a tab's camera.
pub(crate) type CameraSender = mpsc::Sender<alcove_protocol::photos::TimedViewpoint>;

/// A home that is loaded in memory.
pub struct LoadedHome {
    pub id: String,
    /// The store's restore count when this home was loaded.
    pub(crate) restore_count: u64,
    /// Held from an edit's draft to its broadcast, so that a home has one writer.
    pub(crate) write_lock: Mutex<()>,
    pub(crate) state: Mutex<HomeState>,
    /// Wakes calls that wait for the person's answer.
    pub(crate) proposal_decided: Condvar,
    /// The last layout of this home or of a draft of it.
    cached_layout: Mutex<Option<Layout>>,
}

pub(crate) struct HomeState {
    pub home: Home,
    pub plan: Arc<Plan>,
    pub revision: u64,
    /// The owner's, which is stored.
    pub preview: Option<ProductPreview>,
    /// By `TabUser::get_preview_key`.
    pub guest_previews: HashMap<String, ProductPreview>,
    pub proposals: Vec<Proposal>,
    /// The prices that the tabs were last sent. It is updated only while a tab is open.
    pub prices: PriceList,
    pub stock_limits: StockLimits,
    pub recent_commits: VecDeque<RecentCommit>,
    /// Ordered by focus: the last tab is the focused one.
    pub tabs: Vec<TabConnection>,
}

pub(crate) struct RecentCommit {
    pub receipt: Receipt,
    /// The tab in which a person made the commit.
    pub gesture_tab_id: Option<u64>,
    pub is_nudge: bool,
    pub fields: Vec<String>,
}

pub(crate) struct TabConnection {
    pub id: u64,
    pub state: TabState,
    pub read_only: bool,
    pub user: TabUser,
    pub sink: MessageSink,
    pub camera_sender: Option<CameraSender>,
}

impl LoadedHome {
    pub(crate) fn new(
        id: String,
        restores: u64,
        StoredHome { home, revision, preview, proposals }: StoredHome,
    ) -> Self {
        let plan = Arc::new(Plan::from_home(&home));
        let (prices, stock_limits, recent, tabs, guest_previews) = Default::default();
        let state = HomeState {
            home,
            plan,
            revision,
            preview,
            guest_previews,
            proposals,
            prices,
            stock_limits,
            recent_commits: recent,
            tabs,
        };
        Self {
            id,
            restore_count: restores,
            write_lock: Mutex::new(()),
            state: Mutex::new(state),
            proposal_decided: Condvar::new(),
            cached_layout: Mutex::default(),
        }
    }

    /// The confirmed home and its plan.
    pub fn get_confirmed_home(&self) -> (Home, Arc<Plan>) {
        let state = self.state.lock();
        (state.home.clone(), state.plan.clone())
    }

    /// The layout of `home`, which is this home or a draft of it. It is updated from `previous`, or else from the cached one.
    pub fn get_layout(&self, previous: Option<Layout>, home: &Home, plan: &Arc<Plan>) -> Layout {
        let previous = previous.or_else(|| self.cached_layout.lock().clone());
        let layout = Layout::from_previous(previous.as_ref(), home, plan);
        let is_large = home.items.len() + home.walls.len() >= MIN_CACHED_LAYOUT_RECORDS;
        // The replaced layout is freed after the lock is released.
        let _replaced = std::mem::replace(&mut *self.cached_layout.lock(), is_large.then(|| layout.clone()));
        layout
    }

    /// The current prices for `home`, which is this home or a draft of it.
    pub fn get_price_list(&self, catalog: &Catalog, home: &Home) -> PriceList {
        let limits = self.state.lock().stock_limits.clone();
        build_price_list(home, catalog, &limits)
    }

    /// Sends `reason` to every tab, and disconnects them.
    pub(crate) fn close(&self, reason: &str) {
        let mut state = self.state.lock();
        state.send_message(&ServerMessage::Closed(reason.into()), |_| true);
        state.tabs.clear();
        self.proposal_decided.notify_all();
    }
}

impl HomeState {
    pub fn find_target_tab(&self, call: &ToolInvocation) -> Option<&TabConnection> {
        match call.caller.tab_id {
            Some(own) => self.tabs.iter().find(|tab| tab.id == own),
            None => self.tabs.iter().rfind(|tab| !tab.read_only),
        }
    }

    pub fn send_message(&mut self, message: &ServerMessage, is_recipient: impl Fn(&TabConnection) -> bool) {
        if self.tabs.iter().any(&is_recipient) {
            self.send_encoded_message(encode_message(message), is_recipient);
        }
    }

    fn send_encoded_message(&mut self, text: Arc<str>, is_recipient: impl Fn(&TabConnection) -> bool) {
        self.tabs.retain(|tab| !is_recipient(tab) || (tab.sink)(text.clone()));
    }

    /// Broadcasts a commit. A read-only tab receives `diff` without its author or summary. `message` is the encoded
    /// `Committed` for the tabs of people who have no entry in `personal_steps`.
    pub fn send_commit(
        &mut self,
        diff: &Diff,
        receipt: &Receipt,
        message: Arc<str>,
        personal_steps: Vec<(String, UndoState)>,
    ) {
        if self.tabs.iter().any(|tab| tab.read_only) {
            let (tool, summary) = (String::new(), String::new());
            let anonymous =
                Receipt { actor: Actor::Person, person: None, tool, summary, undoes: None, ..receipt.clone() };
            self.send_encoded_message(encode_commit(diff, &anonymous, &UndoState::default()), |tab| tab.read_only);
        }
        for (person_id, steps) in &personal_steps {
            let is_recipient = |tab: &TabConnection| !tab.read_only && tab.user.get_person_id() == Some(person_id);
            self.send_encoded_message(encode_commit(diff, receipt, steps), is_recipient);
        }
        self.send_encoded_message(message, |tab| {
            !tab.read_only && personal_steps.iter().all(|(person_id, _)| tab.user.get_person_id() != Some(person_id))
        });
    }

    pub fn build_shared_state(&self, tab: Option<u64>, read_only: bool, user: &TabUser) -> SharedTabState {
        let others = self.tabs.iter().filter(|other| Some(other.id) != tab);
        SharedTabState {
            preview: self.get_preview(user).cloned(),
            proposals: if read_only { Vec::new() } else { self.proposals.clone() },
            prices: self.prices.clone(),
            peers: others
                .map(|other| PeerTab {
                    tab: other.id,
                    person: other.user.person.clone().filter(|_| !read_only),
                    selection: other.state.selection.iter().take(MAX_PEER_SELECTION_SIZE).cloned().collect(),
                })
                .collect(),
        }
    }

    /// Recomputes `prices` and each proposal's `cost`. Returns whether the tabs need a new `Stage`.
    pub(crate) fn update_prices(&mut self, catalog: &Catalog) -> bool {
        let prices = build_price_list(&self.home, catalog, &self.stock_limits);
        let mut has_changed = prices != self.prices;
        self.prices = prices;
        for proposal in self.proposals.iter_mut().filter(|proposal| proposal.stale.is_none()) {
            let mut after = self.home.clone();
            if proposal.diff.apply(&mut after).is_ok()
                && crate::pricing::cart::reconcile_cart(&self.home, &mut after, catalog).is_ok()
            {
                let after = BillOfMaterials::new(&after, &build_price_list(&after, catalog, &self.stock_limits));
                let cost = BillOfMaterials::new(&self.home, &self.prices).get_cost_change(&after);
                has_changed |= cost != proposal.cost;
                proposal.cost = cost;
            }
        }
        has_changed
    }

    pub fn send_shared_state(&mut self) {
        for (id, read_only, user) in
            self.tabs.iter().map(|tab| (tab.id, tab.read_only, tab.user.clone())).collect::<Vec<_>>()
        {
            self.send_message(
                &ServerMessage::Stage(self.build_shared_state(Some(id), read_only, &user).into()),
                |tab| tab.id == id,
            );
        }
    }

    pub fn push_recent_commit(&mut self, recent: RecentCommit) {
        if self.recent_commits.len() == MAX_RECENT_COMMITS {
            self.recent_commits.pop_front();
        }
        self.recent_commits.push_back(recent);
    }
}

/// The JSON of `ServerMessage::Committed`, without a copy of `diff`.
pub(crate) fn encode_commit(diff: &Diff, receipt: &Receipt, steps: &UndoState) -> Arc<str> {
    #[derive(Serialize)]
    #[serde(rename_all = "snake_case")]
    enum BorrowedMessage<'a> {
        Committed { diff: &'a Diff, receipt: &'a Receipt, steps: &'a UndoState },
    }
    serde_json::to_string(&BorrowedMessage::Committed { diff, receipt, steps }).unwrap_or_default().into()
}

pub(crate) fn encode_message(message: &ServerMessage) -> Arc<str> {
    serde_json::to_string(message).unwrap_or_default().into()
}
