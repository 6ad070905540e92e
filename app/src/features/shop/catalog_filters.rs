//! The catalog panel's search field and filters.

use alcove_geometry::labels;
use alcove_protocol::messages::{
    EditorMode,
    shop::{CatalogQuery, SearchResults},
};
use alcove_scene::{Kind, WallKind, price::parse_typed_amount};
use leptos::prelude::*;

use super::{bound_input, find_replaced_item};
use crate::{
    editing::{EditingCode, use_editing_file},
    state::{use_document, use_editor},
    widgets::{
        Icon, div_container, empty_view, icon_button, reactive_view, search_field, select_field, switch, text_paragraph,
    },
};

const COLOR_NAMES: [&str; 12] =
    ["White", "Beige", "Grey", "Black", "Brown", "Oak", "Walnut", "Green", "Blue", "Red", "Orange", "Yellow"];
/// A shorter wall is not offered as a filter.
const MIN_WALL_LENGTH_MM: f64 = 400.0;

/// The filters that are hidden at first.
#[derive(Clone, Copy)]
struct ExtraFilterCode {
    render_controls: fn(CatalogFilters, RwSignal<Option<SearchResults>>) -> AnyView,
    parse_price: fn(&str) -> Option<f64>,
}

static EXTRA_FILTERS: EditingCode<ExtraFilterCode> = EditingCode::new();

pub(super) fn link_editing_code() {
    EXTRA_FILTERS.link(ExtraFilterCode { render_controls: extra_filter_controls, parse_price: parse_typed_amount });
}

/// The value of each control. An empty string means no filter.
#[derive(Clone, Copy, Default)]
pub struct CatalogFilters {
    search_text: RwSignal<String>,
    kind: RwSignal<String>,
    pub wall: RwSignal<String>,
    store: RwSignal<String>,
    color: RwSignal<String>,
    style: RwSignal<String>,
    max_price: RwSignal<String>,
    is_cheapest_first: RwSignal<bool>,
    /// Whether the color, price, style, store and order controls are shown.
    is_expanded: RwSignal<bool>,
}

impl CatalogFilters {
    /// The query, with a `count` of 0.
    pub fn to_query(self) -> CatalogQuery {
        let get_nonempty = |filter: RwSignal<String>| Some(filter.get()).filter(|value| !value.is_empty());
        let (plan, room) = (use_document().plan.get(), use_editor().room.get());
        let shape = room.as_ref().and_then(|room| plan.get_room(room));
        let has_wall = |name: &String| shape.is_some_and(|shape| shape.runs.iter().any(|run| run.name == *name));
        CatalogQuery {
            words: self.search_text.get(),
            kind: Kind::from_name(&self.kind.get()),
            store: get_nonempty(self.store),
            color: get_nonempty(self.color),
            style: get_nonempty(self.style),
            max_price: get_nonempty(self.max_price).and_then(|text| (EXTRA_FILTERS.get()?.parse_price)(&text)),
            wall: get_nonempty(self.wall).filter(has_wall),
            like: find_replaced_item(),
            room,
            cheapest_first: self.is_cheapest_first.get(),
            count: 0,
        }
    }

    pub fn clear(self) {
        let filters = [self.search_text, self.kind, self.wall, self.store, self.color, self.style, self.max_price];
        filters.iter().for_each(|filter| filter.set(String::new()));
    }
}

/// A list of `options`, each a value and a label, after one for no filter. A value that is not listed shows as that.
fn filter_dropdown(
    label: &str,
    empty_label: &str,
    options: Vec<(String, String)>,
    filter: RwSignal<String>,
) -> AnyView {
    let options: Vec<_> = [(String::new(), empty_label.to_owned())].into_iter().chain(options).collect();
    let values: Vec<String> = options.iter().map(|(value, _)| value.clone()).collect();
    let selected =
        Signal::derive(move || Some(filter.get()).filter(|value| values.contains(value)).unwrap_or_default());
    select_field(label, options, selected, move |value| filter.set(value))
}

pub fn catalog_filter_controls(filters: CatalogFilters, results: RwSignal<Option<SearchResults>>) -> AnyView {
    let (document, editor) = (use_document(), use_editor());
    let kinds = Kind::ALL.iter().filter(|kind| !kind.is_fixture());
    let kinds =
        kinds.map(|kind| (kind.as_str().into(), if *kind == Kind::Other { "Other" } else { kind.get_label() }.into()));
    let wall_select = reactive_view(move || {
        let (plan, room) = (document.plan.get(), editor.room.get().unwrap_or_default());
        let runs = plan.get_room(&room).into_iter().flat_map(|room| &room.runs);
        let options =
            runs.filter(|run| run.kind == WallKind::Solid && run.get_length() > MIN_WALL_LENGTH_MM).map(|run| {
                (
                    run.name.clone(),
                    format!("{}{} wall", run.name[..1].to_ascii_uppercase(), run.name[1..].replace('-', " ")),
                )
            });
        filter_dropdown("Fits", "Anywhere", options.collect(), filters.wall)
    });
    let expanded_controls = reactive_view(move || match EXTRA_FILTERS.get().filter(|_| filters.is_expanded.get()) {
        Some(code) => untrack(|| (code.render_controls)(filters, results)),
        None => empty_view(),
    });
    let expand_button = icon_button(Icon::Settings, "Colour, price and store", move || {
        use_editing_file().request();
        filters.is_expanded.update(|is_expanded| *is_expanded = !*is_expanded)
    });
    let hint = reactive_view(move || {
        let name = editor.room.get().and_then(|room| Some(document.home.get().rooms.get(&room)?.name.clone()));
        let action = if editor.mode.get() == EditorMode::Shop { "preview it in" } else { "add it to" };
        name.filter(|_| !document.read_only).map_or_else(empty_view, |name| {
            text_paragraph("muted small", format!("Press a piece to {action} {}.", labels::format_definite_name(&name)))
        })
    });
    let children = vec![
        div_container("row", vec![search_field("Search furniture", filters.search_text), expand_button]),
        div_container(
            "fields",
            vec![filter_dropdown("Kind", "Everything", kinds.collect(), filters.kind), wall_select],
        ),
        expanded_controls,
        hint,
    ];
    div_container("catalogue-controls", children)
}

fn extra_filter_controls(filters: CatalogFilters, results: RwSignal<Option<SearchResults>>) -> AnyView {
    let store_options = Memo::new(move |_| {
        let results = results.read();
        let stores = results.iter().flat_map(|results| &results.stores);
        stores.map(|store| (store.id.clone(), store.name.clone())).collect::<Vec<_>>()
    });
    let colors = COLOR_NAMES.map(|color| (color.to_owned(), color.to_owned()));
    let fields = vec![
        filter_dropdown("Colour", "Any", colors.into(), filters.color),
        bound_input("Price up to", "text", "Any", filters.max_price),
    ];
    let children = vec![
        div_container("fields", fields),
        reactive_view(move || {
            let styles = results.read_untracked().as_ref().map(|results| results.styles.clone()).unwrap_or_default();
            let style = filter_dropdown("Style", "Any", styles, filters.style);
            div_container("fields", vec![style, filter_dropdown("Store", "All", store_options.get(), filters.store)])
        }),
        switch("Cheapest first", filters.is_cheapest_first.into(), move |is_on| filters.is_cheapest_first.set(is_on)),
    ];
    div_container("catalogue-controls", children)
}
