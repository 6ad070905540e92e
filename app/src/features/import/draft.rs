//! The home under review. The server makes it from the upload and the list of corrections, which are tool calls.

use std::sync::Arc;

use alcove_geometry::Plan;
use alcove_protocol::{
    review::{PlanReview, ReviewRequest},
    tools::{ToolCall, ToolInput},
};
use alcove_scene::{Id, Kind, OpeningKind};
use glam::DVec2;
use leptos::{prelude::*, task::spawn_local};

use super::get_import_url;
use crate::{client::fetch, state::use_ui};

/// What the next press on the plan does.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum ReviewTool {
    #[default]
    Select,
    /// Holds the first point, once it is pressed.
    Divider(Option<DVec2>),
    Opening(OpeningKind),
    Fixture(Kind),
}

#[derive(Clone, Copy)]
pub struct ReviewDraft {
    pub review: RwSignal<Arc<PlanReview>>,
    pub plan: Memo<Arc<Plan>>,
    pub corrections: RwSignal<Vec<ToolCall>>,
    /// The corrections that `review` includes.
    shown_corrections: StoredValue<Vec<ToolCall>>,
    pub level: RwSignal<Id>,
    /// A room, an opening, a fixture or a divider.
    pub selection: RwSignal<Option<Id>>,
    pub tool: RwSignal<ReviewTool>,
    pub is_zoomed: RwSignal<bool>,
}

impl ReviewDraft {
    pub fn new(review: PlanReview) -> Self {
        let level = review.home.get_ground_level();
        let review = RwSignal::new(Arc::new(review));
        let draft = Self {
            review,
            plan: Memo::new(move |_| Arc::new(Plan::from_home(&review.read().home))),
            corrections: RwSignal::default(),
            shown_corrections: StoredValue::default(),
            level: RwSignal::new(level),
            selection: RwSignal::default(),
            tool: RwSignal::default(),
            is_zoomed: RwSignal::default(),
        };
        draft.select_largest_room();
        draft
    }

    pub fn select_largest_room(self) {
        let (plan, level) = (self.plan.get_untracked(), self.level.get_untracked());
        let largest = plan.rooms.iter().filter(|room| room.level == level).max_by_key(|room| room.area as u64);
        self.selection.set(largest.map(|room| room.id.clone()));
    }

    pub fn correct(self, input: &impl ToolInput) {
        self.add_correction(ToolCall::new(input));
    }

    fn add_correction(self, call: ToolCall) {
        self.corrections.write().push(call);
        self.tool.set(ReviewTool::Select);
        self.request_review();
    }

    pub fn undo_correction(self) {
        self.corrections.write().pop();
        self.request_review();
    }

    fn request_review(self) {
        let id = self.review.read_untracked().id.clone();
        let (request, url) =
            (ReviewRequest { id, corrections: self.corrections.get_untracked() }, get_import_url() + "/review");
        spawn_local(async move {
            let response = fetch::post_json::<PlanReview>(&url, &request).await;
            // A later request has replaced this one, or the dialog is closed.
            if self.corrections.try_get_untracked().is_none_or(|latest| latest != request.corrections) {
                return;
            }
            match response {
                Ok(review) => {
                    self.shown_corrections.set_value(request.corrections);
                    self.show_review(review);
                }
                Err(error) => {
                    use_ui().show_error(error);
                    self.corrections.set(self.shown_corrections.get_value());
                }
            }
        });
    }

    fn show_review(self, review: PlanReview) {
        let before = self.plan.get_untracked();
        self.review.set(Arc::new(review));
        let (plan, review) = (self.plan.get_untracked(), self.review.get_untracked());
        // A divider makes a room that still needs a name and a use.
        if let Some(room) = plan.rooms.iter().find(|room| before.get_room(&room.id).is_none()) {
            self.selection.set(Some(room.id.clone()));
        } else if self.selection.get_untracked().is_none_or(|id| !review.home.contains(&id)) {
            self.select_largest_room();
        }
    }
}
