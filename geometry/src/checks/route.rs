//! Rule: route width between doors, and to each item that is used.

use super::{CheckContext, ClearanceThresholds, Conflict, ConflictKind, ConflictMark, Severity};
use crate::{
    labels,
    layout::measure::ObstacleRef,
    routes::{BottleneckId, ObstacleGraph, Waypoint},
};

/// A narrower gap, in mm, is reported as closed.
const CLOSED_GAP_MM: f64 = 10.0;
const MAX_BLAMED_ITEMS: usize = 4;

pub(super) fn check_routes(context: &CheckContext, conflicts: &mut Vec<Conflict>) {
    let clearance = context.profile.route;
    let graph = ObstacleGraph::new(context, clearance.comfortable);
    let mut bottlenecks: Vec<(&Waypoint, &Waypoint, BottleneckId, ClearanceThresholds)> = Vec::new();
    let doorway_cuts = graph.find_exit_cycles();
    for (index, to) in graph.exits.iter().enumerate() {
        // Taking the widest route to any earlier exit visits each separating bottleneck once.
        let best = (0..index)
            .map(|from| (from, doorway_cuts.find_bottleneck(from, index)))
            .max_by(|a, b| graph.get_width(a.1).total_cmp(&graph.get_width(b.1)));
        bottlenecks.extend(best.and_then(|(from, bottleneck)| Some((&graph.exits[from], to, bottleneck?, clearance))));
    }
    // A route to an item gets warnings only, no comfort hints.
    let item_clearance = ClearanceThresholds::new(clearance.minimum, clearance.minimum);
    for (goal, approaches) in graph.goals.iter().zip(graph.find_goal_approaches()) {
        let best =
            approaches.into_iter().enumerate().max_by(|a, b| graph.get_width(a.1.1).total_cmp(&graph.get_width(b.1.1)));
        bottlenecks.extend(
            best.and_then(|(from, (_, bottleneck))| Some((&graph.exits[from], goal, bottleneck?, item_clearance))),
        );
    }

    let mut seen = Vec::new();
    for (from, to, bottleneck, clearance) in bottlenecks {
        let (gap, sides) = graph.get_bottleneck(bottleneck);
        let Some((severity, threshold)) =
            clearance.classify_distance(gap.distance).filter(|_| !seen.contains(&bottleneck))
        else {
            continue;
        };
        seen.push(bottleneck);
        let [start, end] = [from, to].map(|stop| context.layout.describe_record(&stop.id));
        let route = if start == end { format!("the way to {end}") } else { format!("the way from {start} to {end}") };
        let pair = match (sides.map(ObstacleRef::get_label), sides[0]) {
            ([one, other], _) if one != other => format!("{one} and {other}"),
            ([wall, _], ObstacleRef::Wall(_)) => format!("two parts of {wall}"),
            ([item, _], ObstacleRef::Item(_)) => format!("{item} and the one next to it"),
        };
        // Furniture elsewhere in the cycle blocks a wider route, so it shares the blame.
        let furniture: Vec<_> = graph
            .list_cycle_items(bottleneck)
            .into_iter()
            .filter(|item| !item.item.kind.is_fixture())
            .take(MAX_BLAMED_ITEMS)
            .collect();
        let unnamed = furniture.first().filter(|_| !sides.iter().any(|side| side.is_furniture()));
        let unnamed = unnamed.map(|item| labels::format_definite_name(&item.item.name));
        let requirement = if severity == Severity::Hint { "is comfortable" } else { "is needed" };
        let detail = if gap.distance < CLOSED_GAP_MM {
            format!("{route} is closed by {}.", unnamed.unwrap_or(pair))
        } else {
            let (width, required) = (context.format_length(gap.distance), context.format_length(threshold));
            let cause = unnamed.map(|name| format!(", as {} the wider way", labels::conjugate_verb(&name, "blocks")));
            format!("{route} narrows to {width} between {pair}{}; {required} {requirement}.", cause.unwrap_or_default())
        };
        let room = context.find_room_at(gap.get_midpoint()).map_or(to.room.clone(), |room| room.id.clone());
        let mut conflict = Conflict::from_subject(&to.id, Some(room), ConflictKind::Route, severity, &detail)
            .with_key_suffix(&to.room)
            .with_severity_suffix();
        conflict.items.clear();
        for side in sides {
            if let ObstacleRef::Item(placed) = side {
                conflict = conflict.with_item(placed);
            }
        }
        let conflict = furniture
            .into_iter()
            .fold(conflict, Conflict::with_item)
            .with_shortfall(threshold - gap.distance)
            .with_mark(ConflictMark::Gap(gap));
        conflicts.extend(conflict.is_reportable().then_some(conflict));
    }
}
