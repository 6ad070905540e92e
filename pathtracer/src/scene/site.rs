//! The surroundings in a photograph.

use std::collections::BTreeMap;

use alcove_geometry::site::{Ground, Season};
use alcove_shapes::{
    Mesh,
    site::{SiteCutaway, SiteOptions, SitePartRole, build_site_parts},
};
use glam::{Affine3A, Vec3, Vec3A};

use super::{PhotoScene, SceneObject, SceneSource};

/// A dollhouse whose floor is farther under the ground is shown without its site, which would hide it.
const MAX_SUNKEN_MM: f64 = 1000.0;

/// Adds one object for each kind of part. Returns whether it added the ground.
pub fn add_site(scene: &mut PhotoScene, source: SceneSource) -> bool {
    let SceneSource { home, plan, viewpoint, time, is_detailed, .. } = source;
    if !home.has_site() {
        return false;
    }
    let cutaway = SiteCutaway::new(home, plan, &viewpoint.level);
    if viewpoint.dollhouse && Ground::from_home(home).get_height(cutaway.frame.center) > cutaway.floor + MAX_SUNKEN_MM {
        return false;
    }
    let season = Season::from_day(time.day, home.settings.latitude);
    let eye = viewpoint.at.to_vec2().extend(viewpoint.height.into());
    let offset = Affine3A::from_translation(Vec3::NEG_Y * cutaway.floor as f32 / 1000.0);
    let mut meshes = BTreeMap::<&str, Mesh>::new();
    for mut part in build_site_parts(home, plan, SiteOptions { season, level: Some(&viewpoint.level), is_detailed }) {
        match &part.role {
            SitePartRole::Overhead if viewpoint.dollhouse => continue,
            SitePartRole::Standing(silhouette) if viewpoint.dollhouse => {
                silhouette.lower_mesh(&mut part.mesh, cutaway.get_max_height(silhouette, eye))
            }
            _ => {}
        }
        meshes.entry(part.name).or_default().append(&part.mesh, offset);
    }
    let objects = meshes.into_iter().filter(|(_, mesh)| !mesh.indices.is_empty());
    scene.objects.extend(objects.map(|(name, mesh)| SceneObject {
        name: name.into(),
        mesh: mesh.into(),
        emission: Vec3A::ZERO,
    }));
    true
}
