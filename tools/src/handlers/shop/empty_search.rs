//! Says why a search found nothing, by repeating it without each of its filters.

use alcove_catalog::{
    Catalog,
    search::{SearchQuery, SortOrder},
};

use crate::prelude::*;

type FilterRemover = fn(&mut SearchQuery);

/// The parameter that sets a filter, and a function that removes the filter.
const FILTERS: [(&str, FilterRemover); 8] = [
    ("max_price", |query| query.max_price = None),
    ("min_price", |query| query.min_price = None),
    ("max_width_cm", |query| query.max_size.width = None),
    ("max_depth_cm", |query| query.max_size.depth = None),
    ("max_height_cm", |query| query.max_size.height = None),
    ("color", |query| query.color = None),
    ("style", |query| query.style = None),
    ("currency", |query| query.currency = None),
];

/// `query` has no results.
pub(super) fn explain_empty_search(catalog: &Catalog, query: &SearchQuery) -> String {
    let has_results = |query: &SearchQuery| !catalog.search(query).is_empty();
    let mut unfiltered = query.clone();
    FILTERS.iter().for_each(|(_, remove_filter)| remove_filter(&mut unfiltered));
    if has_results(&unfiltered) {
        return describe_excluding_filter(catalog, query);
    }
    if !query.words.trim().is_empty()
        && !query.kinds.is_empty()
        && has_results(&SearchQuery { words: "", ..unfiltered.clone() })
    {
        return "Nothing in that `category` matches `query`. Try other words, or none.".into();
    }
    match query.store.and_then(|id| catalog.find_store(id)) {
        Some(store) if has_results(&SearchQuery { store: None, ..unfiltered }) => {
            let name = describe::truncate_name(&store.info.name);
            format!("{name} has nothing of that kind or name, at any price. Without `store` there are matches.")
        }
        _ => "No store has anything of that kind or name, at any price. Try other words, or add a product with add_product.".into(),
    }
}

/// Names a filter of `query` without which it has results.
fn describe_excluding_filter(catalog: &Catalog, query: &SearchQuery) -> String {
    for (parameter, remove_filter) in FILTERS {
        let mut relaxed = SearchQuery { order: SortOrder::Cheapest, ..query.clone() };
        remove_filter(&mut relaxed);
        if let Some(cheapest) = catalog.search(&relaxed).first() {
            return match cheapest.variant.price.as_ref().filter(|_| parameter == "max_price") {
                Some(price) => format!("Nothing is within `max_price`. The cheapest match costs {price}."),
                None => format!("`{parameter}` excludes every match. Change it, or leave it out."),
            };
        }
    }
    "There are matches, but the filters together exclude them all. Leave out several.".into()
}
