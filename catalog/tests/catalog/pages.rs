use alcove_catalog::{
    ListedSize, Product, ProductCorrection, ProductField, ProductVariant, ShopError, SizeSource, ValueSource,
    VariantChange,
};
use alcove_scene::{Kind, Size};

use crate::create_service;

const SIZE_TABLE: &str = "<h2>Dimensions</h2><table><tr><th>Width<td>210 cm<tr><th>Depth<td>95 cm<tr><th>Height<td>82 cm\
    <tr><th>Seat height<td>45 cm</table>";

fn read_page(head: &str, body: &str) -> Result<Product, ShopError> {
    let html = format!("<!doctype html><html><head><meta charset=utf-8>{head}</head><body>{body}</body></html>");
    create_service().add_product(html.as_bytes(), Some("https://shop.example/p/1"), 0)
}

fn format_json_ld(offers: &str) -> String {
    format!(
        r#"<script type="application/ld+json">{{"@graph":[{{"@type":"Product","name":"Oslo sofa","offers":{offers}}}]}}</script>"#
    )
}

fn format_price(product: &Product) -> Option<String> {
    product.get_default_price().map(ToString::to_string)
}

#[test]
fn structured_data_and_visible_text_each_give_their_values() {
    let head = format_json_ld(r#"{"@type":"Offer","price":"899.00","priceCurrency":"EUR"}"#);
    let related = "<h2>You may also like</h2><a href=/b>Bergen sofa, W180 x D85 x H80 cm, €499</a>";
    let product = read_page(&head, &format!("<h1>Oslo sofa</h1><del>€1,099</del> €899{SIZE_TABLE}{related}")).unwrap();
    let variant = product.get_default_variant();
    assert_eq!(
        (product.title.as_str(), product.kind, format_price(&product)),
        ("Oslo sofa", Kind::Sofa, Some("€899".into()))
    );
    assert_eq!((variant.size, variant.source), (Size::new(2100, 950, 820).into(), SizeSource::PageText));
    assert_eq!(variant.sources[&ProductField::Price], ValueSource::StructuredData);
}

#[test]
fn a_page_with_only_meta_tags_or_microdata_is_read() {
    let tags = r#"<meta property=og:type content=product><meta property=og:title content="Oslo sofa">
        <meta property=product:price:amount content=899><meta property=product:price:currency content=GBP>"#;
    assert_eq!(format_price(&read_page(tags, "<h1>Oslo sofa</h1>").unwrap()), Some("£899".into()));
    let microdata = "<div itemscope itemtype=https://schema.org/Product><h1 itemprop=name>Oslo sofa</h1>\
        <p itemprop=offers itemscope itemtype=https://schema.org/Offer><meta itemprop=priceCurrency content=EUR>\
        <span itemprop=price content=1299.50>1.299,50 €</span></div>";
    assert_eq!(format_price(&read_page("", microdata).unwrap()), Some("€1299.50".into()));
}

#[test]
fn a_price_range_and_conflicting_sizes_are_unknown() {
    let head = format_json_ld(r#"{"@type":"AggregateOffer","lowPrice":799,"highPrice":1299,"priceCurrency":"EUR"}"#);
    let sizes = "<p>Dimensions: W210 x D95 x H82 cm<p>Dimensions: W180 x D95 x H82 cm";
    let product = read_page(&head, &format!("<h1>Oslo sofa</h1><p>€799 – €1,299{sizes}")).unwrap();
    assert_eq!((format_price(&product), product.get_default_variant().size.width), (None, None));
}

#[test]
fn a_page_that_is_no_product_is_rejected_with_the_next_step() {
    let cards = (1..9).map(|index| format!("<li><a href=/a>Oslo sofa</a> €{index}99")).collect::<String>();
    for (body, expected) in [
        ("<h1>Just a moment...</h1>".to_owned(), "check for robots"),
        ("<h1>About us</h1><p>We make sofas.".to_owned(), "does not describe one product"),
        (format!("<h1>Sofas</h1><ul>{cards}</ul>"), "does not describe one product"),
    ] {
        let message = read_page("", &body).unwrap_err().to_string();
        assert!(message.contains(expected) && message.contains("bookmarklet"), "{message}");
    }
}

#[test]
fn markup_in_a_name_stays_text_and_a_script_link_is_dropped() {
    let json = r#"{"@type":"Product","name":"Sofa &lt;img src=x&gt;","image":"javascript:alert(1)","offers":{"price":5,"priceCurrency":"EUR"}}"#;
    let product = read_page(&format!("<script type=application/ld+json>{json}</script>"), "").unwrap();
    assert!(product.title.starts_with("Sofa"));
    assert_eq!(product.get_default_variant().photo, None);
}

#[test]
fn deep_nesting_is_rejected_and_truncation_never_changes_a_value() {
    assert!(read_page("", &"<div>".repeat(100_000)).is_err());
    let head = format_json_ld(r#"{"@type":"Offer","price":"899.00","priceCurrency":"EUR"}"#);
    let html = format!("<!doctype html><html>{head}<h1>Oslo sofa</h1>{SIZE_TABLE}");
    let service = create_service();
    for length in (30..html.len()).step_by(3) {
        let Ok(product) = service.add_product(&html.as_bytes()[..length], None, 0) else { continue };
        assert!(format_price(&product).is_none_or(|price| price == "€899"), "{length}");
        assert!(product.get_default_variant().size.width.is_none_or(|width| width == 2100), "{length}");
    }
}

#[test]
fn a_card_price_gives_way_to_the_price_that_anyone_pays() {
    let head = format_json_ld(r#"[{"price":849,"priceCurrency":"EUR"},{"price":799,"priceCurrency":"EUR"}]"#);
    let body =
        "<h1>Oslo sofa</h1><p class=price>€799 <img src=card.png><p class=price>Online: €849<p class=price><s>€999</s>";
    assert_eq!(format_price(&read_page(&head, body).unwrap()), Some("€849".into()));
}

#[test]
fn a_starting_price_is_unknown_and_a_filter_range_is_no_size() {
    let body = "<h1>Oslo sofa</h1><p>Starting at<p>€899<p>Height<p>70 - 90 cm<p>Colour: green<p>Width: 210 cm<p>Depth: 95 cm<p>Height: 82 cm";
    let product = read_page("", body).unwrap();
    assert_eq!((format_price(&product), product.get_default_variant().size), (None, Size::new(2100, 950, 820).into()));
}

/// Each page of the fixture starts with `=== name | address | price | width depth height`. A dash is an unknown value.
#[test]
fn pages_in_other_styles_and_languages_give_their_price_and_size() {
    const SIZE_TOLERANCE_MM: u32 = 5;
    let (service, mut mismatches) = (create_service(), Vec::new());
    for page in include_str!("../fixtures/shop-pages.txt").split("=== ").skip(1) {
        let (header, html) = page.split_once('\n').unwrap();
        let [name, url, expected_price, expected_size] = header.split(" | ").collect::<Vec<_>>()[..] else {
            panic!("expected four fields in {header}");
        };
        let product = service.add_product(html.as_bytes(), Some(url), 0).expect(name);
        let variant = product.get_default_variant();
        let price = variant.price.as_ref().map_or("-".into(), |price| {
            format!("{} {}", price.thousandths as f64 / 1000.0, price.currency.get_code().unwrap_or_default())
        });
        let is_expected_length = |(actual, expected): (Option<i32>, &str)| match (actual, expected.parse().ok()) {
            (Some(actual), Some(expected)) => actual.abs_diff(expected) <= SIZE_TOLERANCE_MM,
            (actual, expected) => actual == expected,
        };
        let mut lengths = variant.size.to_array().into_iter().zip(expected_size.split(' '));
        if price != expected_price || !lengths.all(is_expected_length) {
            mismatches.push(format!("{name}: {price}, {:?} from {:?}", variant.size, variant.evidence));
        }
    }
    assert!(mismatches.is_empty(), "{mismatches:#?}");
}

#[test]
fn a_lower_price_with_an_unknown_condition_is_not_taken() {
    let body = "<h1>Oslo sofa</h1><p class=price>€899<p class=price>€799 Clubpreis<p><button>Add to cart</button>";
    assert_eq!(format_price(&read_page("", body).unwrap()), None);
}

#[test]
fn a_variant_is_added_renamed_and_removed_until_the_corrections_are_discarded() {
    let service = create_service();
    let html = format!("<!doctype html><h1>Oslo sofa</h1><p class=price>€899{SIZE_TABLE}");
    let product = service.add_product(html.as_bytes(), Some("https://shop.example/p/1"), 0).unwrap();
    let get_product = || service.catalog().get(&product.id).unwrap().clone();
    let correct_variant = |index: usize, correction: ProductCorrection| {
        let current = get_product();
        service.correct_product(&current, &[current.variants[index].id.clone()], &correction)
    };
    let list_variants = || -> Vec<_> {
        let describe_variant =
            |it: &ProductVariant| (it.title.clone(), it.size.width, it.price.as_ref().map(|it| it.thousandths));
        get_product().variants.iter().map(describe_variant).collect()
    };
    let change_variant = |change| ProductCorrection { variant_change: Some(change), ..Default::default() };
    let original = list_variants();

    correct_variant(0, change_variant(VariantChange::Rename("Grey"))).unwrap();
    let size = ListedSize { width: Some(2400), ..Default::default() };
    let addition =
        ProductCorrection { size, price: Some(999_000), ..change_variant(VariantChange::Add("Green, large")) };
    correct_variant(0, addition.clone()).unwrap();
    let expected = [("Grey".into(), Some(2100), Some(899_000)), ("Green, large".into(), Some(2400), Some(999_000))];
    assert_eq!(list_variants(), expected);
    assert_ne!(get_product().variants[0].colorway.main.color, get_product().variants[1].colorway.main.color);
    assert!(correct_variant(0, addition).unwrap_err().detail.contains("already"));

    correct_variant(0, change_variant(VariantChange::Remove)).unwrap();
    assert_eq!(list_variants(), expected[1..]);
    assert!(correct_variant(0, change_variant(VariantChange::Remove)).unwrap_err().detail.contains("only variant"));
    correct_variant(0, ProductCorrection::default()).unwrap();
    assert_eq!(list_variants(), original);
}
