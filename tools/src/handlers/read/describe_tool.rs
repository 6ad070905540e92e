use alcove_protocol::tools::help::{DescribeTool, DescribeToolOutput};

use crate::prelude::*;

inventory::submit! { ToolDefinition::from_global::<DescribeTool>(ToolGroup::Read).with_effect(ToolEffect::ReadOnly).with_access(AccessLevel::Viewer) }

impl GlobalTool for DescribeTool {
    fn run(self, _: &EngineResources, _: &ToolInvocation) -> Result<DescribeToolOutput> {
        let entry = find_tool(&self.tool).map_err(|error| error.with_parameter("tool"))?;
        let description = (self.cursor.unwrap_or(0) == 0).then(|| entry.description.clone());
        let (output, mut rows) = (DescribeToolOutput { description, ..Default::default() }, Vec::new());
        collect_parameter_rows("", &entry.schema, &mut rows);
        let mut pager = Pager::new(&output, self.cursor);
        Ok(DescribeToolOutput { parameters: pager.take_rows(rows), next_page: pager.into_next_page(), ..output })
    }
}

fn collect_parameter_rows(prefix: &str, schema: &Value, rows: &mut Vec<String>) {
    for (name, property) in schema["properties"].as_object().into_iter().flatten() {
        let range = property["minimum"].as_f64().zip(property["maximum"].as_f64());
        let range = range.map(|(min, max)| format!(" ({min} to {max})")).unwrap_or_default();
        rows.push(format!("{prefix}{name}{range}: {}", property["description"].as_str().unwrap_or_default()));
        collect_parameter_rows(&format!("{prefix}{name}."), property.get("items").unwrap_or(property), rows);
    }
}
