//! Pressing and dragging a run's modules and ends in the plan and in 3D.

use alcove_geometry::{
    kitchen::{compute_fitting, editing::RunEnd, get_cabinet_strip, get_run, get_wall_unit_strip, list_placed_modules},
    primitives::strip::{EdgeStrip, ItemSide},
};
use alcove_scene::Item;
use glam::DVec2;
use leptos::prelude::*;

use super::editor::{DragTarget, get_selected_run, use_run_editor};
use crate::{
    gestures::{PointerInput, PointerPhase, use_gestures},
    state::{use_document, use_editor},
    viewport::{OverlayHandle, OverlayMark, marks_layer, use_viewport},
    widgets::{empty_view, reactive_view},
};

/// A pointer's ray is tested against the modules at heights this far apart.
const RAY_STEP_MM: usize = 20;

/// The press that began a drag.
#[derive(Clone, Copy)]
struct Press {
    pixel: DVec2,
    /// The pixels by which a point of the run moves for each mm along it.
    px_per_mm: DVec2,
}

/// The module of the run `item` at `pixel`, and the point that is hit, with its height.
fn pick_module(item: &Item, pixel: DVec2) -> Option<(usize, DVec2, f64)> {
    let (projection, fitting) =
        (use_viewport().projection.get(), compute_fitting(item, &[], &use_document().plan.get()));
    let modules = list_placed_modules(item).into_iter().enumerate();
    let overhang = f64::from(get_run(item)?.overhang);
    let mut volumes: Vec<_> = modules
        .map(|(index, module)| {
            let top = if module.kind.is_tall() { fitting.cabinet_top } else { item.get_top() };
            (
                index,
                EdgeStrip {
                    origin: module.strip.to_plan(0.0, -overhang),
                    depth: module.strip.depth + overhang,
                    ..module.strip
                },
                0..=top,
            )
        })
        .collect();
    volumes.extend(
        fitting
            .wall_units
            .iter()
            .map(|unit| (unit.module_index, get_wall_unit_strip(item, &fitting, unit), unit.bottom..=unit.top)),
    );
    (0..=fitting.cabinet_top).rev().step_by(RAY_STEP_MM).find_map(|height| {
        let point = projection.to_plan(pixel, height.into())?;
        let is_hit = |strip: &EdgeStrip| {
            (0.0..=strip.width).contains(&strip.to_local(point).x)
                && (0.0..=strip.depth).contains(&strip.to_local(point).y)
        };
        let (index, ..) = volumes.iter().find(|(_, strip, heights)| heights.contains(&height) && is_hit(strip))?;
        Some((*index, point, height.into()))
    })
}

/// Begins a drag if `pointer` is on a module or an end of the selected run.
fn handle_press(pointer: &PointerInput) -> Option<Press> {
    /// The length of run over which its direction on the screen is measured.
    const PROBE_LENGTH_MM: f64 = 100.0;
    let ((id, item), projection) = (get_selected_run()?, use_viewport().projection.get());
    let strip = get_cabinet_strip(&item);
    let locate_end =
        |end: RunEnd| (DragTarget::End(end), strip.to_plan(strip.width * f64::from(end as u8), strip.depth / 2.0), 0.0);
    let (target, point, height) = match pointer.handle {
        Some(OverlayHandle::Resize(ItemSide::Left)) => locate_end(RunEnd::Left),
        Some(OverlayHandle::Resize(ItemSide::Right)) => locate_end(RunEnd::Right),
        // Shift leaves the press to the usual gestures, which move the whole run.
        None if pointer.hit == Some(id) && !pointer.is_shift_down => pick_module(&item, pointer.pixel)
            .map(|(index, point, height)| (DragTarget::Module(index), point, height))?,
        _ => return None,
    };
    let step =
        projection.to_screen(point + strip.along * PROBE_LENGTH_MM, height)? - projection.to_screen(point, height)?;
    use_run_editor().begin_drag(target);
    Some(Press { pixel: pointer.pixel, px_per_mm: step / PROBE_LENGTH_MM })
}

fn handle_pointer(press: StoredValue<Option<Press>>, pointer: &PointerInput) -> bool {
    let editor = use_run_editor();
    match pointer.phase {
        PointerPhase::Down => {
            let pressed = handle_press(pointer);
            press.set_value(pressed);
            pressed.is_some()
        }
        PointerPhase::Drag => {
            if let Some(Some(Press { pixel, px_per_mm })) = press.try_get_value() {
                let shift = pointer.pixel - pixel;
                editor.update_drag(shift.dot(px_per_mm) / px_per_mm.length_squared().max(f64::EPSILON), shift.length());
            }
            true
        }
        PointerPhase::Up | PointerPhase::Cancel => editor.end_drag(pointer.phase == PointerPhase::Up),
        // The click that selects a run also selects the module under it.
        PointerPhase::Click => {
            let home = use_document().home.get();
            if let Some((id, item)) = pointer.hit.as_ref().and_then(|id| Some((id, home.items.get(id)?))) {
                editor.select_module(id, pick_module(item, pointer.pixel).map(|(index, ..)| index));
            }
            false
        }
        PointerPhase::Hover => false,
    }
}

fn build_module_marks() -> Vec<OverlayMark> {
    let Some(((_, item), index)) = get_selected_run().zip(use_run_editor().get_selected_index()) else {
        return Vec::new();
    };
    let Some(module) = list_placed_modules(&item).get(index).copied() else { return Vec::new() };
    let label = format!("{}, {}", module.kind.get_label(), use_document().format_length(module.strip.width));
    let marks = [
        OverlayMark::from_polygon(module.strip.to_ring(), "accent"),
        OverlayMark::from_label(module.get_front_center(), label, "accent"),
    ];
    marks.map(|mark| mark.with_height(item.get_top().into())).into()
}

/// Marks the selected module, and takes pointer input while a run is selected or under the pointer.
pub fn kitchen_overlay() -> AnyView {
    let is_active = Memo::new(move |_| {
        let (editor, home) = (use_editor(), use_document().home.get());
        let mut ids = editor.selection.get().into_iter().chain(editor.hover.get());
        ids.any(|id| home.items.get(&id).is_some_and(|item| get_run(item).is_some()))
    });
    reactive_view(move || {
        if !is_active.get() {
            return empty_view();
        }
        let press = StoredValue::new(None);
        use_gestures().register_pointer_tool(move |pointer| handle_pointer(press, pointer));
        marks_layer(build_module_marks)
    })
}
