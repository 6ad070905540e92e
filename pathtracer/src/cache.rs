//! A world-space cache of diffuse light, which ends a path at its second surface.
//!
//! A cell is keyed by position, normal and object, so light never crosses a wall or passes from one room's floor to the
//! next. Recorded paths link the cells, and each Jacobi iteration over those links adds one bounce.

use glam::{Vec3, Vec3A};
use rustc_hash::FxHashMap;

use crate::surfaces::SurfacePoint;

pub const CELL_SIZE_M: f32 = 0.2;
/// A cell with fewer samples is too noisy, and a path continues through it instead.
const MIN_CELL_SAMPLES: u32 = 3;

/// Light at a point, as the radiance that a white surface would reflect.
#[derive(Clone, Copy, Default)]
pub struct IncidentLight {
    pub ambient: Vec3A,
    /// Direct sunlight through a portal, which sun patches deliver instead at a distance.
    pub patch_sunlight: Vec3A,
}

/// One surface of a recorded path.
pub struct PathVertex {
    pub key: u64,
    pub direct: IncidentLight,
    /// Light that has bounced once and that no link carries: from sun patches, and from the highlights of glossy surfaces.
    pub reflected: Vec3A,
    /// `None` if the path ends here because of its length.
    pub bounce: Option<PathBounce>,
}

/// The diffuse ray from a vertex. If it has an `albedo`, it ends at the path's next vertex.
#[derive(Clone, Copy)]
pub struct PathBounce {
    pub albedo: Option<Vec3>,
    pub sunlight_fraction: f32,
}

#[inline]
pub fn compute_cell_key(point: &SurfacePoint) -> u64 {
    // The offset keeps floors and walls at round coordinates away from the cells' boundaries.
    let cell = (point.position / CELL_SIZE_M + 16_384.37).to_array().map(|index| index as i32);
    let normal = (point.face_normal * 1.2 + 1.5).to_array().map(|index| index as i32);
    let key = cell.into_iter().fold(u64::from(point.object), |key, index| key << 14 | index as u64 & 0x3fff);
    normal.into_iter().fold(key, |key, index| key << 2 | index as u64)
}

#[derive(Clone, Copy, Default)]
struct CellSums {
    direct: IncidentLight,
    reflected: Vec3A,
    sample_count: u32,
    bounce_count: u32,
}

struct CellLink {
    from: u32,
    to: u32,
    albedo: Vec3,
    sunlight_fraction: f32,
}

#[derive(Default)]
pub struct CacheBuilder {
    indices: FxHashMap<u64, u32>,
    cells: Vec<CellSums>,
    links: Vec<CellLink>,
}

impl CacheBuilder {
    /// Adds the vertices of whole paths. The result depends on their order, so it must not depend on threads.
    pub fn add_paths(&mut self, vertices: &[PathVertex]) {
        let mut pending_link = None;
        for vertex in vertices {
            let index = *self.indices.entry(vertex.key).or_insert_with(|| {
                self.cells.push(CellSums::default());
                self.cells.len() as u32 - 1
            });
            self.links.extend(pending_link.take().map(|link| CellLink { to: index, ..link }));
            let cell = &mut self.cells[index as usize];
            cell.direct.ambient += vertex.direct.ambient;
            cell.direct.patch_sunlight += vertex.direct.patch_sunlight;
            cell.reflected += vertex.reflected;
            cell.sample_count += 1;
            if let Some(PathBounce { albedo, sunlight_fraction }) = vertex.bounce {
                cell.bounce_count += 1;
                pending_link = albedo.map(|albedo| CellLink { from: index, to: index, albedo, sunlight_fraction });
            }
        }
    }

    /// Solves for the light that has bounced up to `bounce_count` times.
    pub fn solve_bounces(self, bounce_count: u32) -> LightCache {
        let compute_direct = |cell: &CellSums| IncidentLight {
            ambient: cell.direct.ambient / cell.sample_count as f32,
            patch_sunlight: cell.direct.patch_sunlight / cell.sample_count as f32,
        };
        let mut light: Vec<_> = self.cells.iter().map(compute_direct).collect();
        for _ in 0..bounce_count {
            let mut gathered = vec![Vec3A::ZERO; light.len()];
            for link in &self.links {
                let source = light[link.to as usize];
                gathered[link.from as usize] +=
                    Vec3A::from(link.albedo) * (source.ambient + source.patch_sunlight * link.sunlight_fraction);
            }
            for ((light, cell), gathered) in light.iter_mut().zip(&self.cells).zip(gathered) {
                light.ambient = (cell.direct.ambient + cell.reflected) / cell.sample_count as f32
                    + gathered / cell.bounce_count.max(1) as f32;
            }
        }
        let reliable =
            self.indices.into_iter().filter(|(_, index)| self.cells[*index as usize].bounce_count >= MIN_CELL_SAMPLES);
        let pack_light = |light: IncidentLight| [light.ambient, light.patch_sunlight].map(Vec3::from);
        LightCache(reliable.map(|(key, index)| (key, pack_light(light[index as usize]))).collect())
    }
}

/// The fields of `IncidentLight` by cell key. They are stored inline, since a lookup's cost is its memory latency.
#[derive(Default)]
pub struct LightCache(FxHashMap<u64, [Vec3; 2]>);

impl LightCache {
    #[inline]
    pub fn find_light(&self, point: &SurfacePoint) -> Option<IncidentLight> {
        let [ambient, patch_sunlight] = self.0.get(&compute_cell_key(point))?.map(Vec3A::from);
        Some(IncidentLight { ambient, patch_sunlight })
    }
}
