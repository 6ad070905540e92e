//! A beam search over the main fixtures, each of which may be left out. The checks then validate the best results.

use std::collections::BTreeMap;

use alcove_scene::{Id, Kind};

use super::{
    items::to_item,
    scoring::{FixturePose, list_corners},
    site::{BathroomSite, TOUCH_MM, TurningMask, WallOption, get_blocked_centers},
    specs::count_basins,
};
use crate::{
    checks::ConflictKind,
    fitted::ConflictBaseline,
    layout::spans::{WallSpan, subtract_spans},
    primitives::polygon::Bounds,
};

/// The partial layouts kept for each set of kinds: for a set within `MINOR_SET_MARGIN` points of the best, and for others.
const BEAM_WIDTH: usize = 36;
const MINOR_BEAM_WIDTH: usize = 8;
const MINOR_SET_MARGIN: f64 = 600.0;
/// Layouts whose fixtures are on the same runs and in the same cells of this many mm are variations of one idea.
const IDEA_CELL_MM: f64 = 700.0;
/// For each better variation of the same idea, so that the beam holds several ideas.
const VARIATION_PENALTY: f64 = 9.0;
const TURNING_SPACE_SCORE: f64 = 400.0;
/// The validations spent on each set of kinds, and on each optional fixture.
const MAX_SET_VALIDATIONS: usize = 36;
const MAX_ADDITION_VALIDATIONS: usize = 5;

/// One kind of fixture to place.
pub(super) struct SearchStep<'a> {
    pub kind: Kind,
    pub options: Vec<WallOption<'a>>,
    /// The points for placing it: as the room's first bath or shower, or any other kind, and as a second one.
    pub score: f64,
    pub second_wash_score: Option<f64>,
    /// The points for a second basin, or for the second half of a double one.
    pub second_basin_score: f64,
}

#[derive(Clone, Default)]
pub(super) struct PartialLayout<'a> {
    pub poses: Vec<FixturePose<'a>>,
    pub score: f64,
    pub turning_mask: TurningMask,
}

impl PartialLayout<'_> {
    pub fn has_kind(&self, kind: Kind) -> bool {
        self.poses.iter().any(|pose| pose.get_kind() == kind)
    }

    fn count_basins(&self) -> usize {
        let basins = self.poses.iter().filter(|pose| pose.get_kind() == Kind::Sink);
        basins.map(|pose| count_basins(pose.option.spec.size.width)).sum()
    }

    fn get_kind_set(&self) -> KindSet {
        self.poses.iter().fold(KindSet::from(self.turning_mask != 0), |set, pose| set | get_kind_bit(pose.get_kind()))
    }
}

/// A bit for each kind present, and bit 0 for a turning space.
type KindSet = u32;

fn get_kind_bit(kind: Kind) -> KindSet {
    2 << super::BATHROOM_KINDS.iter().position(|other| *other == kind).unwrap_or_default()
}

/// The partial layout at `parent`, with one more fixture or none.
struct Extension<'a> {
    parent: usize,
    addition: Option<(&'a WallOption<'a>, f64)>,
    score: f64,
    turning_mask: TurningMask,
}

pub(super) struct BathroomSearch<'a> {
    pub site: &'a BathroomSite<'a>,
    baseline: ConflictBaseline,
}

impl<'a> BathroomSearch<'a> {
    pub fn new(site: &'a BathroomSite<'a>) -> Self {
        // The search tracks the turning space itself, and no fixture changes a door's width.
        let is_checked = |kind| !matches!(kind, ConflictKind::Turning | ConflictKind::DoorWidth);
        Self { site, baseline: ConflictBaseline::new(site.layout, &site.room.id, is_checked) }
    }

    /// The final beam for `steps`, the best first. Its layouts are not validated.
    pub fn run_steps(&self, steps: &'a [SearchStep<'a>]) -> Vec<PartialLayout<'a>> {
        self.run_steps_where(steps, &|_, _| true)
    }

    /// As `run_steps`, without the layouts that lack the toilet, the basin or a needed turning space.
    pub fn run_essential_steps(&self, steps: &'a [SearchStep<'a>]) -> Vec<PartialLayout<'a>> {
        self.run_steps_where(steps, &|step, extension| {
            (extension.addition.is_some() || !matches!(step.kind, Kind::Toilet | Kind::Sink) || step.score == 0.0)
                && (extension.turning_mask != 0 || self.site.profile.turning.is_none())
        })
    }

    /// As `run_steps`, with only the extensions that `is_kept`, given their step.
    fn run_steps_where(
        &self,
        steps: &'a [SearchStep<'a>],
        is_kept: &dyn Fn(&SearchStep, &Extension) -> bool,
    ) -> Vec<PartialLayout<'a>> {
        let turning_mask = self.site.get_full_turning_mask();
        let mut beam = vec![PartialLayout { turning_mask, ..Default::default() }];
        for step in steps {
            let mut extensions = Vec::new();
            for (parent, layout) in beam.iter().enumerate() {
                extensions.push(Extension {
                    parent,
                    addition: None,
                    score: layout.score,
                    turning_mask: layout.turning_mask,
                });
                self.list_extensions(parent, layout, step, &mut extensions);
            }
            extensions.retain(|extension| is_kept(step, extension));
            beam = self.select_beam(&beam, extensions);
        }
        beam
    }

    /// Up to `max_count` valid layouts of `beam` for which `is_distinct` holds against those already selected.
    pub fn select_valid_layouts(
        &self,
        beam: &[PartialLayout<'a>],
        max_count: usize,
        is_distinct: impl Fn(&[PartialLayout], &PartialLayout) -> bool,
    ) -> Vec<PartialLayout<'a>> {
        let (mut selected, mut spent) = (Vec::new(), BTreeMap::<KindSet, usize>::new());
        for layout in beam {
            let spent = spent.entry(layout.get_kind_set()).or_default();
            if selected.len() < max_count && *spent < MAX_SET_VALIDATIONS && is_distinct(&selected, layout) {
                *spent += 1;
                selected.extend(self.is_valid(layout).then(|| layout.clone()));
            }
        }
        selected
    }

    /// `layout` with the best valid position of `step` that raises its score, if there is one.
    pub fn add_fixture(&self, layout: &PartialLayout<'a>, step: &'a SearchStep<'a>) -> Option<PartialLayout<'a>> {
        let mut extensions = Vec::new();
        self.list_extensions(0, layout, step, &mut extensions);
        extensions.retain(|extension| extension.score > layout.score);
        extensions.sort_by(|a, b| b.score.total_cmp(&a.score));
        let mut candidates = extensions.iter().take(MAX_ADDITION_VALIDATIONS).map(|it| self.extend_layout(layout, it));
        candidates.find(|candidate| self.is_valid(candidate))
    }

    fn is_valid(&self, layout: &PartialLayout) -> bool {
        let mut trial = self.site.layout.clone();
        for (index, pose) in layout.poses.iter().enumerate() {
            trial.insert_item(Id::from(format!("planned:{index}")), to_item(self.site, pose, false));
        }
        self.baseline.find_new_conflict(&trial).is_none()
    }

    fn list_extensions(
        &self,
        parent: usize,
        layout: &PartialLayout<'a>,
        step: &'a SearchStep<'a>,
        extensions: &mut Vec<Extension<'a>>,
    ) {
        let is_second_wash = step.kind == Kind::Shower && layout.has_kind(Kind::Bathtub);
        let Some(step_score) = (if is_second_wash { step.second_wash_score } else { Some(step.score) }) else { return };
        let basin_count = if step.kind == Kind::Sink { layout.count_basins() } else { 0 };
        for options in step.options.chunk_by(|a, b| std::ptr::eq(a.run, b.run)) {
            let neighbors = Vec::from_iter(layout.poses.iter().map(|pose| Neighbor::new(pose, &options[0])));
            for option in options {
                let step_score = match basin_count + count_basins(option.spec.size.width) {
                    2 if step.kind == Kind::Sink => step_score + step.second_basin_score,
                    3.. => continue,
                    _ => step_score,
                };
                for span in find_free_centers(option, &neighbors) {
                    for along in self.list_positions(option, span) {
                        let pose = FixturePose::new(self.site, option, along);
                        let turning_mask = match option.spec.is_obstacle() {
                            true => self.site.filter_turning_mask(layout.turning_mask, &pose.body),
                            false => layout.turning_mask,
                        };
                        let loses_turning = turning_mask == 0 && layout.turning_mask != 0;
                        let score = layout.score
                            + step_score
                            + pose.score_alone(self.site)
                            + layout.poses.iter().map(|other| pose.score_beside(other)).sum::<f64>()
                            - if loses_turning { TURNING_SPACE_SCORE } else { 0.0 };
                        extensions.push(Extension { parent, addition: Some((option, along)), score, turning_mask });
                    }
                }
            }
        }
    }

    /// The centers worth trying in `span`: its ends, a comfortable distance from them, its middle and the drain.
    fn list_positions(&self, option: &WallOption, span: WallSpan) -> Vec<f64> {
        let (spec, middle) = (&option.spec, span.get_midpoint());
        let (first, last) = ((span.from + TOUCH_MM).min(middle), (span.to - TOUCH_MM).max(middle));
        let mut positions = vec![first, last];
        if !spec.is_for_washing() {
            let inset = (spec.comfortable_side_gap - spec.side_gaps[0].min(spec.side_gaps[1])).max(0.0);
            positions.extend([(first + inset).min(middle), (last - inset).max(middle), middle]);
            let drains = self.site.drains.iter().filter(|drain| drain.kind == spec.kind);
            positions.extend(drains.map(|drain| option.frame.to_local(drain.at).x.clamp(first, last)));
        }
        positions.sort_by(f64::total_cmp);
        positions.dedup_by(|a, b| *a - *b < 1.0);
        positions
    }

    fn extend_layout(&self, parent: &PartialLayout<'a>, extension: &Extension<'a>) -> PartialLayout<'a> {
        let mut poses = parent.poses.clone();
        poses.extend(extension.addition.map(|(option, along)| FixturePose::new(self.site, option, along)));
        PartialLayout { poses, score: extension.score, turning_mask: extension.turning_mask }
    }

    fn select_beam(&self, parents: &[PartialLayout<'a>], mut extensions: Vec<Extension<'a>>) -> Vec<PartialLayout<'a>> {
        let hash_position = |hash: u64, option: &WallOption, along: f64| {
            let cell = (option.spec.kind as u64) << 16 | (option.run_index as u64) << 8 | (along / IDEA_CELL_MM) as u64;
            hash.wrapping_mul(0x0100_0000_01b3) ^ cell
        };
        let summarize_parent = |parent: &PartialLayout| {
            let idea = parent.poses.iter().fold(0, |hash, pose| hash_position(hash, pose.option, pose.along));
            (idea, parent.get_kind_set() & !1)
        };
        let summaries: Vec<(u64, KindSet)> = parents.iter().map(summarize_parent).collect();
        extensions.sort_by(|a, b| b.score.total_cmp(&a.score));
        let best_score = extensions.first().map_or(0.0, |best| best.score);
        let mut variation_counts = BTreeMap::<u64, f64>::new();
        let mut ranked = Vec::from_iter(extensions.iter().map(|extension| {
            let (mut idea, mut kinds) = summaries[extension.parent];
            if let Some((option, along)) = extension.addition {
                (idea, kinds) = (hash_position(idea, option, along), kinds | get_kind_bit(option.spec.kind));
            }
            let count = variation_counts.entry(idea).or_default();
            *count += 1.0;
            (
                extension.score - VARIATION_PENALTY * *count,
                kinds | KindSet::from(extension.turning_mask != 0),
                extension,
            )
        }));
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut set_counts = BTreeMap::<KindSet, usize>::new();
        ranked.retain(|(_, kinds, extension)| {
            let count = set_counts.entry(*kinds).or_default();
            *count += 1;
            *count <= if extension.score > best_score - MINOR_SET_MARGIN { BEAM_WIDTH } else { MINOR_BEAM_WIDTH }
        });
        ranked.sort_by(|a, b| b.2.score.total_cmp(&a.2.score));
        ranked.into_iter().map(|(.., extension)| self.extend_layout(&parents[extension.parent], extension)).collect()
    }
}

/// A planned fixture's bounds in the frame of a run. They are exact where walls are square, and cautious elsewhere.
struct Neighbor {
    body: Bounds,
    side_zone: Bounds,
    front_zone: Bounds,
    is_obstacle: bool,
}

impl Neighbor {
    fn new(pose: &FixturePose, option: &WallOption) -> Self {
        let [side_zone, front_zone] = pose.get_required_zones();
        let [body, side_zone, front_zone] = [pose.body, side_zone, front_zone]
            .map(|area| Bounds::from_points(list_corners(&area).map(|corner| option.frame.to_local(corner))));
        Self { body, side_zone, front_zone, is_obstacle: pose.option.spec.is_obstacle() }
    }
}

/// The intervals in which the center of `option` respects the fixed parts of the room and `neighbors`.
fn find_free_centers(option: &WallOption, neighbors: &[Neighbor]) -> Vec<WallSpan> {
    let (spec, mut blocked) = (&option.spec, option.blocked.clone());
    let (body, side_zone) = (spec.get_body(), spec.get_side_zone(spec.side_gaps));
    let mut block_zone = |zone: Bounds, other: Bounds| {
        if zone.min.y < other.max.y - 1.0 && other.min.y < zone.max.y - 1.0 {
            blocked.push(get_blocked_centers(zone, other.min.x, other.max.x));
        }
    };
    for neighbor in neighbors {
        block_zone(body, neighbor.body);
        if !spec.is_level_shower() {
            // A towel rail keeps clear of the wall beside a toilet, where a grab rail or a roll goes.
            block_zone(body, neighbor.side_zone);
        }
        if spec.is_obstacle() {
            block_zone(body, neighbor.front_zone);
        }
        if neighbor.is_obstacle {
            block_zone(side_zone, neighbor.body);
            block_zone(spec.get_front_zone(spec.access_depth), neighbor.body);
        }
    }
    subtract_spans(option.frame.width, blocked)
}
