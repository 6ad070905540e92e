//! The clearances that the arranger keeps: the checks' minimums plus a margin, and at least a comfortable value.

use alcove_scene::Accessibility;

use crate::checks::ClearanceProfile;

/// Added to each of the checks' minimums, to cover the error of the grid.
pub(super) const SAFETY_MARGIN_MM: f64 = 20.0;
/// Added to the checks' minimum behind a chair.
const CHAIR_MARGIN_MM: f64 = 120.0;
const MIN_LANDING_MM: f64 = 850.0;
const MIN_STORAGE_MM: f64 = 700.0;
const MIN_BATHROOM_MM: f64 = 700.0;
const MIN_KITCHEN_MM: f64 = 1050.0;
const MIN_BED_SIDE_MM: f64 = 450.0;
/// The diameter of the circle that stands for a square turning space, relative to its side.
const SQUARE_TO_CIRCLE_RATIO: f64 = 1.2;

/// All in mm.
#[derive(Clone, Copy, Debug)]
pub(super) struct RequiredClearances {
    /// The minimum width of a route.
    pub route: f64,
    /// In front of a doorway.
    pub landing: f64,
    /// In front of storage, of a bathroom fixture and of kitchen units.
    pub storage: f64,
    pub bathroom: f64,
    pub kitchen: f64,
    /// On a bed's wider side, and on a double bed's other side.
    pub bed_sides: [f64; 2],
    /// From a table's edge to whatever is behind its chairs.
    pub behind_chair: f64,
    pub turning_diameter: Option<f64>,
}

impl RequiredClearances {
    /// With `is_compact`, the comfortable values do not apply.
    pub fn new(accessibility: Accessibility, is_compact: bool) -> Self {
        let profile = ClearanceProfile::from_accessibility(accessibility);
        let route = profile.route.minimum + SAFETY_MARGIN_MM;
        let add_margin =
            |clearance: f64, min: f64| (clearance + SAFETY_MARGIN_MM).max(if is_compact { 0.0 } else { min });
        Self {
            route,
            landing: add_margin(profile.door_pull_side.minimum, MIN_LANDING_MM),
            storage: add_margin(profile.storage.minimum, MIN_STORAGE_MM).max(route),
            bathroom: add_margin(profile.bathroom.minimum, MIN_BATHROOM_MM),
            kitchen: add_margin(profile.kitchen.minimum, MIN_KITCHEN_MM),
            bed_sides: [
                add_margin(profile.bed[0].minimum, 0.0).max(route),
                add_margin(profile.bed[1].minimum, 0.0).max(MIN_BED_SIDE_MM),
            ],
            behind_chair: add_margin(profile.seat.minimum, profile.seat.minimum + CHAIR_MARGIN_MM),
            turning_diameter: profile
                .turning
                .map(|turn| SAFETY_MARGIN_MM + turn.size * if turn.is_square { SQUARE_TO_CIRCLE_RATIO } else { 1.0 }),
        }
    }
}
