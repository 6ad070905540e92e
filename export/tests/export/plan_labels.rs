//! The stairwells, dimension chains and labels of a plan.

use alcove_floorplan::templates;
use alcove_geometry::{Plan, primitives::polygon::Bounds, walls};
use alcove_scene::{Home, Kind, RoomType};
use alcove_shapes::plan::{
    DrawingLayer, DrawingPrimitive, TextPrimitive, draw_building, draw_labels, list_dimension_chains,
};
use glam::DVec2;

fn add_room(home: &mut Home, name: &str, corners: &[(f64, f64)], degrees: f64) {
    let turn = DVec2::from_angle(degrees.to_radians());
    let ring: Vec<_> = corners.iter().map(|corner| turn.rotate(DVec2::from(*corner))).collect();
    walls::add_room(home, "ground", name, RoomType::Unknown, &ring).unwrap();
}

#[test]
fn an_upper_floor_shows_the_stairs_that_reach_it() {
    let house = templates::find_template("house").unwrap().to_home();
    let stairs = house.items.values().find(|item| item.kind == Kind::Stairs).unwrap();
    let upper_level = house.levels.iter_ids().find(|level| **level != stairs.level).unwrap();
    let mut drawing = draw_building(&house, &Plan::from_home(&house), upper_level);
    drawing.primitives.retain(|(layer, _)| *layer == DrawingLayer::Fixtures);
    assert!(drawing.compute_bounds().get_center().distance(stairs.at.to_vec2()) < 50.0);
}

#[test]
fn chains_are_square_to_the_sheet_and_measure_along_the_walls() {
    let mut home = Home::new("Survey");
    add_room(&mut home, "Hall", &[(0.0, 0.0), (9000.0, 0.0), (9000.0, 6000.0), (0.0, 6000.0)], 0.8);
    let plan = Plan::from_home(&home);
    let chains = list_dimension_chains(&plan, "ground", 100.0);
    assert_eq!(
        chains.iter().map(|it| it.outward).collect::<Vec<_>>(),
        [DVec2::NEG_Y, DVec2::NEG_X, DVec2::Y, DVec2::X]
    );
    let walls_mm = f64::from(2 * walls::DEFAULT_WALL_THICKNESS_MM);
    for (chain, expected) in chains.iter().zip([9000.0, 6000.0].into_iter().cycle()) {
        let [inside, overall] = [chain.runs[0].1, chain.overall].map(|[from, to]| to - from);
        assert!((inside - expected).abs() < 2.0 && (overall - expected - walls_mm).abs() < 3.0, "{inside} {overall}");
    }
}

#[test]
fn no_two_labels_overlap_in_small_rooms() {
    for side in [1100.0, 1300.0, 1600.0] {
        let mut home = Home::new("Small rooms");
        let notched =
            [(0.0, 0.0), (side, 0.0), (side, side), (200.0, side), (200.0, 1400.0 + side), (0.0, 1400.0 + side)];
        add_room(&mut home, "Guest bathroom", &notched, 0.0);
        for (x, y) in [(-3000.0, -3000.0), (9000.0, 9000.0)] {
            add_room(&mut home, "Far", &[(x, y), (x + 2000.0, y), (x + 2000.0, y + 2000.0), (x, y + 2000.0)], 0.0);
        }
        let to_bounds = |text: &TextPrimitive| {
            let (half, along) =
                (TextPrimitive::estimate_width(&text.content) / 2.0, DVec2::from_angle(text.angle.to_radians()));
            Bounds::from_points(
                [DVec2::new(-half, -0.7), DVec2::X * half].map(|at| text.at + along.rotate(at * text.size)),
            )
        };
        let drawing = draw_labels(&home, &Plan::from_home(&home), "ground");
        let labels = drawing.primitives.iter().filter_map(|(_, primitive)| match primitive {
            DrawingPrimitive::TextPrimitive(text) => Some((&text.content, to_bounds(text))),
            DrawingPrimitive::PathPrimitive(_) => None,
        });
        let labels: Vec<_> = labels.collect();
        for (index, (text, bounds)) in labels.iter().enumerate() {
            assert!(labels[..index].iter().all(|(_, other)| !other.is_near(bounds, 0.0)), "{side}: {text}");
        }
    }
}
