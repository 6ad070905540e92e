use alcove_export::{ExportFormat, ExportOptions, render_board_preview};
use alcove_protocol::tools::export::{ExportDesignBoard, ImageOutput};

use super::{encode_image, resolve_scope};
use crate::prelude::*;

inventory::submit! { ToolDefinition::from_query::<ExportDesignBoard>(ToolGroup::View) }

impl QueryTool for ExportDesignBoard {
    fn run(self, cx: &ToolContext) -> Result<ImageOutput> {
        let options = resolve_scope(cx, self.room.as_deref(), self.level.as_deref())?;
        let (url, tab) =
            (cx.get_page_url(&options.to_url_path(ExportFormat::Board)), (cx.open_home, cx.call.caller.tab_id));
        let options =
            cx.resources.photos().attach_picture(cx.get_photo_context(), tab, ExportFormat::Board, options)?;
        let options = ExportOptions { prices: cx.get_price_list(&cx.home), ..options };
        let preview = cx.resources.run_with_cpu_permit(|| render_board_preview(&cx.home, &cx.plan, &options))?;
        Ok(ImageOutput { url, image: Some(encode_image("image/jpeg", &preview)) })
    }
}
