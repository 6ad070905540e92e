//! The position of the sun, and where and when it shines into a home.

mod apertures;
mod events;
mod exposure;
mod indoor;
mod model;
mod occluder;
mod position;
mod study;

pub use events::SunEvent;
pub use exposure::{MIN_GLARE_HOURS, RoomDaylight, SunExposure};
pub use model::SunModel;
pub use position::SolarTime;
pub use study::{DaySunlight, FloorMap, MONTH_STUDY_DAYS};
