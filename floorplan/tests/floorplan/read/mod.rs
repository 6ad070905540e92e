mod bad_files;
mod cad_files;
mod drawings;
mod inferences;
mod logits;
mod lookalikes;
mod ocr;
mod pictures;
mod polygons;
mod repairs;
mod residuals;
mod scans;
mod segmentation_errors;
mod text;
mod tracing;
mod warnings;

use alcove_floorplan::{
    outline::{Outline, OutlineRoom},
    readers::{ReadOptions, compute_room_size},
};
use image::GrayImage;
use resvg::{tiny_skia, usvg};

const FLAT_SVG: &str = include_str!("flat.svg");
/// The width and depth of each room of `FLAT_SVG`, largest first.
const EXPECTED_ROOM_SIZES_CM: [[f64; 2]; 4] = [[450.0, 612.0], [350.0, 340.0], [200.0, 260.0], [138.0, 260.0]];

/// Options with no OCR models and no cache to download them to.
fn create_offline_options() -> ReadOptions {
    ReadOptions { model_directory: None, model_cache_directory: None, ..ReadOptions::default() }
}

/// Rasterizes `svg` without its text.
fn render_svg(svg: &str, zoom: f32) -> GrayImage {
    let tree = usvg::Tree::from_str(svg, &usvg::Options::default(), &usvg::Resolvers::default()).unwrap();
    let (width, height) = ((tree.size().width() * zoom) as u32, (tree.size().height() * zoom) as u32);
    let mut pixmap = tiny_skia::Pixmap::new(width, height).unwrap();
    pixmap.fill(tiny_skia::Color::WHITE);
    resvg::render(&tree, tiny_skia::Transform::from_scale(zoom, zoom), &mut pixmap.as_mut());
    GrayImage::from_vec(width, height, pixmap.data().iter().copied().step_by(4).collect()).unwrap()
}

fn encode_image(image: &GrayImage, format: image::ImageFormat) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    image.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

fn sort_rooms_by_size(outline: &Outline) -> Vec<&OutlineRoom> {
    let mut rooms: Vec<_> = outline.rooms.iter().collect();
    rooms.sort_by_key(|room| -compute_room_size(room).element_product() as i64);
    rooms
}

#[track_caller]
fn assert_room_sizes(outline: &Outline, expected: &[[f64; 2]], tolerance: f64) {
    let sizes: Vec<_> = sort_rooms_by_size(outline).into_iter().map(compute_room_size).collect();
    let all_match = sizes.iter().zip(expected).all(|(size, expected)| size.abs_diff_eq((*expected).into(), tolerance));
    assert!(all_match && sizes.len() == expected.len(), "{sizes:?}");
}
