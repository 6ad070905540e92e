//! A drag that moves, rotates, resizes or adds items. Each step is computed from the state at the start of the drag.

use std::cell::RefCell;

use alcove_geometry::{
    Layout,
    layout::{
        measure::measure_side_gaps,
        snap::{self, SnapResult, SnapSettings},
    },
    primitives::strip::ItemSide,
};
use alcove_protocol::tools::furnish::{PlaceFurniture, ResizeFurniture};
use alcove_scene::{Id, Item, Units, round_to_mm, to_cm};
use glam::DVec2;
use leptos::prelude::*;

use super::{NewItem, item_moves::get_step_mm, select_placed_item, state_machine::PointerSample, use_gestures};
use crate::{
    client::{CallRequest, decode_output, use_client},
    gestures::item_moves::{append_attached_items, list_movable_items, move_items, to_placement},
    state::{use_display, use_document, use_editor},
    viewport::{OverlayHandle, use_viewport},
};

/// A gap lies on the dragged side if the cosine between their directions exceeds this.
const MIN_PARALLEL_COSINE: f64 = 0.9;
/// The snapping distance on screen, clamped to `SNAP_DISTANCE_RANGE_MM`.
const SNAP_DISTANCE_PX: f64 = 12.0;
const SNAP_DISTANCE_RANGE_MM: (f64, f64) = (25.0, 220.0);
const MIN_SIDE_MM: f64 = 50.0;
/// The temporary id of an item being added. It cannot collide, because ids contain no spaces.
const NEW_ITEM_ID: &str = "new piece";

/// What the drag changes.
#[derive(Clone, Copy, PartialEq)]
pub enum DragKind {
    Move,
    Rotate,
    Resize(ItemSide),
}

impl DragKind {
    pub fn from_handle(handle: &OverlayHandle) -> Option<Self> {
        match handle {
            OverlayHandle::Rotate => Some(Self::Rotate),
            OverlayHandle::Resize(flank) => Some(Self::Resize(*flank)),
            OverlayHandle::Gap(_) | OverlayHandle::Corner(_) | OverlayHandle::WallLength { .. } => None,
        }
    }
}

pub enum DragStep {
    /// A press on this item, at this pixel.
    BeginExisting(Id, DragKind, DVec2),
    BeginNew(Box<NewItem>),
    Move(PointerSample),
    Finish,
    Cancel,
}

thread_local! {
    static ACTIVE_DRAG: RefCell<Option<ItemDrag>> = RefCell::default();
}

pub fn apply_drag_step(step: DragStep) {
    match step {
        DragStep::BeginExisting(id, kind, pixel) => ACTIVE_DRAG.set(ItemDrag::from_existing_item(&id, kind, pixel)),
        DragStep::BeginNew(item) => ACTIVE_DRAG.set(Some(ItemDrag::from_new_item(*item))),
        DragStep::Move(sample) => ACTIVE_DRAG.with_borrow_mut(|drag| drag.iter_mut().for_each(|it| it.update(&sample))),
        DragStep::Finish | DragStep::Cancel => {
            if let (Some(drag), DragStep::Finish) = (ACTIVE_DRAG.take(), step) {
                drag.finish();
            }
            use_gestures().feedback.clear();
        }
    }
}

struct ItemDrag {
    kind: DragKind,
    leader: (Id, Item),
    /// The other selected items, which keep their offsets from `leader`.
    followers: Vec<(Id, Item)>,
    /// The layout without `followers`, so that `leader` does not snap to their old positions.
    obstacles: Layout,
    /// The pressed plan position, and the height in mm of the plane onto which the pointer is projected.
    anchor: (DVec2, f64),
    base_revision: u64,
    /// The input of `place_furniture`, if the item is new.
    placement: Option<PlaceFurniture>,
    /// `leader` and `followers` at their current poses.
    result: Vec<(Id, Item)>,
}

impl ItemDrag {
    fn from_existing_item(id: &Id, kind: DragKind, pixel: DVec2) -> Option<Self> {
        let (mut obstacles, projection) = (use_display().layout.get(), use_viewport().projection.get());
        let item = obstacles.get_item(id)?.item.clone();
        let mut followers = if kind == DragKind::Move { list_movable_items() } else { Vec::new() };
        followers.retain(|(other, _)| {
            other != id && obstacles.get_item(other).is_some_and(|it| !obstacles.is_attached_to(it, id))
        });
        followers.iter().for_each(|(other, _)| obstacles.remove_item(other));
        let height = f64::from(item.bottom + if kind == DragKind::Move { item.size.height.min(900) / 2 } else { 0 });
        let (anchor, base) = ((projection.to_plan(pixel, height)?, height), use_document().revision.get());
        Some(Self {
            kind,
            leader: (id.clone(), item),
            followers,
            obstacles,
            anchor,
            base_revision: base,
            placement: None,
            result: Vec::new(),
        })
    }

    fn from_new_item(NewItem { item, input }: NewItem) -> Self {
        let item = Item { level: use_editor().level.get(), host: None, ..item };
        Self {
            kind: DragKind::Move,
            anchor: (item.at.to_vec2(), item.bottom.into()),
            leader: (NEW_ITEM_ID.into(), item),
            followers: Vec::new(),
            obstacles: use_display().layout.get(),
            base_revision: use_document().revision.get(),
            placement: Some(input),
            result: Vec::new(),
        }
    }

    fn update(&mut self, event: &PointerSample) {
        let (document, gestures) = (use_document(), use_gestures());
        if self.placement.is_some() && !event.is_over_viewport {
            self.result.clear();
            return gestures.feedback.clear();
        }
        let (projection, (anchor, height), (id, before)) = (use_viewport().projection.get(), self.anchor, &self.leader);
        let Some(at) = projection.to_plan(event.pixel, height) else { return };
        let snap_distance_mm =
            (SNAP_DISTANCE_PX * projection.get_mm_per_px(at)).clamp(SNAP_DISTANCE_RANGE_MM.0, SNAP_DISTANCE_RANGE_MM.1);
        let snap_settings = if event.is_alt_down {
            SnapSettings::OFF
        } else {
            SnapSettings { max_distance: snap_distance_mm, grid: None }
        };
        let center = before.at.to_vec2();
        let SnapResult { mut item, guides } = match self.kind {
            DragKind::Move => snap::snap_translation(&self.obstacles, id, before, center + at - anchor, snap_settings),
            DragKind::Rotate => {
                let turn = (anchor - center).perp_dot(at - center).atan2((anchor - center).dot(at - center));
                snap::snap_rotation(&self.obstacles, before, (before.angle + turn.to_degrees()).round(), snap_settings)
            }
            DragKind::Resize(flank) => self.resize_leader(flank, at - anchor, snap_settings, document.units.get()),
        };
        if !self.followers.is_empty() && item.angle != before.angle {
            // A group is only translated, so a snap that would rotate the leader is discarded.
            item = Item { at: (center + at - anchor).into(), ..before.clone() };
        }
        let shift = item.at.to_vec2() - center;
        let follow =
            |(id, other): &(Id, Item)| (id.clone(), Item { at: (other.at.to_vec2() + shift).into(), ..other.clone() });
        self.result = [(id.clone(), item)].into_iter().chain(self.followers.iter().map(follow)).collect();
        use_display().dragged_items.set(append_attached_items(&document.layout.get(), self.result.clone()));
        gestures.feedback.active_drag.set(Some((self.kind, guides)));
    }

    /// Moves the side `flank` and keeps the opposite one. Snaps to whole centimeters or half inches, and to the nearest
    /// obstacle.
    fn resize_leader(
        &self,
        flank: ItemSide,
        displacement: DVec2,
        snap_settings: SnapSettings,
        units: Units,
    ) -> SnapResult {
        let (id, before) = &self.leader;
        let (outward, side) = (flank.get_outward_normal(before), 2.0 * flank.get_length_and_offset(before).1);
        let requested_length = side + displacement.dot(outward);
        let free = self.obstacles.get_item(id).and_then(|piece| {
            measure_side_gaps(&self.obstacles, piece)
                .into_iter()
                .find(|gap| gap.direction.dot(outward) > MIN_PARALLEL_COSINE)
        });
        let flush = free
            .map(|free| side + free.gap.distance.floor())
            .filter(|it| (it - requested_length).abs() < snap_settings.max_distance);
        let step = get_step_mm(units);
        let length = flush.unwrap_or((requested_length / step).round() * step).max(MIN_SIDE_MM.min(side));
        let mut item = Item { at: (before.at.to_vec2() + outward * (length - side) / 2.0).into(), ..before.clone() };
        match flank {
            ItemSide::Left | ItemSide::Right => item.size.width = round_to_mm(length),
            ItemSide::Front | ItemSide::Behind => item.size.depth = round_to_mm(length),
        }
        SnapResult { item, guides: Vec::new() }
    }

    /// Sends the whole gesture as one call.
    fn finish(self) {
        let client = use_client();
        let Some((id, item)) = self.result.first().cloned() else { return };
        if let Some(input) = self.placement {
            let request =
                CallRequest { optimistic_items: self.result, ..CallRequest::new(&to_placement(&item, input)) };
            client.run_request_then(
                request,
                Box::new(|result| decode_output::<PlaceFurniture>(result).map(select_placed_item)),
            );
        } else if item.size != self.leader.1.size {
            let request = CallRequest::new(&ResizeFurniture {
                item: id.to_string(),
                width_cm: Some(to_cm(item.size.width)),
                depth_cm: Some(to_cm(item.size.depth)),
                x_cm: Some(to_cm(item.at.0)),
                y_cm: Some(to_cm(item.at.1)),
                ..Default::default()
            });
            let optimistic_items = use_display().dragged_items.get();
            client.run_request(CallRequest { base_revision: Some(self.base_revision), optimistic_items, ..request });
        } else if item != self.leader.1 {
            move_items(self.result, Some(self.base_revision), false);
        }
    }
}
