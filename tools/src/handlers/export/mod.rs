//! Tools that return an image of the home, or a link to an exported file.

mod export_design_board;
mod get_export_link;
mod get_plan_image;

use alcove_export::ExportOptions;
use alcove_protocol::tools::export::InlineImage;
use base64::{Engine, prelude::BASE64_STANDARD};

use crate::prelude::*;

/// Resolves `room`, or else `level`, to export options. With neither, they cover the whole home.
fn resolve_scope(cx: &ToolContext, room: Option<&str>, level: Option<&str>) -> Result<ExportOptions> {
    let room = cx.find_room_or_all(room)?.map(|room| room.id.to_string());
    let level = level.filter(|_| room.is_none()).map(|level| cx.find_level(Some(level))).transpose()?;
    Ok(ExportOptions { room, level: level.map(|level| level.to_string()), ..ExportOptions::default() })
}

fn encode_image(media_type: &str, bytes: &[u8]) -> InlineImage {
    InlineImage { media_type: media_type.into(), data: BASE64_STANDARD.encode(bytes) }
}
