//! The parameters of a photograph, their defaults and their limits.

use std::ops::RangeInclusive;

use alcove_geometry::sun::SolarTime;
use alcove_pathtracer::{DEFAULT_SAMPLE_COUNT, DRAFT_SAMPLE_COUNT, Projection, RenderSettings};
use alcove_protocol::{
    Result, ToolError,
    parse::{parse_date_parameter, parse_time_parameter},
    photos::TimedViewpoint,
    tools::photo::PhotoQuality,
};
use alcove_scene::HomeSettings;
use serde::{Deserialize, Deserializer, de::Error};

const SIDE_RANGE_PX: RangeInclusive<u32> = 64..=4096;
const SAMPLE_RANGE: RangeInclusive<u32> = 1..=4096;
/// A panorama of the greatest width has as many.
const MAX_PIXELS: u32 = 4096 * 2304;
/// The samples of all pixels together, such as 256 for each pixel of a 4K picture.
const MAX_TOTAL_SAMPLES: u64 = 2_200_000_000;
/// The width and the samples for each pixel, by `PhotoQuality`.
const PHOTO_DEFAULTS: [[u32; 2]; 3] = [[640, DRAFT_SAMPLE_COUNT], [1280, DEFAULT_SAMPLE_COUNT], [1920, 32]];
const PANORAMA_DEFAULTS: [[u32; 2]; 3] = [[768, DRAFT_SAMPLE_COUNT], [3072, 4], [4096, 16]];
pub const DEFAULT_TOTAL_SAMPLES: u64 = 1280 * 720 * DEFAULT_SAMPLE_COUNT as u64;

/// The field names are those of the export URL's query.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct PhotoOptions {
    /// An item's or an opening's id or name, or `x,y` in centimeters.
    pub from: Option<String>,
    /// The same, or a room, or a compass point.
    pub toward: Option<String>,
    /// A saved view's id or name, `dollhouse`, `current`, or the rank of one of the room's viewpoints.
    pub view: Option<String>,
    pub time: Option<String>,
    pub date: Option<String>,
    pub quality: Option<PhotoQuality>,
    pub width: Option<u32>,
    pub height: Option<u32>,
    pub samples: Option<u32>,
    pub seed: Option<u32>,
    /// Whether a GLB is the whole lit scene of the photograph.
    pub with_camera: bool,
    /// The camera of `view: current`, and the default light. It is JSON in a URL.
    #[serde(deserialize_with = "deserialize_json")]
    pub current: Option<TimedViewpoint>,
}

fn deserialize_json<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<TimedViewpoint>, D::Error> {
    serde_json::from_str(&String::deserialize(deserializer)?).map_err(D::Error::custom)
}

fn check_range(parameter: &str, value: u32, range: RangeInclusive<u32>) -> Result<u32> {
    let requirement = format!("be between {} and {}", range.start(), range.end());
    range
        .contains(&value)
        .then_some(value)
        .ok_or_else(|| ToolError::invalid_parameter(parameter, &requirement, value, ""))
}

impl PhotoOptions {
    pub(crate) fn list_query_pairs(&self) -> [(&'static str, Option<String>); 8] {
        [
            ("from", self.from.clone()),
            ("toward", self.toward.clone()),
            ("view", self.view.clone()),
            ("time", self.time.clone()),
            ("date", self.date.clone()),
            ("quality", self.quality.map(|quality| quality.as_str().into())),
            ("width", self.width.map(|width| width.to_string())),
            ("current", self.current.as_ref().and_then(|current| serde_json::to_string(current).ok())),
        ]
    }

    /// Whether `view` is the keyword `name`.
    pub fn has_view(&self, name: &str) -> bool {
        self.view.as_ref().is_some_and(|view| view.trim().eq_ignore_ascii_case(name))
    }

    pub(crate) fn resolve_settings(&self, projection: Projection) -> Result<RenderSettings> {
        let is_panorama = projection == Projection::Equirectangular;
        let defaults = if is_panorama { PANORAMA_DEFAULTS } else { PHOTO_DEFAULTS };
        let [default_width, default_samples] = defaults[self.quality.unwrap_or_default() as usize];
        let width = check_range("width", self.width.unwrap_or(default_width), SIDE_RANGE_PX)?;
        let height = match self.height {
            Some(height) if is_panorama && height != width / 2 => {
                return Err(ToolError::invalid_parameter(
                    "height",
                    "be half of a panorama's `width`",
                    height,
                    "Leave it out.",
                ));
            }
            _ if is_panorama => width / 2,
            Some(height) => {
                check_range("height", height, *SIDE_RANGE_PX.start()..=(MAX_PIXELS / width).min(*SIDE_RANGE_PX.end()))?
            }
            None => width * 9 / 16,
        };
        let max_samples = (MAX_TOTAL_SAMPLES / u64::from(width * height)).min((*SAMPLE_RANGE.end()).into()) as u32;
        let samples =
            check_range("samples", self.samples.unwrap_or(default_samples), *SAMPLE_RANGE.start()..=max_samples)?;
        Ok(RenderSettings { seed: self.seed.unwrap_or(0), ..RenderSettings::new([width, height], samples) })
    }

    pub(crate) fn resolve_time(&self, settings: &HomeSettings) -> Result<SolarTime> {
        let default = self.current.as_ref().map_or_else(SolarTime::default, |current| SolarTime {
            hour: current.hour.clamp(0.0, 24.0),
            day: current.day,
        });
        let day = self.date.as_deref().map_or(Ok(default.day), parse_date_parameter)?;
        let hour = self.time.as_deref().map_or(Ok(default.hour), |time| parse_time_parameter(time, day, settings))?;
        Ok(SolarTime { hour, day })
    }
}
