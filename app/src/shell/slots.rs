//! The position of each feature on the page.

use alcove_protocol::messages::EditorMode;
use alcove_scene::BASELINE_ID;
use leptos::prelude::*;

use super::{
    lazy::{LazyPanel, list_loaded_actions},
    panels::PanelTab,
};
use crate::{
    features::{agent, arrange, build, checks, fitted, import, inspector, shop, site},
    state::{LazyDialog, MenuGroup, UiAction, use_display, use_document, use_editor, use_ui},
    viewport::PlanBackdrop,
    widgets::{Icon, div_container, icon_button},
};

const DETAILS_SLOTS: inspector::DetailsSlots = inspector::DetailsSlots {
    room_sections: render_room_sections,
    item_details: |id| LazyPanel::ItemDetails(id).render(),
    structure_details: |id| LazyPanel::StructureDetails(id).render(),
};

pub const PLAN_BACKDROP: PlanBackdrop =
    PlanBackdrop { below_floors: build::render_grid_svg, above_floors: build::render_underlay_svg };

/// The right end of the top bar.
pub fn render_top_bar_controls() -> Vec<AnyView> {
    let export = icon_button(Icon::Download, "Export", move || use_ui().open_lazy_dialog(LazyDialog::Export));
    vec![agent::status::agent_status_chip(), shop::cart_chip(), div_container("export-button", vec![export])]
}

/// The left panel's tabs in `mode`. The first is the default.
pub fn list_left_tabs(mode: EditorMode) -> Vec<PanelTab> {
    let catalog = PanelTab::new("Catalogue", Icon::Sofa, shop::catalog_panel);
    let rooms = PanelTab::new("Rooms", Icon::List, || LazyPanel::Rooms.render());
    match mode {
        _ if use_document().read_only => vec![catalog, rooms],
        EditorMode::Build => vec![
            PanelTab::new("Build", Icon::Wall, || LazyPanel::Build.render()),
            rooms,
            PanelTab::new("Site", Icon::Sun, || LazyPanel::Site.render()),
            PanelTab::new("Renovate", Icon::Ruler, || LazyPanel::Renovation.render()),
        ],
        EditorMode::Furnish => {
            vec![catalog, rooms, PanelTab::new("Style", Icon::Palette, || LazyPanel::Style.render())]
        }
        EditorMode::Shop => vec![catalog, rooms],
    }
}

/// The right panel's tabs in `mode`. The first is the default.
pub fn list_right_tabs(mode: EditorMode) -> Vec<PanelTab> {
    let details = PanelTab::new("Details", Icon::Info, || inspector::details_tab(DETAILS_SLOTS));
    let assistant = PanelTab::new("Assistant", Icon::Chat, || LazyPanel::Assistant.render());
    let mut tabs = match mode {
        EditorMode::Build | EditorMode::Furnish => vec![details],
        EditorMode::Shop => vec![PanelTab::new("Cart", Icon::Cart, || LazyPanel::Cart.render()), details],
    };
    if !use_document().read_only {
        tabs.push(assistant);
    }
    tabs
}

/// The Details tab while no item is selected, under the name of `editor.room`.
fn render_room_sections() -> Vec<AnyView> {
    vec![
        arrange::layout_section(),
        fitted::room_section(),
        site::sunlight_section(|| LazyPanel::SunStudy.render()),
        checks::room_checks_section(),
        checks::design_report_section(),
        agent::activity::activity_panel(|receipt| LazyPanel::ReceiptDetails(receipt).render()),
    ]
}

fn is_build_mode() -> bool {
    use_editor().mode.get() == EditorMode::Build
}

/// The marks and anchored controls over the viewport, bottom layer first.
pub fn render_viewport_overlays() -> Vec<AnyView> {
    vec![
        LazyPanel::SiteMarks.render_when(site::needs_site_code),
        LazyPanel::RenovationMarks.render_when(|| use_document().home.read().variants.contains(BASELINE_ID)),
        LazyPanel::BuildMarks.render_when(is_build_mode),
        agent::presence::peer_selection_marks(),
        // Only the Delivery section, which is lazy too, starts its animation.
        LazyPanel::DeliveryRoute.render_when(|| false),
        LazyPanel::KitchenMarks.render_when(|| false),
        checks::checks_overlay(),
    ]
}

/// The cards at the top of the viewport, and listeners that must always be mounted.
pub fn render_floating_cards() -> Vec<AnyView> {
    vec![
        LazyPanel::BuildBar.render_when(is_build_mode),
        crate::features::guide::next_step_card(),
        LazyPanel::Proposal.render_when(|| !use_document().shared_state.read().proposals.is_empty()),
        LazyPanel::Comparison.render_when(|| use_display().compared_variants.read().is_some()),
        agent::presence::latest_change_indicator(),
        LazyPanel::Preview.render_when(|| use_document().shared_state.read().preview.is_some()),
        LazyPanel::ModelLoader
            .render_when(|| use_document().home.read().items.values().any(|item| item.shape.model.is_some())),
        shop::product_transfer_listener(),
        import::file_drop_listener(),
    ]
}

/// The features' actions. Those with a menu entry are in the home menu as well as in the search.
pub fn list_feature_actions() -> Vec<UiAction> {
    let dialog_action = |label, icon_kind, dialog: fn() -> LazyDialog| {
        UiAction::new(label, icon_kind, move || use_ui().open_lazy_dialog(dialog()))
    };
    let profile = use_document().profile.get_value();
    let mut actions = vec![
        dialog_action("All homes", Icon::Home, || LazyDialog::Homes)
            .with_menu_group(MenuGroup::Homes)
            .with_read_only_access(),
        dialog_action("Import a floor plan", Icon::Upload, || LazyDialog::Import(None))
            .with_menu_group(MenuGroup::Homes),
        dialog_action("Furnish the whole home", Icon::Sofa, || LazyDialog::FurnishHome).with_menu_entry(),
        dialog_action("Who lives here", Icon::Home, || LazyDialog::Household).with_menu_entry(),
        dialog_action("Furnish this room", Icon::Sofa, || LazyDialog::Layouts { furnish: true }),
        dialog_action("Rearrange this room", Icon::Shuffle, || LazyDialog::Layouts { furnish: false }),
        dialog_action("Plan this room as a bathroom", Icon::Plan, || LazyDialog::PlanBathroom),
        dialog_action("Add fitted storage", Icon::DoubleDoor, || LazyDialog::PlanStorage),
        dialog_action("Plan the kitchen", Icon::Sofa, || LazyDialog::PlanKitchen),
        dialog_action("Surroundings and place", Icon::Sun, || LazyDialog::SiteTab),
        dialog_action("Sun study", Icon::Sun, || LazyDialog::SunStudy).with_read_only_access(),
        UiAction::new("Empty the home", Icon::Bin, arrange::clear_home).with_menu_entry(),
        UiAction::new("Show the next step", Icon::ChevronRight, || crate::features::guide::set_guide_progress(0)),
        dialog_action("Add my own piece", Icon::Plus, || LazyDialog::OwnItem),
        dialog_action("Saved layouts", Icon::Compare, || LazyDialog::SavedLayouts).with_menu_entry(),
        dialog_action("Front door, lift and stairs", Icon::Truck, || LazyDialog::BuildingAccess).with_menu_entry(),
        dialog_action("Quantities and works", Icon::Tag, || LazyDialog::Quantities).with_read_only_access(),
        dialog_action("Stores and files", Icon::Tag, || LazyDialog::Stores)
            .with_menu_group(MenuGroup::Connections)
            .with_permission(profile.is_operator),
        dialog_action("Paste a product", Icon::Link, || LazyDialog::PasteProduct),
        dialog_action("Export", Icon::Download, || LazyDialog::Export)
            .with_menu_group(MenuGroup::Output)
            .with_read_only_access(),
        dialog_action("Take a photo", Icon::Camera, || LazyDialog::Photo).with_read_only_access(),
        dialog_action("Photos and tour", Icon::Image, || LazyDialog::Gallery)
            .with_menu_group(MenuGroup::Output)
            .with_read_only_access(),
        dialog_action(if profile.is_owner { "Share" } else { "Your name" }, Icon::Share, || LazyDialog::Share)
            .with_menu_group(MenuGroup::Output),
        dialog_action("Connect an agent", Icon::Agent, || LazyDialog::ConnectAgent)
            .with_menu_group(MenuGroup::Connections)
            .with_permission(profile.is_owner),
        dialog_action("Tools", Icon::Tools, || LazyDialog::Tools),
        dialog_action("Name and settings", Icon::Settings, || LazyDialog::Settings).with_menu_group(MenuGroup::Homes),
        checks::create_routes_action().with_read_only_access(),
    ];
    actions.retain(|action| action.is_permitted);
    actions.extend(list_loaded_actions());
    actions
}
