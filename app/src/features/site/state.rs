//! What the Site tab and its marks share.

use alcove_protocol::tools::site::{EditSite, SiteAction};
use alcove_scene::{Id, SiteFeature, SiteKind, TreeSpecies};
use leptos::prelude::*;

use crate::{client::use_client, context::use_feature_state};

#[derive(Clone, Copy, Default)]
pub(super) struct SiteState {
    /// What the next drag on the plan draws.
    pub tool: RwSignal<Option<SiteKind>>,
    /// The species of the next trees.
    pub species: RwSignal<TreeSpecies>,
    pub selected: RwSignal<Option<Id>>,
    /// The feature that is being drawn, or the selected one as it is being dragged.
    pub draft: RwSignal<Option<SiteFeature>>,
}

pub(super) fn use_site_state() -> SiteState {
    use_feature_state(SiteState::default)
}

pub(super) fn create_input(action: SiteAction) -> EditSite {
    EditSite { action, ..Default::default() }
}

/// Runs `input` as the `action` on the feature `id`.
pub(super) fn edit_feature(id: &Id, action: SiteAction, input: EditSite) {
    use_client().run_tool(&EditSite { action, id: Some(id.to_string()), ..input });
}
