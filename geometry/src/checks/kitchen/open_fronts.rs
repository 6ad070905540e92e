//! Rule: an open appliance meets no other open appliance, no open drawer and no door of the room.

use alcove_scene::{Mm, ModuleKind};
use glam::DVec2;

use super::{OwnedModule, list_modules};
use crate::{
    checks::{CheckContext, Conflict, ConflictMark, Severity},
    layout::kitchen_run::PlacedModule,
    primitives::{
        convex::{ConvexPolygon, intersect_convex, measure_penetration},
        overlap::{OrientedBox, find_penetration},
    },
};

/// How far a drop-down door projects, and a drawer or a round door.
const DROP_DOOR_REACH_MM: f64 = 650.0;
const DRAWER_REACH_MM: f64 = 500.0;
/// A wider cabinet has two doors.
const MAX_DOOR_WIDTH_MM: f64 = 600.0;
/// Two open fronts may overlap by this many mm, since neither fills its module's width.
const MAX_OVERLAP_MM: f64 = 60.0;

/// How far in mm the doors or drawers of a module project when they are open.
pub(super) fn get_opening_reach(kind: ModuleKind, width: f64) -> Option<f64> {
    match kind {
        ModuleKind::Dishwasher | ModuleKind::Oven | ModuleKind::Cooker => Some(DROP_DOOR_REACH_MM),
        ModuleKind::Drawers | ModuleKind::Hob | ModuleKind::Washer => Some(DRAWER_REACH_MM),
        ModuleKind::Fridge | ModuleKind::LowFridge | ModuleKind::Tall | ModuleKind::Doors | ModuleKind::Sink => {
            Some(if width > MAX_DOOR_WIDTH_MM { width / 2.0 } else { width })
        }
        ModuleKind::Corner | ModuleKind::Shelves | ModuleKind::Filler | ModuleKind::Gap => None,
    }
}

/// The floor that an open appliance or drawer covers.
#[derive(Clone, Copy, Debug)]
pub struct OpenFront {
    area: OrientedBox,
    pub is_appliance: bool,
}

impl OpenFront {
    /// `along` is the unit vector to the module's right. `None` for a cabinet whose door need not open fully.
    pub fn new(kind: ModuleKind, width: Mm, front_center: DVec2, along: DVec2) -> Option<Self> {
        use ModuleKind::*;
        let is_appliance = matches!(kind, Dishwasher | Oven | Cooker | Washer | Fridge | LowFridge);
        let reach = get_opening_reach(kind, width.into()).filter(|_| is_appliance || kind == Drawers)?;
        let (center, size) = (front_center + along.perp() * reach / 2.0, DVec2::new(width.into(), reach));
        Some(Self { area: OrientedBox { center, axis: along, half_extents: size / 2.0 }, is_appliance })
    }

    pub fn from_module(module: &PlacedModule) -> Option<Self> {
        Self::new(module.kind, module.strip.width as Mm, module.get_front_center(), module.strip.along)
    }

    /// The depth in mm by which the two overlap. Drawers meet in every corner, so one must be an appliance.
    pub fn measure_clash(&self, other: &Self) -> Option<f64> {
        let overlap = find_penetration(&self.area, &other.area, MAX_OVERLAP_MM);
        overlap.filter(|_| self.is_appliance || other.is_appliance).map(|overlap| overlap.depth)
    }
}

fn get_open_area(owned: &OwnedModule) -> ConvexPolygon {
    let reach = get_opening_reach(owned.module.kind, owned.module.strip.width).unwrap_or_default();
    ConvexPolygon::new(owned.module.get_front_strip(reach).to_ring().into())
}

/// The noun phrase for the part of `owned` that opens.
fn get_front_label(owned: &OwnedModule) -> String {
    if owned.module.kind == ModuleKind::Cooker { "the oven".into() } else { owned.get_label() }
}

pub(in crate::checks) fn check_open_fronts(context: &CheckContext, conflicts: &mut Vec<Conflict>) {
    let modules = list_modules(context);
    let fronts = modules.iter().filter_map(|owned| Some((owned, OpenFront::from_module(&owned.module)?)));
    for (index, (owned, front)) in fronts.clone().enumerate().filter(|(_, (_, front))| front.is_appliance) {
        let mut add_conflict = |rule: &str, severity, other_label: &str, depth, other_area: &ConvexPolygon| {
            let detail = format!("{} and {other_label} cannot be open at the same time.", get_front_label(owned));
            let mark = ConflictMark::Area(intersect_convex(&get_open_area(owned), other_area));
            conflicts.push(owned.create_conflict(rule, severity, &detail, depth).with_mark(mark));
        };
        // Each pair of appliances is reported by its first.
        let others = fronts.clone().enumerate().filter(|(other_index, it)| !it.1.is_appliance || *other_index > index);
        for (_, (other, other_front)) in others {
            if let Some(depth) = front.measure_clash(&other_front) {
                let severity = if other_front.is_appliance { Severity::Warning } else { Severity::Hint };
                add_conflict("fronts", severity, &get_front_label(other), depth, &get_open_area(other));
            }
        }
        for door in context.iter_doorways() {
            for sweep in door.shape.leaves.iter().map(|leaf| leaf.compute_swept_area()) {
                if !sweep.bounds.is_near(&owned.owner.bounds, DROP_DOOR_REACH_MM) {
                    continue;
                }
                let depth = measure_penetration(&get_open_area(owned), &sweep);
                if depth > MAX_OVERLAP_MM {
                    add_conflict("door", Severity::Hint, &context.layout.describe_opening(door.shape), depth, &sweep);
                }
            }
        }
    }
}
