//! The cards that float over the top of the viewport.

use leptos::{html::Div, prelude::*};
use wasm_bindgen::{JsCast, closure::Closure};
use web_sys::{HtmlElement, ResizeObserver};

use super::slots;
use crate::state::{use_display, use_document, use_ui};

/// Publishes the cards' height as `--cards-height`, so that the stylesheet can frame the home below them.
pub fn floating_cards() -> AnyView {
    let node = NodeRef::<Div>::new();
    Effect::new(move |_| {
        let cards = node.get()?;
        let (observed, parent) = (cards.clone(), cards.parent_element()?.unchecked_into::<HtmlElement>());
        let publish_height = Closure::<dyn Fn()>::new(move || {
            _ = HtmlElement::style(&parent).set_property("--cards-height", &format!("{}px", observed.offset_height()));
        });
        ResizeObserver::new(publish_height.into_js_value().unchecked_ref()).ok()?.observe(&cards);
        Some(())
    });
    // A card that asks about the home lowers a phone's sheet, which would leave too little of the home visible.
    Effect::new(move |previous_count: Option<usize>| {
        let count =
            use_document().shared_state.with(|stage| stage.proposals.len() + usize::from(stage.preview.is_some()))
                + usize::from(use_display().compared_variants.read().is_some());
        if count > previous_count.unwrap_or(0) {
            use_ui().panels.is_sheet_open.set(false);
        }
        count
    });
    view! { <div class="floating" node_ref=node>{slots::render_floating_cards()}</div> }.into_any()
}
