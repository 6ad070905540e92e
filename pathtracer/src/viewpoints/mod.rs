//! Chooses cameras: a room's best viewpoints, a view from or toward something, a panorama's center and the dollhouse.

mod composition;
mod survey;

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4};

use alcove_geometry::{Plan, layout::kitchen_run::fit_kitchens, plan::RoomShape, primitives::polygon::Bounds};
use alcove_scene::{Home, Id, Point, RoomType, Viewpoint, round_to_mm};
use alcove_shapes::building::find_dominant_direction;
use composition::Outlook;
use glam::{DVec2, DVec3};
use rayon::prelude::*;
use survey::{COLUMN_COUNT, Survey};

pub const CAMERA_HEIGHT_MM: f64 = 1200.0;
/// In a bathroom under this area, in mm², the fixtures are so near that they need a lower camera to be in the frame.
const MAX_SMALL_BATHROOM_AREA: f64 = 7e6;
const SMALL_BATHROOM_HEIGHT_MM: f64 = 1000.0;
const MAX_TURN_DEGREES: f64 = 65.0;
const PANORAMA_HEIGHT_MM: f64 = 1400.0;
/// The horizontal field of view in a large room and in a small one, with those rooms' areas in mm².
const FOV_DEGREES: [f64; 2] = [76.0, 96.0];
const FOV_AREAS: [f64; 2] = [24e6, 5e6];
/// The lenses to choose from, as fractions of that field of view.
const FOV_FRACTIONS: [f64; 3] = [1.0, 0.9, 0.8];
/// A longer lens keeps a hall's near walls and door leaves out of the frame.
const HALL_FOV_FRACTIONS: [f64; 3] = [0.9, 0.77, 0.64];
/// From the lens to anything at its height.
const LENS_CLEARANCE_MM: f64 = 140.0;
/// The camera stands over nothing taller than this, unless the room has no other position.
const MAX_STRADDLED_HEIGHT_MM: f64 = 300.0;
const MAX_GRID_SIDE: f64 = 13.0;
const MIN_GRID_STEP_MM: f64 = 280.0;
const WALL_MARGIN_MM: f64 = 190.0;
/// Two viewpoints are distinct if their directions or their positions differ by this much.
const DISTINCT_DEGREES: f64 = 55.0;
const DISTINCT_DISTANCE_MM: f64 = 2500.0;
const DOLLHOUSE_FOV_DEGREES: f64 = 42.0;
const DOLLHOUSE_PITCH_DEGREES: f64 = 44.0;
const DOLLHOUSE_YAW_DEGREES: f64 = 25.0;

/// What a picture of a room must satisfy. Positions are plan millimeters, with z up from the floor.
#[derive(Clone, Debug, Default)]
pub struct ViewConstraints {
    /// It moves to the nearest free position if it is inside something.
    pub position: Option<DVec3>,
    /// The point at the center of the picture.
    pub target: Option<DVec3>,
    pub target_item: Option<Id>,
    /// The direction on the plan, if there is no `target`.
    pub direction: Option<DVec2>,
    /// If there is no `direction` either, the camera turns at most `MAX_TURN_DEGREES` from this unit vector.
    pub approximate_direction: Option<DVec2>,
}

/// A possible picture.
#[derive(Clone, Copy)]
struct ScoredFrame {
    score: f64,
    position: DVec3,
    direction: DVec2,
    pitch: f64,
    fov: f64,
}

fn to_yaw_degrees(direction: DVec2) -> f64 {
    (direction.perp().to_angle().to_degrees().rem_euclid(360.0) * 100.0).round() / 100.0
}

/// Up to `count` distinct viewpoints of `room`, the best first. There is always at least one.
pub fn find_viewpoints(
    home: &Home,
    plan: &Plan,
    room: &RoomShape,
    constraints: &ViewConstraints,
    count: usize,
) -> Vec<Viewpoint> {
    let fitted = fit_kitchens(home, plan);
    let survey = Survey::new(&fitted, plan, room);
    let smallness = ((room.area - FOV_AREAS[0]) / (FOV_AREAS[1] - FOV_AREAS[0])).clamp(0.0, 1.0);
    let fov = (FOV_DEGREES[0] + (FOV_DEGREES[1] - FOV_DEGREES[0]) * smallness).round();
    let fov_fractions = if survey.is_hall() { HALL_FOV_FRACTIONS } else { FOV_FRACTIONS };
    let target_index = survey.items.iter().position(|(id, _)| Some(*id) == constraints.target_item.as_ref());
    let is_small_bathroom = survey.purpose == RoomType::Bathroom && room.area < MAX_SMALL_BATHROOM_AREA;
    let height = if is_small_bathroom { SMALL_BATHROOM_HEIGHT_MM } else { CAMERA_HEIGHT_MM };
    let positions = match constraints.position {
        Some(position) => vec![move_into_free_space(&survey, position)],
        None => list_positions(&survey, height, &list_doorways(plan, room)),
    };
    let score_position = |position: &DVec3| {
        let (at, outlook) = (position.truncate(), Outlook::new(&survey, position.truncate(), position.z, target_index));
        let to_target = constraints.target.map(|target| target - *position);
        let Some(direction) = to_target.and_then(|offset| offset.truncate().try_normalize()).or(constraints.direction)
        else {
            let score_lenses = |column| {
                let direction = Outlook::get_direction(&survey, column);
                fov_fractions.map(|fraction| (fov * fraction).round()).map(|fov| ScoredFrame {
                    score: outlook.score_frame(column, fov),
                    position: *position,
                    direction,
                    pitch: 0.0,
                    fov,
                })
            };
            let is_allowed = |column: &usize| {
                let cosine =
                    constraints.approximate_direction.map(|it| it.dot(Outlook::get_direction(&survey, *column)));
                cosine.is_none_or(|cosine| cosine >= MAX_TURN_DEGREES.to_radians().cos())
            };
            return (0..COLUMN_COUNT).step_by(2).filter(is_allowed).flat_map(score_lenses).collect();
        };
        let (column, range) =
            (outlook.find_column(direction), constraints.target.map_or(0.0, |it| it.truncate().distance(at)));
        let is_hidden = outlook.measure_sight(column) < range - 500.0;
        // The camera stays level, so that verticals are upright, unless the target would then be out of the frame.
        let depression = to_target.map_or(0.0, |offset| (-offset.z).atan2(range).to_degrees());
        let pitch = depression - depression.clamp(-fov * 0.22, fov * 0.22);
        let score = outlook.score_frame(column, fov) - 10.0 * f64::from(is_hidden) - pitch.abs() / 10.0;
        vec![ScoredFrame { score, position: *position, direction, pitch: pitch.round(), fov }]
    };
    let mut frames: Vec<ScoredFrame> = positions.par_iter().flat_map_iter(score_position).collect();
    frames.sort_by(|a, b| b.score.total_cmp(&a.score));
    let mut chosen: Vec<ScoredFrame> = Vec::new();
    for frame in frames {
        let is_distinct = |other: &ScoredFrame| {
            frame.direction.dot(other.direction) < DISTINCT_DEGREES.to_radians().cos()
                || frame.position.distance(other.position) > DISTINCT_DISTANCE_MM
        };
        if chosen.len() < count.max(1) && chosen.iter().all(is_distinct) {
            chosen.push(frame);
        }
    }
    let create_viewpoint = |ScoredFrame { position, direction, pitch, fov, .. }| Viewpoint {
        level: room.level.clone(),
        at: Point::from(position.truncate()),
        height: round_to_mm(position.z),
        yaw: to_yaw_degrees(direction),
        pitch,
        fov,
        dollhouse: false,
    };
    chosen.into_iter().map(create_viewpoint).collect()
}

/// The position in `room` with the least in the foreground, facing the best picture from there.
pub fn find_panorama_viewpoint(home: &Home, plan: &Plan, room: &RoomShape) -> Viewpoint {
    let fitted = fit_kitchens(home, plan);
    let survey = Survey::new(&fitted, plan, room);
    let compute_cost = |position: &DVec3| {
        let looming = Outlook::new(&survey, position.truncate(), position.z, None).measure_looming();
        (looming + position.truncate().distance(room.center) / 100_000.0, *position)
    };
    let costs: Vec<_> = list_positions(&survey, PANORAMA_HEIGHT_MM, &[]).par_iter().map(compute_cost).collect();
    let position = costs.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, position)| position);
    find_viewpoints(home, plan, room, &ViewConstraints { position, ..ViewConstraints::default() }, 1).remove(0)
}

/// A view of all of `level` from above, in a picture whose width over its height is `aspect_ratio`.
pub fn find_dollhouse_viewpoint(home: &Home, plan: &Plan, level: &Id, aspect_ratio: f64) -> Viewpoint {
    let walls = plan.walls.iter().filter(|wall| wall.level == *level);
    let corners = walls.flat_map(|wall| {
        wall.faces.concat().into_iter().flat_map(|at| [at.extend(0.0), at.extend(wall.height.into())])
    });
    let items = home.items.values().filter(|item| item.level == *level);
    let mut points: Vec<_> = corners.chain(items.map(|item| item.at.to_vec2().extend(item.get_top().into()))).collect();
    if points.is_empty() {
        points.push(DVec3::ZERO);
    }
    let wall_angle = (find_dominant_direction(plan, level).to_angle() + FRAC_PI_4).rem_euclid(FRAC_PI_2) - FRAC_PI_4;
    let fit_camera = |yaw_degrees: f64| {
        let right = DVec2::from_angle(wall_angle + yaw_degrees.to_radians());
        let (down, level) = DOLLHOUSE_PITCH_DEGREES.to_radians().sin_cos();
        let (forward, up) = ((-right.perp() * level).extend(-down), (-right.perp() * down).extend(level));
        let half_width = (DOLLHOUSE_FOV_DEGREES.to_radians() / 2.0).tan() * 0.94;
        // Along each screen axis, the two planes of the frustum that touch the points meet at the eye.
        let fit_axis = |axis: DVec3, slope: f64| {
            let find_extent = |side: f64| {
                points.iter().map(|at| side * at.dot(axis) - slope * at.dot(forward)).fold(f64::MIN, f64::max)
            };
            let (positive, negative) = (find_extent(1.0), find_extent(-1.0));
            (axis * (positive - negative) / 2.0, (positive + negative) / (2.0 * slope))
        };
        let (horizontal, vertical) = (fit_axis(right.extend(0.0), half_width), fit_axis(up, half_width / aspect_ratio));
        let eye = horizontal.0 + vertical.0 - forward * horizontal.1.max(vertical.1);
        (eye - forward * (4000.0 - eye.z).max(0.0) / down, -right.perp())
    };
    let cameras = [DOLLHOUSE_YAW_DEGREES, DOLLHOUSE_YAW_DEGREES - 90.0].map(fit_camera);
    // The view from the side of the plan is used only if it is clearly closer.
    let (eye, direction) = cameras[usize::from(cameras[1].0.z < 0.85 * cameras[0].0.z)];
    Viewpoint {
        level: level.clone(),
        at: Point::from(eye.truncate()),
        height: round_to_mm(eye.z),
        yaw: to_yaw_degrees(direction),
        pitch: DOLLHOUSE_PITCH_DEGREES,
        fov: DOLLHOUSE_FOV_DEGREES,
        dollhouse: true,
    }
}

/// Points in the thresholds of `room`, from which a photographer sees most of a small room.
fn list_doorways(plan: &Plan, room: &RoomShape) -> Vec<DVec2> {
    let doors = plan.iter_room_openings(&room.id).filter(|opening| opening.kind.is_passable());
    let faces = doors.flat_map(|door| {
        [-1.0, 1.0].map(|side| door.get_center() + door.get_normal() * side * (door.thickness / 2.0 + 30.0))
    });
    faces.filter(|at| room.contains(*at)).collect()
}

/// A grid over the room, in the frame of its longest wall.
fn list_grid_points(room: &RoomShape) -> Vec<DVec2> {
    let axis = room.get_main_axis();
    let bounds = Bounds::from_points(room.outer.iter().map(|at| DVec2::new(at.dot(axis), at.dot(axis.perp()))));
    let span = (bounds.get_size() - 2.0 * WALL_MARGIN_MM).max(DVec2::ZERO);
    let steps = (span / MIN_GRID_STEP_MM).round().clamp(DVec2::ONE, DVec2::splat(MAX_GRID_SIDE - 1.0));
    let cells = (0..=steps.y as u32)
        .flat_map(|row| (0..=steps.x as u32).map(move |column| DVec2::new(column.into(), row.into())));
    let points = cells.map(|cell| axis.rotate(bounds.get_center() + (cell / steps - 0.5) * span));
    points.filter(|at| room.contains(*at)).chain([room.center]).collect()
}

fn is_lens_free(survey: &Survey, position: DVec3) -> bool {
    survey.measure_clearance(position.truncate(), [position.z - 100.0, position.z + 100.0]) >= LENS_CLEARANCE_MM
        && survey.room.get_ceiling_height(position.truncate()) >= position.z + LENS_CLEARANCE_MM
}

/// The positions at `height` where a tripod can stand, or failing that where the lens is free. Never empty.
fn list_positions(survey: &Survey, height: f64, extra_points: &[DVec2]) -> Vec<DVec3> {
    let height = height.min(f64::from(survey.room.ceiling) - 2.0 * LENS_CLEARANCE_MM);
    let points = list_grid_points(survey.room).into_iter().chain(extra_points.iter().copied());
    let free: Vec<_> = points.map(|at| at.extend(height)).filter(|position| is_lens_free(survey, *position)).collect();
    let is_on_floor =
        |position: &DVec3| survey.measure_clearance(position.truncate(), [MAX_STRADDLED_HEIGHT_MM, height]) > 0.0;
    let standing: Vec<_> = free.iter().copied().filter(is_on_floor).collect();
    [standing, free]
        .into_iter()
        .find(|list| !list.is_empty())
        .unwrap_or_else(|| vec![survey.room.center.extend(height)])
}

fn move_into_free_space(survey: &Survey, position: DVec3) -> DVec3 {
    let candidates =
        [position].into_iter().chain(list_grid_points(survey.room).into_iter().map(|at| at.extend(position.z)));
    let free = candidates.filter(|candidate| is_lens_free(survey, *candidate));
    free.min_by(|a, b| a.distance(position).total_cmp(&b.distance(position))).unwrap_or(position)
}
