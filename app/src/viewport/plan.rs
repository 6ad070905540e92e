//! The plan view. Each layer is memoized separately, so a drag redraws only the dragged items.

use std::{iter::successors, sync::Arc};

use alcove_geometry::{
    layout::{
        kitchen_run::{fit_runs, get_run_id},
        nudge::translate_item,
    },
    primitives::{footprint::compute_footprint, sorting::CompactSort},
};
use alcove_render::HighlightKind;
use alcove_scene::{Id, Item, Kind, RecordTable};
use alcove_shapes::plan::{Drawing, draw_building, draw_items, draw_labels, draw_level, get_z_order};
use leptos::prelude::*;
use web_sys::Element;

use super::{marks::format_svg_path, use_viewport};
use crate::{
    editing::EditingCode,
    state::{use_display, use_editor},
    widgets::{keyed_list, reactive_view},
};

/// SVG that a feature adds to the plan, below the items.
#[derive(Clone, Copy)]
pub struct PlanBackdrop {
    pub below_floors: fn() -> String,
    pub above_floors: fn() -> String,
}

type RenderLayers = fn(PlanBackdrop) -> AnyView;

static LIVE_LAYERS: EditingCode<(RenderLayers, PlanBackdrop)> = EditingCode::new();

pub fn link_editing_code(backdrop: PlanBackdrop) {
    LIVE_LAYERS.link((live_layers, backdrop));
}

pub fn plan_view() -> AnyView {
    let view_box = move || {
        let shows = use_viewport().plan_camera.visible_bounds.get();
        format!("{:.1} {:.1} {:.1} {:.1}", shows.min.x, shows.min.y, shows.get_size().x, shows.get_size().y)
    };
    let layers = reactive_view(move || match LIVE_LAYERS.get() {
        Some((live_layers, backdrop)) => untrack(|| live_layers(backdrop)),
        // Hydration keeps the server's content.
        None => svg_layer(|| if cfg!(feature = "hydrate") { String::new() } else { render_static_svg() }),
    });
    view! { <svg class="plan-view" viewBox=view_box aria-hidden="true">{layers}</svg> }.into_any()
}

/// What the server draws, which stands until the 3D view or the live layers replace it.
fn render_static_svg() -> String {
    let ((home, plan), level) = (use_display().get_draft_or_confirmed(), use_editor().level.get());
    draw_level(&home, &plan, &level).to_svg()
}

fn live_layers(backdrop: PlanBackdrop) -> AnyView {
    let (editor, display) = (use_editor(), use_display());
    let excluded_ids: Memo<Vec<Id>> = Memo::new(move |_| {
        display.moved_items.get().into_iter().map(|(id, _)| id).chain(display.merge_layers().hidden).collect()
    });
    // Ignores edits that only change items, which are the most frequent.
    let structure_source = Memo::new_with_compare(
        move |_| display.get_draft_or_confirmed(),
        |before, now| before.zip(now).is_none_or(|(a, b)| !Arc::ptr_eq(&a.1, &b.1) || a.0.rooms != b.0.rooms),
    );
    let structure = move || structure_source.with(|(home, plan)| draw_building(home, plan, &editor.level.get()));
    let labels = move || {
        let (home, plan) = display.get_draft_or_confirmed();
        draw_labels(&home, &plan, &editor.level.get())
    };
    vec![
        svg_layer(backdrop.below_floors),
        drawing_layer(Box::new(structure)),
        svg_layer(backdrop.above_floors),
        stationary_items_layer(excluded_ids),
        moved_items_layer(),
        svg_layer(render_highlights_svg),
        drawing_layer(Box::new(labels)),
    ]
    .into_any()
}

/// The items being moved. They are drawn relative to the first, so a step that only translates them parses no SVG.
fn moved_items_layer() -> AnyView {
    let moved_items = use_display().moved_items;
    let get_origin = move || moved_items.read().first().map(|(_, item)| item.at.to_vec2()).unwrap_or_default();
    let relative_items: Memo<Vec<Item>> =
        Memo::new(move |_| moved_items.read().iter().map(|(_, item)| translate_item(item, -get_origin())).collect());
    let transform = move || format!("translate({} {})", get_origin().x, get_origin().y);
    let drawing = svg_layer(move || draw_items(relative_items.read().iter().collect()).to_svg());
    view! { <g transform=transform>{drawing}</g> }.into_any()
}

/// The items that are not being moved. Each is redrawn only when its record is replaced.
fn stationary_items_layer(excluded_ids: Memo<Vec<Id>>) -> AnyView {
    let kitchens = Memo::new_with_compare(
        move |_| {
            let (home, plan) = use_display().get_draft_or_confirmed();
            let mut kitchens = home.items.clone();
            kitchens.retain(|_, item| item.kind == Kind::Kitchen);
            (kitchens, plan)
        },
        |before, now| before.zip(now).is_none_or(|(a, b)| !Arc::ptr_eq(&a.1, &b.1) || a.0 != b.0),
    );
    let fitted_runs: Memo<RecordTable<Item>> = Memo::new(move |_| {
        kitchens.with(|(kitchens, plan)| fit_runs(&Vec::from_iter(kitchens.iter()), plan).into_iter().collect())
    });
    // The keys are record addresses. Keeping the drawn records alive prevents their reuse.
    let drawn = StoredValue::new([RecordTable::default(), RecordTable::default()]);
    let keys = move || {
        let ((home, _), runs) = (use_display().get_draft_or_confirmed(), fitted_runs.get());
        let (level, excluded_ids) = (use_editor().level.get(), excluded_ids.get());
        let is_excluded = |id: &Id| excluded_ids.iter().any(|excluded| *excluded == get_run_id(id));
        let items = home.items.iter().filter(|(id, _)| !runs.contains(id)).chain(runs.iter());
        let mut stationary: Vec<_> = items.filter(|(id, item)| item.level == level && !is_excluded(id)).collect();
        stationary.sort_compact_by_key(|(_, item)| get_z_order(item));
        drawn.set_value([runs.clone(), home.items.clone()]);
        stationary.into_iter().map(|(id, item)| format!("{item:p} {id}")).collect()
    };
    keyed_list(keys, move |key| {
        let (_, id) = key.split_once(' ').unwrap_or_default();
        let drawn = drawn.read_value();
        let svg = draw_items(drawn.iter().find_map(|items| items.get(id)).into_iter().collect()).to_svg();
        view! { <g inner_html=svg></g> }.into_any()
    })
}

fn svg_layer(draw: impl Fn() -> String + Send + Sync + 'static) -> AnyView {
    fn render_svg_memo(svg: Memo<String>) -> AnyView {
        view! { <g inner_html=move || svg.get()></g> }.into_any()
    }
    render_svg_memo(Memo::new(move |_| draw()))
}

/// A drawing that is updated in place, since a step of a wall's drag changes few of its primitives.
fn drawing_layer(draw: Box<dyn Fn() -> Drawing>) -> AnyView {
    let container = NodeRef::<leptos::svg::G>::new();
    Effect::new(move |previous: Option<Option<Drawing>>| {
        let (container, drawing) = (container.get()?, draw());
        match previous.flatten().filter(|previous| previous.primitives.len() == drawing.primitives.len()) {
            Some(previous) => replace_changed_primitives(&container, &previous, &drawing),
            None => container.set_inner_html(&drawing.to_svg()),
        }
        Some(drawing)
    });
    view! { <g node_ref=container></g> }.into_any()
}

/// `container` holds the SVG of `previous`, which has as many primitives as `drawing`.
fn replace_changed_primitives(container: &Element, previous: &Drawing, drawing: &Drawing) {
    let first = container.first_element_child().and_then(|group| group.first_element_child());
    // `successors` finds an element's sibling before it yields the element.
    for (index, element) in successors(first, Element::next_element_sibling).enumerate() {
        if previous.primitives.get(index) != drawing.primitives.get(index) {
            element.set_outer_html(&drawing.format_primitive(index));
        }
    }
}

/// The SVG of the ghosts, and of a translucent fill over each highlighted record.
fn render_highlights_svg() -> String {
    let display = use_display();
    let (layers, home, level, (_, plan)) =
        (display.merge_layers(), display.home.get(), use_editor().level.get(), display.get_draft_or_confirmed());
    let render_fill = |ring: &[glam::DVec2], tint| {
        format!("<path class=\"tint {}\" d=\"{}z\"/>", get_tint_class(tint), format_svg_path(ring))
    };
    let is_on_level = |item: &&Item| item.level == level;
    let mut svg = String::new();
    for ghost in layers.ghosts.iter().filter(|ghost| ghost.item.level == level) {
        svg += &format!("<g class=\"ghost\">{}</g>", draw_items(vec![&ghost.item]).to_svg());
        svg += &render_fill(&compute_footprint(&ghost.item), ghost.tint);
    }
    for (id, tint) in &layers.highlights {
        let wall = || Some(plan.get_wall(id).filter(|wall| wall.level == level)?.polygon.clone());
        let opening = || Some(plan.get_opening(id).filter(|opening| opening.level == level)?.to_ring().into());
        let ring = home.items.get(id).filter(is_on_level).map(compute_footprint).or_else(wall).or_else(opening);
        svg.extend(ring.filter(|ring| !ring.is_empty()).map(|ring| render_fill(&ring, *tint)));
    }
    svg
}

fn get_tint_class(tint: HighlightKind) -> &'static str {
    match tint {
        HighlightKind::Selected => "accent",
        HighlightKind::Hover => "accent hover",
        HighlightKind::Agent | HighlightKind::Pulse => "agent",
        HighlightKind::Conflict => "error",
        HighlightKind::Removed => "error dashed",
        HighlightKind::Preview => "good dashed",
    }
}
