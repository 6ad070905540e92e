//! The packs of each material that some surfaces need.

use super::{MaterialSpec, MeasureKind, MeasuredSurface, ResolvedRate, format_number, price_worktop};
use crate::{Home, HomeSettings, Id, Money, RateItem, Units};

/// Added to each drop of wallpaper, for trimming at the top and the bottom.
const DROP_TRIM_MM: f64 = 100.0;
/// A smaller net amount, in m² or m, is a rounding sliver.
const MIN_NET_AMOUNT: f64 = 0.01;
const MAX_LISTED_ROOMS: usize = 6;

#[derive(Clone, Debug, PartialEq)]
pub struct QuantityLine {
    pub spec: MaterialSpec,
    /// Square meters or meters, net of openings and fitted units and before waste.
    pub net_amount: f64,
    pub liters: Option<f64>,
    pub pack_count: u32,
    pub cost: Option<Money>,
    pub arithmetic: String,
    /// The rooms whose surfaces it sums, in the order of those surfaces.
    pub rooms: Vec<Id>,
}

impl QuantityLine {
    /// Such as "3 tins".
    pub fn format_packs(&self) -> String {
        format_count(self.pack_count.into(), self.spec.material.get_pack_noun())
    }

    /// The names of its rooms in `home`.
    pub fn format_rooms(&self, home: &Home) -> String {
        format_room_names(&self.rooms, home)
    }
}

/// Such as "Hall, Kitchen", or "Hall, Kitchen, Study, Bedroom, Bathroom, Store and 3 more".
pub fn format_room_names(rooms: &[Id], home: &Home) -> String {
    let names = rooms.iter().take(MAX_LISTED_ROOMS).filter_map(|id| Some(home.rooms.get(id)?.name.as_str()));
    let names = names.collect::<Vec<_>>().join(", ");
    match rooms.len().saturating_sub(MAX_LISTED_ROOMS) {
        0 => names,
        more_count => format!("{names} and {more_count} more"),
    }
}

/// The surfaces that share a specification.
struct SurfaceGroup {
    sum: MeasuredSurface,
    rooms: Vec<Id>,
    surface_count: u32,
}

/// One line for each specification among `surfaces`, sorted by material. The surfaces of one room must be adjacent.
/// The arithmetic is written in `units`.
pub fn compute_quantities(surfaces: &[MeasuredSurface], settings: &HomeSettings, units: Units) -> Vec<QuantityLine> {
    let mut groups: Vec<SurfaceGroup> = Vec::new();
    for surface in surfaces {
        match groups.iter_mut().find(|group| group.sum.spec == surface.spec) {
            Some(SurfaceGroup { sum, rooms, surface_count }) => {
                sum.gross += surface.gross;
                sum.openings += surface.openings;
                sum.fitted += surface.fitted;
                sum.papered_width += surface.papered_width;
                *surface_count += 1;
                if rooms.last() != Some(&surface.room) {
                    rooms.push(surface.room.clone());
                }
            }
            None => {
                let rank = |spec: MaterialSpec| (spec.material, spec.surface);
                let index = groups.partition_point(|group| rank(group.sum.spec) <= rank(surface.spec));
                let rooms = vec![surface.room.clone()];
                groups.insert(index, SurfaceGroup { sum: surface.clone(), rooms, surface_count: 1 });
            }
        }
    }
    let lines = groups.into_iter().map(|group| compute_line(group, settings, units));
    lines.filter(|line| line.net_amount >= MIN_NET_AMOUNT).collect()
}

pub(super) fn format_count(count: f64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1.0 { "" } else { "s" })
}

/// Rounds up, except for the error of floating-point division.
fn round_up(value: f64) -> f64 {
    (value - 1e-9).ceil() + 0.0
}

fn compute_line(group: SurfaceGroup, settings: &HomeSettings, units: Units) -> QuantityLine {
    let SurfaceGroup { sum, rooms, surface_count } = group;
    let (spec, measure) = (sum.spec, sum.spec.material.get_measure_kind());
    let to_metric = |amount: f64| amount / if measure == MeasureKind::Area { 1e6 } else { 1e3 };
    let format_amount = |amount: f64| measure.format_amount(amount, units);
    let net_amount = (to_metric(sum.get_net()) * 100.0).round() / 100.0;
    if spec.material == RateItem::Worktop {
        let (cost, arithmetic) = price_worktop(&spec, sum.get_net(), settings, units);
        return QuantityLine {
            spec,
            net_amount,
            liters: None,
            pack_count: surface_count,
            cost: Some(cost),
            arithmetic,
            rooms,
        };
    }

    let rate = &ResolvedRate::new(spec.material, settings);
    let mut arithmetic = String::new();
    for (deduction, noun) in [(sum.openings, "openings"), (sum.fitted, "fitted units")] {
        if to_metric(deduction) >= MIN_NET_AMOUNT / 2.0 {
            arithmetic += &format!(" − {} {noun}", format_amount(to_metric(deduction)));
        }
    }
    if !arithmetic.is_empty() {
        arithmetic = format!("{}{arithmetic} = ", format_amount(to_metric(sum.gross)));
    }
    arithmetic += &format_amount(net_amount);

    let waste_percent = if spec.is_angled { rate.angled_waste_percent } else { rate.waste_percent };
    let (waste_factor, waste) = (1.0 + waste_percent / 100.0, format!("+ {}% waste", format_number(waste_percent)));
    let (mut liters, mut needed, mut pack_measure) = (None, net_amount * waste_factor, measure);
    let pack_count = if let Some([height, repeat]) = spec.drop {
        count_rolls(sum.papered_width, [height, repeat].map(f64::from), rate, units, &mut arithmetic)
    } else {
        if spec.material == RateItem::Paint {
            needed *= f64::from(rate.coats) / rate.coverage;
            (liters, pack_measure) = (Some((needed * 100.0).round() / 100.0), MeasureKind::Volume);
            let coverage = MeasureKind::Spread.format_amount(rate.coverage, units);
            arithmetic += &format!("; × {} ÷ {coverage}", format_count(rate.coats.into(), "coat"));
        } else {
            arithmetic += ";";
        }
        arithmetic += &format!(" {waste} = {}", pack_measure.format_amount(needed, units));
        if let Some(tiles) = spec.tiles {
            let cell_area = f64::from(tiles.width + tiles.joint) * f64::from(tiles.height + tiles.joint) / 1e6;
            arithmetic += &format!(" ({})", format_count(round_up(needed / cell_area), "tile"));
        }
        arithmetic += &format!("; ÷ {}", pack_measure.format_amount(rate.pack_size, units));
        round_up(needed / rate.pack_size)
    };
    arithmetic += &format!(" = {}", format_count(pack_count, spec.material.get_pack_noun()));
    let cost = rate.price.as_ref().map(|price| {
        let cost = price.multiply(pack_count as i64);
        arithmetic += &format!(" × {price} = {cost}");
        cost
    });
    QuantityLine { spec, net_amount, liters, pack_count: pack_count as u32, cost, arithmetic, rooms }
}

/// The rolls that paper `width_mm` of wall. Each drop is a whole number of repeats, and is cut from one roll.
fn count_rolls(
    width_mm: f64,
    [height, repeat]: [f64; 2],
    rate: &ResolvedRate,
    units: Units,
    arithmetic: &mut String,
) -> f64 {
    let format_meters = |meters: f64| MeasureKind::Length.format_amount(meters, units);
    let trimmed = height + DROP_TRIM_MM;
    let drop_m = if repeat > 0.0 { round_up(trimmed / repeat) * repeat } else { trimmed } / 1000.0;
    let drop_count = round_up(width_mm / 1000.0 / rate.coverage * (1.0 + rate.waste_percent / 100.0));
    *arithmetic += &format!("; {} ÷ {}", format_meters(width_mm / 1000.0), format_meters(rate.coverage));
    if rate.waste_percent > 0.0 {
        *arithmetic += &format!(" + {}% waste", format_number(rate.waste_percent));
    }
    let allowance =
        if repeat > 0.0 { format!("trim and {} repeats", units.format_length(repeat)) } else { "trim".into() };
    *arithmetic += &format!(" = {} of {} with {allowance}", format_count(drop_count, "drop"), format_meters(drop_m));
    let (drops_per_roll, roll) = ((rate.pack_size / drop_m + 1e-9).floor(), format_meters(rate.pack_size));
    if drops_per_roll >= 1.0 {
        *arithmetic += &format!("; ÷ {drops_per_roll} in {roll}");
        round_up(drop_count / drops_per_roll)
    } else {
        let rolls_per_drop = round_up(drop_m / rate.pack_size);
        *arithmetic += &format!("; × {rolls_per_drop} rolls of {roll}");
        drop_count * rolls_per_drop
    }
}
