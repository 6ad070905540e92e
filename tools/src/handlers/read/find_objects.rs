use std::cmp::Reverse;

use alcove_protocol::tools::read::{FindObjects, FindObjectsOutput, ItemMatch};
use alcove_scene::Item;

use crate::prelude::*;

inventory::submit! { ToolDefinition::from_query::<FindObjects>(ToolGroup::Read).with_untrusted_output() }

/// With more matches than this, each row has only the position.
const MAX_DETAILED_MATCHES: usize = 4;

impl QueryTool for FindObjects {
    fn run(self, cx: &ToolContext) -> Result<FindObjectsOutput> {
        let room = cx.find_room_or_all(self.room.as_deref())?;
        let query = self.query.unwrap_or_default().to_lowercase();
        let query_kinds = alcove_catalog::listing::parse_query_kinds(&query);
        let is_match = |(id, item): &(&Id, &Item)| {
            let text =
                format!("{id} {} {} {} {}", item.name, item.kind.as_str(), item.kind.get_label(), item.colorway.name)
                    .to_lowercase();
            let has_all_words = query.split_whitespace().all(|word| text.contains(word.trim_end_matches('s')));
            (has_all_words || (!query.trim().contains([' ', '-']) && query_kinds.contains(&item.kind)))
                && self.kind.is_none_or(|kind| kind == item.kind)
                && room.is_none_or(|room| room.level == item.level && room.contains(item.at.to_vec2()))
        };
        let mut matches: Vec<_> = cx.home.items.iter().filter(is_match).collect();
        let get_price = |id: &Id, item: &Item| describe_item(cx, id, item).price.filter(|_| !item.owned);
        if self.by_price {
            matches.sort_by_cached_key(|&(id, item)| Reverse(get_price(id, item).map(|price| price.0.thousandths)));
        }
        let rows = matches.iter().map(|&(id, item)| match matches.len() <= MAX_DETAILED_MATCHES {
            true => ItemMatch::Full(describe_item(cx, id, item).into()),
            false if self.by_price => ItemMatch::Priced {
                id: id.clone(),
                name: describe::truncate_name(&item.name),
                room: cx.plan.find_item_room(item).map(|room| room.id.clone()),
                price: get_price(id, item),
            },
            false => ItemMatch::Brief {
                id: id.clone(),
                name: describe::truncate_name(&item.name),
                kind: item.kind,
                room: cx.plan.find_item_room(item).map(|room| room.id.clone()),
                at_cm: [item.at.0, item.at.1].map(Centimeters::from_mm),
            },
        });
        let output = FindObjectsOutput { count: matches.len(), ..Default::default() };
        let mut pager = Pager::new(&output, self.cursor);
        Ok(FindObjectsOutput { items: pager.take_rows(rows), next_page: pager.into_next_page(), ..output })
    }
}
