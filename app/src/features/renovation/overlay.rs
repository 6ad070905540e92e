//! Build mode's marks of what is demolished and new, of sockets and switches, and of notes and dimensions.

use alcove_geometry::{
    primitives::footprint::compute_footprint,
    renovation::{Baseline, estimate_renovation},
};
use alcove_protocol::messages::EditorMode;
use alcove_scene::{Home, Id, Kind, Units};
use leptos::prelude::*;

use super::create_baseline_memo;
use crate::{
    state::{use_display, use_document, use_editor},
    viewport::{OverlayMark, marks_layer, use_viewport},
};

fn list_works_marks(baseline: &Baseline, level: &Id) -> Vec<OverlayMark> {
    let ((home, plan), mut marks) = (use_display().get_draft_or_confirmed(), Vec::new());
    for (difference, class) in
        baseline.compare_with(&home, &plan).into_iter().zip(["demolished error dashed", "new-work good"])
    {
        let walls = difference.walls.into_iter().filter(|it| it.wall.level == *level).map(|it| it.polygon);
        let openings =
            difference.openings.iter().filter(|(it, _)| it.level == *level).map(|(it, _)| it.to_ring().into());
        let fixtures = difference.fixtures.iter().filter(|(_, it)| it.level == *level && it.kind.is_fixture());
        let rings = walls.chain(openings).chain(fixtures.map(|(_, item)| compute_footprint(item)));
        marks.extend(rings.map(|ring| OverlayMark::from_polygon(ring, class)));
    }
    marks
}

fn list_annotation_marks(home: &Home, level: &Id) -> Vec<OverlayMark> {
    let annotations = home.settings.annotations.iter().filter(|annotation| annotation.level == *level);
    let marks = annotations.map(|annotation| {
        let (at, text) = (annotation.at.to_vec2(), annotation.format_text(home.settings.units));
        match annotation.to {
            Some(to) => OverlayMark::from_dimension([at, to.to_vec2()], text, "annotation"),
            None => OverlayMark::from_label(at, text, "annotation"),
        }
    });
    // At true size a socket is too small to find.
    let points = home.items.values().filter(|item| item.level == *level && item.kind.is_electrical_point());
    let points = points.map(|it| {
        OverlayMark::from_point(it.at.to_vec2(), if it.kind == Kind::Socket { "socket" } else { "wall-switch" })
    });
    points.chain(marks).collect()
}

/// It also keeps `renovation_cost` current, in every mode.
pub fn renovation_overlay() -> AnyView {
    let (document, editor, baseline) = (use_document(), use_editor(), create_baseline_memo());
    Effect::new(move || {
        let estimate = baseline
            .get()
            .map(|it| estimate_renovation(&document.home.get(), &document.plan.get(), &it, Units::Metric));
        use_display().renovation_cost.set(estimate.unwrap_or_default().to_price_total());
    });
    marks_layer(move || {
        if editor.mode.get() != EditorMode::Build || !use_viewport().is_plan_shown.get() {
            return Vec::new();
        }
        let level = editor.level.get();
        let mut marks = baseline.get().map(|baseline| list_works_marks(&baseline, &level)).unwrap_or_default();
        marks.extend(list_annotation_marks(&use_display().home.get(), &level));
        marks
    })
}
