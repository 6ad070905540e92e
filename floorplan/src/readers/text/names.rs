//! Assigns printed names to rooms and levels.

use std::sync::LazyLock;

use alcove_scene::{Kind, RoomType};
use glam::DVec2;
use regex::Regex;
use unicode_normalization::UnicodeNormalization;

use super::{TextLine, sizes::parse_measurements};
use crate::{
    outline::{Outline, OutlineRoom},
    readers::rings,
    vocabulary::{
        TermMeaning, combine_purposes, correct_spelling, is_acronym, is_unspaced_script, join_split_words,
        list_meanings, parse_purpose,
    },
};

/// The maximum distance between two lines of one label.
const MAX_LINE_GAP_CM: f64 = 65.0;
/// Bounds the lines of text that are parsed as names.
const MAX_NAME_LINES: usize = 2000;
const MAX_NAME_CHARS: usize = 40;
const MAX_NAME_WORDS: usize = 6;
/// A name may have this many words that are not in the vocabulary, as "Anna's" in "Anna's bedroom".
const MAX_UNKNOWN_WORDS: usize = 2;
/// A larger room may contain the label of stairs, a shaft or a cupboard without being one.
const MAX_SERVICE_AREA_M2: f64 = 9.0;
const MAX_CUPBOARD_AREA_M2: f64 = 6.0;

/// Where a size, an area or a remark in brackets starts.
static NAME_END_PATTERN: LazyLock<Regex> = LazyLock::new(|| {
    let size = r#"\d+(?:[.,]\d|\s*(?:[x×*]\s*\d|['’′"]|(?:m|м|cm|mm|ft|sq|qm|sf|j)(?:\b|\d|x)|[帖畳평]))|\d{3}"#;
    Regex::new(&format!(r"(?i)[(\[]|\b\w\s*=|{size}")).expect("the pattern is a constant")
});
/// A drawing's room number, as in "1.02 Kitchen".
static ROOM_NUMBER_PATTERN: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^\d[\d.\-]+\s+(\p{L}{3})").expect("the pattern is a constant"));
static WORD_PATTERN: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\p{L}(?:[\p{L}\p{M}\d|!]*[\p{L}\p{M}])?").expect("the pattern is a constant"));
/// What OCR makes of the slash in "Living / dining".
static MISREAD_SLASH_PATTERN: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(\p{L}{3}) [Il|] (\p{L}{3})").expect("the pattern is a constant"));
/// A full stop after a word that is too long to be an abbreviation.
static FINAL_STOP_PATTERN: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(\p{L}{7})\.$").expect("the pattern is a constant"));
/// A number whose space OCR dropped, as in "Bedroom2".
static UNSPACED_NUMBER_PATTERN: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"([a-zA-Z]{4})([1-9])$").expect("the pattern is a constant"));
/// A caption whose space OCR dropped, as in "GROUNDFLOOR".
static UNSPACED_FLOOR_PATTERN: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?i)(\p{L})(floor)$").expect("the pattern is a constant"));
/// What OCR makes of the digit in "Bedroom 1". A capital I may be a Roman numeral.
static MISREAD_ONE_PATTERN: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(\p{L}{3}) [tli!]$").expect("the pattern is a constant"));
/// Separators, and what OCR makes of the lines beside a name.
const STRAY_MARKS: [char; 11] = [']', '/', ' ', '-', ':', ',', '|', '"', '“', '_', '·'];

/// A room's printed name, with its lines joined.
#[derive(Clone, Debug, PartialEq)]
pub struct RoomLabel {
    pub name: String,
    pub purpose: Option<RoomType>,
    /// In the coordinates of its text.
    pub center: DVec2,
}

/// The name in `text` without any size, with misread letters corrected. "MASTER BEDR0OM 4.1 x 3.2" becomes "Master
/// bedroom", and a name that is not all in capitals keeps its case.
pub fn normalize_label(text: &str) -> String {
    let text: String = text.nfkc().take(4 * MAX_NAME_CHARS).collect();
    let text = ROOM_NUMBER_PATTERN.replace(text.trim(), "$1");
    let name = &text[..NAME_END_PATTERN.find(&text).map_or(text.len(), |found| found.start())];
    let name = name.split_whitespace().collect::<Vec<_>>().join(" ");
    let name = MISREAD_SLASH_PATTERN.replace_all(name.trim_matches(STRAY_MARKS), "$1 / $2");
    let name = join_split_words(&FINAL_STOP_PATTERN.replace(&name, "$1"));
    let name = UNSPACED_NUMBER_PATTERN.replace(&name, "$1 $2");
    let name = MISREAD_ONE_PATTERN.replace(&name, "$1 1");
    let name = WORD_PATTERN.replace_all(&name, |word: &regex::Captures| correct_spelling(&word[0]));
    if name.chars().any(char::is_lowercase) {
        return name.chars().take(MAX_NAME_CHARS).collect();
    }
    let name = WORD_PATTERN.replace_all(&name, |word: &regex::Captures| {
        let (word, is_first) = (&word[0], word.get(0).is_some_and(|word| word.start() == 0));
        match word.chars().count() {
            _ if is_acronym(word) => word.to_owned(),
            1 if !name.contains(['\'', '’']) => word.to_owned(),
            _ => {
                let kept_count = usize::from(is_first);
                word.chars().take(kept_count).chain(word.to_lowercase().chars().skip(kept_count)).collect()
            }
        }
    });
    name.chars().take(MAX_NAME_CHARS).collect()
}

fn has_meaning(text: &str, meaning: TermMeaning) -> bool {
    list_meanings(&normalize_label(text)).contains(&meaning)
}

/// Whether `text` names a fitted cupboard, as "Robe" or "Placard" do.
pub fn is_cupboard_label(text: &str) -> bool {
    has_meaning(text, TermMeaning::Cupboard) && parse_purpose(&normalize_label(text)) == Some(RoomType::Storage)
}

/// Whether `text` marks the front door or names the hall behind it.
pub fn is_entrance_label(text: &str) -> bool {
    has_meaning(text, TermMeaning::Entrance) || has_meaning(text, TermMeaning::EntranceArrow)
}

pub fn is_porch_label(text: &str) -> bool {
    has_meaning(text, TermMeaning::Porch)
}

/// The fixture that a tag such as "F/F" or "Fireplace" marks.
pub fn parse_fixture_tag(text: &str) -> Option<Kind> {
    let to_kind = |meaning| if let TermMeaning::Fixture(kind) = meaning { Some(kind) } else { None };
    list_meanings(text).into_iter().find_map(to_kind)
}

pub fn is_site_plan_caption(text: &str) -> bool {
    list_meanings(text).contains(&TermMeaning::SitePlan)
}

/// Parses a caption such as "First floor" to a level number, with the ground floor at 0.
pub fn parse_level_number(text: &str) -> Option<i32> {
    let to_level = |meaning| if let TermMeaning::Level(number) = meaning { Some(number) } else { None };
    let text = UNSPACED_FLOOR_PATTERN.replace(text, "$1 $2");
    (text.chars().count() < MAX_NAME_CHARS).then(|| list_meanings(&text).into_iter().find_map(to_level)).flatten()
}

/// Returns `None` for a size, a note or a fitting's tag. A name that is not in the vocabulary has no purpose.
fn parse_label_line(line: &TextLine) -> Option<RoomLabel> {
    let name = normalize_label(&line.text);
    let (meanings, purpose) = (list_meanings(&name), parse_purpose(&name));
    let words: Vec<&str> = WORD_PATTERN.find_iter(&name).map(|word| word.as_str()).collect();
    let letter_weight = |letter: char| if is_unspaced_script(letter) { 2 } else { 1 };
    let is_long_word = |word: &&&str| word.chars().map(letter_weight).sum::<usize>() > 2;
    let long_word_count = words.iter().filter(is_long_word).count();
    let is_name = long_word_count <= MAX_NAME_WORDS
        && long_word_count <= meanings.len() * 2 + MAX_UNKNOWN_WORDS
        && (purpose.is_some() || long_word_count > 0)
        && !meanings.iter().any(|it| {
            matches!(it, TermMeaning::Note | TermMeaning::Fixture(_) | TermMeaning::SitePlan | TermMeaning::Level(_))
        });
    is_name.then_some(RoomLabel { name, purpose, center: line.center })
}

/// Every name in `texts`. Stacked lines are joined if each has a term of the vocabulary.
fn list_labels<'a>(texts: impl Iterator<Item = &'a TextLine>, cm_per_unit: f64) -> Vec<RoomLabel> {
    let mut texts: Vec<&TextLine> = texts.take(MAX_NAME_LINES).collect();
    texts.sort_by(|a, b| a.center.y.total_cmp(&b.center.y));
    // Each label has its last line, and that line's name.
    let mut labels: Vec<(RoomLabel, &TextLine, String)> = Vec::new();
    for (line, next) in texts.into_iter().filter_map(|line| Some((line, parse_label_line(line)?))) {
        let is_above = |last: &TextLine| {
            let offset = (line.center - last.center).abs() * cm_per_unit;
            offset.length() < MAX_LINE_GAP_CM && offset.x < MAX_LINE_GAP_CM * 0.7
        };
        let is_known = |name: &str| !list_meanings(name).is_empty();
        let is_continued = |(label, last, last_name): &&mut (RoomLabel, &TextLine, String)| {
            let is_one_name = label.purpose.is_none() || next.purpose.is_none() || last.text.ends_with(['/', '&']);
            let is_tag = |name: &str| name.chars().count() < 3 || is_cupboard_label(name);
            is_above(last)
                && (*last_name == next.name
                    || is_known(&label.name)
                        && is_known(&next.name)
                        && (is_one_name || !(is_tag(&label.name) || is_tag(&next.name)) || next.name.len() > 4))
        };
        match labels.iter_mut().rev().find(is_continued) {
            Some((_, _, last_name)) if *last_name == next.name => {}
            Some((label, last, last_name)) => {
                let separator = if last.text.ends_with('/') || line.text.starts_with('/') { " / " } else { " " };
                let is_capitals = !line.text.chars().any(char::is_lowercase) && !is_acronym(&next.name);
                label.name += separator;
                label.name += &if is_capitals { next.name.to_lowercase() } else { next.name.clone() };
                (label.purpose, label.center) = (parse_purpose(&label.name), label.center.midpoint(next.center));
                (*last, *last_name) = (line, next.name);
            }
            None => labels.push((next.clone(), line, next.name)),
        }
    }
    labels.into_iter().map(|(label, ..)| label).collect()
}

/// The names in `texts` whose purpose is known.
pub fn find_room_labels(texts: &[TextLine], cm_per_unit: f64) -> Vec<RoomLabel> {
    list_labels(texts.iter(), cm_per_unit).into_iter().filter(|label| label.purpose.is_some()).collect()
}

/// The name of `room`, from the text inside it.
pub fn find_room_name(room: &OutlineRoom, texts: &[TextLine], cm_per_unit: f64) -> Option<RoomLabel> {
    let lines = || texts.iter().filter(|text| rings::contains_point(room, text.center));
    let area_m2 = rings::compute_area(&room.polygon) * cm_per_unit * cm_per_unit / 1e4;
    let fits_room = |label: &RoomLabel| match label.purpose {
        Some(RoomType::Stairs | RoomType::Shaft) => area_m2 < MAX_SERVICE_AREA_M2,
        _ => area_m2 < MAX_CUPBOARD_AREA_M2 || !is_cupboard_label(&label.name) || label.name.chars().count() > 9,
    };
    let labels: Vec<RoomLabel> = list_labels(lines(), cm_per_unit).into_iter().filter(fits_room).collect();
    let purposes: Vec<RoomType> = labels.iter().filter_map(|label| label.purpose).collect();
    let Some(purpose) = combine_purposes(&purposes) else {
        let has_size = |label: &&RoomLabel| {
            let is_near = |line: &TextLine| line.center.distance(label.center) * cm_per_unit < MAX_LINE_GAP_CM;
            lines().any(|line| is_near(line) && !parse_measurements(&line.text).is_empty())
        };
        return labels.iter().find(has_size).or(labels.first().filter(|_| labels.len() == 1)).cloned();
    };
    let has_purpose = |purpose| move |label: &&RoomLabel| label.purpose == Some(purpose);
    let principal = labels.iter().filter(has_purpose(purpose)).max_by_key(|label| label.name.len());
    let principal = principal.or(labels.iter().find(has_purpose(RoomType::Living)))?;
    Some(RoomLabel { purpose: Some(purpose), ..principal.clone() })
}

pub fn assign_room_names(plan: &mut Outline, texts: &[TextLine], cm_per_unit: f64) {
    for room in &mut plan.rooms {
        let Some(RoomLabel { name, purpose, .. }) = find_room_name(room, texts, cm_per_unit) else { continue };
        room.name = Some(name);
        // A living room in which a kitchen was seen is open plan.
        let has_kitchen = purpose == Some(RoomType::Living) && room.kind.as_deref() == Some("living_dining");
        if let Some(purpose) = purpose.filter(|_| !has_kitchen) {
            room.set_purpose(purpose);
        }
    }
}
