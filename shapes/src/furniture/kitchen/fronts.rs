//! The dimensions of a kitchen run and its division into fronts, shared by its mesh, its symbol and its elevation.
//! Lengths are meters: x from the item's center to the right, y up from its underside, and z toward its front.

use alcove_geometry::layout::kitchen_run::{get_run, get_standalone_module};
use alcove_scene::{Item, Kind, KitchenModule, KitchenRun, Mm, ModuleKind, RunFitting, WallUnit, WallUnitKind};
use glam::{Vec2, vec2};

use crate::furniture::{count_parts, layout::divide_range};

pub const PLINTH_HEIGHT_M: f32 = 0.1;
pub const WORKTOP_THICKNESS_M: f32 = 0.03;
const DEFAULT_CABINET_TOP_MM: Mm = 2200;
/// A wider cabinet has two doors.
const MAX_DOOR_WIDTH_M: f32 = 0.62;
const MIN_DOOR_WIDTH_M: f32 = 0.18;
/// The part of a corner cabinet's front, beyond the run's depth, that is a filler.
const CORNER_FILLER_M: f32 = 0.05;
const OVEN_HEIGHT_M: f32 = 0.6;
/// The height of the front above a knee space.
pub const APRON_HEIGHT_M: f32 = 0.13;

pub fn to_meters(length: Mm) -> f32 {
    length as f32 / 1000.0
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FrontKind {
    /// `handle` is its corner with the handle, as signs of x and y.
    Door {
        handle: Vec2,
    },
    Drawer,
    /// A fixed panel.
    Panel,
    Oven,
    Dishwasher,
    /// `handle` is as for a door.
    Fridge {
        handle: Vec2,
    },
    Washer,
    Shelves,
}

#[derive(Clone, Copy, Debug)]
pub struct Front {
    pub kind: FrontKind,
    pub min: Vec2,
    pub max: Vec2,
}

/// A run as it is drawn.
pub struct RunShape {
    pub run: KitchenRun,
    pub fitting: RunFitting,
    pub half_width: f32,
    /// The z of the cabinets' back, of the worktop's back and of the worktop's front.
    pub back: f32,
    pub worktop_back: f32,
    pub front: f32,
    pub worktop_height: f32,
    /// Stretches the modules over the item's width while a drag resizes it.
    scale: f32,
}

/// The modules of an item that stores none: the one that its kind is, or else plain cabinets.
fn create_default_run(item: &Item) -> KitchenRun {
    let count = count_parts(item.size.width as f32, 600.0);
    let create_cabinet = |index: usize| KitchenModule::new([ModuleKind::Drawers, ModuleKind::Doors][index % 2], 1);
    let modules = match get_standalone_module(item) {
        Some(module) if module.kind == ModuleKind::Oven && item.size.height < DEFAULT_CABINET_TOP_MM * 3 / 4 => {
            vec![KitchenModule { kind: ModuleKind::Cooker, ..module }]
        }
        Some(module) => vec![module],
        None => (0..count).map(create_cabinet).collect(),
    };
    KitchenRun { modules, ..Default::default() }
}

impl RunShape {
    pub fn from_item(item: &Item) -> Self {
        let mut run = get_run(item).cloned().unwrap_or_else(|| create_default_run(item));
        let cabinet_top = if item.kind == Kind::Kitchen { DEFAULT_CABINET_TOP_MM } else { item.size.height };
        let fitting = run.fitting.take().unwrap_or(RunFitting { cabinet_top, ..Default::default() });
        let (width, front) = (to_meters(item.size.width), to_meters(item.size.depth) / 2.0);
        Self {
            half_width: width / 2.0,
            back: to_meters(run.overhang) - front,
            worktop_back: -front - to_meters(fitting.back_gap.unwrap_or(0)),
            front,
            worktop_height: to_meters(item.size.height),
            scale: width / run.get_length().max(1) as f32,
            run,
            fitting,
        }
    }

    pub fn to_x(&self, offset: Mm) -> f32 {
        offset as f32 * self.scale - self.half_width
    }

    /// Each module's kind and interval of x.
    pub fn list_modules(&self) -> Vec<(ModuleKind, [f32; 2])> {
        let to_span = |(offset, module): (Mm, KitchenModule)| {
            (module.kind, [self.to_x(offset), self.to_x(offset + module.width)])
        };
        self.run.iter_offsets().map(to_span).collect()
    }

    pub fn has_knee_space(&self, kind: ModuleKind) -> bool {
        self.run.knee_space && matches!(kind, ModuleKind::Sink | ModuleKind::Hob)
    }

    /// The interval `span` of x at `z`. An end of it that reaches a joined end of the run follows the miter.
    pub fn clip_to_miters(&self, span: [f32; 2], z: f32) -> [f32; 2] {
        let fraction = (z - self.worktop_back) / (self.front - self.worktop_back);
        let clip_end = |side: usize, sign: f32| {
            let Some(joint) = self.fitting.joints[side] else { return span[side] };
            let [back, front] = [joint.back, joint.front].map(to_meters);
            let miter = self.half_width + back + (front - back) * fraction;
            let reaches_end = sign * span[side] >= self.half_width + back.min(0.0) - 0.001;
            sign * if reaches_end { miter } else { miter.min(sign * span[side]) }
        };
        let (left, right) = (clip_end(0, -1.0), clip_end(1, 1.0));
        [left.min(span[1] - 0.001), right.max(span[0] + 0.001)]
    }

    /// The outline, as (x, z), of the interval `span` between two values of z.
    pub fn create_ring(&self, span: [f32; 2], [back, front]: [f32; 2]) -> [Vec2; 4] {
        let ([back_left, back_right], [front_left, front_right]) =
            (self.clip_to_miters(span, back), self.clip_to_miters(span, front));
        [vec2(back_left, back), vec2(back_right, back), vec2(front_right, front), vec2(front_left, front)]
    }

    /// The intervals of x that one piece of worktop covers.
    pub fn list_worktop_spans(&self) -> Vec<[f32; 2]> {
        let mut spans: Vec<[f32; 2]> = Vec::new();
        for (_, span) in self.list_modules().into_iter().filter(|(kind, _)| kind.has_worktop()) {
            match spans.last_mut() {
                Some(last) if last[1] == span[0] => last[1] = span[1],
                _ => spans.push(span),
            }
        }
        spans
    }

    /// The fronts of the base and tall modules.
    pub fn list_fronts(&self) -> Vec<Front> {
        let (low, high, top) =
            (PLINTH_HEIGHT_M, self.worktop_height - WORKTOP_THICKNESS_M, to_meters(self.fitting.cabinet_top));
        let rise = |fraction: f32| low + (high - low) * fraction;
        let mut fronts = Vec::new();
        for (kind, span) in self.list_modules() {
            // A handle is on the side toward the middle of the run, so that the door opens away from the cook.
            let side = if span[0] + span[1] < 0.0 { 1.0 } else { -1.0 };
            let (upper_handle, lower_handle) = (vec2(side, 1.0), vec2(side, -1.0));
            let (base_door, upper_door) =
                (FrontKind::Door { handle: upper_handle }, FrontKind::Door { handle: lower_handle });
            let mut add_stack = |span: [f32; 2], bottom: f32, stack: &[(FrontKind, f32)]| {
                stack.iter().fold(bottom, |bottom, &(kind, top)| {
                    add_fronts(&mut fronts, kind, span, [bottom, top]);
                    top
                });
            };
            // The line of the base cabinets' tops continues across the tall ones.
            let (waist, shoulder) = (high.min(top * 0.42), top * 0.84);
            match kind {
                _ if self.has_knee_space(kind) => add_stack(span, high - APRON_HEIGHT_M, &[(FrontKind::Panel, high)]),
                ModuleKind::Drawers | ModuleKind::Hob => {
                    add_stack(span, low, &[0.4, 0.8, 1.0].map(|fraction| (FrontKind::Drawer, rise(fraction))))
                }
                ModuleKind::Doors | ModuleKind::Sink => add_stack(span, low, &[(base_door, high)]),
                ModuleKind::Cooker => add_stack(span, low, &[(FrontKind::Panel, rise(0.22)), (FrontKind::Oven, high)]),
                ModuleKind::Dishwasher => add_stack(span, low, &[(FrontKind::Dishwasher, high)]),
                ModuleKind::Washer => add_stack(span, low, &[(FrontKind::Washer, high)]),
                ModuleKind::LowFridge => add_stack(span, low, &[(FrontKind::Fridge { handle: upper_handle }, high)]),
                ModuleKind::Shelves => add_stack(span, low, &[(FrontKind::Shelves, high)]),
                ModuleKind::Filler => add_stack(span, low, &[(FrontKind::Panel, high)]),
                ModuleKind::Tall => add_stack(span, low, &[(base_door, waist), (upper_door, top)]),
                ModuleKind::Fridge => {
                    let [freezer, fridge] = [upper_handle, lower_handle].map(|handle| FrontKind::Fridge { handle });
                    add_stack(span, low, &[(freezer, waist), (fridge, shoulder), (upper_door, top)])
                }
                ModuleKind::Oven => {
                    let drawer = FrontKind::Drawer;
                    add_stack(
                        span,
                        low,
                        &[
                            (drawer, low.midpoint(waist)),
                            (drawer, waist),
                            (FrontKind::Oven, waist + OVEN_HEIGHT_M),
                            (upper_door, top),
                        ],
                    )
                }
                ModuleKind::Corner => {
                    let blind_width = self.front - self.back + CORNER_FILLER_M;
                    let door =
                        if side > 0.0 { [span[0] + blind_width, span[1]] } else { [span[0], span[1] - blind_width] };
                    if door[1] - door[0] >= MIN_DOOR_WIDTH_M {
                        add_stack(door, low, &[(base_door, high)]);
                    }
                }
                ModuleKind::Gap => {}
            }
        }
        fronts
    }

    /// The fronts of a wall unit whose face is at `z`. Their y is measured from the floor.
    pub fn list_wall_fronts(&self, unit: &WallUnit, z: f32) -> Vec<Front> {
        let span = self.clip_to_miters([self.to_x(unit.from), self.to_x(unit.to)], z);
        let kind = match unit.kind {
            WallUnitKind::Shelves => FrontKind::Shelves,
            _ => FrontKind::Door { handle: vec2(if span[0] + span[1] < 0.0 { 1.0 } else { -1.0 }, -1.0) },
        };
        let mut fronts = Vec::new();
        add_fronts(&mut fronts, kind, span, [unit.bottom, unit.top].map(to_meters));
        fronts
    }
}

/// Adds one front, or for a wide cabinet a row of doors whose handles meet in pairs.
fn add_fronts(fronts: &mut Vec<Front>, kind: FrontKind, [left, right]: [f32; 2], [bottom, top]: [f32; 2]) {
    let count = match kind {
        FrontKind::Door { .. } => ((right - left) / MAX_DOOR_WIDTH_M).ceil().clamp(1.0, 48.0) as usize,
        _ => 1,
    };
    for (index, (from, to)) in divide_range(left, right, count).enumerate() {
        let kind = match kind {
            _ if to - from < MIN_DOOR_WIDTH_M => FrontKind::Panel,
            FrontKind::Door { handle } if count > 1 => {
                FrontKind::Door { handle: handle.with_x([1.0, -1.0][index % 2]) }
            }
            kind => kind,
        };
        fronts.push(Front { kind, min: vec2(from, bottom), max: vec2(to, top) });
    }
}
