//! The colorway, design and form of the selected item.

use std::sync::Arc;

use alcove_protocol::tools::{furnish::UpdateItem, style::SetColorway};
use alcove_scene::{Colorway, Id, Kind, ShapeForm};
use alcove_shapes::{furniture::list_forms, list_colorways, resolve_colorway};
use leptos::prelude::*;

use super::{color_input, swatch_button};
use crate::{
    client::use_client,
    state::use_document,
    widgets::{
        control_group, div_container, empty_view, from_wire_name, reactive_view, section, select_field, text_paragraph,
    },
};

/// Which colors an item can take without ceasing to match its product.
#[derive(Clone, Copy, PartialEq)]
enum ColorOptions {
    /// It has no product, or it is owned.
    Any,
    /// A built-in product, available in every colorway of its kind.
    Colorways,
    /// A store's product, whose colors are fixed.
    Fixed,
}

pub fn item_style_section(id: &Id) -> AnyView {
    let document = use_document();
    let id = StoredValue::new(id.clone());
    let capabilities = Memo::new(move |_| {
        let home = document.home.read();
        let item = home.items.get(&id.read_value()).filter(|_| !document.read_only)?;
        let color_options = match item.product.as_ref().filter(|_| !item.owned) {
            None => ColorOptions::Any,
            Some(product) if product.is_built_in() => ColorOptions::Colorways,
            Some(_) => ColorOptions::Fixed,
        };
        Some((item.kind, color_options, item.product.is_none() && item.shape.outline.is_empty()))
    });
    let colorway =
        Memo::new(move |_| document.home.read().items.get(&id.read_value()).map(resolve_colorway).unwrap_or_default());
    reactive_view(move || {
        let Some((kind, color_options, can_reshape)) = capabilities.get() else { return empty_view() };
        let set = move |colorway: &str| {
            use_client().run_tool(&SetColorway {
                item: Some(id.get_value().to_string()),
                items: None,
                colorway: colorway.into(),
            })
        };
        let choice = |Colorway { name, main, accent }| {
            let (same, label) = (name.clone(), name.clone());
            let chosen = Signal::derive(move || colorway.read().name == same);
            swatch_button(&label, main, Some(accent.color), chosen, Arc::new(move || set(&name)))
        };
        let mut parts = vec![reactive_view(move || text_paragraph("muted", colorway.get().name))];
        if color_options != ColorOptions::Fixed {
            let mut swatches: Vec<AnyView> = list_colorways(kind).into_iter().map(choice).collect();
            let color = Signal::derive(move || colorway.read().main.color);
            swatches.extend(
                (color_options == ColorOptions::Any)
                    .then(|| color_input("Another colour", color, Arc::new(move |color| set(&color)))),
            );
            parts.push(control_group("swatches", "Colourway", swatches));
        }
        parts.extend(can_reshape.then(|| shape_fields(id, kind)));
        div_container("piece-style", vec![section("Colour", parts)])
    })
}

fn shape_fields(id: StoredValue<Id>, kind: Kind) -> AnyView {
    let shape = Memo::new(move |_| {
        use_document().home.read().items.get(&id.read_value()).map(|item| item.shape.clone()).unwrap_or_default()
    });
    let update = move |input| use_client().run_tool(&UpdateItem { item: id.get_value().to_string(), ..input });
    let (designs, mut fields) = (kind.list_designs(), Vec::new());
    if designs.len() > 1 {
        let options =
            designs.iter().enumerate().map(|(style, design)| (style.to_string(), design.get_label().into())).collect();
        let chosen = Signal::derive(move || (usize::from(shape.read().style) % designs.len()).to_string());
        fields.push(select_field("Design", options, chosen, move |style| {
            update(UpdateItem { style: style.parse().ok(), ..Default::default() })
        }));
    }
    if !list_forms(kind).is_empty() {
        let options = [ShapeForm::Straight]
            .iter()
            .chain(list_forms(kind))
            .map(|form| get_form_name_and_label(*form))
            .map(|(word, name)| (word.into(), name.into()));
        let chosen = Signal::derive(move || get_form_name_and_label(shape.read().form).0.to_owned());
        fields.push(select_field("Shape", options.collect(), chosen, move |form| {
            update(UpdateItem { form: from_wire_name(&form), ..Default::default() })
        }));
    }
    if fields.is_empty() { empty_view() } else { div_container("fields two", fields) }
}

/// The serialized name and the label of `form`.
fn get_form_name_and_label(form: ShapeForm) -> (&'static str, &'static str) {
    match form {
        ShapeForm::Straight => ("straight", "Straight"),
        ShapeForm::Round => ("round", "Round"),
        ShapeForm::ChaiseLeft => ("chaise_left", "Chaise on the left"),
        ShapeForm::ChaiseRight => ("chaise_right", "Chaise on the right"),
        ShapeForm::CornerLeft => ("corner_left", "Corner on the left"),
        ShapeForm::CornerRight => ("corner_right", "Corner on the right"),
    }
}
