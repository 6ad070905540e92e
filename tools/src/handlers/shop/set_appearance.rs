use alcove_catalog::{
    model::{MAX_MODEL_MEGABYTES, convert_glb},
    own_picture::OwnPicture,
};
use alcove_geometry::{
    labels::format_definite_name,
    layout::{
        collision::{WALL_COVERING_DEPTH_MM, is_wall_covering},
        nudge::is_valid_item_pose,
    },
    plan::{RoomShape, WallRun},
    primitives::footprint::compute_footprint,
};
use alcove_protocol::tools::{furnish::ItemOutput, shop::SetAppearance};
use alcove_scene::{Item, Kind, Mm, Size, WallKind, normalize_angle};
use alcove_shapes::textured::TexturedMesh;

use crate::{
    homes::embed_file,
    prelude::*,
    services::{placement::build_item_result, shop::products::decode_base64_file},
};

inventory::submit! { ToolDefinition::from_prepared_edit::<SetAppearance>(ToolGroup::Furnish) }

/// The top of the skirting board.
const MURAL_BOTTOM_MM: Mm = 90;
const MIN_MURAL_WIDTH_MM: f64 = 300.0;
/// A model whose own size differs from the item's by more than this fraction gets a note.
const MAX_UNREMARKED_STRETCH: f32 = 0.1;

pub enum OwnFile {
    Model(TexturedMesh),
    Picture(OwnPicture),
}

impl PreparedEditTool for SetAppearance {
    type Prepared = Option<OwnFile>;

    fn prepare(&self, cx: &ToolContext) -> Result<Option<OwnFile>> {
        if self.item.is_some() == self.wall.is_some() {
            let parameters = [("item", self.item.is_some()), ("wall", self.wall.is_some())];
            return Err(ToolError::from_exclusive_parameters(&parameters, "A wall needs `room` too."));
        }
        let Some(text) = &self.file else { return Ok(None) };
        let bytes = decode_base64_file(text, (MAX_MODEL_MEGABYTES << 20) as usize)?;
        let item = self.item.as_deref().map(|name| cx.find_item(name)).transpose()?;
        let file = cx.resources.run_with_cpu_permit(|| match item.filter(|_| bytes.starts_with(b"glTF")) {
            Some((_, item)) => convert_glb(&bytes, item.size, item.colorway.main).map(OwnFile::Model),
            None => OwnPicture::from_bytes(&bytes).map(OwnFile::Picture),
        });
        Ok(Some(file.map_err(|error| ToolError::from(error).with_parameter("file"))?))
    }

    fn run(self, file: Option<OwnFile>, cx: &mut ToolContext) -> Result<EditResult<ItemOutput>> {
        let (id, mut item) = match (&self.item, &self.wall) {
            (Some(name), _) => cx.find_item(name)?,
            (None, _) if file.is_none() => return Err(ToolError::missing_parameter("file")),
            (None, wall) => find_or_create_mural(cx, self.room.as_deref(), wall.as_deref().unwrap_or_default())?,
        };
        let (label, mut note) = (format_definite_name(&item.name), None);
        let (model, summary) = match file {
            None => (None, format!("Gave {label} its design back")),
            Some(OwnFile::Model(model)) => {
                note = describe_stretch(&model, item.size);
                (Some(model), format!("Gave {label} a model of your own"))
            }
            Some(OwnFile::Picture(picture)) => {
                if !matches!(item.kind, Kind::Picture | Kind::Rug) {
                    let detail = format!("A picture goes in a frame, on a rug or on a wall; {label} is none of those.");
                    return Err(ToolError::invalid(detail, "Give a GLB model for this piece.").with_parameter("file"));
                }
                item = fit_frame_to_picture(cx, &id, item, picture.get_aspect_ratio());
                let outline: Vec<_> = compute_footprint(&item)
                    .into_iter()
                    .map(|point| (item.to_local(point) / 1000.0).as_vec2())
                    .collect();
                (Some(picture.build_model(&item, &outline)), format!("Put a picture of your own on {label}"))
            }
        };
        item.shape.model = model.map(|model| embed_file(&mut cx.home, &model.to_bytes()));
        cx.home.items.insert(id.clone(), item);
        Ok(build_item_result(summary, id, note))
    }
}

fn describe_stretch(model: &TexturedMesh, size: Size) -> Option<String> {
    let [low, high] = model.compute_bounds();
    let own_mm = [high.x - low.x, high.z - low.z, high.y - low.y].map(|meters| meters * 1000.0);
    let is_stretched = |(own, length): (f32, Mm)| (own / length as f32 - 1.0).abs() > MAX_UNREMARKED_STRETCH;
    let [width, depth, height] = own_mm.map(|length| (length / 10.0).round());
    (own_mm.into_iter().zip([size.width, size.depth, size.height]).any(is_stretched))
        .then(|| format!("The model itself is {width} × {depth} × {height} cm, and is scaled to the piece's size."))
}

/// Gives a frame the picture's proportions within its longer side, if it may be resized and still fits on its wall.
fn fit_frame_to_picture(cx: &ToolContext, id: &Id, item: Item, aspect_ratio: f32) -> Item {
    let is_bought = item.product.as_ref().is_some_and(|product| !product.is_built_in());
    let longer_side = item.size.width.max(item.size.height) as f32;
    let [width, height] =
        [aspect_ratio.min(1.0), (1.0 / aspect_ratio).min(1.0)].map(|fraction| (longer_side * fraction.max(0.2)) as Mm);
    let bottom = (item.bottom + (item.size.height - height) / 2).max(0);
    let resized = Item { size: Size { width, height, ..item.size }, bottom, ..item.clone() };
    let is_resizable = item.kind == Kind::Picture && !item.locked && !is_bought && !is_wall_covering(&item);
    if is_resizable && is_valid_item_pose(&cx.get_layout(), id, &resized) { resized } else { item }
}

/// The start and the end, along `run`, of its longest stretch without a door or a window.
fn find_blank_span(run: &WallRun) -> (f64, f64) {
    let starts = [0.0].into_iter().chain(run.openings.iter().map(|opening| opening.to));
    let find_end = |start: f64| {
        let later = run.openings.iter().filter(|opening| opening.to > start).map(|opening| opening.from);
        (start, later.fold(run.get_length(), f64::min))
    };
    starts.map(find_end).max_by(|a, b| (a.1 - a.0).total_cmp(&(b.1 - b.0))).unwrap_or_default()
}

fn build_mural(room: &RoomShape, wall: &str) -> Result<Item> {
    let runs = room.runs.iter().filter(|run| run.kind == WallKind::Solid);
    let spans = runs.clone().filter(|run| run.matches_name(wall)).map(|run| (run, find_blank_span(run)));
    let (run, (from, to)) = spans.max_by_key(|(_, (from, to))| (to - from) as Mm).ok_or_else(|| {
        ToolError::not_found("wall of that room", wall, runs.map(|run| (run.name.as_str(), ""))).with_parameter("wall")
    })?;
    if to - from < MIN_MURAL_WIDTH_MM {
        return Err(ToolError::invalid("That wall has no stretch without a door or a window.", "Choose another wall.")
            .with_parameter("wall"));
    }
    let height = room.slopes.iter().map(|slope| slope.knee as Mm).fold(room.ceiling, Mm::min);
    Ok(Item {
        name: "Wall picture".into(),
        at: (run.get_point_at(from.midpoint(to)) + run.get_inward_normal() * f64::from(WALL_COVERING_DEPTH_MM) / 2.0)
            .into(),
        angle: normalize_angle(run.get_direction().to_angle().to_degrees()),
        size: Size::new((to - from) as Mm, WALL_COVERING_DEPTH_MM, (height - MURAL_BOTTOM_MM).max(1)),
        bottom: MURAL_BOTTOM_MM,
        host: run.walls.first().cloned(),
        // It is no purchase, and arranging must leave it on its wall.
        owned: true,
        locked: true,
        ..Item::new(Kind::Picture, room.level.clone())
    })
}

/// The picture that covers `wall`, which is added if the wall has none.
fn find_or_create_mural(cx: &mut ToolContext, room: Option<&str>, wall: &str) -> Result<(Id, Item)> {
    let mural = build_mural(cx.find_room(room.ok_or_else(|| ToolError::missing_parameter("room"))?)?, wall)?;
    let is_same = |item: &Item| {
        (item.kind, item.at, &item.level, item.size.depth)
            == (mural.kind, mural.at, &mural.level, WALL_COVERING_DEPTH_MM)
    };
    let existing = cx.home.items.iter().find(|(_, item)| is_same(item)).map(|(id, _)| id.clone());
    Ok((existing.unwrap_or_else(|| cx.home.allocate_id("picture")), mural))
}
