//! The photographs in exported files.

use alcove_export::{ExportFormat, ExportOptions, create_export_job, photo::PhotoJob};
use alcove_protocol::Result;
use image::RgbImage;

use super::{PhotoContext, PhotoService, gallery::describe_photo};
use crate::homes::LoadedHome;

impl PhotoService {
    /// Adds to `options` the picture that `format` needs, if any. The design board of a room shows that room's newest
    /// photograph, and that of a level shows what the tab `tab_id`, or else the focused tab, shows.
    pub fn attach_picture(
        &self,
        cx: PhotoContext,
        (open_home, tab_id): (&LoadedHome, Option<u64>),
        format: ExportFormat,
        mut options: ExportOptions,
    ) -> Result<ExportOptions> {
        // A viewer must not learn what an editor's tab shows.
        if format == ExportFormat::Board && options.room.is_none() && cx.scope.can_edit() {
            options.photo.current = open_home.request_camera(tab_id);
        }
        let Some(job) = create_export_job(format, cx.home, cx.plan, &options)? else { return Ok(options) };
        let is_room_board = format == ExportFormat::Board && options.room.is_some();
        let stored =
            self.find_stored_photo(cx, |details| is_room_board && !details.is_panorama && details.room == job.room)?;
        options.picture = Some(match stored {
            Some((_, picture)) => picture,
            None if format == ExportFormat::Board => self.get_or_render_board_picture(cx, &job)?,
            None => self.render_job(cx, &job, None)?,
        });
        Ok(options)
    }

    fn get_or_render_board_picture(&self, cx: PhotoContext, job: &PhotoJob) -> Result<RgbImage> {
        let key = (cx.home.clone(), describe_photo(cx.home, cx.plan, job));
        if let Some((_, picture)) = self.board_picture.lock().as_ref().filter(|(cached_key, _)| *cached_key == key) {
            return Ok(picture.clone());
        }
        let picture = self.render_job(cx, job, None)?;
        *self.board_picture.lock() = Some((key, picture.clone()));
        Ok(picture)
    }
}
