//! Draws every design of some kinds on one sheet, to judge them by eye. `--detailed` draws the close-up meshes.
//!
//! `cargo run --release -p alcove-shapes --example contact_sheet -- sheet.png 300 [--detailed] sofa bed`

use alcove_scene::{Design, Item, Kind, ShapeForm, Size};
use alcove_shapes::{furniture, list_colorways, palette::decor::encode_decor, rasterizer};
use image::{Rgba, RgbaImage, imageops::overlay};

fn list_items(kind: Kind) -> Vec<Item> {
    let colorways = list_colorways(kind);
    let create_item = |(index, design): (usize, &Design)| {
        let mut item = Item::new(kind, "ground".into());
        item.size = design.get_typical_size(kind);
        (item.shape.style, item.shape.decor) = (index as u8, encode_decor(index as u8 * 2, index));
        item.colorway = colorways[index % colorways.len()].clone();
        item
    };
    let mut items: Vec<Item> = kind.list_designs().iter().enumerate().map(create_item).collect();
    if kind == Kind::Sofa {
        for (index, form) in [(5, ShapeForm::ChaiseLeft), (7, ShapeForm::CornerRight), (8, ShapeForm::CornerLeft)] {
            let mut item = Item { size: Size::new(2700, 2000, 820), ..items[index].clone() };
            item.shape.form = form;
            items.push(item);
        }
    }
    items
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments: Vec<String> = std::env::args().skip(1).collect();
    let is_detailed = arguments.extract_if(.., |argument| argument == "--detailed").count() > 0;
    let [path, pixels, names @ ..] = arguments.as_slice() else {
        return Err("give a file, a size in pixels and any kinds".into());
    };
    let pixels: u32 = pixels.parse()?;
    let is_requested = |kind: &&Kind| names.is_empty() || names.iter().any(|name| name == kind.as_str());
    let items: Vec<Item> = Kind::ALL.iter().filter(is_requested).flat_map(|kind| list_items(*kind)).collect();
    let columns = (1800 / pixels).max(1);
    let mut sheet = RgbaImage::from_pixel(
        columns * pixels,
        (items.len() as u32).div_ceil(columns) * pixels,
        Rgba([246, 242, 235, 255]),
    );
    for (index, item) in (0..).zip(&items) {
        let mesh = if is_detailed { furniture::build_detailed_mesh(item, true) } else { furniture::build_mesh(item) };
        let picture = rasterizer::render_mesh(&mesh, rasterizer::choose_item_view(item), pixels, pixels);
        let picture = RgbaImage::from_raw(pixels, pixels, picture.rgba).ok_or("a picture is the wrong size")?;
        overlay(&mut sheet, &picture, (index % columns * pixels).into(), (index / columns * pixels).into());
        println!("{} {:?}: {} triangles", item.kind.as_str(), item.get_design(), mesh.indices.len() / 3);
    }
    Ok(sheet.save(path)?)
}
