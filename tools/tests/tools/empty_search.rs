//! The hint of a search that finds nothing.

use serde_json::json;

use crate::support::TestFixture;

const PRODUCT_CSV: &str = "Handle,Title,Body (HTML),Variant Price
long,Long sofa,W 260 x D 90 x H 80 cm,500
short,Short sofa,W 160 x D 90 x H 80 cm,700
";

#[test]
fn hint_names_what_excludes_the_products() {
    let fixture = TestFixture::new();
    fixture.engine.shop().import_csv("Mine", PRODUCT_CSV.as_bytes(), Some("GBP"), 0).unwrap();
    for (input, expected) in [
        (json!({"store": "Mine", "category": "bed", "max_price": 100}), "Mine has nothing of that kind"),
        (json!({"store": "Mine", "query": "wardrobe"}), "Without `store`"),
        (json!({"query": "zzyzx"}), "No store has"),
        (json!({"store": "Mine", "category": "sofa", "query": "zzyzx"}), "matches `query`"),
        (json!({"store": "Mine", "category": "sofa", "max_price": 100}), "cheapest match costs £500"),
        (json!({"store": "Mine", "category": "sofa", "max_price": 600, "max_width_cm": 200}), "costs £700"),
        (json!({"store": "Mine", "category": "sofa", "max_price": 900, "max_width_cm": 100}), "`max_width_cm`"),
        (json!({"store": "Mine", "category": "sofa", "max_price": 100, "max_width_cm": 100}), "filters together"),
    ] {
        let result = fixture.call_ok("search_catalog", input.clone());
        assert!(result["total"] == 0 && result["hint"].as_str().unwrap().contains(expected), "{input}: {result}");
    }
}
