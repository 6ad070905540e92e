//! Builds the network's output for a flat, so that a test can add the errors that the network makes on real plans.

use alcove_floorplan::readers::{
    ParsedPlan, PixelGrid, PixelVector, TextLine,
    segmentation::{
        OBJECT_CLASSES, ObjectClass, STRUCTURE_CLASSES, Segmentation, StructureClass, ZONE_CLASSES, ZoneClass,
    },
    trace_segmentation,
};
use glam::DVec2;

pub(super) const CM_PER_PIXEL: i32 = 2;
const SIZE_PX: PixelVector = PixelVector::new(576, 640);
/// The logit of a certain class. Every other class has 0.
const CERTAIN_LOGIT: f32 = 8.0;

/// Left, top, right and bottom, in centimeters.
pub(super) type BoundsCm = [i32; 4];

pub(super) struct LogitBuilder {
    ink: PixelGrid<f32>,
    structure: PixelGrid<StructureClass>,
    zones: PixelGrid<ZoneClass>,
    /// The likeliest class, and the runner-up.
    objects: PixelGrid<[ObjectClass; 2]>,
    texts: Vec<TextLine>,
}

fn fill_bounds<T: Copy + Default>(grid: &mut PixelGrid<T>, bounds: BoundsCm, value: T) {
    let [left, top, right, bottom] = bounds.map(|length| length / CM_PER_PIXEL);
    (top..bottom).for_each(|y| (left..right).for_each(|x| grid.set(PixelVector::new(x, y), value)));
}

/// One plane of logits for each of `classes`, with every `stride`th pixel of `grid`.
fn encode_planes<T: Copy + Default, C: Copy>(
    grid: &PixelGrid<T>,
    classes: &[C],
    stride: usize,
    get_logit: impl Fn(T, C) -> f32,
) -> Vec<f32> {
    let rows = grid.cells.chunks(SIZE_PX.x as usize).step_by(stride);
    let cells = Vec::from_iter(rows.flat_map(|row| row.iter().copied().step_by(stride)));
    classes.iter().flat_map(|class| cells.iter().map(|cell| get_logit(*cell, *class))).collect()
}

fn get_certain_logit<T: PartialEq>(actual: T, class: T) -> f32 {
    if actual == class { CERTAIN_LOGIT } else { 0.0 }
}

impl LogitBuilder {
    /// Four rooms inside (100, 100) to (912, 712). The bedroom, the hall and the bathroom are right of x = 562.
    pub fn create_flat(living_room_name: &str) -> Self {
        let mut flat = Self {
            ink: PixelGrid::new(SIZE_PX),
            structure: PixelGrid::new(SIZE_PX),
            zones: PixelGrid::new(SIZE_PX),
            objects: PixelGrid::new(SIZE_PX),
            texts: Vec::new(),
        };
        flat.add_structure([76, 76, 936, 736], StructureClass::Wall);
        for room in [[100, 100, 550, 712], [562, 100, 912, 440], [562, 452, 700, 712], [712, 452, 912, 712]] {
            flat.add_floor(room, ZoneClass::Room);
        }
        for door in [[590, 440, 670, 452], [550, 500, 562, 580], [700, 500, 712, 580], [590, 712, 676, 736]] {
            flat.add_structure(door, StructureClass::Door);
        }
        flat.add_structure([220, 76, 400, 100], StructureClass::Window);
        flat.add_structure([670, 76, 810, 100], StructureClass::Window);
        flat.add_object([742, 640, 912, 712], ObjectClass::Bathtub)
            .add_object([850, 500, 912, 540], ObjectClass::Toilet);
        flat.add_object([870, 560, 912, 616], ObjectClass::Sink);
        flat.add_text([325, 380], living_room_name).add_text([740, 250], "BEDROOM").add_text([630, 600], "HALL");
        flat
    }

    /// A wall is black, and every other class is white.
    pub fn add_structure(&mut self, bounds: BoundsCm, class: StructureClass) -> &mut Self {
        fill_bounds(&mut self.structure, bounds, class);
        self.set_ink(bounds, f32::from(class == StructureClass::Wall))
    }

    pub fn add_floor(&mut self, bounds: BoundsCm, zone: ZoneClass) -> &mut Self {
        fill_bounds(&mut self.zones, bounds, zone);
        self.add_structure(bounds, StructureClass::Floor)
    }

    pub fn set_ink(&mut self, bounds: BoundsCm, ink: f32) -> &mut Self {
        fill_bounds(&mut self.ink, bounds, ink);
        self
    }

    pub fn add_object(&mut self, bounds: BoundsCm, class: ObjectClass) -> &mut Self {
        self.add_ambiguous_object(bounds, [class; 2])
    }

    /// Two different `classes` get probabilities of about 0.55 and 0.45.
    pub fn add_ambiguous_object(&mut self, bounds: BoundsCm, classes: [ObjectClass; 2]) -> &mut Self {
        fill_bounds(&mut self.objects, bounds, classes);
        self
    }

    pub fn add_text(&mut self, center_cm: [i32; 2], text: &str) -> &mut Self {
        let center = DVec2::from(center_cm.map(|length| f64::from(length / CM_PER_PIXEL)));
        self.texts.push(TextLine { text: text.to_owned(), center });
        self
    }

    pub fn remove_text(&mut self, text: &str) -> &mut Self {
        self.texts.retain(|line| line.text != text);
        self
    }

    pub fn trace_plan(&self) -> ParsedPlan {
        let structure = encode_planes(&self.structure, &STRUCTURE_CLASSES, 1, get_certain_logit);
        let mut contents = encode_planes(&self.objects, &OBJECT_CLASSES, 2, |[best, runner_up], class| {
            get_certain_logit(best, class).max(get_certain_logit(runner_up, class) - 0.2)
        });
        contents.extend(encode_planes(&self.zones, &ZONE_CLASSES, 2, get_certain_logit));
        let segmentation = Segmentation::from_logits(self.ink.clone(), &structure, &contents);
        trace_segmentation(segmentation, &self.texts, f64::from(100 / CM_PER_PIXEL)).unwrap()
    }
}
