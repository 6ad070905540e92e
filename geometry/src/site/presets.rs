//! Complete sites, laid out around a home's windows and front door.

use alcove_scene::{Home, OpeningKind, RoofShape, SiteFeature, SiteKind, SiteSettings, TreeSpecies, round_to_mm};
use glam::DVec2;

use super::{STOREY_HEIGHT_MM, SiteFrame, find_exterior_face, is_garden, placement::*, sample_noise, validate_feature};
use crate::Plan;

/// A home, and the features that have been placed around it.
struct SiteBuilder<'a> {
    home: &'a Home,
    plan: &'a Plan,
    features: Vec<SiteFeature>,
}

/// The settings and the features of a site.
pub type SiteLayout = (SiteSettings, Vec<SiteFeature>);

impl<'a> SiteBuilder<'a> {
    fn new(home: &'a Home, plan: &'a Plan) -> Self {
        Self { home, plan, features: Vec::new() }
    }

    /// The plot, facing `direction` and then each quarter turn from it.
    fn list_sides(&self, direction: DVec2) -> [SiteFrame; 4] {
        let front = SiteFrame::from_plot(self.plan).to_facing(direction);
        [front.axis.perp(), -front.axis, -front.axis.perp(), front.axis].map(|normal| front.to_facing(normal))
    }

    /// The width of the windows and balcony doors that face the side at +y of `frame`.
    fn measure_glazing(&self, frame: &SiteFrame) -> f64 {
        let glazed = self.plan.openings.iter().filter(|it| it.kind == OpeningKind::Window || !it.entrance);
        let widths = glazed.filter_map(|opening| {
            let (_, normal) = find_exterior_face(self.home, self.plan.get_wall(&opening.wall)?)?;
            (normal.dot(frame.axis.perp()) > 0.7).then(|| opening.get_width())
        });
        widths.sum()
    }

    /// The direction in which most windows look.
    fn find_outlook(&self) -> DVec2 {
        let sides = self.list_sides(DVec2::NEG_Y).map(|side| (self.measure_glazing(&side), side.axis.perp()));
        sides.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)).map_or(DVec2::Y, |(_, normal)| normal)
    }

    /// The middle of the front door, and the direction in which it looks.
    fn find_entrance(&self) -> Option<(DVec2, DVec2)> {
        self.plan.openings.iter().filter(|opening| opening.entrance).find_map(|door| {
            let (_, normal) = find_exterior_face(self.home, self.plan.get_wall(&door.wall)?)?;
            Some((door.get_center() + normal * door.thickness / 2.0, normal))
        })
    }

    /// A flat on `storey`, unless the home has a garden, which keeps it on the ground.
    fn create_flat_settings(&self, storey: f64, storeys_above: u32, paved: bool) -> SiteSettings {
        let has_garden = self.plan.rooms.iter().any(|room| is_garden(self.home, room));
        let floor_height = if has_garden { 0 } else { round_to_mm(storey * STOREY_HEIGHT_MM) };
        SiteSettings { floor_height, storeys_above, roof: RoofShape::Flat, paved }
    }

    fn sample_noise(&self) -> f64 {
        sample_noise(self.features.len() as u32)
    }

    fn add_trees(&mut self, trunks: &[DVec2], species: TreeSpecies, scale: f64) {
        self.features.push(create_trees(trunks, species, get_default_tree_size(species).map(|size| size * scale)));
    }

    fn add_grove(
        &mut self,
        side: &SiteFrame,
        [offset, distance]: [f64; 2],
        size: [f64; 2],
        species: TreeSpecies,
        count: u32,
    ) {
        self.add_trees(&scatter_within(&place_rectangle(side, offset, distance, size.into()), count), species, 1.0);
    }

    /// Adjoining town houses of three to five storeys, from offset `from` to `to`.
    fn add_block_row(&mut self, side: &SiteFrame, [from, to]: [f64; 2], distance: f64, min_storeys: f64) {
        let count = ((to - from) / 12_000.0).round().max(1.0);
        let size = DVec2::new((to - from) / count, 11_000.0);
        for index in 0..count as u32 {
            let ring = place_rectangle(side, from + (f64::from(index) + 0.5) * size.x, distance, size);
            let height = (min_storeys + (self.sample_noise() * 2.0).floor()) * STOREY_HEIGHT_MM + 600.0;
            let roof = if index % 3 == 1 { RoofShape::Flat } else { RoofShape::Gable };
            self.features.push(create_building(&ring, height, roof));
        }
    }

    fn add_house(&mut self, side: &SiteFrame, offset: f64, distance: f64) {
        let noise = self.sample_noise();
        let ring = place_rectangle(side, offset, distance, DVec2::new(10_000.0 + noise * 2500.0, 8000.0));
        let (height, roof) = if noise < 0.4 { (3200.0, RoofShape::Hip) } else { (5800.0, RoofShape::Gable) };
        self.features.push(create_building(&ring, height, roof));
    }

    fn add_street(&mut self, side: &SiteFrame, distance: f64, width: f64) {
        let line = place_line(side, 0.0, distance + width / 2.0, STREET_LENGTH_MM);
        self.features.push(create_feature(SiteKind::Street, &line, [0.0, width]));
    }

    /// A path from the front door to `distance` outside `side`. Returns its offset along that side.
    fn add_front_path(&mut self, side: &SiteFrame, distance: f64) -> f64 {
        let Some((door, _)) = self.find_entrance() else { return 0.0 };
        let offset = side.to_local(door).x;
        self.features.push(create_feature(
            SiteKind::Street,
            &[door, side.get_point_outside(offset, distance)],
            [0.0, 1200.0],
        ));
        offset
    }

    /// Shrubs near the two corners of `side`.
    fn add_corner_shrubs(&mut self, side: &SiteFrame, distance: f64) {
        let half = side.half_size.x;
        let offsets = [(-half - 900.0, 0.0), (-half + 400.0, 350.0), (half + 300.0, 200.0)];
        let trunks = offsets.map(|(offset, extra)| side.get_point_outside(offset, distance + extra));
        self.add_trees(&trunks, TreeSpecies::Shrub, 0.8 + self.sample_noise() * 0.4);
    }

    /// Leaves out what would stand on an irregular home.
    fn into_layout(mut self, settings: SiteSettings) -> SiteLayout {
        let frame = SiteFrame::from_building(self.plan);
        self.features.retain(|feature| validate_feature(self.home, self.plan, &frame, feature).is_ok());
        (settings, self.features)
    }
}

/// A first-floor flat on a tree-lined street, with a yard behind it.
pub fn create_city_street(home: &Home, plan: &Plan) -> SiteLayout {
    let mut site = SiteBuilder::new(home, plan);
    let [front, left, back, right] = site.list_sides(site.find_outlook());
    site.add_street(&front, 300.0, 15_000.0);
    for (distance, offset) in [(2600.0, 0.0), (13_400.0, 5000.0)] {
        let trunks = distribute_along(place_line(&front, offset, distance, 84_000.0), 8);
        let is_clear = |trunk: &DVec2| distance > 5000.0 || front.to_local(*trunk).x.abs() > front.half_size.x;
        site.add_trees(&trunks.into_iter().filter(is_clear).collect::<Vec<_>>(), TreeSpecies::Lime, 0.8);
    }
    site.add_block_row(&front, [-54_000.0, 54_000.0], 16_000.0, 3.0);
    for (side, sign) in [(&left, -1.0), (&right, 1.0)] {
        // A neighbor adjoins a blank wall, and leaves a lane before windows.
        let gap = if site.measure_glazing(side) > 0.0 { 9000.0 } else { 0.0 };
        let [near, far] = [front.half_size.x + gap, front.half_size.x + gap + 36_000.0].map(|offset| offset * sign);
        site.add_block_row(&front, [near.min(far), near.max(far)], -11_000.0, 3.0);
        if gap > 0.0 {
            site.add_trees(
                &distribute_along(place_line(side, 0.0, 4500.0, side.half_size.x), 2),
                TreeSpecies::Birch,
                0.7,
            );
        }
    }
    site.features.push(create_feature(
        SiteKind::Hedge,
        &place_line(&back, 0.0, 9000.0, 30_000.0),
        DEFAULT_HEDGE_SIZE_MM,
    ));
    site.add_trees(
        &distribute_along(place_line(&back, 0.0, 6000.0, back.half_size.x * 2.0 + 4000.0), 3),
        TreeSpecies::Cherry,
        1.2,
    );
    site.add_grove(&back, [0.0, 11_000.0], [50_000.0, 6000.0], TreeSpecies::Birch, 5);
    site.add_block_row(&back, [-42_000.0, 42_000.0], 22_000.0, 3.0);
    let settings = site.create_flat_settings(1.0, 2, true);
    site.into_layout(settings)
}

/// A first-floor flat that looks onto a planted courtyard.
pub fn create_courtyard(home: &Home, plan: &Plan) -> SiteLayout {
    const COURT_DEPTH_MM: f64 = 22_000.0;
    let mut site = SiteBuilder::new(home, plan);
    let [front, left, back, right] = site.list_sides(site.find_outlook());
    let half_width = front.half_size.x + 11_000.0;
    site.add_block_row(&front, [-half_width - 11_000.0, half_width + 11_000.0], COURT_DEPTH_MM, 3.0);
    site.add_block_row(&back, [-half_width - 11_000.0, half_width + 11_000.0], 14_000.0, 3.0);
    let (ahead, behind) = (front.half_size.y + COURT_DEPTH_MM, front.half_size.y + 14_000.0);
    site.add_block_row(&left, [-behind, ahead], 11_000.0, 3.0);
    site.add_block_row(&right, [-ahead, behind], 11_000.0, 3.0);
    let mut path = front.to_ring(3200.0).to_vec();
    path.extend([path[0], path[0].lerp(path[1], 0.01)]);
    site.features.push(create_feature(SiteKind::Street, &path, [0.0, 1500.0]));
    let walk = [3950.0, COURT_DEPTH_MM].map(|distance| front.get_point_outside(0.0, distance));
    site.features.push(create_feature(SiteKind::Street, &walk, [0.0, 1800.0]));
    site.add_trees(&place_line(&front, 0.0, 15_000.0, 15_000.0), TreeSpecies::Lime, 0.9);
    site.add_trees(&place_line(&front, 0.0, 7500.0, 9000.0), TreeSpecies::Cherry, 1.0);
    for side in [&left, &back, &right] {
        site.add_trees(
            &distribute_along(place_line(side, 0.0, 6800.0, side.half_size.x * 2.0), 3),
            TreeSpecies::Birch,
            0.8,
        );
    }
    [front, left, back, right].iter().for_each(|side| site.add_corner_shrubs(side, 1200.0));
    let settings = site.create_flat_settings(1.0, 1, false);
    site.into_layout(settings)
}

/// A house in a hedged plot, with a path from its front door to a quiet street.
pub fn create_suburb(home: &Home, plan: &Plan) -> SiteLayout {
    const MARGIN_MM: f64 = 4500.0;
    let mut site = SiteBuilder::new(home, plan);
    let [front, left, back, right] = site.list_sides(site.find_entrance().map_or(-site.find_outlook(), |it| it.1));
    site.add_street(&front, MARGIN_MM + 300.0, 9000.0);
    let gate = site.add_front_path(&front, MARGIN_MM + 300.0);
    let [back_left, back_right, front_right, front_left] = front.to_ring(MARGIN_MM);
    site.features.push(create_feature(
        SiteKind::Hedge,
        &[front_left, back_left, back_right, front_right],
        [1400.0, 700.0],
    ));
    for (corner, offset) in [(front_left, gate - 700.0), (front_right, gate + 700.0)] {
        let line = [corner, front.get_point_outside(offset, MARGIN_MM)];
        site.features.push(create_feature(SiteKind::Fence, &line, [900.0, DEFAULT_FENCE_SIZE_MM[1]]));
    }
    for (side, species, scale) in [
        (&front, TreeSpecies::Cherry, 0.9),
        (&left, TreeSpecies::Birch, 0.7),
        (&back, TreeSpecies::Cherry, 1.0),
        (&right, TreeSpecies::Birch, 0.8),
    ] {
        site.add_corner_shrubs(side, 1000.0);
        site.add_trees(&[side.get_point_outside(side.half_size.x + 2300.0, 2600.0)], species, scale);
    }
    let plot_width = (front.half_size.x + MARGIN_MM + 9000.0).max(19_000.0);
    for index in [-2.0, -1.0, 0.0, 1.0, 2.0] {
        site.add_house(&front, index * 19_000.0 + 4000.0, MARGIN_MM + 16_000.0);
        site.add_house(&back, index * 21_000.0 - 6000.0, MARGIN_MM + 20_000.0);
        if index != 0.0 {
            site.add_house(&front, index * plot_width, -8000.0);
        }
    }
    site.features.push(create_feature(
        SiteKind::Hedge,
        &place_line(&front, 0.0, MARGIN_MM + 10_000.0, 96_000.0),
        [1100.0, 700.0],
    ));
    site.add_trees(
        &distribute_along(place_line(&front, -5500.0, MARGIN_MM + 12_500.0, 76_000.0), 5),
        TreeSpecies::Lime,
        0.8,
    );
    site.add_grove(&back, [0.0, MARGIN_MM + 7000.0], [80_000.0, 9000.0], TreeSpecies::Lime, 7);
    for side in [&left, &right] {
        site.add_grove(side, [0.0, 48_000.0], [60_000.0, 14_000.0], TreeSpecies::Oak, 6);
    }
    site.into_layout(SiteSettings { roof: RoofShape::Gable, ..Default::default() })
}

/// A house above a meadow, with a wood behind it and a track to its door.
pub fn create_open_country(home: &Home, plan: &Plan) -> SiteLayout {
    let mut site = SiteBuilder::new(home, plan);
    let [front, left, back, right] = site.list_sides(site.find_outlook());
    for (side, [from, to], rise) in [(&front, [7000.0, 55_000.0], -5000.0), (&back, [9000.0, 70_000.0], 5000.0)] {
        let ends = [from, to].map(|distance| side.get_point_outside(0.0, distance));
        site.features.push(create_feature(SiteKind::Slope, &ends, [rise, 0.0]));
    }
    if let Some((_, normal)) = site.find_entrance() {
        site.add_front_path(&front.to_facing(normal), 90_000.0);
    }
    let fence = place_line(&front, 0.0, 9000.0, front.half_size.x * 2.0 + 16_000.0);
    let is_path_in_front = site.find_entrance().is_some_and(|(_, normal)| normal.dot(front.axis.perp()) > 0.7);
    site.features.extend((!is_path_in_front).then(|| create_feature(SiteKind::Fence, &fence, [800.0, 60.0])));
    [front, left, back, right].iter().for_each(|side| site.add_corner_shrubs(side, 1100.0));
    let behind = [(0.7, 4200.0), (1.25, 3000.0), (-1.2, 3800.0)];
    site.add_trees(
        &behind.map(|(x, distance)| back.get_point_outside(x * back.half_size.x, distance)),
        TreeSpecies::Birch,
        0.8,
    );
    site.add_trees(&[front.get_point_outside(front.half_size.x + 3500.0, 4500.0)], TreeSpecies::Cherry, 1.0);
    site.add_trees(
        &[(-13_000.0, 26_000.0), (24_000.0, 44_000.0)].map(|(x, y)| front.get_point_outside(x, y)),
        TreeSpecies::Oak,
        1.0,
    );
    site.features.push(create_feature(
        SiteKind::Hedge,
        &place_line(&front, 0.0, 58_000.0, 140_000.0),
        [2200.0, 2000.0],
    ));
    site.add_grove(&front, [0.0, 72_000.0], [170_000.0, 24_000.0], TreeSpecies::Lime, 26);
    site.add_grove(&back, [14_000.0, 26_000.0], [50_000.0, 26_000.0], TreeSpecies::Pine, 20);
    site.add_grove(&back, [-28_000.0, 18_000.0], [34_000.0, 26_000.0], TreeSpecies::Birch, 12);
    site.add_grove(&left, [-16_000.0, 24_000.0], [22_000.0, 30_000.0], TreeSpecies::Oak, 4);
    site.add_grove(&right, [-16_000.0, 14_000.0], [18_000.0, 18_000.0], TreeSpecies::Cherry, 7);
    site.into_layout(SiteSettings { roof: RoofShape::Hip, ..Default::default() })
}
