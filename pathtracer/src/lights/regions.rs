//! Finds the room of a point, and the lights that are visible from that room.

use glam::{DVec2, Vec2, Vec3A, Vec3Swizzles};
use rayon::prelude::*;

use super::{Light, LightKind, Lights, MAX_LIGHTS_PER_REGION};
use crate::{
    sampler::Sampler,
    scene::{PhotoScene, SceneRoom},
    surfaces::{SurfacePoint, Surfaces},
};

const CELL_SIZE_M: f32 = 0.08;
const MAX_GRID_SIDE: f32 = 1024.0;
/// A point is looked up this far in front of its surface, so that a wall's face finds its room.
const LOOKUP_OFFSET_M: f32 = 0.07;
/// Points in a wall's thickness, such as a door's lining, use the lights of a room within this many cells.
const DILATION_CELL_COUNT: usize = 4;
const VISIBILITY_SAMPLE_COUNT: u32 = 96;
/// The visibility of a room's own light that no sample saw.
const MIN_VISIBILITY: f32 = 0.05;
/// Marks a cell that is near its room, and not inside it.
const NEARBY_FLAG: u16 = 1 << 15;

#[derive(Clone, Default)]
pub struct Region {
    /// Portals, bulbs and shades, with their `power` scaled by their visibility.
    pub direct_lights: Vec<Light>,
    pub sun_patches: Vec<Light>,
    pub is_enclosed: bool,
}

/// The rooms of one level, rasterized.
struct LevelGrid {
    floor_y: f32,
    origin: Vec2,
    cells_per_meter: f32,
    size: [usize; 2],
    /// One more than a room's index, or 0 outdoors.
    cells: Vec<u16>,
}

#[derive(Default)]
pub struct RegionMap {
    /// From the highest level.
    grids: Vec<LevelGrid>,
    /// Outdoors and then each room, each as its interior and as its surroundings.
    regions: Vec<[Region; 2]>,
}

impl RegionMap {
    pub(super) fn new(
        scene: &PhotoScene,
        surfaces: &Surfaces,
        lights: &Lights,
        direct: &[Light],
        patches: &[Light],
    ) -> Self {
        let lamps: Vec<_> =
            direct.iter().filter(|light| !matches!(light.kind, LightKind::Portal(_))).copied().collect();
        // Objects are listed from the camera outward.
        let outdoors =
            Region { direct_lights: lamps.into_iter().take(MAX_LIGHTS_PER_REGION).collect(), ..Region::default() };
        let create_region = |room: &SceneRoom| Region {
            direct_lights: select_visible_lights(room, surfaces, lights, direct),
            sun_patches: select_visible_lights(room, surfaces, lights, patches),
            is_enclosed: room.is_enclosed,
        };
        let rooms: Vec<_> = scene.rooms.par_iter().map(create_region).collect();
        let regions = [outdoors].into_iter().chain(rooms);
        let mut floors: Vec<_> = scene.rooms.iter().map(|room| room.floor_y).collect();
        floors.dedup();
        Self {
            grids: floors.into_iter().map(|floor_y| LevelGrid::new(&scene.rooms, floor_y)).collect(),
            regions: regions.map(|region| [region.clone(), Region { is_enclosed: false, ..region }]).collect(),
        }
    }

    #[inline]
    pub fn find_region(&self, point: &SurfacePoint) -> &Region {
        self.find_region_at(point.position + point.face_normal * LOOKUP_OFFSET_M)
    }

    #[inline]
    pub fn find_region_at(&self, position: Vec3A) -> &Region {
        let cell =
            self.grids.iter().find(|grid| position.y >= grid.floor_y).map_or(0, |grid| grid.get_cell(position.xz()));
        &self.regions[usize::from(cell & !NEARBY_FLAG)][usize::from(cell & NEARBY_FLAG != 0)]
    }
}

fn get_bounds_m(room: &SceneRoom) -> [Vec2; 2] {
    [room.shape.bounds().min, room.shape.bounds().max].map(|corner| corner.as_vec2() / 1000.0)
}

fn to_plan_point(position: Vec2) -> DVec2 {
    position.as_dvec2() * 1000.0
}

/// A negative coordinate gives 0, which is in the grid's margin.
#[inline]
fn to_cell_indices(coordinates: Vec2) -> [usize; 2] {
    coordinates.to_array().map(|coordinate| coordinate as u32 as usize)
}

impl LevelGrid {
    fn new(rooms: &[SceneRoom], floor_y: f32) -> Self {
        let rooms = rooms.iter().enumerate().filter(|(_, room)| room.floor_y == floor_y);
        let corners = rooms.clone().flat_map(|(_, room)| get_bounds_m(room));
        let [min, max] =
            corners.fold([Vec2::INFINITY, Vec2::NEG_INFINITY], |[min, max], at| [min.min(at), max.max(at)]);
        let cells_per_meter = (MAX_GRID_SIDE / (max - min).max_element()).min(1.0 / CELL_SIZE_M);
        let margin = (DILATION_CELL_COUNT + 2) as f32 / cells_per_meter;
        let (origin, size) = (min - margin, to_cell_indices((max - min + 2.0 * margin) * cells_per_meter));
        let mut cells = vec![0_u16; size[0] * size[1]];
        for (index, room) in rooms {
            let [first, last] = get_bounds_m(room).map(|corner| to_cell_indices((corner - origin) * cells_per_meter));
            for (x, y) in (first[1]..=last[1]).flat_map(|y| (first[0]..=last[0]).map(move |x| (x, y))) {
                if room.shape.contains(to_plan_point(origin + (Vec2::new(x as f32, y as f32) + 0.5) / cells_per_meter))
                {
                    cells[y * size[0] + x] = index as u16 + 1;
                }
            }
        }
        let width = size[0];
        for _ in 0..DILATION_CELL_COUNT {
            let before = cells.clone();
            for index in (width..cells.len() - width).filter(|index| before[*index] == 0) {
                let neighbors = [index - 1, index + 1, index - width, index + width].map(|index| before[index]);
                cells[index] = neighbors.into_iter().find(|cell| *cell != 0).map_or(0, |cell| cell | NEARBY_FLAG);
            }
        }
        Self { floor_y, origin, cells_per_meter, size, cells }
    }

    #[inline]
    fn get_cell(&self, position: Vec2) -> u16 {
        let [x, y] = to_cell_indices((position - self.origin) * self.cells_per_meter);
        if x < self.size[0] && y < self.size[1] { self.cells[y * self.size[0] + x] } else { 0 }
    }
}

/// The strongest of `candidates` that are in `room` or visible from it.
fn select_visible_lights(room: &SceneRoom, surfaces: &Surfaces, lights: &Lights, candidates: &[Light]) -> Vec<Light> {
    let [min, max] = get_bounds_m(room);
    let measure_gap = |light: &Light| light.center.xz().clamp(min, max).distance(light.center.xz());
    let estimate_strength = |light: &Light| light.power / (measure_gap(light).powi(2) + 1.0);
    let keep_strongest = |mut list: Vec<Light>, count: usize| {
        list.sort_by(|a, b| estimate_strength(b).total_cmp(&estimate_strength(a)));
        list.truncate(count);
        list
    };
    let samplers = (0..VISIBILITY_SAMPLE_COUNT).map(|index| Sampler::new(index, 0));
    let probes = samplers.filter_map(|sampler| {
        let at = min + (max - min) * sampler.sample_2d(0);
        let height = room.shape.get_ceiling_height(to_plan_point(at)) as f32 / 1000.0 * sampler.sample_2d(1).x;
        let position = Vec3A::new(at.x, room.floor_y + height, at.y);
        room.shape.contains(to_plan_point(at)).then_some((position, sampler.sample_2d(2)))
    });
    let probes: Vec<_> = probes.collect();
    let scale_by_visibility = |light: Light| {
        let is_visible = |(position, random): &&(Vec3A, Vec2)| {
            let normal = (light.center - *position).normalize_or(Vec3A::Y);
            let point = SurfacePoint {
                position: *position,
                face_normal: normal,
                shading_normal: normal,
                translucency: 0.0,
                object: 0,
            };
            light.estimate_contribution(&point) > 0.0
                && lights.sample_light(surfaces, &light, &point, *random).is_some()
        };
        let visibility = probes.iter().filter(is_visible).count() as f32 / probes.len().max(1) as f32;
        let is_own = room.shape.contains(to_plan_point(light.center.xz())) || probes.is_empty();
        let visibility = if is_own { visibility.max(MIN_VISIBILITY) } else { visibility };
        // Where a partly visible light does reach, it matters more than its mean visibility suggests.
        (visibility > 0.0).then(|| Light { power: light.power * visibility.powf(0.75), ..light })
    };
    let nearest = keep_strongest(candidates.to_vec(), 3 * MAX_LIGHTS_PER_REGION);
    keep_strongest(nearest.into_iter().filter_map(scale_by_visibility).collect(), MAX_LIGHTS_PER_REGION)
}
