//! Import and export of outlines.

use alcove_floorplan::{
    outline::{Outline, OutlineError, from_home, parse_purpose, to_home},
    templates,
};
use alcove_geometry::{
    Plan,
    plan::stairs::{SPIRAL_STYLE, STRAIGHT_STYLE, TURNING_LEFT_STYLE},
    primitives::{lines::measure_intersection_area, polygon::compute_signed_area},
    walls::normalize_structure,
};
use alcove_scene::{Home, Item, Kind, Point, RoomType, Size, WallKind};
use glam::{DVec2, dvec2};
use serde_json::{Value, json};

fn import_json(outline: Value) -> Result<Home, OutlineError> {
    to_home(&serde_json::from_value(outline).unwrap(), "Test")
}

fn create_rectangle(left: f64, top: f64, right: f64, bottom: f64) -> Value {
    json!([[left, top], [right, top], [right, bottom], [left, bottom]])
}

#[test]
fn importing_two_rooms_creates_one_shared_wall_and_preserves_faces_ids_and_swing() {
    let home = import_json(json!({
        "unit": "cm", "source": "ignored", "windows": null,
        "rooms": [
            {"name": "Wohnzimmer", "polygon": create_rectangle(0.0, 0.0, 500.0, 400.0)},
            {"type": "bedroom", "polygon": [[515, 0], [515, 400], [800, 400], [800, 0], [515, 0]]},
        ],
        "doors": [{"segment": [[507, 100], [507, 180]], "swing": {"hinge": [507, 180], "closed": [507, 100], "open": [587, 180]}}],
        "fixtures": [{"type": "radiator", "polygon": create_rectangle(100.0, 390.0, 200.0, 400.0)}],
        "items": [{"id": "my-sofa", "kind": "sofa", "polygon": [[0, 300], [0, 100], [90, 100], [90, 300]], "bottom": 0, "top": 80}],
    }))
    .unwrap();
    let plan = Plan::from_home(&home);
    assert_eq!(home.walls.len(), 7);
    assert_eq!(plan.get_room("bedroom").unwrap().outer[0], dvec2(5150.0, 0.0));
    assert_eq!(
        (plan.get_room("wohnzimmer").unwrap().area, home.rooms.get("wohnzimmer").unwrap().purpose),
        (20e6, RoomType::Living)
    );
    assert_eq!(plan.openings[0].leaves[0].open, dvec2(5950.0, 1800.0));
    let sofa = home.items.get("my-sofa").unwrap();
    assert_eq!((sofa.at, sofa.angle, sofa.size), (Point(450, 2000), 270.0, Size::new(2000, 900, 800)));
    assert_eq!(home.items.get("radiator-1").unwrap().angle, 180.0);
}

#[test]
fn an_open_boundary_imports_as_a_divider_and_a_column_on_it_as_a_solid() {
    let home = import_json(json!({
        "unit": "cm",
        "rooms": [
            {"type": "living", "polygon": create_rectangle(0.0, 0.0, 400.0, 400.0), "holes": [create_rectangle(100.0, 100.0, 130.0, 130.0)]},
            {"type": "kitchen", "polygon": [[401, 0], [700, 0], [700, 400], [401, 400], [401, 230], [431, 230], [431, 200], [401, 200]]},
        ],
        "open_boundaries": [{"segment": [[400.5, 0], [400.5, 400]]}],
        "walls": [{"polygon": create_rectangle(400.0, 200.0, 431.0, 230.0)}],
    }))
    .unwrap();
    assert_eq!(home.walls.values().filter(|wall| wall.kind == WallKind::Divider).count(), 2);
    assert_eq!(home.items.values().map(|item| item.kind).collect::<Vec<_>>(), [Kind::Column]);
    assert!(!Plan::from_home(&home).get_room("kitchen").unwrap().contains(dvec2(4200.0, 2150.0)));
}

#[test]
fn templates_round_trip_through_an_outline() {
    for template in templates::list_templates() {
        let home = template.to_home();
        let first = from_home(&home, &Plan::from_home(&home));
        let reimported = to_home(&first, template.name).unwrap();
        let second = from_home(&reimported, &Plan::from_home(&reimported));
        let areas = |home: &Home| {
            Plan::from_home(home).rooms.iter().map(|it| (it.id.clone(), (it.area / 2e4).round())).collect::<Vec<_>>()
        };
        assert_eq!(areas(&reimported), areas(&home));
        assert_eq!((second.doors.len(), second.windows.len()), (first.doors.len(), first.windows.len()));
        assert_eq!(second.fixtures, first.fixtures);
    }
}

#[test]
fn importing_rotated_noisy_outlines_preserves_every_room() {
    let mut random = fastrand::Rng::with_seed(6);
    for template in templates::list_templates().iter().cycle().take(35) {
        let home = template.to_home();
        let exact = from_home(&home, &Plan::from_home(&home));
        let mut outline = Outline { rooms: exact.rooms, levels: exact.levels, ..Outline::default() };
        let turn = DVec2::from_angle(random.f64() * 6.0);
        for at in outline.rooms.iter_mut().flat_map(|room| &mut room.polygon) {
            *at = (turn.rotate(DVec2::from(*at)) + dvec2(random.f64(), random.f64()) * 4.0).into();
        }
        let noisy = to_home(&outline, "Shaken").unwrap();
        let plan = Plan::from_home(&noisy);
        for room in &outline.rooms {
            let expected: Vec<_> = room.polygon.iter().map(|at| DVec2::from(*at) * 10.0).collect();
            let built = plan.get_room(room.id.as_ref().unwrap()).unwrap();
            let shared = measure_intersection_area(&expected, &built.outer);
            assert!(
                shared / (built.area + compute_signed_area(&expected) - shared) > 0.95,
                "{} {:?}",
                template.id,
                room.id
            );
        }
        let mut normalized = noisy.clone();
        normalize_structure(&Home::new("Other"), &mut normalized);
        assert_eq!(normalized, noisy);
    }
}

#[test]
fn random_polygons_do_not_panic() {
    let mut random = fastrand::Rng::with_seed(7);
    let mut points =
        |count: usize| (0..count).map(|_| [random.i32(0..12) * 50, random.i32(0..12) * 50]).collect::<Vec<_>>();
    let opened = (0..150).filter(|round| {
        let rooms = json!([{"polygon": points(round % 7)}, {"polygon": points(4), "holes": [points(3)]}]);
        let items = json!([{"type": "sink", "polygon": points(round % 5)}]);
        import_json(json!({"unit": "cm", "rooms": rooms, "doors": [{"segment": points(2)}], "fixtures": items})).is_ok()
    });
    assert!(opened.count() > 100);
}

#[test]
fn an_invalid_outline_is_rejected_with_its_cause() {
    let room = json!([{"polygon": create_rectangle(0.0, 0.0, 300.0, 300.0)}]);
    assert_eq!(import_json(json!({"unit": "px", "rooms": room})), Err(OutlineError::NoScale));
    assert_eq!(import_json(json!({"unit": "cm", "rooms": []})), Err(OutlineError::NoRooms));
    let huge = json!([{"polygon": create_rectangle(0.0, 0.0, 1e9, 300.0)}]);
    assert_eq!(import_json(json!({"unit": "cm", "rooms": huge})), Err(OutlineError::OutOfRange));
}

#[test]
fn room_labels_parse_to_purposes() {
    let labels = ["MASTER BEDROOM 2", "Kitchen/Living", "W.C.", "storeroom", "room", "Küche"];
    use RoomType::*;
    assert_eq!(
        labels.map(parse_purpose),
        [Some(Bedroom), Some(LivingDining), Some(Bathroom), Some(Storage), None, Some(Kitchen)]
    );
}

#[test]
fn adjacent_flights_share_one_rise_and_a_square_staircase_is_a_spiral() {
    let stairs =
        |left, top, right, bottom| json!({"type": "stairs", "polygon": create_rectangle(left, top, right, bottom)});
    let fixtures = [stairs(510.0, 0.0, 600.0, 90.0), stairs(510.0, 90.0, 600.0, 360.0), stairs(0.0, 0.0, 190.0, 190.0)];
    let rooms = json!([{"polygon": create_rectangle(0.0, 0.0, 600.0, 500.0)}]);
    let home = import_json(json!({"unit": "cm", "rooms": rooms, "fixtures": fixtures})).unwrap();
    let summarize = |home: &Home| {
        let summarize = |it: &Item| (it.bottom, it.get_top(), it.shape.style);
        home.items.values().map(summarize).collect::<Vec<_>>()
    };
    assert_eq!(
        summarize(&home),
        [(2063, 2750, TURNING_LEFT_STYLE), (0, 2063, STRAIGHT_STYLE), (0, 2750, SPIRAL_STYLE)]
    );
    assert!(home.items.values().take(2).all(|flight| flight.angle == 0.0), "they climb towards the corner");
    assert_eq!(summarize(&to_home(&from_home(&home, &Plan::from_home(&home)), "Again").unwrap()), summarize(&home));
}

#[test]
fn a_door_across_steps_in_a_wall_face_gets_one_wall_and_its_whole_width() {
    let stepped = json!([[515, 0], [800, 0], [800, 400], [515, 400], [515, 160], [520, 160], [520, 130], [515, 130]]);
    let home = import_json(json!({
        "unit": "cm",
        "rooms": [{"name": "Hall", "polygon": create_rectangle(0.0, 0.0, 500.0, 400.0)}, {"name": "Bedroom", "polygon": stepped}],
        "doors": [{"segment": [[507, 100], [507, 190]]}],
    }))
    .unwrap();
    assert_eq!((home.walls.len(), home.openings.values().map(|door| door.width).collect()), (7, vec![900]));
}
