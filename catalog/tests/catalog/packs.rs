use alcove_catalog::pasted;
use alcove_scene::Kind;

use crate::files::import_products;

fn parse_kind_and_pack_size(text: &str) -> (Kind, u32) {
    let product = pasted::parse_product(text, None).unwrap();
    (product.kind, product.get_pack_size(product.get_default_variant()))
}

#[test]
fn pack_size_is_parsed_from_the_title_or_description() {
    let suffixes = "(pair)|, set of two|2 pcs|2pcs|2 Stück|x2|x 2|×2|S/2|2-pack|2er-Set|2er Pack|lot de 2|2 stuks|(2x)|\
        with arms, set of 2|2 Piece Set|\nSold as a pair.|\nSold in sets of 2";
    for suffix in suffixes.split('|') {
        assert_eq!(parse_kind_and_pack_size(&format!("Oslo dining chair {suffix}")), (Kind::Chair, 2), "{suffix}");
    }
    assert_eq!(parse_kind_and_pack_size("4 x Oslo chairs"), (Kind::Chair, 4));
    assert_eq!(parse_kind_and_pack_size("Pair of bedside tables"), (Kind::BedsideTable, 2));
}

#[test]
fn other_counts_are_not_pack_sizes() {
    for title in [
        "Shelf 4 x 2",
        "Shelf 2x2",
        "5 Pc. Dining Table Set (T-5PK)",
        "3 Pc. Set (C-3PK)",
        "Rug 3 m x 2 m",
        "2 piece sectional sofa",
        "Dining table with set of 4 chairs",
        "3 Piece Bistro Table and Chair Set",
        "Children's 2 drawer chest",
        "Sofa with pair of cushions",
    ] {
        assert_eq!(parse_kind_and_pack_size(title).1, 1, "{title}");
    }
}

#[test]
fn each_variant_has_its_own_pack_size_and_inherits_the_product_size() {
    let file = "Handle,Title,Body (HTML),Option1 Name,Option1 Value,Price\n\
        a,Chair,W45 x D50 x H80 cm,Sold as,Single,60\na,,,,Set of 2,100\na,,,,Set of 4,180\n\
        b,Stool,W40 x D40 x H65 cm,Quantity,1,60\nb,,,,2,100\nb,,,,4,180\n";
    for product in import_products(file.as_bytes()).unwrap() {
        let sizes: Vec<u32> = product.variants.iter().map(|variant| product.get_pack_size(variant)).collect();
        assert_eq!(sizes, [1, 2, 4], "{}", product.title);
        assert!(product.variants.iter().all(|variant| variant.size.to_complete_size().is_some()), "{}", product.title);
    }
}
