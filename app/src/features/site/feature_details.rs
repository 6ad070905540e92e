//! The list of the site's features, and the fields of the selected one.

use alcove_geometry::{
    labels::capitalize_first,
    primitives::polygon::Bounds,
    site::{SiteFrame, placement::get_default_tree_size},
};
use alcove_protocol::tools::site::{EditSite, SiteAction};
use alcove_scene::{Id, RoofShape, SiteFeature, SiteKind, TreeSpecies, VariantArray, to_cm};
use leptos::prelude::*;

use super::{
    overlay::format_site_length,
    state::{edit_feature, use_site_state},
};
use crate::{state::use_document, viewport::use_viewport, widgets::*};

pub(super) fn roof_field(
    roof: Signal<RoofShape>,
    on_change: impl Fn(Option<RoofShape>) + Send + Sync + 'static,
) -> AnyView {
    let options = RoofShape::VARIANTS.iter().map(|it| (it.as_str().into(), capitalize_first(it.as_str()))).collect();
    select_field("Roof", options, Signal::derive(move || roof.get().as_str().into()), move |name| {
        on_change(from_wire_name(&name))
    })
}

pub(super) fn species_field(
    species: Signal<TreeSpecies>,
    on_change: impl Fn(TreeSpecies) + Send + Sync + 'static,
) -> AnyView {
    let options = TreeSpecies::VARIANTS.iter().map(|it| (it.as_str().into(), capitalize_first(it.as_str()))).collect();
    select_field("Kind of tree", options, Signal::derive(move || species.get().as_str().into()), move |name| {
        on_change(from_wire_name(&name).unwrap_or_default())
    })
}

/// Such as `Building, 12 m high` or `5 × Birch`.
fn format_feature_name(feature: &SiteFeature) -> String {
    let (noun, units) = (capitalize_first(feature.kind.as_str()), use_document().units.get());
    let height = format_site_length(units, feature.height.abs().into());
    match feature.kind {
        SiteKind::Trees if feature.points.len() == 1 => capitalize_first(feature.species.as_str()),
        SiteKind::Trees => format!("{} × {}", feature.points.len(), capitalize_first(feature.species.as_str())),
        SiteKind::Street => format!("{noun}, {} wide", format_site_length(units, feature.width.into())),
        SiteKind::Slope => format!("Ground that {} {height}", if feature.height < 0 { "falls" } else { "rises" }),
        _ => format!("{noun}, {height} high"),
    }
}

fn feature_fields(id: Id, kind: SiteKind) -> AnyView {
    let id = StoredValue::new(id);
    let feature =
        Memo::new(move |_| use_document().home.read().site.get(&id.read_value()).cloned().unwrap_or_default());
    let update = move |input| edit_feature(&id.get_value(), SiteAction::Update, input);
    let (height, width) =
        (Signal::derive(move || feature.read().height.into()), Signal::derive(move || feature.read().width.into()));
    let set_height = move |height_cm| update(EditSite { height_cm: Some(height_cm), ..Default::default() });
    let mut fields = Vec::new();
    match kind {
        SiteKind::Street => {}
        SiteKind::Slope => {
            let sign = move || if height.get_untracked() < 0.0 { -1.0 } else { 1.0 };
            let magnitude = Signal::derive(move || f64::abs(height.get()));
            let options = vec![("-".into(), "Falls".into()), ("+".into(), "Rises".into())];
            let direction = Signal::derive(move || String::from(if height.get() < 0.0 { "-" } else { "+" }));
            fields.push(select_field("The ground", options, direction, move |_| {
                set_height(to_cm(-height.get_untracked()))
            }));
            fields.push(size_parameter_field("By", "height_cm", magnitude, move |height_cm| {
                set_height(height_cm * sign())
            }));
        }
        _ => fields.push(size_parameter_field("Height", "height_cm", height, set_height)),
    }
    match kind {
        SiteKind::Building => fields.push(roof_field(Signal::derive(move || feature.read().roof), move |roof| {
            update(EditSite { roof, ..Default::default() })
        })),
        SiteKind::Slope => {}
        _ => fields.push(size_parameter_field("Width", "width_cm", width, move |width_cm| {
            update(EditSite { width_cm: Some(width_cm), ..Default::default() })
        })),
    }
    if kind == SiteKind::Trees {
        fields.push(species_field(Signal::derive(move || feature.read().species), move |species| {
            let [height_cm, width_cm] = get_default_tree_size(species).map(|size| Some(to_cm(size)));
            update(EditSite { species: Some(species), height_cm, width_cm, ..Default::default() })
        }));
    }
    let remove = move || edit_feature(&id.get_value(), SiteAction::Remove, EditSite::default());
    let parts = vec![
        div_container("fields two", fields),
        text_paragraph("small muted", "Drag it on the plan to move it, or drag one of its points."),
        button("small block", Some(Icon::Bin), "Remove", remove),
    ];
    section(&format!("Selected {}", kind.as_str()), parts)
}

pub(super) fn selected_feature_section() -> AnyView {
    let selected = Memo::new(|_| {
        let id = use_site_state().selected.get()?;
        use_document().home.read().site.get(&id).map(|feature| (id.clone(), feature.kind))
    });
    reactive_view(move || selected.get().map_or_else(empty_view, |(id, kind)| untrack(|| feature_fields(id, kind))))
}

fn feature_row(id: &Id, feature: &SiteFeature, frame: &SiteFrame) -> AnyView {
    let (id, state, name) = (StoredValue::new(id.clone()), use_site_state(), format_feature_name(feature));
    let bounds = Bounds::from_points(feature.points.iter().map(|point| point.to_vec2()).chain(frame.to_ring(0.0)));
    let select = move |_| {
        state.selected.set(Some(id.get_value()));
        use_viewport().plan_camera.frame_bounds(bounds);
    };
    let is_pressed = move || (state.selected.get() == id.try_get_value()).to_string();
    view! { <button type="button" class="list-row" aria-pressed=is_pressed on:click=select><span>{name}</span></button> }.into_any()
}

pub(super) fn feature_list() -> AnyView {
    let features = Memo::new(|_| use_document().home.read().site.clone());
    reactive_view(move || {
        let frame = SiteFrame::from_building(&use_document().plan.get());
        div_container(
            "site-features",
            features.get().iter().map(|(id, feature)| feature_row(id, feature, &frame)).collect(),
        )
    })
}
