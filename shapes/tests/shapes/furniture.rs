use alcove_geometry::primitives::{
    footprint::{compute_footprint, compute_local_footprint},
    polygon::{compute_signed_area, contains_point, find_closest_on_segment, iter_edges},
};
use alcove_scene::{Item, ItemShape, Kind, Material, Point, ShapeForm, Size};
use alcove_shapes::{Mesh, furniture, rasterizer};
use glam::{DVec2, Vec3, Vec3Swizzles};

pub const FORMS: [ShapeForm; 6] = [
    ShapeForm::Straight,
    ShapeForm::Round,
    ShapeForm::ChaiseLeft,
    ShapeForm::ChaiseRight,
    ShapeForm::CornerLeft,
    ShapeForm::CornerRight,
];

pub fn create_default_item(kind: Kind) -> Item {
    Item::new(kind, "ground".into())
}

/// An item in a random style, with each dimension between half and twice its default.
pub fn create_random_item(kind: Kind, form: ShapeForm, rng: &mut fastrand::Rng) -> Item {
    let mut item = create_default_item(kind);
    let mut vary = |side: i32| rng.i32(side / 2..=side * 2);
    item.size = Size::new(vary(item.size.width), vary(item.size.depth), vary(item.size.height));
    (item.shape.form, item.shape.style) = (form, rng.u8(..12));
    item
}

fn count_triangles(mesh: &Mesh) -> usize {
    mesh.indices.len() / 3
}

fn measure_distance_outside(ring: &[DVec2], point: DVec2) -> f64 {
    let distance =
        iter_edges(ring).map(|edge| find_closest_on_segment(edge, point).distance(point)).fold(f64::INFINITY, f64::min);
    if contains_point(ring, point) { 0.0 } else { distance }
}

#[test]
fn mesh_bounds_match_item_size_within_3_mm() {
    let mut rng = fastrand::Rng::with_seed(3);
    let mut failures = Vec::new();
    for &kind in Kind::ALL {
        for form in FORMS.into_iter().chain([ShapeForm::Straight; 60]) {
            let item = create_random_item(kind, form, &mut rng);
            let [min, max] = furniture::build_mesh(&item).compute_bounds().map(|corner| corner * 1000.0);
            let stated = Vec3::new(item.size.width as f32 / 2.0, item.size.height as f32, item.size.depth as f32 / 2.0);
            let mut over = max - stated;
            if matches!(kind, Kind::Kitchen | Kind::Sink | Kind::Bathtub) && (0.0..300.0).contains(&over.y) {
                over.y = 0.0; // A tap stands above the stated height.
            }
            if kind == Kind::Bathtub && item.get_design() != alcove_scene::Design::Plain {
                over.y = 0.0; // So do a shower and its screen.
            }
            if over.abs().max((min + stated.with_y(0.0)).abs()).max_element() > 3.0 {
                failures.push(format!("{kind:?} {form:?} {} {:?}: {min:.0} to {max:.0}", item.shape.style, item.size));
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn l_shaped_mesh_is_contained_in_its_footprint() {
    let mut rng = fastrand::Rng::with_seed(4);
    for kind in [Kind::Sofa, Kind::Desk, Kind::Kitchen, Kind::Bench, Kind::Wardrobe, Kind::Rug, Kind::Table] {
        for (form, style) in
            FORMS[2..].iter().flat_map(|form| (0..kind.list_designs().len().max(3) as u8).map(|style| (*form, style)))
        {
            let mut item = Item { at: Point(4000, -2500), angle: rng.f64() * 360.0, ..create_default_item(kind) };
            (item.size.width, item.size.depth) = (rng.i32(1800..3400), rng.i32(1400..2800));
            (item.shape.form, item.shape.style) = (form, style);
            let (ring, placement) = (compute_footprint(&item), furniture::compute_transform(&item));
            for vertex in furniture::build_mesh(&item).vertices {
                let on_plan = placement.transform_point3(vertex.position).xz().as_dvec2() * 1000.0;
                assert!(
                    measure_distance_outside(&ring, on_plan) < 3.0,
                    "{kind:?} {form:?} {style}: {}",
                    vertex.position
                );
            }
        }
    }
}

#[test]
fn mesh_matches_an_imported_outline() {
    for &kind in Kind::ALL {
        let mut item = Item { size: Size::new(2000, 1200, 800), ..create_default_item(kind) };
        item.shape.outline =
            vec![Point(-1000, -600), Point(1000, -600), Point(1000, 0), Point(200, 600), Point(-1000, 600)];
        let (mesh, ring) = (furniture::build_mesh(&item), compute_local_footprint(&item));
        assert!(
            mesh.vertices
                .iter()
                .all(|vertex| measure_distance_outside(&ring, vertex.position.xz().as_dvec2() * 1000.0) < 3.0),
            "{kind:?}"
        );
        assert!((mesh.compute_bounds()[1] - Vec3::new(1.0, 0.8, 0.6)).abs().max_element() < 0.003, "{kind:?}");
    }
}

#[test]
fn extreme_sizes_produce_finite_bounded_meshes() {
    let sizes = [(1, 1, 1), (30_000, 30_000, 10_000), (1, 20_000, 3), (20_000, 2, 4000), (40, 40, 9000)];
    for &kind in Kind::ALL {
        for (index, (width, depth, height)) in sizes.into_iter().cycle().take(30).enumerate() {
            let mut item = Item { size: Size::new(width, depth, height), ..create_default_item(kind) };
            (item.shape.form, item.shape.style) = (FORMS[index % 6], (index / 6) as u8);
            let mesh = furniture::build_mesh(&item);
            let is_finite = |vertex: &alcove_shapes::Vertex| {
                vertex.position.is_finite() && vertex.uv.is_finite() && vertex.normal.is_finite()
            };
            assert!(
                mesh.vertices.iter().all(is_finite) && count_triangles(&mesh) < 80_000,
                "{item:?}: {}",
                count_triangles(&mesh)
            );
        }
    }
}

#[test]
fn default_mesh_is_small_with_one_finish_per_triangle() {
    for &kind in Kind::ALL {
        for style in 0..kind.list_designs().len().max(4) as u8 {
            let mut item = create_default_item(kind);
            item.shape.style = style;
            let mesh = furniture::build_mesh(&item);
            assert!((12..=3600).contains(&count_triangles(&mesh)), "{kind:?} {style}: {}", count_triangles(&mesh));
            assert!(mesh.triangles().all(|[a, b, c]| a.finish == b.finish && b.finish == c.finish));
            assert!(mesh.vertices.iter().all(|vertex| (vertex.normal.length() - 1.0).abs() < 0.01), "{kind:?}");
        }
    }
}

#[test]
fn a_wider_sofa_has_more_cushions_and_the_same_arm_width() {
    let arm_width = |width: i32| {
        let mesh = furniture::build_mesh(&Item { size: Size::new(width, 940, 820), ..create_default_item(Kind::Sofa) });
        let on_arm =
            mesh.vertices.iter().map(|vertex| vertex.position).filter(|at| at.z > 0.4 && at.y > 0.52 && at.x > 0.0);
        (width as f32 / 2000.0 - on_arm.fold(f32::INFINITY, |inner, at| inner.min(at.x)), count_triangles(&mesh))
    };
    let (narrow, wide) = (arm_width(1600), arm_width(3200));
    assert!((narrow.0 - 0.17).abs() < 0.001 && (wide.0 - 0.17).abs() < 0.001, "{narrow:?} {wide:?}");
    assert!(wide.1 > narrow.1 + 500);
}

#[test]
fn a_bulb_is_inside_its_shade() {
    let lamps = Kind::ALL.iter().filter(|kind| kind.is_lamp());
    for (kind, style) in lamps.flat_map(|kind| (0..kind.list_designs().len() as u8).map(|style| (*kind, style))) {
        let mut item = create_default_item(kind);
        item.shape.style = style;
        let mut shade = furniture::build_mesh(&item);
        shade.vertices.retain(|vertex| vertex.finish.material == Material::Lampshade);
        let ([min, max], bulb) = (shade.compute_bounds(), furniture::get_lamp(&item).unwrap().position);
        assert!(min.cmplt(bulb).all() && bulb.cmplt(max).all(), "{kind:?} {style}");
    }
    assert_eq!(furniture::get_lamp(&create_default_item(Kind::Sofa)), None);
}

#[test]
fn render_shows_item_color_on_transparent_background() {
    let mut item = create_default_item(Kind::Pouf);
    item.colorway.main.color = alcove_scene::Color(0x2040a0);
    let picture = rasterizer::render_item(&item, 48);
    let pixel = |x: usize, y: usize| &picture.rgba[(y * 48 + x) * 4..][..4];
    assert_eq!(pixel(0, 0)[3], 0);
    assert!(matches!(pixel(24, 22), [red, _, blue, 255] if *blue > red * 2), "{:?}", pixel(24, 22));
}

#[test]
fn treads_tile_the_footprint_contiguously() {
    let u = [(-10, -15), (10, -15), (10, 15), (1, 15), (1, -6), (-1, -6), (-1, 15), (-10, 15)];
    let shapes = (0..4).map(|style| ItemShape { style, ..ItemShape::default() });
    let shapes = shapes.chain(FORMS.map(|form| ItemShape { form, ..ItemShape::default() }));
    for shape in
        shapes.chain([ItemShape { outline: u.map(|(x, y)| Point(x * 100, y * 100)).into(), ..ItemShape::default() }])
    {
        let item = Item { size: Size::new(2000, 3000, 2750), shape, ..create_default_item(Kind::Stairs) };
        let treads = furniture::stairs::compute_treads(&item);
        let covered: f64 = treads.iter().map(|tread| compute_signed_area(tread)).sum();
        assert!(
            (covered / compute_signed_area(&compute_local_footprint(&item)) - 1.0).abs() < 0.001,
            "{:?}",
            item.shape
        );
        let meet = |pair: &[Vec<DVec2>]| {
            pair[0].iter().filter(|at| measure_distance_outside(&pair[1], **at) < 1.0).count() >= 2
        };
        assert!(treads.len() > 2 && treads.windows(2).all(meet), "{:?}", item.shape);
    }
}

#[test]
fn render_has_ground_shadow_and_darker_side() {
    let mut item = Item { size: Size::new(600, 600, 600), ..create_default_item(Kind::Column) };
    item.colorway.main.color = alcove_scene::Color(0xc0c0c0);
    let picture = rasterizer::render_item(&item, 120);
    let pixels: Vec<[u8; 4]> = picture.rgba.as_chunks().0.to_vec();
    let [front, side] = [45, 92].map(|x| pixels[60 * 120 + x]);
    assert!(side[3] == 255 && front[1] > side[1] + 15, "{front:?} {side:?}");
    assert!(pixels.iter().filter(|[red, .., alpha]| *red < 60 && (20..200).contains(alpha)).count() > 100);

    // Bands are rendered separately, and must leave no seam.
    let down: Vec<u8> = (40..85).map(|y| pixels[y * 120 + 45][1]).collect();
    assert!(down.windows(2).all(|pair| pair[0].abs_diff(pair[1]) <= 2), "{down:?}");
}
