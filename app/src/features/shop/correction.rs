//! The form that corrects a product's size, price, pack size and kind.

use std::sync::Arc;

use alcove_protocol::{messages::shop::VariantDetails, tools::shop::CorrectProduct};
use alcove_scene::{
    Currency, Kind, Money,
    price::{find_currency, parse_typed_amount},
    to_cm,
};
use leptos::prelude::*;

use crate::{
    state::use_document,
    widgets::{Icon, button, div_container, empty_view, reactive_view, select_field, text_paragraph, validated_field},
};

/// `submit` receives the changed parameters, without `product` and `colorway`.
pub fn correction_form(
    variant: Memo<VariantDetails>,
    kind: Signal<Kind>,
    has_editable_price: bool,
    submit: impl Fn(CorrectProduct) + Copy + Send + Sync + 'static,
) -> AnyView {
    let document = use_document();
    let dimension_field = |(axis, label): (usize, &str)| {
        let value = Signal::derive(move || {
            variant.get().size[axis].map(|length_mm| document.format_length(length_mm.into())).unwrap_or_default()
        });
        let accept_length = move |typed: &str| {
            let length_mm = document.units.get_untracked().parse_length(typed).map_err(|error| error.to_string())?;
            let [width_cm, depth_cm, height_cm] = [0, 1, 2].map(|index| (index == axis).then(|| to_cm(length_mm)));
            submit(CorrectProduct { width_cm, depth_cm, height_cm, ..Default::default() });
            Ok(())
        };
        validated_field(label, value, Arc::new(accept_length))
    };
    let kinds =
        Kind::ALL.iter().filter(|kind| !kind.is_fixture()).map(|kind| (kind.as_str().into(), kind.get_label().into()));
    let kind_select =
        select_field("Kind", kinds.collect(), Signal::derive(move || kind.get().as_str().into()), move |name| {
            submit(CorrectProduct { kind: Kind::from_name(&name), ..Default::default() })
        });
    let reset_button =
        button("small quiet", Some(Icon::Undo), "Use what the shop says", move || submit(CorrectProduct::default()));
    let children = vec![
        div_container("fields", ["Width", "Depth", "Height"].into_iter().enumerate().map(dimension_field).collect()),
        price_fields(variant, has_editable_price, submit),
        div_container("row product-kind", vec![kind_select, reset_button]),
    ];
    div_container("section", children)
}

/// A connected store sets its own price, so without `has_editable_price` only the pack size is shown.
fn price_fields(
    variant: Memo<VariantDetails>,
    has_editable_price: bool,
    submit: impl Fn(CorrectProduct) + Copy + Send + Sync + 'static,
) -> AnyView {
    let pack_size = Signal::derive(move || variant.read().pack_size.to_string());
    let accept_pack_size = move |typed: &str| {
        let pack_size = typed.trim().parse().map_err(|_| "Type a whole number, such as 2.")?;
        submit(CorrectProduct { pieces_in_pack: Some(pack_size), ..Default::default() });
        Ok(())
    };
    let pack_field = validated_field("Pieces in a pack", pack_size, Arc::new(accept_pack_size));
    if !has_editable_price {
        return div_container("fields", vec![pack_field]);
    }
    // A currency that is typed before there is a price is held here until the price is sent.
    let typed_currency = RwSignal::new(None::<String>);
    let currency = Signal::derive(move || {
        let stated = variant.get().price.and_then(|price| price.currency.get_code().map(str::to_owned));
        stated.or(typed_currency.get()).unwrap_or_default()
    });
    let accept_currency = move |typed: &str| {
        match variant.get_untracked().price {
            Some(_) => submit(CorrectProduct { currency: Some(typed.into()), ..Default::default() }),
            None => typed_currency.set(Some(typed.into())),
        }
        Ok(())
    };
    let amount = Signal::derive(move || variant.read().price.as_ref().map(Money::format_amount).unwrap_or_default());
    let accept_amount = move |typed: &str| {
        let amount = parse_typed_amount(typed).ok_or("Type an amount, such as 499.")?;
        let known_code = Some(currency.get_untracked()).filter(|code| !code.is_empty());
        // Many currencies share the dollar sign, so it does not override a known one.
        let typed_code = find_currency(typed).filter(|_| known_code.is_none() || !typed.trim_start().starts_with('$'));
        let code = typed_code.map(str::to_owned).or(known_code).unwrap_or_else(|| Currency::UNSTATED_CODE.into());
        submit(CorrectProduct { price: Some(amount), currency: Some(code), ..Default::default() });
        Ok(())
    };
    let prompt = reactive_view(move || match variant.get().price {
        None => text_paragraph("note accent", "What does it cost? No one price could be read."),
        Some(price) if price.currency == Currency::Unstated => {
            text_paragraph("note accent", "Which currency is this price in?")
        }
        Some(_) => empty_view(),
    });
    let fields = vec![
        validated_field("Price", amount, Arc::new(accept_amount)),
        validated_field("Currency", currency, Arc::new(accept_currency)),
        pack_field,
    ];
    div_container("stack", vec![prompt, div_container("fields", fields)])
}
