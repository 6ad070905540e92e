//! Meshes of the surroundings, for the view, photographs and exports alike. y is 0 at elevation 0.

mod buildings;
mod cutaway;
mod faces;
mod foliage;
mod ground;
mod host;
mod trees;

use alcove_geometry::{
    Plan,
    primitives::sorting::CompactSort,
    site::{self, Ground, NeighborBuilding, Season, SiteFrame},
};
use alcove_scene::{Home, Id, SiteKind};
pub use cutaway::{Silhouette, SiteCutaway};
use foliage::LeafBudget;
use glam::DVec2;

use crate::Mesh;

#[derive(Clone, Debug)]
pub enum SitePartRole {
    /// The terrain.
    Ground,
    /// Streets, and the building under the home. They never hide it.
    Low,
    /// The storeys and the roof over the level shown. A dollhouse has only their shadows.
    Overhead,
    /// It is lowered where it would hide the home in a dollhouse.
    Standing(Silhouette),
}

#[derive(Clone, Debug)]
pub struct SitePart {
    /// Such as `Trees`. Many parts share one.
    pub name: &'static str,
    pub role: SitePartRole,
    pub mesh: Mesh,
}

#[derive(Clone, Copy, Debug)]
pub struct SiteOptions<'a> {
    pub season: Season,
    /// The level shown. The home's own levels above it become `Overhead` parts.
    pub level: Option<&'a Id>,
    /// Whether it is for a photograph, which affords far more leaves.
    pub is_detailed: bool,
}

/// What the builders of all parts share.
struct SiteContext<'a> {
    home: &'a Home,
    plan: &'a Plan,
    frame: SiteFrame,
    ground: Ground,
    options: SiteOptions<'a>,
}

impl SiteContext<'_> {
    fn get_distance_from_home(&self, point: DVec2) -> f64 {
        self.frame.find_closest_point(point).distance(point)
    }
}

/// Empty for a home without a site.
pub fn build_site_parts(home: &Home, plan: &Plan, options: SiteOptions) -> Vec<SitePart> {
    if !home.has_site() {
        return Vec::new();
    }
    let context =
        SiteContext { home, plan, frame: SiteFrame::from_building(plan), ground: Ground::from_home(home), options };
    let (mut parts, mut hedge_budget) = (host::build_host(&context), LeafBudget::new(options.is_detailed, 0.5));
    for (index, feature) in (0..).zip(home.site.values()) {
        match feature.kind {
            SiteKind::Building => {
                parts.push(buildings::build_neighbor(&context, &NeighborBuilding::new(feature, &context.ground), index))
            }
            SiteKind::Hedge | SiteKind::Fence => ground::add_barrier(&context, feature, &mut hedge_budget, &mut parts),
            SiteKind::Street => parts.push(ground::build_street(&context, feature)),
            SiteKind::Trees | SiteKind::Slope => {}
        }
    }
    let mut trees = site::list_trees(home, plan, &context.ground);
    let get_distance = |tree: &site::Tree| context.get_distance_from_home(tree.base.truncate());
    trees.sort_compact_by(|a, b| get_distance(a).total_cmp(&get_distance(b)));
    let mut budget = LeafBudget::new(options.is_detailed, 1.0);
    parts.extend(trees.iter().map(|tree| trees::build_tree(tree, options.season, get_distance(tree), &mut budget)));
    // Last, so that a depth test discards what the other parts cover.
    parts.push(ground::build_terrain(&context));
    parts.retain(|part| !part.mesh.indices.is_empty());
    parts
}
