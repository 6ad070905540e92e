//! Gives one class to each object that the network split between two similar classes.

use super::{
    grid::{PixelGrid, compute_pixel_bounds},
    pixel::PixelVector,
    segmentation::{OBJECT_CLASSES, ObjectClass, Segmentation},
};

/// Each pair, with the greatest length in meters of one such object.
const CONFUSED_CLASSES: [([ObjectClass; 2], f64); 7] = {
    use ObjectClass::*;
    [
        ([Toilet, Sink], 0.9),
        ([Bathtub, Shower], 2.1),
        ([Sink, KitchenSink], 1.8),
        ([Kitchen, Furniture], f64::INFINITY),
        ([Kitchen, Wardrobe], f64::INFINITY),
        ([Wardrobe, Furniture], f64::INFINITY),
        ([Stairs, Furniture], f64::INFINITY),
    ]
};
/// A part is an object of its own if its neighbor's class has a lower mean probability on it.
const MIN_NEIGHBOR_PROBABILITY: f32 = 0.2;

/// Where two such classes touch, the uncertain parts of the less probable one take the other.
pub fn merge_split_objects(segmentation: &mut Segmentation, pixels_per_meter: f64) {
    let (width, mut pixels_by_class) = (segmentation.objects.size.x, vec![Vec::new(); OBJECT_CLASSES.len()]);
    let cells = segmentation.objects.cells.iter().zip(0..);
    for (class, index) in cells.filter(|(class, _)| **class != ObjectClass::Background) {
        pixels_by_class[*class as usize].push(PixelVector::new(index % width, index / width));
    }
    for (classes, max_length_m) in CONFUSED_CLASSES {
        let [first, second] = classes.map(|class| &pixels_by_class[class as usize][..]);
        if first.is_empty() || second.is_empty() {
            continue;
        }
        for mut pixels in PixelGrid::split_into_components(&[first, second].concat()) {
            let [one, other] = classes.map(|class| segmentation.compute_mean_probability(class, &pixels));
            let [winner, loser] = if one > other { classes } else { [classes[1], classes[0]] };
            if compute_pixel_bounds(&pixels).get_size().max_element() > max_length_m * pixels_per_meter
                || pixels.iter().all(|pixel| segmentation.objects.get(*pixel) != winner)
            {
                continue;
            }
            pixels.retain(|pixel| segmentation.objects.get(*pixel) == loser);
            for part in PixelGrid::split_into_components(&pixels) {
                if segmentation.compute_mean_probability(winner, &part) > MIN_NEIGHBOR_PROBABILITY {
                    part.iter().for_each(|pixel| segmentation.objects.set(*pixel, winner));
                }
            }
        }
    }
}
