//! Renders a scene: fills the light cache, meters the exposure, and then traces and denoises the picture in bands, so
//! that memory does not grow with its height.

use std::sync::atomic::{AtomicBool, Ordering};

use glam::{Vec2, Vec3, Vec3A, Vec4};
use image::{
    RgbImage,
    imageops::{self, FilterType},
};
use rayon::prelude::*;

use crate::{
    adaptive::AdaptiveTracer,
    cache::CacheBuilder,
    camera::Camera,
    denoise::{FILTER_RADIUS, denoise_layers},
    error::Cancelled,
    exposure::Exposure,
    film::FilmPixel,
    pixel::{MAX_DRAFT_SAMPLES, PixelTracer},
    sample_pattern::SamplePattern,
    sampler::Sampler,
    scene::PhotoScene,
    transport::Transport,
};

/// The samples for each pixel at the standard quality.
pub const DEFAULT_SAMPLE_COUNT: u32 = 8;
/// The same for a draft.
pub const DRAFT_SAMPLE_COUNT: u32 = 1;
/// As in Blender's Cycles.
const DEFAULT_BOUNCE_COUNT: u32 = 4;
/// The cache records one path for this many samples of the picture, within the range.
const SAMPLES_PER_CACHE_PATH: u64 = 64;
const MIN_CACHE_PATHS: u32 = 1 << 14;
const MAX_CACHE_PATHS: u32 = 400_000;
const PATHS_PER_TASK: u32 = 512;
const TASKS_PER_BATCH: usize = 64;
const METER_PIXEL_COUNT: f32 = 1200.0;
const METER_SAMPLE_COUNT: u32 = 16;
/// The pictures that precede the final one, by width. Each is skipped unless it costs a small part of the whole.
const PREVIEW_WIDTHS: [u32; 2] = [480, 1120];
const PREVIEW_SAMPLE_COUNT: u32 = 2;
const MAX_PROGRESS_PICTURE_WIDTH: u32 = 1920;
/// The largest area that is denoised at once, without its margin. With the margin it holds a whole draft.
const MAX_TILE_SIZE: [usize; 2] = [560, 280];
const ROWS_PER_REPORT: usize = 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RenderSettings {
    /// Width and height in pixels. Neither may be 0.
    pub size: [u32; 2],
    /// For each pixel. Above 1 it is rounded up to an even number, and pixels near edges take a multiple of it.
    pub sample_count: u32,
    pub seed: u32,
    /// The most diffuse bounces between a light and a visible surface.
    pub bounce_count: u32,
    /// Without the cache every path is traced to its end, which is unbiased and slower.
    pub uses_cache: bool,
}

impl RenderSettings {
    pub fn new(size: [u32; 2], sample_count: u32) -> Self {
        Self { size, sample_count, seed: 0, bounce_count: DEFAULT_BOUNCE_COUNT, uses_cache: true }
    }

    pub fn count_samples(&self) -> u64 {
        u64::from(self.size[0]) * u64::from(self.size[1]) * u64::from(self.sample_count)
    }

    fn scale_to_width(self, width: u32, sample_count: u32) -> Self {
        Self { size: [width, (self.size[1] * width / self.size[0]).max(1)], sample_count, ..self }
    }
}

/// Receives the fraction of the work that is done, and the picture so far whenever that has changed.
pub type ProgressListener<'a> = &'a (dyn Fn(f32, Option<&RgbImage>) + Sync);

/// A scene that is ready to trace. The result depends on neither the number of threads nor the listener.
pub struct Renderer<'a> {
    transport: Transport,
    camera: Camera,
    settings: RenderSettings,
    is_cancelled: &'a AtomicBool,
}

impl<'a> Renderer<'a> {
    /// Setting `is_cancelled` stops the work within milliseconds.
    pub fn new(scene: &PhotoScene, camera: Camera, settings: RenderSettings, is_cancelled: &'a AtomicBool) -> Self {
        let traces_gloss = settings.sample_count > MAX_DRAFT_SAMPLES;
        Self { transport: Transport::new(scene, settings.bounce_count, traces_gloss), camera, settings, is_cancelled }
    }

    /// The exposure that `render_picture` uses.
    pub fn meter_exposure(&mut self) -> Result<Exposure, Cancelled> {
        self.fill_cache(MIN_CACHE_PATHS)?;
        let [width, height] = self.settings.size;
        let meter_width = ((METER_PIXEL_COUNT * width as f32 / height as f32).sqrt() as u32).max(1);
        let settings = self.settings.scale_to_width(meter_width, METER_SAMPLE_COUNT);
        let (tracer, [width, height]) = (self.create_pixel_tracer(settings, None), settings.size);
        let pattern = SamplePattern::for_first_pass(METER_SAMPLE_COUNT, settings.seed);
        let trace_pixel = |index: u32| tracer.trace_pixel([index % width, index / width], &pattern);
        let pixels: Vec<_> = (0..width * height).into_par_iter().map(trace_pixel).collect();
        Ok(Exposure::from_pixels(&pixels, &self.transport.lights.daylight))
    }

    /// The exposed and tone-mapped picture. With a `listener`, smaller and noisier pictures come first.
    pub fn render_picture(mut self, listener: Option<ProgressListener>) -> Result<RgbImage, Cancelled> {
        let (exposure, settings) = (self.meter_exposure()?, self.settings);
        let mut preview = None;
        for width in PREVIEW_WIDTHS {
            let smaller = settings.scale_to_width(width.min(settings.size[0]), PREVIEW_SAMPLE_COUNT);
            if let Some(listener) = listener.filter(|_| smaller.count_samples() * 6 <= settings.count_samples()) {
                listener(0.0, Some(preview.insert(self.develop_picture(smaller, &exposure, &mut |_, _| ())?)));
            }
        }
        self.refine_cache()?;
        let [width, height] = settings.scale_to_width(settings.size[0].min(MAX_PROGRESS_PICTURE_WIDTH), 0).size;
        let mut canvas = preview.map(|preview| imageops::resize(&preview, width, height, FilterType::Triangle));
        self.develop_picture(settings, &exposure, &mut |fraction, band| {
            let Some(listener) = listener else { return };
            let Some(((picture, rows), canvas)) = band.zip(canvas.as_mut()) else { return listener(fraction, None) };
            let [top, bottom] = rows.map(|row| row * height / settings.size[1]);
            let band = imageops::crop_imm(picture, 0, rows[0], settings.size[0], rows[1] - rows[0]).to_image();
            imageops::replace(
                canvas,
                &imageops::resize(&band, width, bottom - top, FilterType::Triangle),
                0,
                top.into(),
            );
            listener(fraction, (rows[1] < settings.size[1]).then_some(canvas));
        })
    }

    /// The denoised radiance of each pixel, by rows from the top, before exposure and tone mapping.
    pub fn render_radiance(self) -> Result<Vec<Vec3>, Cancelled> {
        let size = self.settings.size;
        self.render_crop_radiance([0, 0], size)
    }

    /// As `render_radiance`, for the `size` pixels from `corner` only. They are denoised without their neighbors.
    pub fn render_crop_radiance(mut self, corner: [u32; 2], size: [u32; 2]) -> Result<Vec<Vec3>, Cancelled> {
        self.fill_cache(self.count_cache_paths())?;
        let mut radiance = vec![Vec3::ZERO; size[0] as usize * size[1] as usize];
        self.render_bands(self.create_pixel_tracer(self.settings, None), [corner, size], &mut |event| {
            if let BandEvent::Pixel(index, pixel, layers) = event {
                radiance[index] = pixel.compose_radiance(layers);
            }
        })?;
        Ok(radiance)
    }

    fn check_cancelled(&self) -> Result<(), Cancelled> {
        if self.is_cancelled.load(Ordering::Relaxed) { Err(Cancelled) } else { Ok(()) }
    }

    fn count_cache_paths(&self) -> u32 {
        (self.settings.count_samples() / SAMPLES_PER_CACHE_PATH).clamp(MIN_CACHE_PATHS.into(), MAX_CACHE_PATHS.into())
            as u32
    }

    /// Replaces the meter's cache, if the picture is large enough to need a better one.
    fn refine_cache(&mut self) -> Result<(), Cancelled> {
        if self.count_cache_paths() > MIN_CACHE_PATHS { self.fill_cache(self.count_cache_paths()) } else { Ok(()) }
    }

    fn fill_cache(&mut self, path_count: u32) -> Result<(), Cancelled> {
        if !self.settings.uses_cache {
            return Ok(());
        }
        let size = Vec2::from(self.settings.size.map(|side| side as f32));
        let record_paths = |first: &u32| {
            let mut vertices = Vec::new();
            for index in *first..first + PATHS_PER_TASK {
                let sampler = Sampler::new(index, !self.settings.seed);
                let direction: Vec3A = self.camera.compute_direction(sampler.sample_2d(0) * size, size);
                self.transport.record_path(self.camera.position, direction, sampler, &mut vertices);
            }
            vertices
        };
        let (mut builder, tasks) =
            (CacheBuilder::default(), Vec::from_iter((0..path_count).step_by(PATHS_PER_TASK as usize)));
        for batch in tasks.chunks(TASKS_PER_BATCH) {
            self.check_cancelled()?;
            batch
                .par_iter()
                .map(record_paths)
                .collect::<Vec<_>>()
                .iter()
                .for_each(|vertices| builder.add_paths(vertices));
        }
        self.transport.cache = builder.solve_bounces(self.settings.bounce_count.saturating_sub(1));
        Ok(())
    }

    fn create_pixel_tracer<'t>(&'t self, settings: RenderSettings, exposure: Option<&'t Exposure>) -> PixelTracer<'t> {
        let RenderSettings { size, seed, sample_count, .. } = settings;
        PixelTracer { transport: &self.transport, camera: &self.camera, size, sample_count, seed, exposure }
    }

    /// `on_progress` also receives the picture and the range of rows, when a band of it is finished.
    fn develop_picture(
        &self,
        settings: RenderSettings,
        exposure: &Exposure,
        on_progress: &mut dyn FnMut(f32, Option<FinishedBand>),
    ) -> Result<RgbImage, Cancelled> {
        let (mut picture, mut fraction) = (RgbImage::new(settings.size[0], settings.size[1]), 0.0);
        let tracer = self.create_pixel_tracer(settings, Some(exposure));
        self.render_bands(tracer, [[0, 0], settings.size], &mut |event| match event {
            BandEvent::Pixel(index, pixel, layers) => {
                picture.as_mut()[index * 3..][..3].copy_from_slice(&exposure.develop_pixel(
                    pixel,
                    layers,
                    index as u32,
                ));
            }
            BandEvent::Traced(row_count) => {
                fraction = row_count as f32 / settings.size[1] as f32;
                on_progress(fraction, None);
            }
            BandEvent::Finished(rows) => on_progress(fraction, Some((&picture, rows.map(|row| row as u32)))),
        })?;
        Ok(picture)
    }

    /// `rectangle` is the corner and the size of the pixels to render.
    fn render_bands(
        &self,
        tracer: PixelTracer,
        rectangle: [[u32; 2]; 2],
        on_event: &mut dyn FnMut(BandEvent),
    ) -> Result<(), Cancelled> {
        let is_draft = tracer.is_draft();
        let mut tracer = AdaptiveTracer::new(tracer, rectangle, self.is_cancelled);
        let [width, height] = tracer.size;
        let split_range = |length: usize, max_size: usize| {
            // A length that would fit beside the margins needs no split.
            let count = length.saturating_sub(2 * FILTER_RADIUS).div_ceil(max_size).max(1);
            (0..count).map(move |index| [length * index / count, length * (index + 1) / count])
        };
        let add_margin = |[from, to]: [usize; 2], length: usize| {
            [from.saturating_sub(FILTER_RADIUS), (to + FILTER_RADIUS).min(length)]
        };
        // `film` holds the rows from `film_top`.
        let (mut film, mut film_top) =
            (Vec::with_capacity(width * height.min(MAX_TILE_SIZE[1] + 4 * FILTER_RADIUS)), 0);
        for rows in split_range(height, MAX_TILE_SIZE[1]) {
            let [top, bottom] = add_margin(rows, height);
            film.drain(..(top - film_top) * width);
            film_top = top;
            for row in (top + film.len() / width..bottom).step_by(ROWS_PER_REPORT) {
                let end_row = bottom.min(row + ROWS_PER_REPORT);
                tracer.trace_rows(end_row, &mut film)?;
                on_event(BandEvent::Traced(end_row));
            }
            for columns in split_range(width, MAX_TILE_SIZE[0]) {
                self.check_cancelled()?;
                let [left, right] = add_margin(columns, width);
                let tile: Vec<_> = film.chunks(width).flat_map(|row| &row[left..right]).collect();
                let layers = denoise_layers(&tile, right - left, is_draft);
                for (x, y) in (rows[0]..rows[1]).flat_map(|y| (columns[0]..columns[1]).map(move |x| (x, y))) {
                    let index = (y - top) * (right - left) + x - left;
                    on_event(BandEvent::Pixel(y * width + x, tile[index], &layers[index]));
                }
            }
            on_event(BandEvent::Finished(rows));
        }
        Ok(())
    }
}

type FinishedBand<'a> = (&'a RgbImage, [u32; 2]);

enum BandEvent<'a> {
    /// This many rows of the picture have been traced.
    Traced(usize),
    /// A pixel's index in the picture, with its denoised layers.
    Pixel(usize, &'a FilmPixel, &'a [Vec4; 3]),
    /// All pixels of this range of rows have been delivered.
    Finished([usize; 2]),
}
