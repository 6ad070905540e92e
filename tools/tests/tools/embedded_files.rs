//! A picture to trace travels with an exported home, and is stored only with an accepted edit.

use std::io::Cursor;

use base64::prelude::*;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::support::TestFixture;

/// A PNG as base64, and its hash.
fn encode_test_image(width: u32, height: u32) -> (String, String) {
    let mut png = Cursor::new(Vec::new());
    image::GrayImage::new(width, height).write_to(&mut png, image::ImageFormat::Png).unwrap();
    (BASE64_STANDARD.encode(png.get_ref()), hex::encode(Sha256::digest(png.get_ref())))
}

/// The exported document of a home with a picture, and the picture's hash.
fn export_home_with_underlay() -> (Value, String) {
    let (fixture, (picture, hash)) = (TestFixture::new(), encode_test_image(4, 3));
    fixture.call_ok("set_underlay", json!({"picture": picture}));
    assert!(fixture.get_home().files.is_empty());
    (json!(fixture.engine.homes().embed_stored_files(fixture.get_home()).unwrap()), hash)
}

fn to_file_input(document: &Value) -> Value {
    json!({"file": BASE64_STANDARD.encode(document.to_string())})
}

#[test]
fn exported_image_is_imported_into_another_data_directory() {
    let (mut document, hash) = export_home_with_underlay();
    document["files"][&hash]["media_type"] = "text/html".into();
    for tool in ["import_floor_plan", "replace_floor_plan"] {
        let mut fixture = TestFixture::new();
        fixture.home_id = fixture.call_as_user(tool, to_file_input(&document))["home"].as_str().unwrap().into();
        let fixture = fixture.reopen();
        assert_eq!(fixture.get_home().levels.get("ground").unwrap().underlay.as_ref().unwrap().file, hash);
        let file = fixture.engine.store().get_file(&hash).unwrap().unwrap();
        assert_eq!((&*file.media_type, hex::encode(Sha256::digest(file.bytes))), ("image/png", hash.clone()));
    }
}

#[test]
fn missing_image_is_reported_and_corrupt_image_is_rejected() {
    let (mut fixture, (mut document, hash)) = (TestFixture::new(), export_home_with_underlay());
    document["files"][&hash]["base64"] = encode_test_image(5, 5).0.into();
    fixture.assert_call_fails("invalid", "import_floor_plan", to_file_input(&document));
    assert!(fixture.engine.store().get_file(&hash).unwrap().is_none());

    document["files"] = json!({});
    let result = fixture.call_ok("import_floor_plan", to_file_input(&document));
    assert_eq!(result["doubts"], json!(["The file does not hold the picture to trace for: Ground floor."]));
    fixture.home_id = result["home"].as_str().unwrap().into();
    assert_eq!(fixture.get_home().levels.get("ground").unwrap().underlay, None);
}

#[test]
fn export_fails_if_its_images_exceed_the_size_limit() {
    let fixture = TestFixture::new();
    let add_padded_picture = |width, level| {
        let mut bytes = BASE64_STANDARD.decode(encode_test_image(width, 3).0).unwrap();
        bytes.resize(17 << 20, 0);
        fixture.call_ok("set_underlay", json!({"picture": BASE64_STANDARD.encode(bytes), "level": level}));
        fixture.engine.homes().embed_stored_files(fixture.get_home())
    };
    fixture.call_ok("edit_level", json!({"add": "above", "name": "Attic"}));
    assert_eq!(add_padded_picture(4, "ground").unwrap().files.len(), 1);
    assert_eq!(
        add_padded_picture(5, "Attic").unwrap_err().detail,
        "The pictures to trace exceed the 32 MB of one export."
    );
}

#[test]
fn rejected_or_unused_image_is_not_stored() {
    let (fixture, (picture, hash)) = (TestFixture::new(), encode_test_image(4, 3));
    let (tall_picture, tall_hash) = encode_test_image(1, 500);
    let step = json!({"tool": "set_underlay", "input": {"picture": picture}});
    let failing_step = json!({"tool": "remove_opening", "input": {"opening": "no-such-door"}});
    let calls = [
        ("set_underlay", json!({"picture": picture, "level": "no such level"})),
        ("set_underlay", json!({"picture": picture, "remove": true})),
        ("set_underlay", json!({"picture": tall_picture})),
        ("batch", json!({"calls": [step, failing_step]})),
        ("propose_changes", json!({"reason": "Trace", "calls": [step, failing_step]})),
    ];
    for (tool, input) in calls {
        let result = fixture.call(tool, input);
        assert!(
            [&hash, &tall_hash].iter().all(|hash| fixture.engine.store().get_file(hash).unwrap().is_none()),
            "{result}"
        );
    }
}
