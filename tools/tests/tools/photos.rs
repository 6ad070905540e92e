//! Photographs, saved views, the gallery and the tour.

use alcove_export::{ExportFormat, ExportOptions, export_home, photo::PhotoOptions};
use alcove_protocol::{messages::Actor, photos::PhotoListing};
use alcove_tools::{
    AccessScope,
    store::{PhotoFile, PhotoQuota},
};
use base64::prelude::*;
use serde_json::{Value, json};

use crate::support::TestFixture;

/// The sofa's back is on the living room's north wall, opposite `window-1`.
fn create_furnished_fixture() -> TestFixture {
    let fixture = TestFixture::new();
    fixture.call_ok("place_furniture", json!({"kind": "sofa", "x_cm": 250, "y_cm": 50}));
    fixture
}

/// Takes a very small photograph.
fn render_view(fixture: &TestFixture, mut input: Value) -> Value {
    input["width"] = 64.into();
    fixture.call_ok("render_view", input)
}

fn list_photos(fixture: &TestFixture) -> Vec<PhotoListing> {
    fixture.engine.resources().photos().list_photos(&fixture.home_id, &fixture.get_home(), &fixture.get_plan()).unwrap()
}

#[test]
fn view_from_the_sofa_toward_the_window_shows_the_window_with_no_page_open() {
    let fixture = create_furnished_fixture();
    let result = render_view(&fixture, json!({"from": "the sofa", "toward": "the window"}));
    let camera = ["x_cm", "y_cm", "heading"].map(|key| result["camera"][key].as_f64().unwrap());
    assert_eq!((camera, &result["room"]), ([250.0, 50.0, 180.0], &json!("living")));
    let jpeg = BASE64_STANDARD.decode(result["image"]["data"].as_str().unwrap()).unwrap();
    let picture = image::load_from_memory(&jpeg).unwrap().into_rgb8();
    let (sky, wall) = (picture.get_pixel(29, 11), picture.get_pixel(8, 11));
    assert!(picture.dimensions() == (64, 36) && sky[2] > sky[0] && wall[2] < wall[0], "{sky:?} {wall:?}");
    assert!(result["url"].as_str().unwrap().contains("/export/photo?from=the+sofa&toward=the+window&quality=draft"));
    assert!(list_photos(&fixture).is_empty());

    for from in [json!({"x_cm": 700, "y_cm": 100}), json!("700, 100"), json!("7 m; 1 m"), json!([700, 100])] {
        let result = render_view(&fixture, json!({"from": from, "toward": "west"}));
        let camera = ["x_cm", "y_cm", "heading"].map(|key| result["camera"][key].as_f64().unwrap());
        assert_eq!((camera, &result["room"]), ([700.0, 100.0, 270.0], &json!("bedroom")), "{from}");
    }
}

#[test]
fn view_from_a_door_faces_the_room_of_its_target_or_of_its_name() {
    let fixture = create_furnished_fixture();
    fixture.call_ok("place_furniture", json!({"kind": "bed", "room": "bedroom"}));
    for (input, expected_room) in [
        (json!({"from": "door-2", "toward": "bed"}), "bedroom"),
        (json!({"from": "door-2", "toward": "east"}), "bedroom"),
        (json!({"from": "door-2", "toward": "bedroom"}), "bedroom"),
        (json!({"from": "door-2", "room": "bedroom"}), "bedroom"),
        (json!({"from": "the bedroom door"}), "bedroom"),
        (json!({"from": "the bedroom door", "toward": "sofa"}), "living"),
        (json!({"from": "door-2"}), "living"),
    ] {
        let result = render_view(&fixture, input.clone());
        let is_facing_east = result["camera"]["heading"].as_f64().unwrap() < 180.0;
        assert_eq!((&result["room"], is_facing_east), (&json!(expected_room), expected_room == "bedroom"), "{input}");
    }
}

#[test]
fn invalid_parameters_are_named() {
    let fixture = create_furnished_fixture();
    for (input, parameter) in [
        (json!({"width": 100_000}), "width"),
        (json!({"time": "teatime"}), "time"),
        (json!({"from": "9000, 9000"}), "from"),
        (json!({"from": "sofa", "room": "bedroom"}), "from"),
        (json!({"toward": "piano"}), "toward"),
        (json!({"view": "current"}), "view"),
        (json!({"view": "9"}), "view"),
        (json!({"view": "dollhouse", "panorama": true}), "view"),
    ] {
        let result = fixture.call("render_view", input.clone());
        assert_eq!((&result["ok"], &result["parameter"]), (&json!(false), &json!(parameter)), "{input}: {result}");
    }
}

#[test]
fn saved_view_keeps_its_camera_and_is_one_undo_step() {
    let fixture = create_furnished_fixture();
    let saved = fixture.call_ok("save_view", json!({"name": "From the sofa", "from": "sofa", "toward": "window"}));
    fixture.call_ok("move_furniture", json!({"item": "sofa-1", "x_cm": 300, "y_cm": 50}));
    let fixture = fixture.reopen();
    assert_eq!(render_view(&fixture, json!({"view": "from the sofa"}))["camera"], saved["camera"]);
    fixture.call_ok("save_view", json!({"name": "From the sofa", "remove": true}));
    assert!(fixture.get_home().views.is_empty());
    fixture.call_ok("undo", json!({}));
    assert_eq!(fixture.call_ok("get_photos", json!({}))["views"], json!(["From the sofa"]));
}

#[test]
fn photograph_is_outdated_only_while_what_it_shows_differs() {
    let fixture = create_furnished_fixture();
    fixture.call_ok(
        "create_room",
        json!({"name": "Shed", "width_cm": 300, "depth_cm": 300, "next_to": "bedroom", "side": "east"}),
    );
    let input = json!({"room": "living", "quality": "standard"});
    assert_eq!(render_view(&fixture, input.clone())["url"], render_view(&fixture, input)["url"]);
    let list_marks = || list_photos(&fixture).iter().map(|photo| photo.is_outdated).collect::<Vec<_>>();
    fixture.call_ok("update_room", json!({"room": "living", "name": "Lounge"}));
    fixture.call_ok("update_item", json!({"item": "sofa-1", "name": "Old sofa"}));
    fixture.call_ok("place_furniture", json!({"kind": "chair", "room": "shed"}));
    assert_eq!(list_marks(), [false]);
    fixture.call_ok("move_furniture", json!({"item": "sofa-1", "x_cm": 300, "y_cm": 50}));
    assert_eq!(list_marks(), [true]);
    fixture.call_ok("undo", json!({}));
    assert_eq!(list_marks(), [false]);
}

#[test]
fn panoramas_link_through_the_door_between_their_rooms() {
    let fixture = create_furnished_fixture();
    for room in ["living", "bedroom"] {
        render_view(&fixture, json!({"room": room, "panorama": true, "quality": "standard"}));
    }
    let (photos, door) = (list_photos(&fixture), fixture.get_plan().get_opening("door-2").unwrap().get_center());
    for (photo, other) in photos.iter().zip(photos.iter().rev()) {
        let [link] = &photo.links[..] else { panic!("{photo:?}") };
        let direction = glam::DVec2::from_angle(link.yaw.to_radians()).rotate(glam::DVec2::NEG_Y);
        assert!(
            link.photo == other.id
                && direction.angle_to(door - photo.details.camera.viewpoint.at.to_vec2()).abs() < 0.02
        );
        let faces =
            fixture.engine.store().get_photo_file(&fixture.home_id, &photo.id, PhotoFile::CubeFaces).unwrap().unwrap();
        let faces = image::load_from_memory(&faces).unwrap();
        assert_eq!(faces.height(), 6 * faces.width());
    }
    assert!(fixture.call_ok("get_photos", json!({}))["tour_url"].as_str().unwrap().ends_with("#tour"));
}

#[test]
fn viewers_have_their_own_quota_and_add_nothing_to_the_gallery() {
    let fixture = create_furnished_fixture();
    fixture.engine.resources().photos().set_quota(PhotoQuota { per_caller: 0.06, total: 1.0 });
    let call_by_link = |can_edit| {
        let mut call = fixture.build_call(Actor::Person, "render_view", json!({"width": 64, "quality": "standard"}));
        call.caller.scope = AccessScope::Home { id: fixture.home_id.clone(), can_edit };
        fixture.engine.try_call(&call).map(drop).map_err(|error| error.kind.to_http_status())
    };
    assert_eq!([call_by_link(false), call_by_link(false)], [Ok(()), Err(429)]);
    assert!(list_photos(&fixture).is_empty());
    assert_eq!((call_by_link(true), list_photos(&fixture).len()), (Ok(()), 1));
}

#[test]
fn model_with_camera_has_the_photographs_camera_and_lights() {
    let fixture = create_furnished_fixture();
    fixture.call_ok("place_furniture", json!({"kind": "floor_lamp", "x_cm": 430, "y_cm": 50}));
    let export_document = |time: &str| -> Value {
        let photo = PhotoOptions {
            with_camera: true,
            from: Some("100,300".into()),
            time: Some(time.into()),
            ..Default::default()
        };
        let options = ExportOptions { photo, ..ExportOptions::default() };
        let bytes = export_home(ExportFormat::Glb, &fixture.get_home(), &fixture.get_plan(), &options).unwrap().bytes;
        serde_json::from_slice(&bytes[20..][..u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize]).unwrap()
    };
    let (day, night) = (export_document("noon"), export_document("night"));
    let find_node = |name: &str| day["nodes"].as_array().unwrap().iter().find(|node| node["name"] == name).unwrap();
    assert_eq!(find_node("Camera")["translation"], json!([1.0, 1.2, 3.0]));
    let [sun, bulb] = [&day, &night].map(|document| &document["extensions"]["KHR_lights_punctual"]["lights"][0]);
    assert!(sun["type"] == "directional" && (50e3..110e3).contains(&sun["intensity"].as_f64().unwrap()), "{sun}");
    assert_eq!(bulb["type"], "point");
    assert!(night["materials"].as_array().unwrap().iter().any(|material| material["name"] == "Lit shade"));
}
