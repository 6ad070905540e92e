//! The surroundings and the sun: the Site tab, the site on the plan, and the sun study.
//!
//! Only `sunlight_section` and `needs_site_code` belong to the first load.

mod feature_details;
mod location;
mod overlay;
mod panel;
mod pointer;
mod state;
mod study;
mod year_chart;

use leptos::prelude::*;
pub use overlay::site_overlay;
pub use panel::{open_site_tab, site_panel};
pub use study::{open_sun_study, sun_study};

use crate::{
    context::use_feature_state,
    state::use_document,
    widgets::{Icon, button, reactive_view, section},
};

#[derive(Clone, Copy, Default)]
struct SunStudyVisibility(RwSignal<bool>);

fn use_is_study_open() -> RwSignal<bool> {
    use_feature_state(SunStudyVisibility::default).0
}

/// Whether the home has a site to draw, or a location that its checks use.
pub fn needs_site_code() -> bool {
    use_document().home.with(|home| home.has_site() || home.settings.location.is_some())
}

/// `render_study` loads the study's code.
pub fn sunlight_section(render_study: fn() -> AnyView) -> AnyView {
    let is_open = use_is_study_open();
    let content = reactive_view(move || match is_open.get() {
        true => untrack(render_study),
        false => button("small block", Some(Icon::Sun), "Study the sun", move || is_open.set(true)),
    });
    section("Sunlight", vec![content])
}
