//! The product dialog's fields that add, rename and remove a variant.

use alcove_protocol::{
    messages::shop::{ProductDetails, VariantDetails},
    tools::shop::CorrectProduct,
};
use leptos::prelude::*;

use crate::{
    state::use_document,
    widgets::{button, div_container, empty_view, reactive_view, text_field},
};

/// `submit` receives the changed parameter, without `product` and `colorway`.
pub fn variant_editor(
    details: RwSignal<ProductDetails>,
    variant: Memo<VariantDetails>,
    submit: impl Fn(CorrectProduct) + Copy + Send + Sync + 'static,
) -> AnyView {
    // A connected store sells only its own variants.
    if use_document().read_only || !details.with_untracked(|it| it.is_correctable && it.store.domain.is_none()) {
        return empty_view();
    }
    let remove_variant = move || submit(CorrectProduct { remove_variant: Some(true), ..Default::default() });
    let fields = vec![
        text_field("This option’s name", Signal::derive(move || variant.get().name), move |name| {
            submit(CorrectProduct { variant_name: Some(name), ..Default::default() })
        }),
        text_field("Add an option, such as Green", Signal::derive(String::new), move |name| {
            submit(CorrectProduct { add_variant: Some(name), ..Default::default() })
        }),
        reactive_view(move || match details.read().choices.len() {
            1 => empty_view(),
            _ => button("small quiet", None, "Remove this option", remove_variant),
        }),
    ];
    view! { <details class="product-more"><summary>"Correct its colours and options"</summary>{div_container("stack", fields)}</details> }
        .into_any()
}
