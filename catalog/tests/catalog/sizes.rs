use alcove_catalog::{
    ListedSize, Product, SizeSource,
    listing::{ListingField, ListingVariant, ProductListing},
};
use alcove_scene::{Kind, ShapeForm, Size};
use serde_json::Value;

fn create_field(name: &str, value: &str) -> ListingField {
    ListingField { name: name.into(), value: value.into() }
}

fn create_listing(title: &str, description: &str) -> ProductListing {
    let variants = vec![ListingVariant::default()];
    ProductListing { title: title.into(), description_html: description.into(), variants, ..ProductListing::default() }
}

fn create_product_with_options(title: &str, description: &str, option: &str, values: &[&str]) -> Product {
    let variant =
        |value: &&str| ListingVariant { options: vec![create_field(option, value)], ..ListingVariant::default() };
    ProductListing { variants: values.iter().map(variant).collect(), ..create_listing(title, description) }
        .into_product("shop")
}

fn describe_mismatch(text: &str, size: ListedSize, expected: [Option<f64>; 3]) -> Option<String> {
    let actual = size.to_array().map(|dimension| dimension.map(|dimension| f64::from(dimension) / 10.0));
    let is_equal = |(a, b): (&Option<f64>, &Option<f64>)| a.zip(*b).map_or(a == b, |(a, b)| (a - b).abs() <= 1.0);
    (!actual.iter().zip(&expected).all(is_equal)).then(|| format!("{text}\n  read {actual:?}, right {expected:?}"))
}

#[test]
fn every_dimension_fixture_parses_correctly() {
    let cases: Vec<Value> = serde_json::from_str(include_str!("../fixtures/dimension-spellings.json")).unwrap();
    let mismatches = cases.iter().filter_map(|case| {
        let text = case["text"].as_str().unwrap();
        let listing = match case["note"].as_str().unwrap().split_once("whose key is ") {
            Some((_, key)) => ProductListing {
                fields: vec![create_field(key.split(',').next()?, text)],
                ..create_listing("Lund", "")
            },
            None => create_listing("Lund", text),
        };
        let expected = ["width_cm", "depth_cm", "height_cm"].map(|key| case[key].as_f64());
        describe_mismatch(text, listing.into_product("shop").get_default_variant().size, expected)
    });
    let mismatches: Vec<_> = mismatches.collect();
    assert!(mismatches.is_empty(), "{}", mismatches.join("\n"));
}

#[test]
fn multilingual_and_ambiguous_fixtures_parse_correctly() {
    let mismatches = include_str!("../fixtures/more-spellings.txt").lines().skip(1).filter_map(|line| {
        let [title, text, expected] = line.split('|').map(str::trim).collect::<Vec<_>>()[..] else { panic!("{line}") };
        let expected: Vec<_> = expected.split(' ').map(|dimension| dimension.parse().ok()).collect();
        let product = create_listing(title, &text.replace("\\n", "\n")).into_product("shop");
        describe_mismatch(line, product.get_default_variant().size, expected.try_into().unwrap())
    });
    let mismatches: Vec<_> = mismatches.collect();
    assert!(mismatches.is_empty(), "{}", mismatches.join("\n"));
}

#[test]
fn the_largest_package_is_stored_separately_from_the_size() {
    let text = "Box 1: 60 x 125 x 14 cm\nBox 2: 90 x 48 x 20 cm\nAssembled: W118 x D40 x H76 cm";
    let product = create_listing("Sideboard", text).into_product("shop");
    assert_eq!(product.get_default_variant().package, Some(Size::new(1250, 600, 140)));
    assert_eq!(product.get_default_variant().size, Size::new(1180, 400, 760).into());
}

#[test]
fn size_is_resolved_per_variant_or_is_absent() {
    let widths = |product: Product| product.variants.iter().map(|variant| variant.size.width).collect::<Vec<_>>();
    let text = "King: W165 x L215 x H100 cm\nSuper King: W195 x L215 x H100 cm";
    assert_eq!(
        widths(create_product_with_options("Bed", text, "Size", &["King", "Super King", "Double"])),
        [Some(1650), Some(1950), None]
    );
    let text = "2-seater\nW160 x D90 x H80 cm\n3-seater\nW210 x D90 x H80 cm";
    assert_eq!(
        widths(create_product_with_options("Sofa", text, "Model", &["3-seater", "2-seater"])),
        [Some(2100), Some(1600)]
    );
    assert_eq!(
        widths(create_product_with_options("Sofa", "W210 x D90 x H80 cm", "Size", &["Small", "Large"])),
        [None, None]
    );
    assert_eq!(
        widths(create_product_with_options("Sofa", "W210 x D90 x H80 cm", "Colour", &["Red", "Blue"])),
        [Some(2100); 2]
    );
    assert_eq!(
        widths(create_product_with_options("Rug", "", "Size", &["160x230cm", "5' x 8'"])),
        [Some(1600), Some(1524)]
    );
    let desks = create_product_with_options("Desk", "Depth 60 cm, height 74 cm", "Width", &["120 cm", "140 cm"]);
    assert_eq!(
        (desks.variants[1].size, desks.variants[1].source),
        (Size::new(1400, 600, 740).into(), SizeSource::Option)
    );
}

#[test]
fn a_typed_metafield_has_precedence_and_conflicting_text_yields_no_size() {
    let described = create_listing("Sofa", "W210 x D90 x H80 cm");
    let typed = vec![
        create_field("width", r#"{"value":2.2,"unit":"METERS"}"#),
        create_field("seat_height", r#"{"value":45,"unit":"cm"}"#),
    ];
    let product = ProductListing { fields: typed, ..described.clone() }.into_product("shop");
    assert_eq!(product.get_default_variant().size, ListedSize { width: Some(2200), depth: None, height: None });
    let product = ProductListing { fields: vec![create_field("dimensions", "190 x 90 x 80 cm")], ..described }
        .into_product("shop");
    assert_eq!(
        (product.get_default_variant().size, product.get_default_variant().source),
        (ListedSize::default(), SizeSource::Conflicting)
    );
}

#[test]
fn a_category_refines_the_kind_of_a_generic_title() {
    for (title, category, expected) in [
        ("Study Table", "Furniture > Office Furniture > Desks", Kind::Desk),
        ("Oslo Table", "Desks", Kind::Desk),
        ("Oslo Table", "Furniture > Tables > Kitchen & Dining Room Tables", Kind::DiningTable),
        ("Oslo Chair", "Furniture > Chairs > Armchairs", Kind::Armchair),
        ("Oslo Dining Chair", "Armchairs", Kind::Chair),
        ("Oslo Lamp", "Floor Lamps", Kind::FloorLamp),
        ("Oslo Cabinet", "Armoires & Wardrobes", Kind::Wardrobe),
        ("Oslo Coffee Table", "Desks", Kind::CoffeeTable),
    ] {
        let product =
            ProductListing { categories: vec![category.into()], ..create_listing(title, "") }.into_product("shop");
        assert_eq!(product.kind, expected, "{title} in {category}");
    }
}

#[test]
fn unlabeled_dimensions_that_may_end_with_the_length_yield_no_size() {
    let read_size = |title, text| create_listing(title, text).into_product("shop").get_default_variant().size;
    for title in ["Galvanized trough", "Trough planter", "Planter", "Herb box"] {
        assert_eq!(read_size(title, "250 x 300 x 1200 mm"), ListedSize::default(), "{title}");
    }
    assert_eq!(read_size("Bench", "45 x 45 x 120 cm"), ListedSize::default());
    assert_eq!(read_size("Trough", "1200 x 300 x 250 mm"), Size::new(1200, 300, 250).into());
    assert_eq!(read_size("Tall planter", "30 x 30 x 90 cm"), Size::new(300, 300, 900).into());
}

#[test]
fn kind_form_pack_size_and_color_are_parsed_from_the_title() {
    for (title, kind) in [
        ("Oslo Sofa Table", Kind::Table),
        ("Sofa cover, grey", Kind::Other),
        ("Housse de canapé", Kind::Other),
        ("Bed with drawers", Kind::Bed),
        ("Table lamp", Kind::TableLamp),
        ("Lampe de chevet", Kind::TableLamp),
        ("Couchtisch Eiche", Kind::CoffeeTable),
        ("Bücherregal", Kind::Shelf),
        ("Chaise de bureau", Kind::Chair),
        ("Eetkamerstoel", Kind::Chair),
        ("Mesita de noche", Kind::BedsideTable),
        ("5 Pc. Dining Table Set", Kind::Other),
        ("Regal Chair", Kind::Chair),
    ] {
        assert_eq!(create_listing(title, "").into_product("shop").kind, kind, "{title}");
    }
    assert_eq!(create_listing("Dining chair, set of 2", "").into_product("shop").pack, 2);
    let sofa = create_listing("Ecksofa links, Leder, dunkelgrün", "").into_product("shop");
    assert_eq!(
        (sofa.shape.form, sofa.get_default_variant().colorway.name.as_str()),
        (ShapeForm::CornerLeft, "dunkelgrün")
    );
}
