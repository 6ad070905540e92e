//! Turns `room`, `from`, `toward` and `view` into a viewpoint.

use alcove_geometry::{
    Plan,
    plan::{CompassDirection, OpeningShape, RoomShape},
    walls::limits::MAX_COORDINATE_MM,
};
use alcove_pathtracer::{
    Projection,
    viewpoints::{
        CAMERA_HEIGHT_MM, ViewConstraints, find_dollhouse_viewpoint, find_panorama_viewpoint, find_viewpoints,
    },
};
use alcove_protocol::{
    ErrorKind, Result, ToolError,
    parse::{NameCandidate, find_by_name},
};
use alcove_scene::{Home, Id, Item, OpeningKind, RoomType, Units, Viewpoint};
use glam::{DVec2, DVec3};

use crate::{ExportOptions, photo::PhotoOptions, scope::resolve_id};

const MAX_VIEWPOINT_RANK: usize = 4;
/// A camera on a taller item stands in front of it instead, at this distance.
const MAX_SEAT_TOP_MM: f64 = 1250.0;
const STANDOFF_MM: f64 = 350.0;
/// The camera is at least this far above an item that it is over.
const ITEM_CLEARANCE_MM: f64 = 250.0;
/// A tab's camera is made level if it is this nearly so, to keep verticals upright.
const MAX_LEVELED_PITCH_DEGREES: f64 = 9.0;

/// What `from` or `toward` names.
#[derive(Clone, Copy)]
enum Anchor<'a> {
    Item(&'a Id, &'a Item),
    Opening(&'a OpeningShape),
    Room(&'a RoomShape),
    Position(DVec2),
    Direction(DVec2),
}

#[derive(Clone, Copy)]
struct AnchorResolver<'a> {
    home: &'a Home,
    plan: &'a Plan,
    level: &'a Id,
}

/// The viewpoint that `options` describe, with its name if it is a saved view.
pub fn resolve_viewpoint(
    home: &Home,
    plan: &Plan,
    options: &ExportOptions,
    projection: Projection,
    aspect_ratio: f64,
) -> Result<(Viewpoint, Option<String>)> {
    let photo = &options.photo;
    let room = options.room.as_deref().map(|reference| find_enclosed_room(home, plan, reference)).transpose()?;
    let level = options.level.as_deref().map(|level| resolve_id("level", level, &home.levels, |level| &level.name));
    let level = room.map(|room| room.level.clone()).or(level.transpose()?).unwrap_or_else(|| home.get_ground_level());
    let rank = photo.view.as_deref().map_or(Some(1), |view| view.trim().parse::<usize>().ok());
    let Some(rank) = rank else {
        let (viewpoint, name) = resolve_named_view(home, plan, options, &level, aspect_ratio)?;
        if viewpoint.dollhouse && projection == Projection::Equirectangular {
            return Err(ToolError::invalid_parameter(
                "view",
                "be inside the home for a panorama",
                &photo.view,
                "Give `room`.",
            ));
        }
        return Ok((viewpoint, name));
    };
    if !(1..=MAX_VIEWPOINT_RANK).contains(&rank) {
        return Err(ToolError::invalid_parameter(
            "view",
            &format!("be a name, or between 1 and {MAX_VIEWPOINT_RANK}"),
            rank,
            "",
        ));
    }
    let resolver = AnchorResolver { home, plan, level: &level };
    let main_room = plan.find_main_room(home, &level);
    let from = photo.from.as_deref().map(|from| resolver.resolve_anchor("from", from, room, main_room)).transpose()?;
    let from_room = from.map(|from| resolver.find_camera_room(from, room, photo)).transpose()?;
    let room = from_room.or(room);
    let toward =
        photo.toward.as_deref().map(|toward| resolver.resolve_anchor("toward", toward, room, main_room)).transpose()?;
    let Some(room) = room.or_else(|| resolver.list_rooms(toward?).next()).or(main_room) else {
        return Ok((find_dollhouse_viewpoint(home, plan, &level, aspect_ratio), None));
    };
    if projection == Projection::Equirectangular && from.is_none() && toward.is_none() {
        return Ok((find_panorama_viewpoint(home, plan, room), None));
    }
    if toward.is_some_and(|toward| {
        matches!(toward, Anchor::Item(..) | Anchor::Opening(_) | Anchor::Room(_))
            && resolver.list_rooms(toward).any(|other| other.level != room.level)
    }) {
        return Err(ToolError::invalid_parameter("toward", "be on the camera's level", &photo.toward, ""));
    }
    let mut viewpoints = find_viewpoints(home, plan, room, &build_constraints(room, from, toward), rank);
    Ok((viewpoints.remove(viewpoints.len() - 1), None))
}

fn find_enclosed_room<'a>(home: &Home, plan: &'a Plan, reference: &str) -> Result<&'a RoomShape> {
    let candidates =
        home.rooms.iter().map(|(id, room)| (id, (id.as_str(), room.name.as_str(), room.purpose.get_label())));
    let id = find_by_name("room", reference, candidates).map_err(|error| error.with_parameter("room"))?;
    plan.get_room(id).ok_or_else(|| {
        ToolError::invalid(format!("The walls round {id} do not close."), "Close the gap first.").with_parameter("room")
    })
}

fn resolve_named_view(
    home: &Home,
    plan: &Plan,
    ExportOptions { photo, .. }: &ExportOptions,
    level: &Id,
    aspect_ratio: f64,
) -> Result<(Viewpoint, Option<String>)> {
    if photo.from.is_some() || photo.toward.is_some() {
        let requirement = "be left out when `from` or `toward` is given";
        return Err(ToolError::invalid_parameter("view", requirement, &photo.view, "Give one or the other."));
    }
    let (viewpoint, name) = if photo.has_view("dollhouse") {
        (find_dollhouse_viewpoint(home, plan, level, aspect_ratio), None)
    } else if photo.has_view("current") {
        let current = photo.current.as_ref().ok_or_else(|| {
            ToolError::unavailable("No page shows this home in 3D.", "Give `room`, or `from` and `toward`.")
                .with_parameter("view")
        })?;
        (level_camera(home, plan, current.viewpoint.clone()), None)
    } else {
        let candidates = home.views.iter().map(|(id, view)| (view, (id.as_str(), view.name.as_str(), "")));
        let view = find_by_name("saved view", photo.view.as_deref().unwrap_or_default(), candidates);
        let view = view.map_err(|error| error.with_parameter("view"))?;
        (view.camera.clone(), Some(view.name.clone()))
    };
    let lengths = [viewpoint.at.0, viewpoint.at.1, viewpoint.height];
    if !home.levels.contains(&viewpoint.level)
        || lengths.iter().any(|length| length.unsigned_abs() > 2 * MAX_COORDINATE_MM.unsigned_abs())
    {
        return Err(ToolError::invalid_parameter(
            "view",
            "be a camera on a level of this home",
            &photo.view,
            "Choose another view.",
        ));
    }
    Ok((viewpoint, name))
}

/// Makes a walking camera that looks slightly down level, and lowers it so that it still sees the floor.
fn level_camera(home: &Home, plan: &Plan, viewpoint: Viewpoint) -> Viewpoint {
    let at = viewpoint.at.to_vec2();
    let is_tilted = !viewpoint.dollhouse && viewpoint.pitch > 0.0 && viewpoint.pitch <= MAX_LEVELED_PITCH_DEGREES;
    let Some(room) = plan.find_room_at(&viewpoint.level, at).filter(|_| is_tilted) else { return viewpoint };
    let direction = Some(DVec2::from_angle(viewpoint.yaw.to_radians()).rotate(DVec2::NEG_Y));
    let constraints =
        ViewConstraints { position: Some(at.extend(CAMERA_HEIGHT_MM)), direction, ..ViewConstraints::default() };
    Viewpoint { fov: viewpoint.fov, ..find_viewpoints(home, plan, room, &constraints, 1).remove(0) }
}

/// Parses `120, 340` in centimeters, or with units as in `1.2 m; 3.4 m`, to millimeters.
fn parse_position(text: &str) -> Option<DVec2> {
    let text = text.trim().trim_matches(['[', ']', '(', ')']);
    let (x, y) = text.split_once(';').or_else(|| text.split_once(", ")).or_else(|| text.split_once(','))?;
    let parse_coordinate = |text: &str| match text.trim().parse::<f64>() {
        Ok(centimeters) => Some(centimeters * 10.0),
        Err(_) => Units::Metric.parse_length(text).ok(),
    };
    Some(DVec2::new(parse_coordinate(x)?, parse_coordinate(y)?)).filter(|at| at.is_finite())
}

impl<'a> AnchorResolver<'a> {
    /// Looks in `room` first. Among several of its items or openings that match, the largest is meant, and a balcony's
    /// door last. Without a room, an ambiguous reference is looked up in `main_room`.
    fn resolve_anchor(
        self,
        parameter: &str,
        reference: &str,
        room: Option<&RoomShape>,
        main_room: Option<&RoomShape>,
    ) -> Result<Anchor<'a>> {
        if let Some(at) = parse_position(reference) {
            return Ok(Anchor::Position(at));
        }
        if let Some(compass) = CompassDirection::from_name(reference.trim()).filter(|_| parameter == "toward") {
            return Ok(Anchor::Direction(compass.to_direction(self.home.settings.north)));
        }
        let find_in_room = |room: &RoomShape, reference: &str| {
            let is_in_room = |anchor: &Anchor| self.list_rooms(*anchor).any(|other| other.id == room.id);
            let mut candidates: Vec<_> = self.list_candidates().filter(|(anchor, _)| is_in_room(anchor)).collect();
            candidates.sort_by_key(|(anchor, _)| match anchor {
                Anchor::Item(_, item) => (false, -item.size.width),
                Anchor::Opening(opening) => (self.is_balcony_door(opening), -(opening.get_width() as i32)),
                _ => (false, 0),
            });
            find_by_name("thing", reference, candidates.clone()).ok().or_else(|| {
                candidates.into_iter().find_map(|candidate| find_by_name("thing", reference, [candidate]).ok())
            })
        };
        let in_owner = self.split_opening_name(reference).and_then(|(owner, kind)| find_in_room(owner, kind));
        let find_in_room = |room| find_in_room(room, reference);
        if let Some(anchor) = room.and_then(find_in_room).or(in_owner) {
            return Ok(anchor);
        }
        find_by_name("thing", reference, self.list_candidates()).or_else(|error| {
            let fallback = main_room.filter(|_| room.is_none() && error.kind == ErrorKind::Invalid);
            fallback.and_then(find_in_room).ok_or_else(|| error.with_parameter(parameter))
        })
    }

    /// The room and the kind of opening in a reference such as `the bedroom door`.
    fn split_opening_name(self, reference: &str) -> Option<(&'a RoomShape, &'static str)> {
        let reference = reference.trim().to_lowercase();
        let (room, noun) = reference.rsplit_once(' ').filter(|(room, _)| !room.ends_with("front"))?;
        let kind = ["door", "window"].into_iter().find(|kind| *kind == noun)?;
        Some((find_enclosed_room(self.home, self.plan, room.trim_end_matches("'s")).ok()?, kind))
    }

    fn has_purpose(self, room: &Id, purpose: RoomType) -> bool {
        self.home.rooms.get(room).is_some_and(|room| room.purpose == purpose)
    }

    fn is_balcony_door(self, opening: &OpeningShape) -> bool {
        opening.kind.is_passable()
            && opening.rooms.iter().flatten().any(|room| self.has_purpose(room, RoomType::Balcony))
    }

    fn list_candidates(self) -> impl Iterator<Item = (Anchor<'a>, NameCandidate<'a>)> {
        let items = self
            .home
            .items
            .iter()
            .map(|(id, item)| (Anchor::Item(id, item), (id.as_str(), item.name.as_str(), item.kind.as_str())));
        let openings = self.plan.openings.iter().map(|opening| {
            let name = if opening.entrance { "entrance front door" } else { "" };
            (Anchor::Opening(opening), (opening.id.as_str(), name, opening.kind.get_id_prefix()))
        });
        let rooms = self.plan.rooms.iter().filter_map(move |shape| {
            let room = self.home.rooms.get(&shape.id)?;
            Some((Anchor::Room(shape), (shape.id.as_str(), room.name.as_str(), "")))
        });
        items.chain(openings).chain(rooms)
    }

    /// The rooms that `anchor` is in or between, the likeliest subject first.
    fn list_rooms(self, anchor: Anchor<'a>) -> impl Iterator<Item = &'a RoomShape> {
        let mut rooms: Vec<_> = match anchor {
            Anchor::Item(_, item) => self.plan.find_item_room(item).into_iter().collect(),
            Anchor::Opening(opening) => {
                opening.rooms.iter().flatten().filter_map(|id| self.plan.get_room(id)).collect()
            }
            Anchor::Room(room) => vec![room],
            Anchor::Position(at) => self.plan.find_room_at(self.level, at).into_iter().collect(),
            Anchor::Direction(_) => Vec::new(),
        };
        let is_passage = |room: &RoomShape| {
            [RoomType::Hall, RoomType::Balcony].into_iter().any(|purpose| self.has_purpose(&room.id, purpose))
        };
        rooms.sort_by_key(|room| (is_passage(room), -room.area as i64));
        rooms.into_iter()
    }

    /// Whether the `toward` of `photo` is on the side of `opening` where `room` is.
    fn is_target_beyond(self, opening: &'a OpeningShape, room: &RoomShape, photo: &PhotoOptions) -> bool {
        let toward =
            photo.toward.as_deref().and_then(|toward| self.resolve_anchor("toward", toward, Some(room), None).ok());
        let ViewConstraints { target, direction, .. } = build_constraints(room, None, toward);
        let direction = target.map(|target| target.truncate() - opening.get_center()).or(direction);
        direction.is_some_and(|direction| direction.dot(get_inward_normal(opening, room)) > 0.0)
    }

    /// The room in which a camera at `from` stands, which must be `requested` if that is given. In a doorway it is the
    /// side of `toward`, or else the room after which `from` names the door.
    fn find_camera_room(
        self,
        from: Anchor<'a>,
        requested: Option<&RoomShape>,
        photo: &PhotoOptions,
    ) -> Result<&'a RoomShape> {
        let owner = photo.from.as_deref().and_then(|reference| self.split_opening_name(reference));
        let owner = owner.map(|(room, _)| &room.id).filter(|room| !self.has_purpose(room, RoomType::Balcony));
        let rank_room = |room: &&RoomShape| {
            let has_target = matches!(from, Anchor::Opening(opening) if self.is_target_beyond(opening, room, photo));
            (!has_target, owner != Some(&room.id))
        };
        let rooms = self.list_rooms(from).filter(|room| requested.is_none_or(|requested| requested.id == room.id));
        rooms.min_by_key(rank_room).ok_or_else(|| {
            let requirement = format!("be inside {}", requested.map_or("a room", |room| room.id.as_str()));
            ToolError::invalid_parameter("from", &requirement, &photo.from, "Name a piece, door or window of the room.")
        })
    }
}

/// The unit normal of `opening` that points into `room`.
fn get_inward_normal(opening: &OpeningShape, room: &RoomShape) -> DVec2 {
    opening.get_normal() * if opening.rooms[1].as_ref() == Some(&room.id) { 1.0 } else { -1.0 }
}

fn build_constraints(room: &RoomShape, from: Option<Anchor>, toward: Option<Anchor>) -> ViewConstraints {
    let mut constraints = ViewConstraints::default();
    constraints.position = from.and_then(|from| match from {
        Anchor::Item(_, item) => {
            let (front, top, at) = (item.get_front_direction(), f64::from(item.get_top()), item.at.to_vec2());
            constraints.direction = Some(front);
            Some(match top > MAX_SEAT_TOP_MM {
                true => (at + front * (f64::from(item.size.depth) / 2.0 + STANDOFF_MM)).extend(CAMERA_HEIGHT_MM),
                false => at.extend(CAMERA_HEIGHT_MM.max(top + ITEM_CLEARANCE_MM)),
            })
        }
        Anchor::Opening(opening) => {
            let inward = get_inward_normal(opening, room);
            constraints.approximate_direction = Some(inward);
            let standoff = if opening.kind == OpeningKind::Window { STANDOFF_MM } else { 30.0 };
            Some((opening.get_center() + inward * (opening.thickness / 2.0 + standoff)).extend(CAMERA_HEIGHT_MM))
        }
        Anchor::Position(at) => Some(at.extend(CAMERA_HEIGHT_MM)),
        Anchor::Room(_) | Anchor::Direction(_) => None,
    });
    let locate_center =
        |at: DVec2, bottom: i32, top: i32| -> Option<DVec3> { Some(at.extend(f64::from(bottom.midpoint(top)))) };
    match toward {
        Some(Anchor::Item(id, item)) => {
            constraints.target = locate_center(item.at.to_vec2(), item.bottom, item.get_top());
            constraints.target_item = Some(id.clone());
        }
        Some(Anchor::Opening(opening)) => {
            constraints.target = locate_center(opening.get_center(), opening.sill, opening.top)
        }
        Some(Anchor::Room(other)) => constraints.target = Some(other.center.extend(CAMERA_HEIGHT_MM)),
        Some(Anchor::Position(at)) => constraints.target = Some(at.extend(CAMERA_HEIGHT_MM)),
        Some(Anchor::Direction(direction)) => constraints.direction = Some(direction),
        None => {}
    }
    constraints
}
