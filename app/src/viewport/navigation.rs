//! The cameras of the plan and the 3D view, and the commands that move whichever is on screen.

use alcove_protocol::{
    messages::{TabCommand, ViewKind},
    photos::TimedViewpoint,
};
use alcove_scene::Id;
use glam::DVec2;
use leptos::prelude::*;

use super::{PlanCamera, ViewProjection, view3d::View3dState};
use crate::{
    context::use_page_context,
    state::{LazyDialog, use_display, use_document, use_editor, use_ui},
};

#[derive(Clone, Copy)]
pub struct ViewportState {
    pub view3d: View3dState,
    pub plan_camera: PlanCamera,
    /// Whether the plan is on screen: by choice, or because the 3D view is unavailable.
    pub is_plan_shown: Memo<bool>,
    /// Converts between plan millimeters and screen pixels in the view that is on screen.
    pub projection: Signal<ViewProjection>,
}

pub fn use_viewport() -> ViewportState {
    use_page_context()
}

pub fn provide_viewport() {
    let (editor, view3d) = (use_editor(), View3dState::new());
    let plan_camera = PlanCamera::new(&use_document().plan.get_untracked(), &editor.level.get_untracked());
    let is_plan_shown = Memo::new(move |_| editor.view.get() == ViewKind::Plan || !view3d.is_available.get());
    let projection = move || {
        if is_plan_shown.get() {
            plan_camera.get_projection()
        } else {
            ViewProjection::Perspective(view3d.camera.get())
        }
    };
    provide_context(ViewportState { view3d, plan_camera, is_plan_shown, projection: Signal::derive(projection) });
}

impl ViewportState {
    /// Switches to `view`, or explains why the browser cannot draw it.
    pub fn switch_view(&self, view: ViewKind) {
        match self.view3d.startup_error.get_untracked().filter(|_| view != ViewKind::Plan) {
            Some(cause) => {
                use_ui().show_error(format!("There is no 3D view: {cause}. Everything can be done on the plan."))
            }
            None => use_editor().view.set(view),
        }
    }

    pub fn show_level(&self, level: Id) {
        let editor = use_editor();
        if editor.level.get_untracked() != level {
            editor.level.set(level);
            editor.select(Vec::new());
            self.frame_level();
        }
    }

    /// Fits the current level into the view.
    pub fn frame_level(&self) {
        self.plan_camera.frame_level(&use_document().plan.get_untracked(), &use_editor().level.get_untracked());
        self.view3d.frame_level();
    }

    /// Selects an item, room, wall or opening, and fits it into the view.
    pub fn focus_record(&self, id: &Id) {
        let Some((level, bounds)) = untrack(|| use_document().get_bounds(id)) else { return };
        self.show_level(level);
        use_editor().select(vec![id.clone()]);
        self.plan_camera.frame_bounds(bounds);
        self.view3d.focus_record(id);
    }

    pub fn pan(&self, offset_px: DVec2) {
        if self.is_plan_shown.get_untracked() { self.plan_camera.pan(offset_px) } else { self.view3d.pan(offset_px) }
    }

    /// Zooms about `pixel`. A `factor` above 1 zooms in.
    pub fn zoom(&self, factor: f64, pixel: DVec2) {
        match self.is_plan_shown.get_untracked() {
            true => self.plan_camera.zoom(factor, pixel),
            false => self.view3d.zoom(factor, pixel),
        }
    }
}

/// Applies a command that a view tool sent to this tab.
pub fn apply_tab_command(command: TabCommand) {
    let (editor, viewport) = (use_editor(), use_viewport());
    match command {
        TabCommand::SetMode(mode) => editor.set_mode(mode),
        TabCommand::SetView { view, level, room } => {
            if let Some(level) = level {
                viewport.show_level(level);
            }
            if let Some(view) = view {
                editor.view.set(view);
            }
            match room {
                Some(room) => viewport.focus_record(&room),
                None => viewport.frame_level(),
            }
        }
        TabCommand::TurnCamera { yaw, pitch } => viewport.view3d.turn_camera([yaw, pitch]),
        TabCommand::OpenShare => use_ui().open_lazy_dialog(LazyDialog::Share),
        TabCommand::Focus(id) => viewport.focus_record(&id),
        TabCommand::SetTime { hour, day } => viewport.view3d.time.update(|time| {
            time.hour = hour;
            time.day = day.unwrap_or(time.day);
        }),
        TabCommand::Compare(first, second) => use_display().compared_variants.set(Some((first, second))),
    }
}

/// The 3D view's camera and time. `None` while the plan is shown.
pub fn get_current_camera() -> Option<TimedViewpoint> {
    let ViewportState { view3d, is_plan_shown, .. } = use_viewport();
    let (viewpoint, time) = (view3d.camera.get().to_viewpoint(use_editor().level.get()), view3d.time.get());
    (!is_plan_shown.get()).then_some(TimedViewpoint { viewpoint, hour: time.hour, day: time.day })
}
