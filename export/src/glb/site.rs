//! The surroundings in a model: one node, whose children are the ground, the trees, the roof and so on.

use std::collections::BTreeMap;

use alcove_geometry::site::Season;
use alcove_shapes::{
    Mesh,
    site::{SiteOptions, build_site_parts},
};
use glam::Affine3A;
use gltf_json::Node;

use super::GltfBuilder;
use crate::{ExportError, ExportScope};

/// Only a model of the whole home has its site.
pub(super) fn add_site(builder: &mut GltfBuilder, scope: &ExportScope) -> Result<(), ExportError> {
    if !scope.is_whole_home {
        return Ok(());
    }
    let mut meshes = BTreeMap::<&str, Mesh>::new();
    for part in build_site_parts(
        &scope.home,
        &scope.plan,
        SiteOptions { season: Season::Summer, level: None, is_detailed: false },
    ) {
        meshes.entry(part.name).or_default().append(&part.mesh, Affine3A::IDENTITY);
    }
    let mut children = Vec::new();
    for (name, mesh) in meshes {
        let mesh = builder.add_mesh(&mesh)?;
        children.push(builder.root.push(Node { name: Some(name.into()), mesh, ..Node::default() }));
    }
    if !children.is_empty() {
        let node = builder.root.push(Node { name: Some("Site".into()), children: Some(children), ..Node::default() });
        builder.scene_nodes.push(node);
    }
    Ok(())
}
