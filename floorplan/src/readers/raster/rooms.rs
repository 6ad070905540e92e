//! Converts room regions to polygons, and infers each room's purpose from its name or what is drawn in it.

use alcove_geometry::primitives::polygon::Bounds;
use alcove_scene::RoomType;
use glam::DVec2;

use super::{
    grid,
    pixel::PixelVector,
    polygon::{self, FittedEdge},
    rectangles::OrientedRectangle,
    regions::Region,
    segmentation::{ObjectClass, Segmentation, StructureClass, ZoneClass},
    walls,
};
use crate::{
    outline::OutlineRoom,
    readers::{
        rings,
        text::{TextLine, names},
    },
};

/// Thresholds of `infer_room_type`.
const MAX_BATHROOM_AREA_M2: f64 = 12.0;
const MIN_SANITARY_AREA_M2: f64 = 0.15;
const MAX_CLOSET_AREA_M2: f64 = 4.0;
const MIN_BED_AREA_M2: f64 = 1.2;
const MIN_APPLIANCE_AREA_M2: f64 = 0.2;
/// Other furniture is mistaken for a worktop, so its area counts for less than that of a hob or sink.
const WORKTOP_WEIGHT: f64 = 0.2;
const MIN_KITCHEN_AREA_M2: f64 = 3.0;
const MAX_KITCHEN_AREA_M2: f64 = 17.0;
/// The intersection over union from which a balcony is its rectangle.
const MIN_RECTANGLE_OVERLAP: f64 = 0.9;
const WALL_PROBE_DISTANCE_PX: f64 = 3.0;
const MIN_WALL_INK: f32 = 0.6;

/// Returns one room for each of `regions`. `texts` and `pixels_per_meter` are in segmentation pixels.
pub fn create_rooms(
    regions: &[Region],
    segmentation: &Segmentation,
    texts: &[TextLine],
    pixels_per_meter: f64,
) -> Vec<OutlineRoom> {
    let contours: Vec<_> = regions.iter().map(|region| grid::trace_contour(&region.pixels)).collect();
    let mut edges = polygon::fit_contours(&contours, pixels_per_meter);
    for edges in &mut edges {
        walls::square_opening_face(edges, segmentation, pixels_per_meter);
        walls::flatten_steps(edges, segmentation, pixels_per_meter);
    }
    for (edges, region) in edges.iter_mut().zip(regions) {
        if segmentation.compute_zone_fraction(&region.pixels, ZoneClass::Balcony) > 0.5 {
            *edges = fit_rectangle(edges, region, segmentation).unwrap_or(std::mem::take(edges));
        }
    }
    walls::align_faces(&mut edges, pixels_per_meter);
    let create_room = |(index, region): (usize, &Region)| {
        let kind = if region.is_shaft {
            Some("shaft")
        } else {
            infer_room_type(segmentation, &region.pixels, pixels_per_meter)
        };
        let polygon = polygon::to_ring(&edges[index], &contours[index], pixels_per_meter);
        let mut room = OutlineRoom { polygon, kind: kind.map(str::to_owned), ..OutlineRoom::default() };
        let is_in_cupboard = |text: &&TextLine| {
            region.cupboards.iter().any(|cupboard| cupboard.pixels.contains(&PixelVector::from_point(text.center)))
        };
        let texts = Vec::from_iter(texts.iter().filter(|text| !is_in_cupboard(text)).cloned());
        let purpose = names::find_room_name(&room, &texts, 100.0 / pixels_per_meter).and_then(|label| label.purpose);
        // A living room in which a kitchen was seen stays open plan.
        if let Some(purpose) = purpose.filter(|purpose| *purpose != RoomType::Living || kind != Some("living_dining")) {
            room.set_purpose(purpose);
        }
        room
    };
    regions.iter().enumerate().map(create_room).collect()
}

/// The rectangle through the longest of `edges` in each direction, if `region` is nearly that. A balcony's boundary is
/// a thin line or the end of a texture, so its trace is ragged.
fn fit_rectangle(edges: &[FittedEdge], region: &Region, segmentation: &Segmentation) -> Option<Vec<FittedEdge>> {
    let along = rings::find_max_by_score(edges, |edge| edge.compute_length())?.direction;
    let find_longest = |direction: DVec2| {
        let parallel = edges.iter().copied().filter(|edge| edge.direction.abs_diff_eq(direction, 1e-6));
        rings::find_max_by_score(parallel, |edge| edge.compute_length())
    };
    let [top, right, bottom, left] = [along, along.perp(), -along, -along.perp()].map(find_longest);
    let bounds = Bounds {
        min: DVec2::new(left?.compute_offset(), top?.compute_offset()),
        max: -DVec2::new(right?.compute_offset(), bottom?.compute_offset()),
    };
    let rectangle = OrientedRectangle { along, bounds };
    let inside_count = region.pixels.iter().filter(|pixel| rectangle.is_near(pixel.to_center(), 0.0)).count() as f64;
    let union_area = bounds.get_size().element_product() + region.pixels.len() as f64 - inside_count;
    // A wall of the home keeps its steps.
    let is_stepped_wall = |edge: &FittedEdge| {
        let center = edge.from.midpoint(edge.to);
        let behind = center - edge.direction.perp() * WALL_PROBE_DISTANCE_PX;
        let is_wall = segmentation.structure.sample(behind) == StructureClass::Wall
            && segmentation.ink.sample(behind) > MIN_WALL_INK;
        let is_on_side =
            rectangle.is_near(center, WALL_PROBE_DISTANCE_PX) && !rectangle.is_near(center, -WALL_PROBE_DISTANCE_PX);
        !is_on_side
            && (is_wall || !rectangle.is_near(center, 0.0) && segmentation.structure.sample(behind).is_opening())
    };
    let corners = [bounds.min, bounds.max.with_y(bounds.min.y), bounds.max, bounds.min.with_y(bounds.max.y)];
    let to_edge = |(index, direction): (usize, DVec2)| {
        let [from, to] = [index, (index + 1) % 4].map(|index| along.rotate(corners[index]));
        FittedEdge { from, to, direction }
    };
    (inside_count > union_area * MIN_RECTANGLE_OVERLAP && !edges.iter().any(is_stepped_wall))
        .then(|| [along, along.perp(), -along, -along.perp()].into_iter().enumerate().map(to_edge).collect())
}

/// Infers the room type from its area in square meters and the objects and zone detected in it.
fn infer_room_type(segmentation: &Segmentation, pixels: &[PixelVector], pixels_per_meter: f64) -> Option<&'static str> {
    let area = pixels.len() as f64 / (pixels_per_meter * pixels_per_meter);
    let covered = |objects: &[ObjectClass]| segmentation.compute_object_fraction(pixels, objects) * area;
    let is_mostly_zone = |zone| segmentation.compute_zone_fraction(pixels, zone) > 0.5;
    let sanitary_area = covered(&[ObjectClass::Toilet, ObjectClass::Bathtub, ObjectClass::Shower]);
    let appliance_area =
        covered(&[ObjectClass::Hob, ObjectClass::KitchenSink]) + covered(&[ObjectClass::Kitchen]) * WORKTOP_WEIGHT;
    Some(match () {
        () if is_mostly_zone(ZoneClass::Balcony) => "balcony",
        () if area < MAX_BATHROOM_AREA_M2 && sanitary_area > MIN_SANITARY_AREA_M2.max(appliance_area) => "bathroom",
        () if area < MAX_CLOSET_AREA_M2 && is_mostly_zone(ZoneClass::Closet) => "storage",
        () if covered(&[ObjectClass::Bed]) > MIN_BED_AREA_M2 => "bedroom",
        () if appliance_area > MIN_APPLIANCE_AREA_M2 && area > MIN_KITCHEN_AREA_M2 => {
            if area > MAX_KITCHEN_AREA_M2 {
                "living_dining"
            } else {
                "kitchen"
            }
        }
        () if covered(&[ObjectClass::Stairs]) > area * 0.5 => "stairs",
        () => return None,
    })
}

/// Adds a hole to each room for every other room that lies entirely inside it.
pub fn subtract_inner_rooms(rooms: &mut [OutlineRoom], pixels_per_meter: f64) {
    for outer in 0..rooms.len() {
        let within = |room: &&OutlineRoom| {
            rings::to_points(&room.polygon).iter().all(|at| rings::contains_point(&rooms[outer], *at))
        };
        let inner = rooms.iter().enumerate().filter(|(index, _)| *index != outer).map(|(_, room)| room).filter(within);
        let blocks = inner.map(|room| {
            geo::Buffer::buffer_with_style(
                &rings::to_geo_polygon(&room.polygon),
                crate::readers::wall_polygons::create_miter_style(pixels_per_meter * 0.1),
            )
        });
        let holes = geo::unary_union(&blocks.collect::<Vec<_>>());
        rooms[outer].holes = holes.iter().map(|hole| rings::from_geo_ring(hole.exterior())).collect();
    }
}
