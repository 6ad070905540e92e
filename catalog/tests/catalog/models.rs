use alcove_catalog::{ErrorCause, ShopError, model::convert_glb};
use alcove_scene::{Material, Size, SurfaceFinish};
use alcove_shapes::textured::TexturedMesh;
use glam::Vec3;

const CUBES: [(&str, &[u8]); 3] = [
    ("plain", include_bytes!("../fixtures/cube.glb")),
    ("draco", include_bytes!("../fixtures/cube-draco.glb")),
    ("meshopt", include_bytes!("../fixtures/cube-meshopt.glb")),
];
const KTX2_TEXTURES: [&[u8]; 2] =
    [include_bytes!("../fixtures/halves-etc1s.ktx2"), include_bytes!("../fixtures/halves-uastc.ktx2")];
const KTX2_MATERIAL: &str = r#""extensionsRequired":["KHR_texture_basisu"],"images":[{"bufferView":1,"mimeType":"image/ktx2"}],
    "textures":[{"extensions":{"KHR_texture_basisu":{"source":0}}}],"materials":[{"pbrMetallicRoughness":{"baseColorTexture":{"index":0}}}],"#;
const FALLBACK_FINISH: SurfaceFinish = SurfaceFinish::new(Material::Linen, 0x336699);

fn convert_model(glb: &[u8]) -> Result<TexturedMesh, ShopError> {
    convert_glb(glb, Size::new(2400, 900, 800), FALLBACK_FINISH)
}

/// A GLB of one triangle that is 1 m wide and 3 m deep. `extra_json` holds top-level members, each followed by a comma.
/// Buffer view 1 holds `image`.
fn create_triangle_glb(extra_json: &str, image: &[u8]) -> Vec<u8> {
    let corners = [0.0f32, 0.0, 0.0, 1.0, 0.0, 3.0, 0.0, 1.0, 3.0].map(f32::to_le_bytes).concat();
    let (buffer, image_length) = ([&corners, image].concat(), image.len());
    let buffer_length = buffer.len();
    let material = if extra_json.contains("materials") { r#","material":0"# } else { "" };
    let json = format!(
        r#"{{"asset":{{"version":"2.0"}},{extra_json}"scenes":[{{"nodes":[0]}}],"nodes":[{{"mesh":0}}],"buffers":[{{"byteLength":{buffer_length}}}],
        "meshes":[{{"primitives":[{{"attributes":{{"POSITION":0}}{material}}}]}}],
        "bufferViews":[{{"buffer":0,"byteLength":36}},{{"buffer":0,"byteOffset":36,"byteLength":{image_length}}}],
        "accessors":[{{"bufferView":0,"componentType":5126,"count":3,"type":"VEC3","min":[0,0,0],"max":[1,1,3]}}]}}"#
    );
    let header = gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 };
    gltf::Glb { header, json: json.into_bytes().into(), bin: Some(buffer.into()) }.to_vec().unwrap()
}

#[test]
fn compressed_models_decode_to_the_same_textured_cube() {
    for (name, glb) in CUBES {
        let model = TexturedMesh::from_bytes(&convert_model(glb).unwrap().to_bytes()).unwrap();
        let [low, high] = model.compute_bounds();
        assert!((high - low).abs_diff_eq(Vec3::splat(0.5), 1e-3), "{name}: {low} to {high}");
        assert_eq!(model.count_triangles(), 12, "{name}");
        let texture = model.parts[0].material.as_ref().and_then(|material| material.base_color.as_ref()).expect(name);
        let texel = *image::load_from_memory(&texture.0).unwrap().to_rgb8().get_pixel(0, 0);
        assert!(
            texel.0.iter().zip([200, 40, 40]).all(|(actual, expected)| actual.abs_diff(expected) < 6),
            "{name}: {texel:?}"
        );
        for vertex in &model.parts[0].mesh.vertices {
            assert!((vertex.uv.y - (vertex.position.y - low.y) * 2.0).abs() < 0.01, "{name}: {vertex:?}");
        }
    }
}

#[test]
fn a_sideways_model_is_rotated_to_the_listed_proportions() {
    let [low, high] = convert_model(&create_triangle_glb("", &[])).unwrap().compute_bounds();
    assert!((high - low).abs_diff_eq(Vec3::new(3.0, 1.0, 1.0), 1e-3));
}

#[test]
fn an_undecodable_texture_falls_back_to_the_listed_color() {
    let model = convert_model(&create_triangle_glb(KTX2_MATERIAL, &KTX2_TEXTURES[0][..100])).unwrap();
    assert_eq!(model.parts[0].mesh.vertices[0].finish.color, FALLBACK_FINISH.color);
}

#[test]
fn ktx2_textures_are_decoded_in_both_codecs() {
    for ktx2 in KTX2_TEXTURES {
        let model = convert_model(&create_triangle_glb(KTX2_MATERIAL, ktx2)).unwrap();
        let texture = model.parts[0].material.as_ref().and_then(|material| material.base_color.as_ref()).unwrap();
        let image = image::load_from_memory(&texture.0).unwrap().to_rgb8();
        for (x, expected) in [(2, [200, 40, 40]), (13, [40, 60, 200])] {
            let texel = image.get_pixel(x, 8).0;
            assert!(texel.iter().zip(expected).all(|(actual, expected)| actual.abs_diff(expected) < 12), "{texel:?}");
        }
    }
}

#[test]
fn a_ktx2_texture_with_any_byte_damaged_gives_a_model_or_a_message() {
    for ktx2 in KTX2_TEXTURES {
        for index in 0..ktx2.len() {
            let mut damaged = ktx2.to_vec();
            damaged[index] ^= 0xf0;
            match convert_model(&create_triangle_glb(KTX2_MATERIAL, &damaged)) {
                Ok(model) => assert_eq!(model.count_triangles(), 1, "{index}"),
                Err(error) => assert_eq!(error.cause, ErrorCause::DamagedFile, "{index}"),
            }
        }
    }
}

#[test]
fn a_damaged_model_is_rejected_or_converted_without_a_panic() {
    let mut random = fastrand::Rng::with_seed(1);
    for (name, glb) in CUBES {
        assert_eq!(convert_model(&glb[..glb.len() / 2]).unwrap_err().cause, ErrorCause::DamagedFile, "{name}");
        for _ in 0..150 {
            let mut damaged = glb.to_vec();
            damaged[glb.len() - random.usize(1..300)] = random.u8(..);
            let Ok(model) = convert_model(&damaged) else { continue };
            assert!(model.compute_bounds().iter().all(|corner| corner.is_finite()), "{name}");
        }
    }
}
