//! The material and the length of a run's worktop, for the parts list and the quantities.

use alcove_scene::{
    Colorway, Item, Material, RateItem, RunFitting, SurfaceFinish,
    quantities::{MaterialSpec, STANDARD_WORKTOP_DEPTH_MM, SurfaceKind},
};

use crate::layout::kitchen_run::{get_built_kind, get_run};

/// The worktop of the default palette's kitchen.
const DEFAULT_WORKTOP: SurfaceFinish = SurfaceFinish::new(Material::Stone, 0xece7dd);

pub fn get_worktop_spec(item: &Item) -> MaterialSpec {
    let finish = if item.colorway == Colorway::default() { DEFAULT_WORKTOP } else { item.colorway.accent };
    let depth = Some(item.size.depth).filter(|depth| *depth > STANDARD_WORKTOP_DEPTH_MM);
    MaterialSpec { depth, ..MaterialSpec::new(RateItem::Worktop, SurfaceKind::Kitchen, finish) }
}

/// The length in mm of the worktop of the run `item`. A kitchen without modules has one across its width.
pub fn measure_worktop(item: &Item, fitting: &RunFitting) -> f64 {
    let Some(run) = get_run(item) else { return item.size.width.into() };
    // Where two runs meet only at their fronts, the worktop continues past their ends.
    let joints = fitting.joints.iter().flatten().map(|joint| f64::from(joint.back + joint.front) / 2.0);
    let covered = run.modules.iter().enumerate().filter(|(index, _)| get_built_kind(run, *index).has_worktop());
    joints.chain(covered.map(|(_, module)| f64::from(module.width))).sum()
}
