//! Writes the home as binary glTF in meters: one node per level, whose children are its building, its ceilings, its
//! items and their props.

mod builder;
mod lit_scene;
mod materials;
mod models;
mod site;

use std::collections::HashSet;

use alcove_geometry::kitchen::fit_kitchens;
use alcove_scene::{Id, Item, Kind};
use alcove_shapes::{
    Mesh,
    building::{self, PartRole},
    furniture,
    textured::{ModelLibrary, TexturedMesh},
};
pub(crate) use builder::GltfBuilder;
use glam::Affine3A;
use gltf_json::{Index, Node, scene::UnitQuaternion};
pub use lit_scene::write_lit_scene;
pub(crate) use materials::get_baked_jpegs;
use rayon::prelude::*;
use serde::Serialize;

use super::{ExportError, ExportScope};

/// Meshes are built in parallel in batches of this many, which bounds their memory.
const MAX_PENDING_MESHES: usize = 64;

type MeshIndex = Index<gltf_json::Mesh>;

/// The `extras` of an item's node.
#[derive(Serialize)]
struct ItemExtras<'a> {
    id: &'a Id,
    kind: Kind,
}

/// One item at the origin. `model` is its mesh in its local frame.
pub fn write_item_glb(item: &Item, model: &TexturedMesh) -> Result<Vec<u8>, ExportError> {
    let mut builder = GltfBuilder::default();
    let mesh = builder.add_textured_mesh(model)?;
    let node = builder.root.push(Node { name: Some(item.name.clone()), mesh, ..Node::default() });
    builder.scene_nodes.push(node);
    builder.encode(item.name.clone())
}

pub fn write_glb(scope: &ExportScope, models: &ModelLibrary) -> Result<Vec<u8>, ExportError> {
    let mut builder = build_gltf(scope, models)?;
    site::add_site(&mut builder, scope)?;
    builder.encode(scope.format_title())
}

/// The model of `scope`, to which a caller may add nodes before it encodes it.
pub(crate) fn build_gltf(scope: &ExportScope, models: &ModelLibrary) -> Result<GltfBuilder, ExportError> {
    let fitted = fit_kitchens(&scope.home, &scope.plan);
    let (home, mut builder) = (&scope.home, GltfBuilder::default());
    let mut item_meshes = Vec::new();
    let host_ids: HashSet<_> = home.items.values().filter_map(|item| item.host.as_ref()).collect();
    for (level_id, level) in scope.levels.iter().filter_map(|id| Some((id, home.levels.get(id)?))) {
        let mut children = Vec::new();
        let (mut shell, mut ceilings, mut props) = (Mesh::default(), Mesh::default(), Mesh::default());
        for part in building::build_parts(home, &scope.plan, level_id) {
            match part.role {
                PartRole::End { .. } => {}
                PartRole::Ceiling => ceilings.append(&part.mesh, Affine3A::IDENTITY),
                _ => shell.append(&part.mesh, Affine3A::IDENTITY),
            }
        }
        // Only the faces that look down are kept. Viewers cull them from above, so the rooms stay visible.
        let triangles = ceilings.indices.as_chunks::<3>().0.iter().copied();
        let looks_down = |[first, ..]: &[u32; 3]| ceilings.vertices[*first as usize].normal.y < 0.0;
        ceilings.indices = triangles.filter(looks_down).flatten().collect();
        let items: Vec<_> = fitted.items.iter().filter(|(_, item)| item.level == *level_id).collect();
        let mesh_indices = add_item_meshes(&mut builder, &mut item_meshes, models, &items, &shell)?;
        for ((id, item), mesh) in items.into_iter().zip(mesh_indices) {
            children.push(add_item_node(&mut builder, id, item, mesh)?);
            if item.shape.model.is_none() && !host_ids.contains(id) {
                props.append(&furniture::build_props(item), furniture::compute_transform(item));
            }
        }
        for (name, mesh) in [("Building", shell), ("Ceilings", ceilings), ("Props", props)] {
            if let Some(mesh) = builder.add_mesh(&mesh)? {
                children.push(builder.root.push(Node { name: Some(name.into()), mesh: Some(mesh), ..Node::default() }));
            }
        }
        let node = builder.root.push(Node {
            name: Some(level.name.clone()),
            translation: Some([0.0, level.elevation as f32 / 1000.0, 0.0]),
            // glTF forbids an empty list.
            children: (!children.is_empty()).then_some(children),
            ..Node::default()
        });
        builder.scene_nodes.push(node);
    }
    Ok(builder)
}

/// The stored model of `item`, or else its parametric mesh.
pub(crate) fn build_item_model(item: &Item, models: &ModelLibrary) -> TexturedMesh {
    models.build_item_model(item).unwrap_or_else(|| furniture::build_detailed_mesh(item, false).into())
}

/// Returns the mesh of each of `items`. Those of the same geometry and colors share one, which `item_meshes` remembers.
/// The textures of `shell` are baked in parallel with theirs.
fn add_item_meshes<'a>(
    builder: &mut GltfBuilder,
    item_meshes: &mut Vec<(&'a Item, Option<MeshIndex>)>,
    models: &ModelLibrary,
    items: &[(&Id, &'a Item)],
    shell: &Mesh,
) -> Result<Vec<Option<MeshIndex>>, ExportError> {
    let get_appearance = |item: &'a Item| (item.kind, item.size, &item.shape, &item.colorway);
    let known_count = item_meshes.len();
    let find_or_add_entry = |(_, item): &(_, &'a Item)| {
        item_meshes.iter().position(|(other, _)| get_appearance(other) == get_appearance(item)).unwrap_or_else(|| {
            item_meshes.push((item, None));
            item_meshes.len() - 1
        })
    };
    let entry_indices: Vec<_> = items.iter().map(find_or_add_entry).collect();
    for entries in item_meshes[known_count..].chunks_mut(MAX_PENDING_MESHES) {
        let built: Vec<_> =
            entries.par_iter().with_max_len(1).map(|(item, _)| build_item_model(item, models)).collect();
        let parts = built.iter().flat_map(|model| &model.parts).filter(|part| part.material.is_none());
        materials::bake_textures(parts.map(|part| &part.mesh).chain([shell]));
        for ((_, mesh), model) in entries.iter_mut().zip(built) {
            *mesh = builder.add_textured_mesh(&model)?;
        }
    }
    Ok(entry_indices.into_iter().map(|index| item_meshes[index].1).collect())
}

fn add_item_node(
    builder: &mut GltfBuilder,
    id: &Id,
    item: &Item,
    mesh: Option<MeshIndex>,
) -> Result<Index<Node>, ExportError> {
    let (_, rotation, translation) = furniture::compute_transform(item).to_scale_rotation_translation();
    let extras = serde_json::value::to_raw_value(&ItemExtras { id, kind: item.kind });
    Ok(builder.root.push(Node {
        name: Some(item.name.clone()),
        mesh,
        translation: Some(translation.to_array()),
        rotation: Some(UnitQuaternion(rotation.normalize().to_array())),
        extras: Some(extras.map_err(ExportError::from_write_error)?),
        ..Node::default()
    }))
}
