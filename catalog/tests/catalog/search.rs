use alcove_catalog::{Catalog, ListedSize, search::SearchQuery};
use alcove_scene::Kind;

fn search_ids(query: SearchQuery) -> Vec<String> {
    Catalog::from_builtin().search(&query).iter().map(|found| found.product.id.clone()).collect()
}

fn search_by_words(words: &str) -> Vec<String> {
    search_ids(SearchQuery { words, ..SearchQuery::default() })
}

#[test]
fn kind_words_match_in_every_language_and_in_the_plural() {
    let sofas = search_ids(SearchQuery { kinds: vec![Kind::Sofa], ..SearchQuery::default() });
    for words in ["sofa", "Couches", "canapé"] {
        let mut found = search_by_words(words);
        found.retain(|id| sofas.contains(id));
        assert_eq!((found.len(), search_by_words(words).len()), (sofas.len(), sofas.len()), "{words}");
    }
    let count_products = |is_included: fn(Kind) -> bool| {
        Catalog::from_builtin().iter_products().filter(|product| is_included(product.kind)).count()
    };
    assert_eq!(search_by_words("lamps").len(), count_products(Kind::is_lamp));
    assert_eq!(search_by_words("table lamp").len(), count_products(|kind| kind == Kind::TableLamp));
    assert!(search_by_words("round coffee table").iter().all(|id| id.starts_with("isle-coffee")));
    assert!(search_by_words("sofa bed").iter().all(|id| id.contains("-bed")));
    assert_eq!(search_by_words("wardr")[0], "glen-wardrobe-150");
    assert!(search_by_words("submarine").is_empty());
    assert_eq!(search_by_words("comfy sofa").len(), sofas.len());
    assert!(
        search_ids(SearchQuery { words: "cove sofa", max_price: Some(800_000), ..SearchQuery::default() }).is_empty()
    );
}

#[test]
fn a_color_selects_the_variant() {
    let catalog = Catalog::from_builtin();
    let colorway =
        |words, color| catalog.search(&SearchQuery { words, color, ..SearchQuery::default() })[0].variant.title.clone();
    assert_eq!(colorway("blue sofa", None), "Ink blue");
    assert_eq!(colorway("sideboard", Some("WALNUT")), "Walnut");
    assert!(["Sage", "Forest"].contains(&colorway("armchair", Some("grün")).as_str()));
    assert!(search_ids(SearchQuery { words: "plant", color: Some("purple"), ..SearchQuery::default() }).is_empty());
}

#[test]
fn limits_are_inclusive_and_the_closest_size_ranks_first() {
    let width = |width| ListedSize { width: Some(width), ..ListedSize::default() };
    assert_eq!(
        search_ids(SearchQuery { words: "sofa", max_price: Some(199_000), ..SearchQuery::default() }),
        ["peak-sofa-2"]
    );
    assert_eq!(
        search_ids(SearchQuery { words: "sofa", max_size: width(1180), ..SearchQuery::default() }),
        ["heath-chair-bed"]
    );
    assert_eq!(
        search_ids(SearchQuery { words: "sofa", target_size: width(2030), ..SearchQuery::default() })[..2],
        ["tarn-sofa-3", "heath-sofa-bed"]
    );
}
