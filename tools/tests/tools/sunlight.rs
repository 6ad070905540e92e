//! The sun's position, places and clocks, and the sun study.

use alcove_geometry::{
    Layout, Plan,
    checks::{ConflictKind, find_conflicts},
    sun::{SolarTime, SunModel},
};
use alcove_protocol::parse::{parse_day_of_year, parse_hour};
use alcove_scene::{Home, Item, Kind, Location, Point};
use alcove_shapes::{
    building::{PartRole, build_parts},
    site::{SiteOptions, build_site_parts},
};
use glam::{DVec2, DVec3};
use serde_json::{Value, json};

use crate::support::{TestFixture, build_apartment};

fn get_sun_hours(fixture: &TestFixture, room: &str, date: &str) -> f64 {
    fixture.call_ok("get_sunlight", json!({"room": room, "date": date}))["sun_hours"].as_f64().unwrap()
}

fn edit_site(fixture: &TestFixture, input: Value) -> Value {
    fixture.call_as_user("edit_site", input)
}

#[test]
fn position_and_clock_match_an_independent_library() {
    let (fixture, mut max_error) = (TestFixture::new(), 0.0_f64);
    for line in include_str!("sun_positions.tsv").lines().filter(|line| !line.starts_with('#')) {
        let fields: Vec<_> = line.split('\t').collect();
        let [latitude, longitude, offset, elevation, azimuth] =
            [0, 1, 5, 6, 7].map(|index| fields[index].parse::<f64>().unwrap());
        fixture.call_ok("update_home", json!({"latitude": latitude, "longitude": longitude, "time_zone": fields[2]}));
        let clock =
            &fixture.call_ok("get_sunlight", json!({"room": "living", "date": fields[3], "site": true}))["clock"];
        let (sign, minutes) = (if offset < 0.0 { '-' } else { '+' }, offset.abs() as i32);
        assert_eq!(*clock, format!("{} (UTC{sign}{:02}:{:02})", fields[2], minutes / 60, minutes % 60), "{line}");

        let mut settings = fixture.get_home().settings;
        let (year, utc_offsets) = (fields[3][..4].parse().unwrap(), vec![(1, offset as i32)]);
        settings.location = Some(Location { year, utc_offsets, ..settings.location.unwrap() });
        let time = SolarTime { hour: parse_hour(fields[4]).unwrap(), day: parse_day_of_year(fields[3]).unwrap() };
        let heading = DVec2::from_angle((azimuth - 90.0).to_radians());
        let expected = (heading * elevation.to_radians().cos()).extend(elevation.to_radians().sin());
        max_error = max_error.max(time.compute_sun_direction(&settings).angle_between(expected).to_degrees());
    }
    println!("largest error: {max_error:.3}°");
    assert!(max_error < 0.05, "{max_error}°");
}

#[test]
fn home_without_a_place_keeps_solar_time() {
    let fixture = TestFixture::new();
    let get_noon_sun = || SolarTime { hour: 12.0, day: 172 }.compute_sun_direction(&fixture.get_home().settings);
    let solar = get_noon_sun();
    assert!(solar.x.abs() < 1e-9 && (solar.z.asin().to_degrees() - 65.44).abs() < 0.01);
    fixture.call_ok("update_home", json!({"place": "Madrid"}));
    assert!(get_noon_sun().x > 0.4, "in Madrid's summer the sun is still far to the east at 12:00");
    fixture.call_ok("update_home", json!({"place": "none", "latitude": 48}));
    assert_eq!(get_noon_sun(), solar);
}

#[test]
fn places_are_read_as_people_type_them() {
    let fixture = TestFixture::new();
    for (place, time_zone, latitude) in [
        (" lisboa ", "Europe/Lisbon", 38.7),
        ("München", "Europe/Berlin", 48.1),
        ("new york", "America/New_York", 40.7),
        ("London", "Europe/London", 51.5),
        ("Cambridge UK", "Europe/London", 52.2),
        ("Portland, ME", "America/New_York", 43.7),
        ("Sao Paulo, Brazil", "America/Sao_Paulo", -23.5),
        ("51.5, -0.13", "Europe/London", 51.5),
        ("52,52; 13,40", "Europe/Berlin", 52.5),
        ("33°52'S 151°13'E", "Australia/Sydney", -33.9),
    ] {
        let result = fixture.call_ok("update_home", json!({"place": place}));
        assert_eq!(result["time_zone"], time_zone, "{place}");
        assert!((result["latitude"].as_f64().unwrap() - latitude).abs() < 0.1, "{place}: {result}");
    }
    let ambiguous = fixture.assert_call_fails("invalid", "update_home", json!({"place": "Cambridge"}));
    for label in ambiguous["alternatives"].as_array().unwrap() {
        assert_eq!(fixture.call_ok("update_home", json!({"place": label}))["place"], *label);
    }
    let unknown = fixture.assert_call_fails("not_found", "update_home", json!({"place": "Lisbonn"}));
    assert_eq!(unknown["alternatives"][0], "Lisbon, Portugal");
    fixture.assert_call_fails("invalid", "update_home", json!({"place": "95, 10"}));
    fixture.assert_call_fails("invalid", "update_home", json!({"time_zone": "Europe/Atlantis"}));
}

#[test]
fn coordinates_take_the_time_zone_of_their_side_of_a_border() {
    let fixture = TestFixture::new();
    for (town, place, expected) in [
        ("Tromsø", "69.65, 18.96", "Europe/Oslo"),
        ("Haparanda", "65.835, 24.125", "Europe/Stockholm"),
        ("Tornio", "65.85, 24.16", "Europe/Helsinki"),
        ("Elvas", "38.88, -7.16", "Europe/Lisbon"),
        ("Ayamonte", "37.214, -7.40", "Europe/Madrid"),
        ("Phenix City", "32.47, -85.30", "America/Chicago"),
        ("Tweed Heads", "-28.19, 153.53", "Australia/Sydney"),
        ("Coolangatta", "-28.168, 153.53", "Australia/Brisbane"),
        ("the Atlantic", "30, -30", "Etc/GMT+2"),
    ] {
        assert_eq!(fixture.call_ok("update_home", json!({"place": place}))["time_zone"], expected, "{town}");
    }
    let mut random = fastrand::Rng::with_seed(23);
    let random_positions = std::iter::repeat_with(|| [random.f64() * 180.0 - 90.0, random.f64() * 360.0 - 180.0]);
    let extremes = [[90.0, 0.0], [-90.0, 0.0], [0.0, 180.0], [0.0, -180.0], [90.0, 180.0], [-90.0, -180.0]];
    for [latitude, longitude] in random_positions.take(40).chain(extremes) {
        fixture.call_ok("update_home", json!({"latitude": latitude, "longitude": longitude}));
        assert!(!fixture.get_home().settings.location.unwrap().utc_offsets.is_empty(), "{latitude}, {longitude}");
    }
}

#[test]
fn block_takes_the_winter_sun_in_both_hemispheres() {
    for (place, north, winter, summer) in
        [("Paris", 0, "12-21", "06-21"), ("Melbourne, Australia", 180, "06-21", "12-21")]
    {
        let fixture = TestFixture::new();
        fixture.call_ok("update_home", json!({"place": place, "north": north}));
        let before = [winter, summer].map(|date| get_sun_hours(&fixture, "living", date));
        assert!(before[0] > 8.0 && before[1] > 4.0, "{place}: {before:?}");
        let side = if north == 0 { "south" } else { "north" };
        edit_site(
            &fixture,
            json!({"action": "add_building", "side": side, "distance_cm": 1200, "height_cm": 2000, "width_cm": 20_000}),
        );
        assert_eq!(get_sun_hours(&fixture, "living", winter), 0.0, "{place}");
        assert_eq!(get_sun_hours(&fixture, "living", summer), before[1], "{place}");

        edit_site(&fixture, json!({"action": "set_home", "height_cm": 2100}));
        assert_eq!(get_sun_hours(&fixture, "living", winter), before[0], "{place}: the flat is above the block");
    }
}

#[test]
fn only_evergreens_and_hills_shade_in_winter() {
    let fixture = TestFixture::new();
    let open = ["12-21", "09-21"].map(|date| get_sun_hours(&fixture, "living", date));
    edit_site(
        &fixture,
        json!({"action": "add_trees", "side": "south", "distance_cm": 600, "species": "lime", "count": 7}),
    );
    assert_eq!(get_sun_hours(&fixture, "living", "12-21"), open[0]);
    assert!(get_sun_hours(&fixture, "living", "09-21") < open[1] - 3.0);
    edit_site(&fixture, json!({"action": "update", "id": "trees", "species": "pine"}));
    assert!(get_sun_hours(&fixture, "living", "12-21") < open[0] - 2.0);

    edit_site(&fixture, json!({"action": "remove", "id": "all"}));
    edit_site(&fixture, json!({"action": "shape_ground", "side": "south", "height_cm": 4000}));
    assert_eq!(get_sun_hours(&fixture, "living", "12-21"), 0.0);
    assert!(get_sun_hours(&fixture, "living", "06-21") > 4.0);
}

#[test]
fn result_has_periods_a_year_and_a_floor_map() {
    let fixture = TestFixture::new();
    let result = fixture.call_ok("get_sunlight", json!({"room": "living", "date": "06-21"}));
    let [from, to] = [0..5, 6..11].map(|range| parse_hour(&result["periods"][0].as_str().unwrap()[range]).unwrap());
    assert!(
        (from + to - 24.0).abs() < 0.05 && (to - from - result["sun_hours"].as_f64().unwrap()).abs() < 0.01,
        "{result}"
    );
    assert_eq!(result["monthly_sun_hours"][5], result["sun_hours"]);
    let rows: Vec<_> =
        result["floor_map"]["hours"].as_array().unwrap().iter().map(|row| row.as_str().unwrap()).collect();
    let is_lit = |row: &&str| row.chars().any(|digit| digit > '0');
    assert!(!rows[..8].iter().any(is_lit) && rows[8..].iter().any(is_lit), "high sun stays near the window: {rows:?}");

    let all = fixture.call_ok("get_sunlight", json!({"date": "06-21"}));
    assert_eq!((&all["rooms"][1]["room"], &all["rooms"][1]["sun_hours"]), (&json!("living"), &result["sun_hours"]));
    fixture.call_ok("update_home", json!({"north": 180}));
    assert_eq!(get_sun_hours(&fixture, "living", "12-21"), 0.0);
}

/// The triangles that are drawn, in plan millimeters, without glass and frames.
fn list_drawn_triangles(home: &Home, plan: &Plan, day: u16) -> Vec<[DVec3; 3]> {
    let season = alcove_geometry::site::Season::from_day(day, home.settings.latitude);
    let site = build_site_parts(home, plan, SiteOptions { season, level: None, is_detailed: false });
    let walls = build_parts(home, plan, "ground")
        .into_iter()
        .filter(|it| matches!(it.role, PartRole::Masonry(_) | PartRole::Ceiling));
    // The study counts the front door as shut, and the meshes draw it open.
    let door_triangles = plan.openings.iter().filter(|opening| opening.entrance).flat_map(|door| {
        let ([a, b], [c, d]) = (door.ends.map(|end| end.extend(0.0)), door.ends.map(|end| end.extend(door.top.into())));
        [[a, b, c], [b, d, c]]
    });
    let meshes = site.into_iter().map(|part| part.mesh).chain(walls.map(|part| part.mesh));
    let to_plan = |vertex: &alcove_shapes::Vertex| {
        DVec3::new(vertex.position.x.into(), vertex.position.z.into(), vertex.position.y.into()) * 1000.0
    };
    let triangles = meshes.flat_map(|mesh| mesh.triangles().map(|corners| corners.map(to_plan)).collect::<Vec<_>>());
    triangles.filter(|corners| corners.iter().any(|corner| corner.z > 0.0)).chain(door_triangles).collect()
}

fn is_triangle_hit([a, b, c]: &[DVec3; 3], origin: DVec3, direction: DVec3) -> bool {
    let (across, along) = (direction.cross(c - a), (origin - a).cross(b - a));
    let [u, v, distance] =
        [(origin - a).dot(across), direction.dot(along), (c - a).dot(along)].map(|it| it / (b - a).dot(across));
    u >= 0.0 && v >= 0.0 && u + v <= 1.0 && distance > 0.0
}

/// The minutes of `day` in which a ray from any of `points` misses every triangle.
fn count_lit_minutes(home: &Home, triangles: &mut [[DVec3; 3]], points: &[DVec3], day: u16) -> f64 {
    const STEP_MINUTES: usize = 3;
    let directions = (0..1440)
        .step_by(STEP_MINUTES)
        .map(|minute| SolarTime { hour: f64::from(minute) / 60.0, day }.compute_sun_direction(&home.settings));
    let mut is_clear = |point: &DVec3, direction: DVec3| {
        let hit = triangles.iter().position(|triangle| is_triangle_hit(triangle, *point, direction));
        hit.into_iter().for_each(|index| triangles[..=index].rotate_right(1));
        hit.is_none()
    };
    (directions.filter(|to_sun| to_sun.z > 0.0 && points.iter().any(|point| is_clear(point, *to_sun))).count()
        * STEP_MINUTES) as f64
}

#[test]
fn sun_hours_match_a_brute_force_ray_test() {
    let (mut random, mut max_error) = (fastrand::Rng::with_seed(23), 0.0_f64);
    for (place, facing) in [("Oslo", 0.0), ("Buenos Aires", 180.0), ("Rome, Italy", 0.0), ("Sydney, Australia", 180.0)]
    {
        let fixture = TestFixture::new();
        fixture.call_ok("update_home", json!({"place": place, "north": facing + random.f64() * 100.0 - 50.0}));
        let balcony =
            json!({"purpose": "balcony", "next_to": "bedroom", "width_cm": 300, "depth_cm": 150, "side": "window-2"});
        fixture.call_as_user("create_room", balcony);
        edit_site(&fixture, json!({"action": "set_home", "storeys": 1, "roof": "hip"}));
        for (x, roof) in [(-1800.0, "gable"), (900.0, "flat")] {
            let (x, y) = (x + random.f64() * 600.0, 1000.0 + random.f64() * 900.0);
            let points = [(0.0, 0.0), (1200.0, 0.0), (1200.0, 900.0), (0.0, 900.0)]
                .map(|it| json!({"x_cm": x + it.0, "y_cm": y + it.1}));
            edit_site(
                &fixture,
                json!({"action": "add_building", "points": points, "height_cm": random.u32(600..1600), "roof": roof}),
            );
        }
        let (home, plan) = (fixture.get_home(), fixture.get_plan());
        let model = SunModel::from_home(&home, &plan);
        let list_grid = |origin: DVec3, u: DVec3, v: DVec3| {
            Vec::from_iter(
                (0..25 * 25).map(|index| origin + u * f64::from(index % 25) / 24.0 + v * f64::from(index / 25) / 24.0),
            )
        };
        let list_window_points = |id: &str| {
            let window = plan.get_opening(id).unwrap();
            let corner = DVec3::new(window.ends[0].min(window.ends[1]).x + 1.0, 3999.0, f64::from(window.sill) + 1.0);
            list_grid(corner, DVec3::X * (window.get_width() - 2.0), DVec3::Z * f64::from(window.top - window.sill - 2))
        };
        let bounds = plan.get_room("balcony").unwrap().bounds();
        let (corner, size) = ((bounds.min + 1.0).extend(1.0), bounds.get_size() - 2.0);
        let balcony_points =
            [0.0, 1100.0].map(|z| list_grid(corner + DVec3::Z * z, DVec3::X * size.x, DVec3::Y * size.y)).concat();
        let rooms = [
            ("living", list_window_points("window-1")),
            ("bedroom", list_window_points("window-2")),
            ("balcony", balcony_points),
        ];
        for day in [80, 172, 355] {
            let mut triangles = list_drawn_triangles(&home, &plan, day);
            for (room, points) in &rooms {
                let minutes = model.study_day(&[room], day)[0].get_hours() * 60.0;
                let expected = count_lit_minutes(&home, &mut triangles, points, day);
                max_error = max_error.max((minutes - expected).abs());
                assert!(
                    (minutes - expected).abs() <= 10.0,
                    "{place}, {room}, day {day}: {minutes} min, expected {expected}"
                );
            }
        }
    }
    println!("largest error: {max_error:.0} min");
}

/// The map traces rays from the floor, and the study from the windows, through the rooms that doorways join.
#[test]
fn no_cell_of_a_floor_map_has_more_sun_than_its_room() {
    const MAX_SAMPLING_ERROR_HOURS: f64 = 0.35;
    let mut random = fastrand::Rng::with_seed(23);
    for template in alcove_floorplan::templates::list_templates() {
        let mut home = template.to_home();
        home.settings.north = random.f64() * 360.0;
        let (plan, day) = (Plan::from_home(&home), random.u16(1..=365));
        let model = SunModel::from_home(&home, &plan);
        for room in &plan.rooms {
            let hours = model.study_day(&[&room.id], day)[0].get_hours();
            let map = model.map_floor(&room.id, day, 300.0, 16).unwrap();
            let max_cell_hours = map.hours.into_iter().flatten().fold(0.0, f64::max);
            assert!(
                max_cell_hours <= hours + MAX_SAMPLING_ERROR_HOURS,
                "{}, {}: {max_cell_hours} > {hours}",
                template.id,
                room.id
            );
        }
    }
}

#[test]
fn report_and_tv_check_use_the_study() {
    let mut home = build_apartment();
    home.add_item(Item { at: Point(3900, 3200), angle: 90.0, bottom: 700, ..Item::new(Kind::Tv, "ground".into()) });
    let fixture = TestFixture::with_home(home);
    fixture.call_ok("update_home", json!({"place": "Paris", "north": 0}));
    let get_daylight =
        || fixture.call_ok("get_design_report", json!({"room": "living"}))["scores"]["daylight"].as_u64().unwrap();
    let has_glare = || {
        let conflicts = find_conflicts(&Layout::new(&fixture.get_home(), &fixture.get_plan()));
        conflicts.iter().any(|conflict| conflict.kind == ConflictKind::TvGlare)
    };
    let open = get_daylight();
    assert!(has_glare());
    edit_site(&fixture, json!({"action": "add_hedge", "side": "all", "distance_cm": 200, "height_cm": 900}));
    assert!(!has_glare());
    assert!(get_daylight() < open * 3 / 4, "{} against {open}", get_daylight());
}

#[test]
fn named_times_follow_the_sun() {
    let fixture = TestFixture::new();
    let _tab = fixture.open_tab();
    let get_hour = |time: &str, date: &str| {
        let result = fixture.call_ok("set_time_of_day", json!({"time": time, "date": date}));
        parse_hour(result["time"].as_str().unwrap()).unwrap()
    };
    assert_eq!(get_hour("dusk", "06-21"), 18.0);
    assert!((get_hour("sunrise", "06-21") + get_hour("sunset", "06-21") - 24.0).abs() < 0.02);

    // The expected times are those of the Python library astral 3.2.
    fixture.call_ok("update_home", json!({"place": "London"}));
    for (time, date, expected) in [
        ("sunrise", "06-21", "04:43"),
        ("at Sunset", "06-21", "21:21"),
        ("golden hour", "06-21", "20:28"),
        ("Golden-Hour", "12-21", "14:53"),
        ("sunset", "12-21", "15:53"),
    ] {
        let error_minutes = (get_hour(time, date) - parse_hour(expected).unwrap()).abs() * 60.0;
        assert!(error_minutes < 4.0, "{time} on {date}: {error_minutes} min");
    }
    assert!(get_hour("dusk", "06-21") > get_hour("sunset", "06-21"));

    fixture.call_ok("update_home", json!({"place": "69.65, 18.96"}));
    let polar_day = fixture.assert_call_fails("invalid", "set_time_of_day", json!({"time": "sunset", "date": "06-21"}));
    assert!(polar_day["detail"].as_str().unwrap().contains("occur on 06-21"), "{polar_day}");
}

/// The daylight at the desk of `home` under the sun of `sunlit`, and the hours of sun on its screen or in its user's eyes.
fn measure_desk_light(home: &Home, sunlit: &TestFixture, room: &str) -> (f64, f64) {
    let desk = home.items.values().find(|item| item.kind == Kind::Desk).expect("a desk");
    let (layout, front) = (Layout::new(&sunlit.get_home(), &sunlit.get_plan()), desk.get_front_direction());
    let [screen, eyes] = [0.0, f64::from(desk.size.depth) / 2.0]
        .map(|offset| layout.measure_sun_exposure(room, desk.at.to_vec2() + front * offset, front));
    (screen.daylight, screen.glare_hours + eyes.dazzle_hours)
}

#[test]
fn arranger_gives_the_desk_daylight_and_no_glare() {
    for (room, uses) in [
        ("bedroom", json!(["working"])),
        ("bedroom", json!(["sleeping", "working"])),
        ("living", json!(["tv", "working"])),
    ] {
        // Without a location the arranger ignores the sun, which shows that there is glare to avoid.
        let (input, baseline) = (json!({"room": room, "uses": uses}), TestFixture::new());
        baseline.call_ok("arrange_room", input.clone());
        let mut baseline_glare_hours = 0.0;
        for north in (0..360).step_by(45) {
            let fixture = TestFixture::new();
            fixture.call_ok("update_home", json!({"place": "Paris", "north": north}));
            fixture.call_ok("arrange_room", input.clone());
            let (daylight, glare_hours) = measure_desk_light(&fixture.get_home(), &fixture, room);
            assert!(daylight >= 0.2 && glare_hours == 0.0, "{uses}, north {north}: {daylight}, {glare_hours} h");
            baseline_glare_hours += measure_desk_light(&baseline.get_home(), &fixture, room).1;
        }
        assert!(baseline_glare_hours > 1.0, "{uses}: {baseline_glare_hours} h");
    }
}

#[test]
fn arranger_keeps_the_sun_off_the_tv() {
    for north in (0..360).step_by(60) {
        let fixture = TestFixture::new();
        fixture.call_ok("update_home", json!({"place": "Paris", "north": north}));
        fixture.call_ok("arrange_room", json!({"room": "living", "uses": ["tv"]}));
        let (home, plan) = (fixture.get_home(), fixture.get_plan());
        let tv = home.items.values().find(|item| item.kind == Kind::Tv).unwrap();
        let exposure =
            Layout::new(&home, &plan).measure_sun_exposure("living", tv.at.to_vec2(), tv.get_front_direction());
        assert_eq!(exposure.glare_hours, 0.0, "north {north}");
    }
}

#[test]
fn arranger_puts_a_balconys_table_at_its_sunny_end() {
    for (shaded_x_cm, is_east_sunny) in [(-700.0, true), (250.0, false)] {
        let fixture = TestFixture::new();
        let balcony =
            json!({"purpose": "balcony", "next_to": "living", "width_cm": 500, "depth_cm": 250, "side": "window-1"});
        fixture.call_as_user("create_room", balcony);
        let points = [(0.0, 720.0), (950.0, 720.0), (950.0, 1700.0), (0.0, 1700.0)]
            .map(|(x, y)| json!({"x_cm": shaded_x_cm + x, "y_cm": y}));
        edit_site(&fixture, json!({"action": "add_building", "points": points, "height_cm": 2000}));
        fixture.call_ok("arrange_room", json!({"room": "balcony", "furnish": true}));
        let home = fixture.get_home();
        let table = home.items.values().find(|item| item.kind == Kind::DiningTable).unwrap();
        assert_eq!(table.at.0 > 2500, is_east_sunny, "{:?}", table.at);
    }
}
