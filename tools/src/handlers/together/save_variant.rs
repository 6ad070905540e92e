use alcove_protocol::tools::variants::{SaveVariant, SaveVariantOutput};

use crate::{prelude::*, services::variants::save_variant};

inventory::submit! { ToolDefinition::from_edit::<SaveVariant>(ToolGroup::Together).with_consequential_hint() }

impl EditTool for SaveVariant {
    fn run(self, cx: &mut ToolContext) -> Result<EditResult<SaveVariantOutput>> {
        let (room, source) = (cx.find_room_or_all(self.room.as_deref())?.map(|room| room.id.clone()), cx.home.clone());
        let variant = save_variant(cx, &source, room, self.with_building == Some(true), &self.name, "name")?;
        Ok(EditResult::new(format!("Saved the layout \"{}\"", variant.name), SaveVariantOutput { variant }))
    }
}
