//! Text decoding, and normalization for comparing and searching.

use std::borrow::Cow;

use alcove_scene::fold_accents;
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

/// How many bytes after the leading ASCII the detector reads. It scores every encoding on each, which is slow.
const DETECTION_SAMPLE_BYTES: usize = 256 << 10;

/// Decodes `bytes` of unknown encoding. Malformed sequences become U+FFFD, and set the returned flag.
pub fn decode_text(bytes: &[u8]) -> (Cow<'_, str>, &'static Encoding, bool) {
    if is_mostly_utf8(bytes) {
        return UTF_8.decode(bytes);
    }
    let sample = &bytes[..bytes.len().min(Encoding::ascii_valid_up_to(bytes) + DETECTION_SAMPLE_BYTES)];
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(sample, sample.len() == bytes.len());
    detector.guess(None, Utf8Detection::Deny).decode(bytes)
}

/// Whether `bytes` has at least as many valid multibyte sequences as malformed ones. The detector rejects UTF-8 at the
/// first malformed byte, and would then garble every other accented letter.
fn is_mostly_utf8(bytes: &[u8]) -> bool {
    if str::from_utf8(bytes).is_ok() {
        return true;
    }
    let (mut valid_count, mut malformed_count) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        valid_count += chunk.valid().chars().filter(|character| !character.is_ascii()).count();
        malformed_count += usize::from(!chunk.invalid().is_empty());
    }
    valid_count >= malformed_count
}

/// Folds `text` to lowercase words without accents, separated by single spaces.
pub fn fold_text(text: &str) -> String {
    let mut folded = String::with_capacity(text.len() + 1);
    if text.is_ascii() {
        append_ascii_words(&mut folded, text);
    } else {
        // Normalization is slow, so only the words that need it go through it.
        for word in text.split_ascii_whitespace() {
            if word.is_ascii() {
                append_ascii_words(&mut folded, word);
            } else {
                // Unicode has no decomposition for ß or ø.
                append_words(&mut folded, &fold_accents(&word.to_lowercase()).replace('ß', "ss").replace('ø', "o"));
            }
        }
    }
    folded.truncate(folded.trim_end().len());
    folded
}

/// Appends each alphanumeric run of `text` in ASCII lowercase, followed by one space.
fn append_words(folded: &mut String, text: &str) {
    for word in text.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty()) {
        let start = folded.len();
        folded.push_str(word);
        folded[start..].make_ascii_lowercase();
        folded.push(' ');
    }
}

/// As `append_words` for ASCII `text`, in one pass over its bytes.
fn append_ascii_words(folded: &mut String, text: &str) {
    let mut is_in_word = false;
    for byte in text.bytes().chain([b' ']) {
        let is_letter = byte.is_ascii_alphanumeric();
        if is_letter || is_in_word {
            folded.push(if is_letter { char::from(byte.to_ascii_lowercase() & 0x7f) } else { ' ' });
        }
        is_in_word = is_letter;
    }
}

/// Converts the fullwidth digits, letters and punctuation of East Asian input methods to ASCII. Full NFKC normalization
/// would also rewrite `½` and `″`, which the length lexer reads.
pub fn to_halfwidth(text: &str) -> String {
    const FULLWIDTH_OFFSET: u32 = '！' as u32 - '!' as u32;
    let convert = |character| match character {
        '！'..='～' => char::from_u32(character as u32 - FULLWIDTH_OFFSET).unwrap_or(character),
        _ => character,
    };
    if text.is_ascii() { text.into() } else { text.chars().map(convert).collect() }
}
