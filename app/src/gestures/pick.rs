use alcove_geometry::primitives::{
    footprint::compute_footprint,
    polygon::{contains_point, find_closest_on_segment, iter_edges},
};
use alcove_protocol::messages::EditorMode;
use alcove_scene::{Id, Kind};
use glam::DVec2;
use leptos::prelude::*;

use crate::{
    state::{use_display, use_document, use_editor},
    viewport::use_viewport,
};

/// The hit tolerance around thin objects, such as pictures and walls.
const HIT_TOLERANCE_PX: f64 = 5.0;

/// The id of the item at `pixel`, or else of the opening, wall or room. In Furnish mode a wall resolves to its room.
pub fn pick_record(pixel: DVec2) -> Option<Id> {
    let (editor, viewport) = (use_editor(), use_viewport());
    let (home, plan, level, projection) =
        (use_display().home.get(), use_document().plan.get(), editor.level.get(), viewport.projection.get());
    let at = projection.to_plan(pixel, 0.0);
    let hit = if viewport.is_plan_shown.get() {
        let at = at?;
        let tolerance_mm = HIT_TOLERANCE_PX * projection.get_mm_per_px(at);
        let near = |ends, tolerance_mm| find_closest_on_segment(ends, at).distance(at) <= tolerance_mm;
        let is_decor = |kind: Kind| !kind.is_fixture() && (kind.is_wall_mounted() || kind == Kind::Rug);
        let is_ignored = |kind| editor.mode.get() == EditorMode::Build && is_decor(kind);
        let items = home.items.iter().filter(|(_, item)| item.level == level && !is_ignored(item.kind)).filter_map(
            |(id, item)| {
                let ring = compute_footprint(item);
                let thin = f64::from(item.size.depth) < 2.0 * tolerance_mm;
                (contains_point(&ring, at) || thin && iter_edges(&ring).any(|edge| near(edge, tolerance_mm)))
                    .then_some((id, item))
            },
        );
        let openings =
            plan.openings.iter().filter(|it| it.level == level && near(it.ends, it.thickness / 2.0 + tolerance_mm));
        let walls = plan
            .walls
            .iter()
            .filter(|it| it.level == level && (contains_point(&it.polygon, at) || near(it.line, tolerance_mm)));
        // Prefers the higher item, except that a table wins over a chair under it.
        let top =
            items.max_by_key(|(_, item)| (item.kind != Kind::Rug, item.bottom, item.kind.is_table(), item.get_top()));
        top.map(|(id, _)| id).into_iter().chain(openings.map(|it| &it.id)).chain(walls.map(|it| &it.id)).next().cloned()
    } else {
        viewport.view3d.pick_record(pixel)
    };
    let is_selectable = |id: &Id| match editor.mode.get() {
        EditorMode::Build => true,
        mode => {
            home.items.contains(id) || home.rooms.contains(id) || mode == EditorMode::Shop && home.walls.contains(id)
        }
    };
    hit.filter(is_selectable).or_else(|| Some(plan.find_room_at(&level, at?)?.id.clone()))
}
