//! The rooms, openings, fixtures and warnings of the home under review, as SVG over the original plan.

use alcove_geometry::{
    Plan,
    plan::spans::list_room_spans,
    primitives::{footprint::compute_footprint, polygon::Bounds},
};
use alcove_scene::{Home, Id, WallKind};
use glam::DVec2;
use leptos::prelude::*;
use wasm_bindgen::JsCast;

use super::{
    draft::{ReviewDraft, ReviewTool},
    pointer::handle_plan_press,
};
use crate::{viewport::format_svg_path, widgets::reactive_view};

const FONT_SIZE_PX: f64 = 12.0;
/// The estimated width of one character of a label.
const CHARACTER_WIDTH_PX: f64 = 5.5;
const WARNING_RADIUS_PX: f64 = 10.0;
/// A room's name is this far above its center, where the original has its own text and a warning has its mark.
const LABEL_OFFSET_PX: f64 = 56.0;
const MARGIN_FRACTION: f64 = 0.06;
const ZOOM_FACTOR: f64 = 2.5;
/// The overlay's size until it is measured.
const DEFAULT_SIZE_PX: DVec2 = DVec2::new(640.0, 520.0);

/// The outline of the room, opening, divider or item `id`.
fn find_outline(home: &Home, plan: &Plan, id: &Id) -> Option<Vec<DVec2>> {
    (plan.get_room(id).map(|room| room.outer.clone()))
        .or_else(|| plan.get_opening(id).map(|opening| opening.ends.into()))
        .or_else(|| plan.get_wall(id).map(|wall| wall.line.into()))
        .or_else(|| home.items.get(id).map(compute_footprint))
}

fn compute_view_bounds(draft: ReviewDraft) -> Bounds {
    let (plan, level) = (draft.plan.get(), draft.level.get());
    let bounds = Bounds::from_points(plan.walls.iter().filter(|wall| wall.level == level).flat_map(|wall| wall.line));
    if bounds.is_empty() {
        return Bounds { min: DVec2::ZERO, max: DVec2::ONE };
    }
    let half_size = bounds.get_size() / 2.0 + bounds.get_size().max_element() * MARGIN_FRACTION;
    let focus = draft.selection.get().filter(|_| draft.is_zoomed.get());
    let (center, half_size) = match focus.and_then(|id| find_outline(&draft.review.read().home, &plan, &id)) {
        Some(outline) => (Bounds::from_points(outline).get_center(), half_size / ZOOM_FACTOR),
        None => (bounds.get_center(), half_size),
    };
    Bounds { min: center - half_size, max: center + half_size }
}

fn render_shapes(draft: ReviewDraft, mm_per_pixel: f64) -> Vec<AnyView> {
    let (review, plan, level, selection) =
        (draft.review.get(), draft.plan.get(), draft.level.get(), draft.selection.get());
    let (home, mut shapes) = (&review.home, Vec::new());
    let to_closed_path = |ring: &[DVec2]| format_svg_path(ring) + "z";
    let rooms = plan.rooms.iter().filter(|room| room.level == level);
    for room in rooms.clone() {
        let class = if selection.as_ref() == Some(&room.id) { "import-room chosen" } else { "import-room" };
        shapes.push(svg_path(class, to_closed_path(&room.outer)));
    }
    for wall in plan.walls.iter().filter(|wall| wall.level == level) {
        shapes.push(match wall.kind {
            WallKind::Divider => svg_path("import-divider", format_svg_path(&wall.line)),
            _ => svg_path("import-wall", to_closed_path(&wall.polygon)),
        });
    }
    for item in home.items.values().filter(|item| item.level == level) {
        shapes.push(svg_path("import-fixture", to_closed_path(&compute_footprint(item))));
    }
    let selected =
        selection.as_ref().filter(|id| !home.rooms.contains(id)).and_then(|id| find_outline(home, &plan, id));
    shapes.extend(selected.map(|outline| svg_path("import-selected", to_closed_path(&outline))));
    for opening in plan.openings.iter().filter(|opening| opening.level == level) {
        let class = match opening.kind.is_passable() {
            _ if opening.entrance => "import-entrance",
            true => "import-door",
            false => "import-window",
        };
        shapes.extend(
            opening.leaves.iter().map(|leaf| svg_path("import-leaf", format_svg_path(&[leaf.hinge, leaf.open]))),
        );
        shapes.push(svg_path(class, format_svg_path(&opening.ends)));
    }
    if let Some(room) = selection.and_then(|id| plan.get_room(&id)) {
        let spans = [0, 1].map(|axis| format_svg_path(&list_room_spans(&room.outer, axis)[0]));
        shapes.push(svg_path("import-span", spans.concat()));
    }
    let font_size = FONT_SIZE_PX * mm_per_pixel;
    for (room, name) in rooms.filter_map(|room| Some((room, &home.rooms.get(&room.id)?.name))) {
        let size_px = room.bounds().get_size() / mm_per_pixel;
        if size_px.x > CHARACTER_WIDTH_PX * name.chars().count() as f64 {
            let offset = DVec2::NEG_Y * LABEL_OFFSET_PX.min(size_px.y * 0.3) * mm_per_pixel;
            shapes.push(svg_label("import-name", room.center + offset, font_size, name.clone()));
        }
    }
    let draw_dot = |at: DVec2, radius: f64| format!("M{} {}a{radius} {radius} 0 1 0 1 0z", at.x, at.y - radius);
    let mut mark_centers: Vec<DVec2> = Vec::new();
    for warning in &review.warnings {
        let Some((_, at)) = warning.at.as_ref().filter(|(warning_level, _)| *warning_level == level) else { continue };
        // A mark stands beside a door, so that the door stays visible.
        let opening = warning.about.as_ref().and_then(|id| plan.get_opening(id));
        let at = DVec2::from(*at)
            + opening.map_or(DVec2::ZERO, |it| it.get_normal() * 1.5 * WARNING_RADIUS_PX * mm_per_pixel);
        let earlier_count = mark_centers.iter().filter(|center| **center == at).count();
        mark_centers.push(at);
        let at = at + DVec2::X * 2.0 * WARNING_RADIUS_PX * mm_per_pixel * earlier_count as f64;
        shapes.push(svg_path("import-doubt", draw_dot(at, WARNING_RADIUS_PX * mm_per_pixel)));
        shapes.push(svg_label("import-number", at, font_size, warning.number.to_string()));
    }
    if let ReviewTool::Divider(Some(start)) = draft.tool.get() {
        shapes.push(svg_path("import-selected", draw_dot(start, 2.0 * mm_per_pixel)));
    }
    shapes
}

/// `picture` is the original's URL.
pub fn plan_overlay(draft: ReviewDraft, picture: Option<String>) -> AnyView {
    let (bounds, size_px) = (Memo::new(move |_| compute_view_bounds(draft)), RwSignal::new(DEFAULT_SIZE_PX));
    let get_mm_per_pixel = move || (bounds.get().get_size() / size_px.get()).max_element();
    let measure_overlay = move || {
        let rect = document().query_selector(".import-overlay").ok()??.get_bounding_client_rect();
        let size = Some(DVec2::new(rect.width(), rect.height())).filter(|size| size.min_element() > 0.0)?;
        size_px.try_maybe_update(|old| (*old != size, *old = size))?;
        Some(DVec2::new(rect.x(), rect.y()) + size / 2.0)
    };
    request_animation_frame(move || _ = measure_overlay());
    let handle_click = move |event: web_sys::MouseEvent| {
        let Some(center_px) = measure_overlay() else { return };
        let event = event.unchecked_ref::<web_sys::PointerEvent>();
        let offset_px = DVec2::new(event.client_x().into(), event.client_y().into()) - center_px;
        let mm_per_pixel = untrack(get_mm_per_pixel);
        handle_plan_press(draft, bounds.get_untracked().get_center() + offset_px * mm_per_pixel, mm_per_pixel);
    };
    let underlay = Memo::new(move |_| draft.review.read().home.levels.get(&draft.level.get())?.underlay.clone());
    let image = reactive_view(move || {
        let image = picture.clone().zip(underlay.get());
        image
            .map(|(url, it)| view! { <image href=url x=it.origin.0 y=it.origin.1 width=it.width height=it.depth /> })
            .into_any()
    });
    let view_box = move || {
        let (min, size) = (bounds.get().min, bounds.get().get_size());
        format!("{} {} {} {}", min.x, min.y, size.x, size.y)
    };
    let shapes = reactive_view(move || render_shapes(draft, get_mm_per_pixel()).into_any());
    view! {
        <svg class="import-overlay" viewBox=view_box role="img" aria-label="The rooms, doors and windows that were found" on:click=handle_click>
            {image}{shapes}
        </svg>
    }
    .into_any()
}

fn svg_path(class: &'static str, path: String) -> AnyView {
    view! { <path class=class d=path /> }.into_any()
}

fn svg_label(class: &'static str, at: DVec2, size: f64, content: String) -> AnyView {
    view! { <text class=class x=at.x y=at.y font-size=size>{content}</text> }.into_any()
}
