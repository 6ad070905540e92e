use alcove_render::{HighlightKind, RenderModel, SceneChange, WallCutawayState};
use alcove_scene::{Id, Kind, Material, Point, SurfaceFinish};
use alcove_shapes::{Mesh, building::cutaway::CUT_HEIGHT_MM};
use glam::{DVec2, Vec3};

use crate::flat;

#[test]
fn cutaway_updates_on_camera_rotation() {
    let home = flat::create_home();
    let (scene, mut cutaway) = (flat::create_scene(&home), WallCutawayState::default());
    let wall = |side: &str| {
        scene.plan.get_room("living").unwrap().runs.iter().find(|run| run.name == side).unwrap().walls[0].clone()
    };
    let cuts = |cutaway: &WallCutawayState| ["south", "north"].map(|side| cutaway.get_cut_height(&wall(side)));
    cutaway.advance(&scene, &flat::create_camera(&home, 10.0), 0.0);
    assert_eq!(cuts(&cutaway), [Some(CUT_HEIGHT_MM), None]);

    let behind = flat::create_camera(&home, 190.0);
    assert!(cutaway.advance(&scene, &behind, 0.1));
    assert!(cuts(&cutaway).iter().all(|cut| cut.is_some_and(|height| height > CUT_HEIGHT_MM)), "both are on their way");
    cutaway.advance(&scene, &behind, 1.0);
    assert_eq!(cuts(&cutaway), [None, Some(CUT_HEIGHT_MM)]);
    assert!(!cutaway.advance(&scene, &behind, 1.0));

    cutaway.advance(&scene, &behind.to_first_person(DVec2::splat(2000.0), DVec2::X), 1.0);
    assert_eq!(cuts(&cutaway), [None, None]);
}

#[test]
fn picking_returns_the_visible_record() {
    let mut home = flat::create_home();
    flat::add_item(&mut home, Kind::Rug, 2500, 2000);
    let table = flat::add_item(&mut home, Kind::CoffeeTable, 2500, 2000);
    home.items.get_mut(&table).unwrap().angle = 60.0;
    flat::add_item(&mut home, Kind::Picture, 2500, 15);
    let pick = |side, x, y, height| {
        let camera = flat::create_camera(&home, side);
        flat::create_model(&home, &camera)
            .pick_record(&camera, camera.to_screen(DVec2::new(x, y), height).unwrap())
            .unwrap_or_default()
    };
    assert_eq!(pick(20.0, 2700.0, 2350.0, 400.0), table);
    assert_eq!(pick(20.0, 1500.0, 2700.0, 10.0), "rug-1");
    assert_eq!(pick(20.0, 7000.0, 3200.0, 0.0), "bedroom", "over the dropped wall");
    assert_eq!(pick(20.0, 2500.0, 30.0, 1500.0), "picture-1");
    assert_ne!(pick(200.0, 2500.0, 30.0, 1500.0), "picture-1", "it went with its wall");
    assert!(home.walls.contains(&pick(20.0, 1000.0, 0.0, 1500.0)));
    assert_eq!(pick(20.0, 2500.0, 6000.0, 0.0), Id::default());
}

#[test]
fn edit_rebuilds_only_changed_meshes() {
    let mut home = flat::create_home();
    let sofa = flat::add_item(&mut home, Kind::Sofa, 2500, 500);
    for index in 0..40 {
        flat::add_item(&mut home, Kind::Chair, 300 + index * 100, 2000);
    }
    let mut model = flat::create_model(&home, &flat::create_camera(&home, 20.0));
    let work = |model: &RenderModel| {
        (model.get_built_mesh_count(), model.get_furniture_group(0).revision, model.get_building_group(0).revision)
    };
    assert_eq!(work(&model), (2, 1, 1));
    assert_eq!(model.set_scene(flat::create_scene(&home), true), SceneChange::None);

    let mut selected = flat::create_scene(&home);
    selected.highlights.push((sofa.clone(), HighlightKind::Selected));
    assert_eq!(model.set_scene(selected, true), SceneChange::Tints);
    home.items.get_mut(&sofa).unwrap().at = Point(2000, 500);
    assert_eq!(model.set_scene(flat::create_scene(&home), true), SceneChange::Shapes);
    assert_eq!(work(&model), (2, 1, 1));

    home.items.get_mut(&sofa).unwrap().size.width = 1800;
    model.set_scene(flat::create_scene(&home), true);
    assert_eq!(work(&model), (3, 2, 1));
    home.rooms.get_mut("living").unwrap().floor.material = Material::Tile;
    model.set_scene(flat::create_scene(&home), true);
    assert_eq!(work(&model), (3, 2, 2));
}

#[test]
fn moved_item_animates_unless_dragged() {
    let mut home = flat::create_home();
    let (sofa, camera) = (flat::add_item(&mut home, Kind::Sofa, 2000, 500), flat::create_camera(&home, 20.0));
    let mut model = flat::create_model(&home, &camera);
    let after = |model: &mut RenderModel, seconds| {
        (model.advance(&camera, seconds), model.get_furniture_group(0).poses[0].position.x)
    };
    home.items.get_mut(&sofa).unwrap().at = Point(3000, 500);
    model.set_scene(flat::create_scene(&home), true);
    assert!((2.1..2.9).contains(&after(&mut model, 0.2).1));
    assert_eq!([after(&mut model, 1.0), after(&mut model, 1.0)], [(true, 3.0), (false, 3.0)]);

    let mut dragged = flat::create_scene(&home);
    let mut item = home.items.get(&sofa).unwrap().clone();
    item.at = Point(1500, 500);
    dragged.moved.push((sofa, item));
    model.set_scene(dragged, true);
    assert_eq!(after(&mut model, 0.0), (false, 1.5));
}

#[test]
fn product_model_scales_to_item_size() {
    let mut home = flat::create_home();
    let sofa = flat::add_item(&mut home, Kind::Sofa, 2000, 500);
    home.items.get_mut(&sofa).unwrap().shape.model = Some("abc".into());
    let mut model = flat::create_model(&home, &flat::create_camera(&home, 20.0));

    let mut mesh = Mesh::default();
    mesh.add_cuboid(Vec3::splat(3.0), Vec3::splat(7.0), SurfaceFinish::new(Material::Paint, 0x808080));
    let stored = alcove_shapes::textured::TexturedMesh::from(mesh);
    model.add_model("abc".into(), alcove_render::create_model_builder(stored, |_| None));
    let positions = &model.get_furniture_group(0).batch.positions;
    let highest = positions.iter().fold(Vec3::MIN, |high, position| high.max((*position).into()));
    assert_eq!(positions.len(), 24);
    assert!(highest.distance(Vec3::new(1.1, 0.82, 0.47)) < 1e-4);
}

#[test]
fn a_large_model_has_a_coarse_mesh_of_the_same_height() {
    let mut mesh = Mesh::default();
    let profile = Vec::from_iter((0..=100).map(|row| (row as f32 * 0.0314).sin_cos()).map(|(sin, cos)| [sin, -cos]));
    mesh.add_lathe(Vec3::ZERO, &profile, 120, SurfaceFinish::new(Material::Paint, 0x808080));
    let batch = alcove_render::create_model_builder(mesh.into(), |_| None)(alcove_scene::Size::new(800, 800, 800));
    assert!(batch.opaque.len() > 60_000 && (900..=9000).contains(&batch.coarse.len()), "{}", batch.coarse.len());
    let height = batch.coarse.iter().map(|index| batch.positions[*index as usize][1]).fold(0.0, f32::max);
    assert!((height - 0.8).abs() < 0.03, "{height}");
}

#[test]
fn comparison_has_a_building_and_items_for_each_side() {
    let mut before = flat::create_home();
    flat::add_item(&mut before, Kind::Fridge, 400, 400);
    let mut after = before.clone();
    flat::add_item(&mut after, Kind::Sofa, 2000, 500);
    after.openings.retain(|_, _| false);
    let (mut scene, mut model) = (flat::create_scene(&after), RenderModel::default());
    scene.compare = Some([&before, &after].map(flat::create_scene).map(|scene| (scene.home, scene.plan)));
    model.set_scene(scene, true);
    model.advance(&flat::create_camera(&after, 20.0), 0.0);
    assert!(model.get_building_group(0).poses.len() > model.get_building_group(1).poses.len());
    assert_eq!([0, 1].map(|side| model.get_furniture_group(side).poses.len()), [1, 2]);
}

#[test]
fn an_item_is_in_view_only_inside_the_frustum() {
    let mut home = flat::create_home();
    let sofa = flat::add_item(&mut home, Kind::Sofa, 2000, 500);
    let (sofa, camera) = (home.items.get(&sofa).unwrap(), flat::create_camera(&home, 20.0));
    assert!(camera.is_item_in_view(sofa));
    let is_seen_facing = |x, y| camera.to_first_person([2000.0, 3500.0].into(), [x, y].into()).is_item_in_view(sofa);
    assert_eq!([is_seen_facing(0.0, -1.0), is_seen_facing(0.0, 1.0)], [true, false]);
}
