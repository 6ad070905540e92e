//! Finishes, quantities, works and electrical points. The living room is 5 × 4 m, and every ceiling 2.5 m high.

use alcove_geometry::{Layout, checks, renovation::measure_surfaces};
use alcove_scene::{Color, Item, Kind, Point, RateItem, RoomType, quantities::SurfaceKind};
use glam::DVec2;
use serde_json::{Value, json};

use crate::support::{TestFixture, build_apartment};

/// All pages of the list `key`.
fn list_rows(fixture: &TestFixture, tool: &str, mut input: Value, key: &str) -> Vec<Value> {
    let mut rows = Vec::new();
    loop {
        let page = fixture.call_ok(tool, input.clone());
        rows.extend(page[key].as_array().unwrap().clone());
        if page["more"] != true {
            return rows;
        }
        input["cursor"] = page["cursor"].clone();
    }
}

#[track_caller]
fn find_line(fixture: &TestFixture, room: &str, name: &str) -> Value {
    let lines = list_rows(fixture, "get_quantities", json!({"room": room}), "lines");
    let line = lines.iter().find(|line| line["name"].as_str().unwrap().starts_with(name));
    line.unwrap_or_else(|| panic!("no {name} in {lines:?}")).clone()
}

#[test]
fn paint_floor_and_skirting_are_net_of_openings() {
    let fixture = TestFixture::new();
    // 18 × 2.5, less doors of 0.9 and 0.8 × 2.05 and a window of 1.6 × 1.25.
    let paint = find_line(&fixture, "living", "Wall paint");
    assert!((paint["area_m2"].as_f64().unwrap() - 39.515).abs() < 0.006, "{paint}");
    assert_eq!([&paint["litres"], &paint["quantity"], &paint["cost"]], [&json!(8.3), &json!(4), &json!("140 EUR")]);
    let floor = find_line(&fixture, "living", "Oak herringbone");
    assert_eq!(floor["arithmetic"], "20 m²; + 15% waste = 23 m²; ÷ 2 m² = 12 packs × €80 = €960");
    assert_eq!(find_line(&fixture, "living", "Skirting")["length_m"], 16.3);
    assert_eq!(find_line(&fixture, "all", "Ceiling paint")["area_m2"], 33.6);
}

#[test]
fn a_flooring_total_leaves_out_an_unchanged_balcony_and_says_so() {
    let mut home = build_apartment();
    let balcony = home.rooms.get_mut("bedroom").unwrap();
    (balcony.name, balcony.purpose) = ("Terrace".into(), RoomType::Balcony);
    balcony.floor = RoomType::Balcony.get_default_floor();
    let fixture = TestFixture::with_home(home);
    fixture.call_ok("set_finishes", json!({"room": "all", "floor": "oak boards"}));
    // 20 m² with 8% waste is 11 packs of 2 m².
    let flooring = fixture.call_ok("get_quantities", json!({"material": "flooring"}));
    assert_eq!([&flooring["total"], &flooring["lines"][0]["rooms"]], [&json!(["880 EUR"]), &json!("Living")]);
    assert!(flooring["note"].as_str().unwrap().ends_with("Nor are outdoor floors: Terrace."), "{flooring}");
    assert_eq!(find_line(&fixture, "Terrace", "Flooring")["area_m2"], 13.6);

    fixture.call_ok("set_finishes", json!({"room": "Terrace", "floor": "oak boards"}));
    let flooring = fixture.call_ok("get_quantities", json!({"material": "flooring"}));
    assert_eq!(flooring["lines"][0]["area_m2"], 33.6);
    assert!(!flooring["note"].as_str().unwrap().contains("outdoor"), "{flooring}");
}

#[test]
fn after_a_baseline_the_total_is_that_of_the_changed_surfaces() {
    let fixture = TestFixture::new();
    fixture.call_ok("set_baseline", json!({}));
    fixture.call_ok("set_finishes", json!({"room": "living", "floor": "walnut boards"}));
    let changes = fixture.call_ok("get_quantities", json!({}));
    assert_eq!(changes["total"], json!(["880 EUR"]));
    assert!(changes["note"].as_str().unwrap().starts_with("Only what changed"), "{changes}");
    assert_eq!(fixture.call_ok("get_quantities", json!({"material": "paint"}))["lines"], json!([]));
    // The bedroom adds 8 packs.
    let every_floor = fixture.call_ok("get_quantities", json!({"material": "flooring", "changes_only": false}));
    assert_eq!(every_floor["total"], json!(["1520 EUR"]));
    assert!(every_floor["note"].as_str().unwrap().starts_with("Every surface"), "{every_floor}");
}

#[test]
fn doors_and_skirting_are_painted_on_one_rooms_side() {
    const INK: Color = Color(0x46566a);
    let fixture = TestFixture::new();
    fixture.call_ok("set_baseline", json!({}));
    fixture.call_ok("set_finishes", json!({"room": "bedroom", "door_color": "Ink", "skirting_color": "Ink"}));
    // A leaf of 0.8 × 2.05, 4.9 m of frame that is 5.2 + 6 cm wide, and 14 m of skirting 9 cm high.
    assert_eq!(find_line(&fixture, "all", "Door and skirting paint, Ink")["area_m2"], 3.45);
    let works = list_rows(&fixture, "get_works", json!({}), "works");
    assert_eq!(works.iter().map(|work| &work["description"]).collect::<Vec<_>>(), ["Paint the woodwork"]);

    let (home, plan) = (fixture.get_home(), fixture.get_plan());
    let parts = alcove_shapes::building::build_parts(&home, &plan, "ground");
    let has_ink = |owner: &str| {
        let mut vertices = parts.iter().filter(|part| part.owner == owner).flat_map(|part| &part.mesh.vertices);
        vertices.any(|vertex| vertex.finish.color == INK)
    };
    let door = plan.iter_room_openings("bedroom").find(|opening| !opening.leaves.is_empty()).unwrap();
    assert_eq!(["bedroom", door.id.as_str(), "living"].map(has_ink), [true, true, false]);

    fixture.call_as_user("set_baseline", json!({}));
    assert_eq!(fixture.call_ok("get_works", json!({}))["works"], json!([]));
}

#[test]
fn fitted_units_hide_floor_wall_and_skirting() {
    let mut home = build_apartment();
    let mut wardrobe = Item { at: Point(2500, 300), ..Item::new(Kind::BuiltInWardrobe, "ground".into()) };
    wardrobe.size = alcove_scene::Size::new(2000, 600, 2000);
    home.add_item(wardrobe);
    let fixture = TestFixture::with_home(home);
    assert_eq!(find_line(&fixture, "living", "Oak herringbone")["area_m2"], 18.8);
    assert!((find_line(&fixture, "living", "Wall paint")["area_m2"].as_f64().unwrap() - 35.515).abs() < 0.006);
    assert_eq!(find_line(&fixture, "living", "Skirting")["length_m"], 14.3);
}

#[test]
fn the_exposed_faces_of_a_column_are_painted() {
    let mut home = build_apartment();
    // One column of 30 × 30 cm stands free, and one against the north wall.
    for at in [Point(2500, 2000), Point(1000, 150)] {
        home.add_item(Item { at, ..Item::new(Kind::Column, "ground".into()) });
    }
    let area = find_line(&TestFixture::with_home(home), "living", "Wall paint")["area_m2"].as_f64().unwrap();
    assert!((area - 39.515 - (4.0 + 3.0 - 1.0) * 0.3 * 2.5).abs() < 0.006, "{area}");
}

#[test]
fn tiles_to_a_height_share_the_wall_with_paint() {
    let fixture = TestFixture::new();
    let tiles = json!({"width_cm": 20, "height_cm": 10, "pattern": "brick", "joint_cm": 0.2});
    fixture.call_ok("set_finishes", json!({"room": "bedroom", "wall_tiles": tiles, "covering_height_cm": 120}));
    // 14.8 × 1.2, less 0.8 × 1.2 of door and 1.2 × 0.3 of window.
    assert_eq!(find_line(&fixture, "bedroom", "Wall tiles")["area_m2"], 16.44);
    // 14.8 × 1.3, less 0.8 × 0.85 and 1.2 × 0.95.
    assert_eq!(find_line(&fixture, "bedroom", "Wall paint")["area_m2"], 17.42);
    let lines = list_rows(&fixture, "get_quantities", json!({"room": "bedroom"}), "lines");
    assert!(lines.iter().all(|line| line["material"] != "skirting"));
    fixture.call_ok("set_finishes", json!({"room": "bedroom", "covering": "paint"}));
    assert_eq!(fixture.get_home().rooms, build_apartment().rooms);
    assert_eq!(fixture.get_home().walls, build_apartment().walls);
}

#[test]
fn wallpaper_is_counted_in_drops_of_whole_repeats() {
    let fixture = TestFixture::new();
    fixture.call_ok("set_finishes", json!({"room": "living", "wall": "north", "covering": "wallpaper"}));
    // 10 drops of 2.6 m, at 3 to a roll.
    assert_eq!(find_line(&fixture, "living", "Wallpaper")["quantity"], 4);
    fixture.call_ok("set_finishes", json!({"room": "living", "wall": "north", "repeat_cm": 120}));
    // Each drop is now 3.6 m, at 2 to a roll.
    assert_eq!(find_line(&fixture, "living", "Wallpaper")["quantity"], 5);
}

#[test]
fn each_wallpaper_pattern_has_its_own_rolls_and_repeat() {
    let fixture = TestFixture::new();
    fixture.call_ok("set_finishes", json!({"room": "living", "wall": "north", "wallpaper": "floral"}));
    fixture.call_ok("set_finishes", json!({"room": "living", "wall": "south", "wallpaper": "leaves"}));
    let lines = list_rows(&fixture, "get_quantities", json!({"room": "living"}), "lines");
    for pattern in ["floral", "leaves"] {
        let line = lines.iter().find(|line| line["name"].as_str().unwrap().ends_with(pattern)).unwrap();
        // 2.6 m with trim is 9 repeats of 32 cm.
        assert!(line["arithmetic"].as_str().unwrap().contains("drops of 2.88 m"), "{line}");
    }
    let error = fixture.assert_call_fails(
        "invalid",
        "set_finishes",
        json!({"room": "living", "wallpaper": "dots", "covering": "tiles"}),
    );
    assert!(error.to_string().contains("`wallpaper`"), "{error}");
}

#[test]
fn sloped_surfaces_agree_with_numerical_integration() {
    let mut random = fastrand::Rng::with_seed(21);
    for _ in 0..6 {
        let fixture = TestFixture::new();
        let mut create_slope =
            |wall| json!({"wall": wall, "knee_cm": random.u32(60..180), "run_cm": random.u32(80..300)});
        fixture
            .call_ok("update_room", json!({"room": "living", "slopes": [create_slope("north"), create_slope("east")]}));
        let (home, plan) = (fixture.get_home(), fixture.get_plan());
        let room = plan.get_room("living").unwrap();
        let get_height = |x: f64, y: f64| room.get_ceiling_height(DVec2::new(x, y));
        let cells =
            (0..250).flat_map(|column| (0..200).map(move |row| [column, row].map(|it| f64::from(it) * 20.0 + 10.0)));
        let get_gradient = |[x, y]: [f64; 2]| {
            DVec2::new(get_height(x + 0.01, y), get_height(x, y + 0.01)) * 100.0 - get_height(x, y) * 100.0
        };
        let expected_ceiling: f64 = cells.map(|cell| 400.0 * get_gradient(cell).length().hypot(1.0)).sum();
        let get_wall_area = |run: &alcove_geometry::plan::WallRun| {
            (0..run.get_length() as u32)
                .map(|mm| room.get_ceiling_height(run.get_point_at(f64::from(mm) + 0.5)))
                .sum::<f64>()
        };
        let surfaces = measure_surfaces(&home, &plan, None);
        let sum_gross = |kind| {
            let painted = surfaces.iter().filter(|it| it.room == "living" && it.spec.material == RateItem::Paint);
            painted.filter(|it| it.spec.surface == kind).map(|it| it.gross).sum::<f64>()
        };
        assert!((sum_gross(SurfaceKind::Ceiling) / expected_ceiling - 1.0).abs() < 0.002);
        assert!((sum_gross(SurfaceKind::Walls) / room.runs.iter().map(get_wall_area).sum::<f64>() - 1.0).abs() < 0.001);
    }
}

#[test]
fn one_painted_wall_survives_a_move_and_a_split() {
    let fixture = TestFixture::new();
    fixture.call_ok("set_finishes", json!({"room": "living", "wall": "north", "wall_color": "#336633"}));
    assert_eq!(find_line(&fixture, "living", "Wall paint, #336633 (dark green)")["area_m2"], 12.5);
    assert_eq!(fixture.get_home().rooms.get("living").unwrap().walls.color, Color(0xf1ebe0));
    fixture.call_as_user("edit_walls", json!({"action": "move", "room": "living", "wall": "north", "by_cm": 40}));
    let split = json!({"action": "split_room", "room": "living", "wall": "west", "length_cm": 120, "kind": "divider"});
    fixture.call_as_user("edit_walls", split);
    assert_eq!(fixture.get_home().rooms.len(), 3);
    assert_eq!(find_line(&fixture, "all", "Wall paint, #336633")["area_m2"], 12.5);
}

#[test]
fn works_list_what_changed_since_the_baseline_and_join_the_budget() {
    let fixture = TestFixture::new();
    fixture.assert_call_fails("unavailable", "get_works", json!({}));
    fixture.call_ok("set_baseline", json!({}));
    assert_eq!(fixture.call_ok("get_works", json!({}))["works"], json!([]));
    let merged =
        fixture.call_as_user("edit_walls", json!({"action": "merge_rooms", "room": "living", "with": "bedroom"}));
    assert_eq!(merged["advice"], Value::Null);
    fixture.call_ok("set_rate", json!({"item": "demolish_wall", "price": 50}));

    let works = list_rows(&fixture, "get_works", json!({}), "works");
    assert_eq!(works[0]["description"], "Take down the 12 cm wall between the bedroom and the living room");
    // 4 × 2.5, less the door.
    assert_eq!([&works[0]["quantity"], &works[0]["cost"]], [&json!(8.36), &json!("418 EUR")]);
    // The bedroom and the strip under the wall get the living room's floor.
    let floor = works.iter().find(|work| work["rate"] == "lay_floor").unwrap();
    assert_eq!(floor["quantity"], 14.08);

    let total = fixture.call_ok("get_works", json!({}))["total"].clone();
    let cart = fixture.call_ok("set_budget", json!({"amount": 5000}));
    let amount: f64 = total[0].as_str().unwrap().trim_end_matches(" EUR").parse().unwrap();
    assert_eq!([&cart["renovation"], &cart["remaining"]], [&total, &json!(format!("{} EUR", 5000.0 - amount))]);
    let comparison = fixture.call_ok("compare_variants", json!({"a": "baseline", "b": "current"}));
    assert_eq!(comparison["building_changes"][0], works[0]["description"]);

    fixture.call_as_user("load_variant", json!({"variant": "baseline"}));
    let (home, original) = (fixture.get_home(), build_apartment());
    assert_eq!((home.walls, home.rooms, home.openings), (original.walls, original.rooms, original.openings));
}

#[test]
fn a_cut_or_a_divider_is_no_work() {
    let fixture = TestFixture::new();
    fixture.call_ok("set_baseline", json!({}));
    fixture.call_as_user("edit_walls", json!({"action": "cut", "room": "living", "wall": "north"}));
    let split = json!({"action": "split_room", "room": "living", "wall": "west", "length_cm": 120, "kind": "divider"});
    fixture.call_as_user("edit_walls", split);
    let works = fixture.call_ok("get_works", json!({}));
    assert_eq!([&works["works"], &works["total"]], [&json!([]), &json!([])]);
}

#[test]
fn an_outside_wall_needs_an_engineer() {
    let fixture = TestFixture::new();
    fixture.call_ok("set_baseline", json!({}));
    fixture.call_as_user("add_opening", json!({"kind": "window", "room": "living", "wall": "north"}));
    let works = list_rows(&fixture, "get_works", json!({}), "works");
    assert_eq!(
        [&works[0]["rate"], &works[0]["ask_engineer"], &works[1]["rate"]],
        [&json!("cut_opening"), &json!(true), &json!("fit_window")]
    );
    let removed = fixture.call_as_user("edit_walls", json!({"action": "remove", "room": "bedroom", "wall": "east"}));
    assert!(removed["advice"].as_str().unwrap().contains("engineer"));
}

#[test]
fn a_small_living_room_merged_with_a_kitchen_stays_the_living_room() {
    let fixture = TestFixture::new();
    fixture.call_as_user("update_room", json!({"room": "living", "name": "Kitchen", "purpose": "kitchen"}));
    fixture.call_as_user("update_room", json!({"room": "bedroom", "name": "Lounge", "purpose": "living"}));
    let floor = fixture.get_home().rooms.get("bedroom").unwrap().floor;
    fixture.call_as_user("edit_walls", json!({"action": "merge_rooms", "room": "Kitchen", "with": "Lounge"}));
    let rooms: Vec<_> = fixture.get_home().rooms.values().map(|it| (it.name.clone(), it.purpose, it.floor)).collect();
    assert_eq!(rooms, [("Lounge".into(), RoomType::LivingDining, floor)]);
}

#[test]
fn an_impossible_size_or_rate_is_refused_by_name() {
    let fixture = TestFixture::new();
    for (tool, input, parameter) in [
        ("set_rate", json!({"item": "paint", "coverage": 0}), "coverage"),
        ("set_rate", json!({"item": "tiles", "coats": 2}), "coats"),
        ("set_rate", json!({"item": "flooring", "waste_percent": -5}), "waste_percent"),
        ("set_rate", json!({"item": "flooring", "price": -5}), "price"),
        ("set_finishes", json!({"room": "living", "wall_tiles": {"width_cm": 0}}), "width_cm"),
        ("set_finishes", json!({"room": "all", "wall": "north", "wall_color": "sage"}), "wall"),
        ("annotate_plan", json!({"remove": 1}), "remove"),
    ] {
        assert_eq!(fixture.assert_call_fails("invalid", tool, input)["parameter"], parameter);
    }
}

fn list_socket_hints(fixture: &TestFixture) -> Vec<String> {
    let conflicts = checks::find_conflicts(&Layout::new(&fixture.get_home(), &fixture.get_plan())).into_iter();
    conflicts.filter(|conflict| conflict.kind == checks::ConflictKind::Socket).map(|conflict| conflict.detail).collect()
}

#[test]
fn proposed_points_serve_the_furniture_and_are_proposed_once() {
    let fixture = TestFixture::new();
    fixture.call_ok("place_furniture", json!({"kind": "bed", "room": "bedroom", "anchor": {"wall": "north"}}));
    fixture.call_ok("place_furniture", json!({"kind": "desk", "room": "living", "anchor": {"wall": "north"}}));
    assert_eq!(list_socket_hints(&fixture), [""; 0]);
    let added = fixture.call_ok("plan_electrical", json!({}));
    assert_eq!([&added["switches"], &added["lights"], &added["conflicts"]], [&json!(3), &json!(2), &json!([])]);
    let (home, bed) = (fixture.get_home(), fixture.get_item("bed-1"));
    let bedside = home.items.values().filter(|item| item.name == "Bedside socket");
    let offsets: Vec<_> = bedside.map(|item| (item.at.0 - bed.at.0).abs() - bed.size.width / 2).collect();
    assert_eq!(offsets, [200, 200]);
    assert_eq!(list_socket_hints(&fixture), [""; 0]);
    fixture.call_ok("plan_electrical", json!({}));
    assert_eq!(fixture.get_home(), home);

    let socket = home.items.values().find(|item| item.name == "Desk socket").unwrap();
    fixture.call_ok("move_furniture", json!({"item": "desk-1", "anchor": {"wall": "south"}}));
    fixture.call_ok("place_furniture", json!({"kind": "wardrobe", "x_cm": socket.at.0 / 10, "y_cm": 30}));
    let hints = list_socket_hints(&fixture).join(" ");
    assert!(hints.contains("is behind the wardrobe") && hints.contains("from the desk"), "{hints}");
}
