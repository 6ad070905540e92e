use alcove_geometry::walls::slide_opening;
use alcove_protocol::tools::build::{MoveOpening, OpeningOutput};

use super::opening::{apply_parameters, build_opening_result};
use crate::prelude::*;

inventory::submit! { ToolDefinition::from_edit::<MoveOpening>(ToolGroup::Build) }

impl EditTool for MoveOpening {
    fn run(self, cx: &mut ToolContext) -> Result<EditResult<OpeningOutput>> {
        let id = cx.find_opening(&self.opening)?;
        let before = cx.home.openings.get(&id).cloned().ok_or_else(|| ToolError::not_found("opening", &id, []))?;
        let mut opening = before.clone();
        opening.kind = self.kind.unwrap_or(before.kind);
        if opening.kind.is_passable() != before.kind.is_passable() {
            (_, opening.sill, opening.top) = opening.kind.get_default_size();
            opening.top_source = alcove_scene::LengthSource::Default;
        }
        let opening = match self.slide_to {
            Some(point) => slide_opening(&cx.home, &id, point.to_mm())?,
            None => apply_parameters(&self.parameters, cx, opening, Some(&id), self.by_cm.map(|by| by * 10.0))?,
        };
        let moved = opening.width == before.width && (&opening.wall, opening.offset) != (&before.wall, before.offset);
        cx.home.openings.insert(id.clone(), opening);
        Ok(build_opening_result(
            &self.parameters,
            cx,
            format!("{} the {}", if moved { "Moved" } else { "Changed" }, before.kind.get_label()),
            id,
        ))
    }
}
