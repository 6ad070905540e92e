//! Tools for photographs and saved views.

mod delete_photo;
mod get_photos;
mod render_view;
mod save_view;

use alcove_export::{ExportOptions, photo::PhotoJob};
use alcove_protocol::tools::photo::{CameraAnchor, RenderView};

use crate::{photos::convert_photo_input, prelude::*};

/// Resolves what only a tab knows, which is `selected` and the current view, and then the camera.
fn create_job(cx: &ToolContext, mut input: RenderView) -> Result<(PhotoJob, ExportOptions)> {
    input.room = input.room.map(|room| cx.find_room(&room).map(|room| room.id.to_string())).transpose()?;
    for anchor in [&mut input.from, &mut input.toward].into_iter().flatten() {
        if let CameraAnchor::Name(name) = anchor
            && name.trim().eq_ignore_ascii_case("selected")
        {
            *name = cx.find_object(name)?.to_string();
        }
    }
    let (mut options, projection) = convert_photo_input(input, None);
    options.level =
        Some(cx.find_level(None)?.to_string()).filter(|_| options.room.is_none() && cx.home.levels.len() > 1);
    let caller = &cx.call.caller;
    // A viewer must not learn what an editor's tab shows.
    if options.photo.has_view("current") && (caller.tab_id.is_some() || caller.scope.can_edit()) {
        options.photo.current = cx.open_home.request_camera(caller.tab_id);
    }
    Ok((PhotoJob::new(&cx.home, &cx.plan, &options, projection)?, options))
}
