//! English noun phrases and verb agreement for messages to the user.

use alcove_scene::Kind;
use glam::DVec2;

/// A name that ends in one of these is a common noun, so it is lowercased.
const ROOM_NOUNS: [&str; 9] = ["room", "hall", "kitchen", "landing", "study", "balcony", "terrace", "area", "corridor"];

/// A room named with only one of these gets "room" appended.
const ROOM_ADJECTIVES: [&str; 9] =
    ["living", "dining", "living/dining", "sitting", "family", "guest", "spare", "utility", "dressing"];

/// `the sofa` from `Sofa`, `the Dune sofa` from `Dune sofa, 3 seats`, `the living room` from `Living`, `bedroom 2` from
/// `Bedroom 2`, and `Anna's room` as it is.
pub fn format_definite_name(name: &str) -> String {
    let name = name.split(", ").next().unwrap_or(name);
    let name = name.strip_prefix("The ").unwrap_or(name);
    // A name in another script takes no English article. Latin letters end at U+024F.
    if name.starts_with(|character: char| character > '\u{24f}') {
        return name.into();
    }
    // A trailing size in a product's name is dropped, since a length may follow it in the message.
    let unsized_name = name.trim_end_matches(|character: char| character.is_ascii_digit() || " ×".contains(character));
    let is_product = name[unsized_name.len()..].starts_with(' ') && unsized_name.contains(' ');
    let is_room = ROOM_NOUNS.iter().any(|room| unsized_name.ends_with(room));
    let name = if is_product && !is_room { unsized_name.trim_end_matches(" for") } else { name };
    if let Some(rest) = ["My ", "Our ", "my ", "our "].iter().find_map(|owner| name.strip_prefix(owner)) {
        return format!("your {rest}");
    }
    let lower = name.to_lowercase();
    let stem = lower.trim_end_matches(|character: char| character.is_ascii_digit() || character == ' ');
    if stem
        .split(' ')
        .next()
        .is_some_and(|owner| owner != "child's" && (owner.ends_with("'s") || owner.ends_with("’s")))
    {
        return name.into();
    }
    let number = &lower[stem.len()..];
    let is_common =
        !stem.contains(' ') || Kind::from_name(stem).is_some() || ROOM_NOUNS.iter().any(|room| stem.ends_with(room));
    let article = if is_common && number.starts_with(' ') && !number.trim().is_empty() { "" } else { "the " };
    if ROOM_ADJECTIVES.contains(&stem) {
        return format!("{article}{stem} room{number}");
    }
    format!("{article}{}", if is_common && !name.chars().skip(1).any(char::is_uppercase) { &lower } else { name })
}

/// `the bedroom door`, but `the door of bedroom 2`.
pub fn format_room_part(room: &str, part: &str) -> String {
    match format_definite_name(room) {
        room if room.ends_with(|character: char| character.is_ascii_digit()) => format!("the {part} of {room}"),
        room => format!("{room} {part}"),
    }
}

/// Whether `name` is a plural, such as `the shelves` but not `the chest of drawers`.
pub fn is_plural_name(name: &str) -> bool {
    let noun = name.split([',', '(']).next().and_then(|name| name.split(" of ").next()).unwrap_or(name).trim();
    noun.ends_with('s') && !noun.ends_with("ss")
}

/// `the sofa covers`, but `the shelves cover`.
pub fn conjugate_verb(subject: &str, verb: &str) -> String {
    let verb = match verb {
        _ if !is_plural_name(subject) => verb,
        "is" => "are",
        "goes" => "go",
        "reaches" => "reach",
        _ => verb.trim_end_matches('s'),
    };
    format!("{subject} {verb}")
}

/// Uppercases the first character.
pub fn capitalize_first(text: &str) -> String {
    let mut characters = text.chars();
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect()
}

/// The nearest of the eight compass points to `direction`, such as `south-west`.
pub fn format_heading(north: f64, direction: DVec2) -> &'static str {
    let degrees = DVec2::NEG_Y.angle_to(direction).to_degrees() - north;
    ["north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west"]
        [(degrees / 45.0).round().rem_euclid(8.0) as usize % 8]
}
