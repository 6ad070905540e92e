use alcove_export::{ExportOptions, validate_export};
use alcove_protocol::tools::export::{GetExportLink, GetExportLinkOutput};

use super::resolve_scope;
use crate::prelude::*;

inventory::submit! { ToolDefinition::from_query::<GetExportLink>(ToolGroup::View) }

impl QueryTool for GetExportLink {
    fn run(self, cx: &ToolContext) -> Result<GetExportLinkOutput> {
        let scope = resolve_scope(cx, self.room.as_deref(), self.level.as_deref())?;
        let options = ExportOptions { scale: self.scale, paper: self.paper, ..scope };
        let settings = validate_export(self.format, &cx.home, &cx.plan, &options)?;
        Ok(GetExportLinkOutput {
            format: self.format,
            url: cx.get_page_url(&options.to_url_path(self.format)),
            scale: settings.map(|settings| settings.scale),
            paper: settings.and_then(|settings| settings.paper),
        })
    }
}
