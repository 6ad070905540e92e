use alcove_geometry::{
    checks::{self, Severity},
    delivery::{self, DeliveryItem, DeliveryVerdict},
    layout::Layout,
};
use alcove_protocol::{
    messages::ProductPreview,
    tools::{
        furnish::PositionParameters,
        shop::{PreviewDeliverySummary, PreviewInRoom, PreviewInRoomOutput},
    },
};

use crate::{
    prelude::*,
    pricing::find_item_listing,
    services::{
        placement::{PositionedItem, check_unlocked, position_by_anchor},
        shop::{
            products::{create_item, fetch_media, list_item_warnings},
            replacement::{position_replacement, remove_with_dependents},
        },
    },
};

inventory::submit! { ToolDefinition::from_view::<PreviewInRoom>(ToolGroup::Shop).with_untrusted_output() }

const MAX_DELIVERY_DETAIL_CHARS: usize = 200;
const MAX_NOTE_CHARS: usize = 260;
const MAX_CONFLICTS_CHARS: usize = 600;
/// The number of conflicts that the page's preview card lists.
const MAX_CARD_CONFLICTS: usize = 3;

impl ViewTool for PreviewInRoom {
    fn run(self, cx: &mut ToolContext) -> Result<PreviewInRoomOutput> {
        fetch_media(cx, &self.product, self.colorway.as_deref());
        let item = create_item(cx, &self.product, self.colorway.as_deref(), cx.find_level(None)?)?;
        let previous_preview =
            cx.preview.clone().filter(|_| self.room.is_none() && self.anchor.is_none() && self.replaces.is_none());
        let replaces = self.replaces.as_deref().or(previous_preview
            .as_ref()
            .and_then(|previous_preview| previous_preview.replaces.as_deref())
            .filter(|id| cx.home.items.contains(id)));
        let replaced = replaces.map(|name| cx.find_item(name)).transpose()?;
        let (id, mut layout) = (Id::from("preview"), cx.get_layout());
        if let Some((id, item)) = &replaced {
            check_unlocked(id, item)?;
            remove_with_dependents(&mut layout, &cx.home, id);
        }
        let predecessor = previous_preview
            .as_ref()
            .map(|previous_preview| &previous_preview.item)
            .or(replaced.as_ref().map(|(_, item)| item));
        let PositionedItem { item, note } = match predecessor.filter(|_| self.anchor.is_none()) {
            Some(old) => PositionedItem { item: position_replacement(&layout, &id, item, old), note: None },
            None => {
                let room = self.room.or_else(|| Some(cx.plan.find_item_room(predecessor?)?.id.to_string()));
                let position = PositionParameters { room, anchor: self.anchor, ..PositionParameters::default() };
                position_by_anchor(&position, cx, &layout, &id, &item, true)?
            }
        };

        let room = cx.plan.find_item_room(&item).map(|room| room.id.clone());
        let find_conflicts = |layout: &Layout| {
            room.as_ref()
                .map_or_else(|| checks::find_conflicts(layout), |room| checks::find_room_conflicts(layout, room))
        };
        let before = find_conflicts(&layout);
        layout.insert_item(id.clone(), item.clone());
        let mut conflicts = find_conflicts(&layout);
        conflicts.retain(|conflict| {
            conflict.severity > Severity::Hint
                && (conflict.items.contains(&id) || before.iter().all(|old| old.key != conflict.key))
        });
        let has_known_size = find_item_listing(&cx.catalog, &item)
            .is_some_and(|(product, variant)| variant.size.has_fit_dimensions(product.kind));
        let (verdict, delivery_summary) = match room.map(|room| {
            delivery::check_delivery_with_uncertainty(&cx.home, &cx.plan, &room, &DeliveryItem::from_item(&item))
        }) {
            Some(Ok(delivery)) => (Some(delivery.verdict), delivery.summary),
            Some(Err(error)) => (None, error.to_string()),
            None => (None, "Delivery needs a room.".into()),
        };
        let caveats = list_item_warnings(cx, &item);
        let fits = has_known_size && !conflicts.iter().any(|conflict| conflict.severity == Severity::Error);

        let replaces = replaced.map(|(id, _)| id);
        let note = note.iter().chain(&caveats).cloned().reduce(|note, next| format!("{note} {next}"));
        let mut output = PreviewInRoomOutput {
            preview: describe_item(cx, &id, &item),
            fits,
            delivery: PreviewDeliverySummary {
                verdict: verdict.into(),
                detail: truncate_with_ellipsis(&delivery_summary, MAX_DELIVERY_DETAIL_CHARS),
            },
            note: note.map(|note| truncate_with_ellipsis(&note, MAX_NOTE_CHARS)),
            replaces: replaces.clone(),
            hint: "confirm_preview keeps it, and cancel_preview drops it.".into(),
            conflicts: Vec::new(),
            more_conflicts: 0,
        };
        (output.conflicts, output.more_conflicts) =
            truncate_rows(&output, conflicts.iter().map(describe::describe_conflict), MAX_CONFLICTS_CHARS);
        let fit_sentence = match conflicts.len() {
            _ if !has_known_size => "Its size is not known",
            _ if !fits => "It does not fit here",
            0 => "It fits here",
            _ => "It fits, but is in the way",
        };
        let delivery = match verdict {
            Some(DeliveryVerdict::Fits) => " It can be carried in.",
            Some(DeliveryVerdict::Tight) => " Carrying it in is tight.",
            Some(DeliveryVerdict::NoRoute) => " No way in was found.",
            Some(DeliveryVerdict::Unknown) => " Measure the way in first.",
            None => "",
        };
        let headline = format!("{fit_sentence}.{delivery}");
        let has_no_issues = fits
            && conflicts.is_empty()
            && caveats.is_empty()
            && DeliveryItem::from_item(&item).has_known_size()
            && verdict.is_none_or(|verdict| verdict == DeliveryVerdict::Fits);
        let notes = conflicts
            .into_iter()
            .take(MAX_CARD_CONFLICTS)
            .map(|conflict| conflict.detail)
            .chain(caveats)
            .chain([delivery_summary]);
        cx.preview = Some(ProductPreview { item, replaces, headline, sound: has_no_issues, notes: notes.collect() });
        Ok(output)
    }
}
