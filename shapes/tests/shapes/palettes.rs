use alcove_scene::{Kind, RoomType};
use alcove_shapes::{furniture, list_colorways, palette};

use crate::furniture::create_default_item;

#[test]
fn every_kind_has_distinct_colorways() {
    for &kind in Kind::ALL {
        let all = list_colorways(kind);
        assert!(all.len() >= 3, "{kind:?}");
        let meshes: Vec<_> = all
            .iter()
            .map(|colorway| {
                furniture::build_mesh(&alcove_scene::Item { colorway: colorway.clone(), ..create_default_item(kind) })
            })
            .collect();
        for (index, colorway) in all.iter().enumerate() {
            assert!(all[..index].iter().all(|other| other.name != colorway.name), "{kind:?} {}", colorway.name);
            assert!(!meshes[..index].contains(&meshes[index]), "{kind:?} {}", colorway.name);
        }
    }
}

#[test]
fn designs_differ_and_style_index_wraps() {
    for &kind in Kind::ALL {
        let mesh = |style: usize| {
            let mut item = create_default_item(kind);
            item.shape.style = style as u8;
            furniture::build_mesh(&item)
        };
        let count = kind.list_designs().len();
        assert!((1..count).all(|style| (0..style).all(|other| mesh(style) != mesh(other))), "{kind:?}");
        assert!(mesh(count) == mesh(0), "{kind:?}");
    }
}

#[test]
fn palettes_are_distinct_and_found_by_name() {
    assert!(palette::ALL.len() >= 6);
    for (index, one) in palette::ALL.iter().enumerate() {
        assert_eq!(palette::find_palette(&one.name.to_uppercase()), Some(one));
        assert!(Kind::ALL.iter().all(|kind| list_colorways(*kind).contains(&one.get_colorway(*kind))));
        assert_ne!(one.get_floor_finish(RoomType::Bathroom), one.get_floor_finish(RoomType::Bedroom));
        assert!(palette::ALL[..index].iter().all(|other| other.list_swatches() != one.list_swatches()));
    }
}
