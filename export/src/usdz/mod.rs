//! Writes USDZ for Apple's AR viewer: a USD layer in text form and its textures, in an uncompressed ZIP archive.

mod materials;

use std::{
    collections::BTreeMap,
    fmt::{self, Write as _},
    io::{Cursor, Write as _},
};

use alcove_geometry::kitchen::fit_kitchens;
use alcove_protocol::ToolError;
use alcove_scene::Item;
use alcove_shapes::{
    Mesh, Vertex,
    building::{self, PartRole},
    furniture,
    textured::{ModelLibrary, TexturedMesh},
};
use glam::{Affine3A, Vec2, Vec3};
use zip::{CompressionMethod, ZipWriter, write::SimpleFileOptions};

use self::materials::{UsdMaterial, UsdMaterials};
use crate::{ExportError, ExportScope};

/// The USDZ specification requires each file's data to start at a multiple of this.
const FILE_ALIGNMENT: u16 = 64;
/// Encoding holds two copies of the meshes' text.
const MAX_MESH_TEXT_MB: usize = 200;
/// An upper bound on the headers and padding of one file in the archive.
const MAX_ENTRY_BYTES: usize = 512;

#[derive(Default)]
struct UsdStage {
    /// The text of the mesh prims.
    meshes: String,
    mesh_count: usize,
    materials: UsdMaterials,
}

/// The levels of `scope` without their ceilings, so that the rooms can be seen from above.
pub fn write_usdz(scope: &ExportScope, models: &ModelLibrary) -> Result<Vec<u8>, ExportError> {
    let (home, mut stage) = (&fit_kitchens(&scope.home, &scope.plan), UsdStage::default());
    let get_elevation = |level: &str| home.levels.get(level).map_or(0.0, |level| level.elevation as f32 / 1000.0);
    for level in &scope.levels {
        let lift = Affine3A::from_translation(Vec3::Y * (get_elevation(level) - get_elevation(&scope.levels[0])));
        let mut shell = Mesh::default();
        let parts = building::build_parts(home, &scope.plan, level).into_iter();
        parts
            .filter(|part| !matches!(part.role, PartRole::End { .. } | PartRole::Ceiling))
            .for_each(|part| shell.append(&part.mesh, lift));
        stage.add_model(&shell.into())?;
        for item in home.items.values().filter(|item| item.level == *level) {
            let model = models.build_item_model(item).unwrap_or_else(|| furniture::build_mesh(item).into());
            stage.add_model(&model.apply_transform(lift * furniture::compute_transform(item)))?;
        }
    }
    stage.encode_archive("horizontal")
}

/// One item at the origin. `model` is its mesh in its local frame.
pub fn write_item_usdz(item: &Item, model: &TexturedMesh) -> Result<Vec<u8>, ExportError> {
    let mut stage = UsdStage::default();
    if !item.kind.is_wall_mounted() {
        stage.add_model(model)?;
        return stage.encode_archive("horizontal");
    }
    // A vertical anchor's y axis points out of its wall.
    let back_to_origin = Vec3::new(0.0, -item.size.height as f32, item.size.depth as f32) / 2000.0;
    let onto_wall =
        Affine3A::from_rotation_x(-std::f32::consts::FRAC_PI_2) * Affine3A::from_translation(back_to_origin);
    stage.add_model(&model.apply_transform(onto_wall))?;
    stage.encode_archive("vertical")
}

/// Writes `elements` as the value of an array attribute.
fn write_array<T>(
    text: &mut String,
    elements: &[T],
    write_element: impl Fn(&mut String, &T) -> fmt::Result,
) -> fmt::Result {
    text.push('[');
    for (index, element) in elements.iter().enumerate() {
        text.push_str(if index == 0 { "" } else { "," });
        write_element(text, element)?;
    }
    text.write_char(']')
}

impl UsdStage {
    /// Adds one mesh prim for each material of `model`, since Apple's viewer binds a material to a whole mesh.
    fn add_model(&mut self, model: &TexturedMesh) -> Result<(), ExportError> {
        for part in &model.parts {
            let mut indices_by_material = BTreeMap::<usize, Vec<u32>>::new();
            for triangle in part.mesh.indices.as_chunks::<3>().0 {
                let finish = part.mesh.vertices[triangle[0] as usize].finish;
                indices_by_material
                    .entry(self.materials.find_or_add(finish, part.material.as_ref())?)
                    .or_default()
                    .extend(triangle);
            }
            for (material_index, indices) in indices_by_material {
                self.write_mesh(&part.mesh, &indices, material_index).map_err(ExportError::from_write_error)?;
            }
        }
        if self.meshes.len() > MAX_MESH_TEXT_MB << 20 {
            let detail = format!("A USDZ file can hold {MAX_MESH_TEXT_MB} MB of meshes, and this one would hold more.");
            return Err(ToolError::invalid(detail, "Export one `room` or `level`, or the format glb.").into());
        }
        Ok(())
    }

    fn write_mesh(&mut self, mesh: &Mesh, indices: &[u32], material_index: usize) -> fmt::Result {
        let (mut vertices, mut new_indices) = (Vec::<Vertex>::new(), vec![None; mesh.vertices.len()]);
        let mut renumber = |index: &u32| {
            *new_indices[*index as usize].get_or_insert_with(|| {
                vertices.push(mesh.vertices[*index as usize]);
                vertices.len() - 1
            })
        };
        let indices: Vec<usize> = indices.iter().map(&mut renumber).collect();
        let used = Mesh { vertices, indices: Vec::new() };
        let (text, material): (_, &UsdMaterial) = (&mut self.meshes, self.materials.get_material(material_index));
        let write_point =
            |text: &mut String, point: &Vec3| write!(text, "({:.4},{:.4},{:.4})", point.x, point.y, point.z);
        self.mesh_count += 1;
        writeln!(text, "def Mesh \"Mesh{}\" (prepend apiSchemas = [\"MaterialBindingAPI\"])\n{{", self.mesh_count)?;
        writeln!(text, "rel material:binding = </Root/Materials/Material{material_index}>")?;
        writeln!(
            text,
            "uniform token subdivisionScheme = \"none\"\nuniform bool doubleSided = {}",
            u8::from(material.is_double_sided())
        )?;
        text.push_str("float3[] extent = ");
        write_array(text, &used.compute_bounds(), write_point)?;
        text.push_str("\nint[] faceVertexCounts = ");
        write_array(text, indices.as_chunks::<3>().0, |text, _| text.write_char('3'))?;
        text.push_str("\nint[] faceVertexIndices = ");
        write_array(text, &indices, |text, index| write!(text, "{index}"))?;
        text.push_str("\npoint3f[] points = ");
        write_array(text, &used.vertices, |text, vertex| write_point(text, &vertex.position))?;
        text.push_str("\nnormal3f[] normals = ");
        write_array(text, &used.vertices, |text, Vertex { normal, .. }| {
            write!(text, "({:.3},{:.3},{:.3})", normal.x, normal.y, normal.z)
        })?;
        text.push_str(" (interpolation = \"vertex\")\ntexCoord2f[] primvars:st = ");
        write_array(text, &used.vertices, |text, vertex| {
            // USD's texture origin is at the bottom left.
            let Vec2 { x, y } = material.to_texture_uv(vertex);
            write!(text, "({x:.4},{:.4})", 1.0 - y)
        })?;
        text.write_str(" (interpolation = \"vertex\")\n}\n")
    }

    /// `alignment` is that of the real surface on which a viewer places the model.
    fn encode_archive(self, alignment: &str) -> Result<Vec<u8>, ExportError> {
        let materials = self.materials.format_prims().map_err(ExportError::from_write_error)?;
        let header = format!(
            "#usda 1.0\n(\ndefaultPrim = \"Root\"\nmetersPerUnit = 1\nupAxis = \"Y\"\n)\n\
            def Xform \"Root\" (kind = \"component\")\n{{\ntoken preliminary:anchoring:type = \"plane\"\n\
            token preliminary:planeAnchoring:alignment = \"{alignment}\"\n"
        );
        let footer = format!("def Scope \"Materials\"\n{{\n{materials}}}\n}}\n");
        // The meshes may take `MAX_MESH_TEXT_MB`, so they are copied only once, into a buffer that need not grow.
        let file_bytes: usize = self.materials.iter_files().map(|(_, bytes)| bytes.len() + MAX_ENTRY_BYTES).sum();
        let capacity = header.len() + self.meshes.len() + footer.len() + MAX_ENTRY_BYTES + file_bytes;
        let mut archive = ZipWriter::new(Cursor::new(Vec::with_capacity(capacity)));
        let options =
            SimpleFileOptions::default().compression_method(CompressionMethod::Stored).with_alignment(FILE_ALIGNMENT);
        // The first file is the root layer.
        archive.start_file("model.usda", options).map_err(ExportError::from_write_error)?;
        for text in [&header, &self.meshes, &footer] {
            archive.write_all(text.as_bytes()).map_err(ExportError::from_write_error)?;
        }
        for (name, bytes) in self.materials.iter_files() {
            archive.start_file(name, options).map_err(ExportError::from_write_error)?;
            archive.write_all(bytes).map_err(ExportError::from_write_error)?;
        }
        Ok(archive.finish().map_err(ExportError::from_write_error)?.into_inner())
    }
}
