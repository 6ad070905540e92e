//! The mesh of a fitted cupboard.

use alcove_scene::{Item, Kind, Material, Size, StorageDoors, StorageSlope};
use alcove_shapes::furniture::build_mesh;
use glam::Vec3Swizzles;

use crate::furniture::create_default_item;

#[test]
fn no_part_of_a_cupboard_rises_through_its_slope() {
    for (rise_right, rise_forward, doors) in
        [(500, 0, StorageDoors::Hinged), (-500, 0, StorageDoors::None), (0, 900, StorageDoors::Sliding)]
    {
        let mut item = Item { size: Size::new(3000, 600, 2400), ..create_default_item(Kind::BuiltInWardrobe) };
        item.shape.storage.slopes = vec![StorageSlope { height: 2000, rise_right, rise_forward }];
        item.shape.storage.doors = doors;
        for vertex in build_mesh(&item).vertices {
            let top = item.get_height_at(vertex.position.xz().as_dvec2() * 1000.0);
            assert!(f64::from(vertex.position.y) * 1000.0 <= top + 1.0, "{doors:?}: {}", vertex.position);
        }
    }
}

#[test]
fn open_cupboard_has_its_doors_out_and_its_clothes_on_show() {
    let mut item = create_default_item(Kind::BuiltInWardrobe);
    let has_clothes = |item: &Item| build_mesh(item).vertices.iter().any(|it| it.finish.material == Material::Linen);
    assert!(!has_clothes(&item));
    item.shape.storage.open = true;
    let [min, max] = build_mesh(&item).compute_bounds();
    assert!(has_clothes(&item) && (0.7..0.8).contains(&max.z) && min.z >= -0.301, "{min} to {max}");
}
