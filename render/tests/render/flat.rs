//! A small flat of known measurements.

use std::sync::Arc;

use alcove_geometry::{Plan, walls};
use alcove_render::{Camera, RenderModel, Scene};
use alcove_scene::{Home, Id, Item, Kind, OpeningKind, Point, RoomType};
use glam::DVec2;

/// `living` is 500 by 400 cm with its inside corner at the origin, and `bedroom`, east of it, is 340 by 400. The
/// entrance is to the west, a door joins the rooms at y = 330 cm, and each room has a window to the south.
pub fn create_home() -> Home {
    let mut home = Home::new("Flat");
    for (name, purpose, x, width) in
        [("Living", RoomType::Living, 0.0, 5000.0), ("Bedroom", RoomType::Bedroom, 5120.0, 3400.0)]
    {
        let corners = [(x, 0.0), (x + width, 0.0), (x + width, 4000.0), (x, 4000.0)].map(DVec2::from);
        walls::add_room(&mut home, "ground", name, purpose, &corners).unwrap();
    }
    let mut open = |kind, x, y, width| walls::add_opening(&mut home, "ground", kind, DVec2::new(x, y), width).unwrap();
    let entrance = open(OpeningKind::Door, 0.0, 3300.0, 900);
    open(OpeningKind::Door, 5120.0, 3300.0, 800);
    open(OpeningKind::Window, 2500.0, 4000.0, 1600);
    open(OpeningKind::Window, 7000.0, 4000.0, 1200);
    home.openings.get_mut(&entrance).unwrap().entrance = true;
    home
}

pub fn add_item(home: &mut Home, kind: Kind, x: i32, y: i32) -> Id {
    home.add_item(Item { at: Point(x, y), ..Item::new(kind, "ground".into()) })
}

pub fn create_scene(home: &Home) -> Scene {
    Scene::new(Arc::new(home.clone()), Arc::new(Plan::from_home(home)), "ground".into())
}

/// The whole flat, from a side in degrees clockwise from the south.
pub fn create_camera(home: &Home, side: f64) -> Camera {
    Camera { yaw: side.to_radians(), ..Camera::default() }
        .fit_to_points(&create_scene(home).collect_level_points(), 0.95)
}

pub fn create_model(home: &Home, camera: &Camera) -> RenderModel {
    let mut model = RenderModel::default();
    model.set_scene(create_scene(home), true);
    model.advance(camera, 10.0);
    model
}
