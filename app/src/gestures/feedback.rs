//! The marks around the active item: handles, gaps, snap guides, clear zones and conflicts.

use std::sync::Arc;

use alcove_geometry::{
    checks::{self, Severity},
    layout::{
        PlacedItem,
        measure::{SideGap, measure_side_gaps},
    },
    primitives::{polygon::Bounds, strip::ItemSide},
};
use alcove_protocol::messages::ViewKind;
use alcove_render::HighlightKind;
use alcove_scene::{CONTACT_TOLERANCE_MM, Id, Item};
use glam::DVec2;
use leptos::prelude::*;

use super::{item_drag::DragKind, use_gestures};
use crate::{
    browser::focus_element,
    gestures::item_moves::set_item_gap,
    state::{DisplayLayer, use_display, use_document, use_editor},
    viewport::{OverlayHandle, OverlayMark, anchored_control, build_conflict_marks, marks_layer, use_viewport},
    widgets::{ClickHandler, ValueCallback, div_container, empty_view, length_field, reactive_view, text_paragraph},
};

/// The offset of the rotation handle from the item's corner.
const HANDLE_OFFSET_PX: f64 = 20.0;
/// The minimum on-screen length of a side with resize handles. On a shorter side they would cover the item.
const MIN_RESIZABLE_SIDE_PX: f64 = 36.0;

#[derive(Clone, Copy, Default)]
pub struct DragFeedback {
    /// The kind of the current drag, and its snap guides.
    pub(super) active_drag: RwSignal<Option<(DragKind, Vec<[DVec2; 2]>)>>,
    /// The selection box, in pixels.
    pub(super) selection_box: RwSignal<Option<Bounds>>,
    /// The index of the gap that is being edited.
    pub(super) edited_gap: RwSignal<Option<usize>>,
}

impl DragFeedback {
    pub(super) fn clear(self) {
        if self.active_drag.read_untracked().is_some() || self.selection_box.read_untracked().is_some() {
            self.active_drag.set(None);
            self.selection_box.set(None);
            use_display().dragged_items.set(Vec::new());
        }
    }
}

/// The item being dragged, or else the only selected one.
fn get_active_item() -> Option<PlacedItem> {
    let (document, editor, display) = (use_document(), use_editor(), use_display());
    // The gaps of an item that a preview replaces would be mistaken for the previewed product's.
    let is_shown = |id: &Id| {
        document.shared_state.read().preview.as_ref().is_none_or(|preview| preview.replaces.as_ref() != Some(id))
    };
    let get_selected = || Some(editor.selection.get()).filter(|ids| ids.len() == 1)?.pop().filter(is_shown);
    let id = display.dragged_items.read().first().map(|(id, _)| id.clone()).or_else(get_selected)?;
    display.layout.read().get_item(&id).filter(|item| item.item.level == editor.level.get()).cloned()
}

pub fn feedback_overlay() -> AnyView {
    let (document, display, viewport) = (use_document(), use_display(), use_viewport());
    let DragFeedback { active_drag, selection_box, .. } = use_gestures().feedback;
    let side_gaps = Memo::new(move |_| {
        let all = get_active_item().map(|item| measure_side_gaps(&display.layout.read(), &item)).unwrap_or_default();
        all.into_iter().filter(|side| side.gap.distance > CONTACT_TOLERANCE_MM).collect::<Vec<_>>()
    });
    let conflicts = Memo::new(move |_| {
        let layout = display.layout.get();
        let held = |(id, _): &(Id, Item)| layout.get_item(id).map(|item| checks::find_hard_conflicts(&layout, item));
        let errors: Vec<_> = display.dragged_items.read().iter().filter_map(held).flatten().collect();
        let item =
            display.dragged_items.read().first().and_then(|(id, _)| layout.get_item(id)).filter(|_| errors.is_empty());
        item.map_or(errors, |item| checks::find_item_warnings(&layout, item))
    });
    let colliding_ids = Memo::new(move |_| {
        conflicts
            .read()
            .iter()
            .filter(|it| it.severity == Severity::Error)
            .flat_map(|it| it.items.clone())
            .collect::<Vec<_>>()
    });
    Effect::new(move || {
        let highlights = colliding_ids.get().into_iter().map(|id| (id, HighlightKind::Conflict)).collect();
        display.set_layer("drag", DisplayLayer { highlights, ..DisplayLayer::default() });
    });

    let measures = marks_layer(move || {
        let Some(item) = get_active_item() else { return Vec::new() };
        let (mut all, held) = (Vec::new(), active_drag.get());
        if let Some((_, guides)) = &held {
            let zones = checks::get_clearance_zones(&display.layout.read(), &item.item);
            all.extend(zones.into_iter().map(|zone| OverlayMark::from_polygon(zone, "good dashed")));
            all.extend(guides.iter().map(|guide| OverlayMark::from_polyline(*guide, "guide")));
            all.extend(
                conflicts.read().iter().flat_map(|conflict| build_conflict_marks(conflict, document.units.get())),
            );
        }
        let can_type = held.is_none() && !item.item.locked && !document.read_only;
        all.extend(side_gaps.read().iter().enumerate().map(|(index, side)| {
            let mark = OverlayMark::from_dimension(side.gap.ends, document.format_length(side.gap.distance), "gap");
            if can_type { mark.with_handle(OverlayHandle::Gap(index)) } else { mark }
                .with_height(item.item.bottom.into())
        }));
        all.extend(held.and_then(|(kind, _)| build_readout_mark(kind, &item.item)));
        all
    });
    let handles = marks_layer(move || {
        let is_free = active_drag.read().is_none()
            && !document.read_only
            && (use_editor().view.get() != ViewKind::Walk || viewport.is_plan_shown.get());
        let item = get_active_item().filter(|item| is_free && !item.item.locked);
        item.map(|item| build_handle_marks(&item.item, viewport.projection.get().get_mm_per_px(item.item.at.to_vec2())))
            .unwrap_or_default()
    });
    let first_conflict =
        Memo::new(move |_| conflicts.read().first().map(|conflict| (conflict.severity, conflict.detail.clone())));
    let banner = |(severity, detail)| {
        text_paragraph(if severity == Severity::Error { "drag-warning" } else { "drag-warning mild" }, detail)
    };
    let warning = reactive_view(move || first_conflict.get().map_or_else(empty_view, banner));
    let selection_box = move || {
        let style = |it: Bounds| {
            format!("left:{}px;top:{}px;width:{}px;height:{}px", it.min.x, it.min.y, it.get_size().x, it.get_size().y)
        };
        selection_box.get().map_or_else(|| "display:none".into(), style)
    };
    let selection_box = view! { <div class="lasso" style=selection_box></div> }.into_any();
    div_container("feedback", vec![measures, handles, warning, selection_box, gap_field(side_gaps)])
}

/// A label with the angle or the size that the dragged handle sets.
fn build_readout_mark(kind: DragKind, item: &Item) -> Option<OverlayMark> {
    let label = match kind {
        DragKind::Move => return None,
        DragKind::Rotate => format!("{:.0}°", item.angle),
        DragKind::Resize(_) => {
            [item.size.width, item.size.depth].map(|side| use_document().format_length(side.into())).join(" × ")
        }
    };
    Some(OverlayMark::from_label(item.at.to_vec2(), label, "accent").with_height(item.get_top().into()))
}

fn build_handle_marks(item: &Item, mm_per_px: f64) -> Vec<OverlayMark> {
    let half = DVec2::new(item.size.width.into(), item.size.depth.into()) / 2.0;
    let mark = |handle: OverlayHandle| {
        let mark = match handle {
            OverlayHandle::Resize(flank) => {
                let half_extent = Some(flank.get_length_and_offset(item).1)
                    .filter(|half_extent| 2.0 * half_extent / mm_per_px >= MIN_RESIZABLE_SIDE_PX)?;
                OverlayMark::from_point(item.at.to_vec2() + flank.get_outward_normal(item) * half_extent, "accent")
            }
            _ if item.kind.is_wall_mounted() => return None,
            _ => OverlayMark::from_point(item.to_plan(half + HANDLE_OFFSET_PX * mm_per_px), "accent turn"),
        };
        Some(mark.with_height(item.bottom.into()).with_handle(handle))
    };
    let sides = [ItemSide::Left, ItemSide::Right, ItemSide::Front, ItemSide::Behind].map(OverlayHandle::Resize);
    [OverlayHandle::Rotate].into_iter().chain(sides).filter_map(mark).collect()
}

/// The field that replaces a gap's label after a click on it.
fn gap_field(side_gaps: Memo<Vec<SideGap>>) -> AnyView {
    let typing = use_gestures().feedback.edited_gap;
    reactive_view(move || {
        let chosen = |index: usize| untrack(|| Some((side_gaps.read().get(index)?.clone(), get_active_item()?.id)));
        let Some((side, id)) = typing.get().and_then(chosen) else { return empty_view() };
        let (middle, distance) = (side.gap.get_midpoint(), side.gap.distance);
        let set = Arc::new(move |length| set_item_gap(&id, &side, length));
        anchored_length_field("Gap", middle, distance, set, Arc::new(move || typing.set(None)))
    })
}

/// A length field anchored at the plan position `at`. `close` runs on commit, blur or Escape.
pub(crate) fn anchored_length_field(
    label: &str,
    at: DVec2,
    length: f64,
    set: ValueCallback<f64>,
    close: ClickHandler,
) -> AnyView {
    let (done, escaped) = (close.clone(), close.clone());
    let field = length_field(label, length.into(), move |length| {
        set(length);
        done();
    });
    let key = move |event: web_sys::KeyboardEvent| {
        if event.key() == "Escape" {
            escaped();
            focus_element("#surface");
        }
    };
    queue_microtask(|| focus_element(".gap-field input"));
    anchored_control(
        at,
        view! { <div class="gap-field" on:keydown=key on:focusout=move |_| close()>{field}</div> }.into_any(),
    )
}
