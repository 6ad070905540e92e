use alcove_export::{ExportFormat, photo::encode_photo_jpeg};
use alcove_pathtracer::ProgressListener;
use alcove_protocol::tools::{
    export::InlineImage,
    photo::{RenderView, RenderViewOutput},
};
use base64::prelude::*;

use super::create_job;
use crate::{photos::TakenPhoto, prelude::*};

inventory::submit! { ToolDefinition::from_view::<RenderView>(ToolGroup::View).with_access(AccessLevel::Viewer) }

const MAX_INLINE_WIDTH_PX: u32 = 1280;
const INLINE_QUALITY: u8 = 85;

impl ViewTool for RenderView {
    fn run(self, cx: &mut ToolContext) -> Result<RenderViewOutput> {
        let format = if self.panorama == Some(true) { ExportFormat::Panorama } else { ExportFormat::Photo };
        let (job, options) = create_job(cx, self)?;
        let progress = &cx.call.progress;
        let report_fraction = |fraction: f32, _: Option<&image::RgbImage>| {
            progress.report_stage("Taking the photograph", Some(fraction.into()))
        };
        // A listener makes the renderer trace previews too, which a draft is too quick to need.
        let listener = (progress.is_observed() && !job.is_draft).then_some(&report_fraction as ProgressListener);
        let TakenPhoto { job, picture, listing } =
            cx.resources.photos().take_photo(cx.get_photo_context(), job, listener)?;
        let path = listing.map_or_else(|| options.to_url_path(format), |listing| format!("/photos/{}", listing.id));
        let data = BASE64_STANDARD.encode(encode_photo_jpeg(&picture, MAX_INLINE_WIDTH_PX, INLINE_QUALITY)?);
        Ok(RenderViewOutput {
            url: cx.get_page_url(&path),
            camera: (&job.camera.viewpoint).into(),
            room: job.room,
            width: picture.width(),
            height: picture.height(),
            image: Some(InlineImage { media_type: "image/jpeg".into(), data }),
        })
    }
}
