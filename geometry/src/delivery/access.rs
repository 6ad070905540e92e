//! The route segments outside the home: the building's lift and stairs.

use alcove_scene::{Lift, Stairwell};
use glam::DVec2;

use super::{
    DeliveryBottleneck,
    ceiling::CeilingHeightMap,
    segment::{HeightLimit, LineSegment, OverheadEdge, RouteSegment, SegmentRegion, WidthConstraint},
};

/// Thickness in mm of the wall or balustrade between two flights.
const DIVIDER_THICKNESS: f64 = 100.0;
/// Length in mm of each flight: more than any item, so that only the landing constrains it.
const FLIGHT_LENGTH: f64 = 20_000.0;
/// Distance in mm from the landing to the last waypoint.
const EXIT_DISTANCE: f64 = 4000.0;
/// Thickness in mm of the wall that holds the lift's door.
const LIFT_WALL_THICKNESS: f64 = 100.0;

fn create_polyline(points: &[(f64, f64)]) -> Vec<LineSegment> {
    points.windows(2).map(|pair| [pair[0].into(), pair[1].into()]).collect()
}

fn create_rectangle(min: (f64, f64), max: (f64, f64)) -> Vec<DVec2> {
    [min, (max.0, min.1), max, (min.0, max.1)].map(DVec2::from).into()
}

impl RouteSegment {
    pub fn from_lift(lift: &Lift) -> Self {
        let (x, y) = (f64::from(lift.cabin.width) / 2.0, f64::from(lift.cabin.depth));
        let (jamb, front) = ((f64::from(lift.door_width) / 2.0).min(x), -LIFT_WALL_THICKNESS);
        let create_side = |sign: f64| {
            create_polyline(&[(jamb * sign, front), (jamb * sign, 0.0), (x * sign, 0.0), (x * sign, y), (0.0, y)])
        };
        let (doorway, cabin) = ([DVec2::new(-jamb, 0.0), DVec2::new(jamb, 0.0)], create_rectangle((-x, 0.0), (x, y)));
        let [door, turn, ceiling] =
            ["the lift's door", "the lift's cabin", "the lift's ceiling"].map(DeliveryBottleneck::from_name);
        let (door_height, cabin_height) = (f64::from(lift.door_height), f64::from(lift.cabin.height));
        Self {
            walls: [create_side(1.0), create_side(-1.0)].concat(),
            overheads: vec![OverheadEdge { line: doorway, height: door_height }],
            ceiling: CeilingHeightMap::new(cabin_height, []),
            gates: vec![WidthConstraint::new(door.clone(), doorway)],
            height_limits: vec![HeightLimit::new(door, door_height), HeightLimit::new(ceiling.clone(), cabin_height)],
            areas: vec![SegmentRegion { outline: cabin.clone(), turn, ceiling }],
            waypoints: vec![DVec2::new(0.0, front), DVec2::new(0.0, y / 2.0)],
            entry_direction: Some(DVec2::Y),
            goal: cabin,
            threshold: Some(doorway),
            ..Self::default()
        }
    }

    /// Two parallel flights and the landing between them. A load may not cross the handrail.
    pub fn from_stairwell(stairs: &Stairwell) -> Self {
        let (width, landing, inner) = (f64::from(stairs.width), f64::from(stairs.landing), DIVIDER_THICKNESS / 2.0);
        let (outer, middle, far) = (inner + width, inner + width / 2.0, -FLIGHT_LENGTH);
        let [flight, turn, ceiling] =
            ["the building's stairs", "the landing of the building's stairs", "the headroom of the building's stairs"]
                .map(DeliveryBottleneck::from_name);
        let waypoints = [
            (-middle, -DIVIDER_THICKNESS),
            (-middle, landing / 2.0),
            (middle, landing / 2.0),
            (middle, -EXIT_DISTANCE),
        ];
        Self {
            walls: [
                create_polyline(&[(-outer, far), (-outer, landing), (outer, landing), (outer, far)]),
                create_polyline(&[(-inner, far), (-inner, 0.0), (inner, 0.0), (inner, far)]),
            ]
            .concat(),
            ceiling: CeilingHeightMap::new(stairs.headroom.into(), []),
            gates: vec![
                WidthConstraint::new(flight, [DVec2::new(-outer, 0.0), DVec2::new(-inner, 0.0)]),
                WidthConstraint::new(turn.clone(), [DVec2::ZERO, DVec2::new(0.0, landing)]),
            ],
            height_limits: vec![HeightLimit::new(ceiling.clone(), stairs.headroom.into())],
            areas: vec![SegmentRegion { outline: create_rectangle((-outer, far), (outer, landing)), turn, ceiling }],
            waypoints: waypoints.map(DVec2::from).into(),
            entry_direction: Some(DVec2::Y),
            goal: create_rectangle((inner, far), (outer, 0.0)),
            threshold: Some([DVec2::new(inner, 0.0), DVec2::new(outer, 0.0)]),
            ..Self::default()
        }
    }
}
