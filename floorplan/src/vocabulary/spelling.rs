//! Corrects the letters that OCR misreads, against the words of the vocabulary.

use std::{collections::BTreeMap, sync::LazyLock};

use alcove_geometry::labels::capitalize_first;

use super::{TERMS, TermMeaning, fold_text, is_unspaced_script, list_meanings};

/// Characters that OCR confuses, each with the one that stands for its group.
const LOOKALIKES: [(&str, &str); 13] = [
    ("rn", "m"),
    ("vv", "w"),
    ("cl", "o"),
    ("0", "o"),
    ("d", "o"),
    ("c", "o"),
    ("a", "o"),
    ("1", "l"),
    ("i", "l"),
    ("|", "l"),
    ("!", "l"),
    ("5", "s"),
    ("8", "b"),
];
/// The shortest words that are corrected for lookalikes, for any one edit, and for two. Shorter words have too many
/// real neighbors, as "stone" has "store".
const MIN_LOOKALIKE_CHARS: usize = 4;
const MIN_ONE_EDIT_CHARS: usize = 6;
const MIN_TWO_EDIT_CHARS: usize = 10;
/// A whole name is corrected if it has this many letters, and this fraction of them match a term.
const MIN_SIMILAR_NAME_CHARS: usize = 5;
const MIN_NAME_SIMILARITY: f64 = 0.7;
const MIN_JOINED_WORD_CHARS: usize = 3;

/// The spelling of each word of a room's name, by its folded form. The first language in `terms.txt` wins.
static KNOWN_WORDS: LazyLock<BTreeMap<String, &str>> = LazyLock::new(|| {
    let is_name = |meaning| {
        !matches!(meaning, TermMeaning::Note | TermMeaning::Fixture(_) | TermMeaning::SitePlan | TermMeaning::Level(_))
    };
    let words = TERMS.iter().rev().filter(|term| is_name(term.meaning)).flat_map(|term| term.spelling.split(' '));
    words.map(|word| (fold_text(word), word)).collect()
});

/// Whether the vocabulary writes `word` in capitals, as "WC".
pub(crate) fn is_acronym(word: &str) -> bool {
    KNOWN_WORDS
        .get(&fold_text(word))
        .is_some_and(|spelling| spelling.chars().filter(|it| it.is_uppercase()).count() > 1)
}

/// Joins the neighbors in `text` that are one known word together and not two apart, as in "Kit chen".
pub(crate) fn join_split_words(text: &str) -> String {
    let is_known = |word: &str| KNOWN_WORDS.contains_key(&fold_text(word));
    let mut words: Vec<String> = Vec::new();
    for word in text.split(' ') {
        let is_rest_of = |last: &str| {
            let joined = [last, word].concat();
            joined.chars().count() >= MIN_ONE_EDIT_CHARS
                && joined.chars().all(char::is_alphabetic)
                && is_known(&joined)
                && !(is_known(last) && is_known(word))
        };
        match words.last_mut() {
            Some(last) if is_rest_of(last) => last.push_str(word),
            _ => words.push(word.to_owned()),
        }
    }
    words.join(" ")
}

fn merge_lookalikes(word: &str) -> String {
    LOOKALIKES.iter().fold(word.to_owned(), |word, (from, to)| word.replace(from, to))
}

/// Returns the known word, or the two words run together, that `word` most likely is. A known word is unchanged.
pub(crate) fn correct_spelling(word: &str) -> String {
    let (folded, char_count) = (fold_text(word), word.chars().count());
    let is_known = || KNOWN_WORDS.contains_key(&folded) || !list_meanings(word).is_empty();
    if char_count < MIN_LOOKALIKE_CHARS || word.chars().any(is_unspaced_script) || is_known() {
        return word.to_owned();
    }
    let lowercase = word.to_lowercase();
    let max_distance = usize::from(char_count >= MIN_ONE_EDIT_CHARS) + usize::from(char_count >= MIN_TWO_EDIT_CHARS);
    let merged = merge_lookalikes(&lowercase);
    let candidates = KNOWN_WORDS.iter().filter(|(known, _)| known.chars().count().abs_diff(char_count) <= 2);
    let distances = candidates.map(|(known, spelling)| {
        let distance = strsim::osa_distance(known, &folded);
        (if merge_lookalikes(known) == merged { 0 } else { distance }, distance, *spelling)
    });
    let split_words = || {
        lowercase.char_indices().find_map(|(index, _)| {
            let (first, second) = lowercase.split_at(index);
            let is_word = |part: &str| part.len() >= MIN_JOINED_WORD_CHARS && KNOWN_WORDS.contains_key(part);
            (is_word(first) && is_word(second)).then(|| format!("{first} {second}"))
        })
    };
    let nearest = distances.min().filter(|(distance, ..)| *distance <= max_distance);
    match nearest.map(|(.., spelling)| spelling.to_owned()).or_else(split_words) {
        None => word.to_owned(),
        Some(corrected) if word.chars().filter(|it| it.is_uppercase()).count() > 1 => corrected.to_uppercase(),
        Some(corrected) if word.starts_with(char::is_lowercase) => corrected,
        Some(corrected) => {
            corrected.chars().take(1).flat_map(char::to_uppercase).chain(corrected.chars().skip(1)).collect()
        }
    }
}

/// The room term that most of the letters of `name` match, followed by any number in `name`.
pub(crate) fn find_similar_name(name: &str) -> Option<String> {
    let letters = name.trim_end_matches(|it: char| it.is_numeric() || it == ' ');
    let folded = fold_text(letters).replace(' ', "");
    let terms = TERMS.iter().filter(|term| matches!(term.meaning, TermMeaning::Room(_)) && !term.is_whole_label);
    let similarities =
        terms.map(|term| (strsim::normalized_levenshtein(&term.pattern.replace(' ', ""), &folded), term.spelling));
    let (similarity, spelling) = similarities.reduce(|best, next| if next.0 > best.0 { next } else { best })?;
    (similarity >= MIN_NAME_SIMILARITY && folded.chars().count() >= MIN_SIMILAR_NAME_CHARS)
        .then(|| capitalize_first(spelling) + &name[letters.len()..])
}
