//! Applies a person's corrections to a home that is not stored yet, and describes the result to the page.

use alcove_floorplan::{
    readers::ScaleSource,
    warnings::{OpenWarning, list_open_warnings, raise_warnings},
};
use alcove_geometry::Plan;
use alcove_protocol::{
    messages::review::PlanReview,
    tools::{
        ToolCall, ToolInput,
        import::{ImportWarningRow, MAX_CORRECTIONS, SetScale},
    },
};
use alcove_scene::{Home, Units};
use serde_json::Value;

use super::{ParsedFile, UploadedPlan};
use crate::{Result, ToolError, truncate_with_ellipsis};

const MAX_WARNING_CHARS: usize = 240;
const MAX_FIX_CHARS: usize = 80;
/// Corrections run with the operator's access, so only tools that change nothing but the draft are allowed.
const CORRECTION_TOOLS: [&str; 12] = [
    "update_room",
    "edit_walls",
    "add_opening",
    "move_opening",
    "remove_opening",
    "set_access",
    "place_furniture",
    "remove_furniture",
    "edit_level",
    "update_home",
    "set_scale",
    "resolve_import_warning",
];

/// Runs one edit on an unstored home, and returns the changed home and the edit's output.
pub type DraftEditor<'a> = &'a dyn Fn(Home, &ToolCall) -> Result<(Home, Value)>;

pub(crate) fn list_warning_rows(home: &Home, plan: &Plan, units: Units) -> Vec<ImportWarningRow> {
    let to_row = |warning: OpenWarning| ImportWarningRow {
        number: warning.number,
        text: truncate_with_ellipsis(&warning.text, MAX_WARNING_CHARS),
        about: warning.subject,
        fix: warning.fix.map(|fix| truncate_with_ellipsis(&fix.label, MAX_FIX_CHARS)),
        at: warning.position.map(|(level, at)| (level, at.round().to_array())),
    };
    list_open_warnings(home, plan, units).into_iter().map(to_row).collect()
}

/// Returns `home` after `corrections`, and the output of the last `set_scale` among them.
pub(crate) fn apply_corrections(
    mut home: Home,
    corrections: &[ToolCall],
    edit_draft: DraftEditor,
) -> Result<(Home, Option<Value>)> {
    if corrections.len() > MAX_CORRECTIONS {
        let (requirement, suggestion) =
            (format!("have at most {MAX_CORRECTIONS} calls"), "Make the rest in Build mode.");
        return Err(ToolError::invalid_parameter("corrections", &requirement, corrections.len(), suggestion));
    }
    let mut scale_output = None;
    for call in corrections {
        if !CORRECTION_TOOLS.contains(&call.tool.as_str()) {
            let (tool, suggestion) =
                (truncate_with_ellipsis(&call.tool, 40), format!("Use {}.", CORRECTION_TOOLS.join(", ")));
            return Err(ToolError::invalid_parameter(
                "corrections",
                "call tools that change the building",
                tool,
                suggestion,
            ));
        }
        let output;
        (home, output) = edit_draft(home, call)?;
        scale_output = Some(output).filter(|_| call.tool == SetScale::NAME).or(scale_output);
        let plan = Plan::from_home(&home);
        raise_warnings(&mut home, &plan);
    }
    Ok((home, scale_output))
}

impl UploadedPlan {
    /// The review after `corrections`, with lengths in `units`. It has the picture only if `with_picture`.
    pub fn to_review(
        &self,
        corrections: &[ToolCall],
        units: Units,
        with_picture: bool,
        edit_draft: DraftEditor,
    ) -> Result<PlanReview> {
        let mut home = self.parsed_file.to_home(&self.name)?;
        alcove_geometry::walls::validate_home_file(&home)
            .map_err(|cause| ToolError::invalid(cause, "Export it again."))?;
        let files = std::mem::take(&mut home.files);
        let parsed_plan = if let ParsedFile::Plan(plan) = &self.parsed_file { Some(plan) } else { None };
        let picture = files.values().next().filter(|_| with_picture && parsed_plan.is_some());
        if parsed_plan.is_some() {
            home.settings.units = units;
        }
        let (home, scale_output) = apply_corrections(home, corrections, edit_draft)?;
        let plan = Plan::from_home(&home);
        let has_implausible_scale =
            list_open_warnings(&home, &plan, units).iter().any(|it| it.rule == "implausible_scale");
        let (scale, is_scale_doubtful) = match (&scale_output, parsed_plan) {
            (Some(output), _) => match output["note"].as_str() {
                Some(note) => (note, true),
                None => ("The scale is from the size that you typed.", false),
            },
            // A guess has a warning of its own.
            (None, Some(plan)) if plan.scale.source == ScaleSource::Guessed => ("", true),
            (None, Some(plan)) => (plan.scale.detail.as_str(), false),
            (None, None) => ("This is an Alcove home. It comes in exactly as it was saved.", false),
        };
        Ok(PlanReview {
            id: self.id.clone(),
            picture: picture.map(|file| format!("data:{};base64,{}", file.media_type, file.base64)),
            warnings: list_warning_rows(&home, &plan, units),
            printed_names: parsed_plan
                .iter()
                .flat_map(|plan| &plan.outline.rooms)
                .flat_map(|it| it.name.clone())
                .collect(),
            scale: scale.into(),
            is_scale_doubtful: is_scale_doubtful || has_implausible_scale,
            is_exact: parsed_plan.is_none(),
            pages: parsed_plan.map_or(1, |plan| plan.page_count),
            model: None,
            home,
        })
    }
}
