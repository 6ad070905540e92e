use std::f64::consts::FRAC_PI_2;

use alcove_geometry::{Plan, primitives::polygon::compute_signed_area, walls};
use alcove_scene::{Home, Kind, OpeningKind, Point, RoomType, ShapeForm, Units};
use alcove_shapes::plan::{self, Drawing, DrawingLayer, DrawingPrimitive, PathPrimitive, TextPrimitive};
use glam::DVec2;

use crate::furniture::{FORMS, create_default_item, create_random_item};

/// One room of 4000 by 3000, turned about the origin, with an 800 door and a 1200 window.
pub fn create_home(degrees: f64) -> Home {
    let turned = |at: (f64, f64)| DVec2::from_angle(degrees.to_radians()).rotate(at.into());
    let mut home = Home::new("Room");
    let corners = [(0.0, 0.0), (4000.0, 0.0), (4000.0, 3000.0), (0.0, 3000.0)].map(turned);
    walls::add_room(&mut home, "ground", "Study", RoomType::Office, &corners).unwrap();
    walls::add_opening(&mut home, "ground", OpeningKind::Door, turned((1000.0, 2990.0)), 800).unwrap();
    walls::add_opening(&mut home, "ground", OpeningKind::Window, turned((2000.0, 10.0)), 1200).unwrap();
    home
}

fn draw_ground_level(home: &Home) -> Drawing {
    plan::draw_level(home, &Plan::from_home(home), "ground")
}

fn filter_paths(drawing: &Drawing, expected: DrawingLayer) -> impl Iterator<Item = &PathPrimitive> {
    drawing.primitives.iter().filter_map(move |mark| match mark {
        (layer, DrawingPrimitive::PathPrimitive(path)) if *layer == expected => Some(path),
        _ => None,
    })
}

fn filter_texts(drawing: &Drawing, expected: DrawingLayer) -> impl Iterator<Item = &TextPrimitive> {
    drawing.primitives.iter().filter_map(move |mark| match mark {
        (layer, DrawingPrimitive::TextPrimitive(text)) if *layer == expected => Some(text),
        _ => None,
    })
}

#[test]
fn symbol_bounds_match_footprint() {
    let mut rng = fastrand::Rng::with_seed(5);
    for &kind in Kind::ALL {
        for form in FORMS.into_iter().chain([ShapeForm::Straight; 8]) {
            let item = create_random_item(kind, form, &mut rng);
            let half = DVec2::new(item.size.width.into(), item.size.depth.into()) / 2.0;
            let bounds = plan::draw_item(&item).compute_bounds();
            let reach = bounds.max.max(-bounds.min);
            assert!(
                reach.cmple(half * 1.02 + 1.0).all() && reach.max_element() >= half.min_element() * 0.95,
                "{item:?}: {bounds:?}"
            );
        }
    }
}

#[test]
fn walls_are_split_at_openings_and_a_door_has_a_complete_swing_arc() {
    for degrees in [0.0, 17.0, 135.0] {
        let home = create_home(degrees);
        let (plan, drawing) = (Plan::from_home(&home), draw_ground_level(&home));
        let whole: f64 = plan.walls.iter().map(|wall| compute_signed_area(&wall.polygon)).sum();
        let holes: f64 = plan.openings.iter().map(|opening| opening.get_width() * opening.thickness).sum();
        let piers = filter_paths(&drawing, DrawingLayer::Walls).flat_map(|path| &path.contours);
        let area: f64 =
            piers.map(|pier| compute_signed_area(&pier.vertices.iter().map(|node| node.at).collect::<Vec<_>>())).sum();
        assert!((area - (whole - holes)).abs() < 100.0, "{degrees}: {area} of {whole} less {holes}");

        let mut edges = filter_paths(&drawing, DrawingLayer::Doors)
            .flat_map(|path| &path.contours)
            .flat_map(|contour| contour.edges());
        let (from, to) = edges.find(|(from, _)| from.sweep_angle != 0.0).unwrap();
        let leaf = plan.get_opening("door-1").unwrap().leaves[0];
        assert!(
            (from.sweep_angle.abs() - FRAC_PI_2).abs() < 1e-6
                && from.compute_arc_center(to).distance(leaf.hinge) < 0.01
        );
        assert!(filter_paths(&drawing, DrawingLayer::Windows).count() > 0);
    }
}

#[test]
fn dimensions_measure_inner_faces_in_home_units() {
    for degrees in [0.0, 17.0, -40.0] {
        let mut home = create_home(degrees);
        let drawing = draw_ground_level(&home);
        let names: Vec<&str> = filter_texts(&drawing, DrawingLayer::Names).map(|text| &*text.content).collect();
        assert_eq!(names, ["Study", "12.0 m²", "400 × 300 cm"]);
        let count = |content: &str| {
            filter_texts(&drawing, DrawingLayer::Dimensions).filter(|text| text.content == content).count()
        };
        assert_eq!((count("400 cm"), count("300 cm")), (2, 2));
        assert!(
            filter_texts(&drawing, DrawingLayer::Dimensions).all(|text| (-90.1..90.0).contains(&text.angle)),
            "a figure is upside down"
        );

        home.settings.units = Units::Imperial;
        assert!(
            filter_texts(&draw_ground_level(&home), DrawingLayer::Dimensions).any(|text| text.content == "13' 1 1/2\"")
        );
    }
}

#[test]
fn room_label_does_not_overlap_furniture() {
    let mut home = create_home(0.0);
    home.add_item(alcove_scene::Item { at: Point(1700, 1100), ..create_default_item(Kind::Bed) });
    let drawing = draw_ground_level(&home);
    assert!(filter_texts(&drawing, DrawingLayer::Names).all(|text| text.at.x > 2850.0 || text.at.y > 2200.0));
}

#[test]
fn room_name_is_escaped_in_svg() {
    let mut home = create_home(0.0);
    home.rooms.get_mut("study").unwrap().name = "<b a=\"1\">&\u{1}</b>".into();
    assert!(draw_ground_level(&home).to_svg().contains(">&lt;b a=&quot;1&quot;&gt;&amp; &lt;/b&gt;</text>"));
}
