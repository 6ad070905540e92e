use alcove_geometry::{Plan, sun::SolarTime, walls};
use alcove_pathtracer::{Camera, Daylight, PhotoScene, Projection, RenderSettings, Renderer, SceneObject, SceneSource};
use alcove_scene::{Home, Item, Kind, Material, OpeningKind, Point, RoomType, SurfaceFinish, Viewpoint};
use alcove_shapes::{
    Mesh,
    textured::{TexturedMaterial, TexturedMesh, TexturedPart},
};
use glam::{DVec2, Vec3, Vec3A};

pub const DARKNESS: Daylight =
    Daylight { sun_direction: Vec3A::Y, sun_irradiance: Vec3A::ZERO, sky_radiance: Vec3A::ZERO };

/// A white object. A stored model's material has no pattern and no limit on its albedo.
pub fn create_white_object(mesh: Mesh, roughness: f32, metallic: f32) -> SceneObject {
    let material = TexturedMaterial {
        base_color: None,
        normal: None,
        metallic_roughness: None,
        roughness,
        metallic,
        is_double_sided: true,
    };
    SceneObject {
        mesh: TexturedMesh { parts: vec![TexturedPart { mesh, material: Some(material) }] },
        ..SceneObject::default()
    }
}

pub const WHITE: SurfaceFinish = SurfaceFinish::new(Material::Paint, 0xffffff);

pub fn build_floor() -> Mesh {
    let mut mesh = Mesh::default();
    mesh.add_cuboid(Vec3::new(-50.0, -1.0, -50.0), Vec3::new(50.0, 0.0, 50.0), WHITE);
    mesh
}

pub fn add_rectangular_room(home: &mut Home, name: &str, purpose: RoomType, [x, y, width, depth]: [f64; 4]) {
    let corners = [(x, y), (x + width, y), (x + width, y + depth), (x, y + depth)].map(DVec2::from);
    walls::add_room(home, "ground", name, purpose, &corners).unwrap();
}

/// `living` is 5 by 4 m, with a south window, a closed front door, a sofa and a floor lamp. `store`, east of it, has no
/// opening at all.
pub fn build_home() -> Home {
    let mut home = Home::new("Flat");
    add_rectangular_room(&mut home, "Living", RoomType::Living, [0.0, 0.0, 5000.0, 4000.0]);
    add_rectangular_room(&mut home, "Store", RoomType::Storage, [5120.0, 0.0, 2000.0, 4000.0]);
    walls::add_opening(&mut home, "ground", OpeningKind::Window, DVec2::new(2500.0, 4000.0), 1600).unwrap();
    walls::add_opening(&mut home, "ground", OpeningKind::Door, DVec2::new(0.0, 3000.0), 900).unwrap();
    home.add_item(Item { at: Point(2500, 500), ..Item::new(Kind::Sofa, "ground".into()) });
    home.add_item(Item { at: Point(4200, 500), ..Item::new(Kind::FloorLamp, "ground".into()) });
    home
}

pub fn create_viewpoint(at: Point, yaw: f64) -> Viewpoint {
    Viewpoint { level: "ground".into(), at, height: 1200, yaw, pitch: 0.0, fov: 80.0, dollhouse: false }
}

pub fn build_scene(home: &Home, viewpoint: &Viewpoint, hour: f64) -> PhotoScene {
    let (plan, models, time) = (Plan::from_home(home), Default::default(), SolarTime { hour, ..SolarTime::default() });
    PhotoScene::from_source(SceneSource { home, plan: &plan, models: &models, viewpoint, time, is_detailed: false })
}

pub fn render_radiance(
    scene: &PhotoScene,
    viewpoint: &Viewpoint,
    projection: Projection,
    settings: RenderSettings,
) -> Vec<Vec3> {
    Renderer::new(scene, Camera::new(viewpoint, projection), settings, &false.into()).render_radiance().unwrap()
}

pub fn compute_mean(pixels: &[Vec3]) -> Vec3 {
    pixels.iter().sum::<Vec3>() / pixels.len() as f32
}

#[track_caller]
pub fn assert_near(actual: f32, expected: f32, tolerance: f32, label: &str) {
    assert!((actual / expected - 1.0).abs() <= tolerance, "{label}: expected {expected}; measured {actual}");
}
