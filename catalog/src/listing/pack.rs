//! Pack sizes: how many identical items one purchase contains.

use std::{ops::RangeInclusive, sync::LazyLock};

use alcove_scene::Kind;
use regex::Regex;

use super::{contains_any_word, field::ListingField, kind::look_up_kind};
use crate::text::fold_text;

const PACK_SIZES: RangeInclusive<u32> = 2..=48;
/// How many words after a count are searched for the noun that it counts.
const NOUN_SEARCH_WORDS: usize = 3;
/// The folded words for 2, 3, 4 and so on.
const NUMBER_WORDS: &[&str] = &[
    "two zwei deux twee dos",
    "three drei trois drie tres",
    "four vier quatre cuatro",
    "five funf cinq vijf cinco",
    "six sechs zes seis",
    "seven",
    "eight acht huit ocho",
    "nine",
    "ten",
    "eleven",
    "twelve",
];
const PACK_WORDS: &str = "set pack lot box carton ensemble juego lote conjunto";
const PAIR_WORDS: &str = "pair pairs paar paire doppelpack twinpack pareja";
/// Units that count identical items.
const UNIT_WORDS: &str = "stuck stueck stk stuks unidades uds ctn pack pk";
/// Units that count either identical items or the parts of a set, such as a dining set.
pub(super) const PIECE_WORDS: &str = "pc pcs piece pieces teilig tlg delig delige piezas";
const SINGLE_WORDS: &str = "single each individual einzeln einzel unite";
const QUANTITY_OPTION_NAMES: &str = "quantity qty pack set anzahl menge stuckzahl quantite aantal cantidad";
const TABLE_WORDS: &str = "table tisch esstisch tafel mesa bistro patio nesting sofa loveseat";

/// "S/2", the trade abbreviation of "set of 2".
static SET_ABBREVIATION: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(^|[ (,\-])[sS] ?/ ?([0-9])").expect("the pattern is valid"));
static SOLD_AS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?im)(?:^|[.!] )(?:sold|comes|supplied|priced) (?:as|in) ([^.,\n]{4,24})(?:[.,]|$)")
        .expect("the pattern is valid")
});

/// The pack size that a title or an option's value states for a product of `kind`.
pub(super) fn parse_pack_size(text: &str, kind: Kind) -> Option<u32> {
    let text = SET_ABBREVIATION.replace_all(text, "${1}set of $2").replace('×', "x");
    let units = get_pack_unit_words(&fold_text(&text), kind);
    text.split([',', '(', ')', '|', '–', '—']).flat_map(|part| part.split(" - ")).find_map(|clause| {
        let clause = fold_text(clause);
        let words: Vec<&str> = clause.split(' ').collect();
        (0..words.len()).find_map(|index| {
            let count = parse_count_at(&words, index, units).filter(|count| PACK_SIZES.contains(count))?;
            // "Table with set of 4 chairs" counts something else.
            let is_accessory =
                words[..index].iter().any(|word| contains_any_word(word, "with mit avec met con incl including"))
                    && (words[index + 1..].iter().take(NOUN_SEARCH_WORDS + 1))
                        .any(|word| look_up_kind(word).is_some_and(|counted| counted != kind));
            (!is_accessory).then_some(count)
        })
    })
}

/// The pack size that a sentence such as "Sold as a pair." states.
pub(super) fn parse_described_pack_size(description: &str, kind: Kind) -> Option<u32> {
    let phrase = SOLD_AS.captures(description)?.get(1)?.as_str().replace("sets ", "set ").replace("packs ", "pack ");
    parse_pack_size(&phrase, kind)
        .filter(|_| !contains_any_word(&fold_text(&phrase), "or pc pcs piece pieces box boxes"))
}

/// The pack size that a variant's `option` states, which may be 1.
pub(super) fn parse_option_pack_size(option: &ListingField, kind: Kind) -> Option<u32> {
    let value = fold_text(&option.value);
    let words: Vec<&str> = value.split(' ').collect();
    parse_pack_size(&option.value, kind).or_else(|| match words[..] {
        [count] | [count, _]
            if contains_any_word(&fold_text(&option.name), QUANTITY_OPTION_NAMES) && count.parse::<u32>().is_ok() =>
        {
            count.parse().ok().filter(|count| *count == 1 || PACK_SIZES.contains(count) && words.len() == 1)
        }
        ["1", unit] if contains_any_word(unit, UNIT_WORDS) || contains_any_word(unit, PIECE_WORDS) => Some(1),
        ["set", "of", "1"] => Some(1),
        [word, ..] if kind != Kind::Bed && contains_any_word(word, SINGLE_WORDS) => Some(1),
        _ => None,
    })
}

/// The word lists whose units count identical items in the folded `title`. In "5 Pc. Dining Set (T-5PK)" none does.
fn get_pack_unit_words(title: &str, kind: Kind) -> &'static [&'static str] {
    let is_piece_count =
        |word: &str| contains_any_word(word.trim_start_matches(|digit: char| digit.is_ascii_digit()), PIECE_WORDS);
    if is_piece_count_pack_size(title, kind) {
        &[UNIT_WORDS, PIECE_WORDS]
    } else if title.split(' ').any(is_piece_count)
        || contains_any_word(title, "set") && contains_any_word(title, TABLE_WORDS)
    {
        &[]
    } else {
        &[UNIT_WORDS]
    }
}

/// Whether "N pieces" in the folded `title` can only mean N identical items.
fn is_piece_count_pack_size(title: &str, kind: Kind) -> bool {
    match kind {
        Kind::Chair | Kind::Armchair | Kind::Stool | Kind::Pouf => {
            !contains_any_word(title, TABLE_WORDS) && !title.contains("with ")
        }
        Kind::BedsideTable | Kind::SideTable => !contains_any_word(title, "nesting nest coffee"),
        Kind::Curtain | Kind::Plant | Kind::Shelf => !contains_any_word(title, "teilig tlg delig delige modular wall"),
        _ => kind.is_lamp(),
    }
}

fn parse_count_at(words: &[&str], index: usize, units: &[&str]) -> Option<u32> {
    let is_number = |word: &str| word.starts_with(|first: char| first.is_ascii_digit());
    // In "120 x 2" and "80 cm x 2" the cross joins dimensions.
    let follows_dimension =
        index > 0 && (is_number(words[index - 1]) || contains_any_word(words[index - 1], "cm mm m in ft w d h l"));
    let is_counting_unit = |word: &str| units.iter().any(|known| contains_any_word(word, known));
    match words[index..] {
        [pack, "of" | "de" | "van" | "aus" | "von", count, ..] if contains_any_word(pack, PACK_WORDS) => {
            parse_count(count)
        }
        [count, unit, ..] if is_counting_unit(unit) && parse_count(count).is_some() => parse_count(count),
        [count, "set" | "pack", ..] if count.ends_with("er") => parse_count(count.strip_suffix("er")?),
        ["twin", "pack", ..] => Some(2),
        [pair, ref rest @ ..] if contains_any_word(pair, PAIR_WORDS) && !rest.starts_with(&["with"]) => Some(2),
        ["x", count] if !follows_dimension => count.parse().ok(),
        [count, "x", next, ..] if index == 0 && !is_number(next) => count.parse().ok(),
        [word, ref rest @ ..] => {
            let unit = word.trim_start_matches(|digit: char| digit.is_ascii_digit());
            match word.strip_prefix('x') {
                Some(count)
                    if !follows_dimension
                        && !rest.first().is_some_and(|next| contains_any_word(next, "m cm ft drawers")) =>
                {
                    count.parse().ok()
                }
                _ if is_counting_unit(unit)
                    || unit == "x" && (rest.is_empty() || index == 0 && !is_number(rest[0])) =>
                {
                    word[..word.len() - unit.len()].parse().ok()
                }
                _ => None,
            }
        }
        [] => None,
    }
}

fn parse_count(word: &str) -> Option<u32> {
    word.parse()
        .ok()
        .or_else(|| (2..).zip(NUMBER_WORDS).find(|(_, names)| contains_any_word(word, names)).map(|(count, _)| count))
}
