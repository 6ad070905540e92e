//! Takes a product's colors from its photo.

use alcove_scene::{Color, Colorway, Material, SurfaceFinish};
use glam::Vec3;
use image::RgbaImage;

use super::photo::shrink_to_fit;
use crate::listing::{HueCategory, find_color_word};

const SAMPLE_SIZE_PX: u32 = 64;
/// Distances are in the sRGB cube, from 0 to 255.
const BACKGROUND_DISTANCE: f32 = 22.0;
const CLUSTER_RADIUS: f32 = 52.0;
/// The fraction of the border that has one color, in a photo of the product alone.
const MIN_PLAIN_BORDER_FRACTION: f32 = 0.85;
const MIN_PRODUCT_FRACTION: f32 = 0.03;
/// Of the product's pixels, for legs or a frame.
const MIN_ACCENT_FRACTION: f32 = 0.04;
/// Antialiased edges and soft shadows are within this distance of the background.
const MIN_ACCENT_BACKGROUND_DISTANCE: f32 = 110.0;

/// The mean of the densest cluster of `pixels`, and the pixels outside it.
fn split_dominant_color(pixels: &[Vec3]) -> Option<(Vec3, Vec<Vec3>)> {
    let is_near = |a: &Vec3, b: &Vec3| a.distance_squared(*b) < CLUSTER_RADIUS * CLUSTER_RADIUS;
    let seeds = pixels.iter().step_by(1 + pixels.len() / 64);
    let seed = seeds.max_by_key(|seed| pixels.iter().filter(|pixel| is_near(pixel, seed)).count())?;
    let (members, others): (Vec<Vec3>, Vec<Vec3>) = pixels.iter().partition(|pixel| is_near(pixel, seed));
    Some((members.iter().sum::<Vec3>() / members.len() as f32, others))
}

fn to_color(pixel: Vec3) -> Color {
    let [red, green, blue] = pixel.round().to_array().map(|channel| channel as u8);
    Color(u32::from_be_bytes([0, red, green, blue]))
}

/// The main and the accent color of a product on a plain background. `None` for a photo of a room, in which the product
/// cannot be told from what is around it.
fn extract_colors(photo: &RgbaImage) -> Option<(Color, Option<Color>)> {
    let photo = shrink_to_fit(photo, SAMPLE_SIZE_PX);
    let (width, height) = photo.dimensions();
    let pixels = photo.enumerate_pixels().map(|(x, y, pixel)| {
        (
            x == 0 || y == 0 || x + 1 == width || y + 1 == height,
            Vec3::new(pixel[0].into(), pixel[1].into(), pixel[2].into()),
        )
    });
    let border: Vec<Vec3> = pixels.clone().filter(|(is_border, _)| *is_border).map(|(_, pixel)| pixel).collect();
    let (background, other_border) = split_dominant_color(&border)?;
    let product: Vec<Vec3> =
        pixels.map(|(_, pixel)| pixel).filter(|it| it.distance(background) > BACKGROUND_DISTANCE).collect();
    let is_plain = 1.0 - other_border.len() as f32 / border.len() as f32 >= MIN_PLAIN_BORDER_FRACTION;
    if !is_plain || (product.len() as f32) < MIN_PRODUCT_FRACTION * (width * height) as f32 {
        return None;
    }
    let (main, mut others) = split_dominant_color(&product)?;
    // A shaded side has the main color's hue.
    let is_shade = |pixel: &Vec3| {
        pixel.normalize_or_zero().dot(main.normalize_or_zero()) > 0.995 && pixel.length() > 0.45 * main.length()
    };
    others.retain(|pixel| pixel.distance(background) > MIN_ACCENT_BACKGROUND_DISTANCE && !is_shade(pixel));
    let accent = split_dominant_color(&others)
        .filter(|(_, rest)| (others.len() - rest.len()) as f32 >= MIN_ACCENT_FRACTION * product.len() as f32);
    Some((to_color(main), accent.map(|(accent, _)| to_color(accent))))
}

/// `colorway` in the colors of `photo`. If its name has a color word, the photo must agree with it, since shops show one
/// photo for several variants.
pub fn apply_photo_colors(colorway: &Colorway, photo: &RgbaImage, is_shared_photo: bool) -> Option<Colorway> {
    let (color, accent) = extract_colors(photo)?;
    let mut result = Colorway { main: SurfaceFinish { color, ..colorway.main }, ..colorway.clone() };
    let is_named = find_color_word(&colorway.name).is_some();
    let hue = HueCategory::from_color(color);
    let shows_variant = if is_named { Some(hue) == HueCategory::from_colorway(colorway) } else { !is_shared_photo };
    if !shows_variant {
        return None;
    }
    if result.main.material == Material::Wood
        && !matches!(hue, HueCategory::Brown | HueCategory::Beige | HueCategory::Orange)
    {
        result.main.material = Material::Paint;
    }
    result.accent = match accent {
        Some(color) => SurfaceFinish { color, ..result.accent },
        None if colorway.accent == colorway.main => result.main,
        None => result.accent,
    };
    Some(result)
}
