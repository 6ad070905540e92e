//! Mutated files of every plan format.

use std::io::{Cursor, Write};

use alcove_export::export_home;
use alcove_floorplan::readers::{self, ParsedPlan, ReadError, vision};
use alcove_geometry::{Plan, walls};
use glam::{DMat4, DVec3};
use serde_json::{Value, json};

use super::mutation::{generate_text, iter_seeded_rounds, mutate_bytes, mutate_json, mutate_text};
use crate::support::build_apartment;

const SWEET_HOME_XML: &str = "<home wallHeight='250'><compass northDirection='0.5'/>
<level id='a' name='Down' elevation='0' height='250'/><level id='b' name='Up' elevation='270' height='240'/>
<wall level='a' xStart='0' yStart='0' xEnd='420' yEnd='0' thickness='20' arcExtent='0.9'/>
<wall level='a' xStart='420' yStart='0' xEnd='420' yEnd='320' thickness='20'/>
<wall level='a' xStart='420' yStart='320' xEnd='0' yEnd='320' thickness='20'/>
<wall level='a' xStart='0' yStart='320' xEnd='0' yEnd='0' thickness='20'/>
<wall level='a' xStart='260' yStart='-90' xEnd='260' yEnd='320' thickness='10'/>
<room level='b' name='Deck'><point x='0' y='0'/><point x='260' y='0'/><point x='260' y='320'/><point x='0' y='320'/></room>
<doorOrWindow level='a' name='Door' x='100' y='320' angle='0' width='90' depth='20' height='205' wallWidth='0.9' wallLeft='0.05'>
<sash xAxis='0' yAxis='0' width='1' startAngle='0' endAngle='1.5708'/></doorOrWindow>
<doorOrWindow level='a' x='420' y='160' angle='1.5708' elevation='90' width='120' depth='20' height='110'/>
<pieceOfFurniture level='a' name='Stairs' x='60' y='150' angle='0' elevation='0' width='90' depth='200' height='270'/>
<furnitureGroup level='b'><pieceOfFurniture name='Sofa' x='120' y='60' width='200' depth='90' height='80'/></furnitureGroup></home>";

fn create_scan() -> Value {
    let surface = |x: f64, z: f64, turn: f64, dimensions: [f64; 3], category: &str| {
        let transform = DMat4::from_translation(DVec3::new(x, dimensions[1] / 2.0, z)) * DMat4::from_rotation_y(turn);
        let corners = [[-2.5, 0.0, -1.5], [2.5, 0.0, -1.5], [2.5, 0.0, 1.5], [-2.5, 0.0, 1.5]];
        json!({"transform": transform.to_cols_array(), "dimensions": dimensions, "category": {category: {}}, "story": 0, "polygonCorners": corners})
    };
    let walls = [
        (0.0, -1.5, 0.0, 5.0),
        (2.5, 0.0, 1.57, 3.0),
        (0.0, 1.5, 0.0, 5.0),
        (-2.5, 0.0, 1.57, 3.0),
        (0.5, 0.0, 1.57, 3.0),
    ];
    json!({
        "walls": walls.map(|(x, z, turn, width)| surface(x, z, turn, [width, 2.4, 0.0], "wall")),
        "floors": [surface(0.0, 0.0, 0.0, [5.0, 0.0, 3.0], "floor")],
        "doors": [surface(1.5, 1.5, 0.0, [0.9, 2.0, 0.0], "door")],
        "windows": [surface(-1.0, -1.5, 0.0, [1.2, 1.0, 0.0], "window")],
        "objects": [surface(-1.0, -1.0, 0.0, [2.0, 0.8, 0.9], "sofa"), surface(2.0, 0.0, 0.0, [0.9, 2.4, 2.0], "stairs")],
        "sections": [{"center": [0, 0, 0], "label": "livingRoom"}],
    })
}

fn create_sh3d(xml: &str) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    archive.start_file("Home.xml", zip::write::SimpleFileOptions::default()).unwrap();
    archive.write_all(xml.as_bytes()).unwrap();
    archive.finish().unwrap().into_inner()
}

fn export_apartment(format: &str) -> Vec<u8> {
    export_home(format.parse().unwrap(), &build_apartment(), &Plan::from_home(&build_apartment()), &Default::default())
        .unwrap()
        .bytes
}

fn parse_plan_offline(bytes: &[u8]) -> Result<ParsedPlan, ReadError> {
    readers::read_plan(
        bytes,
        &readers::ReadOptions { model_directory: None, model_cache_directory: None, ..Default::default() },
    )
}

/// Returns whether `bytes` imports. Asserts that the reader does not panic, and that an imported home is valid and
/// exports.
#[track_caller]
fn try_import(bytes: &[u8], seed: u64) -> bool {
    let parsed_plan = match parse_plan_offline(bytes) {
        Ok(parsed_plan) => parsed_plan,
        Err(ReadError::Panicked(format)) => panic!("seed {seed}: the {format:?} reader panicked"),
        Err(_) => return false,
    };
    let Ok(home) = parsed_plan.to_home("Read") else { return false };
    assert_eq!(walls::validate_home(&home), Ok(()), "seed {seed}");
    for format in ["svg", "glb"] {
        export_home(format.parse().unwrap(), &home, &Plan::from_home(&home), &Default::default()).unwrap();
    }
    true
}

/// At least one mutated file must import, or the test covers only the first validation step.
#[track_caller]
fn assert_any_mutated_file_imports(default_round_count: u64, file: impl Fn(&mut fastrand::Rng) -> Vec<u8>) {
    assert!(
        iter_seeded_rounds(default_round_count)
            .map(|(seed, mut random)| usize::from(try_import(&file(&mut random), seed)))
            .sum::<usize>()
            > 0
    );
}

#[test]
fn a_mutated_outline_does_not_panic() {
    let mut outline: Value = serde_json::from_slice(&export_apartment("outline")).unwrap();
    let block = |x: i32, y: i32, depth: i32| json!([[x, y], [x + 90, y], [x + 90, y + depth], [x, y + depth]]);
    outline["fixtures"] =
        json!([{"type": "stairs", "polygon": block(0, 0, 90)}, {"type": "stairs", "polygon": block(0, 90, 200)}]);
    outline["items"] =
        json!([{"kind": "bed", "polygon": block(600, 0, 200), "angle": 0, "bottom": 0, "top": 90, "level": 0}]);
    outline["levels"] = json!([{"name": "Ground", "elevation": 0}, {"name": "Up", "elevation": 280}]);
    assert_any_mutated_file_imports(200, |random| mutate_json(&outline, random).to_string().into_bytes());
}

#[test]
fn a_mutated_sweet_home_file_does_not_panic() {
    assert_any_mutated_file_imports(200, |random| create_sh3d(&mutate_text(SWEET_HOME_XML, random)));
    assert_any_mutated_file_imports(200, |random| mutate_bytes(&create_sh3d(SWEET_HOME_XML), random));
}

#[test]
fn a_mutated_scan_does_not_panic() {
    assert_any_mutated_file_imports(200, |random| mutate_json(&create_scan(), random).to_string().into_bytes());
}

#[test]
fn mutated_exports_import_without_a_panic() {
    let mut opened_count = 0;
    for format in ["svg", "dxf"] {
        let text = String::from_utf8(export_apartment(format)).unwrap();
        let drawn = text.lines().filter(|line| !line.contains("@font-face")).collect::<Vec<_>>().join("\n");
        for (seed, mut random) in iter_seeded_rounds(2) {
            opened_count += usize::from(try_import(mutate_text(&drawn, &mut random).as_bytes(), seed));
        }
    }
    for file in ["pdf", "png"].map(export_apartment) {
        for (seed, mut random) in iter_seeded_rounds(2) {
            opened_count += usize::from(try_import(&mutate_bytes(&file, &mut random), seed));
        }
    }
    assert!(opened_count > 0);
}

#[test]
fn random_vision_labels_yield_a_plausible_scale() {
    const LABEL_TOKENS: &str =
        "Bedroom|LIVING|w.c.|/|(|:|İ|ß|寝室|first floor|3.2|4,5|12|173|x|×|by|m|cm|mm|'|\"|ft|1/2|m²|sq ft|帖|max";
    let traced = parse_plan_offline(&export_apartment("png")).unwrap();
    let mut applied_count = 0;
    for (seed, mut random) in iter_seeded_rounds(300) {
        let mut room = |x: u32| json!({"name": generate_text(LABEL_TOKENS, &mut random), "printed_size": generate_text(LABEL_TOKENS, &mut random), "box": [x, 400, x + 99, 600]});
        let answer = json!({"rooms": [room(300), room(700)]});
        let text = if random.bool() { mutate_json(&answer, &mut random) } else { answer }.to_string();
        let mut parsed_plan = traced.clone();
        let response = json!({"status": "completed", "output": [{"type": "message", "content": [{"text": text}]}]});
        applied_count += usize::from(vision::apply_response(&mut parsed_plan, &response).is_ok());
        assert!(
            (0.5..2.0).contains(&(parsed_plan.scale.cm_per_unit / traced.scale.cm_per_unit)),
            "seed {seed}: {text}"
        );
    }
    assert!(applied_count > 100);
}
