//! The dialog for the entrance, and the building's lift and stairs.

use std::sync::Arc;

use alcove_geometry::{labels, plan::OpeningShape};
use alcove_protocol::tools::delivery::{LiftSize, SetAccess, StairsSize};
use alcove_scene::{Mm, Units, round_to_mm, to_cm};
use leptos::prelude::*;

use crate::{
    client::use_client,
    state::{use_document, use_ui},
    widgets::{
        button, div_container, empty_view, reactive_view, select_field, switch, text_paragraph, validated_field,
    },
};

const LIFT_LABELS: [&str; 5] = ["Cabin width", "Cabin depth", "Cabin height", "Door width", "Door height"];
const STAIR_LABELS: [&str; 3] = ["Stair width", "Landing", "Headroom"];

/// A list of the exterior doors, from which the user picks the entrance.
pub fn entrance_select() -> AnyView {
    let document = use_document();
    let (plan, layout) = (document.plan.get_untracked(), document.layout.get_untracked());
    let to_option = |door: &OpeningShape| {
        let room = door.rooms.iter().flatten().next().map_or("Room", |room| layout.get_room_name(room));
        let outward_normal = if door.rooms[0].is_some() { door.get_normal() } else { -door.get_normal() };
        let side = labels::format_heading(layout.settings().north, outward_normal);
        (
            door.id.to_string(),
            format!("{room}, {side} side, {}", layout.settings().units.format_length(door.get_width())),
        )
    };
    let options: Vec<_> = plan.iter_exterior_doors().map(to_option).collect();
    if options.is_empty() {
        return text_paragraph("note warning", "No door leads outside yet. Add one in Build.");
    }
    let entrance_id = Signal::derive(move || {
        let plan = document.plan.get();
        plan.iter_exterior_doors().find(|door| door.entrance).map(|door| door.id.to_string()).unwrap_or_default()
    });
    let placeholder = entrance_id.get_untracked().is_empty().then(|| (String::new(), "Choose a door".to_owned()));
    select_field("Front door", placeholder.into_iter().chain(options).collect(), entrance_id, move |door_id| {
        if !door_id.is_empty() {
            use_client().run_tool(&SetAccess { entrance: Some(door_id), ..Default::default() });
        }
    })
}

/// A switch and one length field for each of `labels`. No length has a default, since a verdict would rest on it.
#[derive(Clone, Copy)]
struct AccessForm {
    labels: &'static [&'static str],
    is_enabled: RwSignal<bool>,
    lengths_mm: RwSignal<Vec<Option<Mm>>>,
}

impl AccessForm {
    fn new(labels: &'static [&'static str], stored_mm: Option<Vec<Mm>>) -> Self {
        let is_enabled = RwSignal::new(stored_mm.is_some());
        let lengths_mm = stored_mm.map_or(vec![None; labels.len()], |stored| stored.into_iter().map(Some).collect());
        Self { labels, is_enabled, lengths_mm: RwSignal::new(lengths_mm) }
    }

    fn render(self, switch_label: &str) -> AnyView {
        let (Self { labels, is_enabled, lengths_mm }, units) = (self, use_document().units);
        let create_field = move |(index, label): (usize, &&str)| {
            let accept_length = move |typed: &str| {
                let length = units.get_untracked().parse_length(typed).map_err(|error| error.to_string())?;
                lengths_mm.update(|lengths| lengths[index] = Some(round_to_mm(length)));
                Ok(())
            };
            let format_length = move || lengths_mm.read()[index].map(|length| units.get().format_length(length));
            let unit = if units.get_untracked() == Units::Metric { "cm" } else { "inches" };
            validated_field(
                &format!("{label}, in {unit}"),
                Signal::derive(move || format_length().unwrap_or_default()),
                Arc::new(accept_length),
            )
        };
        let fields = reactive_view(move || match is_enabled.get() {
            true => div_container("fields two", labels.iter().enumerate().map(create_field).collect()),
            false => empty_view(),
        });
        div_container(
            "stack",
            vec![switch(switch_label, is_enabled.into(), move |is_on| is_enabled.set(is_on)), fields],
        )
    }

    /// `None` if the switch is off. The error is the label of the first empty field.
    fn get_lengths_cm<const COUNT: usize>(self) -> Result<Option<[f64; COUNT]>, &'static str> {
        if !self.is_enabled.get_untracked() {
            return Ok(None);
        }
        let mut lengths_cm = [0.0; COUNT];
        for ((length_cm, length_mm), label) in
            lengths_cm.iter_mut().zip(self.lengths_mm.get_untracked()).zip(self.labels)
        {
            *length_cm = to_cm(length_mm.ok_or(*label)?);
        }
        Ok(Some(lengths_cm))
    }
}

/// The error is the label of the first empty field.
fn build_access_input(lift_form: AccessForm, stairs_form: AccessForm) -> Result<SetAccess, &'static str> {
    let lift = lift_form.get_lengths_cm()?.map(|[width_cm, depth_cm, height_cm, door_width_cm, door_height_cm]| {
        LiftSize { width_cm, depth_cm, height_cm, door_width_cm, door_height_cm }
    });
    let stairs = (stairs_form.get_lengths_cm()?).map(|[width_cm, landing_cm, headroom_cm]| StairsSize {
        width_cm,
        landing_cm,
        headroom_cm,
    });
    Ok(SetAccess { entrance: None, no_lift: lift.is_none(), no_stairs: stairs.is_none(), lift, stairs })
}

pub fn open_access_dialog() {
    let ui = use_ui();
    ui.open_dialog("The way in", "", move || {
        let access = use_document().home.get_untracked().settings.access.clone();
        let stored_lift = (access.lift)
            .map(|lift| vec![lift.cabin.width, lift.cabin.depth, lift.cabin.height, lift.door_width, lift.door_height]);
        let stored_stairs = access.stairs.map(|stairs| vec![stairs.width, stairs.landing, stairs.headroom]);
        let lift_form = AccessForm::new(&LIFT_LABELS, stored_lift);
        let stairs_form = AccessForm::new(&STAIR_LABELS, stored_stairs);
        let save_access = move || {
            if ui.reject_invalid_form() {
                return;
            }
            match build_access_input(lift_form, stairs_form) {
                Ok(input) => use_client().run_tool_then(&input, move || ui.close_dialog()),
                Err(label) => ui.show_error(format!("Measure the {} first.", label.to_lowercase())),
            }
        };
        let advice = "Sofas usually stick before the front door. Measure the stairs inside the handrail, and at the \
                      landing where they turn.";
        let children = vec![
            entrance_select(),
            text_paragraph("muted", advice),
            lift_form.render("The building has a lift"),
            stairs_form.render("There are stairs to the front door"),
            button("primary block", None, "Save", save_access),
        ];
        div_container("stack", children)
    });
}
