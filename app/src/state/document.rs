//! What the server has confirmed: the home, its history, and what every tab of it shares.

use std::sync::Arc;

use alcove_geometry::{
    Layout, Plan,
    primitives::{footprint::compute_footprint, polygon::Bounds},
};
use alcove_protocol::messages::{
    ClientProfile, HomeSnapshot, NonMutatingCall, Participant, Receipt, SharedTabState, UndoState,
};
use alcove_scene::{Home, Id, Units};
use leptos::prelude::*;

use crate::context::use_page_context;

/// Only `client` writes to these signals, except that the activity log appends older receipts to `history`.
#[derive(Clone, Copy)]
pub struct DocumentState {
    /// The home's id in URLs: the page is `/h/{home_id}`.
    pub home_id: StoredValue<String>,
    /// The confirmed home. A drag does not change it, so panels that read it do not render on each pointer move.
    pub home: RwSignal<Arc<Home>>,
    /// Replaced only by a structural diff.
    pub plan: RwSignal<Arc<Plan>>,
    /// `home` and `plan`, indexed for spatial queries.
    pub layout: Memo<Layout>,
    pub units: Memo<Units>,
    pub revision: RwSignal<u64>,
    /// The latest receipts, newest first.
    pub history: RwSignal<Vec<Receipt>>,
    pub undo_state: RwSignal<UndoState>,
    /// The preview, the proposals and the other tabs' selections.
    pub shared_state: RwSignal<SharedTabState>,
    /// Agents' reads and failed calls since this tab opened, newest first.
    pub non_mutating_calls: RwSignal<Vec<NonMutatingCall>>,
    pub read_only: bool,
    pub profile: StoredValue<ClientProfile>,
}

pub fn use_document() -> DocumentState {
    use_page_context()
}

impl DocumentState {
    pub(super) fn new(snapshot: HomeSnapshot) -> Self {
        let plan = RwSignal::new(Arc::new(Plan::from_home(&snapshot.home)));
        let home = RwSignal::new(Arc::new(snapshot.home));
        Self {
            home_id: StoredValue::new(snapshot.id),
            home,
            plan,
            layout: Memo::new_with_compare(
                move |previous| Layout::from_previous(previous, &home.get(), &plan.get()),
                |_, _| true,
            ),
            units: Memo::new(move |_| home.get().settings.units),
            revision: RwSignal::new(snapshot.revision),
            history: RwSignal::new(snapshot.history),
            undo_state: RwSignal::new(snapshot.steps),
            shared_state: RwSignal::new(snapshot.stage),
            non_mutating_calls: RwSignal::default(),
            read_only: snapshot.read_only,
            profile: StoredValue::new(snapshot.profile),
        }
    }

    /// Whether `person`, of a receipt or a tab, is at this page. In a studio that is not hosted both are unnamed.
    pub fn is_own_identity(&self, person: Option<&Participant>) -> bool {
        self.profile.read_value().person_id.as_ref() == person.map(|person| &person.id)
    }

    /// Whether a tool that this page calls may create a home. A link's scope is its one home.
    pub fn can_import_homes(&self) -> bool {
        self.profile.with_value(|profile| profile.is_owner && profile.can_create_homes)
    }

    pub fn is_operator(&self) -> bool {
        self.profile.read_value().is_operator
    }

    /// Formats `length_mm` in the home's units.
    pub fn format_length(&self, length_mm: f64) -> String {
        self.units.get().format_length(length_mm)
    }

    /// The level and the bounding box of an item, room, wall or opening.
    pub fn get_bounds(&self, id: &Id) -> Option<(Id, Bounds)> {
        let (home, plan) = (self.home.get(), self.plan.get());
        let (level, points) = (home.items.get(id).map(|item| (&item.level, compute_footprint(item))))
            .or_else(|| plan.get_room(id).map(|room| (&room.level, room.outer.clone())))
            .or_else(|| plan.get_opening(id).map(|opening| (&opening.level, opening.ends.into())))
            .or_else(|| plan.get_wall(id).map(|wall| (&wall.level, wall.line.into())))?;
        Some((level.clone(), Bounds::from_points(points)))
    }
}
