use alcove_protocol::tools::import::{GetImportWarnings, GetImportWarningsOutput, ImportWarningRow};

use crate::{prelude::*, uploads::list_warning_rows};

inventory::submit! { ToolDefinition::from_query::<GetImportWarnings>(ToolGroup::Build).with_untrusted_output() }

impl QueryTool for GetImportWarnings {
    fn run(self, cx: &ToolContext) -> Result<GetImportWarningsOutput> {
        let (rows, mut output) =
            (list_warning_rows(&cx.home, &cx.plan, cx.get_display_units()), GetImportWarningsOutput::default());
        // The page shows every warning at once.
        if cx.is_called_by_person() {
            return Ok(GetImportWarningsOutput { warnings: rows, ..output });
        }
        let mut pager = Pager::new(&output, self.cursor);
        output.warnings = pager.take_rows(rows.into_iter().map(|row| ImportWarningRow { at: None, ..row }));
        output.next_page = pager.into_next_page();
        Ok(output)
    }
}
