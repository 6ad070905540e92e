//! Creates furniture, fixtures and columns from their footprints.

use alcove_geometry::{
    Plan,
    primitives::{
        footprint::compute_local_footprint,
        polygon::{Bounds, compute_signed_area, find_closest_on_segment, iter_edges},
    },
    walls::limits,
};
use alcove_scene::{Home, Id, Item, Kind, Point, ShapeForm, Size, WallKind, normalize_angle, round_to_mm};
use glam::DVec2;

use super::{
    OutlineFixture, OutlineItem,
    import::{convert_height, normalize_name, validate_requested_id},
    level_geometry::UnitScale,
};

/// A footprint has a standard form if their outlines are within this distance.
const FORM_TOLERANCE_MM: f64 = 3.0;
/// Walls beyond this distance do not affect a fixture's direction.
const MAX_WALL_DISTANCE_MM: f64 = 600.0;
/// Costs of a fixture's direction, relative to 1 mm of gap behind it: per mm of missing space in front, and per unit
/// of log aspect ratio against its kind's default.
const FRONT_CLEARANCE_WEIGHT: f64 = 0.3;
const ASPECT_RATIO_WEIGHT: f64 = 900.0;

pub(super) fn add_item(home: &mut Home, source: &OutlineItem, level: &Id, scale: UnitScale) {
    let ring = scale.convert_ring(&source.polygon);
    if ring.len() < 3 {
        return;
    }
    let kind = Kind::from_name(&source.kind).unwrap_or(Kind::Other);
    let width_direction = match (source.angle, &ring[..]) {
        (Some(angle), _) => DVec2::from_angle(angle.to_radians()),
        (None, [first, second, _, _]) => (*second - *first) * compute_signed_area(&ring).signum(),
        _ => find_longest_edge(&ring),
    };
    let mut item = create_item(kind, level, &ring, width_direction, [source.bottom, source.top]);
    let unknown_kind = Some(source.kind.replace('_', " ")).filter(|_| Kind::from_name(&source.kind).is_none());
    item.name = normalize_name(source.name.as_deref()).or(normalize_name(unknown_kind.as_deref())).unwrap_or(item.name);
    insert_item(home, source.id.as_deref(), item);
}

pub(super) fn add_fixture(
    home: &mut Home,
    plan: &Plan,
    source: &OutlineFixture,
    level: &Id,
    scale: UnitScale,
) -> Option<Id> {
    let ring = Some(scale.convert_ring(&source.polygon)).filter(|ring| ring.len() >= 3)?;
    let known = Kind::from_name(&source.kind).or(match source.kind.trim().to_lowercase().as_str() {
        "wc" => Some(Kind::Toilet),
        "stair" | "staircase" => Some(Kind::Stairs),
        "stove" => Some(Kind::Cooker),
        "elevator" | "lift" | "chimney" => Some(Kind::Shaft),
        _ => None,
    });
    let kind = known.unwrap_or(Kind::Other);
    let width_direction = source
        .angle
        .map_or_else(|| infer_fixture_direction(plan, level, kind, &ring), |it| DVec2::from_angle(it.to_radians()));
    let mut item = create_item(kind, level, &ring, width_direction, [source.bottom, source.top]);
    if known.is_none() {
        (item.name, item.locked) = (normalize_name(Some(&source.kind)).unwrap_or(item.name), true);
    }
    if matches!(kind, Kind::Column | Kind::Shaft) && source.top.is_none() {
        item.size.height = plan.find_item_room(&item).map_or(item.size.height, |room| room.ceiling);
    }
    if kind == Kind::Stairs && source.top.is_none() {
        let rise = home.get_rise_to_next_level(level).map(|rise| rise - item.bottom);
        item.size.height =
            rise.filter(|rise| (1..limits::MAX_HEIGHT_MM / 2).contains(rise)).unwrap_or(item.size.height);
    }
    Some(insert_item(home, source.id.as_deref(), item))
}

/// Adds a column for a small hole in a room polygon, unless a fixture is already there.
pub(super) fn add_column(home: &mut Home, plan: &Plan, ring: &[DVec2], level: &Id) {
    let mut item = create_item(Kind::Column, level, ring, find_longest_edge(ring), [None; 2]);
    item.size.height = plan.find_item_room(&item).map_or(item.size.height, |room| room.ceiling);
    let is_at_position = |other: &Item| other.level == *level && other.at.to_vec2().distance(item.at.to_vec2()) < 50.0;
    if !home.items.values().any(|other| other.kind.is_fixture() && is_at_position(other)) {
        home.add_item(item);
    }
}

/// Adds the kitchen runs that those of `fixtures` form which are modules.
pub(super) fn add_kitchen_modules(
    home: &mut Home,
    plan: &Plan,
    fixtures: &[OutlineFixture],
    levels: &[Id],
    scale: UnitScale,
) {
    let modules = fixtures.iter().filter(|fixture| fixture.module.is_some()).filter_map(|fixture| {
        let (ring, level) =
            (Some(scale.convert_ring(&fixture.polygon)).filter(|ring| ring.len() >= 3)?, &levels[fixture.level]);
        let infer_direction = || infer_fixture_direction(plan, level, Kind::Kitchen, &ring);
        let direction = fixture.angle.map_or_else(infer_direction, |angle| DVec2::from_angle(angle.to_radians()));
        Some((fixture, create_item(Kind::Kitchen, level, &ring, direction, [None; 2])))
    });
    super::kitchens::import_modules(home, modules.collect());
}

fn insert_item(home: &mut Home, id: Option<&str>, item: Item) -> Id {
    let Some(id) = validate_requested_id(home, id) else { return home.add_item(item) };
    home.items.insert(id.clone(), item);
    id
}

fn find_longest_edge(ring: &[DVec2]) -> DVec2 {
    let sides = iter_edges(ring).map(|[from, to]| (to - from) * compute_signed_area(ring).signum());
    sides.max_by(|a, b| a.length().total_cmp(&b.length())).unwrap_or(DVec2::X)
}

/// Creates an item whose width lies along `width_direction`. It gets the standard form that matches `ring`, or else
/// `ring` as a custom outline.
fn create_item(
    kind: Kind,
    level: &Id,
    ring: &[DVec2],
    width_direction: DVec2,
    [bottom, top]: [Option<f64>; 2],
) -> Item {
    let mut item = Item::new(kind, level.clone());
    item.angle = normalize_angle(width_direction.to_angle().to_degrees());
    let bounds = Bounds::from_points(ring.iter().map(|at| item.to_local(*at)));
    item.at = item.to_plan(bounds.get_center()).into();
    item.bottom = convert_height(bottom).unwrap_or(item.bottom);
    item.unstated
        .extend((convert_height(top).is_none() && !kind.is_fixture()).then_some(alcove_scene::Dimension::Height));
    let item_height = convert_height(top).map_or(item.size.height, |top| top - item.bottom);
    item.size =
        Size::new(round_to_mm(bounds.get_size().x).max(1), round_to_mm(bounds.get_size().y).max(1), item_height.max(1));

    let mut local: Vec<_> = ring.iter().map(|at| item.to_local(*at)).collect();
    let lies_on = |one: &[DVec2], two: &[DVec2]| {
        one.iter()
            .all(|at| iter_edges(two).any(|side| find_closest_on_segment(side, *at).distance(*at) < FORM_TOLERANCE_MM))
    };
    for form in [
        ShapeForm::Straight,
        ShapeForm::Round,
        ShapeForm::ChaiseLeft,
        ShapeForm::ChaiseRight,
        ShapeForm::CornerLeft,
        ShapeForm::CornerRight,
    ] {
        item.shape.form = form;
        let default_value = compute_local_footprint(&item);
        if lies_on(&local, &default_value) && lies_on(&default_value, &local) {
            return item;
        }
    }
    if compute_signed_area(&local) < 0.0 {
        local.reverse();
    }
    (item.shape.form, item.shape.outline) = (ShapeForm::Straight, local.into_iter().map(Point::from).collect());
    item
}

/// Returns the width direction that best puts the fixture's back against a wall and matches its kind's default aspect
/// ratio.
fn infer_fixture_direction(plan: &Plan, level: &Id, kind: Kind, ring: &[DVec2]) -> DVec2 {
    let (first, center) =
        (find_longest_edge(ring).normalize_or(DVec2::X), Bounds::from_points(ring.iter().copied()).get_center());
    let runs =
        plan.rooms.iter().filter(|room| room.level == *level && room.contains(center)).flat_map(|room| &room.runs);
    let walls: Vec<_> = runs.filter(|run| run.kind != WallKind::Divider).map(|run| [run.start, run.end]).collect();
    let default_value = kind.get_default_size();
    let cost = |width_direction: &DVec2| {
        let size = Bounds::from_points(
            ring.iter().map(|at| DVec2::new(at.dot(*width_direction), at.dot(width_direction.perp()))),
        )
        .get_size();
        let from_wall = |at: DVec2| {
            walls.iter().map(|it| find_closest_on_segment(*it, at).distance(at)).fold(MAX_WALL_DISTANCE_MM, f64::min)
        };
        let back = center - width_direction.perp() * size.y / 2.0;
        let back_gap =
            [-0.3, 0.3].map(|fraction| from_wall(back + *width_direction * size.x * fraction)).iter().sum::<f64>()
                / 2.0;
        let front_penalty = MAX_WALL_DISTANCE_MM - from_wall(center + width_direction.perp() * (size.y / 2.0 + 5.0));
        let aspect_penalty =
            if (default_value.width - default_value.depth).signum() * round_to_mm(size.x - size.y) < -30 {
                (size.x / size.y).ln().abs()
            } else {
                0.0
            };
        back_gap + FRONT_CLEARANCE_WEIGHT * front_penalty + ASPECT_RATIO_WEIGHT * aspect_penalty
    };
    [first, first.perp(), -first, -first.perp()].into_iter().min_by(|a, b| cost(a).total_cmp(&cost(b))).unwrap_or(first)
}
