//! Photographs and panoramas: from their parameters to a validated job, and from that to a picture.

mod camera;
mod cube_map;

use std::{borrow::Cow, sync::atomic::AtomicBool};

use alcove_geometry::{Plan, sun::SolarTime};
use alcove_pathtracer::{Camera, PhotoScene, ProgressListener, Projection, RenderSettings, Renderer, SceneSource};
use alcove_protocol::{Result, ToolError, photos::TimedViewpoint, tools::photo::PhotoQuality};
use alcove_scene::{Home, Id};
use alcove_shapes::textured::ModelLibrary;
pub use cube_map::convert_to_cube_faces;
use image::{
    RgbImage,
    codecs::jpeg::JpegEncoder,
    imageops::{self, FilterType},
};

pub use crate::options::photo::PhotoOptions;
use crate::{ExportError, ExportOptions, options::photo::DEFAULT_TOTAL_SAMPLES};

/// A photograph whose parameters are valid.
#[derive(Clone, Debug, PartialEq)]
pub struct PhotoJob {
    /// The name of its saved view, room or level.
    pub name: String,
    /// `None` for the dollhouse, or for a camera that is in no room.
    pub room: Option<Id>,
    pub camera: TimedViewpoint,
    pub projection: Projection,
    pub settings: RenderSettings,
    pub is_draft: bool,
}

impl PhotoJob {
    /// Validates the sizes first, so that one past a limit is refused at once.
    pub fn new(home: &Home, plan: &Plan, options: &ExportOptions, projection: Projection) -> Result<Self> {
        let settings = options.photo.resolve_settings(projection)?;
        let (SolarTime { hour, day }, [width, height]) = (options.photo.resolve_time(&home.settings)?, settings.size);
        let (viewpoint, name) =
            camera::resolve_viewpoint(home, plan, options, projection, f64::from(width) / f64::from(height))?;
        let room = plan.find_room_at(&viewpoint.level, viewpoint.at.to_vec2()).filter(|_| !viewpoint.dollhouse);
        let room_name = || Some(home.rooms.get(&room?.id)?.name.clone());
        let level_name =
            || home.levels.get(&viewpoint.level).filter(|_| home.levels.len() > 1).map(|it| it.name.clone());
        Ok(Self {
            name: name.or_else(room_name).or_else(level_name).unwrap_or_else(|| home.settings.name.clone()),
            room: room.map(|room| room.id.clone()),
            camera: TimedViewpoint { viewpoint, hour, day },
            projection,
            settings,
            is_draft: options.photo.quality == Some(PhotoQuality::Draft),
        })
    }

    /// Its work, as a multiple of that of a photograph with the default settings.
    pub fn estimate_cost(&self) -> f64 {
        self.settings.count_samples() as f64 / DEFAULT_TOTAL_SAMPLES as f64
    }

    pub fn build_scene(&self, home: &Home, plan: &Plan, models: &ModelLibrary) -> PhotoScene {
        let TimedViewpoint { ref viewpoint, hour, day } = self.camera;
        let time = SolarTime { hour, day };
        PhotoScene::from_source(SceneSource { home, plan, models, viewpoint, time, is_detailed: !self.is_draft })
    }

    pub fn create_camera(&self) -> Camera {
        Camera::new(&self.camera.viewpoint, self.projection)
    }

    /// Renders on the current rayon pool.
    pub fn render_picture(
        &self,
        (home, plan, models): (&Home, &Plan, &ModelLibrary),
        is_cancelled: &AtomicBool,
        listener: Option<ProgressListener>,
    ) -> Result<RgbImage> {
        let renderer =
            Renderer::new(&self.build_scene(home, plan, models), self.create_camera(), self.settings, is_cancelled);
        renderer.render_picture(listener).map_err(|_| ToolError::cancelled())
    }
}

/// Encodes `picture` as a JPEG of `quality`, reduced to `max_width` if it is wider.
pub fn encode_photo_jpeg(picture: &RgbImage, max_width: u32, quality: u8) -> Result<Vec<u8>, ExportError> {
    let reduced = match picture.dimensions() {
        (width, height) if width > max_width => {
            Cow::Owned(imageops::resize(picture, max_width, (height * max_width / width).max(1), FilterType::Triangle))
        }
        _ => Cow::Borrowed(picture),
    };
    let mut bytes = Vec::new();
    JpegEncoder::new_with_quality(&mut bytes, quality)
        .encode_image(&*reduced)
        .map_err(ExportError::from_write_error)?;
    Ok(bytes)
}
