//! Each export is parsed by an independent library where one exists.

use alcove_export::{ExportFormat, ExportOptions, PaperFormat, export_home};
use alcove_floorplan::{
    readers::{self, ParsedPlan},
    templates,
};
use alcove_geometry::{Plan, plan::RoomShape, walls};
use alcove_scene::{CartLine, Home, Item, Kind, Money, OpeningKind, Point, ProductRef, RoomType};
use dxf::entities::EntityType;
use glam::{DVec2, Vec3};

const INJECTION_NAME: &str = "=1+1 </text><script>%%d Küche";

/// A 4000 by 3000 mm room with an 800 mm door, a window, and a sofa that faces west.
fn create_one_room_home() -> Home {
    let mut home = Home::new(INJECTION_NAME);
    let corners = [(0.0, 0.0), (4000.0, 0.0), (4000.0, 3000.0), (0.0, 3000.0)].map(DVec2::from);
    let id = walls::add_room(&mut home, "ground", "Study", RoomType::Office, &corners).unwrap();
    home.rooms.get_mut(&id).unwrap().name = INJECTION_NAME.into();
    walls::add_opening(&mut home, "ground", OpeningKind::Door, DVec2::new(1000.0, 2990.0), 800).unwrap();
    walls::add_opening(&mut home, "ground", OpeningKind::Window, DVec2::new(2000.0, 10.0), 1200).unwrap();
    home.add_item(Item {
        at: Point(3500, 1500),
        angle: 90.0,
        name: INJECTION_NAME.into(),
        ..Item::new(Kind::Sofa, "ground".into())
    });
    home
}

fn export_bytes(format: ExportFormat, home: &Home, options: &ExportOptions) -> Vec<u8> {
    export_home(format, home, &Plan::from_home(home), options).unwrap().bytes
}

#[test]
fn an_svg_is_to_scale_and_escapes_names() {
    let file = export_home(
        ExportFormat::Svg,
        &create_one_room_home(),
        &Plan::from_home(&create_one_room_home()),
        &ExportOptions::default(),
    )
    .unwrap();
    assert!(
        file.file_name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-.".contains(&byte)),
        "{}",
        file.file_name
    );
    let text = String::from_utf8(file.bytes).unwrap();
    let svg = roxmltree::Document::parse(&text).unwrap();
    let root = svg.root_element();
    let paper: f64 = root.attribute("width").unwrap().trim_end_matches("mm").parse().unwrap();
    let plan: f64 = root.attribute("viewBox").unwrap().split(' ').nth(2).unwrap().parse().unwrap();
    assert_eq!(plan / paper, 50.0);
    assert!(svg.descendants().any(|node| node.has_tag_name("text") && node.text() == Some(INJECTION_NAME)));
    assert!(!svg.descendants().any(|node| node.has_tag_name("script")));
}

#[test]
fn a_pdf_has_one_page_per_level_and_rejects_a_scale_that_does_not_fit() {
    let house = templates::find_template("house").unwrap().to_home();
    let pdf = hayro::hayro_syntax::Pdf::new(export_bytes(
        ExportFormat::Pdf,
        &house,
        &ExportOptions { paper: Some(PaperFormat::A4), ..ExportOptions::default() },
    ))
    .unwrap();
    assert_eq!(pdf.pages().len(), house.levels.len());
    let (width, height) = pdf.pages()[0].render_dimensions();
    assert_eq!([width.min(height), width.max(height)].map(|points| (points / 72.0 * 25.4).round()), [210.0, 297.0]);

    let options = ExportOptions { paper: Some(PaperFormat::A4), scale: Some(20), ..ExportOptions::default() };
    let error = export_home(ExportFormat::Pdf, &house, &Plan::from_home(&house), &options).unwrap_err();
    assert!(error.to_string().starts_with("At 1:20 the plan does not fit on A4"));
}

#[test]
fn a_dxf_has_the_room_at_full_scale_with_y_up_and_a_circular_door_arc() {
    let home = create_one_room_home();
    let file =
        dxf::Drawing::load(&mut export_bytes(ExportFormat::Dxf, &home, &ExportOptions::default()).as_slice()).unwrap();
    let lines = |layer: &'static str| {
        file.entities().filter(move |entity| entity.common.layer == layer).filter_map(|entity| match &entity.specific {
            EntityType::LwPolyline(line) => Some(&line.vertices),
            _ => None,
        })
    };
    let floor: Vec<_> = lines("A-AREA").next().unwrap().iter().map(|at| (at.x, at.y)).collect();
    assert_eq!(floor, [(0.0, 0.0), (4000.0, 0.0), (4000.0, -3000.0), (0.0, -3000.0)]);
    assert_eq!(lines("A-WALL").count(), 2, "the door and the window part the walls in two");
    assert!(lines("A-GLAZ").count() > 0);

    // A positive bulge is counterclockwise, so the arc's center is on the left of its chord.
    let arc = lines("A-DOOR").find(|line| line[0].bulge != 0.0).unwrap();
    let [from, to] = [0, 1].map(|end| DVec2::new(arc[end].x, arc[end].y));
    let center = from.midpoint(to) + (to - from).perp() / 2.0 / (2.0 * arc[0].bulge.atan()).tan();
    let hinge = Plan::from_home(&home).get_opening("door-1").unwrap().leaves[0].hinge;
    assert!(center.distance(hinge * DVec2::new(1.0, -1.0)) < 0.1 && (center.distance(from) - 800.0).abs() < 0.1);
}

#[test]
fn a_glb_has_each_item_at_its_size_and_pose_in_meters() {
    let model =
        gltf::Gltf::from_slice(&export_bytes(ExportFormat::Glb, &create_one_room_home(), &ExportOptions::default()))
            .unwrap();
    let sofa = model.nodes().find(|node| node.name() == Some(INJECTION_NAME)).unwrap();
    let pose = glam::Mat4::from_cols_array_2d(&sofa.transform().matrix());
    let primitive = sofa.mesh().unwrap().primitives().next().unwrap();
    let points = primitive
        .reader(|_| model.blob.as_deref())
        .read_positions()
        .unwrap()
        .map(|at| pose.transform_point3(at.into()));
    let points: Vec<Vec3> = points.collect();
    let (min, max) =
        points.iter().fold((Vec3::INFINITY, Vec3::NEG_INFINITY), |(min, max), at| (min.min(*at), max.max(*at)));
    assert!(
        min.abs_diff_eq(Vec3::new(3.03, 0.0, 0.4), 0.003) && max.abs_diff_eq(Vec3::new(3.97, 0.82, 2.6), 0.003),
        "{min} {max}"
    );
    assert!(points.iter().filter(|at| at.y > 0.8).all(|at| at.x > 3.5), "its back is to the east");
}

#[test]
fn a_glb_has_textured_floors_and_ceilings_that_face_down() {
    let bytes = export_bytes(ExportFormat::Glb, &create_one_room_home(), &ExportOptions::default());
    let model = gltf::Gltf::from_slice(&bytes).unwrap();
    let (blob, find_mesh) =
        (model.blob.as_deref(), |name| model.nodes().find(|node| node.name() == Some(name))?.mesh());
    let is_floor = |primitive: &gltf::Primitive| primitive.material().name().unwrap().starts_with("Boards");
    let floor = find_mesh("Building").unwrap().primitives().find(is_floor).unwrap();
    let source =
        floor.material().pbr_metallic_roughness().base_color_texture().unwrap().texture().source().unwrap().source();
    let gltf::image::Source::View { view, .. } = source else { panic!("the texture is not embedded") };
    let texture = image::load_from_memory(&blob.unwrap()[view.offset()..][..view.length()]).unwrap().into_luma8();
    assert!(texture.iter().max().unwrap() - texture.iter().min().unwrap() > 60);
    assert!(floor.material().normal_texture().is_some() && floor.reader(|_| blob).read_tex_coords(0).is_some());

    let ceiling = find_mesh("Ceilings").unwrap().primitives().next().unwrap();
    let normals: Vec<_> = ceiling.reader(|_| blob).read_normals().unwrap().collect();
    assert!(ceiling.reader(|_| blob).read_indices().unwrap().into_u32().all(|index| normals[index as usize][1] < -0.9));
}

#[test]
fn the_shopping_list_has_a_row_for_the_mattresses_of_a_built_in_bed() {
    let (mut home, catalog) = (Home::new("Flat"), alcove_catalog::Catalog::from_builtin());
    let product = catalog.get("birch-bunk-bed").unwrap();
    home.add_item(product.to_item(product.get_default_variant(), "ground".into()));
    let file = export_bytes(ExportFormat::Csv, &home, &ExportOptions::default());
    let rows: Vec<csv::StringRecord> =
        csv::Reader::from_reader(file.as_slice()).records().map(Result::unwrap).collect();
    let actual: Vec<[&str; 3]> = rows.iter().map(|row| [&row[0], &row[7], &row[9]]).collect();
    assert_eq!(actual, [["Birch bunk bed", "1", "240"], ["Foam mattress 90 × 200", "2", "140"]]);
    assert_eq!(product.get_default_price().unwrap().to_string(), "€380");
}

#[test]
fn the_shopping_list_counts_each_item_once_and_escapes_formulas() {
    let mut home = create_one_room_home();
    let product = ProductRef { id: "chair".into(), price: Money::parse("49.50", "EUR"), ..ProductRef::default() };
    let chair = Item { product: Some(product.clone()), at: Point(500, 500), ..Item::new(Kind::Chair, "ground".into()) };
    let cart_item_id = home.add_item(chair.clone());
    home.cart.insert(
        "line-1".into(),
        CartLine { title: "Chair".into(), product, quantity: 1, unplaced_quantity: 0, items: vec![cart_item_id] },
    );
    for item in [chair.clone(), chair.clone(), Item { owned: true, ..chair }, Item::new(Kind::Toilet, "ground".into())]
    {
        home.add_item(item);
    }
    let file = export_bytes(ExportFormat::Csv, &home, &ExportOptions::default());
    let rows: Vec<csv::StringRecord> =
        csv::Reader::from_reader(file.as_slice()).records().map(Result::unwrap).collect();
    let actual: Vec<[&str; 4]> = rows.iter().map(|row| [&row[0], &row[7], &row[9], &row[11]]).collect();
    let escaped = format!("'{INJECTION_NAME}");
    assert_eq!(actual, [["Chair", "1", "49.50", "yes"], ["Chair", "2", "99", "no"], [&escaped, "1", "", "no"]]);
    assert_eq!(&rows[0][2], escaped);
}

#[test]
fn the_alcove_format_round_trips() {
    let home = templates::find_template("house").unwrap().to_home();
    assert_eq!(
        Home::from_file_bytes(&export_bytes(ExportFormat::Alcove, &home, &ExportOptions::default())).unwrap(),
        Some(home)
    );
}

#[test]
fn an_empty_home_exports_in_every_format_and_an_unknown_room_is_reported() {
    let empty = Home::new("");
    let mut options = ExportOptions::default();
    options.photo.width = Some(64);
    for format in ExportFormat::ALL {
        let file = export_home(format, &empty, &Plan::default(), &options).unwrap();
        assert!(file.file_name.starts_with("home") && !file.bytes.is_empty(), "{format:?}");
    }
    assert!(gltf::Gltf::from_slice(&export_bytes(ExportFormat::Glb, &empty, &ExportOptions::default())).is_ok());
    let error = export_home(
        ExportFormat::Svg,
        &create_one_room_home(),
        &Plan::from_home(&create_one_room_home()),
        &ExportOptions { room: Some("attic".into()), ..ExportOptions::default() },
    );
    assert_eq!(error.unwrap_err().to_string(), "No room is called \"attic\". The closest are: study.");
}

fn import_file(file: &[u8]) -> ParsedPlan {
    readers::read_plan(
        file,
        &readers::ReadOptions { model_directory: None, model_cache_directory: None, ..Default::default() },
    )
    .unwrap()
}

#[test]
fn exported_drawings_round_trip_to_the_same_rooms() {
    let house = templates::find_template("house").unwrap().to_home();
    let summarize = |home: &Home| {
        let room = |shape: &RoomShape| (home.rooms.get(&shape.id).unwrap().name.clone(), (shape.area / 2e4).round());
        (Plan::from_home(home).rooms.iter().map(room).collect::<Vec<_>>(), home.levels.len(), home.openings.len())
    };
    for format in [ExportFormat::Svg, ExportFormat::Dxf, ExportFormat::Pdf] {
        let reading = import_file(&export_bytes(format, &house, &ExportOptions::default()));
        assert_eq!(summarize(&reading.to_home("Again").unwrap()), summarize(&house), "{format:?}");
    }
    let upstairs = ExportOptions { level: Some("Upstairs".into()), ..ExportOptions::default() };
    let rooms = import_file(&export_bytes(ExportFormat::Pdf, &house, &upstairs)).outline.rooms.len();
    assert_eq!(rooms, house.rooms.values().filter(|room| room.level != house.get_ground_level()).count());
}

#[test]
fn an_edited_drawing_ignores_its_embedded_outline() {
    let flat = templates::find_template("one-bedroom").unwrap().to_home();
    let svg = String::from_utf8(export_bytes(ExportFormat::Svg, &flat, &ExportOptions::default())).unwrap();
    let edited = import_file(svg.replace(">Bedroom<", ">Nursery<").as_bytes());
    assert!(
        edited.outline.rooms.iter().any(|room| room.name.as_deref() == Some("Nursery")),
        "{:?}",
        edited.outline.rooms
    );
    assert_eq!(
        import_file(format!("\u{feff}{}", svg.replace('\n', "\r\n")).as_bytes()).format,
        readers::PlanFormat::Outline
    );
}

#[test]
fn a_name_without_glyphs_falls_back_to_the_room_purpose_with_a_note() {
    let named = |name: &str, format| {
        let mut home = create_one_room_home();
        home.rooms.get_mut("study").unwrap().name = name.into();
        export_bytes(format, &home, &ExportOptions::default())
    };
    let fallback = RoomType::Office.get_label();
    assert!(named("書斎", ExportFormat::Png) == named("مكتب", ExportFormat::Png), "neither is drawn as boxes");
    assert!(named("書斎", ExportFormat::Png) != named(fallback, ExportFormat::Png), "a note says so");
    assert!(named("Den 📚", ExportFormat::Png) == named("Den", ExportFormat::Png));
    assert_eq!(import_file(&named("書斎", ExportFormat::Pdf)).outline.rooms[0].name.as_deref(), Some("書斎"));
}
