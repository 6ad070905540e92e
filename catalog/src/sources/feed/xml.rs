//! The items of an RSS or Atom feed.

use roxmltree::{Document, Node, ParsingOptions};

use super::{FeedItem, MAX_ITEMS, create_damaged_error};
use crate::{
    error::ShopError,
    listing::{ListingField, size::is_size_heading},
};

const MAX_NODES: u32 = 20_000_000;
/// The parser recurses for each level, and a feed has four.
const MAX_DEPTH: usize = 32;

fn find_child_text(parent: Node, name: &str) -> Option<String> {
    parent.children().find(|child| child.tag_name().name() == name).map(collect_text)
}

fn collect_text(node: Node) -> String {
    node.descendants().filter(Node::is_text).filter_map(|text| text.text()).collect()
}

/// The greatest number of open elements in `xml`, not counting markup in CDATA sections and comments.
fn measure_depth(xml: &str) -> usize {
    let (mut rest, mut depth, mut max_depth) = (xml, 0_usize, 0);
    while let Some((_, markup)) = rest.split_once('<') {
        let skip_to = |terminator| markup.split_once(terminator).map_or("", |(_, after)| after);
        rest = match markup.as_bytes() {
            [b'!', b'[', ..] => skip_to("]]>"),
            [b'!', b'-', ..] => skip_to("-->"),
            [b'!' | b'?', ..] => markup,
            [b'/', ..] => {
                depth = depth.saturating_sub(1);
                markup
            }
            _ => {
                // Text cannot hold `<`, so a self-closing tag is the last thing before the next one.
                let tag = markup.split('<').next().unwrap_or_default().trim_end();
                depth += usize::from(!(tag.ends_with("/>") && tag.matches('>').count() == 1));
                markup
            }
        };
        max_depth = max_depth.max(depth);
    }
    max_depth
}

/// The feed's title and its items. Namespaces are ignored, since feeds mix `title` and `g:title`.
pub fn read_items(xml: &str) -> Result<(Option<String>, Vec<FeedItem>), ShopError> {
    if measure_depth(xml) > MAX_DEPTH {
        return Err(create_damaged_error(format!("its elements nest over {MAX_DEPTH} deep")));
    }
    let options = ParsingOptions { nodes_limit: MAX_NODES, ..ParsingOptions::default() };
    let document = Document::parse_with_options(xml, options).map_err(create_damaged_error)?;
    let nodes = document.descendants().filter(|node| matches!(node.tag_name().name(), "item" | "entry"));
    let title = nodes.clone().next().and_then(|first| find_child_text(first.parent()?, "title"));
    Ok((title, nodes.take(MAX_ITEMS + 1).map(read_item).collect()))
}

fn read_item(node: Node) -> FeedItem {
    let mut item = FeedItem::default();
    for child in node.children().filter(Node::is_element) {
        let name = child.tag_name().name();
        if name == "product_detail" {
            let label = ["section_name", "attribute_name"].map(|name| find_child_text(child, name).unwrap_or_default());
            let detail =
                find_child_text(child, "attribute_value").map(|value| ListingField { name: label.join(" "), value });
            item.details.extend(detail.filter(|detail| is_size_heading(&detail.name)));
        } else {
            let value = child.attribute("href").map_or_else(|| collect_text(child), String::from);
            item.attributes.entry(name.into()).or_insert(value);
        }
    }
    item
}
