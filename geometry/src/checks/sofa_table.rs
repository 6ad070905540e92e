//! Rule: the gap between a sofa and its coffee table.

use alcove_scene::Kind;

use super::{CheckContext, Conflict, ConflictKind, ConflictMark, Severity, front};
use crate::{labels::format_definite_name, layout::PlacedItem};

const MIN_GAP_MM: f64 = 300.0;
const MAX_GAP_MM: f64 = 600.0;
const RECOMMENDED_GAP_MM: f64 = 400.0;
/// A table more than this many mm from a sofa is not paired with it.
const MAX_PAIRING_DISTANCE_MM: f64 = 1200.0;

fn check_coffee_table(context: &CheckContext, table: &PlacedItem) -> Option<Conflict> {
    let sofas = context.iter_items().filter(|placed| placed.item.kind == Kind::Sofa);
    let gaps = sofas.flat_map(|sofa| {
        let strip = front::get_front_strip(&sofa.item, MAX_PAIRING_DISTANCE_MM);
        table.parts.iter().filter_map(move |part| Some((sofa, strip.get_gap_to(strip.find_intrusion(part)?.nearest))))
    });
    let (sofa, gap) = gaps.min_by(|a, b| a.1.distance.total_cmp(&b.1.distance))?;
    let shortfall =
        Some((MIN_GAP_MM - gap.distance).max(gap.distance - MAX_GAP_MM)).filter(|shortfall| *shortfall > 0.5)?;
    let (name, conflicts, seat) = (
        format_definite_name(&table.item.name),
        context.format_length(gap.distance),
        format_definite_name(&sofa.item.name),
    );
    let detail = format!(
        "{name} is {conflicts} from {seat}; about {} is comfortable.",
        context.format_length(RECOMMENDED_GAP_MM)
    );
    let conflict = Conflict::from_item(table, ConflictKind::SofaTable, Severity::Hint, &detail);
    Some(conflict.with_item(sofa).with_shortfall(shortfall).with_mark(ConflictMark::Gap(gap)))
}

pub(super) fn check_coffee_tables(context: &CheckContext, conflicts: &mut Vec<Conflict>) {
    let tables = context.iter_items().filter(|placed| placed.item.kind == Kind::CoffeeTable);
    conflicts.extend(tables.filter_map(|table| check_coffee_table(context, table)));
}
