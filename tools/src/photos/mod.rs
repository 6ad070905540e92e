//! Takes photographs for every interface, within the queue and the quota, and keeps them in the home's gallery.

mod exports;
mod gallery;
mod queue;
mod tour;

use std::sync::{
    Arc, OnceLock,
    atomic::{AtomicU32, Ordering},
};

use alcove_export::{
    ExportOptions,
    photo::{PhotoJob, PhotoOptions},
};
use alcove_geometry::Plan;
use alcove_pathtracer::{ProgressListener, Projection, run_at_low_priority};
use alcove_protocol::{
    Result, ToolError,
    photos::{PhotoDetails, PhotoListing, TimedViewpoint},
    tools::photo::{CameraAnchor, PhotoQuality, RenderView},
};
use alcove_scene::Home;
use alcove_shapes::textured::ModelLibrary;
use image::RgbImage;
use parking_lot::Mutex;
use queue::RenderQueue;

use crate::{
    call::CancellationToken,
    store::{AccessScope, PhotoQuota, Store, get_unix_time_ms},
};

/// Building a scene costs about this much, in default photographs, however small the picture is.
const MIN_COST: f64 = 0.05;

pub struct PhotoService {
    store: Arc<Store>,
    queue: RenderQueue,
    quota: OnceLock<PhotoQuota>,
    /// The photograph of the latest design board, which is usually previewed and then downloaded.
    board_picture: Mutex<Option<((Home, PhotoDetails), RgbImage)>>,
}

/// Who wants a photograph, and of which home.
#[derive(Clone, Copy)]
pub struct PhotoContext<'a> {
    pub home_id: &'a str,
    pub home: &'a Home,
    pub plan: &'a Plan,
    pub scope: &'a AccessScope,
    pub cancellation: &'a CancellationToken,
}

pub struct TakenPhoto {
    pub job: PhotoJob,
    pub picture: RgbImage,
    /// `None` for a draft, and for a caller who may only look.
    pub listing: Option<PhotoListing>,
}

/// The export options and the projection that `input` asks for. `current` is the camera of a tab.
pub fn convert_photo_input(input: RenderView, current: Option<TimedViewpoint>) -> (ExportOptions, Projection) {
    let RenderView { room, from, toward, view, time, date, quality, width, panorama } = input;
    let [from, toward] = [from, toward].map(|anchor| {
        anchor.map(|anchor| match anchor {
            CameraAnchor::Name(name) => name,
            CameraAnchor::Position(position) => format!("{},{}", position.x_cm, position.y_cm),
        })
    });
    let quality = quality.or(Some(PhotoQuality::Draft));
    let photo = PhotoOptions { from, toward, view, time, date, quality, width, current, ..PhotoOptions::default() };
    let projection = if panorama == Some(true) { Projection::Equirectangular } else { Projection::Perspective };
    (ExportOptions { room, photo, ..ExportOptions::default() }, projection)
}

impl PhotoService {
    pub(crate) fn new(store: Arc<Store>) -> Self {
        Self { store, queue: RenderQueue::default(), quota: OnceLock::new(), board_picture: Mutex::default() }
    }

    /// Limits every caller but the operator. Only the first call has an effect.
    pub fn set_quota(&self, quota: PhotoQuota) {
        self.quota.get_or_init(|| quota);
    }

    /// Renders `job`, and adds it to the gallery unless it is a draft. A photograph that is there already is returned
    /// as it is.
    pub fn take_photo(
        &self,
        cx: PhotoContext,
        job: PhotoJob,
        listener: Option<ProgressListener>,
    ) -> Result<TakenPhoto> {
        let details = gallery::describe_photo(cx.home, cx.plan, &job);
        if let Some((listing, picture)) = self.find_stored_photo(cx, |stored| *stored == details)? {
            return Ok(TakenPhoto { job, picture, listing: Some(listing) });
        }
        let is_kept = !job.is_draft && cx.scope.can_edit();
        if is_kept {
            self.check_gallery_capacity(cx.home_id)?;
        }
        let picture = self.render_job(cx, &job, listener)?;
        let listing = is_kept.then(|| self.store_photo(cx.home_id, details, &picture)).transpose()?;
        Ok(TakenPhoto { job, picture, listing })
    }

    /// Waits for its turn, and renders at low priority. A cancelled job is charged only for the part that was done.
    pub fn render_job(&self, cx: PhotoContext, job: &PhotoJob, listener: Option<ProgressListener>) -> Result<RgbImage> {
        let (cost, done_bits) = (job.estimate_cost().max(MIN_COST), AtomicU32::new(0));
        self.add_usage(cx.scope, cost)?;
        let record_progress = |fraction: f32, picture: Option<&RgbImage>| {
            done_bits.store(fraction.to_bits(), Ordering::Relaxed);
            listener.inspect(|listener| listener(fraction, picture));
        };
        let outcome = self.queue.acquire_permit(cost, cx.cancellation).and_then(|_permit| {
            let models = ModelLibrary::from_home(cx.home, &|hash| Some(self.store.get_file(hash).ok()??.bytes));
            let (is_cancelled, listener) =
                (cx.cancellation.to_flag(), listener.map(|_| &record_progress as ProgressListener));
            run_at_low_priority(|| job.render_picture((cx.home, cx.plan, &models), &is_cancelled, listener))
        });
        // Without a listener, the part that was done is unknown.
        if outcome.is_err() && listener.is_some() {
            let spent = (cost * f64::from(f32::from_bits(done_bits.into_inner())) + 2.0 * MIN_COST).min(cost);
            self.add_usage(cx.scope, spent - cost)?;
        }
        outcome
    }

    fn add_usage(&self, scope: &AccessScope, cost: f64) -> Result<()> {
        // View links have their own allowance, so that they cannot use up the editors'.
        let caller = match scope {
            AccessScope::AllHomes => return Ok(()),
            AccessScope::Owner(id) | AccessScope::Home { id, can_edit: true } => id.clone(),
            AccessScope::Home { id, can_edit: false } => format!("{id}/viewers"),
        };
        let Some(quota) = self.quota.get() else { return Ok(()) };
        self.store.try_add_photo_usage(&caller, cost, *quota, get_unix_time_ms())?.then_some(()).ok_or_else(|| {
            let detail = format!(
                "Today's allowance for photographs is used up. It is {} of the default size, and this one counts as {cost:.2}.",
                quota.per_caller
            );
            ToolError::rate_limited(detail, "Choose a smaller size, or try again tomorrow.")
        })
    }
}
