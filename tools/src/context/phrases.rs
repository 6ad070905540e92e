//! Resolves a reference that describes its subject, such as "the dining chairs" or "the main bedroom", and is no
//! record's id or name. Every word must fit the subject, so that a wrong description matches nothing.

use alcove_catalog::listing::parse_query_kinds;
use alcove_floorplan::outline::parse_purpose;
use alcove_geometry::{layout::companions::measure_companion_distance, plan::RoomShape};
use alcove_scene::{Id, Item, Kind, OpeningKind, RoomType, round_to_mm};

use super::ToolContext;

/// Bounds the number of ways to split a phrase.
const MAX_PHRASE_WORDS: usize = 10;
const MAX_NOUN_WORDS: usize = 3;
const DETERMINERS: [&str; 9] = ["the", "my", "our", "this", "all", "both", "every", "of", "s"];
const LARGEST_ROOM_WORDS: [&str; 9] =
    ["main", "master", "primary", "big", "bigger", "biggest", "large", "larger", "largest"];
const SMALLEST_ROOM_WORDS: [&str; 4] = ["small", "smaller", "smallest", "little"];

/// The items or openings that a phrase describes.
#[derive(Default)]
pub(super) struct DescribedObjects {
    pub ids: Vec<Id>,
    /// Whether the phrase means all of `ids`, and not one of them.
    pub is_plural: bool,
}

/// The lowercase words of `phrase` without determiners, or none if it has more than `MAX_PHRASE_WORDS`.
pub(super) fn split_words(phrase: &str) -> Vec<String> {
    let words = phrase.split(|character: char| !character.is_alphanumeric()).map(str::to_lowercase);
    let words = words.filter(|word| !word.is_empty() && !DETERMINERS.contains(&word.as_str()));
    let words: Vec<_> = words.take(MAX_PHRASE_WORDS + 1).collect();
    if words.len() > MAX_PHRASE_WORDS { Vec::new() } else { words }
}

/// The kinds that `words` names, if each of its words contributes to that.
fn parse_noun(words: &[String]) -> Vec<Kind> {
    let parse_kinds = |words: &[String]| {
        let noun = words.join(" ");
        let kinds = parse_query_kinds(&noun);
        if kinds.is_empty() { Vec::from_iter(Kind::from_name(noun.trim_end_matches('s'))) } else { kinds }
    };
    let kinds = parse_kinds(words);
    let has_extra_word =
        words.len() > 1 && [&words[1..], &words[..words.len() - 1]].iter().any(|rest| parse_kinds(rest) == kinds);
    if has_extra_word { Vec::new() } else { kinds }
}

/// The one kind that `text` names as a whole, such as "bookcase" or "washing machine", but not "dog bed".
pub(crate) fn parse_kind_name(text: &str) -> Option<Kind> {
    let words = split_words(text);
    Kind::from_name(&text.replace('_', " "))
        .or_else(|| <[Kind; 1]>::try_from(parse_noun(&words)).ok().map(|[kind]| kind))
}

impl ToolContext<'_> {
    /// The rooms that `phrase` describes by their purpose, and optionally by their size.
    pub(super) fn list_described_rooms(&self, phrase: &str) -> Vec<Id> {
        let words = split_words(phrase);
        let starts_with_any = |list: &[&str]| words.first().is_some_and(|word| list.contains(&word.as_str()));
        let (is_largest, is_smallest) = (starts_with_any(&LARGEST_ROOM_WORDS), starts_with_any(&SMALLEST_ROOM_WORDS));
        let noun = &words[usize::from(is_largest || is_smallest)..];
        let is_one_noun = noun.len() == 1 || noun.len() == 2 && noun[1] == "room";
        let purpose = parse_purpose(&noun.join(" ")).filter(|_| is_one_noun && !phrase.contains(char::is_numeric));
        let has_purpose = |shape: &&RoomShape| match (purpose, self.home.rooms.get(&shape.id).map(|room| room.purpose))
        {
            (Some(RoomType::Living), Some(RoomType::LivingDining)) => true,
            (Some(RoomType::Bedroom), Some(RoomType::Child | RoomType::Guest)) => true,
            (requested, actual) => requested.is_some() && requested == actual,
        };
        let mut rooms: Vec<_> = self.plan.rooms.iter().filter(has_purpose).collect();
        rooms.sort_by_key(|room| round_to_mm(room.area.sqrt()));
        let selected = match (is_largest, is_smallest) {
            (true, _) => &rooms[rooms.len().saturating_sub(1)..],
            (_, true) => &rooms[..rooms.len().min(1)],
            _ => &rooms[..],
        };
        selected.iter().map(|room| room.id.clone()).collect()
    }

    /// Accepts a noun with modifiers, alone, after a room ("bedroom lamps") or before one ("lamps in the bedroom").
    pub(super) fn list_described_objects(&self, phrase: &str) -> DescribedObjects {
        let words = split_words(phrase);
        let find_room = |words: &[String]| self.find_room(&words.join(" ")).ok();
        let qualified = (1..words.len()).filter_map(|index| match words.split_at(index) {
            (subject, [preposition, room @ ..]) if preposition == "in" => Some((Some(find_room(room)?), subject)),
            (room, subject) => Some((Some(find_room(room)?), subject)),
        });
        let mut matches = [(None, &words[..])].into_iter().chain(qualified).map(|(room, subject)| {
            let is_plural = subject.last().is_some_and(|noun| noun.ends_with('s') && !noun.ends_with("ss"));
            let ids = [self.list_matching_items(subject, room), self.list_matching_openings(subject, room)].concat();
            DescribedObjects { ids, is_plural }
        });
        matches.find(|objects| !objects.ids.is_empty()).unwrap_or_default()
    }

    fn list_matching_openings(&self, words: &[String], room: Option<&RoomShape>) -> Vec<Id> {
        let (Some(room), [noun]) = (room, words) else { return Vec::new() };
        let mut ids: Vec<_> = self.plan.iter_room_openings(&room.id).map(|opening| opening.id.clone()).collect();
        ids.retain(|id| {
            self.home
                .openings
                .get(id)
                .is_some_and(|opening| get_opening_noun(opening.kind) == noun.trim_end_matches('s'))
        });
        ids
    }

    fn list_matching_items(&self, words: &[String], room: Option<&RoomShape>) -> Vec<Id> {
        let match_noun = |noun_length: usize| {
            let (modifiers, noun) = words.split_at(words.len() - noun_length);
            let kinds = parse_noun(noun);
            let is_match = |(_, item): &(&Id, &Item)| {
                kinds.contains(&item.kind)
                    && room.is_none_or(|room| room.level == item.level && room.contains(item.at.to_vec2()))
                    && (modifiers.is_empty() || self.has_modifiers(item, modifiers))
            };
            Vec::from_iter(self.home.items.iter().filter(is_match).map(|(id, _)| id.clone()))
        };
        (1..=words.len().min(MAX_NOUN_WORDS)).map(match_noun).find(|ids| !ids.is_empty()).unwrap_or_default()
    }

    /// Whether each of `modifiers` is in the name, colorway or kind of `item`, or in the kind of what it stands on or
    /// at: a "bedside lamp" is on a bedside table, and a "desk chair" is at a desk.
    fn has_modifiers(&self, item: &Item, modifiers: &[String]) -> bool {
        let partners =
            self.home.items.iter().filter(|(id, other)| {
                item.host.as_ref() == Some(*id) || measure_companion_distance(other, item).is_some()
            });
        let labels = partners.map(|(_, other)| other.kind.get_label()).chain([item.kind.get_label()]);
        let known_words: Vec<_> = labels.chain([&*item.name, &*item.colorway.name]).flat_map(split_words).collect();
        modifiers.iter().all(|modifier| known_words.contains(modifier))
    }
}

pub(super) fn get_opening_noun(kind: OpeningKind) -> &'static str {
    match kind {
        OpeningKind::Window => "window",
        OpeningKind::Opening => "opening",
        _ => "door",
    }
}
