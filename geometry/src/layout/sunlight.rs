//! A layout's sun study, computed for each room when it is first asked for.

use std::sync::OnceLock;

use glam::DVec2;

use super::Layout;
use crate::sun::{RoomDaylight, SunExposure, SunModel};

/// A trait object keeps the study, and even its destructors, out of the page's first file.
pub(super) type SunlightCache = OnceLock<Box<dyn SunlightQueries>>;
type SunlightFactory = fn(&Layout) -> Box<dyn SunlightQueries>;

pub(super) trait SunlightQueries: Send + Sync {
    fn get_daylight(&self, room_index: usize) -> &RoomDaylight;
    fn measure_exposure(&self, room_index: usize, point: DVec2, front: DVec2) -> SunExposure;
}

impl std::fmt::Debug for dyn SunlightQueries {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("SunlightQueries")
    }
}

struct LayoutSunlight {
    model: SunModel,
    rooms: Vec<OnceLock<RoomDaylight>>,
}

impl SunlightQueries for LayoutSunlight {
    fn get_daylight(&self, room_index: usize) -> &RoomDaylight {
        self.rooms[room_index].get_or_init(|| self.model.study_daylight(room_index))
    }

    fn measure_exposure(&self, room_index: usize, point: DVec2, front: DVec2) -> SunExposure {
        self.model.measure_exposure(self.get_daylight(room_index), point, front)
    }
}

fn create_sunlight(layout: &Layout) -> Box<dyn SunlightQueries> {
    let rooms = vec![OnceLock::new(); layout.plan().rooms.len()];
    Box::new(LayoutSunlight { model: SunModel::from_home(layout.building(), layout.plan()), rooms })
}

static PAGE_FACTORY: OnceLock<SunlightFactory> = OnceLock::new();

/// Makes the sun study available in the page, which calls this from lazily loaded code. Elsewhere it always is.
pub fn enable_sunlight() {
    if cfg!(target_arch = "wasm32") {
        _ = PAGE_FACTORY.set(create_sunlight);
    }
}

impl Layout {
    fn get_sunlight(&self, room: &str) -> Option<(&dyn SunlightQueries, usize)> {
        #[cfg(target_arch = "wasm32")]
        let create_sunlight = PAGE_FACTORY.get()?;
        Some((
            &**self.building_index.sunlight.get_or_init(|| create_sunlight(self)),
            self.plan().find_room_index(room)?,
        ))
    }

    /// `None` for an unknown room, and in the page before [`enable_sunlight`].
    pub fn get_room_daylight(&self, room: &str) -> Option<&RoomDaylight> {
        self.get_sunlight(room).map(|(sunlight, index)| sunlight.get_daylight(index))
    }

    /// The sun at `point` of `room`, for a screen that faces along `front`. It is zero where
    /// [`Self::get_room_daylight`] is `None`.
    pub fn measure_sun_exposure(&self, room: &str, point: DVec2, front: DVec2) -> SunExposure {
        self.get_sunlight(room)
            .map(|(sunlight, index)| sunlight.measure_exposure(index, point, front))
            .unwrap_or_default()
    }
}
