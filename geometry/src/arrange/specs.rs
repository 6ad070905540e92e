//! The item sizes that the arranger looks for, and how closely an item must match one.

use std::ops::RangeInclusive;

use alcove_scene::{Design, Item, Kind, Mm, ShapeForm, Size};

/// The accepted ratios of an item's height and depth to those of the spec.
const HEIGHT_RATIO_RANGE: RangeInclusive<f64> = 0.72..=1.45;
const DEPTH_RATIO_RANGE: RangeInclusive<f64> = 0.55..=1.4;
/// The default width range, in percent of the preferred width.
const MIN_WIDTH_PERCENT: Mm = 50;
const MAX_WIDTH_PERCENT: Mm = 130;
/// Penalties for a relative error of 1 in each dimension.
const WIDTH_ERROR_PENALTY: f64 = 14.0;
const DEPTH_ERROR_PENALTY: f64 = 5.0;
const HEIGHT_ERROR_PENALTY: f64 = 4.0;
/// For an ordinary design, where a special one is preferred.
const OTHER_DESIGN_PENALTY: f64 = 4.0;
/// The error of a shorter dimension is taken relative to this.
const MIN_REFERENCE_LENGTH_MM: Mm = 200;

/// A kind of item, with its preferred size and its accepted widths in mm.
#[derive(Clone, Copy, Debug)]
pub(super) struct ItemSpec {
    pub kind: Kind,
    pub size: Size,
    min_width: Mm,
    max_width: Mm,
    /// `None` accepts a straight or a round item.
    form: Option<ShapeForm>,
    /// The special-purpose design that it accepts, and whether it accepts only that.
    design: Option<(Design, bool)>,
    accepts_child_size: bool,
    /// Whether it accepts any depth and height.
    accepts_any_shape: bool,
}

impl ItemSpec {
    pub const fn new(kind: Kind, width: Mm, depth: Mm, height: Mm) -> Self {
        let (min_width, max_width) = (width * MIN_WIDTH_PERCENT / 100, width * MAX_WIDTH_PERCENT / 100);
        Self {
            kind,
            size: Size::new(width, depth, height),
            min_width,
            max_width,
            form: None,
            design: None,
            accepts_child_size: false,
            accepts_any_shape: false,
        }
    }

    pub const fn with_width_range(self, min_width: Mm, max_width: Mm) -> Self {
        Self { min_width, max_width, ..self }
    }

    /// With another preferred width, and the same width range.
    pub const fn with_width(self, width: Mm) -> Self {
        Self { size: Size { width, ..self.size }, ..self }
    }

    pub const fn with_form(self, form: ShapeForm) -> Self {
        Self { form: Some(form), ..self }
    }

    pub const fn with_design(self, design: Design) -> Self {
        Self { design: Some((design, true)), ..self }
    }

    pub const fn with_preferred_design(self, design: Design) -> Self {
        Self { design: Some((design, false)), ..self }
    }

    pub const fn with_child_size(self) -> Self {
        Self { accepts_child_size: true, ..self }
    }

    pub const fn with_any_shape(self) -> Self {
        Self { accepts_any_shape: true, ..self }
    }

    pub fn accepts_item(&self, item: &Item) -> bool {
        let get_ratio = |actual: Mm, preferred: Mm| f64::from(actual) / f64::from(preferred);
        let design = item.get_design();
        let has_design = match self.design {
            Some((special, _)) if special == design => true,
            Some((_, true)) => false,
            _ => !design.is_special_purpose() && (self.accepts_child_size || !item.is_for_children()),
        };
        let has_shape = (item.kind == Kind::Rug
            || HEIGHT_RATIO_RANGE.contains(&get_ratio(item.size.height, self.size.height)))
            && (item.kind.is_wall_mounted()
                || DEPTH_RATIO_RANGE.contains(&get_ratio(item.size.depth, self.size.depth)));
        (self.min_width..=self.max_width).contains(&item.size.width)
            && has_design
            && (has_shape || self.accepts_any_shape)
            && self.form.map_or(matches!(item.shape.form, ShapeForm::Straight | ShapeForm::Round), |form| {
                form == item.shape.form
            })
    }

    /// The penalty in points for the difference between `item` and what is preferred.
    pub fn get_penalty(&self, item: &Item) -> f64 {
        let has_other_design = self.design.is_some_and(|(design, _)| design != item.get_design());
        self.get_size_penalty(item.size) + if has_other_design { OTHER_DESIGN_PENALTY } else { 0.0 }
    }

    /// The penalty in points for the difference between `size` and the preferred size.
    fn get_size_penalty(&self, size: Size) -> f64 {
        let get_error = |actual: Mm, preferred: Mm| {
            f64::from((actual - preferred).abs()) / f64::from(preferred.max(MIN_REFERENCE_LENGTH_MM))
        };
        get_error(size.width, self.size.width) * WIDTH_ERROR_PENALTY
            + get_error(size.depth, self.size.depth) * DEPTH_ERROR_PENALTY
            + get_error(size.height, self.size.height) * HEIGHT_ERROR_PENALTY
    }
}

pub(super) const RUG_THICKNESS_MM: Mm = 12;

// Each is width, depth and height in mm, and then the accepted widths.
const BED: ItemSpec = ItemSpec::new(Kind::Bed, 1700, 2110, 950).with_any_shape();
pub(super) const LARGE_DOUBLE_BED: ItemSpec = BED.with_width(1900).with_width_range(850, 2050);
pub(super) const DOUBLE_BED: ItemSpec = BED.with_width_range(850, 1820);
pub(super) const SMALL_DOUBLE_BED: ItemSpec = BED.with_width(1460).with_width_range(850, 1700);
pub(super) const SINGLE_BED: ItemSpec = BED.with_width(980).with_width_range(800, 1100);
pub(super) const JUNIOR_BED: ItemSpec =
    ItemSpec::new(Kind::Bed, 760, 1660, 700).with_width_range(700, 1100).with_child_size().with_any_shape();
pub(super) const BUNK_BED: ItemSpec = ItemSpec::new(Kind::Bed, 970, 2070, 1600).with_design(Design::Bunk);
pub(super) const COT: ItemSpec = ItemSpec::new(Kind::Cot, 1300, 680, 880).with_child_size().with_any_shape();
pub(super) const CHANGING_TABLE: ItemSpec =
    ItemSpec::new(Kind::Chest, 900, 600, 950).with_design(Design::Changing).with_any_shape();
pub(super) const SOFA: ItemSpec = ItemSpec::new(Kind::Sofa, 2450, 920, 800).with_width_range(1300, 3400);
pub(super) const WARDROBE: ItemSpec = ItemSpec::new(Kind::Wardrobe, 2000, 600, 2100).with_width_range(450, 2600);
pub(super) const CHEST: ItemSpec = ItemSpec::new(Kind::Chest, 1000, 460, 820).with_width_range(400, 1700);
pub(super) const SHOE_RACK: ItemSpec =
    ItemSpec::new(Kind::ShoeRack, 800, 260, 800).with_width_range(450, 1100).with_any_shape();
pub(super) const SIDEBOARD: ItemSpec = ItemSpec::new(Kind::Sideboard, 1600, 450, 760).with_width_range(1000, 2100);
pub(super) const BOOKCASE: ItemSpec = ItemSpec::new(Kind::Shelf, 1200, 320, 1900).with_width_range(750, 2100);
pub(super) const STORAGE_SHELF: ItemSpec = ItemSpec::new(Kind::Shelf, 1000, 340, 1800).with_width_range(400, 1300);
pub(super) const LOW_SHELF: ItemSpec = ItemSpec::new(Kind::Shelf, 1050, 340, 800).with_width_range(700, 1400);
pub(super) const DESK: ItemSpec = ItemSpec::new(Kind::Desk, 1400, 660, 740).with_width_range(700, 1700);
pub(super) const LONG_DESK: ItemSpec = DESK.with_width(1800).with_width_range(700, 2400);
pub(super) const SMALL_DESK: ItemSpec = ItemSpec::new(Kind::Desk, 1100, 550, 740).with_width_range(700, 1400);
pub(super) const DESK_CHAIR: ItemSpec = ItemSpec::new(Kind::Chair, 540, 550, 840).with_preferred_design(Design::Swivel);
pub(super) const CONSOLE: ItemSpec = ItemSpec::new(Kind::Table, 1100, 310, 780).with_width_range(700, 1300);
pub(super) const BENCH: ItemSpec =
    ItemSpec::new(Kind::Bench, 1100, 420, 450).with_width_range(700, 1500).with_any_shape();
pub(super) const BISTRO_TABLE: ItemSpec = ItemSpec::new(Kind::DiningTable, 750, 750, 740).with_width_range(550, 900);
pub(super) const PLAY_RUG: ItemSpec =
    ItemSpec::new(Kind::Rug, 1600, 1600, RUG_THICKNESS_MM).with_width_range(1100, 2000);
pub(super) const OFFICE_RUG: ItemSpec =
    ItemSpec::new(Kind::Rug, 2000, 1400, RUG_THICKNESS_MM).with_width_range(1500, 2400);
pub(super) const LONG_RUNNER: ItemSpec =
    ItemSpec::new(Kind::Rug, 2400, 800, RUG_THICKNESS_MM).with_width_range(1800, 2600);
pub(super) const RUNNER: ItemSpec = LONG_RUNNER.with_width_range(1100, 2600);
pub(super) const BATH_MAT: ItemSpec = ItemSpec::new(Kind::Rug, 1000, 620, RUG_THICKNESS_MM).with_width_range(600, 1250);

/// A dining table for `seat_count` people, or any smaller one.
pub(super) fn get_table_spec(seat_count: u32) -> ItemSpec {
    const MIN_WIDTH_MM: Mm = 600;
    const MAX_EXTRA_WIDTH_MM: Mm = 400;
    let width = match seat_count {
        0..=2 => 1100,
        3..=4 => 1400,
        5..=6 => 1800,
        7..=8 => 2400,
        _ => 3000,
    };
    ItemSpec::new(Kind::DiningTable, width, 900, 750).with_width_range(MIN_WIDTH_MM, width + MAX_EXTRA_WIDTH_MM)
}
