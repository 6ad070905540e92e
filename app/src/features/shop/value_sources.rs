//! The product dialog's list of the values that were read, each with its source, and the fields that correct them.

use std::sync::Arc;

use alcove_protocol::{
    messages::shop::{ProductDetails, VariantExtras},
    tools::shop::{CorrectProduct, ProductField},
};
use alcove_scene::to_cm;
use leptos::prelude::*;

use super::format_size;
use crate::{
    state::use_document,
    widgets::{
        ValueCallback, div_container, empty_view, reactive_view, section, text_field, text_paragraph, validated_field,
    },
};

/// `submit` receives the changed parameter, without `product` and `colorway`.
pub fn value_sources_section(
    details: RwSignal<ProductDetails>,
    extras: Memo<VariantExtras>,
    submit: ValueCallback<CorrectProduct>,
) -> AnyView {
    let document = use_document();
    let sources = reactive_view(move || {
        let create_row = |(field, source): (&ProductField, &alcove_protocol::tools::shop::ValueSource)| {
            div_container(
                "row",
                vec![text_paragraph("small", field.as_label()), text_paragraph("muted small", source.as_label())],
            )
        };
        match extras.read().sources.iter().map(create_row).collect::<Vec<_>>() {
            rows if rows.is_empty() => empty_view(),
            rows => section("Where it was read", vec![div_container("value-sources", rows)]),
        }
    });
    if !details.read_untracked().is_correctable || document.read_only {
        return sources;
    }
    let create_field = |label, value: Signal<String>, to_correction: fn(String) -> CorrectProduct| {
        let submit = submit.clone();
        text_field(label, value, move |text| submit(to_correction(text)))
    };
    let package = Signal::derive(move || {
        extras.read().package.map(|sides| format_size(&sides.map(Some), document.units.get())).unwrap_or_default()
    });
    let submit_package = submit.clone();
    let accept_package = move |typed: &str| {
        let sides: Vec<_> = typed.split(['×', 'x', 'X', '*']).map(str::trim).collect();
        let [.., last] = sides[..] else { return Ok(()) };
        // In `120 × 60 × 20 cm` the last side's unit applies to all.
        let unit = last.trim_start_matches(|character: char| !character.is_alphabetic());
        let parse_side = |side: &&str| {
            let has_unit = !side.ends_with(|character: char| character.is_ascii_digit());
            let text = if has_unit { side.to_string() } else { format!("{side} {unit}") };
            document.units.get_untracked().parse_length(&text).map(to_cm).map_err(|error| error.to_string())
        };
        let package_cm = sides.iter().map(parse_side).collect::<Result<Vec<_>, _>>()?;
        if package_cm.len() != 3 {
            return Err("Type three sides, such as 120 × 60 × 20 cm.".into());
        }
        submit_package(CorrectProduct { package_cm: Some(package_cm), ..Default::default() });
        Ok(())
    };
    let fields = vec![
        create_field("Name", Signal::derive(move || details.read().title.clone()), |title| CorrectProduct {
            title: Some(title),
            ..Default::default()
        }),
        validated_field("Largest package", package, Arc::new(accept_package)),
        create_field("Picture’s link", Signal::derive(move || extras.get().photo_url.unwrap_or_default()), |url| {
            CorrectProduct { photo_url: Some(url), ..Default::default() }
        }),
        create_field(
            "3D model’s link",
            Signal::derive(move || details.read().model_url.clone().unwrap_or_default()),
            |url| CorrectProduct { model_url: Some(url), ..Default::default() },
        ),
    ];
    let form = view! { <details class="product-more"><summary>"Correct the name, package, picture or model"</summary>{div_container("stack", fields)}</details> };
    div_container("stack", vec![sources, form.into_any()])
}
