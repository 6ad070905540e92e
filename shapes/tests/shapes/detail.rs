use std::collections::HashMap;

use alcove_scene::{Colorway, Kind};
use alcove_shapes::{
    Mesh,
    furniture::{
        self,
        props::{Prop, add_prop},
    },
};
use glam::Vec3;

use crate::furniture::create_default_item;

#[test]
fn a_detailed_mesh_has_more_triangles_within_the_same_bounds() {
    for kind in [Kind::Sofa, Kind::Bed, Kind::Curtain, Kind::TableLamp, Kind::Pouf] {
        let item = create_default_item(kind);
        let (plain, detailed) = (furniture::build_mesh(&item), furniture::build_detailed_mesh(&item, false));
        assert!((plain.indices.len() * 3 / 2..120_000).contains(&detailed.indices.len()), "{kind:?}");
        for (expected, actual) in plain.compute_bounds().into_iter().zip(detailed.compute_bounds()) {
            assert!(expected.abs_diff_eq(actual, 0.006), "{kind:?}: {expected} {actual}");
        }
        assert!(detailed.vertices.iter().all(|vertex| vertex.normal.is_normalized()), "{kind:?}");
    }
}

#[test]
fn a_curtain_hangs_clear_of_a_window_sill() {
    const SILL_PROJECTION_M: f32 = 0.024;
    let item = create_default_item(Kind::Curtain);
    let wall_z = -item.size.depth as f32 / 2000.0;
    for mesh in [furniture::build_mesh(&item), furniture::build_detailed_mesh(&item, false)] {
        let mut below_pole = mesh.vertices.iter().filter(|it| it.position.y < item.size.height as f32 / 1000.0 - 0.05);
        assert!(below_pole.all(|vertex| vertex.position.z > wall_z + SILL_PROJECTION_M));
    }
}

#[test]
fn subdivision_rounds_a_closed_solid_without_cracks() {
    let mut rod = Mesh::default();
    rod.add_rod(Vec3::ZERO, Vec3::Y * 0.4, [0.2; 2], Colorway::default().main);
    rod.subdivide(0.15, 3);
    let mut edge_balance: HashMap<_, i32> = HashMap::new();
    for [a, b, c] in rod.triangles() {
        let [a, b, c] =
            [a, b, c].map(|vertex| (vertex.position * 1e4 + 0.3).floor().to_array().map(|part| part as i32));
        for (from, to) in [(a, b), (b, c), (c, a)] {
            *edge_balance.entry((from.min(to), from.max(to))).or_default() += if from < to { 1 } else { -1 };
        }
    }
    assert!(edge_balance.values().all(|balance| *balance == 0));
    let on_side = rod.vertices.iter().filter(|vertex| vertex.normal.y.abs() < 0.1);
    assert!(on_side.clone().count() > 100);
    assert!(on_side.into_iter().all(|vertex| (vertex.position.with_y(0.0).length() - 0.2).abs() < 0.002));
}

#[test]
fn props_stand_on_the_top_of_their_item() {
    for kind in [Kind::DiningTable, Kind::CoffeeTable, Kind::BedsideTable, Kind::Desk, Kind::Sideboard, Kind::Shelf] {
        let item = create_default_item(kind);
        let [min, max] = furniture::build_props(&item).compute_bounds().map(|corner| corner * 1000.0);
        assert!((min.y - item.size.height as f32).abs() < 3.0, "{kind:?}: {min}");
        assert!(max.x.max(-min.x) < item.size.width as f32 / 2.0 + 50.0, "{kind:?}: {min} {max}");
    }
    for prop in [Prop::Kettle, Prop::ChoppingBoards, Prop::Jars, Prop::Pan, Prop::Towels, Prop::FruitBowl] {
        let mut mesh = Mesh::default();
        add_prop(&mut mesh, prop, Vec3::Y);
        let [min, max] = mesh.compute_bounds();
        assert!(min.y == 1.0 && max.x - min.x < 0.32 && max.z - min.z < 0.26, "{prop:?}: {min} {max}");
    }
}
