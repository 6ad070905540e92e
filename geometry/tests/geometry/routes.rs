//! Route widths against an independent method, and routes through a home.

use alcove_geometry::{
    Layout, checks, routes,
    walls::{add_room, insert_wall, normalize_structure},
};
use alcove_scene::{Home, Item, Kind, Level, OpeningKind, RoomType, ShapeForm, Size, WallKind, normalize_angle};
use geo::{
    BooleanOps, Buffer, Contains, Distance, Euclidean, MultiPolygon, Polygon,
    algorithm::buffer::{BufferStyle, LineJoin},
};
use glam::{DVec2, dvec2};

use crate::{
    furnishing::{add_ground_opening, build_item, build_layout, list_conflict_details},
    structure::{build_rectangle, build_single_room_home},
};

/// An L-shaped room with two doors, a window and random furniture, under one rigid transform.
pub fn generate_home(seed: u64, count: usize, degrees: f64, shift: DVec2) -> Home {
    let mut random = fastrand::Rng::with_seed(seed);
    let place = |x: f64, y: f64| DVec2::from_angle(degrees.to_radians()).rotate(dvec2(x, y)) + shift;
    let ring = [(0., 0.), (7000., 0.), (7000., 3500.), (4200., 3500.), (4200., 6000.), (0., 6000.)];
    let mut home = Home::new("Test");
    home.settings.north = degrees;
    add_room(&mut home, "ground", "Living", RoomType::Living, &ring.map(|(x, y)| place(x, y))).unwrap();
    for (kind, x, y) in
        [(OpeningKind::Door, 6950., 1500.), (OpeningKind::Door, 1500., 5950.), (OpeningKind::Window, 2500., 50.)]
    {
        add_ground_opening(&mut home, kind, place(x, y).x, place(x, y).y, 900);
    }
    let kinds =
        [Kind::Sofa, Kind::Wardrobe, Kind::Chest, Kind::Armchair, Kind::Desk, Kind::Plant, Kind::Bed, Kind::Chair];
    for _ in 0..count {
        let y = 400.0 + random.f64() * 5200.0;
        let at = place(400.0 + random.f64() * if y < 3500.0 { 6200.0 } else { 3400.0 }, y);
        let angle = normalize_angle(
            degrees + if random.bool() { random.f64() * 360.0 } else { f64::from(random.u8(0..4)) * 90.0 },
        );
        let mut item = Item { at: at.into(), ..build_item(random.choice(kinds).unwrap(), 0, 0, angle) };
        match item.kind {
            Kind::Plant => item.shape.form = ShapeForm::Round,
            Kind::Sofa if random.bool() => {
                (item.shape.form, item.size) = (ShapeForm::ChaiseLeft, Size::new(2200, 1500, 800))
            }
            _ => {}
        }
        home.add_item(item);
    }
    home
}

fn compute_free_floor(layout: &Layout) -> MultiPolygon {
    let polygon = |ring: &[DVec2]| Polygon::new(ring.iter().map(|point| (point.x, point.y)).collect(), Vec::new());
    let room = MultiPolygon::from(polygon(&layout.plan().rooms[0].outer));
    layout.iter_items().fold(room, |floor, placed| floor.difference(&polygon(&placed.outline)))
}

#[test]
fn route_widths_match_floor_erosion() {
    let mut compared = 0;
    for seed in 0..60 {
        let mut home = generate_home(seed, 3 + seed as usize % 8, 0.0, DVec2::ZERO);
        home.openings = Default::default();
        let (layout, ends) = (build_layout(&home), [dvec2(6100.3, 900.7), dvec2(900.1, 5100.9)]);
        let (floor, points) = (compute_free_floor(&layout), ends.map(|end| geo::Point::new(end.x, end.y)));
        let rings = || floor.iter().flat_map(|part| part.interiors().iter().chain([part.exterior()]));
        let clearance =
            |point: &geo::Point| rings().map(|ring| Euclidean.distance(point, ring)).fold(f64::MAX, f64::min);
        let width = routes::find_bottleneck(&layout, "living", ends[0], ends[1]).unwrap().gap.distance;
        if points.iter().any(|point| !floor.contains(point) || 2.0 * clearance(point) < width + 5.0) {
            continue;
        }
        let passes = |walker: f64| {
            let eroded = floor.buffer_with_style(BufferStyle::new(-walker / 2.0).line_join(LineJoin::Round(0.04)));
            eroded.iter().any(|part| points.iter().all(|point| part.contains(point)))
        };
        assert!(!passes(width + 1.0) && (width < 2.0 || passes(width - 1.0)), "seed {seed}: {width}");
        compared += 1;
    }
    assert!(compared >= 12, "only {compared} scenes were decided by a gap");
}

#[test]
fn results_are_invariant_under_rigid_transforms() {
    let mut compared = 0;
    for seed in 0..40 {
        let results = |degrees: f64, shift: DVec2| {
            let layout = build_layout(&generate_home(seed, 4, degrees, shift));
            let conflicts =
                checks::find_conflicts(&layout).into_iter().map(|conflict| (conflict.key, conflict.shortfall));
            let widths =
                routes::find_routes(&layout).into_iter().map(|route| (route.to.to_string(), route.get_width()));
            conflicts.chain(widths).collect::<Vec<_>>()
        };
        let (plain, turned) = (results(0.0, DVec2::ZERO), results(7.0 + seed as f64 * 8.3, dvec2(-91_234.0, 40_321.0)));
        let same = |a: &(String, f64), b: &(String, f64)| a.0 == b.0 && (a.1 - b.1).abs() <= 2.0;
        assert!(
            plain.len() == turned.len() && plain.iter().zip(&turned).all(|(a, b)| same(a, b)),
            "{seed}\n{plain:?}\n{turned:?}"
        );
        compared += plain.len();
    }
    assert!(compared > 200);
}

#[test]
fn route_reports_and_passes_through_its_bottleneck() {
    let mut home = build_single_room_home(2000.0, 5000.0);
    add_room(&mut home, "ground", "Bedroom", RoomType::Bedroom, &build_rectangle(0.0, 5120.0, 3000.0, 3500.0)).unwrap();
    let entrance = add_ground_opening(&mut home, OpeningKind::Door, 1000.0, 50.0, 900);
    home.openings.get_mut(&entrance).unwrap().entrance = true;
    add_ground_opening(&mut home, OpeningKind::Door, 1000.0, 5150.0, 800);
    let bed = home.add_item(build_item(Kind::Bed, 1900, 7560, 180.0));
    let to_bed =
        |home: &Home| routes::find_routes(&build_layout(home)).into_iter().find(|route| route.to == bed).unwrap();
    assert_eq!(to_bed(&home).get_width().round(), 800.0);

    let sofa = home.add_item(build_item(Kind::Sofa, 470, 2500, 270.0));
    let plant = home.add_item(build_item(Kind::Plant, 1725, 2500, 0.0));
    let route = to_bed(&home);
    assert_eq!((route.get_width().round(), route.bottleneck.clone().unwrap().obstacle_ids), (510.0, [sofa, plant]));
    let lines = routes::trace_routes(&build_layout(&home), [&route]);
    assert!(lines.len() == 2 && lines.iter().any(|line| line.points.contains(&dvec2(1195.0, 2500.0))));
    assert_eq!(
        list_conflict_details(&home, checks::Severity::Warning),
        [
            "The way from the front door to the bedroom door narrows to 51 cm between the sofa and the plant; 60 cm is needed."
        ]
    );
}

#[test]
fn routes_traverse_dividers_and_stairs() {
    let mut home = build_single_room_home(6000.0, 5000.0);
    let before = home.clone();
    insert_wall(&mut home, &"ground".into(), [dvec2(4000.0, -60.0), dvec2(4000.0, 5060.0)], WallKind::Divider, [0, 0]);
    normalize_structure(&before, &mut home);
    add_ground_opening(&mut home, OpeningKind::Door, 1000.0, 50.0, 900);
    home.levels.insert("upper".into(), Level::new("Upstairs", 2750, 2500));
    add_room(&mut home, "upper", "Loft", RoomType::Bedroom, &build_rectangle(0.0, 0.0, 6000.0, 5000.0)).unwrap();
    let bed = home.add_item(Item { level: "upper".into(), ..build_item(Kind::Bed, 1500, 1060, 0.0) });
    let reached =
        |home: &Home| routes::find_routes(&build_layout(home)).into_iter().map(|route| route.to).collect::<Vec<_>>();
    assert_eq!(reached(&home).len(), 2, "both halves of the ground floor");
    home.add_item(build_item(Kind::Stairs, 5500, 2500, 0.0));
    assert!(reached(&home).contains(&bed) && reached(&home).contains(&"loft".into()));

    home.add_item(Item { level: "upper".into(), ..build_item(Kind::Bench, 4600, 2500, 0.0) });
    assert_eq!(
        list_conflict_details(&home, checks::Severity::Warning),
        ["The bench stands 12.5 cm over the stairwell."]
    );
}

#[test]
fn adjacent_doors_are_both_passable() {
    let mut home = build_single_room_home(4000.0, 3000.0);
    for (x, width) in [(450.0, 900), (1900.0, 2000), (3450.0, 1100)] {
        add_ground_opening(&mut home, OpeningKind::SlidingDoor, x, 50.0, width);
    }
    assert_eq!(list_conflict_details(&home, checks::Severity::Hint), [""; 0]);
}
