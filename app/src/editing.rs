//! Access to the editing file: the WebAssembly for drags, checks, shortcuts and the live plan.
//!
//! Drawing a home needs none of it, so it is fetched at the first sign of use, such as a pointer over the page. The
//! build moves there whatever only `shell::editing_loader` reaches, so other code calls it through an [`EditingCode`].

use std::{cell::RefCell, sync::OnceLock};

use leptos::prelude::*;

use crate::{
    context::use_feature_state,
    widgets::{empty_view, reactive_view},
};

thread_local! {
    /// The tasks that await the file, in order of arrival.
    static QUEUED_TASKS: RefCell<Vec<Box<dyn FnOnce()>>> = RefCell::default();
}

#[derive(Clone, Copy, Default)]
pub struct EditingFile {
    pub is_requested: RwSignal<bool>,
    pub is_loaded: RwSignal<bool>,
}

pub fn use_editing_file() -> EditingFile {
    use_feature_state(EditingFile::default)
}

impl EditingFile {
    pub fn request(self) {
        self.is_requested.maybe_update(|is_requested| !std::mem::replace(is_requested, true));
    }

    /// Runs the queued tasks. Every [`EditingCode`] must have been linked.
    pub fn finish_loading(self) {
        self.is_loaded.set(true);
        QUEUED_TASKS.take().into_iter().for_each(untrack);
    }

    /// Drops the queued tasks, so that old input is not replayed by a later load.
    pub fn discard_tasks(self) {
        QUEUED_TASKS.take();
    }

    fn run_when_loaded(self, task: Box<dyn FnOnce()>) {
        if self.is_loaded.get_untracked() {
            return untrack(task);
        }
        QUEUED_TASKS.with_borrow_mut(|tasks| tasks.push(task));
        // Also retries a load that failed.
        self.is_requested.set(true);
    }
}

/// One or more function pointers into the editing file.
pub struct EditingCode<T>(OnceLock<T>);

impl<T: Copy> EditingCode<T> {
    pub const fn new() -> Self {
        Self(OnceLock::new())
    }

    pub fn link(&self, code: T) {
        // Otherwise the optimizer sees the only value ever stored, and calls it directly from the first file.
        _ = self.0.set(std::hint::black_box(code));
    }

    /// `None` until the file has loaded, and on the server. Reactive, and does not request the file.
    pub fn get(&self) -> Option<T> {
        use_editing_file().is_loaded.get().then(|| self.0.get().copied())?
    }

    /// Runs `task` at once if the file has loaded, and otherwise after loading it.
    pub fn run(&'static self, task: impl FnOnce(T) + 'static) {
        use_editing_file().run_when_loaded(Box::new(move || self.0.get().copied().map_or((), task)));
    }
}

/// A view whose code is in the editing file.
pub type EditingView = EditingCode<fn() -> AnyView>;

impl EditingView {
    /// Renders nothing until the file has loaded.
    pub fn render(&'static self) -> AnyView {
        reactive_view(|| self.get().map_or_else(empty_view, untrack))
    }
}
