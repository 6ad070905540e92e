//! Writes the scene of a photograph for another renderer: its meshes, camera, sun and lamps.
//!
//! Lights use `KHR_lights_punctual`. An emissive strength of 1 is 683 cd/m², which is how Blender's importer relates the
//! two. glTF has no sky, so the camera node's `extras.sky_radiance` gives its uniform radiance in that unit.

use alcove_pathtracer::{Camera, LIT_SHADE_REFLECTANCE, LUMENS_PER_WATT, PhotoScene, SUN_ANGULAR_RADIUS, SceneObject};
use alcove_scene::{Material, VariantArray};
use alcove_shapes::materials::get_material_properties;
use glam::{Quat, Vec3, Vec3A};
use gltf_json::{
    Index, Node,
    camera::{Perspective, Type},
    material::EmissiveFactor,
    scene::UnitQuaternion,
    validation::Checked::Valid,
};
use serde_json::{Value, json, value::to_raw_value};

use super::GltfBuilder;
use crate::ExportError;

const LIGHTS_EXTENSION: &str = "KHR_lights_punctual";
const EMISSION_EXTENSION: &str = "KHR_materials_emissive_strength";
const TRANSLUCENCY_EXTENSION: &str = "KHR_materials_diffuse_transmission";
/// Of each face of a pane, which is a mirror of this opacity. Unlike the path tracer's glass, it dims what it transmits.
const GLASS_REFLECTANCE: f32 = 0.04;
const NEAR_PLANE_M: f32 = 0.01;
const FAR_PLANE_M: f32 = 2000.0;

pub fn write_lit_scene(
    scene: &PhotoScene,
    camera: &Camera,
    [width, height]: [u32; 2],
    name: String,
) -> Result<Vec<u8>, ExportError> {
    let mut builder = GltfBuilder::default();
    for object in &scene.objects {
        builder.add_object(object)?;
    }
    builder.match_photo_materials();
    builder.add_lights(scene)?;
    let aspect_ratio = width as f32 / height as f32;
    let yfov = 2.0 * ((camera.horizontal_fov_radians / 2.0).tan() / aspect_ratio).atan();
    let perspective = Perspective {
        aspect_ratio: Some(aspect_ratio),
        yfov,
        zfar: Some(FAR_PLANE_M),
        znear: NEAR_PLANE_M,
        extensions: None,
        extras: None,
    };
    let lens = builder.root.push(gltf_json::Camera {
        name: None,
        orthographic: None,
        perspective: Some(perspective),
        type_: Valid(Type::Perspective),
        extensions: None,
        extras: None,
    });
    let extras = json!({"sky_radiance": scene.daylight.sky_radiance.to_array()});
    builder.add_scene_node(Node {
        camera: Some(lens),
        ..create_node("Camera", camera.position, camera.rotation, &extras)?
    });
    builder.encode(name)
}

fn create_node(name: &str, position: Vec3A, rotation: Quat, extras: &Value) -> Result<Node, ExportError> {
    Ok(Node {
        name: Some(name.into()),
        translation: Some(position.to_array()),
        rotation: Some(UnitQuaternion(rotation.normalize().to_array())),
        extras: Some(to_raw_value(extras).map_err(ExportError::from_write_error)?),
        ..Node::default()
    })
}

/// Splits `color` into factors of at most 1, and their scale.
fn normalize_color(color: Vec3A) -> ([f32; 3], f32) {
    ((color / color.max_element()).to_array(), color.max_element())
}

/// The material that a glTF material was made from. Its name starts with that material's.
fn find_source_material(material: &gltf_json::Material) -> Option<Material> {
    let name = material.name.as_ref()?.split(' ').next()?;
    Material::VARIANTS.iter().copied().find(|source| format!("{source:?}") == name)
}

impl GltfBuilder {
    fn add_scene_node(&mut self, node: Node) {
        let index = self.root.push(node);
        self.scene_nodes.push(index);
    }

    fn declare_extension(&mut self, name: &str) {
        if self.root.extensions_used.iter().all(|other| other != name) {
            self.root.extensions_used.push(name.into());
        }
    }

    fn add_object(&mut self, object: &SceneObject) -> Result<(), ExportError> {
        let Some(mesh) = self.add_textured_mesh(&object.mesh)? else { return Ok(()) };
        self.add_scene_node(Node { name: Some(object.name.clone()), mesh: Some(mesh), ..Node::default() });
        if object.emission == Vec3A::ZERO {
            return Ok(());
        }
        self.declare_extension(EMISSION_EXTENSION);
        let (color, strength) = normalize_color(object.emission);
        for primitive in &mut self.root.meshes[mesh.value()].primitives {
            let material = primitive.material.map(|index| &self.root.materials[index.value()]);
            let Some(shade) = material.filter(|it| find_source_material(it) == Some(Material::Lampshade)) else {
                continue;
            };
            let mut lit = gltf_json::Material {
                name: Some("Lit shade".into()),
                emissive_factor: EmissiveFactor(color),
                ..shade.clone()
            };
            lit.pbr_metallic_roughness.base_color_factor.0[..3]
                .iter_mut()
                .for_each(|channel| *channel *= LIT_SHADE_REFLECTANCE);
            lit.extensions
                .get_or_insert_default()
                .others
                .insert(EMISSION_EXTENSION.into(), json!({"emissiveStrength": strength}));
            primitive.material = Some(Index::push(&mut self.root.materials, lit));
        }
        Ok(())
    }

    /// Makes glass clear, and marks the materials that the path tracer lights from behind.
    fn match_photo_materials(&mut self) {
        let mut has_translucency = false;
        for material in &mut self.root.materials {
            let Some(properties) = find_source_material(material).map(get_material_properties) else { continue };
            if properties.transmission >= 1.0 {
                let glass = &mut material.pbr_metallic_roughness;
                glass.base_color_factor.0 = [1.0, 1.0, 1.0, GLASS_REFLECTANCE];
                (glass.metallic_factor.0, glass.roughness_factor.0) = (1.0, 0.0);
            } else if properties.translucency > 0.0 {
                let extension = json!({"diffuseTransmissionFactor": properties.translucency, "extras": {"transmission": properties.transmission}});
                material.extensions.get_or_insert_default().others.insert(TRANSLUCENCY_EXTENSION.into(), extension);
                has_translucency = true;
            }
        }
        if has_translucency {
            self.declare_extension(TRANSLUCENCY_EXTENSION);
        }
    }

    /// Each light's node has its `radius` in its extras: in radians for the sun, and in meters for a bulb.
    fn add_lights(&mut self, scene: &PhotoScene) -> Result<(), ExportError> {
        let daylight = scene.daylight;
        // A directional light shines along its -z axis.
        let sun_rotation = Quat::from_rotation_arc(Vec3::Z, daylight.sun_direction.into());
        let sun = daylight.has_sun().then_some((
            "Sun",
            "directional",
            daylight.sun_irradiance,
            Vec3A::ZERO,
            sun_rotation,
            SUN_ANGULAR_RADIUS,
        ));
        let bulbs = scene
            .bulbs
            .iter()
            .map(|bulb| ("Bulb", "point", bulb.intensity, bulb.position, Quat::IDENTITY, bulb.radius));
        let mut lights = Vec::new();
        for (name, kind, power, position, rotation, radius) in sun.into_iter().chain(bulbs) {
            let mut node = create_node(name, position, rotation, &json!({"radius": radius}))?;
            node.extensions
                .get_or_insert_default()
                .others
                .insert(LIGHTS_EXTENSION.into(), json!({"light": lights.len()}));
            self.add_scene_node(node);
            let (color, strength) = normalize_color(power);
            lights.push(json!({"name": name, "type": kind, "color": color, "intensity": strength * LUMENS_PER_WATT}));
        }
        if !lights.is_empty() {
            self.root
                .extensions
                .get_or_insert_default()
                .others
                .insert(LIGHTS_EXTENSION.into(), json!({"lights": lights}));
            self.declare_extension(LIGHTS_EXTENSION);
        }
        Ok(())
    }
}
