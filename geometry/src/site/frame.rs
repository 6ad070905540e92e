//! The home's bounding rectangle, from which the site is measured.

use alcove_scene::{Home, WallKind};
use glam::DVec2;

use crate::{Plan, primitives::polygon::Bounds};

/// Assumed for a home without walls.
const EMPTY_HOME_SIZE_MM: DVec2 = DVec2::new(8000.0, 6000.0);

/// A rectangle along the home's longest wall. Its local y is `axis.perp()`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SiteFrame {
    pub center: DVec2,
    pub axis: DVec2,
    pub half_size: DVec2,
}

impl SiteFrame {
    /// Around the walls and railings of every level.
    pub fn from_building(plan: &Plan) -> Self {
        Self::from_walls(plan, false)
    }

    /// Also around the garden.
    pub fn from_plot(plan: &Plan) -> Self {
        Self::from_walls(plan, true)
    }

    fn from_walls(plan: &Plan, includes_dividers: bool) -> Self {
        let walls = || plan.walls.iter().filter(|wall| includes_dividers || wall.kind != WallKind::Divider);
        let lines = walls().filter(|wall| wall.kind == WallKind::Solid).map(|wall| wall.line[1] - wall.line[0]);
        let longest = lines.max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
        let axis = longest.and_then(DVec2::try_normalize).unwrap_or(DVec2::X);
        let points = walls().flat_map(|wall| wall.faces.into_iter().flatten());
        let mut bounds = Bounds::from_points(points.map(|point| DVec2::new(point.dot(axis), point.dot(axis.perp()))));
        if bounds.is_empty() {
            bounds = Bounds { min: DVec2::ZERO, max: EMPTY_HOME_SIZE_MM };
        }
        Self { center: axis.rotate(bounds.get_center()), axis, half_size: bounds.get_size() / 2.0 }
    }

    pub fn to_plan(&self, local: DVec2) -> DVec2 {
        self.center + self.axis.rotate(local)
    }

    pub fn to_local(&self, point: DVec2) -> DVec2 {
        DVec2::new((point - self.center).dot(self.axis), (point - self.center).dot(self.axis.perp()))
    }

    /// The same rectangle, turned so that its local y is the side's normal nearest to `direction`.
    pub fn to_facing(self, direction: DVec2) -> Self {
        let turn = |frame: &Self| {
            Some(Self { axis: frame.axis.perp(), half_size: DVec2::new(frame.half_size.y, frame.half_size.x), ..self })
        };
        let frames = std::iter::successors(Some(self), turn).take(4);
        frames.max_by(|a, b| a.axis.perp().dot(direction).total_cmp(&b.axis.perp().dot(direction))).unwrap_or(self)
    }

    /// The point `distance` outside the side at +y, and `offset` from its middle.
    pub fn get_point_outside(&self, offset: f64, distance: f64) -> DVec2 {
        self.to_plan(DVec2::new(offset, self.half_size.y + distance))
    }

    /// The rectangle's nearest point to `point`, which is `point` itself if it is inside.
    pub fn find_closest_point(&self, point: DVec2) -> DVec2 {
        self.to_plan(self.to_local(point).clamp(-self.half_size, self.half_size))
    }

    /// Its corners, `margin` further out on each side.
    pub fn to_ring(&self, margin: f64) -> [DVec2; 4] {
        [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)]
            .map(|sign| self.to_plan((self.half_size + margin) * DVec2::from(sign)))
    }

    /// The unit vector on the plan for `bearing`, in degrees clockwise from the north of `home`.
    pub fn get_bearing_direction(home: &Home, bearing: f64) -> DVec2 {
        DVec2::from_angle((home.settings.north + bearing - 90.0).to_radians())
    }
}
