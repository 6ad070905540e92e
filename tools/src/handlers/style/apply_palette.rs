use alcove_protocol::tools::style::{ApplyPalette, ApplyPaletteOutput};

use crate::{
    prelude::*,
    services::style::{apply_palette, find_palette},
};

inventory::submit! { ToolDefinition::from_edit::<ApplyPalette>(ToolGroup::Furnish) }

const MAX_KEPT_LIST_CHARS: usize = 300;

impl EditTool for ApplyPalette {
    fn run(self, cx: &mut ToolContext) -> Result<EditResult<ApplyPaletteOutput>> {
        let palette = find_palette(&self.palette)?;
        let room = cx.find_room_or_all(self.room.as_deref())?.map(|room| room.id.clone());
        let applied = apply_palette(cx, palette, room.as_deref())?;
        let target = room
            .and_then(|room| cx.home.rooms.get(&room))
            .map_or("the home".into(), |room| alcove_geometry::labels::format_definite_name(&room.name));
        let mut output = ApplyPaletteOutput {
            palette: palette.id.into(),
            rooms: applied.rooms.len(),
            recolored: applied.recolored.len(),
            ..Default::default()
        };
        if !applied.kept.is_empty() {
            (output.kept, output.more_kept) = truncate_rows(&output, applied.kept, MAX_KEPT_LIST_CHARS);
            output.note = Some(
                "The kept pieces are locked, owned, or not sold in the palette's colour at the same price.".into(),
            );
        }
        Ok(EditResult::new(format!("Gave {target} the {} palette", palette.name), output))
    }
}
