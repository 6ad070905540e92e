//! Builds the catalog routes' responses, which hold more of each product than fits in a tool's result.

use std::cell::{LazyCell, OnceCell};

use alcove_catalog::{
    Catalog, CatalogService, Product, ProductVariant, StoreInfo, StoreOrigin, builtin,
    search::{SearchMatch, SearchQuery, SortOrder},
};
use alcove_geometry::{
    Plan,
    delivery::{DeliveryItem, RouteGraph},
    layout::{
        Layout,
        anchor::{self, PlacementAnchor},
        nudge::is_valid_item_pose,
    },
};
use alcove_protocol::{
    Result, ToolError,
    messages::shop::{
        CatalogQuery, CatalogStoreSummary, FitVerdict, ProductCard, ProductDetails, SearchResults, VariantDetails,
        VariantExtras,
    },
};
use alcove_scene::{Color, Home, Id, Item, Kind, Money, round_to_mm};
use alcove_shapes::{
    palette::find_palette,
    textured::{ModelLibrary, TexturedMesh},
};

use super::{
    global::GlobalRequest,
    products::{find_product, find_variant, to_thousandths},
    replacement::{position_replacement, remove_with_dependents},
    wall_fit::WallFitTester,
};

const MAX_CARDS: usize = 480;
const MAX_SWATCHES: usize = 6;
/// Without a chosen wall, a card of one of these kinds gives what the room's longest free span has to spare.
const WALL_BACKED_KINDS: [Kind; 8] =
    [Kind::Sofa, Kind::Bed, Kind::Desk, Kind::Wardrobe, Kind::Chest, Kind::Sideboard, Kind::Shelf, Kind::TvBench];

/// Searches `stored_catalog`, and the Global Catalog if that is on.
pub fn search_products(
    shop: &CatalogService,
    stored_catalog: &Catalog,
    home: &Home,
    plan: &Plan,
    query: &CatalogQuery,
) -> Result<SearchResults> {
    let room = query.room.as_ref().and_then(|room| plan.get_room(room));
    let replaced = query.like.as_ref().and_then(|id| home.items.get(id));
    let mut layout = Layout::new(home, plan);
    query.like.iter().for_each(|id| remove_with_dependents(&mut layout, home, id));
    let wall = room
        .zip(query.wall.as_deref())
        .map(|(room, wall)| WallFitTester::new(layout.clone(), room, wall, ""))
        .transpose()?;
    let fits = |product: &_, variant: &_| wall.as_ref().is_none_or(|wall| wall.can_fit_variant(product, variant));
    // Typed words may name another kind than that of the replaced item.
    let kinds = Vec::from_iter(query.kind.or(replaced.filter(|_| query.words.trim().is_empty()).map(|it| it.kind)));
    let style = query.style.as_deref().and_then(find_palette);
    let price_limit = query.max_price.zip(home.settings.budget.as_ref());
    let global_request = GlobalRequest {
        words: &query.words,
        kinds: &kinds,
        color: query.color.as_deref(),
        style: style.map(|palette| palette.name),
        store: query.store.as_deref(),
        has_wall: wall.is_some(),
        max_price: price_limit.map(|(amount, budget)| Money { thousandths: to_thousandths(amount), ..budget.clone() }),
    };
    let (catalog, global_error) = &global_request.extend_catalog(shop, stored_catalog);
    let mut matches = catalog.search(&SearchQuery {
        words: &query.words,
        kinds,
        style,
        store: query.store.as_deref(),
        max_price: query.max_price.map(to_thousandths),
        color: query.color.as_deref(),
        target_size: replaced.map(|item| item.size.into()).unwrap_or_default(),
        replaced_product: replaced.and_then(|item| Some(item.product.as_ref()?.id.as_str())),
        fits: wall.is_some().then_some(&fits),
        order: if query.cheapest_first { SortOrder::Cheapest } else { SortOrder::Best },
        ..SearchQuery::default()
    });
    if query.words.trim().is_empty() && query.kind.is_none() && replaced.is_none() && !query.cheapest_first {
        interleave_kinds(catalog, &mut matches);
    }
    let destination = replaced.and_then(|old| plan.find_item_room(old)).or(room);
    let route_graph = OnceCell::new();
    let planner =
        LazyCell::new(|| route_graph.get_or_init(|| RouteGraph::new(home, plan)).create_planner(&destination?.id).ok());
    let any_wall = room.and_then(|room| WallFitTester::new(layout.clone(), room, "any", "").ok());
    let create_card = |&SearchMatch { product, variant }: &SearchMatch| {
        let (id, item) = (Id::from("new"), product.to_item(variant, home.get_ground_level()));
        let measure_spare = |wall: &WallFitTester| round_to_mm(wall.measure_spare_width(product, variant));
        let fit = match (&wall, replaced, room) {
            _ if !variant.size.has_fit_dimensions(product.kind) => FitVerdict::UnknownSize,
            (Some(wall), ..) => FitVerdict::Spare(measure_spare(wall).max(0)),
            (None, Some(old), _) => {
                match is_valid_item_pose(&layout, &id, &position_replacement(&layout, &id, item.clone(), old)) {
                    true => FitVerdict::Fits,
                    false => FitVerdict::NoRoom,
                }
            }
            (None, None, Some(room))
                if anchor::resolve_anchor(&layout, room, &id, &item, &PlacementAnchor::default()).is_err() =>
            {
                FitVerdict::NoRoom
            }
            (None, None, Some(_)) => {
                let spare_mm =
                    any_wall.as_ref().filter(|_| WALL_BACKED_KINDS.contains(&product.kind)).map(measure_spare);
                spare_mm.filter(|spare_mm| *spare_mm >= 0).map_or(FitVerdict::Fits, FitVerdict::Spare)
            }
            (None, None, None) => FitVerdict::NotAsked,
        };
        // The first screen lists the built-in range, and must not wait for a search of routes.
        let is_asked = product.store != builtin::STORE_ID
            || replaced.is_some()
            || wall.is_some()
            || !query.words.is_empty()
            || query.kind.is_some();
        let load = Some(DeliveryItem::from_item(&item))
            .filter(|load| is_asked && fit != FitVerdict::NoRoom && load.has_known_size());
        let is_deliverable = load.and_then(|load| Some(planner.as_ref()?.passes_delivery_screening(&load)));
        let (picture, seller) = (get_picture_url(product, variant), get_seller_name(catalog, product));
        ProductCard {
            item,
            choice: describe_variant(product, variant),
            fit,
            is_deliverable,
            seller,
            picture,
            swatches: list_swatches(product),
        }
    };
    Ok(SearchResults {
        cards: matches.iter().take(query.count.min(MAX_CARDS)).map(create_card).collect(),
        total: matches.len(),
        styles: alcove_shapes::palette::ALL.iter().map(|palette| (palette.id.into(), palette.name.into())).collect(),
        stores: list_stores(stored_catalog),
        is_global: shop.is_global_search_enabled(),
        global_error: global_error.as_ref().map(ToString::to_string).unwrap_or_default(),
    })
}

/// The distinct colors of a product that comes in several.
fn list_swatches(product: &Product) -> Vec<Color> {
    let mut colors = Vec::new();
    for color in product.variants.iter().map(|variant| variant.colorway.main.color) {
        colors.extend((colors.len() < MAX_SWATCHES && !colors.contains(&color)).then_some(color));
    }
    if colors.len() > 1 { colors } else { Vec::new() }
}

/// Empty in the built-in range. A pasted product's seller is its page's host.
pub(crate) fn get_seller_name(catalog: &Catalog, product: &Product) -> String {
    let host = product.url.as_deref().and_then(|url| url.split('/').nth(2)).map(|host| host.trim_start_matches("www."));
    match (catalog.get_seller(&product.store), host) {
        (Some(StoreInfo { origin: StoreOrigin::BuiltIn, .. }) | None, _) => String::new(),
        (Some(StoreInfo { origin: StoreOrigin::Pasted, .. }), Some(host)) => host.into(),
        (Some(seller), _) => seller.name.clone(),
    }
}

/// The query of the catalog routes that selects `variant`.
pub(crate) fn format_variant_query(product: &Product, variant: &ProductVariant) -> String {
    form_urlencoded::Serializer::new(String::new())
        .append_pair("product", &product.id)
        .append_pair("variant", &variant.id)
        .finish()
}

/// The Global Catalog's terms have the browser load its pictures from the shop.
pub(crate) fn get_picture_url(product: &Product, variant: &ProductVariant) -> String {
    let direct_url = variant.photo.clone().filter(|_| product.is_global_offer());
    direct_url.unwrap_or_else(|| format!("/api/shop/picture?{}", format_variant_query(product, variant)))
}

/// Orders an unfiltered search so that every kind appears once before any appears twice. Available products of known
/// size come first, and among those the stores' come before the built-in ones.
fn interleave_kinds(catalog: &Catalog, matches: &mut [SearchMatch]) {
    const FEATURED_KINDS: [Kind; 8] = [
        Kind::Sofa,
        Kind::Armchair,
        Kind::Bed,
        Kind::DiningTable,
        Kind::Sideboard,
        Kind::CoffeeTable,
        Kind::Shelf,
        Kind::FloorLamp,
    ];
    let built_in_id =
        catalog.iter_stores().find(|store| store.info.origin == StoreOrigin::BuiltIn).map(|store| &store.info.id);
    let mut kind_counts = std::collections::HashMap::new();
    matches.sort_by_cached_key(|SearchMatch { product, variant }| {
        let rank =
            (!variant.available || !variant.size.has_fit_dimensions(product.kind), Some(&product.store) == built_in_id);
        let occurrence = kind_counts.entry((rank, product.kind)).or_insert(0);
        *occurrence += 1;
        (
            rank,
            *occurrence,
            FEATURED_KINDS.iter().position(|kind| *kind == product.kind).unwrap_or(FEATURED_KINDS.len()),
        )
    });
}

pub(super) fn describe_variant(product: &Product, variant: &ProductVariant) -> VariantDetails {
    VariantDetails {
        product: product.id.clone(),
        variant: variant.id.clone(),
        name: variant.title.clone(),
        color: variant.colorway.main.color,
        size: variant.size.to_array(),
        source: variant.source.as_label().into(),
        evidence: variant.evidence.clone(),
        price: variant.price.clone(),
        pack_size: product.get_pack_size(variant),
        available: variant.available,
    }
}

pub fn get_product_details(catalog: &Catalog, id: &str) -> Result<ProductDetails> {
    let product = find_product(catalog, id)?;
    let seller = CatalogStoreSummary { name: get_seller_name(catalog, product), ..Default::default() };
    let describe_extras = |variant: &ProductVariant| VariantExtras {
        package: variant.package.map(|size| [size.width, size.depth, size.height]),
        photo_url: variant.photo.clone(),
        sources: variant.sources.clone(),
    };
    Ok(ProductDetails {
        title: product.title.clone(),
        description: product.description.clone(),
        kind: product.kind,
        url: product.url.clone(),
        store: list_stores(catalog).into_iter().find(|store| store.id == product.store).unwrap_or(seller),
        choices: product.variants.iter().map(|variant| describe_variant(product, variant)).collect(),
        extras: product.variants.iter().map(describe_extras).collect(),
        model_url: product.model.as_ref().map(|model| model.url.clone()),
        is_correctable: product.store != builtin::STORE_ID && !product.is_global_offer(),
    })
}

/// The item and the model of a variant, for an AR viewer. It downloads the merchant's model if that is not stored.
pub fn load_true_size_item(shop: &CatalogService, id: &str, variant_id: Option<&str>) -> Result<(Item, ModelLibrary)> {
    let catalog = shop.catalog();
    let product = find_product(&catalog, id)?;
    let variant = find_variant(product, variant_id)?;
    if !variant.size.has_fit_dimensions(product.kind) {
        return Err(ToolError::invalid(
            "Its size is not known, so it cannot be shown at true size.",
            "Correct its size first.",
        ));
    }
    shop.media.get_photo(product, variant);
    shop.media.fetch_model(product);
    let mut item =
        Item { colorway: shop.media.get_photo_colorway(product, variant), ..product.to_item(variant, Id::default()) };
    let mut models = ModelLibrary::default();
    if let Some(model) = shop.media.get_cached_model(product).and_then(|bytes| TexturedMesh::from_bytes(&bytes.ok()?)) {
        models.insert_model(item.shape.model.insert(product.id.clone()).clone(), model);
    }
    Ok((item, models))
}

pub fn list_stores(catalog: &Catalog) -> Vec<CatalogStoreSummary> {
    let summarize_store = |store: &alcove_catalog::StoreCatalog| CatalogStoreSummary {
        id: store.info.id.clone(),
        name: store.info.name.clone(),
        built_in: store.info.origin == StoreOrigin::BuiltIn,
        domain: store.info.origin.get_address().map(String::from),
        products: store.products().len(),
        sized: store
            .products()
            .iter()
            .filter(|product| product.get_default_variant().size.has_fit_dimensions(product.kind))
            .count(),
        synced: store.info.synced,
    };
    catalog.iter_stores().map(summarize_store).collect()
}
