use alcove_protocol::tools::renovation::{AnnotatePlan, AnnotatePlanOutput, AnnotationRow};
use alcove_scene::{Annotation, Point};
use glam::DVec2;

use crate::prelude::*;

inventory::submit! { ToolDefinition::from_edit::<AnnotatePlan>(ToolGroup::Together).with_untrusted_output() }

const MIN_DIMENSION_MM: f64 = 10.0;
const MAX_LIST_CHARS: usize = 1000;

/// The level and the position that `input` points at.
fn resolve_position(input: &AnnotatePlan, cx: &ToolContext) -> Result<(Id, DVec2)> {
    let Some(reference) = &input.about else {
        let at = input.at.ok_or_else(|| ToolError::missing_parameter("at"))?;
        return Ok((cx.find_level(input.level.as_deref())?, at.to_mm()));
    };
    let (id, plan) = (cx.find_object(reference)?, &cx.plan);
    let position = (cx.home.items.get(&id).map(|item| (&item.level, item.at.to_vec2())))
        .or_else(|| plan.get_opening(&id).map(|opening| (&opening.level, opening.get_center())))
        .or_else(|| plan.get_wall(&id).map(|wall| (&wall.level, wall.line[0].midpoint(wall.line[1]))));
    let (level, at) = position.map_or_else(|| cx.find_room(&id).map(|room| (&room.level, room.center)), Ok)?;
    Ok((level.clone(), at))
}

fn add_annotation(input: &AnnotatePlan, cx: &mut ToolContext) -> Result<&'static str> {
    let ((level, at), to) = (resolve_position(input, cx)?, input.to.map(|to| to.to_mm()));
    let text = input.text.as_deref().unwrap_or_default().trim();
    match to {
        None if text.is_empty() => return Err(ToolError::missing_parameter("text")),
        Some(_) if !text.is_empty() => {
            let suggestion = "A dimension shows its length. Add the note in another call.";
            return Err(ToolError::invalid_parameter("text", "be absent with `to`", text, suggestion));
        }
        Some(to) if to.distance(at) < MIN_DIMENSION_MM => {
            return Err(
                ToolError::invalid("The two ends are in the same place.", "Choose another end.").with_parameter("to")
            );
        }
        _ => {}
    }
    cx.home.settings.annotations.push(Annotation { level, at: at.into(), to: to.map(Point::from), text: text.into() });
    Ok(if to.is_some() { "Added a dimension" } else { "Added a note" })
}

impl EditTool for AnnotatePlan {
    fn run(self, cx: &mut ToolContext) -> Result<EditResult<AnnotatePlanOutput>> {
        let count = cx.home.settings.annotations.len();
        let summary = match self.remove {
            Some(number) if (1..=count).contains(&number) => match cx.home.settings.annotations.remove(number - 1).to {
                Some(_) => "Removed a dimension",
                None => "Removed a note",
            },
            Some(number) => {
                let requirement = format!("be the number of one of the {count} notes and dimensions");
                return Err(ToolError::invalid_parameter(
                    "remove",
                    &requirement,
                    number,
                    "Call it with no input to list them.",
                ));
            }
            None if self == Self::default() => "Listed the notes",
            None => add_annotation(&self, cx)?,
        };
        let rows = cx.home.settings.annotations.iter().enumerate().rev().map(|(index, annotation)| AnnotationRow {
            number: index + 1,
            text: annotation.format_text(cx.get_display_units()),
        });
        let (annotations, more_annotations) = truncate_rows(&AnnotatePlanOutput::default(), rows, MAX_LIST_CHARS);
        Ok(EditResult::new(summary, AnnotatePlanOutput { annotations, more_annotations }))
    }
}
