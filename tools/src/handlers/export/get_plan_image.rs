use alcove_export::{ExportFormat, ExportOptions, export_home};
use alcove_protocol::tools::export::{GetPlanImage, ImageOutput};

use super::{encode_image, resolve_scope};
use crate::prelude::*;

inventory::submit! { ToolDefinition::from_query::<GetPlanImage>(ToolGroup::Read) }

impl QueryTool for GetPlanImage {
    fn run(self, cx: &ToolContext) -> Result<ImageOutput> {
        if self.original {
            let level = cx.home.levels.get(&cx.find_level(self.level.as_deref())?);
            let hash = level.and_then(|level| level.underlay.as_ref()).map(|underlay| underlay.file.as_str());
            let Some((hash, file)) =
                hash.zip(hash.map(|hash| cx.resources.store().get_file(hash)).transpose()?.flatten())
            else {
                return Err(ToolError::unavailable("This level has no original picture.", "Leave out `original`."));
            };
            let url = format!("{}/files/{hash}", cx.resources.base_url());
            return Ok(ImageOutput { url, image: Some(encode_image(&file.media_type, &file.bytes)) });
        }
        let shown_level = cx.find_level(None)?;
        let level = self.level.as_deref().or((cx.home.levels.len() > 1).then_some(shown_level.as_str()));
        let options = ExportOptions { ids: true, ..resolve_scope(cx, self.room.as_deref(), level)? };
        let file = cx.resources.run_with_cpu_permit(|| export_home(ExportFormat::Png, &cx.home, &cx.plan, &options))?;
        Ok(ImageOutput {
            url: cx.get_page_url(&options.to_url_path(ExportFormat::Png)),
            image: Some(encode_image(file.media_type, &file.bytes)),
        })
    }
}
