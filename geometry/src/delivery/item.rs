//! What is carried: the states in which an item travels, and the orientations in which it is held.

use alcove_scene::{Dimension, Item, Kind, Mm, ShapeForm, Size};
use glam::DVec2;
use serde::{Deserialize, Serialize};

use crate::primitives::{convex::project_points, footprint::get_l_shape};

// Sizes in mm of the parts that an item is reduced to.
const SOFA_FOOT_HEIGHT: f64 = 80.0;
const TABLETOP_THICKNESS: f64 = 100.0;
const MATTRESS_THICKNESS: f64 = 250.0;
const MAX_MATTRESS_LENGTH: f64 = 2000.0;
const PANEL_THICKNESS: f64 = 80.0;
const ROLL_DIAMETER: f64 = 250.0;
const FOLDED_CURTAIN_LENGTH: f64 = 500.0;

/// A sofa's side profile: the thickness of its back as a fraction of its depth.
const BACK_DEPTH_FRACTION: f64 = 0.3;
/// A sofa's side profile: the height of its arms as a fraction of its height.
const ARM_HEIGHT_FRACTION: f64 = 0.72;
/// A sofa is rolled about its long axis in steps of this many degrees.
const ROLL_STEP_DEGREES: usize = 15;

/// An item to deliver. Without a `kind` it is a rigid box.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct DeliveryItem {
    /// Width, depth and height, each `None` unless a person, a file or a shop stated it.
    pub size: [Option<Mm>; 3],
    pub kind: Option<Kind>,
    pub form: ShapeForm,
    /// The largest box that it is shipped in, if the shop states one.
    pub package: Option<Size>,
}

/// The state in which an item travels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum PackingMode {
    Whole,
    Boxed,
    InSections,
    FeetOff,
    LegsOff,
    TakenApart,
    Rolled,
}

/// How an item is held.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum CarryOrientation {
    Upright,
    OnItsSide,
    OnItsBack,
    Rolled,
    Tilted,
    OnEnd,
    Hooked,
}

/// The largest part of an item in one `PackingMode`.
#[derive(Clone, Copy, Debug)]
pub(super) struct DeliveryLoad {
    pub packing: PackingMode,
    /// Width, depth and height in mm.
    pub size: [f64; 3],
    /// Whether it has a sofa's L-shaped side profile.
    pub is_seat: bool,
    /// Whether it bends, as a mattress does under the edge of a stairwell.
    pub is_flexible: bool,
    /// The size of the item in use, with 0 for an unknown width or depth. `None` if it need not or cannot be checked.
    pub standing_size: Option<[f64; 3]>,
    /// Whether it arrives assembled, and so is tipped upright in one piece.
    pub is_assembled: bool,
}

/// A load in one orientation, in mm: `length` is along the route, `width` across it and `height` vertical.
#[derive(Clone, Copy, Debug)]
pub(super) struct OrientedLoad {
    pub orientation: CarryOrientation,
    pub length: f64,
    pub width: f64,
    pub height: f64,
    /// Whether one end may be raised, up to standing it on end.
    pub can_tilt: bool,
    /// For a sofa whose L-shaped side profile counts once it is on end: 1, or -1 for the mirror image.
    pub profile_sign: Option<f64>,
}

fn to_dimensions(size: Size) -> [Mm; 3] {
    [size.width, size.depth, size.height]
}

pub(super) fn sort_dimensions(mut dimensions: [f64; 3]) -> [f64; 3] {
    dimensions.sort_by(f64::total_cmp);
    dimensions
}

impl DeliveryItem {
    pub fn from_item(item: &Item) -> Self {
        let package = item.product.as_ref().filter(|_| !item.owned).and_then(|product| product.package);
        Self { size: item.get_stated_size(), kind: Some(item.kind), form: item.shape.form, package }
    }

    pub fn from_size(size: Size) -> Self {
        Self { size: to_dimensions(size).map(Some), kind: None, form: ShapeForm::Straight, package: None }
    }

    /// Whether enough of its size, or its package, is stated for a verdict.
    pub fn has_known_size(&self) -> bool {
        self.package.is_some() || self.get_unknown_dimensions().is_empty()
    }

    /// The unstated dimensions on which carrying it unboxed depends.
    pub fn get_unknown_dimensions(&self) -> Vec<Dimension> {
        let is_required = |dimension: &Dimension| match self.kind {
            Some(Kind::Curtain) => false,
            Some(Kind::Blind) => *dimension == Dimension::Width,
            Some(Kind::Rug) => *dimension != Dimension::Height,
            _ => true,
        };
        Dimension::list_missing(self.size).into_iter().filter(is_required).collect()
    }

    /// The same item and package, larger by `margin` mm in width, depth and height.
    pub fn with_margin(&self, margin: Mm) -> Self {
        let grow = |size: Size| Size::new(size.width + margin, size.depth + margin, size.height + margin);
        Self { size: self.size.map(|length| Some(length? + margin)), package: self.package.map(grow), ..*self }
    }

    /// The states in which it can travel, from the least work to the most. Empty unless `has_known_size`.
    pub(super) fn get_loads(&self) -> Vec<DeliveryLoad> {
        let size = self.size.map(|length| f64::from(length.unwrap_or(0)));
        let [width, depth, height] = size;
        let stands = self.size[2].is_some()
            && !matches!(self.kind, Some(Kind::Rug | Kind::Curtain | Kind::Blind | Kind::Mattress));
        let standing_size = stands.then_some(size);
        let whole = DeliveryLoad {
            packing: PackingMode::Whole,
            size,
            is_seat: false,
            is_flexible: false,
            standing_size,
            is_assembled: true,
        };
        let create_part = |packing, size| DeliveryLoad { packing, size, is_assembled: false, ..whole };
        let is_known = self.get_unknown_dimensions().is_empty();
        let mut loads = match self.kind {
            _ if !is_known => Vec::new(),
            Some(Kind::Sofa | Kind::Armchair) => self.get_seat_loads(whole),
            Some(Kind::DiningTable | Kind::Table | Kind::Desk) => {
                vec![whole, create_part(PackingMode::LegsOff, [width, depth, TABLETOP_THICKNESS.min(height)])]
            }
            Some(Kind::Bed) => {
                let mattress = [width, depth.min(MAX_MATTRESS_LENGTH), MATTRESS_THICKNESS];
                vec![DeliveryLoad { is_flexible: true, ..create_part(PackingMode::TakenApart, mattress) }]
            }
            Some(Kind::Wardrobe | Kind::Cot) => {
                vec![whole, create_part(PackingMode::TakenApart, [height, depth, PANEL_THICKNESS])]
            }
            Some(Kind::Rug) => vec![create_part(PackingMode::Rolled, [width.min(depth), ROLL_DIAMETER, ROLL_DIAMETER])],
            Some(Kind::Blind) => vec![create_part(PackingMode::Rolled, [width, ROLL_DIAMETER, ROLL_DIAMETER])],
            Some(Kind::Mattress) => vec![DeliveryLoad { is_flexible: true, ..whole }],
            Some(Kind::Curtain) => {
                vec![create_part(PackingMode::Rolled, [FOLDED_CURTAIN_LENGTH, ROLL_DIAMETER, ROLL_DIAMETER])]
            }
            _ => vec![whole],
        };
        if let Some(package) = self.package.map(|package| to_dimensions(package).map(f64::from)) {
            // The package replaces the assumed parts. It can still be opened at the door if the item is smaller.
            loads.retain(|load| matches!(load.packing, PackingMode::Whole | PackingMode::InSections));
            let holds_whole_item = is_known
                && sort_dimensions(package).into_iter().zip(sort_dimensions(size)).all(|(box_, item)| box_ >= item);
            loads
                .insert(0, DeliveryLoad { is_assembled: holds_whole_item, ..create_part(PackingMode::Boxed, package) });
        }
        loads
    }

    /// A sofa or armchair with and without its feet. An L-shaped one travels in two sections.
    fn get_seat_loads(&self, whole: DeliveryLoad) -> Vec<DeliveryLoad> {
        let [width, depth, height] = whole.size;
        let mut item = Item::new(Kind::Sofa, Default::default());
        (item.size, item.shape.form) = (Size::new(width as Mm, depth as Mm, height as Mm), self.form);
        let (packing, width, depth) = match get_l_shape(&item) {
            Some(limbs) => (PackingMode::InSections, (width - limbs.return_width).max(depth), limbs.back_depth),
            None => (PackingMode::Whole, width, depth),
        };
        [(packing, height), (PackingMode::FeetOff, (height - SOFA_FOOT_HEIGHT).max(height / 2.0))]
            .map(|(packing, height)| DeliveryLoad { packing, size: [width, depth, height], is_seat: true, ..whole })
            .into()
    }
}

impl DeliveryLoad {
    /// The same load, larger by `margin` mm in every dimension.
    pub fn with_margin(&self, margin: Mm) -> Self {
        let grow = |size: [f64; 3]| size.map(|length| length + f64::from(margin));
        Self { size: grow(self.size), standing_size: self.standing_size.map(grow), ..*self }
    }

    /// The orientations to try, the easiest first. `with_margin` changes neither their number nor their order.
    pub fn get_orientations(&self) -> Vec<OrientedLoad> {
        let [width, depth, height] = self.size;
        let mut sides = [
            (width, CarryOrientation::OnItsSide),
            (depth, CarryOrientation::OnItsBack),
            (height, CarryOrientation::Upright),
        ];
        sides.sort_by(|a, b| a.0.total_cmp(&b.0));
        let [(shortest, _), (middle, orientation), (longest, _)] = sides;
        let has_top = matches!(self.packing, PackingMode::Whole | PackingMode::InSections | PackingMode::FeetOff);
        let create_level = |orientation, [length, width, height]: [f64; 3]| OrientedLoad {
            orientation,
            length,
            width,
            height,
            can_tilt: false,
            profile_sign: None,
        };
        let narrowest =
            create_level(if has_top { orientation } else { CarryOrientation::OnItsSide }, [longest, shortest, middle]);
        let mut orientations = vec![narrowest, OrientedLoad { can_tilt: true, ..narrowest }];
        if has_top && orientation != CarryOrientation::Upright {
            orientations
                .insert(0, create_level(CarryOrientation::Upright, [width.max(depth), width.min(depth), height]));
        }
        if self.is_seat {
            orientations.extend(self.find_min_width_roll());
            orientations.push(create_level(CarryOrientation::Hooked, [depth, height, width]));
            if width > middle {
                let with_profile = |sign| OrientedLoad { can_tilt: true, profile_sign: Some(sign), ..narrowest };
                orientations.extend([1.0, -1.0].map(with_profile));
            }
        }
        orientations
    }

    /// Whether `oriented` is worth a search: a rolled sofa is only if that makes it narrower.
    pub fn is_search_candidate(&self, oriented: &OrientedLoad) -> bool {
        oriented.orientation != CarryOrientation::Rolled || self.size.iter().all(|length| oriented.width < *length)
    }

    /// A sofa rolled about its long axis to the angle at which its side profile is narrowest.
    fn find_min_width_roll(&self) -> Option<OrientedLoad> {
        let [length, depth, height] = self.size;
        let (back, arm) =
            (DVec2::new(depth * BACK_DEPTH_FRACTION, height), DVec2::new(depth, height * ARM_HEIGHT_FRACTION));
        let profile = [DVec2::ZERO, DVec2::new(depth, 0.0), arm, back, DVec2::new(0.0, height)];
        let measure_span = |axis: DVec2| {
            let (min, max) = project_points(&profile, axis);
            max - min
        };
        (ROLL_STEP_DEGREES..180)
            .step_by(ROLL_STEP_DEGREES)
            .map(|degrees| DVec2::from_angle((degrees as f64).to_radians()))
            .map(|axis| OrientedLoad {
                orientation: CarryOrientation::Rolled,
                length,
                width: measure_span(axis),
                height: measure_span(axis.perp()),
                can_tilt: true,
                profile_sign: None,
            })
            .min_by(|a, b| a.width.total_cmp(&b.width))
    }
}

impl OrientedLoad {
    /// Whether it relies on the assumed side profile of a sofa, and not only on its stated size.
    pub fn uses_profile(&self) -> bool {
        self.profile_sign.is_some() || matches!(self.orientation, CarryOrientation::Rolled | CarryOrientation::Hooked)
    }

    /// The back and the seat of a sofa on end with a plan of `half_size`, each as a center and a half size.
    pub fn get_profile_boxes(&self, half_size: DVec2) -> [(DVec2, DVec2); 2] {
        let fractions = [DVec2::new(BACK_DEPTH_FRACTION, 1.0), DVec2::new(1.0, ARM_HEIGHT_FRACTION)];
        // A sofa that was carried upright has its height along x once it is on end.
        let is_transposed = self.orientation == CarryOrientation::Upright;
        let mirror = DVec2::new(1.0, self.profile_sign.unwrap_or(1.0));
        fractions.map(|fraction| {
            let part = half_size * if is_transposed { DVec2::new(fraction.y, fraction.x) } else { fraction };
            ((part - half_size) * mirror, part)
        })
    }

    /// The width in mm of the narrowest gap that it can pass.
    pub fn get_min_gap(&self) -> f64 {
        if self.orientation != CarryOrientation::Hooked {
            return self.width;
        }
        let inner_corner = DVec2::new(self.length * BACK_DEPTH_FRACTION, self.width * ARM_HEIGHT_FRACTION);
        inner_corner.length().min(self.width).min(self.length)
    }
}
