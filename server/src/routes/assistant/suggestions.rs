//! What to ask the assistant next. They come from the state of the home, and cost no request to the model.

use alcove_geometry::{
    Layout, Plan,
    checks::{ConflictCause, Severity, find_room_conflicts},
    labels::format_definite_name,
};
use alcove_scene::{Home, Item, Kind, RoomType};

const FURNISHED_PURPOSES: [RoomType; 8] = [
    RoomType::Living,
    RoomType::LivingDining,
    RoomType::Dining,
    RoomType::Bedroom,
    RoomType::Child,
    RoomType::Guest,
    RoomType::Office,
    RoomType::Studio,
];

/// Requests in the user's words, the most pressing first.
pub fn list_suggestions(home: &Home, plan: &Plan) -> Vec<String> {
    let Some(main_room) = plan.find_main_room(home, &home.get_ground_level()) else {
        return vec!["Start from a two-bedroom flat".into(), "Draw a living room of 5 by 4 metres".into()];
    };
    let (layout, is_furnished) = (Layout::new(home, plan), home.iter_furniture().next().is_some());
    let mut suggestions = Vec::new();
    if !home.settings.import_warnings.is_empty() {
        suggestions.push("What should I check in the imported plan?".into());
    }
    if !is_furnished {
        suggestions.push("Furnish the whole home".into());
    }
    let mut room_suggestions = Vec::new();
    for (shape, room) in plan.rooms.iter().filter_map(|shape| Some((shape, home.rooms.get(&shape.id)?))) {
        let name = format_definite_name(&room.name);
        let is_inside = |item: &&Item| item.level == shape.level && shape.contains(item.at.to_vec2());
        let items: Vec<&Item> = home.items.values().filter(is_inside).collect();
        let lacks_kind = |kind| items.iter().all(|item| item.kind != kind);
        let has_conflict = (find_room_conflicts(&layout, &shape.id).iter())
            .any(|conflict| conflict.cause == ConflictCause::Furniture && conflict.severity > Severity::Hint);
        if has_conflict {
            room_suggestions.push((0, format!("Fix what does not fit in {name}")));
        } else if FURNISHED_PURPOSES.contains(&room.purpose) && items.iter().all(|item| item.kind.is_fixture()) {
            room_suggestions.push((1, format!("Furnish {name}")));
        } else if room.purpose == RoomType::Kitchen && lacks_kind(Kind::Kitchen) {
            room_suggestions.push((2, format!("Plan {name}")));
        } else if room.purpose == RoomType::Bathroom && lacks_kind(Kind::Toilet) {
            room_suggestions.push((3, format!("Plan {name}")));
        }
    }
    // One room for each kind of request.
    room_suggestions.sort_by_key(|(rank, _)| *rank);
    room_suggestions.dedup_by_key(|(rank, _)| *rank);
    suggestions.extend(room_suggestions.into_iter().map(|(_, text)| text));
    let name = home.rooms.get(&main_room.id).map(|room| format_definite_name(&room.name)).unwrap_or_default();
    if !home.cart.is_empty() {
        suggestions.push("How does my cart compare with the budget?".into());
    }
    if is_furnished {
        suggestions.extend([
            format!("Take a photo of {name}"),
            format!("How could {name} be better?"),
            "What does the furniture cost, room by room?".into(),
            format!("Find real products for {name}"),
        ]);
    }
    suggestions.extend([format!("How much paint does {name} need?"), "Give me a floor plan to print".into()]);
    suggestions
}
