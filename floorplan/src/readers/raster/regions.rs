//! Divides the floor into regions, and merges those that are not rooms, such as cupboards and rugs, into their rooms.

use std::collections::BTreeMap;

use alcove_scene::RoomType;
use glam::DVec2;

use super::{
    grid::{PixelGrid, compute_matching_pixel_fraction},
    pixel::{NEIGHBOR_OFFSETS, PixelVector},
    rectangles::OrientedRectangle,
    segmentation::{ObjectClass, Segmentation, StructureClass, ZoneClass},
};
use crate::readers::{
    rings,
    text::{TextLine, names},
};

/// An enclosed space is floor if more than this fraction of its pixels are.
const MIN_FLOOR_FRACTION: f64 = 0.3;
/// Floor that narrows to twice this is split into two regions.
const SPLIT_RADIUS_M: f64 = 0.07;
const MIN_REGION_AREA_M2: f64 = 0.08;
/// The fraction of a region's boundary that must be wall, railing or opening.
const MIN_BARRIER_FRACTION: f64 = 0.7;
const MIN_OPENING_WIDTH_M: f64 = 0.22;
/// A smaller space with no opening and no name is a duct or a column.
const MIN_CLOSED_ROOM_AREA_M2: f64 = 1.5;
/// Nobody walks in a narrower or smaller space.
const MIN_ROOM_WIDTH_M: f64 = 0.74;
const MIN_ROOM_AREA_M2: f64 = 1.0;
/// Unless doors lead from it to this many spaces.
const MIN_LOBBY_DOOR_COUNT: usize = 3;
const MIN_LOBBY_WIDTH_M: f64 = 0.55;
const MIN_CUT_LENGTH_M: f64 = 1.0;
const MIN_TOILET_ROOM_WIDTH_M: f64 = 0.68;
/// A space that is drawn or labelled as a cupboard is a room only if it is wider than this.
const MAX_CUPBOARD_DEPTH_M: f64 = 0.95;
const MIN_STANDING_WIDTH_M: f64 = 0.85;
const MIN_BALCONY_AREA_M2: f64 = 0.7;
const MAX_SHOWER_AREA_M2: f64 = 2.5;
const MAX_MERGED_AREA_M2: f64 = 12.0;
/// A merge removes openings in walls up to the first thickness, and plain walls up to the second.
const MAX_CONTACT_THICKNESS_M: f64 = 0.5;
const MAX_PARTITION_THICKNESS_M: f64 = 0.2;
/// A wall that ends inside a room is kept if it is this long and this certain.
const MIN_STUB_LENGTH_M: f64 = 0.2;
const MIN_STUB_CONFIDENCE: f32 = 0.8;
/// A partition of this length may include a door.
const MIN_DOOR_PARTITION_LENGTH_M: f64 = 1.4;
/// A wall with this much ink is clear whatever its confidence.
const MIN_SOLID_INK: f32 = 0.5;
/// A wider passage with less ink has no lintel, so its rooms are one open plan.
const MIN_OPEN_PASSAGE_WIDTH_M: f64 = 1.0;
const MAX_OPEN_PASSAGE_INK: f32 = 0.15;
const MIN_EXTERIOR_DOOR_WIDTH_M: f64 = 0.5;
/// A space is solid masonry if this fraction of it has this much ink, and it has no text.
const MIN_MASONRY_FRACTION: f64 = 0.9;
const MIN_MASONRY_INK: f32 = 0.8;

#[derive(Default)]
pub struct Region {
    pub pixels: Vec<PixelVector>,
    pub cupboards: Vec<Cupboard>,
    pub is_shaft: bool,
}

pub struct Cupboard {
    pub pixels: Vec<PixelVector>,
    /// The direction in which its doors face, if any were seen.
    pub front: Option<DVec2>,
}

/// What separates a region from one neighbor, summed over rays cast from its boundary.
#[derive(Default)]
struct Contact {
    ray_count: usize,
    opening_count: usize,
    window_count: usize,
    exterior_door_count: usize,
    door_count: usize,
    /// The rays that met no barrier at all.
    unbounded_count: usize,
    /// The sum of the directions of the rays through openings.
    opening_direction: DVec2,
    /// The barrier pixels that a merge removes.
    pixels: Vec<PixelVector>,
}

struct RegionMap<'a> {
    segmentation: &'a Segmentation,
    pixels_per_meter: f64,
    regions: Vec<Region>,
    owners: PixelGrid<Option<u16>>,
}

/// `texts` and `pixels_per_meter` are in segmentation pixels.
pub fn find_room_regions(segmentation: &Segmentation, texts: &[TextLine], pixels_per_meter: f64) -> Vec<Region> {
    let mut map = RegionMap::from_segmentation(segmentation, pixels_per_meter);
    let mut order: Vec<usize> = (0..map.regions.len()).collect();
    order.sort_by_key(|index| map.regions[*index].pixels.len());
    order.iter().for_each(|index| map.classify_region(*index, texts));
    order.iter().for_each(|index| map.merge_open_neighbors(*index, texts));
    order.iter().for_each(|index| map.remove_doubtful_stubs(*index));
    map.regions.retain(|region| !region.pixels.is_empty());
    map.regions
}

impl<'a> RegionMap<'a> {
    fn from_segmentation(segmentation: &'a Segmentation, pixels_per_meter: f64) -> Self {
        let mut floor = segmentation.structure.map(|part| part == StructureClass::Floor);
        // Each enclosed space is classified as a whole, as either floor or outside.
        let spaces = segmentation.structure.map(|part| !part.is_barrier()).find_connected_components();
        for space in spaces.iter().filter(|space| space[0] != PixelVector::ZERO) {
            let is_floor = compute_matching_pixel_fraction(space, |pixel| floor.get(pixel)) > MIN_FLOOR_FRACTION;
            space.iter().for_each(|pixel| floor.set(*pixel, is_floor));
        }
        let mut map = Self { segmentation, pixels_per_meter, regions: Vec::new(), owners: PixelGrid::new(floor.size) };
        for pixels in floor.clone().split_at_narrow_points((pixels_per_meter * SPLIT_RADIUS_M).round() as i32) {
            let around = pixels.iter().flat_map(|pixel| NEIGHBOR_OFFSETS.map(|step| *pixel + step));
            let boundary: Vec<PixelVector> = around.filter(|pixel| !floor.get(*pixel)).collect();
            let is_barrier = |pixel| segmentation.structure.get(pixel).is_barrier();
            if pixels.len() as f64 > MIN_REGION_AREA_M2 * pixels_per_meter.powi(2)
                && compute_matching_pixel_fraction(&boundary, is_barrier) > MIN_BARRIER_FRACTION
            {
                map.regions.push(Region::default());
                map.add_pixels(map.regions.len() - 1, &pixels);
            }
        }
        map
    }

    fn add_pixels(&mut self, index: usize, pixels: &[PixelVector]) {
        for pixel in pixels {
            if self.owners.get(*pixel) != Some(index as u16) {
                self.owners.set(*pixel, Some(index as u16));
                self.regions[index].pixels.push(*pixel);
            }
        }
    }

    fn remove_region(&mut self, index: usize) {
        std::mem::take(&mut self.regions[index]).pixels.iter().for_each(|pixel| self.owners.set(*pixel, None));
    }

    /// Keyed by the region on the far side, which is `None` outside or beyond a very thick wall.
    fn find_contacts(&self, index: usize) -> BTreeMap<Option<usize>, Contact> {
        let mut contacts: BTreeMap<Option<usize>, Contact> = BTreeMap::new();
        let max_steps = (MAX_CONTACT_THICKNESS_M * self.pixels_per_meter) as usize;
        let get_class = |pixel: &PixelVector| self.segmentation.structure.get(*pixel);
        for (pixel, step) in
            self.regions[index].pixels.iter().flat_map(|pixel| NEIGHBOR_OFFSETS.map(|step| (*pixel, step)))
        {
            if self.owners.get(pixel + step) == Some(index as u16) {
                continue;
            }
            let ray = std::iter::successors(Some(pixel + step), |pixel| Some(*pixel + step)).take(max_steps);
            let path: Vec<PixelVector> = ray
                .take_while(|pixel| self.owners.get(*pixel).is_none() && get_class(pixel) != StructureClass::Outside)
                .collect();
            let neighbor = self.owners.get(*path.last().unwrap_or(&pixel) + step).map(usize::from);
            let is_opening = path.iter().filter(|pixel| get_class(pixel).is_opening()).count() * 2 >= path.len();
            let contact = contacts.entry(neighbor).or_default();
            contact.ray_count += 1;
            contact.unbounded_count += usize::from(path.is_empty());
            if is_opening {
                contact.opening_count += 1;
                contact.window_count +=
                    usize::from(path.iter().any(|pixel| get_class(pixel) == StructureClass::Window));
                let is_door = path.iter().any(|pixel| get_class(pixel) == StructureClass::Door);
                let beyond = get_class(&(*path.last().unwrap_or(&pixel) + step));
                contact.door_count += usize::from(is_door);
                contact.exterior_door_count += usize::from(is_door && beyond == StructureClass::Outside);
                contact.opening_direction += step.to_corner();
            }
            if is_opening || (path.len() as f64) < MAX_PARTITION_THICKNESS_M * self.pixels_per_meter {
                contact.pixels.extend(path);
            }
        }
        contacts
    }

    /// The short side of the smallest rectangle around `pixels`, over rotations in steps of 7.5 degrees.
    fn measure_width_m(&self, pixels: &[PixelVector]) -> f64 {
        let measure_extent = |step: i32| {
            let normal = DVec2::from_angle((f64::from(step) * 7.5).to_radians());
            let offsets = pixels.iter().step_by(3).map(|pixel| pixel.to_center().dot(normal));
            let (low, high) = offsets.fold((f64::MAX, f64::MIN), |(low, high), at| (low.min(at), high.max(at)));
            high - low + 1.0
        };
        (0..24).map(measure_extent).fold(f64::MAX, f64::min) / self.pixels_per_meter
    }

    /// Whether nobody can stand anywhere in `pixels`, as in a cupboard that turns a corner.
    fn is_narrow(&self, pixels: &[PixelVector]) -> bool {
        let side = MIN_STANDING_WIDTH_M * self.pixels_per_meter;
        let directions = [DVec2::X, DVec2::ONE.normalize()];
        directions.into_iter().all(|along| OrientedRectangle::find_largest(pixels, along, side).is_none())
    }

    fn list_texts(&self, index: usize, texts: &[TextLine]) -> Vec<TextLine> {
        texts.iter().filter(|text| self.owners.sample(text.center) == Some(index as u16)).cloned().collect()
    }

    /// Joins named living spaces that only a wide, blank passage separates. Their names divide them again later.
    fn merge_open_neighbors(&mut self, index: usize, texts: &[TextLine]) {
        let is_living_space = |index: usize| {
            use RoomType::*;
            let labels = names::find_room_labels(&self.list_texts(index, texts), 100.0 / self.pixels_per_meter);
            !labels.is_empty()
                && labels
                    .iter()
                    .all(|label| matches!(label.purpose, Some(Living | LivingDining | Dining | Kitchen | Hall)))
        };
        if !is_living_space(index) {
            return;
        }
        let segmentation = self.segmentation;
        let find_passage = |(other, contact): (Option<usize>, Contact)| {
            let other = other.filter(|other| *other != index && is_living_space(*other))?;
            let is_passage = |pixel: &PixelVector| segmentation.structure.get(*pixel) == StructureClass::Passage;
            let passage = Vec::from_iter(contact.pixels.into_iter().filter(is_passage));
            let widest = PixelGrid::split_into_components(&passage).into_iter().max_by_key(Vec::len)?;
            let width = super::grid::compute_pixel_bounds(&widest).get_size().length();
            let ink = widest.iter().map(|pixel| segmentation.ink.get(*pixel)).sum::<f32>() / widest.len() as f32;
            (width > MIN_OPEN_PASSAGE_WIDTH_M * self.pixels_per_meter && ink < MAX_OPEN_PASSAGE_INK)
                .then_some((other, widest))
        };
        if let Some((host, passage)) = self.find_contacts(index).into_iter().find_map(find_passage) {
            let Region { pixels, cupboards, .. } = std::mem::take(&mut self.regions[index]);
            self.add_pixels(host, &[pixels, passage].concat());
            self.regions[host].cupboards.extend(cupboards);
        }
    }

    /// Keeps the region at `index` as a room, marks it as a shaft, merges it into a neighbor, or removes it.
    fn classify_region(&mut self, index: usize, texts: &[TextLine]) {
        let (segmentation, pixels) = (self.segmentation, &self.regions[index].pixels);
        let area_m2 = pixels.len() as f64 / self.pixels_per_meter.powi(2);
        let get_zone_fraction = |zone| segmentation.compute_zone_fraction(pixels, zone);
        let get_object_fraction = |objects: &[ObjectClass]| segmentation.compute_object_fraction(pixels, objects);
        let inside = self.list_texts(index, texts);
        let is_black = |pixel| segmentation.ink.get(pixel) > MIN_MASONRY_INK;
        if inside.is_empty() && compute_matching_pixel_fraction(pixels, is_black) > MIN_MASONRY_FRACTION {
            return self.remove_region(index);
        }
        let labels = names::find_room_labels(&inside, 100.0 / self.pixels_per_meter);
        let is_outdoors = get_zone_fraction(ZoneClass::Balcony) > 0.5
            || matches!(&labels[..], [label] if label.purpose == Some(RoomType::Balcony));
        if area_m2 > MAX_MERGED_AREA_M2 && !is_outdoors {
            return;
        }
        let mut contacts = self.find_contacts(index);
        contacts.remove(&Some(index));
        let is_open = |contact: &Contact| contact.opening_count as f64 > MIN_OPENING_WIDTH_M * self.pixels_per_meter;
        let has_opening = contacts.values().any(is_open);
        let has_cupboard_label = inside.iter().any(|text| names::is_cupboard_label(&text.text));
        let has_room_label =
            labels.iter().any(|label| !matches!(label.purpose, Some(RoomType::Storage | RoomType::Shaft)));
        let neighbors = || contacts.iter().filter_map(|(other, contact)| Some(((*other)?, contact)));
        let is_indoors =
            |other: usize| segmentation.compute_zone_fraction(&self.regions[other].pixels, ZoneClass::Balcony) < 0.5;
        let hosts = neighbors().filter(|(other, contact)| !contact.pixels.is_empty() && is_indoors(*other));
        let host = rings::find_max_by_score(hosts, |(other, contact)| {
            let size_factor = if self.regions[*other].pixels.len() > pixels.len() { 1.0 } else { 0.3 };
            let thinness = contact.ray_count.pow(2) as f64 / contact.pixels.len().max(2 * contact.ray_count) as f64;
            (contact.opening_count as f64 * 10.0 + thinness) * size_factor
        });

        let width_m = self.measure_width_m(pixels);
        // The picture's edge cuts a neighbor's room, which leaves it without a wall there.
        let is_cut_off = |it: &Contact| it.unbounded_count as f64 > MIN_CUT_LENGTH_M * self.pixels_per_meter;
        if !has_room_label && !is_outdoors && contacts.get(&None).is_some_and(is_cut_off) {
            return self.remove_region(index);
        }
        let has_door = |it: &&Contact| it.door_count as f64 > MIN_OPENING_WIDTH_M * 2.0 * self.pixels_per_meter;
        let is_lobby =
            contacts.values().filter(has_door).count() >= MIN_LOBBY_DOOR_COUNT && width_m > MIN_LOBBY_WIDTH_M;
        let is_tiny = (width_m < MIN_ROOM_WIDTH_M || area_m2 < MIN_ROOM_AREA_M2) && !is_lobby;
        // A vestibule has a door from outside, and a cupboard has none.
        let is_vestibule = !has_cupboard_label
            && contacts.get(&None).is_some_and(|contact| {
                contact.exterior_door_count as f64 > MIN_EXTERIOR_DOOR_WIDTH_M * self.pixels_per_meter
            });
        let is_closet =
            has_cupboard_label || (get_zone_fraction(ZoneClass::Closet) > 0.5 && !has_room_label && !is_vestibule);
        // A boiler in a shallow cupboard looks like a toilet.
        let has_toilet = get_object_fraction(&[ObjectClass::Toilet]) * area_m2 > 0.1
            && (width_m > MIN_TOILET_ROOM_WIDTH_M || has_room_label || get_object_fraction(&[ObjectClass::Sink]) > 0.0);
        let is_shower = get_object_fraction(&[ObjectClass::Shower, ObjectClass::Bathtub]) > 0.45 && !has_toilet;
        let has_stairs = get_object_fraction(&[ObjectClass::Stairs]) > 0.4;
        let is_passage = is_vestibule || neighbors().filter(|(_, contact)| is_open(contact)).count() > 1 && !is_closet;
        let is_crossed = is_shower || get_zone_fraction(ZoneClass::Shaft) > 0.5;
        // A recess behind a window seat or a radiator has a window, and a cupboard has none.
        let is_recess = !has_cupboard_label
            && contacts
                .get(&None)
                .is_some_and(|contact| contact.window_count as f64 > 2.0 * MIN_OPENING_WIDTH_M * self.pixels_per_meter);
        // A meter cupboard or a bin store opens only to the outside, and is no part of the home.
        let is_exterior_cupboard = is_closet
            && is_tiny
            && !neighbors().any(|(_, contact)| is_open(contact))
            && contacts.get(&None).is_some_and(|contact| contact.exterior_door_count * 2 > contact.opening_count);
        let total_rays: usize = contacts.values().map(|contact| contact.ray_count).sum();
        let merge =
            host.filter(|_| !is_outdoors && !has_toilet && !is_exterior_cupboard).and_then(|(host, contact)| {
                let is_furniture =
                    contact.ray_count * 10 > total_rays * 9 || get_object_fraction(&[ObjectClass::Bed]) > 0.5;
                let is_cupboard = match () {
                    () if !has_opening && is_furniture && !is_crossed && area_m2 > MIN_CLOSED_ROOM_AREA_M2 => false,
                    () if !is_open(contact) && (!is_closet || is_crossed || width_m < 0.3) => return None,
                    () if is_shower && area_m2 < MAX_SHOWER_AREA_M2 => false,
                    () if is_tiny => !is_recess && !is_passage && !has_stairs && !has_room_label,
                    () if is_closet && !has_stairs && (width_m < MAX_CUPBOARD_DEPTH_M || self.is_narrow(pixels)) => {
                        !is_recess
                    }
                    () => return None,
                };
                Some((host, contact, is_cupboard))
            });
        if let Some((host, contact, is_cupboard)) = merge {
            let Region { mut pixels, mut cupboards, .. } = std::mem::take(&mut self.regions[index]);
            // A narrow corridor joins its room through their opening, and keeps its wall.
            let is_kept = |pixel: &PixelVector| {
                is_passage && !is_cupboard && segmentation.structure.get(*pixel) == StructureClass::Wall
            };
            pixels.extend(contact.pixels.iter().filter(|pixel| !is_kept(pixel)));
            self.add_pixels(host, &pixels);
            if is_cupboard {
                cupboards = vec![Cupboard { pixels, front: contact.opening_direction.try_normalize() }];
            }
            self.regions[host].cupboards.extend(cupboards);
        } else if (is_tiny && !has_toilet && (!is_outdoors || area_m2 < MIN_BALCONY_AREA_M2))
            || (!has_opening && !has_room_label && (is_outdoors || (area_m2 < MIN_CLOSED_ROOM_AREA_M2 && !has_toilet)))
        {
            self.remove_region(index);
        } else {
            self.regions[index].is_shaft = !has_opening && !has_room_label && is_crossed;
        }
    }

    /// Fills barriers with the same room on both sides, unless they are clearly drawn walls.
    fn remove_doubtful_stubs(&mut self, index: usize) {
        let Some(contact) = self.find_contacts(index).remove(&Some(index)) else { return };
        let segmentation = self.segmentation;
        for stub in PixelGrid::split_into_components(&contact.pixels) {
            let size = super::grid::compute_pixel_bounds(&stub).get_size() + 1.0;
            let may_have_door = size.max_element() > MIN_DOOR_PARTITION_LENGTH_M * self.pixels_per_meter;
            let is_clear_wall = |pixel| {
                let class = segmentation.structure.get(pixel);
                (class == StructureClass::Wall || may_have_door && class == StructureClass::Door)
                    && (segmentation.confidence.get(pixel) > MIN_STUB_CONFIDENCE
                        || segmentation.ink.get(pixel) > MIN_SOLID_INK)
            };
            let is_sliver = size.max_element() < MIN_STUB_LENGTH_M * self.pixels_per_meter && size.min_element() < 4.0;
            if is_sliver || compute_matching_pixel_fraction(&stub, is_clear_wall) < 0.45 {
                self.add_pixels(index, &stub);
            }
        }
    }
}
