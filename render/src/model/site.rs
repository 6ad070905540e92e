//! Drawable surroundings. Only the lazily loaded part of the page reaches this module.

use alcove_geometry::site::{Ground, Season};
use alcove_shapes::{
    mesh::plan_to_mesh_position,
    site::{SiteCutaway, SiteOptions, SitePartRole, build_site_parts},
};
use glam::{Affine3A, DVec3, Vec3};

use super::{batch::NO_CUT, building::BuildingModel};
use crate::{Camera, DrawGroup, MeshBatch, Scene};

/// Around a dollhouse, the surroundings fade out between these distances from the plot. Each is a length in mm plus a
/// fraction of the camera's distance.
const FADE_START: [f64; 2] = [500.0, 0.06];
const FADE_END: [f64; 2] = [1500.0, 0.42];
/// The outer radius of each band of parts but the last, from the home. A band beyond the fade is not drawn.
const BAND_RADII_MM: [f64; 4] = [8000.0, 16_000.0, 32_000.0, 64_000.0];
/// Nearer to its target than this, the camera is in the home and nothing is lowered.
const MAX_INDOOR_DISTANCE_MM: f64 = 1500.0;
/// A lower part keeps its own finish where it is cut.
const MIN_CAPPED_HEIGHT_MM: f64 = 2500.0;

/// A set of triangles that is drawn or skipped as a whole.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SiteBand {
    /// The parts that come no nearer to the home than this, in mm.
    From(f64),
    Overhead,
    Terrain,
}

pub struct SiteModel {
    scene: Scene,
    season: Season,
    cutaway: SiteCutaway,
    /// Indexed by slot.
    roles: Vec<SitePartRole>,
    /// How far the garden reaches beyond the building, in mm.
    garden_reach: f64,
    is_underground: bool,
    pub has_slopes: bool,
    /// Its y is 0 at the floor of the level shown. Its indices are in `bands`.
    pub group: DrawGroup,
    pub bands: Vec<(SiteBand, Vec<u32>)>,
}

impl SiteModel {
    pub fn new(scene: &Scene, day: u16) -> Self {
        let (home, plan) = (&*scene.home, &*scene.plan);
        let (season, cutaway) =
            (Season::from_day(day, home.settings.latitude), SiteCutaway::new(home, plan, &scene.level));
        let parts = build_site_parts(home, plan, SiteOptions { season, level: Some(&scene.level), is_detailed: false });
        let radii = std::iter::once(0.0).chain(BAND_RADII_MM).map(SiteBand::From);
        let mut bands: Vec<_> =
            radii.chain([SiteBand::Overhead, SiteBand::Terrain]).map(|it| (it, Vec::new())).collect();
        let (mut batches, mut first_index) = (Vec::new(), 0);
        for part in &parts {
            let band = match &part.role {
                SitePartRole::Standing(silhouette) => {
                    let distance = silhouette.get_distance_from(&cutaway.frame);
                    BAND_RADII_MM.iter().filter(|radius| **radius <= distance).count()
                }
                SitePartRole::Low => 0,
                SitePartRole::Overhead => BAND_RADII_MM.len() + 1,
                SitePartRole::Ground => BAND_RADII_MM.len() + 2,
            };
            let mut mesh = alcove_shapes::Mesh::default();
            mesh.append(&part.mesh, Affine3A::from_translation(Vec3::NEG_Y * cutaway.floor as f32 / 1000.0));
            bands[band].1.extend(std::mem::take(&mut mesh.indices).into_iter().map(|index| first_index + index));
            first_index += mesh.vertices.len() as u32;
            batches.push(MeshBatch::from_mesh(&mesh));
        }
        let (ground, plot) = (Ground::from_home(home), alcove_geometry::site::SiteFrame::from_plot(plan));
        Self {
            scene: scene.clone(),
            season,
            roles: parts.into_iter().map(|part| part.role).collect(),
            garden_reach: (plot.half_size - cutaway.frame.half_size).max_element() * 2.0,
            is_underground: ground.get_height_range(&cutaway.frame.to_ring(0.0))[0] > cutaway.floor + 1000.0,
            has_slopes: !ground.is_level(),
            group: DrawGroup { batch: MeshBatch::from_batches(batches.iter()), ..Default::default() },
            cutaway,
            bands,
        }
    }

    pub fn is_current(&self, scene: &Scene, day: u16) -> bool {
        self.season == Season::from_day(day, scene.home.settings.latitude)
            && self.scene.home.has_same_site(&scene.home)
            && BuildingModel::has_same_building(&self.scene, scene)
    }

    /// The distances in mm from the plot between which the surroundings fade out.
    pub fn get_fade_range(camera: &Camera) -> [f64; 2] {
        [FADE_START, FADE_END].map(|[length, fraction]| length + fraction * camera.distance)
    }

    pub fn is_band_visible(&self, band: SiteBand, camera: &Camera) -> bool {
        match band {
            _ if camera.distance < MAX_INDOOR_DISTANCE_MM => true,
            // The ground would hide a basement.
            _ if self.is_underground => false,
            SiteBand::From(distance) => distance < Self::get_fade_range(camera)[1] + self.garden_reach,
            SiteBand::Overhead => false,
            SiteBand::Terrain => true,
        }
    }

    /// Two texels for each slot, in the layout that `site.vert` reads.
    pub fn pack_slots(&self, camera: &Camera) -> Vec<[f32; 4]> {
        let (eye, floor, mut texels) = (camera.compute_eye_position(), self.cutaway.floor, Vec::new());
        for role in &self.roles {
            let (mut base, mut cut, mut scale, mut is_capped) = (DVec3::ZERO, NO_CUT, 1.0, false);
            if let SitePartRole::Standing(silhouette) = role
                && camera.distance >= MAX_INDOOR_DISTANCE_MM
            {
                let height = self.cutaway.get_max_height(silhouette, eye);
                (base, is_capped) = (silhouette.base, silhouette.top - silhouette.base.z > MIN_CAPPED_HEIGHT_MM);
                match silhouette.is_tree {
                    true => scale = silhouette.get_scale(height) as f32,
                    false if height < silhouette.top => cut = (height - floor) as f32 / 1000.0,
                    false => {}
                }
            }
            let base = plan_to_mesh_position(base.truncate(), base.z - floor);
            texels.extend([base.extend(cut).to_array(), [scale, is_capped.into(), 0.0, 0.0]]);
        }
        texels
    }
}
