//! The form with the coverage, waste, pack size and price of each material, and the price of each kind of work.

use std::sync::Arc;

use alcove_protocol::tools::renovation::SetRate;
use alcove_scene::{
    RateItem, VariantArray,
    price::{find_currency, parse_typed_amount},
    quantities::{RateField, ResolvedRate},
};
use leptos::prelude::*;

use crate::{
    client::use_client,
    state::use_document,
    widgets::{div_container, number_field, section, text_paragraph, validated_field},
};

fn price_field(item: RateItem, label: &str, rate: Memo<ResolvedRate>) -> AnyView {
    let units = use_document().units.get_untracked();
    let price =
        Signal::derive(move || rate.read().get_display_price(item, units).map(|it| it.to_string()).unwrap_or_default());
    let accept = move |typed: &str| {
        let input = if typed.trim().is_empty() && !item.is_sold_in_packs() {
            SetRate { reset: Some(true), ..SetRate::new(item) }
        } else {
            let price = parse_typed_amount(typed).ok_or("Type an amount, such as 35 or 35 GBP.")?
                * item.get_price_factor(units);
            SetRate { price: Some(price), currency: find_currency(typed).map(Into::into), ..SetRate::new(item) }
        };
        use_client().run_tool(&input);
        Ok(())
    };
    validated_field(&format!("{label} {}", item.get_price_basis(units)), price, Arc::new(accept))
}

fn rate_field(item: RateItem, field: RateField, rate: Memo<ResolvedRate>) -> AnyView {
    let (measure, units) = (field.get_measure_kind(item), use_document().units.get_untracked());
    let shown = Signal::derive(move || rate.read().get_field(field) * measure.get_factor(units));
    number_field(field.get_label(), measure.get_suffix(units), shown, move |typed| {
        let (value, mut input) = (typed / measure.get_factor(units), SetRate::new(item));
        match field {
            RateField::Coverage => input.coverage = Some(value),
            RateField::RollWidth => input.roll_width_cm = Some(value * 100.0),
            RateField::Coats => input.coats = Some(value.round() as u32),
            RateField::Waste => input.waste_percent = Some(value),
            RateField::PackSize => input.pack_size = Some(value),
        }
        use_client().run_tool(&input);
    })
}

pub(super) fn rates_form() -> AnyView {
    let create_rate_memo = |item| Memo::new(move |_| ResolvedRate::new(item, &use_document().home.read().settings));
    let (materials, works): (Vec<RateItem>, Vec<_>) = RateItem::VARIANTS.iter().partition(|item| item.is_material());
    let work_fields =
        works.into_iter().map(|item| price_field(item, &format!("{},", item.get_label()), create_rate_memo(item)));
    let advice =
        text_paragraph("muted", "Put in what your builder quotes. Work without a rate is listed, and not counted.");
    let mut sections = vec![section("Work", vec![advice, div_container("fields two", work_fields.collect())])];
    sections.extend(materials.into_iter().map(|item| {
        let rate = create_rate_memo(item);
        let fields = item.list_fields().iter().map(|field| rate_field(item, *field, rate));
        let fields = [price_field(item, "Price", rate)].into_iter().chain(fields).collect();
        let mut parts = vec![div_container("fields rate-fields", fields)];
        if item == RateItem::Worktop {
            parts.push(text_paragraph(
                "small muted",
                "It is cut to size. Left empty, each material has its guide price.",
            ));
        }
        section(item.get_label(), parts)
    }));
    div_container("stack", sections)
}
