//! The card that shows while a drawing tool is active: the next step, and the fields for typed measurements.

use alcove_protocol::tools::{
    build::{PlanPoint, SetUnderlay},
    import::SetScale,
};
use alcove_scene::to_cm;
use glam::DVec2;
use leptos::{html::Input, prelude::*};
use web_sys::KeyboardEvent;

use super::{
    BuildState, BuildTool, RoomOutlineKind,
    drawing::{add_point, cancel_drawing, finish_drawing, get_default_direction},
    get_level_parameter, select_tool, use_build_state,
};
use crate::{
    browser::focus_element,
    client::use_client,
    state::{use_document, use_editor},
    widgets::{
        Icon, button, control_group, div_container, empty_view, icon_button, parse_size, parse_size_pair,
        reactive_view, repeatable_controls, text_paragraph,
    },
};

/// A typed room extends left or up only if the pointer direction has at least this component that way.
const MIN_DIRECTION_COMPONENT: f64 = 0.05;
/// The size against which a typed number with no unit is checked.
const TYPICAL_SIDE_MM: f64 = 3000.0;

const DIRECTION_KEYS: [(&str, Icon, &str, DVec2); 4] = [
    ("ArrowLeft", Icon::ChevronLeft, "Draw it to the left", DVec2::NEG_X),
    ("ArrowUp", Icon::ChevronUp, "Draw it upwards", DVec2::NEG_Y),
    ("ArrowDown", Icon::ChevronDown, "Draw it downwards", DVec2::Y),
    ("ArrowRight", Icon::ChevronRight, "Draw it to the right", DVec2::X),
];

pub fn drawing_bar() -> AnyView {
    let BuildState { tool, path, error, .. } = use_build_state();
    let tool = Memo::new(move |_| tool.get());
    let point_count = Memo::new(move |_| path.read().len().min(2));
    let warning = move || {
        reactive_view(move || error.get().map_or_else(empty_view, |error| text_paragraph("note warning", error)))
    };
    reactive_view(move || match tool.get() {
        BuildTool::Select => warning(),
        tool => {
            let advice =
                reactive_view(move || text_paragraph("grow", get_drawing_instruction(tool, point_count.get())));
            let close = icon_button(Icon::Close, "Put the tool down (Esc)", move || select_tool(BuildTool::Select));
            let fields = if matches!(tool, BuildTool::Opening(_)) {
                empty_view()
            } else {
                untrack(|| MeasurementForm::new(tool).render(point_count))
            };
            div_container("card draw-bar", vec![div_container("row", vec![advice, close]), fields, warning()])
        }
    })
}

fn get_drawing_instruction(tool: BuildTool, point_count: usize) -> &'static str {
    match (tool, point_count) {
        (BuildTool::Room(_), 0) => "Press where a corner of the room goes.",
        (BuildTool::Room(RoomOutlineKind::LShape), 2) => {
            "Press on the inner corner of the L, or type the size of the part to leave out."
        }
        (BuildTool::Room(_), _) => "Press on the opposite corner, or type the inside measurements.",
        (BuildTool::Walls(_), 0) => "Press where it starts. You draw along its inner face.",
        (BuildTool::Walls(_), 1) => "Press on the next corner, or type its length and press Enter or an arrow key.",
        (BuildTool::Walls(_), _) => "Go on round. End on the first corner to close a room, or press Finish.",
        (BuildTool::Opening(_), _) => "Press on a wall. A door opens to the side that you press on.",
        (_, 2) => "Type how long that really is.",
        (_, _) => "Press on both ends of something whose length you know. The longer, the better.",
    }
}

/// The card's two inputs: width and depth, length and angle, or the true length for scaling, depending on `tool`.
#[derive(Clone, Copy)]
struct MeasurementForm {
    tool: BuildTool,
    inputs: [NodeRef<Input>; 2],
}

impl MeasurementForm {
    fn new(tool: BuildTool) -> Self {
        Self { tool, inputs: [NodeRef::new(), NodeRef::new()] }
    }

    fn render(self, point_count: Memo<usize>) -> AnyView {
        let submit_button = move |label| button("primary", None, label, move || self.submit(None));
        let mut controls = match self.tool {
            BuildTool::Room(_) => vec![self.text_input(0, "Width"), self.text_input(1, "Depth"), submit_button("Set")],
            BuildTool::Walls(_) => vec![self.text_input(0, "Length"), self.text_input(1, "Angle")],
            _ => vec![self.text_input(0, "True length"), submit_button("Scale the picture")],
        };
        if matches!(self.tool, BuildTool::Walls(_)) {
            let arrow = |(_, icon, label, direction)| icon_button(icon, label, move || self.submit(Some(direction)));
            controls.push(control_group("toolbar", "Direction", DIRECTION_KEYS.map(arrow).into()));
            controls.push(repeatable_controls(icon_button(Icon::Undo, "Take back the last corner", move || {
                use_build_state().path.update(|path| _ = path.pop())
            })));
            controls.push(button("primary", None, "Finish", finish_drawing));
        }
        let is_disabled = move || point_count.get() < if self.tool == BuildTool::Scale { 2 } else { 1 };
        view! { <fieldset class="entry" disabled=is_disabled>{controls}</fieldset> }.into_any()
    }

    fn text_input(self, index: usize, label: &'static str) -> AnyView {
        let is_angle = label == "Angle";
        let hint = move || {
            if is_angle {
                format!("{:.0}°", get_default_direction().to_angle().to_degrees().rem_euclid(360.0))
            } else {
                String::new()
            }
        };
        let key = move |event: KeyboardEvent| {
            let arrow = DIRECTION_KEYS
                .iter()
                .find(|(key, ..)| *key == event.key())
                .filter(|_| label == "Length" && !self.get_input_text(0).is_empty());
            match (event.key().as_str(), arrow) {
                (_, Some((.., direction))) => self.submit(Some(*direction)),
                ("Enter", _) => self.submit(None),
                ("Escape", _) => {
                    self.clear();
                    cancel_drawing();
                    focus_element("#surface");
                }
                _ => return,
            }
            event.prevent_default();
        };
        view! {
            <div class="field">
                <label>
                    <span>{label}</span>
                    <input node_ref=self.inputs[index] type="text" autocomplete="off" placeholder=hint on:keydown=key />
                </label>
            </div>
        }
        .into_any()
    }

    fn get_input_text(self, index: usize) -> String {
        self.inputs[index].get_untracked().map(|input| input.value().trim().to_owned()).unwrap_or_default()
    }

    fn clear(self) {
        self.inputs
            .iter()
            .filter_map(|input| input.try_get_untracked().flatten())
            .for_each(|input| input.set_value(""));
    }

    fn submit(self, direction: Option<DVec2>) {
        let error = untrack(|| self.apply_measurements(direction)).err();
        use_build_state().error.set(error);
    }

    /// Adds the point that the typed values define. Typed lengths are not snapped.
    fn apply_measurements(self, direction: Option<DVec2>) -> Result<(), String> {
        let builder = use_build_state();
        let path = builder.path.get();
        let units = use_document().units.get();
        let require_positive =
            |length: f64| if length > 0.0 { Ok(length) } else { Err("A length must be more than nothing.".to_owned()) };
        let length = |text: &str| require_positive(parse_size(units, text, TYPICAL_SIDE_MM)?);
        let (first, second) = (self.get_input_text(0), self.get_input_text(1));
        let to = match (self.tool, &path[..]) {
            (BuildTool::Room(_), _) if first.is_empty() => return Err("Type the width first.".into()),
            (BuildTool::Room(_), [origin, ..]) => {
                let size = match parse_size_pair(units, &first, [TYPICAL_SIDE_MM; 2])? {
                    Some([width, depth]) => DVec2::new(require_positive(width)?, require_positive(depth)?),
                    None if second.is_empty() => {
                        length(&first)?;
                        self.inputs[1].get().inspect(|input| _ = input.focus());
                        return Ok(());
                    }
                    None => DVec2::new(length(&first)?, length(&second)?),
                };
                match path.get(1) {
                    Some(corner) => *corner - size * (*corner - *origin).signum(),
                    None => {
                        *origin
                            + size
                                * DVec2::select(
                                    get_default_direction().cmplt(DVec2::splat(-MIN_DIRECTION_COMPONENT)),
                                    DVec2::NEG_ONE,
                                    DVec2::ONE,
                                )
                    }
                }
            }
            (BuildTool::Walls(_), _) if first.is_empty() && direction.is_some() => {
                return Err("Type the length first.".into());
            }
            (BuildTool::Walls(_), [.., last]) if first.is_empty() => *last,
            (BuildTool::Walls(_), [.., last]) => {
                *last + direction.map_or_else(|| parse_direction(&second), Ok)? * length(&first)?
            }
            // Walls that were read from the picture stay on it.
            (BuildTool::Scale, [from, to]) if has_traced_walls() => {
                let input =
                    SetScale { factor: Some(length(&first)? / from.distance(*to).max(1.0)), ..Default::default() };
                use_client().run_tool_then(&input, move || select_tool(BuildTool::Select));
                return Ok(());
            }
            (BuildTool::Scale, [from, to]) => {
                let points = Some([*from, *to].map(PlanPoint::from_mm).into());
                let input = SetUnderlay {
                    points,
                    length_cm: Some(to_cm(length(&first)?)),
                    level: get_level_parameter(),
                    ..Default::default()
                };
                use_client().run_tool_then(&input, move || {
                    select_tool(BuildTool::Select);
                    super::levels::frame_underlay();
                });
                return Ok(());
            }
            _ => return Ok(()),
        };
        self.clear();
        builder.next_point.set(None);
        add_point(to);
        if self.inputs[0].get().is_some() && direction.is_none() {
            focus_element(".draw-bar input");
        }
        Ok(())
    }
}

/// Parses degrees clockwise from the x axis into a unit vector. Empty text gives the default direction.
fn parse_direction(typed: &str) -> Result<DVec2, String> {
    if typed.is_empty() {
        return Ok(get_default_direction());
    }
    let degrees = crate::widgets::parse_number(typed, "°")?;
    Ok(DVec2::from_angle(degrees.to_radians()))
}

fn has_traced_walls() -> bool {
    let (home, level) = (use_document().home.get_untracked(), use_editor().level.get_untracked());
    home.levels.get(&level).is_some_and(|level| !level.plan_source.is_stated())
}
