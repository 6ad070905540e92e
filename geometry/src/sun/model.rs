//! A home and its site as solids, for tracing rays toward the sun. Furniture and curtains are ignored.

use alcove_scene::{Home, HomeSettings, Id, SiteKind, WallKind};
use glam::{DVec2, DVec3};

use super::{
    apertures::{Aperture, admits_light, list_apertures},
    occluder::{Occluder, SunBeam, WallHole},
};
use crate::{
    Plan,
    plan::{RoomShape, WallShape},
    primitives::{convex::decompose_polygon, polygon::Bounds, rings::triangulate_ring},
    site::{self, Ground, HostBuilding, NeighborBuilding, is_garden, is_indoors},
};

/// The slab under a floor, and the one over a ceiling.
const FLOOR_SLAB_MM: f64 = 180.0;
const CEILING_SLAB_MM: f64 = 200.0;
/// A hedge or a fence follows sloping ground in steps of this length.
const BARRIER_STEP_MM: f64 = 2000.0;

#[derive(Clone, Debug)]
pub(super) struct SunRoom {
    pub shape: RoomShape,
    pub floor: f64,
    pub is_indoors: bool,
    /// Equal for indoor rooms that a divider, a doorway or an inside window joins.
    pub group: usize,
}

#[derive(Clone, Debug)]
pub struct SunModel {
    pub(super) settings: HomeSettings,
    /// Parallel to the plan's rooms.
    pub(super) rooms: Vec<SunRoom>,
    pub(super) apertures: Vec<Aperture>,
    /// The home's walls come first.
    pub(super) occluders: Vec<Occluder>,
    pub(super) wall_count: usize,
    /// Only a home with a site has one.
    pub(super) ground: Option<Ground>,
}

fn get_elevation(home: &Home, level: &str) -> f64 {
    home.levels.get(level).map_or(0.0, |level| level.elevation.into())
}

impl SunModel {
    pub fn from_home(home: &Home, plan: &Plan) -> Self {
        let mut occluders = Vec::new();
        for wall in plan.walls.iter().filter(|wall| wall.kind == WallKind::Solid) {
            add_wall(home, plan, wall, &mut occluders);
        }
        let (wall_count, rooms) = (occluders.len(), list_rooms(home, plan));
        for room in &rooms {
            let ceiling = room.floor + f64::from(room.shape.ceiling);
            if room.is_indoors {
                add_slab(&room.shape, [ceiling, ceiling + CEILING_SLAB_MM], &mut occluders);
            }
            if home.find_level_below(&room.shape.level).is_some() {
                add_slab(&room.shape, [room.floor - FLOOR_SLAB_MM, room.floor], &mut occluders);
            }
        }
        let ground = home.has_site().then(|| Ground::from_home(home));
        if let Some(ground) = &ground {
            HostBuilding::from_home(home, plan).iter().for_each(|host| add_host(home, plan, host, &mut occluders));
            add_features(home, ground, &mut occluders);
            occluders.extend(site::list_trees(home, plan, ground).iter().map(Occluder::from_tree));
        }
        let apertures = list_apertures(home, plan);
        Self { settings: home.settings.clone(), rooms, apertures, occluders, wall_count, ground }
    }

    pub(super) fn find_room_index(&self, id: &str) -> Option<usize> {
        self.rooms.binary_search_by(|room| room.shape.id.as_str().cmp(id)).ok()
    }

    /// The apertures through which the sun can reach the room at `index`.
    pub(super) fn iter_apertures(&self, index: usize) -> impl Iterator<Item = &Aperture> + Clone {
        self.apertures.iter().filter(move |aperture| self.rooms[aperture.room].group == self.rooms[index].group)
    }

    pub(super) fn iter_beam_occluders(&self, beam: SunBeam, has_leaves: bool) -> impl Iterator<Item = &Occluder> {
        self.occluders.iter().filter(move |it| it.is_near_beam(&beam) && (has_leaves || !it.is_deciduous))
    }

    pub(super) fn is_above_ground(&self, origin: DVec3, direction: DVec3) -> bool {
        !self.ground.as_ref().is_some_and(|ground| ground.blocks_ray(origin, direction))
    }

    /// Whether the sky is visible from `origin` along the rising unit vector `direction`.
    pub(super) fn is_sky_visible(&self, origin: DVec3, direction: DVec3, has_leaves: bool) -> bool {
        let mut occluders = self.iter_beam_occluders(SunBeam::new(origin, 0.0, direction), has_leaves);
        occluders.all(|it| it.intersect_ray(origin, direction).is_none()) && self.is_above_ground(origin, direction)
    }

    /// As `is_sky_visible`, for a point in the room at `index`. It is much quicker indoors.
    pub(super) fn is_point_lit(&self, index: usize, point: DVec3, to_sun: DVec3, has_leaves: bool) -> bool {
        (!self.rooms[index].is_indoors || self.iter_apertures(index).any(|it| it.is_crossed_by(point, to_sun)))
            && self.is_sky_visible(point, to_sun, has_leaves)
    }
}

fn list_rooms(home: &Home, plan: &Plan) -> Vec<SunRoom> {
    let to_room = |(group, shape): (usize, &RoomShape)| SunRoom {
        shape: shape.clone(),
        floor: get_elevation(home, &shape.level),
        is_indoors: is_indoors(home, &shape.id),
        group,
    };
    let mut rooms: Vec<_> = plan.rooms.iter().enumerate().map(to_room).collect();
    let open_walls = plan.walls.iter().filter(|wall| {
        let is_low = home.levels.get(&wall.level).is_some_and(|level| wall.height < level.height);
        wall.kind != WallKind::Solid || is_low
    });
    let openings = plan.openings.iter().filter(|opening| admits_light(home, opening));
    for sides in open_walls.map(|wall| &wall.rooms).chain(openings.map(|opening| &opening.rooms)) {
        let find_group = |id: &Option<Id>| {
            Some(&rooms[plan.find_room_index(id.as_ref()?)?]).filter(|room| room.is_indoors).map(|room| room.group)
        };
        if let [Some(kept), Some(merged)] = sides.each_ref().map(find_group) {
            rooms.iter_mut().filter(|room| room.group == merged).for_each(|room| room.group = kept);
        }
    }
    rooms
}

fn add_wall(home: &Home, plan: &Plan, wall: &WallShape, occluders: &mut Vec<Occluder>) {
    let (floor, direction) = (get_elevation(home, &wall.level), (wall.line[1] - wall.line[0]).normalize_or_zero());
    let openings = plan.openings.iter().filter(|opening| opening.wall == wall.id && admits_light(home, opening));
    let holes: Vec<_> = openings
        .map(|opening| {
            let corners = opening.ends.into_iter().zip([opening.sill, opening.top]);
            let corners = corners.map(|(end, height)| DVec2::new(end.dot(direction), floor + f64::from(height)));
            WallHole { direction, bounds: Bounds::from_points(corners) }
        })
        .collect();
    let carries_slab = home.levels.get(&wall.level).is_some_and(|level| wall.height >= level.height);
    let top = floor + f64::from(wall.height) + if carries_slab { CEILING_SLAB_MM } else { 0.0 };
    for part in decompose_polygon(&wall.polygon).iter().filter(|part| part.points.len() >= 3) {
        let mut occluder = Occluder::from_prism(&part.points, [floor - FLOOR_SLAB_MM, top]);
        occluder.holes.clone_from(&holes);
        occluders.push(occluder);
    }
}

fn add_slab(room: &RoomShape, heights: [f64; 2], occluders: &mut Vec<Occluder>) {
    let rings = match room.holes.is_empty() {
        true => decompose_polygon(&room.outer).into_iter().map(|part| part.points).collect(),
        false => triangulate_ring(&room.outer, &room.holes),
    };
    occluders.extend(rings.iter().map(|ring| Occluder::from_prism(ring, heights)));
}

/// The storeys over the home, their balconies, and the roof.
fn add_host(home: &Home, plan: &Plan, host: &HostBuilding, occluders: &mut Vec<Occluder>) {
    occluders.extend(host.roofs.iter().map(Occluder::from_roof));
    if host.upper_floors.is_empty() {
        return;
    }
    let walls =
        plan.walls.iter().filter(|it| it.level == host.top_level && site::find_exterior_face(home, it).is_some());
    for part in walls.flat_map(|wall| decompose_polygon(&wall.polygon)).filter(|part| part.points.len() >= 3) {
        occluders.push(Occluder::from_prism(&part.points, [host.home_top, host.top]));
    }
    let outdoors = plan.rooms.iter().filter(|room| room.level == host.top_level && !is_indoors(home, &room.id));
    for balcony in outdoors.filter(|room| !is_garden(home, room)) {
        host.upper_floors.iter().for_each(|floor| add_slab(balcony, [floor - FLOOR_SLAB_MM, *floor], occluders));
    }
}

fn add_features(home: &Home, ground: &Ground, occluders: &mut Vec<Occluder>) {
    for feature in home.site.values() {
        match feature.kind {
            SiteKind::Building => {
                let building = NeighborBuilding::new(feature, ground);
                let parts = decompose_polygon(&building.ring);
                occluders
                    .extend(parts.iter().map(|it| Occluder::from_prism(&it.points, [building.bottom, building.eaves])));
                occluders.extend(building.roofs.iter().map(Occluder::from_roof));
            }
            SiteKind::Hedge | SiteKind::Fence => {
                for ring in site::list_outlines(feature) {
                    let count =
                        if ground.is_level() { 1.0 } else { (ring[0].distance(ring[1]) / BARRIER_STEP_MM).ceil() };
                    for index in 0..count as u32 {
                        let [from, to] = [index, index + 1].map(|index| f64::from(index) / count);
                        let part = [(0, 1, from), (0, 1, to), (3, 2, to), (3, 2, from)]
                            .map(|(a, b, at)| ring[a].lerp(ring[b], at));
                        let base = ground.get_height(part[0].midpoint(part[2]));
                        occluders.push(Occluder::from_prism(
                            &part,
                            [base - BARRIER_STEP_MM, base + f64::from(feature.height)],
                        ));
                    }
                }
            }
            SiteKind::Trees | SiteKind::Street | SiteKind::Slope => {}
        }
    }
}
