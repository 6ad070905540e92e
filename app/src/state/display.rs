//! What this tab draws in addition to the confirmed home: drags, unconfirmed drops, drafts and features' layers.

use std::{collections::BTreeMap, sync::Arc};

use alcove_geometry::{Layout, Plan};
use alcove_render::{HighlightKind, PreviewItem};
use alcove_scene::{Home, Id, Item, PriceTotal};
use leptos::prelude::*;

use super::{DocumentState, use_document, use_editor};
use crate::context::use_page_context;

/// A home with its derived plan.
pub type HomeWithPlan = (Arc<Home>, Arc<Plan>);

/// What one feature adds to the plan and the 3D view.
#[derive(Clone, Default)]
pub struct DisplayLayer {
    pub ghosts: Vec<PreviewItem>,
    pub highlights: Vec<(Id, HighlightKind)>,
    pub hidden: Vec<Id>,
}

#[derive(Clone, Copy)]
pub struct DisplayState {
    /// The items being dragged, at their current poses. Empty between drags.
    pub dragged_items: RwSignal<Vec<(Id, Item)>>,
    /// Dropped items, each with the id of the call that awaits its reply.
    pub pending_drops: RwSignal<Vec<(u64, Id, Item)>>,
    /// `pending_drops`, overridden by `dragged_items`.
    pub moved_items: Memo<Vec<(Id, Item)>>,
    /// Drawn instead of the confirmed home while it is set, as during the drag of a wall.
    pub draft: RwSignal<Option<HomeWithPlan>>,
    /// The home as drawn, including `draft` and `moved_items`. It changes on each pointer move of a drag.
    pub home: Memo<Arc<Home>>,
    /// The confirmed layout with `moved_items` applied.
    pub layout: Memo<Layout>,
    /// The ids of two saved layouts that are shown side by side.
    pub compared_variants: RwSignal<Option<(Id, Id)>>,
    /// The home with each of `compared_variants` applied.
    pub compared_homes: RwSignal<Option<[HomeWithPlan; 2]>>,
    /// What the works since the baseline take from the budget.
    pub renovation_cost: RwSignal<PriceTotal>,
    layers: RwSignal<Vec<(&'static str, DisplayLayer)>>,
}

pub fn use_display() -> DisplayState {
    use_page_context()
}

impl DisplayState {
    pub(super) fn new(document: DocumentState) -> Self {
        let dragged_items = RwSignal::new(Vec::new());
        let pending_drops = RwSignal::new(Vec::<(u64, Id, Item)>::new());
        let draft = RwSignal::new(None::<HomeWithPlan>);
        let moved_items = Memo::new(move |_| {
            let items = pending_drops.get().into_iter().map(|(_, id, item)| (id, item)).chain(dragged_items.get());
            items.collect::<BTreeMap<_, _>>().into_iter().collect::<Vec<_>>()
        });
        let derive_home = move |_: Option<&Arc<Home>>| {
            let mut home = draft.get().map_or_else(|| document.home.get(), |(home, _)| home);
            for (id, item) in moved_items.get() {
                Arc::make_mut(&mut home).items.insert(id, item);
            }
            home
        };
        let derive_layout = move |_: Option<&Layout>| {
            let mut layout = document.layout.get();
            moved_items.get().into_iter().for_each(|(id, item)| layout.insert_item(id, item));
            layout
        };
        Self {
            dragged_items,
            pending_drops,
            moved_items,
            draft,
            home: Memo::new_with_compare(derive_home, |_, _| true),
            layout: Memo::new_with_compare(derive_layout, |_, _| true),
            compared_variants: RwSignal::new(None),
            compared_homes: RwSignal::default(),
            renovation_cost: RwSignal::default(),
            layers: RwSignal::default(),
        }
    }

    /// The draft if there is one, and otherwise the confirmed home. Neither includes `moved_items`.
    pub fn get_draft_or_confirmed(&self) -> HomeWithPlan {
        let document = use_document();
        self.draft.get().unwrap_or_else(|| (document.home.get(), document.plan.get()))
    }

    /// The selected items as drawn, so that a second nudge starts from an unconfirmed first.
    pub fn get_selected_items(&self) -> Vec<(Id, Item)> {
        let (home, ids) = (self.home.get(), use_editor().selection.get());
        ids.into_iter().filter_map(|id| Some((id.clone(), home.items.get(&id)?.clone()))).collect()
    }

    /// Replaces the layer called `name`. `DisplayLayer::default()` clears it.
    pub fn set_layer(&self, name: &'static str, layer: DisplayLayer) {
        // A panel may clear its layer while the page is being disposed.
        self.layers.try_update(|layers| {
            layers.retain(|(other, _)| *other != name);
            layers.push((name, layer));
        });
    }

    /// The union of all layers, with highlights for the hovered and the selected items.
    pub fn merge_layers(&self) -> DisplayLayer {
        let editor = use_editor();
        let (home, selection, mut merged) =
            (use_document().home.get(), editor.selection.get(), DisplayLayer::default());
        merged
            .highlights
            .extend(editor.hover.get().filter(|id| !selection.contains(id)).map(|id| (id, HighlightKind::Hover)));
        let selected = selection.into_iter().filter(|id| !home.rooms.contains(id));
        merged.highlights.extend(selected.map(|id| (id, HighlightKind::Selected)));
        for (_, layer) in self.layers.get() {
            merged.ghosts.extend(layer.ghosts);
            merged.highlights.extend(layer.highlights);
            merged.hidden.extend(layer.hidden);
        }
        merged
    }
}
