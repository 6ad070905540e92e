//! The required clearances of each accessibility profile, in mm. `docs/checks.md` gives their sources.

use alcove_scene::{Accessibility, Kind};

use super::collision::Severity;

/// A distance below `minimum` is a warning, and one below `comfortable` is a hint.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ClearanceThresholds {
    pub minimum: f64,
    pub comfortable: f64,
}

impl ClearanceThresholds {
    pub const fn new(minimum: f64, comfortable: f64) -> Self {
        Self { minimum, comfortable }
    }

    const fn from_minimum(minimum: f64) -> Self {
        Self::new(minimum, minimum)
    }

    /// The severity of a `measured` distance and the threshold that it misses. 0.5 mm is allowed for rounding.
    pub fn classify_distance(self, measured: f64) -> Option<(Severity, f64)> {
        let levels = [(Severity::Warning, self.minimum), (Severity::Hint, self.comfortable)];
        levels.into_iter().find(|(_, threshold)| measured < threshold - 0.5)
    }
}

/// From a toilet's center line to anything beside it, in every profile.
pub const TOILET_SIDE_CLEARANCE: ClearanceThresholds = ClearanceThresholds::new(300.0, 381.0);

/// The required wheelchair turning space: a circle's diameter or a square's side.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TurningClearance {
    pub size: f64,
    pub is_square: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ClearanceProfile {
    pub name: &'static str,
    /// The width of a route between doors.
    pub route: ClearanceThresholds,
    /// A door's clear opening.
    pub door_width: Option<f64>,
    /// In front of a door, on the side that it opens toward and on the opposite side.
    pub door_pull_side: ClearanceThresholds,
    pub door_push_side: ClearanceThresholds,
    /// In front of a wardrobe or drawers.
    pub storage: ClearanceThresholds,
    /// In front of a toilet, sink, bathtub or shower.
    pub bathroom: ClearanceThresholds,
    pub kitchen: ClearanceThresholds,
    /// From a table's edge, behind a chair.
    pub seat: ClearanceThresholds,
    /// Beside a bed: its more open side, and the other side of a double bed.
    pub bed: [ClearanceThresholds; 2],
    pub turning: Option<TurningClearance>,
}

const EVERYDAY_PROFILE: ClearanceProfile = ClearanceProfile {
    name: "Everyday",
    route: ClearanceThresholds::new(600.0, 760.0),
    door_width: None,
    door_pull_side: ClearanceThresholds::new(600.0, 910.0),
    door_push_side: ClearanceThresholds::new(600.0, 760.0),
    storage: ClearanceThresholds::new(600.0, 760.0),
    bathroom: ClearanceThresholds::new(533.0, 762.0),
    kitchen: ClearanceThresholds::new(760.0, 1015.0),
    seat: ClearanceThresholds::new(600.0, 813.0),
    bed: [ClearanceThresholds::new(450.0, 610.0), ClearanceThresholds::new(0.0, 380.0)],
    turning: None,
};

const WHEELCHAIR_PROFILE: ClearanceProfile = ClearanceProfile {
    name: "Wheelchair",
    route: ClearanceThresholds::from_minimum(900.0),
    door_width: Some(800.0),
    door_pull_side: ClearanceThresholds::from_minimum(1200.0),
    door_push_side: ClearanceThresholds::from_minimum(900.0),
    storage: ClearanceThresholds::from_minimum(900.0),
    bathroom: ClearanceThresholds::from_minimum(900.0),
    kitchen: ClearanceThresholds::from_minimum(1200.0),
    bed: [ClearanceThresholds::from_minimum(900.0), EVERYDAY_PROFILE.bed[1]],
    turning: Some(TurningClearance { size: 1500.0, is_square: false }),
    ..EVERYDAY_PROFILE
};

const ADA_PROFILE: ClearanceProfile = ClearanceProfile {
    name: "ADA",
    route: ClearanceThresholds::new(815.0, 915.0),
    door_width: Some(815.0),
    door_pull_side: ClearanceThresholds::new(1220.0, 1525.0),
    door_push_side: ClearanceThresholds::new(1065.0, 1220.0),
    storage: ClearanceThresholds::new(760.0, 1220.0),
    bathroom: ClearanceThresholds::new(760.0, 1220.0),
    kitchen: ClearanceThresholds::from_minimum(1015.0),
    bed: [ClearanceThresholds::new(760.0, 915.0), EVERYDAY_PROFILE.bed[1]],
    turning: Some(TurningClearance { size: 1525.0, is_square: false }),
    ..EVERYDAY_PROFILE
};

const PART_M_PROFILE: ClearanceProfile = ClearanceProfile {
    name: "Part M",
    route: ClearanceThresholds::new(900.0, 1050.0),
    door_width: Some(850.0),
    door_pull_side: ClearanceThresholds::new(1050.0, 1200.0),
    door_push_side: ClearanceThresholds::new(1050.0, 1200.0),
    storage: ClearanceThresholds::new(750.0, 1000.0),
    bathroom: ClearanceThresholds::new(750.0, 1000.0),
    bed: [ClearanceThresholds::from_minimum(1000.0), ClearanceThresholds::new(0.0, 1000.0)],
    ..WHEELCHAIR_PROFILE
};

const DIN_PROFILE: ClearanceProfile = ClearanceProfile {
    name: "DIN 18040-2",
    door_width: Some(900.0),
    door_pull_side: ClearanceThresholds::new(1200.0, 1500.0),
    door_push_side: ClearanceThresholds::from_minimum(1200.0),
    storage: ClearanceThresholds::new(900.0, 1500.0),
    bathroom: ClearanceThresholds::new(1200.0, 1500.0),
    kitchen: ClearanceThresholds::new(1200.0, 1500.0),
    bed: [ClearanceThresholds::new(1200.0, 1500.0), ClearanceThresholds::new(900.0, 1200.0)],
    turning: Some(TurningClearance { size: 1500.0, is_square: true }),
    ..WHEELCHAIR_PROFILE
};

impl ClearanceProfile {
    /// The clearance in front of a fixture of this `kind`, if it needs one.
    pub fn get_fixture_clearance(&self, kind: Kind) -> Option<ClearanceThresholds> {
        match kind {
            Kind::Kitchen | Kind::Cooker | Kind::Fridge => Some(self.kitchen),
            Kind::KitchenSink | Kind::Hob | Kind::Oven | Kind::Dishwasher | Kind::TallCabinet => Some(self.kitchen),
            Kind::Sink | Kind::Toilet | Kind::Bathtub | Kind::Shower | Kind::Washer => Some(self.bathroom),
            _ => None,
        }
    }

    pub fn from_accessibility(profile: Accessibility) -> &'static Self {
        match profile {
            Accessibility::Off => &EVERYDAY_PROFILE,
            Accessibility::Wheelchair => &WHEELCHAIR_PROFILE,
            Accessibility::Ada => &ADA_PROFILE,
            Accessibility::PartM => &PART_M_PROFILE,
            Accessibility::Din => &DIN_PROFILE,
        }
    }
}
