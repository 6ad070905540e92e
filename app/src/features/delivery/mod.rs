//! The inspector's section on whether the selected item can be carried to its room.

mod access;
mod animation;
mod measurement;

pub use access::open_access_dialog;
use alcove_geometry::delivery::DeliveryVerdict;
use alcove_protocol::{
    ToolError,
    tools::{
        delivery::{CheckDelivery, CheckDeliveryOutput, UNKNOWN_DIMENSIONS_FIELD},
        furnish::ResizeFurniture,
    },
};
use alcove_scene::{Id, Kind, to_cm};
pub use animation::delivery_route_overlay;
use animation::{DeliveryAnimation, use_delivery_animation};
use leptos::{prelude::*, task::spawn_local};

use crate::{
    client::use_client,
    state::{LazyDialog, use_document, use_ui},
    widgets::{Icon, button, div_container, empty_view, reactive_view, section, text_paragraph},
};

pub fn delivery_section(id: &Id) -> AnyView {
    let document = use_document();
    let needs_check = |kind: Kind| !kind.is_fixture() && !kind.is_wall_mounted();
    if !document.home.get_untracked().items.get(id).is_some_and(|item| needs_check(item.kind)) {
        return empty_view();
    }
    let (id, latest_request_id) = (StoredValue::new(id.clone()), StoredValue::new(0));
    let result = RwSignal::new(None::<Result<CheckDeliveryOutput, ToolError>>);
    // What the result depends on besides the plan. Moving the item within its room changes none of it.
    let dependencies = Memo::new(move |_| {
        let (home, plan) = (document.home.get(), document.plan.get());
        let item = home.items.get(&id.read_value())?;
        let (room, settings) = (plan.find_item_room(item).map(|room| room.id.clone()), &home.settings);
        Some((item.get_stated_size(), item.shape.form, item.owned, room, settings.access.clone(), settings.units))
    });
    Effect::new(move |_| {
        document.plan.track();
        if dependencies.get().is_none() {
            return;
        }
        let input = CheckDelivery { item: Some(id.get_value().to_string()), ..Default::default() };
        let (pending, request_id) = (use_client().call_tool(&input), latest_request_id.get_value() + 1);
        latest_request_id.set_value(request_id);
        spawn_local(async move {
            let response = pending.await;
            if latest_request_id.try_get_value() == Some(request_id) {
                result.try_set(Some(response));
            }
        });
    });
    on_cleanup(move || _ = use_delivery_animation().try_set(None));
    let body = reactive_view(move || match result.get() {
        None => text_paragraph("muted", "Checking the way in…"),
        Some(Ok(output)) => verdict_summary(&id.get_value(), output),
        Some(Err(error)) => missing_input_prompt(id.get_value(), &error),
    });
    section("Delivery", vec![body])
}

/// The reason that there is no verdict, with the controls that supply the entrance or confirm the size.
fn missing_input_prompt(id: Id, error: &ToolError) -> AnyView {
    let document = use_document();
    let mut children = vec![text_paragraph("muted", &error.detail)];
    if !document.read_only {
        let has_entrance = document.home.read_untracked().openings.values().any(|opening| opening.entrance);
        children.extend((!has_entrance).then(access::entrance_select));
        // The size of a product that is still to be bought comes from its listing.
        let home = document.home.get_untracked();
        let can_confirm = home.items.get(&id).is_some_and(|item| item.owned || item.product.is_none());
        children
            .extend(error.get_field(UNKNOWN_DIMENSIONS_FIELD).filter(|_| can_confirm).map(|_| confirm_size_button(id)));
    }
    div_container("stack", children)
}

/// Records the item's current size as stated, for a user whose measurements equal the defaults.
fn confirm_size_button(id: Id) -> AnyView {
    button("small", None, "I have measured it, and this size is right", move || {
        let Some(size) = use_document().home.read_untracked().items.get(&id).map(|item| item.size) else { return };
        let [width_cm, depth_cm, height_cm] = [size.width, size.depth, size.height].map(|length| Some(to_cm(length)));
        let input = ResizeFurniture { item: id.to_string(), width_cm, depth_cm, height_cm, ..Default::default() };
        use_client().run_tool(&input);
    })
}

fn verdict_summary(id: &Id, output: CheckDeliveryOutput) -> AnyView {
    let document = use_document();
    let (class, label) = match output.verdict {
        DeliveryVerdict::Fits => ("chip good", "Gets in"),
        DeliveryVerdict::Tight => ("chip warning", "Tight"),
        DeliveryVerdict::NoRoute => ("chip error", "No way in found"),
        DeliveryVerdict::Unknown => ("chip warning", "Measure first"),
    };
    let mut children =
        vec![div_container("row", vec![text_paragraph(class, label)]), text_paragraph("", &output.summary)];
    if !document.read_only {
        children.extend(output.measure.iter().map(measurement::measurement_field));
    }
    let home = document.home.get_untracked();
    if let Some(animation) = home.items.get(id).and_then(|item| DeliveryAnimation::new(item, output)) {
        let label = if animation.has_path() { "Show the way in" } else { "Show where it sticks" };
        children.push(button("small", Some(Icon::Route), label, move || animation.play()));
    }
    if !document.read_only {
        children.push(button("small quiet", Some(Icon::Truck), "Front door, lift and stairs", move || {
            use_ui().open_lazy_dialog(LazyDialog::BuildingAccess)
        }));
    }
    div_container("stack delivery", children)
}
