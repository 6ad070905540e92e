//! The Style tab: palettes for the home or a room, and that room's floor and walls.

use alcove_protocol::tools::style::ApplyPalette;
use alcove_shapes::palette::{self, Palette};
use leptos::prelude::*;

use super::surfaces::surfaces_section;
use crate::{
    client::use_client,
    state::{use_document, use_editor},
    widgets::{control_group, div_container, section, segmented_control},
};

pub fn style_tab() -> AnyView {
    let scope = RwSignal::new(0);
    let scopes = vec![(None, "Whole home".into()), (None, "This room".into())];
    let cards = palette::ALL.iter().map(|palette| palette_card(palette, scope)).collect();
    let palettes = vec![
        segmented_control("What a palette changes", scopes, scope.into(), move |index| scope.set(index)),
        control_group("palettes", "Palettes", cards),
    ];
    div_container("style-tab", vec![section("Palettes", palettes), surfaces_section()])
}

fn palette_card(palette: &'static Palette, scope: RwSignal<usize>) -> AnyView {
    let room = move || use_editor().room.get().filter(|_| scope.get() == 1);
    let is_in_use = move || {
        let home = use_document().home.read();
        match room().and_then(|room| home.rooms.get(&room)) {
            Some(room) => {
                (room.floor, room.walls)
                    == (palette.get_floor_finish(room.purpose), palette.get_wall_finish(room.purpose))
            }
            None => palette::get_home_palette(&home).id == palette.id,
        }
    };
    let apply = move |_| {
        use_client()
            .run_tool(&ApplyPalette { palette: palette.id.into(), room: untrack(room).map(|room| room.to_string()) })
    };
    let stripes =
        palette.list_swatches().map(|color| color.to_string()).into_iter().zip([0, 26, 44, 62, 76, 88, 100].windows(2));
    let stripes: Vec<String> = stripes.map(|(color, span)| format!("{color} {}% {}%", span[0], span[1])).collect();
    view! {
        <button type="button" class="palette" title=palette.description style=format!("--stripes:{}", stripes.join(","))
            aria-pressed=move || is_in_use().to_string() on:click=apply>
            {palette.name}
        </button>
    }
    .into_any()
}
