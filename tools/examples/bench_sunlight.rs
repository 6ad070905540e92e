//! Times a year's sun study of every template, without a site, with 200 trees and 30 buildings, and under a hill too.

use std::{hint::black_box, time::Instant};

use alcove_geometry::{
    Plan,
    site::{Season, SiteFrame, placement::*},
    sun::{MONTH_STUDY_DAYS, SunModel},
};
use alcove_scene::{Home, RoofShape, SiteKind, TreeSpecies};
use alcove_shapes::site::{SiteOptions, build_site_parts};
use glam::DVec2;

const RUN_COUNT: usize = 5;

fn add_large_site(home: &mut Home, plan: &Plan) {
    let mut features = Vec::new();
    for direction in [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y] {
        let side = SiteFrame::from_building(plan).to_facing(direction);
        let trunks = scatter_within(&place_rectangle(&side, 0.0, 5000.0, DVec2::new(70_000.0, 30_000.0)), 50);
        features.push(create_trees(&trunks, TreeSpecies::Birch, get_default_tree_size(TreeSpecies::Birch)));
        for index in 0..if direction.x == 0.0 { 8 } else { 7 } {
            let ring = place_rectangle(&side, f64::from(index - 3) * 12_000.0, 40_000.0, DVec2::splat(11_000.0));
            features.push(create_building(&ring, 12_000.0, RoofShape::Gable));
        }
    }
    for feature in features {
        let id = home.allocate_id(feature.kind.as_str());
        home.site.insert(id, feature);
    }
}

/// The ground rises 20 m to the south.
fn add_hill(home: &mut Home, plan: &Plan) {
    let side = SiteFrame::from_building(plan).to_facing(DVec2::Y);
    let points = [5000.0, 50_000.0].map(|distance| side.get_point_outside(0.0, distance));
    let id = home.allocate_id(SiteKind::Slope.as_str());
    home.site.insert(id, create_feature(SiteKind::Slope, &points, [20_000.0, 0.0]));
}

/// The fastest of `RUN_COUNT` runs, in ms.
fn measure_ms<T>(run: impl Fn() -> T) -> f64 {
    let durations = (0..RUN_COUNT).map(|_| {
        let start = Instant::now();
        black_box(run());
        start.elapsed().as_secs_f64() * 1000.0
    });
    durations.fold(f64::MAX, f64::min)
}

fn main() {
    for template in alcove_floorplan::templates::list_templates() {
        let mut home = template.to_home();
        let plan = Plan::from_home(&home);
        let rooms: Vec<_> = plan.rooms.iter().map(|room| room.id.as_str()).collect();
        let study_year = |home: &Home| {
            let model = SunModel::from_home(home, &plan);
            let maps: Vec<_> = rooms.iter().map(|room| model.map_floor(room, 172, 150.0, 32)).collect();
            (MONTH_STUDY_DAYS.map(|day| model.study_day(&rooms, day)), maps)
        };
        let bare_ms = measure_ms(|| study_year(&home));
        add_large_site(&mut home, &plan);
        let build_meshes =
            || build_site_parts(&home, &plan, SiteOptions { season: Season::Summer, level: None, is_detailed: false });
        let triangle_count: usize = build_meshes().iter().map(|part| part.mesh.indices.len() / 3).sum();
        let mut hillside = home.clone();
        add_hill(&mut hillside, &plan);
        println!(
            "{}: {} rooms; twelve days and the floor maps {bare_ms:.1} ms, with the site {:.1} ms, and a hill {:.1} ms; its {triangle_count} triangles {:.1} ms",
            template.id,
            rooms.len(),
            measure_ms(|| study_year(&home)),
            measure_ms(|| study_year(&hillside)),
            measure_ms(build_meshes),
        );
    }
}
