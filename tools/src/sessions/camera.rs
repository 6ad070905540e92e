//! Asks an open tab for its camera, which changes too often to be part of the tab's state.

use std::{sync::mpsc, time::Duration};

use alcove_protocol::{
    messages::{ServerMessage, ViewKind},
    photos::TimedViewpoint,
};

use crate::homes::LoadedHome;

/// It bounds the wait for a frozen tab.
const CAMERA_TIMEOUT: Duration = Duration::from_secs(5);

impl LoadedHome {
    /// The camera of the tab `tab_id`, or else of the focused editor's tab. `None` unless that shows the home in 3D.
    pub fn request_camera(&self, tab_id: Option<u64>) -> Option<TimedViewpoint> {
        let (sender, receiver) = mpsc::channel();
        {
            let mut state = self.state.lock();
            let tab = state.tabs.iter_mut().rfind(|tab| tab_id.map_or(!tab.read_only, |tab_id| tab_id == tab.id));
            // A tab that has not answered the last request is not asked again.
            let tab = tab.filter(|tab| tab.state.view != ViewKind::Plan && tab.camera_sender.is_none())?;
            tab.camera_sender = Some(sender);
            let id = tab.id;
            state.send_message(&ServerMessage::CameraRequest, |tab| tab.id == id);
        }
        receiver.recv_timeout(CAMERA_TIMEOUT).ok()
    }

    /// Delivers a tab's camera to the call that waits for it.
    pub fn deliver_camera(&self, tab: u64, camera: Option<TimedViewpoint>) {
        let mut state = self.state.lock();
        let sender = state.tabs.iter_mut().find(|other| other.id == tab).and_then(|tab| tab.camera_sender.take());
        if let Some((sender, camera)) = sender.zip(camera) {
            sender.send(camera).ok();
        }
    }
}
