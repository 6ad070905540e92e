//! Colors and finishes: the Style tab, and an item's colorway and design.

mod item;
mod surfaces;
mod tab;

use alcove_scene::{Color, Material, SurfaceFinish};
pub use item::item_style_section;
use leptos::prelude::*;
pub use tab::style_tab;

use crate::widgets::ClickHandler;

/// The inline style and the class that paint a swatch in a finish.
fn get_swatch_style(finish: SurfaceFinish) -> (String, &'static str) {
    let class = match finish.material {
        Material::Boards => "swatch boards",
        Material::Herringbone => "swatch herringbone",
        Material::Tile => "swatch tile",
        Material::Terrazzo => "swatch terrazzo",
        _ => "swatch",
    };
    (format!("--swatch:{}", finish.color), class)
}

/// A round button that shows `finish`, with a corner in the color `second` if given.
fn swatch_button(
    name: &str,
    finish: SurfaceFinish,
    second: Option<Color>,
    is_selected: Signal<bool>,
    on_select: ClickHandler,
) -> AnyView {
    let ((mut style, class), name) = (get_swatch_style(finish), name.to_owned());
    style.extend(second.map(|second| format!(";--second:{second}")));
    view! {
        <button type="button" class=class style=style title=name.clone() aria-label=name
            aria-pressed=move || is_selected.get().to_string() on:click=move |_| on_select() />
    }
    .into_any()
}

/// The native color input, styled as a swatch.
fn color_input(label: &'static str, color: Signal<Color>, on_select: crate::widgets::ValueCallback<String>) -> AnyView {
    view! {
        <label class="swatch any" title=label>
            <input type="color" aria-label=label prop:value=move || color.get().to_string()
                on:change=move |event| on_select(event_target_value(&event)) />
        </label>
    }
    .into_any()
}
