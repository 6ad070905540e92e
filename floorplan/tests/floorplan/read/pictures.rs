use std::sync::atomic::Ordering;

use alcove_floorplan::{
    outline::DoorKind,
    readers::{ParsedPlan, ReadError, ReadOptions, ReadStage, ScaleSource, compute_room_size, read_plan, vision},
};
use alcove_geometry::Plan;
use alcove_scene::{Kind, RoomType};
use glam::{DMat3, DVec2};
use image::{GrayImage, ImageFormat, Luma, imageops};
use serde_json::json;

use super::{
    EXPECTED_ROOM_SIZES_CM, FLAT_SVG, assert_room_sizes, create_offline_options, encode_image, render_svg,
    sort_rooms_by_size,
};

const ZOOM: f32 = 0.5;

fn read_apartment_image() -> ParsedPlan {
    read_plan(&encode_image(&render_svg(FLAT_SVG, ZOOM), ImageFormat::Png), &create_offline_options()).unwrap()
}

fn scale_by_living_room(mut parsed_plan: ParsedPlan) -> ParsedPlan {
    parsed_plan.set_scale(450.0 / compute_room_size(sort_rooms_by_size(&parsed_plan.outline)[0]).x);
    parsed_plan
}

#[test]
fn an_image_yields_rooms_doors_swings_windows_and_fixtures() {
    let parsed_plan = read_apartment_image();
    assert_eq!(parsed_plan.scale.source, ScaleSource::Guessed);
    assert_eq!(parsed_plan.to_source_outline().cm_per_px, None, "a guess is not a measurement");
    assert!(parsed_plan.list_notes().iter().any(|note| note.contains("ALCOVE_MODELS")));

    let outline = parsed_plan.to_source_outline();
    assert_eq!((outline.doors.len(), outline.windows.len()), (4, 3));
    let in_cm = |point: [f64; 2]| DVec2::from(point) / f64::from(ZOOM) - 120.0;
    for (hinge, open) in
        [([490.0, 346.0], [490.0, 266.0]), ([456.0, 400.0], [376.0, 400.0]), ([606.0, 400.0], [686.0, 400.0])]
    {
        let mut swings = outline.doors.iter().filter_map(|door| door.swing);
        assert!(
            swings
                .any(|it| in_cm(it.hinge).distance(hinge.into()) < 12.0 && in_cm(it.open).distance(open.into()) < 16.0)
        );
    }
    let entrances: Vec<_> = outline.doors.iter().filter(|door| door.kind == DoorKind::EntranceDoor).collect();
    assert!(entrances.len() == 1 && in_cm(entrances[0].segment[0]).y > 600.0);
    assert!(["bathtub", "toilet"].iter().all(|kind| outline.fixtures.iter().any(|fixture| fixture.kind == *kind)));

    let parsed_plan = scale_by_living_room(parsed_plan);
    assert_room_sizes(&parsed_plan.to_metric_outline(), &EXPECTED_ROOM_SIZES_CM, 6.0);
    let home = parsed_plan.to_home("Flat").unwrap();
    let area: f64 = Plan::from_home(&home).rooms.iter().map(|room| room.area / 1e6).sum();
    assert!((area - 48.2).abs() < 1.0, "{area}");
}

#[test]
fn changing_a_room_purpose_removes_incompatible_fixtures() {
    let mut parsed_plan = read_apartment_image();
    let bathroom = parsed_plan.outline.rooms.iter().position(|room| room.kind.as_deref() == Some("bathroom")).unwrap();
    parsed_plan.set_purpose(bathroom, RoomType::Office);
    let home = scale_by_living_room(parsed_plan).to_home("Flat").unwrap();
    assert!(home.rooms.values().any(|room| room.purpose == RoomType::Office));
    assert!(home.items.values().all(|item| !matches!(item.kind, Kind::Bathtub | Kind::Toilet)));
}

#[test]
fn hollow_walls_are_detected_as_solid_walls() {
    let hollow = FLAT_SVG.replace(r#"fill-rule="evenodd""#, r##"fill="none" stroke="#000" stroke-width="2.5""##);
    let jambs = r##"<path stroke="#000" stroke-width="2.5" d="M490 340v12M570 340v12M450 400h12M450 480h12M600 400h12M600 480h12M490 612v25M575 612v25M120 -25v25M300 -25v25M570 -25v25M710 -25v25M-25 230h25M-25 380h25"/></svg>"##;
    let bytes = encode_image(&render_svg(&hollow.replace("</svg>", jambs), ZOOM), ImageFormat::WebP);
    assert_room_sizes(
        &scale_by_living_room(read_plan(&bytes, &create_offline_options()).unwrap()).to_metric_outline(),
        &EXPECTED_ROOM_SIZES_CM,
        8.0,
    );
}

#[test]
fn a_skewed_dim_photograph_is_rectified() {
    let sheet = render_svg(FLAT_SVG, 0.7);
    let tilt = DMat3::from_cols_array(&[1.0, 0.0, 0.00016, 0.0, 1.0, 0.00008, 0.0, 0.0, 1.0]);
    let to_sheet = DMat3::from_translation(DVec2::new(368.0, 298.0))
        * DMat3::from_angle(0.2)
        * tilt
        * DMat3::from_translation(DVec2::new(-450.0, -380.0));
    let project =
        |matrix: DMat3, point: DVec2| (matrix * point.extend(1.0)).truncate() / (matrix * point.extend(1.0)).z;
    let photo = GrayImage::from_fn(900, 760, |x, y| {
        let from = project(to_sheet, DVec2::new(x.into(), y.into()));
        let intensity =
            imageops::interpolate_bilinear(&sheet, from.x as f32, from.y as f32).map_or(255, |pixel| pixel[0]);
        Luma([(30.0 + f64::from(intensity) * (0.45 + f64::from(x) / 4000.0)) as u8])
    });
    let parsed_plan = read_plan(&encode_image(&photo, ImageFormat::Jpeg), &create_offline_options()).unwrap();

    let corner = project(to_sheet.inverse(), DVec2::splat(120.0 * 0.7));
    let outline = parsed_plan.to_source_outline();
    assert!(
        sort_rooms_by_size(&outline)[0].polygon.iter().any(|point| corner.distance((*point).into()) < 4.0),
        "points are on the original"
    );
    assert_room_sizes(&scale_by_living_room(parsed_plan).to_metric_outline(), &EXPECTED_ROOM_SIZES_CM, 15.0);
}

#[test]
fn two_drawings_in_one_image_import_as_stacked_levels() {
    let (one, mut sheet) = (render_svg(FLAT_SVG, 0.4), GrayImage::from_pixel(860, 340, Luma([255])));
    [0, 435].into_iter().for_each(|x| imageops::overlay(&mut sheet, &one, x, 0));
    let outline =
        scale_by_living_room(read_plan(&encode_image(&sheet, ImageFormat::Png), &create_offline_options()).unwrap())
            .to_metric_outline();
    assert_eq!(outline.levels.len(), 2);
    let [a, b] = sort_rooms_by_size(&outline)[..2] else { unreachable!() };
    assert_ne!(a.level, b.level);
    assert!(b.polygon.iter().any(|point| DVec2::from(*point).distance(a.polygon[0].into()) < 8.0));
    assert_eq!(outline.doors.iter().filter(|door| door.level == 1).count(), 4);
}

#[test]
fn a_canceled_read_aborts() {
    let cancel = create_offline_options().cancel;
    let flag = cancel.clone();
    let progress = std::sync::Arc::new(move |stage: ReadStage| flag.store(stage.fraction() > 0.1, Ordering::Relaxed));
    let bytes = encode_image(&render_svg(FLAT_SVG, ZOOM), ImageFormat::Png);
    assert_eq!(
        read_plan(&bytes, &ReadOptions { cancel, progress, ..create_offline_options() }).unwrap_err(),
        ReadError::Cancelled
    );
}

#[test]
fn a_vision_response_is_parsed_leniently_and_does_not_modify_walls() {
    let reply = |status, text: &str| json!({"status": status, "output": [{"type": "reasoning"}, {"type": "message", "content": [{"text": text}]}]});
    let answer = json!({"rooms": [
        {"name": "LIVING ROOM", "printed_size": "6,12 x 4,50 m", "box": [540, 860, 114, 140]},
        {"name": "BEDROOM", "printed_size": "11'6\" x 11'2\"", "box": [553, 140, 886, 540]},
        {"name": "Pool", "printed_size": null, "box": [0, 0, 60, 60]},
        {"name": "No box"},
    ]});
    let mut parsed_plan = read_apartment_image();
    let before = parsed_plan.outline.clone();
    assert!(vision::apply_response(&mut parsed_plan, &reply("incomplete", &answer.to_string())).is_err());
    assert!(vision::apply_response(&mut parsed_plan, &reply("completed", "I cannot help.")).is_err());
    assert_eq!(parsed_plan.outline, before);

    vision::apply_response(&mut parsed_plan, &reply("completed", &format!("```json\n{answer}\n```"))).unwrap();
    assert!(parsed_plan.outline.rooms.iter().zip(&before.rooms).all(|(now, then)| now.polygon == then.polygon));
    assert_eq!(sort_rooms_by_size(&parsed_plan.outline)[0].name.as_deref(), Some("Living room"));
    assert_eq!(parsed_plan.scale.source, ScaleSource::PrintedSizes);
    assert_room_sizes(&parsed_plan.to_metric_outline(), &EXPECTED_ROOM_SIZES_CM, 6.0);
    assert!(parsed_plan.list_notes().iter().any(|note| note.contains("not traced: Pool")));
}
