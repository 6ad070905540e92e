//! Previews or applies one of the layouts that the planner of a kitchen, a bathroom or fitted storage offers.

use alcove_geometry::checks::{self, Conflict, Severity};
use alcove_protocol::{
    Result,
    tools::{
        arrange::{ArrangeRoomOutput, LayoutListEntry, LayoutSummary},
        fitted::{FittedLayoutCard, FittedPlanOutput, LayoutSelection, PartRow},
    },
    truncate_with_ellipsis,
};
use alcove_scene::{FormattedMoney, Home, Id, Item, PartsList};
use alcove_shapes::plan::render_thumbnail;

use super::{
    describe::list_existing_conflicts,
    layout_titles::{find_layout_index, make_titles_unique},
    placement::remove_items,
};
use crate::{context::ToolContext, paging::truncate_rows};

const MAX_SENTENCE_CHARS: usize = 200;
const MAX_REJECTION_REASON_CHARS: usize = 100;
/// The budget of each list in an agent's result. They are filled in this order.
const NOTE_LIST_CHARS: usize = 410;
const FIRST_REASON_LIST_CHARS: usize = 130;
const PART_LIST_CHARS: usize = 900;
/// Reserved for the `more_` counts, which are known only once their lists are cut.
const COUNT_RESERVE: &str = r#""more_reasons":00,"more_parts":00,"more_new":00,"changed":false"#;

/// One layout that a planner offers.
pub struct PlannedLayout {
    pub title: String,
    /// The draft with this layout applied. Its walls and openings are unchanged.
    pub home: Home,
    pub reasons: Vec<String>,
    /// What does not fit, and why.
    pub notes: Vec<String>,
    pub parts: PartsList,
}

impl PlannedLayout {
    fn find_conflicts(&self, cx: &ToolContext, room: &Id) -> Vec<Conflict> {
        checks::find_room_conflicts(&cx.get_draft_layout(&self.home), room)
    }

    /// The items that it adds or changes.
    fn iter_changed_items<'a>(&'a self, before: &'a Home) -> impl Iterator<Item = (&'a Id, &'a Item)> {
        let mut ids = before.items.list_changed_ids(&self.home.items);
        ids.sort();
        ids.into_iter().filter_map(|id| Some((id, self.home.items.get(id)?)))
    }

    /// A summary without sentences.
    fn to_summary(&self, before: &Home, index: usize) -> LayoutSummary {
        LayoutSummary {
            layout: index + 1,
            title: self.title.clone(),
            pieces: self.iter_changed_items(before).count(),
            added: Some(self.home.items.iter_ids().filter(|id| !before.items.contains(id)).count()),
            cost: self.parts.get_single_currency_total().map(FormattedMoney),
            ..Default::default()
        }
    }

    fn to_card(&self, cx: &ToolContext, room: &Id, index: usize) -> FittedLayoutCard {
        let conflicts = self.find_conflicts(cx, room).into_iter().filter(|found| found.severity > Severity::Hint);
        let is_in_room = |item: &&Item| cx.plan.find_item_room(item).is_some_and(|shape| shape.id == *room);
        let items: Vec<&Item> = self.home.items.values().filter(is_in_room).collect();
        let level = cx.plan.get_room(room).map(|shape| &shape.level);
        let summary = LayoutSummary {
            notes: self.notes.clone(),
            warnings: conflicts.map(|conflict| conflict.detail).collect(),
            reasons: self.reasons.clone(),
            plan: level.map(|level| render_thumbnail(&self.home, &cx.plan, level, Some(room), &items)),
            ..self.to_summary(&cx.home, index)
        };
        let parts = self.parts.parts.iter().map(PartRow::from).collect();
        FittedLayoutCard { summary, figures: self.parts.figures.clone(), parts }
    }
}

/// Describes the layout of `room` that `selection` names, and applies it to the draft unless `selection.preview` is set.
/// `layouts` has the best first, and `no_more_layouts` says why there are no others.
pub fn apply_planned_layout(
    cx: &mut ToolContext,
    room: &Id,
    mut layouts: Vec<PlannedLayout>,
    no_more_layouts: Option<String>,
    selection: &LayoutSelection,
) -> Result<FittedPlanOutput> {
    let before = &cx.home;
    let titled = layouts.iter_mut().map(|PlannedLayout { title, home, .. }| {
        (title, home.items.iter().filter(|(id, item)| before.items.get(id) != Some(item)).map(|it| it.1).collect())
    });
    make_titles_unique(titled.collect(), before.settings.north);
    let titles = Vec::from_iter(layouts.iter().map(|layout| layout.title.as_str()));
    let index = find_layout_index(&titles, selection.title.as_deref(), selection.layout, no_more_layouts.as_deref())?;
    let selected = &layouts[index];
    let others = layouts.iter().enumerate().filter(|(other_index, _)| *other_index != index);
    let arranged = ArrangeRoomOutput {
        applied: selected.to_summary(&cx.home, index),
        room: room.clone(),
        other_layouts: others
            .map(|(index, other)| LayoutListEntry { layout: index + 1, title: other.title.clone() })
            .collect(),
        no_more_layouts: no_more_layouts.map(|reason| truncate_with_ellipsis(&reason, MAX_REJECTION_REASON_CHARS)),
        ..Default::default()
    };
    let figures = selected.parts.list_figures_with_total();
    let mut output = FittedPlanOutput { arranged, figures, ..Default::default() };
    fill_lists(&mut output, cx, selected);
    if !selection.preview {
        let removed: Vec<Id> =
            cx.home.items.iter_ids().filter(|id| !selected.home.items.contains(id)).cloned().collect();
        cx.home = selected.home.clone();
        // This releases whatever stood on a removed item.
        remove_items(cx, &removed);
    } else if cx.is_called_by_person() {
        output.cards = layouts.iter().enumerate().map(|(index, layout)| layout.to_card(cx, room, index)).collect();
    }
    Ok(output)
}

/// Fills the lists of `output` within the result's budget, the most important first.
fn fill_lists(output: &mut FittedPlanOutput, cx: &ToolContext, layout: &PlannedLayout) {
    let shorten_sentences = |sentences: &[String]| -> Vec<String> {
        sentences.iter().map(|sentence| truncate_with_ellipsis(sentence, MAX_SENTENCE_CHARS)).collect()
    };
    (output.arranged.applied.notes, output.arranged.applied.more_notes) =
        truncate_rows(output, shorten_sentences(&layout.notes), NOTE_LIST_CHARS);
    let conflicts = layout.find_conflicts(cx, &output.arranged.room);
    (output.arranged.conflicts, output.arranged.more_conflicts) =
        list_existing_conflicts(&(&output, COUNT_RESERVE), &conflicts);
    let reasons = shorten_sentences(&layout.reasons);
    (output.arranged.applied.reasons, _) =
        truncate_rows(&(&output, COUNT_RESERVE), reasons.iter().cloned(), FIRST_REASON_LIST_CHARS);
    let new_items = layout.iter_changed_items(&cx.home).filter(|(id, _)| !cx.home.items.contains(id));
    let mut new_kinds = Vec::new();
    new_items.for_each(|(_, item)| new_kinds.extend((!new_kinds.contains(&item.kind)).then_some(item.kind)));
    (output.arranged.new, output.arranged.more_new) = truncate_rows(&(&output, COUNT_RESERVE), new_kinds, usize::MAX);
    (output.parts, output.more_parts) =
        truncate_rows(&(&output, COUNT_RESERVE), layout.parts.parts.iter().map(PartRow::from), PART_LIST_CHARS);
    // Further reasons take what the parts leave.
    let later_reasons = reasons.into_iter().skip(output.arranged.applied.reasons.len());
    let (later_reasons, omitted_count) = truncate_rows(&(&output, COUNT_RESERVE), later_reasons, usize::MAX);
    output.arranged.applied.reasons.extend(later_reasons);
    output.arranged.applied.more_reasons = omitted_count;
}
