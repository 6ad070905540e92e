//! What plans call rooms and storeys, in many languages. The terms are data, in `terms.txt`.

mod spelling;

use std::{ops::Range, sync::LazyLock};

use alcove_scene::{Kind, RoomType};
pub(crate) use spelling::{correct_spelling, find_similar_name, is_acronym, join_split_words};
use unicode_normalization::UnicodeNormalization;

/// Among the terms of one name, the earliest purpose here wins: "Guest bath" is a bathroom.
const MODIFIED_FIRST: [RoomType; 18] = {
    use RoomType::*;
    [
        Balcony,
        Bathroom,
        Dressing,
        Laundry,
        Storage,
        Garage,
        Child,
        Guest,
        Bedroom,
        Studio,
        LivingDining,
        Kitchen,
        Living,
        Dining,
        Office,
        Hall,
        Stairs,
        Shaft,
    ]
};
/// Among several names of one room, the earliest purpose here wins: "Kitchen / utility" is a kitchen.
const PRINCIPAL_FIRST: [RoomType; 18] = {
    use RoomType::*;
    [
        Studio,
        LivingDining,
        Living,
        Bedroom,
        Child,
        Guest,
        Kitchen,
        Dining,
        Office,
        Garage,
        Bathroom,
        Balcony,
        Laundry,
        Hall,
        Dressing,
        Storage,
        Stairs,
        Shaft,
    ]
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TermMeaning {
    Room(RoomType),
    Cupboard,
    Porch,
    Fixture(Kind),
    Entrance,
    EntranceArrow,
    SitePlan,
    Filler,
    Note,
    Level(i32),
}

struct Term {
    /// As written in `terms.txt`, without its markers.
    spelling: &'static str,
    /// Folded, with a space at each end that must be a word boundary.
    pattern: String,
    /// `compute_byte_mask` of `pattern`.
    byte_mask: u64,
    is_whole_label: bool,
    meaning: TermMeaning,
}

static TERMS: LazyLock<Vec<Term>> = LazyLock::new(|| {
    let (mut terms, mut meaning) = (Vec::new(), TermMeaning::Filler);
    for line in include_str!("terms.txt").lines().filter(|line| !line.starts_with('#')) {
        if let Some(heading) = line.strip_prefix('[') {
            meaning = parse_heading(heading.trim_end_matches(']')).expect("the headings of terms.txt are constants");
        }
        for marked in line.split_once(": ").into_iter().flat_map(|(_, list)| list.split(", ")) {
            let (spelling, is_whole_label) = (marked.trim_matches(['*', '=']), marked.starts_with('='));
            let is_unspaced = !is_whole_label && spelling.chars().any(is_unspaced_script);
            let get_boundary = |is_open: bool| if is_open || is_unspaced { "" } else { " " };
            let [before, after] = [marked.starts_with('*'), marked.ends_with('*')].map(get_boundary);
            let pattern = [before, &fold_text(spelling), after].concat();
            terms.push(Term { spelling, byte_mask: compute_byte_mask(&pattern), pattern, is_whole_label, meaning });
        }
    }
    terms
});

/// One bit for each byte value in `text`, modulo 64. A text can contain a term only if it has all of the term's bits.
fn compute_byte_mask(text: &str) -> u64 {
    text.bytes().fold(0, |mask, byte| mask | 1 << (byte % 64))
}

fn parse_heading(heading: &str) -> Option<TermMeaning> {
    Some(match heading {
        "cupboard" => TermMeaning::Cupboard,
        "porch" => TermMeaning::Porch,
        "entrance" => TermMeaning::Entrance,
        "entrance_arrow" => TermMeaning::EntranceArrow,
        "site_plan" => TermMeaning::SitePlan,
        "filler" => TermMeaning::Filler,
        "fridge" => TermMeaning::Fixture(Kind::Fridge),
        "fireplace" => TermMeaning::Fixture(Kind::Fireplace),
        "note" => TermMeaning::Note,
        _ if let Some(number) = heading.strip_prefix("level ") => TermMeaning::Level(number.parse().ok()?),
        _ => TermMeaning::Room(serde_json::from_value(heading.into()).ok()?),
    })
}

/// Whether `character` is Chinese, Japanese or Korean, whose words join without spaces.
pub(crate) fn is_unspaced_script(character: char) -> bool {
    matches!(character, '\u{3040}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}')
}

/// Lowercase words and numbers separated by single spaces, without accents, Arabic vowel marks or the Arabic article.
fn fold_text(text: &str) -> String {
    let is_mark = |character: &char| matches!(character, '\u{300}'..='\u{36f}' | '\u{64b}'..='\u{655}' | '\u{640}');
    let (mut spaced, mut previous) = (String::new(), ' ');
    // Normalization is slow, and leaves ASCII as it is.
    let normalized: String = match text.is_ascii() {
        true => text.to_ascii_lowercase(),
        false => text.nfkd().filter(|character| !is_mark(character)).nfc().flat_map(char::to_lowercase).collect(),
    };
    for character in normalized.chars() {
        let changes_script = is_unspaced_script(character) != is_unspaced_script(previous);
        if changes_script || character.is_numeric() != previous.is_numeric() {
            spaced.push(' ');
        }
        // Names such as 客 厅 are printed with their characters apart.
        if is_unspaced_script(character) && spaced.trim_end().ends_with(is_unspaced_script) {
            spaced.truncate(spaced.trim_end().len());
        }
        match character {
            'ß' => spaced.push_str("ss"),
            'ة' => spaced.push('ه'),
            'ى' => spaced.push('ي'),
            'ı' => spaced.push('i'),
            'ς' => spaced.push('σ'),
            _ => spaced.push(if character.is_alphanumeric() { character } else { ' ' }),
        }
        previous = character;
    }
    spaced.split_whitespace().map(|word| word.strip_prefix("ال").unwrap_or(word)).collect::<Vec<_>>().join(" ")
}

/// The meaning of each term in `text`, in the order of `terms.txt`, except a term that lies inside a longer one.
pub(crate) fn list_meanings(text: &str) -> Vec<TermMeaning> {
    let padded = format!(" {} ", fold_text(text));
    let without_number = format!("{} ", padded.trim_end_matches(|it: char| it.is_numeric() || it == ' '));
    let find_term = |term: &Term| -> Option<(Range<usize>, TermMeaning)> {
        // A letter and a number, as in "W2", tag a window or a door.
        let is_numbered = term.pattern == without_number && term.spelling.len() > 1;
        // `contains` rejects a short pattern much faster than `find` does.
        if term.is_whole_label && term.pattern != padded && !is_numbered || !padded.contains(&term.pattern) {
            return None;
        }
        let start = padded.find(&term.pattern)? + usize::from(term.pattern.starts_with(' '));
        Some((start..start + term.pattern.trim().len(), term.meaning))
    };
    let absent_bytes = !compute_byte_mask(&padded);
    let matches: Vec<_> =
        TERMS.iter().filter(|term| term.byte_mask & absent_bytes == 0).filter_map(find_term).collect();
    let is_hidden = |range: &Range<usize>| {
        matches
            .iter()
            .any(|(other, _)| other.len() > range.len() && other.start <= range.start && range.end <= other.end)
    };
    matches.iter().filter(|(range, _)| !is_hidden(range)).map(|(_, meaning)| *meaning).collect()
}

fn list_purposes(text: &str) -> Vec<RoomType> {
    let to_purpose = |meaning| match meaning {
        TermMeaning::Room(purpose) => Some(purpose),
        TermMeaning::Cupboard => Some(RoomType::Storage),
        TermMeaning::Porch => Some(RoomType::Balcony),
        TermMeaning::Entrance => Some(RoomType::Hall),
        _ => None,
    };
    list_meanings(text).into_iter().filter_map(to_purpose).collect()
}

fn select_purpose(purposes: &[RoomType], order: &[RoomType]) -> Option<RoomType> {
    let first = order.iter().copied().find(|purpose| purposes.contains(purpose))?;
    let has_living = purposes.contains(&RoomType::Living);
    Some(match first {
        RoomType::Living | RoomType::Kitchen
            if has_living && (purposes.contains(&RoomType::Kitchen) || purposes.contains(&RoomType::Dining)) =>
        {
            RoomType::LivingDining
        }
        RoomType::Living if purposes.contains(&RoomType::Bedroom) => RoomType::Studio,
        _ => first,
    })
}

/// The purpose of a room that has each of `purposes`.
pub(crate) fn combine_purposes(purposes: &[RoomType]) -> Option<RoomType> {
    select_purpose(purposes, &PRINCIPAL_FIRST)
}

/// Parses a room type or name in any known language, such as `living_dining`, "Master Bedroom" or "卫生间".
pub fn parse_purpose(text: &str) -> Option<RoomType> {
    let parse_name = |name: &str| select_purpose(&list_purposes(name), &MODIFIED_FIRST);
    let names: Vec<&str> = text.split(['/', '&', '+', ',', '・', '、']).collect();
    // "W/C" and "с/у" are abbreviations and not lists.
    if names.len() == 1 || names.iter().any(|name| name.trim().len() < 3) {
        return parse_name(text);
    }
    combine_purposes(&names.into_iter().filter_map(parse_name).collect::<Vec<_>>())
}
