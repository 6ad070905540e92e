use alcove_protocol::tools::homes::{HomeRow, ListHomes, ListHomesOutput};

use crate::prelude::*;

inventory::submit! { ToolDefinition::from_global::<ListHomes>(ToolGroup::Together).with_effect(ToolEffect::ReadOnly).with_access(AccessLevel::Viewer).with_untrusted_output() }

impl GlobalTool for ListHomes {
    fn run(self, resources: &EngineResources, call: &ToolInvocation) -> Result<ListHomesOutput> {
        let homes = resources.homes().list(&call.caller.scope)?;
        let rows = homes.iter().filter(|home| !home.deleted).map(|home| HomeRow {
            id: home.id.clone(),
            name: describe::truncate_name(&home.name),
            rooms: home.rooms,
            pieces: home.items,
            url: resources.get_home_url(&home.id),
        });
        let mut pager = Pager::new(&ListHomesOutput::default(), self.cursor);
        Ok(ListHomesOutput { homes: pager.take_rows(rows), next_page: pager.into_next_page() })
    }
}
