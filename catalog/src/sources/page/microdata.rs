//! Converts schema.org microdata to the shape of JSON-LD.

use scraper::{ElementRef, Html};
use serde_json::{Map, Value};

use super::{
    document::{collect_text, get_tag_name, iter_elements},
    structured::is_product_type,
    visible::VisibleText,
};

const MAX_PRODUCTS: usize = 30;
const MAX_DEPTH: usize = 60;
/// Bounds the work, since nested properties each collect the text below them.
const MAX_PROPERTIES: usize = 300;
const MAX_VALUE_BYTES: usize = 4000;

/// The product items that are not a property of another item, and not in a part of the page about other products.
pub fn list_products(html: &Html, visible: &VisibleText) -> Vec<Value> {
    let scopes = iter_elements(html).filter(|element| element.attr("itemtype").is_some_and(is_product_type));
    let is_main = |element: &ElementRef| {
        element.attr("itemprop").is_none_or(|property| property == "mainEntity")
            && !element
                .ancestors()
                .filter_map(ElementRef::wrap)
                .chain([*element])
                .any(|it| visible.is_about_other_products(it))
    };
    let mut remaining_count = MAX_PROPERTIES;
    let mut read_item = |element| {
        let mut item = Map::new();
        read_properties(element, visible, &mut item, 0, &mut remaining_count);
        Value::Object(item)
    };
    scopes.take(MAX_PRODUCTS).filter(is_main).map(&mut read_item).collect()
}

/// Adds the properties below `parent` to `item`. A repeated property keeps its first value, since pages leave other
/// products' names and offers inside the main product's scope.
fn read_properties(
    parent: ElementRef,
    visible: &VisibleText,
    item: &mut Map<String, Value>,
    depth: usize,
    remaining_count: &mut usize,
) {
    for element in parent.child_elements().filter(|it| depth < MAX_DEPTH && !visible.is_about_other_products(*it)) {
        let is_scope = element.attr("itemscope").is_some();
        let names = element.attr("itemprop").filter(|_| *remaining_count > 0 && !is_struck(element));
        for name in names.into_iter().flat_map(str::split_whitespace).take(2) {
            *remaining_count = remaining_count.saturating_sub(1);
            let mut nested = Map::new();
            let value = if is_scope {
                read_properties(element, visible, &mut nested, depth + 1, remaining_count);
                Value::Object(nested)
            } else {
                read_value(element).into()
            };
            match item.entry(name).or_insert(if name == "additionalProperty" {
                Value::Array(Vec::new())
            } else {
                Value::Null
            }) {
                Value::Array(values) => values.push(value),
                slot @ Value::Null => *slot = value,
                _ => {}
            }
        }
        if !is_scope {
            read_properties(element, visible, item, depth + 1, remaining_count);
        }
    }
}

fn is_struck(element: ElementRef) -> bool {
    let nearby = [Some(element), element.parent().and_then(ElementRef::wrap)];
    nearby.into_iter().flatten().any(|it| matches!(get_tag_name(it), "del" | "s" | "strike"))
}

fn read_value(element: ElementRef) -> String {
    let attribute = ["content", "src", "href"].into_iter().find_map(|name| element.attr(name));
    attribute.map_or_else(|| collect_text(element, MAX_VALUE_BYTES), String::from)
}
