use alcove_catalog::{
    Catalog, ListedSize, builtin,
    listing::parse_query_kinds,
    parse_currency_code,
    search::{SearchMatch, SearchQuery, SortOrder, compute_max_size_difference},
};
use alcove_geometry::{delivery::DeliveryItem, plan::RoomShape};
use alcove_protocol::parse::find_by_name;
use alcove_protocol::tools::shop::{
    EXACT_TOLERANCE_MM, ProductRow, SearchCatalog, SearchCatalogOutput, SizeMatchGrade, WallSpanRow,
};
use alcove_scene::{CONTACT_TOLERANCE_MM, Item, Kind, Mm, Money};
use alcove_shapes::palette;

use crate::{
    prelude::*,
    services::shop::{
        browse::get_seller_name,
        global::GlobalRequest,
        products::{to_listed_size, to_size_cm, to_thousandths},
        wall_fit::WallFitTester,
    },
};

inventory::submit! { ToolDefinition::from_query::<SearchCatalog>(ToolGroup::Shop).with_untrusted_output() }

const MAX_NEAREST_ROWS: usize = 3;
/// A variant with a longer title is named by its id.
const MAX_VARIANT_NAME_CHARS: usize = 40;

impl QueryTool for SearchCatalog {
    fn run(self, cx: &ToolContext) -> Result<SearchCatalogOutput> {
        let like = self.like.as_deref().map(|item_name| cx.find_item(item_name)).transpose()?;
        let selected = cx.get_selection().into_iter().find(|id| cx.plan.get_wall(id).is_some());
        let wall = match self.fits_wall.as_deref() {
            Some(wall) if wall.trim().eq_ignore_ascii_case("selected") => {
                Some(selected.as_deref().ok_or_else(|| {
                    ToolError::invalid("`fits_wall` is \"selected\", but no wall is selected.", "Name it, as in north.")
                        .with_parameter("fits_wall")
                })?)
            }
            wall => wall,
        };
        let room = resolve_search_room(&self, cx, wall, like.as_ref().map(|(_, item)| item))?;
        let ignore = like.as_ref().map_or("", |(id, _)| id.as_str());
        let fit =
            room.zip(wall).map(|(room, wall)| WallFitTester::new(cx.get_layout(), room, wall, ignore)).transpose()?;
        let requested_size = to_listed_size([self.width_cm, self.depth_cm, self.height_cm])
            .with_fallback(like.as_ref().map(|(_, item)| item.size.into()).unwrap_or_default());
        let kinds = parse_kinds(self.category.as_deref(), like.as_ref().map(|(_, item)| item.kind))?;
        let styles = palette::ALL.iter().map(|palette| (palette, (palette.id, palette.name, "")));
        let style = self
            .style
            .as_deref()
            .map(|name| find_by_name("style", name, styles).map_err(|error| error.with_parameter("style")));
        let style = style.transpose()?;
        let price_limit = self.max_price.zip(self.currency.as_deref().and_then(|code| parse_currency_code(code).ok()));
        let global_request = GlobalRequest {
            words: self.query.as_deref().unwrap_or_default(),
            kinds: &kinds,
            color: self.color.as_deref(),
            style: style.map(|palette| palette.name),
            store: self.store.as_deref(),
            has_wall: fit.is_some(),
            max_price: price_limit
                .map(|(amount, code)| Money { thousandths: to_thousandths(amount), currency: code.into() }),
        };
        let (catalog, global_error) = match global_request.extend_catalog(cx.resources.shop(), &cx.catalog) {
            (_, Some(error)) if self.store.is_some() => return Err(error.into()),
            extended => extended,
        };
        let stores = catalog.iter_stores().map(|store| (store.info.id.as_str(), store.info.name.as_str()));
        let find_store = |name| {
            catalog.find_store(name).ok_or_else(|| ToolError::not_found("store", name, stores).with_parameter("store"))
        };
        let store = self.store.as_deref().map(find_store).transpose()?;
        let unconstrained_query = SearchQuery {
            words: self.query.as_deref().unwrap_or_default(),
            kinds,
            style,
            store: store.map(|store| store.info.id.as_str()),
            min_price: self.min_price.map(to_thousandths),
            max_price: self.max_price.map(to_thousandths),
            currency: self.currency.as_deref().map(str::trim),
            color: self.color.as_deref(),
            target_size: requested_size,
            max_size: to_listed_size([self.max_width_cm, self.max_depth_cm, self.max_height_cm]),
            fits: None,
            replaced_product: like.as_ref().and_then(|(_, item)| Some(item.product.as_ref()?.id.as_str())),
            order: self.sort.unwrap_or_default(),
        };
        let fits = |product: &_, variant: &_| fit.as_ref().is_none_or(|fit| fit.can_fit_variant(product, variant));
        let found =
            catalog.search(&SearchQuery { fits: fit.is_some().then_some(&fits), ..unconstrained_query.clone() });

        let to_row = |found: &SearchMatch| describe_match(&catalog, found, requested_size, fit.as_ref());
        let to_rows_with_delivery = |matches: &[SearchMatch]| {
            let mut rows: Vec<_> = matches.iter().map(to_row).collect();
            if let Some(room) = room.filter(|_| !rows.is_empty()) {
                let to_item = |found: &SearchMatch| found.product.to_item(found.variant, room.level.clone());
                let items: Vec<_> = matches.iter().map(|found| DeliveryItem::from_item(&to_item(found))).collect();
                let verdicts = cx.resources.delivery_verdicts().get_verdicts(&cx.home, &cx.plan, &room.id, &items);
                rows.iter_mut().zip(verdicts).for_each(|(row, verdict)| row.delivery = Some(verdict.into()));
            }
            rows
        };
        let mut output = SearchCatalogOutput { total: found.len(), ..Default::default() };
        let narrowest = match found.is_empty() && fit.is_some() {
            true => catalog.search(&SearchQuery {
                order: SortOrder::Narrowest,
                fits: Some(&|_, _| true),
                ..unconstrained_query.clone()
            }),
            false => Vec::new(),
        };
        if let (Some(fit), Some(room), Some(first)) = (&fit, room, found.first().or(narrowest.first())) {
            let span = fit.find_free_span(&first.product.to_item(first.variant, room.level.clone()));
            output.wall = Some(span.map(|(run, length_mm)| WallSpanRow {
                room: room.id.clone(),
                name: run.name.clone(),
                free_cm: Centimeters::from_mm(length_mm),
            }));
        }
        if !narrowest.is_empty() {
            output.nearest = to_rows_with_delivery(&narrowest[..narrowest.len().min(MAX_NEAREST_ROWS)]);
            output.hint =
                Some("Nothing fits there now. Try another wall, or name the piece to replace in `like`.".into());
        } else if found.is_empty() {
            output.hint = Some(super::empty_search::explain_empty_search(&catalog, &unconstrained_query));
        }
        let global_hint = global_error.map(|error| format!("All Shopify shops were not searched. {error}"));
        output.hint =
            output.hint.take().into_iter().chain(global_hint).reduce(|first, second| format!("{first} {second}"));
        // Rows are shorter without a verdict, so the page that they make bounds the matches that need one.
        let mut pager = Pager::new(&output, self.cursor);
        let max_row_count = found.iter().filter_map(|found| pager.take_row(|| to_row(found))).count();
        let first_index = found.len().min(self.cursor.unwrap_or(0) as usize);
        let mut rows = to_rows_with_delivery(&found[first_index..][..max_row_count]).into_iter();
        let mut pager = Pager::new(&output, self.cursor);
        let results =
            found.iter().filter_map(|found| pager.take_row(|| rows.next().unwrap_or_else(|| to_row(found)))).collect();
        Ok(SearchCatalogOutput { results, next_page: pager.into_next_page(), ..output })
    }
}

/// The kinds that `category` names, or else `default_kind`. An empty list matches every kind.
fn parse_kinds(category: Option<&str>, default_kind: Option<Kind>) -> Result<Vec<Kind>> {
    let Some(category) = category else { return Ok(default_kind.into_iter().collect()) };
    let candidates = Kind::ALL.iter().filter(|kind| !kind.is_fixture()).map(|kind| (kind.as_str(), kind.get_label()));
    Some(parse_query_kinds(category))
        .filter(|kinds| !kinds.is_empty())
        .ok_or_else(|| ToolError::not_found("category", category, candidates).with_parameter("category"))
}

/// The room that `input` names. For a `wall` without one, it is the first of: the room of `like`, a room beside that
/// wall, the only room, and the selected room.
fn resolve_search_room<'a>(
    input: &SearchCatalog,
    cx: &'a ToolContext,
    wall: Option<&str>,
    like: Option<&Item>,
) -> Result<Option<&'a RoomShape>> {
    let (None, Some(wall)) = (&input.room, wall) else {
        let room = cx.find_room_or_all(input.room.as_deref())?;
        if room.is_none() && wall.is_some() {
            return Err(ToolError::invalid_parameter(
                "room",
                "be one room with `fits_wall`",
                &input.room,
                "Name the room.",
            ));
        }
        return Ok(room);
    };
    let adjacent =
        cx.plan.get_wall(wall).and_then(|wall| wall.rooms.iter().flatten().find_map(|room| cx.plan.get_room(room)));
    let only = cx.plan.rooms.first().filter(|_| cx.plan.rooms.len() == 1);
    let room = like
        .and_then(|item| cx.plan.find_item_room(item))
        .or(adjacent)
        .or(only)
        .or_else(|| cx.find_room("selected").ok());
    room.map(Some).ok_or_else(|| {
        let detail = format!("`room` is required with `fits_wall` \"{}\".", describe::truncate_name(wall));
        let room_ids: Vec<_> = cx.plan.rooms.iter().map(|room| &room.id).collect();
        ToolError::invalid(detail, "Add `room`.").with_parameter("room").with_field("alternatives", room_ids)
    })
}

fn describe_match(
    catalog: &Catalog,
    found: &SearchMatch,
    requested_size: ListedSize,
    fit: Option<&WallFitTester>,
) -> ProductRow {
    let SearchMatch { product, variant } = *found;
    // A title may be truncated or repeated, and `colorway` must resolve to this variant.
    let is_unique_title = || {
        variant.title.chars().count() <= MAX_VARIANT_NAME_CHARS
            && product.find_variant(&variant.title).ok() == Some(variant)
    };
    let is_built_in = product.store == builtin::STORE_ID;
    let spare_mm = fit.map(|fit| fit.measure_spare_width(product, variant).round() as Mm);
    // A product that is too wide for the wall is never an exact match.
    let wall_closeness = spare_mm.map(|spare_mm| match f64::from(spare_mm) >= -CONTACT_TOLERANCE_MM {
        true => SizeMatchGrade::Exact,
        false => SizeMatchGrade::from_difference(spare_mm.min(-EXACT_TOLERANCE_MM - 1)),
    });
    let requested_size = Some(requested_size).filter(|size| !size.is_empty());
    let size_closeness = requested_size.map(|size| {
        compute_max_size_difference(variant.size, size).map_or(SizeMatchGrade::Off, SizeMatchGrade::from_difference)
    });
    let subtract_size = |requested: ListedSize| {
        let (listed, requested) = (variant.size.to_array(), requested.to_array());
        [0, 1, 2].map(|axis| Some(Centimeters::from_mm(listed[axis]? - requested[axis]?)))
    };
    ProductRow {
        id: product.id.clone(),
        title: describe::truncate_name(&product.title),
        kind: product.kind,
        size_cm: to_size_cm(variant.size),
        price: variant.price.as_ref().map(Into::into),
        pieces_in_pack: Some(product.get_pack_size(variant)).filter(|pack_size| *pack_size > 1),
        colorway: (product.variants.len() > 1)
            .then(|| if is_unique_title() { &variant.title } else { &variant.id }.clone()),
        for_sale: is_built_in.then_some(false),
        sold_out: !is_built_in && !variant.available,
        closeness: size_closeness.or(wall_closeness),
        spare_cm: spare_mm.map(Centimeters::from_mm),
        difference_cm: requested_size.map(subtract_size),
        delivery: None,
        seller: product.is_global_offer().then(|| describe::truncate_name(&get_seller_name(catalog, product))),
    }
}
