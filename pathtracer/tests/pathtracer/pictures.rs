//! Exposure, denoising, determinism, progress and cancellation.

use std::sync::{
    Mutex,
    atomic::{AtomicBool, Ordering},
};

use alcove_pathtracer::{Camera, Cancelled, PhotoScene, ProgressListener, Projection, RenderSettings, Renderer};
use alcove_scene::{Point, Viewpoint};
use glam::Vec3;
use image::RgbImage;

use crate::support::*;

fn build_living_room(hour: f64) -> (PhotoScene, Viewpoint) {
    let viewpoint = create_viewpoint(Point(2500, 3400), 0.0);
    (build_scene(&build_home(), &viewpoint, hour), viewpoint)
}

fn render_picture(
    (scene, viewpoint): &(PhotoScene, Viewpoint),
    settings: RenderSettings,
    listener: Option<ProgressListener>,
) -> RgbImage {
    Renderer::new(scene, Camera::new(viewpoint, Projection::Perspective), settings, &false.into())
        .render_picture(listener)
        .unwrap()
}

#[test]
fn picture_depends_on_the_seed_and_not_on_threads_or_previews() {
    let (room, settings) = (build_living_room(15.0), RenderSettings::new([64, 36], 24));
    let expected = render_picture(&room, settings, None);
    let reports = Mutex::new(Vec::new());
    let record_report =
        |fraction: f32, picture: Option<&RgbImage>| reports.lock().unwrap().push((fraction, picture.is_some()));
    let pool = rayon::ThreadPoolBuilder::new().num_threads(5).build().unwrap();
    assert!(pool.install(|| render_picture(&room, settings, Some(&record_report))) == expected);
    assert!(render_picture(&room, RenderSettings { seed: 1, ..settings }, None) != expected);

    let reports = reports.into_inner().unwrap();
    assert_eq!(reports[0], (0.0, true));
    assert!(reports.is_sorted_by_key(|(fraction, _)| *fraction) && reports.last().unwrap().0 == 1.0, "{reports:?}");
}

#[test]
fn cancelling_from_the_first_report_stops_the_picture() {
    let ((scene, viewpoint), is_cancelled) = (build_living_room(15.0), AtomicBool::new(false));
    let camera = Camera::new(&viewpoint, Projection::Perspective);
    let cancel = |fraction: f32, _: Option<&RgbImage>| {
        assert_eq!(fraction, 0.0);
        is_cancelled.store(true, Ordering::Relaxed);
    };
    let outcome =
        Renderer::new(&scene, camera, RenderSettings::new([64, 36], 4096), &is_cancelled).render_picture(Some(&cancel));
    assert_eq!(outcome.err(), Some(Cancelled));
}

#[test]
fn pale_wall_is_exposed_and_balanced_at_any_hour() {
    for (hour, brightness_range, max_red_excess) in [(8.0, 165..=235, 30), (15.0, 165..=235, 30), (22.0, 120..=215, 70)]
    {
        let picture = render_picture(&build_living_room(hour), RenderSettings::new([64, 36], 8), None);
        let [red, green, blue] = picture.get_pixel(32, 12).0.map(i32::from);
        assert!(
            brightness_range.contains(&green) && (0..=max_red_excess).contains(&(red - blue)),
            "{hour}: {red} {green} {blue}"
        );
    }
}

#[test]
fn few_denoised_samples_are_close_to_many() {
    let (scene, viewpoint) = build_living_room(15.0);
    let render_tones = |sample_count, seed| -> Vec<Vec3> {
        let settings = RenderSettings { seed, ..RenderSettings::new([128, 72], sample_count) };
        let pixels = render_radiance(&scene, &viewpoint, Projection::Perspective, settings);
        let exposure = 0.5 / compute_mean(&pixels).y;
        pixels.into_iter().map(|pixel| (pixel * exposure / (1.0 + pixel * exposure)).powf(1.0 / 2.2)).collect()
    };
    let errors: Vec<_> =
        render_tones(8, 0).into_iter().zip(render_tones(64, 1)).map(|(few, many)| (few - many).powf(2.0)).collect();
    let psnr = -10.0 * compute_mean(&errors).y.log10();
    assert!(psnr > 36.0, "{psnr} dB");
}
