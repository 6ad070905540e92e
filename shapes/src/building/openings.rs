//! Door frames with their leaves, and windows with their glass.

use alcove_geometry::plan::{DoorLeaf, OpeningShape, faces::ARCHITRAVE_WIDTH_MM};
use alcove_scene::{Color, Home, Material, OpeningKind, SurfaceFinish};
use glam::DVec2;

use super::{BuildingPart, JOINERY, PartRole};

const GLASS: SurfaceFinish = SurfaceFinish::new(Material::Glass, 0xaecddc);
const SASH: SurfaceFinish = SurfaceFinish::new(Material::Paint, 0x4a4843);
const FRONT_DOOR: SurfaceFinish = SurfaceFinish::new(Material::Wood, 0x9a6b43);
const BRASS: SurfaceFinish = SurfaceFinish::new(Material::Metal, 0xc9a35f);
const LEAF_THICKNESS: f64 = 40.0;
const LINING_THICKNESS_MM: f64 = 16.0;
const SASH_WIDTH: f64 = 42.0;
const MAX_PANE_WIDTH_MM: f64 = 850.0;
const OPEN_DEGREES: f64 = 86.0;

/// Appends an opening's parts to `parts`. Each is hidden when its wall is cut below it.
struct OpeningBuilder<'a> {
    opening: &'a OpeningShape,
    /// The door paints of the rooms on the wall's left and on its right.
    paints: [Option<Color>; 2],
    parts: &'a mut Vec<BuildingPart>,
}

pub(super) fn add_opening(home: &Home, opening: &OpeningShape, parts: &mut Vec<BuildingPart>) {
    let paints = opening.rooms.each_ref().map(|id| home.rooms.get(id.as_ref()?)?.finishes.door_color);
    let mut builder = OpeningBuilder { opening, paints, parts };
    let (indoors, glazed) = (opening.get_indoor_sides(home), opening.is_glazed(home));
    let heights = [opening.sill, opening.top].map(f64::from);
    if opening.sill > 0 {
        builder.add_sill(indoors);
    }
    match opening.kind {
        OpeningKind::Opening => {}
        OpeningKind::Window => builder.add_glazing(opening.ends, heights),
        OpeningKind::SlidingDoor => {
            builder.add_frame();
            // Both panels are drawn on one half, which leaves the other open.
            for (track, slid) in [(-22.0, 0.0), (22.0, 0.06)] {
                let line = [slid, slid + 0.5].map(|fraction| opening.ends[0].lerp(opening.ends[1], fraction));
                let line = line.map(|end| end + opening.get_normal() * track);
                builder.add_panel(line, opening.get_normal(), heights, glazed, JOINERY);
            }
        }
        OpeningKind::Door | OpeningKind::DoubleDoor => {
            builder.add_frame();
            opening.leaves.iter().for_each(|leaf| builder.add_leaf(leaf, glazed));
        }
    }
}

/// A door that is drawn closed also blocks first-person movement.
pub fn is_drawn_closed(opening: &OpeningShape) -> bool {
    opening.entrance || opening.rooms.iter().any(Option::is_none)
}

impl OpeningBuilder<'_> {
    fn add_bar(&mut self, line: [DVec2; 2], thickness: f64, heights: [f64; 2], finish: SurfaceFinish) {
        let mut part = BuildingPart::new(&self.opening.id, PartRole::Joinery(self.opening.wall.clone()), heights[0]);
        part.add_bar(line, thickness, heights, finish);
        self.parts.push(part);
    }

    /// Adds a bar whose halves have the paints of the two rooms, or else `finish`. `rightward` is the unit normal of the
    /// half that belongs to the room on the wall's right.
    fn add_painted_bar(
        &mut self,
        line: [DVec2; 2],
        rightward: DVec2,
        thickness: f64,
        heights: [f64; 2],
        finish: SurfaceFinish,
    ) {
        let [left, right] = self.paints.map(|paint| paint.map_or(finish, |color| SurfaceFinish { color, ..JOINERY }));
        if left == right {
            return self.add_bar(line, thickness, heights, left);
        }
        for (side, finish) in [(-1.0, left), (1.0, right)] {
            self.add_bar(line.map(|end| end + rightward * side * thickness / 4.0), thickness / 2.0, heights, finish);
        }
    }

    fn add_sill(&mut self, indoors: [bool; 2]) {
        let opening = self.opening;
        let [left, right] = indoors.map(|indoors| if indoors { 24.0 } else { 14.0 });
        let line = extend_segment(opening.ends, 20.0).map(|end| end + opening.get_normal() * (right - left) / 2.0);
        let height = f64::from(opening.sill);
        self.add_bar(line, opening.thickness + left + right, [height - 16.0, height + 12.0], JOINERY);
    }

    fn add_frame(&mut self) {
        let opening = self.opening;
        let ([start, end], top) = (opening.ends, f64::from(opening.top));
        let (direction, depth) = ((end - start).normalize_or_zero(), opening.thickness + 36.0);
        for (jamb, inward) in [(start, direction), (end, -direction)] {
            let line = [jamb - inward * ARCHITRAVE_WIDTH_MM, jamb + inward * LINING_THICKNESS_MM];
            self.add_painted_bar(
                line,
                opening.get_normal(),
                depth,
                [opening.sill.into(), top - LINING_THICKNESS_MM],
                JOINERY,
            );
        }
        self.add_painted_bar(
            extend_segment(opening.ends, ARCHITRAVE_WIDTH_MM),
            opening.get_normal(),
            depth,
            [top - LINING_THICKNESS_MM, top + ARCHITRAVE_WIDTH_MM],
            JOINERY,
        );
    }

    fn add_glazing(&mut self, [start, end]: [DVec2; 2], [bottom, top]: [f64; 2]) {
        let (direction, width) = ((end - start).normalize_or_zero(), start.distance(end));
        self.add_bar([start, end], 60.0, [bottom, bottom + SASH_WIDTH], SASH);
        self.add_bar([start, end], 60.0, [top - SASH_WIDTH, top], SASH);
        let between = [bottom + SASH_WIDTH, top - SASH_WIDTH];
        let panes = (width / MAX_PANE_WIDTH_MM).ceil().max(1.0) as u32;
        for index in 0..=panes {
            let from = start + direction * (width - SASH_WIDTH) * f64::from(index) / f64::from(panes);
            self.add_bar([from, from + direction * SASH_WIDTH], 60.0, between, SASH);
        }
        if top - bottom > 1250.0 {
            self.add_bar(extend_segment([start, end], -SASH_WIDTH), 40.0, [top - 440.0, top - 412.0], SASH);
        }
        self.add_bar(extend_segment([start, end], -SASH_WIDTH), 6.0, between, GLASS);
    }

    fn add_panel(
        &mut self,
        line: [DVec2; 2],
        rightward: DVec2,
        [bottom, top]: [f64; 2],
        glazed: bool,
        finish: SurfaceFinish,
    ) {
        let heights = [bottom + 8.0, top - LINING_THICKNESS_MM - 3.0];
        if glazed {
            self.add_glazing(line, heights)
        } else {
            self.add_painted_bar(line, rightward, LEAF_THICKNESS, heights, finish)
        }
    }

    fn add_leaf(&mut self, leaf: &DoorLeaf, glazed: bool) {
        let opening = self.opening;
        let [shut, open] = [leaf.closed, leaf.open].map(|tip| (tip - leaf.hinge).normalize_or_zero());
        let (sin, cos) = if is_drawn_closed(opening) { 0.0 } else { OPEN_DEGREES.to_radians() }.sin_cos();
        let (along, through) = (shut * cos + open * sin, shut * sin - open * cos);
        let hinge = leaf.hinge + shut * LINING_THICKNESS_MM + through * LEAF_THICKNESS / 2.0;
        let tip = hinge
            + along * (leaf.hinge.distance(leaf.closed) - 2.0 * LINING_THICKNESS_MM / opening.leaves.len() as f64);
        let (sill, finish) = (f64::from(opening.sill), if is_drawn_closed(opening) { FRONT_DOOR } else { JOINERY });
        // `through` points away from the room that the leaf opens into.
        let rightward = -through * open.dot(opening.get_normal()).signum();
        self.add_panel([hinge, tip], rightward, [sill, opening.top.into()], glazed, finish);

        let (spindle, height) = (tip - along * if glazed { 22.0 } else { 65.0 }, sill + 1020.0);
        self.add_bar([spindle - through * 62.0, spindle + through * 62.0], 18.0, [height, height + 18.0], BRASS);
        for side in [-56.0, 56.0] {
            let root = spindle + through * side;
            self.add_bar([root, root - along * 120.0], 12.0, [height, height + 18.0], BRASS);
        }
    }
}

fn extend_segment([start, end]: [DVec2; 2], by: f64) -> [DVec2; 2] {
    let extra = (end - start).normalize_or_zero() * by;
    [start - extra, end + extra]
}
