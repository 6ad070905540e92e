//! Dragging and turning.

use alcove_geometry::{
    checks,
    layout::{
        attachments::move_attachments,
        snap::{self, SnapSettings},
    },
    walls::add_room,
};
use alcove_scene::{Home, Item, Kind, Point, RoomType};
use glam::dvec2;

use crate::{
    furnishing::{build_item, build_layout, build_sized_item},
    structure::{build_rectangle, build_single_room_home},
};

#[test]
fn wall_snapping_overrides_the_grid() {
    let mut home = Home::new("Test");
    add_room(&mut home, "ground", "Living", RoomType::Living, &build_rectangle(75.0, 75.0, 6000.0, 4000.0)).unwrap();
    let sofa = build_sized_item(Kind::Sofa, 2000, 2000, [2000, 1030, 800]);
    let settings = SnapSettings { grid: Some(250.0), ..SnapSettings::default() };
    assert_eq!(
        snap::snap_translation(&build_layout(&home), "", &sofa, dvec2(2060.0, 660.0), settings).item.at,
        Point(2000, 590)
    );
}

#[test]
fn sofa_aligns_with_a_slanted_wall() {
    let mut home = Home::new("Test");
    let ring = [dvec2(0.0, 0.0), dvec2(4000.0, 300.0), dvec2(4000.0, 4000.0), dvec2(0.0, 4000.0)];
    add_room(&mut home, "ground", "Living", RoomType::Living, &ring).unwrap();
    let layout = build_layout(&home);
    let sofa = snap::snap_translation(
        &layout,
        "",
        &build_item(Kind::Sofa, 2000, 2000, 90.0),
        dvec2(1800.0, 650.0),
        SnapSettings::default(),
    )
    .item;
    assert!((sofa.angle - 4.29).abs() < 0.02, "{}", sofa.angle);
    assert!(checks::is_valid_pose(&layout, &layout.build_placed_item("sofa".into(), sofa)));
}

#[test]
fn rotation_snaps_to_an_angle_step_without_wall_overlap() {
    let layout = build_layout(&build_single_room_home(6000.0, 4000.0));
    let turned = snap::snap_rotation(
        &layout,
        &build_sized_item(Kind::Rug, 2500, 450, [2000, 900, 10]),
        43.0,
        SnapSettings::default(),
    )
    .item;
    assert_eq!((turned.angle, turned.at), (45.0, Point(2500, 450 + 575)));
}

#[test]
fn corner_constrains_both_axes() {
    let layout = build_layout(&build_single_room_home(6000.0, 4000.0));
    let snapped = snap::snap_translation(
        &layout,
        "",
        &build_item(Kind::Sofa, 3000, 470, 0.0),
        dvec2(900.0, 300.0),
        SnapSettings::default(),
    );
    assert_eq!((snapped.item.at, snapped.item.angle, snapped.guides.len()), (Point(1100, 470), 0.0, 2));
}

#[test]
fn items_attach_to_hosts_and_move_with_them() {
    let mut home = build_single_room_home(6000.0, 4000.0);
    let table = home.add_item(build_item(Kind::DiningTable, 3000, 2000, 0.0));
    let drag = |home: &Home, item: &Item, x, y| {
        snap::snap_translation(&build_layout(home), "", item, dvec2(x, y), SnapSettings::default()).item
    };

    let lamp = drag(&home, &build_item(Kind::TableLamp, 0, 0, 0.0), 3500.0, 2000.0);
    assert_eq!((lamp.bottom, lamp.host.as_ref()), (750, Some(&table)));
    assert_eq!(drag(&home, &lamp, 1000.0, 1000.0).bottom, 0);
    let picture = drag(&home, &build_item(Kind::Picture, 0, 0, 0.0), 5000.0, 2100.0);
    assert_eq!((picture.at, picture.angle), (Point(5985, 2100), 90.0));
    assert!(home.walls.contains(&picture.host.unwrap()));
    let chair = drag(&home, &build_item(Kind::Chair, 0, 0, 0.0), 2600.0, 2700.0);
    assert_eq!(chair.angle, 180.0);
    assert!(checks::is_valid_pose(&build_layout(&home), &build_layout(&home).build_placed_item("chair".into(), chair)));

    home.add_item(lamp);
    let carried = move_attachments(&build_layout(&home), &table, &build_item(Kind::DiningTable, 1000, 2000, 90.0));
    assert_eq!((carried[0].1.at, carried[0].1.angle), (Point(1000, 2500), 90.0));
}
