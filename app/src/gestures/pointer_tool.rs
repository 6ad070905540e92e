//! The interface through which a feature, such as wall drawing, intercepts pointer input.

use std::sync::Arc;

use alcove_scene::Id;
use glam::DVec2;
use leptos::prelude::*;

use super::GestureState;
use crate::viewport::OverlayHandle;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PointerPhase {
    /// The pointer moves with no button down.
    Hover,
    /// Return true to capture the press: `Drag` and then `Up` or `Cancel` follow, and the camera does not move.
    Down,
    Drag,
    Up,
    /// An uncaptured press ended without moving. Return true to keep the selection unchanged.
    Click,
    /// Escape, a second finger or `pointercancel`. Return true if an operation was canceled.
    Cancel,
}

#[derive(Clone, Debug)]
pub struct PointerInput {
    pub phase: PointerPhase,
    /// The position on the floor, in plan millimeters.
    pub position_mm: DVec2,
    pub pixel: DVec2,
    /// The scale at `at`, for tolerances that are constant on screen.
    pub mm_per_px: f64,
    pub is_shift_down: bool,
    /// Whether Alt is held, which disables snapping.
    pub is_alt_down: bool,
    /// The handle under the pointer, in `Down` and `Click`.
    pub handle: Option<OverlayHandle>,
    /// The item, opening, wall or room under the pointer, in `Hover`, `Down` and `Click`.
    pub hit: Option<Id>,
}

pub type PointerTool = Arc<dyn Fn(&PointerInput) -> bool + Send + Sync>;

impl GestureState {
    /// Sends each pointer event to `tool` first, until the calling component is disposed.
    pub fn register_pointer_tool(&self, tool: impl Fn(&PointerInput) -> bool + Send + Sync + 'static) {
        let (tools, tool) = (self.pointer_tools, Arc::new(tool) as PointerTool);
        tools.update_value(|tools| tools.push(tool.clone()));
        on_cleanup(move || _ = tools.try_update_value(|tools| tools.retain(|other| !Arc::ptr_eq(other, &tool))));
    }

    /// Calls the tools, newest first, and returns the first that consumes `pointer`.
    pub(super) fn dispatch_to_pointer_tools(&self, pointer: &PointerInput) -> Option<PointerTool> {
        self.pointer_tools.get_value().into_iter().rev().find(|tool| tool(pointer))
    }
}
