use alcove_scene::{Material, SurfaceFinish, VariantArray};
use alcove_shapes::materials::{SurfaceSampler, bake_texture};
use glam::{Vec2, Vec3};

const FOOTPRINT_M: f32 = 0.001;

fn create_sampler(material: Material) -> SurfaceSampler {
    SurfaceSampler::new(SurfaceFinish::new(material, 0xa08060))
}

fn create_random_uv(rng: &mut fastrand::Rng) -> Vec2 {
    Vec2::new(rng.f32(), rng.f32()) * 8.0 - 4.0
}

#[test]
fn every_material_averages_to_its_color_and_repeats_at_its_period() {
    let mut rng = fastrand::Rng::with_seed(9);
    for &material in Material::VARIANTS {
        let (sampler, mut sum, mut mismatch_count) = (create_sampler(material), Vec3::ZERO, 0);
        for _ in 0..2000 {
            let uv = create_random_uv(&mut rng);
            let [here, shifted] = [uv, uv + sampler.get_period_m() * Vec2::new(1.0, -2.0)]
                .map(|uv| sampler.sample(uv, FOOTPRINT_M, false));
            assert!(here.albedo.min_element() >= 0.0 && here.slope.length() < 1.5, "{material:?}: {here:?}");
            mismatch_count += usize::from(!here.albedo.abs_diff_eq(shifted.albedo, 0.005));
            sum += here.albedo / 2000.0;
        }
        // Rounding may put a point on the other side of a joint.
        assert!(mismatch_count < 10, "{material:?}: {mismatch_count}");
        assert!(sum.abs_diff_eq(sampler.mean_albedo(), 0.012), "{material:?}: {sum}");
        assert!((sum / sampler.color() - 1.0).abs().max_element() < 0.12, "{material:?}: {sum}");
    }
}

#[test]
fn any_coordinates_give_a_sample() {
    for material in [Material::Boards, Material::Herringbone, Material::Tile, Material::Linen] {
        for value in [f32::NAN, f32::INFINITY, f32::MAX, f32::MIN, -1e9] {
            let sample = create_sampler(material).sample(Vec2::splat(value), value, true);
            assert!(sample.albedo.max_element() <= 1.0, "{material:?} {value}");
        }
    }
}

#[test]
fn a_baked_texture_has_the_samplers_grain() {
    let (texture, sampler) = (bake_texture(Material::Wood).unwrap(), create_sampler(Material::Wood));
    let texel_m = sampler.get_period_m() / texture.width as f32;
    let mut greens = Vec::new();
    for (column, row) in (0..200).map(|index| (index * 37 % texture.width, index * 101 % texture.height)) {
        let green = texture.color[(row * texture.width + column) as usize * 3 + 1];
        let baked = alcove_shapes::color::to_linear_rgb(alcove_scene::Color(green.into()))[2] * texture.gain;
        let expected = sampler.sample_relative((Vec2::new(column as f32, row as f32) + 0.5) * texel_m, 0.0, false);
        assert!((baked - expected.albedo.y.min(texture.gain)).abs() < 0.02, "{baked} {expected:?}");
        greens.push(green);
    }
    assert!(greens.iter().max().unwrap() - greens.iter().min().unwrap() > 20);
    assert!(bake_texture(Material::Glass).is_none());
}
