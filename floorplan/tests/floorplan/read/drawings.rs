use alcove_floorplan::readers::{ParsedPlan, PlanFormat, ReadError, ReadOptions, ScaleSource, read_plan};
use pdf_writer::{Content, Finish, Name, Pdf, Rect, Ref, Str};

use super::{EXPECTED_ROOM_SIZES_CM, FLAT_SVG, assert_room_sizes, create_offline_options, sort_rooms_by_size};

/// The flat's walls as solid boxes: left, top, width and depth.
const WALLS: [[f32; 4]; 14] = [
    [-25., -25., 145., 25.],
    [300., -25., 270., 25.],
    [710., -25., 127., 25.],
    [-25., 0., 25., 230.],
    [-25., 380., 25., 232.],
    [812., 0., 25., 612.],
    [-25., 612., 515., 25.],
    [575., 612., 262., 25.],
    [450., 0., 12., 400.],
    [450., 480., 12., 132.],
    [462., 340., 28., 12.],
    [570., 340., 242., 12.],
    [600., 352., 12., 48.],
    [600., 480., 12., 132.],
];
const WINDOWS: [[f32; 4]; 6] = [
    [120., -25., 180., 12.],
    [120., -13., 180., 13.],
    [570., -25., 140., 12.],
    [570., -13., 140., 13.],
    [-25., 230., 12., 150.],
    [-13., 230., 13., 150.],
];
/// Each door's hinge and width, and the angles of its leaf when open and closed, in degrees clockwise.
const DOORS: [[f32; 5]; 4] = [
    [490., 340., 80., 270., 360.],
    [450., 400., 80., 180., 90.],
    [612., 400., 80., 0., 90.],
    [575., 612., 85., 270., 180.],
];
const LABELS: [(f32, f32, &str); 4] = [
    (150., 280., "LIVING ROOM"),
    (150., 312., "6.12m x 4.50m"),
    (580., 150., "BEDROOM"),
    (580., 182., "3.50m x 3.40m"),
];

fn create_rectangle([x, y, width, depth]: [f32; 4]) -> Vec<[f32; 2]> {
    vec![[x, y], [x + width, y], [x + width, y + depth], [x, y + depth], [x, y]]
}

fn create_swing_path([x, y, width, open, closed]: [f32; 5]) -> Vec<[f32; 2]> {
    let angles = (0..=12u8).map(|step| (open + (closed - open) * f32::from(step) / 12.0).to_radians());
    [[x, y]].into_iter().chain(angles.map(|angle| [x + width * angle.cos(), y + width * angle.sin()])).collect()
}

fn create_dxf(declared: u8, per_cm: f32) -> String {
    let mut entities = String::new();
    for (layer, runs) in [
        ("A-WALL", WALLS.map(create_rectangle).to_vec()),
        ("A-GLAZ", WINDOWS.map(create_rectangle).to_vec()),
        ("A-DOOR", DOORS.map(create_swing_path).to_vec()),
    ] {
        for run in runs {
            entities += &format!("0\nLWPOLYLINE\n8\n{layer}\n90\n{}\n", run.len());
            entities.extend(run.iter().map(|[x, y]| format!("10\n{}\n20\n{}\n", x * per_cm, -y * per_cm)));
        }
    }
    for (x, y, text) in [LABELS[0], LABELS[2]] {
        entities += &format!(
            "0\nMTEXT\n8\nTEXT\n10\n{}\n20\n{}\n40\n{}\n1\n{{\\fArial|b1;{text}}}\n",
            x * per_cm,
            -y * per_cm,
            20.0 * per_cm
        );
    }
    format!(
        "0\nSECTION\n2\nHEADER\n9\n$INSUNITS\n70\n{declared}\n0\nENDSEC\n0\nSECTION\n2\nENTITIES\n{entities}0\nENDSEC\n0\nEOF\n"
    )
}

/// A two-page PDF: a cover with only text, and then the plan.
fn create_pdf() -> Vec<u8> {
    let mut plan = Content::new();
    plan.transform([0.5, 0.0, 0.0, -0.5, 90.0, 400.0]).set_line_width(1.5);
    for [x, y, width, depth] in WALLS {
        plan.rect(x, y, width, depth).fill_nonzero();
    }
    for run in WINDOWS.map(create_rectangle).into_iter().chain(DOORS.map(create_swing_path)) {
        plan.move_to(run[0][0], run[0][1]);
        run[1..].iter().for_each(|[x, y]| _ = plan.line_to(*x, *y));
        plan.stroke();
    }
    for (x, y, text) in LABELS {
        plan.begin_text()
            .set_font(Name(b"F"), 24.0)
            .set_text_matrix([1.0, 0.0, 0.0, -1.0, x, y])
            .show(Str(text.as_bytes()))
            .end_text();
    }
    let mut cover = Content::new();
    cover
        .begin_text()
        .set_font(Name(b"F"), 24.0)
        .next_line(90.0, 300.0)
        .show(Str(b"A bright one-bedroom flat"))
        .end_text();

    let mut pdf = Pdf::new();
    pdf.catalog(Ref::new(1)).pages(Ref::new(2));
    pdf.pages(Ref::new(2)).kids([Ref::new(4), Ref::new(6)]).count(2);
    pdf.type1_font(Ref::new(3)).base_font(Name(b"Helvetica"));
    for (id, content) in [(4, cover), (6, plan)] {
        let mut page = pdf.page(Ref::new(id));
        page.parent(Ref::new(2)).media_box(Rect::new(0.0, 0.0, 600.0, 480.0)).contents(Ref::new(id + 1));
        page.resources().fonts().pair(Name(b"F"), Ref::new(3));
        page.finish();
        pdf.stream(Ref::new(id + 1), &content.finish());
    }
    pdf.finish()
}

#[track_caller]
fn assert_exact_rooms(parsed_plan: &ParsedPlan, source: ScaleSource) {
    assert_eq!(parsed_plan.scale.source, source);
    let outline = parsed_plan.to_metric_outline();
    assert_room_sizes(&outline, &EXPECTED_ROOM_SIZES_CM, 0.2);
    let names: Vec<_> = sort_rooms_by_size(&outline).iter().take(2).map(|room| room.name.as_deref()).collect();
    assert_eq!(names, [Some("Living room"), Some("Bedroom")]);
}

#[test]
fn an_svg_is_read_from_its_vector_lines_and_text() {
    assert_exact_rooms(&read_plan(FLAT_SVG.as_bytes(), &create_offline_options()).unwrap(), ScaleSource::PrintedSizes);
}

#[test]
fn a_pdf_is_read_from_the_selected_page() {
    let on_page = |page| read_plan(&create_pdf(), &ReadOptions { page_number: page, ..create_offline_options() });
    assert_eq!(on_page(1).unwrap_err(), ReadError::NoPlanOnPage { page: 1, pages: 2 });
    assert_eq!(on_page(3).unwrap_err(), ReadError::NoSuchPage { page: 3, pages: 2 });
    assert_exact_rooms(&on_page(2).unwrap(), ScaleSource::PrintedSizes);
    assert_eq!(on_page(0).unwrap().page_number, 2, "0 finds the page with the plan");
}

#[test]
fn dxf_import_preserves_dimensions() {
    let parsed_plan =
        read_plan(create_dxf(6, 0.01).replace('\n', "\r\n").as_bytes(), &create_offline_options()).unwrap();
    assert_exact_rooms(&parsed_plan, ScaleSource::File);
    assert!(!parsed_plan.list_notes().concat().contains("The file says"));
}

#[test]
fn a_dxf_with_the_wrong_unit_is_corrected_with_a_warning() {
    let parsed_plan = read_plan(create_dxf(4, 1.0 / 2.54).as_bytes(), &create_offline_options()).unwrap();
    assert_exact_rooms(&parsed_plan, ScaleSource::File);
    assert!(parsed_plan.list_notes().concat().contains("in millimetres, but its doors fit inches"));
}

#[test]
fn recursive_dxf_blocks_are_rejected() {
    let inserts = "0\nINSERT\n2\nLOOP\n".repeat(9);
    let file = format!(
        "0\nSECTION\n2\nBLOCKS\n0\nBLOCK\n2\nLOOP\n{inserts}0\nENDBLK\n0\nENDSEC\n0\nSECTION\n2\nENTITIES\n{inserts}0\nENDSEC\n0\nEOF\n"
    );
    assert!(matches!(read_plan(file.as_bytes(), &create_offline_options()), Err(ReadError::TooMany(_, "entities"))));
}

#[test]
fn a_dxf_with_dates_out_of_range_is_read() {
    let objects = "0\nSECTION\n2\nOBJECTS\n0\nSPATIAL_INDEX\n40\n1e300\n0\nENDSEC\n0\nEOF";
    let file =
        create_dxf(6, 0.01).replace("9\n$INSUNITS", "9\n$TDCREATE\n40\n1e300\n9\n$INSUNITS").replace("0\nEOF", objects);
    assert_exact_rooms(&read_plan(file.as_bytes(), &create_offline_options()).unwrap(), ScaleSource::File);
}

#[test]
fn room_names_are_decoded_from_legacy_encodings() {
    let files = [
        (
            encoding_rs::WINDOWS_1251,
            "Гостиная",
            create_dxf(6, 0.01).replace("LIVING ROOM", "LIVING ROOM\\P6.12 x 4.50"),
        ),
        (encoding_rs::WINDOWS_1252, "Séjour", FLAT_SVG.to_owned()),
    ];
    for (encoding, name, file) in files {
        let file = file.replace("LIVING ROOM", name);
        let outline = read_plan(&encoding.encode(&file).0, &create_offline_options()).unwrap().to_metric_outline();
        assert!(
            sort_rooms_by_size(&outline)[0].name.as_deref().is_some_and(|actual| actual == name),
            "{:?}",
            outline.rooms
        );
    }
}

#[test]
fn a_truncated_dxf_is_reported_as_damaged() {
    let file = create_dxf(6, 0.01);
    for length in [file.len() / 3, file.len() / 2 + 1, file.len() - 20] {
        assert!(matches!(
            read_plan(&file.as_bytes()[..length], &create_offline_options()),
            Err(ReadError::Damaged(PlanFormat::Dxf, _))
        ));
    }
}
