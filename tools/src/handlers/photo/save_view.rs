use alcove_protocol::tools::photo::{RenderView, SaveView, SaveViewOutput};
use alcove_scene::{SavedView, Viewpoint, to_slug};

use super::create_job;
use crate::prelude::*;

inventory::submit! { ToolDefinition::from_prepared_edit::<SaveView>(ToolGroup::View) }

/// `view` in render_view reads these, and numbers, as keywords.
const RESERVED_NAMES: [&str; 2] = ["current", "dollhouse"];

impl PreparedEditTool for SaveView {
    /// `None` for a removal.
    type Prepared = Option<Viewpoint>;

    fn prepare(&self, cx: &ToolContext) -> Result<Option<Viewpoint>> {
        if self.remove == Some(true) {
            return Ok(None);
        }
        let name = self.name.trim().to_lowercase();
        if name.is_empty() || name.parse::<usize>().is_ok() || RESERVED_NAMES.contains(&name.as_str()) {
            let requirement = "be a name other than a number, `current` or `dollhouse`";
            return Err(ToolError::invalid_parameter(
                "name",
                requirement,
                &self.name,
                "Try one like \"From the sofa\".",
            ));
        }
        let Self { room, from, toward, view, .. } = self.clone();
        let view = view.or_else(|| (room.is_none() && from.is_none() && toward.is_none()).then(|| "current".into()));
        let (job, _) = create_job(cx, RenderView { room, from, toward, view, ..RenderView::default() })?;
        Ok(Some(job.camera.viewpoint))
    }

    fn run(self, camera: Option<Viewpoint>, cx: &mut ToolContext) -> Result<EditResult<SaveViewOutput>> {
        let name = self.name.trim().to_owned();
        let Some(camera) = camera else {
            let candidates: Vec<_> =
                cx.home.views.iter().map(|(id, view)| (id.as_str(), view.name.as_str(), "")).collect();
            let id =
                Id::from(resolve_name("saved view", &name, &candidates).map_err(|error| error.with_parameter("name"))?);
            let name = cx.home.views.remove(&id).map_or(name, |view| view.name);
            return Ok(EditResult::new(
                format!("Removed the view \"{name}\""),
                SaveViewOutput { view: id, camera: None },
            ));
        };
        let existing = cx.home.views.iter().find(|(_, view)| view.name.to_lowercase() == name.to_lowercase());
        let (verb, id) = match existing {
            Some((id, _)) => ("Replaced", id.clone()),
            None => ("Saved", cx.home.allocate_named_id(&format!("view {}", to_slug(&name, "")))),
        };
        let (summary, output) = (
            format!("{verb} the view \"{name}\""),
            SaveViewOutput { view: id.clone(), camera: Some((&camera).into()) },
        );
        cx.home.views.insert(id, SavedView { name, camera });
        Ok(EditResult::new(summary, output))
    }
}
