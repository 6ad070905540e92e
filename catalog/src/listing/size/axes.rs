//! Assigns a statement's dimensions to width, depth and height, by their labels or their order.

use std::ops::RangeInclusive;

use alcove_scene::{Kind, Mm, ShapeForm, Size};

use super::{
    ItemContext, ROUNDING_TOLERANCE_MM,
    statements::{DimensionRange, SizeStatement},
    vocabulary::DimensionAxis,
};
use crate::{
    ListedSize,
    listing::kind::{contains_any_word, parse_form},
    text::fold_text,
};

/// Width, depth and height.
type DimensionsByAxis = [Option<DimensionRange>; 3];

const EXTENDABLE_WORDS: &str =
    "extending extendable extensible extension ausziehbar ausziehtisch uitschuifbaar uitschuifbare rallonge";
const CHAISE_WORDS: &str = "chaise chaiselongue longchair ottomane recamiere meridienne";
const LONG_AND_LOW_NAMES: &str = "trough troughs pflanztrog blumenkasten balkonkasten jardiniere jardinera";
/// The ratio to the other dimensions above which one counts as a length.
const MIN_ELONGATION: f64 = 1.5;
const MIN_L_SHAPE_DEPTH_MM: Mm = 1200;
const MAX_CHAISE_DEPTH_MM: Mm = 4200;
/// A narrower sofa with "corner" or "chaise" in its name is a single module, and not an L-shape.
const MIN_L_SHAPE_WIDTH_MM: Mm = 1900;
const MIN_PACKAGE_SIDE_MM: Mm = 5;
const MAX_PACKAGE_SIDE_MM: Mm = 6000;
/// A bed whose shorter side is at least this long can be slept on in either direction.
const MIN_SLEEPING_LENGTH_MM: f64 = 1950.0;
/// A wide kind of item is taken to have its width and depth swapped if its depth exceeds both of these.
const MAX_DEPTH_TO_WIDTH_RATIO: f64 = 1.4;
const MAX_TYPICAL_DEPTH_MM: f64 = 750.0;
/// A range no wider than this is a manufacturing tolerance.
const MAX_TOLERANCE_MM: f64 = 10.0;
const CONVERTIBLE_WORDS: &str =
    "bed sofabed sleeper futon recliner reclining schlafsofa convertible lit slaapbank bedbank cama";
const DEEPER_THAN_WIDE_WORDS: &str =
    "chaise chaiselongue longchair lounger module modul element unit meridienne recamiere corner";

/// The plausible width, depth and height of `kind`, in cm. A size outside them is a typo or belongs to something else.
fn get_plausible_ranges_cm(kind: Kind) -> [RangeInclusive<Mm>; 3] {
    match kind {
        Kind::Sofa => [55..=600, 45..=420, 30..=135],
        Kind::Armchair => [45..=170, 45..=220, 45..=230],
        Kind::Chair => [22..=100, 22..=100, 38..=150],
        Kind::Stool => [20..=85, 20..=80, 18..=135],
        Kind::Bench => [45..=320, 20..=220, 25..=200],
        Kind::Pouf => [25..=200, 25..=200, 15..=120],
        Kind::Bed => [65..=330, 130..=290, 10..=240],
        Kind::Cot => [35..=170, 35..=170, 25..=180],
        Kind::BedsideTable | Kind::SideTable => [15..=110, 15..=110, 10..=115],
        Kind::CoffeeTable => [30..=220, 25..=180, 15..=70],
        Kind::DiningTable => [50..=450, 35..=260, 60..=120],
        Kind::Table => [15..=450, 15..=260, 15..=125],
        Kind::Desk => [45..=320, 25..=220, 45..=200],
        Kind::Wardrobe => [30..=600, 25..=130, 90..=280],
        Kind::Chest => [25..=260, 15..=75, 30..=200],
        Kind::Sideboard => [20..=400, 12..=75, 20..=260],
        Kind::Shelf => [15..=600, 8..=65, 1..=300],
        Kind::Tv => [40..=260, 1..=55, 25..=160],
        Kind::TvBench => [40..=450, 15..=75, 15..=240],
        Kind::FloorLamp => [8..=240, 8..=240, 60..=280],
        Kind::TableLamp => [5..=90, 5..=90, 10..=200],
        Kind::Pendant => [5..=220, 3..=220, 3..=300],
        Kind::Rug => [35..=900, 35..=900, 0..=10],
        Kind::Picture | Kind::Mirror => [10..=320, 0..=60, 10..=260],
        Kind::Curtain => [40..=800, 0..=30, 40..=450],
        _ => [1..=800, 1..=800, 1..=400],
    }
}

fn is_flat_kind(kind: Kind) -> bool {
    matches!(kind, Kind::Picture | Kind::Mirror | Kind::Curtain)
}

/// The three sides of a package, longest first, since its orientation is irrelevant.
pub fn to_package_size(statement: &SizeStatement) -> Option<Size> {
    let mut sides: Vec<Mm> = statement.dimensions.iter().map(|dimension| dimension.max_mm.round() as Mm).collect();
    sides.sort_unstable();
    match sides[..] {
        [height, depth, width] if height >= MIN_PACKAGE_SIDE_MM && width <= MAX_PACKAGE_SIDE_MM => {
            Some(Size::new(width, depth, height))
        }
        _ => None,
    }
}

/// The depth of a sofa's chaise, if `statement` is about that part.
pub fn find_chaise_depth(statement: &SizeStatement, item: ItemContext) -> Option<Mm> {
    let words = fold_text(&format!("{} {}", statement.caption, statement.evidence));
    let is_chaise = item.kind == Kind::Sofa
        && contains_any_word(&words, CHAISE_WORDS)
        && !contains_any_word(&words, "seat assise sitz zit asiento");
    let depths = statement
        .dimensions
        .iter()
        .filter(|dimension| matches!(dimension.axis, Some(DimensionAxis::Depth | DimensionAxis::Length)));
    depths
        .map(|dimension| dimension.max_mm.round() as Mm)
        .filter(|depth| is_chaise && (MIN_L_SHAPE_DEPTH_MM..MAX_CHAISE_DEPTH_MM).contains(depth))
        .max()
}

/// Sets an L-shaped sofa's depth to that of its `chaise`, and drops a depth that covers only the seats.
pub fn apply_chaise_depth(size: ListedSize, chaise: Option<Mm>, item: ItemContext) -> ListedSize {
    let is_l_shaped = item.kind == Kind::Sofa
        && parse_form(item.name, item.kind) != ShapeForm::Straight
        && size.width > Some(MIN_L_SHAPE_WIDTH_MM);
    let depth = size.depth.map(|depth| chaise.map_or(depth, |chaise| chaise.max(depth)));
    ListedSize { depth: depth.filter(|depth| !is_l_shaped || *depth >= MIN_L_SHAPE_DEPTH_MM), ..size }
}

pub fn resolve_size(statement: &SizeStatement, item: ItemContext) -> Option<ListedSize> {
    let dimensions = resolve_ambiguous_labels(&statement.dimensions)?;
    let to_plausible_size =
        |slots: &DimensionsByAxis| collapse_ranges(*slots, item).filter(|size| is_plausible_size(*size, item.kind));
    if dimensions.iter().any(|dimension| dimension.axis.is_some()) {
        let slots = assign_axes_by_label(&dimensions, item)?;
        // A list of attributes, as in "Length: 200 cm, Width: 90 cm", describes the product and not what fits it.
        let is_attribute_list = statement.evidence.matches(':').count() >= dimensions.len();
        if item.kind == Kind::Bed && is_mattress_size(slots) && !is_attribute_list {
            return None;
        }
        return to_plausible_size(&fix_swapped_width_and_depth(slots, item));
    }
    let (default_order, alternatives): (DimensionsByAxis, Vec<DimensionsByAxis>) =
        match dimensions.iter().copied().map(Some).collect::<Vec<_>>()[..] {
            [a, b, c] if is_flat_kind(item.kind) => ([a, c, b], vec![[a, b, c]]),
            [Some(a), Some(b), Some(c)] if may_end_with_length([a.max_mm, b.max_mm, c.max_mm], item) => return None,
            [a, b, c] => ([a, b, c], vec![[a, c, b], [b, c, a], [c, a, b]]),
            [a, b] if is_flat_kind(item.kind) => ([a, None, b], Vec::new()),
            [a, b] if has_two_dimension_footprint(item.kind) => ([a, b, None], Vec::new()),
            _ => return None,
        };
    let flat = is_flat_kind(item.kind) && dimensions.len() == 3;
    let default_order =
        if flat && dimensions[1].max_mm < dimensions[2].max_mm { alternatives[0] } else { default_order };
    to_plausible_size(&fix_swapped_width_and_depth(orient_bed(default_order, item), item)).or_else(|| {
        // Another axis order is used only if it is the single plausible one. "80 x 190 x 30" may be width first or
        // height first.
        let mut sizes = alternatives.iter().take(2).filter_map(to_plausible_size);
        sizes.next().filter(|_| sizes.next().is_none())
    })
}

/// Whether the last of three unlabeled dimensions may be the length and not the height, as in a trough of
/// 250 x 300 x 1200 mm.
fn may_end_with_length([first, second, third]: [f64; 3], item: ItemContext) -> bool {
    let longest_before = first.max(second);
    match item.kind {
        _ if contains_any_word(item.name, LONG_AND_LOW_NAMES) => third > longest_before,
        Kind::Bench | Kind::TvBench => third > MIN_ELONGATION * longest_before,
        // An upright item is seldom deeper than it is wide.
        Kind::Other | Kind::Plant | Kind::Table | Kind::Shelf | Kind::Sideboard => {
            first < second && third > MIN_ELONGATION * second
        }
        _ => false,
    }
}

/// Whether two unlabeled dimensions must be the width and depth of `kind`. For a bed they are the mattress size.
fn has_two_dimension_footprint(kind: Kind) -> bool {
    kind == Kind::Rug || kind == Kind::Desk || kind.as_str().ends_with("table") && kind != Kind::BedsideTable
}

/// Resolves ambiguous axis letters. Returns `None` if two dimensions claim one axis.
fn resolve_ambiguous_labels(dimensions: &[DimensionRange]) -> Option<Vec<DimensionRange>> {
    let has_axis = |axis| dimensions.iter().any(|dimension| dimension.axis == Some(axis));
    let mut resolved: Vec<DimensionRange> = Vec::new();
    for dimension in dimensions {
        let axis = match dimension.axis {
            Some(DimensionAxis::LowercaseL) if has_axis(DimensionAxis::Length) => Some(DimensionAxis::Width),
            Some(DimensionAxis::LowercaseL) => Some(DimensionAxis::Length),
            Some(DimensionAxis::WidthOrHeight) if has_axis(DimensionAxis::Height) => Some(DimensionAxis::Width),
            Some(DimensionAxis::WidthOrHeight)
                if has_axis(DimensionAxis::Width)
                    || has_axis(DimensionAxis::Depth) && has_axis(DimensionAxis::Length) =>
            {
                Some(DimensionAxis::Height)
            }
            Some(DimensionAxis::WidthOrHeight) => return None,
            axis => axis,
        };
        // In `60"W x 18"W x 36"H` the second label is a typo for the depth.
        let is_mislabeled_depth = matches!(axis, Some(DimensionAxis::Width | DimensionAxis::Length))
            && dimensions.len() == 3
            && resolved.len() == 1
            && resolved[0].axis == axis
            && has_axis(DimensionAxis::Height);
        if !dimension.min_mm.is_finite()
            || !is_mislabeled_depth && axis.is_some() && resolved.iter().any(|earlier| earlier.axis == axis)
        {
            return None;
        }
        resolved.push(DimensionRange {
            axis: if is_mislabeled_depth { Some(DimensionAxis::Depth) } else { axis },
            ..*dimension
        });
    }
    Some(resolved)
}

fn assign_axes_by_label(dimensions: &[DimensionRange], item: ItemContext) -> Option<DimensionsByAxis> {
    let position = |axis| dimensions.iter().position(|dimension| dimension.axis == Some(axis));
    let [width, depth, height, length, diameter] = [
        DimensionAxis::Width,
        DimensionAxis::Depth,
        DimensionAxis::Height,
        DimensionAxis::Length,
        DimensionAxis::Diameter,
    ]
    .map(|axis| position(axis).map(|index| dimensions[index]));
    let kind = item.kind;
    let is_round = contains_any_word(item.name, "round rund runder rond ronde redonda redondo") || kind.is_lamp();
    let mut slots = match (length, width, depth) {
        (None, None, Some(_))
            if is_round && !is_flat_kind(kind) && dimensions.iter().all(|dimension| dimension.axis.is_some()) =>
        {
            [depth, depth, height]
        }
        (None, ..) => [width, depth, height],
        (_, _, _) if is_flat_kind(kind) && height.is_none() && (width.is_some() || kind == Kind::Curtain) => {
            [width, depth, length]
        }
        (_, _, None) if kind == Kind::Bed => [width, length, height],
        (_, Some(_), None) if kind == Kind::Rug && position(DimensionAxis::Width) < position(DimensionAxis::Length) => {
            [width, length, height]
        }
        (_, _, None) => [length, width, height],
        (_, None, Some(_)) => orient_bed([length, depth, height], item),
        _ => return None,
    };
    if let Some(diameter) = diameter {
        let second_axis = if is_flat_kind(kind) { 2 } else { 1 };
        if [slots[0], slots[second_axis]]
            .iter()
            .flatten()
            .any(|dimension| (dimension.max_mm - diameter.max_mm).abs() > f64::from(ROUNDING_TOLERANCE_MM))
        {
            return None;
        }
        slots[0] = Some(diameter);
        slots[second_axis] = Some(diameter);
    }
    let unlabeled: Vec<DimensionRange> =
        dimensions.iter().copied().filter(|dimension| dimension.axis.is_none()).collect();
    let empty_slots: Vec<usize> = (0..3).filter(|slot| slots[*slot].is_none()).collect();
    match (&unlabeled[..], &empty_slots[..]) {
        ([], _) => {}
        ([only], [slot]) => slots[*slot] = Some(*only),
        ([first, second], [a, b]) => {
            (slots[*a], slots[*b]) = (Some(*first), Some(*second));
            slots = orient_bed(slots, item);
        }
        _ => return None,
    }
    Some(slots)
}

fn is_mattress_size(slots: DimensionsByAxis) -> bool {
    let [Some(width), Some(length), None] = slots else { return false };
    width.max_mm % 50.0 == 0.0 && [1900.0, 2000.0, 2100.0, 2200.0].contains(&length.max_mm)
}

/// Makes a bed's longer side its depth, unless the shorter side is at least `MIN_SLEEPING_LENGTH_MM`.
fn orient_bed(slots: DimensionsByAxis, item: ItemContext) -> DimensionsByAxis {
    match slots {
        [Some(a), Some(b), height]
            if item.kind == Kind::Bed && a.max_mm > b.max_mm && b.max_mm < MIN_SLEEPING_LENGTH_MM =>
        {
            [Some(b), Some(a), height]
        }
        _ => slots,
    }
}

/// Swaps a width and a depth that the merchant transposed, for kinds that are never much deeper than wide.
fn fix_swapped_width_and_depth(slots: DimensionsByAxis, item: ItemContext) -> DimensionsByAxis {
    let is_wide_kind = matches!(item.kind, Kind::Sofa | Kind::Bench | Kind::Sideboard | Kind::TvBench | Kind::Chest);
    match slots {
        [Some(width), Some(depth), height]
            if is_wide_kind
                && depth.max_mm > MAX_DEPTH_TO_WIDTH_RATIO * width.max_mm
                && depth.max_mm > MAX_TYPICAL_DEPTH_MM
                && !contains_any_word(item.name, DEEPER_THAN_WIDE_WORDS) =>
        {
            [Some(depth), Some(width), height]
        }
        _ => slots,
    }
}

/// Picks one value from each range: an extendable table's minimum, a height's maximum, and an L-shape's bounding box.
fn collapse_ranges([width, depth, height]: DimensionsByAxis, item: ItemContext) -> Option<ListedSize> {
    let is_extendable =
        item.kind.is_table() && item.kind != Kind::Desk || contains_any_word(item.name, EXTENDABLE_WORDS);
    let collapse_range = |dimension: DimensionRange, use_max: bool| match dimension {
        DimensionRange { min_mm: min, max_mm: max, .. } if max - min <= MAX_TOLERANCE_MM => Some(max),
        DimensionRange { min_mm: min, .. } if is_extendable => Some(min),
        DimensionRange { max_mm: max, .. } if use_max => Some(max),
        _ => None,
    };
    let is_l_shaped = item.kind == Kind::Sofa && !contains_any_word(item.name, CONVERTIBLE_WORDS);
    let [width, depth, height] = [
        width.and_then(|width| collapse_range(width, false)),
        depth.and_then(|depth| collapse_range(depth, is_l_shaped)),
        height.map(|height| height.max_mm),
    ]
    .map(|dimension| dimension.map(|dimension| dimension.round() as Mm));
    Some(ListedSize { width, depth, height }).filter(|size| !size.is_empty())
}

fn is_plausible_size(size: ListedSize, kind: Kind) -> bool {
    let is_in_range = |(dimension, range): (Option<Mm>, RangeInclusive<Mm>)| {
        dimension.is_none_or(|dimension| dimension > 0 && range.contains(&(dimension / 10)))
    };
    size.to_array().into_iter().zip(get_plausible_ranges_cm(kind)).all(is_in_range)
}
