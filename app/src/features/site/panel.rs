//! The Site tab.

use alcove_geometry::{primitives::polygon::Bounds, site::SiteFrame};
use alcove_protocol::{
    messages::{EditorMode, ViewKind},
    tools::site::{EditSite, SiteAction, SitePreset},
};
use alcove_scene::{SiteKind, to_cm};
use leptos::prelude::*;

use super::{
    feature_details::{feature_list, roof_field, selected_feature_section, species_field},
    location::location_fields,
    pointer::register_site_pointer,
    state::{create_input, use_site_state},
};
use crate::{
    client::use_client,
    state::{use_document, use_editor, use_ui},
    viewport::use_viewport,
    widgets::*,
};

/// The plan shows this much around the home when the tab opens.
const FRAMED_MARGIN_MM: f64 = 20_000.0;
const PRESETS: [(SitePreset, &str); 4] = [
    (SitePreset::CityStreet, "City street"),
    (SitePreset::Courtyard, "Courtyard"),
    (SitePreset::Suburb, "Suburb"),
    (SitePreset::OpenCountry, "Open country"),
];
/// Each tool's label, and its instruction.
const TOOLS: [(SiteKind, &str, &str); 6] = [
    (SiteKind::Building, "Building", "Drag across the plan, from one corner of the building to the opposite one."),
    (SiteKind::Trees, "Trees", "Press the plan for one tree, or drag for a row."),
    (SiteKind::Hedge, "Hedge", "Drag along the hedge."),
    (SiteKind::Fence, "Fence", "Drag along the fence."),
    (SiteKind::Street, "Street", "Drag along the middle of the street."),
    (SiteKind::Slope, "Slope", "Drag from where the ground starts to fall to where it levels out."),
];

pub fn open_site_tab() {
    use_editor().set_mode(EditorMode::Build);
    use_ui().panels.show_tab("Site");
}

fn presets_section() -> AnyView {
    let preset_button = |(preset, label): (SitePreset, &str)| {
        button("small", None, label, move || {
            use_client().run_tool(&EditSite { preset: Some(preset), ..create_input(SiteAction::ApplyPreset) })
        })
    };
    let note = reactive_view(|| match use_document().home.read().site.is_empty() {
        true => empty_view(),
        false => text_paragraph("small muted", "Each replaces the surroundings. Undo brings them back."),
    });
    section("Start from", vec![div_container("fields two", PRESETS.map(preset_button).into()), note])
}

fn drawing_section() -> AnyView {
    let state = use_site_state();
    let tool_button = |(kind, label, _): (SiteKind, &'static str, &str)| {
        let toggle = move |_| {
            state.tool.update(|tool| *tool = (*tool != Some(kind)).then_some(kind));
            state.selected.set(None);
            use_editor().view.set(ViewKind::Plan);
            use_ui().panels.is_sheet_open.set(false);
        };
        let is_pressed = move || (state.tool.get() == Some(kind)).to_string();
        view! { <button type="button" class="btn small" aria-pressed=is_pressed on:click=toggle>{label}</button> }
            .into_any()
    };
    let instruction = reactive_view(move || {
        let Some((kind, _, text)) = TOOLS.into_iter().find(|(kind, ..)| state.tool.get() == Some(*kind)) else {
            return empty_view();
        };
        let species =
            (kind == SiteKind::Trees).then(|| species_field(state.species.into(), move |it| state.species.set(it)));
        div_container("stack tight", species.into_iter().chain([text_paragraph("note", text)]).collect())
    });
    section("Draw", vec![control_group("site-tools", "Site tools", TOOLS.map(tool_button).into()), instruction])
}

fn garden_section() -> AnyView {
    let side = RwSignal::new("south".to_owned());
    let options = ["North", "East", "South", "West"].map(|name| (name.to_lowercase(), name.to_owned())).into();
    let add_garden = move || {
        use_client()
            .run_tool(&EditSite { side: from_wire_name(&side.get_untracked()), ..create_input(SiteAction::AddGarden) })
    };
    let controls = vec![
        select_field("Side", options, side.into(), move |name| side.set(name)),
        button("", None, "Add a garden", add_garden),
    ];
    let note = text_paragraph("small muted", "A terrace and a lawn, which you furnish like rooms, with a fence.");
    section("Garden", vec![div_container("fields site-garden", controls), note])
}

fn host_section() -> AnyView {
    let settings = Memo::new(|_| use_document().home.read().settings.site);
    let update = |input| use_client().run_tool(&EditSite { action: SiteAction::SetHome, ..input });
    let floor =
        length_field("Above the street", Signal::derive(move || settings.get().floor_height.into()), move |height| {
            update(EditSite { height_cm: Some(to_cm(height)), ..Default::default() })
        });
    let storeys =
        number_field("Storeys above", "", Signal::derive(move || settings.get().storeys_above.into()), move |count| {
            update(EditSite { storeys: Some(count.round() as u32), ..Default::default() })
        });
    let options = vec![("false".into(), "Grass".into()), ("true".into(), "Paving".into())];
    let fields = vec![
        parameter_field("height_cm", floor),
        parameter_field("storeys", storeys),
        roof_field(Signal::derive(move || settings.get().roof), move |roof| {
            update(EditSite { roof, ..Default::default() })
        }),
        select_field("Ground", options, Signal::derive(move || settings.get().paved.to_string()), move |value| {
            update(EditSite { paved: Some(value == "true"), ..Default::default() })
        }),
    ];
    section("The home", vec![div_container("fields two", fields)])
}

fn features_section() -> AnyView {
    let has_site = Memo::new(|_| use_document().home.read().has_site());
    let remove_site =
        || use_client().run_tool(&EditSite { id: Some("all".into()), ..create_input(SiteAction::Remove) });
    reactive_view(move || match has_site.get() {
        true => untrack(|| {
            section(
                "On the site",
                vec![feature_list(), button("small quiet", None, "Remove the whole site", remove_site)],
            )
        }),
        false => empty_view(),
    })
}

pub fn site_panel() -> AnyView {
    let state = use_site_state();
    let frame = SiteFrame::from_plot(&use_document().plan.get_untracked());
    request_animation_frame(move || {
        use_viewport().plan_camera.frame_bounds(Bounds::from_points(frame.to_ring(FRAMED_MARGIN_MM)))
    });
    let place = section("Where it is", vec![location_fields("site-places")]);
    if use_document().read_only {
        return div_container("details", vec![place, feature_list()]);
    }
    register_site_pointer();
    on_cleanup(move || {
        state.tool.try_set(None);
        state.selected.try_set(None);
    });
    let sections = vec![
        selected_feature_section(),
        place,
        presets_section(),
        drawing_section(),
        host_section(),
        garden_section(),
        features_section(),
    ];
    div_container("details", sections)
}
