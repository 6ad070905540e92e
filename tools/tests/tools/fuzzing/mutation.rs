//! Random mutators for JSON, text and bytes.

use fastrand::Rng;
use serde_json::{Value, json};

const EDGE_CASE_NUMBERS: &str =
    "0 -1 1 0.001 -0 1e308 -1e308 1e-320 NaN inf 1999 199999 4294967296 99999999999999999999 1,5 .";

/// Yields `(seed, generator)` for each round. `FUZZ_ROUNDS` multiplies `default_count`.
pub fn iter_seeded_rounds(default_count: u64) -> impl Iterator<Item = (u64, Rng)> {
    let multiplier = std::env::var("FUZZ_ROUNDS").map_or(1, |multiplier| multiplier.parse().unwrap());
    (0..default_count * multiplier).map(|seed| (seed, Rng::with_seed(seed)))
}

/// Replaces one randomly chosen nested value with an edge case.
pub fn mutate_value(value: &mut Value, random: &mut Rng) {
    let children: Vec<_> = match value {
        Value::Object(fields) => fields.values_mut().collect(),
        Value::Array(values) => values.iter_mut().collect(),
        _ => Vec::new(),
    };
    if let Some(inner) = random.choice(children).filter(|_| random.u8(..30) > 0) {
        return mutate_value(inner, random);
    }
    let replacements = match value {
        Value::Number(_) if random.bool() => {
            json!([0, -1, 1, 0.001, 1999, 49_999, 1_999_999, i32::MAX, i32::MIN, u32::MAX, 1e300, -1e308])
        }
        Value::Array(values) if random.bool() => json!([([&values[..], &values[..]].concat()), values.get(1..)]),
        Value::String(text) if random.u8(..4) == 0 => json!([mutate_text(text, random)]),
        _ => json!([
            null,
            "",
            " ",
            "é-",
            "selected",
            "all",
            "north-0",
            "wall-1",
            "living",
            "x".repeat(5000),
            [],
            {},
            true,
            -0.0
        ]),
    };
    *value = random.choice(replacements.as_array().unwrap()).unwrap().clone();
}

/// Returns a copy with one to three values replaced.
pub fn mutate_json(original: &Value, random: &mut Rng) -> Value {
    let mut copy = original.clone();
    (0..random.u8(1..4)).for_each(|_| mutate_value(&mut copy, random));
    copy
}

/// Returns a copy with one to three edits: a number replaced, or a range deleted, repeated or copied elsewhere.
pub fn mutate_text(text: &str, random: &mut Rng) -> String {
    let mut text = text.to_owned();
    for _ in 0..random.u8(1..4) {
        let start = text.floor_char_boundary(random.usize(..=text.len()));
        let end = text.floor_char_boundary(start + random.usize(..60));
        let number = text[start..].find(|character: char| character.is_ascii_digit()).map(|first| {
            let length =
                text[start + first..].bytes().take_while(|byte| byte.is_ascii_digit() || *byte == b'.').count();
            start + first..start + first + length
        });
        match (random.u8(..8), number) {
            (0..3, Some(number)) => text.replace_range(number, choose_token(EDGE_CASE_NUMBERS, ' ', random)),
            (3..5, Some(number)) => text.replace_range(number, &random.i32(-100..600).to_string()),
            (5, _) => text.replace_range(start..end, ""),
            (6, _) => text.insert_str(end, &text[start..end].repeat(random.usize(1..40))),
            _ => text.insert_str(text.floor_char_boundary(random.usize(..=text.len())), &text.clone()[start..end]),
        }
    }
    text
}

pub fn mutate_bytes(bytes: &[u8], random: &mut Rng) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for _ in 0..random.u8(1..6) {
        let at = random.usize(..bytes.len());
        bytes[at] = [0, 0xff, 0x7f, b'9', b'-', random.u8(..)][random.usize(..6)];
    }
    bytes
}

fn choose_token<'a>(tokens: &'a str, separator: char, random: &mut Rng) -> &'a str {
    random.choice(tokens.split(separator).collect::<Vec<_>>()).unwrap()
}

/// Concatenates random `|`-separated `tokens` and edge-case numbers.
pub fn generate_text(tokens: &str, random: &mut Rng) -> String {
    let count = random.usize(1..14);
    let word = |_| {
        let word = if random.u8(..6) == 0 {
            choose_token(EDGE_CASE_NUMBERS, ' ', random)
        } else {
            choose_token(tokens, '|', random)
        };
        word.to_owned() + [" ", ""][random.usize(..2)]
    };
    (0..count).map(word).collect()
}
