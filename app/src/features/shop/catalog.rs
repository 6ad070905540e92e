//! The catalog panel: the filters, and a card for each matching product.

use std::time::Duration;

use alcove_protocol::messages::{
    EditorMode,
    shop::{CatalogQuery, ProductCard, SearchResults},
};
use leptos::{prelude::*, task::spawn_local};

use super::{
    catalog_filters::{CatalogFilters, catalog_filter_controls},
    notify_catalog_changed,
    product_card::product_card,
    track_catalog_changes, use_global_search_flag,
};
use crate::{
    client::{ConnectionState, fetch, use_client},
    state::{LazyDialog, use_document, use_editor, use_ui},
    widgets::{
        Icon, button, div_container, empty_state, empty_view, format_count, icon_button, keyed_list, reactive_view,
        text_paragraph, text_span,
    },
};

const PAGE_SIZE: usize = 24;
/// Keystrokes and edits that are closer together than this cause one request.
const DEBOUNCE_DELAY: Duration = Duration::from_millis(120);
/// The delay while each request also goes to Shopify, which limits their rate.
const GLOBAL_DEBOUNCE_DELAY: Duration = Duration::from_millis(450);
/// The number of blank cards shown until the first results arrive.
const PLACEHOLDER_COUNT: usize = 8;

/// The catalog's response to `query`, for the first `page_count` pages.
#[derive(Clone, Copy)]
struct CatalogSearchState {
    query: Memo<CatalogQuery>,
    page_count: RwSignal<usize>,
    results: RwSignal<Option<SearchResults>>,
    error: RwSignal<Option<String>>,
}

impl CatalogSearchState {
    /// Starts a search that repeats whenever `filters`, the home or a catalog changes.
    fn start(filters: CatalogFilters) -> Self {
        let query = Memo::new(move |_| filters.to_query());
        let (page_count, results, error) = (RwSignal::new(1), RwSignal::new(None), RwSignal::new(None));
        let latest_request_id = StoredValue::new(0);
        let is_offline = Memo::new(move |_| use_client().connection.get() == ConnectionState::Reconnecting);
        Effect::new(move |_| {
            query.with(|_| ());
            page_count.set(1);
        });
        Effect::new(move |previous_timer: Option<Option<TimeoutHandle>>| {
            previous_timer.flatten().inspect(|timer| timer.clear());
            use_document().revision.track();
            _ = is_offline.read();
            track_catalog_changes();
            let body = CatalogQuery { count: PAGE_SIZE * page_count.get(), ..query.get() };
            let (url, request_id) =
                (format!("/h/{}/shop", use_document().home_id.get_value()), latest_request_id.get_value() + 1);
            latest_request_id.set_value(request_id);
            let request = async move {
                let response = fetch::post_json::<SearchResults>(&url, &body).await;
                if latest_request_id.try_get_value() == Some(request_id) {
                    let outcome = response.map(|response| {
                        use_global_search_flag()
                            .maybe_update(|flag| std::mem::replace(flag, response.is_global) != response.is_global);
                        results.try_set(Some(response))
                    });
                    error.try_set(outcome.err().map(|error| error.to_string()));
                }
            };
            let delay = match request_id {
                1 => Duration::ZERO,
                _ if use_global_search_flag().get_untracked() => GLOBAL_DEBOUNCE_DELAY,
                _ => DEBOUNCE_DELAY,
            };
            set_timeout_with_handle(move || spawn_local(request), delay).ok()
        });
        Self { query, page_count, results, error }
    }
}

pub fn catalog_panel() -> AnyView {
    let filters = CatalogFilters::default();
    let search = CatalogSearchState::start(filters);
    sync_wall_filter_with_selection(filters);
    let add_own_item = match use_document().read_only {
        true => empty_view(),
        false => {
            button("small", Some(Icon::Plus), "Add my own piece", || use_ui().open_lazy_dialog(LazyDialog::OwnItem))
        }
    };
    let note =
        "The built-in range is not for sale, and its prices are a guide. What a connected store sells bears its name.";
    // The source buttons come first in Shop mode, and last in Furnish mode.
    let children = vec![
        source_buttons(true),
        catalog_filter_controls(filters, search.results),
        replacement_banner(search.query),
        reactive_view(move || match search.results.read().as_ref().map(|results| results.global_error.clone()) {
            Some(error) if !error.is_empty() => text_paragraph("note error", error),
            _ => empty_view(),
        }),
        product_grid(search),
        reactive_view(move || search_status_view(search, filters)),
        div_container("catalogue-more", vec![text_paragraph("muted small", note), source_buttons(false), add_own_item]),
    ];
    div_container("catalogue", children)
}

/// Sets the wall filter to a wall that the user selects. Of the wall's two rooms it prefers the current one.
fn sync_wall_filter_with_selection(filters: CatalogFilters) {
    let editor = use_editor();
    Effect::new(move |_| {
        let (selection, plan, current_room) =
            (editor.selection.get(), use_document().plan.get_untracked(), editor.room.get_untracked());
        let wall = plan.get_wall(selection.first()?)?;
        let room =
            plan.get_room(wall.rooms.iter().flatten().max_by_key(|room| Some(*room) == current_room.as_ref())?)?;
        filters.wall.set(room.runs.iter().find(|run| run.walls.contains(&wall.id))?.name.clone());
        (Some(&room.id) != current_room.as_ref()).then(|| editor.select(vec![room.id.clone()]))
    });
}

fn product_grid(CatalogSearchState { query, results, .. }: CatalogSearchState) -> AnyView {
    let get_key = |ProductCard { choice, .. }: &ProductCard| {
        format!("{} {} {:?} {:?} {}", choice.product, choice.variant, choice.size, choice.price, choice.pack_size)
    };
    let cards = keyed_list(
        move || results.read().iter().flat_map(|results| &results.cards).map(get_key).collect(),
        move |key| {
            let card =
                results.read().iter().flat_map(|results| &results.cards).find(|card| get_key(card) == key).cloned();
            card.map_or_else(empty_view, |card| product_card(card, query, results))
        },
    );
    let is_untouched = RwSignal::new(true);
    view! {
        <div class="products" class:untouched=is_untouched on:pointerenter=move |_| is_untouched.set(false) on:focusin=move |_| is_untouched.set(false)>
            {cards}
        </div>
    }
    .into_any()
}

/// What follows the cards: an error, placeholders, advice on an empty result, or the button for the next page.
fn search_status_view(search: CatalogSearchState, filters: CatalogFilters) -> AnyView {
    let counts = search.results.with(|results| results.as_ref().map(|results| (results.cards.len(), results.total)));
    match (search.error.get(), counts) {
        (Some(error), _) => div_container(
            "stack",
            vec![text_paragraph("note error", error), button("block", None, "Try again", notify_catalog_changed)],
        ),
        (_, None) => div_container(
            "products waiting",
            (0..PLACEHOLDER_COUNT).map(|_| text_span("product-picture", String::new())).collect(),
        ),
        (_, Some((_, 0))) => {
            let advice = match search.query.read().wall {
                Some(_) => "Nothing like that fits this wall. Try another wall, or fewer filters.",
                None => "Nothing matches. Try fewer words or filters.",
            };
            let clear_button = button("block", None, "Show everything", move || filters.clear());
            div_container("stack", vec![empty_state(Icon::Search, advice), clear_button])
        }
        (_, Some((shown, total))) if shown < total && shown == PAGE_SIZE * search.page_count.get_untracked() => {
            let add_page = move || search.page_count.update(|page_count| *page_count += 1);
            button("block", None, &format!("Show more of {}", format_count(total, "product")), add_page)
        }
        _ => empty_view(),
    }
}

/// Names the item that is being replaced, and scrolls the panel up to show that.
fn replacement_banner(query: Memo<CatalogQuery>) -> AnyView {
    let replaced_id = Memo::new(move |_| query.read().like.clone());
    Effect::new(move |_| {
        let panel = document().query_selector(".panel-body:has(.catalogue)").ok().flatten();
        replaced_id.get().and(panel).inspect(|panel| panel.set_scroll_top(0));
    });
    reactive_view(move || {
        let name = replaced_id.get().and_then(|id| Some(use_document().home.get().items.get(&id)?.name.clone()));
        let Some(name) = name else { return empty_view() };
        let stop_button = icon_button(Icon::Close, "Stop replacing", || use_editor().select(Vec::new()));
        let label = text_paragraph("grow", format!("To replace {name}, closest in size first"));
        div_container("note accent row replacing", vec![label, stop_button])
    })
}

/// The buttons that add products, shown only while being in Shop mode equals `in_shop_mode`.
fn source_buttons(in_shop_mode: bool) -> AnyView {
    reactive_view(move || {
        if use_document().read_only || in_shop_mode != (use_editor().mode.get() == EditorMode::Shop) {
            return empty_view();
        }
        let is_operator = use_document().is_operator();
        let open_stores = || use_ui().open_lazy_dialog(LazyDialog::Stores);
        let buttons = vec![
            if is_operator { button("small grow", None, "Stores and files", open_stores) } else { empty_view() },
            button("small grow", None, "Paste a product", || use_ui().open_lazy_dialog(LazyDialog::PasteProduct)),
        ];
        let mut rows = vec![div_container("row", buttons)];
        if in_shop_mode {
            rows.push(reactive_view(move || match use_global_search_flag().get() || !is_operator {
                true => empty_view(),
                false => button("small block", Some(Icon::Search), "Search all Shopify shops", || {
                    use_ui().open_lazy_dialog(LazyDialog::GlobalSearch)
                }),
            }));
            rows.push(button("small block", Some(Icon::Tag), "Find real ones", || {
                use_ui().open_lazy_dialog(LazyDialog::RealProducts)
            }));
        }
        div_container("catalogue-controls", rows)
    })
}
