//! Input of the 3D view.

use std::{
    f64::consts::{FRAC_PI_2, FRAC_PI_4},
    sync::Arc,
};

use alcove_geometry::{Plan, primitives::footprint::compute_footprint};
use alcove_scene::{Color, Home, Id, Item};
use alcove_shapes::building;
use glam::{DVec2, DVec3};

/// Reason for highlighting a record.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HighlightKind {
    Selected,
    Hover,
    /// Proposed by an agent.
    Agent,
    /// Just changed by an agent.
    Pulse,
    Conflict,
    /// Removed by a proposal.
    Removed,
    /// A previewed product.
    Preview,
}

impl HighlightKind {
    pub fn get_color(self) -> Color {
        Color(match self {
            Self::Selected => 0xf0a070,
            Self::Hover | Self::Preview => 0xfffaf0,
            Self::Agent | Self::Pulse => 0x7c68ea,
            Self::Conflict | Self::Removed => 0xd8382c,
        })
    }

    /// Blend factor between the surface color and the tint.
    pub fn get_blend_factor(self) -> f32 {
        match self {
            Self::Hover | Self::Preview => 0.1,
            Self::Selected | Self::Pulse => 0.2,
            Self::Conflict => 0.28,
            Self::Agent | Self::Removed => 0.5,
        }
    }
}

/// A previewed or proposed item that is not in the home.
#[derive(Clone, Debug, PartialEq)]
pub struct PreviewItem {
    pub item: Item,
    pub tint: HighlightKind,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Scene {
    pub home: Arc<Home>,
    pub plan: Arc<Plan>,
    pub level: Id,
    /// Dragged items. They override the home's items without animation.
    pub moved: Vec<(Id, Item)>,
    pub ghosts: Vec<PreviewItem>,
    pub highlights: Vec<(Id, HighlightKind)>,
    pub hidden: Vec<Id>,
    /// Two homes with their plans, for the left and the right of a slider.
    pub compare: Option<[(Arc<Home>, Arc<Plan>); 2]>,
    pub dark: bool,
}

impl Scene {
    pub fn new(home: Arc<Home>, plan: Arc<Plan>, level: Id) -> Self {
        let (moved, ghosts, highlights, hidden) = Default::default();
        Self { home, plan, level, moved, ghosts, highlights, hidden, compare: None, dark: false }
    }

    /// What one `side` of the slider shows. Without a slider that is everything on the left, and `None` on the right.
    pub fn to_side(&self, side: usize) -> Option<Self> {
        let Some(homes) = &self.compare else { return (side == 0).then(|| self.clone()) };
        let (home, plan) = homes[side].clone();
        Some(Self { dark: self.dark, ..Self::new(home, plan, self.level.clone()) })
    }

    /// Items on the current level, with dragged poses applied.
    pub fn iter_visible_items(&self) -> impl Iterator<Item = (&Id, &Item)> {
        let resting = self.home.items.iter().filter(|(id, _)| !self.is_moved(id));
        let all = resting.chain(self.moved.iter().map(|(id, item)| (id, item)));
        all.filter(|(id, item)| item.level == self.level && !self.hidden.contains(id))
    }

    /// The last highlight for `id` wins.
    pub fn get_tint(&self, id: &Id) -> Option<HighlightKind> {
        self.highlights.iter().rfind(|(other, _)| other == id).map(|(_, tint)| *tint)
    }

    pub fn is_moved(&self, id: &Id) -> bool {
        self.moved.iter().any(|(moved, _)| moved == id)
    }

    /// Rotation of the walls from the plan's axes, in radians clockwise, within ±45°.
    pub fn compute_wall_rotation(&self) -> f64 {
        (building::find_dominant_direction(&self.plan, &self.level).to_angle() + FRAC_PI_4).rem_euclid(FRAC_PI_2)
            - FRAC_PI_4
    }

    /// Points to frame for the current level and those below it.
    pub fn collect_level_points(&self) -> Vec<DVec3> {
        let elevation = |level: &str| self.home.levels.get(level).map_or(0.0, |level| f64::from(level.elevation));
        let walls = self.plan.walls.iter().map(|wall| (wall, elevation(&wall.level) - elevation(&self.level)));
        let walls = walls.filter(|(wall, floor)| wall.level == self.level || *floor < 0.0);
        let walls = walls
            .flat_map(|(wall, floor)| extrude_ring(wall.faces.concat(), floor - 200.0, floor + f64::from(wall.height)));
        let points: Vec<_> =
            walls.chain(self.iter_visible_items().flat_map(|(_, item)| list_item_corners(item))).collect();
        if points.is_empty() {
            extrude_ring(vec![DVec2::ZERO, DVec2::new(8000.0, 6000.0)], 0.0, 2500.0)
        } else {
            points
        }
    }

    /// Points to frame for one item, room, opening or wall.
    pub fn collect_record_points(&self, id: &str) -> Option<Vec<DVec3>> {
        let room = || self.plan.get_room(id).map(|room| extrude_ring(room.outer.clone(), 0.0, room.ceiling.into()));
        let opening =
            || self.plan.get_opening(id).map(|opening| extrude_ring(opening.ends.into(), 0.0, opening.top.into()));
        let wall = || self.plan.get_wall(id).map(|wall| extrude_ring(wall.line.into(), 0.0, wall.height.into()));
        self.home.items.get(id).map(list_item_corners).or_else(room).or_else(opening).or_else(wall)
    }
}

fn list_item_corners(item: &Item) -> Vec<DVec3> {
    extrude_ring(compute_footprint(item), item.bottom.into(), item.get_top().into())
}

fn extrude_ring(ring: Vec<DVec2>, bottom: f64, top: f64) -> Vec<DVec3> {
    ring.into_iter().flat_map(|point| [point.extend(bottom), point.extend(top)]).collect()
}
