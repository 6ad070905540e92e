//! What a handler sees of a home and of its caller.

mod lookup;
mod phrases;
mod wall_phrases;

use std::sync::Arc;

use alcove_catalog::Catalog;
use alcove_geometry::{Layout, Plan, kitchen, walls};
use alcove_protocol::{
    Result, ToolError,
    messages::{EditorMode, ProductPreview, ServerMessage, TabCommand, TabState, ToolGate},
};
use alcove_scene::{BillOfMaterials, Home, PriceList, Units, list_changed_records};
use parking_lot::Mutex;

pub(crate) use self::phrases::parse_kind_name;
use crate::{
    call::ToolInvocation,
    homes::{LoadedHome, TabUser},
    private_products::get_home_catalog,
    resources::EngineResources,
    store::UndoChain,
};

/// The state that a handler works on. For an edit, `home` is a draft that is discarded if the handler fails.
pub struct ToolContext<'a> {
    pub home: Home,
    /// Derived from `home`. After changing walls, rooms or openings, call `normalize_draft` before reading it.
    pub plan: Arc<Plan>,
    pub revision: u64,
    pub catalog: Catalog,
    /// The calling tab, or for an outside agent the home's last focused tab.
    pub tab: Option<TabState>,
    /// The person whom the call is by or for.
    pub(crate) user: TabUser,
    /// The preview of `user`.
    pub preview: Option<ProductPreview>,
    pub call: &'a ToolInvocation,
    pub resources: &'a EngineResources,
    pub(crate) open_home: &'a LoadedHome,
    /// The home from which `plan` was derived.
    pub(crate) last_normalized: Home,
    /// The chain of receipts that this draft reverses. Only undo and redo set it.
    pub(crate) reverses: Option<UndoChain>,
    pub(crate) commands: Vec<TabCommand>,
    /// The last result of `get_layout`, since a small home keeps none between calls.
    last_layout: Mutex<Option<Layout>>,
}

impl<'a> ToolContext<'a> {
    /// Starts from the confirmed state of `open`.
    pub(crate) fn new(resources: &'a EngineResources, open: &'a LoadedHome, call: &'a ToolInvocation) -> Self {
        let catalog = get_home_catalog(resources.shop(), resources.store(), &call.caller.scope, &open.id);
        let state = open.state.lock();
        let user = state.find_call_user(call);
        Self {
            home: state.home.clone(),
            last_normalized: state.home.clone(),
            plan: state.plan.clone(),
            revision: state.revision,
            catalog,
            tab: state.find_target_tab(call).map(|tab| tab.state.clone()),
            preview: state.get_preview(&user).cloned(),
            user,
            call,
            resources,
            open_home: open,
            reverses: None,
            commands: Vec::new(),
            last_layout: Mutex::default(),
        }
    }

    /// The layout of `home`. It reuses the shapes and checks of whatever is unchanged since this home's last layout.
    pub fn get_layout(&self) -> Layout {
        self.get_draft_layout(&self.home)
    }

    /// As [`Self::get_layout`], for a `draft` that has the same plan.
    pub(crate) fn get_draft_layout(&self, draft: &Home) -> Layout {
        let previous = self.last_layout.lock().take();
        let layout = self.open_home.get_layout(previous, draft, &self.plan);
        self.last_layout.lock().insert(layout).clone()
    }

    /// The id in the home's URL.
    pub fn get_home_id(&self) -> &str {
        &self.open_home.id
    }

    /// The URL of this home's page, followed by `path`.
    pub fn get_page_url(&self, path: &str) -> String {
        self.resources.get_home_url(&self.open_home.id) + path
    }

    pub(crate) fn get_photo_context(&self) -> crate::photos::PhotoContext<'_> {
        let (scope, cancellation) = (&self.call.caller.scope, &self.call.cancellation);
        crate::photos::PhotoContext {
            home_id: self.get_home_id(),
            home: &self.home,
            plan: &self.plan,
            scope,
            cancellation,
        }
    }

    /// The current prices for `home`, which is this home or a draft of it.
    pub(crate) fn get_price_list(&self, home: &Home) -> PriceList {
        self.open_home.get_price_list(&self.resources.shop().catalog(), home)
    }

    pub(crate) fn compute_bill(&self, home: &Home) -> BillOfMaterials {
        BillOfMaterials::new(home, &self.get_price_list(home))
    }

    /// Whether the caller is a person, whose placements may cause conflicts.
    pub fn is_called_by_person(&self) -> bool {
        self.call.caller.is_person()
    }

    /// The units of lengths in sentences for the caller. An agent always gets centimeters.
    pub(crate) fn get_display_units(&self) -> Units {
        if self.is_called_by_person() { self.home.settings.units } else { Units::Metric }
    }

    /// Queues `command` for the tab. It is sent only if the call succeeds.
    pub fn queue_command(&mut self, command: TabCommand) -> Result<()> {
        if self.tab.is_none() {
            let suggestion = format!("Ask the person to open {}.", self.get_page_url(""));
            return Err(ToolError::unavailable("No page has this home open.", suggestion));
        }
        self.commands.push(command);
        Ok(())
    }

    /// Sends the queued commands to the tab that `tab` describes.
    pub(crate) fn send_commands(&mut self) {
        let mut state = self.open_home.state.lock();
        let target = state.find_target_tab(self.call).map(|tab| tab.id);
        for command in self.commands.drain(..) {
            state.send_message(&ServerMessage::Command(command), |tab| Some(tab.id) == target);
        }
    }

    /// Normalizes the walls and rooms, reconciles the cart, validates the invariants and updates `plan`.
    pub fn normalize_draft(&mut self) -> Result<()> {
        let changes = list_changed_records(&self.last_normalized, &self.home);
        let is_structural = changes.iter().any(|(table, _)| table.is_structure())
            || self.last_normalized.settings.north != self.home.settings.north;
        // An undo restores records that were already normalized.
        if is_structural && self.reverses.is_none() {
            walls::normalize_structure(&self.last_normalized, &mut self.home);
        }
        crate::pricing::cart::reconcile_cart(&self.last_normalized, &mut self.home, &self.catalog)?;
        self.validate_draft()?;
        if is_structural {
            self.plan = Arc::new(Plan::from_home(&self.home));
        }
        if kitchen::normalize_runs(&self.last_normalized, &mut self.home, &self.plan) {
            self.validate_draft()?;
        }
        self.last_normalized = self.home.clone();
        Ok(())
    }

    /// Checks the invariants of the records that changed. Every record with a name needs one that is not blank.
    fn validate_draft(&self) -> Result<()> {
        walls::validate_changes(&self.last_normalized, &self.home).map_err(|cause| {
            let error = ToolError::invalid(cause, "Nothing was changed.");
            let has_blank_name = self.call.input["name"].as_str().is_some_and(|name| name.trim().is_empty());
            if has_blank_name { error.with_parameter("name") } else { error }
        })
    }

    /// Fails if `gate` is closed. `WidthConstraint::BuildMode` only shortens a page's tool list, so it is always open here.
    pub(crate) fn check_gate(&self, gate: ToolGate) -> Result<()> {
        if gate.is_open(&self.home, self.preview.is_some(), EditorMode::Build) {
            return Ok(());
        }
        let (detail, person_suggestion, agent_suggestion) = match gate {
            ToolGate::Preview => {
                ("Nothing is being previewed.", "Choose a product first.", "Call preview_in_room first.")
            }
            ToolGate::TwoVariants => ("There is no saved layout.", "Save one first.", "Save one with save_variant."),
            _ => ("The cart is empty.", "Add something first.", "Add something with update_cart."),
        };
        Err(ToolError::unavailable(
            detail,
            if self.is_called_by_person() { person_suggestion } else { agent_suggestion },
        ))
    }
}
