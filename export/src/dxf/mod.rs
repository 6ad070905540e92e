//! Writes the plan as a full-size DXF in millimeters, with y up and standard architectural layer names.

mod writer;

use alcove_geometry::{
    Plan,
    primitives::polygon::Bounds,
    renovation::{Baseline, structure::BuildingDifference},
};
use alcove_scene::Home;
use alcove_shapes::plan::{ColorRole, Contour, Drawing, DrawingLayer, DrawingPrimitive, works::draw_difference};
use geo::{LineString, Polygon, Simplify, unary_union};
use glam::DVec2;
use writer::{ANNOTATION_SCALE, DxfContent, DxfWriter, Entity, Shape};

use super::{ExportError, ExportScope};
use crate::{
    page_layout,
    sheets::{
        canvas::Canvas,
        plans::{CHAIN_MARGIN_MM, LevelView},
    },
};

const DIMENSION_LAYER: &str = "A-ANNO-DIMS";
/// The DXF name and color index of each layer. Floor patterns are not exported.
const LAYERS: [(DrawingLayer, &str, u8); 12] = [
    (DrawingLayer::Rooms, "A-AREA", 9),
    (DrawingLayer::Walls, "A-WALL", 7),
    (DrawingLayer::Doors, "A-DOOR", 30),
    (DrawingLayer::Windows, "A-GLAZ", 140),
    (DrawingLayer::Fixtures, "A-FLOR-FIXT", 8),
    (DrawingLayer::Furniture, "I-FURN", 8),
    (DrawingLayer::Demolition, "A-WALL-DEMO", 1),
    (DrawingLayer::NewWork, "A-WALL-NEWW", 3),
    (DrawingLayer::Electrical, "E-POWR", 5),
    (DrawingLayer::Names, "A-AREA-IDEN", 7),
    (DrawingLayer::Dimensions, DIMENSION_LAYER, 8),
    (DrawingLayer::Notes, "A-ANNO-NOTE", 7),
];

/// The level with the marks of all the builder's plans. `whole` is the same level of the whole home.
fn draw_level(scope: &ExportScope, whole: LevelView, differences: &[BuildingDifference; 2]) -> Canvas {
    let view = LevelView { home: &scope.home, plan: &scope.plan, level: whole.level };
    let (Bounds { min, max }, margin) = (view.compute_bounds(), CHAIN_MARGIN_MM * ANNOTATION_SCALE);
    let mut canvas =
        Canvas::new(Bounds { min: min - margin, max: max + margin }, ANNOTATION_SCALE, scope.home.settings.units);
    let mut drawing = scope.draw_level(view.level);
    drawing.primitives.retain(|(layer, _)| *layer != DrawingLayer::Dimensions);
    canvas.append(drawing);
    view.add_obstacles(&mut canvas);
    (0..2).for_each(|index| canvas.append(draw_difference(&differences[index], view.level, index == 0)));
    view.draw_outer_dimensions(&mut canvas);
    view.draw_electrical(&mut canvas);
    view.draw_opening_positions(&mut canvas, whole);
    view.draw_wall_thicknesses(&mut canvas);
    view.draw_annotations(&mut canvas);
    canvas
}

fn to_entities(drawing: Drawing) -> Vec<Entity> {
    let mut entities = Vec::new();
    for (layer, primitive) in drawing.primitives {
        let Some((_, name, _)) = LAYERS.iter().find(|(known, ..)| *known == layer) else { continue };
        match primitive {
            DrawingPrimitive::PathPrimitive(path) => {
                let is_masonry = layer == DrawingLayer::Walls && path.fill == Some(ColorRole::Wall);
                let contours = if is_masonry { union_walls(&path.contours) } else { path.contours };
                entities.extend(contours.into_iter().map(|contour| (*name, Shape::Polyline(contour))));
            }
            DrawingPrimitive::TextPrimitive(text) => entities.push((name, Shape::Text(text))),
        }
    }
    entities
}

/// `home` and `whole_plan` are the whole home, from which `scope` was filtered.
pub fn write_dxf(scope: &ExportScope, home: &Home, whole_plan: &Plan) -> Result<Vec<u8>, ExportError> {
    let baseline = Baseline::from_home(home).filter(|_| scope.room.is_none());
    let differences = baseline.as_ref().map(|baseline| baseline.compare_with(home, whole_plan)).unwrap_or_default();
    let canvases: Vec<_> = (scope.levels.iter())
        .map(|level| draw_level(scope, LevelView { home, plan: whole_plan, level }, &differences))
        .collect();
    let drawings = canvases.iter().map(Canvas::to_drawing).collect();
    let (mut plan, offsets) = page_layout::tile_drawings(scope, scope.levels.len(), drawings);
    let bounds = page_layout::compute_bounds(&plan);
    plan.primitives.retain(|(layer, _)| *layer != DrawingLayer::Dimensions);
    let dimensions = canvases.iter().zip(offsets).flat_map(|(canvas, offset)| {
        canvas.dimensions.iter().map(move |it| (it, offset, to_entities(it.drawing.clone().transform(offset, 0.0))))
    });
    let content = DxfContent {
        bounds,
        units: home.settings.units,
        layers: LAYERS.map(|(_, name, color)| (name, color)).into(),
        entities: to_entities(plan),
        dimensions: dimensions.collect(),
        dimension_layer: DIMENSION_LAYER,
    };
    Ok(DxfWriter::write_file(&content, &scope.encode_outline()?).into_bytes())
}

/// The union of the wall polygons, which removes the miter lines between them.
fn union_walls(walls: &[Contour]) -> Vec<Contour> {
    let polygon =
        |wall: &Contour| Polygon::new(wall.vertices.iter().map(|node| (node.at.x, node.at.y)).collect(), Vec::new());
    let union = unary_union(&walls.iter().map(polygon).collect::<Vec<_>>()).simplify(0.05);
    let ring = |ring: &LineString| {
        Contour::from_ring(&ring.coords().skip(1).map(|at| DVec2::new(at.x, at.y)).collect::<Vec<_>>())
    };
    union.iter().flat_map(|polygon| [polygon.exterior()].into_iter().chain(polygon.interiors())).map(ring).collect()
}
