//! A parsed upload, and the corrections that a user can make to it.

use alcove_floorplan::readers::{ParsedPlan, compute_room_size, get_room_label};
use alcove_geometry::plan::spans::select_measured_span;
use alcove_protocol::tools::import::RoomPurpose;
use alcove_scene::Home;

use crate::{Result, ToolError, truncate_with_ellipsis};

/// The content of an imported file.
#[derive(Clone)]
pub enum ParsedFile {
    Plan(Box<ParsedPlan>),
    /// Alcove's own document.
    Home(Box<Home>),
}

impl ParsedFile {
    pub fn to_home(&self, name: &str) -> Result<Home> {
        match self {
            Self::Plan(parsed_plan) => {
                parsed_plan.to_home(name).map_err(|error| ToolError::invalid(error.to_string(), "No home was made."))
            }
            Self::Home(home) => Ok((**home).clone()),
        }
    }

    /// Sets the scale so that `room`, a name or a 1-based number, is `width_cm` wide.
    pub fn set_scale(&mut self, room: &str, width_cm: f64) -> Result<()> {
        if !(30.0..=10_000.0).contains(&width_cm) {
            return Err(ToolError::invalid(
                format!("A room's width must be from 30 cm to 100 m; received {width_cm} cm."),
                "Check the unit.",
            ));
        }
        let parsed_plan = self.require_plan()?;
        let polygon = &parsed_plan.outline.rooms[find_parsed_room_index(parsed_plan, room)?].polygon;
        let ring: Vec<glam::DVec2> = polygon.iter().map(|point| (*point).into()).collect();
        let span = select_measured_span(&ring, 0, width_cm / parsed_plan.scale.cm_per_unit);
        parsed_plan.set_scale(width_cm / span);
        Ok(())
    }

    pub(crate) fn set_purposes(&mut self, purposes: &[RoomPurpose]) -> Result<()> {
        if purposes.is_empty() {
            return Ok(());
        }
        let parsed_plan = self.require_plan()?;
        // All rooms are resolved first, because an unnamed room is labeled by its purpose.
        let rooms =
            purposes.iter().map(|it| find_parsed_room_index(parsed_plan, &it.room)).collect::<Result<Vec<_>>>()?;
        rooms.into_iter().zip(purposes).for_each(|(room, it)| parsed_plan.set_purpose(room, it.purpose));
        Ok(())
    }

    pub(crate) fn require_plan(&mut self) -> Result<&mut ParsedPlan> {
        match self {
            Self::Plan(parsed_plan) => Ok(parsed_plan),
            Self::Home(_) => {
                Err(ToolError::invalid("An Alcove home has exact sizes and rooms.", "Import it as it is."))
            }
        }
    }
}

fn find_parsed_room_index(parsed_plan: &ParsedPlan, room: &str) -> Result<usize> {
    let (room, labels): (_, Vec<String>) =
        (room.trim(), parsed_plan.outline.rooms.iter().map(get_room_label).collect());
    let named =
        (0..labels.len()).filter(|index| labels[*index].eq_ignore_ascii_case(room) || room.parse() == Ok(index + 1));
    match named.collect::<Vec<_>>()[..] {
        [index] => Ok(index),
        [] => {
            let rooms = labels
                .iter()
                .zip(1..)
                .take(20)
                .map(|(label, number)| format!("{number} {}", truncate_with_ellipsis(label, 30)));
            let suggestion = format!("It has: {}.", rooms.collect::<Vec<_>>().join(", "));
            Err(ToolError::invalid(
                format!("The plan has no room \"{}\".", truncate_with_ellipsis(room, 40)),
                suggestion,
            ))
        }
        ref several => {
            let choices = several.iter().take(12).map(|index| {
                let size =
                    (compute_room_size(&parsed_plan.outline.rooms[*index]) * parsed_plan.scale.cm_per_unit).round();
                format!("{} (now {} by {} cm)", index + 1, size.x, size.y)
            });
            let suggestion = format!("Give its number: {}.", choices.collect::<Vec<_>>().join(", "));
            Err(ToolError::invalid(
                format!("Several rooms are called \"{}\".", truncate_with_ellipsis(room, 40)),
                suggestion,
            ))
        }
    }
}
