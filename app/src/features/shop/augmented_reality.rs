//! The link that opens a product at true size in a phone's AR viewer.

use alcove_protocol::messages::shop::VariantDetails;
use leptos::prelude::*;

use crate::{browser::encode_uri_component, widgets::empty_view};

const LABEL: &str = "See it in your room";

/// Empty on a device that has neither Apple's AR Quick Look nor Android's Scene Viewer, or if the size is unknown.
pub fn augmented_reality_link(variant: &VariantDetails, title: &str, is_wall_mounted: bool) -> AnyView {
    if variant.size[0].is_none() {
        return empty_view();
    }
    let query = format!(
        "product={}&variant={}",
        encode_uri_component(&variant.product),
        encode_uri_component(&variant.variant)
    );
    let user_agent = window().navigator().user_agent().unwrap_or_default();
    // iPadOS reports itself as a Mac.
    let is_ipad = user_agent.contains("Macintosh") && window().navigator().max_touch_points() > 1;
    if is_ipad || user_agent.contains("iPhone") || user_agent.contains("iPad") {
        // Quick Look requires the link's only child to be an image, so the label is drawn by CSS.
        let href = format!("/api/shop/model.usdz?{query}#allowsContentScaling=0");
        return view! { <a class="btn quick-look" rel="ar" href=href aria-label=LABEL><img alt="" /></a> }.into_any();
    }
    if !user_agent.contains("Android") {
        return empty_view();
    }
    let file = encode_uri_component(&format!("{}/api/shop/model.glb?{query}", location().origin().unwrap_or_default()));
    let href = format!(
        "intent://arvr.google.com/scene-viewer/1.0?file={file}&mode=ar_preferred&resizable=false&title={}\
        &enable_vertical_placement={is_wall_mounted}#Intent;scheme=https;package=com.google.android.googlequicksearchbox;\
        action=android.intent.action.VIEW;S.browser_fallback_url={file};end;",
        encode_uri_component(title)
    );
    view! { <a class="btn" href=href>{LABEL}</a> }.into_any()
}
