//! Renders rooms of exported homes, and prints the time of each stage. `bench/compare_cycles.py` runs it.
//!
//! `render_photo OUTPUT WIDTH SAMPLES HOME.alcove:ROOM:HOUR...`
//!
//! A `.png` output is a contact sheet of all rooms. A `.f32` output is the first room's linear RGB radiance. `ROOM` is an
//! id, `dollhouse`, or the room's rank by area from 0. `SAMPLES` of 0 is the default, and fewer get a
//! draft's meshes. In the environment, `SEED` sets the seed, `EXACT` disables the light cache, and
//! `CROP=LEFT,TOP,WIDTH,HEIGHT` limits a `.f32` output to those pixels.

use std::{env, error::Error, fs, time::Instant};

use alcove_geometry::{Plan, sun::SolarTime};
use alcove_pathtracer::{
    Camera, DEFAULT_SAMPLE_COUNT, PhotoScene, Projection, RenderSettings, Renderer, SceneSource, viewpoints,
};
use alcove_scene::{Home, Viewpoint};
use image::{RgbImage, imageops};

fn choose_viewpoint(home: &Home, plan: &Plan, room: &str) -> Option<Viewpoint> {
    if room == "dollhouse" {
        return Some(viewpoints::find_dollhouse_viewpoint(home, plan, &home.get_ground_level(), 16.0 / 9.0));
    }
    let mut rooms: Vec<_> = plan.rooms.iter().collect();
    rooms.sort_by(|a, b| b.area.total_cmp(&a.area));
    let room = room.parse::<usize>().map_or_else(|_| plan.get_room(room), |rank| rooms.get(rank).copied())?;
    viewpoints::find_viewpoints(home, plan, room, &Default::default(), 1).pop()
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = env::args().skip(1).collect();
    let [output, width, sample_count, subjects @ ..] = &arguments[..] else {
        return Err("usage: render_photo OUTPUT WIDTH SAMPLES HOME.alcove:ROOM:HOUR...".into());
    };
    let width: u32 = width.parse()?;
    let (height, column_count) = (width * 9 / 16, (subjects.len() as f32).sqrt().ceil() as u32);
    let settings = RenderSettings {
        seed: env::var("SEED").map_or(Ok(0), |seed| seed.parse())?,
        uses_cache: env::var_os("EXACT").is_none(),
        ..RenderSettings::new(
            [width, height],
            Some(sample_count.parse()?).filter(|count| *count > 0).unwrap_or(DEFAULT_SAMPLE_COUNT),
        )
    };
    let mut sheet = RgbImage::new(width * column_count, height * (subjects.len() as u32).div_ceil(column_count.max(1)));
    for (index, subject) in (0..).zip(subjects) {
        let [hour, room, path] = subject.rsplitn(3, ':').collect::<Vec<_>>()[..] else {
            return Err(format!("expected HOME.alcove:ROOM:HOUR; received {subject}").into());
        };
        let home = Home::from_file_bytes(&fs::read(path)?)?.ok_or_else(|| format!("{path} is not an exported home"))?;
        let (plan, start) = (Plan::from_home(&home), Instant::now());
        let viewpoint = choose_viewpoint(&home, &plan, room).ok_or_else(|| format!("{path} has no room {room}"))?;
        let viewpoint_end = start.elapsed();
        let (time, models) = (SolarTime { hour: hour.parse()?, ..SolarTime::default() }, Default::default());
        let is_detailed = settings.sample_count >= DEFAULT_SAMPLE_COUNT;
        let source =
            SceneSource { home: &home, plan: &plan, models: &models, viewpoint: &viewpoint, time, is_detailed };
        let (scene, is_cancelled) = (PhotoScene::from_source(source), false.into());
        let scene_end = start.elapsed();
        let renderer = Renderer::new(&scene, Camera::new(&viewpoint, Projection::Perspective), settings, &is_cancelled);
        let hierarchy_end = start.elapsed();
        if output.ends_with(".f32") {
            let crop = env::var("CROP").unwrap_or_default();
            let radiance = match crop.split_terminator(',').map(str::parse).collect::<Result<Vec<_>, _>>()?[..] {
                [] => renderer.render_radiance()?,
                [left, top, width, height] => renderer.render_crop_radiance([left, top], [width, height])?,
                _ => return Err(format!("CROP must be LEFT,TOP,WIDTH,HEIGHT; received {crop}").into()),
            };
            let channels = radiance.into_iter().flat_map(|pixel| pixel.to_array());
            return Ok(fs::write(output, channels.flat_map(f32::to_le_bytes).collect::<Vec<_>>())?);
        }
        let (x, y) = (index % column_count * width, index / column_count * height);
        imageops::replace(&mut sheet, &renderer.render_picture(None)?, x.into(), y.into());
        let triangle_count: usize = scene.objects.iter().map(|object| object.mesh.count_triangles()).sum();
        println!(
            "{subject}: {triangle_count} triangles; viewpoint {viewpoint_end:.2?}, scene {:.2?}, hierarchy {:.2?}, picture {:.2?}",
            scene_end - viewpoint_end,
            hierarchy_end - scene_end,
            start.elapsed() - hierarchy_end,
        );
    }
    Ok(sheet.save(output)?)
}
