use alcove_render::{Daylight, SolarTime, materials};
use alcove_scene::{Home, Kind, Material};
use glam::DVec2;

use crate::flat;

fn compute_daylight(latitude: f64, north: f64, day: u16, hour: f64) -> Daylight {
    let mut settings = Home::new("").settings;
    (settings.latitude, settings.north) = (latitude, north);
    Daylight::from_time(SolarTime { hour, day }, &settings)
}

#[test]
fn noon_sun_position_matches_reference_values() {
    // London at both solstices, and Sydney in June, when the sun is to the north.
    for (latitude, day, height, southward) in [(51.5, 172, 61.9, 1.0), (51.5, 355, 15.1, 1.0), (-33.9, 172, 32.7, -1.0)]
    {
        let sun = compute_daylight(latitude, 0.0, day, 12.0).direction;
        assert!((sun.z.asin().to_degrees() - height).abs() < 0.3);
        assert!(sun.truncate().normalize().distance(DVec2::Y * southward) < 1e-6);
    }
}

#[test]
fn sunrise_direction_depends_on_north_setting() {
    assert!(compute_daylight(48.0, 0.0, 81, 6.0).direction.x > 0.99);
    // With north to the right of the plan, east is down it.
    assert!(compute_daylight(48.0, 90.0, 81, 6.0).direction.y > 0.99);
}

#[test]
fn lamps_turn_on_after_sunset() {
    let (noon, night, midnight_sun) = (
        compute_daylight(48.0, 0.0, 265, 12.0),
        compute_daylight(48.0, 0.0, 265, 21.0),
        compute_daylight(80.0, 0.0, 172, 0.0),
    );
    assert_eq!((noon.lamps, night.lamps, midnight_sun.lamps), (0.0, 1.0, 0.0));
    assert!(noon.sun.x > 1.0 && night.sun.x == 0.0);
}

#[test]
fn lamp_affects_only_its_zone() {
    let zones = |home: &Home| {
        flat::create_model(home, &flat::create_camera(home, 0.0))
            .compute_lights(0, &compute_daylight(48.0, 0.0, 265, 21.0))
            .unwrap()
            .0
    };
    let mut home = flat::create_home();
    let before = zones(&home);
    flat::add_item(&mut home, Kind::FloorLamp, 4750, 1000);
    for (before, after) in before.iter().zip(zones(&home)) {
        let has_lamp = after.lights.iter().any(|light| (light.position.x, light.position.z) == (4.75, 1.0));
        assert_eq!(has_lamp, after.rooms == ["living"]);
        assert_eq!(*before == after, !has_lamp);
    }
}

#[test]
fn every_material_has_a_distinct_texture_row() {
    let table = materials::pack_materials();
    assert_eq!(table.len(), 2 * <Material as alcove_scene::VariantArray>::VARIANTS.len());
    let response = |material: Material| table[material as usize * 2 + 1];
    assert_eq!((response(Material::Mirror)[1], response(Material::Lampshade)[3]), (1.0, 1.0));
}
