//! The viewport: the plan or the 3D view, with marks and the input surface above it.

mod conflicts;
mod handle;
mod marks;
mod navigation;
mod plan;
mod projection;
pub(crate) mod view3d;

use alcove_geometry::primitives::polygon::Bounds;
use alcove_protocol::messages::ViewKind;
use alcove_render::Scene;
pub use conflicts::{build_check_marks, build_conflict_marks};
use glam::DVec2;
pub use handle::OverlayHandle;
use leptos::{html::Div, prelude::*};
pub use marks::{MarkShape, OverlayMark, anchored_control, marks_layer};
pub(crate) use marks::{format_svg_path, get_label_pixel};
pub(crate) use navigation::{apply_tab_command, get_current_camera, provide_viewport, use_viewport};
pub(crate) use plan::{PlanBackdrop, link_editing_code};
pub use projection::{PlanCamera, ViewProjection};
use view3d::View3d;
use wasm_bindgen::{JsCast, closure::Closure};
use web_sys::ResizeObserver;

use crate::{
    state::{use_display, use_editor, use_ui},
    widgets::div_container,
};

/// `surface` is the layer that receives pointer input and holds the marks.
pub(crate) fn viewport_view(surface: AnyView) -> AnyView {
    let editor = use_editor();
    Effect::new(move || {
        if use_viewport().view3d.startup_error.read().is_some() && editor.view.get() != ViewKind::Plan {
            editor.view.set(ViewKind::Plan);
        }
    });
    let scene = Signal::derive(build_scene);
    let model = view! { <View3d viewer=use_viewport().view3d scene=scene view=Signal::from(editor.view) /> }.into_any();
    let flat = crate::widgets::reactive_view(move || {
        if use_viewport().is_plan_shown.get() { plan::plan_view() } else { ().into_any() }
    });
    div_container("viewport", vec![model, flat, surface, visible_area_probe()])
}

fn build_scene() -> Scene {
    let display = use_display();
    let ((home, plan), layers) = (display.get_draft_or_confirmed(), display.merge_layers());
    Scene {
        compare: display.compared_homes.get(),
        moved: display.moved_items.get(),
        ghosts: layers.ghosts,
        highlights: layers.highlights,
        hidden: layers.hidden,
        dark: use_ui().is_dark.get(),
        ..Scene::new(home, plan, use_editor().level.get())
    }
}

/// An empty element that CSS sizes to the area that no panel covers. Both cameras frame the home within it.
fn visible_area_probe() -> AnyView {
    let viewport = use_viewport();
    let node = NodeRef::<Div>::new();
    Effect::new(move |_| {
        let element = node.get()?;
        let measured = element.clone();
        let measure = Closure::<dyn Fn()>::new(move || {
            let (Some(parent), inner) = (measured.parent_element(), measured.get_bounding_client_rect()) else {
                return;
            };
            let outer = parent.get_bounding_client_rect();
            let (min, max) = (DVec2::new(inner.left(), inner.top()), DVec2::new(inner.right(), inner.bottom()));
            viewport.view3d.set_insets([min.y, outer.width() - max.x, outer.height() - max.y, min.x]);
            viewport.plan_camera.window_px.set(Some(Bounds { min, max }));
        });
        ResizeObserver::new(measure.into_js_value().unchecked_ref()).ok()?.observe(&element);
        Some(())
    });
    view! { <div class="uncovered" node_ref=node></div> }.into_any()
}
