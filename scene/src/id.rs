use std::{borrow::Borrow, cmp::Ordering, collections::BTreeMap, fmt, ops::Deref, sync::Arc};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A readable name for one record, such as `living` or `sofa-1`. It is unique across a home's tables.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct Id(Arc<str>);

impl Id {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The order of `str::cmp`. Ids are a few bytes long, so a loop is quicker than its call to `memcmp`.
    #[inline]
    pub fn compare_to(&self, other: &str) -> Ordering {
        let difference = self.bytes().zip(other.bytes()).find(|(a, b)| a != b);
        difference.map_or_else(|| self.len().cmp(&other.len()), |(a, b)| Ord::cmp(&a, &b))
    }

    /// Splits `sofa-2` into `("sofa", 2)`. An id with no number, such as `living`, has number 1.
    fn split_prefix_and_number(&self) -> (&str, u32) {
        self.0
            .rsplit_once('-')
            .and_then(|(prefix, number)| Some((prefix, number.parse().ok()?)))
            .unwrap_or((&self.0, 1))
    }
}

impl From<&str> for Id {
    fn from(text: &str) -> Self {
        Self(text.into())
    }
}

impl From<String> for Id {
    fn from(text: String) -> Self {
        Self(text.into())
    }
}

impl Deref for Id {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl Borrow<str> for Id {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl PartialEq<&str> for Id {
    fn eq(&self, other: &&str) -> bool {
        *self.0 == **other
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl fmt::Debug for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// The highest number allocated for each id prefix. Undo never lowers it, so an id is never reused.
///
/// Clones share the map, since an imported home can have a prefix for each record.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct IdCounters(Arc<BTreeMap<String, u64>>);

impl IdCounters {
    pub(crate) fn increment_counter(&mut self, prefix: &str) -> u64 {
        let last = Arc::make_mut(&mut self.0).entry(prefix.to_owned()).or_default();
        *last += 1;
        *last
    }

    /// Whether `id` was ever allocated.
    pub fn is_allocated(&self, id: &Id) -> bool {
        let (prefix, number) = id.split_prefix_and_number();
        self.0.get(prefix).is_some_and(|last| *last >= number.into())
    }

    pub fn record_id(&mut self, id: &Id) {
        let (prefix, number) = id.split_prefix_and_number();
        let last = Arc::make_mut(&mut self.0).entry(prefix.to_owned()).or_default();
        *last = (*last).max(number.into());
    }
}

/// Counters do not affect equality: two homes with the same records are equal.
impl PartialEq for IdCounters {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// Removes diacritics, so that `Küche` becomes `Kuche`. It is absent from the page, which must not download the
/// Unicode tables.
#[cfg(not(target_arch = "wasm32"))]
pub fn fold_accents(text: &str) -> String {
    use unicode_normalization::UnicodeNormalization;
    // Only the Combining Diacritical Marks block is dropped: other scripts' marks, such as kana voicing, are letters.
    text.nfd().filter(|character| !('\u{300}'..='\u{36f}').contains(character)).nfc().collect()
}

/// The Latin letters that have no decomposition, with their usual ASCII spellings.
#[cfg(not(target_arch = "wasm32"))]
const SPELLED_OUT_LETTERS: [(char, &str); 9] =
    [('ß', "ss"), ('æ', "ae"), ('œ', "oe"), ('ø', "o"), ('ł', "l"), ('đ', "d"), ('ð', "d"), ('þ', "th"), ('ı', "i")];

/// Lower-case ASCII words joined by hyphens, or `fallback` if the text has none.
pub fn to_slug(text: &str, fallback: &str) -> String {
    // Only the server issues ids that are stored.
    #[cfg(not(target_arch = "wasm32"))]
    let text = SPELLED_OUT_LETTERS
        .iter()
        .fold(fold_accents(&text.to_lowercase()), |text, (letter, ascii)| text.replace(*letter, ascii));
    let words: Vec<_> = text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let mut slug = words.join("-").to_ascii_lowercase();
    slug.truncate(32);
    if slug.is_empty() { fallback.to_owned() } else { slug.trim_end_matches('-').to_owned() }
}
