//! Editing the surroundings.

use alcove_geometry::{
    Layout,
    checks::{Severity, find_conflicts},
    primitives::polygon::Bounds,
    site::{Ground, HostBuilding, NeighborBuilding, Roof, Season, list_trees, placement::create_building},
};
use alcove_scene::{Home, Material, RoofShape, SiteKind};
use alcove_shapes::site::{SiteCutaway, SiteOptions, SitePartRole, build_site_parts};
use glam::{DVec2, Vec3};
use serde_json::{Value, json};

use crate::support::{TestFixture, build_apartment};

const PRESETS: [&str; 4] = ["city_street", "courtyard", "suburb", "open_country"];

fn edit_site(fixture: &TestFixture, input: Value) -> Value {
    fixture.call_as_user("edit_site", input)
}

fn get_bounds(fixture: &TestFixture, id: &str) -> Bounds {
    Bounds::from_points(fixture.get_home().site.get(id).unwrap().points.iter().map(|point| point.to_vec2()))
}

#[test]
fn features_are_placed_from_the_outside_walls() {
    let fixture = TestFixture::new();
    let result = fixture
        .call_ok("edit_site", json!({"action": "add_building", "side": "south", "distance_cm": 1200, "storeys": 4}));
    assert_eq!(
        result["features"],
        json!([{"id": "building-1", "kind": "building", "side": "south", "distance_cm": 1200, "height_cm": 1200}])
    );
    assert_eq!(get_bounds(&fixture, "building-1").min.y, 16_120.0);
    edit_site(
        &fixture,
        json!({"action": "update", "id": "building-1", "distance_cm": 2000, "width_cm": 1000, "offset_cm": 300}),
    );
    let moved = get_bounds(&fixture, "building-1");
    assert_eq!((moved.min.y, moved.get_size().x, moved.get_center().x), (24_120.0, 10_000.0, 1260.0));

    edit_site(
        &fixture,
        json!({"action": "add_trees", "side": "west", "distance_cm": 500, "species": "birch", "count": 5}),
    );
    let row = get_bounds(&fixture, "trees-1");
    assert_eq!((row.min.x, row.max.x, row.get_center().y), (-5120.0, -5120.0, 2000.0));
    edit_site(&fixture, json!({"action": "add_trees", "side": "north", "count": 200}));
    assert_eq!(fixture.get_home().site.get("trees-2").unwrap().points.len(), 200);
    assert_eq!(edit_site(&fixture, json!({"action": "add_building", "side": "east", "count": 30}))["ok"], true);
    assert_eq!(edit_site(&fixture, json!({"action": "remove", "side": "west"}))["removed"], 1);
    assert_eq!(edit_site(&fixture, json!({"action": "remove", "id": "buildings"}))["removed"], 31);

    fixture.call_ok("update_home", json!({"north": 90}));
    edit_site(&fixture, json!({"action": "add_street", "side": "south", "distance_cm": 300, "width_cm": 800}));
    assert_eq!(get_bounds(&fixture, "street-1").max.x, -7120.0);
    let (before, fixture) = (fixture.get_home(), fixture.reopen());
    assert_eq!(fixture.get_home(), before);
}

#[test]
fn everything_stands_on_the_ground() {
    let fixture = TestFixture::new();
    edit_site(&fixture, json!({"action": "shape_ground", "side": "east", "height_cm": -200}));
    edit_site(&fixture, json!({"action": "add_trees", "side": "north", "width_cm": 6000}));
    let (home, plan) = (fixture.get_home(), fixture.get_plan());
    let ground = Ground::from_home(&home);
    assert_eq!(ground.get_height(DVec2::ZERO) - ground.get_height(DVec2::X * 60_000.0), 2000.0);
    assert!(
        list_trees(&home, &plan, &ground).iter().all(|tree| tree.base.z == ground.get_height(tree.base.truncate()))
    );
    let parts = build_site_parts(&home, &plan, SiteOptions { season: Season::Summer, level: None, is_detailed: false });
    let terrain = &parts.iter().find(|part| matches!(part.role, SitePartRole::Ground)).unwrap().mesh;
    for [a, b, c] in terrain.triangles().map(|corners| corners.map(|vertex| vertex.position.as_dvec3() * 1000.0)) {
        let center = (a + b + c) / 3.0;
        assert!((center.y - ground.get_height(DVec2::new(center.x, center.z))).abs() < 50.0);
        assert!((b - a).cross(c - a).y >= -1.0, "the terrain faces up");
    }
}

#[test]
fn impossible_sites_are_refused_with_the_reason() {
    let fixture = TestFixture::new();
    let to_points = |points: &[(i32, i32)]| Vec::from_iter(points.iter().map(|(x, y)| json!({"x_cm": x, "y_cm": y})));
    for (input, reason) in [
        (
            json!({"action": "add_building", "points": to_points(&[(300, 300), (900, 300), (900, 900)])}),
            "would stand on the home",
        ),
        (
            json!({"action": "add_building", "points": to_points(&[(-900, -900), (2000, -900), (2000, 900), (-900, 900)])}),
            "would stand on the home",
        ),
        (
            json!({"action": "add_building", "points": to_points(&[(0, 900), (900, 1800), (900, 900), (0, 1800)])}),
            "crosses itself",
        ),
        (json!({"action": "add_trees", "points": to_points(&[(200, 200)])}), "in the living"),
        (json!({"action": "add_street", "points": to_points(&[(0, 2000), (90_000, 2000)])}), "more than 300 m"),
        (json!({"action": "add_hedge", "points": to_points(&[(0, 2000)])}), "from 2 to 40 points"),
        (json!({"action": "add_building", "side": "south", "height_cm": -5}), "must be from 150 cm"),
        (json!({"action": "add_building", "side": "south", "count": 101}), "at most 100"),
        (
            json!({"action": "shape_ground", "points": to_points(&[(-900, 0), (900, 0)]), "height_cm": 400}),
            "above the floor",
        ),
        (json!({"action": "set_home", "storeys": 80}), "60 storeys"),
        (json!({"action": "add_building"}), "`side` is required"),
    ] {
        let result = fixture.assert_call_fails("invalid", "edit_site", input);
        assert!(result["detail"].as_str().unwrap().to_lowercase().contains(reason), "{result}");
    }
    edit_site(&fixture, json!({"action": "add_trees", "side": "north", "count": 400, "species": "shrub"}));
    let result =
        fixture.assert_call_fails("invalid", "edit_site", json!({"action": "add_trees", "side": "west", "count": 101}));
    assert!(result["detail"].as_str().unwrap().contains("500 trees"), "{result}");

    edit_site(&fixture, json!({"action": "remove", "id": "trees"}));
    edit_site(
        &fixture,
        json!({"action": "add_building", "side": "north", "distance_cm": 100, "width_cm": 400, "offset_cm": -200}),
    );
    let extension =
        fixture.call("create_room", json!({"next_to": "living", "side": "north", "width_cm": 300, "depth_cm": 300}));
    assert!(extension["detail"].as_str().unwrap().contains("would stand on the home"), "{extension}");
}

#[test]
fn garden_is_furnished_like_a_room_and_undone_in_one_step() {
    for side in ["north", "east", "south", "west"] {
        let fixture = TestFixture::new();
        let before = fixture.get_home();
        let result = edit_site(&fixture, json!({"action": "add_garden", "side": side}));
        assert_eq!(result["rooms"], json!(["terrace", "lawn"]));
        let (home, plan) = (fixture.get_home(), fixture.get_plan());
        assert_eq!(home.rooms.len(), 4);
        assert_eq!(home.site.values().map(|feature| feature.kind).collect::<Vec<_>>(), [SiteKind::Fence]);
        assert_eq!(plan.get_room("living").unwrap().area, 20e6);
        let conflicts = find_conflicts(&Layout::new(&home, &plan));
        assert!(conflicts.iter().all(|conflict| conflict.severity == Severity::Hint), "{side}: {conflicts:?}");
        fixture.assert_call_fails("blocked", "edit_site", json!({"action": "add_garden", "side": side}));
        fixture.call_as_user("undo", json!({}));
        assert_eq!(fixture.get_home(), before);
    }
    let fixture = TestFixture::new();
    edit_site(&fixture, json!({"action": "add_garden", "side": "south"}));
    fixture.call_ok("place_furniture", json!({"kind": "armchair", "room": "lawn"}));
    fixture.call_ok("furnish_home", json!({}));
    fixture.call_ok("apply_palette", json!({"palette": "japandi"}));
    let (home, plan) = (fixture.get_home(), fixture.get_plan());
    let count_items =
        |room: &str| home.items.values().filter(|item| plan.find_item_room(item).unwrap().id == room).count();
    assert!(count_items("lawn") == 1 && count_items("terrace") >= 3, "{:?}", home.items);
    assert_eq!(home.rooms.get("lawn").unwrap().floor.material, Material::Grass);

    edit_site(&fixture, json!({"action": "apply_preset", "preset": "open_country"}));
    assert_eq!(fixture.get_home().site.get("fence-1"), home.site.get("fence-1"));
}

/// The gabled roofs of a 12 × 8 m house whose south side has a part that is 4 m wide and `projection_mm` long.
fn list_gabled_roofs(projection_mm: f64) -> Vec<Roof> {
    let south = 8000.0 + projection_mm;
    let ring = [
        (0.0, 0.0),
        (12_000.0, 0.0),
        (12_000.0, 8000.0),
        (8000.0, 8000.0),
        (8000.0, south),
        (4000.0, south),
        (4000.0, 8000.0),
        (0.0, 8000.0),
    ];
    let feature = create_building(&ring.map(DVec2::from), 6000.0, RoofShape::Gable);
    NeighborBuilding::new(&feature, &Ground::from_home(&build_apartment())).roofs
}

#[test]
fn step_in_a_facade_gets_no_cross_gable_and_a_wing_gets_one() {
    let stepped = list_gabled_roofs(900.0);
    assert!(stepped.len() == 2 && stepped.iter().all(|roof| roof.frame.axis.y.abs() < 1e-9), "{stepped:?}");

    let [main, wing] = list_gabled_roofs(3000.0)[..] else { panic!("expected two roofs") };
    let ridge = Bounds::from_points(wing.list_faces()[0][2..].iter().map(|end| end.truncate()));
    assert!(ridge.get_size().x < 1.0 && ridge.max.y > 11_000.0, "{ridge:?}");
    assert!((ridge.min.y - main.frame.center.y).abs() < 1.0, "the wing ends at the main ridge: {ridge:?}");
}

#[test]
fn roof_covers_an_l_shaped_house_and_not_its_notch() {
    let fixture = TestFixture::new();
    fixture.call_ok(
        "create_room",
        json!({"next_to": "living", "side": "north", "width_cm": 300, "depth_cm": 500, "offset_cm": 0}),
    );
    edit_site(&fixture, json!({"action": "set_home", "roof": "gable"}));
    let (home, plan) = (fixture.get_home(), fixture.get_plan());
    let roofs = HostBuilding::from_home(&home, &plan).unwrap().roofs;
    let is_covered =
        |point: DVec2| roofs.iter().any(|roof| roof.frame.find_closest_point(point).distance(point) < roof.overhang);
    assert!(plan.rooms.iter().flat_map(|room| &room.outer).all(|corner| is_covered(*corner)));
    assert!(roofs.len() == 2 && !is_covered(DVec2::new(7500.0, -3000.0)), "{roofs:?}");
}

fn is_segment_blocked([a, b, c]: [Vec3; 3], from: Vec3, to: Vec3) -> bool {
    let (across, along) = ((to - from).cross(c - a), (from - a).cross(b - a));
    let [u, v, fraction] =
        [(from - a).dot(across), (to - from).dot(along), (c - a).dot(along)].map(|it| it / (b - a).dot(across));
    u >= 0.0 && v >= 0.0 && u + v <= 1.0 && (0.0..1.0).contains(&fraction)
}

#[test]
fn presets_suit_every_template_and_never_hide_the_dollhouse() {
    let templates = alcove_floorplan::templates::list_templates();
    let homes: Vec<Home> =
        templates.iter().map(|template| template.to_home()).chain([build_apartment(), Home::new("Empty")]).collect();
    for (index, home) in homes.into_iter().enumerate() {
        let fixture = TestFixture::with_home(home);
        for preset in PRESETS {
            edit_site(&fixture, json!({"action": "apply_preset", "preset": preset}));
            assert!(fixture.get_home().site.len() >= 12, "{preset}");
        }
        edit_site(&fixture, json!({"action": "apply_preset", "preset": PRESETS[index % PRESETS.len()]}));
        let (home, plan) = (fixture.get_home(), fixture.get_plan());
        let level = home.get_ground_level();
        let parts = build_site_parts(
            &home,
            &plan,
            SiteOptions { season: Season::Summer, level: Some(&level), is_detailed: false },
        );
        let cutaway = SiteCutaway::new(&home, &plan, &level);
        for yaw in [0.3, 2.0, 3.5, 5.1] {
            let eye = (cutaway.frame.center + DVec2::from_angle(yaw) * 28_000.0).extend(9000.0);
            let to_mesh = alcove_shapes::mesh::plan_to_mesh_position;
            for part in &parts {
                let SitePartRole::Standing(silhouette) = &part.role else { continue };
                if silhouette.get_distance_from(&cutaway.frame) > 28_000.0 {
                    continue;
                }
                let mut mesh = part.mesh.clone();
                silhouette.lower_mesh(&mut mesh, cutaway.get_max_height(silhouette, eye));
                for room in plan.rooms.iter().filter(|room| room.level == level) {
                    let (from, to) = (to_mesh(eye.truncate(), eye.z), to_mesh(room.center, 0.0));
                    let is_hidden =
                        mesh.triangles().any(|corners| is_segment_blocked(corners.map(|it| it.position), from, to));
                    assert!(!is_hidden, "{} hide {} of home {index} from {yaw}", part.name, room.id);
                }
            }
        }
    }
}
