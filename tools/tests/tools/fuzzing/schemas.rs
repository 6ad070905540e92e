//! Inputs generated from each tool's own schema, so that a new tool or parameter is covered without a sample.

use alcove_geometry::walls;
use alcove_tools::list_tools;
use fastrand::Rng;
use serde_json::{Value, json};

use super::{assert_call_does_not_panic, create_complete_fixture, mutation::iter_seeded_rounds};

const CALLS_PER_TOOL: usize = 6;
/// These take seconds, or replace the home that the other calls refer to. `calls.json` covers them.
const SKIPPED_TOOLS: [&str; 7] = [
    "render_view",
    "furnish_home",
    "apply_template",
    "create_home",
    "import_floor_plan",
    "replace_floor_plan",
    "export_design_board",
];
const SIDES: [&str; 5] = ["north", "east", "south", "west", "north-2"];

/// A value that `schema` mostly accepts. A string is one of `ids`, unless the parameter's `name` suggests another.
fn generate_value(name: &str, schema: &Value, ids: &[String], random: &mut Rng) -> Value {
    if let Some(options) = schema["enum"].as_array() {
        return random.choice(options).unwrap().clone();
    }
    let choose_text = |options: &[&str], random: &mut Rng| json!(random.choice(options).unwrap());
    match schema["type"].as_str() {
        Some("object") => {
            let is_required = |key: &str| schema["required"].as_array().is_some_and(|keys| keys.contains(&json!(key)));
            let mut fields = serde_json::Map::new();
            // No test may reach the network.
            for (key, property) in schema["properties"].as_object().into_iter().flatten().filter(|it| it.0 != "url") {
                if is_required(key) || random.u8(..3) == 0 {
                    fields.insert(key.clone(), generate_value(key, property, ids, random));
                }
            }
            fields.into()
        }
        Some("array") => (0..random.u8(1..4)).map(|_| generate_value(name, &schema["items"], ids, random)).collect(),
        Some("boolean") => json!(random.bool()),
        Some("string") if name == "room" => choose_text(&["living", "bedroom", "bedroom", "all"], random),
        Some("string") if ["wall", "side"].contains(&name) => choose_text(&SIDES, random),
        Some("string") if name.contains("color") => choose_text(&["green", "#000", "Moss"], random),
        Some("string") if name == "date" => choose_text(&["06-21", "12-21", "02-29"], random),
        Some("string") => json!(random.choice(ids).unwrap()),
        kind => {
            let (min, max) = (schema["minimum"].as_f64().unwrap_or(-1e7), schema["maximum"].as_f64().unwrap_or(1e7));
            let number = [min, max, 0.0, 1.0, 2.0, random.f64() * 400.0][random.usize(..6)].clamp(min, max);
            if kind == Some("integer") { json!(number as i64) } else { json!(number) }
        }
    }
}

#[test]
fn generated_inputs_do_not_panic_or_corrupt_the_home() {
    let home = create_complete_fixture().get_home();
    let ids = home.items.iter_ids().chain(home.openings.iter_ids()).chain(home.rooms.iter_ids());
    let ids: Vec<_> = ids.chain(home.variants.iter_ids()).map(ToString::to_string).collect();
    for (seed, mut random) in iter_seeded_rounds(2) {
        let mut fixture = crate::support::TestFixture::with_home(home.clone());
        for entry in list_tools().iter().filter(|entry| !SKIPPED_TOOLS.contains(&entry.tool.name)) {
            let schema = entry.to_page_listing().input_schema;
            for _ in 0..CALLS_PER_TOOL {
                let input = generate_value("", &schema, &ids, &mut random);
                assert_call_does_not_panic(&fixture, entry.tool.name, input, seed);
            }
            let edited = fixture.get_home();
            assert_eq!(walls::validate_home(&edited), Ok(()), "seed {seed}: {}", entry.tool.name);
            if edited != home {
                super::assert_home_is_usable(&fixture, &["svg", "quantities"], seed);
                fixture.home_id = fixture
                    .engine
                    .homes()
                    .create(&alcove_tools::AccessScope::AllHomes, home.clone())
                    .unwrap()
                    .id
                    .clone();
            }
        }
    }
}
