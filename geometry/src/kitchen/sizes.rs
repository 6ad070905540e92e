//! The standard sizes of the metric and the American system.

use alcove_scene::{KitchenModule, Mm, ModuleKind, ModuleSystem, WallUnitKind, round_to_mm};

/// Every standard width is a whole number of steps: 10 cm, or 3 inches.
pub fn get_step(system: ModuleSystem) -> f64 {
    match system {
        ModuleSystem::Metric => 100.0,
        ModuleSystem::American => 76.2,
    }
}

/// The depth and the height of a run, with its worktop.
pub fn get_depth_and_height(system: ModuleSystem) -> (Mm, Mm) {
    match system {
        ModuleSystem::Metric => (600, 900),
        ModuleSystem::American => (635, 914),
    }
}

/// The standard widths of `kind`, the default first. Empty for a kind that is cut to any width.
pub fn list_standard_widths(system: ModuleSystem, kind: ModuleKind) -> &'static [Mm] {
    use ModuleKind::*;
    let [metric, american]: [&[Mm]; 2] = match kind {
        Drawers => [&[600, 300, 400, 500, 800, 900, 1000], &[610, 305, 381, 457, 533, 686, 762, 838, 914]],
        Doors | Shelves => {
            [&[600, 200, 300, 400, 500, 800, 900, 1000], &[610, 229, 305, 381, 457, 533, 686, 762, 838, 914]]
        }
        Sink => [&[800, 600, 500, 400, 900, 1000], &[838, 762, 610, 457, 914]],
        Hob => [&[600, 300, 800, 900], &[762, 381, 610, 914]],
        Cooker => [&[600, 500, 900], &[762, 610, 914]],
        Oven => [&[600], &[762, 610]],
        Dishwasher => [&[600, 450], &[610, 457]],
        Fridge => [&[600, 900], &[914, 762, 610]],
        LowFridge => [&[600, 500], &[610, 533]],
        Washer => [&[600], &[686, 610]],
        Tall => [&[600, 300, 400, 800], &[610, 457, 762]],
        Corner | Filler | Gap => [&[], &[]],
    };
    if system == ModuleSystem::Metric { metric } else { american }
}

/// A module with what usually hangs above its `kind`.
pub fn create_module(kind: ModuleKind, width: Mm) -> KitchenModule {
    let above = match kind {
        _ if kind.is_hob() => WallUnitKind::Extractor,
        _ if kind.has_worktop() => WallUnitKind::Cabinet,
        _ => WallUnitKind::None,
    };
    KitchenModule { kind, width, above }
}

/// Standard cabinet widths that fill as much of `length` as any can, as few and as even as possible.
pub fn divide_into_cabinets(system: ModuleSystem, length: Mm) -> Vec<Mm> {
    /// A longer cabinet is used only where it fills the length alone.
    const MAX_SHARED_WIDTH_MM: f64 = 850.0;
    /// American widths are rounded to whole millimeters.
    const ROUNDING_MM: f64 = 0.5;
    let (step, standard_widths) = (get_step(system), list_standard_widths(system, ModuleKind::Doors));
    let mut remaining = round_to_mm(((f64::from(length) + ROUNDING_MM) / step).floor() * step).min(length);
    let mut widths = Vec::new();
    loop {
        let count = if standard_widths.contains(&remaining) {
            1.0
        } else {
            (f64::from(remaining) / MAX_SHARED_WIDTH_MM).ceil().max(2.0)
        };
        let ideal = round_to_mm(f64::from(remaining) / count);
        let candidates = standard_widths.iter().filter(|width| **width <= remaining);
        let is_wasteful = |width: Mm| (step as Mm / 2..2 * step as Mm).contains(&(remaining - width));
        let Some(&width) = candidates.min_by_key(|width| (is_wasteful(**width), (**width - ideal).abs())) else {
            return widths;
        };
        // A leftover that no cabinet fills is better spent on one wider cabinet.
        let widest = standard_widths.iter().copied().filter(|width| *width <= remaining).max().unwrap_or(width);
        let width = if remaining - widest < step as Mm { widest } else { width };
        widths.push(width);
        remaining -= width;
    }
}

/// Plain cabinets, and a filler for any remainder, that are exactly `length` long.
pub fn fill_length(system: ModuleSystem, length: Mm) -> Vec<KitchenModule> {
    /// Narrower cabinets have a door, since drawers would hold little.
    const MIN_DRAWERS_WIDTH_MM: Mm = 400;
    let widths = divide_into_cabinets(system, length);
    let remainder = length - widths.iter().sum::<Mm>();
    let cabinets = widths.into_iter().enumerate().map(|(index, width)| {
        let has_drawers = index % 2 == 0 && width >= MIN_DRAWERS_WIDTH_MM;
        create_module(if has_drawers { ModuleKind::Drawers } else { ModuleKind::Doors }, width)
    });
    cabinets.chain((remainder > 0).then(|| create_module(ModuleKind::Filler, remainder))).collect()
}

/// The standard width of `kind` that `width` stands for, as 61 cm does for 24 inches. Any width suits a kind that has none.
pub fn find_standard_width(system: ModuleSystem, kind: ModuleKind, width: Mm) -> Option<Mm> {
    const TOLERANCE_MM: u32 = 5;
    match list_standard_widths(system, kind) {
        [] => Some(width),
        widths => widths.iter().copied().find(|standard| standard.abs_diff(width) <= TOLERANCE_MM),
    }
}
