//! The bodies of the routes under `/h/{home}/photos`.

use alcove_scene::Id;
use serde::{Deserialize, Serialize};

pub use crate::messages::TimedViewpoint;
use crate::tools::photo::RenderView;

/// The body of `POST /h/{home}/photos`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct PhotoRequest {
    pub input: RenderView,
    /// The camera that `view: "current"` means, and the light unless `input` has a time.
    pub current: Option<TimedViewpoint>,
}

/// One line of the response to that request. Any other line is an error result.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PhotoEvent {
    /// The fraction of the work that is done.
    Progress(f32),
    /// The picture so far, as a JPEG in base64. The last one is final, unless `Done` has a listing.
    Picture(String),
    /// The photograph's entry, if it was stored in the gallery.
    Done(Option<PhotoListing>),
}

/// What is stored about a photograph. Its field names are stored as JSON.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PhotoDetails {
    pub name: String,
    pub room: Option<Id>,
    pub camera: TimedViewpoint,
    pub is_panorama: bool,
    pub size: [u32; 2],
    pub sample_count: u32,
    /// A hash of what it shows.
    pub fingerprint: String,
}

/// An element of `GET /h/{home}/photos`, which lists the newest first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PhotoListing {
    pub id: String,
    pub details: PhotoDetails,
    /// Unix time in milliseconds.
    pub created: u64,
    pub is_outdated: bool,
    /// Whether it is the newest panorama of a room that still exists.
    pub is_tour_stop: bool,
    pub links: Vec<TourLink>,
}

/// A way from one panorama to another.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TourLink {
    /// The other panorama's id.
    pub photo: String,
    /// The direction of the doorway, in degrees clockwise from looking up the plan.
    pub yaw: f64,
}
