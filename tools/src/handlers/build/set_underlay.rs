use std::io::Cursor;

use alcove_protocol::tools::build::{PlanPoint, SetUnderlay, SetUnderlayOutput};
use alcove_scene::{Mm, Underlay};
use base64::{Engine, prelude::BASE64_STANDARD};
use glam::DVec2;
use image::{ImageFormat, ImageReader};

use crate::{homes::embed_file, prelude::*};

inventory::submit! { ToolDefinition::from_prepared_edit::<SetUnderlay>(ToolGroup::Build) }

const MAX_PICTURE_BYTES: usize = 30 << 20;
/// The width of a new picture until it is scaled.
const DEFAULT_WIDTH_MM: f64 = 12_000.0;

impl PreparedEditTool for SetUnderlay {
    /// The decoded picture, and its depth in mm at the default width.
    type Prepared = Option<(Vec<u8>, Mm)>;

    fn prepare(&self, _: &ToolContext) -> Result<Self::Prepared> {
        let Some(text) = &self.picture else { return Ok(None) };
        let build_decode_error = || {
            ToolError::invalid("That is not a picture that Alcove can show.", "Use a PNG, JPEG or WebP.")
                .with_parameter("picture")
        };
        let data = text.rsplit(',').next().unwrap_or_default().trim();
        if data.len() / 4 * 3 > MAX_PICTURE_BYTES {
            return Err(ToolError::invalid("That picture is larger than 30 MB.", "Save it at a lower resolution.")
                .with_parameter("picture"));
        }
        let bytes = BASE64_STANDARD.decode(data).map_err(|_| build_decode_error())?;
        let reader = ImageReader::new(Cursor::new(&bytes)).with_guessed_format().map_err(|_| build_decode_error())?;
        let format =
            reader.format().filter(|it| matches!(it, ImageFormat::Png | ImageFormat::Jpeg | ImageFormat::WebP));
        let (width, depth) = format.and(read_oriented_size(reader)).ok_or_else(build_decode_error)?;

        let depth = round_to_mm(DEFAULT_WIDTH_MM * f64::from(depth) / f64::from(width));
        Ok(Some((bytes, depth)))
    }

    fn run(self, picture: Self::Prepared, cx: &mut ToolContext) -> Result<EditResult<SetUnderlayOutput>> {
        let id = cx.find_level(self.level.as_deref())?;
        let added = picture.map(|(bytes, depth)| Underlay {
            file: embed_file(&mut cx.home, &bytes),
            origin: Default::default(),
            width: round_to_mm(DEFAULT_WIDTH_MM),
            depth,
        });
        let level = cx.home.levels.get_mut(&id).ok_or_else(|| ToolError::not_found("level", &id, []))?;
        if self.remove == Some(true) {
            level.underlay = None;
            return Ok(EditResult::new("Removed the picture to trace", SetUnderlayOutput { level: id, size_cm: None }));
        }
        let summary = if added.is_some() { "Added a picture to trace" } else { "Adjusted the picture to trace" };
        let mut underlay = super::require_parameter(added.or(level.underlay.take()), "picture")?;
        let (mut pivot, mut scale) =
            (underlay.origin.to_vec2(), self.width_cm.map_or(1.0, |it| it * 10.0 / f64::from(underlay.width)));
        if let Some([from, to]) = self.points.as_deref() {
            if from.to_mm().distance(to.to_mm()) < 1.0 {
                return Err(ToolError::invalid(
                    "Those two points are in the same place.",
                    "Mark both ends of a long wall.",
                )
                .with_parameter("points"));
            }
            (pivot, scale) = (
                from.to_mm(),
                super::require_parameter(self.length_cm, "length_cm")? * 10.0 / from.to_mm().distance(to.to_mm()),
            );
        }
        let size = DVec2::new(underlay.width.into(), underlay.depth.into()) * scale;
        underlay.origin = self.at.map_or(pivot + (underlay.origin.to_vec2() - pivot) * scale, PlanPoint::to_mm).into();
        (underlay.width, underlay.depth) = (round_to_mm(size.x), round_to_mm(size.y));
        level.underlay = Some(underlay);
        Ok(EditResult::new(
            summary,
            SetUnderlayOutput { level: id, size_cm: Some(size.to_array().map(Centimeters::from_mm)) },
        ))
    }
}

/// The size in pixels after the EXIF orientation is applied, as a browser displays the picture.
fn read_oriented_size(reader: ImageReader<Cursor<&Vec<u8>>>) -> Option<(u32, u32)> {
    use image::{ImageDecoder, metadata::Orientation::*};
    let mut decoder = reader.into_decoder().ok()?;
    let (width, height) = decoder.dimensions();
    let is_rotated = matches!(decoder.orientation(), Ok(Rotate90 | Rotate270 | Rotate90FlipH | Rotate270FlipH));
    Some(if is_rotated { (height, width) } else { (width, height) })
}
