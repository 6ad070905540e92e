use alcove_geometry::{
    Layout, Plan,
    checks::{self, Severity, report::compute_scores},
    renovation::{Baseline, estimate_renovation},
};
use alcove_protocol::{
    messages::TabCommand,
    tools::variants::{
        CompareVariants, CompareVariantsOutput, DifferenceCounts, DifferenceKind, VariantDifference, VariantSummary,
    },
};
use alcove_scene::{CURRENT_LAYOUT_ID, Item, LayoutVariant};

use super::find_variant;
use crate::prelude::*;

inventory::submit! { ToolDefinition::from_view::<CompareVariants>(ToolGroup::Together).with_gate(ToolGate::TwoVariants) }

const MAX_CHANGE_CHARS: usize = 160;

impl ViewTool for CompareVariants {
    fn run(self, cx: &mut ToolContext) -> Result<CompareVariantsOutput> {
        let ((a_id, a), (b_id, b)) = (find_variant_or_current(cx, &self.a)?, find_variant_or_current(cx, &self.b)?);
        let room = a.room.clone().filter(|room| b.room.as_ref() == Some(room) && cx.plan.get_room(room).is_some());
        // Layouts with different scopes are compared as the whole homes that they give.
        let [a, b] = [a, b].map(|variant| match room {
            Some(_) => variant,
            None => LayoutVariant { items: cx.plan.merge_variant(&cx.home, &variant), room: None, ..variant },
        });
        let differences = list_differences(&a, &b);
        let count_kind = |kind| differences.iter().filter(|difference| difference.in_b == kind).count();
        let counts = DifferenceCounts {
            moved: count_kind(DifferenceKind::Moved),
            added: count_kind(DifferenceKind::Added),
            absent: count_kind(DifferenceKind::Absent),
            changed: count_kind(DifferenceKind::Changed),
        };
        let output = CompareVariantsOutput {
            a: summarize_variant(cx, &a)?,
            b: summarize_variant(cx, &b)?,
            counts,
            ..Default::default()
        };
        if cx.tab.is_some() {
            cx.queue_command(TabCommand::Compare(a_id, b_id))?;
        }
        let mut pager = Pager::new(&output, self.cursor);
        Ok(CompareVariantsOutput {
            building_changes: pager.take_rows(list_building_changes(cx, &a, &b)),
            differences: pager.take_rows(differences),
            next_page: pager.into_next_page(),
            ..output
        })
    }
}

fn find_variant_or_current(cx: &ToolContext, reference: &str) -> Result<(Id, LayoutVariant)> {
    let is_current = reference.trim().eq_ignore_ascii_case(CURRENT_LAYOUT_ID);
    let is_saved_name = cx.home.variants.values().any(|variant| variant.name.eq_ignore_ascii_case(CURRENT_LAYOUT_ID));
    if is_current && !is_saved_name {
        return Ok((CURRENT_LAYOUT_ID.into(), cx.home.to_variant("Now".into(), false)));
    }
    find_variant(cx, reference)
}

fn list_building_changes(cx: &ToolContext, a: &LayoutVariant, b: &LayoutVariant) -> Vec<String> {
    if a.building == b.building {
        return Vec::new();
    }
    let (before, after) = (cx.home.with_variant(a), cx.home.with_variant(b));
    let baseline = Baseline { plan: Plan::from_home(&before), home: before };
    let estimate = estimate_renovation(&after, &Plan::from_home(&after), &baseline, cx.get_display_units());
    estimate
        .works
        .iter()
        .map(|task| truncate_with_ellipsis(&task.work.format_title(&after), MAX_CHANGE_CHARS))
        .collect()
}

/// How each item of `b` differs from `a`, with the moved items last.
fn list_differences(a: &LayoutVariant, b: &LayoutVariant) -> Vec<VariantDifference> {
    let build_row = |id: &Id, item: &Item, in_b| VariantDifference {
        id: id.clone(),
        name: Some(describe::truncate_name(&item.name)),
        in_b,
        by_cm: None,
    };
    let added = b
        .items
        .iter()
        .filter(|(id, _)| !a.items.contains(id))
        .map(|(id, item)| build_row(id, item, DifferenceKind::Added));
    let changed = a.items.iter().filter_map(|(id, before)| match b.items.get(id) {
        None => Some(build_row(id, before, DifferenceKind::Absent)),
        Some(after) if (after.at, after.angle) != (before.at, before.angle) => {
            let by_cm = Some(Centimeters::from_mm(after.at.to_vec2().distance(before.at.to_vec2())));
            Some(VariantDifference { id: id.clone(), name: None, in_b: DifferenceKind::Moved, by_cm })
        }
        Some(after) => (after != before).then(|| build_row(id, before, DifferenceKind::Changed)),
    });
    let mut differences: Vec<_> = added.chain(changed).collect();
    differences.sort_by_key(|difference| difference.in_b == DifferenceKind::Moved);
    differences
}

fn summarize_variant(cx: &ToolContext, variant: &LayoutVariant) -> Result<VariantSummary> {
    let (mut home, room) = (cx.plan.apply_variant(&cx.home, variant), variant.room.as_deref());
    let layout = match variant.building {
        Some(_) => Layout::new(&home, &Plan::from_home(&home)),
        None => cx.get_draft_layout(&home),
    };
    let conflicts =
        room.map_or_else(|| checks::find_conflicts(&layout), |room| checks::find_room_conflicts(&layout, room));
    if room.is_some() {
        home.items.retain(|id, _| variant.items.contains(id));
        home.cart = Default::default();
    }
    crate::pricing::cart::reconcile_cart(&cx.home, &mut home, &cx.catalog)?;
    let total = cx.compute_bill(&home).get_total();
    let count = |severity| conflicts.iter().filter(|conflict| conflict.severity == severity).count();
    Ok(VariantSummary {
        name: variant.name.clone(),
        pieces: variant.items.len(),
        cost: describe::list_amounts(&total.amounts),
        score: compute_scores(&layout, room, &conflicts).overall,
        errors: count(Severity::Error),
        warnings: count(Severity::Warning),
        cost_note: describe::describe_omissions(&total, None),
    })
}
